//! Applies an override file to the module that the ordinary files make.
//!
//! OpenTofu: internal/configs/module_merge.go

use std::hash::Hash;

use super::Merger;
use crate::address::Mode;
use crate::config::Table;
use crate::config::decode::{File, resource_address};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::OVERRIDES;
use crate::source::Span;
use crate::syntax::{Block, Ident};

impl Merger<'_> {
    pub(super) fn apply_override(&mut self, file: &File) {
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
            if !self.may_override(format!("provider {name}"), provider.header) {
                continue;
            }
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
                    Code::MissingBaseProviderConfigurationForOverride,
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
                    Code::MissingBaseLocalValueDefinitionToOverride,
                    name,
                    names(&self.module.locals),
                ),
            }
        }
        file.overrides.iter().for_each(|block| self.override_block(block));
    }

    fn override_block(&mut self, block: &Block) {
        let words: Vec<&str> = [&block.kind].into_iter().chain(&block.labels).map(|word| &*word.name).collect();
        if !self.may_override(words.join(" "), block.header) {
            return;
        }
        let Merger { module, decoder, .. } = self;
        let name = &block.labels[0].name;
        let (missing, code) = match &*block.kind.name {
            "variable" => (
                change(&mut module.variables, name, |base| decoder.variable(block, base)),
                Code::MissingBaseVariableDeclarationToOverride,
            ),
            "output" => (
                change(&mut module.outputs, name, |base| decoder.output(block, base)),
                Code::MissingBaseOutputDefinitionToOverride,
            ),
            "module" => {
                (change(&mut module.calls, name, |base| decoder.call(block, base)), Code::MissingModuleCallToOverride)
            }
            _ => {
                let address = resource_address(block);
                let code = match address.mode {
                    Mode::Managed | Mode::Action | Mode::List => Code::MissingResourceToOverride,
                    Mode::Data => Code::MissingDataResourceToOverride,
                    Mode::Ephemeral => Code::MissingEphemeralResourceToOverride,
                };
                (change(&mut module.resources, &address, |base| decoder.resource(block, base)), code)
            }
        };
        if let Some((name, others)) = missing {
            self.lacks_base(block.header, code, &name, others);
        }
    }

    /// Each override copies all that came before it, so their number is bounded.
    fn may_override(&mut self, block: String, header: Span) -> bool {
        let times = self.overridden.entry(block).or_default();
        *times += 1;
        if *times == OVERRIDES + 1 {
            self.module.incomplete = true;
            self.decoder.report(Diagnostic::limit(header, &format!("{OVERRIDES} overrides of one block")));
        }
        *times <= OVERRIDES
    }

    fn lacks_base(&mut self, span: Span, code: Code, name: &dyn std::fmt::Display, others: Vec<String>) {
        if !self.module.incomplete {
            self.decoder.report(
                Diagnostic::error(span, code)
                    .detail(format!(
                        "This file is an override file, by its name. It can only change what another \
                         file declares, and none declares `{name}`."
                    ))
                    .suggest(&name.to_string(), None, others),
            );
        }
    }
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
