//! Plans one cloud object: the library's own rules first, then the provider's, then what forces replacement.

use planpad_language::functions::go::net::Network;
use planpad_language::provider::Planned;
use planpad_language::schema::{Nesting, edit_attributes};
use planpad_language::value::{Path, PathStep, Value};

use super::kind::{Member, find};
use super::provider::Context;
use super::rules::Replace;
use super::table::Unset;
use super::{plan_framework, plan_sdk};
use crate::object::{Object, is_empty, is_zero, present};

pub fn plan(cx: Context, prior: &Value, config: &Value) -> Planned {
    let (legacy, before) = (cx.kind.sdk, present(prior));
    let (drafted, is_changed) = match legacy {
        true => plan_sdk::draft(cx, before, config),
        false => plan_framework::draft(cx, before, config),
    };
    let value = (cx.cloud.derive)(cx, prior, drafted.clone());
    if before.is_none() {
        return Planned { value, replace_paths: Vec::new(), legacy };
    }
    if !is_changed && value.same(&drafted) {
        return Planned { value: prior.clone(), replace_paths: Vec::new(), legacy };
    }
    let mut search = Search { top: &value, legacy, path: Vec::new(), found: Vec::new() };
    search.object(&cx.kind.members, before, Some(&value));
    let replace_paths = search.found;
    let changes = |name: &str| differs(legacy, prior.get(name), value.get(name));
    let value = edit_attributes(&value, |name, _| {
        let member = find(&cx.kind.members, name)?;
        let is_stale = member.facts.unknown_on_update || member.facts.unknown_when.iter().any(|own| changes(own));
        (is_stale && member.computed && !is_written(member, config.get(name)?)).then(|| member.unknown())
    });
    Planned { value, replace_paths, legacy }
}

/// A block that is left out is an empty collection, where an argument is null.
pub fn is_written(member: &Member, value: &Value) -> bool {
    !(value.is_null() || member.is_block && is_empty(value))
}

/// What the `provider` block gives a member that is left out. A mere fallback never moves an object that exists.
pub fn inherited(cx: Context, member: &Member, prior: Option<&Value>) -> Option<Value> {
    let Unset::Setting(name) = &member.facts.unset else { return None };
    let kept = prior.filter(|_| cx.written(name).is_none()).cloned();
    Some(kept.or_else(|| cx.setting(name)).unwrap_or_else(|| member.unknown()))
}

/// To the legacy SDK, null is the same as an empty value.
pub fn differs(legacy: bool, before: Option<&Value>, after: Option<&Value>) -> bool {
    match (before.and_then(present), after.and_then(present)) {
        (Some(before), Some(after)) => !after.is_wholly_known() || !before.same(after),
        (Some(before), None) => !(legacy && is_zero(before)),
        (None, Some(after)) => !(legacy && is_empty(after)),
        (None, None) => false,
    }
}

/// For the paths whose change forces replacement.
struct Search<'a> {
    top: &'a Value,
    legacy: bool,
    path: Path,
    found: Vec<Path>,
}

impl Search<'_> {
    fn object(&mut self, members: &[Member], before: Option<&Value>, after: Option<&Value>) {
        // Reading a state, the SDK gives every member of a nested block a value.
        let has_zeros = self.legacy && before.is_some() && !self.path.is_empty();
        for member in members {
            let [before, after] = [before, after].map(|own| own?.get(&member.name).and_then(present));
            if differs(self.legacy, before, after) && !(has_zeros && before.is_none() && after.is_some_and(is_zero)) {
                self.path.push(PathStep::Attribute(member.name.clone()));
                self.member(member, before, after);
                self.path.pop();
            }
        }
    }

    fn member(&mut self, member: &Member, before: Option<&Value>, after: Option<&Value>) {
        let (start, facts) = (self.found.len(), &member.facts);
        let [old, new] = [before, after].map(|own| own.map_or(&[][..], Value::children));
        let is_known = after.is_none_or(Value::is_known);
        match member.nesting {
            Some(Nesting::List) if is_known => {
                for at in 0..old.len().max(new.len()) {
                    self.path.extend(if at < new.len() { after } else { before }.map(|own| own.step_to(at)));
                    self.object(&member.inner, old.get(at), new.get(at));
                    self.path.pop();
                }
            }
            Some(Nesting::Single | Nesting::Group) if is_known => self.object(&member.inner, before, after),
            Some(Nesting::Set) if self.legacy => {
                let as_read = before.map(|own| own.map_children(|own| plan_sdk::with_zeros(&member.inner, own, true)));
                if !differs(true, as_read.as_ref(), after) {
                    return;
                }
            }
            _ => {}
        }
        let is_list = member.nesting == Some(Nesting::List) && member.is_block;
        let is_resized = old.len() != new.len();
        let replaces = match member.replace {
            Replace::Always => true,
            Replace::Never => false,
            Replace::If(name) => self.top.flag(name),
            Replace::UnlessTo(text) => after.and_then(Value::as_str) != Some(text),
            Replace::Across(values) => {
                let is_among =
                    |own: Option<&Value>| values.split(',').any(|value| own.and_then(Value::as_str) == Some(value));
                is_known && is_among(before) != is_among(after)
            }
            Replace::From(text) => before.and_then(Value::as_str) == Some(text),
            Replace::IfShrunk => before.zip(after).is_some_and(|(before, after)| is_shrunk(before, after)),
            // A state from before the provider had this attribute has not moved anywhere.
            Replace::AsMeasured if before.is_none() && matches!(facts.unset, Unset::Setting(_)) => false,
            Replace::AsMeasured if is_list && is_resized => {
                facts.replace_on_add || !old.is_empty() && facts.replace_on_change
            }
            Replace::AsMeasured if is_list => facts.replace_on_change && (!self.legacy || self.found.len() == start),
            Replace::AsMeasured if before.is_none_or(is_empty) => facts.replace_on_add,
            Replace::AsMeasured => facts.replace_on_change,
        };
        if replaces {
            self.found.push(self.path.clone());
        }
    }
}

fn is_shrunk(before: &Value, after: &Value) -> bool {
    let network = |value: &Value| Network::parse(value.as_str()?);
    match (network(before), network(after)) {
        (Some(old), Some(new)) => !new.contains(old.first) || !new.contains(old.last()),
        _ => before.as_number().zip(after.as_number()).is_none_or(|(old, new)| new.compare(old).is_lt()),
    }
}
