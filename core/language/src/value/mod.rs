//! The language's values: known, null or unknown, each with a type and marks.
//!
//! Invariants: strings are NFC; keys are sorted and unique; a set is sorted, holds no two equal elements and
//! carries its elements' marks itself. There is no `PartialEq`: `==` in the language is [`Value::equals`], which
//! can be unknown, and structural sameness is [`Value::same`]. Neither looks at causes.

mod again;
mod collection;
mod convert;
mod edit;
mod equality;
pub mod json;
mod marks;
mod path;
mod set;
mod summary;
mod text;
mod types;
mod unassigned;
mod unify;
mod unknown;

use std::rc::Rc;

pub use again::read_again;
pub use collection::{Mapping, Sequence, SequenceKind};
pub use convert::{Mismatch, conversion_cost, convert, is_convertible};
pub use marks::{Deprecation, Marks};
pub use path::{Path, PathStep, show_path};
pub use summary::Summary;
pub use text::{normalize, quote, standard_form};
pub use types::{ObjectType, TupleType, Type};
pub use unassigned::{is_unassigned, unassigned_ranges};
pub use unify::{misses_a_step, unify, unify_values};
pub use unknown::{Refinements, Unknown};

pub use crate::number::Number;

/// An index into the run's [`crate::cause::Causes`]: why a value is unknown or marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CauseId(pub u32);

impl CauseId {
    /// Not yet attributed. [`Value::blame`] fills it in.
    pub const NONE: CauseId = CauseId(u32::MAX);
}

impl Default for CauseId {
    fn default() -> CauseId {
        CauseId::NONE
    }
}

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Value {
    data: Data,
    marks: Marks,
}

/// A value without its marks.
#[derive(Clone, Debug)]
pub enum Data {
    Null(Type),
    /// The cause changes at each reference, so it is apart from the rest, which can then be shared.
    Unknown(Rc<Unknown>, CauseId),
    Bool(bool),
    Number(Number),
    String(Rc<str>),
    /// A list, set or tuple.
    Sequence(Rc<Sequence>),
    /// A map or object.
    Mapping(Rc<Mapping>),
}

impl Value {
    /// A null of type `ty`. Optional attributes belong to constraints, so they become ordinary ones.
    pub fn null(ty: Type) -> Value {
        Data::Null(ty.without_optional()).into()
    }

    /// A known, unmarked boolean.
    pub fn bool(value: bool) -> Value {
        Data::Bool(value).into()
    }

    /// A known, unmarked number.
    pub fn number(value: impl Into<Number>) -> Value {
        Data::Number(value.into()).into()
    }

    /// A known, unmarked string. The text is normalised to NFC, as every string of the language is.
    pub fn string(text: impl AsRef<str>) -> Value {
        Data::String(normalize(text.as_ref()).as_ref().into()).into()
    }

    /// A string that is already NFC, such as a key of a [`Mapping`].
    pub fn shared_string(text: Rc<str>) -> Value {
        Data::String(text).into()
    }

    /// The content to match on, without the marks.
    pub fn data(&self) -> &Data {
        &self.data
    }

    /// The type. A null or an unknown has one too.
    pub fn ty(&self) -> Type {
        match &self.data {
            Data::Null(ty) => ty.clone(),
            Data::Unknown(unknown, _) => unknown.ty.clone(),
            Data::Bool(_) => Type::Bool,
            Data::Number(_) => Type::Number,
            Data::String(_) => Type::String,
            Data::Sequence(sequence) => sequence.ty(),
            Data::Mapping(mapping) => mapping.ty(),
        }
    }

    /// An untyped `null` or an unknown of no type. Unlike asking [`Value::ty`], this builds nothing.
    pub fn is_dynamic(&self) -> bool {
        match &self.data {
            Data::Null(ty) => ty.is_dynamic(),
            Data::Unknown(unknown, _) => unknown.ty.is_dynamic(),
            _ => false,
        }
    }

    /// Whether it is known to be null. An unknown is not, even if it may turn out so.
    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null(_))
    }

    /// Known at the top. Its elements may still be unknown.
    pub fn is_known(&self) -> bool {
        !matches!(self.data, Data::Unknown(..))
    }

    /// Whether there is no unknown in it, at any depth.
    pub fn is_wholly_known(&self) -> bool {
        self.is_known() && self.stored_summary().is_none_or(|summary| !summary.has_unknown)
    }

    /// `None` for a null, an unknown or another type. Like the other `as_` methods, it converts nothing and ignores
    /// marks.
    pub fn as_bool(&self) -> Option<bool> {
        if let Data::Bool(value) = self.data { Some(value) } else { None }
    }

    /// `None` for a null, an unknown or another type.
    pub fn as_number(&self) -> Option<&Number> {
        if let Data::Number(value) = &self.data { Some(value) } else { None }
    }

    /// `None` for a null, an unknown or another type.
    pub fn as_str(&self) -> Option<&str> {
        self.as_shared_str().map(|text| &**text)
    }

    /// As `as_str`, for a caller that keeps the text without copying it.
    pub fn as_shared_str(&self) -> Option<&Rc<str>> {
        if let Data::String(value) = &self.data { Some(value) } else { None }
    }

    /// The items of a known list, set or tuple, which may themselves be unknown.
    pub fn as_sequence(&self) -> Option<&Sequence> {
        if let Data::Sequence(value) = &self.data { Some(value) } else { None }
    }

    /// The entries of a known map or object, which may themselves be unknown.
    pub fn as_mapping(&self) -> Option<&Mapping> {
        if let Data::Mapping(value) = &self.data { Some(value) } else { None }
    }

    /// What is known of the value, if it is unknown as a whole.
    pub fn as_unknown(&self) -> Option<&Unknown> {
        if let Data::Unknown(value, _) = &self.data { Some(value) } else { None }
    }

    /// The elements of a sequence or the values of a mapping, without this value's own marks. Else none.
    pub fn children(&self) -> &[Value] {
        match &self.data {
            Data::Sequence(sequence) => sequence.items(),
            Data::Mapping(mapping) => mapping.values(),
            _ => &[],
        }
    }

    /// A mapping's value at `key`, without this value's own marks.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.as_mapping()?.get(key)
    }

    /// The key that `for` gives the child at `position`. A set's elements are their own keys.
    pub fn key_at(&self, position: usize) -> Value {
        match &self.data {
            Data::Mapping(mapping) => Value::shared_string(mapping.keys()[position].clone()),
            Data::Sequence(sequence) if sequence.is_set() => sequence.items()[position].clone(),
            _ => Value::number(position),
        }
    }

    /// Words for a sentence, such as "a list of string" or "null". It never shows the content.
    pub fn describe(&self) -> String {
        if self.is_null() { "null".to_owned() } else { self.ty().describe() }
    }
}

impl From<Data> for Value {
    fn from(data: Data) -> Value {
        Value { data, marks: Marks::default() }
    }
}

// A large plan holds millions of values, and copies many of them.
#[cfg(target_arch = "wasm32")]
const _: () = assert!(size_of::<Value>() == 16);
