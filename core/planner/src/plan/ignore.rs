//! `ignore_changes`: puts parts of the prior object in place of what the configuration says.

use planpad_language::config::IgnoreChanges;
use planpad_language::schema::{Block, edit_attributes};
use planpad_language::value::{PathStep, Type, Value};

/// `config` with the prior values in the places that `rule` names. A new object has nothing to keep.
pub fn apply(rule: &IgnoreChanges, schema: &Block, prior: &Value, config: &Value) -> Value {
    match rule {
        _ if prior.is_null() => config.clone(),
        IgnoreChanges::All => without_computed(schema, prior),
        IgnoreChanges::Paths(paths) => paths.iter().fold(config.clone(), |value, (_, path)| keep(path, prior, &value)),
    }
}

/// The fuel to apply `rule`: each path rebuilds the collections that it passes through.
pub fn cost(rule: &IgnoreChanges, config: &Value) -> usize {
    let IgnoreChanges::Paths(paths) = rule else { return 0 };
    let passed = |path: &[PathStep]| {
        (0..path.len()).filter_map(|length| config.at(&path[..length])).map(|part| part.children().len()).sum::<usize>()
    };
    paths.iter().map(|(_, path)| 1 + passed(path)).fold(0, usize::saturating_add)
}

/// Applies `rule` again to the plan of a legacy SDK provider, which may have changed what was ignored.
pub fn after_legacy_plan(rule: &IgnoreChanges, prior: &Value, planned: &Value) -> Value {
    match rule {
        IgnoreChanges::All if !prior.is_null() => prior.clone(),
        _ => apply(rule, &Block::default(), prior, planned),
    }
}

/// The prior object as it could have been written.
fn without_computed(schema: &Block, prior: &Value) -> Value {
    edit_attributes(prior, |name, value| match (schema.attribute(name), schema.nested(name)) {
        (Some(attribute), _) if attribute.computed && !attribute.optional => Some(Value::null(value.ty())),
        (_, Some((nesting, block))) => Some(nesting.map_objects(value, |object| without_computed(block, object))),
        _ => None,
    })
}

/// A path that either side lacks ignores nothing, except that a map's last key may be missing on either side.
fn keep(path: &[PathStep], prior: &Value, config: &Value) -> Value {
    let (step, rest) = match path {
        [] if config.is_known() || !matches!(config.ty(), Type::Map(_)) => return prior.clone(),
        // OpenTofu leaves a map alone while it is unknown as a whole.
        [] => return config.clone(),
        [PathStep::Key(key)] => return keep_key(key, prior, config),
        [step, rest @ ..] => (step, rest),
    };
    let is_reachable = |value: &Value| value.at_exactly(&path[..1]).is_some();
    match (prior.position_of(step), config.position_of(step)) {
        (Some(old), Some(new)) if is_reachable(prior) && is_reachable(config) => {
            let mut children = config.children().to_vec();
            // A mark on the whole prior collection must go with the part that is taken out of it.
            children[new] = keep(rest, &prior.children()[old].clone().marked(prior.marks()), &children[new]);
            // A collection's elements must share a type, so a prior value of another type cannot be put in.
            if config.ty().is_collection() && Value::common_type(&children).is_none() {
                config.clone()
            } else {
                config.with_children(children)
            }
        }
        _ => config.clone(),
    }
}

/// The map `config` with `key` as `prior` has it. So if `prior` lacks the key, the result does too.
fn keep_key(key: &str, prior: &Value, config: &Value) -> Value {
    let Type::Map(element) = config.ty() else {
        // On anything but a map, OpenTofu drops the key and ignores the whole value.
        return prior.clone();
    };
    let written = config.as_mapping().into_iter().flat_map(|mapping| mapping.iter());
    let others = written.filter(|(name, _)| &***name != key).map(|(name, value)| (name.clone(), value.clone()));
    let kept = prior.get(key).map(|value| (key.into(), value.clone()));
    let entries: Vec<_> = others.chain(kept).collect();
    let values: Vec<_> = entries.iter().map(|(_, value)| value.clone()).collect();
    match Value::common_type(&values) {
        _ if !config.is_known() || entries.is_empty() && config.is_null() => config.clone(),
        Some(ty) => {
            Value::map(if ty.is_dynamic() { Type::clone(&element) } else { ty }, entries).marked(config.marks())
        }
        None => config.clone(),
    }
}
