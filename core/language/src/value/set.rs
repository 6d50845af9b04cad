//! The order and identity of a set's elements.

use std::cmp::Ordering;

use super::{Data, SequenceKind, Value, quote};

/// Sorts unmarked items of one type and drops repeats. Items that hold an unknown are never repeats.
pub(super) fn canonical(mut items: Vec<Value>) -> Vec<Value> {
    if items.iter().all(|item| !matches!(item.data(), Data::Sequence(_) | Data::Mapping(_))) {
        items.sort_by(compare_primitives);
        items.dedup_by(|a, b| is_repeat(a, b));
        return items;
    }
    let mut keyed: Vec<_> = items.into_iter().map(|item| ((rank(&item), outline(&item)), item)).collect();
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    let mut kept: Vec<Value> = Vec::with_capacity(keyed.len());
    // An outline rounds numbers, so a run of equal outlines can hold different items.
    for run in keyed.chunk_by(|a, b| a.0 == b.0) {
        let start = kept.len();
        for (_, item) in run {
            if !item.is_wholly_known() || !kept[start..].iter().any(|other| is_repeat(item, other)) {
                kept.push(item.clone());
            }
        }
    }
    kept
}

fn is_repeat(a: &Value, b: &Value) -> bool {
    a.is_wholly_known() && a.same(b)
}

/// Known items come first, then unknown ones, then null.
fn rank(item: &Value) -> u8 {
    u8::from(!item.is_known()) + 2 * u8::from(item.is_null())
}

fn compare_primitives(a: &Value, b: &Value) -> Ordering {
    match (a.data(), b.data()) {
        (Data::String(a), Data::String(b)) => a.cmp(b),
        (Data::Number(a), Data::Number(b)) => a.compare(b),
        (Data::Bool(a), Data::Bool(b)) => a.cmp(b),
        _ => rank(a).cmp(&rank(b)),
    }
}

/// Structures sort by this text, so `[10]` comes before `[9]`, and the order shows in every plan.
/// cty: cty/set_internals.go
fn outline(value: &Value) -> String {
    let mut text = String::new();
    write_outline(value, &mut text);
    text
}

fn write_outline(value: &Value, out: &mut String) {
    let (open, close) = match value.data() {
        Data::Null(_) => return out.push('~'),
        Data::Unknown(..) => return out.push('?'),
        Data::Bool(value) => return out.push(if *value { 'T' } else { 'F' }),
        Data::Number(number) => return out.push_str(&number.hash_text()),
        Data::String(text) => return out.push_str(&quote(text)),
        Data::Sequence(sequence) if sequence.kind() != SequenceKind::Tuple => ('[', ']'),
        Data::Mapping(mapping) if mapping.is_map() => ('{', '}'),
        _ => ('<', '>'),
    };
    let keys = value.as_mapping().filter(|mapping| mapping.is_map()).map(|mapping| mapping.keys());
    out.push(open);
    for (at, child) in value.children().iter().enumerate() {
        if let Some(keys) = keys {
            out.push_str(&quote(&keys[at]));
            out.push(':');
        }
        write_outline(child, out);
        out.push(';');
    }
    out.push(close);
}
