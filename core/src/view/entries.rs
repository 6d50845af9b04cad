//! The plan as a list, with what errors have kept out of it listed beside what they have not.

use std::rc::Rc;

use planpad_language::address::{ModulePath, ResourceInstance};
use planpad_language::config::{ActionEvent, ModuleId};
use planpad_language::dialect::Dialect;
use planpad_language::schema::Trust;
use planpad_language::source::Range;
use planpad_language::value::PathStep;
use planpad_planner::graph::{Kind, NodeId};
use planpad_planner::plan::{Action, Change, Invocation, OutputChange, Planner};
use planpad_planner::render::{self, DiffLine};
use planpad_planner::walk::{Program, Status};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::analysis::Subject;

/// The page asks for the diffs of later entries as they come into view.
const WITH_LINES: usize = 20;

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct PlanEntry {
    kind: EntryKind,
    /// `module.a["x"].random_pet.b[0]`, or an output's name. Unique within its kind.
    address: String,
    /// The module call that holds it, without instance keys: `module.a`. Absent in the root.
    #[serde(skip_serializing_if = "Option::is_none")]
    module: Option<String>,
    action: EntryAction,
    /// Follows the address: "will be created", "waits for `local.size`, which has an error".
    headline: String,
    /// Further remarks: "config refers to values not yet known".
    notes: Vec<String>,
    /// The attributes and blocks at its top level that force its replacement.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    forcing: Vec<Rc<str>>,
    /// Its block's header. Absent when the configuration no longer has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<Range>,
    /// The `id` of its node in the graph.
    #[serde(skip_serializing_if = "Option::is_none")]
    node: Option<Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trust: Option<Trust>,
    /// Why the real provider may plan it otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<String>,
    /// The real provider's page for this type.
    #[serde(skip_serializing_if = "Option::is_none")]
    docs: Option<Rc<str>>,
    /// It creates first only because something that depends on it does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    inherits: bool,
    /// Present on the first entries. The page asks for the others when they come into view.
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<Vec<DiffLine>>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
enum EntryKind {
    Resource,
    Action,
    Output,
    Drift,
}

/// `blocked` is never a change: an error here or upstream keeps it from being planned. `no-op` is only moved or imported.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
enum EntryAction {
    Blocked,
    #[serde(untagged)]
    Planned(Action),
}

impl PlanEntry {
    /// What a change says by itself, with no configuration to look at.
    pub(super) fn of_change(change: &Change, is_drift: bool, dialect: Dialect) -> PlanEntry {
        let (headline, notes) = render::headline(change, is_drift, dialect);
        let kind = if is_drift { EntryKind::Drift } else { EntryKind::Resource };
        let forcing = change.replace_paths.iter().filter_map(|path| match path.first()? {
            PathStep::Attribute(name) | PathStep::Key(name) => Some(name.clone()),
            PathStep::Index(_) => None,
        });
        PlanEntry {
            module: module_name(&change.address.module.path()),
            action: EntryAction::Planned(change.action),
            notes,
            forcing: forcing.collect(),
            ..PlanEntry::blocked(kind, render::object_name(change), headline)
        }
    }

    /// `None` for an output that does not change.
    pub(super) fn of_output(change: &OutputChange) -> Option<PlanEntry> {
        let headline = match change.action {
            Action::NoOp => return None,
            Action::Create => "will be set",
            Action::Delete => "will be removed",
            _ => "will change",
        };
        let entry = PlanEntry::blocked(EntryKind::Output, change.name.to_string(), headline.to_owned());
        Some(PlanEntry { action: EntryAction::Planned(change.action), ..entry })
    }

    pub(super) fn with_lines(self, lines: Vec<DiffLine>) -> PlanEntry {
        PlanEntry { lines: Some(lines), ..self }
    }

    fn blocked(kind: EntryKind, address: String, headline: String) -> PlanEntry {
        PlanEntry {
            kind,
            address,
            module: None,
            action: EntryAction::Blocked,
            headline,
            notes: Vec::new(),
            forcing: Vec::new(),
            range: None,
            node: None,
            trust: None,
            doubt: None,
            docs: None,
            inherits: false,
            lines: None,
        }
    }
}

/// Makes the entries of actions. One action can run many times, even for one event of one resource.
#[derive(Default)]
pub(super) struct Runs(FxHashMap<String, usize>);

impl Runs {
    /// The entry of the next run, which `cause` triggers unless `-invoke` asks for it.
    pub(super) fn entry(
        &mut self,
        change: &Change,
        cause: Option<(ActionEvent, &ResourceInstance)>,
        dialect: Dialect,
    ) -> PlanEntry {
        let mut address = change.address.to_string();
        if let Some((event, resource)) = cause {
            address += &format!(" ({} of {resource}", event.keyword());
            let times = self.0.entry(address.clone()).or_default();
            *times += 1;
            address += &if *times > 1 { format!(", run {times})") } else { ")".to_owned() };
        }
        PlanEntry { kind: EntryKind::Action, address, ..PlanEntry::of_change(change, false, dialect) }
    }
}

fn module_name(path: &ModulePath) -> Option<String> {
    (!path.is_root()).then(|| path.to_string())
}

/// Drift, then resources, then outputs.
pub fn entries(planner: &Planner) -> (Vec<PlanEntry>, Vec<Subject>) {
    let mut list = List { planner, program: &planner.walk.program, found: Vec::new() };
    list.add_changes();
    list.add_blocked_resources();
    list.add_invocations();
    list.add_outputs();
    for (entry, subject) in list.found.iter_mut().take(WITH_LINES) {
        entry.lines = Some(lines(planner, *subject));
    }
    list.found.into_iter().unzip()
}

/// The diff of one entry, followed by notes on any change that the diff cannot show. A blocked entry has none.
pub fn lines(planner: &Planner, subject: Subject) -> Vec<DiffLine> {
    let plan = &planner.plan;
    let (mut lines, unseen) = match subject {
        Subject::Drift(at) => (render::drift_lines(plan, &plan.drift[at]), render::unseen_in_change(&plan.drift[at])),
        Subject::Change(at) => {
            (render::change_lines(&plan.changes[at], plan.dialect), render::unseen_in_change(&plan.changes[at]))
        }
        Subject::Invocation(at) => {
            (render::change_lines(&plan.invocations[at].change, plan.dialect), Default::default())
        }
        Subject::Output(at) => {
            let (change, root) = (&plan.outputs[at], planner.walk.program.config.root());
            let was = planner.previous.outputs.get(&change.name).map(|stored| stored.sensitive);
            let sensitivity = was.zip(root.outputs.get(&change.name).map(|output| output.sensitive));
            (render::output_lines(change, plan.dialect), render::unseen_in_output(change, sensitivity))
        }
        Subject::Blocked(_) | Subject::Held(_) => Default::default(),
    };
    lines.extend(unseen);
    lines
}

struct List<'a> {
    planner: &'a Planner,
    program: &'a Program,
    found: Vec<(PlanEntry, Subject)>,
}

impl List<'_> {
    fn add_changes(&mut self) {
        let (plan, Program { graph, config, .. }) = (&self.planner.plan, self.program);
        let drift = render::shown_drift(plan).into_iter().map(|at| (Subject::Drift(at), &plan.drift[at]));
        let changes = plan.changes.iter().enumerate().filter(|(_, change)| render::is_shown(change));
        let all: Vec<_> = drift.chain(changes.map(|(at, change)| (Subject::Change(at), change))).collect();
        // What the instances of one block have in common is looked up once.
        for run in all.chunk_by(|(_, a), (_, b)| super::is_same_resource(a, b)) {
            let (first, resource) = (run[0].1, &run[0].1.address.resource);
            let id = graph.find_resource(config, &first.address.config_resource());
            let asks_to_create_first = id.is_some_and(|id| graph.block(config, id).create_before_destroy == Some(true));
            let provider = self.planner.walk.provider_of(id, &first.provider, &first.address.resource);
            let docs = provider
                .and_then(|provider| provider.docs_url(plan.dialect, resource.mode, &resource.type_name))
                .map(Rc::from);
            let (range, node) = self.declaration(id);
            for &(subject, change) in run {
                let entry = PlanEntry {
                    range: range.clone(),
                    node: node.clone(),
                    trust: Some(change.schema.trust),
                    doubt: change.doubt.clone(),
                    docs: docs.clone(),
                    inherits: change.action == Action::CreateThenDelete && !asks_to_create_first,
                    ..PlanEntry::of_change(change, matches!(subject, Subject::Drift(_)), plan.dialect)
                };
                self.found.push((entry, subject));
            }
        }
    }

    fn add_blocked_resources(&mut self) {
        let Program { graph, config, .. } = self.program;
        let blocked = |id| {
            let headline = self.obstacle(id)?;
            Some((self.blocked(EntryKind::Resource, graph.name(config, id), headline, id), Subject::Blocked(id)))
        };
        let mut blocked: Vec<_> = graph.resources().filter_map(blocked).collect();
        if !blocked.is_empty() {
            // A change that was planned before its own postcondition failed is listed already.
            let listed: FxHashSet<&str> = self.found.iter().map(|(entry, _)| &*entry.address).collect();
            blocked.retain(|(entry, _)| !listed.contains(&*entry.address));
        }
        self.found.append(&mut blocked);
        for (at, address) in self.planner.held.iter().enumerate() {
            let headline = "is left as it is, since the configuration cannot be read well enough to judge it";
            let entry = PlanEntry::blocked(EntryKind::Resource, address.to_string(), headline.to_owned());
            self.found.push((PlanEntry { module: module_name(&address.module.path()), ..entry }, Subject::Held(at)));
        }
    }

    fn add_invocations(&mut self) {
        let (Program { graph, config, .. }, mut runs) = (self.program, Runs::default());
        for (at, Invocation { change, trigger, .. }) in self.planner.plan.invocations.iter().enumerate() {
            let cause = trigger.as_ref().map(|firing| (firing.event, &firing.resource));
            let entry = runs.entry(change, cause, self.planner.plan.dialect);
            let id = graph.find_resource(config, &change.address.config_resource());
            let (action, (range, node)) = (&change.address.resource, self.declaration(id));
            let provider = self.planner.walk.provider_of(id, &change.provider, action);
            let docs = provider
                .and_then(|provider| provider.docs_url(self.planner.plan.dialect, action.mode, &action.type_name))
                .map(Rc::from);
            self.found.push((PlanEntry { range, node, docs, ..entry }, Subject::Invocation(at)));
        }
    }

    fn add_outputs(&mut self) {
        let Program { graph, config, .. } = self.program;
        let (outputs, node) = (&config.root().outputs, |index| graph.node(ModuleId::ROOT, Kind::Output, index));
        for (at, change) in self.planner.plan.outputs.iter().enumerate() {
            let Some(entry) = PlanEntry::of_output(change) else { continue };
            let (range, node) = self.declaration(outputs.get_index_of(&change.name).map(node));
            self.found.push((PlanEntry { range, node, ..entry }, Subject::Output(at)));
        }
        for (name, id) in outputs.keys().zip((0..).map(node)) {
            if let Some(headline) = self.obstacle(id) {
                self.found
                    .push((self.blocked(EntryKind::Output, name.to_string(), headline, id), Subject::Blocked(id)));
            }
        }
    }

    /// The headline of a node that an error has kept from being planned.
    fn obstacle(&self, id: NodeId) -> Option<String> {
        let Program { graph, config, .. } = self.program;
        match self.planner.walk.status[id] {
            Status::Failed => Some("has an error".to_owned()),
            Status::Blocked(by) => Some(format!("waits for `{}`, which has an error", graph.name(config, by))),
            _ => None,
        }
    }

    /// The entry of a declaration that has no planned action.
    fn blocked(&self, kind: EntryKind, address: String, headline: String, id: NodeId) -> PlanEntry {
        let Program { graph, config, .. } = self.program;
        let (range, node) = self.declaration(Some(id));
        let module = module_name(&config.modules[graph.nodes[id].module].path);
        PlanEntry { range, node, module, ..PlanEntry::blocked(kind, address, headline) }
    }

    /// The `range` and the `node` of an entry. `id` is its declaration, if it still has one.
    fn declaration(&self, id: Option<NodeId>) -> (Option<Range>, Option<Rc<str>>) {
        let Program { cx, graph, config, .. } = self.program;
        id.map(|id| (cx.sources.range(graph.header(config, id)), graph.name(config, id).into())).unzip()
    }
}
