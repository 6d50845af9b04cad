//! JSON in and out.
//!
//! The reader is our own because the rules are Go's and cty's: a lone surrogate is replaced, a repeated key
//! must keep its type, and numbers keep every digit.

use std::borrow::Cow;
use std::rc::Rc;

use super::support::{check_depth, check_nodes, check_printable, count_bytes, failure, invalid, shown, string_type};
use super::{CallError, Result};
use crate::limits::cost;
use crate::order::Order;
use crate::value::{Number, Type, Value, json, normalize};

crate::functions! {
    /// Writes a value as compact JSON, with keys in order. `<`, `>` and `&` are escaped.
    ///
    /// ```tofu
    /// > jsonencode({ ports = [80, 443], name = "web" })
    /// "{\"name\":\"web\",\"ports\":[80,443]}"
    /// ```
    fn jsonencode(
        /// Any value. Lists, sets and tuples become arrays.
        value: &Value [null, unknown, untyped],
    ) -> Value [thorough] as string_type {
        if value.is_wholly_known() {
            return encode(value).map(Value::string);
        }
        let opening = match value.ty() {
            _ if value.could_be_null() => "",
            Type::String => "\"",
            Type::Map(_) | Type::Object(_) => "{",
            Type::List(_) | Type::Set(_) | Type::Tuple(_) => "[",
            _ => "",
        };
        Ok(Value::unknown(Type::String).with_prefix(opening))
    }

    /// Reads JSON. Arrays become tuples, and objects stay objects.
    ///
    /// ```tofu
    /// > jsondecode("{\"ports\": [80, 443]}").ports[1]
    /// 443
    /// ```
    fn jsondecode(
        /// One JSON value.
        text: &str,
    ) -> Value [nullable] as decoded_type
    where cost = cost_of_decoding(text),
    {
        let mut reader = Reader { text, rest: text, nodes: 0 };
        let value = reader.value(0)?;
        // Go's decoder takes a closing bracket for the end of its input.
        if reader.peek().is_some_and(|next| next != b']' && next != b'}') {
            return Err(reader.expected("nothing more"));
        }
        Ok(value)
    }
}

/// `value` must be wholly known.
pub fn encode(value: &Value) -> Result<String> {
    fn has_infinity(value: &Value) -> bool {
        value.as_number().is_some_and(Number::is_infinite) || value.children().iter().any(has_infinity)
    }
    if has_infinity(value) {
        return Err(failure("JSON has no way to write infinity"));
    }
    check_printable(value)?;
    Ok(json::to_text(value))
}

/// It is charged in advance, because text that goes wrong at its very end leaves no result to measure.
fn cost_of_decoding(text: &str) -> usize {
    // Only a colon after a quote or a blank can end a key. That leaves out the many in ARNs and URLs.
    let keys = text.as_bytes().windows(2).filter(|pair| pair[1] == b':' && pair[0] <= b'"').count();
    count_bytes(text, b",[{") * cost::CONVERTING + keys * cost::SORTING
}

/// The known start of an unknown text can already tell its type.
fn decoded_type(arguments: &[Value]) -> Result<Type> {
    match arguments[0].bounds().prefix.unwrap_or_default().trim().chars().next() {
        None | Some('{' | '[' | 'n') => Ok(Type::Dynamic),
        Some('"') => Ok(Type::String),
        Some('t' | 'f') => Ok(Type::Bool),
        Some('-' | '.' | '0'..='9') => Ok(Type::Number),
        Some(other) => Err(invalid(0, format!("JSON cannot start with {}", shown(&other.to_string())))),
    }
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
    nodes: usize,
}

impl<'a> Reader<'a> {
    fn value(&mut self, depth: usize) -> Result<Value> {
        self.nodes += 1;
        check_nodes(self.nodes)?;
        check_depth(depth)?;
        if self.eat("[") {
            let mut items = Vec::new();
            while self.has_more("]", items.is_empty())? {
                items.push(self.value(depth + 1)?);
            }
            Ok(Value::tuple(items))
        } else if self.eat("{") {
            self.object(depth)
        } else {
            self.scalar()
        }
    }

    fn object(&mut self, depth: usize) -> Result<Value> {
        let mut entries: Vec<(Rc<str>, Value)> = Vec::new();
        while self.has_more("}", entries.is_empty())? {
            let key = normalize(&self.string()?).as_ref().into();
            if !self.eat(":") {
                return Err(self.expected("`:`"));
            }
            entries.push((key, self.value(depth + 1)?));
        }
        entries.order_by(|a, b| a.0.cmp(&b.0));
        if let Some(pair) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0 && pair[0].1.ty() != pair[1].1.ty()) {
            return Err(failure(format!("the key {} occurs twice, with values of different types", shown(&pair[0].0))));
        }
        Ok(Value::object(entries))
    }

    fn has_more(&mut self, closing: &str, is_first: bool) -> Result<bool> {
        if self.eat(closing) {
            Ok(false)
        } else if is_first || self.eat(",") {
            Ok(true)
        } else {
            Err(self.expected(&format!("`,` or `{closing}`")))
        }
    }

    #[inline(never)]
    fn scalar(&mut self) -> Result<Value> {
        match self.peek() {
            Some(b'"') => self.string().map(Value::string),
            Some(b'-' | b'0'..=b'9') => self.number().map(Value::number).ok_or_else(|| self.expected("a number")),
            _ if self.eat("true") => Ok(Value::bool(true)),
            _ if self.eat("false") => Ok(Value::bool(false)),
            _ if self.eat("null") => Ok(Value::null(Type::Dynamic)),
            _ => Err(self.expected("a value")),
        }
    }

    fn number(&mut self) -> Option<Number> {
        fn digits(text: &str) -> Option<&str> {
            Some(text.trim_start_matches(|character: char| character.is_ascii_digit()))
                .filter(|rest| rest.len() < text.len())
        }
        let mut rest = self.rest.strip_prefix('-').unwrap_or(self.rest);
        rest = rest.strip_prefix('0').or_else(|| digits(rest))?;
        rest = rest.strip_prefix('.').map_or(Some(rest), digits)?;
        rest = rest
            .strip_prefix(['e', 'E'])
            .map_or(Some(rest), |exponent| digits(exponent.strip_prefix(['-', '+']).unwrap_or(exponent)))?;
        let number = Number::parse(&self.rest[..self.rest.len() - rest.len()])?;
        self.rest = rest;
        Some(number)
    }

    fn string(&mut self) -> Result<Cow<'a, str>> {
        if !self.eat("\"") {
            return Err(self.expected("a key in double quotes"));
        }
        let mut out = String::new();
        loop {
            let plain = self.rest.bytes().take_while(|&byte| byte != b'"' && byte != b'\\' && byte >= b' ').count();
            let (text, rest) = self.rest.split_at(plain);
            if let Some(rest) = rest.strip_prefix('"').filter(|_| out.is_empty()) {
                self.rest = rest;
                return Ok(text.into());
            }
            out.push_str(text);
            self.rest = rest;
            let units: Vec<u16> = std::iter::from_fn(|| self.escape()).collect();
            out.push_str(&String::from_utf16_lossy(&units));
            if let Some(rest) = self.rest.strip_prefix('"') {
                self.rest = rest;
                return Ok(out.into());
            }
            if plain == 0 && units.is_empty() {
                return Err(self.expected("a closing quote or a valid escape"));
            }
        }
    }

    fn escape(&mut self) -> Option<u16> {
        let (letter, rest) = self.rest.strip_prefix('\\')?.split_at_checked(1)?;
        let (unit, rest) = if letter == "u" {
            let (digits, rest) = rest.split_at_checked(4).filter(|_| !rest.starts_with('+'))?;
            (u16::from_str_radix(digits, 16).ok()?, rest)
        } else {
            (b"\"\\/\x08\x0c\n\r\t"["\"\\/bfnrt".find(letter)?].into(), rest)
        };
        self.rest = rest;
        Some(unit)
    }

    fn peek(&mut self) -> Option<u8> {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\r', '\n']);
        self.rest.bytes().next()
    }

    fn eat(&mut self, token: &str) -> bool {
        self.peek();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expected(&self, wanted: &str) -> CallError {
        let before = &self.text[..self.text.len() - self.rest.len()];
        let (line, column) =
            (before.split('\n').count(), before.chars().rev().take_while(|&character| character != '\n').count() + 1);
        failure(format!("the text is not JSON: {wanted} should come at line {line}, column {column}"))
    }
}
