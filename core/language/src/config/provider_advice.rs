//! Says where a mock provider stands in for what the configuration asks for, or leaves to the environment.

use rustc_hash::FxHashSet;

use super::misfits::Found;
use super::{Choice, Config, LOCK_FILE, LockedVersion, Module, Requirement, version};
use crate::address::ProviderSource;
use crate::diagnostic::{Code, Diagnostic};
use crate::provider::{Leniency, Misfit, Registry, Usage};
use crate::syntax::Body;

/// Says where a mock stands in for a version that a module does not accept, or for one far from the locked version.
pub fn on_versions(config: &Config, registry: &dyn Registry, diagnostics: &mut Vec<Diagnostic>) {
    let mock_version = |source: &ProviderSource| {
        registry.find(source).map(|mock| mock.version().to_owned()).filter(|version| !version.is_empty())
    };
    let modules = config.distinct_modules();
    for (source, choice) in config.provider_choices.iter() {
        on_choice(&modules, source, choice, diagnostics);
    }

    let mut advised = FxHashSet::default();
    for (source, required) in modules.iter().flat_map(|module| module.provider_requirements()) {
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

/// Advice past this many names would only bury the rest.
const MOST_NAMES: usize = 20;

/// Says where another provider stands in, and what was added to the chosen release.
fn on_choice(modules: &[&Module], source: &ProviderSource, choice: &Choice, diagnostics: &mut Vec<Diagnostic>) {
    if choice.offer.stand_in.is_none() && choice.added.is_empty() {
        return;
    }
    let (name, version) = (source.short(), &choice.release().version);
    let mut resources = modules.iter().flat_map(|module| module.resources.values());
    if let Some(other) = &choice.offer.stand_in
        && let Some(first) = resources.find(|resource| resource.source == *source)
    {
        let advice = Diagnostic::advice(first.provider.span.unwrap_or(first.type_span), Code::AnotherProviderStandsIn);
        diagnostics.push(advice.detail(format!(
            "Planpad follows `{}` {version} in place of `{name}`. Types and arguments that it lacks are taken as written.",
            other.short()
        )));
    }

    let followed = format!("`{}` {version}", choice.offer.stand_in.as_ref().unwrap_or(source).short());
    let mut named: Vec<(String, &Found)> = Vec::new();
    for found in &choice.added {
        let Misfit { owner, path, .. } = &found.misfit;
        let steps: Vec<&str> = owner.iter().map(|(_, type_name)| type_name).chain(path).map(|step| &**step).collect();
        let text = steps.join(".");
        // The members of a block that is lacking go without saying.
        let is_said = named.iter().any(|(outer, _)| *outer == text || text.starts_with(&format!("{outer}.")));
        if !is_said && named.len() < MOST_NAMES {
            named.push((text, found));
        }
    }
    if choice.leniency == Leniency::Borrow {
        let Some((_, first)) = named.first() else { return };
        let names: Vec<_> = named.iter().map(|(text, _)| format!("`{text}`")).collect();
        let (major, next) = (choice.release().major(), &choice.offer.releases[choice.position - 1].version);
        return diagnostics.push(Diagnostic::advice(first.span, Code::TakenFromALaterVersion).detail(format!(
            "{followed} would refuse how this configuration uses {}. A later {major}.x release may accept it, so \
             Planpad follows {next} there.",
            names.join(", ")
        )));
    }
    let real = choice.lacking_major.map_or_else(|| format!("`{name}`"), |major| format!("`{name}` {major}"));
    for (text, found) in named {
        let (problem, treatment) = match found.misfit.usage {
            Usage::Omitted => ("requires", "lets it be left out"),
            Usage::Read => ("has no", "treats it as unknown"),
            _ => ("does not accept", "takes it as written, with no checks, defaults or replacement rules"),
        };
        diagnostics.push(Diagnostic::advice(found.span, Code::TakenAsWritten).detail(format!(
            "{followed} {problem} `{text}`. Planpad lacks {real}, which may differ, so it {treatment}."
        )));
    }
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
            "`{LOCK_FILE}` selects `{}` {}, which does not meet `{}`, so a plain `init` fails.",
            source.short(),
            locked.version,
            required.text
        ))
        .label(locked.span, "locked here")
        .hint("Run `init -upgrade` to select another version.")
}
