//! Joins the parts in which a plan's JSON gives a value: what is known, where it is unknown, and where it is sensitive.

use std::collections::BTreeSet;

use planpad_language::value::json::{Json, read_untyped};
use planpad_language::value::{CauseId, Marks, Path, PathStep, Type, Value};

use super::items;

/// The old and the new value of a `change` object. An error is a sentence without its subject.
pub fn sides(change: &Json) -> Result<[Value; 2], String> {
    if change.get("before_sensitive").is_none() && change.get("after_sensitive").is_none() {
        return Err("does not say which of its values are sensitive, as plans do since Terraform 0.15".to_owned());
    }
    let before = join(&change["before"], &Json::Null, &change["before_sensitive"])?;
    Ok([before, join(&change["after"], &change["after_unknown"], &change["after_sensitive"])?])
}

/// The arguments of one of `action_invocations`. An error is a sentence without its subject.
pub fn arguments(invocation: &Json) -> Result<Value, String> {
    let known = &invocation["config_values"];
    if invocation.get("config_sensitive").is_none() && !known.is_null() {
        return Err("does not say which of its values are sensitive".to_owned());
    }
    join(known, &invocation["config_unknown"], &invocation["config_sensitive"])
}

/// A path as `replace_paths` writes it.
pub fn path(steps: &Json) -> Path {
    let step = |step: &Json| match step.as_u64().and_then(|index| usize::try_from(index).ok()) {
        Some(index) => PathStep::Index(index),
        None => PathStep::Attribute(step.as_str().unwrap_or_default().into()),
    };
    items(steps).iter().map(step).collect()
}

/// The parser has bounded the depth.
fn join(known: &Json, unknown: &Json, sensitive: &Json) -> Result<Value, String> {
    let (value, mask_fits) = match known {
        _ if *unknown == true => (Value::unknown(Type::Dynamic), false),
        Json::Array(elements) => {
            let element = |(at, element)| join(element, &unknown[at], &sensitive[at]);
            (Value::tuple(elements.iter().enumerate().map(element).collect::<Result<_, _>>()?), sensitive.is_array())
        }
        Json::Object(entries) => {
            // An unknown entry is only in the mask.
            let unknown_keys = unknown.as_object().into_iter().flatten().filter(|(_, mask)| **mask == true);
            let keys: BTreeSet<&str> = entries.iter().chain(unknown_keys).map(|(key, _)| key.as_str()).collect();
            let mut joined = Vec::with_capacity(keys.len());
            for key in keys {
                joined.push((key, join(&known[key], &unknown[key], &sensitive[key])?));
            }
            (Value::object(joined), sensitive.is_object())
        }
        _ => (read_untyped(known).map_err(|_| "has a number that is out of range")?, false),
    };
    // A mask of another shape than its value cannot be followed, so it hides all of it.
    let is_hidden = !mask_fits && holds_true(sensitive);
    Ok(if is_hidden { value.marked(&Marks::sensitive(CauseId::NONE)) } else { value })
}

fn holds_true(mask: &Json) -> bool {
    match mask {
        Json::Array(masks) => masks.iter().any(holds_true),
        Json::Object(masks) => masks.values().any(holds_true),
        _ => *mask == true,
    }
}
