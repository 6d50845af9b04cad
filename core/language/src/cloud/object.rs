//! One object of the cloud, as JSON and as values. Each form is made once, and only if something asks for it.
//!
//! Invariant: an object that was made of a value answers just as it would after a trip through the cloud's file.

use std::cell::{OnceCell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Attributes, Stray, attributes_of, read_sparse, strays};
use crate::provider::Filed;
use crate::value::json::{Tree, read_untyped};
use crate::value::{Mismatch, Type, Value, read_again};

/// Cheap to clone. It dereferences to its attributes.
#[derive(Clone, Default)]
pub struct Object(Rc<Forms>);

#[derive(Default)]
struct Forms {
    made_of: Option<Value>,
    attributes: OnceCell<Attributes>,
    /// The type that it was last read as, and the result. Only if it has no attribute that this type lacks.
    typed: RefCell<Option<(Type, Value)>>,
    plain: OnceCell<Value>,
}

impl Object {
    /// The object that the cloud's file would hold for `value`.
    pub fn of(value: &Value) -> Object {
        let made_of = value.as_mapping().map(|_| value.clone());
        Object(Rc::new(Forms { made_of, ..Forms::default() }))
    }

    /// As [`read_sparse`].
    pub fn read(&self, ty: &Type) -> Result<Value, Mismatch> {
        self.fitting(ty).map_or_else(|| read_sparse(self, ty), Ok)
    }

    /// As [`strays`].
    pub fn strays(&self, ty: &Type) -> Vec<Stray> {
        if self.fitting(ty).is_some() { Vec::new() } else { strays(self, ty) }
    }

    /// Changes the attributes, and leaves any clone as it is.
    pub fn edit(&mut self, change: impl FnOnce(&mut Attributes)) {
        let mut attributes = Attributes::clone(self);
        change(&mut attributes);
        *self = attributes.into();
    }

    /// Its value, if `ty` has every attribute of it and they all fit.
    fn fitting(&self, ty: &Type) -> Option<Value> {
        if let Some((_, value)) = self.0.typed.borrow().as_ref().filter(|(read_as, _)| read_as == ty) {
            return Some(value.clone());
        }
        let made = self.0.made_of.as_ref().and_then(|value| read_again(value, ty));
        let value = made.or_else(|| read_sparse(self, ty).ok().filter(|_| strays(self, ty).is_empty()))?;
        self.0.typed.replace(Some((ty.clone(), value.clone())));
        Some(value)
    }
}

impl Filed for Object {
    fn text(&self, name: &str) -> Option<&str> {
        match &self.0.made_of {
            Some(value) => value.get(name)?.as_str(),
            None => self.get(name)?.as_str(),
        }
    }

    fn plain(&self) -> &Value {
        let members = || self.iter().filter_map(|(name, json)| Some((name.as_str(), read_untyped(json).ok()?)));
        self.0.plain.get_or_init(|| Value::object(members()))
    }
}

impl From<Attributes> for Object {
    fn from(attributes: Attributes) -> Object {
        Object(Rc::new(Forms { attributes: attributes.into(), ..Forms::default() }))
    }
}

impl Deref for Object {
    type Target = Attributes;

    fn deref(&self) -> &Attributes {
        self.0.attributes.get_or_init(|| self.0.made_of.as_ref().map(attributes_of).unwrap_or_default())
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Object) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || **self == **other
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0.made_of {
            Some(value) => Tree(value).serialize(serializer),
            None => Attributes::serialize(self, serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Object, D::Error> {
        Attributes::deserialize(deserializer).map(Object::from)
    }
}
