//! Finds a name in a sorted list, in one comparison if the search before it found its neighbour.
//!
//! Planning goes through an object's attributes in order, and looks each one up in the schema and in two or three other
//! objects that have the same names. With binary searches alone, that took a fifth of a large plan's time.

use std::cell::Cell;
use std::thread::LocalKey;

/// Where the last search ended. It is only a guess for the next one, so any value gives the same results.
pub type Finger = LocalKey<Cell<usize>>;

thread_local! {
    /// For lists that have all the names of an object.
    pub static MEMBERS: Cell<usize> = const { Cell::new(0) };
    /// For a schema's attributes, among which its blocks are missing.
    pub static ATTRIBUTES: Cell<usize> = const { Cell::new(0) };
}

/// The position of the item called `name`. `items` must be sorted by `name_of`.
#[inline]
pub fn position<T>(finger: &'static Finger, items: &[T], name_of: impl Fn(&T) -> &str, name: &str) -> Option<usize> {
    let last = finger.get();
    let is_at = |at: usize| items.get(at).map(&name_of).is_some_and(|found| std::ptr::eq(found, name) || found == name);
    if is_at(last) {
        return Some(last);
    }
    let at = if is_at(last + 1) { last + 1 } else { items.binary_search_by(|item| name_of(item).cmp(name)).ok()? };
    finger.set(at);
    Some(at)
}

/// Pairs each of `names` with its entry, if there is one. Both must be sorted by name.
pub fn with_entries<'e, N: AsRef<str>, T: 'e>(
    names: &[N],
    entries: impl IntoIterator<Item = (&'e String, &'e T)>,
) -> impl Iterator<Item = (&N, Option<&'e T>)> {
    let mut entries = entries.into_iter().peekable();
    names.iter().map(move |name| {
        while let Some(&(key, entry)) = entries.peek() {
            let order = key.as_str().cmp(name.as_ref());
            if order.is_gt() {
                break;
            }
            entries.next();
            if order.is_eq() {
                return (name, Some(entry));
            }
        }
        (name, None)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn a_search_finds_the_same_wherever_the_last_one_ended() {
        let items = ["a", "ab", "b", "c"];
        for last in 0..6 {
            for name in ["", "a", "aa", "ab", "b", "c", "d"] {
                MEMBERS.set(last);
                assert_eq!(position(&MEMBERS, &items, |item| item, name), items.iter().position(|item| *item == name));
            }
        }
    }

    #[test]
    fn names_and_entries_may_each_lack_some_of_the_other() {
        let entries: BTreeMap<_, _> =
            [("a", 1), ("b", 2), ("d", 4), ("z", 5)].map(|(key, n)| (key.to_owned(), n)).into();
        let found: Vec<_> = with_entries(&["b", "c", "d", "e"], &entries).map(|(_, entry)| entry.copied()).collect();
        assert_eq!(found, [Some(2), None, Some(4), None]);
    }
}
