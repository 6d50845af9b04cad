//! Plans as the legacy SDK does, which works on flat strings and so cannot tell null from empty.
//!
//! Invariant: a difference that the SDK cannot see is no change, although it shows in a plan that has other changes.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::schema::{Nesting, edit_attributes};
use planpad_language::value::{Type, Value, json};

use super::inherited;
use crate::model::meaning::Meaning;
use crate::model::{Member, find};
use crate::object::{is_empty, is_zero, present, unrefined};
use crate::provider::Context;
use crate::table::Unset;

/// The planned object, and whether the SDK sees a change in it.
pub fn draft(cx: Context, prior: Option<&Value>, config: &Value) -> (Value, bool) {
    let mut diff = Diff { cx, is_create: prior.is_none(), is_changed: false };
    let members = &cx.kind.members;
    let value = diff.object(members, prior, config, Place::Plain);
    if diff.is_changed && prior.is_some() && cx.kind.has_volatile {
        return (diff.object(members, prior, &with_volatile_unknown(members, config), Place::Plain), true);
    }
    (value, diff.is_changed)
}

/// The SDK itself keeps computed values. A provider that wants one anew sets it to unknown, as if it were written so.
fn with_volatile_unknown(members: &[Member], config: &Value) -> Value {
    edit_attributes(config, |name, value| match find(members, name)? {
        member if value.is_null() => member.is_volatile.then(|| member.unknown()),
        member => Some(member.nesting?.map_objects(value, |inner| with_volatile_unknown(&member.inner, inner))),
    })
}

/// The SDK stores a value for every member of a nested block.
pub fn with_zeros(members: &[Member], object: &Value, is_nested: bool) -> Value {
    edit_attributes(object, |name, value| {
        let member = find(members, name).filter(|member| !member.write_only)?;
        match member.nesting {
            _ if value.is_null() => is_nested.then(|| member.zero()),
            Some(nesting @ (Nesting::List | Nesting::Set)) => {
                Some(nesting.map_objects(value, |element| with_zeros(&member.inner, element, true)))
            }
            _ => None,
        }
    })
}

/// The SDK writes out every element of a set that changes, and unset members then come out in odd ways.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Plain,
    NewElement,
    KeptElement,
    /// Only to learn whether two elements are the same one.
    Trial,
}

/// A set of up to this many is quicker to pair without keys.
const FEW_ELEMENTS: usize = 4;

struct Diff<'a> {
    cx: Context<'a>,
    is_create: bool,
    is_changed: bool,
}

impl Diff<'_> {
    fn object(&mut self, members: &[Member], prior: Option<&Value>, config: &Value, place: Place) -> Value {
        let Some(written) = config.as_mapping() else { return self.change(unrefined(config)) };
        let values = members.iter().zip(written.values()).enumerate().map(|(at, (member, given))| {
            // Reading a state, the SDK gives every member of a nested block a value.
            let zero = prior.filter(|_| !std::ptr::eq(members, &*self.cx.kind.members)).map(|_| member.zero());
            let before = prior.and_then(|object| object.children().get(at)).and_then(present);
            let before = before.or(zero.as_ref().and_then(present));
            if member.only_with.as_ref().is_some_and(|(name, values)| rules_out(members, config, name, values)) {
                return before.cloned().unwrap_or_else(|| ignored(member));
            }
            self.member(member, before, given, place)
        });
        Value::object_of(written.keys().clone(), values.collect())
    }

    fn member(&mut self, member: &Member, prior: Option<&Value>, config: &Value, place: Place) -> Value {
        match member.nesting {
            _ if member.write_only => member.null(),
            // Only `timeouts` is nested so, and it is no part of the diff.
            Some(Nesting::Single | Nesting::Group) => unrefined(config),
            _ if !config.is_known() => self.change(config.unknown_as(member.ty.clone())),
            _ if !member.ty.is_collection() => self.primitive(member, prior, config, place),
            _ if config.children().is_empty() => self.nothing(member, prior, config, place),
            Some(Nesting::Set) => self.set(member, prior, config, place),
            Some(_) => {
                let before = prior.map_or(&[][..], Value::children);
                self.is_changed |= before.len() != config.children().len();
                let elements = config.children().iter().enumerate();
                member.collect(
                    elements.map(|(at, element)| self.object(&member.inner, before.get(at), element, place)).collect(),
                )
            }
            None => self.collection(member, prior, config),
        }
    }

    fn primitive(&mut self, member: &Member, prior: Option<&Value>, config: &Value, place: Place) -> Value {
        if member.idle.as_deref().is_some_and(|idle| config.as_str() == Some(idle)) && prior.is_none_or(is_empty) {
            return prior.cloned().unwrap_or_else(|| member.null());
        }
        // Its comparison finds `""` equal to nothing, so there is no diff to mark it as computed.
        if member.meaning == Meaning::AnyCase && prior.is_none() && is_empty(config) {
            return config.clone();
        }
        if prior.is_none() && config.as_str().is_some_and(|text| member.meaning.is_blank(text)) {
            return ignored(member);
        }
        let wanted = match (present(config).filter(|value| !(member.computed && is_empty(value))), &member.facts.unset)
        {
            (Some(written), _) => Some(member.meaning.rewrite(written)),
            (None, Unset::Default(_)) if member.computed && prior.is_some_and(|value| !is_empty(value)) => None,
            (None, Unset::Default(default)) => Some(default.clone()).filter(|value| !is_empty(value)),
            (None, _) => inherited(self.cx, member, prior),
        };
        match (prior, wanted) {
            (Some(prior), Some(wanted)) if member.meaning.same(prior, &wanted) => prior.clone(),
            (None, Some(wanted)) if is_empty(&wanted) => wanted,
            (_, Some(wanted)) => self.change(wanted),
            (Some(prior), None) if member.computed && place == Place::KeptElement && is_empty(prior) => {
                member.unknown()
            }
            (Some(prior), None) if member.computed || member.kept => prior.clone(),
            (Some(prior), None) if is_zero(prior) && place == Place::KeptElement => member.null(),
            (Some(prior), None) if is_zero(prior) => prior.clone(),
            (Some(_), None) => self.change(member.null()),
            (None, None) => {
                let is_element = matches!(place, Place::NewElement | Place::KeptElement);
                match member.facts.unset {
                    Unset::Unknown if self.is_create || is_element => member.unknown(),
                    _ if is_element && member.ty == Type::String => member.zero(),
                    _ => member.null(),
                }
            }
        }
    }

    /// A collection or a kind of block that is left out or empty.
    fn nothing(&mut self, member: &Member, prior: Option<&Value>, config: &Value, place: Place) -> Value {
        let (is_left_out, is_map) = (config.is_null() || member.is_block, matches!(member.ty, Type::Map(_)));
        match (prior, &member.facts.unset) {
            (Some(prior), _) if is_empty(prior) => prior.clone(),
            (Some(prior), _) if (member.computed || member.kept) && (is_left_out || is_map) => prior.clone(),
            (Some(_), _) => self.change(member.zero()),
            (None, _) if !is_left_out && member.nesting.is_some() => member.zero(),
            (None, Unset::Unknown) if is_left_out || !matches!(member.ty, Type::List(_)) => {
                self.change(member.unknown())
            }
            (None, Unset::Default(default)) if is_left_out && self.is_create => default.clone(),
            (None, _) if member.is_block || !is_left_out && matches!(member.ty, Type::List(_)) => member.zero(),
            (None, _) if place != Place::Plain && !is_map => member.zero(),
            (None, _) => member.null(),
        }
    }

    /// Plans a collection of plain values. One unknown element hides all the others.
    fn collection(&mut self, member: &Member, prior: Option<&Value>, config: &Value) -> Value {
        if !config.is_wholly_known() {
            return self.change(config.unknown_as(member.ty.clone()));
        }
        let wanted = match (config.as_mapping(), member.ty.element()) {
            (Some(map), Some(element)) if map.values().iter().any(Value::is_null) => {
                let entries = map.iter().filter(|(_, value)| !value.is_null());
                Value::map(element.clone(), entries.map(|(key, value)| (key.clone(), value.clone())))
            }
            _ => config.clone(),
        };
        let is_same = |prior: &&Value| {
            prior.children().len() == wanted.children().len()
                && prior.as_mapping().map(|map| map.keys()) == wanted.as_mapping().map(|map| map.keys())
                && prior.children().iter().zip(wanted.children()).all(|(a, b)| member.meaning.same(a, b))
        };
        match prior.filter(is_same) {
            Some(prior) => prior.clone(),
            None if prior.is_none() && is_empty(&wanted) => member.null(),
            None => self.change(wanted),
        }
    }

    fn set(&mut self, member: &Member, prior: Option<&Value>, config: &Value, place: Place) -> Value {
        let before = prior.map_or(&[][..], Value::children);
        // Only elements with one key can be partners, which spares a large set from trying every pair.
        let key =
            |element: &Value| if before.len() > FEW_ELEMENTS { key_of(&member.inner, element) } else { String::new() };
        let mut candidates: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        before.iter().enumerate().for_each(|(at, element)| candidates.entry(key(element)).or_default().push(at));
        let partner = |element: &Value| {
            candidates.get(&key(element))?.iter().copied().find(|&at| {
                let mut trial = Diff { cx: self.cx, is_create: false, is_changed: false };
                trial.object(&member.inner, before.get(at), element, Place::Trial);
                !trial.is_changed
            })
        };
        let partners: Vec<_> = config.children().iter().map(partner).collect();
        let mut is_continued = vec![false; before.len()];
        partners.iter().flatten().for_each(|&at| is_continued[at] = true);
        let is_same = !partners.contains(&None) && !is_continued.contains(&false);
        if let Some(prior) = prior.filter(|_| is_same) {
            return prior.map_children(|element| with_zeros(&member.inner, element, true));
        }
        self.is_changed = true;
        if place == Place::Trial {
            return member.null();
        }
        let elements = config.children().iter().zip(partners).map(|(element, partner)| match partner {
            Some(at) => self.object(&member.inner, before.get(at), element, Place::KeptElement),
            None => self.object(&member.inner, None, element, Place::NewElement),
        });
        member.collect(elements.collect())
    }

    fn change(&mut self, value: Value) -> Value {
        self.is_changed = true;
        value
    }
}

/// The members of a set's element in which any difference is a change, as text.
fn key_of(members: &[Member], element: &Value) -> String {
    let is_plain = |member: &Member| {
        let has_rule =
            member.computed || member.kept || member.write_only || member.idle.is_some() || member.only_with.is_some();
        !has_rule
            && member.meaning == Meaning::Exact
            && matches!(member.facts.unset, Unset::Null)
            && member.nesting.is_none()
            && !matches!(member.ty, Type::Map(_))
    };
    let values = members.iter().zip(element.children()).filter(|(member, _)| is_plain(member));
    let text = |value: &Value| if value.is_null() || is_zero(value) { String::new() } else { json::to_text(value) };
    values.map(|(_, value)| text(value) + ",").collect()
}

/// Whether the argument `name` of `object` has none of `values`.
fn rules_out(members: &[Member], object: &Value, name: &str, values: &[Rc<str>]) -> bool {
    let default = match find(members, name).map(|member| &member.facts.unset) {
        Some(Unset::Default(default)) => Some(default),
        _ => None,
    };
    let actual = object.get(name).and_then(present).or(default).filter(|value| value.is_known()).map(json::to_text);
    !values.iter().any(|value| Some(&**value) == actual.as_deref().map(|text| text.trim_matches('"')))
}

/// A required argument cannot be null, even where the provider pays it no heed.
fn ignored(member: &Member) -> Value {
    match (member.computed, member.required) {
        (true, _) => member.unknown(),
        (false, true) => member.zero(),
        (false, false) => member.null(),
    }
}
