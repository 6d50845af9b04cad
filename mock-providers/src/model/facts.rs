//! What a table says about one type: its schema, and what the real provider was seen to do.

use std::rc::Rc;

use planpad_language::schema::Schema;
use planpad_language::value::{Value, json};

/// One type of a table, decoded.
pub struct Entry {
    /// `Trust::Measured` if both `measured.create` and `measured.replace`, and otherwise `Trust::SchemaOnly`.
    pub schema: Rc<Schema>,
    /// Its `inner` are the facts of the top-level members, and its `deprecated` is that of the type.
    pub facts: Facts,
    /// Built on the legacy SDK, as against the plugin framework.
    pub sdk: bool,
    pub measured: Measured,
    /// Those that the provider complained of while it was measured. There can be more.
    pub relations: Vec<Relation>,
}

/// The stages of measuring that worked for a type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Measured {
    pub create: bool,
    pub replace: bool,
    pub update: bool,
    pub values: bool,
}

/// For one attribute or nested block. What was not measured has the value that the schema alone suggests.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub name: Rc<str>,
    pub deprecated: bool,
    /// What a create plans when the configuration leaves this out.
    pub unset: Unset,
    pub unset_measured: bool,
    /// Changing a value that is there forces replacement. On a block, so does any change inside it: for a set block
    /// this is all that can be seen, and its members say nothing.
    pub replace_on_change: bool,
    /// Setting it where the state has null, or adding a first block, forces replacement. If this differs from
    /// `replace_on_change` on an attribute, the provider's decision depends on the values.
    pub replace_on_add: bool,
    pub replace_measured: bool,
    /// When left out of the configuration, it becomes unknown on every update. Otherwise it stays known.
    pub unknown_on_update: bool,
    /// When left out of the configuration, it becomes unknown if one of these top-level members changes.
    pub unknown_when: Vec<Rc<str>>,
    /// For a string or a number, or for each element of a list or set of them, or for each key of a map.
    pub allowed: Option<Allowed>,
    /// The least and the greatest number allowed, as far as they are known.
    pub range: (Option<Value>, Option<Value>),
    /// One for each member of a nested block or nested attribute, sorted by name.
    pub inner: Rc<[Facts]>,
}

/// What the provider plans for a member that the configuration leaves out.
#[derive(Clone, Debug, Default)]
pub enum Unset {
    /// Null, or no blocks. Some computed attributes are planned so too.
    #[default]
    Null,
    /// Known after apply. A block can be too, although its schema does not say that it is computed.
    Unknown,
    /// Of the attribute's type. Inside a set block, the SDK plans `""`, `false` or `[]` where there is no default.
    Default(Value),
    /// The value of this argument of the `provider` block.
    Setting(Rc<str>),
}

/// The only values that the provider accepts for an attribute.
#[derive(Clone, Debug)]
pub struct Allowed {
    /// Strings or numbers, in the provider's order.
    pub values: Vec<Value>,
    /// Allowed too, but not listed in a refusal: a later release of the same major version may have added them.
    pub later: Vec<Value>,
    /// A refusal lists the values with no quotes, as early releases of the legacy SDK do.
    pub is_bare: bool,
    pub any_case: bool,
    pub wording: Wording,
}

/// The summary with which the provider refuses another value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wording {
    /// `expected rule.0.action to be one of ["a" "b"], got c`
    Path,
    /// `expected action to be one of ["a" "b"], got c`
    Name,
    /// `Invalid Attribute Value Match`
    Match,
    /// `Invalid String Enum Value`
    Enum,
}

/// A rule on which members may be set together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relation {
    pub kind: RelationKind,
    /// Each is names from the top of the type, joined by dots, with no indexes.
    pub paths: Vec<Rc<str>>,
}

/// What a [`Relation`] asks of its members.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RelationKind {
    ExactlyOne,
    AtLeastOne,
    /// Two that cannot both be set.
    Conflicts,
    /// If the first is set, the rest must be.
    Requires,
}

impl Allowed {
    /// `value` is a known string or number.
    pub fn permits(&self, value: &Value) -> bool {
        let has = |text: &str| {
            self.values.iter().chain(&self.later).any(|allowed| match allowed.as_str() {
                Some(allowed) => allowed == text || self.any_case && allowed.eq_ignore_ascii_case(text),
                None => json::to_text(allowed) == text,
            })
        };
        match value.as_str() {
            // These wordings list the values with only spaces between them, so a table holds the words of each.
            Some(text) => has(text) || (self.wording == Wording::Enum || self.is_bare) && text.split(' ').all(has),
            None => has(&json::to_text(value)),
        }
    }
}

impl Facts {
    /// The facts of an attribute or block directly inside this one.
    pub fn member(&self, name: &str) -> Option<&Facts> {
        self.inner.binary_search_by(|facts| (*facts.name).cmp(name)).ok().map(|at| &self.inner[at])
    }

    /// `path` is names joined by dots, with no indexes.
    #[cfg(test)]
    pub fn at(&self, path: &str) -> Option<&Facts> {
        path.split('.').try_fold(self, Facts::member)
    }
}
