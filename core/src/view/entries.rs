//! The plan as a list, with what errors have kept out of it listed beside what they have not.

use std::rc::Rc;

use serde::Serialize;

use crate::graph::{Kind, NodeId};
use crate::plan::{Action, Planner};
use crate::render::{self, DiffLine};
use crate::schema::Trust;
use crate::source::Range;
use crate::walk::Status;

/// The page asks for the diffs of later entries as they come into view.
const WITH_LINES: usize = 60;

#[derive(Serialize)]
pub struct PlanEntry {
    kind: &'static str,
    address: String,
    action: EntryAction,
    headline: String,
    notes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<Range>,
    #[serde(skip_serializing_if = "Option::is_none")]
    node: Option<Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trust: Option<Trust>,
    #[serde(skip_serializing_if = "Option::is_none")]
    docs: Option<Rc<str>>,
    /// It creates first only because something that depends on it does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    inherits: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<Vec<DiffLine>>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum EntryAction {
    Blocked,
    #[serde(untagged)]
    Planned(Action),
}

/// What an entry shows, by its position in the plan.
#[derive(Clone, Copy)]
pub enum Subject {
    Drift(usize),
    Change(usize),
    Output(usize),
    Blocked(NodeId),
    /// In [`Planner::held`].
    Held(usize),
}

pub fn entries(planner: &Planner) -> (Vec<PlanEntry>, Vec<Subject>) {
    let (plan, program) = (&planner.plan, &planner.walk.program);
    let (graph, config) = (&program.graph, &program.config);
    let place = |id: Option<NodeId>| {
        (
            id.map(|id| program.cx.sources.range(graph.describe(config, id).1)),
            id.map(|id| Rc::from(graph.name(config, id))),
        )
    };
    let entry = |kind: &'static str, address: String, action, (headline, notes), (range, node)| PlanEntry {
        kind,
        address,
        action,
        headline,
        notes,
        range,
        node,
        trust: None,
        docs: None,
        inherits: false,
        lines: None,
    };

    let shown_drift = render::shown_drift(plan);
    let drift = plan
        .drift
        .iter()
        .enumerate()
        .filter(|(_, change)| shown_drift.iter().any(|shown| std::ptr::eq(*shown, *change)));
    let changes = plan.changes.iter().enumerate().filter(|(_, change)| render::is_shown(change));
    let changes = drift
        .map(|(at, change)| (Subject::Drift(at), change))
        .chain(changes.map(|(at, change)| (Subject::Change(at), change)));
    let mut found = Vec::new();
    for run in changes
        .collect::<Vec<_>>()
        .chunk_by(|a, b| a.1.address.resource == b.1.address.resource && a.1.address.module == b.1.address.module)
    {
        let id = graph.find_resource(config, &run[0].1.address.config_resource());
        let (place, is_written) =
            (place(id), id.is_some_and(|id| graph.block(config, id).create_before_destroy == Some(true)));
        let (provider, resource) = (planner.walk.provider_of(id, &run[0].1.provider), &run[0].1.address.resource);
        let docs = provider.and_then(|own| own.docs_url(resource.mode, &resource.type_name)).map(Rc::from);
        for (subject, change) in run {
            let is_drift = matches!(subject, Subject::Drift(_));
            let address = change
                .deposed
                .as_ref()
                .map_or_else(|| change.address.to_string(), |key| format!("{} (deposed object {key})", change.address));
            let own = entry(
                if is_drift { "drift" } else { "resource" },
                address,
                EntryAction::Planned(change.action),
                render::headline(change, is_drift),
                place.clone(),
            );
            let inherits = change.action == Action::CreateThenDelete && !is_written;
            found.push((PlanEntry { trust: Some(change.schema.trust), docs: docs.clone(), inherits, ..own }, *subject));
        }
    }

    let blocked = |id: NodeId| match planner.walk.status[id] {
        Status::Failed => Some(("has an error".to_owned(), Vec::new())),
        Status::Blocked(by) => {
            Some((format!("waits for `{}`, which has an error", graph.name(config, by)), Vec::new()))
        }
        _ => None,
    };
    for (id, words) in graph.resources().filter_map(|id| Some((id, blocked(id)?))) {
        let name = graph.name(config, id);
        // A change that was planned before its own postcondition failed is listed already.
        if !found.iter().take(WITH_LINES * 16).any(|(entry, _)| entry.address == name) {
            found.push((entry("resource", name, EntryAction::Blocked, words, place(Some(id))), Subject::Blocked(id)));
        }
    }
    for (at, address) in planner.held.iter().enumerate() {
        let words =
            ("is left as it is, since the configuration cannot be read well enough to judge it".to_owned(), Vec::new());
        found.push((
            entry("resource", address.to_string(), EntryAction::Blocked, words, (None, None)),
            Subject::Held(at),
        ));
    }

    let outputs = &config.modules[0].module.outputs;
    for (at, change) in plan.outputs.iter().enumerate().filter(|(_, change)| change.action != Action::NoOp) {
        let id = outputs.get_index_of(&change.name).map(|index| graph.node(0, Kind::Output, index));
        let headline = match change.action {
            Action::Create => "will be set",
            Action::Delete => "will be removed",
            _ => "will change",
        };
        found.push((
            entry(
                "output",
                change.name.to_string(),
                EntryAction::Planned(change.action),
                (headline.to_owned(), Vec::new()),
                place(id),
            ),
            Subject::Output(at),
        ));
    }
    for (name, id) in outputs.keys().enumerate().map(|(index, name)| (name, graph.node(0, Kind::Output, index))) {
        found.extend(blocked(id).map(|words| {
            (entry("output", name.to_string(), EntryAction::Blocked, words, place(Some(id))), Subject::Blocked(id))
        }));
    }
    found.iter_mut().take(WITH_LINES).for_each(|(entry, subject)| entry.lines = Some(lines(planner, *subject)));
    found.into_iter().unzip()
}

pub fn lines(planner: &Planner, subject: Subject) -> Vec<DiffLine> {
    let plan = &planner.plan;
    let (mut lines, unseen) = match subject {
        Subject::Drift(at) => (render::drift_lines(plan, &plan.drift[at]), render::unseen_in_change(&plan.drift[at])),
        Subject::Change(at) => {
            (render::change_lines(&plan.changes[at], false), render::unseen_in_change(&plan.changes[at]))
        }
        Subject::Output(at) => {
            let (change, root) = (&plan.outputs[at], &planner.walk.program.config.modules[0].module);
            let was = planner.previous.outputs.get(&change.name).map(|stored| stored.sensitive);
            let sensitivity = was.zip(root.outputs.get(&change.name).map(|output| output.sensitive));
            (render::output_lines(change), render::unseen_in_output(change, sensitivity))
        }
        Subject::Blocked(_) | Subject::Held(_) => Default::default(),
    };
    lines.extend(unseen);
    lines
}
