//! What the drawn graph asks on demand: the nodes at the cursor, and the instances of a resource.

use planpad_language::address::ResourceInstance;
use planpad_language::config::{Child, ModuleId};
use planpad_language::source::Span;
use planpad_planner::graph::{Kind, NodeId};
use planpad_planner::plan::Action;
use serde::Serialize;

use super::locate::{Reading, written_at};
use super::sites::{declared_at, variable};
use crate::analysis::Planned;

/// A box lists no more instances than this.
const LISTED: usize = 20;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Instance {
    address: String,
    /// The keys that tell it from the others.
    label: String,
    /// Absent if it stays as it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<Action>,
}

/// The names of the nodes whose declaration holds `at`. A module's argument also stands for its variable.
pub fn at(planned: &Planned, at: Span) -> Vec<String> {
    let (program, graph) = (&planned.program, &planned.program.graph);
    let source = program.cx.sources.get(at.file);
    let kind = Reading::of(&source.path);
    if kind == Reading::Template {
        return Vec::new();
    }
    // A cursor at the end of a line still belongs to what is on it.
    let is_at_end = matches!(source.bytes.get(at.start as usize), None | Some(b'\r' | b'\n'));
    let start = at.start.saturating_sub(u32::from(is_at_end));
    let written = written_at(&source, kind, Span { start, end: start + 1, ..at });
    let argument = written.argument.as_ref().map(|argument| &argument.name);
    let mut nodes: Vec<NodeId> = match &written.block {
        Some(block) if &*block.kind.name != "locals" => declared_at(program, block.header).collect(),
        Some(_) => argument.into_iter().flat_map(|name| declared_at(program, name.span)).collect(),
        None if kind == Reading::Variables => {
            argument.and_then(|name| variable(program, ModuleId::ROOT, &name.name)).into_iter().collect()
        }
        None => Vec::new(),
    };
    nodes.retain(|&node| graph.nodes[node].kind != Kind::CallEnd);
    let set_by = |&node: &NodeId| match &graph.nodes[node] {
        call if call.kind == Kind::Call => match program.config.modules[call.module].children[call.index] {
            Child::Loaded(child) => variable(program, child, &argument?.name),
            _ => None,
        },
        _ => None,
    };
    let variables: Vec<_> = nodes.iter().filter_map(set_by).collect();
    variables.into_iter().chain(nodes).map(|node| graph.name(&program.config, node)).collect()
}

/// For each of the resources with these names: some instances, those that it is about to lose included, and how many.
pub fn instances(planned: &Planned, names: &[String]) -> Vec<(String, Vec<Instance>, usize)> {
    let Some(planner) = &planned.planner else { return Vec::new() };
    let (graph, config) = (&planned.program.graph, &planned.program.config);
    let list = |node: NodeId| {
        let name = graph.name(config, node);
        let block = names.contains(&name).then(|| graph.config_resource(config, node))?;
        let changes = planner.plan.changes.iter().filter(|change| {
            change.deposed.is_none()
                && change.address.resource == block.resource
                && change.address.module.path() == block.module
        });
        let mut all: std::collections::BTreeMap<ResourceInstance, Option<Action>> = changes
            .map(|change| {
                (change.address.clone(), Some(change.action).filter(|_| planpad_planner::render::is_shown(change)))
            })
            .collect();
        for frame in planner.walk.frames_for(node) {
            for each in planner.expansions.get(&(node, frame)).into_iter().flatten() {
                let module = planner.walk.frames[frame].address.clone();
                all.entry(ResourceInstance { module, resource: block.resource.clone(), key: each.key.clone() })
                    .or_default();
            }
        }
        let count = all.len();
        // Where not all fit, those that change come first.
        let (changing, resting): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|(_, action)| count <= LISTED || action.is_some());
        let listed = changing.into_iter().chain(resting).take(LISTED).map(|(address, action)| {
            let keys = address.module.0.iter().map(|(_, key)| key).chain([&address.key]);
            Instance { label: keys.map(ToString::to_string).collect(), address: address.to_string(), action }
        });
        Some((name, listed.collect(), count))
    };
    graph.resources().filter_map(list).collect()
}
