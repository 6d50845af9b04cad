//! Regular expressions. One search takes time linear in the text, whatever the pattern.

use std::cell::RefCell;
use std::rc::Rc;

use regex_automata::Input;
use regex_automata::nfa::thompson::Compiler;
use regex_automata::nfa::thompson::pikevm::{Cache, PikeVM};
use regex_automata::util::captures::Captures;
use rustc_hash::FxHashMap;

use super::go::pattern::{self, GROUP_DEPTH, PatternError};
use super::support::{check_bytes, check_nodes, failure, invalid, shown};
use super::{CallError, Host, Result};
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
        text: &str,
    ) -> Value as match_type {
        let (regex, _) = typed(pattern)?;
        let found = regex.search(text, 0, host)?;
        found.map(|found| regex.value(&found, text)).ok_or_else(|| failure("the pattern matches no part of the string"))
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
        text: &str,
    ) -> Value as matches_type {
        let (regex, ty) = typed(pattern)?;
        let mut matches = Vec::new();
        regex.each_match(text, host, &mut |found| {
            matches.push(regex.value(found, text));
            check_nodes(matches.len() * (1 + regex.names.len()))
        })?;
        Ok(Value::list(ty, matches))
    }
}

pub fn replace_matches(text: &str, pattern: &str, replacement: &str, host: &mut dyn Host) -> Result<String> {
    let regex = Regex::get(pattern)?.map_err(failure)?;
    let parts = replacement_parts(replacement, &regex.names);
    let (mut out, mut copied, mut work) = (String::new(), 0, 0);
    regex.each_match(text, host, &mut |found| {
        let whole = found.get_group(0).map_or(0..0, |span| span.range());
        out.push_str(&text[std::mem::replace(&mut copied, whole.end)..whole.start]);
        work += parts.len();
        for (literal, groups) in &parts {
            out.push_str(literal);
            out.push_str(groups.iter().find_map(|&group| found.get_group(group)).map_or("", |span| &text[span]));
            check_bytes(out.len().max(work))?;
        }
        Ok(())
    })?;
    host.charge(work / 4)?;
    Ok(out + &text[copied..])
}

pub struct Regex {
    matcher: PikeVM,
    scratch: RefCell<Cache>,
    names: Vec<String>,
}

impl Regex {
    /// The outer error is a limit. The inner one says why the pattern is not valid.
    pub fn get(pattern: &str) -> Result<Result<Rc<Regex>, String>> {
        thread_local! {
            static RECENT: RefCell<FxHashMap<Box<str>, Rc<Regex>>> = RefCell::default();
        }
        if let Some(regex) = RECENT.with_borrow(|recent| recent.get(pattern).cloned()) {
            return Ok(Ok(regex));
        }
        let too_large = || CallError::Limit(format!("regular expressions that take {} MB", PROGRAM_BYTES >> 20));
        if pattern.len() > PROGRAM_BYTES / 32 || pattern.matches(r"\p").chain(pattern.matches(r"\P")).count() > 512 {
            return Err(too_large());
        }
        let parsed = match pattern::parse(pattern) {
            Ok(parsed) => parsed,
            Err(PatternError::Invalid(why)) => {
                return Ok(Err(format!("the pattern {} is not valid: {why}", shown(pattern))));
            }
            Err(PatternError::TooDeep) => {
                return Err(CallError::Limit(format!("regular expressions nested {GROUP_DEPTH} levels deep")));
            }
        };
        let config = regex_automata::nfa::thompson::Config::new().nfa_size_limit(Some(PROGRAM_BYTES));
        let program = Compiler::new().configure(config).build_from_hir(&parsed.tree).map_err(|_| too_large())?;
        // The matcher keeps two tables with both ends of every group for every state.
        let tables = program.states().len().saturating_mul(32 * (1 + parsed.names.len()));
        if tables > 2 * PROGRAM_BYTES {
            return Err(too_large());
        }
        let matcher = PikeVM::new_from_nfa(program).map_err(|_| too_large())?;
        let regex = Rc::new(Regex { scratch: RefCell::new(matcher.create_cache()), matcher, names: parsed.names });
        RECENT.with_borrow_mut(|recent| {
            let states: usize = recent.values().map(|regex| regex.size() * (1 + regex.names.len())).sum();
            if recent.len() == RECENT_PATTERNS || states > PROGRAM_BYTES / 32 {
                recent.clear();
            }
            recent.insert(pattern.into(), regex.clone());
        });
        Ok(Ok(regex))
    }

    /// The first match that starts at `from` or later.
    pub fn search(&self, text: &str, from: usize, host: &mut dyn Host) -> Result<Option<Captures>> {
        if from == 0 {
            // Few states are live at once, except where a pattern repeats a lot.
            host.charge(self.size() / 16 + (text.len() / 4).saturating_mul(1 + self.size() / 256))?;
        }
        let mut found = self.matcher.create_captures();
        self.matcher.search(&mut self.scratch.borrow_mut(), &Input::new(text).range(from..), &mut found);
        Ok(found.is_match().then_some(found))
    }

    /// Matches do not overlap, and an empty one right after another does not count.
    fn each_match(
        &self,
        text: &str,
        host: &mut dyn Host,
        visit: &mut dyn FnMut(&Captures) -> Result<()>,
    ) -> Result<()> {
        let (mut from, mut previous_end) = (0, None);
        while from <= text.len()
            && let Some(found) = self.search(text, from, host)?
            && let Some(span) = found.get_group(0)
        {
            host.charge(2)?;
            if previous_end.replace(span.end) != Some(span.end) {
                visit(&found)?;
            }
            from =
                span.end + if span.is_empty() { text[span.end..].chars().next().map_or(1, char::len_utf8) } else { 0 };
        }
        Ok(())
    }

    fn value(&self, found: &Captures, text: &str) -> Value {
        let group = |index| found.get_group(index).map_or(Value::null(Type::String), |span| Value::string(&text[span]));
        let groups = (1..=self.names.len()).map(group);
        match self.names.first() {
            None => group(0),
            Some(name) if name.is_empty() => Value::tuple(groups.collect()),
            Some(_) => Value::object(self.names.iter().map(String::as_str).zip(groups)),
        }
    }

    fn size(&self) -> usize {
        self.matcher.get_nfa().states().len()
    }
}

const PROGRAM_BYTES: usize = 16 << 20;
const RECENT_PATTERNS: usize = 128;

fn typed(pattern: &str) -> Result<(Rc<Regex>, Type)> {
    let regex = Regex::get(pattern)?.map_err(|why| invalid(0, why))?;
    let ty = match regex.names.iter().filter(|name| !name.is_empty()).count() {
        _ if regex.names.is_empty() => Type::String,
        0 => Type::tuple(vec![Type::String; regex.names.len()]),
        named if named == regex.names.len() => Type::object(regex.names.iter().map(|it| (it.as_str(), Type::String))),
        _ => return Err(invalid(0, "either all groups have names or none has; `(?:…)` groups without capturing")),
    };
    Ok((regex, ty))
}

fn match_type(arguments: &[Value]) -> Result<Type> {
    arguments[0].as_str().map_or(Ok(Type::Dynamic), |pattern| Ok(typed(pattern)?.1))
}

fn matches_type(arguments: &[Value]) -> Result<Type> {
    match_type(arguments).map(Type::list)
}

/// Literal texts, each followed by the groups that a reference names. `$1x` names the group `1x`, as in Go.
fn replacement_parts<'a>(mut rest: &'a str, names: &[String]) -> Vec<(&'a str, Vec<usize>)> {
    let mut parts = Vec::new();
    while let Some(dollar) = rest.find('$') {
        let after = &rest[dollar + 1..];
        let inside = after.strip_prefix('{').unwrap_or(after);
        let (name, tail) =
            inside.split_at(inside.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(inside.len()));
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
