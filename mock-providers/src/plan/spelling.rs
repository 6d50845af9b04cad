//! Rewrites what a configuration gives a member into what the legacy SDK compares with the state.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::schema::edit_attributes;
use planpad_language::value::{Type, Value};

use super::formula::{Frame, Question, readable};
use crate::model::meaning::Meaning;
use crate::model::{Member, find};

/// `config` after the word `stored-as`, with each element that is no change spelt as in `prior`. `None` if no rule
/// is about that.
pub fn as_stored(frame: &Frame, member: &Member, prior: Option<&Value>, config: &Value) -> Option<Value> {
    let rules = &member.plan_rules;
    let compares = member.meaning != Meaning::Exact || !rules.entry_same_if.is_empty();
    if !compares && rules.stored_as.is_none() || !config.is_wholly_known() {
        return None;
    }
    if let Some(formula) = rules.stored_as.as_ref().filter(|_| !config.is_null()) {
        let stored = |value: &Value| match formula.answer(frame.about(value, value)) {
            Some(answer) if answer.value.as_str().is_some() => answer.value,
            _ => value.clone(),
        };
        return Some(if member.ty.is_collection() { config.map_children(stored) } else { stored(config) });
    }
    let prior = prior?;
    match &member.ty {
        Type::Map(_) if member.computed && config.children().is_empty() => None,
        Type::Map(element) => Some(Value::map((**element).clone(), entries(frame, member, prior, config))),
        Type::List(_) if !config.is_null() => {
            let mut before = prior.children().iter();
            Some(
                config.map_children(|new| {
                    before.next().filter(|old| member.meaning.same(old, new)).unwrap_or(new).clone()
                }),
            )
        }
        _ => None,
    }
}

/// A block with nothing in it, if the word `stays-if` keeps the one that `prior` has and the configuration lacks.
pub fn staying_block(frame: &Frame, member: &Member, prior: Option<&Value>) -> Option<Value> {
    let (formula, [block]) = (member.plan_rules.stays_if.as_ref()?, prior?.children()) else { return None };
    let left_out = |inner: &Member| if inner.is_block { inner.zero() } else { inner.null() };
    let stays = !member.computed && formula.holds(frame.about(&readable(member, prior), &member.zero()));
    stays.then(|| edit_attributes(block, |name, _| find(&member.inner, name).map(left_out)))
}

fn entries(frame: &Frame, member: &Member, prior: &Value, config: &Value) -> BTreeMap<Rc<str>, Value> {
    let all = |map: &Value| -> BTreeMap<Rc<str>, Value> {
        map.as_mapping()
            .into_iter()
            .flat_map(|map| map.iter())
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect()
    };
    let (mut entries, none) = (all(config), Value::string(""));
    for (key, old) in all(prior) {
        let new = entries.get(&key);
        let question = Question { frame, old: &old, new: new.unwrap_or(&none), entry: &key };
        if new.is_some_and(|new| member.meaning.same(&old, new))
            || member.plan_rules.entry_same_if.iter().any(|formula| formula.holds(question))
        {
            entries.insert(key, old);
        }
    }
    entries
}
