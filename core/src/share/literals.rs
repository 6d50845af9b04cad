//! The strings and numbers that are written in a text, with their places, so that one can be exchanged for another.

use std::ops::Range;

use planpad_language::source::{Source, Span};
use planpad_language::syntax::{Expr, ExprKind};
use planpad_language::value::json::Json;

/// One string or number in a text, and how it is quoted there.
#[derive(Clone)]
pub struct Literal {
    /// In bytes of the text that holds it.
    pub range: Range<usize>,
    /// With its escapes decoded.
    pub text: String,
    form: Form,
}

#[derive(Clone, Copy)]
enum Form {
    /// A quoted string or a heredoc.
    Native,
    Json,
    /// The text stands as it is.
    Bare,
}

impl Literal {
    /// The bytes of `content` in `range`, taken as they are.
    pub fn bare(content: &[u8], range: Range<usize>) -> Literal {
        let text = String::from_utf8_lossy(content.get(range.clone()).unwrap_or_default()).into_owned();
        Literal { range, text, form: Form::Bare }
    }

    /// What to write in its place, for it to mean `text`.
    pub fn spell(&self, text: &str) -> String {
        match self.form {
            Form::Native => Json::from(text).to_string().replace("${", "$${").replace("%{", "%%{"),
            Form::Json => Json::from(text).to_string(),
            Form::Bare => text.to_owned(),
        }
    }

    /// The same, where its text starts at `offset` of a longer one.
    pub fn shifted(self, offset: usize) -> Literal {
        Literal { range: self.range.start + offset..self.range.end + offset, ..self }
    }
}

/// The values in an expression that should be constant. Whatever is not a literal is taken word by word.
pub fn of_constant(source: &Source, expr: &Expr) -> Vec<Literal> {
    match (&expr.kind, members(expr)) {
        (ExprKind::JsonString(string), _) => vec![json_string(expr.span, &string.text)],
        (ExprKind::Literal(_), _) => Vec::from_iter(literal(source, expr)),
        (_, Some(members)) => members.into_iter().flat_map(|member| of_constant(source, member)).collect(),
        (_, None) => words(&source.bytes, range(expr.span)),
    }
}

/// The literals that are an argument's value, or members of it.
pub fn of_argument(source: &Source, expr: &Expr) -> Vec<Literal> {
    match members(expr) {
        Some(members) => members.into_iter().flat_map(|member| of_argument(source, member)).collect(),
        None => Vec::from_iter(literal(source, expr)),
    }
}

/// Adds every piece of text at any depth of an expression, but the keys of objects.
pub fn add_strings(source: &Source, expr: &Expr, found: &mut Vec<Literal>) {
    if let Some(literal) = literal(source, expr) {
        return found.push(literal);
    }
    let inner = members(expr).unwrap_or_else(|| expr.parts());
    if let ExprKind::Template(_) = expr.kind {
        let starts = [expr.span.start].into_iter().chain(inner.iter().map(|part| part.span.end));
        let ends = inner.iter().map(|part| part.span.start).chain([expr.span.end]);
        let between = starts.zip(ends).filter(|(start, end)| start < end);
        found.extend(between.map(|(start, end)| Literal::bare(&source.bytes, start as usize..end as usize)));
    }
    inner.into_iter().for_each(|part| add_strings(source, part, found));
}

/// The runs of characters between spaces and punctuation, for text that does not parse. Its mistake stays as it is.
pub fn words(content: &[u8], range: Range<usize>) -> Vec<Literal> {
    let divides = |byte: &u8| byte.is_ascii_whitespace() || b"\"'=:,#<()[]{}".contains(byte);
    let mut found = Vec::new();
    let mut start = range.start;
    for word in content.get(range).unwrap_or_default().split(divides) {
        if word.iter().any(|byte| !byte.is_ascii_punctuation()) {
            found.push(Literal::bare(content, start..start + word.len()));
        }
        start += word.len() + 1;
    }
    found
}

/// A span as offsets.
pub fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

fn members(expr: &Expr) -> Option<Vec<&Expr>> {
    match &expr.kind {
        ExprKind::Tuple(_) | ExprKind::Parentheses(_) | ExprKind::Interpolation(_) => Some(expr.parts()),
        ExprKind::Object(items) => Some(items.iter().map(|item| &item.value).collect()),
        _ => None,
    }
}

fn literal(source: &Source, expr: &Expr) -> Option<Literal> {
    let written = source.bytes.get(range(expr.span))?;
    match &expr.kind {
        ExprKind::Literal(value) if value.as_number().is_some() => Some(Literal::bare(&source.bytes, range(expr.span))),
        // The text of a template's directive is a literal too, with no quotes of its own.
        ExprKind::Literal(value) if !written.starts_with(b"\"") && !written.starts_with(b"<<") => {
            value.as_str().map(|_| Literal::bare(&source.bytes, range(expr.span)))
        }
        ExprKind::Literal(value) => {
            // The line break that ends a heredoc also ends its argument.
            let start = expr.span.start as usize;
            let range = start..start + written.trim_ascii_end().len();
            Some(Literal { range, text: value.as_str()?.to_owned(), form: Form::Native })
        }
        ExprKind::JsonString(string) if !string.text.contains("${") => Some(json_string(expr.span, &string.text)),
        _ => None,
    }
}

fn json_string(span: Span, text: &str) -> Literal {
    Literal { range: range(span), text: text.to_owned(), form: Form::Json }
}
