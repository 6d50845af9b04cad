//! Tries a fix by planning again with it, as often as one keystroke can afford.

use std::collections::{BTreeMap, BTreeSet};

use planpad_language::address::ResourceInstance;
use planpad_language::limits;
use planpad_language::order::Inserted;
use planpad_language::source::{Files, Sources};
use planpad_planner::plan::{Change, Planner};

use super::draft::{self, Edit};
use super::{current_changes, destroys, first_address};

/// Plans the workspace with some files replaced. `None` if that gives an error.
pub type Replan<'a> = &'a mut dyn FnMut(Files) -> Option<Planner>;

/// Plans made for one run's fixes. Later traps go without a fix until the earlier ones are fixed.
const TRIALS: usize = 6;

/// The plan at hand, and the means to try a fix against it.
pub struct Trials<'p, 'r> {
    pub planner: &'p Planner,
    /// The objects that a faulty `moved` block accounts for, so that no later trap advises on them again.
    pub explained: BTreeSet<ResourceInstance>,
    replan: Replan<'r>,
    left: usize,
    rewrites_left: usize,
}

impl<'p, 'r> Trials<'p, 'r> {
    /// Allows as many trials as the plan's own cost leaves room for.
    pub fn new(planner: &'p Planner, replan: Replan<'r>) -> Self {
        // A trial takes about as much work as the plan at hand did, and all together get no more than one run does.
        let affordable = limits::WORK / planner.walk.program.cx.spent().max(1);
        let left = TRIALS.min(affordable.saturating_sub(1) as usize);
        Trials { planner, explained: BTreeSet::new(), replan, left, rewrites_left: limits::DIAGNOSTICS }
    }

    /// The files of the plan at hand.
    pub fn sources(&self) -> &'p Sources {
        &self.planner.walk.program.cx.sources
    }

    /// Counts one attempt to draft a fix. `None` if it is pointless: no trial is left, or its advice would not be
    /// shown.
    pub fn start_rewrite(&mut self) -> Option<()> {
        self.rewrites_left = self.rewrites_left.checked_sub(1)?;
        (self.left > 0).then_some(())
    }

    /// The plan after `edits`, unless it fails.
    pub fn plan_after(&mut self, edits: &[Edit]) -> Option<Planner> {
        self.left = self.left.checked_sub(1)?;
        let edited = draft::applied(self.sources(), edits)?;
        (self.replan)(
            edited.into_iter().map(|(source, text)| (source.path.to_string(), text.as_bytes().into())).collect(),
        )
    }

    /// What the plan at hand does with each object that `other` destroys or replaces.
    pub fn lost_in(&self, other: &Planner) -> Vec<&'p Change> {
        let at_hand: BTreeMap<_, _> =
            current_changes(self.planner).map(|change| (first_address(change), change)).inserted();
        let lost = current_changes(other).filter(|change| destroys(change));
        lost.filter_map(|change| at_hand.get(first_address(change)).copied()).collect()
    }
}
