//! Reads JSON text into [`Node`]s, and words its mistakes. Summaries and places are OpenTofu's.
//!
//! Invariant: only the first mistake that leaves the meaning in doubt is reported, and nothing is read after it.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Data, Node, Property};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::{PARSING, SYNTAX_DEPTH, cost};
use crate::source::{FileId, Span};
use crate::syntax::ast::Ident;
use crate::syntax::characters::{BYTE_ORDER_MARK, char_at};
use crate::syntax::escapes::hexadecimal;
use crate::syntax::parser::{ERRORS, too_deep, too_dense};
use crate::value::{Number, Value};

pub struct Reader<'a> {
    pub text: &'a [u8],
    file: FileId,
    pub at: usize,
    pub diagnostics: Vec<Diagnostic>,
    /// Nothing more is read.
    pub has_failed: bool,
    /// The work so far.
    pub fuel: usize,
    /// See [`super::aftermath::Aftermath::dropped`].
    dropped: Vec<usize>,
}

impl<'a> Reader<'a> {
    /// A reader at the start of `text`. `dropped` has the starts of the values that OpenTofu throws away.
    pub fn new(text: &'a [u8], file: FileId, dropped: Vec<usize>) -> Reader<'a> {
        Reader { text, file, at: 0, diagnostics: Vec::new(), has_failed: false, fuel: 0, dropped }
    }

    /// Reads the whole text as one value.
    pub fn file(&mut self) -> Node {
        if self.text.starts_with(BYTE_ORDER_MARK) {
            self.at = BYTE_ORDER_MARK.len();
            self.diagnostics.push(
                Diagnostic::error(self.span(0), Code::InvalidStartOfValue)
                    .detail("The file starts with an invisible byte order mark, which JSON does not allow.")
                    .fix("Remove the byte order mark", vec![(self.span(0), String::new())]),
            );
        }
        self.skip_markdown_fence();
        let root = self.value(0);
        if self.peek().is_some() {
            let detail = "The JSON value is complete before this point. There may be a `}` too many above.";
            self.fail(Diagnostic::error(self.next_span(), Code::ExtraneousDataAfterValue).detail(detail));
        }
        root
    }

    /// Reports a code fence around the whole file, and reads on between its two lines.
    fn skip_markdown_fence(&mut self) {
        if self.peek().is_none() || !self.text[self.at..].starts_with(b"```") {
            return;
        }
        let start = self.at;
        self.at += self.text[start..].iter().position(|&byte| byte == b'\n').map_or(3, |length| length + 1);
        let mut edits = vec![(self.span(start), String::new())];
        if let Some(inside) = self.text.trim_ascii_end().strip_suffix(b"```").filter(|inside| inside.len() >= self.at) {
            edits.push((Span::new(self.file, inside.len(), self.text.len()), String::new()));
            self.text = inside;
        }
        self.diagnostics.push(
            Diagnostic::error(Span::new(self.file, start, start + 3), Code::InvalidStartOfValue)
                .detail("These backticks are a Markdown code fence and no part of the JSON.")
                .fix("Remove the Markdown fence", edits),
        );
    }

    fn value(&mut self, depth: usize) -> Node {
        let first = self.peek();
        let start = self.at;
        self.fuel += cost::TOKEN + cost::OPERAND;
        let data = match first {
            _ if self.fuel > PARSING => self.fail(too_dense(self.next_span())),
            Some(b'{' | b'[') if depth >= SYNTAX_DEPTH => self.fail(too_deep(self.next_span())),
            Some(b'{') => self.object(depth),
            Some(b'[') => self.array(depth),
            _ => self.scalar(),
        };
        let is_damaged = self.has_failed || matches!(data, Data::Broken);
        let is_dropped = self.dropped.binary_search(&start).is_ok();
        Node { data, span: self.span(start), is_damaged, is_dropped, depth, expr: OnceCell::new() }
    }

    fn object(&mut self, depth: usize) -> Data {
        let open = self.next_span();
        self.at += 1;
        let mut properties = Vec::new();
        while !self.has_failed && !self.take(b'}') {
            let Some(name) = self.property_name() else { break };
            properties.push(Property { name, value: Rc::new(self.value(depth + 1)) });
            self.separator(open, b'}');
        }
        Data::Object(properties)
    }

    fn array(&mut self, depth: usize) -> Data {
        let open = self.next_span();
        self.at += 1;
        let mut items = Vec::new();
        while !self.has_failed && !self.take(b']') {
            items.push(Rc::new(self.value(depth + 1)));
            self.separator(open, b']');
        }
        Data::Array(items)
    }

    /// A name and the colon after it.
    #[inline(never)]
    fn property_name(&mut self) -> Option<Ident> {
        let first = self.peek();
        let start = self.at;
        let name = match first {
            Some(b'{' | b'[') => Data::Null,
            _ => self.scalar(),
        };
        let span = if self.at > start { self.span(start) } else { self.next_span() };
        let Data::String(name) = name else {
            let detail = "A property's name is a string in double quotes.";
            self.fail(Diagnostic::error(span, Code::InvalidObjectPropertyName).detail(detail));
            return None;
        };
        if !self.take(b':') {
            let (next, place) = (self.peek(), self.next_span());
            let code = if matches!(next, Some(b'}' | b',')) {
                Code::MissingObjectValue
            } else {
                Code::MissingPropertyValueColon
            };
            let mut diagnostic =
                Diagnostic::error(place, code).detail("A `:` and a value must follow a property's name.");
            if next == Some(b'=') {
                diagnostic = diagnostic.fix("Change to `:`", vec![(place, ":".into())]);
            }
            self.fail(diagnostic);
            return None;
        }
        Some(Ident { name, span })
    }

    /// Takes the comma after an item, and leaves the closing bracket.
    #[inline(never)]
    fn separator(&mut self, open: Span, close: u8) {
        let end = self.span(self.at);
        let next = self.peek();
        if self.has_failed || next == Some(close) {
            return;
        }
        let (place, is_object) = (self.next_span(), close == b'}');
        let awaited = format!("A `,` or a `{}` should come here.", close as char);
        let diagnostic = match next {
            Some(b',') => {
                self.at += 1;
                if self.peek() == Some(close) {
                    let code = if is_object { Code::TrailingCommaInObject } else { Code::TrailingCommaInArray };
                    let diagnostic = Diagnostic::error(place, code).detail("JSON allows no comma after the last item.");
                    self.diagnostics.push(diagnostic.fix("Remove the comma", vec![(place, String::new())]));
                    self.has_failed = self.diagnostics.len() >= ERRORS;
                }
                return;
            }
            None => Diagnostic::error(open, Code::UnclosedObject)
                .detail(format!("The file ends before the `{}` that closes this.", close as char)),
            Some(b']') => {
                Diagnostic::error(place, Code::MismatchedBraces).detail(awaited).label(open, "this is still open")
            }
            Some(b'}') => {
                Diagnostic::error(place, Code::MismatchedBrackets).detail(awaited).label(open, "this is still open")
            }
            Some(b':') if !is_object => Diagnostic::error(place, Code::InvalidArrayValue)
                .detail("An array holds values with no names. Names and values go in `{ }`."),
            // The summary is misspelled in OpenTofu too.
            Some(next) => {
                let diagnostic = Diagnostic::error(place, Code::MissingJsonComma).detail(awaited);
                let is_item = next == b'"' || (!is_object && next == b'{');
                if is_item && place.start > end.end {
                    diagnostic.fix("Add `,`", vec![(end, ",".into())])
                } else {
                    diagnostic
                }
            }
        };
        self.fail(diagnostic);
    }

    /// Reads a value that is no array and no object.
    #[inline(never)]
    pub fn scalar(&mut self) -> Data {
        let (code, detail) = match self.peek() {
            Some(b'"') => return self.string(),
            Some(b'-' | b'+' | b'.' | b'0'..=b'9') => return self.number(),
            Some(b'a'..=b'z' | b'A'..=b'Z') => return self.keyword(),
            Some(b'}') => (Code::MissingJsonValue, "A value should come before this `}`."),
            Some(b']') => (Code::MissingArrayElementValue, "A value should come before this `]`."),
            None => (Code::MissingValue, "The file ends where a value should come."),
            Some(b'/' | b'#') => {
                (Code::InvalidStartOfValue, "JSON has no comments. A block can have a property named `\"//\"` instead.")
            }
            Some(b'\'') => (Code::InvalidStartOfValue, "Strings in JSON need double quotes."),
            Some(_) => {
                (Code::InvalidStartOfValue, "A string, a number, `true`, `false`, `null`, `{` or `[` should come here.")
            }
        };
        self.fail(Diagnostic::error(self.next_span(), code).detail(detail))
    }

    fn keyword(&mut self) -> Data {
        let start = self.at;
        let word = self.run(|byte| byte.is_ascii_alphabetic() || byte == b'_');
        match word.as_str() {
            "true" => Data::Scalar(Value::bool(true)),
            "false" => Data::Scalar(Value::bool(false)),
            "null" => Data::Null,
            _ => self.fail(
                Diagnostic::error(self.span(start), Code::InvalidJsonKeyword)
                    .detail("The only words that JSON has outside quotes are `true`, `false` and `null`.")
                    .suggest(&word, self.span(start), ["true", "false", "null"]),
            ),
        }
    }

    fn number(&mut self) -> Data {
        let start = self.at;
        let written = self.run(|byte| matches!(byte, b'-' | b'+' | b'.' | b'e' | b'E' | b'0'..=b'9'));
        let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let unsigned = written.strip_prefix('-').unwrap_or(&written);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
        let is_valid =
            [whole, fraction, exponent.strip_prefix(['+', '-']).unwrap_or(exponent)].into_iter().all(is_digits)
                && (whole == "0" || !whole.starts_with('0'));
        match is_valid.then(|| Number::parse(&written)).flatten() {
            Some(number) => Data::Scalar(Value::number(number)),
            None => self.fail(Diagnostic::error(self.span(start), Code::InvalidJsonNumber).detail(
                "A number in JSON has no `+` or extra zero in front, and digits on both sides of its one point.",
            )),
        }
    }

    fn string(&mut self) -> Data {
        let mut text = String::new();
        self.at += 1;
        let detail = loop {
            let (character, length) = match self.text[self.at..] {
                [b'"', ..] => {
                    self.at += 1;
                    // A template is parsed only when it is needed, but is paid for here, as if each byte were an operand.
                    self.fuel += cost::OPERAND
                        + if text.contains("${") || text.contains("%{") { text.len() * cost::OPERAND } else { 0 };
                    return Data::String(text.into());
                }
                [] | [b'\n' | b'\r', ..] => break "This string has no closing `\"` on its line.",
                [0..0x20, ..] => break "A tab or other control character must be escaped in a string, as in `\\t`.",
                [b'\\', ..] => match escape(&self.text[self.at..]) {
                    Some(escape) => escape,
                    None => break "JSON has no such escape. A literal backslash is written `\\\\`.",
                },
                // A byte that is not UTF-8 becomes U+FFFD, with no error.
                _ => match char_at(self.text, self.at) {
                    Some((char::REPLACEMENT_CHARACTER, _))
                        if !self.text[self.at..].starts_with("\u{fffd}".as_bytes()) =>
                    {
                        (char::REPLACEMENT_CHARACTER, 1)
                    }
                    decoded => decoded.unwrap_or((char::REPLACEMENT_CHARACTER, 1)),
                },
            };
            text.push(character);
            self.at += length;
        };
        self.fail(Diagnostic::error(self.span(self.at), Code::InvalidJsonString).detail(detail))
    }

    fn run(&mut self, belongs: fn(u8) -> bool) -> String {
        let word: String =
            self.text[self.at..].iter().take_while(|&&byte| belongs(byte)).map(|&byte| byte as char).collect();
        self.at += word.len();
        word
    }

    /// Passes over white space, and gives the byte after it.
    pub fn peek(&mut self) -> Option<u8> {
        while matches!(self.text.get(self.at), Some(b' ' | b'\t' | b'\r' | b'\n')) {
            self.at += 1;
        }
        self.text.get(self.at).copied()
    }

    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    fn span(&self, start: usize) -> Span {
        Span::new(self.file, start, self.at)
    }

    fn next_span(&self) -> Span {
        let length = char_at(self.text, self.at).map_or(0, |(_, length)| length);
        Span::new(self.file, self.at, self.at + length)
    }

    #[cold]
    fn fail(&mut self, diagnostic: Diagnostic) -> Data {
        if !std::mem::replace(&mut self.has_failed, true) {
            self.diagnostics.push(diagnostic);
        }
        Data::Broken
    }
}

/// The character that the escape at the start of `text` names, and its length. Half a surrogate pair is U+FFFD.
fn escape(text: &[u8]) -> Option<(char, usize)> {
    let unit = |at: usize| hexadecimal(text.get(at..at + 6)?.strip_prefix(b"\\u")?);
    let character = match *text.get(1)? {
        byte @ (b'"' | b'\\' | b'/') => byte as char,
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        _ => {
            let units = [unit(0)?, unit(6).unwrap_or(0)].map(|unit| unit as u16);
            let character = char::decode_utf16(units).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((character, 6 * character.len_utf16()));
        }
    };
    Some((character, 2))
}
