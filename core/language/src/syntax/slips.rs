//! Characters that the language has no use for, and what was probably meant by them.
//!
//! A slip of pasting tends to repeat all through a file, so each kind gets one diagnostic and one fix for all.

use super::characters::{char_at, is_zero_width, line_break};
use super::parser::Parser;
use super::scanner::Token;
use crate::diagnostic::{Code, Diagnostic};
use crate::order::Order;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SlipKind {
    /// A space other than the plain one, or a character with no width.
    Invisible,
    CarriageReturn,
    /// One at the end of a line.
    Semicolon,
    /// Markdown's three backticks.
    Fence,
    CurlyQuotes,
    SingleQuotes,
    Backticks,
    /// A byte in a string that is not UTF-8.
    Encoding,
}

#[derive(Clone, Copy, Debug)]
pub struct Slip {
    pub kind: SlipKind,
    pub start: usize,
    pub end: usize,
}

/// Further places of one slip that get a label.
const LABELS: usize = 20;

impl Parser<'_> {
    pub(super) fn describe_slips(&self, mut slips: Vec<Slip>) -> Vec<Diagnostic> {
        slips.order_by_key(|slip| (slip.kind, slip.start));
        // Recovery may have scanned a place twice.
        slips.dedup_by_key(|slip| (slip.kind, slip.start));
        slips.chunk_by(|a, b| a.kind == b.kind).map(|same| self.describe_kind(same)).collect()
    }

    /// The error for a token of [`super::scanner::Kind::Invalid`].
    pub(super) fn describe_invalid(&self, token: Token) -> Diagnostic {
        let span = self.span_of(token);
        let rest = &self.text()[token.start..];
        let Some((character, _)) = char_at(rest, 0) else { return bad_encoding(span) };
        let operator = |detail: &str| Diagnostic::error(span, Code::UnsupportedOperator).detail(detail);
        let invalid = |detail: &str| Diagnostic::error(span, Code::InvalidCharacter).detail(detail);
        let change =
            |diagnostic: Diagnostic, to: &str| diagnostic.fix(format!("Change to `{to}`"), vec![(span, to.into())]);
        match character {
            '&' if [&b"&quot;"[..], b"&amp;", b"&lt;", b"&gt;"].iter().any(|entity| rest.starts_with(entity)) => {
                operator("This is an HTML escape, probably copied from a web page.")
                    .hint("Write `\"` for `&quot;`, `&` for `&amp;`, `<` for `&lt;` and `>` for `&gt;`.")
            }
            '&' => change(operator("There is no `&` operator. Logical \"and\" is written `&&`."), "&&"),
            '|' => change(operator("There is no `|` operator. Logical \"or\" is written `||`."), "||"),
            '^' => operator("There is no `^` operator.").hint("For a power, use `pow(2, 8)`."),
            '~' => operator("There is no `~` operator. Logical \"not\" is written `!`.")
                .hint("In a template, a `~` that trims spaces must touch the brace: `${~ x ~}`."),
            ';' => invalid("Semicolons separate nothing in this language.")
                .hint("Put each argument on its own line, and commas between the items of a list."),
            '\'' | '‘' | '’' | '“' | '”' | '„' => {
                invalid("Strings are written between straight double quotes: `\"text\"`.")
            }
            '`' => invalid("Backticks do not make a string here.")
                .hint("For text of several lines, start a heredoc with `<<EOT` and end it with a line `EOT`."),
            '–' | '—' | '−' | '‑' => change(invalid("This is a typographic dash, not a minus sign."), "-"),
            '…' => invalid("This `…` stands for something that was left out. Fill it in or remove it."),
            '$' if rest.starts_with(b"${") => invalid("`${ }` works only inside a string.")
                .hint("Outside quotes, write the expression by itself: `var.name`."),
            '$' => invalid("Names have no `$` in front. An input variable is written `var.name`."),
            '\\' => invalid("A backslash means something only inside a quoted string.")
                .hint("To spread an expression over several lines, put it in parentheses."),
            '\r' => invalid("This carriage return has no line feed after it, so it ends no line.")
                .fix("Change to a line feed", vec![(span, "\n".into())]),
            _ if character.is_control() => {
                invalid(&format!("The control character U+{:04X} cannot stand here.", character as u32))
            }
            _ => invalid(&format!("`{character}` can stand only inside a string or a comment.")),
        }
    }

    fn describe_kind(&self, slips: &[Slip]) -> Diagnostic {
        let first = slips[0];
        let span = self.span(first.start, first.end);
        let (detail, title) = match first.kind {
            SlipKind::Encoding => return bad_encoding(span),
            SlipKind::Invisible => {
                let character = char_at(self.text(), first.start).map_or(' ', |(character, _)| character);
                let what = match character {
                    '\u{a0}' => "a non-breaking space",
                    _ if is_zero_width(character) => "an invisible character",
                    _ => "a special kind of space",
                };
                let code = character as u32;
                (
                    format!(
                        "There is {what} here (U+{code:04X}). These come with text copied from web pages and documents."
                    ),
                    "Clean up invisible characters",
                )
            }
            SlipKind::CarriageReturn => (
                "This line ends in a carriage return alone. Lines must end in LF or CRLF.".into(),
                "Convert line ends to LF",
            ),
            SlipKind::Semicolon => ("Lines do not end in `;` in this language.".into(), "Remove the semicolons"),
            SlipKind::Fence => (
                "These backticks are a Markdown code fence and no part of the code.".into(),
                "Remove the Markdown fence",
            ),
            SlipKind::CurlyQuotes => (
                "These are curly quotes, as word processors make them. Strings need straight ones: `\"text\"`.".into(),
                "Use straight double quotes",
            ),
            SlipKind::SingleQuotes => ("Strings need double quotes, not single ones.".into(), "Use double quotes"),
            SlipKind::Backticks => ("Strings need double quotes, not backticks.".into(), "Use double quotes"),
        };
        let edits = slips.iter().map(|&slip| self.edit_for(slip)).collect();
        let diagnostic = Diagnostic::error(span, Code::InvalidCharacter).detail(detail).fix(title, edits);
        let others = slips[1..].iter().take(LABELS);
        others.fold(diagnostic, |diagnostic, slip| diagnostic.label(self.span(slip.start, slip.end), "also here"))
    }

    fn edit_for(&self, Slip { kind, start, mut end }: Slip) -> (Span, String) {
        let written = self.slice(start, end);
        let replacement = match kind {
            SlipKind::Invisible if !written.starts_with(is_zero_width) => " ".to_owned(),
            SlipKind::CarriageReturn => "\n".to_owned(),
            SlipKind::Fence if start == 0 || self.text()[start - 1] == b'\n' => {
                end += line_break(self.text(), end).unwrap_or(0);
                String::new()
            }
            SlipKind::CurlyQuotes | SlipKind::SingleQuotes | SlipKind::Backticks => {
                let mut inside = written.chars();
                inside.next();
                inside.next_back();
                format!("\"{}\"", inside.as_str().replace("\\\"", "\"").replace('"', "\\\""))
            }
            _ => String::new(),
        };
        (self.span(start, end), replacement)
    }
}

fn bad_encoding(span: Span) -> Diagnostic {
    super::encoding::as_not_utf8(Diagnostic::error(span, Code::InvalidCharacterEncoding))
}
