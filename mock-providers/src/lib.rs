//! Stand-ins for OpenTofu providers. `docs/providers.md` says what they cover and how to add a type.
//!
//! Invariant: as in the engine, there is no IO. Files, the clock and randomness come from the `World`.

pub mod cloud;
mod disk;
mod encoding;
mod framework;
mod object;
mod providers;
mod table;

use std::cell::OnceCell;
use std::rc::Rc;

use planpad_core::address::ProviderSource;
use planpad_core::functions::Function;
use planpad_core::provider::{Provider, Registry};

use crate::cloud::Tables;
use crate::framework::Mock;
use crate::providers::ALL;

/// Every mock provider. Each is built on first use and kept, so one of these should outlive many runs.
#[derive(Default)]
pub struct Mocks {
    built: [OnceCell<Rc<Mock>>; ALL.len()],
    pub tables: Tables,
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

    fn sources(&self) -> Vec<(ProviderSource, &'static [Function])> {
        let all = ALL.iter().map(|own| (own.name, (own.functions)())).chain(Tables::functions());
        all.map(|(name, functions)| (ProviderSource::implied(name), functions)).collect()
    }
}
