//! Reads what is known about a provider's types but is not in its table.
//!
//! `docs/internals/provider-folders.md` gives the format. This file reads sections and lines. The words are in
//! [`plan`], [`checks`] and [`cloud`], each with what its words add up to for a type and for a member.
//!
//! Invariant: of two rules that set the same thing, the later wins. Checks add up.

pub mod checks;
pub mod cloud;
pub mod plan;

use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::schema::Trust;

use crate::hooks::{self, Hook};

/// The sections of a provider's rules.
#[derive(Default)]
pub struct Rules(pub Vec<Section>);

/// The rules for some types.
#[derive(Default)]
pub struct Section {
    /// Patterns.
    pub types: Vec<String>,
    pub trust: Option<Trust>,
    pub hook: Option<Hook>,
    pub type_words: Vec<TypeWord>,
    pub lines: Vec<Line>,
}

/// The rules for some members.
pub struct Line {
    /// Patterns.
    pub paths: Vec<String>,
    pub words: Vec<Word>,
}

/// Names or values that a rule lists.
pub type Names = Vec<Rc<str>>;

/// One thing that a rule says about a type as a whole.
pub enum TypeWord {
    Plan(plan::TypeWord),
    Check(checks::TypeWord),
    Cloud(cloud::TypeWord),
}

/// One thing that a rule says about a member.
pub enum Word {
    Plan(plan::Word),
    Check(checks::Word),
    Cloud(cloud::Word),
}

impl Rules {
    /// The error quotes the faulty line.
    pub fn parse(text: &str) -> Result<Rules, String> {
        let mut sections: Vec<Section> = Vec::new();
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            match line.strip_prefix("  ") {
                Some(rule) => {
                    let added = sections.last_mut().and_then(|section| section.add(rule));
                    added.ok_or_else(|| format!("the rule `{rule}` makes no sense"))?;
                }
                None => {
                    sections.push(Section { types: line.split(' ').map(str::to_owned).collect(), ..Section::default() })
                }
            }
        }
        Ok(Rules(sections))
    }
}

impl Section {
    /// A data source or an ephemeral resource also takes the rules of the resource type of its name, unless those
    /// are marked `resource.`.
    pub fn is_about(&self, mode: Mode, type_name: &str) -> bool {
        // An action or a list shares nothing but its name with a resource type.
        let is_like_resource = !matches!(mode, Mode::Action | Mode::List);
        self.names(mode, type_name) || is_like_resource && self.types.iter().any(|pattern| matches(pattern, type_name))
    }

    /// Whether it is meant for this very type. Trust is never taken over from another.
    pub fn names(&self, mode: Mode, type_name: &str) -> bool {
        self.types.iter().any(|pattern| match mode {
            Mode::Managed => matches(pattern.strip_prefix("resource.").unwrap_or(pattern), type_name),
            Mode::Action => pattern.strip_prefix("action.").is_some_and(|pattern| matches(pattern, type_name)),
            Mode::List => pattern.strip_prefix("list.").is_some_and(|pattern| matches(pattern, type_name)),
            _ => pattern.strip_prefix("data.").is_some_and(|pattern| matches(pattern, type_name)),
        })
    }

    /// `None` if the rule makes no sense.
    fn add(&mut self, rule: &str) -> Option<()> {
        // No path has `=` or `:` in it, so a line that starts with `KEY=` or `KEY:` is about the whole type.
        let Some((paths, rest)) = rule.split_once(' ').filter(|(first, _)| !first.contains(['=', ':'])) else {
            return self.add_type_word(rule);
        };
        let words = match whole_line_word(rest) {
            Some(word) => vec![word],
            None => rest.split(' ').map(word).collect::<Option<_>>()?,
        };
        self.lines.push(Line { paths: paths.split(',').map(str::to_owned).collect(), words });
        Some(())
    }

    fn add_type_word(&mut self, rule: &str) -> Option<()> {
        let (key, argument) = rule.split_once(['=', ':']).unwrap_or((rule, ""));
        match (key, argument.trim_start()) {
            ("checked", "") => self.trust = Some(Trust::Checked),
            ("measured", "") => self.trust = Some(Trust::Measured),
            ("hook", name) => self.hook = Some(hooks::named(name)?),
            (key, argument) => self.type_words.push(type_word(key, argument)?),
        }
        Some(())
    }
}

/// A pattern has at most one `*`, which stands for any text.
pub fn matches(pattern: &str, text: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => text.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == text,
    }
}

/// Splits a list at its commas.
pub fn names(list: &str) -> Names {
    list.split(',').map(Rc::from).collect()
}

fn type_word(key: &str, argument: &str) -> Option<TypeWord> {
    let plan_word = plan::TypeWord::named(key, argument).map(TypeWord::Plan);
    plan_word
        .or_else(|| checks::TypeWord::named(key, argument).map(TypeWord::Check))
        .or_else(|| cloud::TypeWord::named(key, argument).map(TypeWord::Cloud))
}

/// A word that takes all that follows the paths, spaces included.
fn whole_line_word(rest: &str) -> Option<Word> {
    let plan_word = plan::Word::whole_line(rest).map(Word::Plan);
    plan_word
        .or_else(|| checks::Word::whole_line(rest).map(Word::Check))
        .or_else(|| cloud::Word::whole_line(rest).map(Word::Cloud))
}

fn word(text: &str) -> Option<Word> {
    let (key, argument) = text.split_once('=').unwrap_or((text, ""));
    let plan_word = plan::Word::named(key, argument).map(Word::Plan);
    plan_word
        .or_else(|| checks::Word::named(key, argument).map(Word::Check))
        .or_else(|| cloud::Word::named(key, argument).map(Word::Cloud))
}
