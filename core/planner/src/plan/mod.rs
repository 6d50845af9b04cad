//! Works out what must change for the state to match the configuration.
//!
//! Invariant: an error never implies a destroy. What an error touches is left out of the plan and marked as held.

mod cloud_check;
mod data;
mod declared;
mod destroy;
mod drift;
mod gaps;
mod generate;
mod guessed;
mod ignore;
mod import;
mod invocations;
mod managed;
mod model;
mod orphans;
mod outputs;
mod propose;
mod refusal;
mod relevant;
mod supplied;
mod targeting;
mod triggers;
mod unknowable;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use cloud_check::{check_cloud, provider_of_type};
pub use data::read_now;
pub use generate::{generated_config, value_text};
pub use model::*;

use planpad_language::address::{Address, ConfigResource, Mode, ModuleInstance, ResourceInstance};
use planpad_language::cloud::Remote;
use planpad_language::config::Memo;
use planpad_language::diagnostic::{Code, Diagnostic, Severity};
use planpad_language::dialect::Switch;
use planpad_language::source::Span;
use planpad_language::state::{CheckStatus, State};
use planpad_language::value::{Type, Value};
pub use propose::{Instance, Proposal};
pub use refusal::{Refused, is_refusal, offer_missing, owner_in};
use rustc_hash::{FxHashMap, FxHashSet};
pub use supplied::REMOTE_STATE;
pub use triggers::{Trigger, path_step};

use crate::graph::{Kind, NodeId, PerNode};
use crate::moves::{self, Moves};
use crate::walk::{Each, FrameId, ImportRequest, Stage, Status, Walk, gather};

/// What the flags of a command ask of its plan.
#[derive(Clone, Default)]
pub struct Options {
    pub mode: PlanMode,
    pub skip_refresh: bool,
    pub targets: Vec<Address>,
    pub excludes: Vec<Address>,
    /// The one target is an action, which the plan invokes. The mode is then refresh-only.
    pub invokes: bool,
    pub replace: Vec<ResourceInstance>,
    /// Write a block for each imported resource that has none.
    pub generate_config: bool,
    /// Print sensitive values in the plan's text.
    pub shows_sensitive: bool,
    /// A destroy goes ahead whatever `prevent_destroy` says, as when Terraform cleans up after a test.
    pub forces_destroy: bool,
    /// What a test's assertions read. An apply works these out even if nothing else needs them.
    pub watched: Vec<NodeId>,
}

/// A plan, and what explaining or applying it needs.
pub struct Planner {
    pub plan: Plan,
    pub walk: Walk,
    pub remote: Remote,
    pub options: Options,
    /// For each node, whether it or something that needs it sets `create_before_destroy`.
    pub creates_first: PerNode<bool>,
    /// The instances of each resource in each instance of its module, in order of key.
    pub expansions: FxHashMap<(NodeId, FrameId), Vec<Each>>,
    /// Objects in the state that an error keeps us from judging.
    pub held: Vec<ResourceInstance>,
    /// For imports that have no resource block.
    pub generated: Vec<(ResourceInstance, String)>,
    /// The state after moves, and before refreshing.
    pub previous: State,
    pub moves: Moves,
    /// What `prevent_destroy` has kept out of the plan.
    pub refused: Vec<Change>,
    /// What fired each `replace_triggered_by`.
    pub triggers: BTreeMap<ResourceInstance, Trigger>,
    /// The addresses in `previous`, by block. A block's entry is taken out when it is planned.
    stored: BTreeMap<ConfigResource, Vec<ResourceInstance>>,
    changes: BTreeMap<(ResourceInstance, Option<Rc<str>>), Change>,
    /// The module instances in which each resource has something to do, other than to a deposed object.
    pending: FxHashMap<NodeId, FxHashSet<ModuleInstance>>,
    removed: orphans::RemovedBlocks,
    /// What the `import` blocks ask for.
    pub imports: BTreeMap<ResourceInstance, ImportRequest>,
    /// This plan only refreshes the state for a destroy.
    before_destroy: bool,
    /// What later stages have worked out from the finished plan.
    pub(crate) memo: Memo,
}

/// Plans whatever `validation` found no fault with. The diagnostics are in the result's `walk`.
pub fn plan(validation: &Walk, state: State, remote: Remote, options: Options) -> Planner {
    let mut planner = match options.mode {
        PlanMode::Destroy => destroy::plan(validation, state, remote, options),
        _ => Planner::new(validation, state, remote, options).run(),
    };
    planner.plan.is_targeted = planner.is_targeted() && !planner.options.invokes;
    if planner.plan.is_targeted {
        planner.walk.diagnostics.push(Diagnostic::warning(None, Code::ResourceTargetingIsInEffect).detail(
            "Targeting leaves parts of the configuration out, so this plan may not hold every change that is needed.",
        ));
    }
    // Everything below reads the finished list, which the map has put in order of address.
    planner.plan.changes = std::mem::take(&mut planner.changes).into_values().collect();
    planner.warn_of_forgetting();
    if planner.plan.mode != PlanMode::Destroy {
        planner.find_drift();
    }
    if !planner.plan.drift.is_empty() {
        planner.plan.relevant = planner.relevant_attributes();
    }
    planner.plan.variables = planner.root_variables();
    planner.find_gaps();
    planner
}

impl Planner {
    fn new(validation: &Walk, mut state: State, remote: Remote, options: Options) -> Planner {
        let program = validation.program.clone();
        let mut walk = Walk::new(program.clone(), Stage::Plan);
        // The page plans even beside errors, and shows whatever they leave untouched.
        walk.inherit_failures(validation);
        if options.mode != PlanMode::Normal {
            walk.condition_severity = Severity::Warning;
        }
        // Moves come first, so that everything else finds an object at its new address.
        let moves = moves::apply(&program.cx, &program.config, &mut state);
        let mut stored: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for address in state.instances.keys() {
            stored.entry(address.config_resource()).or_default().push(address.clone());
        }
        let mut planner = Planner {
            plan: Plan {
                dialect: program.cx.dialect,
                mode: options.mode,
                prior: state.clone(),
                timestamp: program.cx.now.clone(),
                shows_sensitive: options.shows_sensitive,
                ..Plan::default()
            },
            walk,
            remote,
            options,
            creates_first: PerNode::default(),
            expansions: FxHashMap::default(),
            held: Vec::new(),
            generated: Vec::new(),
            previous: state,
            moves,
            refused: Vec::new(),
            triggers: BTreeMap::new(),
            stored,
            changes: BTreeMap::new(),
            pending: FxHashMap::default(),
            removed: orphans::RemovedBlocks::new(&program.config),
            imports: BTreeMap::new(),
            before_destroy: false,
            memo: Memo::default(),
        };
        planner.walk.diagnostics.extend(check_cloud(&program, &planner.previous, &mut planner.remote.cloud));
        planner.remote.pair_with(&planner.previous, &*program.registry);
        // In this order, because a resource that targeting leaves out does not spread `create_before_destroy`.
        planner.select_targets();
        planner.spread_create_before_destroy();
        planner
    }

    fn run(mut self) -> Planner {
        let program = self.walk.program.clone();
        self.check_removed_blocks();
        for &id in &program.graph.order {
            match program.graph.nodes[id].kind {
                // It has failed, is left out by targeting, or needs a node that has failed.
                _ if !self.walk.is_ready(id) => {}
                Kind::Resource => self.resource(id),
                _ => self.walk.visit(id),
            }
        }
        self.import_without_blocks();
        // Only now is it known which objects of the state no block has claimed, and which addresses are still declared.
        self.leftovers();
        self.check_moves();
        self.plan_invocations();
        self.root_outputs();
        self.plan.checks = self.walk.check_results();
        self
    }

    /// Keeps a change out of the plan, because the block at `header` sets `prevent_destroy`.
    fn refuse(&mut self, change: Change, header: Span) -> Diagnostic {
        let error = Diagnostic::error(header, Code::InstanceCannotBeDestroyed)
            .detail(format!("The plan would destroy `{}`, and its `lifecycle` sets `prevent_destroy`.", change.address))
            .hint("Undo the change that calls for it, take `prevent_destroy` away, or leave the instance out of the plan by targeting.");
        self.refused.push(change);
        error
    }

    fn only_refreshes(&self) -> bool {
        self.options.mode == PlanMode::RefreshOnly
    }

    /// What an object depends on must outlive it, so it too must be replaced by creating first.
    fn spread_create_before_destroy(&mut self) {
        let (graph, config) = (&self.walk.program.graph, &self.walk.program.config);
        self.creates_first = graph.nodes.same_ids(false);
        for id in graph.resources().filter(|&id| self.walk.status[id] != Status::Skipped) {
            self.creates_first[id] = graph.block(config, id).create_before_destroy == Some(true);
        }
        graph.add_needed(&mut self.creates_first);
    }

    fn resource(&mut self, id: NodeId) {
        let program = self.walk.program.clone();
        let block = program.graph.block(&program.config, id);
        let mut found = Vec::new();
        self.collect_imports(id, &mut found);
        self.refuse_repeating_by_itself(id, &mut found);
        for frame in self.walk.frames_for(id) {
            // A block that names itself sees no instances yet.
            if block.repetition.is_keyed() {
                self.walk.set(frame, id, gather(&block.repetition, Vec::new(), || self.walk.unplanned(id)));
            }
            let instances = self.walk.expand(frame, &block.repetition, block.header, &mut found);
            self.expansions.extend(instances.map(|instances| ((id, frame), instances)));
        }
        // Without its instances we cannot tell which stored objects are surplus, so none is touched.
        if !self.walk.report(id, found) {
            return;
        }
        self.walk.checks.reach(id);
        let facts = managed::BlockFacts::default();
        for frame in self.walk.frames_for(id) {
            // Taken out while planning borrows `self`, and put back below.
            let instances = self.expansions.remove(&(id, frame)).unwrap_or_default();
            self.warn_of_keyless_replace(id, &instances);
            let mut values = Vec::with_capacity(instances.len());
            for each in &instances {
                let address = ResourceInstance {
                    module: self.walk.frames[frame].address.clone(),
                    resource: block.address.clone(),
                    key: each.key.clone(),
                };
                let instance = Instance { id, frame, each, address: &address };
                let mut found = Vec::new();
                let value = match block.address.mode {
                    // An action changes nothing by itself. Its value is its arguments, for the triggers to take.
                    Mode::Action | Mode::List => self.walk.arguments(id, frame, each, &mut found),
                    _ if !self.is_selected(Some(id), &address) => self.untargeted(instance),
                    Mode::Managed => self.managed(instance, &facts, &mut found),
                    Mode::Data | Mode::Ephemeral => self.data(instance, &facts, &mut found),
                };
                // An instance that fails leaves a gap, and its siblings are still planned.
                values.extend(value.map(|value| (each.key.clone(), value)));
                // The real tools give no address for an import that finds nothing.
                let own = found.iter_mut().filter(|error| error.code != Code::CannotImportNonExistentRemoteObject);
                own.for_each(|diagnostic| diagnostic.address = Some(address.to_string()));
                self.walk.report(id, found);
            }
            let absent = || match self.walk.unplanned(id) {
                // OpenTofu gives a type to a gap among instances, but none to a block that has no object at all.
                unknown if self.only_refreshes() && block.repetition.expression().is_none() => {
                    unknown.unknown_as(Type::Dynamic)
                }
                unknown => unknown,
            };
            self.walk.set(frame, id, gather(&block.repetition, values, absent));
            self.expansions.insert((id, frame), instances);
        }
        // `surplus` takes the block's entry out of `stored`, so a refresh copies it first.
        let sees_state = self.only_refreshes() && block.address.mode == Mode::Managed && block.repetition.is_keyed();
        let resource = sees_state.then(|| program.graph.config_resource(&program.config, id));
        let stored = resource.and_then(|resource| self.stored.get(&resource).cloned()).unwrap_or_default();
        self.surplus(id);
        if stored.iter().any(|address| !self.has_instance(address)) {
            self.gather_refreshed(id, &stored);
        }
        self.walk.finish(id);
    }

    /// A refresh destroys nothing, so references still see the instances that the block no longer asks for.
    fn gather_refreshed(&mut self, id: NodeId, stored: &[ResourceInstance]) {
        let program = self.walk.program.clone();
        let repetition = &program.graph.block(&program.config, id).repetition;
        for frame in self.walk.frames_for(id) {
            let here = stored.iter().filter(|address| address.module == self.walk.frames[frame].address);
            let values = here.filter_map(|address| {
                let object = self.plan.prior.instances.get(address)?.current.as_ref()?;
                Some((address.key.clone(), self.walk.stored_value(id, object)))
            });
            let whole = gather(repetition, values.collect(), || self.walk.unplanned(id));
            self.walk.set(frame, id, whole);
        }
    }

    /// An instance that targeting leaves out keeps its value from the state, and its conditions stay open.
    fn untargeted(&mut self, instance: Instance) -> Option<Value> {
        self.walk.checks.record(instance.id, instance.frame, &instance.each.key, CheckStatus::Unknown, None);
        Some(self.walk.stored_value(instance.id, self.previous.instances.get(instance.address)?.current.as_ref()?))
    }

    fn add_change(&mut self, id: Option<NodeId>, mut change: Change) {
        let is_ephemeral = change.address.resource.mode == Mode::Ephemeral;
        let is_change = !is_ephemeral || self.plan.dialect.has(Switch::EphemeralChanges);
        change.moved_from = self.moves.origins.get(&change.address).cloned();
        let request = change.importing.as_ref().and_then(|_| self.imports.get(&change.address));
        change.import_identity = request.and_then(|request| request.identity.clone());
        // A data source that depends on this resource will look here, to see whether its read must wait for the apply.
        if let Some(id) = id.filter(|_| change.action != Action::NoOp && change.deposed.is_none() && is_change) {
            self.pending.entry(id).or_default().insert(change.address.module.clone());
            self.walk.changing.insert(self.walk.program.graph.block(&self.walk.program.config, id).header);
        }
        self.changes.insert((change.address.clone(), change.deposed.clone()), change);
    }

    /// The values that the plan's JSON lists: as they were given, before any conversion. Ephemeral ones are never
    /// saved.
    fn root_variables(&self) -> Vec<(Rc<str>, Value)> {
        let program = &self.walk.program;
        let lists_ephemeral = program.config.dialect.has(Switch::EphemeralVariablesInJson);
        let variables = program.config.root().variables.iter();
        let variables = variables.filter(|(_, variable)| !variable.ephemeral || lists_ephemeral);
        let with_value = variables.filter_map(|(name, variable)| {
            let given = program.given.get(name).filter(|_| !variable.ephemeral).map(|given| &given.value);
            let value = given.or(variable.default.as_ref())?;
            Some((name.clone(), value.clone()))
        });
        with_value.collect()
    }
}
