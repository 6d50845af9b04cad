//! The registry of one run: the catalog, with the release of each provider that the configuration has chosen.
//!
//! Invariant: the first choice for a provider stands, so all parts of a run see the same schemas.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use planpad_language::address::{Mode, ProviderSource};
use planpad_language::functions::Function;
use planpad_language::order::Inserted;
use planpad_language::provider::{Leniency, Misfit, Offer, Provider, Registry};

use crate::Mocks;

/// It gives each provider in the release that was chosen for it.
pub struct Chosen {
    mocks: Rc<Mocks>,
    picks: RefCell<BTreeMap<ProviderSource, Pick>>,
    has_chosen: Cell<bool>,
}

/// One release of a provider, and what is added to it.
#[derive(Clone, PartialEq)]
pub struct Pick {
    /// In the manifest's releases.
    pub position: usize,
    pub leniency: Leniency,
    /// Sorted, and each once.
    pub misfits: Rc<[Misfit]>,
}

impl Pick {
    /// The release at `position`, as it is.
    pub fn exactly(position: usize) -> Pick {
        Pick { position, leniency: Leniency::None, misfits: Rc::default() }
    }
}

impl Chosen {
    /// It gives the newest of each provider until another is chosen.
    pub fn new(mocks: Rc<Mocks>) -> Chosen {
        Chosen { mocks, picks: RefCell::default(), has_chosen: Cell::new(false) }
    }

    fn pick(&self, source: &ProviderSource) -> Pick {
        self.picks.borrow().get(source).cloned().unwrap_or_else(|| Pick::exactly(0))
    }
}

impl Registry for Chosen {
    fn find(&self, source: &ProviderSource) -> Option<Rc<dyn Provider>> {
        self.mocks.picked(source, &self.pick(source))
    }

    fn sources(&self) -> Vec<(ProviderSource, &'static [Function])> {
        self.mocks.sources()
    }

    fn would_load(&self, source: &ProviderSource) -> bool {
        self.mocks.lacks_table(source, self.pick(source).position)
    }

    fn offer(&self, source: &ProviderSource) -> Option<Offer> {
        self.mocks.offer(source)
    }

    fn choose(&self, choices: &[(&ProviderSource, usize, Leniency)]) {
        self.has_chosen.set(true);
        for &(source, position, leniency) in choices {
            self.picks.borrow_mut().entry(source.clone()).or_insert(Pick { leniency, ..Pick::exactly(position) });
        }
    }

    fn forget_choices(&self) {
        self.has_chosen.set(false);
        self.picks.borrow_mut().clear();
    }

    fn has_chosen(&self) -> bool {
        self.has_chosen.get()
    }

    fn widen(&self, source: &ProviderSource, misfits: Vec<Misfit>) {
        if let Some(pick) = self.picks.borrow_mut().get_mut(source) {
            let all: BTreeSet<Misfit> = pick.misfits.iter().cloned().chain(misfits).inserted();
            pick.misfits = all.into_iter().collect();
        }
    }

    fn majors_with(
        &self,
        source: &ProviderSource,
        owner: Option<&(Mode, Rc<str>)>,
        feature: &str,
    ) -> Option<Vec<String>> {
        self.mocks.table(source, self.pick(source).position)?.majors_with(owner, feature)
    }
}
