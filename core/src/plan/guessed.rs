//! Plans a resource whose provider we have no mock of, from its arguments alone.

use std::rc::Rc;

use crate::cause::Origin;
use crate::eval::Context;
use crate::schema::{Attribute, Block, NestedBlock, Schema, Trust};
use crate::value::{Type, Value, convert, json};

/// A new object is its arguments and an unknown `id`. An existing one is its prior self with the arguments laid over.
pub fn plan(cx: &Context, prior: &Value, config: &Value) -> Value {
    if !prior.is_null() {
        return overlay(cx, prior, config);
    }
    let written =
        config.as_mapping().into_iter().flat_map(|own| own.iter()).map(|(name, value)| (name.clone(), value.clone()));
    Value::object([("id".into(), Value::unknown(Type::String))].into_iter().chain(written))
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
    let padded = |own: &Value, other: &Value| {
        let entries = |value: &Value| {
            value
                .as_mapping()
                .map(|own| own.iter().map(|(name, value)| (name.clone(), value.clone())).collect::<Vec<_>>())
        };
        let nulls = entries(other).into_iter().flatten().map(|(name, _)| (name, Value::null(Type::Dynamic)));
        Value::object(nulls.chain(entries(own).into_iter().flatten()))
    };
    let (before, after) = (padded(&before, &after), padded(&after, &before));
    (schema(Block::guess(&after)), before, after)
}

fn copy(block: &Block) -> Block {
    let attributes =
        block.attributes.iter().map(|own| Attribute { optional: true, ..Attribute::new(&own.name, Type::Dynamic) });
    let blocks = block.blocks.iter().map(|own| NestedBlock { name: own.name.clone(), block: copy(&own.block), ..*own });
    Block::new(attributes.collect(), blocks.collect())
}

/// Keeps the prior value wherever the provider could well have stored the written one in that form.
fn overlay(cx: &Context, prior: &Value, config: &Value) -> Value {
    let origin = config.as_unknown().and_then(|unknown| cx.causes.root(unknown.cause));
    if config.is_null() || matches!(origin, Some((Origin::NoSchema(_) | Origin::RemoteModule(_), _))) {
        return prior.clone();
    }
    match (prior.as_mapping(), config.as_mapping(), prior.as_sequence(), config.as_sequence()) {
        (Some(old), Some(new), _, _) => {
            let kept = old.iter().map(|(name, value)| (name.clone(), value.clone()));
            let laid = new.iter().filter_map(|(name, value)| match old.get(name) {
                Some(prior) => Some((name.clone(), overlay(cx, prior, value))),
                None => (!value.is_null()).then(|| (name.clone(), value.clone())),
            });
            Value::object(kept.chain(laid))
        }
        (_, _, Some(old), Some(new)) if old.items().len() == new.items().len() => {
            Value::tuple(old.items().iter().zip(new.items()).map(|(prior, value)| overlay(cx, prior, value)).collect())
        }
        _ if prior.ty().is_primitive() && config.is_known() => convert(config, &prior.ty()).unwrap_or(config.clone()),
        _ if config.is_wholly_known() && json::to_text(config) == json::to_text(prior) => prior.clone(),
        _ => config.clone(),
    }
}
