//! A pattern that a provider holds a name or an id to.
//!
//! Invariant: it is compiled on first use, so a type costs nothing for the arguments that are left out.

use std::cell::OnceCell;

use planpad_language::functions::go::matcher::Matcher;
use planpad_language::functions::go::pattern;

/// A regular expression that a string must satisfy. It is compiled when first used.
pub struct Shape {
    pattern: String,
    /// The text must not match it.
    pub is_refusal: bool,
    /// What it asks for, to follow "must".
    pub wanted: String,
    matcher: OnceCell<Option<Matcher>>,
}

impl Shape {
    /// From a pattern, a space and what it asks for. The whole text must match, or after a leading `!` must not.
    pub fn new(rule: &str) -> Shape {
        let (pattern, wanted) = rule.split_once(' ').unwrap_or((rule, ""));
        let refused = pattern.strip_prefix('!');
        Shape::anywhere(&format!("^(?:{})$", refused.unwrap_or(pattern)), refused.is_some(), Some(wanted))
    }

    /// A pattern that is searched for anywhere in the text. With no words for what it asks for, it is quoted.
    pub fn anywhere(pattern: &str, is_refusal: bool, wanted: Option<&str>) -> Shape {
        let quoted = || format!("{}match the pattern `{pattern}`", if is_refusal { "not " } else { "" });
        let wanted = wanted.map_or_else(quoted, str::to_owned);
        Shape { pattern: pattern.to_owned(), is_refusal, wanted, matcher: OnceCell::new() }
    }

    /// `None` if the pattern is faulty, or the text too long to search.
    pub fn fits(&self, text: &str) -> Option<bool> {
        let compile = || Matcher::new(&pattern::parse(&self.pattern).ok()?.tree).ok();
        let is_match = self.matcher.get_or_init(compile).as_ref()?.search(text).ok()?.advance().ok()?;
        Some(is_match != self.is_refusal)
    }
}
