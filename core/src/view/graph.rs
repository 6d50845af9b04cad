//! The static graph as people read it: without the nodes and edges that only say what is inside which module.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::address::Mode;
use crate::graph::{Kind, Link, NodeId};
use crate::plan::{Action, Planner};
use crate::source::Range;
use crate::walk::{Status, Walk};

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
    let (sources, graph, config) = (&walk.program.cx.sources, &walk.program.graph, &walk.program.config);
    let module_ids: Vec<Option<Rc<str>>> =
        config.modules.iter().map(|own| own.parent.map(|_| own.path.to_string().into())).collect();
    let ids: Vec<Rc<str>> = (0..graph.nodes.len()).map(|id| graph.name(config, id).into()).collect();
    let mut view = GraphView::default();

    let mut drawn = FxHashSet::default();
    let mut linked = FxHashSet::default();
    for (id, node) in graph.nodes.iter().enumerate() {
        for edge in &node.needs {
            let cycle = node.cycle.is_some() && node.cycle == graph.nodes[edge.to].cycle;
            for from in drawn_for(walk, edge.to).into_iter().filter(|_| edge.link != Link::Containment || cycle) {
                if ids[from] != ids[id] && drawn.insert((&ids[from], &ids[id])) {
                    linked.extend([&ids[from], &ids[id]]);
                    view.edges.push(EdgeView {
                        from: ids[from].clone(),
                        to: ids[id].clone(),
                        range: edge.span.map(|span| sources.range(span)),
                        cycle,
                    });
                }
            }
        }
    }

    let (actions, counts) = planner.map(tally).unwrap_or_default();
    for (id, node) in graph.nodes.iter().enumerate() {
        let own = &config.modules[node.module];
        let kind = match node.kind {
            Kind::CallEnd => continue,
            // A plain call is drawn as the box round its contents alone.
            Kind::Call
                if !linked.contains(&ids[id])
                    && matches!(own.children[node.index], crate::config::Child::Loaded(_)) =>
            {
                continue;
            }
            Kind::Call => "module",
            Kind::Variable => "variable",
            Kind::Local => "local",
            Kind::Provider => "provider",
            Kind::Check => "check",
            Kind::Output => "output",
            Kind::Resource => Mode::keyword(graph.block(config, id).address.mode),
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
        view.nodes.push(NodeView {
            id: ids[id].clone(),
            label,
            kind,
            module: module_ids[node.module].clone(),
            range: sources.range(header),
            status,
            action,
            instances,
        });
    }

    let mut frames = vec![0; config.modules.len()];
    walk.frames.iter().for_each(|frame| frames[frame.module] += 1);
    for ((own, id), count) in config.modules.iter().zip(&module_ids).zip(frames) {
        if let (Some((parent, call)), Some(id)) = (own.parent, id) {
            let node = graph.node(parent, Kind::Call, call);
            let (label, header) = graph.describe(config, node);
            let is_repeated = count != 1 || config.modules[parent].module.calls[call].repetition.is_keyed();
            let is_counted = planner.is_some() && walk.status[node] == Status::Done;
            view.modules.push(ModuleView {
                id: id.clone(),
                label,
                parent: module_ids[parent].clone(),
                range: sources.range(header),
                instances: (is_repeated && is_counted).then_some(count),
            });
        }
    }
    view
}

/// A reference to a whole module is drawn from each of its outputs, or from its call if it has none.
fn drawn_for(walk: &Walk, id: NodeId) -> Vec<NodeId> {
    let (graph, node) = (&walk.program.graph, &walk.program.graph.nodes[id]);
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
    let shown: Vec<_> = planner.plan.changes.iter().filter(|change| crate::render::is_shown(change)).collect();
    for run in shown.chunk_by(|a, b| a.address.resource == b.address.resource && a.address.module == b.address.module) {
        if let Some(id) = graph.find_resource(config, &run[0].address.config_resource()) {
            let most = actions.entry(id).or_insert(Action::NoOp);
            *most = run.iter().map(|change| change.action).fold(*most, Action::max);
        }
    }
    planner.expansions.iter().for_each(|((id, _), instances)| *counts.entry(*id).or_default() += instances.len());
    (actions, counts)
}
