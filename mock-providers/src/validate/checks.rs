//! The checks that rules name. The summaries are those of the plugin framework's validators.
//!
//! Invariants: a check that depends on an unknown passes, and no detail quotes a value, which may be sensitive.

use std::rc::Rc;

use planpad_language::diagnostic::Code;
use planpad_language::functions::go::time::{Syntax, Timestamp};
use planpad_language::order::Order;
use planpad_language::provider::Problem;
use planpad_language::value::{Path, Value};

use crate::model::{Member, find};
use crate::object::Object;
use crate::plan::is_written;
use crate::rules::{Names, names};

/// A check on a string also applies to each string of a list.
#[derive(Clone)]
pub enum Check {
    /// A whole number of 64 bits.
    Integer,
    Minimum(i64),
    /// At least the sum of these.
    Covers(Names),
    Among(Names),
    NotEmpty,
    /// A list has an element.
    NotNone,
    Format(Format),
    /// There must be such a block.
    Present,
    /// At most so many blocks.
    Most(usize),
    /// These four and the next relate the member to others of its block. Members that share a line of rules share its
    /// list, which may then name them too.
    ExactlyOne(Names),
    AnyOf(Names),
    Conflicts(Names),
    With(Names),
    /// It cannot be false if all of these are.
    OrTrue(Names),
}

/// A form that a check requires of a string.
#[derive(Clone, Copy)]
pub enum Format {
    Duration,
    Permission,
    Timestamp,
    TlsUrl,
}

impl Check {
    /// From a rule's word, `key` or `key=argument`.
    pub fn named(key: &str, argument: &str) -> Option<Check> {
        Some(match (key, argument) {
            ("integer", "") => Check::Integer,
            ("min", _) => Check::Minimum(argument.parse().ok()?),
            ("covers", _) => Check::Covers(names(argument)),
            ("among", _) => Check::Among(names(argument)),
            ("not-empty", "") => Check::NotEmpty,
            ("not-none", "") => Check::NotNone,
            ("format", "duration") => Check::Format(Format::Duration),
            ("format", "permission") => Check::Format(Format::Permission),
            ("format", "timestamp") => Check::Format(Format::Timestamp),
            ("format", "tls-url") => Check::Format(Format::TlsUrl),
            ("present", "") => Check::Present,
            ("most", _) => Check::Most(argument.parse().ok()?),
            ("exactly-one", _) => Check::ExactlyOne(names(argument)),
            ("any-of", _) => Check::AnyOf(names(argument)),
            ("conflicts", _) => Check::Conflicts(names(argument)),
            ("with", _) => Check::With(names(argument)),
            ("or-true", _) => Check::OrTrue(names(argument)),
            _ => return None,
        })
    }
}

/// What the checks of `member` find in `object`, whose members are `siblings`. Its value is known, and is at `path`.
pub fn problems(member: &Member, siblings: &[Member], object: &Value, path: &Path) -> Vec<Problem> {
    let (name, mut problems) = (&*member.name, Vec::new());
    let Some(value) = object.get(name) else { return problems };
    for check in &member.check_rules.checks {
        let found = check_member(check, name, siblings, object).or_else(|| check_text(check, name, value.as_str()?));
        problems.extend(found.map(|problem| problem.at(path.clone())));
        for (at, element) in value.children().iter().enumerate() {
            let found = element.as_str().and_then(|text| check_text(check, name, text));
            problems.extend(found.map(|problem| problem.at([&path[..], &[value.step_to(at)]].concat())));
        }
    }
    problems
}

/// The error for a type that needs one of the arguments `any_of`, if there are such, and has none.
pub fn lacks_all(any_of: &[Rc<str>], members: &[Member], config: &Value) -> Option<Problem> {
    let is_lacking = !any_of.is_empty() && !any_of.iter().any(|name| is_set(members, config, name));
    let detail = || format!("Set at least one of {}.", listed(any_of, "or"));
    is_lacking.then(|| Problem::error(Code::MissingAttributeConfiguration, detail()))
}

const VALUE: Code = Code::InvalidAttributeValue;
const MATCH: Code = Code::InvalidAttributeValueMatch;
const COMBINATION: Code = Code::InvalidAttributeCombination;

/// The member `name` is known.
fn check_member(check: &Check, name: &str, siblings: &[Member], object: &Value) -> Option<Problem> {
    let value = object.get(name)?;
    let is_given = is_set(siblings, object, name);
    let others: &Names = &match check {
        Check::ExactlyOne(list)
        | Check::AnyOf(list)
        | Check::Conflicts(list)
        | Check::With(list)
        | Check::OrTrue(list) => list.iter().filter(|other| &***other != name).cloned().collect(),
        _ => Names::new(),
    };
    let all_known = |names: &[Rc<str>]| names.iter().all(|name| object.get(name).is_none_or(Value::is_known));
    let set_others: Names = others.iter().filter(|other| is_set(siblings, object, other)).cloned().collect();
    let with_others = |word| {
        let mut names = [&others[..], &[name.into()]].concat();
        names.order();
        listed(&names, word)
    };
    let (code, detail) = match check {
        Check::Integer if value.as_number()?.as_i64().is_none() => {
            (Code::ConfigurationReadError, format!("`{name}` must be a whole number that fits in 64 bits."))
        }
        Check::Minimum(least) if object.integer(name)? < *least => {
            (VALUE, format!("`{name}` must be at least {least}."))
        }
        Check::Covers(parts) if all_known(parts) => {
            let sum = parts.iter().filter_map(|part| object.integer(part)).fold(0, i64::wrapping_add);
            let detail = || format!("`{name}` must be at least the sum of {}.", listed(parts, "and"));
            (VALUE, (object.integer(name)? < sum).then(detail)?)
        }
        Check::Present if !is_given => (Code::InvalidBlock, format!("At least one `{name}` block is required.")),
        Check::Most(most) if value.children().len() > *most => {
            (VALUE, format!("There are {} `{name}` blocks, but at most {most} may be given.", value.children().len()))
        }
        Check::ExactlyOne(_) if all_known(others) && set_others.len() + usize::from(is_given) != 1 => {
            (COMBINATION, format!("Set exactly one of {}.", with_others("or")))
        }
        Check::AnyOf(_) if !is_given && set_others.is_empty() => {
            (COMBINATION, format!("Set at least one of {}.", with_others("or")))
        }
        Check::Conflicts(_) if is_given && all_known(others) && !set_others.is_empty() => {
            (COMBINATION, format!("`{name}` cannot be set together with {}.", listed(&set_others, "or")))
        }
        Check::With(_) if is_given && set_others.len() < others.len() => {
            (COMBINATION, format!("`{name}` needs {} to be set too.", listed(others, "and")))
        }
        Check::NotNone if is_given && value.children().is_empty() => {
            (VALUE, format!("`{name}` needs at least one element."))
        }
        Check::OrTrue(_) if !value.as_bool()? => {
            let all_false = others.iter().all(|other| object.get(other).and_then(Value::as_bool) == Some(false));
            (COMBINATION, all_false.then(|| format!("At least one of {} must be true.", with_others("or")))?)
        }
        _ => return None,
    };
    Some(Problem::error(code, detail))
}

fn check_text(check: &Check, name: &str, text: &str) -> Option<Problem> {
    let (code, wanted) = match check {
        Check::Among(choices) if !choices.iter().any(|choice| &**choice == text) => (MATCH, listed(choices, "or")),
        Check::NotEmpty if text.is_empty() => (Code::InvalidAttributeValueLength, "text that is not empty".into()),
        Check::Format(format) => check_format(*format, text).map(|(code, wanted)| (code, wanted.into()))?,
        _ => return None,
    };
    Some(Problem::error(code, format!("`{name}` takes {wanted}.")))
}

/// The code and what is wanted, if `text` is not of this form.
fn check_format(format: Format, text: &str) -> Option<(Code, &'static str)> {
    match format {
        Format::Duration => {
            let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
            let number = ["ms", "s", "m", "h"].into_iter().find_map(|unit| text.strip_suffix(unit));
            let fits = number.is_some_and(|number| number.splitn(2, '.').all(is_digits));
            (!fits).then_some((MATCH, "a number and then `ms`, `s`, `m` or `h`, such as `30s`"))
        }
        Format::Permission => {
            let fits = (3..=4).contains(&text.len()) && matches!(i64::from_str_radix(text, 8), Ok(0..=0o777));
            (!fits).then_some((Code::InvalidFilePermissionStringValue, "three or four octal digits, up to `0777`"))
        }
        Format::Timestamp => Timestamp::parse(text, Syntax::Lenient)
            .err()
            .map(|_| (Code::InvalidRfc3339StringValue, "a timestamp such as `2030-01-31T12:00:00Z`")),
        Format::TlsUrl => match text.split_once("://").filter(|(_, rest)| !rest.is_empty() && !rest.starts_with('/')) {
            None => Some((Code::InvalidUrl, "a URL with a host, such as `https://example.com`")),
            Some((scheme, _)) if ["https", "tls"].iter().any(|known| scheme.eq_ignore_ascii_case(known)) => None,
            Some(_) => Some((Code::InvalidUrlScheme, "a URL that starts with `https://` or `tls://`")),
        },
    }
}

/// An unknown counts as set, and no blocks as unset.
fn is_set(members: &[Member], object: &Value, name: &str) -> bool {
    find(members, name).zip(object.get(name)).is_some_and(|(member, value)| is_written(member, value))
}

/// "`a`, `b` or `c`"
pub fn listed(names: &[Rc<str>], word: &str) -> String {
    match names {
        [first @ .., last] if !first.is_empty() => format!("`{}` {word} `{last}`", first.join("`, `")),
        _ => format!("`{}`", names.concat()),
    }
}
