//! The words of the rules that say how a provider plans.

use std::rc::Rc;

use super::{Names, names};
use crate::model::Member;
use crate::model::meaning::Meaning;
use crate::plan::{Formula, Replace};
use crate::table::Unset;

/// What the planning words add up to for one type.
#[derive(Default)]
pub struct TypeRules {
    /// The real provider has code that takes over objects of other types, which is not modelled.
    pub has_unknown_moves: bool,
}

/// What the words that hold formulas add up to for one member, and how sure they are.
#[derive(Default)]
pub struct MemberRules {
    pub same_if: Vec<Rc<Formula>>,
    pub entry_same_if: Vec<Rc<Formula>>,
    pub stays_if: Option<Rc<Formula>>,
    pub stored_as: Option<Rc<Formula>>,
    pub unknown_if: Vec<Rc<Formula>>,
    pub becomes: Vec<Rc<Formula>>,
    pub refusals: Vec<Rc<Refusal>>,
    pub certainty: Certainty,
    /// It, or a member inside it, has `unknown_if`, `becomes` or `refusals`.
    pub acts_after_draft: bool,
    /// It, or a member inside it, is [`Certainty::Unsure`].
    pub is_unsure_when_new: bool,
}

/// An error of the plan step.
pub struct Refusal {
    pub condition: Formula,
    /// The real provider's summary, as a template.
    pub summary: Option<Formula>,
    pub reason: Box<str>,
}

/// Whether the real provider has code for a member that the rules do not model.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Certainty {
    /// None is known, so only gaps in its table leave a doubt.
    #[default]
    AsMeasured,
    /// The rules model it all.
    Sure,
    /// That code acts only on a change to an object that exists.
    UnsureOfChange,
    Unsure,
}

/// How a type as a whole is planned.
pub enum TypeWord {
    HasUnknownMoves(bool),
}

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
    /// A difference is no change if this holds.
    SameIf(Rc<Formula>),
    /// The same, for each entry of a map.
    EntrySameIf(Rc<Formula>),
    /// A block that is left out stays if this holds, and its members are planned as left out.
    StaysIf(Rc<Formula>),
    /// What is planned for a written value, or for each element of one.
    StoredAs(Rc<Formula>),
    UnknownIf(Rc<Formula>),
    /// What is planned, unless this is null.
    Becomes(Rc<Formula>),
    Refuse(Rc<Refusal>),
    Certainty(Certainty),
}

impl MemberRules {
    /// Sets the flags that spare a plan from visiting most members. It comes after all words.
    pub fn summarize(&mut self, inner: &[Member]) {
        let acts = !(self.unknown_if.is_empty() && self.becomes.is_empty() && self.refusals.is_empty());
        self.acts_after_draft = acts || inner.iter().any(|member| member.plan_rules.acts_after_draft);
        self.is_unsure_when_new =
            self.certainty == Certainty::Unsure || inner.iter().any(|member| member.plan_rules.is_unsure_when_new);
    }

    /// Whether a value can differ from the state's and yet be no change.
    pub fn can_ignore(&self) -> bool {
        !self.same_if.is_empty() || self.stored_as.is_some()
    }
}

impl TypeWord {
    /// From a line `key`, `key=argument` or `key: argument`.
    pub fn named(key: &str, argument: &str) -> Option<TypeWord> {
        match (key, argument) {
            ("moves", "unknown" | "none") => Some(TypeWord::HasUnknownMoves(argument == "unknown")),
            _ => None,
        }
    }

    /// Adds this word to those before it.
    pub fn apply(&self, rules: &mut TypeRules) {
        match self {
            TypeWord::HasUnknownMoves(has_some) => rules.has_unknown_moves = *has_some,
        }
    }
}

impl Word {
    /// From all that follows the paths of a line.
    pub fn whole_line(rest: &str) -> Option<Word> {
        let (key, text) = rest.split_once(": ")?;
        let formula = || Rc::new(Formula::new(text));
        Some(match key {
            "same-if" => Word::SameIf(formula()),
            "entry-same-if" => Word::EntrySameIf(formula()),
            "stays-if" => Word::StaysIf(formula()),
            "stored-as" => Word::StoredAs(formula()),
            "replace-when" => Word::Replace(Replace::When(formula())),
            "unknown-if" => Word::UnknownIf(formula()),
            "becomes" => Word::Becomes(formula()),
            "refuse" => {
                let (condition, reason) = text.rsplit_once(" -> ")?;
                let (summary, reason) = match reason.strip_prefix('"').and_then(|rest| rest.rsplit_once("\": ")) {
                    Some((summary, reason)) => (Some(Formula::new(&format!("\"{summary}\""))), reason),
                    None => (None, reason),
                };
                Word::Refuse(Rc::new(Refusal { condition: Formula::new(condition), summary, reason: reason.into() }))
            }
            _ => return None,
        })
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
            ("sure", "") => Word::Certainty(Certainty::Sure),
            ("unsure", "") => Word::Certainty(Certainty::Unsure),
            ("unsure-of-change", "") => Word::Certainty(Certainty::UnsureOfChange),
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
            Word::SameIf(formula) => member.plan_rules.same_if.push(formula.clone()),
            Word::EntrySameIf(formula) => member.plan_rules.entry_same_if.push(formula.clone()),
            Word::StaysIf(formula) => member.plan_rules.stays_if = Some(formula.clone()),
            Word::StoredAs(formula) => member.plan_rules.stored_as = Some(formula.clone()),
            Word::UnknownIf(formula) => member.plan_rules.unknown_if.push(formula.clone()),
            Word::Becomes(formula) => member.plan_rules.becomes.push(formula.clone()),
            Word::Refuse(refusal) => member.plan_rules.refusals.push(refusal.clone()),
            Word::Certainty(certainty) => member.plan_rules.certainty = *certainty,
        }
    }
}
