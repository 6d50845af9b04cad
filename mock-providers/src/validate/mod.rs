//! The checks that a provider makes on a block that fits its schema.
//!
//! Invariant: what is unknown passes, and a sensitive attribute's value is never quoted.

mod checks;

use planpad_language::address::Mode;
use planpad_language::diagnostic::{Code, Headline};
use planpad_language::provider::Problem;
use planpad_language::value::{Path, PathStep, Value, json, quote};

pub use self::checks::Check;
use crate::model::meaning::Format;
use crate::model::{Kind, Member, find};
use crate::plan::is_written;
use crate::table::{Relation, RelationKind, Wording};

/// The errors and warnings for `config`.
pub fn problems(kind: &Kind, config: &Value) -> Vec<Problem> {
    let mut check = Validator { sdk: kind.sdk, trail: Vec::new(), found: Vec::new() };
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
    check.object(&kind.members, config);
    kind.relations.iter().for_each(|relation| check.relation(&kind.members, relation, config));
    check.found
}

struct Validator<'a> {
    sdk: bool,
    /// Each value on the way down, and the position of the next in it.
    trail: Vec<(&'a Value, usize)>,
    found: Vec<Problem>,
}

impl<'a> Validator<'a> {
    fn object(&mut self, members: &[Member], object: &'a Value) {
        for (at, (member, value)) in members.iter().zip(object.children()).enumerate() {
            self.trail.push((object, at));
            if is_written(member, value) {
                self.member(member, value);
            } else if member.required {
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
    }

    fn member(&mut self, member: &Member, value: &'a Value) {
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
        match member.nesting {
            Some(nesting) if nesting.is_single() => self.object(&member.inner, value),
            None if !member.ty.is_collection() => self.plain(member, value),
            nesting => {
                for (at, element) in value.children().iter().enumerate() {
                    self.trail.push((value, at));
                    match nesting {
                        Some(_) => self.object(&member.inner, element),
                        // What was measured as allowed for a map is its keys.
                        None if member.facts.allowed.is_some() && value.as_mapping().is_some() => {
                            self.plain(member, &value.key_at(at));
                        }
                        None => self.plain(member, element),
                    }
                    self.trail.pop();
                }
            }
        }
    }

    fn plain(&mut self, member: &Member, value: &Value) {
        // Many checks let `""` through, and the tables do not say which.
        if value.is_null() || !value.is_known() || value.as_str() == Some("") || member.sensitive {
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
        if let Some(shape) = member
            .check_rules
            .shapes
            .iter()
            .find(|shape| value.as_str().and_then(|text| shape.fits(text)) == Some(false))
        {
            let headline = match self.sdk {
                true => Code::ValueOfWrongShape.with(&[&self.flat_path()]),
                false => Code::InvalidAttributeValue.into(),
            };
            self.refuse(headline, format!("`{}` must {}.", member.name, shape.wanted));
        }
        if let Some((format, text)) = member.check_rules.format.zip(value.as_str())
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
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

/// On one line, as it goes into a summary.
fn bare(value: &Value) -> String {
    match value.as_str() {
        Some(text) if text.contains('\n') => quote(text),
        Some(text) => text.to_owned(),
        None => json::to_text(value),
    }
}
