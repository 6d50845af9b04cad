//! Compares an object in the state with one that is planned, where unknown parts may turn out to be anything.

use planpad_language::value::{Path, Value};

/// Whether `after` may be `before`. The legacy SDK stores an unset argument as a blank.
pub fn agrees(before: &Value, after: &Value) -> bool {
    let is_set = after.as_sequence().is_some_and(|sequence| sequence.is_set());
    match (before.as_mapping(), after.as_mapping()) {
        _ if !after.is_known() || is_blank(before) && is_blank(after) => true,
        (Some(old), Some(new)) => {
            new.iter().all(|(key, planned)| old.get(key).map_or(is_blank(planned), |stored| agrees(stored, planned)))
                && old.iter().all(|(key, stored)| new.get(key).is_some() || is_blank(stored) || !new.is_map())
        }
        _ if before.as_sequence().is_some() && after.as_sequence().is_some() => {
            let (old, new) = (before.children(), after.children());
            old.len() == new.len()
                && (is_set && !after.is_wholly_known() || old.iter().zip(new).all(|(old, new)| agrees(old, new)))
        }
        _ => before.same(after),
    }
}

/// Whether `value` is null, or the zero value of its type: `""`, `false`, `0` or an empty collection.
pub fn is_blank(value: &Value) -> bool {
    value.is_null()
        || value.as_str() == Some("")
        || value.as_bool() == Some(false)
        || value.as_number().and_then(|number| number.as_i64()) == Some(0)
        || (value.as_sequence().is_some() || value.as_mapping().is_some()) && value.children().is_empty()
}

/// Visits the smallest known parts of `after` that differ from `before`.
pub fn each_difference(before: &Value, after: &Value, path: &mut Path, visit: &mut dyn FnMut(&Path)) {
    if agrees(before, after) {
        return;
    }
    let is_set = after.as_sequence().is_some_and(|sequence| sequence.is_set());
    if is_set || after.children().is_empty() || before.children().len() != after.children().len() {
        return if after.is_wholly_known() {
            visit(path)
        };
    }
    for (at, planned) in after.children().iter().enumerate() {
        path.push(after.step_to(at));
        match before.at(&path[path.len() - 1..]) {
            Some(stored) => each_difference(stored, planned, path, visit),
            None => visit(path),
        }
        path.pop();
    }
}
