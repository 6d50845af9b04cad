//! The one static graph: a node for each declaration, and an edge for each thing that it must wait for.
//!
//! Invariants: edges follow from the text alone, unused arms included, as OpenTofu's do. Nothing here recurses
//! over nodes, so a chain of any length is fine.

mod binding;
mod cycles;
mod edges;
mod guess;
mod order;
mod providers;
mod provisioners;
mod triggers;
mod upstream;

use std::cell::OnceCell;
use std::collections::BTreeMap;

pub use binding::{Binding, no_schema_advice};
pub use guess::guessed;
pub use order::{Components, components};
use planpad_language::address::{Address, ConfigResource, InstanceKey, Mode, ModuleInstance, ProviderSource};
use planpad_language::config::{Child, Config, Import, Module, ModuleId, ResourceBlock};
use planpad_language::diagnostic::Diagnostic;
use planpad_language::ids::IdVec;
use planpad_language::provider::Registry;
use planpad_language::source::{Sources, Span};
pub use providers::{ProviderConfig, find_provider, split_function};
pub use provisioners::{connection_schema, provisioner_schema};
use rustc_hash::FxHashMap;
pub use triggers::TriggerNeeds;

planpad_language::id! {
    /// A position in [`Graph::nodes`].
    pub struct NodeId;
}

/// A value for each node of the graph.
pub type PerNode<T> = IdVec<NodeId, T>;

/// The declarations of a whole configuration, and the order that they must be evaluated in.
pub struct Graph {
    /// Each module's nodes stand together.
    pub nodes: PerNode<Node>,
    /// Each node after all that it needs, cycles aside.
    pub order: Vec<NodeId>,
    /// The values that a test gives provider blocks, in place of what their bodies would.
    pub preset_providers: FxHashMap<NodeId, planpad_language::value::Value>,
    /// The module instances that a test overrides, each with the outputs that it gives them, as an object.
    pub preset_modules: Vec<(ModuleInstance, planpad_language::value::Value)>,
    /// The advice on each provider in use that Planpad has no schema of.
    pub unmocked: BTreeMap<ProviderSource, Diagnostic>,
    /// For each resource with an `action_trigger`, what its triggers need. These are not among its own needs, because
    /// an action may well read the resource that triggers it.
    pub triggers: BTreeMap<NodeId, TriggerNeeds>,
    /// Where each kind of node starts, for each module.
    starts: IdVec<ModuleId, [usize; KINDS.len() + 1]>,
    bindings: FxHashMap<NodeId, Binding>,
    provider_names: providers::ProviderNames,
    upstream: OnceCell<upstream::Upstream>,
    upstream_in_apply: OnceCell<upstream::Upstream>,
}

/// One declaration, for all instances of its module.
pub struct Node {
    pub module: ModuleId,
    pub kind: Kind,
    /// Its position among its module's declarations of that kind.
    pub index: usize,
    pub needs: Vec<Edge>,
    /// It refers to itself, for which `needs` has no edge.
    pub names_itself: bool,
    /// An error has been reported for its declaration, so it is never evaluated.
    pub broken: bool,
    /// The nodes of one cycle have the same number here.
    pub cycle: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// With its argument in the calling module, and its validation.
    Variable,
    Local,
    Provider,
    Resource,
    /// Decides a module call's instances. Everything in the called module waits for it.
    Call,
    /// Waits for everything in the called module, and stands for it as a whole.
    CallEnd,
    Check,
    Output,
}

const KINDS: [Kind; 8] =
    [Kind::Variable, Kind::Local, Kind::Provider, Kind::Resource, Kind::Call, Kind::CallEnd, Kind::Check, Kind::Output];

/// One reason why a node waits for another.
#[derive(Clone)]
pub struct Edge {
    pub to: NodeId,
    pub link: Link,
    /// The instance that the reference names by a constant key.
    pub key: InstanceKey,
    /// The reference that makes it.
    pub span: Option<Span>,
    /// It names one output of a module that the workspace lacks, which may or may not wait for the call's arguments.
    is_assumed: bool,
}

/// How an edge is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Reference,
    DependsOn,
    Provider,
    /// Between a module call and what is in the module.
    Containment,
}

impl Graph {
    /// Builds and sorts the graph. Cycles, unknown resource types and badly passed providers go to `diagnostics`.
    pub fn new(
        sources: &Sources,
        config: &Config,
        registry: &dyn Registry,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Graph {
        let mut graph = Graph {
            nodes: IdVec::default(),
            order: Vec::new(),
            preset_providers: FxHashMap::default(),
            preset_modules: Vec::new(),
            unmocked: BTreeMap::new(),
            starts: IdVec::default(),
            bindings: FxHashMap::default(),
            provider_names: providers::ProviderNames::of(config),
            upstream: OnceCell::new(),
            upstream_in_apply: OnceCell::new(),
            triggers: BTreeMap::new(),
        };
        for id in config.modules.ids() {
            graph.add_module(config, id);
        }
        providers::check_passed(&graph.provider_names, config, diagnostics);
        // Bindings come before edges, because a resource's references are found through the decoder for its schema.
        binding::bind_all(&mut graph, config, registry, diagnostics);
        let parts = edges::parts_elsewhere(&graph, config);
        for id in graph.nodes.ids() {
            let found = edges::of(&graph, config, &parts, id);
            (graph.nodes[id].needs, graph.nodes[id].names_itself) = (found.edges, found.names_itself);
            graph.triggers.extend(found.triggers.map(|needs| (id, needs)));
            for (source, span) in found.function_providers {
                if registry.find(&source).is_none() {
                    graph.note_unmocked(&source, span);
                }
            }
        }
        diagnostics.extend(graph.unmocked.values().cloned());
        cycles::sort(&mut graph, sources, config, diagnostics);
        graph
    }

    /// The node of the declaration at `index` among those of its `kind` in `module`.
    pub fn node(&self, module: ModuleId, kind: Kind, index: usize) -> NodeId {
        NodeId(self.starts[module][kind as usize] + index)
    }

    /// The nodes of the declarations in `module` itself, without those of the modules that it calls.
    pub fn nodes_of(&self, module: ModuleId) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        (self.starts[module][0]..self.starts[module][KINDS.len()]).map(NodeId)
    }

    /// The position of `id` among the nodes of its `module`.
    pub fn position_in(&self, module: ModuleId, id: NodeId) -> usize {
        id.0 - self.starts[module][0]
    }

    /// The nodes of the resources of all modes, actions included.
    pub fn resources(&self) -> impl Iterator<Item = NodeId> {
        self.nodes.ids().filter(|&id| self.nodes[id].kind == Kind::Resource)
    }

    /// For a resource node.
    pub fn binding(&self, id: NodeId) -> &Binding {
        &self.bindings[&id]
    }

    /// Has `provider` serve a resource node, as a test's mocks and overrides do.
    pub fn rebind(&mut self, id: NodeId, provider: std::rc::Rc<dyn planpad_language::provider::Provider>) {
        self.bindings.entry(id).and_modify(|binding| binding.provider = Some(provider));
    }

    /// As [`Graph::rebind`], for the instances within `target` that no earlier call has taken.
    pub fn rebind_at(
        &mut self,
        id: NodeId,
        target: Address,
        provider: std::rc::Rc<dyn planpad_language::provider::Provider>,
    ) {
        self.bindings.entry(id).and_modify(|binding| binding.stand_ins.push((target, provider)));
    }

    /// For a resource node.
    pub fn block<'c>(&self, config: &'c Config, id: NodeId) -> &'c ResourceBlock {
        let node = &self.nodes[id];
        &config.modules[node.module].module.resources[node.index]
    }

    /// For a resource node.
    pub fn config_resource(&self, config: &Config, id: NodeId) -> ConfigResource {
        ConfigResource {
            module: config.modules[self.nodes[id].module].path.clone(),
            resource: self.block(config, id).address.clone(),
        }
    }

    /// The node of the block at `address`, if the configuration has one.
    pub fn find_resource(&self, config: &Config, address: &ConfigResource) -> Option<NodeId> {
        let module = find_module(config, &address.module.0).ok()?;
        Some(self.node(
            module,
            Kind::Resource,
            config.modules[module].module.resources.get_index_of(&address.resource)?,
        ))
    }

    /// Only a managed resource can be imported into.
    pub fn import_target(&self, config: &Config, import: &Import) -> Option<NodeId> {
        self.find_resource(config, &import.to.block()).filter(|_| import.to.resource.mode == Mode::Managed)
    }

    /// The call node that a module's contents wait for. `None` for the root.
    pub fn call_of(&self, config: &Config, module: ModuleId) -> Option<NodeId> {
        config.modules[module].parent.map(|(parent, call)| self.node(parent, Kind::Call, call))
    }

    /// Its address within its module, and where it is declared.
    pub fn describe(&self, config: &Config, id: NodeId) -> (String, Span) {
        let Node { module, kind, index, .. } = self.nodes[id];
        let module = &config.modules[module].module;
        let address = match kind {
            Kind::Variable => format!("var.{}", module.variables[index].name.name),
            Kind::Local => format!("local.{}", module.locals[index].attribute.name.name),
            Kind::Resource => module.resources[index].address.to_string(),
            Kind::Call | Kind::CallEnd => format!("module.{}", module.calls[index].name.name),
            Kind::Check => format!("check.{}", module.checks[index].name.name),
            Kind::Output => format!("output.{}", module.outputs[index].name.name),
            Kind::Provider => {
                format!("provider.{}", module.providers.keys().nth(index).map(ToString::to_string).unwrap_or_default())
            }
        };
        (address, self.header(config, id))
    }

    /// Where it is declared: a block's header, or a local value's name.
    pub fn header(&self, config: &Config, id: NodeId) -> Span {
        let Node { module, kind, index, .. } = self.nodes[id];
        let module = &config.modules[module].module;
        match kind {
            Kind::Variable => module.variables[index].header,
            Kind::Local => module.locals[index].attribute.name.span,
            Kind::Resource => module.resources[index].header,
            Kind::Call | Kind::CallEnd => module.calls[index].header,
            Kind::Check => module.checks[index].header,
            Kind::Output => module.outputs[index].header,
            Kind::Provider => module.providers[index].header,
        }
    }

    /// Its address as seen from the root.
    pub fn name(&self, config: &Config, id: NodeId) -> String {
        config.modules[self.nodes[id].module].path.qualify(self.describe(config, id).0)
    }

    /// The advice stands at the first use of the provider.
    fn note_unmocked(&mut self, source: &ProviderSource, span: Span) {
        if !self.unmocked.contains_key(source) {
            self.unmocked.insert(source.clone(), no_schema_advice(source, Some(span)));
        }
    }

    fn add_module(&mut self, config: &Config, id: ModuleId) {
        let mut starts = [0; KINDS.len() + 1];
        for kind in KINDS {
            starts[kind as usize] = self.nodes.len();
            let declared = broken_flags(&config.modules[id].module, &config.modules[id].children, kind);
            for (index, broken) in declared.into_iter().enumerate() {
                self.nodes.push(Node {
                    module: id,
                    kind,
                    index,
                    needs: Vec::new(),
                    names_itself: false,
                    broken,
                    cycle: None,
                });
            }
        }
        starts[KINDS.len()] = self.nodes.len();
        self.starts.push(starts);
    }
}

/// Follows call names from the root. `Err` gives the last module reached and, if it has the next call, its position.
pub fn find_module(config: &Config, path: &[std::rc::Rc<str>]) -> Result<ModuleId, (ModuleId, Option<usize>)> {
    path.iter().try_fold(ModuleId::ROOT, |id, name| {
        let call = config.modules[id].module.calls.get_index_of(name);
        match call.map(|call| config.modules[id].children[call]) {
            Some(Child::Loaded(child)) => Ok(child),
            _ => Err((id, call)),
        }
    })
}

/// One for each declaration of a kind.
fn broken_flags(module: &Module, children: &[Child], kind: Kind) -> Vec<bool> {
    match kind {
        Kind::Variable => module.variables.values().map(|variable| variable.broken).collect(),
        Kind::Local => module.locals.values().map(|local| local.broken).collect(),
        Kind::Provider => module.providers.values().map(|provider| provider.broken).collect(),
        Kind::Resource => module.resources.values().map(|resource| resource.broken).collect(),
        Kind::Call => {
            module.calls.values().zip(children).map(|(call, child)| call.broken || *child == Child::Failed).collect()
        }
        Kind::CallEnd => vec![false; module.calls.len()],
        Kind::Check => module.checks.values().map(|check| check.broken).collect(),
        Kind::Output => module.outputs.values().map(|output| output.broken).collect(),
    }
}
