//! Reads a variable's `type`, which may still have the forms of version 0.11.

use super::decoder::{Decoder, quoted_text};
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::{Constraint, TYPE_KEYWORDS};
use crate::syntax::Expr;
use crate::value::Type;

impl Decoder<'_> {
    /// Reads the `type` argument of a variable.
    pub fn variable_type(&mut self, expr: &Expr) -> Option<Constraint> {
        if expr.is_quoted() {
            self.constant(expr)?;
            return self.refuse(expr, quoted(expr));
        }
        // These two may stand bare, but only as the whole type.
        match expr.as_keyword().as_deref() {
            Some("list") => Some(Type::list(Type::Dynamic).into()),
            Some("map") => Some(Type::map(Type::Dynamic).into()),
            _ => Constraint::read(self.cx, expr, &mut self.diagnostics),
        }
    }
}

fn quoted(expr: &Expr) -> Diagnostic {
    let text = quoted_text(expr).map_or("", |text| text);
    // In version 0.11 a list or a map held strings.
    let (code, modern) = match text {
        "string" => (Code::InvalidQuotedTypeConstraints, text.to_owned()),
        "list" | "map" => (Code::InvalidQuotedTypeConstraints, format!("{text}(string)")),
        _ => (Code::InvalidLegacyVariableTypeHint, text.to_owned()),
    };
    let error = Diagnostic::error(expr.span, code)
        .detail("Terraform 0.11 needed quotes around a type. It is now written bare.");
    match TYPE_KEYWORDS.contains(&text) || modern.ends_with(')') {
        true => error.fix(format!("Change to `{modern}`"), vec![(expr.span, modern)]),
        false => error,
    }
}
