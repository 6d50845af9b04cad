//! What an expression is known to give, as far as that tells which names can follow it.
//!
//! A value alone is not enough: while someone types there is often none, and an empty collection does not show what
//! its elements would hold. So a [`Thing`] also says where it comes from, and that is followed through the text.

use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::config::Module;
use planpad_language::value::{Type, Value};

use super::typed::Typed;

/// What is known of an expression's result. A sensitive value is never kept.
#[derive(Clone)]
pub struct Thing {
    pub value: Value,
    pub origin: Origin,
}

/// Where a thing comes from, which tells its fields when its value cannot.
#[derive(Clone)]
pub enum Origin {
    Plain,
    /// `var`, `local`, `module`, `output`, `run`, or a section of the language such as `path`.
    Namespace(&'static str),
    /// `data`, and with a type `data.TYPE`.
    Resources(Mode, Option<Rc<str>>),
    /// `each` or the iterator of a `dynamic` block: a section of the language, and the element.
    Pair(&'static str, Rc<Thing>),
    /// One object of a schema.
    Object(Typed),
    /// One instance of a module.
    Outputs(Rc<Module>),
    /// A collection of things like this one.
    Many(Rc<Thing>),
    /// What `[*]` gives: further steps apply to this element.
    Splat(Rc<Thing>),
}

/// Elements whose attributes are pooled to stand for any element.
const SAMPLE: usize = 64;

impl Thing {
    /// A thing of which nothing is known.
    pub fn unknown() -> Thing {
        Thing::of_type(Type::Dynamic)
    }

    /// A thing of which only the type is known.
    pub fn of_type(ty: Type) -> Thing {
        Thing::plain(Value::unknown(ty))
    }

    /// A value with no origin. A sensitive one becomes unknown, so that no completion shows its keys.
    pub fn plain(value: Value) -> Thing {
        let value = if value.marks().is_sensitive() { Value::unknown(open_type(&value)) } else { value };
        Thing { value, origin: Origin::Plain }
    }

    /// The same value, with this origin.
    pub fn with(self, origin: Origin) -> Thing {
        Thing { origin, ..self }
    }

    /// A collection whose elements have this origin.
    pub fn of_many(self, origin: Origin) -> Thing {
        let element = self.element().with(origin);
        self.with(Origin::Many(Rc::new(element)))
    }

    /// What stands for any of its elements.
    pub fn element(&self) -> Thing {
        let children = &self.value.children()[..self.value.children().len().min(SAMPLE)];
        let objects: Vec<_> =
            children.iter().filter(|child| child.marks().is_empty()).filter_map(Value::as_mapping).collect();
        let sampled = match children.first() {
            _ if objects.iter().any(|object| !object.is_map()) => {
                let attributes = objects.iter().rev().flat_map(|object| object.iter());
                Thing::plain(Value::object(
                    attributes.map(|(name, value)| (name.clone(), value.clone())).collect::<Vec<_>>(),
                ))
            }
            Some(first) => Thing::plain(first.clone()),
            None => Thing::of_type(self.value.ty().members().first().cloned().unwrap_or(Type::Dynamic)),
        };
        match &self.origin {
            Origin::Many(element) | Origin::Splat(element) => sampled.or((**element).clone()),
            _ => sampled,
        }
    }

    /// Its own value if that says anything, with the other's origin.
    pub fn or(self, other: Thing) -> Thing {
        if self.says_something() { self.with(other.origin) } else { other }
    }

    /// Whether its type is a list, a set or a tuple.
    pub fn is_sequence(&self) -> bool {
        matches!(self.value.ty(), Type::List(_) | Type::Set(_) | Type::Tuple(_))
    }

    fn says_something(&self) -> bool {
        let ty = self.value.ty();
        ty.is_primitive() || !self.value.children().is_empty() || ty.members().iter().any(|member| !member.is_dynamic())
    }

    /// Whether any name could follow it.
    pub fn is_useful(&self) -> bool {
        self.says_something() || !matches!(self.origin, Origin::Plain)
    }

    /// A collection of which only the element is known.
    pub fn many(element: Thing) -> Thing {
        Thing::unknown().with(Origin::Many(Rc::new(element)))
    }
}

/// The type of a value, unless that could name the keys of something sensitive.
pub fn open_type(value: &Value) -> Type {
    let ty = value.ty();
    let is_flat = ty.element().unwrap_or(&ty).is_primitive();
    if is_flat || !value.deep_marks().is_sensitive() { ty } else { Type::Dynamic }
}
