//! The rules on providers' local names, aliases and instance keys, within a module and between it and its caller.
//!
//! OpenTofu: internal/configs/provider_validation.go

use rustc_hash::{FxHashMap, FxHashSet};

use super::decode::references;
use super::model::*;
use super::provider_source::{implied_name, normal_name};
use crate::address::{Mode, ProviderSource};
use crate::diagnostic::Diagnostic;
use crate::provider::Registry;
use crate::source::Span;
use crate::syntax::Body;
use crate::syntax::{Access, Expr, ExprKind, Shape, Step, StepKind, TemplatePart, is_identifier};

/// Gives each resource its provider's source, and checks all that needs no other module.
pub fn resolve(module: &mut Module, diagnostics: &mut Vec<Diagnostic>) {
    let local_names = check_requirements(module, diagnostics);
    let mut resources = std::mem::take(&mut module.resources);
    for resource in resources.values_mut() {
        let local_name = match normal_name(&resource.provider.name.local_name) {
            Ok(name) => name,
            Err(_) if !is_identifier(&resource.address.type_name) => continue,
            Err(problem) => {
                resource.broken = true;
                diagnostics.push(Diagnostic::error(resource.header, "Invalid provider local name").detail(format!(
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
                Diagnostic::warning(resource.header, "Duplicate required provider")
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

/// Says where a mock stands in for a version that the module does not accept.
pub fn advise_on_versions(module: &Module, registry: &dyn Registry, diagnostics: &mut Vec<Diagnostic>) {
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
            diagnostics.push(Diagnostic::advice(required.span, "Another provider version stands in").detail(format!(
                "Planpad follows `{}` {}, which does not meet `{}`. The version that you ask for may behave otherwise.",
                source.short(),
                provider.version(),
                required.text
            )));
        }
    }
}

/// Says, once for each provider in use, which of its settings are made up because no `provider` block has them.
pub fn advise_on_assumptions(config: &Config, registry: &dyn Registry, diagnostics: &mut Vec<Diagnostic>) {
    let modules = || config.modules.iter().map(|node| &node.module);
    let mut seen = Vec::new();
    for resource in modules().flat_map(|module| module.resources.values()) {
        if seen.contains(&&resource.source) {
            continue;
        }
        seen.push(&resource.source);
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
            let relying = modules().flat_map(|module| module.resources.values());
            let relying = relying.into_iter().find(|own| own.source == resource.source && !sets(&own.body));
            let Some(relying) = relying.filter(|_| blocks.is_empty() || lacking.is_some()) else { continue };
            let advice =
                Diagnostic::advice(lacking.map_or(relying.type_span, |own| own.header), format!("Assumed {setting}"));
            diagnostics.push(
                advice
                    .detail(format!("The real provider would look for its `{setting}` in the environment. Planpad takes it to be `{value}`."))
                    .hint(format!("Set `{setting}` in the `provider \"{}\"` block to choose another.", resource.source.name)),
            );
        }
    }
}

/// One call, seen from both sides.
pub struct Boundary<'a> {
    pub caller: &'a Module,
    pub call: &'a ModuleCall,
    pub called: &'a Module,
    /// The `count`, `for_each`, `enabled` or `depends_on` of this call or of the nearest one above it.
    pub restriction: Option<Span>,
}

impl Boundary<'_> {
    pub fn check(&self, diagnostics: &mut Vec<Diagnostic>) {
        let Boundary { call, called, .. } = *self;
        let own = called.providers.iter().find(|(_, block)| is_configured(block));
        if let (Some(span), Some((name, block))) = (self.restriction, own) {
            diagnostics.push(
                Diagnostic::error(span, "Module is incompatible with count, for_each, enabled and depends_on")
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
                Diagnostic::error(span, "Cannot override provider configuration")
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
                problem.severity = crate::diagnostic::Severity::Error;
            }
            diagnostics.push(problem);
        }
        // Where the caller has an entry under the name on the left, OpenTofu compares that, whatever is on the right.
        let namesake =
            Some(&name.local_name).filter(|own| name.alias.is_none() && caller.required_providers.contains_key(*own));
        let outer_name = namesake.unwrap_or(&given.name.local_name);
        let outer = caller.required_providers.get(outer_name);
        let offered = caller.provider_source(outer_name);
        if offered == wanted || [required, outer].iter().flatten().any(|required| required.broken) {
            return;
        }
        let other_name = called.required_providers.iter().find(|(_, required)| required.source == offered);
        let mut error = Diagnostic::error(other_name.map_or(given.span, |_| Some(span)), "Provider type mismatch")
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
        let summary = "Missing required provider configuration";
        let hint = |name: &ProviderName| format!("Add `{name} = …` to this block's `providers` map.");
        for required in called.required_providers.values() {
            for name in required.configuration_aliases.iter().filter(|name| is_missing(name)) {
                diagnostics.push(
                    Diagnostic::error(call.header, summary)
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
                let warning = Diagnostic::warning(call.header, summary)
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
                    Diagnostic::warning(block.header, "Redundant empty provider block")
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
            _ => module
                .providers
                .iter()
                .find(|(own, _)| own.local_name == source.name)
                .map(|(own, block)| (&own.local_name, block.header)),
        };
        diagnostics.extend(other.map(|(other, span)| {
            Diagnostic::warning(required.span, "Duplicate required provider")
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
            if let Some(Repetition::ForEach(own)) = repetition.filter(|_| !references(instances).is_empty())
                && is_same(own, instances)
            {
                diagnostics.push(
                    Diagnostic::warning(own.span, format!("Provider configuration for_each matches {user}"))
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
    let error = Diagnostic::error(span, format!("Invalid {user} provider configuration")).detail(detail);
    diagnostics.push(block.iter().fold(error, |error, block| error.label(block.header, "the provider")));
    false
}

/// A block that sets nothing only asks the caller for a configuration.
fn is_configured(block: &ProviderBlock) -> bool {
    let mut unexpected = Vec::new();
    block.body.content(Shape::default(), &mut unexpected);
    block.version.is_some() || !unexpected.is_empty()
}

fn is_declared(module: &Module, name: &ProviderName) -> bool {
    module.required_providers.contains_key(&name.local_name) || module.providers.get(name).is_some_and(is_configured)
}

fn undeclared(span: Option<Span>, name: &str, module: &str) -> Diagnostic {
    Diagnostic::warning(span, "Reference to undefined provider")
        .detail(format!("Nothing in {module} declares `{name}`, so OpenTofu has to guess which provider it means."))
        .hint(format!("Give it an entry with a `source` in the `required_providers` of {module}."))
}

/// Whether two expressions are written alike, parentheses aside. OpenTofu never finds splats or `"${x}"` alike.
fn is_same(a: &Expr, b: &Expr) -> bool {
    fn all<T>(a: &[T], b: &[T], is_same: impl Fn(&T, &T) -> bool) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
    }
    let same_step = |a: &Step, b: &Step| match (&a.kind, &b.kind) {
        (StepKind::Attribute(a), StepKind::Attribute(b)) => a == b,
        (StepKind::Index(a), StepKind::Index(b)) => a.same(b),
        _ => false,
    };
    use ExprKind::*;
    match (&a.kind, &b.kind) {
        (Parentheses(a), _) => is_same(a, b),
        (_, Parentheses(b)) => is_same(a, b),
        (Literal(a), Literal(b)) => a.same(b),
        (Reference(a), Reference(b)) => a.root.name == b.root.name && all(&a.steps, &b.steps, same_step),
        (Access(a, own), Access(b, other)) => {
            is_same(a, b)
                && all(own, other, |a, b| match (a, b) {
                    (self::Access::Step(a), self::Access::Step(b)) => same_step(a, b),
                    (self::Access::Index(a, _), self::Access::Index(b, _)) => is_same(a, b),
                    _ => false,
                })
        }
        (Unary(own, a), Unary(other, b)) => own == other && is_same(a, b),
        (Binary(a, own), Binary(b, other)) => {
            is_same(a, b) && all(own, other, |a, b| a.0 == b.0 && is_same(&a.1, &b.1))
        }
        (Conditional(a), Conditional(b)) => {
            is_same(&a.condition, &b.condition) && is_same(&a.if_true, &b.if_true) && is_same(&a.if_false, &b.if_false)
        }
        (Call(a), Call(b)) => a.name.name == b.name.name && all(&a.arguments, &b.arguments, is_same),
        (Tuple(a), Tuple(b)) => all(a, b, is_same),
        (Object(a), Object(b)) => all(a, b, |a, b| is_same(&a.key, &b.key) && is_same(&a.value, &b.value)),
        (For(a), For(b)) => {
            all(a.key_name.as_slice(), b.key_name.as_slice(), |a, b| a.name == b.name)
                && (&a.value_name.name, a.groups) == (&b.value_name.name, b.groups)
                && is_same(&a.collection, &b.collection)
                && is_same(&a.value, &b.value)
                && all(a.key.as_slice(), b.key.as_slice(), is_same)
                && all(a.condition.as_slice(), b.condition.as_slice(), is_same)
        }
        (Template(a), Template(b)) => all(a, b, |a, b| match (a, b) {
            (TemplatePart::Text(a), TemplatePart::Text(b)) => a == b,
            (TemplatePart::Value(a), TemplatePart::Value(b)) => is_same(a, b),
            _ => false,
        }),
        _ => false,
    }
}
