//! Makes one module of a folder's files: the ordinary ones add up, and then each override file changes the result.
//!
//! Invariant: of two declarations with one name the first is kept, and is broken, since we cannot tell which is meant.

use std::hash::Hash;
use std::rc::Rc;

use indexmap::map::Entry;
use rustc_hash::FxHashMap;

use super::decode::{Decoder, File, Settings, resource_address};
use super::encryption::Encryption;
use super::model::*;
use super::{Requirement, provider_rules};
use crate::OPENTOFU_VERSION;
use crate::address::{Address, InstanceKey, Mode, ModuleInstance};
use crate::diagnostic::Diagnostic;
use crate::eval::Context;
use crate::source::Span;
use crate::syntax::{Block, Expr, ExprKind, Ident};

#[derive(Default)]
pub struct Folder {
    pub module: Rc<Module>,
    pub has_files: bool,
    /// A `backend` or `cloud` block.
    pub backend: Option<Block>,
    pub encryption: Option<Encryption>,
    /// What is wrong with the files together. Each file holds what is wrong with it alone.
    pub diagnostics: Vec<Diagnostic>,
}

pub fn folder(cx: &Context, path: &Rc<str>, files: &[Rc<File>]) -> Folder {
    let mut merger = Merger {
        module: Module {
            folder: path.clone(),
            incomplete: files.iter().any(|file| file.incomplete),
            ..Module::default()
        },
        decoder: Decoder { cx, is_override: true, diagnostics: Vec::new() },
        versions: Vec::new(),
        backend: None,
        encryption: None,
    };
    let (overrides, ordinary): (Vec<&File>, Vec<&File>) =
        files.iter().map(|file| &**file).partition(|file| file.is_override);
    merger.add_settings(&ordinary.iter().map(|file| &file.settings).collect::<Vec<_>>());
    ordinary.iter().for_each(|file| merger.add(file));
    overrides.iter().for_each(|file| merger.apply_override(file));
    merger.add_provider_meta(ordinary.iter().flat_map(|file| &file.settings.provider_meta));
    merger.check_imports();

    let Merger { mut module, decoder: Decoder { mut diagnostics, .. }, versions, backend, encryption } = merger;
    diagnostics.extend(versions.iter().filter_map(version_problem));
    provider_rules::resolve(&mut module, &mut diagnostics);
    Folder { module: Rc::new(module), has_files: !files.is_empty(), backend, encryption, diagnostics }
}

struct Merger<'a> {
    module: Module,
    /// Reads the blocks of override files, and gathers all diagnostics.
    decoder: Decoder<'a>,
    versions: Vec<Requirement>,
    backend: Option<Block>,
    encryption: Option<Encryption>,
}

impl Merger<'_> {
    fn add_settings(&mut self, files: &[&Settings]) {
        self.versions.extend(files.iter().flat_map(|file| &file.required_versions).cloned());
        let requirements = files.iter().flat_map(|file| &file.requirements);
        self.only(
            requirements.clone().map(|block| (block.0, ())),
            "Duplicate required providers configuration",
            "required_providers",
        );
        for (name, required) in requirements.flat_map(|(_, entries)| entries) {
            self.module.required_providers.entry(name.clone()).or_insert_with(|| required.clone());
        }
        let (backend, cloud, encryption) = self.state_settings(files);
        if let (Some(backend), Some(cloud)) = (backend, cloud) {
            self.decoder.report(
                Diagnostic::error(backend.header, "Both a backend and a cloud configuration are present")
                    .detail("Each of these says where the state is kept, so a module can have only one of them.")
                    .label(cloud.header, "the `cloud` block"),
            );
        }
        (self.backend, self.encryption) = (backend.or(cloud).cloned(), encryption.cloned());
    }

    /// The one `backend`, `cloud` and `encryption` block that `files` may each have.
    fn state_settings<'s>(
        &mut self,
        files: &[&'s Settings],
    ) -> (Option<&'s Block>, Option<&'s Block>, Option<&'s Encryption>) {
        let backends = files.iter().flat_map(|file| &file.backends).map(|block| (block.header, block));
        let clouds = files.iter().flat_map(|file| &file.clouds).map(|block| (block.header, block));
        let encryptions = files.iter().flat_map(|file| &file.encryptions).map(|block| (block.header, block));
        (
            self.only(backends, "Duplicate backend configuration", "backend"),
            self.only(clouds, "Duplicate cloud configurations", "cloud"),
            self.only(encryptions, "Duplicate encryption configuration", "encryption"),
        )
    }

    fn only<T>(&mut self, mut blocks: impl Iterator<Item = (Span, T)>, summary: &'static str, kind: &str) -> Option<T> {
        let (first, block) = blocks.next()?;
        for (header, _) in blocks {
            self.decoder.report(
                Diagnostic::error(header, summary)
                    .detail(format!("A module can have only one `{kind}` block, however many files it has."))
                    .label(first, "the first one is here"),
            );
        }
        Some(block)
    }

    fn add_provider_meta<'b>(&mut self, blocks: impl Iterator<Item = &'b Block>) {
        let mut seen = FxHashMap::default();
        for block in blocks {
            let name = &block.labels[0].name;
            match seen.insert(self.module.provider_source(name), block.header) {
                Some(first) => self.decoder.report(
                    Diagnostic::error(block.header, "Duplicate provider_meta block")
                        .detail(format!("A module can have only one `provider_meta` block for `{name}`."))
                        .label(first, "the first one is here"),
                ),
                None => drop(self.module.provider_meta.insert(name.clone(), (block.header, block.body.clone()))),
            }
        }
    }

    fn add(&mut self, file: &File) {
        let Merger { module, decoder: Decoder { diagnostics, .. }, .. } = self;
        for (name, provider) in &file.providers {
            diagnostics.extend(
                declare(&mut module.providers, name, provider, "Duplicate provider configuration")
                    .map(|error| error.hint("Give each further configuration of a provider an `alias` of its own.")),
            );
        }
        for variable in &file.variables {
            diagnostics.extend(declare(
                &mut module.variables,
                &variable.name.name,
                variable,
                "Duplicate variable declaration",
            ));
        }
        for local in &file.locals {
            diagnostics.extend(declare(
                &mut module.locals,
                &local.attribute.name.name,
                local,
                "Duplicate local value definition",
            ));
        }
        for output in &file.outputs {
            diagnostics.extend(declare(&mut module.outputs, &output.name.name, output, "Duplicate output definition"));
        }
        for call in &file.calls {
            diagnostics.extend(declare(&mut module.calls, &call.name.name, call, "Duplicate module call"));
        }
        for resource in &file.resources {
            diagnostics.extend(declare_resource(module, resource));
        }
        for (check, data) in &file.checks {
            let name = &check.name.name;
            diagnostics.extend(declare(
                &mut module.checks,
                name,
                check,
                &format!("Duplicate check \"{name}\" configuration"),
            ));
            if let Some(data) = data {
                let data = ResourceBlock { check: module.checks.get_index_of(name), ..data.clone() };
                diagnostics.extend(declare_resource(module, &data));
            }
        }
        module.moved.extend_from_slice(&file.moved);
        module.removed.extend_from_slice(&file.removed);
        module.imports.extend_from_slice(&file.imports);
    }

    fn apply_override(&mut self, file: &File) {
        let settings = &file.settings;
        if !settings.required_versions.is_empty() {
            self.versions = settings.required_versions.clone();
        }
        self.module.required_providers.extend(settings.requirements.iter().flat_map(|(_, entries)| entries.clone()));
        let (backend, cloud, encryption) = self.state_settings(&[settings]);
        self.backend = cloud.or(backend).cloned().or(self.backend.take());
        if let Some(encryption) = encryption {
            self.encryption =
                Some(self.encryption.take().map_or_else(|| encryption.clone(), |base| base.overridden_by(encryption)));
        }
        for (name, provider) in &file.providers {
            match self.module.providers.get_mut(name) {
                Some(base) => {
                    base.body = base.body.overridden_by(&provider.body);
                    base.version = provider.version.clone().or(base.version.take());
                    base.broken |= provider.broken;
                }
                // The default configuration is there even if no block says so.
                None if name.alias.is_none() => drop(self.module.providers.insert(name.clone(), provider.clone())),
                None => self.lacks_base(
                    provider.header,
                    "Missing base provider configuration for override",
                    name,
                    Vec::new(),
                ),
            }
        }
        for local in &file.locals {
            let Ident { name, .. } = &local.attribute.name;
            match self.module.locals.get_mut(name) {
                Some(base) => *base = local.clone(),
                None => self.lacks_base(
                    local.attribute.span,
                    "Missing base local value definition to override",
                    name,
                    names(&self.module.locals),
                ),
            }
        }
        file.overrides.iter().for_each(|block| self.override_block(block));
    }

    fn override_block(&mut self, block: &Block) {
        let Merger { module, decoder, .. } = self;
        let name = &block.labels[0].name;
        let (missing, summary) = match &*block.kind.name {
            "variable" => (
                change(&mut module.variables, name, |base| decoder.variable(block, base)),
                "Missing base variable declaration to override",
            ),
            "output" => (
                change(&mut module.outputs, name, |base| decoder.output(block, base)),
                "Missing base output definition to override",
            ),
            "module" => {
                (change(&mut module.calls, name, |base| decoder.call(block, base)), "Missing module call to override")
            }
            _ => {
                let address = resource_address(block);
                let summary = match address.mode {
                    Mode::Managed => "Missing resource to override",
                    Mode::Data => "Missing data resource to override",
                    Mode::Ephemeral => "Missing ephemeral resource to override",
                };
                (change(&mut module.resources, &address, |base| decoder.resource(block, base)), summary)
            }
        };
        if let Some((name, others)) = missing {
            self.lacks_base(block.header, summary, &name, others);
        }
    }

    fn lacks_base(&mut self, span: Span, summary: &'static str, name: &dyn std::fmt::Display, others: Vec<String>) {
        if !self.module.incomplete {
            self.decoder.report(
                Diagnostic::error(span, summary)
                    .detail(format!(
                        "This file is an override file, by its name. It can only change what another \
                         file declares, and none declares `{name}`."
                    ))
                    .suggest(&name.to_string(), None, others),
            );
        }
    }

    fn check_imports(&mut self) {
        let mut seen = FxHashMap::default();
        for import in &mut self.module.imports {
            let start = self.decoder.mark();
            if let Some(address) = constant_address(&import.to)
                && let Some(first) = seen.insert(address.clone(), import.header)
            {
                let summary =
                    format!("Duplicate import configuration for {}", crate::value::quote(&address.to_string()));
                self.decoder.report(
                    Diagnostic::error(import.header, summary)
                        .detail("One resource instance can stand for only one imported object.")
                        .label(first, "also imported here"),
                );
            }
            let target = self.module.resources.get(&import.to.resource).filter(|_| import.to.module.is_empty());
            if let (Some(span), Some(target)) = (import.provider.span, target)
                && !target.broken
                && (target.provider.span.is_none() || target.provider.name != import.provider.name)
            {
                self.decoder.report(
                    Diagnostic::error(span, "Invalid import provider argument")
                        .detail(format!(
                            "`{}` has a block, so that block must also say `provider = {}`.",
                            target.address, import.provider.name
                        ))
                        .label(
                            target.provider.span.unwrap_or(target.header),
                            format!("this uses `{}`", target.provider.name),
                        )
                        .hint("Or remove `provider` here: an import uses the provider of its resource."),
                );
            }
            import.broken |= self.decoder.mark() > start;
        }
    }
}

/// What all declarations have, for the error about a second one.
trait Declaration: Clone {
    fn place(&self) -> Span;
    fn set_broken(&mut self);
}

macro_rules! declarations {
    ($($ty:ty => $($field:ident).+),*) => {$(
        impl Declaration for $ty {
            fn place(&self) -> Span {
                self.$($field).+
            }

            fn set_broken(&mut self) {
                self.broken = true;
            }
        }
    )*};
}

declarations! {
    Variable => header, Local => attribute.span, Output => header, ModuleCall => header,
    ResourceBlock => header, ProviderBlock => header, CheckBlock => header
}

fn declare<K, V>(table: &mut Table<K, V>, key: &K, declaration: &V, summary: &str) -> Option<Diagnostic>
where
    K: Clone + Hash + Eq + std::fmt::Display,
    V: Declaration,
{
    match table.entry(key.clone()) {
        Entry::Vacant(vacant) => {
            vacant.insert(declaration.clone());
            None
        }
        Entry::Occupied(mut first) => {
            first.get_mut().set_broken();
            let error = Diagnostic::error(declaration.place(), summary.to_owned()).detail(format!(
                "`{key}` is declared twice. All files in a folder make up one module, and share its names."
            ));
            Some(error.label(first.get().place(), "first declared here"))
        }
    }
}

fn declare_resource(module: &mut Module, resource: &ResourceBlock) -> Option<Diagnostic> {
    let mut error = declare(&mut module.resources, &resource.address, resource, "")?;
    let kind =
        if resource.address.mode == Mode::Ephemeral { "ephemeral resource" } else { resource.address.mode.keyword() };
    error.summary = format!("Duplicate {kind} \"{}\" configuration", resource.address.type_name).into();
    Some(error)
}

/// Where there is nothing to change, the block is still checked, and its name comes back with those that there are.
fn change<K, V>(table: &mut Table<K, V>, key: &K, read: impl FnOnce(Option<V>) -> V) -> Option<(String, Vec<String>)>
where
    K: Hash + Eq + std::fmt::Display,
    V: Clone,
{
    let changed = read(table.get(key).cloned());
    let Some(base) = table.get_mut(key) else { return Some((key.to_string(), names(table))) };
    *base = changed;
    None
}

/// Candidates for "did you mean". Their number is bounded, so that many misses in a large module stay cheap.
fn names<K: std::fmt::Display, V>(table: &Table<K, V>) -> Vec<String> {
    table.keys().take(300).map(K::to_string).collect()
}

fn constant_address(target: &ImportTarget) -> Option<Address> {
    let key = |key: &Option<Rc<Expr>>| match key.as_ref().map(|key| &key.kind) {
        None => Some(InstanceKey::None),
        Some(ExprKind::Literal(value)) => InstanceKey::from_value(value),
        Some(_) => None,
    };
    let module = target.module.iter().map(|(name, own)| Some((name.clone(), key(own)?))).collect::<Option<_>>()?;
    Some(Address { module: ModuleInstance(module), resource: Some((target.resource.clone(), key(&target.key)?)) })
}

fn version_problem(required: &Requirement) -> Option<Diagnostic> {
    if required.names_prerelease() {
        return Some(
            Diagnostic::error(required.span, "Invalid required_version constraint")
                .detail("`required_version` cannot name a pre-release. Keep only the numbers, as in `>= 1.11.0`."),
        );
    }
    (!required.allows(OPENTOFU_VERSION)).then(|| {
        Diagnostic::advice(required.span, "Unsupported OpenTofu Core version").detail(format!(
            "OpenTofu {OPENTOFU_VERSION} does not meet `{}`, and would stop here. The page goes on \
             as that version all the same.",
            required.text
        ))
    })
}
