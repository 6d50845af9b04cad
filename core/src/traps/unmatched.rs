//! An address in `-target`, `-exclude`, `-replace` or a `moved` block that matches nothing.
//!
//! A `moved` block that finds nothing to move is normal once it has been applied, and in a new workspace. It is
//! reported only where its `to` leads nowhere, or where the plan creates what it was meant to bring.

use super::{Trials, current_changes, draft};
use crate::address::{Address, InstanceKey, ModuleInstance, ResourceInstance};
use crate::config::{Child, Config, ModuleId, Moved};
use crate::diagnostic::{Diagnostic, closest};
use crate::graph::{Kind, find_module};
use crate::moves::Statement;
use crate::plan::{Action, Change, Planner};
use crate::syntax::Shape;
use crate::walk::{FrameId, Status};

pub fn flags(planner: &Planner, advice: &mut Vec<Diagnostic>) {
    let options = &planner.options;
    let replaced: Vec<_> = options.replace.iter().map(address_of).collect();
    let given = [
        ("target", &options.targets, "so it adds nothing to the plan"),
        ("exclude", &options.excludes, "so it leaves nothing out"),
        ("replace", &replaced, "so nothing is replaced for it"),
    ];
    for (flag, addresses, effect) in given {
        for address in addresses {
            let is_stored = planner.previous.instances.keys().any(|stored| address.contains(stored));
            if is_stored || may_be_declared(planner, 0, address, 0) {
                continue;
            }
            let found = Diagnostic::advice(None, format!("The -{flag} address matches nothing"))
                .detail(format!("Neither the configuration nor the state has an instance at `{address}`, {effect}."));
            advice.push(match meant(planner, address) {
                Some(meant) => found.hint(format!("Did you mean `-{flag}={meant}`?")),
                None => found,
            });
        }
    }
}

/// Gives the addresses whose destroy or create the advice accounts for.
pub fn moves(trials: &mut Trials, advice: &mut Vec<Diagnostic>) -> Vec<ResourceInstance> {
    let planner = trials.planner;
    let config = &planner.walk.program.config;
    let mut explained = Vec::new();
    for (module, own) in config.modules.iter().enumerate().filter(|(_, own)| !own.is_remote) {
        if own.module.moved.is_empty() {
            continue;
        }
        let doing = |action| current_changes(planner).filter(move |change| change.action == action);
        let is_inside = |change: &&Change| change.address.module.path().0.starts_with(&own.path.0);
        let [created, deleted]: [Vec<_>; 2] =
            [Action::Create, Action::Delete].map(|action| doing(action).filter(is_inside).collect());
        for moved in &own.module.moved {
            let back = Statement::new(own.path.clone(), &moved.to, &moved.from, moved.header);
            let is_at_end = |address: &ResourceInstance| back.destination(address).is_some();
            let lost: Vec<_> =
                deleted.iter().filter(|own| own.moved_from.is_some() && is_at_end(&own.address)).collect();
            let is_new =
                created.iter().any(|own| is_at_end(&own.address)) && !planner.previous.instances.keys().any(is_at_end);
            let alike = |changes: &[&Change], end: &Address| -> Vec<Address> {
                changes.iter().filter_map(|change| shaped_like(end, &change.address, own.path.0.len())).collect()
            };
            let (end, candidates, detail) = if !has_block(config, module, &moved.to) && !moves_on(config, moved) {
                let effect = if lost.is_empty() { "nothing can move there" } else { "what moves there is destroyed" };
                let mut candidates = alike(&created, &moved.to);
                if lost.is_empty() {
                    let names = candidates.iter().map(Address::to_string);
                    let near = closest(&moved.to.to_string(), names);
                    candidates.retain(|own| Some(own.to_string()) == near);
                }
                ("to", candidates, format!("The configuration does not declare `{}`, so {effect}.", moved.to))
            } else if !lost.is_empty() {
                let mut candidates = alike(&created, &moved.to);
                candidates.retain(|own| without_keys(own) == without_keys(&moved.to));
                if candidates.is_empty() || !moved.to.has_keys() {
                    continue;
                }
                ("to", candidates, format!("There is no instance `{}`, so what moves there is destroyed.", moved.to))
            } else if is_new {
                let candidates = alike(&deleted, &moved.from);
                // Inside a module, or with `count`, a block that was switched off until now looks just the same.
                let is_plain = module == 0 && is_single(config, &moved.to) && !planner.previous.instances.is_empty();
                if candidates.is_empty() && !is_plain {
                    continue;
                }
                let detail = format!("The state has nothing at `{}`, so `{}` is created anew.", moved.from, moved.to);
                ("from", candidates, detail)
            } else {
                continue;
            };
            explained.extend(lost.iter().map(|change| change.address.clone()));
            explained.extend(created.iter().map(|change| change.address.clone()).filter(is_at_end));
            advice.extend(advise(trials, moved, end, &candidates, detail));
        }
    }
    explained
}

fn advise(trials: &mut Trials, moved: &Moved, end: &str, candidates: &[Address], detail: String) -> Option<Diagnostic> {
    let block = draft::block_at(trials.sources(), moved.header);
    let shape = Shape { attributes: &[end], ..Shape::default() };
    let content = block.map(|block| block.body.partial_content(shape, &mut Vec::new()).0).unwrap_or_default();
    let span = content.attribute(end).map_or(moved.header, |attribute| attribute.value.span);
    let advice = Diagnostic::advice(span, "The moved address matches nothing").detail(detail);
    let written = if end == "to" { &moved.to } else { &moved.from }.to_string();
    let names = candidates.iter().map(Address::to_string);
    let Some(meant) = names.min_by_key(|name| strsim::osa_distance(name, &written)) else {
        return Some(advice.hint("Correct the address, or delete the block if it has served its purpose."));
    };
    let edits = vec![(span, meant.clone())];
    let destroyed = current_changes(trials.planner).filter(|change| super::destroys(change)).count();
    let helps = trials.plan_after(&edits).is_some_and(|after| trials.lost_in(&after).len() < destroyed.max(1));
    Some(if helps {
        advice.hint(format!("Did you mean `{meant}`?")).fix(format!("Change to `{meant}`"), edits)
    } else {
        advice
    })
}

fn address_of(instance: &ResourceInstance) -> Address {
    Address { module: instance.module.clone(), resource: Some((instance.resource.clone(), instance.key.clone())) }
}

fn without_keys(address: &Address) -> Address {
    let steps = address.module.0.iter().map(|(name, _)| (name.clone(), InstanceKey::None));
    let resource = address.resource.clone().map(|(resource, _)| (resource, InstanceKey::None));
    Address { module: ModuleInstance(steps.collect()), resource }
}

/// `instance`, seen from a module at `depth`, as an address of the same kind as `end`.
fn shaped_like(end: &Address, instance: &ResourceInstance, depth: usize) -> Option<Address> {
    let mut steps = instance.module.0.get(depth..)?.to_vec();
    let keep = |key: &InstanceKey, like: &InstanceKey| if *like == InstanceKey::None { like } else { key }.clone();
    let resource = match &end.resource {
        Some((resource, _)) if resource.type_name != instance.resource.type_name => return None,
        Some((_, like)) => Some((instance.resource.clone(), keep(&instance.key, like))),
        None => {
            steps.truncate(end.module.0.len());
            let last = steps.last_mut()?;
            last.1 = keep(&last.1, &end.module.0.last()?.1);
            None
        }
    };
    Some(Address { module: ModuleInstance(steps.into()), resource })
}

/// A module whose files are missing may have any block.
fn has_block(config: &Config, module: ModuleId, address: &Address) -> bool {
    let path = [&*config.modules[module].path.0, &*address.module.path().0].concat();
    match (find_module(config, &path), &address.resource) {
        (Ok(found), Some((resource, _))) => config.modules[found].module.resources.contains_key(resource),
        (Ok(_), None) => true,
        (Err((_, call)), _) => call.is_some(),
    }
}

fn is_single(config: &Config, address: &Address) -> bool {
    let root = &config.modules[0].module;
    let repetition = match (&*address.module.0, &address.resource) {
        ([], Some((resource, _))) => root.resources.get(resource).map(|block| &block.repetition),
        ([(name, _)], None) => root.calls.get(name).map(|call| &call.repetition),
        _ => None,
    };
    repetition.is_some_and(|repetition| repetition.expression().is_none())
}

/// Whether another `moved` block, or a `removed` block, may take over where this one ends. Names alone decide,
/// because each block sees addresses from its own module.
fn moves_on(config: &Config, moved: &Moved) -> bool {
    let to = &moved.to;
    let takes_over = |from: &Address| match (&from.resource, from.module.0.last()) {
        (Some((resource, _)), _) if to.resource.as_ref().is_some_and(|own| own.0 == *resource) => true,
        (None, Some((name, _))) => to.module.0.iter().any(|step| step.0 == *name),
        (_, _) => to.resource.is_none() && from.module.path().0.starts_with(&to.module.path().0),
    };
    config.modules.iter().any(|own| {
        let others = own.module.moved.iter().filter(|other| other.header != moved.header).map(|other| &other.from);
        others.chain(own.module.removed.iter().map(|removed| &removed.from)).any(takes_over)
    })
}

/// Whether the steps of `address` from `depth` on can match in `frame`. What was not planned can.
fn may_be_declared(planner: &Planner, frame: FrameId, address: &Address, depth: usize) -> bool {
    let (walk, module) = (&planner.walk, planner.walk.frames[frame].module);
    let (graph, own) = (&walk.program.graph, &walk.program.config.modules[module]);
    let Some((name, key)) = address.module.0.get(depth) else {
        let Some((resource, key)) = &address.resource else { return true };
        return own.module.resources.get_index_of(resource).is_some_and(|index| {
            let instances = planner.expansions.get(&(graph.node(module, Kind::Resource, index), frame));
            instances.is_none_or(|all| all.iter().any(|each| *key == InstanceKey::None || each.key == *key))
        });
    };
    let Some(call) = own.module.calls.get_index_of(name) else { return false };
    if walk.status[graph.node(module, Kind::Call, call)] != Status::Done || own.children[call] == Child::Absent {
        return has_block(&walk.program.config, 0, address);
    }
    let takes_any = *key == InstanceKey::None && depth + 1 == address.module.0.len() && address.resource.is_none();
    let mut children =
        walk.frames[frame].children[call].iter().filter(|&&child| takes_any || walk.frames[child].each.key == *key);
    children.any(|&child| may_be_declared(planner, child, address, depth + 1))
}

/// An address that exists, and differs from `address` by its keys, its module or a slip.
fn meant(planner: &Planner, address: &Address) -> Option<String> {
    let (graph, config) = (&planner.walk.program.graph, &planner.walk.program.config);
    let planned = planner.plan.changes.iter().map(|change| &change.address).chain(planner.previous.instances.keys());
    let mut instances: Vec<_> = planned.map(address_of).collect();
    instances
        .extend(planner.walk.frames[1..].iter().map(|frame| Address { module: frame.address.clone(), resource: None }));
    let written = address.to_string();
    let same_block = instances.iter().filter(|own| without_keys(own) == without_keys(address));
    let by_key = same_block.map(Address::to_string).min_by_key(|name| strsim::osa_distance(name, &written));
    let blocks: Vec<_> = graph.resources().map(|id| graph.config_resource(config, id)).collect();
    let names =
        blocks.iter().map(ToString::to_string).chain(config.modules[1..].iter().map(|own| own.path.to_string()));
    let names = names.chain(instances.iter().map(Address::to_string));
    let elsewhere = || {
        let mut same_name =
            blocks.iter().filter(|block| address.resource.as_ref().is_some_and(|own| own.0 == block.resource));
        same_name.find(|block| block.module != address.module.path()).map(ToString::to_string)
    };
    by_key.or_else(elsewhere).or_else(|| closest(&written, names))
}
