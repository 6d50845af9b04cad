//! Checks a configuration against a table. The summaries are those of the plugin framework and its validators.
//!
//! Invariants: a check that depends on an unknown passes, and no detail quotes a value, which may be sensitive.

use std::rc::Rc;

use planpad_language::diagnostic::Code;
use planpad_language::functions::go::time::{Syntax, Timestamp};
use planpad_language::provider::Problem;
use planpad_language::schema::{Attribute, Block};
use planpad_language::value::{Path, PathStep, Value};

use crate::object::Object;
use crate::table::{Check, Format, Rule, Table};

pub fn validate(table: &Table, config: &Value) -> Vec<Problem> {
    let (block, mut problems) = (&table.schema.block, Vec::new());
    if !table.any_of.is_empty() && !table.any_of.iter().any(|name| is_set(block, config, name)) {
        let detail = format!("Set at least one of {}.", listed(&table.any_of, "or"));
        problems.push(Problem::error(Code::MissingAttributeConfiguration, detail));
    }
    check_object(block, &table.rules, config, &Path::new(), &mut problems);
    if table.deprecated {
        problems.push(Problem::warning(Code::Deprecated, "The provider's authors advise against this type."));
    }
    problems
}

const VALUE: Code = Code::InvalidAttributeValue;
const MATCH: Code = Code::InvalidAttributeValueMatch;
const COMBINATION: Code = Code::InvalidAttributeCombination;

fn check_object(block: &Block, rules: &[Rule], object: &Value, path: &Path, problems: &mut Vec<Problem>) {
    for rule in rules {
        let Some(value) = object.get(&rule.name) else { continue };
        let place = |step: Option<PathStep>| {
            path.iter().cloned().chain([PathStep::Attribute(rule.name.clone())]).chain(step).collect::<Path>()
        };
        let flagged = block.attribute(&rule.name).and_then(|attribute| check_flags(attribute, value));
        problems.extend(flagged.map(|problem| problem.at(place(None))));
        if !value.is_known() {
            continue;
        }
        for check in &rule.checks {
            let found = check_member(check, &rule.name, block, object);
            let found = found.or_else(|| check_text(check, &rule.name, value.as_str()?));
            problems.extend(found.map(|problem| problem.at(place(None))));
            for (at, element) in value.children().iter().enumerate() {
                let found = element.as_str().and_then(|text| check_text(check, &rule.name, text));
                problems.extend(found.map(|problem| problem.at(place(Some(value.step_to(at))))));
            }
        }
        if let Some(nested) = block.block(&rule.name) {
            for (at, inner) in nested.nesting.objects(value).iter().enumerate() {
                let step = (!nested.nesting.is_single()).then(|| value.step_to(at));
                check_object(&nested.block, &rule.inner, inner, &place(step), problems);
            }
        }
    }
}

fn check_flags(attribute: &Attribute, value: &Value) -> Option<Problem> {
    let name = &attribute.name;
    if value.is_null() {
        let missing = Code::MissingConfigurationForRequiredAttribute;
        attribute.required.then(|| Problem::error(missing, format!("`{name}` is required, so it cannot be null.")))
    } else if !attribute.optional && !attribute.required {
        let detail = format!("The provider decides the value of `{name}`. Remove this argument.");
        Some(Problem::error(Code::InvalidConfigurationForReadOnlyAttribute, detail))
    } else if attribute.deprecated && value.is_known() {
        Some(Problem::warning(Code::AttributeDeprecated, format!("The provider's authors advise against `{name}`.")))
    } else {
        None
    }
}

/// The member `name` is known.
fn check_member(check: &Check, name: &str, block: &Block, object: &Value) -> Option<Problem> {
    let value = object.get(name)?;
    let own = is_set(block, object, name);
    let all_known = |names: &[Rc<str>]| names.iter().all(|name| object.get(name).is_none_or(Value::is_known));
    let set_among =
        |names: &[Rc<str>]| names.iter().filter(|name| is_set(block, object, name)).cloned().collect::<Vec<_>>();
    let with_own = |others: &[Rc<str>], word| {
        let mut names = [others, &[name.into()]].concat();
        names.sort();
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
        Check::Present if !own => (Code::InvalidBlock, format!("At least one `{name}` block is required.")),
        Check::Most(most) if value.children().len() > *most => {
            (VALUE, format!("There are {} `{name}` blocks, but at most {most} may be given.", value.children().len()))
        }
        Check::ExactlyOne(others) if all_known(others) && set_among(others).len() + usize::from(own) != 1 => {
            (COMBINATION, format!("Set exactly one of {}.", with_own(others, "or")))
        }
        Check::AnyOf(others) if !own && set_among(others).is_empty() => {
            (COMBINATION, format!("Set at least one of {}.", with_own(others, "or")))
        }
        Check::Conflicts(others) if own && all_known(others) && !set_among(others).is_empty() => {
            (COMBINATION, format!("`{name}` cannot be set together with {}.", listed(&set_among(others), "or")))
        }
        Check::With(others) if own && set_among(others).len() < others.len() => {
            (COMBINATION, format!("`{name}` needs {} to be set too.", listed(others, "and")))
        }
        Check::NotNone if own && value.children().is_empty() => {
            (VALUE, format!("`{name}` needs at least one element."))
        }
        Check::OrTrue(others) if !value.as_bool()? => {
            let all_false = others.iter().all(|other| object.get(other).and_then(Value::as_bool) == Some(false));
            (COMBINATION, all_false.then(|| format!("At least one of {} must be true.", with_own(others, "or")))?)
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
fn is_set(block: &Block, object: &Value, name: &str) -> bool {
    let Some(value) = object.get(name).filter(|value| !value.is_null()) else { return false };
    !value.is_known() || block.block(name).is_none_or(|nested| !nested.nesting.objects(value).is_empty())
}

/// "`a`, `b` or `c`"
fn listed(names: &[Rc<str>], word: &str) -> String {
    match names {
        [first @ .., last] if !first.is_empty() => format!("`{}` {word} `{last}`", first.join("`, `")),
        _ => format!("`{}`", names.concat()),
    }
}
