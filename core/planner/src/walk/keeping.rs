//! What it costs to put a value into a plan: it is walked in full several times over, however much of it is shared,
//! and each of its lines is indented by its depth.

use planpad_language::limits::{self, cost};
use planpad_language::value::{Type, Value};

/// A smaller set is paired within what its elements have paid.
const SMALL_SET: usize = 200;

/// For a value whose type is written out with it, as that of an output is.
pub fn cost_of_keeping(value: &Value) -> usize {
    // A type that is no bigger than its value is paid for with it.
    let of_type = value.ty().nodes().saturating_sub(value.summary().nodes as usize);
    cost_of_content(value).saturating_add(of_type.saturating_mul(cost::VISITING))
}

fn cost_of_content(value: &Value) -> usize {
    let summary = value.summary();
    let steps = (summary.nodes as usize).saturating_mul(4 + 2 * summary.depth as usize);
    if steps as u64 > limits::WORK { steps } else { steps.saturating_add(of_json_strings(value)) }
}

/// `ty` is the schema's type for the object `arguments`.
pub(super) fn cost_of_arguments(arguments: &Value, ty: &Type) -> usize {
    let of_one = |(value, ty): (&Value, &Type)| match ty.has_dynamic() {
        true => cost_of_keeping(value),
        // One that is left out costs little however big its type is, so long as the schema fixes that type.
        false if value.children().is_empty() && !ty.is_primitive() => 0,
        false => cost_of_content(value).saturating_add(of_pairing(value)),
    };
    let each = arguments.children().iter().zip(ty.members()).map(of_one);
    each.fold(arguments.children().len() * cost::ARGUMENT, usize::saturating_add)
}

/// A plan prints a string that holds JSON with a line for each element.
fn of_json_strings(value: &Value) -> usize {
    let Some(text) = value.as_str() else {
        return value.children().iter().map(of_json_strings).fold(0, usize::saturating_add);
    };
    if !text.starts_with(['{', '[']) || text.len() > limits::JSON_STRING_BYTES {
        return 0;
    }
    let (mut depth, mut steps) = (0, 0);
    for byte in text.bytes() {
        match byte {
            b'{' | b'[' => depth = limits::VALUE_DEPTH.min(depth + 1),
            b'}' | b']' => depth = depth.saturating_sub(1),
            b',' => {}
            _ => continue,
        }
        steps += cost::OPERAND + depth;
    }
    steps
}

/// At worst, each object of a set is held against each one of the set before it.
fn of_pairing(value: &Value) -> usize {
    let items = value.children();
    let is_set = value.as_sequence().is_some_and(|own| own.is_set());
    let is_paired = is_set && items.len() > SMALL_SET && items[0].as_mapping().is_some();
    let own = if is_paired { items.len().saturating_mul(items.len()) } else { 0 };
    items.iter().map(of_pairing).fold(own, usize::saturating_add)
}
