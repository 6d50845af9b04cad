//! Saves validating a resource again on the next keystroke, and evaluating a constant again in the next stage.
//!
//! In validation a module sees only the types of its variables and resources. So most of its blocks get the same verdict
//! for as long as its files and its schemas stay the same, whatever its caller does.
//!
//! Invariant: a block is skipped only if it has passed in silence, and it then costs the fuel that it did.

use std::cell::RefCell;
use std::rc::Rc;

use planpad_language::config::ModuleId;
use planpad_language::ids::IdVec;
use planpad_language::limits::WORK;
use planpad_language::provider::Provider;
use planpad_language::schema::Schema;
use planpad_language::value::Value;
use rustc_hash::FxHashMap;

use super::{Program, Status, Walk};
use crate::graph::{Edge, Kind, Link, NodeId, PerNode};

/// The values of the locals that follow from the text alone, and so are the same in every stage and module instance.
pub type Constants = FxHashMap<NodeId, Value>;

/// What one validation can leave out.
pub(super) struct Repeats {
    passed: IdVec<ModuleId, Rc<Passed>>,
    /// Whether a node's value follows from its own module alone.
    is_steady: PerNode<bool>,
    pub constants: Constants,
}

/// The resources of one module that have passed validation.
struct Passed {
    setting: Setting,
    /// By the position in the module, with the fuel that each took.
    blocks: RefCell<FxHashMap<usize, u64>>,
}

/// What the validation of a module depends on besides its text.
#[derive(Clone)]
struct Setting {
    workspace: Rc<str>,
    root_folder: Rc<str>,
    /// For each resource.
    bindings: Vec<Bound>,
}

/// These are compared by address, which holding them keeps from being used again.
type Bound = (Option<Rc<dyn Provider>>, Rc<Schema>);

/// The counts by which to tell what a piece of validation has done.
#[derive(Clone, Copy)]
pub(super) struct Readings {
    fuel: u64,
    contacts: usize,
    causes: u32,
    diagnostics: usize,
}

impl Readings {
    pub fn of(walk: &Walk) -> Readings {
        let cx = &walk.program.cx;
        Readings {
            fuel: cx.spent(),
            contacts: cx.contacts(),
            causes: cx.causes.count(),
            diagnostics: walk.diagnostics.len(),
        }
    }

    fn is_silent_since(self, before: Readings) -> bool {
        self.contacts == before.contacts && self.diagnostics == before.diagnostics
    }
}

impl Repeats {
    pub fn new(program: &Program) -> Repeats {
        let passed = program.config.modules.entries().map(|(id, node)| {
            let setting = Setting::of(program, id);
            let fresh = || Passed { setting: setting.clone(), blocks: RefCell::default() };
            // A stand-in answers for a name that the root does not declare, and is no part of its text.
            if id == ModuleId::ROOT && !program.config.stand_ins.values.is_empty() {
                return Rc::new(fresh());
            }
            node.module.memo.get(|kept: &Passed| kept.setting.is(&setting), fresh)
        });
        let is_steady = program.graph.nodes.same_ids(false);
        Repeats { passed: passed.collect(), is_steady, constants: Constants::default() }
    }

    /// Whether the resource `id` has passed before with all that it reads as it is now. If so, its fuel is spent.
    pub fn skips(&self, program: &Program, id: NodeId) -> bool {
        let node = &program.graph.nodes[id];
        let fuel = self.passed[node.module].blocks.borrow().get(&node.index).copied();
        // Without the fuel, validating it again runs into the limit at the right place.
        let fuel =
            fuel.filter(|fuel| program.cx.spent().saturating_add(*fuel) <= WORK && self.reads_steady(program, id));
        fuel.inspect(|fuel| program.cx.spend(*fuel as usize)).is_some()
    }

    /// Keeps the verdict on the resource `id`, whose checks started at the readings `before`, if it will hold.
    pub fn note_resource(&self, walk: &Walk, id: NodeId, before: Readings) {
        let (node, now) = (&walk.program.graph.nodes[id], Readings::of(walk));
        if now.is_silent_since(before) && now.fuel <= WORK && self.reads_steady(&walk.program, id) {
            self.passed[node.module].blocks.borrow_mut().insert(node.index, now.fuel - before.fuel);
        }
    }

    /// Takes note of the value of the node `id`, whose validation started at the readings `before`.
    pub fn note(&mut self, walk: &Walk, id: NodeId, before: Readings) {
        let (program, now) = (&*walk.program, Readings::of(walk));
        let node = &program.graph.nodes[id];
        let is_done = walk.status[id] == Status::Done;
        let is_repeatable = is_done && now.is_silent_since(before) && self.reads_steady(program, id);
        self.is_steady[id] = match node.kind {
            Kind::Variable => is_done,
            Kind::Local => is_repeatable,
            Kind::Resource => true,
            Kind::Provider | Kind::Call | Kind::CallEnd | Kind::Check | Kind::Output => false,
        };
        let &[frame] = walk.frames_of(node.module) else { return };
        // Every unknown and every mark gets a cause, so with no new one, nothing was left for a later stage to decide.
        let is_constant = node.kind == Kind::Local
            && is_repeatable
            && now.causes == before.causes
            && reads(&node.needs).all(|other| self.constants.contains_key(&other));
        let value = walk.get(frame, id).filter(|value| is_constant && value.is_wholly_known());
        self.constants.extend(value.map(|value| (id, value.clone())));
    }

    fn reads_steady(&self, program: &Program, id: NodeId) -> bool {
        let nodes = &program.graph.nodes;
        // The configuration of a provider has no part in validating a resource.
        reads(&nodes[id].needs).all(|other| self.is_steady[other] || nodes[other].kind == Kind::Provider)
    }
}

/// Without the call of the module, which only has to come first.
fn reads(needs: &[Edge]) -> impl Iterator<Item = NodeId> {
    needs.iter().filter(|edge| edge.link != Link::Containment).map(|edge| edge.to)
}

impl Setting {
    fn of(program: &Program, module: ModuleId) -> Setting {
        let binding = |index| program.graph.binding(program.graph.node(module, Kind::Resource, index));
        let bindings = (0..program.config.modules[module].module.resources.len()).map(binding);
        Setting {
            workspace: program.config.workspace_name(&program.cx).as_shared_str().cloned().unwrap_or_default(),
            root_folder: program.config.root().folder.clone(),
            bindings: bindings.map(|binding| (binding.provider.clone(), binding.schema.clone())).collect(),
        }
    }

    fn is(&self, other: &Setting) -> bool {
        let addresses = |(provider, schema): &Bound| {
            (provider.as_ref().map(|provider| Rc::as_ptr(provider).cast::<()>()), Rc::as_ptr(schema))
        };
        (&self.workspace, &self.root_folder) == (&other.workspace, &other.root_folder)
            && self.bindings.iter().map(addresses).eq(other.bindings.iter().map(addresses))
    }
}
