//! Reads what is known about a cloud's types but cannot be measured. `docs/clouds.md` gives the format.
//!
//! Invariant: of two rules for one member, the later wins.

use super::meaning::{Format, Meaning};

pub struct Rules(pub Vec<Section>);

pub struct Section {
    pub types: Vec<&'static str>,
    pub checked: bool,
    pub lines: Vec<Line>,
}

pub struct Line {
    pub paths: Vec<&'static str>,
    pub words: Vec<Word>,
}

#[derive(Clone, Copy)]
pub enum Word {
    /// What the cloud fills in.
    Template(&'static str),
    Meaning(Meaning),
    Format(Format),
    /// A pattern, and what it asks for.
    Shape(&'static str),
    Replace(Replace),
    /// As JSON, or a bare string.
    Default(&'static str),
    /// It defaults to this argument of the `provider` block.
    From(&'static str),
    /// It is ignored unless this argument beside it has one of these values, joined by commas.
    OnlyWith(&'static str, &'static str),
    /// Writing this value is the same as leaving it out.
    Idle(&'static str),
    Computed,
    /// Leaving it out keeps what is there.
    Kept,
    /// An update leaves it known, whatever was measured.
    Steady,
    /// Names joined by commas.
    UnknownWhen(&'static str),
}

/// When a change forces replacement.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Replace {
    #[default]
    AsMeasured,
    Always,
    Never,
    /// This top-level argument is true.
    If(&'static str),
    /// The new value is not this one.
    UnlessTo(&'static str),
    /// One of the two values is among these, joined by commas, and the other is not.
    Across(&'static str),
    /// The old value is this one.
    From(&'static str),
    /// A number falls, or a network no longer holds the old one.
    IfShrunk,
}

impl Rules {
    pub fn parse(text: &'static str) -> Result<Rules, String> {
        let mut sections: Vec<Section> = Vec::new();
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let wrong = || format!("the rule `{line}` makes no sense");
            let Some(rule) = line.strip_prefix("  ") else {
                let types = line.split(' ').collect();
                sections.push(Section { types, checked: false, lines: Vec::new() });
                continue;
            };
            let section = sections.last_mut().ok_or_else(wrong)?;
            let (paths, rest) = rule.split_once(' ').unwrap_or((rule, ""));
            let words = match (paths, rest.strip_prefix('=')) {
                ("checked", None) => {
                    section.checked = true;
                    continue;
                }
                (_, Some(template)) => vec![Word::Template(template.trim_start())],
                (_, None) if rest.starts_with("~ ") => vec![Word::Shape(&rest[2..])],
                (_, None) => rest.split(' ').map(word).collect::<Option<_>>().ok_or_else(wrong)?,
            };
            section.lines.push(Line { paths: paths.split(',').collect(), words });
        }
        Ok(Rules(sections))
    }

    /// A data source also takes the rules of the resource type of its name.
    pub fn about(&self, type_name: &str, is_data: bool) -> Vec<&Section> {
        let names = |pattern: &&str| match pattern.strip_prefix("data.") {
            Some(pattern) => is_data && matches(pattern, type_name),
            None => matches(pattern, type_name),
        };
        self.0.iter().filter(|section| section.types.iter().any(names)).collect()
    }
}

/// A pattern has at most one `*`, which stands for any text.
pub fn matches(pattern: &str, text: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => text.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == text,
    }
}

fn word(text: &'static str) -> Option<Word> {
    Some(match text.split_once('=').unwrap_or((text, "")) {
        ("default", value) => Word::Default(value),
        ("unknown-when", names) => Word::UnknownWhen(names),
        ("idle", value) => Word::Idle(value),
        ("from", name) => Word::From(name),
        ("only-with", test) => test.split_once(':').map(|(name, values)| Word::OnlyWith(name, values))?,
        ("computed", "") => Word::Computed,
        ("steady", "") => Word::Steady,
        ("kept", "") => Word::Kept,
        ("replace", "") => Word::Replace(Replace::Always),
        ("update", "") => Word::Replace(Replace::Never),
        ("replace-if", name) => Word::Replace(Replace::If(name)),
        ("replace-unless-to", value) => Word::Replace(Replace::UnlessTo(value)),
        ("replace-across", values) => Word::Replace(Replace::Across(values)),
        ("replace-from", value) => Word::Replace(Replace::From(value)),
        ("replace-if-shrunk", "") => Word::Replace(Replace::IfShrunk),
        ("format", name) => Word::Format(Format::named(name)?),
        _ => Word::Meaning(Meaning::named(text)?),
    })
}
