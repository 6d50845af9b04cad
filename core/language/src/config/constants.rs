//! Terraform's `const` variables, which alone can choose a module's `source` and `version`.
//!
//! While it loads, Terraform takes everything else as unknown, and objects only where a result is unknown.

use super::decode::references;
use super::early::Early;
use super::{ModuleId, Variable};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Switch;
use crate::eval::is_type_keyword;
use crate::source::Span;
use crate::syntax::{Attribute, ExprKind};
use crate::value::Value;

const HINT: &str = "Use only literals, `const` variables, and local values that are made of those.";

impl Early<'_> {
    /// The value of the `source` or `version` of a call in the module `id`. `None` after an error.
    pub(super) fn call_argument(
        &mut self,
        id: ModuleId,
        argument: &Attribute,
        place: Span,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Value> {
        let (name, expr) = (&argument.name.name, &argument.value);
        let purpose = if &**name == "source" { "A module's `source`" } else { "A module's `version`" };
        let is_plain = matches!(expr.kind, ExprKind::Literal(_)) || references(expr).is_empty();
        if is_plain || !self.cx.meets(Switch::ConstVariables, expr.span) {
            return self.evaluate(id, expr, place, purpose, diagnostics);
        }
        let mut refused = references(expr).into_iter().filter(|traversal| {
            !matches!(&*traversal.root.name, "var" | "local" | "path") && !is_type_keyword(traversal, self.cx.dialect)
        });
        if let Some(traversal) = refused.next() {
            let error = Diagnostic::error(traversal.span(), Code::InvalidModuleArgument.with(&[name]));
            let detail =
                format!("{purpose} is worked out while the configuration is loading, before this has a value.");
            diagnostics.push(error.detail(detail).hint(HINT));
            return None;
        }
        let value = self.evaluate(id, expr, place, purpose, diagnostics)?;
        if value.is_wholly_known() {
            return Some(value);
        }
        let error = Diagnostic::error(expr.span, Code::UnknownModuleArgument.with(&[name]))
            .detail(format!("{purpose} is worked out while the configuration is loading, and this is not known then."));
        diagnostics.push(self.with_plain_variable(error, &value));
        None
    }

    /// Checks that the call at position `at` of the module `id` gives a constant to each `const` variable in `variables`.
    pub(super) fn check_constants<'v>(
        &mut self,
        (id, at): (ModuleId, usize),
        variables: impl Iterator<Item = &'v Variable>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        for variable in variables.filter(|variable| variable.constant) {
            let name = &variable.name.name;
            let Some(argument) = self.config.modules[id].module.calls[at].argument(name).cloned() else { continue };
            // Validation reports what is wrong with the expression itself.
            let value = self.evaluate(id, &argument.value, argument.span, "", &mut Vec::new());
            if let Some(value) = value.filter(|value| !value.is_wholly_known()) {
                let error = Diagnostic::error(argument.value.span, Code::ConstVariablesMustBeKnown)
                    .detail(format!("`{name}` is `const`, and this is not known while the configuration is loading."))
                    .label(variable.header, "declared here");
                diagnostics.push(self.with_plain_variable(error, &value));
            }
        }
    }

    /// Points at the variable that makes `value` unknown, if one does.
    fn with_plain_variable(&self, error: Diagnostic, value: &Value) -> Diagnostic {
        match value.unknown_cause().and_then(|cause| self.cx.causes.root(cause)) {
            Some((crate::cause::Origin::Declared(address), Some(header))) => {
                error.label(header, format!("`{address}` is not `const`")).hint("Add `const = true` to that variable.")
            }
            _ => error.hint(HINT),
        }
    }
}
