//! An address in `-target`, `-exclude`, `-replace` or a `moved` block that matches nothing.
//!
//! A `moved` block that finds nothing to move is normal once it has been applied, and in a new workspace. It is
//! reported only where its `to` leads nowhere, or where the plan creates what it was meant to bring.

use std::collections::BTreeSet;
use std::rc::Rc;

use planpad_language::address::{Address, InstanceKey, ModuleInstance, ResourceInstance};
use planpad_language::config::{Child, Config, ModuleId, Moved};
use planpad_language::diagnostic::{Code, Diagnostic, closest};
use planpad_language::limits;
use planpad_language::order::Inserted;
use planpad_language::source::Span;
use planpad_planner::graph::{Kind, find_module};
use planpad_planner::moves::{Statement, matches};
use planpad_planner::plan::{Action, Planner};
use planpad_planner::walk::{FrameId, Status};
use rustc_hash::FxHashMap;

use super::{Trials, current_changes};

/// Adds advice for each `-target`, `-exclude` or `-replace` address that neither the state nor the configuration has.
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
            if is_stored || may_be_declared(planner, FrameId::ROOT, address, 0) {
                continue;
            }
            let found = Diagnostic::advice(None, Code::AddressMatchesNothing.with(&[&flag]))
                .detail(format!("Neither the configuration nor the state has an instance at `{address}`, {effect}."));
            advice.push(match meant(planner, address) {
                Some(meant) => found.hint(format!("Did you mean `-{flag}={meant}`?")),
                None => found,
            });
        }
    }
}

/// Adds advice for each `moved` block that misses. Returns the addresses whose destroy or create that accounts for.
pub fn moves(trials: &mut Trials, advice: &mut Vec<Diagnostic>) -> BTreeSet<ResourceInstance> {
    let planner = trials.planner;
    let modules = &planner.walk.program.config.modules;
    let local_modules = modules.entries().filter(|(_, node)| !node.is_remote);
    let blocks: Vec<_> =
        local_modules.flat_map(|(id, node)| node.module.moved.iter().map(move |moved| (id, moved))).collect();
    let mut explained = BTreeSet::new();
    if blocks.is_empty() {
        return explained;
    }
    // What lies at the `to` of a block is what the opposite move would take.
    let back = |&(id, moved): &(ModuleId, &Moved)| {
        Statement::new(modules[id].path.clone(), &moved.to, &moved.from, moved.header)
    };
    let backs: Vec<_> = blocks.iter().map(back).collect();
    let doing = |action| current_changes(planner).filter(move |change| change.action == action);
    let [created, deleted]: [Vec<_>; 2] =
        [Action::Create, Action::Delete].map(|action| doing(action).map(|change| &change.address).inserted());
    let lost = matches(
        &backs,
        &mut doing(Action::Delete).filter(|change| change.moved_from.is_some()).map(|change| &change.address),
    );
    let new = matches(&backs, &mut created.iter().copied());
    let stored = matches(&backs, &mut planner.previous.instances.keys());
    let starts = &Starts::new(&planner.walk.program.config);
    let misses = blocks.iter().enumerate().filter_map(|(at, &(module, moved))| {
        let (is_lost, is_new) = (!lost[at].is_empty(), !new[at].is_empty() && stored[at].is_empty());
        let arrival = Arrival { planner, starts, module, moved, is_lost, is_new, created: &created, deleted: &deleted };
        Some((at, arrival.miss()?))
    });
    for (at, miss) in misses.take(limits::DIAGNOSTICS) {
        explained.extend(lost[at].iter().chain(&new[at]).map(|&address| address.clone()));
        advice.push(advise(trials, miss));
    }
    explained
}

/// A `moved` block, and what the plan does at its `to`.
struct Arrival<'p> {
    planner: &'p Planner,
    starts: &'p Starts,
    module: ModuleId,
    moved: &'p Moved,
    /// Something that has moved there is destroyed.
    is_lost: bool,
    /// Something is created there, and the state has nothing there.
    is_new: bool,
    /// By the whole plan.
    created: &'p [&'p ResourceInstance],
    deleted: &'p [&'p ResourceInstance],
}

/// The end of a `moved` block that matches nothing.
struct Miss {
    span: Span,
    written: String,
    /// What may have been meant.
    candidates: Vec<Address>,
    detail: String,
}

impl Arrival<'_> {
    fn miss(&self) -> Option<Miss> {
        let (config, Moved { from, to, from_span, to_span, .. }) = (&self.planner.walk.program.config, self.moved);
        if !has_block(config, self.module, to) && !self.starts.moves_on(self.moved) {
            let mut candidates = self.alike(self.created, to);
            if !self.is_lost {
                let near = closest(&to.to_string(), candidates.iter().map(Address::to_string));
                candidates.retain(|candidate| Some(candidate.to_string()) == near);
            }
            let effect = if self.is_lost { "what moves there is destroyed" } else { "nothing can move there" };
            let detail = format!("The configuration does not declare `{to}`, so {effect}.");
            Some(Miss { span: *to_span, written: to.to_string(), candidates, detail })
        } else if self.is_lost {
            let (mut candidates, block) = (to.has_keys().then(|| self.alike(self.created, to))?, without_keys(to));
            candidates.retain(|candidate| without_keys(candidate) == block);
            let detail = format!("There is no instance `{to}`, so what moves there is destroyed.");
            (!candidates.is_empty()).then(|| Miss { span: *to_span, written: to.to_string(), candidates, detail })
        } else {
            let candidates = self.is_new.then(|| self.alike(self.deleted, from))?;
            // Inside a module, or with `count`, a block that was switched off until now looks just the same.
            let is_plain =
                self.module == ModuleId::ROOT && is_single(config, to) && !self.planner.previous.instances.is_empty();
            let detail = format!("The state has nothing at `{from}`, so `{to}` is created anew.");
            (is_plain || !candidates.is_empty()).then(|| Miss {
                span: *from_span,
                written: from.to_string(),
                candidates,
                detail,
            })
        }
    }

    /// Those of `instances` that lie in the block's module, as addresses of the same kind as `end`.
    fn alike(&self, instances: &[&ResourceInstance], end: &Address) -> Vec<Address> {
        let path = &self.planner.walk.program.config.modules[self.module].path.0;
        let inside = instances
            .iter()
            .filter(|instance| instance.module.0.iter().map(|step| &step.0).take(path.len()).eq(path.iter()));
        inside.filter_map(|instance| shaped_like(end, instance, path.len())).collect()
    }
}

fn advise(trials: &mut Trials, Miss { span, written, candidates, detail }: Miss) -> Diagnostic {
    let advice = Diagnostic::advice(span, Code::MovedAddressMatchesNothing).detail(detail);
    let names = candidates.iter().map(Address::to_string);
    let Some(meant) = names.min_by_key(|name| strsim::osa_distance(name, &written)) else {
        return advice.hint("Correct the address, or delete the block if it has served its purpose.");
    };
    let edits = vec![(span, meant.clone())];
    let destroyed = current_changes(trials.planner).filter(|change| super::destroys(change)).count();
    let helps = trials.plan_after(&edits).is_some_and(|after| trials.lost_in(&after).len() < destroyed.max(1));
    if helps {
        advice.hint(format!("Did you mean `{meant}`?")).fix(format!("Change to `{meant}`"), edits)
    } else {
        advice
    }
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
    let root = config.root();
    let repetition = match (&*address.module.0, &address.resource) {
        ([], Some((resource, _))) => root.resources.get(resource).map(|block| &block.repetition),
        ([(name, _)], None) => root.calls.get(name).map(|call| &call.repetition),
        _ => None,
    };
    repetition.is_some_and(|repetition| repetition.expression().is_none())
}

/// Where `moved` and `removed` blocks start. Names alone decide, because each block sees addresses from its own module.
#[derive(Default)]
struct Starts(FxHashMap<String, Option<Span>>);

impl Starts {
    /// By a resource, by `module.NAME` for a call, and by a path and a dot for what lies in that module. Each has the
    /// place of its block, unless there are several.
    fn new(config: &Config) -> Starts {
        let mut starts = Starts::default();
        for node in &config.modules {
            let moved = node.module.moved.iter().map(|moved| (&moved.from, moved.from_span));
            for (from, span) in moved.chain(node.module.removed.iter().map(|removed| (&removed.from, removed.header))) {
                let calls = from.module.path().0;
                let names = match &from.resource {
                    Some((resource, _)) => {
                        (1..=calls.len()).map(|depth| inside(&calls[..depth])).chain([resource.to_string()]).collect()
                    }
                    None => Vec::from_iter(calls.last().map(|name| format!("module.{name}"))),
                };
                for name in names {
                    starts.0.entry(name).or_insert(Some(span)).take_if(|first| *first != span);
                }
            }
        }
        starts
    }

    /// Whether another block may take over where this one ends.
    fn moves_on(&self, moved: &Moved) -> bool {
        let calls = moved.to.module.path().0;
        let innermost = moved.to.resource.as_ref().map_or_else(|| inside(&calls), |(resource, _)| resource.to_string());
        let mut names = calls.iter().map(|name| format!("module.{name}")).chain([innermost]);
        names.any(|name| self.0.get(&name).is_some_and(|span| *span != Some(moved.from_span)))
    }
}

fn inside(calls: &[Rc<str>]) -> String {
    calls.join(".") + "."
}

/// Whether the steps of `address` from `depth` on can match in `frame`. What was not planned can.
fn may_be_declared(planner: &Planner, frame: FrameId, address: &Address, depth: usize) -> bool {
    let (walk, module) = (&planner.walk, planner.walk.frames[frame].module);
    let (graph, node) = (&walk.program.graph, &walk.program.config.modules[module]);
    let Some((name, key)) = address.module.0.get(depth) else {
        let Some((resource, key)) = &address.resource else { return true };
        return node.module.resources.get_index_of(resource).is_some_and(|index| {
            let instances = planner.expansions.get(&(graph.node(module, Kind::Resource, index), frame));
            instances.is_none_or(|all| all.iter().any(|each| *key == InstanceKey::None || each.key == *key))
        });
    };
    let Some(call) = node.module.calls.get_index_of(name) else { return false };
    if walk.status[graph.node(module, Kind::Call, call)] != Status::Done || node.children[call] == Child::Absent {
        return has_block(&walk.program.config, ModuleId::ROOT, address);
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
    instances.extend(
        planner.walk.frames.iter().skip(1).map(|frame| Address { module: frame.address.clone(), resource: None }),
    );
    let written = address.to_string();
    let same_block = instances.iter().filter(|instance| without_keys(instance) == without_keys(address));
    let by_key = same_block.map(Address::to_string).min_by_key(|name| strsim::osa_distance(name, &written));
    let blocks: Vec<_> = graph.resources().map(|id| graph.config_resource(config, id)).collect();
    let names =
        blocks.iter().map(ToString::to_string).chain(config.modules.iter().skip(1).map(|node| node.path.to_string()));
    let names = names.chain(instances.iter().map(Address::to_string));
    let elsewhere = || {
        let mut same_name = blocks
            .iter()
            .filter(|block| address.resource.as_ref().is_some_and(|(resource, _)| *resource == block.resource));
        same_name.find(|block| block.module != address.module.path()).map(ToString::to_string)
    };
    by_key.or_else(elsewhere).or_else(|| closest(&written, names))
}
