//! Has hcl-edit read a file of plain data, such as a dependency lock file: blocks, strings and lists of strings.
//!
//! hcl-edit can take exponential time on nested expressions, and accepts some text that OpenTofu refuses, such as a
//! line break in a string. So it is given only what [`is_plain`] has let through.
//!
//! Invariant: the body is the one that our own parser would make of the text. No hcl-edit type leaves this file.

use std::rc::Rc;

use hcl::edit::expr::Expression;
use hcl::edit::structure::{self, Structure};

use super::ast::{Attribute, Expr, ExprKind, Ident};
use super::body::{Block, Body};
use super::native_body::{Item, Native};
use super::scanner::{Fence, Kind, Scanner};
use crate::limits::{PLAIN_DATA_BYTES, PLAIN_DATA_DEPTH};
use crate::source::{Source, Span};
use crate::value::Value;

/// The body of a file of plain data. `None` if the file holds anything else or has a mistake, which
/// [`parse_tree`](super::parse_tree) can then put in OpenTofu's words.
#[inline(never)]
pub fn parse_plain_data(source: &Source) -> Option<Body> {
    let text = std::str::from_utf8(&source.bytes).ok().filter(|text| is_plain(text))?;
    let document = hcl::edit::parser::parse_body(text).ok()?;
    lower_body(source, &document, 0)
}

/// Whether the text is short and shallow, and has no token that could start an operation or a template.
fn is_plain(text: &str) -> bool {
    let is_ordinary = |byte: u8| byte.is_ascii_graphic() || matches!(byte, b' ' | b'\t' | b'\n');
    if text.len() > PLAIN_DATA_BYTES || !text.split("\r\n").all(|line| line.bytes().all(is_ordinary)) {
        return false;
    }
    let mut scanner = Scanner::new(text.as_bytes());
    let mut depth = 0;
    let mut previous = Kind::Newline;
    loop {
        let kind = scanner.code().kind;
        match kind {
            Kind::End => return scanner.slips.is_empty(),
            // Anywhere else, a `[` starts an index or a list in a list.
            Kind::OpenBracket if previous == Kind::Equals && depth < PLAIN_DATA_DEPTH => depth += 1,
            // Anywhere else, a `{` starts an object.
            Kind::OpenBrace if matches!(previous, Kind::Name | Kind::OpenQuote) && depth < PLAIN_DATA_DEPTH => {
                depth += 1
            }
            Kind::CloseBracket | Kind::CloseBrace if depth > 0 => depth -= 1,
            Kind::OpenQuote if skip_plain_string(&mut scanner) => {}
            Kind::Name | Kind::Equals | Kind::Comma | Kind::Newline | Kind::LineComment => {}
            _ => return false,
        }
        previous = kind;
    }
}

/// Moves from after an opening quote to after the closing one, unless there is an escape or a sequence on the way.
fn skip_plain_string(scanner: &mut Scanner) -> bool {
    loop {
        let token = scanner.template(Fence::Quotes);
        let has_sign = scanner.text[token.start..token.end].iter().any(|byte| b"\\$%".contains(byte));
        if token.kind != Kind::Text || has_sign {
            return token.kind == Kind::CloseQuote;
        }
    }
}

/// `start` is the offset of the body's `{`, or of the file's start.
fn lower_body(source: &Source, body: &structure::Body, start: usize) -> Option<Body> {
    let lower_item = |item: &Structure| match item {
        Structure::Attribute(attribute) => lower_attribute(source, attribute).map(Item::Attribute),
        Structure::Block(block) => lower_block(source, block).map(|block| Item::Block { block, is_sound: true }),
    };
    let items = body.iter().map(lower_item).collect::<Option<_>>()?;
    let start = Span::new(source.id, start, start);
    Some(Body::native(Native { items, start, is_damaged: false, lost_items: false, hidden: Vec::new() }))
}

fn lower_block(source: &Source, block: &structure::Block) -> Option<Block> {
    let kind = Ident { name: block.ident.as_str().into(), span: span_of(source, &block.ident)? };
    let lower_label =
        |label: &structure::BlockLabel| Some(Ident { name: label.as_str().into(), span: span_of(source, label)? });
    let labels: Vec<Ident> = block.labels.iter().map(lower_label).collect::<Option<_>>()?;
    let header = labels.last().map_or(kind.span, |label| kind.span.to(label.span));
    let brace = super::characters::skip_blanks(&source.bytes, header.end as usize);
    let body = lower_body(source, &block.body, brace)?;
    Some(Block { kind, labels, body, header, span: span_of(source, block)? })
}

fn lower_attribute(source: &Source, attribute: &structure::Attribute) -> Option<Attribute> {
    let name = Ident { name: attribute.key.as_str().into(), span: span_of(source, &attribute.key)? };
    let value = lower_value(source, &attribute.value)?;
    Some(Attribute { span: name.span.to(value.span), name, value: Rc::new(value) })
}

fn lower_value(source: &Source, value: &Expression) -> Option<Expr> {
    let kind = match value {
        Expression::String(text) => ExprKind::Literal(Value::string(text.as_str())),
        Expression::Array(items) => {
            ExprKind::Tuple(items.iter().map(|item| lower_value(source, item)).collect::<Option<_>>()?)
        }
        _ => return None,
    };
    Some(Expr { kind, span: span_of(source, value)? })
}

fn span_of(source: &Source, node: &impl hcl::edit::Span) -> Option<Span> {
    node.span().map(|range| Span::new(source.id, range.start, range.end))
}
