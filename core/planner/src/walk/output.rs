//! Output values.

use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::dialect::Switch;
use planpad_language::eval::with_cause;
use planpad_language::value::{Deprecation, Marks, Value};

use super::arguments::INFINITY;
use super::deprecation::hush;
use super::{Each, FrameId, Kept, Rule, Stage, Walk};
use crate::graph::NodeId;

impl Walk {
    /// Checks the preconditions of the output `id` and evaluates it. In a child module, the value gets the marks that
    /// the block declares.
    pub(super) fn output(&mut self, id: NodeId, frame: FrameId, diagnostics: &mut Vec<Diagnostic>) -> Option<Value> {
        let program = self.program.clone();
        let node = &program.graph.nodes[id];
        let output = &program.config.modules[node.module].module.outputs[node.index];
        let name = &output.name.name;
        self.check_conditions(
            (id, frame, &Each::default()),
            Rule::OutputPrecondition,
            &output.preconditions,
            None,
            diagnostics,
        );
        if self.stage == Stage::Validate {
            hush(diagnostics, 0);
        }
        // A precondition guards the value, which may well fail with a less helpful error.
        if has_errors(diagnostics) {
            return None;
        }
        let mut value = self.at(frame).value(&output.value, diagnostics);
        if output.deprecated.is_some() {
            // Its own message takes the place of those that it passes on.
            hush(diagnostics, 0);
            if frame == FrameId::ROOT && program.cx.meets(Switch::DeprecatedValuesInValidate, output.deprecated_span) {
                let error = Diagnostic::error(output.deprecated_span, Code::RootModuleOutputDeprecated);
                diagnostics.push(error.detail("`deprecated` warns a module's caller, and the root module has none."));
            }
        }
        if let Some(constraint) = output.constraint.as_ref().filter(|_| !has_errors(diagnostics)) {
            let misfit = |problem| {
                Diagnostic::error(output.value.span, Code::InvalidOutputValue)
                    .detail(format!("The value does not fit the `type` of the output `{name}`: {problem}."))
            };
            value = program.cx.fit(&value, constraint).map_err(|problem| diagnostics.push(misfit(problem))).ok()?;
        }
        if self.stage == Stage::Validate {
            self.at(frame).check_depends_on(&output.depends_on, diagnostics);
        }

        let is_root = frame == FrameId::ROOT;
        if is_root || value.summary().has_wide_number {
            // Only the root's outputs go into the plan. Those of other modules are just narrowed.
            self.keep(if is_root { Kept::Value(&value) } else { Kept::Copy(&value) }, output.header, diagnostics)?;
        }
        if is_root && self.stage == Stage::Apply && value.summary().has_infinity {
            diagnostics.push(Diagnostic::error(output.header, Code::FailedToSaveState).detail(INFINITY));
            return None;
        }
        // One secret part is enough, since an output is shown and saved as a whole.
        let marks = value.deep_marks();
        let is_strict = || program.cx.meets(Switch::StrictEphemeralOutputs, output.header);
        // OpenTofu overlooks an ephemeral part for as long as another part is unknown.
        let ephemeral =
            marks.ephemeral_cause().filter(|_| value.is_wholly_known() || !value.marks().is_empty() || is_strict());
        if output.ephemeral && is_root {
            let code = if is_strict() { Code::EphemeralOutputNotAllowed } else { Code::InvalidOutputConfiguration };
            let error = Diagnostic::error(output.header, code);
            diagnostics
                .push(error.detail("The root module's outputs are saved in the state, so they cannot be ephemeral."));
        } else if ephemeral.is_some() && !output.ephemeral {
            let error = Diagnostic::error(output.value.span, Code::OutputDoesNotAllowEphemeralValue)
                .detail(format!("This value is ephemeral, and the output `{name}` is not."))
                .hint("Leave the ephemeral parts out with `ephemeralasnull(…)`, or in a child module set `ephemeral = true`.");
            diagnostics.push(with_cause(&program.cx, error, ephemeral));
        } else if is_root && marks.is_sensitive() && !output.sensitive {
            let error = Diagnostic::error(output.header, Code::OutputRefersToSensitiveValues)
                .detail(format!("The value of `{name}` is sensitive, and a root output must say so."))
                .hint("Add `sensitive = true` to the output.");
            diagnostics.push(with_cause(&program.cx, error, marks.sensitive_cause()));
        }

        // The marks below are for the calling module, and the root has none.
        let Some((call, key)) = self.frames[frame].address.0.last() else { return Some(value) };
        let value = value.narrowed();
        if !output.sensitive && !output.ephemeral && output.deprecated.is_none() {
            return Some(value);
        }
        let address = format!("module.{call}{key}.{name}");
        // Until apply, OpenTofu lets each of these three take the place of the ones before it.
        let keeps_all = self.stage == Stage::Apply || program.cx.dialect.has(Switch::DeprecatedValuesInValidate);
        let ephemeral = output.ephemeral && (keeps_all || output.deprecated.is_none());
        let sensitive = output.sensitive && (keeps_all || !output.ephemeral && output.deprecated.is_none());
        let mut marks = self.declared_marks(&address, output.header, sensitive, ephemeral);
        if let Some(message) = output.deprecated.clone() {
            marks.add(&Marks::deprecated(Deprecation { address, message, declared: output.header }));
        }
        Some(value.marked(&marks))
    }
}
