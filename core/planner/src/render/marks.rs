//! What counts as sensitive in print: a value's own marks, and whatever its schema calls so.

use planpad_language::schema::{Block, edit_attributes};
use planpad_language::value::{CauseId, Marks, Value};

/// Unlike [`Block::mark_sensitive`], this hides only the attribute itself inside a set that has no mark yet, as
/// OpenTofu does in a replacement or a deferred read. Such a set becomes a tuple, so the result is only for printing.
pub fn for_print(block: &Block, object: &Value) -> Value {
    if !block.has_sensitive() {
        return object.clone();
    }
    edit_attributes(object, |name, member| {
        if member.marks().is_sensitive() {
            return None;
        }
        if block.attribute(name).is_some_and(|attribute| attribute.sensitive) {
            return Some(member.clone().marked(&Marks::sensitive(CauseId::NONE)));
        }
        let (nesting, inner) = block.nested(name).filter(|(_, inner)| inner.has_sensitive())?;
        let objects = || member.children().iter().map(|object| for_print(inner, object)).collect();
        Some(match member.as_mapping() {
            _ if nesting.is_single() => for_print(inner, member),
            Some(mapping) => Value::object_of(mapping.keys().clone(), objects()),
            None if member.children().is_empty() => member.clone(),
            None => Value::tuple(objects()),
        })
    })
}
