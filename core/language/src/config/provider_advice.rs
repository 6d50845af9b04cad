//! Says where a mock provider stands in for what the configuration asks for, or leaves to the environment.

use rustc_hash::FxHashSet;

use super::{Config, Module};
use crate::diagnostic::{Code, Diagnostic};
use crate::provider::Registry;
use crate::syntax::Body;

/// Says where a mock stands in for a version that the module does not accept.
pub fn on_versions(module: &Module, registry: &dyn Registry, diagnostics: &mut Vec<Diagnostic>) {
    let entries = module
        .required_providers
        .iter()
        .filter(|(_, entry)| !entry.broken)
        .map(|(name, entry)| (name, &entry.requirement));
    let blocks = module.providers.iter().map(|(name, block)| (&name.local_name, &block.version));
    for (name, required) in entries.chain(blocks) {
        let Some(required) = required else { continue };
        let source = module.provider_source(name);
        if let Some(provider) = registry
            .find(&source)
            .filter(|provider| !provider.version().is_empty() && !required.allows(provider.version()))
        {
            diagnostics.push(Diagnostic::advice(required.span, Code::AnotherProviderVersionStandsIn).detail(format!(
                "Planpad follows `{}` {}, which does not meet `{}`. The version that you ask for may behave otherwise.",
                source.short(),
                provider.version(),
                required.text
            )));
        }
    }
}

/// Says, once for each provider in use, which of its settings are made up because no `provider` block has them.
pub fn on_assumptions(config: &Config, registry: &dyn Registry, diagnostics: &mut Vec<Diagnostic>) {
    let modules = || config.modules.iter().map(|node| &node.module);
    let mut seen = FxHashSet::default();
    for resource in modules().flat_map(|module| module.resources.values()) {
        if !seen.insert(&resource.source) {
            continue;
        }
        let Some(provider) = registry.find(&resource.source) else { continue };
        let mut blocks = Vec::new();
        for module in modules() {
            let own =
                module.providers.iter().filter(|(name, _)| module.provider_source(&name.local_name) == resource.source);
            blocks.extend(own.map(|(_, block)| block));
        }
        for (setting, value) in provider.assumptions() {
            let sets = |body: &Body| body.attribute_names().iter().any(|own| &*own.name == *setting);
            let lacking = blocks.iter().find(|block| !sets(&block.body));
            let mut resources = modules().flat_map(|module| module.resources.values());
            let relying = resources.find(|own| own.source == resource.source && !sets(&own.body));
            let Some(relying) = relying.filter(|_| blocks.is_empty() || lacking.is_some()) else { continue };
            let advice = Diagnostic::advice(
                lacking.map_or(relying.type_span, |own| own.header),
                Code::AssumedProviderSetting.with(&[&setting]),
            );
            diagnostics.push(
                advice
                    .detail(format!("The real provider would look for its `{setting}` in the environment. Planpad takes it to be `{value}`."))
                    .hint(format!("Set `{setting}` in the `provider \"{}\"` block to choose another.", resource.source.name)),
            );
        }
    }
}
