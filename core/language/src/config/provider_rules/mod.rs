//! The rules on providers' local names, aliases and instance keys, within a module. `boundary` has those between it
//! and its caller.
//!
//! OpenTofu: internal/configs/provider_validation.go

mod alike;
mod boundary;

pub use boundary::Boundary;
use rustc_hash::FxHashMap;

use super::decode::references;
use super::model::*;
use super::provider_source::{implied_name, normal_name};
use crate::address::{Mode, ProviderSource};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::{Shape, is_identifier};

/// Gives each resource its provider's source, and checks all that needs no other module.
pub fn resolve(module: &mut Module, diagnostics: &mut Vec<Diagnostic>) {
    let local_names = check_requirements(module, diagnostics);
    // Taken out, so that each can be changed while the rest of the module is read.
    let mut resources = std::mem::take(&mut module.resources);
    for resource in resources.values_mut() {
        let local_name = match normal_name(&resource.provider.name.local_name) {
            Ok(name) => name,
            Err(_) if !is_identifier(&resource.address.type_name) => continue,
            Err(problem) => {
                resource.broken = true;
                diagnostics.push(Diagnostic::error(resource.header, Code::InvalidProviderLocalName).detail(format!(
                    "A type starts with its provider's name, up to the first `_`. Here that is `{}`, which {problem}.",
                    implied_name(&resource.address)
                )));
                continue;
            }
        };
        let required = module.required_providers.get(&*local_name);
        if let Some(required) = required {
            resource.source = required.source.clone();
            resource.broken |= required.broken;
        } else if *resource.source.name != *local_name {
            resource.source = ProviderSource::implied(&local_name);
        }
        if let (None, None, Some(&at)) = (required, resource.provider.span, local_names.get(&resource.source))
            && let Some((other, required)) = module.required_providers.get_index(at)
        {
            diagnostics.push(
                Diagnostic::warning(resource.header, Code::DuplicateRequiredProvider)
                    .detail(format!(
                        "By its type this resource uses the local name `{local_name}`, but the module \
                         calls `{}` `{other}`.",
                        resource.source.short()
                    ))
                    .label(required.span, format!("named `{other}` here"))
                    .hint(format!("Add `provider = {other}`, or rename the entry to `{local_name}`.")),
            );
        }
        let repetition = Some(&resource.repetition).filter(|_| resource.address.mode == Mode::Managed);
        resource.broken |= !check_key(module, &resource.provider, "resource", repetition, diagnostics);
    }
    module.resources = resources;

    let mut calls = std::mem::take(&mut module.calls);
    for call in calls.values_mut() {
        for (_, given) in &call.providers {
            call.broken |= !check_key(module, given, "module", Some(&call.repetition), diagnostics);
            let name = &given.name.local_name;
            if given.name.alias.is_none() && !module.incomplete && !is_declared(module, &given.name) {
                diagnostics.push(undeclared(given.span, name, "this module"));
            }
        }
    }
    module.calls = calls;
}

/// Gives the position of the first entry for each provider.
fn check_requirements(module: &Module, diagnostics: &mut Vec<Diagnostic>) -> FxHashMap<ProviderSource, usize> {
    let mut firsts = FxHashMap::default();
    for (at, (name, required)) in
        module.required_providers.iter().enumerate().filter(|(_, (_, required))| !required.broken)
    {
        let source = &required.source;
        let first = *firsts.entry(source.clone()).or_insert(at);
        let other = match module.required_providers.get_index(first) {
            Some((other, entry)) if first != at => Some((other, entry.span)),
            _ if *name == source.name || *source != ProviderSource::implied(&source.name) => None,
            // A `provider` block under the provider's plain name means it too, though no entry says so.
            _ => {
                let implying = module.providers.iter().find(|(configured, _)| configured.local_name == source.name);
                implying.map(|(configured, block)| (&configured.local_name, block.header))
            }
        };
        diagnostics.extend(other.map(|(other, span)| {
            Diagnostic::warning(required.span, Code::DuplicateRequiredProvider)
                .detail(format!("This module calls `{}` both `{name}` and `{other}`.", source.short()))
                .label(span, format!("called `{other}` here"))
                .hint("Use one local name for each provider, and an `alias` for each further configuration.")
        }));
    }
    firsts
}

/// Whether `reference` has an instance key exactly if its provider has `for_each`.
fn check_key(
    module: &Module,
    reference: &ProviderReference,
    user: &str,
    repetition: Option<&Repetition>,
    diagnostics: &mut Vec<Diagnostic>,
) -> bool {
    let Some(span) = reference.span else { return true };
    let name = &reference.name;
    let block = module.providers.get(name);
    let (span, detail) = match (&reference.key, block.and_then(|block| block.for_each.as_ref())) {
        (None, None) => return true,
        (Some(_), Some(instances)) => {
            if let Some(Repetition::ForEach(for_each)) = repetition.filter(|_| !references(instances).is_empty())
                && alike::is_same(for_each, instances)
            {
                diagnostics.push(
                    Diagnostic::warning(for_each.span, Code::ProviderForEachMatchesUser.with(&[&user]))
                        .detail(
                            "Removing an element would take away objects and, in the same plan, the \
                             provider instance that must destroy them.",
                        )
                        .label(instances.span, "the provider repeats over the same value")
                        .hint(
                            "Let the provider repeat over a larger collection, so that each of its \
                             instances can outlive its objects.",
                        ),
                );
            }
            return true;
        }
        // The syntax error may have hidden the block or its `for_each`, and has been reported.
        _ if block.map_or(module.incomplete, |block| block.body.is_damaged()) => return false,
        (None, Some(_)) => (
            span,
            format!("`{name}` has `for_each`, so a key must pick one of its instances, as in `{name}[each.key]`."),
        ),
        (Some(key), None) if block.is_some_and(is_configured) => {
            (key.span, format!("`{name}` has no `for_each`, so it takes no key."))
        }
        (Some(_), None) => {
            (span, format!("A key needs a `provider` block for `{name}` in this module, with `for_each`."))
        }
    };
    let error = Diagnostic::error(span, Code::InvalidProviderArgument.with(&[&user])).detail(detail);
    diagnostics.push(block.iter().fold(error, |error, block| error.label(block.header, "the provider")));
    false
}

/// A block that sets nothing only asks the caller for a configuration.
fn is_configured(block: &ProviderBlock) -> bool {
    // JSON gives up its items only against a shape. Against an empty one, each item is an error.
    let mut unexpected = Vec::new();
    block.body.content(Shape::default(), &mut unexpected);
    block.version.is_some() || !unexpected.is_empty()
}

fn is_declared(module: &Module, name: &ProviderName) -> bool {
    module.required_providers.contains_key(&name.local_name) || module.providers.get(name).is_some_and(is_configured)
}

fn undeclared(span: Option<Span>, name: &str, module: &str) -> Diagnostic {
    Diagnostic::warning(span, Code::ReferenceToUndefinedProvider)
        .detail(format!("Nothing in {module} declares `{name}`, so its provider can only be guessed."))
        .hint(format!("Give it an entry with a `source` in the `required_providers` of {module}."))
}
