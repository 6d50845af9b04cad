//! The words of the rules that say what a provider checks in a configuration.

use std::rc::Rc;

use super::{Names, names};
use crate::model::meaning::Format;
use crate::model::shape::Shape;
use crate::validate::Check;
use crate::validate::measured::{Combination, Entry, Measured};

/// What the checking words add up to for one type.
#[derive(Default)]
pub struct TypeRules {
    /// At least one of these must be set, unless there are none.
    pub any_of: Names,
    /// Measured.
    pub combinations: Vec<Combination>,
}

/// What they add up to for one member.
#[derive(Default)]
pub struct MemberRules {
    pub format: Option<Format>,
    pub shapes: Vec<Shape>,
    pub checks: Vec<Check>,
    pub measured: Measured,
}

/// A check on a type as a whole.
pub enum TypeWord {
    AnyOf(Names),
    /// A line of measured checks. It is found by its key, and not by its section.
    Entry(Entry),
}

/// A check on a member.
pub enum Word {
    Format(Format),
    /// A pattern, and what it asks for.
    Shape(Rc<str>),
    Check(Check),
}

impl TypeWord {
    /// From a line `key`, `key=argument` or `key: argument`.
    pub fn named(key: &str, argument: &str) -> Option<TypeWord> {
        match key {
            "any-of" => Some(TypeWord::AnyOf(names(argument))),
            "entry" => Entry::read(argument).map(TypeWord::Entry),
            _ => None,
        }
    }

    /// Adds this word to those before it.
    pub fn apply(&self, rules: &mut TypeRules) {
        match self {
            TypeWord::AnyOf(names) => rules.any_of = names.clone(),
            TypeWord::Entry(_) => {}
        }
    }
}

impl Word {
    /// From all that follows the paths of a line.
    pub fn whole_line(rest: &str) -> Option<Word> {
        rest.strip_prefix("~ ").map(|shape| Word::Shape(shape.into()))
    }

    /// From one word of a line, `key` or `key=argument`.
    pub fn named(key: &str, argument: &str) -> Option<Word> {
        let format = Format::named(argument).filter(|_| key == "format");
        format.map(Word::Format).or_else(|| Check::named(key, argument).map(Word::Check))
    }

    /// Adds this word to those before it. `is_data` is true of ephemeral resources too.
    pub fn apply(&self, rules: &mut MemberRules, is_data: bool) {
        match self {
            Word::Format(format) => rules.format = Some(*format),
            Word::Shape(_) if is_data => {}
            Word::Shape(rule) => rules.shapes.push(Shape::new(rule)),
            Word::Check(check) => rules.checks.push(check.clone()),
        }
    }
}
