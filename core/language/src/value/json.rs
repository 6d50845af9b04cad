//! Values and types as JSON, in the forms that state files, plans and `jsonencode` use.
//!
//! Writing ignores marks and gives `null` for an unknown or an infinity: callers that must refuse these check first.

use std::fmt::Write;

use serde::{Serialize, Serializer};
pub use serde_json::Value as Json;

use super::{Data, Mismatch, Number, PathStep, Type, Value, convert, unify_values};
use crate::names;

/// The value as compact JSON.
pub fn to_text(value: &Value) -> String {
    let mut out = String::new();
    write_value(value, &mut out);
    out
}

/// Appends the value as compact JSON.
pub fn write_value(value: &Value, out: &mut String) {
    write(value, None, out);
}

/// As a state file holds a value: wherever `constraint` says `any`, as `{"value": …, "type": …}`.
pub fn write_typed(value: &Value, constraint: &Type, out: &mut String) {
    write(value, Some(constraint), out);
}

/// Escapes as Go does, `<`, `>` and `&` included.
pub fn write_string(text: &str, out: &mut String) {
    out.push('"');
    if !may_need_escapes(text.as_bytes()) {
        out.push_str(text);
        return out.push('"');
    }
    let mut copied = 0;
    for (at, c) in text.char_indices() {
        if !matches!(c, '\0'..='\u{1f}' | '"' | '\\' | '<' | '>' | '&' | '\u{2028}' | '\u{2029}') {
            continue;
        }
        out.push_str(&text[copied..at]);
        copied = at + c.len_utf8();
        // Writing to a string cannot fail.
        let _ = match "\"\\\u{8}\u{c}\n\r\t".find(c) {
            Some(short) => write!(out, "\\{}", char::from(b"\"\\bfnrt"[short])),
            None => write!(out, "\\u{:04x}", c as u32),
        };
    }
    out.push_str(&text[copied..]);
    out.push('"');
}

/// Looks at eight bytes at once, since a large plan writes millions of them. U+2028 and U+2029 are beyond ASCII.
fn may_need_escapes(text: &[u8]) -> bool {
    const ONES: u64 = u64::MAX / 0xff;
    let is_special = |word: u64| {
        // Each of these sets the top bit of some byte, if any byte is below `limit`.
        let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit));
        let equal = |byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
        let found = word | below(word, b' ') | equal(b'"') | equal(b'\\') | equal(b'<') | equal(b'>') | equal(b'&');
        found & (ONES * 0x80) != 0
    };
    let (words, rest) = text.as_chunks::<8>();
    for word in words {
        if is_special(u64::from_le_bytes(*word)) {
            return true;
        }
    }
    // The last word may overlap the one before it.
    let short = || rest.iter().fold(ONES * u64::from(b' '), |word, byte| word << 8 | u64::from(*byte));
    is_special(text.last_chunk().map_or_else(short, |word| u64::from_le_bytes(*word)))
}

/// Appends a type as JSON, such as `"string"` or `["list","string"]`.
pub fn write_type(ty: &Type, out: &mut String) {
    let kind = ty.kind_name();
    if ty.is_primitive() || ty.is_dynamic() {
        return write_string(kind, out);
    }
    out.push('[');
    write_string(kind, out);
    out.push(',');
    match ty {
        Type::Tuple(tuple) => write_array(&tuple.elements, out, write_type),
        Type::Object(object) => write_object(object.iter(), out, write_type),
        _ => write_type(&ty.members()[0], out),
    }
    out.push(']');
}

/// Appends a JSON array, with `write` supplying each item.
pub fn write_array<T>(items: impl IntoIterator<Item = T>, out: &mut String, mut write: impl FnMut(T, &mut String)) {
    out.push('[');
    for (at, item) in items.into_iter().enumerate() {
        if at > 0 {
            out.push(',');
        }
        write(item, out);
    }
    out.push(']');
}

/// Appends a JSON object in the order given, with `write` supplying each value.
pub fn write_object<K: AsRef<str>, T>(
    entries: impl IntoIterator<Item = (K, T)>,
    out: &mut String,
    mut write: impl FnMut(T, &mut String),
) {
    out.push('{');
    for (at, (key, item)) in entries.into_iter().enumerate() {
        if at > 0 {
            out.push(',');
        }
        write_string(key.as_ref(), out);
        out.push(':');
        write(item, out);
    }
    out.push('}');
}

/// The tree of what [`to_text`] writes.
pub fn to_tree(value: &Value) -> Json {
    match value.data() {
        Data::Bool(flag) => Json::Bool(*flag),
        Data::Number(number) => number.to_string().parse().map_or(Json::Null, Json::Number),
        Data::String(text) => Json::String(String::from(&**text)),
        Data::Sequence(sequence) => sequence.items().iter().map(to_tree).collect(),
        Data::Mapping(mapping) => mapping.iter().map(|(name, item)| (String::from(&**name), to_tree(item))).collect(),
        Data::Null(_) | Data::Unknown(..) => Json::Null,
    }
}

/// Serialises as [`to_tree`] of the value does, and builds no tree.
pub struct Tree<'v>(pub &'v Value);

impl Serialize for Tree<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.data() {
            Data::String(text) => serializer.serialize_str(text),
            Data::Sequence(sequence) => serializer.collect_seq(sequence.items().iter().map(Tree)),
            Data::Mapping(mapping) => serializer.collect_map(mapping.iter().map(|(name, item)| (&**name, Tree(item)))),
            Data::Bool(flag) => serializer.serialize_bool(*flag),
            Data::Null(_) | Data::Unknown(..) => serializer.serialize_unit(),
            Data::Number(_) => to_tree(self.0).serialize(serializer),
        }
    }
}

/// Arrays become tuples and objects stay objects, as for `jsondecode`.
pub fn read_untyped(json: &Json) -> Result<Value, Mismatch> {
    Ok(match json {
        Json::Null => Value::null(Type::Dynamic),
        Json::Bool(flag) => Value::bool(*flag),
        Json::Number(number) => {
            Value::number(Number::parse(number.as_str()).ok_or_else(|| Mismatch::new("the number is out of range"))?)
        }
        Json::String(text) => Value::string(text),
        Json::Array(items) => Value::tuple(items.iter().map(read_untyped).collect::<Result<_, _>>()?),
        Json::Object(entries) => Value::object(
            entries.iter().map(|(key, item)| Ok((key.as_str(), read_untyped(item)?))).collect::<Result<Vec<_>, _>>()?,
        ),
    })
}

/// The reverse of [`write_typed`]. An object's missing attributes are null, and its surplus ones are dropped.
pub fn read_typed(json: &Json, ty: &Type) -> Result<Value, Mismatch> {
    let member =
        |json: &Json, ty: &Type, step: PathStep| read_typed(json, ty).map_err(|mismatch| mismatch.inside(step));
    match (json, ty) {
        (Json::Null, _) => Ok(Value::null(ty.clone())),
        (Json::String(text), Type::String) => Ok(Value::string(text)),
        (Json::Bool(flag), Type::Bool) => Ok(Value::bool(*flag)),
        (_, Type::Dynamic) => match (json.get("value"), json.get("type").and_then(read_type)) {
            (Some(value), Some(ty)) => read_typed(value, &ty),
            _ => Err(Mismatch::new("an object with a `value` and its `type` is needed")),
        },
        (Json::Object(entries), Type::Object(object)) => {
            let mut values = Vec::with_capacity(object.types.len());
            for ((name, json), ty) in names::with_entries(&object.names, entries).zip(&object.types) {
                let value = read_typed(json.unwrap_or(&Json::Null), ty);
                values.push(value.map_err(|mismatch| mismatch.inside(PathStep::Attribute(name.clone())))?);
            }
            Ok(Value::object_of(object.names.clone(), values))
        }
        (Json::Object(entries), Type::Map(element)) => {
            let values = entries.iter().map(|(key, item)| member(item, element, PathStep::Key(key.as_str().into())));
            let (element, values) = of_one_type(element, values.collect::<Result<_, _>>()?)?;
            Ok(Value::map(element, entries.keys().map(String::as_str).zip(values)))
        }
        (Json::Array(items), Type::Tuple(tuple)) if items.len() == tuple.elements.len() => {
            let values = (0..items.len()).map(|at| member(&items[at], &tuple.elements[at], PathStep::Index(at)));
            Ok(Value::tuple(values.collect::<Result<_, _>>()?))
        }
        (Json::Array(items), Type::List(element) | Type::Set(element)) => {
            let values = items.iter().enumerate().map(|(at, item)| member(item, element, PathStep::Index(at)));
            let (element, values) = of_one_type(element, values.collect::<Result<_, _>>()?)?;
            Ok(if let Type::Set(_) = ty { Value::set(element, values) } else { Value::list(element, values) })
        }
        _ => convert(&read_untyped(json)?, ty),
    }
}

/// Reads a type in the form that `write_type` writes, with optional attributes too. `None` if it is malformed.
pub fn read_type(json: &Json) -> Option<Type> {
    if let Some(name) = json.as_str() {
        return [Type::Dynamic, Type::Bool, Type::Number, Type::String].into_iter().find(|ty| ty.kind_name() == name);
    }
    let inner = json.get(1)?;
    Some(match json.get(0)?.as_str()? {
        "list" => Type::list(read_type(inner)?),
        "set" => Type::set(read_type(inner)?),
        "map" => Type::map(read_type(inner)?),
        "tuple" => Type::tuple(inner.as_array()?.iter().map(read_type).collect::<Option<_>>()?),
        "object" => {
            let optional = json.get(2).and_then(Json::as_array);
            let attributes = inner.as_object()?.iter().map(|(name, ty)| {
                let is_optional = optional.is_some_and(|names| names.iter().any(|listed| listed == name));
                Some((name.as_str().into(), (read_type(ty)?, is_optional)))
            });
            Type::object_with_optional(attributes.collect::<Option<_>>()?).shared()
        }
        _ => return None,
    })
}

fn of_one_type(element: &Type, values: Vec<Value>) -> Result<(Type, Vec<Value>), Mismatch> {
    if values.is_empty() || !element.has_dynamic() {
        return Ok((element.without_optional(), values));
    }
    let values = unify_values(&values).map_or(values, |(_, unified)| unified);
    let element = Value::common_type(&values).ok_or_else(|| Mismatch::new("all elements must have one type"))?;
    Ok((element, values))
}

fn write(value: &Value, constraint: Option<&Type>, out: &mut String) {
    if constraint.is_some_and(Type::is_dynamic) && !value.is_dynamic() {
        out.push_str("{\"value\":");
        write(value, None, out);
        out.push_str(",\"type\":");
        write_type(&value.ty(), out);
        return out.push('}');
    }
    let constraint = constraint.filter(|ty| ty.has_dynamic());
    let write_child = |(at, child): (usize, &Value), out: &mut String| {
        write(child, constraint.and_then(|ty| ty.element().or(ty.members().get(at))), out)
    };
    match value.data() {
        Data::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
        Data::Number(number) if !number.is_infinite() => _ = write!(out, "{number}"),
        Data::String(text) => write_string(text, out),
        Data::Sequence(sequence) => write_array(sequence.items().iter().enumerate(), out, write_child),
        Data::Mapping(mapping) => {
            write_object(mapping.keys().iter().zip(mapping.values().iter().enumerate()), out, write_child)
        }
        Data::Null(_) | Data::Unknown(..) | Data::Number(_) => out.push_str("null"),
    }
}

/// Compact JSON spread over lines, two spaces to a level. Unlike parsing and printing, this keeps the fields' order.
pub fn indented(compact: &str) -> String {
    let mut out = String::with_capacity(2 * compact.len());
    let (mut depth, mut is_in_string, mut is_escaped, mut previous) = (0usize, false, false, ' ');
    for c in compact.chars() {
        if !is_in_string {
            let (follows_opening, closes) = (matches!(previous, '[' | '{'), matches!(c, ']' | '}'));
            depth = (depth + usize::from(follows_opening)).saturating_sub(usize::from(closes));
            if previous == ',' || follows_opening != closes {
                out.push('\n');
                out.extend(std::iter::repeat_n(' ', 2 * depth));
            } else if previous == ':' {
                out.push(' ');
            }
            previous = c;
        }
        out.push(c);
        is_in_string ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
    }
    out
}

#[cfg(test)]
mod tests {
    use super::may_need_escapes;

    #[test]
    fn every_special_byte_is_seen_at_every_place_and_no_other_is() {
        for length in 1..=17 {
            for at in 0..length {
                for byte in 0..=u8::MAX {
                    let mut text = vec![b'a'; length];
                    text[at] = byte;
                    let is_special = matches!(byte, ..0x20 | b'"' | b'\\' | b'<' | b'>' | b'&' | 0x80..);
                    assert_eq!(may_need_escapes(&text), is_special, "{text:?}");
                }
            }
        }
    }
}
