//! Plans as the plugin framework does.
//!
//! Invariant: whatever the configuration sets is planned as written.

use planpad_language::schema::Nesting;
use planpad_language::value::Value;

use super::kind::Member;
use super::plan::inherited;
use super::provider::Context;
use super::table::Unset;
use crate::object::{present, unrefined};

/// The planned object with computed attributes as they were, and whether it differs from `prior`.
pub fn draft(cx: Context, prior: Option<&Value>, config: &Value) -> (Value, bool) {
    let value = object(cx, &cx.kind.members, prior, config);
    let is_changed = prior.is_none_or(|prior| !prior.same(&value));
    (value, is_changed)
}

fn object(cx: Context, members: &[Member], prior: Option<&Value>, config: &Value) -> Value {
    let Some(written) = config.as_mapping() else { return unrefined(config) };
    let values = members.iter().zip(written.values()).enumerate();
    let values =
        values.map(|(at, (own, config))| member(cx, own, prior.and_then(|own| own.children().get(at)), config));
    Value::object_of(written.keys().clone(), values.collect())
}

/// `prior` is absent in a new object, and null where an old one has no value.
fn member(cx: Context, member: &Member, prior: Option<&Value>, config: &Value) -> Value {
    if member.write_only {
        return member.null();
    }
    let before = prior.and_then(present);
    if config.is_null() {
        return match (&member.facts.unset, prior) {
            _ if !member.computed || member.is_block => config.clone(),
            (Unset::Setting(_), _) => inherited(cx, member, before).unwrap_or_else(|| member.unknown()),
            (Unset::Default(default), _) if member.configurable && !member.kept => default.clone(),
            (_, Some(prior)) => prior.clone(),
            (Unset::Default(default), None) => default.clone(),
            (Unset::Unknown, None) => member.unknown(),
            (Unset::Null, None) => config.clone(),
        };
    }
    let Some(nesting) = member.nesting.filter(|_| !config.children().is_empty()) else { return unrefined(config) };
    if nesting.is_single() {
        return object(cx, &member.inner, before, config);
    }
    let elements = config.children().iter().enumerate().map(|(at, element)| {
        let partner = before.and_then(|before| match nesting {
            Nesting::Set => {
                before.children().iter().find(|own| object(cx, &member.inner, Some(own), element).same(own))
            }
            _ => before.at(&[config.step_to(at)]),
        });
        object(cx, &member.inner, partner, element)
    });
    config.with_children(elements.collect())
}
