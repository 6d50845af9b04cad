//! The checks that a provider makes on a block that fits its schema.
//!
//! Invariant: what is unknown passes, and a sensitive attribute's value is never quoted.

mod checks;
pub mod measured;

use std::borrow::Cow;

use planpad_language::address::Mode;
use planpad_language::diagnostic::{Code, Headline};
use planpad_language::provider::Problem;
use planpad_language::value::{Path, PathStep, Value, json, quote};

pub use self::checks::Check;
use self::measured::{Said, Scope, ValueCheck};
use crate::model::meaning::Format;
use crate::model::{Kind, Member, find};
use crate::plan::is_written;
use crate::table::{Relation, RelationKind, Wording};

/// The errors and warnings for `config`.
pub fn problems(kind: &Kind, config: &Value) -> Vec<Problem> {
    let mut check = Validator { sdk: kind.sdk, trail: Vec::new(), scopes: Vec::new(), found: Vec::new() };
    if kind.deprecated {
        let headline = if kind.sdk { Code::DeprecatedResource } else { Code::Deprecated };
        check.found.push(Problem::warning(headline, format!("The provider means to remove `{}`.", kind.name)));
    }
    let is_added_by_sdk = |id: &Member| kind.sdk && kind.mode == Mode::Managed && id.computed && id.configurable;
    if find(&kind.members, "id").is_some_and(is_added_by_sdk) && config.get("id").is_some_and(|id| !id.is_null()) {
        let problem = Problem::error(Code::InvalidOrUnknownKey, "The cloud chooses `id`, so it cannot be set.");
        check.found.push(problem.at_attribute("id"));
    }
    check.found.extend(checks::lacks_all(&kind.check_rules.any_of, &kind.members, config));
    check.found.extend(kind.check_rules.combinations.iter().filter_map(|rule| rule.of_type((&kind.members, config))));
    check.object(&kind.members, config);
    kind.relations.iter().for_each(|relation| check.relation(&kind.members, relation, config));
    check.found
}

/// Whether the provider would let `member` have this string or number, or each of these elements.
pub fn accepts(member: &Member, value: &Value) -> bool {
    let mut check = Validator { sdk: true, trail: Vec::new(), scopes: Vec::new(), found: Vec::new() };
    check.value(member, value);
    !check.found.iter().any(Problem::is_error)
}

/// A string that the real provider was seen to accept for `member`, where a plain word would not do.
pub fn example(member: &Member) -> Option<&str> {
    member.check_rules.measured.value.as_ref()?.example.as_deref()
}

struct Validator<'a> {
    sdk: bool,
    /// Each value on the way down, and the position of the next in it.
    trail: Vec<(&'a Value, usize)>,
    /// The objects among them.
    scopes: Vec<Scope<'a>>,
    found: Vec<Problem>,
}

impl<'a> Validator<'a> {
    fn object(&mut self, members: &'a [Member], object: &'a Value) {
        self.scopes.push((members, object));
        for (at, (member, value)) in members.iter().zip(object.children()).enumerate() {
            self.trail.push((object, at));
            let is_done = self.combinations(member, value);
            if is_written(member, value) && !is_done {
                self.member(member, value);
            } else if member.required && !is_done {
                let headline = if self.sdk {
                    Code::MissingRequiredArgument
                } else {
                    Code::MissingConfigurationForRequiredAttribute
                };
                self.refuse(headline, format!("`{}` is required, so it cannot be null.", member.name));
            }
            if !member.check_rules.checks.is_empty() && value.is_known() {
                self.found.extend(checks::problems(member, members, object, &self.path()));
            }
            self.trail.pop();
        }
        self.scopes.pop();
    }

    /// Whether the provider stops there: the SDK says nothing more of a member once one of these rules fails.
    fn combinations(&mut self, member: &Member, value: &Value) -> bool {
        for combination in &member.check_rules.measured.combinations {
            let own_state = match value {
                _ if !value.is_known() || self.sdk && !value.is_wholly_known() => State::Unknown,
                _ if is_written(member, value) => State::Set,
                _ => State::Unset,
            };
            let Some(scope) = self.scopes.iter().rev().nth(combination.depth) else { continue };
            let Some(problem) = combination.of_member(self.sdk, value, own_state, *scope) else { continue };
            let is_last = self.sdk && problem.is_error();
            self.found.push(problem.at(self.path()));
            if is_last {
                return true;
            }
        }
        false
    }

    fn member(&mut self, member: &'a Member, value: &'a Value) {
        if !member.configurable {
            let headline = if self.sdk {
                Code::ValueForUnconfigurableAttribute
            } else {
                Code::InvalidConfigurationForReadOnlyAttribute
            };
            return self.refuse(headline, format!("The provider decides `{}`, so it cannot be set.", member.name));
        }
        // The SDK puts off every check of a block or a list until all of it is known.
        if !value.is_known() || self.sdk && !value.is_wholly_known() {
            return;
        }
        if member.facts.deprecated {
            let headline = match (self.sdk, member.is_block) {
                (true, _) => Code::ArgumentIsDeprecated,
                (false, true) => Code::BlockDeprecated,
                (false, false) => Code::AttributeDeprecated,
            };
            let detail =
                format!("The provider means to remove `{}`. Its documentation names what to use.", member.name);
            self.found.push(Problem::warning(headline, detail).at(self.path()));
        }
        self.value(member, value);
    }

    fn value(&mut self, member: &'a Member, value: &'a Value) {
        match member.nesting {
            Some(nesting) if nesting.is_single() => self.object(&member.inner, value),
            None if !member.ty.is_collection() => self.plain(member, value),
            nesting => {
                for (at, element) in value.children().iter().enumerate() {
                    self.trail.push((value, at));
                    match nesting {
                        Some(_) => self.object(&member.inner, element),
                        None if value.as_mapping().is_some() => self.entry(member, &value.key_at(at), element),
                        None => self.plain(member, element),
                    }
                    self.trail.pop();
                }
            }
        }
    }

    fn entry(&mut self, member: &Member, key: &Value, element: &Value) {
        let measured = &member.check_rules.measured;
        // What a table lists for a map is its keys.
        self.declared(member, if member.facts.allowed.is_some() { key } else { element });
        // The SDK checks a map as a whole, and so blames no entry.
        let entry = if self.sdk { self.trail.pop() } else { None };
        for (check, value, is_key) in [(&measured.key, key, true), (&measured.value, element, false)] {
            let Some((check, text)) = check.as_ref().and_then(|check| Some((check, text_of(value)?))) else { continue };
            if !check.is_content_with(&text) {
                self.complain(member, check, &text, key.as_str().unwrap_or_default(), is_key);
            }
        }
        self.trail.extend(entry);
    }

    fn plain(&mut self, member: &Member, value: &Value) {
        let Some(check) = &member.check_rules.measured.value else { return self.declared(member, value) };
        let Some(text) = text_of(value) else { return };
        if check.is_content_with(&text) {
            return self.written(member, value);
        }
        // A table's lists and ranges come first, since their errors have codes of their own.
        let before = self.found.len();
        self.declared(member, value);
        if self.found.len() == before {
            self.complain(member, check, &text, "", false);
        }
    }

    fn complain(&mut self, member: &Member, check: &ValueCheck, text: &str, key: &str, is_key: bool) {
        let is_secret = member.sensitive || member.write_only;
        let said = Said { name: &member.name, path: self.flat_path(), key, is_key, is_secret };
        let path = self.path();
        self.found.extend(check.problems(text, &said).into_iter().map(|problem| problem.at(path.clone())));
    }

    /// The checks of the table and of the written rules.
    fn declared(&mut self, member: &Member, value: &Value) {
        self.tabled(member, value);
        self.written(member, value);
    }

    fn tabled(&mut self, member: &Member, value: &Value) {
        // Many checks let `""` through, and the tables do not say which.
        let is_let_through = value.as_str() == Some("") && !member.check_rules.measured.is_listed;
        if value.is_null() || !value.is_known() || is_let_through || member.sensitive {
            return;
        }
        if let Some(allowed) = member.facts.allowed.as_ref().filter(|allowed| !allowed.permits(value)) {
            let choices: Vec<_> =
                allowed.values.iter().map(if allowed.is_bare { bare } else { json::to_text }).collect();
            let usual = |name: &str| Code::ValueNotAllowed.with(&[&name, &choices.join(" "), &bare(value)]);
            let headline = match allowed.wording {
                Wording::Path => usual(&self.flat_path()),
                Wording::Name => usual(&member.name),
                Wording::Match => Code::InvalidAttributeValueMatch.into(),
                Wording::Enum => Code::InvalidStringEnumValue.into(),
            };
            self.refuse(headline, format!("`{}` takes one of `{}`.", member.name, choices.join("`, `")));
        }
        if let Some(number) = value.as_number() {
            self.range(member, value, |bound| bound.as_number().map(|bound| number.compare(bound)));
        }
    }

    fn written(&mut self, member: &Member, value: &Value) {
        if value.as_str().is_none_or(str::is_empty) || member.sensitive {
            return;
        }
        // A measured check knows the form better, but probes rarely hit on a name that is reserved.
        let is_measured = member.check_rules.measured.value.as_ref().is_some_and(|check| check.is_sure());
        let mut shapes = member.check_rules.shapes.iter().filter(|shape| !is_measured || shape.is_refusal);
        if let Some(shape) = shapes.find(|shape| value.as_str().and_then(|text| shape.fits(text)) == Some(false)) {
            let headline = match self.sdk {
                true => Code::ValueOfWrongShape.with(&[&self.flat_path()]),
                false => Code::InvalidAttributeValue.into(),
            };
            self.refuse(headline, format!("`{}` must {}.", member.name, shape.wanted));
        }
        if let Some((format, text)) = member.check_rules.format.filter(|_| !is_measured).zip(value.as_str())
            && format.complaint("", text).is_some()
            && let Some((headline, detail)) = format.complaint(&self.flat_path(), text)
        {
            match format {
                _ if self.sdk => self.refuse(Code::ProviderMessage.with(&[&headline]), detail.to_owned()),
                Format::Network => self.refuse(Code::InvalidAttributeValue, detail.to_owned()),
                // The framework words these in many ways.
                _ => {}
            }
        }
    }

    fn range(&mut self, member: &Member, value: &Value, compare: impl Fn(&Value) -> Option<std::cmp::Ordering>) {
        let (least, most) = &member.facts.range;
        let is_low = least.as_ref().and_then(&compare).is_some_and(|order| order.is_lt());
        if !is_low && !most.as_ref().and_then(&compare).is_some_and(|order| order.is_gt()) {
            return;
        }
        let bounds = match (least.as_ref().map(bare), most.as_ref().map(bare)) {
            (Some(least), Some(most)) => format!("in the range ({least} - {most})"),
            (Some(least), None) => format!("at least ({least})"),
            (None, most) => format!("at most ({})", most.unwrap_or_default()),
        };
        let headline = match self.sdk {
            true => Code::ValueOutOfRange.with(&[&self.flat_path(), &bounds, &bare(value)]),
            false => Code::InvalidAttributeValue.into(),
        };
        self.refuse(headline, format!("`{}` must be {}.", member.name, bounds.replace(['(', ')'], "")));
    }

    fn relation(&mut self, members: &[Member], relation: &Relation, config: &Value) {
        let states: Vec<_> = relation.paths.iter().map(|path| state(members, config, path)).collect();
        let count = |wanted: State| states.iter().filter(|state| **state == wanted).count();
        let is_idle = count(State::NoParent) == states.len();
        let (headline, advice) = match (relation.kind, count(State::Set)) {
            // What is needed counts as set even while it is unknown.
            (RelationKind::Requires, set) if states[0] == State::Set && set + count(State::Unknown) < states.len() => {
                (Code::MissingRequiredArgument, "Set all of")
            }
            _ if is_idle || count(State::Unknown) > 0 => return,
            (RelationKind::Conflicts, 2..) => (Code::ConflictingConfigurationArguments, "Set only one of"),
            (RelationKind::ExactlyOne, 0 | 2..) => (Code::InvalidCombinationOfArguments, "Set exactly one of"),
            (RelationKind::AtLeastOne, 0) => (Code::MissingRequiredArgument, "Set at least one of"),
            _ => return,
        };
        let headline = if self.sdk { headline } else { Code::InvalidAttributeCombination };
        let detail = format!("{advice} `{}`.", relation.paths.join("`, `"));
        let blamed = if relation.kind == RelationKind::Requires { 1 } else { states.len() };
        for path in &relation.paths[..blamed] {
            self.found.push(Problem::error(headline, &detail).at(through_first_blocks(config, path)));
        }
    }

    fn refuse(&mut self, headline: impl Into<Headline>, detail: String) {
        self.found.push(Problem::error(headline, detail).at(self.path()));
    }

    /// A path cannot go into a set.
    fn path(&self) -> Path {
        let outside =
            self.trail.iter().take_while(|(holder, _)| !holder.as_sequence().is_some_and(|sequence| sequence.is_set()));
        outside.map(|(holder, at)| holder.step_to(*at)).collect()
    }

    /// The path as the SDK spells it: `rule.0.action`.
    fn flat_path(&self) -> String {
        let step = |(holder, at): &(&Value, usize)| {
            holder.as_mapping().map_or(at.to_string(), |map| map.keys()[*at].to_string())
        };
        self.trail.iter().map(step).collect::<Vec<_>>().join(".")
    }
}

/// Whether a member is given a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Set,
    Unset,
    Unknown,
    NoParent,
}

/// Relations reach only into blocks of which there can be one.
fn state(members: &[Member], object: &Value, path: &str) -> State {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    let Some((member, value)) = find(members, name).zip(object.get(name)) else { return State::Unknown };
    match member.nesting {
        _ if !value.is_known() || rest.is_empty() && !value.is_wholly_known() && !member.is_block => State::Unknown,
        _ if !is_written(member, value) => {
            if rest.is_empty() {
                State::Unset
            } else {
                State::NoParent
            }
        }
        Some(nesting) if !rest.is_empty() => {
            nesting.objects(value).first().map_or(State::NoParent, |first| state(&member.inner, first, rest))
        }
        _ => State::Set,
    }
}

fn through_first_blocks(config: &Value, names: &str) -> Path {
    let mut path = Path::new();
    for name in names.split('.') {
        let list = config.at(&path).filter(|value| value.as_sequence().is_some_and(|value| !value.items().is_empty()));
        path.extend(list.map(|list| list.step_to(0)));
        path.push(PathStep::Attribute(name.into()));
    }
    path
}

/// A known string, or a number as it is printed.
fn text_of(value: &Value) -> Option<Cow<'_, str>> {
    value.as_str().map(Cow::Borrowed).or_else(|| value.as_number().map(|_| json::to_text(value).into()))
}

/// On one line, as it goes into a summary.
fn bare(value: &Value) -> String {
    match value.as_str() {
        Some(text) if text.contains('\n') => quote(text),
        Some(text) => text.to_owned(),
        None => json::to_text(value),
    }
}
