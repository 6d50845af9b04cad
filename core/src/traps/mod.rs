//! Advice on plans that are valid but probably not what was meant.
//!
//! Invariants: this runs on every keystroke, so each trap starts from a cheap sign in the plan at hand, and plans
//! again only once it has seen one. A fix that moves objects is offered only after a plan has shown that it works.
//!
//! The traps are `comparison`, `unmatched`, `shift`, `rename` and `empty_state`. `keyed` and `mender` write the fix for
//! a shift, and `rekey` that for an empty state. `draft`, `moving` and `likeness` serve several.

mod comparison;
mod draft;
mod empty_state;
mod keyed;
mod likeness;
mod mender;
mod moving;
mod rekey;
mod rename;
mod shift;
mod unmatched;

use std::collections::BTreeMap;

use planpad_language::address::ResourceInstance;
use planpad_language::diagnostic::Diagnostic;
use planpad_language::limits;
use planpad_language::source::{Files, Sources};
use planpad_planner::plan::{Action, Change, PlanMode, Planner};

use self::draft::Edit;

/// Plans the workspace with some files replaced. `None` if that gives an error.
pub type Replan<'a> = &'a mut dyn FnMut(Files) -> Option<Planner>;

/// `is_sound` says that the plan has no errors. Without that, what it lacks means nothing.
pub fn find(planner: &Planner, is_sound: bool, replan: Replan) -> Vec<Diagnostic> {
    let mut advice = comparison::find(&planner.walk.program.cx);
    if !is_sound {
        return advice;
    }
    unmatched::flags(planner, &mut advice);
    if planner.plan.mode == PlanMode::Normal && !planner.is_targeted() {
        // A trial takes about as much work as the plan at hand did, and all together get no more than one run does.
        let affordable = limits::WORK / planner.walk.program.cx.spent().max(1);
        let left = TRIALS.min(affordable.saturating_sub(1) as usize);
        let mut trials = Trials { planner, replan, left, rewrites_left: limits::DIAGNOSTICS };
        let explained = unmatched::moves(&mut trials, &mut advice);
        shift::find(&mut trials, &mut advice);
        advice.extend(rename::find(&mut trials, &explained));
        empty_state::find(&mut trials, &mut advice);
    }
    advice
}

/// Plans made for one run's fixes. Later traps go without a fix until the earlier ones are mended.
const TRIALS: usize = 6;

/// The plan at hand, and the means to try a fix against it.
struct Trials<'p, 'r> {
    planner: &'p Planner,
    replan: Replan<'r>,
    left: usize,
    rewrites_left: usize,
}

impl<'p> Trials<'p, '_> {
    fn sources(&self) -> &'p Sources {
        &self.planner.walk.program.cx.sources
    }

    /// `None` where drafting one is in vain, since no plan is left to try it or its advice would not be shown.
    fn start_rewrite(&mut self) -> Option<()> {
        self.rewrites_left = self.rewrites_left.checked_sub(1)?;
        (self.left > 0).then_some(())
    }

    /// The plan after `edits`, unless it fails.
    fn plan_after(&mut self, edits: &[Edit]) -> Option<Planner> {
        self.left = self.left.checked_sub(1)?;
        let edited = draft::applied(self.sources(), edits)?;
        (self.replan)(
            edited.into_iter().map(|(source, text)| (source.path.to_string(), text.as_bytes().into())).collect(),
        )
    }

    /// What the plan at hand does with each object that `other` destroys or replaces.
    fn lost_in(&self, other: &Planner) -> Vec<&'p Change> {
        let own: BTreeMap<_, _> = current_changes(self.planner).map(|change| (first_address(change), change)).collect();
        let lost = current_changes(other).filter(|change| destroys(change));
        lost.filter_map(|change| own.get(first_address(change)).copied()).collect()
    }
}

/// Those of managed resources, without deposed objects.
fn current_changes(planner: &Planner) -> impl Iterator<Item = &Change> {
    planner.plan.changes.iter().filter(|change| change.deposed.is_none() && change.action != Action::Read)
}

/// Where the state file has the object, which is the same in any plan.
fn first_address(change: &Change) -> &ResourceInstance {
    change.moved_from.as_ref().unwrap_or(&change.address)
}

fn destroys(change: &Change) -> bool {
    change.action == Action::Delete || change.action.is_replace()
}
