//! Finds the block that the cursor is in, so that the page can light up its entries in the plan.

use planpad_language::config::declarations;
use planpad_language::source::{Files, Sources, Span};
use planpad_language::syntax::{Block, parse_file};
use planpad_planner::graph::{Kind, NodeId};
use planpad_planner::plan::Planner;

/// The name of each resource, module call and root output whose block has the UTF-16 `offset` of the file at `path`.
/// A module that is called several times gives several.
pub fn block_at(planner: &Planner, path: &str, offset: u32) -> Option<Vec<String>> {
    let (graph, config) = (&planner.walk.program.graph, &planner.walk.program.config);
    let source = planner.walk.program.cx.sources.find(path)?;
    let byte = source.byte_at(offset) as u32;
    // Only declarations keep their place, so the cursor is in the last one that starts before it, unless that has ended.
    let headers = graph.nodes.ids().map(|id| (id, graph.header(config, id)));
    let before: Vec<_> = headers.filter(|(_, header)| header.file == source.id && header.start <= byte).collect();
    let header: Span = before.iter().map(|(_, header)| *header).max()?;
    let between = &source.bytes[header.start as usize..byte as usize];
    if has_ended(between) {
        return None;
    }
    let has_entries = |id: NodeId| matches!(graph.nodes[id].kind, Kind::Resource | Kind::Call | Kind::Output);
    Some(
        before
            .into_iter()
            .filter(|(id, block_header)| *block_header == header && has_entries(*id))
            .map(|(id, _)| graph.name(config, id))
            .collect(),
    )
}

/// Whether `text`, which starts with a block's header, goes on past the line of its closing brace.
fn has_ended(text: &[u8]) -> bool {
    let source = Sources::new(&Files::new()).add("", text.into());
    let is_behind = |block: &Block| {
        !block.body.is_damaged() && text.get(block.span.end as usize..).is_some_and(|rest| rest.contains(&b'\n'))
    };
    declarations(&parse_file(&source).0).first().is_some_and(is_behind)
}
