//! Plans a resource whose provider we have no mock of, from its arguments alone.

use std::rc::Rc;

use planpad_language::cause::Origin;
use planpad_language::cloud::INVENTED_ID;
use planpad_language::config::IgnoreChanges;
use planpad_language::eval::Context;
use planpad_language::schema::{Attribute, Block, NestedBlock, Schema, Trust};
use planpad_language::value::{PathStep, Type, Value, convert, json};

/// What a piece of the configuration is, which decides what it means to leave something out of it.
#[derive(Clone, Copy)]
enum Part<'a> {
    /// Of an object that holds only what was once written. Whatever is left out has been removed.
    Whole,
    /// A block. The provider may have filled in what is left out.
    Block(&'a Block),
    /// The nested blocks of one name.
    Blocks(&'a Block),
    /// The value of an argument. A key that is left out of a map has been removed.
    Argument,
}

/// A new object is its arguments and an unknown `id`. An existing one is its prior self with the arguments laid over.
///
/// `written` is the schema that was guessed from the block's text.
pub fn plan(cx: &Context, written: &Block, prior: &Value, config: &Value) -> Value {
    if prior.is_null() {
        return Value::object([("id".into(), Value::unknown(Type::String))].into_iter().chain(entries(config)));
    }
    match prior.get("id").filter(|id| id.as_str().is_some_and(|id| id.starts_with(INVENTED_ID))) {
        // Planpad made this object, so no provider has filled in anything but the id.
        Some(id) => {
            let config = Value::object([("id".into(), id.clone())].into_iter().chain(entries(config)));
            overlay(cx, prior, &config, Part::Whole)
        }
        None => overlay(cx, prior, config, Part::Block(written)),
    }
}

/// A schema that fits both sides of the change, and the sides made to fit it.
pub fn finish(written: &Rc<Schema>, before: Value, after: Value) -> (Rc<Schema>, Value, Value) {
    let schema = |block| Rc::new(Schema { version: 0, block, trust: Trust::NoSchema });
    if before.is_null() {
        let mut block = copy(&written.block);
        if block.attribute("id").is_none() {
            block.attributes.push(Attribute { computed: true, ..Attribute::new("id", Type::String) });
        }
        return (schema(Block::new(block.attributes, block.blocks)), before, after);
    }
    // A diff walks one schema over both sides, so each gets a null for whatever only the other has.
    let padded = |side: &Value, other: &Value| {
        let nulls = entries(other).map(|(name, _)| (name, Value::null(Type::Dynamic)));
        Value::object(nulls.chain(entries(side)))
    };
    let (before, after) = (padded(&before, &after), padded(&after, &before));
    (schema(Block::guess(&after)), before, after)
}

fn copy(block: &Block) -> Block {
    let attributes = block
        .attributes
        .iter()
        .map(|attribute| Attribute { optional: true, ..Attribute::new(&attribute.name, Type::Dynamic) });
    let blocks = block.blocks.iter().map(|nested| NestedBlock {
        name: nested.name.clone(),
        block: copy(&nested.block),
        ..*nested
    });
    Block::new(attributes.collect(), blocks.collect())
}

/// `config` after `ignore_changes`. With no schema, a path may lead through names that the configuration lacks.
pub fn ignoring(rule: &IgnoreChanges, prior: &Value, config: &Value) -> Value {
    match rule {
        _ if prior.is_null() => config.clone(),
        IgnoreChanges::All => prior.clone(),
        IgnoreChanges::Paths(paths) => paths.iter().fold(config.clone(), |value, (_, path)| keep(path, prior, &value)),
    }
}

/// `config` with the prior value at `path`.
fn keep(path: &[PathStep], prior: &Value, config: &Value) -> Value {
    let Some((step, rest)) = path.split_first() else { return prior.clone() };
    let null = Value::null(Type::Dynamic);
    match step {
        PathStep::Attribute(name) | PathStep::Key(name) if config.is_null() || config.as_mapping().is_some() => {
            let kept = keep(rest, prior.get(name).unwrap_or(&null), config.get(name).unwrap_or(&null));
            if kept.is_null() && config.get(name).is_none() {
                return config.clone();
            }
            let others = entries(config).filter(|(other, _)| other != name);
            Value::object(others.chain([(name.clone(), kept)])).marked(config.marks())
        }
        PathStep::Index(at) => match (prior.as_sequence().and_then(|old| old.items().get(*at)), config.as_sequence()) {
            (Some(old), Some(new)) if *at < new.items().len() => {
                let mut items = new.items().to_vec();
                items[*at] = keep(rest, old, &items[*at]);
                Value::tuple(items).marked(config.marks())
            }
            _ => config.clone(),
        },
        _ => config.clone(),
    }
}

/// Keeps the prior value wherever the provider could well have stored the written one in that form.
fn overlay(cx: &Context, prior: &Value, config: &Value, part: Part) -> Value {
    let origin = config.cause().and_then(|cause| cx.causes.root(cause));
    if matches!(origin, Some((Origin::NoSchema(_) | Origin::RemoteModule(_), _))) {
        // Only Planpad cannot know this value. Calling it a change would be a guess.
        return prior.clone();
    }
    if config.is_null() {
        // No blocks of a name are stored as an empty list, which says the same as null.
        let has_content = !prior.is_null() && prior.as_sequence().is_none_or(|old| !old.items().is_empty());
        return if matches!(part, Part::Whole) && has_content { config.clone() } else { prior.clone() };
    }
    match (prior.as_sequence(), config.as_sequence()) {
        _ if prior.as_mapping().is_some() && config.as_mapping().is_some() => overlay_entries(cx, prior, config, part),
        (Some(old), Some(new)) if old.items().len() == new.items().len() => {
            let items = old.items().iter().zip(new.items());
            Value::tuple(items.map(|(prior, value)| overlay(cx, prior, value, part.element())).collect())
        }
        // The real schema would have converted it, so `"80"` is no change from a stored `80`.
        _ if prior.ty().is_primitive() && config.is_known() => convert(config, &prior.ty()).unwrap_or(config.clone()),
        // A state holds JSON, which does not tell a list from a tuple, or a map from an object.
        _ if config.is_wholly_known() && json::to_text(config) == json::to_text(prior) => prior.clone(),
        _ => config.clone(),
    }
}

fn overlay_entries(cx: &Context, prior: &Value, config: &Value, part: Part) -> Value {
    let removes_unmentioned = match part {
        Part::Whole | Part::Blocks(_) => true,
        Part::Block(_) => false,
        // A state does not tell a map from an object with computed attributes, but only a map is all of one type.
        Part::Argument => Value::common_type(prior.children()).is_some(),
    };
    let null = Value::null(Type::Dynamic);
    let old = entries(prior).filter_map(|(name, old)| {
        let planned = match config.get(&name).filter(|value| !value.is_null()) {
            Some(value) => overlay(cx, &old, value, part.member(&name)),
            None if removes_unmentioned => overlay(cx, &old, &null, Part::Whole),
            None => old.clone(),
        };
        // A key that has lost its value goes. One that was null all along stays, or it would look like a change.
        (old.is_null() || !planned.is_null()).then_some((name, planned))
    });
    let added = entries(config).filter(|(name, value)| prior.get(name).is_none() && !value.is_null());
    Value::object(old.chain(added))
}

impl<'a> Part<'a> {
    fn element(self) -> Part<'a> {
        match self {
            Part::Blocks(block) => Part::Block(block),
            other => other,
        }
    }

    fn member(self, name: &str) -> Part<'a> {
        match self {
            Part::Block(block) => block.block(name).map_or(Part::Argument, |nested| Part::Blocks(&nested.block)),
            other => other.element(),
        }
    }
}

/// Those of a map or an object. Anything else has none.
fn entries(value: &Value) -> impl Iterator<Item = (Rc<str>, Value)> {
    value.as_mapping().into_iter().flat_map(|mapping| mapping.iter()).map(|(name, value)| (name.clone(), value.clone()))
}
