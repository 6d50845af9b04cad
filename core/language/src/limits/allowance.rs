//! A lower limit on work, for a caller that must have an answer within moments or none at all.
//!
//! Invariant: an answer that is given is the one that the full limit gives, since no check of fuel has failed in it.
//!
//! The limit belongs to the thread, so that it also binds the contexts that mocks and trial plans make for themselves.

use std::cell::Cell;

thread_local! {
    static LIMIT: Cell<u64> = const { Cell::new(super::WORK) };
    static HAS_RUN_OUT: Cell<bool> = const { Cell::new(false) };
}

/// Does `work` with `fuel` for each of its runs. `None` if any of them needed more.
pub fn within<T>(fuel: u64, work: impl FnOnce() -> T) -> Option<T> {
    let outer = LIMIT.replace(fuel.min(super::WORK));
    HAS_RUN_OUT.set(false);
    let answer = work();
    LIMIT.set(outer);
    (!HAS_RUN_OUT.get()).then_some(answer)
}

/// Whether a run that has used this much fuel may go on. A refusal voids the answer of [`within`].
#[inline]
pub(crate) fn covers(spent: u64) -> bool {
    let is_covered = spent <= LIMIT.get();
    if !is_covered {
        HAS_RUN_OUT.set(true);
    }
    is_covered
}
