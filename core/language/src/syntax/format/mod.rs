//! Formats native syntax as `tofu fmt` does: a few old spellings are rewritten, and then only spaces change.
//!
//! Invariant: what comes out parses, and means the same.

mod layout;
mod rewrite;

use std::borrow::Cow;

use super::parser::Parser;
use super::scanner::Kind;
use crate::diagnostic::{Diagnostic, has_errors};
use crate::limits::TEXT_BYTES;
use crate::source::{Source, Span};

/// The file in the standard style, or its syntax errors.
pub fn format(source: &Source) -> Result<Vec<u8>, Vec<Diagnostic>> {
    if let Some(refusal) = super::refusal(source) {
        return Err(vec![refusal]);
    }
    let mut parser = Parser::of(source);
    parser.scanner.log = Some(Vec::new());
    let (body, diagnostics) = parser.file();
    if has_errors(&diagnostics) {
        return Err(diagnostics);
    }
    let mut tokens = parser.scanner.log.take().unwrap_or_default();
    tokens.retain(|token| token.kind != Kind::End);
    let too_big =
        || vec![Diagnostic::limit(Span::new(source.id, 0, 0), &format!("{} MB of formatted text", TEXT_BYTES >> 20))];
    let print = |unwraps_lines| {
        let mut formatted =
            layout::print(&rewrite::rewrite(&source.bytes, &tokens, &body, unwraps_lines)).ok_or_else(too_big)?;
        // Blanks after the last token stay, as spaces.
        let blanks = source.bytes.len() - tokens.last().map_or(0, |last| last.end);
        formatted.resize(formatted.len() + blanks, b' ');
        Ok(formatted)
    };
    let formatted = print(true)?;
    // `tofu fmt` can break a `"${ }"` of several lines by unwrapping it. Those then stay as they are.
    let is_sound = *formatted == *source.bytes || !has_errors(&Parser::of_text(&formatted, source.id).file().1);
    if is_sound { Ok(formatted) } else { print(false) }
}

/// A token on its way out.
#[derive(Clone)]
struct Word<'a> {
    kind: Kind,
    text: Cow<'a, [u8]>,
}

impl<'a> Word<'a> {
    fn new(kind: Kind, text: &'a [u8]) -> Word<'a> {
        Word { kind, text: text.into() }
    }
}
