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
        let own = object.get(name).or_else(|| metadata?.get(name)).filter(|value| !value.is_null());
        // The identity has `account_id` where the provider has `account`.
        let setting = || cx.setting(name).or_else(|| cx.setting(name.strip_suffix("_id")?));
        let value = own.cloned().or_else(setting).filter(Value::is_wholly_known)?;
        Some((attribute.name.clone(), convert(&value, &attribute.ty).ok()?))
    });
    Some(Value::object(attributes.collect::<Option<Vec<_>>>()?))
}
