//! The language's own blocks, arguments and names, with their docs. `language.txt` holds them.
//!
//! A section starts with `[NAME]` and the sections that it includes. An entry is `NAME | WORDS | DOCS`. The first word
//! is `block=SECTION` or a [`Role`]. Then come `labels=…`, `once`, `required`, `list`, and `usual` for what a new block gets.
//! `with=SWITCH` and `without=SWITCH` keep an entry to one dialect.

use std::sync::LazyLock;

use planpad_language::dialect::{Dialect, Switch};
use planpad_language::value::Type;

/// One block, argument or name of the language: a line of `language.txt`.
pub struct Entry {
    pub name: &'static str,
    pub docs: &'static str,
    words: &'static str,
}

/// What the value of an argument is written as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Expression,
    /// It can refer to nothing.
    Constant,
    /// A constant of the variable's own type.
    Default,
    Type,
    /// One of these, which commas divide.
    Keywords(&'static str),
    /// Whole resources and module calls of this module.
    Dependencies,
    /// Managed resources and their attributes.
    Triggers,
    /// Actions of this module.
    Actions,
    /// What can have conditions.
    Failures,
    /// Addresses, which go on into modules.
    Addresses,
    /// An address that the state has, and that the configuration may lack.
    Former,
    /// Attributes of the resource itself.
    Attributes,
    Provider,
    Providers,
    Alias,
    Aliases,
    Iterator,
    ModuleSource,
    ProviderSource,
    /// Computed attributes of what a test replaces.
    Results,
    /// Outputs of the module that a test replaces.
    Outputs,
}

/// The entries of a section and of those that it includes. There are none for a name that is no section.
pub fn entries(section: &str) -> Vec<&'static Entry> {
    let Some(Section { includes, entries: listed, .. }) = SECTIONS.iter().find(|candidate| candidate.name == section)
    else {
        return Vec::new();
    };
    listed.iter().chain(includes.split_whitespace().flat_map(entries)).collect()
}

/// Looks `name` up in a section and in those that it includes.
pub fn entry(section: &str, name: &str) -> Option<&'static Entry> {
    entries(section).into_iter().find(|entry| entry.name == name)
}

impl Entry {
    /// What follows `key=`, or nothing if the word stands alone.
    pub fn word(&self, key: &str) -> Option<&'static str> {
        let mut pairs = self.words.split(' ').map(|word| word.split_once('=').unwrap_or((word, "")));
        pairs.find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// Whether `key` is among its words, with or without a value.
    pub fn has(&self, key: &str) -> bool {
        self.word(key).is_some()
    }

    /// Whether `dialect` has it. One that both have names no switch.
    pub fn exists_in(&self, dialect: Dialect) -> bool {
        let is_on = |name: &str| Switch::TABLE.iter().any(|rule| rule.name == name && dialect.has(rule.switch));
        self.word("with").is_none_or(is_on) && !self.word("without").is_some_and(is_on)
    }

    /// What each label of a block names.
    pub fn labels(&self) -> Vec<&'static str> {
        self.word("labels").map(|labels| labels.split(',').collect()).unwrap_or_default()
    }

    /// The type of its value, where that is a string, a bool or a number. Otherwise any.
    pub fn ty(&self) -> Type {
        match self.first_word() {
            "string" | "text" | "source" | "registry" | "alias" => Type::String,
            "bool" | "flag" => Type::Bool,
            "number" => Type::Number,
            _ => Type::Dynamic,
        }
    }

    /// What its value is written as, which is an ordinary expression unless its words say otherwise.
    pub fn role(&self) -> Role {
        match self.first_word() {
            "text" | "flag" | "constant" => Role::Constant,
            "default" => Role::Default,
            "type" => Role::Type,
            "dependencies" => Role::Dependencies,
            "triggers" => Role::Triggers,
            "actions" => Role::Actions,
            "failures" => Role::Failures,
            "address" | "addresses" => Role::Addresses,
            "former" => Role::Former,
            "attributes" => Role::Attributes,
            "provider" => Role::Provider,
            "providers" => Role::Providers,
            "alias" => Role::Alias,
            "aliases" => Role::Aliases,
            "iterator" => Role::Iterator,
            "source" => Role::ModuleSource,
            "registry" => Role::ProviderSource,
            "results" => Role::Results,
            "outputs" => Role::Outputs,
            _ => self.word("keywords").map_or(Role::Expression, Role::Keywords),
        }
    }

    /// Its value is written in square brackets.
    pub fn is_list(&self) -> bool {
        let lists = ["dependencies", "triggers", "failures", "addresses", "attributes", "aliases", "actions"];
        lists.contains(&self.first_word()) || self.has("list")
    }

    fn first_word(&self) -> &'static str {
        self.words.split(' ').next().unwrap_or_default()
    }
}

struct Section {
    name: &'static str,
    includes: &'static str,
    entries: Vec<Entry>,
}

static SECTIONS: LazyLock<Vec<Section>> = LazyLock::new(|| {
    let mut sections: Vec<Section> = Vec::new();
    for line in include_str!("language.txt").lines() {
        if let Some((name, includes)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            sections.push(Section { name, includes, entries: Vec::new() });
        } else if let Some((name, rest)) = line.split_once(" | ")
            && let Some((words, docs)) = rest.split_once(" | ")
            && let Some(section) = sections.last_mut()
        {
            section.entries.push(Entry { name, docs, words });
        }
    }
    sections
});
