//! Plans as the legacy SDK does, which works on flat strings and so cannot tell null from empty.
//!
//! Invariant: a difference that the SDK cannot see is no change, although it shows in a plan that has other changes.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::schema::{Nesting, edit_attributes, edit_owned};
use planpad_language::value::{Type, Value, json};

use super::formula::{Frame, Sides, readable};
use super::{inherited, spelling};
use crate::model::meaning::Meaning;
use crate::model::{Member, find};
use crate::object::{is_empty, is_zero, present, unrefined};
use crate::provider::Context;
use crate::table::Unset;

/// The planned object, and whether the SDK sees a change in it.
pub fn draft(cx: Context, prior: Option<&Value>, config: &Value) -> (Value, bool) {
    let mut diff = Diff { cx, is_create: prior.is_none(), is_changed: false };
    let members = &cx.kind.members;
    let value = diff.object(&Frame::top(members, sides(prior, config)), Place::Plain);
    // Only a first pass can tell that something changes, and only then do the volatile members become unknown.
    if diff.is_changed && prior.is_some() && cx.kind.has_volatile {
        let config = with_volatile_unknown(members, config);
        return (diff.object(&Frame::top(members, sides(prior, &config)), Place::Plain), true);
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

/// Whether the two differ only in having null for a zero. The SDK then plans no change at all.
pub fn is_equivalent(prior: &Value, planned: &Value) -> bool {
    let is_nothing = |value: &Value| value.is_null() || is_zero(value);
    if prior.same(planned) || is_nothing(prior) && is_nothing(planned) {
        return true;
    }
    let (old, new) = (prior.children(), planned.children());
    let keys = |value: &Value| value.as_mapping().map(|mapping| mapping.keys().clone());
    let is_paired = |item: &Value, others: &[Value]| others.iter().any(|other| is_equivalent(item, other));
    match planned.ty() {
        _ if old.is_empty() || old.len() != new.len() || keys(prior) != keys(planned) => false,
        Type::Set(_) if old.len() <= FEW_ELEMENTS => {
            old.iter().all(|item| is_paired(item, new)) && new.iter().all(|item| is_paired(item, old))
        }
        _ => old.iter().zip(new).all(|(old, new)| is_equivalent(old, new)),
    }
}

/// The SDK stores a value for every member of a nested block.
pub fn with_zeros(members: &[Member], object: Value, is_nested: bool) -> Value {
    edit_owned(object, |name, value| {
        if !is_nested && value.children().is_empty() {
            return None;
        }
        let member = find(members, name).filter(|member| !member.write_only)?;
        match member.nesting {
            _ if value.is_null() => is_nested.then(|| member.zero()),
            Some(nesting @ (Nesting::List | Nesting::Set)) => {
                Some(nesting.map_objects(value, |element| with_zeros(&member.inner, element.clone(), true)))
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
    /// `frame` has a configuration.
    fn object(&mut self, frame: &Frame, place: Place) -> Value {
        let (members, Sides { prior, config, .. }) = (frame.members, frame.sides);
        let Some(written) = config.and_then(Value::as_mapping) else {
            // The block is unknown as a whole, so there are no members to compare.
            return self.change(config.map_or_else(|| Value::null(Type::Dynamic), unrefined));
        };
        let values = members.iter().zip(written.values()).enumerate().map(|(at, (member, given))| {
            // Reading a state, the SDK gives every member of a nested block a value.
            let zero = prior.filter(|_| frame.outer.is_some()).map(|_| member.zero());
            let before = prior.and_then(|object| object.children().get(at)).and_then(present);
            let before = before.or(zero.as_ref().and_then(present));
            if let Some(((name, values), config)) = member.only_with.as_ref().zip(config)
                && rules_out(members, config, name, values)
            {
                // The member counts only for some values of a sibling. For any other, the provider pays it no heed.
                return before.cloned().unwrap_or_else(|| ignored(member));
            }
            let respelled = spelling::as_stored(frame, member, before, given);
            self.unless_same(frame, member, before, respelled.as_ref().unwrap_or(given), place)
        });
        Value::object_of(written.keys().clone(), values.collect())
    }

    /// Plans a member, and drops the change if one of its `same-if` rules holds.
    fn unless_same(
        &mut self,
        frame: &Frame,
        member: &Member,
        prior: Option<&Value>,
        config: &Value,
        place: Place,
    ) -> Value {
        if member.plan_rules.same_if.is_empty() || !config.is_wholly_known() {
            return self.member(frame, member, prior, config, place);
        }
        // Plan it on the side first: a change that the provider suppresses must not mark the whole object as changed.
        let mut trial = Diff { is_changed: false, ..*self };
        let planned = trial.member(frame, member, prior, config, place);
        if !trial.is_changed {
            return planned;
        }
        let (old, new) = (readable(member, prior), readable(member, Some(&planned)));
        match prior {
            _ if !member.plan_rules.same_if.iter().any(|rule| rule.holds(frame.about(&old, &new))) => {
                self.change(planned)
            }
            Some(prior) => prior.clone(),
            None if member.is_block && !member.computed => member.zero(),
            None if self.is_create => ignored(member),
            None => member.null(),
        }
    }

    fn member(&mut self, frame: &Frame, member: &Member, prior: Option<&Value>, config: &Value, place: Place) -> Value {
        match member.nesting {
            _ if member.write_only => member.null(),
            // Only `timeouts` is nested so, and it is no part of the diff.
            Some(Nesting::Single | Nesting::Group) => unrefined(config),
            _ if !config.is_known() => self.change(config.unknown_as(member.ty.clone())),
            _ if !member.ty.is_collection() => self.primitive(member, prior, config, place),
            _ if config.children().is_empty() => match spelling::staying_block(frame, member, prior) {
                Some(block) => self.list(frame, member, prior, &[block], place),
                None => self.nothing(member, prior, config, place),
            },
            Some(Nesting::Set) => self.set(frame, member, prior, config, place),
            Some(_) => self.list(frame, member, prior, config.children(), place),
            None => self.collection(member, prior, config),
        }
    }

    fn list(&mut self, frame: &Frame, member: &Member, prior: Option<&Value>, blocks: &[Value], place: Place) -> Value {
        // Blocks are paired by position, so one that is inserted changes all those after it.
        let before = prior.map_or(&[][..], Value::children);
        self.is_changed |= before.len() != blocks.len();
        let planned = |(at, block)| self.object(&frame.inner(member, sides(before.get(at), block)), place);
        member.collect(blocks.iter().enumerate().map(planned).collect())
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
        // What the configuration asks for, if anything. For a computed member, the SDK reads `""` as left out.
        let wanted = match (present(config).filter(|value| !(member.computed && is_empty(value))), &member.facts.unset)
        {
            (Some(written), _) => Some(member.meaning.rewrite(written)),
            (None, Unset::Default(_)) if member.computed && prior.is_some_and(|value| !is_empty(value)) => None,
            (None, Unset::Default(default)) => Some(default.clone()).filter(|value| !is_empty(value)),
            (None, _) => inherited(self.cx, member, prior),
        };
        match (prior, wanted) {
            (Some(prior), Some(wanted)) if member.meaning.same(prior, &wanted) => prior.clone(),
            // From null to `""` is no change in flat strings, so this is planned without being counted.
            (None, Some(wanted)) if is_empty(&wanted) => wanted,
            (_, Some(wanted)) => self.change(wanted),
            (Some(prior), None) if member.computed && place == Place::KeptElement && is_empty(prior) => {
                member.unknown()
            }
            // Leaving out an optional and computed argument keeps its value, and does not reset it.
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
            // A flat map has no way to hold a null, so such an entry is as good as left out.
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

    fn set(&mut self, frame: &Frame, member: &Member, prior: Option<&Value>, config: &Value, place: Place) -> Value {
        let before = prior.map_or(&[][..], Value::children);
        // Only elements with one key can be partners, which spares a large set from trying every pair.
        let key =
            |element: &Value| if before.len() > FEW_ELEMENTS { key_of(&member.inner, element) } else { String::new() };
        let mut candidates: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        before.iter().enumerate().for_each(|(at, element)| candidates.entry(key(element)).or_default().push(at));
        // The SDK knows an element by a hash of its content, so it has a partner only if planning it finds no change.
        let partner = |element: &Value| {
            candidates.get(&key(element))?.iter().copied().find(|&at| {
                let mut trial = Diff { cx: self.cx, is_create: false, is_changed: false };
                trial.object(&frame.inner(member, sides(before.get(at), element)), Place::Trial);
                !trial.is_changed
            })
        };
        let partners: Vec<_> = config.children().iter().map(partner).collect();
        let mut is_continued = vec![false; before.len()];
        partners.iter().flatten().for_each(|&at| is_continued[at] = true);
        let is_same = !partners.contains(&None) && !is_continued.contains(&false);
        if let Some(prior) = prior.filter(|_| is_same) {
            return prior.map_children(|element| with_zeros(&member.inner, element.clone(), true));
        }
        self.is_changed = true;
        // A trial wants only to know that something changes, so nested sets are not planned.
        if place == Place::Trial {
            return member.null();
        }
        let elements = config.children().iter().zip(partners).map(|(element, partner)| match partner {
            Some(at) => self.object(&frame.inner(member, sides(before.get(at), element)), Place::KeptElement),
            None => self.object(&frame.inner(member, sides(None, element)), Place::NewElement),
        });
        member.collect(elements.collect())
    }

    fn change(&mut self, value: Value) -> Value {
        self.is_changed = true;
        value
    }
}

fn sides<'a>(prior: Option<&'a Value>, config: &'a Value) -> Sides<'a> {
    Sides { prior, config: Some(config), planned: None }
}

/// The members of a set's element in which any difference is a change, as text.
fn key_of(members: &[Member], element: &Value) -> String {
    let is_plain = |member: &Member| {
        let has_rule =
            member.computed || member.kept || member.write_only || member.idle.is_some() || member.only_with.is_some();
        !has_rule
            && !member.plan_rules.can_ignore()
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
