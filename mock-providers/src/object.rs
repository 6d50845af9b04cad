//! Reads and writes the attributes of a resource's object, and tells the kinds of nothing apart.

use planpad_language::value::Value;

/// What is null, unknown or missing reads as nothing: `None`, false or empty.
pub trait Object {
    fn optional_text(&self, name: &str) -> Option<&str>;
    fn integer(&self, name: &str) -> Option<i64>;
    fn flag(&self, name: &str) -> bool;
    fn items(&self, name: &str) -> &[Value];
    /// Names that the object lacks are passed over, so types that differ a little can share code.
    fn with<'a>(&self, changes: impl IntoIterator<Item = (&'a str, Value)>) -> Value;

    fn text(&self, name: &str) -> &str {
        self.optional_text(name).unwrap_or_default()
    }

    fn with_texts<'a, T: AsRef<str>>(&self, changes: impl IntoIterator<Item = (&'a str, T)>) -> Value {
        self.with(changes.into_iter().map(|(name, text)| (name, Value::string(text))))
    }
}

impl Object for Value {
    fn optional_text(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_str()
    }

    fn integer(&self, name: &str) -> Option<i64> {
        self.get(name)?.as_number()?.as_i64()
    }

    fn flag(&self, name: &str) -> bool {
        self.get(name).and_then(Value::as_bool).unwrap_or_default()
    }

    fn items(&self, name: &str) -> &[Value] {
        self.get(name).map_or(&[], Value::children)
    }

    fn with<'a>(&self, changes: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
        changed(self, changes.into_iter().collect())
    }
}

/// The value, unless it is null.
pub fn present(value: &Value) -> Option<&Value> {
    Some(value).filter(|value| !value.is_null())
}

/// `""`, or a known collection with no elements.
pub fn is_empty(value: &Value) -> bool {
    value.as_str() == Some("")
        || (value.as_sequence().is_some() || value.as_mapping().is_some()) && value.children().is_empty()
}

/// Whether it is empty, `false` or `0`, which are Go's zero values.
pub fn is_zero(value: &Value) -> bool {
    is_empty(value)
        || value.as_bool() == Some(false)
        || value.as_number().is_some_and(|number| number.as_i64() == Some(0))
}

/// What is known about an unknown does not survive the trip through a plugin.
pub fn unrefined(value: &Value) -> Value {
    match value.is_known() {
        true if value.is_wholly_known() => value.clone(),
        true => value.map_children(unrefined),
        false => value.unknown_as(value.ty()),
    }
}

fn changed(object: &Value, changes: Vec<(&str, Value)>) -> Value {
    // Of two changes to one attribute, the first stays.
    let placed = changes.into_iter().rev().filter_map(|(name, new)| Some((object.as_mapping()?.position(name)?, new)));
    object.clone().with_changes(placed.collect())
}
