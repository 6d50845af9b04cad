//! Works out once what is the same in every round of a loop, or in every instance of a block.
//!
//! `contains(keys(m), k)` would otherwise list all of `m` for each `k`, and `element(a[*].id, count.index)` would go
//! through all of `a` for each instance. Evaluation notes what each expression reads, and a value is used again for as
//! long as all of that stays.
//!
//! Invariant: this changes no value and no diagnostic, since whatever read chance or had a fault is never kept.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Evaluator;
use crate::limits::cost;
use crate::syntax::{Expr, ExprKind};
use crate::value::Value;

/// Anything quicker is not worth keeping.
pub(super) const LEAST_FUEL: u64 = 100;

/// By module instance and the address of the expression, so it must not outlive the configuration.
#[derive(Default)]
pub struct Shared(RefCell<FxHashMap<(usize, *const Expr), Value>>);

#[derive(Clone, Copy)]
pub struct Share<'s> {
    pub values: &'s Shared,
    /// Tells the instances of a module apart.
    pub frame: usize,
}

/// What an expression has read that can change: a bit for each loop around it, between two special bits.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Reads(u64);

/// The loops in progress, and the values that outlast a round. Each rendering of a template has its own.
#[derive(Default)]
pub(super) struct Loops {
    /// Outermost first.
    rounds: Vec<Round>,
    started: u64,
    kept: FxHashMap<*const Expr, Kept>,
}

struct Round {
    /// The position of its first name among the evaluator's bindings.
    first_binding: usize,
    serial: u64,
}

struct Kept {
    value: Value,
    reads: Reads,
    fuel: u64,
    /// Of the round of the innermost loop that it read. Those further out cannot move on before that one does.
    serial: Option<u64>,
}

impl Reads {
    /// `count`, `each`, `self` or a variable of a template.
    pub const INSTANCE: Reads = Reads(1);
    /// Random bytes. Loops too deep to have a bit count as this too, so nothing that reads them is kept.
    pub const CHANCE: Reads = Reads(1 << 63);

    /// Adds all that `other` has read.
    pub fn add(&mut self, other: Reads) {
        self.0 |= other.0;
    }

    /// Whether the value may differ each time, whatever else stays.
    pub fn has_chance(self) -> bool {
        self.0 & Reads::CHANCE.0 != 0
    }

    /// The names of the loop at `depth`, where the outermost is 1.
    fn of_loop(depth: usize) -> Reads {
        Reads(1 << depth.min(63))
    }

    /// The depth of the innermost loop that was read, or 0.
    fn depth(self) -> usize {
        self.0.checked_ilog2().unwrap_or(0) as usize
    }
}

impl Loops {
    /// Whether any loop is in progress.
    pub fn is_running(&self) -> bool {
        !self.rounds.is_empty()
    }

    /// What it means to read the binding at `position`.
    pub fn reading(&self, position: usize) -> Reads {
        Reads::of_loop(self.rounds.partition_point(|round| round.first_binding <= position))
    }

    fn serial_for(&self, reads: Reads) -> Option<u64> {
        Some(self.rounds.get(reads.depth().checked_sub(1)?)?.serial)
    }
}

impl Evaluator<'_> {
    /// Starts a round of a loop, which costs `fuel` besides its expressions. The names that it binds are pushed next.
    pub(super) fn start_round(&mut self, fuel: usize) {
        self.cx.spend(fuel);
        self.loops.started += 1;
        self.loops.rounds.push(Round { first_binding: self.bindings.len(), serial: self.loops.started });
    }

    /// Starts a round that binds one name.
    pub(super) fn start_round_with(&mut self, binding: (Rc<str>, Value), fuel: usize) {
        self.start_round(fuel);
        self.bindings.push(binding);
    }

    /// Drops the round's names. A loop as a whole does not depend on them.
    pub(super) fn end_round(&mut self) {
        let names = Reads::of_loop(self.loops.rounds.len());
        if !names.has_chance() {
            self.reads.0 &= !names.0;
        }
        if let Some(round) = self.loops.rounds.pop() {
            self.bindings.truncate(round.first_binding);
        }
    }

    /// The value of `expr`, from an earlier round or instance if nothing that it read has changed since.
    #[inline(never)]
    pub(super) fn shared(&mut self, expr: &Expr) -> Value {
        if matches!(expr.kind, ExprKind::Literal(_) | ExprKind::Reference(_)) || self.stopped {
            return self.compute(expr);
        }
        if let Some(value) = self.recall(expr) {
            return value;
        }
        // Start from nothing to learn what this expression alone reads. The outer one has then read that too.
        let (outer_reads, start, spent) = (std::mem::take(&mut self.reads), self.mark(), self.cx.spent());
        let value = self.compute(expr);
        let fuel = self.cx.spent().saturating_sub(spent);
        if self.mark() == start && fuel >= LEAST_FUEL {
            self.keep(expr, &value, fuel);
        }
        self.reads.add(outer_reads);
        value
    }

    /// What a round gives is worked out each time. Only what it looks things up in is shared.
    pub(super) fn result_of_round(&mut self, expr: &Expr) -> Value {
        if self.probe.is_some() { self.watched(expr) } else { self.compute(expr) }
    }

    #[inline(never)]
    fn recall(&mut self, expr: &Expr) -> Option<Value> {
        let address = std::ptr::from_ref(expr);
        let (value, fuel) = match self.loops.kept.get(&address) {
            Some(kept) if kept.serial == self.loops.serial_for(kept.reads) => {
                self.reads.add(kept.reads);
                (kept.value.clone(), cost::of_reusing(kept.fuel))
            }
            _ => {
                let share = self.share_among_instances()?;
                (share.values.0.borrow().get(&(share.frame, address))?.clone(), cost::EXPRESSION)
            }
        };
        self.charge(fuel, expr.span);
        Some(value)
    }

    #[inline(never)]
    fn keep(&mut self, expr: &Expr, value: &Value, fuel: u64) {
        let (address, reads) = (std::ptr::from_ref(expr), self.reads);
        match self.share_among_instances() {
            // It read nothing that varies, so every instance of the block can use it.
            Some(share) if reads == Reads::default() => {
                share.values.0.borrow_mut().insert((share.frame, address), value.clone());
            }
            // It did not read the innermost loop, so that loop's later rounds can use it.
            _ if !reads.has_chance() && reads.depth() < self.loops.rounds.len() && is_worth_keeping(expr, value) => {
                let kept = Kept { value: value.clone(), reads, fuel, serial: self.loops.serial_for(reads) };
                self.loops.kept.insert(address, kept);
            }
            _ => {}
        }
    }

    /// The tree of a template may be dropped after use, and another may then get its address.
    fn share_among_instances(&self) -> Option<Share<'_>> {
        self.share.filter(|_| self.cx.template_depth.get() == 0)
    }
}

/// Between rounds, that is a collection, or what a call such as `max(list...)` makes of one.
fn is_worth_keeping(expr: &Expr, value: &Value) -> bool {
    let is_spread = matches!(&expr.kind, ExprKind::Call(call) if call.expands);
    is_spread || value.as_sequence().is_some() || value.as_mapping().is_some()
}
