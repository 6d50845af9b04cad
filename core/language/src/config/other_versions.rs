//! Tells, in an error, which other major versions of a provider would accept the text.
//!
//! Invariant: it loads no table. Each table lists how its provider's major versions differ.

use super::misfits::{self, Found};
use super::{Choice, Config, Reason};
use crate::address::ProviderSource;
use crate::diagnostic::{Code, Diagnostic, Label};
use crate::provider::{Misfit, Registry, Usage};

/// Adds a sentence to each error that another version would not give.
pub fn explain_versions(config: &Config, registry: &dyn Registry, diagnostics: &mut [Diagnostic]) {
    if !diagnostics.iter().any(|diagnostic| diagnostic.is_error() && diagnostic.span.is_some()) {
        return;
    }
    let (modules, mut told) = (config.distinct_modules(), std::collections::BTreeSet::new());
    for (source, choice) in config.provider_choices.iter().filter(|(_, choice)| choice.offer.releases.len() > 1) {
        let is_used = modules.iter().any(|module| {
            module.resources.values().any(|block| block.source == *source)
                || module.providers.keys().any(|name| module.provider_source(&name.local_name) == *source)
        });
        let Some(provider) = is_used.then(|| registry.find(source)).flatten() else { continue };
        for found in misfits::find(&modules, source, &*provider, true) {
            let mut errors =
                diagnostics.iter_mut().enumerate().filter(|(_, error)| is_caused_by(error, &found)).peekable();
            let Some(sentence) = errors.peek().and_then(|_| sentence(registry, source, choice, &found.misfit)) else {
                continue;
            };
            // Every argument that a block lacks is reported at the same place.
            let most = if found.misfit.usage == Usage::Omitted { 1 } else { usize::MAX };
            for (_, error) in errors.take(most).filter(|(at, _)| told.insert((*at, sentence.clone()))) {
                error.detail = format!("{} {sentence}", error.detail).trim_start().to_owned();
                if let Reason::Locked(span) | Reason::Constrained(span) = choice.reason {
                    let message = format!("this selects {} {}", source.name, choice.release().major());
                    error.labels.push(Label { span, message });
                }
            }
        }
    }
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

/// `None` if no other version would do better.
fn sentence(registry: &dyn Registry, source: &ProviderSource, choice: &Choice, misfit: &Misfit) -> Option<String> {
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
        return Some(match position(current)? {
            at if at > last => {
                let removed_in = all[last + 1];
                format!("`{name}` was removed in {provider} {removed_in}; it exists in {}.", listed(&majors, &all))
            }
            at if position(first)? > at => format!("`{name}` was added in {provider} {first}; this is {current}."),
            _ => format!("`{name}` exists in {provider} {}; this is {current}.", listed(&majors, &all)),
        });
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
    Some(format!("{claim} in {provider} {}; this is {current}.", listed(&majors, &all)))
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
