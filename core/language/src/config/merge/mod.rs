//! Makes one module of a folder's files: the ordinary ones add up, and then each override file changes the result.
//!
//! Invariant: of two declarations with one name the first is kept, and is broken, since we cannot tell which is meant.

mod imports;
mod overrides;

use std::hash::Hash;
use std::rc::Rc;

use indexmap::map::Entry;
use rustc_hash::FxHashMap;

use super::decode::{Decoder, File, Settings};
use super::encryption::Encryption;
use super::model::*;
use super::{Requirement, provider_rules};
use crate::address::Mode;
use crate::diagnostic::{Code, Diagnostic, Headline};
use crate::dialect::Switch;
use crate::eval::Context;
use crate::source::Span;
use crate::syntax::Block;

#[derive(Default)]
pub struct Folder {
    pub module: Rc<Module>,
    pub has_files: bool,
    /// The work of parsing its files, as a measure of their size.
    pub fuel: usize,
    /// A `backend` or `cloud` block.
    pub backend: Option<Block>,
    pub encryption: Option<Encryption>,
    /// What is wrong with the files together. Each file holds what is wrong with it alone.
    pub diagnostics: Vec<Diagnostic>,
}

/// Merges the files of the folder at `path` into one module.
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
        overridden: FxHashMap::default(),
    };
    let (overrides, ordinary): (Vec<&File>, Vec<&File>) =
        files.iter().map(|file| &**file).partition(|file| file.is_override);
    merger.add_settings(&ordinary.iter().map(|file| &file.settings).collect::<Vec<_>>());
    ordinary.iter().for_each(|file| merger.add(file));
    overrides.iter().for_each(|file| merger.apply_override(file));
    merger.add_provider_meta(ordinary.iter().flat_map(|file| &file.settings.provider_meta));
    merger.check_imports();

    let Merger { mut module, decoder: Decoder { mut diagnostics, .. }, versions, backend, encryption, .. } = merger;
    diagnostics.extend(versions.iter().filter_map(|required| version_problem(cx, required)));
    module.required_versions = versions;
    provider_rules::resolve(&mut module, &mut diagnostics);
    let fuel = files.iter().map(|file| file.fuel).sum();
    Folder { module: Rc::new(module), has_files: !files.is_empty(), fuel, backend, encryption, diagnostics }
}

struct Merger<'a> {
    module: Module,
    /// Reads the blocks of override files, and gathers all diagnostics.
    decoder: Decoder<'a>,
    versions: Vec<Requirement>,
    backend: Option<Block>,
    encryption: Option<Encryption>,
    /// How often each block has been overridden.
    overridden: FxHashMap<String, usize>,
}

impl Merger<'_> {
    fn add_settings(&mut self, files: &[&Settings]) {
        self.versions.extend(files.iter().flat_map(|file| &file.required_versions).cloned());
        let requirements = files.iter().flat_map(|file| &file.requirements);
        self.only(
            requirements.clone().map(|block| (block.0, ())),
            Code::DuplicateRequiredProvidersConfiguration,
            "required_providers",
        );
        for (name, required) in requirements.flat_map(|(_, entries)| entries) {
            self.module.required_providers.entry(name.clone()).or_insert_with(|| required.clone());
        }
        let (backend, cloud, encryption) = self.state_settings(files);
        if let (Some(backend), Some(cloud)) = (backend, cloud) {
            self.decoder.report(
                Diagnostic::error(backend.header, Code::BothBackendAndCloudConfigurationArePresent)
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
            self.only(backends, Code::DuplicateBackendConfiguration, "backend"),
            self.only(clouds, Code::DuplicateCloudConfigurations, "cloud"),
            self.only(encryptions, Code::DuplicateEncryptionConfiguration, "encryption"),
        )
    }

    fn only<T>(&mut self, mut blocks: impl Iterator<Item = (Span, T)>, headline: Code, kind: &str) -> Option<T> {
        let (first, block) = blocks.next()?;
        for (header, _) in blocks {
            self.decoder.report(
                Diagnostic::error(header, headline)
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
                    Diagnostic::error(block.header, Code::DuplicateProviderMetaBlock)
                        .detail(format!("A module can have only one `provider_meta` block for `{name}`."))
                        .label(first, "the first one is here"),
                ),
                None => drop(self.module.provider_meta.insert(name.clone(), (block.header, block.body.clone()))),
            }
        }
    }

    fn add(&mut self, file: &File) {
        let Merger { module, decoder: Decoder { diagnostics, .. }, .. } = self;
        module.variables.reserve(file.variables.len());
        module.outputs.reserve(file.outputs.len());
        module.resources.reserve(file.resources.len());
        for (name, provider) in &file.providers {
            diagnostics.extend(
                declare(&mut module.providers, name, provider, &|| Code::DuplicateProviderConfiguration.into())
                    .map(|error| error.hint("Give each further configuration of a provider an `alias` of its own.")),
            );
        }
        for variable in &file.variables {
            diagnostics.extend(declare(&mut module.variables, &variable.name.name, variable, &|| {
                Code::DuplicateVariableDeclaration.into()
            }));
        }
        for local in &file.locals {
            diagnostics.extend(declare(&mut module.locals, &local.attribute.name.name, local, &|| {
                Code::DuplicateLocalValueDefinition.into()
            }));
        }
        for output in &file.outputs {
            diagnostics.extend(declare(&mut module.outputs, &output.name.name, output, &|| {
                Code::DuplicateOutputDefinition.into()
            }));
        }
        for call in &file.calls {
            diagnostics.extend(declare(&mut module.calls, &call.name.name, call, &|| Code::DuplicateModuleCall.into()));
        }
        for resource in &file.resources {
            let first =
                (resource.address.mode == Mode::List).then(|| module.resources.get(&resource.address)).flatten();
            if first.is_some_and(|first| first.header.file == resource.header.file) {
                diagnostics.push(Diagnostic::echo(resource.header, Code::DuplicateBlockNames.with(&[&"list"])));
            }
            diagnostics.extend(declare_resource(module, resource));
        }
        for (check, data) in &file.checks {
            let name = &check.name.name;
            diagnostics
                .extend(declare(&mut module.checks, name, check, &|| Code::DuplicateCheckConfiguration.with(&[&name])));
            if let Some(data) = data {
                let data = ResourceBlock { check: module.checks.get_index_of(name), ..data.clone() };
                diagnostics.extend(declare_resource(module, &data));
            }
        }
        module.moved.extend_from_slice(&file.moved);
        module.removed.extend_from_slice(&file.removed);
        module.imports.extend_from_slice(&file.imports);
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

fn declare<K, V>(
    table: &mut Table<K, V>,
    key: &K,
    declaration: &V,
    headline: &dyn Fn() -> Headline,
) -> Option<Diagnostic>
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
            let error = Diagnostic::error(declaration.place(), headline()).detail(format!(
                "`{key}` is declared twice. All files in a folder make up one module, and share its names."
            ));
            Some(error.label(first.get().place(), "first declared here"))
        }
    }
}

fn declare_resource(module: &mut Module, resource: &ResourceBlock) -> Option<Diagnostic> {
    let kind =
        if resource.address.mode == Mode::Ephemeral { "ephemeral resource" } else { resource.address.mode.keyword() };
    let headline = || Code::DuplicateResource.with(&[&kind, &resource.address.type_name]);
    declare(&mut module.resources, &resource.address, resource, &headline)
}

fn version_problem(cx: &Context, required: &Requirement) -> Option<Diagnostic> {
    if required.names_prerelease() {
        return Some(
            Diagnostic::error(required.span, Code::InvalidRequiredVersionConstraint)
                .detail("`required_version` cannot name a pre-release. Keep only the numbers, as in `>= 1.11.0`."),
        );
    }
    let (dialect, other) = (cx.dialect, cx.dialect.other());
    (!required.allows(dialect.version())).then(|| {
        let advice = Diagnostic::advice(required.span, Code::UnsupportedTofuCoreVersion).detail(format!(
            "{dialect} {} does not meet `{}`, and would stop here. The page goes on as that version all the same.",
            dialect.version(),
            required.text
        ));
        if !required.allows(other.version()) {
            return advice;
        }
        cx.meets(Switch::RequiredVersion, required.span);
        advice.hint(format!("{other} {} meets it, and Planpad can answer in that dialect.", other.version()))
    })
}
