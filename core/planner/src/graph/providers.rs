//! Which `provider` block a name means: a module's own, one passed to it, or one that it inherits.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::address::{InstanceKey, ModulePath, ProviderInstance, ProviderSource};
use planpad_language::config::{Config, ModuleId, ProviderName, RequiredProvider};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::syntax::Expr;

use super::{Graph, Kind, NodeId};

#[derive(Clone)]
pub struct ProviderConfig {
    /// Without an instance key.
    pub address: ProviderInstance,
    /// `None` for the empty configuration that the root has of every provider.
    pub node: Option<NodeId>,
    /// The module whose call picks one instance of the block, and the key that it does so by.
    pub passed_key: Option<(ModuleId, Rc<Expr>)>,
}

/// Every provider configuration that a module has a name for, by source and alias.
#[derive(Default)]
pub(super) struct ProviderNames(BTreeMap<(ModuleId, Option<Rc<str>>, ProviderSource), Named>);

/// Positions among the module's `provider` blocks, and in the `providers` of its call. Of several, the first.
#[derive(Clone, Copy, Default)]
struct Named {
    block: Option<usize>,
    passed: Option<usize>,
}

impl ProviderNames {
    /// Indexes the `provider` blocks of every module, and what each call passes.
    pub fn of(config: &Config) -> ProviderNames {
        let mut names = ProviderNames::default();
        for (id, module_node) in config.modules.entries() {
            let key =
                |name: &ProviderName| (id, name.alias.clone(), module_node.module.provider_source(&name.local_name));
            for (at, name) in module_node.module.providers.keys().enumerate() {
                names.0.entry(key(name)).or_default().block.get_or_insert(at);
            }
            let passed = module_node
                .parent
                .iter()
                .flat_map(|&(parent, call)| &config.modules[parent].module.calls[call].providers);
            for (at, (name, _)) in passed.enumerate() {
                names.0.entry(key(name)).or_default().passed.get_or_insert(at);
            }
        }
        names
    }

    fn get(&self, module: ModuleId, source: &ProviderSource, alias: Option<&Rc<str>>) -> Named {
        self.0.get(&(module, alias.cloned(), source.clone())).copied().unwrap_or_default()
    }
}

/// Only a configuration with no alias is inherited.
pub fn find_provider(
    graph: &Graph,
    config: &Config,
    mut module: ModuleId,
    source: &ProviderSource,
    alias: Option<&Rc<str>>,
) -> Option<ProviderConfig> {
    let mut alias = alias.cloned();
    let mut passed_key = None;
    loop {
        let module_node = &config.modules[module];
        let Named { block, passed } = graph.provider_names.get(module, source, alias.as_ref());
        let passed = module_node
            .parent
            .zip(passed)
            .map(|((parent, call), at)| &config.modules[parent].module.calls[call].providers[at]);
        // An empty block in a child module only declares a name for the caller to fill.
        let is_empty = |at: usize| {
            module_node.module.providers[at].body.attribute_names().is_empty()
                && module_node.module.providers[at].body.block_kinds().is_empty()
        };
        let found = |path: &ModulePath, node| {
            let address = ProviderInstance {
                module: path.clone(),
                source: source.clone(),
                alias: alias.clone(),
                key: InstanceKey::None,
            };
            Some(ProviderConfig { address, node, passed_key: passed_key.clone() })
        };
        match (block, passed, module_node.parent) {
            (Some(at), _, _) if passed.is_none() || !is_empty(at) => {
                return found(&module_node.path, Some(graph.node(module, Kind::Provider, at)));
            }
            (_, Some((_, reference)), Some((parent, _))) => {
                passed_key = passed_key.or(reference.key.clone().map(|key| (module, key)));
                (module, alias) = (parent, reference.name.alias.clone());
            }
            (_, _, Some((parent, _))) if alias.is_none() => module = parent,
            (_, _, None) if alias.is_none() => return found(&module_node.path, None),
            _ => return None,
        }
    }
}

/// The provider and the function's own name in `provider::NAME::FUNCTION` or `provider::NAME::ALIAS::FUNCTION`.
pub fn split_function(name: &str) -> Option<(ProviderName, &str)> {
    let (provider, function) = name.strip_prefix("provider::")?.rsplit_once("::")?;
    let (local_name, alias) =
        provider.split_once("::").map_or((provider, None), |(name, alias)| (name, Some(alias.into())));
    Some((ProviderName { local_name: local_name.into(), alias }, function))
}

/// What a call passes must be declared in the caller, or passed to it by name: an inherited provider will not do.
pub(super) fn check_passed(names: &ProviderNames, config: &Config, diagnostics: &mut Vec<Diagnostic>) {
    for called in &config.modules {
        let Some((parent, call)) = called.parent else { continue };
        let caller = &config.modules[parent];
        let call = &caller.module.calls[call];
        for (name, passed) in call.providers.iter().filter(|_| !call.broken && !caller.module.incomplete) {
            let (source, alias) = (called.module.provider_source(&name.local_name), &passed.name.alias);
            let is_it =
                |name: &ProviderName| name.alias == *alias && caller.module.provider_source(&name.local_name) == source;
            let is_required = |required: &RequiredProvider| {
                required.source == source && (alias.is_none() || required.configuration_aliases.iter().any(is_it))
            };
            let is_implied = || caller.parent.is_none() && caller.module.required_providers.values().any(is_required);
            let named = names.get(parent, &source, alias.as_ref());
            if named.block.or(named.passed).is_none() && !is_implied() {
                let address = ProviderInstance {
                    module: caller.path.clone(),
                    source: source.clone(),
                    alias: alias.clone(),
                    key: InstanceKey::None,
                };
                diagnostics.push(
                    Diagnostic::error(passed.span.unwrap_or(call.header), Code::MissingProvider.with(&[&address]))
                        .detail(format!("This passes `{}` as a `{}`, and the calling module has no such configuration of its own.", passed.name, source.short()))
                        .hint("Declare a `provider` block for it, or pass it to this module by name in its own call's `providers`."),
                );
            }
        }
    }
}
