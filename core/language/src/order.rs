//! Stable sorting that keeps the wasm small.
//!
//! The standard library compiles its sort anew for each element type and comparison, at about 6 kB a copy. These
//! methods sort positions through one shared copy. The sorts that every value goes through keep the faster standard one.

use std::cmp::Ordering;

/// As the slice methods `sort`, `sort_by` and `sort_by_key`.
pub trait Order<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let sources = sorted_positions(self.len(), &mut |a, b| compare(&self[a], &self[b]));
        rearrange(sources, &mut |a, b| self.swap(a, b));
    }
}

/// Collecting into a `BTreeMap` or a `BTreeSet` sorts first, and so costs a copy of the sort too.
pub trait Inserted: Iterator + Sized {
    /// As `collect`, by inserting one item at a time.
    fn inserted<C: Default + Extend<Self::Item>>(self) -> C {
        let mut collection = C::default();
        collection.extend(self);
        collection
    }
}

impl<I: Iterator> Inserted for I {}

/// For each position of the sorted list, where its item is now. Empty if the list is in order already, as most are.
#[inline(never)]
fn sorted_positions(length: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..length).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut positions: Vec<usize> = (0..length).collect();
    positions.sort_by(|&a, &b| compare(a, b));
    positions
}

/// Brings the item at `sources[at]` to `at`, by following each cycle of the permutation.
#[inline(never)]
fn rearrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut at = start;
        loop {
            // A position that names itself is done, so no cycle is followed twice.
            let source = std::mem::replace(&mut sources[at], at);
            if source == start || source == at {
                break;
            }
            swap(at, source);
            at = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Order;

    #[test]
    fn every_short_list_comes_out_as_from_the_standard_stable_sort() {
        for length in 0..=6 {
            for digits in 0..5_usize.pow(length) {
                let mut ours: Vec<_> = (0..length).map(|at| (digits / 5_usize.pow(at) % 5, at)).collect();
                let mut theirs = ours.clone();
                ours.order_by_key(|(key, _)| *key);
                theirs.sort_by_key(|(key, _)| *key);
                assert_eq!(ours, theirs);
            }
        }
    }
}
