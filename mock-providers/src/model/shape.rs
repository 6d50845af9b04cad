//! A pattern that a provider holds a name or an id to.
//!
//! Invariant: it is compiled on first use, so a type costs nothing for the arguments that are left out.

use std::cell::OnceCell;

use planpad_language::functions::go::matcher::Matcher;
use planpad_language::functions::go::pattern;

/// A regular expression that a string must satisfy. It is compiled when first used.
pub struct Shape {
    /// The whole text must match it, or with a leading `!` must not.
    pattern: String,
    /// What it asks for, to follow "must".
    pub wanted: String,
    matcher: OnceCell<Option<Matcher>>,
}

impl Shape {
    /// From a pattern, a space and what it asks for.
    pub fn new(rule: &str) -> Shape {
        let (pattern, wanted) = rule.split_once(' ').unwrap_or((rule, ""));
        Shape { pattern: pattern.to_owned(), wanted: wanted.to_owned(), matcher: OnceCell::new() }
    }

    /// `None` if the pattern is faulty, or the text too long to search.
    pub fn fits(&self, text: &str) -> Option<bool> {
        let refused = self.pattern.strip_prefix('!');
        let compile =
            || Matcher::new(&pattern::parse(&format!("^(?:{})$", refused.unwrap_or(&self.pattern))).ok()?.tree).ok();
        let is_match = self.matcher.get_or_init(compile).as_ref()?.search(text).ok()?.advance().ok()?;
        Some(is_match != refused.is_some())
    }
}
