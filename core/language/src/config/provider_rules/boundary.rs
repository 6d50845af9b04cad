//! Holds the providers that a call passes against those that the called module configures or asks for.

use rustc_hash::FxHashSet;

use super::{is_configured, is_declared, undeclared};
use crate::address::ProviderSource;
use crate::config::{Module, ModuleCall, ProviderName, ProviderReference};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::source::Span;

/// One call, seen from both sides.
pub struct Boundary<'a> {
    pub caller: &'a Module,
    pub call: &'a ModuleCall,
    pub called: &'a Module,
    /// The `count`, `for_each`, `enabled` or `depends_on` of this call or of the nearest one above it.
    pub restriction: Option<Span>,
}

impl Boundary<'_> {
    /// Reports each provider that is passed wrongly, is missing, or is configured where it may not be.
    pub fn check(&self, diagnostics: &mut Vec<Diagnostic>) {
        let Boundary { call, called, .. } = *self;
        let configured = called.providers.iter().find(|(_, block)| is_configured(block));
        if let (Some(span), Some((name, block))) = (self.restriction, configured) {
            diagnostics.push(
                Diagnostic::error(span, Code::LegacyModuleCannotRepeat)
                    .detail(format!(
                        "The module in `{}` configures a provider itself. Such a module is called \
                         exactly once, and waits for nothing.",
                        called.folder
                    ))
                    .label(block.header, format!("`{name}` is configured here"))
                    .hint(
                        "Move the `provider` block to the root module, and pass it with `providers` \
                         if it has an alias.",
                    ),
            );
        }
        self.check_empty_blocks(diagnostics);
        // A block that could not be read may declare what seems to be missing.
        if called.incomplete || self.caller.incomplete {
            return;
        }
        for ((name, given), span) in call.providers.iter().zip(&call.provider_spans) {
            self.check_passed(name, *span, given, diagnostics);
        }
        if !call.broken {
            self.check_missing(diagnostics);
        }
    }

    fn check_passed(
        &self,
        name: &ProviderName,
        span: Span,
        given: &ProviderReference,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let Boundary { caller, call, called, .. } = *self;
        let block = called.providers.get(name);
        if let Some(block) = block.filter(|block| is_configured(block)) {
            diagnostics.push(
                Diagnostic::error(span, Code::CannotOverrideProviderConfiguration)
                    .detail(format!("The module configures `{name}` itself, so it cannot be given one as well."))
                    .label(block.header, "configured here"),
            );
        }
        let required = called.required_providers.get(&name.local_name);
        let wanted = called.provider_source(&name.local_name);
        let is_expected =
            required.is_some_and(|required| name.alias.is_none() || required.configuration_aliases.contains(name));
        if !is_expected && block.is_none_or(is_configured) {
            let mut problem = undeclared(Some(span), &name.to_string(), &format!("`module.{}`", call.name.name));
            if name.alias.is_some() {
                problem.hints = vec![format!(
                    "Add `{name}` to the `configuration_aliases` of the called module's entry for `{}`.",
                    name.local_name
                )];
            }
            if wanted != ProviderSource::implied(&wanted.name) {
                problem.severity = Severity::Error;
            }
            diagnostics.push(problem);
        }
        // Where the caller has an entry under the name on the left, OpenTofu compares that, whatever is on the right.
        let has_namesake = name.alias.is_none() && caller.required_providers.contains_key(&name.local_name);
        let outer_name = if has_namesake { &name.local_name } else { &given.name.local_name };
        let outer = caller.required_providers.get(outer_name);
        let offered = caller.provider_source(outer_name);
        if offered == wanted || [required, outer].iter().flatten().any(|required| required.broken) {
            return;
        }
        let other_name = called.required_providers.iter().find(|(_, required)| required.source == offered);
        let mut error = Diagnostic::error(other_name.map_or(given.span, |_| Some(span)), Code::ProviderTypeMismatch)
            .detail(format!(
                "Here `{outer_name}` means `{}`, but in `module.{}`, `{}` means `{}`.",
                offered.short(),
                call.name.name,
                name.local_name,
                wanted.short()
            ));
        for (entry, side) in [(outer, "the caller's"), (required, "the called module's")] {
            error = match entry {
                Some(entry) => error.label(entry.span, format!("{side} is `{}`", entry.source.short())),
                None => error.hint(format!(
                    "With no entry in `required_providers`, {side} name means a provider of `hashicorp`."
                )),
            };
        }
        diagnostics.push(other_name.iter().fold(error, |error, (other, _)| {
            error.hint(format!("The called module knows `{}` as `{other}`. Pass it under that name.", offered.short()))
        }));
    }

    fn check_missing(&self, diagnostics: &mut Vec<Diagnostic>) {
        let Boundary { call, called, .. } = *self;
        let passed: FxHashSet<&ProviderName> = call.providers.iter().map(|(name, _)| name).collect();
        let is_missing =
            |name: &ProviderName| !passed.contains(name) && !called.providers.get(name).is_some_and(is_configured);
        let code = Code::MissingRequiredProviderConfiguration;
        let hint = |name: &ProviderName| format!("Add `{name} = …` to this block's `providers` map.");
        for required in called.required_providers.values() {
            for name in required.configuration_aliases.iter().filter(|name| is_missing(name)) {
                diagnostics.push(
                    Diagnostic::error(call.header, code)
                        .detail(format!(
                            "The module needs a configuration of `{}` under the name `{name}`. One \
                             with an alias is never inherited.",
                            required.source.short()
                        ))
                        .label(required.span, "asked for here")
                        .hint(hint(name)),
                );
            }
        }
        for (_, given) in called.calls.values().flat_map(|inner| &inner.providers) {
            if given.name.alias.is_none() && is_declared(called, &given.name) && is_missing(&given.name) {
                let warning = Diagnostic::warning(call.header, code)
                    .detail(format!("The module passes `{}` on by name, but is not given it by name.", given.name))
                    .hint(hint(&given.name));
                diagnostics
                    .push(given.span.into_iter().fold(warning, |warning, span| warning.label(span, "passed on here")));
            }
        }
    }

    fn check_empty_blocks(&self, diagnostics: &mut Vec<Diagnostic>) {
        let mut seen = FxHashSet::default();
        for (name, block) in self.called.providers.iter().filter(|(_, block)| !block.broken && !is_configured(block)) {
            if seen.insert(&name.local_name) {
                diagnostics.push(
                    Diagnostic::warning(block.header, Code::RedundantEmptyProviderBlock)
                        .detail(
                            "An empty `provider` block is the old way for a module to ask its caller \
                             for a configuration.",
                        )
                        .hint(format!(
                            "Remove it, and give `{}` an entry in `required_providers`, with any \
                             aliases in `configuration_aliases`.",
                            name.local_name
                        )),
                );
            }
        }
    }
}
