//! Gives a plain value from the cloud the type of a member. What it does not state, or what cannot fit, is unknown.

use planpad_language::schema::Nesting;
use planpad_language::value::{Value, convert};

use crate::model::Member;

/// `value` as `member` holds it.
pub fn fit(member: &Member, value: &Value) -> Value {
    let objects = if value.as_sequence().is_some() { value.children() } else { std::slice::from_ref(value) };
    let are_objects = objects.iter().all(|object| object.as_mapping().is_some());
    match member.nesting {
        _ if value.is_null() => member.null(),
        Some(Nesting::Single | Nesting::Group) if are_objects => {
            objects.first().map_or_else(|| member.null(), |object| fit_object(&member.inner, object))
        }
        Some(Nesting::List | Nesting::Set) if are_objects => {
            member.collect(objects.iter().map(|object| fit_object(&member.inner, object)).collect())
        }
        _ => convert(value, &member.ty).unwrap_or_else(|_| member.unknown()),
    }
}

/// An object with exactly these members.
pub fn fit_object(members: &[Member], object: &Value) -> Value {
    let fitted =
        |member: &Member| object.get(&member.name).map_or_else(|| member.unknown(), |value| fit(member, value));
    Value::object(members.iter().map(|member| (member.name.clone(), fitted(member))).collect::<Vec<_>>())
}
