//! What a value becomes when it is written as JSON and read again, found without the text.

use std::borrow::Cow;
use std::rc::Rc;

use super::{Data, Type, Value};

/// What reading the JSON of `value` as `ty` gives. It shares every part that the text leaves as it is.
///
/// `None` unless that is plain to see: the value is known, has exactly this type, and all its text is ASCII.
pub fn read_again(value: &Value, ty: &Type) -> Option<Value> {
    if ty.has_dynamic() || !value.is_wholly_known() {
        return None;
    }
    again(&value.unmarked_deep(), ty).map(Cow::into_owned)
}

fn again<'v>(value: &'v Value, ty: &Type) -> Option<Cow<'v, Value>> {
    let fits = match (value.data(), ty) {
        (Data::Null(own), _) => own == ty,
        (Data::Bool(_), Type::Bool) => true,
        (Data::String(text), Type::String) => text.is_ascii(),
        // JSON does not keep a number's precision.
        (Data::Number(number), Type::Number) => match number.as_parsed()? {
            Cow::Owned(parsed) => return Some(Cow::Owned(Value::number(parsed))),
            Cow::Borrowed(_) => true,
        },
        (Data::Sequence(sequence), Type::List(_) | Type::Set(_)) => sequence.ty() == *ty,
        (Data::Mapping(map), Type::Map(_)) => map.ty() == *ty && map.keys().iter().all(|key| key.is_ascii()),
        (Data::Mapping(mapping), Type::Object(object)) => {
            let has_names = Rc::ptr_eq(mapping.keys(), &object.names) || *mapping.keys() == object.names;
            has_names && !mapping.is_map() && mapping.unlisted().is_none()
        }
        _ => false,
    };
    if !fits {
        return None;
    }
    let (mut changes, element, members) = (Vec::new(), ty.element(), ty.members());
    for (at, child) in value.children().iter().enumerate() {
        if let Cow::Owned(new) = again(child, element.or(members.get(at))?)? {
            changes.push((at, new));
        }
    }
    Some(if changes.is_empty() { Cow::Borrowed(value) } else { Cow::Owned(value.clone().with_changes(changes)) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Number;
    use crate::value::json::{read_typed, to_tree};

    fn holding(value: Value) -> Value {
        Value::object([
            ("a", Value::set(value.ty(), vec![value.clone()])),
            ("b", Value::map(value.ty(), [("k", value)])),
        ])
    }

    #[test]
    fn it_gives_what_the_text_gives_down_to_a_number_s_precision() {
        let empty = Value::list(Type::String, Vec::new());
        for leaf in [Value::number(7i64), Value::string("x"), Value::bool(true), Value::null(Type::Number), empty] {
            let (value, ty) = (holding(leaf.clone()), holding(leaf).ty());
            let read = read_typed(&to_tree(&value), &ty).unwrap();
            assert_eq!(format!("{:?}", read_again(&value, &ty).unwrap()), format!("{read:?}"));
        }
    }

    #[test]
    fn it_leaves_all_else_to_the_text() {
        let half = Value::number(Number::parse("0.5").unwrap());
        for leaf in [half, Value::string("é"), Value::unknown(Type::String), Value::null(Type::Dynamic)] {
            let value = holding(leaf);
            assert!(read_again(&value, &value.ty()).is_none(), "{value:?}");
        }
        assert!(read_again(&holding(Value::bool(true)), &holding(Value::string("true")).ty()).is_none());
    }
}
