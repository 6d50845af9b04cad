//! Finds the name to offer in "Did you mean …?".

/// The name that `given` is most likely a slip for.
pub fn closest<S: AsRef<str>>(given: &str, names: impl IntoIterator<Item = S>) -> Option<S> {
    let lower = |text: &str, into: &mut Vec<char>| {
        into.clear();
        match text.is_ascii() {
            true => into.extend(text.bytes().map(|byte| char::from(byte.to_ascii_lowercase()))),
            false => into.extend(text.chars().flat_map(char::to_lowercase)),
        }
    };
    if given.len() >= 200 {
        return None;
    }
    let allowed = (given.chars().count() / 3).min(3);
    let (mut wanted, mut other, mut best) = (Vec::new(), Vec::new(), None::<(usize, S)>);
    lower(given, &mut wanted);
    for name in names {
        let text = name.as_ref();
        if text.len().abs_diff(given.len()) > allowed || text == given {
            continue;
        }
        // Of two that are as near, the first in the alphabet wins.
        let most =
            best.as_ref().map_or(Some(allowed), |(slips, best)| slips.checked_sub(usize::from(text >= best.as_ref())));
        lower(text, &mut other);
        if let Some(most) = most.filter(|&most| is_within(&wanted, &other, most)) {
            best = Some(((0..most).find(|&fewer| is_within(&wanted, &other, fewer)).unwrap_or(most), name));
        }
    }
    best.map(|(_, name)| name)
}

/// Whether so many slips turn one into the other. A slip adds, drops or changes a character, or swaps two neighbours.
fn is_within(a: &[char], b: &[char], slips: usize) -> bool {
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[same..], &b[same..]);
    if a.is_empty() || b.is_empty() || slips == 0 || a.len().abs_diff(b.len()) > slips {
        return a.len().max(b.len()) <= slips;
    }
    let after = |from_a: usize, from_b: usize| is_within(&a[from_a..], &b[from_b..], slips - 1);
    after(1, 1) || after(1, 0) || after(0, 1) || (a.get(1) == b.first() && b.get(1) == a.first() && after(2, 2))
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn only_a_near_name_is_suggested() {
        assert_eq!(closest("lenght", ["length", "height"]), Some("length"));
        assert_eq!(closest("Name", ["name"]), Some("name"));
        assert_eq!(closest("a", ["b"]), None);
        assert_eq!(closest("subnet_id", ["subnets", "subnet_ids", "subnet_ip", "subnet"]), Some("subnet_ids"));
        assert_eq!(closest("größe", ["Grösse", "größer"]), Some("größer"));
        assert_eq!(closest("region", ["zone"]), None);
    }
}
