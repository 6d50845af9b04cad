//! A type constraint, and the defaults of its `optional` attributes.

use std::cell::Cell;
use std::rc::Rc;

use crate::limits::VALUE_NODES;
use crate::value::{Data, Mismatch, SequenceKind, Type, Value, convert, unify_values};

/// What the `type` of a variable or an output says, or the second argument of `convert`.
#[derive(Clone)]
pub struct Constraint {
    /// With its optional attributes.
    pub ty: Type,
    pub(crate) defaults: Option<Rc<Defaults>>,
}

/// Follows a type down to the optional attributes that have defaults.
pub(crate) enum Defaults {
    /// The same for every element of a list, set or map.
    Elements(Rc<Defaults>),
    Tuple(Vec<Option<Rc<Defaults>>>),
    /// Sorted by name.
    Object(Vec<AttributeDefaults>),
}

pub(crate) struct AttributeDefaults {
    pub name: Rc<str>,
    pub value: Option<Value>,
    pub inside: Option<Rc<Defaults>>,
}

impl Constraint {
    /// Whether an `optional(…)` at any depth gives a default.
    pub fn has_defaults(&self) -> bool {
        self.defaults.is_some()
    }

    /// Fills in the defaults of optional attributes that are missing or null, and then converts.
    pub fn apply(&self, value: &Value) -> Result<Value, Mismatch> {
        let Some(defaults) = &self.defaults else { return convert(value, &self.ty) };
        let room = Cell::new(VALUE_NODES);
        let filled = defaults.fill(value, &room);
        if room.get() == 0 {
            return Err(Mismatch::new(format!(
                "its defaults add more than {VALUE_NODES} values, which is where Planpad stops"
            )));
        }
        convert(&filled, &self.ty)
    }

    /// With those defaults, and not converted.
    pub fn filled(&self, value: &Value) -> Value {
        self.defaults.as_ref().map_or_else(|| value.clone(), |defaults| defaults.fill(value, &Cell::new(VALUE_NODES)))
    }
}

impl From<Type> for Constraint {
    fn from(ty: Type) -> Constraint {
        Constraint { ty, defaults: None }
    }
}

impl Defaults {
    /// The value may have any shape: conversion is what refuses a wrong one.
    ///
    /// Defaults within defaults multiply, so each one takes from `room`, and filling stops when that is used up.
    fn fill(&self, value: &Value, room: &Cell<usize>) -> Value {
        if room.get() == 0 {
            return value.clone();
        }
        let fill = |defaults: Option<&Rc<Defaults>>, child: &Value| {
            defaults.map_or_else(|| child.clone(), |d| d.fill(child, room))
        };
        let filled = match value.data() {
            Data::Sequence(sequence) if !sequence.items().is_empty() => {
                let items = sequence.items().iter().enumerate();
                let items: Vec<Value> = items.map(|(at, item)| fill(self.at_position(at), item)).collect();
                // Filling can leave the elements with different types. They then become a tuple, for conversion to
                // judge.
                let unified = if sequence.kind() == SequenceKind::Tuple { None } else { unify_values(&items) };
                match unified {
                    Some((ty, items)) if sequence.is_set() => Value::set(ty, items),
                    Some((ty, items)) => Value::list(ty, items),
                    None => Value::tuple(items),
                }
            }
            Data::Mapping(mapping) => {
                let mut entries: Vec<_> =
                    mapping.iter().map(|(key, item)| (key.clone(), fill(self.at_key(key), item))).collect();
                for AttributeDefaults { name, value, inside } in self.attributes() {
                    let Some(default) = value else { continue };
                    let filled = || {
                        room.set(room.get().saturating_sub(default.summary().nodes as usize));
                        fill(inside.as_ref(), default)
                    };
                    match mapping.position(name).map(|at| &mut entries[at].1) {
                        None => entries.push((name.clone(), filled())),
                        // An explicit null takes the default too, unlike for a variable as a whole.
                        Some(given) if given.is_null() => *given = filled(),
                        // If it is unknown, it will be either some value or the default, and so not null.
                        Some(given) if !default.is_null() => *given = given.clone().not_null(),
                        Some(_) => {}
                    }
                }
                if entries.is_empty() {
                    return value.clone();
                }
                let object = Value::object(entries);
                match (object.as_mapping(), mapping.is_map().then(|| unify_values(object.children())).flatten()) {
                    (Some(object), Some((ty, values))) => Value::map_of(ty, object.keys().clone(), values),
                    _ => object,
                }
            }
            _ => return value.clone(),
        };
        filled.marked(value.marks())
    }

    fn attributes(&self) -> &[AttributeDefaults] {
        if let Defaults::Object(attributes) = self { attributes } else { &[] }
    }

    fn at_position(&self, at: usize) -> Option<&Rc<Defaults>> {
        match self {
            Defaults::Elements(each) => Some(each),
            Defaults::Tuple(elements) => elements.get(at)?.as_ref(),
            Defaults::Object(_) => None,
        }
    }

    fn at_key(&self, key: &str) -> Option<&Rc<Defaults>> {
        if let Defaults::Elements(each) = self {
            return Some(each);
        }
        let at = self.attributes().binary_search_by(|attribute| (*attribute.name).cmp(key)).ok()?;
        self.attributes()[at].inside.as_ref()
    }
}
