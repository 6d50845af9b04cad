//! A resource type as data: its schema, and for each attribute the rules that a schema does not hold.
//!
//! `docs/providers.md` describes the notation. Invariant: a type is decoded only when it is asked for.

mod parse;

use std::rc::Rc;

pub use parse::{decode, sections};
use planpad_language::provider::{Remarks, Replaces};
use planpad_language::schema::Schema;
use planpad_language::value::Value;

pub struct Table {
    pub schema: Rc<Schema>,
    pub rules: Vec<Rule>,
    pub deprecated: bool,
    /// At least one of these must be set, unless there are none.
    pub any_of: Names,
}

/// For one attribute or nested block.
#[derive(Clone, Default)]
pub struct Rule {
    pub name: Rc<str>,
    pub default: Option<Value>,
    /// When unset, an update keeps the prior value where it would otherwise become unknown.
    pub keep: bool,
    pub replace: Option<Replace>,
    pub checks: Vec<Check>,
    /// For the members of a nested block.
    pub inner: Vec<Rule>,
}

/// Which changes force replacement.
#[derive(Clone, Copy)]
pub enum Replace {
    Always,
    /// All but adding null entries to a map.
    UnlessNullEntries,
    /// All but going from `""` to null, or to an unknown.
    UnlessEmptied,
    /// Only from a PEM text. Old states hold a hash in its place.
    IfPem,
}

/// A check on a string also applies to each string of a list.
#[derive(Clone)]
pub enum Check {
    /// A whole number of 64 bits.
    Integer,
    Minimum(i64),
    /// At least the sum of these.
    Covers(Names),
    Among(Names),
    NotEmpty,
    /// A list has an element.
    NotNone,
    Format(Format),
    /// There must be such a block.
    Present,
    /// At most so many blocks.
    Most(usize),
    /// These four and the next relate the attribute to others of its block.
    ExactlyOne(Names),
    AnyOf(Names),
    Conflicts(Names),
    With(Names),
    /// It cannot be false if all of these are.
    OrTrue(Names),
}

#[derive(Clone, Copy)]
pub enum Format {
    Duration,
    Permission,
    Timestamp,
    TlsUrl,
}

pub type Names = Vec<Rc<str>>;

impl Table {
    pub fn remarks(&self, path: &[&str]) -> Option<Remarks> {
        let top = self.rules.iter().find(|rule| path.first() == Some(&&*rule.name))?;
        let rule = path[1..].iter().try_fold(top, |outer, name| outer.inner.iter().find(|own| &*own.name == *name))?;
        let among = rule.checks.iter().flat_map(|check| if let Check::Among(names) = check { &names[..] } else { &[] });
        Some(Remarks {
            default: rule.default.clone(),
            allowed: among.map(Value::string).collect(),
            replaces: if rule.replace.is_some() { Replaces::Always } else { Replaces::Never },
            is_required: rule.checks.iter().any(|check| matches!(check, Check::Present)),
        })
    }
}
