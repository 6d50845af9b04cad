//! Carries out a plan, one operation at a time.
//!
//! Invariant: whatever fails, the state tracks every object that exists. A failure stops only what waits for it.

mod foresight;
mod invocations;
mod needed;
mod operations;
mod schedule;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub use foresight::foresee;
use planpad_language::address::{InstanceKey, Mode, ResourceInstance};
use planpad_language::cloud::{CLOUD_FILE, Remote};
use planpad_language::config::ModuleId;
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::dialect::Switch;
use planpad_language::order::Order;
use planpad_language::state::State;
use planpad_language::value::{Type, Value};
pub use schedule::Schedule;
use schedule::Task;

use crate::graph::{Kind, NodeId, PerNode};
use crate::plan::{Action, Firing, Instance, PlanMode, Planner, offer_missing, read_now};
use crate::walk::{Each, FrameId, Stage, Status, Walk, gather};

/// An operation waits for at most this many others in [`Operation::waits_for`].
const WAITS_SHOWN: usize = 24;

/// What an apply leaves behind, whether or not it succeeded.
pub struct Applied {
    pub state: State,
    pub remote: Remote,
    /// Holds the diagnostics.
    pub walk: Walk,
    /// Every operation of the plan, in order.
    pub operations: Vec<Operation>,
}

/// One thing that an apply did, or meant to do, to one object. A replacement is two of these.
pub struct Operation {
    pub address: ResourceInstance,
    /// `Create`, `Update`, `Delete`, `Read`, `Forget` or `Invoke`.
    pub action: Action,
    pub outcome: Outcome,
    /// The positions of the nearest earlier operations that it had to wait for.
    pub waits_for: Vec<usize>,
    /// For an action, the change that has triggered it.
    pub trigger: Option<Firing>,
}

/// How an operation ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Outcome {
    Done,
    Failed,
    /// Never started: it waited for something that failed, or its own checks did.
    Skipped,
}

/// An instance, and its value once it has one.
type Latest = (Each, Option<Value>);

struct Applier<'p> {
    planner: &'p Planner,
    state: State,
    remote: Remote,
    walk: Walk,
    /// The instances of each resource in each module instance, with their latest values.
    instances: BTreeMap<(NodeId, FrameId), Vec<Latest>>,
    /// Those of them whose value as a whole is out of date.
    stale: BTreeSet<(NodeId, FrameId)>,
    /// The key that each `create_before_destroy` replacement deposed its old object under, by the change's position.
    deposed: BTreeMap<usize, Rc<str>>,
    /// As in the plan, but spread only from resources that have something to do. This is what the state records.
    creates_first: PerNode<bool>,
    /// What the task in hand has started, if anything.
    started: Option<Action>,
}

/// Carries out the plan of `planner`, which must have no errors.
pub fn apply(planner: &Planner, schedule: &Schedule) -> Applied {
    let program = planner.walk.program.clone();
    let mut applier = Applier {
        planner,
        state: planner.plan.prior.clone(),
        remote: planner.remote.clone(),
        walk: Walk::new(program.clone(), Stage::Apply),
        instances: BTreeMap::new(),
        stale: BTreeSet::new(),
        deposed: BTreeMap::new(),
        started: None,
        creates_first: spread_create_before_destroy(planner),
    };
    applier.walk.changing.clone_from(&planner.walk.changing);
    // A workspace with no cloud file is taken to have just the objects of its state. The cloud must know of them, and
    // of what is about to be created, before it judges the first request.
    applier.remote.assume(&planner.previous, &*program.registry);
    applier.remote.store_completed();
    foresight::expect_creations(planner, &mut applier.remote.world);
    applier.remote.pair_with(&planner.plan.prior, &*program.registry);
    // A node that OpenTofu prunes from the apply is never evaluated, so an error in it cannot fail the apply.
    for (status, _) in applier.walk.status.iter_mut().zip(needed::evaluated(planner)).filter(|(_, needed)| !needed) {
        *status = Status::Skipped;
    }
    if planner.is_targeted() {
        applier.read_untargeted();
    }
    // A refresh has done its work in the plan, whose state only needs saving. `-invoke` makes such a plan too.
    let only_refreshes = planner.plan.mode == PlanMode::RefreshOnly;
    let operations = if only_refreshes { applier.invoke_requested() } else { applier.run(schedule) };
    applier.finish(operations)
}

/// For each node, whether the objects that this apply writes for it are recorded as `create_before_destroy`.
fn spread_create_before_destroy(planner: &Planner) -> PerNode<bool> {
    let (graph, config) = (&planner.walk.program.graph, &planner.walk.program.config);
    let mut flags = graph.nodes.same_ids(false);
    if planner.plan.dialect.has(Switch::CreateFirstFromConfiguration) {
        // Unlike in the plan, a resource that targeting leaves out counts too.
        graph.resources().for_each(|id| flags[id] = graph.block(config, id).create_before_destroy == Some(true));
        graph.add_needed(&mut flags);
        return flags;
    }
    for change in planner.plan.changes.iter().filter(|change| !matches!(change.action, Action::Delete | Action::Forget))
    {
        if let Some(id) = graph.find_resource(config, &change.address.config_resource()) {
            let is_set = graph.block(config, id).create_before_destroy == Some(true);
            flags[id] |= change.action == Action::CreateThenDelete || is_set && schedule::has_work(planner, change);
        }
    }
    graph.add_needed(&mut flags);
    flags
}

impl Applier<'_> {
    /// A root output may read these, and finds them as the state has them.
    fn read_untargeted(&mut self) {
        let program = self.walk.program.clone();
        let mut stored: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (address, instance) in self.state.instances.iter().filter(|(address, _)| address.module.0.is_empty()) {
            stored
                .entry(&address.resource)
                .or_default()
                .extend(instance.current.iter().map(|object| (&address.key, object)));
        }
        for id in program.graph.resources().filter(|&id| {
            program.graph.nodes[id].module == ModuleId::ROOT && self.planner.walk.status[id] == Status::Skipped
        }) {
            let block = program.graph.block(&program.config, id);
            let objects = stored.remove(&block.address).unwrap_or_default();
            let values = objects.into_iter().map(|(key, object)| (key.clone(), self.walk.stored_value(id, object)));
            let whole =
                gather(&block.repetition, values.collect(), || self.walk.unplanned(id).unknown_as(Type::Dynamic));
            self.walk.set(FrameId::ROOT, id, whole);
        }
    }

    /// Performs each task in order, and lists the operations.
    fn run(&mut self, schedule: &Schedule) -> Vec<Operation> {
        let mut operations = Vec::new();
        // For each task: whether it failed or never ran, and so stops whatever waits for it.
        let mut halted = vec![false; schedule.tasks.len()];
        // For each task: the nearest operations that it waits for, or its own operation once it is one. Nodes and joins
        // only pass these on.
        let mut nearest: Vec<Vec<usize>> = vec![Vec::new(); schedule.tasks.len()];
        let left_out = schedule.left_out(self.planner);
        for &at in &schedule.order {
            let (task, needs) = (schedule.tasks[at], &schedule.needs[at]);
            // The plan has this change, but `-target` drops it from the apply. Whatever waits for it is dropped too.
            if let (true, Task::Make(change) | Task::Remove(change)) = (left_out[at], task) {
                halted[at] = true;
                let address = &self.planner.plan.changes[change].address;
                let detail = format!(
                    "The plan has a change for `{address}`, but OpenTofu applies only what a target's own operations wait for."
                );
                self.walk
                    .diagnostics
                    .push(Diagnostic::advice(None, Code::TargetingLeavesPlannedChangeUndone).detail(detail));
                continue;
            }
            // A failure stops only what waits for it, so independent branches of the graph are still applied.
            halted[at] = needs.iter().any(|&other| halted[other]) || !self.perform(task);
            nearest[at] = needs.iter().flat_map(|&other| &nearest[other]).copied().collect();
            nearest[at].order();
            nearest[at].dedup();
            nearest[at].truncate(WAITS_SHOWN);
            if let Some(mut operation) = self.operation_of(task, halted[at]) {
                // Later tasks then name this operation, and not the ones behind it.
                operation.waits_for = std::mem::replace(&mut nearest[at], vec![operations.len()]);
                operations.push(operation);
            }
        }
        operations
    }

    /// What to report of `task`, which has just had its turn. `None` if it is no operation, or had nothing to do.
    fn operation_of(&mut self, task: Task, is_halted: bool) -> Option<Operation> {
        let outcome = match (self.started.take(), is_halted) {
            (Some(_), false) => Outcome::Done,
            (Some(_), true) => Outcome::Failed,
            (None, _) => Outcome::Skipped,
        };
        let change = match task {
            Task::Make(at) | Task::Remove(at) => &self.planner.plan.changes[at],
            Task::Invoke(at) => return Some(Operation::of_invocation(&self.planner.plan.invocations[at], outcome)),
            Task::Node(_) | Task::Join => return None,
        };
        // A replacement is listed as its two halves.
        let action = match (task, change.action) {
            (Task::Make(_), action) if action.is_replace() => Action::Create,
            (_, action) if action.is_replace() => Action::Delete,
            (_, action) => action,
        };
        // One that was neither started nor halted was planned again with more known, and found nothing to change.
        let was_due = is_halted && action != Action::NoOp && change.address.resource.mode != Mode::Ephemeral;
        (outcome != Outcome::Skipped || was_due).then(|| Operation {
            address: change.address.clone(),
            action,
            outcome,
            waits_for: Vec::new(),
            trigger: None,
        })
    }

    /// If `id` is an output that the plan knew wholly, it keeps that value. This shows where the legacy SDK stores
    /// another value than it planned, such as `""` for a null.
    fn keep_planned_output(&mut self, id: NodeId) {
        if self.walk.program.graph.nodes[id].kind != Kind::Output || self.planner.plan.mode != PlanMode::Normal {
            return;
        }
        for frame in self.walk.frames_for(id) {
            let plan = &self.planner.walk;
            let planned = plan.find_frame(&self.walk.frames[frame].address).and_then(|in_plan| plan.get(in_plan, id));
            let Some((planned, applied)) = planned.zip(self.walk.get(frame, id)) else { continue };
            // An ephemeral value is in no plan.
            let is_recorded = planned.is_wholly_known() && !applied.deep_marks().is_ephemeral();
            if is_recorded && !planned.unmarked_deep().same(&applied.unmarked_deep()) {
                let kept = planned.clone().marked(applied.marks());
                self.walk.set(frame, id, kept);
            }
        }
    }

    /// False if it fails.
    fn perform(&mut self, task: Task) -> bool {
        let mut found = Vec::new();
        match task {
            Task::Join => {}
            Task::Node(id) if self.walk.status[id] == Status::Skipped => {}
            Task::Node(id) => {
                self.publish();
                if self.walk.program.graph.nodes[id].kind == Kind::Resource {
                    self.expand(id, &mut found);
                } else {
                    // The walk keeps the diagnostics of such a node itself.
                    self.walk.visit(id);
                    self.keep_planned_output(id);
                    return self.walk.status[id] != Status::Failed;
                }
            }
            Task::Make(at) => _ = self.make(at, &mut found),
            Task::Remove(at) => _ = self.remove(at, &mut found),
            Task::Invoke(at) => _ = self.invoke(at, &mut found),
        }
        // The instances of a block share its place, so only the address tells which of them a diagnostic is about.
        if let Task::Make(at) | Task::Remove(at) = task {
            // A provider's error in a delete comes with no address.
            let is_delete = matches!(task, Task::Remove(_));
            found
                .iter_mut()
                .filter(|diagnostic| {
                    !is_delete || !matches!(diagnostic.code, Code::ObjectIsInUse | Code::ObjectIsProtected)
                })
                .for_each(|diagnostic| diagnostic.address = Some(self.planner.plan.changes[at].address.to_string()));
        }
        let succeeded = !has_errors(&found);
        self.walk.diagnostics.append(&mut found);
        succeeded
    }

    /// Each instance starts out as the state has it, and its own operation brings it up to date.
    fn expand(&mut self, id: NodeId, diagnostics: &mut Vec<Diagnostic>) {
        let program = self.walk.program.clone();
        let block = program.graph.block(&program.config, id);
        for frame in self.walk.frames_for(id) {
            let mut instances = Vec::new();
            for each in self.walk.expand(frame, &block.repetition, block.header, diagnostics).unwrap_or_default() {
                let address = ResourceInstance {
                    module: self.walk.frames[frame].address.clone(),
                    resource: block.address.clone(),
                    key: each.key.clone(),
                };
                let stored = self.planner.plan.prior.instances.get(&address).and_then(|stored| stored.current.as_ref());
                let mut value = stored.map(|object| self.walk.stored_value(id, object));
                if matches!(block.address.mode, Mode::Data | Mode::Ephemeral)
                    && program.graph.binding(id).provider.is_none()
                {
                    // With no mock, nothing was read or stored, and the arguments are all there is.
                    let config = self.walk.arguments(id, frame, &each, diagnostics);
                    let instance = Instance { id, frame, each: &each, address: &address };
                    value = config.and_then(|config| {
                        read_now(
                            &mut self.walk,
                            (&mut self.remote, &self.state),
                            instance,
                            (&config, &config),
                            diagnostics,
                        )
                    });
                    value = value.map(|value| self.walk.read_value(id, &value));
                }
                instances.push((each, value));
            }
            self.instances.insert((id, frame), instances);
            self.stale.insert((id, frame));
        }
    }

    /// Brings the value of each resource as a whole up to date. That copies all its instances, so it waits until a node
    /// is about to read them, and is not done after each operation.
    fn publish(&mut self) {
        let program = self.walk.program.clone();
        for (id, frame) in std::mem::take(&mut self.stale) {
            let instances = self.instances[&(id, frame)].iter();
            let values = instances.filter_map(|(each, value)| Some((each.key.clone(), value.clone()?)));
            let repetition = &program.graph.block(&program.config, id).repetition;
            let whole = gather(repetition, values.collect(), || self.walk.unplanned(id));
            self.walk.set(frame, id, whole);
        }
    }

    fn find(&mut self, id: NodeId, frame: FrameId, key: &InstanceKey) -> Option<&mut (Each, Option<Value>)> {
        let instances = self.instances.get_mut(&(id, frame))?;
        // An expansion lists its instances in order of key.
        let at = instances.binary_search_by(|(each, _)| each.key.cmp(key)).ok()?;
        Some(&mut instances[at])
    }

    /// A fix edits the cloud's file as the apply leaves it.
    fn offer_missing_objects(&mut self) {
        let missing = std::mem::take(&mut self.remote.missing);
        if missing.is_empty() {
            return;
        }
        let saved = self.remote.saved.as_ref().map(|cloud| cloud.write().as_bytes().into());
        let Some(bytes) = saved.or_else(|| self.remote.world.files.get(CLOUD_FILE).cloned()) else { return };
        let file = self.walk.program.cx.sources.add(CLOUD_FILE, bytes);
        let errors = self.walk.diagnostics.iter_mut().filter(|diagnostic| diagnostic.is_error());
        // Each offer writes out the whole file, so only as many errors as can be shown get one.
        for error in errors.take(planpad_language::limits::DIAGNOSTICS) {
            let culprit = error.address.as_ref().and_then(|address| missing.get(address));
            *error = offer_missing(error.clone(), culprit.map(Rc::as_ref), Some(&file));
        }
    }

    fn finish(mut self, operations: Vec<Operation>) -> Applied {
        self.publish();
        let (plan, is_targeted) = (&self.planner.plan, self.planner.is_targeted());
        // Start from the plan's results, since an apply does not visit every block.
        self.state.checks = plan.checks.clone();
        match plan.mode {
            // A whole destroy leaves no outputs, and a targeted one leaves them all.
            PlanMode::Destroy => self.state.outputs.retain(|_, _| is_targeted),
            PlanMode::RefreshOnly => self.planner.walk.save_outputs_as(&mut self.state, is_targeted, true),
            PlanMode::Normal => {
                // Outputs that the plan could foresee are in the state already, and stay even if apply fails.
                self.walk.save_outputs(&mut self.state, is_targeted);
                // A block that apply did not check again keeps its result from the plan.
                for (planned, fresh) in self.state.checks.iter_mut().zip(self.walk.check_results()) {
                    if !fresh.instances.is_empty() {
                        *planned = fresh;
                    }
                }
            }
        }
        if is_targeted && !self.planner.options.invokes {
            self.walk.diagnostics.push(
                Diagnostic::warning(None, Code::AppliedChangesMayBeIncomplete)
                    .detail(
                        "Targeting left parts of the configuration out, so some changes and outputs may still be due.",
                    )
                    .hint("Plan again without it to see."),
            );
        }
        self.remote.save();
        self.offer_missing_objects();
        Applied { state: self.state, remote: self.remote, walk: self.walk, operations }
    }
}
