//! Plans as the plugin framework does: defaults first, and then unknowns if anything changes.
//!
//! Invariant: whatever the configuration sets is planned as written.

use planpad_language::schema::Nesting;
use planpad_language::value::Value;

use super::inherited;
use crate::model::Member;
use crate::object::{present, unrefined};
use crate::provider::Context;
use crate::table::Unset;

/// The planned object, and whether it differs from `prior`.
pub fn draft(cx: Context, prior: Option<&Value>, config: &Value) -> (Value, bool) {
    let members = &cx.kind.members;
    let value = object(cx, Pass::Compare, members, prior, config);
    match prior {
        Some(prior) if prior.same(&value) => (value, false),
        Some(_) if cx.kind.has_volatile => (object(cx, Pass::Update, members, prior, config), true),
        _ => (value, true),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    /// Computed attributes stay as they were, which shows whether anything changes.
    Compare,
    /// Something does, so the volatile ones become unknown.
    Update,
}

fn object(cx: Context, pass: Pass, members: &[Member], prior: Option<&Value>, config: &Value) -> Value {
    let Some(written) = config.as_mapping() else { return unrefined(config) };
    let values = members.iter().zip(written.values()).enumerate().map(|(at, (member, config))| {
        let before = prior.and_then(|prior| prior.children().get(at));
        match member {
            _ if member.write_only => member.null(),
            _ if config.is_null() => left_out(cx, pass, member, before, config),
            _ => given(cx, pass, member, before.and_then(present), config),
        }
    });
    Value::object_of(written.keys().clone(), values.collect())
}

/// `prior` is absent in a new object, and null where an old one has no value.
fn left_out(cx: Context, pass: Pass, member: &Member, prior: Option<&Value>, null: &Value) -> Value {
    // What was measured as the default of a read-only attribute is only what a create gives it.
    let is_reset = member.is_volatile || member.configurable && !member.kept;
    match (&member.facts.unset, prior) {
        _ if !member.computed || member.is_block => null.clone(),
        (Unset::Setting(_), _) => inherited(cx, member, prior.and_then(present)).unwrap_or_else(|| member.unknown()),
        // Unlike in the SDK, a default wins over the prior value, so taking an argument away resets it.
        (Unset::Default(default), _) if is_reset => default.clone(),
        _ if member.is_volatile && pass == Pass::Update => member.unknown(),
        (_, Some(prior)) => prior.clone(),
        (Unset::Default(default), None) => default.clone(),
        (Unset::Unknown, None) => member.unknown(),
        (Unset::Null, None) => null.clone(),
    }
}

fn given(cx: Context, pass: Pass, member: &Member, prior: Option<&Value>, config: &Value) -> Value {
    let Some(nesting) = member.nesting.filter(|_| !config.children().is_empty()) else { return unrefined(config) };
    if nesting.is_single() {
        return object(cx, pass, &member.inner, prior, config);
    }
    let elements = config.children().iter().enumerate().map(|(at, element)| {
        if nesting != Nesting::Set {
            let partner = prior.and_then(|prior| prior.at(&[config.step_to(at)]));
            return object(cx, pass, &member.inner, partner, element);
        }
        // OpenTofu proposes an element that goes on unchanged with its computed values filled in. The framework then
        // cannot find that element in the configuration, and so leaves all of it known.
        let goes_on = |old: &&Value| object(cx, Pass::Compare, &member.inner, Some(old), element).same(old);
        let continued = prior.and_then(|prior| prior.children().iter().find(goes_on));
        continued.cloned().unwrap_or_else(|| object(cx, pass, &member.inner, None, element))
    });
    config.with_children(elements.collect())
}
