//! Evaluates `provider` blocks, and picks the instance of one that a resource uses.

use planpad_language::address::{InstanceKey, ProviderInstance, Resource, ResourceInstance};
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::eval::{Decoder, with_cause};
use planpad_language::provider::{Problem, Provider};
use planpad_language::schema::Trust;
use planpad_language::source::Span;
use planpad_language::syntax::Expr;
use planpad_language::value::{Type, Value, convert};

use super::{At, Each, FrameId, Stage, Walk};
use crate::graph::{Link, NodeId, ProviderConfig, find_module, find_provider, guessed};

/// A provider's problem as a diagnostic in the body that `decoder` reads, or else at `header`.
pub fn problem_in(mut problem: Problem, decoder: Option<&Decoder>, header: Option<Span>) -> Diagnostic {
    let path = problem.take_path().unwrap_or_default();
    let span = decoder.map(|decoder| decoder.place_of(&path));
    let mut diagnostic = Diagnostic::error(span.or(header), problem.headline).detail(problem.detail);
    diagnostic.severity = problem.severity;
    diagnostic.names = problem.names;
    diagnostic.missing_file = problem.missing_file;
    diagnostic
}

impl Walk {
    /// The provider configuration for one instance of the resource `id`: its address and its value.
    pub fn provider_for(
        &self,
        id: NodeId,
        frame: FrameId,
        each: &Each,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<(ProviderInstance, Value)> {
        let (graph, config) = (&self.program.graph, &self.program.config);
        let (block, found) = (graph.block(config, id), graph.binding(id).config.as_ref());
        let Some(found) = found else {
            diagnostics.push(self.no_such_provider(id));
            return None;
        };
        let module = &config.modules[graph.nodes[id].module].module;
        let meta = module.provider_meta.iter().find(|(name, _)| module.provider_source(name) == block.source);
        // Of the providers that we have mocks of, only clouds take any.
        if let Some((_, (header, _))) =
            meta.filter(|_| graph.binding(id).provider.as_ref().is_some_and(|provider| !provider.is_remote()))
        {
            let error = Diagnostic::error(
                *header,
                Code::ProviderDoesNotSupportProviderMeta.with(&[&block.source.spelled_in(self.program.cx.dialect)]),
            );
            diagnostics.push(error.detail("This provider takes no `provider_meta` block, so remove it."));
            return None;
        }
        let key = match (&block.provider.key, &found.passed_key) {
            (Some(key), _) => self.at(frame).with_each(each).provider_key(key, diagnostics)?,
            (_, Some((module, key))) => {
                // The key is written in a module call further up, so it is evaluated there, with that call's `each`.
                let mut ancestors = std::iter::successors(Some(frame), |&frame| self.frames[frame].parent);
                let called = &self.frames[ancestors.find(|&frame| self.frames[frame].module == *module)?];
                self.at(called.parent?).with_each(&called.each).provider_key(key, diagnostics)?
            }
            _ => InstanceKey::None,
        };
        let address = ProviderInstance { key, ..found.address.clone() };
        let value =
            self.provider_value(found.node, &address, block.header).map_err(|error| diagnostics.push(error)).ok()?;
        Some((address, value))
    }

    /// The configuration to refresh or destroy an object with: that of its block `id` if it still has one, and else
    /// the one that the state names.
    pub fn stored_provider(
        &self,
        id: Option<NodeId>,
        stored: &ProviderInstance,
        object: &ResourceInstance,
    ) -> Result<Value, Diagnostic> {
        let current = id
            .and_then(|id| self.program.graph.binding(id).config.clone())
            .filter(|current| current.address.source == stored.source);
        let found = current.or_else(|| self.find_stored(stored)).ok_or_else(|| {
            Diagnostic::error(None, Code::ProviderConfigurationNotPresent)
                .detail(format!("`{object}` was made with `{stored}`, which the configuration no longer has."))
                .hint("Put that provider block back until its objects are destroyed.")
        })?;
        let is_keyed = found.node.is_some_and(|node| {
            let node = &self.program.graph.nodes[node];
            self.program.config.provider_instances(node.module, node.index).is_some()
        });
        // The resource may have moved to a provider block without `for_each`, where its old key means nothing.
        let key = if is_keyed || id.is_none() { stored.key.clone() } else { InstanceKey::None };
        self.provider_value(found.node, &ProviderInstance { key, ..found.address }, None)
    }

    /// What serves an object of the state: whatever serves its block `id`, if that still has the same provider.
    pub fn provider_of(
        &self,
        id: Option<NodeId>,
        stored: &ProviderInstance,
        resource: &Resource,
    ) -> Option<std::rc::Rc<dyn Provider>> {
        let super::Program { graph, config, registry, .. } = &*self.program;
        let same_provider = id.filter(|&id| graph.block(config, id).source == stored.source);
        same_provider.and_then(|id| graph.binding(id).provider.clone()).or_else(|| {
            // The version in use may lack the type, which then goes without a schema.
            registry
                .find(&stored.source)
                .filter(|provider| provider.schema(resource.mode, &resource.type_name).is_some())
        })
    }

    /// The `provider` block that the state names for an object, if the configuration still has one.
    pub fn stored_provider_node(&self, stored: &ProviderInstance) -> Option<NodeId> {
        self.find_stored(stored)?.node
    }

    /// The state names a configuration exactly, so one that would only be inherited does not count.
    fn find_stored(&self, stored: &ProviderInstance) -> Option<ProviderConfig> {
        let (graph, config) = (&self.program.graph, &self.program.config);
        let module = find_module(config, &stored.module.0).ok()?;
        let is_passed = config.modules[module]
            .parent
            .is_some_and(|(parent, call)| !config.modules[parent].module.calls[call].providers.is_empty());
        find_provider(graph, config, module, &stored.source, stored.alias.as_ref())
            .filter(|found| found.address.module == stored.module || is_passed)
    }

    /// The error for the resource `id` naming an alias that its module lacks.
    pub(super) fn no_such_provider(&self, id: NodeId) -> Diagnostic {
        let block = self.program.graph.block(&self.program.config, id);
        let name = &block.provider.name;
        let alias = name.alias.as_deref().unwrap_or_default();
        Diagnostic::error(block.provider.span.unwrap_or(block.header), Code::ProviderConfigurationNotPresent)
            .detail(format!("This module has no `{}` provider with `alias = \"{alias}\"`.", name.local_name))
            .hint("A provider with an alias is never inherited. Declare it here, or pass it in the call's `providers`.")
    }

    /// Evaluates each instance of the `provider` block `id`, and keeps the values for its resources.
    pub(super) fn provider(&mut self, id: NodeId) {
        let program = self.program.clone();
        let node = &program.graph.nodes[id];
        let module = &program.config.modules[node.module].module;
        // A module with a provider block cannot repeat, so its first instance is its only one.
        let (Some((name, block)), Some(&frame)) =
            (module.providers.get_index(node.index), self.frames_of[node.module].first())
        else {
            return;
        };
        let schema =
            program.registry.find(&module.provider_source(&name.local_name)).map(|provider| provider.config_schema());
        let decoder = match schema.filter(|schema| schema.trust != Trust::NoSchema) {
            Some(schema) => Decoder::new(&block.body, &schema.block),
            None => guessed(&block.body).1,
        };
        let instances = match program.config.provider_instances(node.module, node.index) {
            Some(entries) => entries.iter().cloned().map(Each::of_entry).collect(),
            None => vec![Each::default()],
        };
        // OpenTofu never looks inside a block that nothing uses.
        let edges = program.graph.nodes.iter().flat_map(|node| &node.needs).filter(|edge| edge.link == Link::Provider);
        let is_used = self.used_providers.get_or_init(|| edges.map(|edge| edge.to).collect()).contains(&id);
        for each in instances {
            let mut diagnostics = Vec::new();
            let preset = program.graph.preset_providers.get(&id).cloned();
            let value = preset.or_else(|| self.at(frame).with_each(&each).body(&decoder, &mut diagnostics));
            if is_used && self.stage != Stage::Console {
                self.report(id, diagnostics);
            }
            self.provider_values
                .insert((id, each.key), value.map_or(Value::null(Type::Dynamic), |value| value.unmarked_deep()));
        }
    }

    fn provider_value(
        &self,
        node: Option<NodeId>,
        address: &ProviderInstance,
        span: impl Into<Option<Span>>,
    ) -> Result<Value, Diagnostic> {
        let empty = || {
            self.program
                .registry
                .find(&address.source)
                .map_or(Value::null(Type::Dynamic), |provider| provider.config_schema().block.empty_value())
        };
        let value = match node {
            Some(node) => self.provider_values.get(&(node, address.key.clone())).cloned(),
            // A provider with no block behaves as if it had an empty one, which has no keyed instances.
            None => (address.key == InstanceKey::None).then(empty),
        };
        value.ok_or_else(|| {
            Diagnostic::error(span, Code::ProviderInstanceNotPresent)
                .detail(format!("This needs `{address}`, and the provider block has no such instance."))
                .hint("Keep a provider's `for_each` element until every object that it made is destroyed.")
        })
    }
}

impl At<'_> {
    fn provider_key(&self, expr: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Option<InstanceKey> {
        let start = diagnostics.len();
        let value = self.unchecked().value(expr, diagnostics);
        let key = convert(&value, &Type::String)
            .ok()
            .filter(|key| key.marks().is_empty())
            .and_then(|key| InstanceKey::from_value(&key));
        if key.is_none() && !has_errors(&diagnostics[start..]) {
            let error = Diagnostic::error(expr.span, Code::InvalidProviderInstanceKey)
                .detail("This must be a string that is known during the plan, and neither sensitive nor ephemeral.");
            diagnostics.push(with_cause(
                &self.walk.program.cx,
                error,
                value.unknown_cause().or(value.marks().sensitive_cause()),
            ));
        }
        key.filter(|_| !has_errors(&diagnostics[start..]))
    }
}
