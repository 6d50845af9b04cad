//! Shows an object in the one that it belongs to: a rule in its security group, or a policy in its bucket.
//!
//! The owner's state learns of it at the next refresh, and a data source at once.

use std::collections::BTreeMap;

use planpad_language::order::Inserted;
use planpad_language::provider::{Effect, texts};
use planpad_language::value::{Type, Value, json};

use super::account::{Account, Standing, references};
use super::fit::fit;
use crate::model::{Member, find};
use crate::plan::sdk::with_zeros;
use crate::rules::cloud::Echo;

/// What becomes of the owners when `prior` turns into `object`. Either can be null.
pub fn effects(account: &Account, prior: &Value, object: &Value) -> Vec<Effect> {
    account.cx.kind.cloud_rules.echoes.iter().filter_map(|echo| effect(account, echo, prior, object)).collect()
}

fn effect(account: &Account, echo: &Echo, prior: &Value, object: &Value) -> Option<Effect> {
    let latest = if object.is_null() { prior } else { object };
    let (_, reference) = references(account.cx.kind).iter().find(|(path, _)| **path == *echo.reference)?;
    let owner = account.resolve(reference, &texts(latest, &echo.reference).pop()?, latest)?;
    let kind = (account.kinds)(&owner.type_name).filter(|_| owner.standing == Standing::Made)?;
    // A block that is not computed would be planned away again. So is a tag, but that is what a real plan does too.
    let member =
        find(&kind.members, &echo.attribute).filter(|member| member.computed || matches!(member.ty, Type::Map(_)))?;
    let shown = |object: &Value| {
        let text =
            Some(object).filter(|object| !object.is_null()).map(|object| account.expand(&echo.template, object))?;
        read(member, &text).filter(|_| !text.is_empty())
    };
    let (before, after) = (shown(prior), shown(object));
    before.as_ref().or(after.as_ref())?;
    let value = match &member.ty {
        Type::Set(_) => {
            let held = settled(member, &fit(member, owner.object.get(&member.name)?));
            let is_gone = |element: &Value| before.iter().flat_map(Value::children).any(|old| old.same(element));
            let kept = held.children().iter().filter(|element| !is_gone(element));
            member.collect(kept.chain(after.iter().flat_map(Value::children)).cloned().collect())
        }
        Type::Map(element) => {
            let entries = |map: Option<&Value>| {
                let all = map.and_then(Value::as_mapping).into_iter().flat_map(|map| map.iter());
                all.map(|(key, entry)| (key.clone(), entry.clone())).inserted::<BTreeMap<_, _>>()
            };
            let (mut held, gone) = (entries(owner.object.get(&member.name)), entries(before.as_ref()));
            held.retain(|key, _| !gone.contains_key(key));
            held.extend(entries(after.as_ref()));
            Value::map((**element).clone(), held)
        }
        // The owner counts the objects that show in it.
        Type::Number => {
            let count = |value: Option<&Value>| value.and_then(|value| value.as_number()?.as_i64()).unwrap_or(0);
            let others = count(owner.object.get(&member.name)).saturating_sub(count(before.as_ref())).max(0);
            Value::number(others.saturating_add(count(after.as_ref())))
        }
        _ => after.unwrap_or_else(|| member.zero()),
    };
    Some(Effect::Set { type_name: owner.type_name, object: owner.object, name: member.name.clone(), value })
}

fn read(member: &Member, text: &str) -> Option<Value> {
    if member.ty == Type::String {
        return Some(Value::string(text));
    }
    Some(settled(member, &fit(member, &json::read_untyped(&serde_json::from_str(text).ok()?).ok()?)))
}

/// With nothing unknown, and zeros inside blocks.
fn settled(member: &Member, value: &Value) -> Value {
    let value = value.unknown_as_null();
    match member.nesting {
        Some(nesting) => nesting.map_objects(&value, |element| with_zeros(&member.inner, element.clone(), true)),
        None => value,
    }
}
