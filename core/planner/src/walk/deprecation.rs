//! Warns where a deprecated value is used.
//!
//! Such a value has a mark, which a warning usually takes off, so that one use warns once.

use planpad_language::address::Mode;
use planpad_language::config::Repetition;
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::dialect::Switch;
use planpad_language::eval;
use planpad_language::limits::cost;
use planpad_language::source::Span;
use planpad_language::syntax::Expr;
use planpad_language::value::{Deprecation, Marks, PathStep, Type, Value};

use super::{At, FrameId, Stage, Walk};
use crate::graph::NodeId;

/// A place that only hands a value on. Terraform looks at such a value as a whole, and not at its parts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Conduit {
    Local,
    /// Except in validation, the value stays deprecated, and so warns in the called module too.
    ModuleArgument,
}

impl At<'_> {
    /// As [`At::value`], for an expression whose value is only handed on.
    pub(super) fn handed_on(&self, conduit: Conduit, expr: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Value {
        let cx = &self.walk.program.cx;
        if !cx.dialect.has(Switch::DeprecatedValuesInValidate) {
            return self.value(expr, diagnostics);
        }
        let value = eval::evaluate(cx, self, expr, diagnostics);
        self.warn(value.marks(), expr.span, diagnostics);
        match conduit {
            Conduit::Local if !value.marks().deprecations().is_empty() => {
                value.unmarked().marked(&value.marks().without_deprecated())
            }
            Conduit::ModuleArgument if self.walk.stage == Stage::Validate && value.has_marks() => {
                value.map_marks(&Marks::without_deprecated)
            }
            _ => value,
        }
    }

    /// Warns of each deprecated part of `value`, and takes the marks off.
    pub(super) fn warn_of_deprecation(
        &self,
        value: Value,
        place: impl Fn(&[PathStep]) -> Span,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Value {
        if !value.has_marks() {
            return value;
        }
        self.walk.program.cx.spend(cost::of_searching(value.summary().nodes));
        if value.deep_marks().deprecations().is_empty() {
            return value;
        }
        for (path, marks) in value.marked_paths() {
            self.warn(&marks, place(&path), diagnostics);
        }
        value.map_marks(&Marks::without_deprecated)
    }

    fn warn(&self, marks: &Marks, span: Span, diagnostics: &mut Vec<Diagnostic>) {
        if marks.deprecations().is_empty() || self.ignores_deprecations() {
            return;
        }
        let code = match self.walk.program.cx.meets(Switch::DeprecatedValuesInValidate, span) {
            true => Code::DeprecatedValueUsed,
            false => Code::ValueDerivedFromDeprecatedSource,
        };
        for Deprecation { address, message, declared } in marks.deprecations().iter().map(|shared| &**shared) {
            let warning = Diagnostic::warning(span, code);
            diagnostics.push(match message.is_empty() {
                true => {
                    warning.detail(format!("This uses `{address}`, which is deprecated.")).label(*declared, "from here")
                }
                false => warning
                    .detail(format!("This uses `{address}`, whose author says: {message}"))
                    .label(*declared, "deprecated here"),
            });
        }
    }

    /// Whether a module call anywhere above this place has turned these warnings off.
    fn ignores_deprecations(&self) -> bool {
        let modules = &self.walk.program.config.modules;
        let first = modules[self.walk.frames[self.frame].module].parent;
        let mut calls = std::iter::successors(first, |&(parent, _)| modules[parent].parent);
        calls.any(|(parent, call)| modules[parent].module.calls[call].ignores_deprecations)
    }
}

impl Walk {
    /// `whole`, the value of the resource `id`, with a mark on each part that its provider has deprecated.
    pub(super) fn with_deprecated_parts(&self, id: NodeId, whole: Value) -> Value {
        let (graph, config) = (&self.program.graph, &self.program.config);
        if !config.dialect.has(Switch::DeprecatedAttributeValues) || graph.binding(id).provider.is_none() {
            return whole;
        }
        let mark = |object: &Value| self.instance_with_deprecated_parts(id, object);
        // A deprecated type marks each instance. Only in validation, where they are unknown, does it mark them as a whole.
        if graph.block(config, id).repetition.is_keyed() && whole.is_known() {
            whole.map_children(mark)
        } else {
            mark(&whole)
        }
    }

    /// The same for one instance.
    pub(super) fn instance_with_deprecated_parts(&self, id: NodeId, object: &Value) -> Value {
        let (graph, config) = (&self.program.graph, &self.program.config);
        let (block, provider) = (graph.block(config, id), &graph.binding(id).provider);
        let Some(provider) = provider.as_ref().filter(|_| config.dialect.has(Switch::DeprecatedAttributeValues)) else {
            return object.clone();
        };
        let parts = provider.deprecated_parts(block.address.mode, &block.address.type_name, object);
        let marks = parts.into_iter().map(|path| {
            let address = format!("{}{}", block.address, planpad_language::value::show_path(&path));
            (path, Marks::deprecated(Deprecation { address, message: "".into(), declared: block.header }))
        });
        let marks: Vec<_> = marks.collect();
        if marks.is_empty() { object.clone() } else { object.marked_at(&marks) }
    }

    /// In validation a resource is unknown as a whole, unless it has one instance with deprecated parts to show.
    pub(super) fn expose_deprecated_parts(&mut self, id: NodeId, frame: FrameId) {
        let (graph, config) = (&self.program.graph, &self.program.config);
        let block = graph.block(config, id);
        let is_readable = matches!(block.address.mode, Mode::Managed | Mode::Data);
        if !is_readable || !config.dialect.has(Switch::DeprecatedAttributeValues) {
            return;
        }
        let unknown_like = |member: &Value| self.no_value.unknown_as(member.ty());
        let object = match block.repetition {
            Repetition::Count(_) | Repetition::ForEach(_) => self.no_value.unknown_as(Type::Dynamic),
            _ => graph.binding(id).schema.block.empty_value().map_children(unknown_like),
        };
        if self.with_deprecated_parts(id, object.clone()).has_marks() {
            self.set(frame, id, object);
        }
    }
}

/// Takes out the warnings from `start` on that Terraform gives for deprecated values. Some places never warn there.
pub(super) fn hush(diagnostics: &mut Vec<Diagnostic>, start: usize) {
    diagnostics.extract_if(start.., |diagnostic| diagnostic.code == Code::DeprecatedValueUsed).for_each(drop);
}
