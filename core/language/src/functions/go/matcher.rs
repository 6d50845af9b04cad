//! Runs a compiled pattern by backtracking, and never tries a branch twice at one place in the text.
//!
//! The library's own matchers forget what failed between one match and the next, so listing all matches can
//! take quadratic time, and they cannot report their work. Invariant: every step is counted.

use std::cell::Cell;
use std::ops::Range;

use regex_automata::nfa::thompson::{Compiler, Config, NFA, State};
use regex_automata::util::primitives::StateID;
use regex_syntax::hir::Hir;

/// The most memory for a program, and for each table of a search.
pub const MEMORY_BYTES: usize = 32 << 20;

/// A compiled pattern, which can search any number of texts.
pub struct Matcher {
    program: NFA,
    /// For each state, how many branching states come before it.
    branch_numbers: Vec<usize>,
    branches: usize,
}

/// A search would need more than [`MEMORY_BYTES`] or more moves than it was allowed.
pub struct TooCostly;

/// The matches in one text, from left to right.
pub struct Search<'a> {
    matcher: &'a Matcher,
    text: &'a str,
    /// A bit for each branch at each place.
    tried: Vec<u64>,
    pending: Vec<Task>,
    /// The start and end of each group.
    slots: Vec<u32>,
    from: usize,
    previous_end: Option<usize>,
    /// Since the caller last took them.
    pub moves: usize,
}

impl Matcher {
    /// Compiles a parsed pattern. Fails if the program would take more than `MEMORY_BYTES`.
    pub fn new(tree: &Hir) -> Result<Matcher, TooCostly> {
        thread_local! {
            /// A new compiler sets up its tables for UTF-8, which takes far longer than most patterns do.
            static IDLE: Cell<Option<Compiler>> = const { Cell::new(None) };
        }
        let mut compiler = IDLE.take().unwrap_or_else(Compiler::new);
        let config = Config::new().nfa_size_limit(Some(MEMORY_BYTES));
        let program = compiler.configure(config).build_from_hir(tree).map_err(|_| TooCostly)?;
        // It keeps the room that its largest program took.
        IDLE.set(Some(compiler).filter(|_| program.memory_usage() < MEMORY_BYTES / 32));
        let (mut branch_numbers, mut branches) = (Vec::new(), 0);
        for state in program.states() {
            branch_numbers.push(branches);
            branches += usize::from(matches!(state, State::Union { .. } | State::BinaryUnion { .. }));
        }
        Ok(Matcher { program, branch_numbers, branches })
    }

    /// The number of states in the compiled program.
    pub fn size(&self) -> usize {
        self.branch_numbers.len()
    }

    /// Starts a search of `text`. Fails if the record of tried branches would take more than `MEMORY_BYTES`.
    pub fn search<'a>(&'a self, text: &'a str) -> Result<Search<'a>, TooCostly> {
        let bits =
            self.branches.checked_mul(text.len() + 1).filter(|bits| bits / 8 <= MEMORY_BYTES).ok_or(TooCostly)?;
        let (tried, slots) = (vec![0; bits.div_ceil(64)], vec![UNSET; self.program.group_info().slot_len()]);
        Ok(Search {
            matcher: self,
            text,
            tried,
            pending: Vec::new(),
            slots,
            from: 0,
            previous_end: None,
            moves: bits / 512,
        })
    }
}

impl Search<'_> {
    /// Moves to the next match. As in Go, an empty one right after another does not count.
    pub fn advance(&mut self) -> Result<bool, TooCostly> {
        let last = if self.matcher.program.is_always_start_anchored() { 0 } else { self.text.len() };
        self.slots.fill(UNSET);
        while self.from <= last {
            let start = self.from;
            self.from += 1;
            if self.text.is_char_boundary(start)
                && let Some(end) = self.match_at(start)?
            {
                self.from = self.from.max(end);
                // What was tried where the match ended did not fail, and the next match may need it.
                let branches = self.matcher.branches;
                (end * branches..(end + 1) * branches).for_each(|bit| self.tried[bit / 64] &= !(1 << (bit % 64)));
                self.moves += branches + self.slots.len();
                if self.previous_end.replace(end) != Some(end) {
                    return Ok(true);
                }
                self.slots.fill(UNSET);
            }
        }
        Ok(false)
    }

    /// What a group took in the present match. Group 0 is the whole of it.
    pub fn group(&self, number: usize) -> Option<Range<usize>> {
        let [start, end] = *self.slots.as_chunks().0.get(number)?;
        (start != UNSET && end != UNSET).then_some(start as usize..end as usize)
    }

    fn match_at(&mut self, start: usize) -> Result<Option<usize>, TooCostly> {
        self.pending.clear();
        self.pending.push(Task::Try(self.matcher.program.start_anchored(), start as u32));
        while let Some(task) = self.pending.pop() {
            match task {
                Task::Restore(slot, place) => self.slots[slot as usize] = place,
                Task::Try(state, at) => {
                    if let Some(end) = self.follow(state, at as usize)? {
                        return Ok(Some(end));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Takes the preferred way at each branch, and leaves the others pending.
    fn follow(&mut self, mut id: StateID, mut at: usize) -> Result<Option<usize>, TooCostly> {
        let (program, bytes) = (&self.matcher.program, self.text.as_bytes());
        loop {
            self.moves += 1;
            let fuel = self.moves.div_ceil(MOVES_FOR_ONE_FUEL) as u64;
            if !crate::limits::allowance::covers(fuel) || self.pending.len() > MEMORY_BYTES / size_of::<Task>() {
                return Err(TooCostly);
            }
            let (next, consumed) = match program.state(id) {
                State::Match { .. } => return Ok(Some(at)),
                State::Fail => (None, 0),
                State::ByteRange { trans } => (trans.matches(bytes, at).then_some(trans.next), 1),
                State::Sparse(transitions) => (transitions.matches(bytes, at), 1),
                State::Dense(transitions) => (transitions.matches(bytes, at), 1),
                State::Look { look, next } => (program.look_matcher().matches(*look, bytes, at).then_some(*next), 0),
                State::Union { alternates } => (self.branch(id, at, alternates), 0),
                State::BinaryUnion { alt1, alt2 } => (self.branch(id, at, &[*alt1, *alt2]), 0),
                State::Capture { next, slot, .. } => {
                    let before = std::mem::replace(&mut self.slots[slot.as_usize()], at as u32);
                    self.pending.push(Task::Restore(slot.as_u32(), before));
                    (Some(*next), 0)
                }
            };
            let Some(next) = next else { return Ok(None) };
            (id, at) = (next, at + consumed);
        }
    }

    fn branch(&mut self, id: StateID, at: usize, ways: &[StateID]) -> Option<StateID> {
        let bit = at * self.matcher.branches + self.matcher.branch_numbers[id.as_usize()];
        let (word, mask) = (&mut self.tried[bit / 64], 1 << (bit % 64));
        let (first, others) = ways.split_first().filter(|_| *word & mask == 0)?;
        *word |= mask;
        self.pending.extend(others.iter().rev().map(|&way| Task::Try(way, at as u32)));
        Some(*first)
    }
}

const UNSET: u32 = u32::MAX;
const MOVES_FOR_ONE_FUEL: usize = 4;

enum Task {
    Try(StateID, u32),
    Restore(u32, u32),
}
