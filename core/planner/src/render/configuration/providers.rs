//! The `provider_config` of a plan's JSON: each provider configuration that is not inherited from another module.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;

use planpad_language::address::{ModulePath, ProviderSource};
use planpad_language::config::{Config, Module, ModuleNode, ProviderName};
use planpad_language::dialect::Dialect;
use planpad_language::order::Order;
use planpad_language::provider::Registry;
use planpad_language::state::fields::Fields;
use planpad_language::syntax::Body;
use planpad_language::value::json::write_object;
use rustc_hash::FxHashSet;

use super::expressions::Expressions;

/// By key, such as `aws.west` or `module.net:aws`.
pub struct Providers<'a>(BTreeMap<String, Entry<'a>>);

struct Entry<'a> {
    name: String,
    source: ProviderSource,
    node: &'a ModuleNode,
    /// The alias and the body of a `provider` block.
    block: Option<(Option<&'a str>, &'a Body)>,
    has_constraint: bool,
    /// The key of the configuration that this one stands for.
    origin: Option<String>,
}

impl<'a> Providers<'a> {
    /// Collects the provider configurations of every module.
    pub fn of(config: &'a Config) -> Providers<'a> {
        let mut providers = Providers(BTreeMap::new());
        for node in &config.modules {
            providers.add_module(node, node.parent.map(|(parent, at)| (&config.modules[parent], at)));
        }
        providers
    }

    /// The key of the configuration that `name` means in `module`.
    pub fn key_for(&self, module: &ModulePath, name: &ProviderName) -> String {
        let local_key = key(module, name);
        self.0.get(&local_key).and_then(|entry| entry.origin.clone()).unwrap_or(local_key)
    }

    /// Writes the `provider_config` field, or nothing if there are no providers.
    pub fn write(&self, registry: &dyn Registry, expressions: Expressions, dialect: Dialect, fields: &mut Fields) {
        if self.0.is_empty() {
            return;
        }
        let not_inherited = self.0.iter().filter(|(_, entry)| entry.origin.is_none());
        let constraints = RefCell::new(BTreeMap::new());
        write_object(not_inherited, fields.key("provider_config"), |entry, out| {
            let mut fields = Fields::open(out);
            fields.text("name", &entry.name);
            fields.text("full_name", &entry.source.spelled_in(dialect).to_string());
            fields.text_if_any("alias", entry.block.and_then(|(alias, _)| alias).unwrap_or_default());
            if entry.has_constraint {
                let mut known = constraints.borrow_mut();
                let of_module = known.entry(&entry.node.path).or_insert_with(|| constraints_of(&entry.node.module));
                fields.text_if_any("version_constraint", of_module.get(&entry.source).map_or("", String::as_str));
            }
            fields.text_if_any("module_address", &entry.node.path.to_string());
            if let Some((_, body)) = entry.block {
                let schema = registry.find(&entry.source).map(|provider| provider.config_schema());
                expressions.add_body(body, schema.as_ref().map(|schema| &schema.block), &mut fields);
            }
            fields.close();
        });
    }

    /// Adds a module's provider configurations. If several have one key, the first is kept.
    fn add_module(&mut self, node: &'a ModuleNode, caller: Option<(&ModuleNode, usize)>) {
        let module = &*node.module;
        let entry = |name: &str, source: ProviderSource| Entry {
            name: name.to_owned(),
            source,
            node,
            block: None,
            has_constraint: true,
            origin: None,
        };
        let mut found: Vec<(String, Entry)> = Vec::new();
        for (name, block) in &module.providers {
            let block = Some((name.alias.as_deref(), &block.body));
            found.push((
                name.to_string(),
                Entry { block, ..entry(&name.local_name, module.provider_source(&name.local_name)) },
            ));
        }
        let origin = |name: &dyn Display, source: &ProviderSource| {
            let above = key(&caller?.0.path, name);
            let there = self.0.get(&above).filter(|there| there.source == *source)?;
            Some(there.origin.clone().unwrap_or(above))
        };
        for (name, passed) in caller.iter().flat_map(|(parent, at)| &parent.module.calls[*at].providers) {
            let source = module.provider_source(&name.local_name);
            let origin = origin(&passed.name, &source);
            found.push((name.to_string(), Entry { origin, has_constraint: false, ..entry(&name.to_string(), source) }));
        }
        for (name, required) in &module.required_providers {
            let plain = || entry(name, required.source.clone());
            found.extend(required.configuration_aliases.iter().map(|alias| (alias.to_string(), plain())));
            found.push((name.to_string(), Entry { origin: origin(name, &required.source), ..plain() }));
        }
        // Every provider in use is listed under the last part of its source too, whatever its local name.
        let names = module.providers.keys().chain(module.imports.iter().map(|import| &import.provider.name));
        let sources = (module.required_providers.values().map(|required| required.source.clone()))
            .chain(module.resources.values().map(|resource| resource.source.clone()))
            .chain(names.map(|name| module.provider_source(&name.local_name)));
        let mut seen = FxHashSet::default();
        for source in sources.filter(|source| seen.insert(source.clone())) {
            let (name, origin) = (source.name.to_string(), origin(&source.name, &source));
            found.push((name.clone(), Entry { origin, has_constraint: false, ..entry(&name, source) }));
        }
        for (name, entry) in found {
            self.0.entry(key(&node.path, name)).or_insert(entry);
        }
    }
}

fn key(module: &ModulePath, name: impl Display) -> String {
    if module.is_root() { name.to_string() } else { format!("{module}:{name}") }
}

/// All that `module` asks of each provider's version: each clause once, in full, and the lowest version first.
fn constraints_of(module: &Module) -> BTreeMap<ProviderSource, String> {
    let required = module.required_providers.values().map(|provider| (provider.source.clone(), &provider.requirement));
    let blocks =
        module.providers.iter().map(|(name, block)| (module.provider_source(&name.local_name), &block.version));
    let mut by_source: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (source, requirement) in required.chain(blocks) {
        by_source
            .entry(source)
            .or_default()
            .extend(requirement.iter().flat_map(|constraint| constraint.text.split(',')).map(clause));
    }
    let joined = |(source, mut clauses): (_, Vec<(_, String)>)| {
        clauses.order();
        clauses.dedup();
        (source, clauses.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join(", "))
    };
    by_source.into_iter().map(joined).collect()
}

/// Where it sorts, and its text.
fn clause(text: &str) -> (impl Ord + use<>, String) {
    const ORDER: [&str; 7] = [">", ">=", "", "~>", "<=", "<", "!="];
    let text = text.trim();
    let (operator, version) = text.split_at(text.find(|character: char| character.is_ascii_digit()).unwrap_or(0));
    let operator = operator.trim().trim_start_matches('=');
    let (digits, suffix) = version.split_at(version.find(['-', '+']).unwrap_or(version.len()));
    let mut numbers: Vec<u64> = digits.split('.').filter_map(|number| number.parse().ok()).collect();
    // `~> 1.2` lets the second number grow, so it is not `~> 1.2.0`.
    let is_short = operator == "~>" && numbers.len() < 3;
    numbers.resize(3, 0);
    let shown: Vec<_> = numbers[..if is_short { 2 } else { 3 }].iter().map(u64::to_string).collect();
    let rank = ORDER.iter().position(|known| *known == operator);
    let text = format!("{operator} {}{suffix}", shown.join("."));
    ((numbers, !suffix.starts_with('-'), rank, is_short), text.trim_start().to_owned())
}
