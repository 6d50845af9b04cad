//! The static graph as people read it: without the nodes and edges that only say what is inside which module.

use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::config::{Child, ModuleId};
use planpad_language::ids::IdVec;
use planpad_language::source::Range;
use planpad_planner::graph::{Graph, Kind, Link, NodeId, PerNode};
use planpad_planner::plan::{Action, Planner};
use planpad_planner::walk::{Program, Status, Walk};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

/// One node for each declaration, whatever its number of instances.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Graph"))]
pub struct GraphView {
    nodes: Vec<GraphNode>,
    edges: Vec<GraphEdge>,
    /// Parents come before their children.
    modules: Vec<GraphModule>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
struct GraphNode {
    /// The full address, which stays the same across edits: `module.net.var.cidr`.
    id: Rc<str>,
    /// The address within its module: `var.cidr`.
    label: String,
    kind: NodeKind,
    /// The `id` of its module. Absent in the root.
    #[serde(skip_serializing_if = "Option::is_none")]
    module: Option<Rc<str>>,
    range: Range,
    status: NodeStatus,
    /// The most drastic action among its instances.
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<Action>,
    /// For a resource with `count` or `for_each`, or inside a repeated module.
    #[serde(skip_serializing_if = "Option::is_none")]
    instances: Option<usize>,
}

/// A `module` node stands for a call's own arguments: `count`, `for_each`, `depends_on`. A `junction` joins
/// the outputs of a module for all that refer to it as a whole.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
enum NodeKind {
    Variable,
    Local,
    Resource,
    Data,
    Ephemeral,
    Action,
    Output,
    Provider,
    Check,
    Module,
    Junction,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
enum NodeStatus {
    Ok,
    Error,
    Blocked,
    Skipped,
}

/// `from` is needed by `to`.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
struct GraphEdge {
    from: Rc<str>,
    to: Rc<str>,
    /// The reference that makes the edge.
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<Range>,
    cycle: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
struct GraphModule {
    id: Rc<str>,
    label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<Rc<str>>,
    range: Range,
    /// Absent where there is plainly one.
    #[serde(skip_serializing_if = "Option::is_none")]
    instances: Option<usize>,
}

/// `walk` is the latest that was made: the planner's if there is one.
pub fn graph(walk: &Walk, planner: Option<&Planner>) -> GraphView {
    let Program { graph, config, .. } = &*walk.program;
    let module_ids: IdVec<ModuleId, Option<Rc<str>>> =
        config.modules.iter().map(|module| module.parent.map(|_| module.path.to_string().into())).collect();
    let ids: PerNode<Rc<str>> = graph.nodes.ids().map(|id| graph.name(config, id).into()).collect();
    let junctions = junctions(graph, &ids);
    let edges = edges(&walk.program, &ids, &junctions);
    let nodes = nodes(walk, planner, &ids, &module_ids, &edges, &junctions);
    GraphView { nodes, edges, modules: modules(walk, planner.is_some(), &module_ids) }
}

/// The id of the junction that is drawn for the end of a call, where there is one.
type Junctions = FxHashMap<NodeId, Rc<str>>;

/// An edge from each output to each reference to the whole module is plainer, until there are more than this many.
const MOST_DIRECT_EDGES: usize = 12;

fn junctions(graph: &Graph, ids: &PerNode<Rc<str>>) -> Junctions {
    let mut referrers: FxHashMap<NodeId, FxHashSet<NodeId>> = FxHashMap::default();
    for (id, node) in graph.nodes.entries() {
        let references = node.needs.iter().filter(|edge| edge.link != Link::Containment);
        for edge in references.filter(|edge| graph.nodes[edge.to].kind == Kind::CallEnd) {
            referrers.entry(edge.to).or_default().insert(id);
        }
    }
    let is_crowded = |end: NodeId, referrers: usize| {
        let outputs = drawn_for(graph, end).len();
        outputs > 1 && referrers > 1 && outputs.saturating_mul(referrers) > MOST_DIRECT_EDGES
    };
    let crowded = referrers.into_iter().filter(|(end, referrers)| is_crowded(*end, referrers.len()));
    crowded.map(|(end, _)| (end, format!("{} outputs", ids[end]).into())).collect()
}

/// One for each pair of nodes. A call and its end have one id.
fn edges(Program { cx, graph, config, .. }: &Program, ids: &PerNode<Rc<str>>, junctions: &Junctions) -> Vec<GraphEdge> {
    let (mut edges, mut drawn) = (Vec::new(), FxHashSet::default());
    // The last node that was found to need each, so that a repeated reference to a module costs nothing.
    let mut needed_by = graph.nodes.same_ids(None);
    for (id, node) in graph.nodes.entries() {
        if let Some(junction) = junctions.get(&id) {
            let join =
                |output| GraphEdge { from: Rc::clone(&ids[output]), to: junction.clone(), range: None, cycle: false };
            edges.extend(drawn_for(graph, id).into_iter().map(join));
        }
        for edge in &node.needs {
            let cycle = node.cycle.is_some() && node.cycle == graph.nodes[edge.to].cycle;
            if (edge.link == Link::Containment && !cycle) || needed_by[edge.to].replace(id) == Some(id) {
                continue;
            }
            let sources = match junctions.get(&edge.to) {
                Some(junction) => vec![junction],
                None => drawn_for(graph, edge.to).into_iter().map(|from| &ids[from]).collect(),
            };
            for from in sources {
                if *from != ids[id] && drawn.insert((from, &ids[id])) {
                    let range = edge.span.map(|span| cx.sources.range(span));
                    edges.push(GraphEdge { from: from.clone(), to: ids[id].clone(), range, cycle });
                }
            }
        }
    }
    // A change waits for the actions before it, and an action after a change waits for that change.
    for (&id, needs) in &graph.triggers {
        let is_action =
            |to: NodeId| graph.nodes[to].kind == Kind::Resource && graph.block(config, to).address.mode == Mode::Action;
        let after = needs.after.iter().filter(|edge| is_action(edge.to)).map(|edge| (id, edge.to, edge.span));
        for (from, to, span) in needs.before.iter().map(|edge| (edge.to, id, edge.span)).chain(after) {
            // An action that runs both before and after is drawn only before.
            if !drawn.contains(&(&ids[to], &ids[from])) && drawn.insert((&ids[from], &ids[to])) {
                let range = span.map(|span| cx.sources.range(span));
                edges.push(GraphEdge { from: ids[from].clone(), to: ids[to].clone(), range, cycle: false });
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
    edges: &[GraphEdge],
    junctions: &Junctions,
) -> Vec<GraphNode> {
    let Program { cx, graph, config, .. } = &*walk.program;
    let linked: FxHashSet<_> = edges.iter().flat_map(|edge| [&edge.from, &edge.to]).collect();
    let (actions, counts) = planner.map(tally).unwrap_or_default();
    let mut nodes = Vec::new();
    for (id, node) in graph.nodes.entries() {
        let module = &config.modules[node.module];
        let kind = match node.kind {
            Kind::CallEnd if junctions.contains_key(&id) => NodeKind::Junction,
            Kind::CallEnd => continue,
            // A plain call is drawn as the box round its contents alone.
            Kind::Call if !linked.contains(&ids[id]) && matches!(module.children[node.index], Child::Loaded(_)) => {
                continue;
            }
            Kind::Call => NodeKind::Module,
            Kind::Variable => NodeKind::Variable,
            Kind::Local => NodeKind::Local,
            Kind::Provider => NodeKind::Provider,
            Kind::Check => NodeKind::Check,
            Kind::Output => NodeKind::Output,
            Kind::Resource => match graph.block(config, id).address.mode {
                Mode::Managed => NodeKind::Resource,
                Mode::Data | Mode::List => NodeKind::Data,
                Mode::Action => NodeKind::Action,
                Mode::Ephemeral => NodeKind::Ephemeral,
            },
        };
        let (label, header) = graph.describe(config, id);
        let status = match walk.status[id] {
            Status::Failed => NodeStatus::Error,
            Status::Blocked(_) => NodeStatus::Blocked,
            Status::Skipped => NodeStatus::Skipped,
            Status::Waiting | Status::Done => NodeStatus::Ok,
        };
        let is_repeated = |count: &usize| *count != 1 || graph.block(config, id).repetition.is_keyed();
        let (action, instances) = (actions.get(&id).copied(), counts.get(&id).copied().filter(is_repeated));
        let junction = junctions.get(&id);
        nodes.push(GraphNode {
            id: junction.unwrap_or(&ids[id]).clone(),
            label: if junction.is_some() { format!("{label}, as a whole") } else { label },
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

fn modules(walk: &Walk, is_planned: bool, module_ids: &IdVec<ModuleId, Option<Rc<str>>>) -> Vec<GraphModule> {
    let Program { cx, graph, config, .. } = &*walk.program;
    let mut modules = Vec::new();
    let mut frames = config.modules.same_ids(0);
    walk.frames.iter().for_each(|frame| frames[frame.module] += 1);
    for ((module, id), count) in config.modules.iter().zip(module_ids).zip(frames) {
        if let (Some((parent, call)), Some(id)) = (module.parent, id) {
            let node = graph.node(parent, Kind::Call, call);
            let (label, header) = graph.describe(config, node);
            let is_repeated = count != 1 || config.modules[parent].module.calls[call].repetition.is_keyed();
            let is_counted = is_planned && walk.status[node] == Status::Done;
            modules.push(GraphModule {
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
    let changes = planner.plan.changes.iter().filter(|change| planpad_planner::render::is_shown(change));
    let shown: Vec<_> = changes.chain(planner.plan.invocations.iter().map(|invocation| &invocation.change)).collect();
    for run in shown.chunk_by(|a, b| super::is_same_resource(a, b)) {
        if let Some(id) = graph.find_resource(config, &run[0].address.config_resource()) {
            let most = actions.entry(id).or_insert(Action::NoOp);
            *most = run.iter().map(|change| change.action).fold(*most, Action::max);
        }
    }
    planner.expansions.iter().for_each(|((id, _), instances)| *counts.entry(*id).or_default() += instances.len());
    (actions, counts)
}
