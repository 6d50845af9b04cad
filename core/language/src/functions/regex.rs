//! Regular expressions. Finding every match takes time linear in the text, whatever the pattern.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::go::matcher::{MEMORY_BYTES, Matcher, Search, TooCostly};
use super::go::pattern::{self, GROUP_DEPTH, PatternError};
use super::support::{any_list, check_bytes, check_nodes, count_bytes, failure, invalid, shown};
use super::{CallError, Host, Result};
use crate::limits::cost;
use crate::value::{Type, Value};

crate::functions! {
    /// Finds the first match of a pattern in RE2 syntax. No match is an error, so `can(regex(…))` is a test.
    ///
    /// The result is the matched text, a list if the pattern has groups, or an object if the groups have names.
    /// In a quoted string each backslash must be doubled.
    ///
    /// ```tofu
    /// > regex("\\d+", "port 8080")
    /// "8080"
    /// > regex("^v(?P<major>\\d+)\\.(?P<minor>\\d+)", "v1.11.5")
    /// {
    ///   "major" = "1"
    ///   "minor" = "11"
    /// }
    /// ```
    fn regex[host](
        /// The pattern, without slashes around it.
        pattern: &str,
        /// The string to search.
        text: &Value [unknown] as Type::String,
    ) -> Value {
        let (regex, ty) = typed(Regex::get(pattern, host)?)?;
        let Some(text) = text.as_str() else { return Ok(Value::unknown(ty)) };
        let mut search = regex.matcher.search(text)?;
        if !advance(&mut search, host)? {
            return Err(failure("the pattern matches no part of the string"));
        }
        Ok(regex.value(&search, text))
    }

    /// Lists every match of a pattern, each in the form that `regex` gives. No match gives an empty list.
    ///
    /// ```tofu
    /// > regexall("[a-z]+", "10gb, 2tb")
    /// tolist([
    ///   "gb",
    ///   "tb",
    /// ])
    /// ```
    fn regexall[host](
        /// The pattern, in RE2 syntax.
        pattern: &str,
        /// The string to search.
        text: &Value [unknown] as Type::String,
    ) -> Value [builds] as matches_type {
        let (regex, ty) = typed(Regex::get(pattern, host)?)?;
        let Some(text) = text.as_str() else { return Ok(Value::unknown(Type::list(ty))) };
        let (mut search, mut matches) = (regex.matcher.search(text)?, Vec::new());
        while advance(&mut search, host)? {
            matches.push(regex.value(&search, text));
            check_nodes(matches.len() * (1 + regex.names.len()))?;
        }
        Ok(Value::list(ty, matches))
    }
}

/// Replaces every match of `pattern`. `replacement` may refer to capture groups, as in `$1`.
pub fn replace_matches(text: &str, pattern: &str, replacement: &str, host: &mut dyn Host) -> Result<String> {
    let regex = Regex::get(pattern, host)?.map_err(failure)?;
    let parts = replacement_parts(replacement, &regex.names);
    let (mut search, mut out, mut copied) = (regex.matcher.search(text)?, String::new(), 0);
    while advance(&mut search, host)? {
        let whole = search.group(0).unwrap_or_default();
        out.push_str(&text[std::mem::replace(&mut copied, whole.end)..whole.start]);
        for (literal, groups) in &parts {
            search.moves += groups.len().max(1);
            out.push_str(literal);
            out.push_str(groups.iter().find_map(|&group| search.group(group)).map_or("", |range| &text[range]));
            check_bytes(out.len())?;
        }
    }
    Ok(out + &text[copied..])
}

/// Each `$name` in `replacement` is held against the name of each group of `pattern`.
pub fn cost_of_references(pattern: &str, replacement: &str) -> usize {
    count_bytes(replacement, b"$").saturating_mul(count_bytes(pattern, b"(")) / MOVES_PER_FUEL
}

/// A compiled regular expression with the names of its groups.
pub struct Regex {
    matcher: Matcher,
    names: Vec<String>,
    /// The fuel that compiling it takes, besides that for its text.
    cost: usize,
}

impl Regex {
    /// The outer error is a limit. The inner one says why the pattern is not valid.
    pub fn get(pattern: &str, host: &mut dyn Host) -> Result<Result<Rc<Regex>, String>> {
        let regex = Regex::cached(pattern)?;
        // The charge is the same whether or not an earlier run left the pattern in the cache, which holds no invalid one.
        let (states, of_states) = regex.as_ref().map_or((0, 0), |regex| (regex.matcher.size(), regex.cost));
        let is_compiled = regex.is_ok() && host.has_used(pattern);
        let compiling = if is_compiled { 0 } else { COMPILING + COMPILING_BYTE * pattern.len() + of_states };
        host.charge(compiling + states / MOVES_PER_FUEL)?;
        Ok(regex)
    }

    /// Whether the pattern matches anywhere in `text`. The search is charged to `host`.
    pub fn is_match(&self, text: &str, host: &mut dyn Host) -> Result<bool> {
        advance(&mut self.matcher.search(text)?, host)
    }

    fn cached(pattern: &str) -> Result<Result<Rc<Regex>, String>> {
        thread_local! {
            static RECENT: RefCell<FxHashMap<Box<str>, Rc<Regex>>> = RefCell::default();
        }
        RECENT.with_borrow_mut(|recent| {
            if let Some(regex) = recent.get(pattern) {
                return Ok(Ok(regex.clone()));
            }
            let compiled = Regex::compile(pattern)?;
            let states: usize = recent.values().map(|regex| regex.matcher.size()).sum();
            if recent.len() == RECENT_PATTERNS || states > RECENT_STATES {
                recent.clear();
            }
            recent.extend(compiled.iter().map(|regex| (pattern.into(), regex.clone())));
            Ok(compiled)
        })
    }

    fn compile(pattern: &str) -> Result<Result<Rc<Regex>, String>> {
        // The tree takes about this many bytes for a character, and for a Unicode class.
        let classes = pattern.matches(r"\p").chain(pattern.matches(r"\P")).count();
        if pattern.len().saturating_mul(128).max(classes.saturating_mul(8192)) > MEMORY_BYTES {
            return Err(TooCostly.into());
        }
        match pattern::parse(pattern) {
            Ok(parsed) => {
                let matcher = Matcher::new(&parsed.tree)?;
                let cost =
                    COMPILING_STATE * matcher.size() + COMPILING_CLASS * classes + parsed.folded / MOVES_PER_FUEL;
                Ok(Ok(Rc::new(Regex { matcher, names: parsed.names, cost })))
            }
            Err(PatternError::Invalid(why)) => Ok(Err(format!("the pattern {} is not valid: {why}", shown(pattern)))),
            Err(PatternError::TooLarge) => Err(TooCostly.into()),
            Err(PatternError::TooDeep) => {
                Err(CallError::Limit(format!("regular expressions nested {GROUP_DEPTH} levels deep")))
            }
        }
    }

    fn value(&self, search: &Search, text: &str) -> Value {
        let group =
            |number| search.group(number).map_or(Value::null(Type::String), |range| Value::string(&text[range]));
        let groups = (1..=self.names.len()).map(group);
        match self.names.first() {
            None => group(0),
            Some(name) if name.is_empty() => Value::tuple(groups.collect()),
            Some(_) => Value::object(self.names.iter().map(String::as_str).zip(groups)),
        }
    }
}

impl From<TooCostly> for CallError {
    fn from(_: TooCostly) -> CallError {
        CallError::Limit(format!("regular expressions that need {} MB or a whole run's work", MEMORY_BYTES >> 20))
    }
}

pub const RECENT_PATTERNS: usize = 128;
const RECENT_STATES: usize = 500_000;
/// The fuel to compile any pattern, and then for each of its bytes, its states and its Unicode classes.
const COMPILING: usize = 200;
const COMPILING_BYTE: usize = 8;
const COMPILING_STATE: usize = 12;
const COMPILING_CLASS: usize = 3_000;
/// A move of the matcher costs much less than evaluating an expression.
const MOVES_PER_FUEL: usize = 8;

fn advance(search: &mut Search, host: &mut dyn Host) -> Result<bool> {
    let found = search.advance()?;
    host.charge(cost::ITERATION + std::mem::take(&mut search.moves) / MOVES_PER_FUEL)?;
    Ok(found)
}

fn typed(compiled: Result<Rc<Regex>, String>) -> Result<(Rc<Regex>, Type)> {
    let regex = compiled.map_err(|why| invalid(0, why))?;
    let ty = match regex.names.iter().filter(|name| !name.is_empty()).count() {
        _ if regex.names.is_empty() => Type::String,
        0 => Type::tuple(vec![Type::String; regex.names.len()]),
        named if named == regex.names.len() => {
            Type::object(regex.names.iter().map(|name| (name.as_str(), Type::String)))
        }
        _ => return Err(invalid(0, "either all groups have names or none has; `(?:…)` groups without capturing")),
    };
    Ok((regex, ty))
}

fn matches_type(_: &[Value]) -> Result<Type> {
    Ok(any_list())
}

/// Literal texts, each followed by the groups that a reference names. `$1x` names the group `1x`, as in Go.
fn replacement_parts<'a>(mut rest: &'a str, names: &[String]) -> Vec<(&'a str, Vec<usize>)> {
    let mut parts = Vec::new();
    while let Some(dollar) = rest.find('$') {
        let after = &rest[dollar + 1..];
        let inside = after.strip_prefix('{').unwrap_or(after);
        let (name, tail) = inside.split_at(
            inside.find(|character: char| !character.is_alphanumeric() && character != '_').unwrap_or(inside.len()),
        );
        let tail = if inside.len() < after.len() { tail.strip_prefix('}') } else { Some(tail) };
        let Some(tail) = tail.filter(|_| !name.is_empty()) else {
            parts.push((&rest[..=dollar], Vec::new()));
            rest = after.strip_prefix('$').unwrap_or(after);
            continue;
        };
        let groups = match name.parse::<usize>() {
            Ok(number) if name == "0" || !name.starts_with('0') => vec![number.min(names.len() + 1)],
            _ => (1..=names.len()).filter(|group| names[group - 1] == name).collect(),
        };
        parts.push((&rest[..dollar], groups));
        rest = tail;
    }
    parts.push((rest, Vec::new()));
    parts
}
