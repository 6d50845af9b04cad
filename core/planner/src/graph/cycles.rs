//! Sorts the graph, and reports each cycle by the references that make it.

use std::collections::VecDeque;

use planpad_language::config::Config;
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::order::Order;
use planpad_language::source::Sources;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Components, Edge, Graph, Kind, Link, NodeId, components};

/// A longer cycle is told only this far.
const SHOWN: usize = 12;

/// Fills in [`Graph::order`], and reports each cycle once.
pub(super) fn sort(graph: &mut Graph, sources: &Sources, config: &Config, diagnostics: &mut Vec<Diagnostic>) {
    let mut found = components_of(graph);
    if drop_assumptions(graph, &found) {
        found = components_of(graph);
    }
    for (number, members) in found.iter().enumerate() {
        if let &[alone] = members {
            graph.order.push(NodeId(alone));
            continue;
        }
        // By position, so that a module's call comes before its contents and they can still be validated.
        let mut members: Vec<_> = members.iter().copied().map(NodeId).collect();
        members.order();
        members.iter().for_each(|&id| graph.nodes[id].cycle = Some(number));
        diagnostics.push(report(graph, sources, config, members[0]));
        graph.order.extend(members);
    }
}

fn components_of(graph: &Graph) -> Components {
    let nth_need = |node, n: usize| graph.nodes[NodeId(node)].needs.get(n).map(|edge| edge.to.0);
    components(graph.nodes.len(), nth_need)
}

/// An output of a missing module is assumed to wait for all of the call's arguments. Where that closes a cycle, it is
/// far likelier that the assumption is wrong, so the reference waits only for the call's instances. True if any did.
fn drop_assumptions(graph: &mut Graph, components: &Components) -> bool {
    let mut has_dropped = false;
    for cycle in components.cycles() {
        let members: FxHashSet<NodeId> = cycle.iter().copied().map(NodeId).collect();
        for id in cycle.iter().copied().map(NodeId) {
            let mut needs = std::mem::take(&mut graph.nodes[id].needs);
            for edge in needs.iter_mut().filter(|edge| edge.is_assumed && members.contains(&edge.to)) {
                let call = &graph.nodes[edge.to];
                let instances = graph.node(call.module, Kind::Call, call.index);
                // A call whose own `count` reads one of its outputs is a cycle whatever the module holds.
                if instances != id {
                    edge.to = instances;
                    has_dropped = true;
                }
            }
            graph.nodes[id].needs = needs;
        }
    }
    has_dropped
}

fn report(graph: &Graph, sources: &Sources, config: &Config, start: NodeId) -> Diagnostic {
    let round = shortest_round(graph, start);
    let name = |id| graph.name(config, id);
    let mut names: Vec<_> = round.iter().take(SHOWN).map(|(id, _)| name(*id)).collect();
    names.dedup();
    let span = round.iter().find_map(|(_, edge)| edge.span).unwrap_or(graph.header(config, start));
    let mut error = Diagnostic::error(
        span,
        Code::Cycle.with(&[&(names.join(", ") + if round.len() > SHOWN { ", …" } else { "" })]),
    )
    .detail("Each of these waits for the next, and the last waits for the first, so none can start.");
    for (id, edge) in round.iter().take(SHOWN) {
        let span = edge.span.unwrap_or(graph.header(config, *id));
        let relation = match (edge.link, graph.nodes[*id].kind) {
            (Link::Reference, _) => "refers to",
            (Link::DependsOn, _) => "depends on",
            (Link::Provider, _) => "is managed by",
            (Link::Containment, Kind::CallEnd) => "as a whole waits for",
            (Link::Containment, _) => "is inside",
        };
        error = error.label(span, format!("`{}` {relation} `{}` at {}", name(*id), name(edge.to), sources.place(span)));
    }
    match round.iter().any(|(id, _)| graph.nodes[*id].kind == Kind::CallEnd) {
        true => error.hint("A reference to a whole module waits for everything in it. Name one output, with a constant key if it has instances."),
        false => error.hint("Remove one of these references. One in an unused arm of a condition counts too."),
    }
}

/// Each node on a shortest way from `start` back to itself, with the edge that leaves it.
fn shortest_round(graph: &Graph, start: NodeId) -> Vec<(NodeId, Edge)> {
    let mut reached_by: FxHashMap<NodeId, (NodeId, Edge)> = FxHashMap::default();
    let mut queue = VecDeque::from([start]);
    while let Some(id) = queue.pop_front().filter(|_| !reached_by.contains_key(&start)) {
        for edge in graph.nodes[id].needs.iter().filter(|edge| graph.nodes[edge.to].cycle == graph.nodes[start].cycle) {
            reached_by.entry(edge.to).or_insert_with(|| {
                queue.push_back(edge.to);
                (id, edge.clone())
            });
        }
    }
    let back = |(id, _): &(NodeId, Edge)| reached_by.get(id).filter(|_| *id != start).cloned();
    let mut round: Vec<_> = std::iter::successors(reached_by.get(&start).cloned(), back).collect();
    round.reverse();
    round
}
