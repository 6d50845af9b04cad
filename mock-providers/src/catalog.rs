//! The providers that there are, and those of their tables that have been loaded.
//!
//! Invariant: no provider is compiled in. Whoever embeds the engine gives it the manifests at the start, and a table
//! either then or once a run has asked for it.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use planpad_language::address::ProviderSource;
use planpad_language::functions::Function;
use planpad_language::provider::{self, Leniency, Offer, Provider, Registry};
use planpad_language::source::Files;
use planpad_language::value::json::Json;

use crate::chosen::{Chosen, Pick};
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
    loaded: OnceCell<(Table, Rc<Mock>)>,
    /// The release with what recent runs added to it, the latest last.
    widened: RefCell<Vec<(Pick, Rc<Mock>)>>,
    /// A run has looked for it in vain.
    is_missed: Cell<bool>,
}

/// A run needs up to two widenings of a release for each provider that it serves.
const KEPT_WIDENINGS: usize = 6;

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
    /// run is void: load them and run again. A piece of a table is named `TABLE/POSITION`.
    pub fn take_missing(&self) -> Vec<String> {
        let mut missing = Vec::new();
        for slot in &self.slots {
            let name = &slot.release().table;
            if slot.is_missed.take() {
                missing.push(name.clone());
            }
            if let Some((table, _)) = slot.loaded.get() {
                missing.extend(table.take_missing_pieces().iter().map(|position| format!("{name}/{position}")));
            }
        }
        missing
    }

    /// `text` is that of the table `NAME.json`, with its rules as one more line. The error says what is wrong with it.
    pub fn load(&self, name: &str, text: &str) -> Result<(), String> {
        let unnamed = || format!("no manifest names the table `{name}`");
        let Some((whole, position)) = name.split_once('/') else {
            return self.slot_of_table(name).ok_or_else(unnamed)?.load(text);
        };
        let (index, _) = self.slot_of_table(whole).and_then(|slot| slot.loaded.get()).ok_or_else(unnamed)?;
        // These may have been made without the piece, also in an older release that borrows from this one.
        self.slots.iter().for_each(|slot| slot.widened.borrow_mut().clear());
        index.add_piece(position.parse().map_err(|_| unnamed())?, Table::open(text.into())?)
    }

    /// The versions that there are of a provider, newest first. Listing them loads no table.
    pub fn versions(&self, source: &ProviderSource) -> Vec<&str> {
        self.slots_of(source).map(|slot| slot.release().version.as_str()).collect()
    }

    /// As [`Registry::find`], which gives the newest, for any one of [`Mocks::versions`].
    pub fn find_version(&self, source: &ProviderSource, version: &str) -> Option<Rc<dyn Provider>> {
        self.slots_of(source).find(|slot| slot.release().version == version)?.provider()
    }

    /// `None` if there is no such provider, or if a table that it needs is missing.
    pub(crate) fn picked(&self, source: &ProviderSource, pick: &Pick) -> Option<Rc<dyn Provider>> {
        let slot = self.slots_of(source).nth(pick.position)?;
        let (table, mock) = slot.opened()?;
        let borrows = slot.release().has_later && pick.leniency != Leniency::None;
        if !borrows && pick.misfits.is_empty() {
            return Some(mock.clone());
        }
        if let Some((_, mock)) = slot.widened.borrow().iter().find(|(kept, _)| kept == pick) {
            return Some(mock.clone());
        }

        let mut table = if borrows { table.later() } else { table.clone() };
        let next = pick.position.checked_sub(1).filter(|_| pick.leniency == Leniency::Borrow);
        if let Some(next) = next.and_then(|position| self.slots_of(source).nth(position)) {
            let next_major = next.release().version.split('.').next().unwrap_or_default();
            let borrowed: Vec<_> =
                pick.misfits.iter().filter(|misfit| table.could_borrow(misfit, next_major)).collect();
            if !borrowed.is_empty() {
                table = table.borrowing(&borrowed, &next.opened()?.0);
            }
        } else {
            table = table.taking_as_written(&pick.misfits);
        }
        // Only text nested more deeply than any schema can fail here. It then gets the release's own errors.
        let widened = Mock::new(slot.manifest.clone(), table).map_or_else(|_| mock.clone(), Rc::new);
        let mut kept = slot.widened.borrow_mut();
        if kept.len() == KEPT_WIDENINGS {
            kept.remove(0);
        }
        kept.push((pick.clone(), widened.clone()));
        Some(widened)
    }

    /// The table of the release at `position`. It is noted as missing if it is not loaded.
    pub(crate) fn table(&self, source: &ProviderSource, position: usize) -> Option<&Table> {
        Some(&self.slots_of(source).nth(position)?.opened()?.0)
    }

    /// Whether the table of the release at `position` would have to be loaded first.
    pub(crate) fn lacks_table(&self, source: &ProviderSource, position: usize) -> bool {
        self.slots_of(source).nth(position).is_some_and(|slot| slot.shipped.is_none() && slot.loaded.get().is_none())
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
                widened: RefCell::default(),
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

    fn has_missed(&self) -> bool {
        let lacks_piece = |slot: &Slot| slot.loaded.get().is_some_and(|(table, _)| table.has_missed_piece());
        self.slots.iter().any(|slot| slot.is_missed.get() || lacks_piece(slot))
    }

    fn would_load(&self, source: &ProviderSource) -> bool {
        self.lacks_table(source, 0)
    }

    fn offer(&self, source: &ProviderSource) -> Option<Offer> {
        let manifest = &self.slots_of(source).next()?.manifest;
        let offered = |release: &Release| provider::Release {
            version: release.version.as_str().into(),
            has_later: release.has_later,
        };
        Some(Offer {
            releases: manifest.releases.iter().map(offered).collect(),
            stand_in: (!manifest.is(source)).then(|| manifest.source.clone()),
            can_widen: manifest.is_remote,
        })
    }

    fn for_run(self: Rc<Self>, files: &Files, now: &str) -> Option<Rc<dyn Registry>> {
        let chosen: Rc<dyn Registry> = Rc::new(Chosen::new(self.clone()));
        self.declared.registry(chosen.clone(), files, now).or(Some(chosen))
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
        let mock = Mock::new(self.manifest.clone(), table.clone())?;
        self.loaded.get_or_init(|| (table, Rc::new(mock)));
        Ok(())
    }

    fn provider(&self) -> Option<Rc<dyn Provider>> {
        Some(self.opened()?.1.clone())
    }

    /// Notes a table that is not loaded as missing.
    fn opened(&self) -> Option<&(Table, Rc<Mock>)> {
        if let (None, Some(text)) = (self.loaded.get(), &self.shipped) {
            // A faulty one counts as missing, which fails the run. Native programs load it at once and name the fault.
            self.load(text).ok();
        }
        let loaded = self.loaded.get();
        self.is_missed.set(loaded.is_none());
        loaded
    }
}
