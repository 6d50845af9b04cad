//! Picks the nodes that an apply evaluates again. OpenTofu drops those that nothing reads, so an unused local cannot
//! fail an apply, and only then applies `-target`, which can let in an output that the plan left out.
//! OpenTofu: internal/tofu/graph_builder_apply.go

use crate::graph::{Graph, Kind, Node, NodeId};
use crate::plan::{PlanMode, Planner};
use crate::walk::Status;

/// One flag for each node.
pub fn nodes(planner: &Planner) -> Vec<bool> {
    let (graph, config) = (&planner.walk.program.graph, &planner.walk.program.config);
    let is_skipped = |id: NodeId| planner.walk.status[id] == Status::Skipped;
    let (mut reads_resource, mut reads_skipped) = (vec![false; graph.nodes.len()], vec![false; graph.nodes.len()]);
    for &id in &graph.order {
        let is_resource = graph.nodes[id].kind == Kind::Resource;
        reads_resource[id] = is_resource || read_by(graph, id).any(|other| reads_resource[other]);
        reads_skipped[id] = is_resource && is_skipped(id) || read_by(graph, id).any(|other| reads_skipped[other]);
    }

    let is_wanted = |(id, node): (NodeId, &Node)| match node.kind {
        Kind::Output if is_skipped(id) && planner.plan.mode == PlanMode::Normal => {
            node.module == 0 && reads_resource[id] && !reads_skipped[id]
        }
        _ if is_skipped(id) => false,
        _ if planner.options.watched.contains(&id) => true,
        kind if planner.plan.mode == PlanMode::Destroy => kind == Kind::Provider,
        Kind::Output => node.module == 0,
        Kind::Variable => !config.modules[node.module].module.variables[node.index].validations.is_empty(),
        kind => matches!(kind, Kind::Resource | Kind::Check | Kind::Provider),
    };
    let mut needed: Vec<_> = graph.nodes.iter().enumerate().map(is_wanted).collect();
    for &id in graph.order.iter().rev() {
        if needed[id] {
            read_by(graph, id).for_each(|other| needed[other] = true);
        }
    }
    needed
}

/// A module as a whole waits for its variables and locals, but does not read them.
fn read_by(graph: &Graph, id: NodeId) -> impl Iterator<Item = NodeId> {
    let node = &graph.nodes[id];
    let is_only_awaited = move |other: &Node| {
        node.kind == Kind::CallEnd && other.module != node.module && matches!(other.kind, Kind::Variable | Kind::Local)
    };
    node.needs.iter().map(|edge| edge.to).filter(move |&other| !is_only_awaited(&graph.nodes[other]))
}
