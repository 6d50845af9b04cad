//! Makes a value from another one, and shares all that stays the same.
//!
//! A resource's object has scores of attributes, and a plan and an apply each change a few of them several times. So a
//! method that takes `self` changes an object in place if nothing else holds it.

use std::rc::Rc;

use super::{Data, SequenceKind, Type, Value};

impl Value {
    /// The same kind of value, with the same keys and marks, around other [`Value::children`].
    /// A list, set or map takes its element type from them, so they must agree.
    pub fn with_children(&self, children: Vec<Value>) -> Value {
        let element = || match children.iter().find(|child| !child.is_dynamic()) {
            Some(child) => child.ty(),
            None => self.ty().element().cloned().unwrap_or(Type::Dynamic),
        };
        let rebuilt = match &self.data {
            Data::Sequence(sequence) => match sequence.kind() {
                SequenceKind::List => Value::list(element(), children),
                SequenceKind::Set => Value::set(element(), children),
                SequenceKind::Tuple => Value::tuple(children),
            },
            Data::Mapping(mapping) if mapping.is_map() => Value::map_of(element(), mapping.keys().clone(), children),
            Data::Mapping(mapping) => mapping.object_with(children),
            _ => return self.clone(),
        };
        rebuilt.marked(&self.marks)
    }

    /// The same kind of collection, with each direct child replaced by what `change` returns.
    pub fn map_children(&self, change: impl FnMut(&Value) -> Value) -> Value {
        self.with_children(self.children().iter().map(change).collect())
    }

    /// This collection with each child replaced for which `change`, given its position too, has a value.
    pub fn edited(self, mut change: impl FnMut(usize, &Value) -> Option<Value>) -> Value {
        let mut changes = Vec::new();
        for (at, child) in self.children().iter().enumerate() {
            if let Some(new) = change(at, child) {
                changes.push((at, new));
            }
        }
        self.with_changes(changes)
    }

    /// This collection with other children at these positions.
    pub fn with_changes(mut self, mut changes: Vec<(usize, Value)>) -> Value {
        changes.retain(|(at, new)| !new.is_copy_of(&self.children()[*at]));
        match &mut self.data {
            _ if changes.is_empty() => self,
            Data::Mapping(object) if !object.is_map() => {
                Rc::make_mut(object).replace(changes);
                self
            }
            _ => {
                let mut children = self.children().to_vec();
                changes.into_iter().for_each(|(at, new)| children[at] = new);
                self.with_children(children)
            }
        }
    }

    /// This mapping with `value` in place of the one at `key`. Any other value comes back as it is.
    pub fn with_attribute(self, key: &str, value: Value) -> Value {
        let position = self.as_mapping().and_then(|mapping| mapping.position(key));
        self.with_changes(Vec::from_iter(position.map(|at| (at, value))))
    }

    /// As it comes back out of a plan, whose encoding keeps less of a number's precision than the language does.
    pub fn narrowed(self) -> Value {
        let is_wide = |value: &Value| match &value.data {
            Data::Number(number) => !number.is_narrow(),
            _ => value.stored_summary().is_some_and(|summary| summary.has_wide_number),
        };
        match &self.data {
            _ if !is_wide(&self) => self,
            Data::Number(number) => Value::number(number.narrowed()).marked(&self.marks),
            _ => self.edited(|_, child| is_wide(child).then(|| child.clone().narrowed())),
        }
    }
}
