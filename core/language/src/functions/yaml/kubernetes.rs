//! YAML as Kubernetes reads and writes it: by the rules of YAML 1.1, and by way of JSON, so every number is a float.

use std::cmp::Ordering;
use std::rc::Rc;

use super::scalar::{STANDARD_TAGS, keyword};
use super::{Flavour, read, write};
use crate::functions::encoding::from_base64;
use crate::functions::go::time::{Syntax, Timestamp};
use crate::functions::support::check_printable;
use crate::functions::{Host, Result};
use crate::value::{Number, Value};

/// Decodes one document, which is null if it holds nothing. The caller declares [`super::cost_of_decoding`].
pub fn decode(text: &str, host: &mut dyn Host) -> Result<Value> {
    read::document(text, Flavour::Kubernetes, host)
}

/// Encodes a value that is wholly known.
pub fn encode(value: &Value) -> Result<String> {
    check_printable(value)?;
    write::document(value, Flavour::Kubernetes)
}

/// `None` if the text does not suit its tag, or JSON has no such value.
pub(super) fn resolve(tag: Option<&str>, text: &str, is_plain: bool) -> Option<Value> {
    let implicit = || keyword(text).or_else(|| number(text).map(Value::number));
    let value = match tag.map(|tag| tag.strip_prefix(STANDARD_TAGS).unwrap_or("str")) {
        None if is_plain && matches!(text, ".nan" | ".NaN" | ".NAN") => return None,
        None if is_plain => implicit().unwrap_or_else(|| Value::string(text)),
        Some("binary") => Value::string(String::from_utf8_lossy(&from_base64(text).ok()?).as_ref()),
        Some("int" | "float") => Value::number(number(text)?),
        Some("bool" | "null") => keyword(text)?,
        _ => Value::string(text),
    };
    Some(value).filter(|value| !value.as_number().is_some_and(Number::is_infinite))
}

/// A leading zero makes a number octal, which is how a file mode is written.
fn number(text: &str) -> Option<Number> {
    let bare = Some(text.replace('_', "")).filter(|_| !text.starts_with('_'))?;
    let unsigned = bare.strip_prefix(['+', '-']).unwrap_or(&bare);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    let sign = if bare.starts_with('-') { -1.0 } else { 1.0 };
    let is_decimal = unsigned.bytes().all(|byte| byte.is_ascii_digit() || b".eE+-".contains(&byte));
    let float = match u64::from_str_radix(digits, radix) {
        Ok(whole) if !digits.starts_with('+') => sign * whole as f64,
        _ => Number::parse(&bare).filter(|_| is_decimal)?.to_f64(),
    };
    // Adding zero turns a negative zero into a plain one. A large whole number reaches OpenTofu as its shortest digits.
    let number = Number::from_f64(float + 0.0).filter(|number| !number.is_infinite())?;
    if number.is_integer() { Number::parse(&number.to_string()) } else { Some(number) }
}

/// A whole number of 64 bits is written out, and any other as Go's `%g` does it.
pub(super) fn number_text(number: &Number) -> String {
    const EXPONENT_FROM: i64 = 6;
    let float = number.to_f64();
    let Some(digits) = Number::from_f64(float).and_then(|rounded| rounded.shortest_digits()) else {
        return number.to_string();
    };
    let is_integer = float.fract() == 0.0 && (i64::MIN as f64..u64::MAX as f64).contains(&float);
    let sign = if float < 0.0 { "-" } else { "" };
    format!("{sign}{}", if is_integer { digits.plain() } else { digits.general(EXPONENT_FROM) })
}

/// Whether `text` would be read as something else than a string if it had no quotes.
pub(super) fn is_ambiguous(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    let is_sixtieths = |part: &str| is_digits(part) && (part.len() == 1 || part.len() == 2 && part < "60");
    let whole = text.strip_prefix(['+', '-']).unwrap_or(text).split('.').next().unwrap_or_default();
    let is_base_60 =
        whole.split_once(':').is_some_and(|(first, rest)| is_digits(first) && rest.split(':').all(is_sixtieths));
    is_base_60
        || Timestamp::parse(text, Syntax::Yaml).is_ok()
        || resolve(None, text, true).is_none_or(|value| value.as_str().is_none())
}

/// Whether `text`, which is on one line, has nothing that YAML's syntax would take for its own.
pub(super) fn can_be_plain(text: &str) -> bool {
    let starts_with_word =
        |word: &str| text == word || text.strip_prefix(word).is_some_and(|rest| rest.starts_with(' '));
    !(text.starts_with(|first| " #,[]{}&*!|>'\"%@`".contains(first))
        || text.ends_with([' ', ':'])
        || ["-", "?"].into_iter().any(starts_with_word)
        || text.starts_with("---")
        || text.starts_with("...")
        || text.contains(": ")
        || text.contains(" #"))
}

/// Puts keys in natural order: signs, then numbers by their value, then letters.
pub(super) fn put_in_order(entries: &mut [(&Rc<str>, &Value)]) {
    // By insertion, because the order has cycles (`a2`, `a10`, `a1a`), on which the library's sort may panic.
    for next in 1..entries.len() {
        let key = entries[next].0;
        let place = entries[..next].partition_point(|(earlier, _)| key_order(earlier, key).is_le());
        entries[place..=next].rotate_right(1);
    }
}

fn key_order(a: &str, b: &str) -> Ordering {
    let Some(((at, left), right)) = a.char_indices().zip(b.chars()).find(|((_, left), right)| left != right) else {
        return a.len().cmp(&b.len());
    };
    if left.is_alphabetic() || right.is_alphabetic() {
        return (left.is_alphabetic(), left).cmp(&(right.is_alphabetic(), right));
    }
    // After a digit other than zero, a zero is no longer a leading one.
    let before = a[..at].bytes().rev().take_while(u8::is_ascii_digit).any(|digit| digit != b'0');
    let number = |text: &str| {
        let digits = text[at..].bytes().take_while(u8::is_ascii_digit);
        let add = |(value, length): (u64, usize), digit: u8| {
            (value.saturating_mul(10).saturating_add((digit - b'0').into()), length + 1)
        };
        digits.fold((u64::from(before && (left == '0' || right == '0')), 0), add)
    };
    (number(a), left).cmp(&(number(b), right))
}
