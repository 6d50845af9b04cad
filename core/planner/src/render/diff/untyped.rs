//! Compares what has no declared type: outputs, attributes of type `any`, and JSON in strings.

use super::{Diff, Edit, Kind, Pair, Shape};

/// Nothing found here says "forces replacement", not even in `triggers_replace`.
/// OpenTofu: internal/command/jsonformat/computed/renderers/json.go
pub fn untyped<'a>(pair: &Pair<'a>) -> Diff<'a> {
    let (before, after) = (pair.before.kind(), pair.after.kind());
    let (edit, shape) = if let Some((edit, secret)) = pair.secret(&untyped) {
        (edit, Shape::Sensitive(secret))
    } else if pair.is_unknown && before == Kind::Null {
        (Edit::Add, Shape::Unknown(None))
    } else if pair.is_unknown {
        (Edit::Change, Shape::Unknown(Some(Box::new(untyped(&pair.removal())))))
    } else if before != after && pair.before.exists() && pair.after.exists() {
        (Edit::Change, Shape::Retyped(Box::new([untyped(&pair.removal()), untyped(&pair.addition())])))
    } else {
        of_kind(pair, if before == Kind::Null { after } else { before })
    };
    Diff { edit, forces_replacement: false, position: pair.position, shape }
}

fn of_kind<'a>(pair: &Pair<'a>, kind: Kind) -> (Edit, Shape<'a>) {
    match kind {
        Kind::Object => {
            let entries: Vec<_> = pair.keys(true).into_iter().map(|key| (key, untyped(&pair.entry(key)))).collect();
            let edit = pair.outer_edit().with_all(entries.iter().map(|(_, diff)| diff));
            (edit, Shape::Object { entries, nested: false })
        }
        Kind::Array => {
            let pairs = pair.by_order(|before, after| before.kind() == Kind::Object && after.kind() == Kind::Object);
            let items: Vec<_> = pairs.map(|item| untyped(&item)).collect();
            (pair.outer_edit().with_all(&items), Shape::List { items, nested: false })
        }
        _ => {
            let diff = pair.primitive(kind == Kind::String);
            (diff.edit, diff.shape)
        }
    }
}
