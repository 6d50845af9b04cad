//! Reads what is known about a provider's types but is not in its table.
//!
//! `docs/internals/provider-folders.md` gives the format.
//!
//! Invariant: of two rules that set the same thing, the later wins. Checks add up.

use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::schema::Trust;

use crate::hooks::{self, Hook};
use crate::model::meaning::{Format, Meaning};
use crate::plan::Replace;
use crate::validate::Check;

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
    /// At least one of these arguments must be set, unless there are none.
    pub any_of: Names,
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

/// One thing that a rule says about a member.
pub enum Word {
    /// What the cloud fills in.
    Template(Rc<str>),
    Meaning(Meaning),
    Format(Format),
    /// A pattern, and what it asks for.
    Shape(Rc<str>),
    Check(Check),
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
        self.names(mode, type_name) || self.types.iter().any(|pattern| matches(pattern, type_name))
    }

    /// Whether it is meant for this very type. Trust is never taken over from another.
    pub fn names(&self, mode: Mode, type_name: &str) -> bool {
        self.types.iter().any(|pattern| match mode {
            Mode::Managed => matches(pattern.strip_prefix("resource.").unwrap_or(pattern), type_name),
            _ => pattern.strip_prefix("data.").is_some_and(|pattern| matches(pattern, type_name)),
        })
    }

    /// `None` if the rule makes no sense.
    fn add(&mut self, rule: &str) -> Option<()> {
        let Some((paths, rest)) = rule.split_once(' ') else {
            match rule.split_once('=').unwrap_or((rule, "")) {
                ("checked", "") => self.trust = Some(Trust::Checked),
                ("measured", "") => self.trust = Some(Trust::Measured),
                ("hook", name) => self.hook = Some(hooks::named(name)?),
                ("any-of", list) => self.any_of = names(list),
                _ => return None,
            }
            return Some(());
        };
        let words = match (rest.strip_prefix('='), rest.strip_prefix("~ ")) {
            (Some(template), _) => vec![Word::Template(template.trim_start().into())],
            (_, Some(shape)) => vec![Word::Shape(shape.into())],
            _ => rest.split(' ').map(word).collect::<Option<_>>()?,
        };
        self.lines.push(Line { paths: paths.split(',').map(str::to_owned).collect(), words });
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

fn word(text: &str) -> Option<Word> {
    let (key, argument) = text.split_once('=').unwrap_or((text, ""));
    Some(match (key, argument) {
        ("default", value) => Word::Default(value.into()),
        ("unknown-when", list) => Word::UnknownWhen(names(list)),
        ("idle", value) => Word::Idle(value.into()),
        ("from", name) => Word::From(name.into()),
        ("only-with", test) => test.split_once(':').map(|(name, values)| Word::OnlyWith(name.into(), names(values)))?,
        ("computed", "") => Word::Computed,
        ("steady", "") => Word::Steady,
        ("volatile", "") => Word::Volatile,
        ("kept", "") => Word::Kept,
        ("format", name) => Format::named(name).map(Word::Format).or(Check::named(key, name).map(Word::Check))?,
        _ => Replace::named(key, argument)
            .map(Word::Replace)
            .or_else(|| Check::named(key, argument).map(Word::Check))
            .or_else(|| Meaning::named(text).map(Word::Meaning))?,
    })
}
