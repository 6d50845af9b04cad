//! Repairs what providers built on the legacy SDK return for nested blocks.
//!
//! OpenTofu: internal/plans/objchange/normalize_obj.go

use super::{Block, NestedBlock, Nesting, edit_attributes};
use crate::value::Value;

impl Block {
    /// With no blocks in place of a null list or set of them, and one block of unknowns in place of an unknown.
    pub fn normalized(&self, value: &Value) -> Value {
        if value.is_null() {
            return Value::null(self.ty().clone()).marked(value.marks());
        }
        if !value.is_known() {
            return self.of_unknowns(value).marked(value.marks());
        }
        if self.blocks.is_empty() {
            return value.clone();
        }
        edit_attributes(value, |name, member| {
            // The legacy SDK has neither maps of blocks nor attributes of any type, so these need no repair.
            let nested =
                self.block(name).filter(|nested| nested.nesting != Nesting::Map && !nested.block.ty().has_dynamic())?;
            Some(match member {
                _ if member.is_null() => nested.absent().marked(member.marks()),
                _ if !member.is_known() => nested.of_unknowns(member).marked(member.marks()),
                _ if nested.block.blocks.is_empty() && member.is_wholly_known() => return None,
                _ => nested.nesting.map_objects(member, |object| nested.block.normalized(object)),
            })
        })
    }

    /// The unknowns have the cause of `unknown`.
    fn of_unknowns(&self, unknown: &Value) -> Value {
        let attributes =
            self.attributes.iter().map(|attribute| (attribute.name.clone(), unknown.unknown_as(attribute.ty.clone())));
        Value::object(
            attributes.chain(self.blocks.iter().map(|nested| (nested.name.clone(), nested.of_unknowns(unknown)))),
        )
    }
}

impl NestedBlock {
    fn of_unknowns(&self, unknown: &Value) -> Value {
        let (ty, object) = (self.block.ty().clone(), self.block.of_unknowns(unknown));
        match self.nesting {
            Nesting::Single | Nesting::Group => object,
            Nesting::List => Value::list(ty, vec![object]),
            Nesting::Set => Value::set(ty, vec![object]),
            Nesting::Map => self.absent(),
        }
    }
}
