//! The static graph as people read it: without the nodes and edges that only say what is inside which module.

use std::rc::Rc;

use planpad_language::config::{Child, ModuleId};
use planpad_language::ids::IdVec;
use planpad_language::source::Range;
use planpad_planner::graph::{Graph, Kind, Link, NodeId, PerNode};
use planpad_planner::plan::{Action, Planner};
use planpad_planner::walk::{Program, Status, Walk};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct GraphView {
    nodes: Vec<NodeView>,
    edges: Vec<EdgeView>,
    modules: Vec<ModuleView>,
}

#[derive(Serialize)]
struct NodeView {
    id: Rc<str>,
    label: String,
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    module: Option<Rc<str>>,
    range: Range,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<Action>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instances: Option<usize>,
}

#[derive(Serialize)]
struct EdgeView {
    from: Rc<str>,
    to: Rc<str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<Range>,
    cycle: bool,
}

#[derive(Serialize)]
struct ModuleView {
    id: Rc<str>,
    label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<Rc<str>>,
    range: Range,
    #[serde(skip_serializing_if = "Option::is_none")]
    instances: Option<usize>,
}

/// `walk` is the latest that was made: the planner's if there is one.
pub fn graph(walk: &Walk, planner: Option<&Planner>) -> GraphView {
    let Program { graph, config, .. } = &*walk.program;
    let module_ids: IdVec<ModuleId, Option<Rc<str>>> =
        config.modules.iter().map(|own| own.parent.map(|_| own.path.to_string().into())).collect();
    let ids: PerNode<Rc<str>> = graph.nodes.ids().map(|id| graph.name(config, id).into()).collect();
    let edges = edges(&walk.program, &ids);
    let nodes = nodes(walk, planner, &ids, &module_ids, &edges);
    GraphView { nodes, edges, modules: modules(walk, planner.is_some(), &module_ids) }
}

/// One for each pair of nodes. A call and its end have one id.
fn edges(Program { cx, graph, .. }: &Program, ids: &PerNode<Rc<str>>) -> Vec<EdgeView> {
    let (mut edges, mut drawn) = (Vec::new(), FxHashSet::default());
    // The last node that was found to need each, so that a repeated reference to a module costs nothing.
    let mut needed_by = graph.nodes.same_ids(None);
    for (id, node) in graph.nodes.entries() {
        for edge in &node.needs {
            let cycle = node.cycle.is_some() && node.cycle == graph.nodes[edge.to].cycle;
            if (edge.link == Link::Containment && !cycle) || needed_by[edge.to].replace(id) == Some(id) {
                continue;
            }
            for from in drawn_for(graph, edge.to) {
                if ids[from] != ids[id] && drawn.insert((&ids[from], &ids[id])) {
                    let range = edge.span.map(|span| cx.sources.range(span));
                    edges.push(EdgeView { from: ids[from].clone(), to: ids[id].clone(), range, cycle });
                }
            }
        }
    }
    edges
}

fn nodes(
    walk: &Walk,
    planner: Option<&Planner>,
    ids: &PerNode<Rc<str>>,
    module_ids: &IdVec<ModuleId, Option<Rc<str>>>,
    edges: &[EdgeView],
) -> Vec<NodeView> {
    let Program { cx, graph, config, .. } = &*walk.program;
    let linked: FxHashSet<_> = edges.iter().flat_map(|edge| [&edge.from, &edge.to]).collect();
    let (actions, counts) = planner.map(tally).unwrap_or_default();
    let mut nodes = Vec::new();
    for (id, node) in graph.nodes.entries() {
        let own = &config.modules[node.module];
        let kind = match node.kind {
            Kind::CallEnd => continue,
            // A plain call is drawn as the box round its contents alone.
            Kind::Call if !linked.contains(&ids[id]) && matches!(own.children[node.index], Child::Loaded(_)) => {
                continue;
            }
            Kind::Call => "module",
            Kind::Variable => "variable",
            Kind::Local => "local",
            Kind::Provider => "provider",
            Kind::Check => "check",
            Kind::Output => "output",
            Kind::Resource => graph.block(config, id).address.mode.keyword(),
        };
        let (label, header) = graph.describe(config, id);
        let status = match walk.status[id] {
            Status::Failed => "error",
            Status::Blocked(_) => "blocked",
            Status::Skipped => "skipped",
            Status::Waiting | Status::Done => "ok",
        };
        let is_repeated = |count: &usize| *count != 1 || graph.block(config, id).repetition.is_keyed();
        let (action, instances) = (actions.get(&id).copied(), counts.get(&id).copied().filter(is_repeated));
        nodes.push(NodeView {
            id: ids[id].clone(),
            label,
            kind,
            module: module_ids[node.module].clone(),
            range: cx.sources.range(header),
            status,
            action,
            instances,
        });
    }
    nodes
}

fn modules(walk: &Walk, is_planned: bool, module_ids: &IdVec<ModuleId, Option<Rc<str>>>) -> Vec<ModuleView> {
    let Program { cx, graph, config, .. } = &*walk.program;
    let mut modules = Vec::new();
    let mut frames = config.modules.same_ids(0);
    walk.frames.iter().for_each(|frame| frames[frame.module] += 1);
    for ((own, id), count) in config.modules.iter().zip(module_ids).zip(frames) {
        if let (Some((parent, call)), Some(id)) = (own.parent, id) {
            let node = graph.node(parent, Kind::Call, call);
            let (label, header) = graph.describe(config, node);
            let is_repeated = count != 1 || config.modules[parent].module.calls[call].repetition.is_keyed();
            let is_counted = is_planned && walk.status[node] == Status::Done;
            modules.push(ModuleView {
                id: id.clone(),
                label,
                parent: module_ids[parent].clone(),
                range: cx.sources.range(header),
                instances: (is_repeated && is_counted).then_some(count),
            });
        }
    }
    modules
}

/// A reference to a whole module is drawn from each of its outputs, or from its call if it has none.
fn drawn_for(graph: &Graph, id: NodeId) -> Vec<NodeId> {
    let node = &graph.nodes[id];
    if node.kind != Kind::CallEnd || node.cycle.is_some() {
        return vec![id];
    }
    let outputs: Vec<_> = node
        .needs
        .iter()
        .filter(|edge| edge.link == Link::Containment && graph.nodes[edge.to].kind == Kind::Output)
        .map(|edge| edge.to)
        .collect();
    if outputs.is_empty() { vec![id] } else { outputs }
}

/// For each resource, its most drastic action and its number of instances.
fn tally(planner: &Planner) -> (FxHashMap<NodeId, Action>, FxHashMap<NodeId, usize>) {
    let (graph, config) = (&planner.walk.program.graph, &planner.walk.program.config);
    let (mut actions, mut counts) = (FxHashMap::default(), FxHashMap::default());
    let shown: Vec<_> =
        planner.plan.changes.iter().filter(|change| planpad_planner::render::is_shown(change)).collect();
    for run in shown.chunk_by(|a, b| super::is_same_resource(a, b)) {
        if let Some(id) = graph.find_resource(config, &run[0].address.config_resource()) {
            let most = actions.entry(id).or_insert(Action::NoOp);
            *most = run.iter().map(|change| change.action).fold(*most, Action::max);
        }
    }
    planner.expansions.iter().for_each(|((id, _), instances)| *counts.entry(*id).or_default() += instances.len());
    (actions, counts)
}
