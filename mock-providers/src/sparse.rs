//! Completes an object that was written into the pretend cloud by hand. What it leaves out comes here as unknown.
//!
//! Invariant: what the object states stays as it is, and nothing stays unknown.

use planpad_language::provider::Sparse;
use planpad_language::schema::{Nesting, edit_attributes};
use planpad_language::value::{PathStep, Type, Value};

use crate::invent::is_read_back;
use crate::model::{Kind, Member, find};
use crate::object::{is_zero, present};
use crate::plan::sdk::with_zeros;
use crate::plan::{is_written, plan};
use crate::provider::Context;
use crate::table::Unset;

/// The object as if it had been created from what it states. `create` fills in the unknowns of a planned object.
pub fn imported(cx: Context, sparse: Sparse, create: &dyn Fn(&Value) -> Value) -> Value {
    if sparse.found.is_wholly_known() {
        return sparse.found.clone();
    }
    let stated = with_parts_of(cx, "id", sparse.found.clone());
    let created_from = |arguments: &Value| {
        let arguments = cx.kind.schema.block.with_absent_blocks(&arguments.unknown_as_null());
        let planned = plan(cx, &Value::null(arguments.ty()), &arguments).value;
        create(&edit_attributes(&planned, |name, _| stated.get(name).filter(|value| value.is_wholly_known()).cloned()))
    };
    let guess = created_from(&stated);
    let Some(config) = sparse.config else { return without_invented_arguments(cx, &stated, &guess) };

    // A value that we made up must not be why the object is replaced, so there the configuration is believed.
    let replace_paths = plan(cx, &guess, config).replace_paths;
    let arguments = edit_attributes(&stated, |name, value| {
        let member = find(&cx.kind.members, name).filter(|_| !value.is_known())?;
        let is_needed = member.required || cx.kind.schema.block.block(name).is_some_and(|block| block.min_items > 0);
        let replaces = replace_paths.iter().any(|path| path.first() == Some(&PathStep::Attribute(name.clone())));
        let written = config.get(name).filter(|written| written.is_wholly_known() && is_written(member, written))?;
        (is_needed || replaces).then(|| written.clone())
    });
    if arguments.same(&stated) { guess } else { created_from(&arguments) }
}

/// The object that the state knows as `prior`. What the cloud decides stays, and an argument has its default.
pub fn refreshed(cx: Context, prior: &Value, found: &Value) -> Value {
    if found.is_wholly_known() {
        return found.clone();
    }
    let object = refilled(&cx.kind.members, Some(prior), found);
    if cx.kind.sdk { with_zeros(&cx.kind.members, object, false) } else { object }
}

/// A create leaves a collection null that the configuration left out, and the legacy SDK then reads it as empty.
pub fn with_empty_collections(kind: &Kind, object: &Value) -> Value {
    edit_attributes(object, |name, value| {
        let member = Some(name).filter(|_| kind.sdk && value.is_null()).and_then(|name| find(&kind.members, name))?;
        // A computed one is null only in an import that has declined to make it up.
        (member.ty.is_collection() && !member.computed && is_read_back(member)).then(|| member.zero())
    })
}

/// For a block that is to be generated: made-up arguments would only clutter it, and many conflict with each other.
fn without_invented_arguments(cx: Context, stated: &Value, guess: &Value) -> Value {
    edit_attributes(guess, |name, _| {
        let (member, value) = (find(&cx.kind.members, name)?, stated.get(name)?);
        match member.facts.unset {
            _ if value.is_known() => Some(value.unknown_as_null()),
            Unset::Unknown if member.configurable => Some(if member.is_block { member.zero() } else { member.null() }),
            _ => None,
        }
    })
}

fn refilled(members: &[Member], prior: Option<&Value>, found: &Value) -> Value {
    edit_attributes(found, |name, value| {
        let member = find(members, name).filter(|_| !value.is_wholly_known())?;
        let before = prior.and_then(|prior| prior.get(name));
        let inside = |before: Option<&Value>, object: &Value| refilled(&member.inner, before, object);
        Some(match member.nesting {
            _ if !value.is_known() => left_out(member, before),
            None => value.unknown_as_null(),
            Some(Nesting::Single | Nesting::Group) => inside(before.and_then(present), value),
            // An element of a set continues the one that it turns out to agree with.
            Some(Nesting::Set) => value.map_children(|element| {
                let candidates = before.map_or(&[][..], Value::children);
                inside(candidates.iter().find(|old| inside(Some(old), element).same(old)), element)
            }),
            Some(Nesting::List | Nesting::Map) => {
                let partner = |at: usize| before?.at(&[value.step_to(at)]);
                let elements = value.children().iter().enumerate();
                value.with_children(elements.map(|(at, element)| inside(partner(at), element)).collect())
            }
        })
    })
}

fn left_out(member: &Member, before: Option<&Value>) -> Value {
    match (before, &member.facts.unset) {
        (Some(before), _) if before.is_null() || member.required || member.kept => before.clone(),
        (_, Unset::Default(default)) if member.configurable => default.clone(),
        (Some(before), _) if member.computed || is_zero(before) => before.clone(),
        _ if member.is_block => member.zero(),
        _ => member.null(),
    }
}

/// Reads the template of the attribute `name` backwards: a queue's id ends in its name, for example.
fn with_parts_of(cx: Context, name: &str, mut object: Value) -> Value {
    let template = find(&cx.kind.members, name).and_then(|member| member.cloud_rules.template.as_deref());
    // The last of several forms is the usual one.
    let template = template.and_then(|template| template.rsplit("<else>").next());
    let text = object.get(name).and_then(Value::as_shared_str).cloned();
    let parts = template.zip(text.as_deref()).and_then(|(template, text)| parts(template, text));
    for (words, part) in parts.unwrap_or_default() {
        let named = |word: &str| find(&cx.kind.members, word.trim_start_matches("last:"));
        let Some(member) = words.split('|').find_map(named) else { continue };
        // An optional argument may have had no part in the id, and an import looks in the provider's own region.
        let is_always_set = member.required || matches!(member.facts.unset, Unset::Unknown);
        let is_left_out = object.get(&member.name).is_some_and(|value| !value.is_known());
        if is_left_out && is_always_set && member.ty == Type::String {
            let part = if words.starts_with("last:") { part.rsplit('/').next().unwrap_or(part) } else { part };
            object = with_parts_of(cx, &member.name, object.with_attribute(&member.name, Value::string(part)));
        }
    }
    object
}

/// Each `<words>` of `template` with the part of `text` in its place. `None` if the text has another shape.
fn parts<'t>(template: &'t str, text: &'t str) -> Option<Vec<(&'t str, &'t str)>> {
    let mut pieces = template.split('<');
    let mut rest = text.strip_prefix(pieces.next()?)?;
    let mut pieces = pieces.peekable();
    let (mut found, mut follows_word) = (Vec::new(), false);
    while let Some(piece) = pieces.next() {
        let (words, literal) = piece.split_once('>')?;
        let (part, after) = match pieces.peek() {
            None => (rest.strip_suffix(literal)?, ""),
            Some(_) if literal.is_empty() => {
                follows_word = true;
                continue;
            }
            Some(_) => rest.split_once(literal)?,
        };
        // Nothing tells where one word ends and the next starts, unless that is the last part of a path.
        if !part.is_empty() && (!follows_word || words.starts_with("last:")) {
            found.push((words, part));
        }
        (rest, follows_word) = (after, false);
    }
    Some(found)
}
