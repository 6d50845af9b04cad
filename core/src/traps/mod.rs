//! Advice on plans that are valid but probably not what was meant.
//!
//! Invariants: this runs on every keystroke, so each trap starts from a cheap sign in the plan at hand, and plans
//! again only once it has seen one. A fix that moves objects is offered only after a plan has shown that it works.
//!
//! [`TRAPS`] lists them. `keyed` and `rewriter` write the fix for a shift, and `rekey` that for an empty state.
//! `trials`, `draft`, `moving` and `likeness` serve several.

mod comparison;
mod draft;
mod empty_state;
mod keyed;
mod likeness;
mod moving;
mod refusals;
mod rekey;
mod rename;
mod rewriter;
mod shift;
mod trials;
mod unmatched;

use planpad_language::address::ResourceInstance;
use planpad_language::diagnostic::Diagnostic;
use planpad_planner::plan::{Action, Change, PlanMode, Planner};

pub use self::trials::Replan;
use self::trials::Trials;

/// In the order in which they may spend trials. Each finds the plan at hand in `trials.planner`.
const TRAPS: &[Trap] = &[
    Trap {
        needs: Needs::Anything,
        find: |trials, advice| advice.extend(comparison::find(&trials.planner.walk.program.cx)),
    },
    Trap { needs: Needs::NoErrors, find: |trials, advice| unmatched::flags(trials.planner, advice) },
    Trap { needs: Needs::NormalAndWhole, find: |trials, advice| trials.explained = unmatched::moves(trials, advice) },
    Trap { needs: Needs::NormalAndWhole, find: shift::find },
    Trap {
        needs: Needs::NormalAndWhole,
        find: |trials, advice| advice.extend(rename::find(trials, &trials.explained.clone())),
    },
    Trap { needs: Needs::NormalAndWhole, find: empty_state::find },
    Trap { needs: Needs::NoErrors, find: |trials, advice| advice.extend(refusals::find(trials.planner)) },
];

struct Trap {
    needs: Needs,
    /// Adds advice for each place where the plan falls into the trap.
    find: fn(&mut Trials, &mut Vec<Diagnostic>),
}

/// What must be true of a plan before a trap looks at it.
enum Needs {
    Anything,
    /// It has no errors. Otherwise, what it lacks means nothing.
    NoErrors,
    /// It is also a normal plan of everything, with no `-destroy`, `-refresh-only`, `-target` or `-exclude`.
    NormalAndWhole,
}

/// The advice of every trap. `is_sound` says that the plan has no errors.
pub fn find(planner: &Planner, is_sound: bool, replan: Replan) -> Vec<Diagnostic> {
    let (mut trials, mut advice) = (Trials::new(planner, replan), Vec::new());
    for trap in TRAPS {
        let applies = match trap.needs {
            Needs::Anything => true,
            Needs::NoErrors => is_sound,
            Needs::NormalAndWhole => is_sound && planner.plan.mode == PlanMode::Normal && !planner.is_targeted(),
        };
        if applies {
            (trap.find)(&mut trials, &mut advice);
        }
    }
    advice
}

/// The planned changes to managed resources, leaving out deposed objects.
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
