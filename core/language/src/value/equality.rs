//! The two meanings of "equal".

use std::rc::Rc;

use super::{Data, Mapping, Type, Unknown, Value};

impl Value {
    /// The language's `==`, which converts nothing. The result has the marks of both sides, at any depth.
    pub fn equals(&self, other: &Value) -> Value {
        let result = match self.is_equal(other) {
            Some(equal) => Value::bool(equal),
            None => if self.is_wholly_known() { other } else { self }.unknown_as(Type::Bool).not_null(),
        };
        result.marked(&self.deep_marks()).marked(&other.deep_marks())
    }

    /// [`Value::equals`] without marks. `None` while it cannot be known.
    pub fn is_equal(&self, other: &Value) -> Option<bool> {
        match (self.data(), other.data()) {
            (Data::Unknown(..), Data::Unknown(..)) => None,
            (Data::Unknown(unknown, _), _) => unknown.rules_out(other).then_some(false),
            (_, Data::Unknown(unknown, _)) => unknown.rules_out(self).then_some(false),
            // Nulls are equal whatever their types.
            (Data::Null(_), _) | (_, Data::Null(_)) => Some(self.is_null() && other.is_null()),
            _ if self.is_wholly_known() && other.is_wholly_known() => Some(self.same(other)),
            _ => self.is_equal_with_unknowns(other),
        }
    }

    /// The same type and content. Marks are ignored, and two unknowns of one type are the same.
    pub fn same(&self, other: &Value) -> bool {
        let same_children = || {
            let (ours, theirs) = (self.children(), other.children());
            // The children decide the type, so types are only compared where there are no children.
            ours.len() == theirs.len()
                && ours.iter().zip(theirs).all(|(a, b)| a.same(b))
                && (!ours.is_empty() || self.ty() == other.ty())
        };
        match (self.data(), other.data()) {
            (Data::Null(a), Data::Null(b)) => a == b,
            (Data::Unknown(a, _), Data::Unknown(b, _)) => a.ty == b.ty,
            (Data::Bool(a), Data::Bool(b)) => a == b,
            (Data::Number(a), Data::Number(b)) => a.equals(b),
            (Data::String(a), Data::String(b)) => a == b,
            (Data::Sequence(a), Data::Sequence(b)) => Rc::ptr_eq(a, b) || a.kind() == b.kind() && same_children(),
            (Data::Mapping(a), Data::Mapping(b)) => {
                Rc::ptr_eq(a, b) || a.is_map() == b.is_map() && has_same_keys(a, b) && same_children()
            }
            _ => false,
        }
    }

    /// Whether nothing could tell the two apart, judged in constant time. It may say no of values that are the same.
    pub fn is_copy_of(&self, other: &Value) -> bool {
        let is_same_data = match (self.data(), other.data()) {
            (Data::Sequence(a), Data::Sequence(b)) if Rc::ptr_eq(a, b) => true,
            (Data::Mapping(a), Data::Mapping(b)) if Rc::ptr_eq(a, b) => true,
            (Data::String(a), Data::String(b)) => Rc::ptr_eq(a, b),
            // Equal numbers may differ in precision, and unknowns in their causes.
            (Data::Number(_) | Data::Unknown(..), _) => false,
            (Data::Mapping(mapping), _) | (_, Data::Mapping(mapping)) if mapping.unlisted().is_some() => false,
            _ => self.children().is_empty() && self.summary().nodes <= 8 && self.same(other),
        };
        is_same_data && self.marks().is_empty() && other.marks().is_empty()
    }

    fn is_equal_with_unknowns(&self, other: &Value) -> Option<bool> {
        let (ours, theirs) = (self.ty(), other.ty());
        if !self.has_settled_type() || !other.has_settled_type() {
            return (!ours.conforms_to(&theirs) && !theirs.conforms_to(&ours)).then_some(false);
        }
        if ours != theirs {
            return Some(false);
        }
        if let Type::Set(_) = ours {
            // A member that only holds an unknown matches nothing, so cty calls such sets different.
            return self.children().iter().chain(other.children()).all(Value::is_known).then_some(false);
        }
        let keys = |value: &Value| value.as_mapping().map(|mapping| mapping.keys().clone());
        if self.children().len() != other.children().len() || keys(self) != keys(other) {
            return Some(false);
        }
        // The first pair that is not plainly equal decides, even if a later pair differs.
        let mut pairs = self.children().iter().zip(other.children()).map(|(a, b)| a.is_equal(b));
        pairs.find(|equal| *equal != Some(true)).unwrap_or(Some(true))
    }

    fn has_settled_type(&self) -> bool {
        match self.as_unknown() {
            Some(unknown) => !unknown.ty.has_dynamic(),
            None => self.is_wholly_known() || self.children().iter().all(Value::has_settled_type),
        }
    }
}

/// Objects of one schema share their list of names.
fn has_same_keys(one: &Mapping, other: &Mapping) -> bool {
    Rc::ptr_eq(one.keys(), other.keys()) || one.keys() == other.keys()
}

impl Unknown {
    /// Whether this cannot turn out to be the known value `other`.
    fn rules_out(&self, other: &Value) -> bool {
        let bounds = &self.refinements;
        match other.data() {
            Data::Null(_) => bounds.not_null,
            _ if !other.ty().conforms_to(&self.ty) => true,
            Data::String(text) => bounds.prefix.as_ref().is_some_and(|prefix| !text.starts_with(&**prefix)),
            Data::Number(number) => {
                bounds.minimum.as_ref().is_some_and(|minimum| number.compare(minimum).is_lt())
                    || bounds.maximum.as_ref().is_some_and(|maximum| number.compare(maximum).is_gt())
            }
            _ => {
                let longest = other.children().len();
                let shortest = if other.has_known_length() { longest } else { 1 };
                longest < bounds.shortest || bounds.longest.is_some_and(|limit| shortest > limit)
            }
        }
    }
}
