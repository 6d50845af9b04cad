//! Lines up two sequences: the elements of lists, or the lines of strings.
//!
//! Invariant: of several longest common subsequences this finds the one that OpenTofu's table does, without the
//! table. Past a bound on work, only a common start and end count as kept: a longer diff, but still a true one.

use planpad_language::dialect::{Switch, Switches};
use rustc_hash::{FxHashMap, FxHashSet};

/// Bounds on time and on memory. Only thousands of repeats of a few elements reach them.
const MOVES: usize = 16_000_000;
const RECORDS: usize = 2_000_000;

/// Positions in the old and the new sequence, in the order to show them. Elements that differ are paired only if
/// they are `alike`, or if the dialect compares sequences of equal length index by index, which it does
/// unless every old element is still there.
pub fn align(
    old: &[u32],
    new: &[u32],
    switches: Switches,
    alike: &dyn Fn(usize, usize) -> bool,
) -> Vec<(Option<usize>, Option<usize>)> {
    let by_index = switches.has(Switch::ListsByIndex);
    let is_reordered = || {
        let kept: FxHashSet<_> = new.iter().collect();
        old.iter().all(|class| kept.contains(class))
    };
    if by_index && old.len() == new.len() && !is_reordered() {
        return (0..old.len()).map(|at| (Some(at), Some(at))).collect();
    }
    let mut pairs = Vec::with_capacity(old.len().max(new.len()));
    let (mut old_at, mut new_at) = (0, 0);
    for anchor in common_subsequence(old, new).into_iter().map(Some).chain([None]) {
        let is_surplus = |sequence: &[u32], at: usize| sequence.get(at).is_some_and(|class| Some(*class) != anchor);
        while is_surplus(old, old_at) {
            let partner = (is_surplus(new, new_at) && alike(old_at, new_at)).then_some(new_at);
            pairs.push((Some(old_at), partner));
            old_at += 1;
            new_at += usize::from(partner.is_some());
        }
        // A new element takes an old one that is alike even if that one is the anchor, so an object put in front of
        // a list shows as an edit of each object after it.
        // OpenTofu: internal/command/jsonformat/collections/slice.go
        while is_surplus(new, new_at) {
            let partner = (!by_index && old_at < old.len() && alike(old_at, new_at)).then_some(old_at);
            pairs.push((partner, Some(new_at)));
            old_at += usize::from(partner.is_some());
            new_at += 1;
        }
        if anchor.is_some() {
            pairs.push(((old_at < old.len()).then_some(old_at), Some(new_at)));
            old_at += 1;
            new_at += 1;
        }
    }
    pairs
}

fn common_subsequence(old: &[u32], new: &[u32]) -> Vec<u32> {
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let (old_rest, new_rest) = (&old[..old.len() - end], &new[..new.len() - end]);
    let start = old_rest.iter().zip(new_rest).take_while(|(a, b)| a == b).count();
    let middle = search(&old_rest[start..], &new_rest[start..]).unwrap_or_default();
    [&old[..start], &middle, &old[old_rest.len()..]].concat()
}

/// Hunt and Szymanski's method, whose work grows with the number of equal pairs.
fn search(old: &[u32], new: &[u32]) -> Option<Vec<u32>> {
    if old.is_empty() {
        return None;
    }
    let mut places: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    for (new_at, class) in new.iter().enumerate() {
        places.entry(*class).or_default().push(new_at as u32);
    }
    // `ends[k]` is the first place in `new` where a common subsequence of k + 1 elements can end, and `history[k]`
    // holds each value that it has had, with the place in `old` that brought it.
    let mut ends: Vec<u32> = Vec::new();
    let mut history: Vec<Vec<(u32, u32)>> = Vec::new();
    let (mut moves, mut records) = (0, 0);
    for (old_at, class) in old.iter().enumerate() {
        let mut candidates = places.get(class).map_or(&[][..], Vec::as_slice);
        let mut k = 0;
        while let Some(&new_at) = candidates.first() {
            k += count_below(&ends[k..], new_at);
            if k == ends.len() {
                ends.push(u32::MAX);
                history.push(Vec::new());
            }
            let previous = std::mem::replace(&mut ends[k], new_at);
            if new_at < previous {
                history[k].push((old_at as u32, new_at));
                records += 1;
            }
            candidates = &candidates[count_below(candidates, previous.saturating_add(1))..];
            moves += 1;
        }
        if moves > MOVES || records > RECORDS {
            return None;
        }
    }
    // Going back from the end, the last old element left is kept if it can be; if not, `new` is cut shortest.
    let (mut old_left, mut new_left) = (old.len(), new.len());
    let mut found = Vec::with_capacity(history.len());
    for values in history.iter().rev() {
        let earliest = values[values.partition_point(|&(old_at, _)| (old_at as usize) < old_left) - 1].1 as usize;
        new_left = (earliest..new_left).rfind(|&new_at| new[new_at] == old[old_left - 1]).unwrap_or(earliest);
        old_left = old[..old_left].iter().rposition(|class| *class == new[new_left])?;
        found.push(new[new_left]);
    }
    found.reverse();
    Some(found)
}

/// How many items are less than `bound`. Quick when the answer is small, as it is among repeats.
fn count_below(sorted: &[u32], bound: u32) -> usize {
    let mut reach = 2;
    while reach < sorted.len() && sorted[reach - 1] < bound {
        reach *= 4;
    }
    sorted[..reach.min(sorted.len())].partition_point(|&item| item < bound)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The definition, at exponential cost. On a tie, the last new element is the one given up.
    fn by_definition(old: &[u32], new: &[u32]) -> Vec<u32> {
        let (Some((a, old_rest)), Some((b, new_rest))) = (old.split_last(), new.split_last()) else { return vec![] };
        if a == b {
            return [by_definition(old_rest, new_rest), vec![*a]].concat();
        }
        let (without_old, without_new) = (by_definition(old_rest, new), by_definition(old, new_rest));
        if without_old.len() > without_new.len() { without_old } else { without_new }
    }

    #[test]
    fn every_short_pair_of_sequences_breaks_ties_as_defined() {
        let of_length =
            |length: u32| (0..3u32.pow(length)).map(move |n| (0..length).map(|at| n / 3u32.pow(at) % 3).collect());
        let sequences: Vec<Vec<u32>> = (0..=5).flat_map(of_length).collect();
        for old in &sequences {
            for new in &sequences {
                assert_eq!(common_subsequence(old, new), by_definition(old, new), "{old:?} {new:?}");
            }
        }
    }

    #[test]
    fn a_long_list_edited_throughout_keeps_all_it_can() {
        let old: Vec<u32> = (0..200_000).collect();
        let new: Vec<u32> = old.iter().map(|n| if n % 2 == 0 { n + 1_000_000 } else { *n }).collect();
        assert_eq!(common_subsequence(&old, &new).len(), 100_000);
    }

    #[test]
    fn past_the_bounds_each_element_is_still_shown_once() {
        let bits =
            |factor: u32| (0..50_000u32).map(|n| (n.wrapping_mul(n).wrapping_mul(factor)) >> 31).collect::<Vec<_>>();
        let (old, new) = (bits(2_654_435_761), bits(2_246_822_519));
        assert_eq!(search(&old, &new), None);
        let pairs = align(&old, &new, Switches::default(), &|_, _| false);
        assert!(pairs.iter().filter_map(|pair| pair.0).eq(0..old.len()));
        assert!(pairs.iter().filter_map(|pair| pair.1).eq(0..new.len()));
    }
}
