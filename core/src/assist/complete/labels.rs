//! The labels of blocks, and the sources of modules and providers.

use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::config::backends_in;
use planpad_language::order::Order;

use super::statements::is_nested_block;
use super::{ItemKind, LIKELY, Offer, USUAL, verbatim};
use crate::assist::members::Member;
use crate::assist::project::{is_configuration, is_downloaded, parent};
use crate::assist::symbol::mode_of;

impl Offer<'_> {
    /// Offers choices for the block's label at `position`, unless that is a name that the user makes up.
    pub(super) fn label(&mut self, position: usize) {
        let (project, place) = (self.scope.project, self.scope.place);
        let (body, block) = (Member::body_at(project, place), place.item(place.statement().nodes));
        let labels = body.member(block.name()).and_then(|member| member.entry()).map(|entry| entry.labels());
        match labels.unwrap_or_default().get(position).copied().unwrap_or_default() {
            "type" if block.name() == "mock_data" => self.resource_types(Mode::Data),
            "type" => self.resource_types(mode_of(block.name()).unwrap_or(Mode::Managed)),
            "provider" => {
                let is_known = |name: &str| project.registry.sources().iter().any(|(source, _)| *source.name == *name);
                for (name, rank) in self.providers() {
                    // The block that is being typed makes the module use whatever its label says so far.
                    if block.label(0) != Some(&name) || is_known(&name) {
                        self.add(&name, ItemKind::Type, rank);
                    }
                }
            }
            "backend" => {
                backends_in(project.cx.dialect).for_each(|backend| _ = self.add(backend.0, ItemKind::Type, USUAL))
            }
            "provisioner" => {
                ["local-exec", "remote-exec", "file"].iter().for_each(|name| _ = self.add(name, ItemKind::Type, USUAL));
            }
            "block" => {
                for member in body.members(None).into_iter().filter(is_nested_block) {
                    self.add_about(&member.name, &member.about, USUAL).kind = ItemKind::Block;
                }
            }
            _ => {}
        }
        self.quote_all();
    }

    /// Offers a relative path to each other folder that has configuration, except downloaded modules.
    pub(super) fn module_sources(&mut self) {
        let current = &*self.scope.place.file.folder;
        let paths = self.scope.project.cx.sources.under(".");
        let mut folders: Vec<&str> =
            paths.iter().filter(|path| is_configuration(path)).map(|path| parent(path)).collect();
        folders.retain(|folder| *folder != current && !is_downloaded(folder));
        folders.order();
        folders.dedup();
        folders.into_iter().for_each(|folder| _ = self.add(&relative(current, folder), ItemKind::Value, USUAL));
        self.quote_all();
    }

    /// Offers the source address of each provider that Planpad has.
    pub(super) fn provider_sources(&mut self) {
        let sources = self.scope.project.registry.sources();
        sources.into_iter().for_each(|(source, _)| _ = self.add(&source.short(), ItemKind::Value, USUAL));
        self.quote_all();
    }

    /// The local names that the module uses, and then those of all other providers.
    pub(super) fn providers(&self) -> Vec<(Rc<str>, i8)> {
        let module = &self.scope.module;
        let sound = module.resources.values().filter(|resource| resource.address.type_name.contains('_'));
        let used = module.required_providers.keys().chain(module.providers.keys().map(|name| &name.local_name));
        let used =
            used.chain(sound.map(|resource| &resource.provider.name.local_name)).map(|name| (name.clone(), LIKELY));
        let others = self.scope.project.registry.sources().into_iter().map(|(source, _)| (source.name, USUAL));
        let mut all: Vec<(Rc<str>, i8)> = Vec::new();
        for (name, rank) in used.chain(others) {
            if !name.is_empty() && all.iter().all(|(listed, _)| *listed != name) {
                all.push((name, rank));
            }
        }
        all
    }

    /// A provider whose table is a download stands as its prefix until its name has been typed.
    fn resource_types(&mut self, mode: Mode) {
        let (project, module) = (self.scope.project, &self.scope.module);
        let mut listed = Vec::new();
        for (name, rank) in self.providers() {
            let source = module.provider_source(&name);
            if listed.contains(&source) {
                continue;
            }
            if rank != LIKELY && project.registry.would_load(&source) && !self.typed().starts_with(&*name) {
                self.is_partial |= name.starts_with(self.typed());
                let item = self.add(&format!("{name}_"), ItemKind::Type, rank);
                (item.detail, item.reopens) = (format!("the types of {}", source.short()), true);
            } else if let Some(provider) = project.provider(module, &name) {
                provider.type_names(mode).into_iter().for_each(|name| _ = self.add(name, ItemKind::Type, rank));
            }
            listed.push(source);
        }
    }

    fn quote_all(&mut self) {
        for item in self.items.iter_mut().filter(|_| !self.is_quoted) {
            item.snippet = Some(format!("\"{}{}\"", verbatim(&item.label), if item.reopens { "${}" } else { "" }));
        }
    }
}

/// The `source` that leads from one folder to another.
fn relative(from: &str, to: &str) -> String {
    let [from, to] = [from, to].map(|folder| folder.split('/').filter(|name| *name != ".").collect::<Vec<_>>());
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let up = if shared == from.len() { "./".to_owned() } else { "../".repeat(from.len() - shared) };
    up + &to[shared..].join("/")
}
