//! Decides what a YAML scalar is. The rules mix YAML 1.1's bools and dates with 1.2's numbers.

use crate::functions::Result;
use crate::functions::encoding::from_base64;
use crate::functions::go::time::{Syntax, Timestamp};
use crate::functions::numeric::parse_integer;
use crate::value::{Number, Type, Value};

/// What `!!` stands for.
pub const STANDARD_TAGS: &str = "tag:yaml.org,2002:";

/// `None` if the text does not suit its tag. go-cty-yaml: resolve.go
pub fn resolve(tag: Option<&str>, text: &str, quoted: bool) -> Result<Option<Value>> {
    let kind = tag.map_or("", |tag| tag.strip_prefix(STANDARD_TAGS).filter(|suffix| !suffix.is_empty()).unwrap_or("!"));
    let string = || Some(Value::string(text));
    match kind {
        "str" => return Ok(string()),
        "binary" => return Ok(from_base64(text).ok().and_then(|_| string())),
        "" | "bool" | "int" | "float" | "null" | "timestamp" => {}
        _ => return Ok(None),
    }
    // What the text looks like counts for more than its tag, and so do quotes if it could be more than a string.
    let numeric = text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first));
    if quoted && (numeric || text.is_empty() || text.starts_with(|first| "yYnNtTfFoO~".contains(first))) {
        return Ok(string());
    }
    if let Some(value) = keyword(text) {
        return Ok(Some(value));
    }
    if numeric {
        if let ("" | "timestamp", Ok(time)) = (kind, Timestamp::parse(text, Syntax::Yaml)) {
            return Ok(Some(Value::string(time.to_string())));
        }
        if let Some(number) = Number::parse(text).filter(|_| text.starts_with('.')) {
            return Ok(Some(Value::number(number)));
        }
        if !text.starts_with('.') && looks_like_number(text) {
            return number(text);
        }
    }
    match kind {
        "" if matches!(text, ".nan" | ".NaN" | ".NAN") => Ok(None),
        "" => Ok(string()),
        "int" | "float" => number(&text.replace('_', "")),
        "null" => Ok(Some(Value::null(Type::Dynamic))),
        _ => Ok(None),
    }
}

/// The bool, null or infinity that a bare word stands for.
pub fn keyword(text: &str) -> Option<Value> {
    Some(match text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Value::bool(true),
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => Value::bool(false),
        "" | "~" | "null" | "Null" | "NULL" => Value::null(Type::Dynamic),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Value::number(Number::infinity(false)),
        "-.inf" | "-.Inf" | "-.INF" => Value::number(Number::infinity(true)),
        _ => return None,
    })
}

fn looks_like_number(text: &str) -> bool {
    let all = |digits: &str, radix| !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix));
    let unsigned = |text: &str| text.strip_prefix(['+', '-']).unwrap_or(text).to_owned();
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    text.strip_prefix("0o").is_some_and(|digits| all(digits, 8))
        || text.strip_prefix("0x").is_some_and(|digits| all(digits, 16))
        || (all(&unsigned(mantissa).replacen('.', "", 1), 10) && all(&unsigned(exponent), 10))
}

/// A decimal of any size, or 64 bits in another base.
fn number(text: &str) -> Result<Option<Value>> {
    if let Some(decimal) = Number::parse(text) {
        return Ok(Some(Value::number(decimal)));
    }
    let (sign, unsigned) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let (prefix, digits) = unsigned.split_at_checked(2).unwrap_or_default();
    let radix = match prefix {
        _ if digits.starts_with(['+', '-']) || digits.trim_start_matches('0').len() > 64 => return Ok(None),
        "0b" | "0B" => 2,
        "0o" | "0O" => 8,
        "0x" | "0X" => 16,
        _ => return Ok(None),
    };
    let fits = |number: &Number| {
        number.as_i64().is_some()
            || (sign.is_empty() && number.as_integer().is_some_and(|integer| integer.bits() <= 64))
    };
    Ok(parse_integer(&[sign, digits].concat(), radix)?.filter(fits).map(Value::number))
}
