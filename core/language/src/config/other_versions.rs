//! Tells, in an error, which other major versions of a provider would accept the text.
//!
//! Invariant: it loads no table. Each table lists how its provider's major versions differ.

use super::misfits::{self, Found};
use super::{Choice, Config, Reason, module_versions, version};
use crate::address::ProviderSource;
use crate::diagnostic::{Code, Diagnostic, Label};
use crate::provider::{Misfit, Registry, Usage};
use crate::source::Sources;

/// What the errors of a configuration say about the major version of one provider.
pub enum Fit {
    /// The constraints allow this earlier one, which accepts all that the versions differ on. `evidence` names one such use.
    Earlier { major: i64, evidence: String },
    /// The text needs a later version than the one in use, so no earlier one will do.
    NeedsLater,
}

/// A use that gives errors, and that other versions accept.
struct Difference {
    found: Found,
    /// Positions in the diagnostics.
    errors: Vec<usize>,
    majors: Vec<i64>,
    sentence: String,
}

/// Adds a sentence to each error that another version of a provider or of a module would not give.
pub fn explain_versions(config: &Config, registry: &dyn Registry, sources: &Sources, diagnostics: &mut [Diagnostic]) {
    if !has_placed_error(diagnostics) {
        return;
    }
    let (mut too_new, mut told) = (Vec::new(), std::collections::BTreeSet::new());
    for (source, choice) in config.provider_choices.iter() {
        for difference in differences(config, registry, source, choice, diagnostics) {
            let Difference { errors, sentence, .. } = &difference;
            too_new.extend(errors.iter().filter(|_| difference.needs_later(choice)));
            for &at in errors.iter().filter(|&&at| told.insert((at, sentence.clone()))) {
                let error = &mut diagnostics[at];
                error.detail = format!("{} {sentence}", error.detail).trim_start().to_owned();
                if let Reason::Locked(span) | Reason::Constrained(span) | Reason::Assumed(span) = choice.reason {
                    let message = format!("this selects {} {}", source.name, choice.release().major());
                    error.labels.push(Label { span, message });
                }
            }
        }
    }
    module_versions::explain(config, sources, diagnostics, &too_new);
}

/// For each provider that no lock file fixes, and whose errors point to another major version.
pub fn provider_fits(
    config: &Config,
    registry: &dyn Registry,
    diagnostics: &[Diagnostic],
) -> Vec<(ProviderSource, Fit)> {
    if !has_placed_error(diagnostics) {
        return Vec::new();
    }
    let is_open = |choice: &Choice| !matches!(choice.reason, Reason::Locked(_) | Reason::Conflict(_));
    let open = config.provider_choices.iter().filter(|(_, choice)| is_open(choice));
    let fit_of = |(source, choice): (&ProviderSource, &Choice)| {
        Some((
            source.clone(),
            fit(config, source, choice, &differences(config, registry, source, choice, diagnostics))?,
        ))
    };
    open.filter_map(fit_of).collect()
}

fn fit(config: &Config, source: &ProviderSource, choice: &Choice, differences: &[Difference]) -> Option<Fit> {
    if differences.iter().any(|difference| difference.needs_later(choice)) {
        return Some(Fit::NeedsLater);
    }
    // An argument that is left out may simply have been forgotten, so it proves nothing about the text's age.
    let evidence = differences.iter().find(|difference| difference.found.misfit.usage != Usage::Omitted)?;
    let modules = config.distinct_modules();
    let requirements = modules.iter().flat_map(|module| module.provider_requirements());
    let requirements: Vec<_> =
        requirements.filter(|(other, _)| other == source).map(|(_, required)| required).collect();
    let mut earlier =
        choice.offer.releases[choice.position + 1..].iter().map(|release| version::major(&release.version));
    let major = earlier.find(|major| {
        version::highest_allowed(&requirements, *major).is_some()
            && differences.iter().all(|difference| difference.majors.contains(major))
    })?;
    let Misfit { owner, path, .. } = &evidence.found.misfit;
    let steps: Vec<&str> = owner.iter().map(|(_, type_name)| type_name).chain(path).map(|step| &**step).collect();
    Some(Fit::Earlier { major, evidence: steps.join(".") })
}

impl Difference {
    fn needs_later(&self, choice: &Choice) -> bool {
        let current = version::major(&choice.release().version);
        self.majors.iter().all(|major| *major > current)
    }
}

fn has_placed_error(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|diagnostic| diagnostic.is_error() && diagnostic.span.is_some())
}

fn differences(
    config: &Config,
    registry: &dyn Registry,
    source: &ProviderSource,
    choice: &Choice,
    diagnostics: &[Diagnostic],
) -> Vec<Difference> {
    if choice.offer.releases.len() == 1 {
        return Vec::new();
    }
    let modules = config.distinct_modules();
    let is_used = modules.iter().any(|module| {
        module.resources.values().any(|block| block.source == *source)
            || module.providers.keys().any(|name| module.provider_source(&name.local_name) == *source)
    });
    let Some(provider) = is_used.then(|| registry.find(source)).flatten() else { return Vec::new() };
    let difference = |found: Found| {
        // Every argument that a block lacks is reported at the same place.
        let most = if found.misfit.usage == Usage::Omitted { 1 } else { usize::MAX };
        let errors: Vec<_> =
            (0..diagnostics.len()).filter(|&at| is_caused_by(&diagnostics[at], &found)).take(most).collect();
        let (majors, sentence) = errors.first().and_then(|_| accepting(registry, source, choice, &found.misfit))?;
        Some(Difference { found, errors, majors: majors.iter().map(|major| version::major(major)).collect(), sentence })
    };
    misfits::find(&modules, source, &*provider, true).into_iter().filter_map(difference).collect()
}

fn is_caused_by(diagnostic: &Diagnostic, found: &Found) -> bool {
    let Some(span) = diagnostic.span.filter(|_| diagnostic.is_error()) else { return false };
    match found.misfit.usage {
        Usage::Omitted => {
            span == found.span && matches!(diagnostic.code, Code::MissingRequiredArgument | Code::InsufficientBlocks)
        }
        _ => found.span.contains(span),
    }
}

/// The major versions that accept `misfit`, and a sentence that says so. `None` if no other would do better.
fn accepting(
    registry: &dyn Registry,
    source: &ProviderSource,
    choice: &Choice,
    misfit: &Misfit,
) -> Option<(Vec<String>, String)> {
    let current = choice.release().major();
    let path = misfit.path.join(".");
    let name = misfit.path.last().or(misfit.owner.as_ref().map(|(_, type_name)| type_name))?;
    let elsewhere = |feature: &str| {
        let majors = registry.majors_with(source, misfit.owner.as_ref(), feature)?;
        majors.iter().all(|major| major != current).then_some(majors)
    };
    let all: Vec<&str> = choice.offer.releases.iter().rev().map(|release| release.major()).collect();
    let provider = &source.name;

    if let Some(majors) = elsewhere(&path) {
        let position = |major: &str| all.iter().position(|other| *other == major);
        let (first, last) = (majors.first()?, position(majors.last()?)?);
        let sentence = match position(current)? {
            at if at > last => {
                let removed_in = all[last + 1];
                format!("`{name}` was removed in {provider} {removed_in}; it exists in {}.", listed(&majors, &all))
            }
            at if position(first)? > at => format!("`{name}` was added in {provider} {first}; this is {current}."),
            _ => format!("`{name}` exists in {provider} {}; this is {current}.", listed(&majors, &all)),
        };
        return Some((majors, sentence));
    }
    let (feature, claim) = match &misfit.usage {
        Usage::Argument => (format!("{path} argument"), format!("`{name}` can be set as an argument")),
        Usage::Block => (format!("{path} block"), format!("`{name}` can be written as a block")),
        Usage::Omitted => (format!("{path} absent"), format!("`{name}` can be left out")),
        Usage::Value(text) => (format!("{path} = {text}"), format!("`{text}` is allowed")),
        Usage::Read => return None,
    };
    let majors = elsewhere(&feature).or_else(|| {
        // A version that lacks a member does not require it.
        let having = registry.majors_with(source, misfit.owner.as_ref(), &path)?;
        let with_type = registry.majors_with(source, misfit.owner.as_ref(), "");
        let is_lacking = |major: &String| {
            !having.contains(major) && with_type.as_ref().is_none_or(|with_type| with_type.contains(major))
        };
        let lacking: Vec<String> = all.iter().map(|major| major.to_string()).filter(is_lacking).collect();
        (misfit.usage == Usage::Omitted && misfit.path.len() == 1 && !lacking.is_empty()).then_some(lacking)
    })?;
    let sentence = format!("{claim} in {provider} {}; this is {current}.", listed(&majors, &all));
    Some((majors, sentence))
}

/// Such as `5 and earlier`. Both lists are oldest first.
fn listed(majors: &[String], all: &[&str]) -> String {
    let is_run = |run: Option<&[&str]>| run.is_some_and(|run| run == majors);
    match majors {
        [_, .., last] if is_run(all.get(..majors.len())) => format!("{last} and earlier"),
        [first, _, ..] if is_run(all.get(all.len().saturating_sub(majors.len())..)) => format!("{first} and later"),
        _ => majors.join(" and "),
    }
}
