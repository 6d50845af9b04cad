//! What each node waits for.

use planpad_language::address::{InstanceKey, ProviderSource, Reference, Subject};
use planpad_language::config::{Child, Condition, Config, ModuleId};
use planpad_language::eval::{Name, each_name, each_name_in_body};
use planpad_language::order::Order;
use planpad_language::source::Span;
use planpad_language::syntax::{Expr, Traversal};

use super::{Edge, Graph, Kind, Link, NodeId, TriggerNeeds, find_provider};

/// Each variable with the position of its argument in the call, and each check with that of its data source. Sorted.
pub(super) fn parts_elsewhere(graph: &Graph, config: &Config) -> Vec<(NodeId, usize)> {
    let mut parts = Vec::new();
    for (id, module_node) in config.modules.entries() {
        let arguments =
            module_node.parent.iter().flat_map(|&(parent, call)| &config.modules[parent].module.calls[call].arguments);
        for (at, given) in arguments.enumerate() {
            let variable = module_node.module.variables.get_index_of(&given.name.name);
            parts.extend(variable.map(|index| (graph.node(id, Kind::Variable, index), at)));
        }
        for (at, resource) in module_node.module.resources.values().enumerate() {
            parts.extend(resource.check.map(|index| (graph.node(id, Kind::Check, index), at)));
        }
    }
    parts.order();
    parts
}

/// What one declaration needs.
pub(super) struct Needs {
    pub edges: Vec<Edge>,
    pub names_itself: bool,
    /// `None` unless it is a resource with an `action_trigger`.
    pub triggers: Option<TriggerNeeds>,
    /// The provider of each function that it calls, and the call.
    pub function_providers: Vec<(ProviderSource, Span)>,
}

/// Finds the edges of the node `id`. `parts` comes from [`parts_elsewhere`].
pub(super) fn of(graph: &Graph, config: &Config, parts: &[(NodeId, usize)], id: NodeId) -> Needs {
    let node = &graph.nodes[id];
    let mut finder = Finder { graph, config, module: node.module, edges: Vec::new(), function_providers: Vec::new() };
    let first_part = parts.partition_point(|(owner, _)| *owner < id);
    let parts_of_node = parts[first_part..].iter().take_while(|(owner, _)| *owner == id);
    finder.declaration(id, parts_of_node.map(|(_, position)| *position));
    // Everything in a module waits for its call, which makes the instances. That also passes on the call's
    // `depends_on`.
    finder.edges.extend(graph.call_of(config, node.module).map(|to| Edge::new(to, Link::Containment, None)));
    // A block that refers to itself gets an error of its own, where it is one at all.
    let names_itself = finder.edges.iter().any(|edge| edge.to == id);
    finder.edges.retain(|edge| edge.to != id);
    let edges = std::mem::take(&mut finder.edges);
    let triggers = if node.kind == Kind::Resource { finder.triggers(id) } else { None };
    Needs { edges, names_itself, triggers, function_providers: finder.function_providers }
}

impl Graph {
    /// The node whose value `reference` reads, where it stands in `module`.
    pub fn target(&self, config: &Config, module: ModuleId, reference: &Reference) -> Option<NodeId> {
        let module_node = &config.modules[module];
        let (kind, index) = match &reference.subject {
            Subject::Variable(name) => (Kind::Variable, module_node.module.variables.get_index_of(*name)?),
            Subject::Local(name) => (Kind::Local, module_node.module.locals.get_index_of(*name)?),
            Subject::Resource(resource) => (Kind::Resource, module_node.module.resources.get_index_of(resource)?),
            Subject::Module(name) => {
                let call = module_node.module.calls.get_index_of(*name)?;
                // A named output waits for that output alone, which lets a module's outputs feed its own inputs.
                match (module_node.children[call], reference.output()) {
                    (Child::Loaded(child), Some(output)) => {
                        match config.modules[child].module.outputs.get_index_of(output) {
                            Some(output) => return Some(self.node(child, Kind::Output, output)),
                            // There is no such output, which validation reports from the call alone.
                            None => (Kind::Call, call),
                        }
                    }
                    _ => (Kind::CallEnd, call),
                }
            }
            _ => return None,
        };
        Some(self.node(module, kind, index))
    }
}

impl Edge {
    /// To every instance.
    fn new(to: NodeId, link: Link, span: Option<Span>) -> Edge {
        Edge { to, link, key: InstanceKey::None, span, is_assumed: false }
    }
}

struct Finder<'a> {
    graph: &'a Graph,
    config: &'a Config,
    /// Where names are looked up.
    module: ModuleId,
    edges: Vec<Edge>,
    function_providers: Vec<(ProviderSource, Span)>,
}

impl Finder<'_> {
    fn declaration(&mut self, id: NodeId, parts: impl Iterator<Item = usize>) {
        let (graph, config) = (self.graph, self.config);
        let (module_node, index) = (&config.modules[self.module], graph.nodes[id].index);
        let module = &module_node.module;
        match graph.nodes[id].kind {
            Kind::Variable => {
                let variable = &module.variables[index];
                self.conditions(&variable.validations);
                if let Some((parent, call)) = module_node.parent {
                    // The argument is written in the call, so its names are the caller's.
                    self.module = parent;
                    let arguments = &config.modules[parent].module.calls[call].arguments;
                    parts.for_each(|at| self.expression(&arguments[at].value));
                }
            }
            Kind::Local => self.expression(&module.locals[index].attribute.value),
            Kind::Provider => each_name_in_body(&module.providers[index].body, &mut |name| self.name(name)),
            Kind::Resource => self.resource(id),
            Kind::Call => {
                let call = &module.calls[index];
                let keys = call.providers.iter().filter_map(|(_, passed)| passed.key.as_ref());
                call.repetition.expression().into_iter().chain(keys).for_each(|expr| self.expression(expr));
                self.depends_on(&call.depends_on);
            }
            Kind::CallEnd => {
                let contents = match module_node.children[index] {
                    Child::Loaded(child) => Some(graph.nodes_of(child)),
                    // With no variables to take them, the arguments are evaluated here.
                    _ => {
                        module.calls[index].arguments.iter().for_each(|given| self.expression(&given.value));
                        None
                    }
                };
                // A reference to a module as a whole waits for everything in it, and not only for its outputs.
                let inside = contents.into_iter().flatten().chain([graph.node(self.module, Kind::Call, index)]);
                self.edges.extend(inside.map(|to| Edge::new(to, Link::Containment, None)));
            }
            Kind::Check => {
                self.conditions(&module.checks[index].asserts);
                for at in parts {
                    self.edges.push(Edge::new(
                        graph.node(self.module, Kind::Resource, at),
                        Link::Reference,
                        Some(module.resources[at].header),
                    ));
                }
            }
            Kind::Output => {
                let output = &module.outputs[index];
                self.expression(&output.value);
                self.depends_on(&output.depends_on);
                self.conditions(&output.preconditions);
            }
        }
    }

    fn resource(&mut self, id: NodeId) {
        let (block, binding) = (self.graph.block(self.config, id), self.graph.binding(id));
        let others =
            block.repetition.expression().into_iter().chain(&block.provider.key).chain(&block.replace_triggered_by);
        others.for_each(|expr| self.expression(expr));
        block.list_options.iter().for_each(|option| self.expression(&option.value));
        binding.decoder.each_name(&mut |name| self.name(name));
        self.depends_on(&block.depends_on);
        self.conditions(&block.preconditions);
        self.conditions(&block.postconditions);
        // A provisioner that runs on destroy can refer only to its own object, so it adds no edge.
        let on_create = block.provisioners.iter().filter(|provisioner| !provisioner.on_destroy);
        let bodies = on_create.flat_map(|provisioner| {
            [Some(&provisioner.body), provisioner.connection.as_ref().map(|connection| &connection.body)]
        });
        for body in bodies.flatten().chain(block.connection.as_ref().map(|connection| &connection.body)) {
            each_name_in_body(body, &mut |name| self.name(name));
        }
        let provider = binding.config.as_ref().and_then(|config| config.node);
        self.edges.extend(provider.map(|to| Edge::new(to, Link::Provider, block.provider.span)));

        // `import` blocks stand in the root module, wherever their resource is.
        self.module = ModuleId::ROOT;
        for import in binding.imports.iter().map(|&at| &self.config.root().imports[at]) {
            let keys = import.to.module.iter().filter_map(|(_, key)| key.as_ref()).chain(&import.to.key);
            keys.chain(&import.for_each).chain([&import.id]).for_each(|expr| self.expression(expr));
        }
    }

    fn triggers(&mut self, id: NodeId) -> Option<TriggerNeeds> {
        self.module = self.graph.nodes[id].module;
        let (resources, mut needs) = (&self.config.modules[self.module].module.resources, None);
        for trigger in &self.graph.block(self.config, id).action_triggers {
            trigger.condition.iter().for_each(|condition| self.expression(condition));
            for (action, expr) in &trigger.actions {
                let node = resources.get_index_of(action).map(|at| self.graph.node(self.module, Kind::Resource, at));
                self.edges.extend(node.map(|to| Edge::new(to, Link::Reference, Some(expr.span))));
            }
            let needs: &mut TriggerNeeds = needs.get_or_insert_default();
            // These stay out of the resource's own needs, since an action after a change may read that very resource.
            if trigger.can_fire_before() {
                needs.before.extend_from_slice(&self.edges);
            }
            if trigger.events.iter().any(|event| !event.is_before()) {
                needs.after.extend_from_slice(&self.edges);
            }
            self.edges.clear();
        }
        needs
    }

    fn conditions(&mut self, conditions: &[Condition]) {
        conditions
            .iter()
            .flat_map(|rule| [&rule.condition, &rule.error_message])
            .for_each(|expr| self.expression(expr));
    }

    fn depends_on(&mut self, traversals: &[Traversal]) {
        for traversal in traversals {
            self.reference(traversal, Link::DependsOn);
        }
    }

    fn expression(&mut self, expr: &Expr) {
        each_name(expr, &mut |name| self.name(name));
    }

    fn name(&mut self, name: Name) {
        match name {
            Name::Reference(traversal) => self.reference(traversal, Link::Reference),
            Name::Function(function) => {
                let Some((provider, _)) = super::providers::split_function(&function.name) else { return };
                let source = self.config.modules[self.module].module.provider_source(&provider.local_name);
                let node = find_provider(self.graph, self.config, self.module, &source, provider.alias.as_ref())
                    .and_then(|found| found.node);
                self.edges.extend(node.map(|to| Edge::new(to, Link::Provider, Some(function.span))));
                self.function_providers.push((source, function.span));
            }
        }
    }

    fn reference(&mut self, traversal: &Traversal, link: Link) {
        if let Ok(reference) = Reference::parse_in(traversal, self.config.dialect)
            && let Some(to) = self.graph.target(self.config, self.module, &reference)
        {
            // The outputs of a loaded module are nodes of their own.
            let is_assumed = self.graph.nodes[to].kind == Kind::CallEnd && reference.output().is_some();
            self.edges.push(Edge { to, link, key: reference.split_key().0, span: Some(traversal.span()), is_assumed });
        }
    }
}
