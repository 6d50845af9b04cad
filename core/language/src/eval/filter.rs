//! Finds the few elements that `for … if item.owner == name` can keep, without trying them all for each `name`.
//!
//! When one collection comes to such a loop again and again, its elements are grouped by their side of the `==`.
//!
//! Invariant: an element is passed over only if its condition would be plainly false: known, with no marks and no
//! errors. Any other is left to the loop, so no value and no diagnostic changes.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Evaluator, Job, Name, each_name};
use crate::limits::cost;
use crate::order::Order;
use crate::syntax::{BinaryOperator, Expr, ExprKind, For};
use crate::value::{Data, Value};

/// Fewer are as quick to try one by one.
const LEAST_ELEMENTS: usize = 16;
/// Grouping costs about as much as two plain runs of the loop, so it waits for signs that more will come.
const PLAIN_RUNS: usize = 4;

/// The collection that each loop last went through.
#[derive(Default)]
pub(super) struct Filters(RefCell<FxHashMap<Job, Visited>>);

struct Visited {
    collection: Value,
    runs: usize,
    groups: Option<Rc<Groups>>,
}

/// Positions of elements, in order.
#[derive(Default)]
struct Groups {
    by_key: FxHashMap<Key, Vec<usize>>,
    always_tried: Vec<usize>,
}

/// A value that equals another just when their keys do.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Null,
    Bool(bool),
    Whole(i64),
    Text(Rc<str>),
}

/// The operands of a condition, parted by whether they read only the loop's names or none of them.
#[derive(Default)]
struct Sides<'e> {
    of_element: Side<'e>,
    of_outside: Side<'e>,
}

#[derive(Default)]
struct Side<'e> {
    /// Its operand of the first `==` between the two sides.
    key: Option<&'e Expr>,
    /// Its operands of other comparisons between them.
    compared: Vec<&'e Expr>,
    /// Whole operands of `&&`.
    tests: Vec<&'e Expr>,
}

#[derive(PartialEq)]
enum Source {
    Element,
    Outside,
    Both,
}

impl Filters {
    /// Forgets everything.
    pub fn clear(&self) {
        self.0.borrow_mut().clear();
    }

    /// Counts a run, and gives how many this collection has had in a row, with its groups if they are made.
    fn visit(&self, job: Job, collection: Value) -> (usize, Option<Rc<Groups>>) {
        let mut all = self.0.borrow_mut();
        let fresh = || Visited { collection: collection.clone(), runs: 0, groups: None };
        let visited = all.entry(job).or_insert_with(fresh);
        if !visited.collection.is_copy_of(&collection) {
            *visited = fresh();
        }
        visited.runs += 1;
        (visited.runs, visited.groups.clone())
    }
}

impl Evaluator<'_> {
    /// The positions of the elements that the loop has to try, in order. `None` means all.
    #[inline(never)]
    pub(super) fn worth_trying(&mut self, each: &For, collection: &Value) -> Option<Vec<usize>> {
        let condition = each.condition.as_ref()?;
        // A probe reports on the elements that are dropped too.
        if collection.children().len() < LEAST_ELEMENTS || self.probe.is_some() {
            return None;
        }
        let job = Job::new(condition.span, each);
        self.cx.note_contact();
        let (runs, groups) = self.cx.filters.visit(job, collection.unmarked());
        if runs <= PLAIN_RUNS {
            return None;
        }
        let mut sides = Sides::default();
        sides.add(each, condition)?;
        let wanted = self.key_of(&sides.of_outside)?;
        let groups = groups.unwrap_or_else(|| Rc::new(self.group(each, collection, &sides.of_element)));
        if let Some(visited) = self.cx.filters.0.borrow_mut().get_mut(&job)
            && visited.collection.is_copy_of(&collection.unmarked())
        {
            visited.groups = Some(groups.clone());
        }
        // The loop still evaluates the whole condition for these, in their original order.
        let mut positions = groups.always_tried.clone();
        positions.extend(groups.by_key.get(&wanted).into_iter().flatten());
        positions.order();
        Some(positions)
    }

    fn group(&mut self, each: &For, collection: &Value, side: &Side) -> Groups {
        let mut groups = Groups::default();
        // The first of each type is tried, so that the advice on comparing different types still hears of it.
        let mut types = FxHashSet::default();
        for position in 0..collection.children().len() {
            self.start_iteration(each, collection, position, cost::ALLOCATION);
            match self.key_of(side) {
                Some(key) if !types.insert(std::mem::discriminant(&key)) => {
                    groups.by_key.entry(key).or_default().push(position)
                }
                _ => groups.always_tried.push(position),
            }
            self.end_round();
            if self.stopped {
                break;
            }
        }
        groups
    }

    /// `None` unless every operand of `side` is plain. It reports nothing but a limit: the loop does that.
    fn key_of(&mut self, side: &Side) -> Option<Key> {
        let (outer_reads, start) = (std::mem::take(&mut self.reads), self.mark());
        let key = side.key.map(|key| self.value_to_read(key));
        let is_plain = |value: &Value| value.is_wholly_known() && !value.has_marks();
        let is_test = |value: Value| is_plain(&value) && value.as_bool().is_some();
        let is_sound = side.compared.iter().all(|operand| is_plain(&self.value(operand)))
            && side.tests.iter().all(|test| is_test(self.value(test)))
            && self.mark() == start
            && !self.reads.has_chance();
        self.reads.add(outer_reads);
        if !self.stopped {
            self.pay_for_diagnostics();
            self.diagnostics.truncate(start);
            self.paid = start;
        }
        match key.filter(|key| is_sound && is_plain(key))?.data() {
            Data::Null(_) => Some(Key::Null),
            Data::Bool(flag) => Some(Key::Bool(*flag)),
            Data::Number(number) => number.as_i64().map(Key::Whole),
            Data::String(text) => Some(Key::Text(text.clone())),
            _ => None,
        }
    }
}

impl<'e> Sides<'e> {
    /// `None` if some operand reads both the loop's names and others.
    fn add(&mut self, each: &For, test: &'e Expr) -> Option<()> {
        use BinaryOperator::*;
        match (&test.kind, source_of(each, test)) {
            (_, Source::Element) => self.of_element.tests.push(test),
            (_, Source::Outside) => self.of_outside.tests.push(test),
            (ExprKind::Parentheses(inner), _) => self.add(each, inner)?,
            (ExprKind::Binary(first, rest), _) if rest.iter().all(|(operator, _)| *operator == And) => {
                self.add(each, first)?;
                rest.iter().try_for_each(|(_, operand)| self.add(each, operand))?;
            }
            (ExprKind::Binary(left, rest), _) => {
                let [(operator @ (Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual), right)] =
                    &rest[..]
                else {
                    return None;
                };
                let (inner, outer) = match (source_of(each, left), source_of(each, right)) {
                    (Source::Element, Source::Outside) => (&**left, right),
                    (Source::Outside, Source::Element) => (right, &**left),
                    _ => return None,
                };
                if *operator == Equal && self.of_element.key.is_none() {
                    (self.of_element.key, self.of_outside.key) = (Some(inner), Some(outer));
                } else {
                    self.of_element.compared.push(inner);
                    self.of_outside.compared.push(outer);
                }
            }
            _ => return None,
        }
        Some(())
    }
}

fn source_of(each: &For, expr: &Expr) -> Source {
    let (mut reads_element, mut reads_outside) = (false, false);
    each_name(expr, &mut |name| {
        let Name::Reference(traversal) = name else { return };
        let is_bound = each.key_name.iter().chain([&each.value_name]).any(|bound| bound.name == traversal.root.name);
        reads_element |= is_bound;
        reads_outside |= !is_bound;
    });
    match (reads_element, reads_outside) {
        (true, true) => Source::Both,
        (true, false) => Source::Element,
        (false, _) => Source::Outside,
    }
}
