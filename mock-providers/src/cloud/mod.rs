//! The cloud providers, which are driven by tables measured from the real ones. See `docs/clouds.md`.
//!
//! Invariant: no table is compiled in. Whoever embeds the engine hands one over once a run has asked for it.

mod aws;
mod aws_data;
mod aws_functions;
mod aws_policy;
mod aws_types;
mod azure_functions;
mod google;
mod google_functions;
pub(crate) mod invent;
pub(crate) mod kind;
mod meaning;
pub(crate) mod plan;
pub(crate) mod plan_framework;
pub(crate) mod plan_sdk;
pub(crate) mod provider;
pub(crate) mod rules;
mod shape;
pub(crate) mod sparse;
pub mod table;
pub(crate) mod table_decode;
mod table_facts;
#[cfg(test)]
mod table_tests;
#[cfg(test)]
mod tests;
pub(crate) mod validate;

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use planpad_language::functions::Function;
use planpad_language::provider::Provider;

use self::provider::{Cloud, CloudMock};
use self::table::Table;
use crate::object::Object;

/// The tables that have been loaded, and those that were asked for in vain.
#[derive(Default)]
pub struct Tables {
    loaded: [OnceCell<Rc<CloudMock>>; CLOUDS.len()],
    missed: [Cell<bool>; CLOUDS.len()],
}

impl Tables {
    /// The providers that were looked for since the last call, and whose tables are not loaded. If there are any,
    /// the result of that run is void: load them and run again.
    pub fn take_missing(&self) -> Vec<&'static str> {
        CLOUDS.iter().zip(&self.missed).filter(|(_, missed)| missed.take()).map(|(cloud, _)| cloud.name).collect()
    }

    /// `text` is that of `tables/NAME.json`. The error says what is wrong with it.
    pub fn load(&self, name: &str, text: &str) -> Result<(), String> {
        let at = position(name).ok_or_else(|| format!("`{name}` is not a cloud provider"))?;
        let table = Table::open(text.into())?;
        if table.name() != name {
            return Err(format!("it is the table of `{}`", table.name()));
        }
        let mock = CloudMock::new(CLOUDS[at], table)?;
        self.loaded[at].get_or_init(|| Rc::new(mock));
        Ok(())
    }

    pub(crate) fn functions() -> [(&'static str, &'static [Function]); CLOUDS.len()] {
        CLOUDS.map(|cloud| (cloud.name, cloud.functions))
    }

    pub(crate) fn lacks(&self, name: &str) -> bool {
        position(name).is_some_and(|at| self.loaded[at].get().is_none())
    }

    pub(crate) fn find(&self, name: &str) -> Option<Rc<dyn Provider>> {
        let at = position(name)?;
        let found = self.loaded[at].get();
        self.missed[at].set(found.is_none());
        found.map(|mock| mock.clone() as _)
    }
}

const CLOUDS: [&Cloud; 4] = [&aws::AWS, &AZURERM, &google::GOOGLE, &KUBERNETES];

const AZURERM: Cloud = Cloud {
    name: "azurerm",
    rules: include_str!("rules/azurerm.rules"),
    fallbacks: &[
        ("subscription_id", "11111111-1111-1111-1111-111111111111"),
        ("location", "westeurope"),
        ("tenant_id", "22222222-2222-2222-2222-222222222222"),
    ],
    word: |cx, object, name| {
        let subscription = cx.setting("subscription_id").filter(|_| name == "group")?;
        let group = object.optional_text("resource_group_name").unwrap_or("example");
        Some(format!("/subscriptions/{}/resourceGroups/{group}", subscription.as_str()?))
    },
    functions: azure_functions::FUNCTIONS,
    ..Cloud::PLAIN
};

const KUBERNETES: Cloud = Cloud {
    name: "kubernetes",
    rules: include_str!("rules/kubernetes.rules"),
    word: |_, object, name| {
        let metadata = object.items("metadata").first().filter(|_| name == "namespace")?;
        Some(format!("{}/", metadata.optional_text("namespace")?))
    },
    ..Cloud::PLAIN
};

fn position(name: &str) -> Option<usize> {
    CLOUDS.iter().position(|cloud| cloud.name == name)
}
