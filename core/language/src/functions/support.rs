//! Small tools that the bodies of functions share.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::{CallError, Result};
use crate::limits::{NUMBER_DIGITS, STRING_BYTES, VALUE_DEPTH, VALUE_NODES};
use crate::value::{Data, Type, Value, convert, quote};

/// An error that blames the call. Which of the two OpenTofu blames decides the diagnostic's summary.
#[cold]
pub fn failure(message: impl Into<String>) -> CallError {
    CallError::Call(message.into())
}

/// An error that blames one argument.
#[cold]
pub fn invalid(position: usize, message: impl Into<String>) -> CallError {
    CallError::Argument(position, message.into())
}

/// Text from an argument, for a message. The call wrapper hides it if the argument is marked.
pub fn shown(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => quote(&format!("{}…", &text[..end])),
        None => quote(text),
    }
}

/// How many bytes of `text` are among `wanted`. A decoder's separators tell how many values it will build.
pub fn count_bytes(text: &str, wanted: &[u8]) -> usize {
    wanted.iter().map(|wanted| text.bytes().filter(|byte| byte == wanted).count()).sum()
}

/// "a list is needed, not a string"
pub fn needs(wanted: &str, given: &Value) -> String {
    format!("{wanted} is needed, not {}", given.ty().describe())
}

/// Refuses a string of this many bytes, before it is built.
pub fn check_bytes(bytes: usize) -> Result<()> {
    if bytes > STRING_BYTES { Err(CallError::Limit(format!("strings of {} MB", STRING_BYTES >> 20))) } else { Ok(()) }
}

/// Refuses a value of this many elements, before it is built.
pub fn check_nodes(nodes: usize) -> Result<()> {
    if nodes > VALUE_NODES { Err(CallError::Limit(format!("values of {VALUE_NODES} elements"))) } else { Ok(()) }
}

/// Fails if a value nested this deep would be past the limit.
pub fn check_depth(depth: usize) -> Result<()> {
    if depth > VALUE_DEPTH { Err(CallError::Limit(format!("values nested {VALUE_DEPTH} levels deep"))) } else { Ok(()) }
}

/// Refuses to gather the elements of all these values if they are too many together.
pub fn check_total(values: &[Value]) -> Result<()> {
    check_nodes(values.iter().fold(0, |total, value| total.saturating_add(value.children().len())))
}

/// Refuses to write out a value whose numbers have too many digits, each or together.
pub fn check_printable(value: &Value) -> Result<()> {
    fn digits(value: &Value) -> Result<usize> {
        match value.as_number() {
            Some(number) if !number.is_printable() => Err(too_many_digits()),
            Some(number) => Ok(number.rough_length()),
            None => value.children().iter().try_fold(0, |total: usize, child| Ok(total.saturating_add(digits(child)?))),
        }
    }
    check_bytes(digits(value)?)
}

/// The error for a number that is past the limit on digits.
pub fn too_many_digits() -> CallError {
    CallError::Limit(format!("numbers of {NUMBER_DIGITS} digits"))
}

/// The text of a known string.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The value as an `i64`, if it is a known whole number that fits.
pub fn whole(value: &Value) -> Option<i64> {
    value.as_number()?.as_i64()
}

/// Converts `value` to `ty`, and blames a mismatch on the argument at `position`.
pub fn converted(value: &Value, ty: &Type, position: usize) -> Result<Value> {
    convert(value, ty).map_err(|mismatch| invalid(position, mismatch.to_string()))
}

/// The element type of a list, set or map.
pub fn element_type(collection: &Value) -> Type {
    collection.ty().element().cloned().unwrap_or(Type::Dynamic)
}

/// A list of `items`, whose own type counts for more than `element` where that holds `any`.
pub fn list_of(element: Type, items: Vec<Value>) -> Value {
    let item_type = items.iter().find(|item| element.has_dynamic() && !item.is_dynamic()).map(Value::ty);
    Value::list(item_type.unwrap_or(element), items)
}

/// Whether it is a list, set or tuple type.
pub fn is_sequence(ty: &Type) -> bool {
    matches!(ty, Type::List(_) | Type::Set(_) | Type::Tuple(_))
}

/// `list(string)`
pub fn string_list() -> Type {
    Type::list(Type::String)
}

/// `list(any)`
pub fn any_list() -> Type {
    Type::list(Type::Dynamic)
}

/// The result type of a function that always returns a number.
pub fn number_type(_: &[Value]) -> Result<Type> {
    Ok(Type::Number)
}

/// The result type of a function that always returns a bool.
pub fn bool_type(_: &[Value]) -> Result<Type> {
    Ok(Type::Bool)
}

/// The result type of a function that always returns a string.
pub fn string_type(_: &[Value]) -> Result<Type> {
    Ok(Type::String)
}

/// The result type of a function that always returns a list of strings.
pub fn strings_type(_: &[Value]) -> Result<Type> {
    Ok(string_list())
}

/// The result type of a function that returns the type of its first argument.
pub fn first_type(arguments: &[Value]) -> Result<Type> {
    Ok(arguments[0].ty())
}

/// Wholly known values, for asking in constant time whether one is among them.
#[derive(Default)]
pub struct Members<'a>(FxHashMap<u64, Vec<&'a Value>>);

impl<'a> Members<'a> {
    /// Indexes `values`, so that a lookup need not compare with each one.
    pub fn of(values: &'a [Value]) -> Members<'a> {
        let mut members = Members::default();
        for value in values {
            members.insert(value);
        }
        members
    }

    /// Whether the value is new.
    pub fn insert(&mut self, value: &'a Value) -> bool {
        let alike = self.0.entry(fingerprint(value)).or_default();
        let is_new = !alike.iter().any(|other| value.is_equal(other) == Some(true));
        if is_new {
            alike.push(value);
        }
        is_new
    }

    /// Whether a member is known to equal `value`.
    pub fn contains(&self, value: &Value) -> bool {
        self.0
            .get(&fingerprint(value))
            .is_some_and(|alike| alike.iter().any(|member| value.is_equal(member) == Some(true)))
    }
}

/// The same for equal values.
pub fn fingerprint(value: &Value) -> u64 {
    let mut hasher = FxHasher::default();
    match value.data() {
        Data::Bool(flag) => flag.hash(&mut hasher),
        Data::String(text) => text.hash(&mut hasher),
        Data::Number(number) if number.is_integer() => number.as_integer().hash(&mut hasher),
        Data::Number(number) => number.to_string().hash(&mut hasher),
        Data::Mapping(mapping) => mapping.keys().hash(&mut hasher),
        _ => {}
    }
    value.children().iter().for_each(|child| hasher.write_u64(fingerprint(child)));
    hasher.finish()
}
