//! Words the mistakes in strings and templates. Summaries and places are OpenTofu's.

use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::characters::{find, line_start};
use crate::syntax::parser::Parser;
use crate::syntax::recovery::Line;
use crate::syntax::scanner::{Kind, Token};

impl Parser<'_> {
    #[cold]
    pub(super) fn unclosed_directive(&mut self, word: Token) -> Diagnostic {
        let name = self.slice(word.start, word.end);
        let is_else_if = name == "else" && self.take_word("if").is_some();
        let diagnostic = self.unexpected(Code::ExtraCharactersInMarker.with(&[&name]), "A `}` should come here.");
        if is_else_if {
            diagnostic.hint("There is no `else if`. Put a whole `%{ if }` after the `%{ else }`.")
        } else {
            diagnostic
        }
    }

    #[cold]
    pub(super) fn unclosed_interpolation(&mut self, template: Token, open: Token) -> Diagnostic {
        let token = self.peek();
        let is_at_quote = token.kind == Kind::OpenQuote && template.kind == Kind::OpenQuote;
        if token.kind == Kind::End || is_at_quote {
            // OpenTofu points at the start of the template, which may be lines above the `${`.
            let is_near = line_start(self.text(), open.start) <= template.end;
            let span = if is_near { self.span_of(open) } else { self.span(template.end, template.end) };
            let mut diagnostic = Diagnostic::error(span, Code::UnclosedTemplateInterpolationSequence)
                .detail("A `${` needs a `}` after its expression.");
            if !is_near {
                diagnostic = diagnostic.label(self.span_of(open), "this `${` is still open");
            }
            let rest = &self.text()[token.start..Line::around(self.text(), token.start).end];
            if is_at_quote && token.start == self.last_end && !rest[1..].contains(&b'"') {
                diagnostic = diagnostic.fix("Add `}`", self.insertion(token.start, "}"));
            }
            return diagnostic;
        }
        let detail = "The expression in `${ }` is complete before this point, so a `}` should come here.";
        let diagnostic = self
            .unexpected(Code::ExtraCharactersAfterInterpolationExpression, detail)
            .hint("If this `${` is meant for another language, such as a shell script or an IAM policy, write `$${`.");
        if token.kind == Kind::Colon {
            diagnostic.fix("Escape as `$${`", self.insertion(open.start, "$"))
        } else {
            diagnostic
        }
    }

    /// The template that began with `open` met `token` before its end.
    #[cold]
    pub(super) fn unterminated(&self, open: Token, token: Token) -> Diagnostic {
        if token.kind == Kind::Invalid {
            return self.describe_invalid(token);
        }
        let place = self.span(token.start, token.start);
        if open.kind == Kind::OpenHeredoc {
            let marker = self.scanner.marker(open);
            let name = String::from_utf8_lossy(marker);
            let diagnostic = Diagnostic::error(place, Code::UnterminatedTemplateString).label(
                self.span(open.start, open.start + self.text()[open.start..open.end].trim_ascii_end().len()),
                "the heredoc starts here",
            );
            if self.text()[line_start(self.text(), token.start)..].trim_ascii() == marker {
                return diagnostic
                    .detail(format!("The closing `{name}` of a heredoc needs a line break after it."))
                    .fix("Add a line break", self.insertion(token.start, "\n"));
            }
            let diagnostic =
                diagnostic.detail(format!("The heredoc never ends. It needs a line with `{name}` and nothing else."));
            let Some(at) = find(&self.text()[open.end..], b"${#").map(|index| open.end + index) else {
                return diagnostic;
            };
            return diagnostic
                .label(self.span(at, at + 3), "this `#` starts a comment; for a shell's `${#`, write `$${#`");
        }
        let code =
            if token.kind == Kind::End { Code::UnterminatedTemplateString } else { Code::InvalidMultiLineString };
        let diagnostic = Diagnostic::error(place, code)
            .detail("This string has no closing `\"` on its line.")
            .label(self.span_of(open), "the string starts here");
        let inside = &self.text()[open.end..token.start];
        if let Some(at) = find(inside, "”".as_bytes()).map(|index| open.end + index) {
            return diagnostic
                .hint("The curly quote `”` does not close a string.")
                .fix("Use a straight quote", vec![(self.span(at, at + "”".len()), "\"".into())]);
        }
        let inside = inside.trim_ascii_end();
        let next = Line::around(self.text(), token.end);
        let is_whole_value = self.text()[..open.start].trim_ascii_end().ends_with(b"=")
            && !matches!(inside.last(), Some(b',' | b')' | b']' | b'{' | b'[' | b'\\' | b'\''))
            && (next.is_blank() || next.starts_item() || next.first() == Some(b'}') || token.kind == Kind::End);
        if is_whole_value {
            return diagnostic.fix("Add the closing quote", self.insertion(open.end + inside.len(), "\""));
        }
        diagnostic.hint("For a line break in a string, write `\\n`, or use a heredoc: `<<EOT`, the lines, then `EOT`.")
    }
}
