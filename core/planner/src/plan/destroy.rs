//! Plans to destroy everything in the state.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use planpad_language::address::{ConfigResource, Mode, ResourceInstance};
use planpad_language::cloud::Remote;
use planpad_language::config::ModuleId;
use planpad_language::diagnostic::{Code, Severity, has_errors};
use planpad_language::state::State;
use planpad_language::value::{Type, Value};

use super::{Action, Change, Options, OutputChange, PlanMode, Planner};
use crate::graph::{Kind, Node, PerNode};
use crate::walk::{Checks, Status, Walk};

/// Refreshes the state unless told not to, and then plans a delete for each selected object.
#[inline(never)]
pub(super) fn plan(validation: &Walk, state: State, remote: Remote, options: Options) -> Planner {
    let refreshes = !options.skip_refresh && !state.is_empty();
    let mut planner = Planner::new(validation, state, remote, Options { mode: PlanMode::Normal, ..options });
    planner.walk.condition_severity = Severity::Warning;
    if refreshes {
        // OpenTofu refreshes by making an ordinary plan and keeping only its state, so that plan's errors count.
        planner.before_destroy = true;
        planner = planner.run();
        planner.changes.clear();
        planner.triggers.clear();
        planner.moves.origins.clear();
        if !has_errors(&planner.walk.diagnostics) {
            planner.walk.diagnostics.retain(|diagnostic| {
                diagnostic.severity == Severity::Advice || diagnostic.code == Code::DeprecatedVariableGotValue
            });
        }
    } else {
        planner.configure_providers();
    }
    (planner.options.mode, planner.plan.mode) = (PlanMode::Destroy, PlanMode::Destroy);
    // Whatever the refresh has found of conditions and outputs is not part of a plan to destroy.
    planner.walk.checks = Checks::default();
    planner.plan.checks = planner.walk.check_results();
    planner.plan.outputs.clear();
    if !has_errors(&planner.walk.diagnostics) && !validation.status.contains(&Status::Failed) {
        planner.walk.diagnostics.extend(planner.blocked_moves());
        planner.destroy_all();
    }
    planner
}

impl Planner {
    /// Evaluates no more than destroying needs, with resources as the state has them.
    fn configure_providers(&mut self) {
        let program = self.walk.program.clone();
        let graph = &program.graph;
        let root = program.config.root();
        let is_unset = |at: usize| {
            root.variables[at].default.is_none() && !program.given.contains_key(&root.variables[at].name.name)
        };
        // A required variable with no value is an error even if no provider reads it.
        let is_needed = |node: &Node| match node.kind {
            Kind::Provider => true,
            Kind::Variable => node.module == ModuleId::ROOT && is_unset(node.index),
            _ => false,
        };
        let mut needed: PerNode<_> = graph.nodes.iter().map(is_needed).collect();
        graph.add_needed(&mut needed);
        self.walk.run_on_state(&self.previous, |id| needed[id]);
    }

    fn destroy_all(&mut self) {
        let program = self.walk.program.clone();
        for address in self.destroy_targets() {
            let stored = self.plan.prior.instances[&address].clone();
            let id = program.graph.find_resource(&program.config, &address.config_resource());
            let block = id.map(|id| program.graph.block(&program.config, id));
            // Only to report a provider configuration that is gone, which the apply would otherwise meet half-way.
            if address.resource.mode == Mode::Managed {
                self.walk.diagnostics.extend(self.walk.stored_provider(id, &stored.provider, &address).err());
            }
            for (deposed, object) in stored.objects() {
                let change =
                    Change { deposed: deposed.map(Rc::from), ..self.removal(id, &address, &stored.provider, object) };
                match block.filter(|block| block.prevent_destroy && deposed.is_none() && !self.options.forces_destroy) {
                    Some(block) => {
                        let error = self.refuse(change, block.header);
                        self.walk.diagnostics.push(error);
                    }
                    None => self.add_change(id, change),
                }
            }
        }
        let is_targeted = self.is_targeted();
        for (name, output) in self.plan.prior.outputs.iter().filter(|_| !is_targeted) {
            let (before, after) = (output.value.clone(), Value::null(Type::Dynamic));
            self.plan.outputs.push(OutputChange {
                name: name.clone(),
                action: Action::Delete,
                before,
                after,
                sensitive: output.sensitive,
            });
        }
    }

    /// A target takes along whatever depends on it, and an excluded object keeps whatever it depends on.
    fn destroy_targets(&self) -> Vec<ResourceInstance> {
        let (instances, options) = (&self.plan.prior.instances, &self.options);
        let is_named = |address: &ResourceInstance| {
            options.targets.iter().chain(&options.excludes).any(|named| named.contains(address))
        };
        let is_targeting = !options.targets.is_empty();
        // The instances that follow from each block being reached: those that depend on it, or else its own.
        let mut following: BTreeMap<ConfigResource, Vec<&ResourceInstance>> = BTreeMap::new();
        let its_block = |address: &ResourceInstance| vec![address.config_resource()];
        let its_dependencies = |address: &ResourceInstance| {
            instances[address].objects().flat_map(|(_, object)| object.dependencies.iter().cloned()).collect::<Vec<_>>()
        };
        for address in instances.keys() {
            for block in if is_targeting { its_dependencies(address) } else { its_block(address) } {
                following.entry(block).or_default().push(address);
            }
        }
        let mut queue: Vec<_> = instances.keys().filter(|address| is_named(address)).collect();
        let mut chosen = BTreeSet::new();
        while let Some(address) = queue.pop() {
            if chosen.insert(address) {
                let reached = if is_targeting { its_block(address) } else { its_dependencies(address) };
                // Each block is taken out as it is reached, so its instances join the queue only once.
                queue.extend(reached.iter().filter_map(|block| following.remove(block)).flatten());
            }
        }
        // With `-target` the chosen ones go. Otherwise they are the ones that stay.
        instances.keys().filter(|address| chosen.contains(address) == is_targeting).cloned().collect()
    }
}
