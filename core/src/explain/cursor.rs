//! Finds the block that the cursor is in, so that the page can light up its entries in the plan.

use planpad_language::config::declarations;
use planpad_language::source::{Files, Sources, Span};
use planpad_language::syntax::{Block, parse_file};
use planpad_planner::graph::{Kind, NodeId};
use planpad_planner::plan::Planner;
use planpad_planner::walk::Program;
use serde::Serialize;

/// The nodes that one block stands for, by their ids in the graph.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct BlockNodes {
    /// For a `module` block, every resource inside the module, at any depth.
    resources: Vec<String>,
    outputs: Vec<String>,
}

/// The nodes of the block that has the UTF-16 `offset` of the file at `path`. In a module that is called several
/// times, it has one for each call.
pub fn block_at(planner: &Planner, path: &str, offset: u32) -> Option<BlockNodes> {
    let (graph, config) = (&planner.walk.program.graph, &planner.walk.program.config);
    let source = planner.walk.program.cx.sources.find_from_top(path)?;
    let byte = source.byte_at(offset) as u32;
    // Only declarations keep their place, so the cursor is in the last one that starts before it, unless that has ended.
    let headers = graph.nodes.ids().map(|id| (id, graph.header(config, id)));
    let before: Vec<_> = headers.filter(|(_, header)| header.file == source.id && header.start <= byte).collect();
    let header: Span = before.iter().map(|(_, header)| *header).max()?;
    let between = &source.bytes[header.start as usize..byte as usize];
    if has_ended(between) {
        return None;
    }
    let declared = before.into_iter().filter(|(_, block_header)| *block_header == header);
    let mut nodes = BlockNodes::default();
    for (id, _) in declared {
        match graph.nodes[id].kind {
            Kind::Resource => nodes.resources.push(graph.name(config, id)),
            Kind::Output => nodes.outputs.push(graph.name(config, id)),
            Kind::Call => nodes.resources.extend(resources_under(&planner.walk.program, id)),
            _ => {}
        }
    }
    Some(nodes)
}

/// The names of the resources in the module that `call` calls, and in every module below it.
fn resources_under(Program { graph, config, .. }: &Program, call: NodeId) -> Vec<String> {
    // A call has the same name as the path of its module.
    let name = graph.name(config, call);
    let Some(called) = config.modules.iter().find(|module| module.path.to_string() == name) else { return Vec::new() };
    let is_under = |id: &NodeId| config.modules[graph.nodes[*id].module].path.0.starts_with(&called.path.0);
    graph.resources().filter(is_under).map(|id| graph.name(config, id)).collect()
}

/// Whether `text`, which starts with a block's header, goes on past the line of its closing brace.
fn has_ended(text: &[u8]) -> bool {
    let source = Sources::new(&Files::new()).add("", text.into());
    let is_behind = |block: &Block| {
        !block.body.is_damaged() && text.get(block.span.end as usize..).is_some_and(|rest| rest.contains(&b'\n'))
    };
    declarations(&parse_file(&source).0).first().is_some_and(is_behind)
}
