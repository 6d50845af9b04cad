//! The words of the rules that say how a provider plans.

use std::rc::Rc;

use super::{Names, names};
use crate::model::Member;
use crate::model::meaning::Meaning;
use crate::plan::Replace;
use crate::table::Unset;

/// What the planning words add up to for one type.
#[derive(Default)]
pub struct TypeRules {}

/// How a type as a whole is planned.
pub enum TypeWord {}

/// How a member is planned.
pub enum Word {
    Meaning(Meaning),
    Replace(Replace),
    /// As JSON, or a bare string.
    Default(Rc<str>),
    /// It defaults to this argument of the `provider` block.
    From(Rc<str>),
    /// It is ignored unless this argument beside it has one of these values.
    OnlyWith(Rc<str>, Names),
    /// Writing this value is the same as leaving it out.
    Idle(Rc<str>),
    Computed,
    /// Leaving it out keeps what is there.
    Kept,
    /// An update leaves it known, whatever was measured.
    Steady,
    /// An update makes it unknown if it is computed and left out.
    Volatile,
    UnknownWhen(Names),
}

impl TypeWord {
    /// From a line `key`, `key=argument` or `key: argument`.
    pub fn named(_key: &str, _argument: &str) -> Option<TypeWord> {
        None
    }

    /// Adds this word to those before it.
    pub fn apply(&self, _rules: &mut TypeRules) {
        match *self {}
    }
}

impl Word {
    /// From all that follows the paths of a line.
    pub fn whole_line(_rest: &str) -> Option<Word> {
        None
    }

    /// From one word of a line, `key` or `key=argument`.
    pub fn named(key: &str, argument: &str) -> Option<Word> {
        Some(match (key, argument) {
            ("default", value) => Word::Default(value.into()),
            ("unknown-when", list) => Word::UnknownWhen(names(list)),
            ("idle", value) => Word::Idle(value.into()),
            ("from", name) => Word::From(name.into()),
            ("only-with", test) => {
                test.split_once(':').map(|(name, values)| Word::OnlyWith(name.into(), names(values)))?
            }
            ("computed", "") => Word::Computed,
            ("steady", "") => Word::Steady,
            ("volatile", "") => Word::Volatile,
            ("kept", "") => Word::Kept,
            _ => match Replace::named(key, argument) {
                Some(replace) => Word::Replace(replace),
                None => Word::Meaning(Meaning::named(key).filter(|_| argument.is_empty())?),
            },
        })
    }

    /// Adds this word to those before it.
    pub fn apply(&self, member: &mut Member) {
        match self {
            Word::Meaning(meaning) => member.meaning = *meaning,
            Word::Replace(replace) => member.replace = replace.clone(),
            Word::Volatile => member.is_volatile = member.computed,
            Word::Default(text) => member.facts.unset = member.read(text).map_or(Unset::Null, Unset::Default),
            Word::Computed => (member.computed, member.facts.unset) = (true, Unset::Unknown),
            Word::From(name) => member.facts.unset = Unset::Setting(name.clone()),
            Word::OnlyWith(name, values) => member.only_with = Some((name.clone(), values.clone())),
            Word::Steady => {
                member.is_volatile = false;
                member.facts.unknown_on_update = false;
                member.facts.unknown_when.clear();
            }
            Word::Idle(value) => member.idle = Some(value.clone()),
            Word::Kept => member.kept = true,
            Word::UnknownWhen(names) => member.facts.unknown_when.extend(names.iter().cloned()),
        }
    }
}
