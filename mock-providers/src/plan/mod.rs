//! Plans one object: the rules of the library that its type is built on, then the provider's, then what forces
//! replacement.

pub mod custom;
mod doubt;
pub mod formula;
mod framework;
mod replace;
pub mod sdk;
mod spelling;

pub use doubt::doubt;
pub use formula::Formula;
use planpad_language::provider::Planned;
use planpad_language::schema::edit_attributes;
use planpad_language::value::Value;
pub use replace::Replace;

use crate::model::{Member, find};
use crate::object::{is_empty, is_zero, present};
use crate::provider::Context;
use crate::table::Unset;

/// Plans a create, where `prior` is null, or an update.
pub fn plan(cx: Context, prior: &Value, config: &Value) -> Planned {
    let (legacy, before) = (cx.kind.sdk, present(prior));
    let (drafted, is_changed) =
        if legacy { sdk::draft(cx, before, config) } else { framework::draft(cx, before, config) };
    // A create needs no draft to compare with, so it is changed in place.
    let unadjusted = before.map(|_| drafted.clone());
    // Then what the real provider adds to its library's plan: rules of one type, and values worked out from others.
    let adjusted = (cx.kind.cloud.adjust)(cx, prior, custom::adjusted(cx.kind, prior, config, drafted));
    let value = (cx.kind.cloud.derive)(cx, prior, adjusted);
    let Some(drafted) = unadjusted else { return Planned { value, replace_paths: Vec::new(), legacy } };
    // No change must give the prior object exactly, or the engine would take a null that became `""` for an update.
    if !is_changed && value.same(&drafted) || legacy && sdk::is_equivalent(prior, &value) {
        return Planned { value: prior.clone(), replace_paths: Vec::new(), legacy };
    }
    let replace_paths = replace::paths(cx, prior, config, &value);
    Planned { value: with_measured_unknowns(cx, prior, config, &value), replace_paths, legacy }
}

/// A block that is left out is an empty collection, where an argument is null.
pub fn is_written(member: &Member, value: &Value) -> bool {
    !(value.is_null() || member.is_block && is_empty(value))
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

/// What the `provider` block gives a member that is left out. A mere fallback never moves an object that exists.
fn inherited(cx: Context, member: &Member, prior: Option<&Value>) -> Option<Value> {
    let Unset::Setting(name) = &member.facts.unset else { return None };
    let kept = prior.filter(|_| cx.written(name).is_none()).cloned();
    Some(kept.or_else(|| cx.setting(name)).unwrap_or_else(|| member.unknown()))
}

/// These were seen in updates that replaced nothing, so they come after the search for replacement.
fn with_measured_unknowns(cx: Context, prior: &Value, config: &Value, planned: &Value) -> Value {
    let changes = |name: &str| differs(cx.kind.sdk, prior.get(name), planned.get(name));
    edit_attributes(planned, |name, _| {
        let member = find(&cx.kind.members, name)?;
        let is_stale = member.facts.unknown_on_update || member.facts.unknown_when.iter().any(|cause| changes(cause));
        (is_stale && member.computed && !is_written(member, config.get(name)?)).then(|| member.unknown())
    })
}
