//! Makes a tree of a template's flat pieces, by pairing each `%{ if }` and `%{ for }` with its end.

use super::{Piece, Tag};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::ast::*;
use crate::value::Value;

/// `end` is where the template closes.
pub(super) fn nest(pieces: Vec<Piece>, end: Span) -> Result<ExprKind, Diagnostic> {
    let mut stack: Vec<Open> = Vec::new();
    let mut run = Run::default();
    for piece in pieces {
        let (tag, span) = match piece {
            Piece::Text(text) => {
                run.text.push_str(&text);
                continue;
            }
            Piece::Value(value) => {
                run.push(TemplatePart::Value(value));
                continue;
            }
            Piece::Tag(tag, span) => (*tag, span),
        };
        let inside = std::mem::take(&mut run);
        if matches!(tag, Tag::If(_) | Tag::For(..)) {
            stack.push(Open { tag, span, before: inside, if_true: None });
            continue;
        }
        match (tag, stack.pop()) {
            (Tag::Else, Some(open @ Open { tag: Tag::If(_), if_true: None, .. })) => {
                stack.push(Open { if_true: Some((inside.between(open.span, span), span)), ..open });
            }
            (Tag::EndIf, Some(Open { tag: Tag::If(condition), span: start, before, if_true })) => {
                let (if_true, if_false) = match if_true {
                    Some((if_true, middle)) => (if_true, inside.between(middle, span)),
                    None => (inside.between(start, span), Run::default().between(span, span)),
                };
                let kind = ExprKind::Conditional(Box::new(Conditional { condition, if_true, if_false }));
                run = before;
                run.push(TemplatePart::Value(Expr { kind, span: start.to(span) }));
            }
            (Tag::EndFor, Some(Open { tag: Tag::For(key_name, value_name, collection), span: start, before, .. })) => {
                let value = inside.between(start, span);
                let each = For { key_name, value_name, collection, key: None, value, condition: None, groups: false };
                run = before;
                run.push(TemplatePart::For(Box::new(each), start.to(span)));
            }
            (tag, open) => {
                let diagnostic = Diagnostic::error(span, Code::UnexpectedDirective.with(&[&tag.name()]));
                return Err(match open {
                    Some(open) => open.blame(diagnostic),
                    None => diagnostic.detail("No `%{ if }` or `%{ for }` is open here."),
                });
            }
        }
    }
    match stack.pop() {
        Some(open) => Err(open.blame(Diagnostic::error(end, Code::UnexpectedEndOfTemplate))),
        None => Ok(run.finish()),
    }
}

/// The text and values between two tags.
#[derive(Default)]
struct Run {
    parts: Vec<TemplatePart>,
    text: String,
}

/// An `if` or `for` whose end has not come yet.
struct Open {
    tag: Tag,
    span: Span,
    before: Run,
    /// The first arm, and the `else` after it.
    if_true: Option<(Expr, Span)>,
}

impl Run {
    fn push(&mut self, part: TemplatePart) {
        self.flush();
        self.parts.push(part);
    }

    fn flush(&mut self) {
        if !self.text.is_empty() {
            self.parts.push(TemplatePart::Text(std::mem::take(&mut self.text).into()));
        }
    }

    fn finish(mut self) -> ExprKind {
        if self.parts.is_empty() {
            return ExprKind::Literal(Value::string(&self.text));
        }
        self.flush();
        ExprKind::Template(self.parts)
    }

    fn between(self, first: Span, last: Span) -> Expr {
        Expr { kind: self.finish(), span: Span { start: first.end.min(last.start), end: last.start, ..first } }
    }
}

impl Tag {
    fn name(&self) -> &'static str {
        match self {
            Tag::If(_) => "if",
            Tag::Else => "else",
            Tag::EndIf => "endif",
            Tag::For(..) => "for",
            Tag::EndFor => "endfor",
        }
    }
}

impl Open {
    fn blame(&self, diagnostic: Diagnostic) -> Diagnostic {
        let name = self.tag.name();
        diagnostic
            .detail(format!("A `%{{ {name} }}` is still open, and needs its `%{{ end{name} }}` first."))
            .label(self.span, format!("this `{name}` is still open"))
    }
}
