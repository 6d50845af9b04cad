//! Finds the paths whose change forces replacement, for a type of either library.

use std::rc::Rc;

use planpad_language::functions::go::net::Network;
use planpad_language::provider::Replaces;
use planpad_language::schema::Nesting;
use planpad_language::syntax::{Attribute, ExprKind};
use planpad_language::value::{Path, PathStep, Value};

use super::formula::{Formula, Frame, Sides, readable};
use super::{differs, sdk};
use crate::declared::Change;
use crate::model::Member;
use crate::object::{Object, is_empty, is_zero, present};
use crate::provider::Context;
use crate::rules::{Names, names};
use crate::table::{Facts, Unset};

/// When a change to a member forces replacement.
#[derive(Clone)]
pub enum Replace {
    /// As its table says.
    AsMeasured,
    Always,
    Never,
    /// This top-level argument is true.
    If(Rc<str>),
    /// The new value is not this one.
    UnlessTo(Rc<str>),
    /// One of the two values is among these, and the other is not.
    Across(Names),
    /// The old value is this one.
    From(Rc<str>),
    /// A number falls, or a network no longer holds the old one.
    IfShrunk,
    /// Any change but adding null entries to a map.
    UnlessNullEntries,
    /// Any change but from `""` to null, or to an unknown.
    UnlessEmptied,
    /// Only from a PEM text. Old states hold a hash in its place.
    IfPem,
    /// This formula of a rule holds.
    When(Rc<Formula>),
    /// The `forces_replacement` of a `*.mock.hcl` file holds.
    Formula(Rc<Attribute>),
}

impl Replace {
    /// From a rule's word, `key` or `key=argument`.
    pub fn named(key: &str, argument: &str) -> Option<Replace> {
        Some(match (key, argument) {
            ("replace", "") => Replace::Always,
            ("update", "") => Replace::Never,
            ("replace-if", name) => Replace::If(name.into()),
            ("replace-unless-to", value) => Replace::UnlessTo(value.into()),
            ("replace-across", values) => Replace::Across(names(values)),
            ("replace-from", value) => Replace::From(value.into()),
            ("replace-if-shrunk", "") => Replace::IfShrunk,
            ("replace-unless-null-entries", "") => Replace::UnlessNullEntries,
            ("replace-unless-emptied", "") => Replace::UnlessEmptied,
            ("replace-if-pem", "") => Replace::IfPem,
            _ => return None,
        })
    }

    /// What the editor says about a member with this rule and these facts.
    pub fn summary(&self, facts: &Facts) -> Replaces {
        match self {
            Replace::AsMeasured => match (facts.replace_on_change, facts.replace_on_add) {
                (true, true) => Replaces::Always,
                (false, false) if facts.replace_measured => Replaces::Never,
                (false, false) => Replaces::NotKnown,
                _ => Replaces::Sometimes,
            },
            Replace::Never => Replaces::Never,
            // The exceptions of these only spare the states that old releases of a provider wrote.
            Replace::Always | Replace::UnlessNullEntries | Replace::UnlessEmptied | Replace::IfPem => Replaces::Always,
            Replace::Formula(formula) if matches!(formula.value.kind, ExprKind::Literal(_)) => Replaces::Always,
            _ => Replaces::Sometimes,
        }
    }
}

/// The paths at which going from `prior` to `planned` forces replacement, each before those inside it.
pub fn paths(cx: Context, prior: &Value, config: &Value, planned: &Value) -> Vec<Path> {
    let mut search = Search { cx, top: planned, path: Vec::new(), found: Vec::new() };
    let sides = Sides { prior: Some(prior), config: Some(config), planned: Some(planned) };
    search.object(&Frame::top(&cx.kind.members, sides));
    search.found
}

struct Search<'a> {
    cx: Context<'a>,
    top: &'a Value,
    path: Path,
    found: Vec<Path>,
}

/// One member's change. Null is `None`.
#[derive(Clone, Copy)]
struct Difference<'a> {
    before: Option<&'a Value>,
    after: Option<&'a Value>,
    /// The object that holds the member.
    holder: &'a Value,
    frame: &'a Frame<'a>,
}

impl Search<'_> {
    fn object(&mut self, frame: &Frame) {
        let Sides { prior, planned, .. } = frame.sides;
        let Some(holder) = planned.or(prior) else { return };
        let legacy = self.cx.kind.sdk;
        // Reading a state, the SDK gives every member of a nested block a value.
        let has_zeros = legacy && prior.is_some() && !self.path.is_empty();
        for member in frame.members {
            let [before, after] = [prior, planned].map(|object| object?.get(&member.name).and_then(present));
            if differs(legacy, before, after) && !(has_zeros && before.is_none() && after.is_some_and(is_zero)) {
                self.path.push(PathStep::Attribute(member.name.clone()));
                self.member(member, Difference { before, after, holder, frame });
                self.path.pop();
            }
        }
    }

    fn member(&mut self, member: &Member, difference: Difference) {
        let is_set = member.nesting == Some(Nesting::Set);
        // The two sets may differ only in nulls that the SDK reads as zeros.
        if is_set && self.cx.kind.sdk && !differs(true, as_read(member, difference.before).as_ref(), difference.after) {
            return;
        }
        let start = self.found.len();
        // Neither library looks inside what is unknown as a whole.
        if difference.after.is_none_or(Value::is_known) && member.inner.iter().any(can_replace) {
            self.inside(member, difference);
        }
        let is_forced_inside = self.found.len() > start;
        // The protocol has no path into a set, so the set as a whole takes the blame.
        if is_set {
            self.found.truncate(start);
        }
        if is_set && is_forced_inside || self.is_forced(member, difference, is_forced_inside) {
            // Before the paths that were found inside it.
            self.found.insert(start, self.path.clone());
        }
    }

    fn inside(&mut self, member: &Member, Difference { before, after, frame, .. }: Difference) {
        let (Some(nesting), legacy) = (member.nesting, self.cx.kind.sdk) else { return };
        let [old, new] = [before, after].map(elements);
        let written = frame.sides.member(&member.name);
        match nesting {
            // The framework walks the plan, so it never looks at an object or an element that has gone.
            _ if !legacy && after.is_none() => {}
            Nesting::Single | Nesting::Group => self.object(&frame.inner(member, written)),
            // To the SDK, an element of a set that changes at all is one that goes and one that comes.
            Nesting::Set if legacy => {
                let [old_read, new_read] = [before, after].map(|set| as_read(member, set));
                let lacks = |set: &Option<Value>, element: &Value| {
                    let element = sdk::with_zeros(&member.inner, element.clone(), true);
                    !elements(set.as_ref()).iter().any(|other| other.same(&element))
                };
                for gone in old.iter().filter(|element| lacks(&new_read, element)) {
                    self.object(&frame.inner(member, Sides { prior: Some(gone), ..Sides::default() }));
                }
                for added in new.iter().filter(|element| lacks(&old_read, element)) {
                    self.object(&frame.inner(member, Sides { planned: Some(added), ..Sides::default() }));
                }
            }
            // Here the framework pairs even the elements of a set by position.
            Nesting::List | Nesting::Set | Nesting::Map => {
                let count = if legacy { old.len().max(new.len()) } else { new.len() };
                for at in 0..count {
                    let Some(collection) = (if at < new.len() { after } else { before }) else { continue };
                    let step = collection.step_to(at);
                    let partner = match nesting {
                        Nesting::Map => before.and_then(|map| map.position_of(&step)),
                        _ => Some(at),
                    };
                    self.path.push(step);
                    let prior = partner.and_then(|at| old.get(at));
                    self.object(&frame.inner(member, Sides { prior, planned: new.get(at), ..written.element(at) }));
                    self.path.pop();
                }
            }
        }
    }

    /// By the member's own rule, as against those of the members inside it.
    fn is_forced(&self, member: &Member, difference: Difference, is_forced_inside: bool) -> bool {
        let Difference { before, after, holder, frame } = difference;
        let (facts, legacy) = (&member.facts, self.cx.kind.sdk);
        let [old_text, new_text] = [before, after].map(|value| value.and_then(Value::as_str));
        let is_known = after.is_none_or(Value::is_known);
        let is_list = member.nesting == Some(Nesting::List) && member.is_block;
        let is_resized = elements(before).len() != elements(after).len() || legacy && !is_known;
        match &member.replace {
            Replace::Always => true,
            Replace::Never => false,
            Replace::If(name) => self.top.flag(name),
            Replace::UnlessTo(text) => new_text != Some(text),
            Replace::Across(values) => {
                let is_among = |text: Option<&str>| values.iter().any(|value| text == Some(value));
                is_known && is_among(old_text) != is_among(new_text)
            }
            Replace::From(text) => old_text == Some(text),
            Replace::IfShrunk => before.zip(after).is_some_and(|(before, after)| is_shrunk(before, after)),
            Replace::UnlessNullEntries => entries_differ(before, after),
            Replace::UnlessEmptied => is_known && !(after.is_none() && old_text == Some("")),
            Replace::IfPem => old_text.is_some_and(is_pem),
            // On a list of blocks, the SDK's flag is about their number alone.
            Replace::Formula(_) if legacy && is_list && is_known && !is_resized => false,
            Replace::When(_) if legacy && member.nesting.is_some() && is_known && !is_resized => false,
            Replace::When(formula) => formula.holds(frame.about(&readable(member, before), &readable(member, after))),
            // The test cannot be run on an unknown value, and a plan must allow for the worse outcome.
            Replace::Formula(_) if after.is_some_and(|value| !value.is_wholly_known()) => true,
            Replace::Formula(formula) => {
                let null = member.null();
                let change = Change { old: before.unwrap_or(&null), new: after.unwrap_or(&null), holder };
                self.cx.formulas.and_then(|formulas| formulas.test(formula, change)) == Some(true)
            }
            // A state from before the provider had this attribute has not moved anywhere.
            Replace::AsMeasured if before.is_none() && matches!(facts.unset, Unset::Setting(_)) => false,
            // Adding a first block and changing one were measured apart, and can differ.
            Replace::AsMeasured if is_list && is_resized => {
                facts.replace_on_add || !elements(before).is_empty() && facts.replace_on_change
            }
            Replace::AsMeasured if is_list => facts.replace_on_change && !(legacy && is_forced_inside),
            Replace::AsMeasured if before.is_none_or(is_empty) => facts.replace_on_add,
            Replace::AsMeasured => facts.replace_on_change,
        }
    }
}

/// Whether any change to the member, or inside it, could force replacement. Most large sets need no search.
fn can_replace(member: &Member) -> bool {
    let is_forcing = match member.replace {
        Replace::AsMeasured => member.facts.replace_on_change || member.facts.replace_on_add,
        Replace::Never => false,
        _ => true,
    };
    is_forcing || member.inner.iter().any(can_replace)
}

fn elements(collection: Option<&Value>) -> &[Value] {
    collection.map_or(&[], Value::children)
}

/// A set of blocks as the SDK reads it.
fn as_read(member: &Member, set: Option<&Value>) -> Option<Value> {
    Some(set?.map_children(|element| sdk::with_zeros(&member.inner, element.clone(), true)))
}

fn is_shrunk(before: &Value, after: &Value) -> bool {
    let network = |value: &Value| Network::parse(value.as_str()?);
    match (network(before), network(after)) {
        (Some(old), Some(new)) => !new.contains(old.first) || !new.contains(old.last()),
        _ => before.as_number().zip(after.as_number()).is_none_or(|(old, new)| new.compare(old).is_lt()),
    }
}

/// An unknown map counts as having no entries, so it differs only where there were some.
fn entries_differ(before: Option<&Value>, after: Option<&Value>) -> bool {
    let [old, new] = [before, after].map(|map| map.and_then(Value::as_mapping).into_iter().flat_map(|map| map.iter()));
    let is_gone = |key: &str| after.and_then(|map| map.get(key)).is_none();
    let is_new = |key: &str, value: &Value| {
        before.and_then(|map| map.get(key)).map_or(!value.is_null(), |earlier| !earlier.same(value))
    };
    old.into_iter().any(|(key, _)| is_gone(key)) || new.into_iter().any(|(key, value)| is_new(key, value))
}

fn is_pem(text: &str) -> bool {
    let last_line = text.strip_suffix('\n').unwrap_or(text).rsplit('\n').next().unwrap_or_default();
    text.starts_with("-----BEGIN ") && last_line.starts_with("-----END ") && last_line.ends_with("-----")
}
