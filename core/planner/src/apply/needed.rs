//! Picks the nodes that an apply evaluates again. OpenTofu drops those that nothing reads, so an unused local cannot
//! fail an apply, and only then applies `-target` once more. That can let in an output that the plan left out.
//! OpenTofu: internal/tofu/graph_builder_apply.go

use super::schedule::has_work;
use crate::graph::{Graph, Kind, Node, NodeId, PerNode};
use crate::plan::{Action, PlanMode, Planner};
use crate::walk::Status;
use planpad_language::config::ModuleId;
use planpad_language::dialect::Switch;

/// For each node, whether the apply evaluates it.
pub fn evaluated(planner: &Planner) -> PerNode<bool> {
    let (graph, config) = (&planner.walk.program.graph, &planner.walk.program.config);
    let is_skipped = |id: NodeId| planner.walk.status[id] == Status::Skipped;
    let (is_kept, targets) = (kept(planner), &planner.options.targets);
    let is_target = |id: NodeId| {
        graph.nodes[id].kind == Kind::Resource
            && targets.iter().any(|target| target.covers(&graph.config_resource(config, id)))
    };
    // What `-target` selects the second time, following only the edges of nodes that are still in the graph.
    let mut is_selected: PerNode<_> =
        graph.nodes.ids().map(|id| if targets.is_empty() { !is_skipped(id) } else { is_target(id) }).collect();
    for &id in graph.order.iter().rev() {
        if is_selected[id] && is_kept[id] {
            graph.nodes[id].needs.iter().for_each(|edge| is_selected[edge.to] = true);
        }
    }
    // A targeted apply evaluates the root outputs that read some resource, and only selected ones.
    let (mut reads_resource, mut reads_unselected) = (graph.nodes.same_ids(false), graph.nodes.same_ids(false));
    for &id in graph.order.iter().filter(|&&id| is_kept[id]) {
        let Node { kind, needs, .. } = &graph.nodes[id];
        let is_resource = *kind == Kind::Resource;
        reads_resource[id] = is_resource || needs.iter().any(|edge| reads_resource[edge.to]);
        reads_unselected[id] = is_resource && !is_selected[id] || needs.iter().any(|edge| reads_unselected[edge.to]);
    }

    let prunes = planner.plan.dialect.has(Switch::PrunedApply);
    let is_wanted = |(id, node): (NodeId, &Node)| match node.kind {
        _ if planner.options.watched.contains(&id) && !is_skipped(id) => true,
        Kind::Output if prunes && planner.is_targeted() && planner.plan.mode == PlanMode::Normal => {
            node.module == ModuleId::ROOT && reads_resource[id] && !reads_unselected[id]
        }
        _ if is_skipped(id) => false,
        kind if planner.plan.mode == PlanMode::Destroy => kind == Kind::Provider,
        kind => kind == Kind::Resource || is_always_kept(planner, node),
    };
    // Then all that those nodes read. The order has each node after its needs, so one pass from the end is enough.
    let mut needed: PerNode<_> = graph.nodes.entries().map(is_wanted).collect();
    for &id in graph.order.iter().rev() {
        if needed[id] {
            let is_left_out = |other: &NodeId| graph.nodes[*other].kind == Kind::Resource && is_skipped(*other);
            read_by(graph, id).filter(|other| !is_left_out(other)).for_each(|other| needed[other] = true);
        }
    }
    needed
}

/// For each node, whether it is in OpenTofu's graph of the apply. A resource with nothing to do is there only if
/// something other than a root output reads it.
pub fn kept(planner: &Planner) -> PerNode<bool> {
    let (graph, config) = (&planner.walk.program.graph, &planner.walk.program.config);
    if !planner.plan.dialect.has(Switch::PrunedApply) {
        return graph.nodes.same_ids(true);
    }
    let mut kept: PerNode<_> = graph.nodes.iter().map(|node| is_always_kept(planner, node)).collect();
    let makes = planner.plan.changes.iter().filter(|change| !matches!(change.action, Action::Delete | Action::Forget));
    let invoked = planner.plan.invocations.iter().map(|invocation| &invocation.change);
    for change in makes.filter(|change| has_work(planner, change)).chain(invoked) {
        graph.find_resource(config, &change.address.config_resource()).into_iter().for_each(|id| kept[id] = true);
    }
    for &id in graph.order.iter().rev() {
        let node = &graph.nodes[id];
        let keeps_resources =
            node.kind != Kind::CallEnd && (node.kind != Kind::Output || node.module != ModuleId::ROOT);
        if kept[id] {
            for other in read_by(graph, id) {
                kept[other] |= match graph.nodes[other].kind {
                    Kind::Resource => keeps_resources,
                    // Only what is inside a module keeps its call, and with that its `depends_on`.
                    Kind::Call => node.kind != Kind::CallEnd,
                    _ => true,
                };
            }
        }
    }
    kept
}

/// Whether a node has an effect of its own, and so stays even if nothing reads it.
fn is_always_kept(planner: &Planner, node: &Node) -> bool {
    let module = &planner.walk.program.config.modules[node.module].module;
    match node.kind {
        Kind::Output => node.module == ModuleId::ROOT,
        Kind::Variable => !module.variables[node.index].validations.is_empty(),
        kind => matches!(kind, Kind::Check | Kind::Provider),
    }
}

/// A module as a whole waits for its variables and locals, but does not read them.
fn read_by(graph: &Graph, id: NodeId) -> impl Iterator<Item = NodeId> {
    let node = &graph.nodes[id];
    let is_only_awaited = move |other: &Node| {
        node.kind == Kind::CallEnd && other.module != node.module && matches!(other.kind, Kind::Variable | Kind::Local)
    };
    node.needs.iter().map(|edge| edge.to).filter(move |&other| !is_only_awaited(&graph.nodes[other]))
}
