//! `-target` and `-exclude`.

use planpad_language::address::{Address, ResourceInstance};
use planpad_language::config::ModuleId;
use planpad_language::diagnostic::{Code, Diagnostic};

use super::{PlanMode, Planner};
use crate::graph::{Kind, NodeId, PerNode};
use crate::walk::Status;

impl Planner {
    /// Whether `-target` or `-exclude` was given.
    pub fn is_targeted(&self) -> bool {
        !self.options.targets.is_empty() || !self.options.excludes.is_empty()
    }

    /// A resource that a target only depends on is planned whole. `id` is `None` for an object with no block.
    pub(super) fn is_selected(&self, id: Option<NodeId>, address: &ResourceInstance) -> bool {
        let (targets, excludes) = (&self.options.targets, &self.options.excludes);
        let is_only_needed = || id.is_some() && !targets.iter().any(|target| target.covers(&address.config_resource()));
        !excludes.iter().any(|exclude| exclude.contains(address))
            && (targets.is_empty() || targets.iter().any(|target| target.contains(address)) || is_only_needed())
    }

    /// Marks as skipped each node that `-target` or `-exclude` leaves out.
    pub(super) fn select_targets(&mut self) {
        if !self.is_targeted() {
            return;
        }
        let program = self.walk.program.clone();
        let (graph, config) = (&program.graph, &program.config);
        // The graph has a node for each block, so this selects whole blocks. `is_selected` later picks among their
        // instances.
        let covered = |addresses: &[Address], only_whole: bool| -> PerNode<bool> {
            let covers = |id| {
                addresses.iter().any(|address| {
                    !(only_whole && address.has_keys()) && address.covers(&graph.config_resource(config, id))
                })
            };
            graph.nodes.ids().map(|id| graph.nodes[id].kind == Kind::Resource && covers(id)).collect()
        };
        let mut selected = covered(&self.options.targets, false);
        if self.options.targets.is_empty() {
            // Whatever needs even one excluded instance is left out as a whole.
            let (whole, behind) =
                (covered(&self.options.excludes, true), graph.needing(&covered(&self.options.excludes, false)));
            graph.resources().for_each(|id| selected[id] = !whole[id] && !behind[id]);
        }
        // An object whose block is gone has no edge to its provider, and still needs it to be destroyed.
        for (address, instance) in &self.previous.instances {
            if let Some(node) =
                self.walk.stored_provider_node(&instance.provider).filter(|_| self.is_selected(None, address))
            {
                selected[node] = true;
            }
        }
        match self.options.mode {
            PlanMode::Normal => graph.add_triggered(&mut selected),
            _ => graph.add_needed(&mut selected),
        }

        let root = config.root();
        // A root output is planned only if it reads some resource, and all that it reads are planned.
        let is_settled = |id| {
            graph.upstream_resources(id).next().is_some()
                && graph.upstream_resources(id).all(|resource| selected[resource])
        };
        let outputs: Vec<_> = (0..root.outputs.len())
            .map(|at| graph.node(ModuleId::ROOT, Kind::Output, at))
            .filter(|&id| is_settled(id))
            .collect();
        // A required variable with no value is an error whether or not a target needs it.
        for (index, (name, variable)) in root.variables.iter().enumerate() {
            let is_unset = variable.default.is_none() && !program.given.contains_key(name);
            selected[graph.node(ModuleId::ROOT, Kind::Variable, index)] |= is_unset;
        }
        outputs.into_iter().for_each(|id| selected[id] = true);
        graph.add_needed(&mut selected);

        for (status, is_selected) in self.walk.status.iter_mut().zip(selected) {
            // A node that has failed in validation stays failed, so its error still counts.
            if !is_selected && *status == Status::Waiting {
                *status = Status::Skipped;
            }
        }
        self.refuse_untargeted_moves();
    }

    fn refuse_untargeted_moves(&mut self) {
        let ends = self.moves.origins.iter().flat_map(|(to, from)| [from, to]);
        let mut left_out: Vec<_> = ends
            .filter(|end| !self.is_selected(None, end))
            .map(|end| format!("`{}`", end.module.qualify(&end.resource)))
            .collect();
        left_out.dedup();
        if !left_out.is_empty() {
            let error = Diagnostic::error(None, Code::MovedResourceInstancesExcludedByTargeting);
            self.walk.diagnostics.push(error.detail(format!(
                "A move needs both of its ends in the plan, and targeting leaves out {}.",
                left_out.join(", ")
            )));
        }
    }
}
