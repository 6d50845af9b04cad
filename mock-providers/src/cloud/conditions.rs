//! Patterns, and the conditions that rules put on an object.

use planpad_language::provider::texts;
use planpad_language::value::Value;

/// Whether `text` matches `pattern`, in which `*` is any text and `?` any one character.
pub fn is_like(pattern: &str, text: &str) -> bool {
    let (pattern, text): (Vec<char>, Vec<char>) = (pattern.chars().collect(), text.chars().collect());
    let (mut at, mut read) = (0, 0);
    // The place after the latest `*`, and how far into the text that star reaches.
    let mut retry = None;
    while read < text.len() {
        match (pattern.get(at), retry) {
            (Some('*'), _) => (at, retry) = (at + 1, Some((at + 1, read))),
            (Some(&wanted), _) if wanted == '?' || wanted == text[read] => (at, read) = (at + 1, read + 1),
            (_, Some((after, reach))) => (at, read, retry) = (after, reach + 1, Some((after, reach + 1))),
            (_, None) => return false,
        }
    }
    pattern[at..].iter().all(|&wanted| wanted == '*')
}

/// `PATH` holds if something other than `false` is there, and `PATH=PATTERN` if that matches. `!` before either turns
/// it round. No condition holds on a value that is unknown.
pub fn holds(condition: &str, object: &Value) -> bool {
    let (is_wanted, condition) = condition.strip_prefix('!').map_or((true, condition), |rest| (false, rest));
    let (path, pattern) = condition.split_once('=').map_or((condition, None), |(path, pattern)| (path, Some(pattern)));
    let is_met =
        texts(object, path).iter().any(|text| pattern.map_or(text != "false", |pattern| is_like(pattern, text)));
    object.get(top(path)).is_none_or(Value::is_wholly_known) && is_met == is_wanted
}

/// The first name of a path or of a condition.
pub fn top(path: &str) -> &str {
    path.trim_start_matches('!').split(['.', '=']).next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::is_like;

    #[test]
    fn a_star_gives_way_until_the_rest_fits() {
        assert!(is_like("*a?c*", "aabcx") && is_like("private-*", "private-") && is_like("*", ""));
        assert!(!is_like("*ab", "aba") && !is_like("?", "") && !is_like("a", "ab"));
    }
}
