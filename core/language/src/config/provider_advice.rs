//! Says where a mock provider stands in for what the configuration asks for, or leaves to the environment.

use rustc_hash::FxHashSet;

use super::{Config, LOCK_FILE, LockedVersion, Module, Requirement, version};
use crate::address::ProviderSource;
use crate::diagnostic::{Code, Diagnostic};
use crate::provider::Registry;
use crate::syntax::Body;

/// Says where a mock stands in for a version that a module does not accept, or for one far from the locked version.
pub fn on_versions(config: &Config, registry: &dyn Registry, diagnostics: &mut Vec<Diagnostic>) {
    let mock_version = |source: &ProviderSource| {
        registry.find(source).map(|mock| mock.version().to_owned()).filter(|version| !version.is_empty())
    };
    // A folder that is called many times is looked at once.
    let mut folders = FxHashSet::default();
    let modules: Vec<&Module> =
        config.modules.iter().map(|node| &*node.module).filter(|module| folders.insert(&module.folder)).collect();

    let mut advised = FxHashSet::default();
    for (source, required) in modules.iter().flat_map(|module| requirements(module)) {
        let locked = config.lock_file.get(&source);
        if let Some(locked) = locked.filter(|locked| !required.allows(&locked.version)) {
            diagnostics.push(stale_lock(&source, required, locked));
        }
        if let Some(mock) = mock_version(&source).filter(|mock| !required.allows(mock)) {
            diagnostics.push(unmet_by_mock(&source, required, &mock, locked));
            advised.insert(source);
        }
    }
    for resource in modules.iter().flat_map(|module| module.resources.values()) {
        let source = &resource.source;
        if let Some(locked) = config.lock_file.get(source)
            && advised.insert(source.clone())
            && let Some(mock) = mock_version(source).filter(|mock| version::differs_notably(&locked.version, mock))
        {
            diagnostics.push(Diagnostic::advice(locked.span, Code::AnotherProviderVersionStandsIn).detail(format!(
                "Planpad follows `{}` {mock}. The lock file selects {}, which may behave otherwise.",
                source.short(),
                locked.version
            )));
        }
    }
}

/// Says, once for each provider in use, which of its settings are made up because no `provider` block has them.
pub fn on_assumptions(config: &Config, registry: &dyn Registry, diagnostics: &mut Vec<Diagnostic>) {
    let modules = || config.modules.iter().map(|node| &node.module);
    let resources = || modules().flat_map(|module| module.resources.values());
    let mut seen = FxHashSet::default();
    for source in resources().map(|resource| &resource.source).filter(|source| seen.insert(*source)) {
        let Some(provider) = registry.find(source) else { continue };
        let mut blocks = Vec::new();
        for module in modules() {
            let configuring =
                module.providers.iter().filter(|(name, _)| module.provider_source(&name.local_name) == *source);
            blocks.extend(configuring.map(|(_, block)| block));
        }
        for (setting, value) in &provider.assumptions() {
            let sets = |body: &Body| body.attribute_names().iter().any(|argument| &*argument.name == *setting);
            let lacking = blocks.iter().find(|block| !sets(&block.body));
            // A resource that has the setting itself does not need the provider's.
            let relying = resources().find(|resource| resource.source == *source && !sets(&resource.body));
            let Some(relying) = relying.filter(|_| blocks.is_empty() || lacking.is_some()) else { continue };
            let advice = Diagnostic::advice(
                lacking.map_or(relying.type_span, |block| block.header),
                Code::AssumedProviderSetting.with(&[&setting]),
            );
            diagnostics.push(
                advice
                    .detail(format!("The real provider would look for its `{setting}` in the environment. Planpad takes it to be `{value}`."))
                    .hint(format!("Set `{setting}` in the `provider \"{}\"` block to choose another.", source.name)),
            );
        }
    }
}

/// Each constraint on a provider's version, in `required_providers` or in a `provider` block.
fn requirements(module: &Module) -> impl Iterator<Item = (ProviderSource, &Requirement)> {
    let sound_entries = module.required_providers.iter().filter(|(_, entry)| !entry.broken);
    let entries = sound_entries.map(|(name, entry)| (name, &entry.requirement));
    let blocks = module.providers.iter().map(|(name, block)| (&name.local_name, &block.version));
    entries.chain(blocks).filter_map(|(name, required)| Some((module.provider_source(name), required.as_ref()?)))
}

fn unmet_by_mock(
    source: &ProviderSource,
    required: &Requirement,
    mock: &str,
    locked: Option<&LockedVersion>,
) -> Diagnostic {
    let advice = Diagnostic::advice(required.span, Code::AnotherProviderVersionStandsIn);
    let unmet = format!("Planpad follows `{}` {mock}, which does not meet `{}`.", source.short(), required.text);
    match locked.filter(|locked| required.allows(&locked.version)) {
        Some(locked) => advice
            .detail(format!("{unmet} The lock file selects {}, which may behave otherwise.", locked.version))
            .label(locked.span, "locked here"),
        None => advice.detail(format!("{unmet} The version that you ask for may behave otherwise.")),
    }
}

/// Only advice, since `init -upgrade` would fix it with no change to the configuration, and Planpad installs nothing.
fn stale_lock(source: &ProviderSource, required: &Requirement, locked: &LockedVersion) -> Diagnostic {
    Diagnostic::advice(required.span, Code::LockedProviderVersionIsNotAllowed)
        .detail(format!(
            "`{LOCK_FILE}` selects `{}` {}, which does not meet `{}`, so a plain `tofu init` fails.",
            source.short(),
            locked.version,
            required.text
        ))
        .label(locked.span, "locked here")
        .hint("Run `tofu init -upgrade` to select another version.")
}
