//! The patterns of `fileset`, rewritten as regular expressions so that matching takes linear time.

use std::fmt::Write;

use super::matcher::Matcher;

/// The two tools use different releases of one library for patterns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// It splits the pattern at each `/` first, negates only with `^`, and wants `-` between two characters.
    Basic,
    Extended,
}

/// A test of whole paths, unless `glob` is malformed or far too large.
pub fn matcher(glob: &str) -> Option<impl FnMut(&str) -> bool + use<>> {
    let matcher = Matcher::new(&super::pattern::parse(&to_pattern(glob, Syntax::Extended)?).ok()?.tree).ok()?;
    Some(move |path: &str| matcher.search(path).and_then(|mut search| search.advance()).unwrap_or(false))
}

/// An RE2 pattern for the whole paths that `glob` matches, unless it is malformed.
pub fn to_pattern(glob: &str, syntax: Syntax) -> Option<String> {
    let is_basic = syntax == Syntax::Basic;
    let mut pattern = String::from("(?s)^(?:");
    let mut rest = glob;
    // For each open brace, whether it stands at the start of a path segment.
    let mut braces: Vec<bool> = Vec::new();
    let mut starts_segment = true;
    while let Some(character) = next(&mut rest) {
        let was_at_start = std::mem::replace(&mut starts_segment, character == '/');
        let ends_segment = |rest: &str| rest.is_empty() || (!braces.is_empty() && rest.starts_with([',', '}']));
        match character {
            '/' if is_basic && !braces.is_empty() => return None,
            '*' if is_basic && !braces.is_empty() => pattern.push_str("[^/]*"),
            '*' if was_at_start && rest.starts_with("*/") => {
                (rest, starts_segment) = (&rest[2..], true);
                pattern.push_str("(?:[^/]+/)*");
            }
            '*' if was_at_start && rest.strip_prefix('*').is_some_and(ends_segment) => {
                rest = &rest[1..];
                pattern.push_str(".*");
            }
            '*' => pattern.push_str("[^/]*"),
            '?' => pattern.push_str("[^/]"),
            '[' => class(&mut rest, is_basic, &mut pattern)?,
            '{' => {
                braces.push(was_at_start);
                starts_segment = was_at_start;
                pattern.push_str("(?:");
            }
            ',' if !braces.is_empty() => {
                starts_segment = braces.last() == Some(&true);
                pattern.push('|');
            }
            '}' if !is_basic || !braces.is_empty() => {
                braces.pop()?;
                pattern.push(')');
            }
            '\\' => push_literal(&mut pattern, next(&mut rest)?),
            _ => push_literal(&mut pattern, character),
        }
    }
    braces.is_empty().then(|| pattern + ")$")
}

fn class(rest: &mut &str, is_basic: bool, pattern: &mut String) -> Option<()> {
    let negated =
        rest.strip_prefix(|first| first == '^' || first == '!' && !is_basic).map(|after| *rest = after).is_some();
    pattern.push_str(if negated { "[^/" } else { "[" });
    let member = |rest: &mut &str| match next(rest)? {
        ']' => None,
        '-' if is_basic => None,
        '\\' => next(rest),
        other => Some(other),
    };
    loop {
        let low = member(rest)?;
        push_literal(pattern, low);
        if let Some(after) = rest.strip_prefix('-').filter(|after| !after.starts_with(']')) {
            *rest = after;
            pattern.push('-');
            push_literal(pattern, member(rest)?.max(low));
        }
        if let Some(after) = rest.strip_prefix(']') {
            *rest = after;
            pattern.push(']');
            return Some(());
        }
    }
}

fn next(rest: &mut &str) -> Option<char> {
    let first = rest.chars().next()?;
    *rest = &rest[first.len_utf8()..];
    Some(first)
}

fn push_literal(pattern: &mut String, character: char) {
    let _ = write!(pattern, "\\x{{{:x}}}", character as u32);
}
