//! Visits the graph in order and gives each node its value in each module instance.
//!
//! Validation, the console, plan and apply all walk this way, and differ in what they do with resources.
//!
//! Invariant: outside validation, a node that fails blocks everything that needs it. Nothing is planned from a
//! value that an error made up, and one mistake gives one diagnostic.

mod arguments;
mod checks;
mod conditions;
mod dependencies;
mod deprecation;
mod expansion;
mod fuel;
mod identity;
mod imports;
mod lists;
mod module;
mod output;
mod providers;
mod provisioners;
mod references;
mod repeats;
mod scope;
mod stored;
mod validate;
mod variable;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

pub use checks::Checks;
pub use conditions::{Rule, with_operands};
pub use expansion::{Each, gather};
pub use fuel::Kept;
pub use imports::ImportRequest;
use planpad_language::address::{InstanceKey, ModuleInstance};
use planpad_language::cause::Origin;
use planpad_language::config::ModuleId;
use planpad_language::diagnostic::{Diagnostic, Severity};
use planpad_language::eval::{Phase, Shared};
use planpad_language::ids::IdVec;
use planpad_language::source::Span;
use planpad_language::value::{Type, Value};
pub use providers::problem_in;
pub use references::check_steps;
use rustc_hash::FxHashSet;
pub use scope::At;
pub use validate::validate;

use crate::graph::{Edge, Kind, NodeId, PerNode};
pub use crate::program::Program;
use crate::uses::Uses;

/// One pass over the graph, and the values that it has found so far.
pub struct Walk {
    pub program: Rc<Program>,
    pub stage: Stage,
    /// What its expressions are evaluated in. It follows from the stage, unless the caller sets another.
    pub phase: Phase,
    /// The root first.
    pub frames: IdVec<FrameId, Frame>,
    /// One for each node.
    pub status: PerNode<Status>,
    pub diagnostics: Vec<Diagnostic>,
    /// The first error of each node that failed in this walk or in validation.
    pub failures: BTreeMap<NodeId, Diagnostic>,
    pub checks: Checks,
    /// A plan that changes nothing reports failed conditions of resources and outputs as warnings.
    pub condition_severity: Severity,
    /// What each module asks of its names, where a value had to be made up for one.
    pub(crate) uses: RefCell<BTreeMap<ModuleId, Rc<Uses>>>,
    /// The headers of the resource blocks that the plan has found something to do for.
    pub(crate) changing: FxHashSet<Span>,
    frames_of: IdVec<ModuleId, Vec<FrameId>>,
    provider_values: BTreeMap<(NodeId, InstanceKey), Value>,
    instance_count: usize,
    shared: Shared,
    /// What validation has found to be the same in every stage.
    constants: Rc<repeats::Constants>,
    dependencies: dependencies::Dependencies,
    /// The provider blocks that something uses.
    used_providers: OnceCell<FxHashSet<NodeId>>,
    /// What a node reads as while it has no value.
    no_value: Value,
}

/// What a walk is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Variables, resources and module outputs are unknown, and each block has one stand-in instance.
    Validate,
    /// Resources are as the state has them.
    Console,
    Plan,
    Apply,
}

/// How far a walk has got with one node, in all instances of its module together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Waiting,
    Done,
    Failed,
    /// It needs this node, which failed.
    Blocked(NodeId),
    /// `-target` or `-exclude` leaves it out.
    Skipped,
}

planpad_language::id! {
    /// A position in [`Walk::frames`].
    pub struct FrameId;
}

impl FrameId {
    /// The one instance of the root module.
    pub const ROOT: FrameId = FrameId(0);
}

/// One instance of a module.
pub struct Frame {
    pub address: ModuleInstance,
    pub module: ModuleId,
    pub parent: Option<FrameId>,
    /// What `count` and `each` mean in its call.
    pub each: Each,
    /// For each of its module's calls, the instances in order of key.
    pub children: Vec<Vec<FrameId>>,
    /// One for each of its module's nodes.
    slots: Vec<Option<Value>>,
}

impl Walk {
    /// A walk that has visited nothing yet. Broken nodes and those in a cycle count as failed from the start.
    pub fn new(program: Rc<Program>, stage: Stage) -> Walk {
        let (cx, graph) = (&program.cx, &program.graph);
        let mut walk = Walk {
            stage,
            phase: match stage {
                Stage::Validate => Phase::Validate,
                // Only the line that is typed lacks `plantimestamp`. In the configuration it is just unknown.
                Stage::Console => Phase::Static,
                Stage::Plan => Phase::Plan,
                Stage::Apply => Phase::Apply,
            },
            frames: IdVec::default(),
            status: graph
                .nodes
                .iter()
                .map(|node| if node.broken || node.cycle.is_some() { Status::Failed } else { Status::Waiting })
                .collect(),
            diagnostics: Vec::new(),
            failures: BTreeMap::new(),
            checks: Checks::default(),
            condition_severity: Severity::Error,
            frames_of: program.config.modules.same_ids(Vec::new()),
            uses: RefCell::default(),
            changing: FxHashSet::default(),
            provider_values: BTreeMap::new(),
            instance_count: 0,
            shared: Shared::default(),
            constants: Rc::default(),
            dependencies: Default::default(),
            used_providers: OnceCell::new(),
            no_value: Value::unknown_because(Type::Dynamic, cx.causes.origin(Origin::NotPlanned, None)),
            program,
        };
        walk.add_frame(ModuleInstance::default(), ModuleId::ROOT, None, Each::default());
        walk
    }

    /// Leaves out what failed in an earlier walk, whose errors are already reported, and takes over its constants.
    pub fn inherit_failures(&mut self, earlier: &Walk) {
        self.constants = earlier.constants.clone();
        self.failures = earlier.failures.clone();
        for (status, earlier_status) in self.status.iter_mut().zip(&earlier.status) {
            if *earlier_status == Status::Failed {
                *status = Status::Failed;
            }
        }
    }

    /// Whether `id` can be visited now. If it needs a node that failed, it is marked as blocked.
    pub fn is_ready(&mut self, id: NodeId) -> bool {
        let blocker = |edge: &Edge| match self.status[edge.to] {
            Status::Failed => Some(edge.to),
            // Pass on the first failure, so that an explanation leads straight to it.
            Status::Blocked(by) => Some(by),
            _ => None,
        };
        if self.status[id] == Status::Waiting
            && let Some(by) = self.program.graph.nodes[id].needs.iter().find_map(blocker)
        {
            self.status[id] = Status::Blocked(by);
        }
        self.status[id] == Status::Waiting
    }

    /// Evaluates any node but a resource, in each instance of its module.
    pub fn visit(&mut self, id: NodeId) {
        let program = self.program.clone();
        let node = &program.graph.nodes[id];
        self.checks.reach(id);
        // A provider block is evaluated once, and not for each instance of its module.
        if node.kind == Kind::Provider {
            self.provider(id);
        }
        for at in 0..self.frames_of[node.module].len() {
            let frame = self.frames_of[node.module][at];
            let mut diagnostics = Vec::new();
            let value = match node.kind {
                Kind::Variable => self.variable(id, frame, &mut diagnostics),
                Kind::Local => self.local(id, frame, &mut diagnostics),
                Kind::Output => self.output(id, frame, &mut diagnostics),
                Kind::Call => self.start_call(id, frame, &mut diagnostics),
                Kind::CallEnd => self.end_call(id, frame, &mut diagnostics),
                Kind::Check => self.check_block(id, frame, &mut diagnostics),
                Kind::Provider | Kind::Resource => None,
            };
            if node.kind == Kind::Check && self.stage == Stage::Validate {
                deprecation::hush(&mut diagnostics, 0);
            }
            // A value that comes with an error is dropped, so that nothing is worked out from it.
            if let (true, Some(value)) = (self.report(id, diagnostics), value) {
                self.set(frame, id, value);
            }
        }
        self.finish(id);
    }

    /// Keeps the diagnostics of a node, and fails it if there is an error among them. True if there is none.
    pub fn report(&mut self, id: NodeId, mut diagnostics: Vec<Diagnostic>) -> bool {
        // An echo says nothing of use, so it stands for the failure only if there is no other error.
        let error = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).min_by_key(|error| error.is_echo);
        let failed = error.is_some();
        if let Some(error) = error {
            self.status[id] = Status::Failed;
            self.failures.entry(id).or_insert_with(|| error.clone());
        }
        self.diagnostics.append(&mut diagnostics);
        !failed
    }

    /// Marks a node as done, unless it has failed or been left out.
    pub fn finish(&mut self, id: NodeId) {
        if self.status[id] == Status::Waiting {
            self.status[id] = Status::Done;
        }
    }

    /// The instances of `module` that the walk has made so far.
    pub fn frames_of(&self, module: ModuleId) -> &[FrameId] {
        &self.frames_of[module]
    }

    /// The instances of the module that `id` is in.
    pub fn frames_for(&self, id: NodeId) -> Vec<FrameId> {
        self.frames_of[self.program.graph.nodes[id].module].clone()
    }

    /// The module instance at `address`, if the walk has made it.
    pub fn find_frame(&self, address: &ModuleInstance) -> Option<FrameId> {
        address.0.iter().try_fold(FrameId::ROOT, |frame, (name, key)| {
            let call = self.program.config.modules[self.frames[frame].module].module.calls.get_index_of(name)?;
            self.child_frame(frame, call, key)
        })
    }

    /// The value of the node `id` in a module instance. `None` if it has not been reached, or has failed.
    pub fn get(&self, frame: FrameId, id: NodeId) -> Option<&Value> {
        let frame = &self.frames[frame];
        frame.slots[self.program.graph.position_in(frame.module, id)].as_ref()
    }

    /// Gives the node `id` the value that references to it will read.
    pub fn set(&mut self, frame: FrameId, id: NodeId, value: Value) {
        let is_resource = self.program.graph.nodes[id].kind == Kind::Resource;
        let value = if is_resource { self.with_deprecated_parts(id, value) } else { value };
        let frame = &mut self.frames[frame];
        frame.slots[self.program.graph.position_in(frame.module, id)] = Some(value);
    }

    /// As [`Walk::get`], with an unknown value for a node that has none. That is how validation goes on past a failure.
    fn read(&self, frame: FrameId, id: NodeId) -> Value {
        self.get(frame, id).unwrap_or(&self.no_value).clone()
    }

    /// The instance with `key` of the module that `frame` calls at position `call`.
    pub fn child_frame(&self, frame: FrameId, call: usize, key: &InstanceKey) -> Option<FrameId> {
        let children = &self.frames[frame].children[call];
        children.binary_search_by(|&child| self.frames[child].each.key.cmp(key)).ok().map(|at| children[at])
    }

    fn add_frame(&mut self, address: ModuleInstance, module: ModuleId, parent: Option<FrameId>, each: Each) -> FrameId {
        let slots = vec![None; self.program.graph.nodes_of(module).len()];
        let children = vec![Vec::new(); self.program.config.modules[module].children.len()];
        let frame = self.frames.push(Frame { address, module, parent, each, children, slots });
        self.frames_of[module].push(frame);
        frame
    }

    fn local(&self, id: NodeId, frame: FrameId, diagnostics: &mut Vec<Diagnostic>) -> Option<Value> {
        if let Some(constant) = self.constants.get(&id) {
            return Some(constant.clone());
        }
        let node = &self.program.graph.nodes[id];
        let local = &self.program.config.modules[node.module].module.locals[node.index].attribute;
        let at = At { local: Some(&local.name.name), ..self.at(frame) };
        Some(at.handed_on(deprecation::Conduit::Local, &local.value, diagnostics))
    }
}
