//! Stand-ins for OpenTofu providers. `docs/providers.md` says what they cover and how to add a type.
//!
//! Invariant: as in the engine, there is no IO. Files, the clock and randomness come from the `World`.

pub mod cloud;
mod declared;
mod disk;
mod encoding;
mod framework;
mod object;
mod providers;
mod table;

use std::cell::OnceCell;
use std::rc::Rc;

use planpad_language::address::{Mode, ProviderSource};
use planpad_language::functions::Function;
use planpad_language::provider::{Provider, Registry};
use planpad_language::source::Files;

use crate::cloud::Tables;
use crate::framework::Mock;
use crate::providers::ALL;

/// Every mock provider. Each is built on first use and kept, so one of these should outlive many runs.
#[derive(Default)]
pub struct Mocks {
    built: [OnceCell<Rc<Mock>>; ALL.len()],
    pub tables: Tables,
    declared: declared::Cache,
}

impl Registry for Mocks {
    fn find(&self, source: &ProviderSource) -> Option<Rc<dyn Provider>> {
        let public = [ProviderSource::DEFAULT_HOST, "registry.terraform.io"];
        let is_official = &*source.namespace == "hashicorp" && public.contains(&&*source.host);
        if let Some(cloud) = is_official.then(|| self.tables.find(&source.name)).flatten() {
            return Some(cloud);
        }
        let at = ALL.iter().position(|own| own.name == &*source.name && own.namespace == &*source.namespace)?;
        let hosts: &[&str] = match ALL[at].namespace {
            "builtin" => &["terraform.io"],
            _ => &public,
        };
        hosts.contains(&&*source.host).then(|| self.built[at].get_or_init(|| Rc::new(Mock::new(ALL[at]))).clone() as _)
    }

    fn would_load(&self, source: &ProviderSource) -> bool {
        self.tables.lacks(&source.name)
    }

    fn with_declared(self: Rc<Self>, files: &Files, now: &str) -> Option<Rc<dyn Registry>> {
        self.declared.registry(self.clone(), files, now)
    }

    fn sources(&self) -> Vec<(ProviderSource, &'static [Function])> {
        let all = ALL.iter().map(|own| (own.name, (own.functions)())).chain(Tables::functions());
        all.map(|(name, functions)| (ProviderSource::implied(name), functions)).collect()
    }
}

/// Of a type of one of HashiCorp's providers.
fn docs_url(provider: &str, version: &str, mode: Mode, type_name: &str) -> String {
    let section = match mode {
        Mode::Managed => "resources",
        Mode::Data => "data-sources",
        Mode::Ephemeral => "ephemeral-resources",
    };
    let page = type_name.split_once('_').map_or(type_name, |(_, rest)| rest);
    // One page covers each trio of Google's IAM types.
    let trio = ["_binding", "_member", "_policy"].into_iter().find_map(|end| page.strip_suffix(end));
    let trio = trio.filter(|stem| provider == "google" && mode == Mode::Managed && stem.ends_with("_iam"));
    let page = trio.unwrap_or(page);
    format!("https://registry.terraform.io/providers/hashicorp/{provider}/{version}/docs/{section}/{page}")
}
