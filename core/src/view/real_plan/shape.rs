//! Makes the schema that a real change is drawn by, since a plan's JSON holds none.
//!
//! Invariant: the schema has a place for every part of the values. What Planpad knows of the type may be of another
//! version, so it is followed only where the values fit it.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::schema::{Attribute, Block, NestedBlock, Nesting};
use planpad_language::value::{Data, Type, Value};

/// A block that holds each of `objects`.
pub fn block(objects: &[&Value], known: Option<&Block>) -> Block {
    let (mut attributes, mut blocks) = (Vec::new(), Vec::new());
    for (name, values) in members(objects) {
        let attribute = known.and_then(|known| known.attribute(&name));
        let nested = known.and_then(|known| known.nested(&name));
        let nested =
            nested.and_then(|(nesting, inner)| Some((nesting, block(&objects_in(&values, nesting)?, Some(inner)))));
        let made = match (attribute, nested) {
            (None, Some((nesting, block))) => {
                blocks.push(NestedBlock { name, nesting, block, min_items: 0, max_items: 0 });
                continue;
            }
            (_, Some((nesting, block))) => Attribute::nesting(&name, nesting, block),
            (Some(attribute), None) => Attribute::new(&name, type_of(&values, Some(&attribute.ty))),
            (None, None) => Attribute::new(&name, guessed_type(&values)),
        };
        attributes.push(Attribute { sensitive: attribute.is_some_and(|attribute| attribute.sensitive), ..made });
    }
    Block::new(attributes, blocks)
}

/// The values under each key of these objects.
fn members<'a>(objects: &[&'a Value]) -> BTreeMap<Rc<str>, Vec<&'a Value>> {
    let mut members: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (name, value) in objects.iter().filter_map(|object| object.as_mapping()).flat_map(|mapping| mapping.iter()) {
        members.entry(name.clone()).or_default().push(value);
    }
    members
}

/// The objects that these values nest. `None` if they are not nested in this way.
fn objects_in<'a>(values: &[&'a Value], nesting: Nesting) -> Option<Vec<&'a Value>> {
    let wants_sequence = matches!(nesting, Nesting::List | Nesting::Set);
    let fits =
        |value: &Value| if wants_sequence { value.as_sequence().is_some() } else { value.as_mapping().is_some() };
    let objects: Vec<_> = present(values).flat_map(|value| nesting.objects(value)).collect();
    (present(values).all(fits) && present(&objects).all(|object| object.as_mapping().is_some())).then_some(objects)
}

/// The type of an attribute that no schema has. One that holds only named strings is most often a map of tags.
fn guessed_type(values: &[&Value]) -> Type {
    let is_text = |value: &Value| value.as_str().is_some() || !value.is_known();
    let holds_text = present(values).all(|value| value.children().iter().all(is_text));
    type_of(values, holds_text.then(|| Type::map(Type::String)).as_ref())
}

/// A type that holds each of `values`, and is `known` as far as it can be.
fn type_of(values: &[&Value], known: Option<&Type>) -> Type {
    let mut kinds = present(values).map(|value| std::mem::discriminant(value.data()));
    let first = kinds.next();
    if known == Some(&Type::Dynamic) || kinds.any(|kind| Some(kind) != first) {
        return Type::Dynamic;
    }
    let children: Vec<&Value> = values.iter().flat_map(|value| value.children()).collect();
    let element = || type_of(&children, known.and_then(Type::element));
    match (present(values).next().map(Value::data), known) {
        (Some(Data::Bool(_)), _) => Type::Bool,
        (Some(Data::Number(_)), _) => Type::Number,
        (Some(Data::String(_)), _) => Type::String,
        (Some(Data::Sequence(_)), Some(Type::Set(_))) => Type::set(element()),
        (Some(Data::Sequence(_)), _) => Type::list(element()),
        (Some(Data::Mapping(_)), Some(Type::Map(_))) => Type::map(element()),
        (Some(Data::Mapping(_)), _) => Type::object(members(values).into_iter().map(|(name, values)| {
            let ty = type_of(&values, known.and_then(|known| attribute_type(known, &name)));
            (name, ty)
        })),
        // Nothing but nulls and unknowns, which any type holds.
        _ => known.cloned().unwrap_or(Type::String),
    }
}

fn attribute_type<'a>(object: &'a Type, name: &str) -> Option<&'a Type> {
    let Type::Object(object) = object else { return None };
    object.iter().find(|(other, _)| ***other == *name).map(|(_, ty)| ty)
}

fn present<'a, 'b>(values: &'b [&'a Value]) -> impl Iterator<Item = &'a Value> + 'b {
    values.iter().copied().filter(|value| value.is_known() && !value.is_null())
}
