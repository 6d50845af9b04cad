//! What a service keeps of an object after its delete: the object itself, its name, or how far its revisions got.

use planpad_language::diagnostic::Code;
use planpad_language::provider::{Effect, Problem, texts};
use planpad_language::value::Value;

use super::account::Account;
use super::conditions::holds;
use crate::rules::cloud::{Law, Test};

/// Whether a delete only makes the provider forget `object`.
pub fn stays(account: &Account, object: &Value) -> bool {
    account.cx.kind.cloud_rules.stays.iter().any(|condition| holds(condition, object))
}

/// What is remembered when `object` is deleted.
pub fn effects(account: &Account, object: &Value) -> Vec<Effect> {
    let kind = account.cx.kind;
    let remember = |key, facts| Effect::Remember { type_name: kind.name.clone(), key, facts };
    let counted = kind.cloud_rules.counts.iter().filter_map(|(attribute, series)| {
        let series = texts(object, series).pop()?.into_owned();
        let highest = number_at(object, attribute)?.max(remembered_count(account, attribute, &series));
        Some(remember(series, Value::object([(attribute.clone(), Value::number(highest))])))
    });
    let reserved = kind.cloud_rules.laws.iter().filter_map(|law| {
        let Test::Reserves { name, conditions } = &law.test else { return None };
        let key =
            place_and_name(account, name, object).filter(|_| conditions.iter().all(|test| holds(test, object)))?;
        Some(remember(key, Value::object([(name.clone(), object.get(name)?.clone())])))
    });
    counted.chain(reserved).collect()
}

/// The number that the next object of `series` gets.
pub fn following(account: &Account, series: &str) -> Option<i64> {
    let kind = account.cx.kind;
    let (attribute, path) = kind.cloud_rules.counts.as_ref()?;
    let mut others = account.made_with(kind, path, series);
    others.retain(|other| texts(&other.object, path) == [series]);
    let highest = others.iter().filter_map(|other| number_at(&other.object, attribute)).max().unwrap_or(0);
    Some(highest.max(remembered_count(account, attribute, series)).saturating_add(1))
}

/// The refusal to create `object` while a deleted one still holds its `name`.
pub fn reservation(account: &Account, law: &Law, name: &str, object: &Value) -> Option<Problem> {
    account.inventory.remembered(&account.cx.kind.name, &place_and_name(account, name, object)?)?;
    let detail = format!("{} To free the name here, forget it in the Cloud tab.", law.reason);
    Some(Problem::error(Code::NameIsTaken.with(&[&law.code]), detail).at_attribute(name))
}

fn place_and_name(account: &Account, name: &str, object: &Value) -> Option<String> {
    Some(format!("{}/{}", account.expand("<region|project>", object), texts(object, name).pop()?))
}

fn remembered_count(account: &Account, attribute: &str, series: &str) -> i64 {
    let facts = account.inventory.remembered(&account.cx.kind.name, series);
    facts.and_then(|facts| number_at(facts, attribute)).unwrap_or(0)
}

fn number_at(object: &Value, path: &str) -> Option<i64> {
    texts(object, path).pop()?.parse().ok()
}
