//! A `for_each`, `count` or `enabled` that is known only because some object exists already.
//!
//! Three checks, each costlier and rarer than the last: the graph says which depend on a stored object; those are
//! evaluated with every such object unknown; and only what that leaves in doubt is planned from an empty state.

use std::collections::BTreeSet;

use planpad_language::address::Mode;
use planpad_language::config::Repetition;
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::source::Span;
use planpad_language::state::State;
use planpad_language::value::Value;
use planpad_planner::graph::{Kind, Link, NodeId, PerNode};
use planpad_planner::plan::{self, Options, Planner};
use planpad_planner::walk::{Program, Stage, Status, Walk, gather};

use super::{Trials, rekey};

/// Adds advice, once for each place in the text, where a plan from an empty state would fail.
pub fn find(trials: &mut Trials, advice: &mut Vec<Diagnostic>) {
    let program = &trials.planner.walk.program;
    let mut told = BTreeSet::new();
    for (id, error) in failures(trials.planner) {
        let Some((repetition, span)) = repetition(program, id).filter(|(_, span)| told.insert(*span)) else {
            continue;
        };
        let name = match repetition {
            Repetition::Count(_) => "count",
            Repetition::ForEach(_) => "for_each",
            _ => "enabled",
        };
        let mut found = Diagnostic::advice(span, Code::FailsFromEmptyState.with(&[&name])).detail(format!(
            "It is known only because objects exist already. In a new workspace, or after a destroy, it is not known until apply, and the plan stops with \"{}\".",
            error.summary
        ));
        found.labels = error.labels.clone();
        found.hints = error.hints.iter().take(1).cloned().collect();
        advice.push(match rekey::rewrite(trials, id) {
            Some(edits) => found.fix("Use keys from the configuration, with `moved` blocks", edits),
            None => found,
        });
    }
}

/// The blocks whose instances a plan from an empty state could not know, each with its error.
pub fn failures(planner: &Planner) -> Vec<(NodeId, Diagnostic)> {
    if planner.previous.instances.is_empty() {
        return Vec::new();
    }
    let program = &planner.walk.program;
    let (graph, config) = (&program.graph, &program.config);
    let mut stored = graph.nodes.same_ids(false);
    for address in planner.previous.instances.keys().filter(|address| address.resource.mode == Mode::Managed) {
        graph.find_resource(config, &address.config_resource()).into_iter().for_each(|id| stored[id] = true);
    }
    let mut touched = graph.needing(&stored);
    touched.iter_mut().zip(&stored).for_each(|(touched, stored)| *touched |= stored);
    let suspects: Vec<_> =
        graph.nodes.ids().filter(|&id| read_by_repetition(program, id).any(|to| touched[to])).collect();
    let doubtful = if suspects.is_empty() { suspects } else { in_doubt(planner, suspects, &touched) };
    if doubtful.is_empty() {
        return Vec::new();
    }

    let mut needed = graph.nodes.same_ids(false);
    doubtful.iter().for_each(|&id| needed[id] = true);
    graph.add_needed(&mut needed);
    // A plan passes over whatever failed validation, which here is whatever is not needed.
    let mut mask = Walk::new(program.clone(), Stage::Validate);
    mask.status.iter_mut().zip(needed).filter(|(_, needed)| !needed).for_each(|(status, _)| *status = Status::Failed);
    let errors = plan::plan(&mask, State::default(), planner.remote.clone(), Options::default()).walk.diagnostics;
    let failure = |id| {
        let span = repetition(program, id)?.1;
        let is_about_repetition = |error: &&Diagnostic| {
            error.from_unknown && error.span == Some(span) && error.code != Code::InstancesNotKnowable
        };
        Some((id, errors.iter().find(is_about_repetition)?.clone()))
    };
    doubtful.into_iter().filter_map(failure).collect()
}

/// A block's `count`, `for_each` or `enabled`, and the place of its expression.
pub fn repetition(program: &Program, id: NodeId) -> Option<(&Repetition, Span)> {
    let node = &program.graph.nodes[id];
    let module = &program.config.modules[node.module].module;
    let repetition = match node.kind {
        Kind::Resource => &module.resources[node.index].repetition,
        Kind::Call => &module.calls[node.index].repetition,
        _ => return None,
    };
    Some((repetition, repetition.expression()?.span))
}

fn read_by_repetition(program: &Program, id: NodeId) -> impl Iterator<Item = NodeId> {
    repetition(program, id).into_iter().flat_map(move |(_, span)| {
        let edges = program.graph.nodes[id].needs.iter();
        edges.filter(move |edge| edge.span.is_some_and(|reference| span.contains(reference))).map(|edge| edge.to)
    })
}

/// Those of `suspects` that cannot be expanded while every `touched` resource keeps its keys and nothing else.
/// Values that no such resource reaches are copied from the plan, and no provider is asked.
fn in_doubt(planner: &Planner, suspects: Vec<NodeId>, touched: &PerNode<bool>) -> Vec<NodeId> {
    let (real, program) = (&planner.walk, &planner.walk.program);
    let graph = &program.graph;
    let mut needed = graph.nodes.same_ids(false);
    let calls_above = |id: NodeId| graph.call_of(&program.config, graph.nodes[id].module);
    let mut pending: Vec<_> =
        suspects.iter().flat_map(|&id| read_by_repetition(program, id).chain(calls_above(id))).collect();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut needed[id], true) {
            let node = &graph.nodes[id];
            let is_evaluated = node.kind == Kind::Call || touched[id] && node.kind != Kind::Resource;
            let edges = node.needs.iter().filter(|edge| is_evaluated && edge.link != Link::DependsOn);
            pending.extend(edges.map(|edge| edge.to).chain(calls_above(id)));
        }
    }
    let mut walk = Walk::new(program.clone(), Stage::Plan);
    for &id in graph.order.iter().filter(|&&id| needed[id]) {
        let kind = graph.nodes[id].kind;
        if kind == Kind::Call
            || touched[id] && matches!(kind, Kind::Variable | Kind::Local | Kind::Output | Kind::CallEnd)
        {
            walk.visit(id);
            continue;
        }
        for frame in walk.frames_for(id) {
            let Some(twin) = real.find_frame(&walk.frames[frame].address) else { continue };
            let value: Option<Value> = match planner.expansions.get(&(id, twin)).filter(|_| touched[id]) {
                Some(instances) => {
                    let unknown = || real.unplanned(id).not_null();
                    let instances = instances.iter().map(|each| (each.key.clone(), unknown())).collect();
                    Some(gather(&graph.block(&program.config, id).repetition, instances, unknown))
                }
                None => real.get(twin, id).cloned(),
            };
            value.into_iter().for_each(|value| walk.set(frame, id, value));
        }
    }
    let mut doubtful = suspects;
    doubtful.retain(|&id| {
        let Some((repetition, span)) = repetition(program, id) else { return false };
        let frames = walk.frames_for(id);
        frames.len() < real.frames_for(id).len()
            || frames.into_iter().any(|frame| walk.expand(frame, repetition, span, &mut Vec::new()).is_none())
    });
    doubtful
}
