//! Attributes that a schema calls sensitive or write-only.
//!
//! OpenTofu: internal/configs/configschema/marks.go, write_only.go

use super::{Block, edit_attributes};
use crate::value::{Marks, PathStep, Value};

impl Block {
    /// At any depth.
    pub fn has_sensitive(&self) -> bool {
        self.holds().sensitive
    }

    /// At any depth.
    pub fn has_write_only(&self) -> bool {
        self.holds().write_only
    }

    /// Puts `marks` on each sensitive attribute, null or not. A set takes over the marks of its elements.
    pub fn mark_sensitive(&self, value: &Value, marks: &Marks) -> Value {
        if !self.has_sensitive() {
            return value.clone();
        }
        edit_attributes(value, |name, member| {
            let inside = self.nested(name).filter(|(_, block)| block.has_sensitive());
            let marked = inside
                .map(|(nesting, block)| nesting.map_objects(member, |object| block.mark_sensitive(object, marks)));
            match self.attribute(name) {
                Some(attribute) if attribute.sensitive => Some(marked.unwrap_or_else(|| member.clone()).marked(marks)),
                _ => marked,
            }
        })
    }

    /// `value` with an unmarked null for each write-only attribute, as plans and state hold it.
    pub fn without_write_only(&self, value: &Value) -> Value {
        if !self.has_write_only() {
            return value.clone();
        }
        edit_attributes(value, |name, member| match self.attribute(name) {
            Some(attribute) if attribute.write_only => Some(Value::null(attribute.ty.clone())),
            _ => {
                let (nesting, block) = self.nested(name).filter(|(_, block)| block.has_write_only())?;
                Some(nesting.map_objects(member, |object| block.without_write_only(object)))
            }
        })
    }

    /// Whether `path` leads to or into a write-only attribute.
    pub fn is_write_only(&self, path: &[PathStep]) -> bool {
        self.has_write_only() && self.attributes_along(path).iter().any(|(attribute, _)| attribute.write_only)
    }
}
