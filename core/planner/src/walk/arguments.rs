//! The arguments of one resource instance, evaluated and checked. Validation, plan and apply all get them here.

use planpad_language::address::Mode;
use planpad_language::cause::Origin;
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::eval::{Decoder, with_cause};
use planpad_language::schema::{Block, Trust};
use planpad_language::value::{Marks, PathStep, Value, show_path};

use super::{Each, FrameId, Kept, Stage, Walk, problem_in};
use crate::graph::NodeId;

pub(super) const INFINITY: &str = "This holds an infinite number, as `1 / 0` gives, and a state file cannot.";

impl Walk {
    /// The arguments of one instance of the resource `id`, checked by the engine and then by the provider.
    pub fn arguments(
        &self,
        id: NodeId,
        frame: FrameId,
        each: &Each,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Value> {
        let (graph, config) = (&self.program.graph, &self.program.config);
        let (block, binding) = (graph.block(config, id), graph.binding(id));
        let start = diagnostics.len();
        let value = self.at(frame).for_instance(each).body(&binding.decoder, diagnostics)?;
        self.keep(Kept::Arguments(&value, binding.schema.block.ty()), block.header, diagnostics)?;
        if value.summary().has_infinity && block.address.mode == Mode::Managed && self.stage != Stage::Validate {
            let address = self.frames[frame].address.qualify(format_args!("{}{}", block.address, each.key));
            let headline = Code::InfinityInState.with(&[&address]);
            diagnostics.push(Diagnostic::error(block.header, headline).detail(INFINITY));
            return None;
        }
        // Numbers lose their extra precision on the way to a real provider, so they do here.
        let value = value.narrowed();
        // Without a schema we cannot tell which arguments are write-only, so none is refused.
        if !matches!(block.address.mode, Mode::Ephemeral | Mode::List) && binding.schema.trust != Trust::NoSchema {
            self.refuse_ephemeral(&value, &binding.schema.block, &binding.decoder, diagnostics);
        }
        // A provider validates again in the plan and in the apply, since it passes over whatever is still unknown.
        if let Some(provider) = binding.provider.as_ref().filter(|_| !has_errors(&diagnostics[start..])) {
            let problems = provider.validate(block.address.mode, &block.address.type_name, &value.unmarked_deep());
            diagnostics.extend(problems.into_iter().map(|problem| problem_in(problem, Some(&binding.decoder), None)));
        }
        (!has_errors(&diagnostics[start..])).then_some(value)
    }

    /// For the values of the ephemeral resource `id`.
    pub fn ephemeral_mark(&self, id: NodeId) -> Marks {
        let block = self.program.graph.block(&self.program.config, id);
        Marks::ephemeral(
            self.program.cx.causes.origin(Origin::Declared(block.address.to_string().into()), block.header),
        )
    }

    fn refuse_ephemeral(&self, value: &Value, schema: &Block, decoder: &Decoder, diagnostics: &mut Vec<Diagnostic>) {
        for (path, marks) in value.marked_paths() {
            if !marks.is_ephemeral() || schema.is_write_only(&path) {
                continue;
            }
            // The mark may be deep inside a value, and the error names the argument that holds it.
            let is_attribute = |length: &usize| {
                matches!(path[length - 1], PathStep::Attribute(_)) && schema.attribute_at(&path[..*length]).is_some()
            };
            let argument_length = (1..=path.len()).find(is_attribute).unwrap_or(path.len());
            let argument = &path[..argument_length];
            let error = Diagnostic::error(decoder.place_of(argument), Code::EphemeralValueUsedInNonEphemeralContext)
                .detail(format!(
                    "`{}` is saved in the plan and the state, so it cannot take an ephemeral value.",
                    show_path(argument).trim_start_matches('.')
                ))
                .hint("Only a write-only argument can. Its name usually ends in `_wo`.");
            diagnostics.push(with_cause(&self.program.cx, error, marks.ephemeral_cause()));
        }
    }
}
