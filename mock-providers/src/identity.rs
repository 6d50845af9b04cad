//! Works out an object's identity from its attributes and its provider's settings.
//!
//! Invariant: it gives the whole identity or none. The real provider fills in a missing one, but refuses a wrong one.

use planpad_language::schema::Block;
use planpad_language::value::{Value, convert};

use crate::provider::Context;

/// The identity of `object`, which fits `schema`.
pub fn of(cx: Context, schema: &Block, object: &Value) -> Option<Value> {
    // A Kubernetes object has its name and its namespace in a block.
    let metadata = object.get("metadata").and_then(|blocks| blocks.children().first());
    let attributes = schema.attributes.iter().map(|attribute| {
        let name = &*attribute.name;
        let own = object.get(name).or_else(|| metadata?.get(name));
        let is_set = |value: &&Value| !value.is_null() && value.as_str() != Some("");
        // The identity has `account_id` where the provider has `account`.
        let setting = || cx.setting(name).or_else(|| cx.setting(name.strip_suffix("_id")?));
        // An optional part that the object leaves unset, such as a route's other kinds of destination, is null.
        let unset = || own.filter(|_| !attribute.required).map(|_| Value::null(attribute.ty.clone()));
        let value = own.filter(is_set).cloned().or_else(setting).or_else(unset).filter(Value::is_wholly_known)?;
        Some((attribute.name.clone(), convert(&value, &attribute.ty).ok()?))
    });
    Some(Value::object(attributes.collect::<Option<Vec<_>>>()?))
}
