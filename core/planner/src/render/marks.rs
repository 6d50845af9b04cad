//! What counts as sensitive in print: a value's own marks, and whatever its schema calls so.

use planpad_language::dialect::{Switch, Switches};
use planpad_language::schema::{Block, Nesting, edit_attributes};
use planpad_language::value::{CauseId, Marks, Value};

/// One side of a change, as the dialect hides it in a plan.
pub(super) fn for_plan(block: &Block, object: &Value, switches: Switches) -> Value {
    marked(block, object, switches.has(Switch::SecretsHideTheirSet))
}

/// Unlike [`Block::mark_sensitive`], this hides only the attribute itself inside a set that has no mark yet, as
/// OpenTofu does in a replacement or a deferred read. Such a set becomes a tuple, so the result is only for printing.
pub fn for_print(block: &Block, object: &Value) -> Value {
    marked(block, object, false)
}

/// With `hides_sets`, a set that holds a sensitive attribute is marked as a whole.
fn marked(block: &Block, object: &Value, hides_sets: bool) -> Value {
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
        let objects = || member.children().iter().map(|object| marked(inner, object, hides_sets)).collect();
        let result = match member.as_mapping() {
            _ if nesting.is_single() => marked(inner, member, hides_sets),
            Some(mapping) => Value::object_of(mapping.keys().clone(), objects()),
            None if member.children().is_empty() => member.clone(),
            None => Value::tuple(objects()),
        };
        let is_hidden = hides_sets && nesting == Nesting::Set && result.deep_marks().is_sensitive();
        Some(if is_hidden { member.clone().marked(&Marks::sensitive(CauseId::NONE)) } else { result })
    })
}
