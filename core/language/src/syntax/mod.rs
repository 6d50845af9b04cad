//! Native and JSON syntax: from bytes to the tree in [`ast`], and from bytes to tidy bytes.
//!
//! `scanner` cuts tokens. `structure` reads blocks and arguments, `expression` their values and `template` strings.
//! `recovery` finds where to go on after a mistake. [`sketch`] is a looser reading, for the editor.
//! `plain_data` has hcl-edit read files that programs write.
//!
//! Invariant: broken text is ordinary input. Every parser returns what it understood, with diagnostics beside it.

mod ast;
mod body;
mod characters;
mod encoding;
mod escapes;
mod expression;
mod format;
mod json;
mod native_body;
mod parser;
mod parts;
mod plain_data;
mod reading;
mod recovery;
mod scanner;
pub mod sketch;
mod slips;
mod structure;
mod template;

pub use ast::*;
pub use body::{Block, Body, Content, Shape};
pub use encoding::blame_encoding;
pub use escapes::source_string;
pub use format::format;
pub use plain_data::parse_plain_data;

use crate::diagnostic::{Code, Diagnostic};
use crate::limits::FILE_BYTES;
use crate::source::{Source, Span};
use parser::{Parsed, Parser};

/// A file as far as it was understood.
pub struct Tree {
    pub body: Body,
    pub diagnostics: Vec<Diagnostic>,
    /// The work that parsing took, which depends only on the text.
    pub fuel: usize,
}

/// Reads a file in the syntax asked for, and tells how much work that took.
pub fn parse_tree(source: &Source, is_json: bool) -> Tree {
    match refusal(source) {
        Some(refusal) => Tree::refused(source, refusal),
        None if is_json => json::parse(source),
        None => {
            let mut parser = Parser::of(source);
            let (body, mut diagnostics) = parser.file();
            encoding::offer_conversion(&mut diagnostics, source);
            Tree { body, diagnostics, fuel: parser.scanner.fuel }
        }
    }
}

/// Reads a file as JSON if its path ends in `.json`, and as native syntax otherwise.
pub fn parse_file(source: &Source) -> (Body, Vec<Diagnostic>) {
    let Tree { body, diagnostics, .. } = parse_tree(source, source.is_json());
    (body, diagnostics)
}

/// Reads a file as JSON, whatever its name.
pub fn parse_json(source: &Source) -> (Body, Vec<Diagnostic>) {
    let Tree { body, diagnostics, .. } = parse_tree(source, true);
    (body, diagnostics)
}

/// Reads a text that is one expression, such as a console line or a `-var` value. Line breaks do not end it.
pub fn parse_expression(source: &Source) -> (Expr, Vec<Diagnostic>) {
    expression(source, Parser::lone_expression)
}

/// Reads a text that is a template with no quotes around it, as `templatefile` does.
pub fn parse_template(source: &Source) -> (Expr, Vec<Diagnostic>) {
    expression(source, Parser::lone_template)
}

/// Whether `text` can be written as a name, without quotes.
pub fn is_identifier(text: &str) -> bool {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    !text.is_empty() && characters::name_end(text.as_bytes(), 0) == text.len()
}

impl Tree {
    /// That of a file which is not read.
    pub fn refused(source: &Source, refusal: Diagnostic) -> Tree {
        Tree { body: Body::unreadable(Span::new(source.id, 0, 0)), diagnostics: vec![refusal], fuel: 0 }
    }
}

fn expression<'a>(source: &'a Source, read: fn(&mut Parser<'a>) -> Parsed<Expr>) -> (Expr, Vec<Diagnostic>) {
    match refusal(source) {
        Some(refusal) => (Expr::broken(Span::new(source.id, 0, 0)), vec![refusal]),
        None => {
            let (expr, mut diagnostics) = Parser::of(source).whole(read);
            encoding::offer_conversion(&mut diagnostics, source);
            (expr, diagnostics)
        }
    }
}

/// Why a file is not worth reading at all.
fn refusal(source: &Source) -> Option<Diagnostic> {
    let start = Span::new(source.id, 0, 0);
    if source.bytes.len() > FILE_BYTES {
        return Some(Diagnostic::limit(start, &format!("files of {} MB", FILE_BYTES >> 20)));
    }
    encoding::is_utf16(source).then(|| {
        let is_json = source.is_json();
        let code = if is_json { Code::InvalidStartOfValue } else { Code::InvalidCharacterEncoding };
        encoding::as_utf16(Diagnostic::error(start, code), source)
    })
}
