//! Finds an element of a list or set: one by one at first, and by hash once the same list is searched many times.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use super::call::cost_of_visiting;
use super::support::fingerprint;
use super::{Host, Result};
use crate::limits::cost;
use crate::order::Order;
use crate::value::Value;

/// A smaller list is as quick to go through.
const LEAST_NODES: u32 = 64;
/// Hashing a list costs about as much as this many searches.
const PLAIN_SEARCHES: usize = 24;
const LISTS_KEPT: usize = 16;

/// The lists that a run has lately searched, the latest last.
#[derive(Default)]
pub struct Searched(RefCell<Vec<Rc<Entry>>>);

/// The first positions that a search has met.
pub(super) struct Found {
    pub equal: Option<usize>,
    /// Of an element that may turn out equal. One that comes after `equal` may be left out.
    pub undecided: Option<usize>,
}

struct Entry {
    list: Value,
    searches: Cell<usize>,
    hashed: OnceCell<Hashed>,
}

struct Hashed {
    /// The fingerprint and the position of each wholly known element, sorted.
    known: Vec<(u64, usize)>,
    others: Vec<usize>,
}

/// Looks for `value` among the elements of `list`, as `==` compares them.
pub(super) fn search(list: &Value, value: &Value, host: &mut dyn Host) -> Result<Found> {
    let is_worthwhile = list.summary().nodes >= LEAST_NODES && value.is_wholly_known();
    let entry = is_worthwhile.then(|| host.searched().visit(list));
    let (found, fuel) = match entry.filter(|entry| entry.searches.get() > PLAIN_SEARCHES) {
        Some(entry) => by_hash(&entry, list, value),
        None => (one_by_one(list.children(), value), cost::of_searching(list.summary().nodes)),
    };
    host.charge(fuel).map(|()| found)
}

/// Also gives the fuel that it took.
fn by_hash(entry: &Entry, list: &Value, value: &Value) -> (Found, usize) {
    let of_list = if entry.hashed.get().is_none() { cost_of_visiting(list) } else { 0 };
    let hashed = entry.hashed.get_or_init(|| Hashed::of(list.children()));
    let wanted = fingerprint(value);
    let alike = hashed.known[hashed.known.partition_point(|&(hash, _)| hash < wanted)..].iter();
    let mut alike = alike.take_while(|&&(hash, _)| hash == wanted).map(|&(_, position)| position);
    let mut nodes_compared = 0u32;
    let mut verdict = |position: usize| {
        let item = &list.children()[position];
        nodes_compared = nodes_compared.saturating_add(item.summary().nodes);
        item.is_equal(value)
    };
    let equal = alike.find(|&position| verdict(position) == Some(true));
    let undecided = hashed.others.iter().copied().find(|&position| verdict(position).is_none());
    (Found { equal, undecided }, of_list + cost_of_visiting(value) + cost::of_searching(nodes_compared))
}

fn one_by_one(items: &[Value], value: &Value) -> Found {
    let mut undecided = None;
    for (position, item) in items.iter().enumerate() {
        match item.is_equal(value) {
            Some(true) => return Found { equal: Some(position), undecided },
            Some(false) => {}
            None => undecided = undecided.or(Some(position)),
        }
    }
    Found { equal: None, undecided }
}

impl Searched {
    /// Forgets every list.
    pub fn clear(&self) {
        self.0.borrow_mut().clear();
    }

    fn visit(&self, list: &Value) -> Rc<Entry> {
        let mut entries = self.0.borrow_mut();
        let entry = match entries.iter().rposition(|entry| entry.list.is_copy_of(list)) {
            Some(position) => entries.remove(position),
            None => Rc::new(Entry { list: list.clone(), searches: Cell::new(0), hashed: OnceCell::new() }),
        };
        if entries.len() == LISTS_KEPT {
            entries.remove(0);
        }
        entry.searches.set(entry.searches.get() + 1);
        entries.push(entry.clone());
        entry
    }
}

impl Hashed {
    fn of(items: &[Value]) -> Hashed {
        let (known, others): (Vec<_>, Vec<_>) = (0..items.len()).partition(|&at| items[at].is_wholly_known());
        let mut known: Vec<_> = known.into_iter().map(|at| (fingerprint(&items[at]), at)).collect();
        known.order();
        Hashed { known, others }
    }
}
