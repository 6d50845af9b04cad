//! The providers that there are, and those of their tables that have been loaded.
//!
//! Invariant: no provider is compiled in. Whoever embeds the engine gives it the manifests at the start, and a table
//! either then or once a run has asked for it.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use planpad_language::address::ProviderSource;
use planpad_language::functions::Function;
use planpad_language::provider::{Provider, Registry};
use planpad_language::source::Files;
use planpad_language::value::json::Json;

use crate::declared;
use crate::manifest::{Manifest, Release};
use crate::provider::Mock;
use crate::table::Table;

/// Every mock provider. Each type is built on first use and kept, so one of these should outlive many runs.
pub struct Mocks {
    /// The releases of one provider are together, newest first.
    slots: Vec<Slot>,
    declared: declared::Cache,
}

/// The place for one release of a provider.
struct Slot {
    manifest: Rc<Manifest>,
    /// In the manifest's releases.
    position: usize,
    /// The text of a table that came with the catalog. It is opened on first use, so that it costs a start nothing.
    shipped: Option<String>,
    loaded: OnceCell<Rc<Mock>>,
    /// A run has looked for it in vain.
    is_missed: Cell<bool>,
}

impl Mocks {
    /// `catalog` is a JSON object. Its `manifests` has each folder's manifest by the folder's name, and its `tables`
    /// has those that are at hand already, as [`Mocks::load`] takes them. The error names the faulty manifest.
    pub fn new(catalog: &str) -> Result<Mocks, String> {
        let mut catalog: Json = serde_json::from_str(catalog).map_err(|problem| format!("the catalog: {problem}"))?;
        let mut mocks = Mocks { slots: Vec::new(), declared: declared::Cache::default() };
        for (folder, manifest) in catalog["manifests"].as_object().into_iter().flatten() {
            let added = Manifest::read(manifest).and_then(|manifest| mocks.add(Rc::new(manifest)));
            added.map_err(|problem| format!("{folder}/manifest.json: {problem}"))?;
        }
        for slot in &mut mocks.slots {
            let text = catalog.get_mut("tables").and_then(|tables| tables.get_mut(&slot.release().table));
            if let Some(Json::String(text)) = text.map(Json::take) {
                slot.shipped = Some(text);
            }
        }
        Ok(mocks)
    }

    /// The tables that were looked for since the last call, and are not loaded. If there are any, the result of that
    /// run is void: load them and run again.
    pub fn take_missing(&self) -> Vec<String> {
        let missed = self.slots.iter().filter(|slot| slot.is_missed.take());
        missed.map(|slot| slot.release().table.clone()).collect()
    }

    /// `text` is that of the table `NAME.json`, with its rules as one more line. The error says what is wrong with it.
    pub fn load(&self, name: &str, text: &str) -> Result<(), String> {
        self.slot_of_table(name).ok_or_else(|| format!("no manifest names the table `{name}`"))?.load(text)
    }

    /// The versions that there are of a provider, newest first. Listing them loads no table.
    pub fn versions(&self, source: &ProviderSource) -> Vec<&str> {
        self.slots_of(source).map(|slot| slot.release().version.as_str()).collect()
    }

    /// As [`Registry::find`], which gives the newest, for any one of [`Mocks::versions`].
    pub fn find_version(&self, source: &ProviderSource, version: &str) -> Option<Rc<dyn Provider>> {
        self.slots_of(source).find(|slot| slot.release().version == version)?.provider()
    }

    fn add(&mut self, manifest: Rc<Manifest>) -> Result<(), String> {
        if self.slots_of(&manifest.source).next().is_some() {
            return Err(format!("another folder has the source `{}`", manifest.source.short()));
        }
        // The editor lists providers in this order: the built-in one, the utilities, and then the clouds.
        let rank = |manifest: &Manifest| (manifest.is_remote, manifest.is_public());
        let start = self.slots.partition_point(|slot| rank(&slot.manifest) <= rank(&manifest));
        for (position, release) in manifest.releases.iter().enumerate() {
            if self.slot_of_table(&release.table).is_some() {
                return Err(format!("another release has a table named `{}.json`", release.table));
            }
            let slot = Slot {
                manifest: manifest.clone(),
                position,
                shipped: None,
                loaded: OnceCell::new(),
                is_missed: Cell::new(false),
            };
            self.slots.insert(start + position, slot);
        }
        Ok(())
    }

    fn slots_of(&self, source: &ProviderSource) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| slot.manifest.serves(source))
    }

    fn slot_of_table(&self, name: &str) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.release().table == name)
    }
}

impl Registry for Mocks {
    fn find(&self, source: &ProviderSource) -> Option<Rc<dyn Provider>> {
        self.slots_of(source).next()?.provider()
    }

    fn would_load(&self, source: &ProviderSource) -> bool {
        self.slots_of(source).next().is_some_and(|slot| slot.shipped.is_none() && slot.loaded.get().is_none())
    }

    fn with_declared(self: Rc<Self>, files: &Files, now: &str) -> Option<Rc<dyn Registry>> {
        self.declared.registry(self.clone(), files, now)
    }

    fn sources(&self) -> Vec<(ProviderSource, &'static [Function])> {
        let newest = self.slots.iter().filter(|slot| slot.position == 0);
        newest.map(|slot| (slot.manifest.source.clone(), slot.manifest.functions)).collect()
    }
}

impl Slot {
    fn release(&self) -> &Release {
        &self.manifest.releases[self.position]
    }

    fn load(&self, text: &str) -> Result<(), String> {
        let table = Table::open(text.into())?;
        if table.name() != &*self.manifest.source.name || table.version() != self.release().version {
            return Err(format!("it is the table of `{}` {}", table.name(), table.version()));
        }
        let mock = Mock::new(self.manifest.clone(), table)?;
        self.loaded.get_or_init(|| Rc::new(mock));
        Ok(())
    }

    /// Notes a table that is not loaded as missing.
    fn provider(&self) -> Option<Rc<dyn Provider>> {
        if let (None, Some(text)) = (self.loaded.get(), &self.shipped) {
            // A faulty one counts as missing, which fails the run. Native programs load it at once and name the fault.
            self.load(text).ok();
        }
        let loaded = self.loaded.get();
        self.is_missed.set(loaded.is_none());
        Some(loaded?.clone())
    }
}
