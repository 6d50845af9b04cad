//! Reads an expression for how it is written, without evaluating it, as `depends_on` and type constraints do.

use std::rc::Rc;

use super::ast::*;
use super::parser::Parser;
use super::scanner::{Kind, Scanner};
use crate::source::Span;

impl Expr {
    /// Stands in for text that failed to parse.
    pub fn broken(span: Span) -> Expr {
        Expr { kind: ExprKind::Broken, span }
    }

    /// A name and constant steps. `null`, `true` and `false` count as names, as in `provider = null.other`, and so
    /// does an object's bare key.
    pub fn as_traversal(&self) -> Option<Traversal> {
        let name: Rc<str> = match &self.kind {
            ExprKind::Reference(traversal) => return Some(traversal.clone()),
            ExprKind::Access(base, accesses) => {
                let mut traversal = base.as_traversal()?;
                for access in accesses {
                    let Access::Step(step) = access else { return None };
                    traversal.steps.push(step.clone());
                }
                return Some(traversal);
            }
            ExprKind::JsonString(string) => return self.as_native().filter(|_| is_plain(&string.text))?.as_traversal(),
            ExprKind::Literal(value) if value.is_null() => "null".into(),
            ExprKind::Literal(value) => match value.as_bool() {
                Some(truth) => truth.to_string().into(),
                None => self.bare_key()?.into(),
            },
            _ => self.bare_key()?.into(),
        };
        Some(Traversal { root: Ident { name, span: self.span }, steps: Vec::new() })
    }

    /// A name with no steps.
    pub fn as_keyword(&self) -> Option<Rc<str>> {
        self.as_traversal().filter(|traversal| traversal.steps.is_empty()).map(|traversal| traversal.root.name)
    }

    /// The items, if it is written `[a, b]`.
    pub fn as_list(&self) -> Option<&[Expr]> {
        if let ExprKind::Tuple(items) = &self.kind { Some(items) } else { None }
    }

    /// The items, if it is written `{ a = b }`.
    pub fn as_map(&self) -> Option<&[ObjectItem]> {
        if let ExprKind::Object(items) = &self.kind { Some(items) } else { None }
    }

    /// The call, if it is one, or is a JSON string that holds one.
    pub fn as_call(&self) -> Option<Call> {
        match &self.kind {
            ExprKind::Call(call) => Some(Call::clone(call)),
            _ => self.as_native()?.as_call(),
        }
    }

    /// A JSON string's text parsed as a native expression, with spans inside the string.
    pub fn as_native(&self) -> Option<Expr> {
        let ExprKind::JsonString(string) = &self.kind else { return None };
        let (expr, diagnostics) = Parser::in_json(&string.text, self.span).whole(Parser::lone_expression);
        diagnostics.is_empty().then_some(expr)
    }

    /// Whether this is a native string or template. `"${x}"` is neither, since it is only `x`.
    pub fn is_quoted(&self) -> bool {
        let is_string = match &self.kind {
            ExprKind::Literal(value) => value.as_str().is_some(),
            kind => matches!(kind, ExprKind::Template(_)),
        };
        is_string && self.bare_key().is_none()
    }

    /// An object's key without quotes is the one string that is exactly as long as its span.
    fn bare_key(&self) -> Option<&str> {
        let text = match &self.kind {
            ExprKind::Literal(value) => value.as_str()?,
            ExprKind::Template(parts) => match &parts[..] {
                [TemplatePart::Text(text)] => text,
                _ => return None,
            },
            _ => return None,
        };
        (text.len() == (self.span.end - self.span.start) as usize && super::is_identifier(text)).then_some(text)
    }
}

/// A traversal in a JSON string has a narrower grammar: no `.0`, and no index but a number or a string.
fn is_plain(text: &str) -> bool {
    let mut scanner = Scanner::new(text.as_bytes());
    let mut previous = Kind::End;
    loop {
        let kind = scanner.code().kind;
        match (previous, kind) {
            (_, Kind::End) => return true,
            (Kind::Dot, Kind::Number) | (Kind::OpenBracket, Kind::Name) => return false,
            (_, Kind::OpenQuote) => {
                while !matches!(scanner.template(super::scanner::Fence::Quotes).kind, Kind::CloseQuote | Kind::End) {}
            }
            _ => {}
        }
        previous = kind;
    }
}
