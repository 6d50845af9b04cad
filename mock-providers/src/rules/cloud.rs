//! The words of the rules that say what the pretend cloud does with an object.

use std::rc::Rc;

use crate::model::Member;

/// What the cloud's words add up to for one type.
#[derive(Default)]
pub struct TypeRules {}

/// What they add up to for one member.
#[derive(Default)]
pub struct MemberRules {
    /// For a value that the cloud fills in.
    pub template: Option<Rc<str>>,
}

/// What the cloud does with a type as a whole.
pub enum TypeWord {}

/// What the cloud does with a member.
pub enum Word {
    /// What it fills in.
    Template(Rc<str>),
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
    pub fn whole_line(rest: &str) -> Option<Word> {
        rest.strip_prefix('=').map(|template| Word::Template(template.trim_start().into()))
    }

    /// From one word of a line, `key` or `key=argument`.
    pub fn named(_key: &str, _argument: &str) -> Option<Word> {
        None
    }

    /// Adds this word to those before it. `pattern` is the path of the line that matched the member.
    pub fn apply(&self, member: &mut Member, pattern: &str, is_data: bool) {
        match self {
            // An argument that is left out is mostly left empty by the cloud too, whatever its name.
            Word::Template(_) if pattern.starts_with('*') && member.configurable && !is_data => {}
            Word::Template(template) => member.cloud_rules.template = Some(template.clone()),
        }
    }
}
