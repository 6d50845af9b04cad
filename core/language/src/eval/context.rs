//! What every evaluation of one run shares.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::filter::Filters;
use super::recent::Recent;
use crate::cause::Causes;
use crate::diagnostic::Diagnostic;
use crate::dialect::{Dialect, Switch};
use crate::functions::Searched;
use crate::limits;
use crate::provider::World;
use crate::source::{FileId, Files, Sources, Span};
use crate::syntax::Expr;

/// Enough for each diagnostic that is shown to search 5,000 names.
const SUGGESTIONS: usize = limits::DIAGNOSTICS * 5_000;

pub struct Context {
    pub sources: Sources,
    /// The same as that of `sources`.
    pub dialect: Dialect,
    pub causes: Causes,
    pub comparisons: super::Comparisons,
    /// The value of `terraform.workspace`.
    pub workspace: Rc<str>,
    pub seed: u64,
    /// RFC 3339.
    pub now: String,
    pub(super) random: RefCell<World>,
    pub(super) templates: RefCell<FxHashMap<FileId, Rc<ParsedTemplate>>>,
    pub(super) patterns: RefCell<FxHashSet<Box<str>>>,
    pub(super) recent: Recent,
    pub(super) filters: Filters,
    pub(super) searched: Searched,
    pub(super) template_depth: Cell<usize>,
    pub(super) depth: Cell<usize>,
    /// How many more names may be tried for a "did you mean".
    suggestions: Cell<usize>,
    /// See [`Context::contacts`].
    contacts: Cell<usize>,
    /// The fuel used so far.
    work: Cell<u64>,
    exhausted_at: Cell<Option<Span>>,
}

pub(super) type ParsedTemplate = (Expr, Vec<Diagnostic>);

impl Context {
    /// A context for one run over `files`, with all of its fuel. `seed` and `now` stand in for chance and the clock.
    pub fn new(files: &Files, workspace: &str, seed: u64, now: &str) -> Context {
        Context::over(Sources::new(files), workspace, seed, now)
    }

    /// The same, for files that have their ids.
    pub fn over(sources: Sources, workspace: &str, seed: u64, now: &str) -> Context {
        Context {
            sources,
            dialect: Dialect::default(),
            causes: Causes::default(),
            comparisons: super::Comparisons::default(),
            workspace: workspace.into(),
            seed,
            now: now.to_owned(),
            random: RefCell::new(World::new(Files::new(), seed, now.to_owned())),
            templates: RefCell::default(),
            patterns: RefCell::default(),
            recent: Recent::default(),
            filters: Filters::default(),
            searched: Searched::default(),
            template_depth: Cell::new(0),
            depth: Cell::new(0),
            suggestions: Cell::new(SUGGESTIONS),
            contacts: Cell::new(0),
            work: Cell::new(0),
            exhausted_at: Cell::new(None),
        }
    }

    /// The same context, answering as `dialect`.
    pub fn in_dialect(mut self, dialect: Dialect) -> Context {
        self.sources.dialect = dialect;
        Context { dialect, ..self }
    }

    /// Short for [`Sources::meets`].
    pub fn meets(&self, switch: Switch, span: impl Into<Option<Span>>) -> bool {
        self.sources.meets(switch, span)
    }

    /// How often evaluation has read or changed something of the run besides its scope: a file, a provider, a record
    /// for advice, or a result kept to save fuel. Work that leaves this as it was can be skipped when it comes again.
    pub fn contacts(&self) -> usize {
        self.contacts.get() + self.sources.encounters.times()
    }

    /// Adds one to [`Context::contacts`].
    pub fn note_contact(&self) {
        self.contacts.set(self.contacts.get() + 1);
    }

    /// Counts work that has no place of its own. The next [`Context::charge`] reports it if it was too much.
    pub fn spend(&self, fuel: usize) {
        self.work.set(self.work.get().saturating_add(fuel as u64));
    }

    /// Uses `fuel` for work at `span`. Once the run has none left, every call fails with the same error, so that it is
    /// reported once.
    pub fn charge(&self, fuel: usize, span: impl Into<Option<Span>>) -> Result<(), Diagnostic> {
        self.spend(fuel);
        self.check_fuel(span)
    }

    /// Fails if the run has used up its fuel, and charges nothing.
    pub fn check_fuel(&self, span: impl Into<Option<Span>>) -> Result<(), Diagnostic> {
        if limits::allowance::covers(self.work.get()) {
            return Ok(());
        }
        Err(self.exhausted(span.into()))
    }

    #[cold]
    fn exhausted(&self, span: Option<Span>) -> Diagnostic {
        self.exhausted_at.set(self.exhausted_at.get().or(span));
        Diagnostic::limit(
            self.exhausted_at.get(),
            &format!("{} million steps of work in one run", limits::WORK / 1_000_000),
        )
    }

    /// The fuel that has been used so far.
    pub fn spent(&self) -> u64 {
        self.work.get()
    }

    /// The names to search for a "did you mean": all of them, or none once many errors have had their turn.
    pub fn rationed<I: ExactSizeIterator>(&self, names: I) -> std::iter::Take<I> {
        let left = self.suggestions.get().checked_sub(names.len());
        self.suggestions.set(left.unwrap_or_default());
        names.take(if left.is_some() { usize::MAX } else { 0 })
    }

    /// Gives a later query, such as a console line, its own allowance of work.
    pub fn renew_work(&self) {
        self.work.set(0);
        self.suggestions.set(SUGGESTIONS);
        self.exhausted_at.set(None);
        // Whether a query fits must not depend on those before it.
        self.recent.clear();
        self.filters.clear();
        self.searched.clear();
    }

    /// Makes what `uuid` and `bcrypt` give from here on depend on `salt`.
    pub fn reseed(&self, salt: &str) {
        self.random.borrow_mut().reseed(self.seed, salt);
    }
}
