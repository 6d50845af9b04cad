//! Validates the `list` blocks of query files. They are never planned: only `terraform query` runs them.

use planpad_language::config::ResourceBlock;
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::schema::{Schema, Trust};
use planpad_language::source::Span;
use planpad_language::syntax::{Step, StepKind};
use planpad_language::value::{Type, convert};

use super::At;

impl At<'_> {
    /// Checks what a `list` block has besides the provider's arguments. False if those are missing as a whole.
    pub(super) fn check_list(&self, block: &ResourceBlock, schema: &Schema, diagnostics: &mut Vec<Diagnostic>) -> bool {
        for option in &block.list_options {
            let (start, span) = (diagnostics.len(), option.value.span);
            let value = self.value(&option.value, diagnostics);
            let name = &*option.name.name;
            let converted = convert(&value, if name == "limit" { &Type::Number } else { &Type::Bool });
            let whole = converted.as_ref().ok().and_then(|value| value.as_number()).map(|number| number.as_i64());
            let (code, detail) = match (converted, whole) {
                _ if has_errors(&diagnostics[start..]) => continue,
                (Err(mismatch), _) => (Code::IncorrectValueType, format!("For `{name}`, {mismatch}.")),
                (_, Some(None)) => (Code::InvalidLimitNumber, "`limit` must be a whole number.".to_owned()),
                (_, Some(Some(..0))) => (Code::InvalidLimitArgument, "`limit` cannot be negative.".to_owned()),
                _ => continue,
            };
            diagnostics.push(Diagnostic::error(span, code).detail(detail));
        }
        let required = schema.block.attributes.iter().find(|attribute| attribute.required);
        let Some(required) = required.filter(|_| !block.has_config && schema.trust != Trust::NoSchema) else {
            return true;
        };
        diagnostics.push(Diagnostic::error(block.header, Code::MissingBlock.with(&[&"config"])).detail(format!(
            "To list `{}` objects, a `config` block must set `{}`.",
            block.address.type_name, required.name
        )));
        false
    }
}

/// The error for `steps` into one instance of a `list` block that lead to none of its results.
pub(super) fn misfit(span: Span, steps: &[Step]) -> Option<Diagnostic> {
    let is_among = |at: usize, names: &[&str]| match steps.get(at).map(|step| &step.kind) {
        Some(StepKind::Attribute(name)) => names.contains(&&**name),
        step => step.is_none(),
    };
    let is_sound = is_among(0, &["data"]) && is_among(2, &["state", "identity"]);
    (!is_sound).then(|| {
        Diagnostic::error(span, Code::InvalidListResourceTraversal)
            .detail("The results of a `list` block are in `data`, and each has an `identity` and a `state`.")
    })
}
