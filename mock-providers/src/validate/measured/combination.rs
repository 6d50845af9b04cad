//! Measured rules on which members go together, and on how many elements a collection has.
//!
//! Invariant: a rule that an unknown could still satisfy passes.

use std::rc::Rc;

use planpad_language::diagnostic::Code;
use planpad_language::provider::Problem;
use planpad_language::value::Value;
use planpad_language::value::json::Json;

use crate::model::Member;
use crate::table::{Relation, RelationKind};
use crate::validate::checks::listed;
use crate::validate::{State, state, through_first_blocks};

/// A rule that the provider checks at one member, or for a type as a whole.
pub struct Combination {
    rule: Rule,
    /// The members that it is about, by their paths from the block that has them all.
    names: Rc<[Rc<str>]>,
    /// The position in `names` of the member whose check it is.
    owner: usize,
    /// How many blocks lie between that member and the block that has them all.
    pub depth: usize,
}

/// One object of a configuration, and its members.
pub type Scope<'a> = (&'a [Member], &'a Value);

/// In the order in which the SDK tries them.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Rule {
    ExactlyOne,
    AnyOf,
    Requires,
    Conflicts,
    Present,
    Least(usize),
    Most(usize),
    /// It has a write-only twin, which is the second name.
    Prefers,
    /// These four are the plugin framework's checks of a whole type.
    TypeExactlyOne,
    TypeAnyOf,
    TypeApart,
    TypeTogether,
}

impl Combination {
    /// From `[KIND, SCOPE, NAMES, OPERAND]`: one for each member whose check it is, with that member's path. The path
    /// is empty for a check of the whole type.
    pub fn read(json: &Json) -> Option<Vec<(String, Combination)>> {
        let count = json[3].as_u64().map(|count| count as usize);
        let (rule, owners) = match json[0].as_str()? {
            "exactly-one" => (Rule::ExactlyOne, count?),
            "any-of" => (Rule::AnyOf, count?),
            "conflicts" => (Rule::Conflicts, count?),
            "requires" => (Rule::Requires, 1),
            "present" => (Rule::Present, 1),
            "least" => (Rule::Least(count?), 1),
            "most" => (Rule::Most(count?), 1),
            "prefers" => (Rule::Prefers, 1),
            "type-exactly-one" => (Rule::TypeExactlyOne, 0),
            "type-any-of" => (Rule::TypeAnyOf, 0),
            "type-apart" => (Rule::TypeApart, 0),
            "type-together" => (Rule::TypeTogether, 0),
            _ => return None,
        };
        let scope = json[1].as_str()?;
        let names: Rc<[Rc<str>]> = json[2].as_str()?.split(' ').chain(json[3].as_str()).map(Rc::from).collect();
        if owners == 0 {
            return Some(vec![(String::new(), Combination { rule, names, owner: 0, depth: 0 })]);
        }
        let of_owner = |(owner, name): (usize, &Rc<str>)| {
            let path = if scope.is_empty() { name.to_string() } else { format!("{scope}.{name}") };
            (path, Combination { rule, names: names.clone(), owner, depth: name.matches('.').count() })
        };
        Some(names.iter().take(owners).enumerate().map(of_owner).collect())
    }

    /// Adds it to those of its member, in the order in which the provider tries them.
    pub fn join(self, others: &mut Vec<Combination>) {
        others.insert(others.partition_point(|other| other.rule <= self.rule), self);
    }

    /// Whether this rule, of the member at `path`, says what a table's `relation` does.
    pub fn supersedes(&self, path: &str, relation: &Relation) -> bool {
        let scope = path.strip_suffix(&*self.names[self.owner]).unwrap_or_default();
        let is_named = |path: &Rc<str>| self.names.iter().any(|name| path.strip_prefix(scope) == Some(&**name));
        let is_alike = match relation.kind {
            RelationKind::ExactlyOne => self.rule == Rule::ExactlyOne,
            RelationKind::AtLeastOne => self.rule == Rule::AnyOf,
            RelationKind::Conflicts => self.rule == Rule::Conflicts,
            RelationKind::Requires => self.rule == Rule::Requires && *relation.paths[0] == *path,
        };
        is_alike && relation.paths.iter().all(is_named)
    }

    /// What is wrong at its member, which has `value`. `own_state` is of that very value, while the other names are
    /// looked up from `scope`.
    pub fn of_member(&self, sdk: bool, value: &Value, own_state: State, scope: Scope) -> Option<Problem> {
        let name = &self.names[self.owner];
        let others = || self.names.iter().filter(|other| !Rc::ptr_eq(other, name));
        let count = |wanted: State| others().filter(|other| state(scope.0, scope.1, other) == wanted).count();
        let with_own = |wanted: State| count(wanted) + usize::from(own_state == wanted);
        let named = |word| listed(&others().cloned().collect::<Vec<_>>(), word);
        let is_set = own_state == State::Set;
        let length = value.children().len();
        let (sdk_code, detail) = match self.rule {
            Rule::ExactlyOne => {
                let (set, is_open) = (with_own(State::Set), with_own(State::Unknown) > 0);
                // The framework waits for every value, while two that are known are enough for the SDK.
                let is_wrong = if is_open { sdk && set > 1 } else { set != 1 };
                let detail = || format!("Set exactly one of {}.", listed(&self.names, "or"));
                (Code::InvalidCombinationOfArguments, is_wrong.then(detail)?)
            }
            Rule::AnyOf if with_own(State::Set) + with_own(State::Unknown) == 0 => {
                (Code::MissingRequiredArgument, format!("Set at least one of {}.", listed(&self.names, "or")))
            }
            // To the SDK, an argument that is unknown is set, even if it turns out to be null.
            Rule::Requires
                if (is_set || sdk && own_state == State::Unknown)
                    && count(State::Set) + count(State::Unknown) < others().count() =>
            {
                (Code::MissingRequiredArgument, format!("`{name}` needs {} to be set too.", named("and")))
            }
            Rule::Conflicts if is_set && count(State::Set) > 0 => (
                Code::ConflictingConfigurationArguments,
                format!("`{name}` cannot be set together with {}.", named("or")),
            ),
            Rule::Present if own_state == State::Unset => {
                return Some(Problem::error(Code::InvalidBlock, format!("At least one `{name}` block is required.")));
            }
            Rule::Least(least) if is_set && length < least => {
                let code = if sdk { Code::NotEnoughListItems } else { Code::InvalidAttributeValue };
                return Some(Problem::error(code, format!("`{name}` needs at least {least}, but has {length}.")));
            }
            Rule::Most(most) if is_set && length > most && (value.is_wholly_known() || is_list(value) && !sdk) => {
                let code = if sdk { Code::TooManyListItems } else { Code::InvalidAttributeValue };
                return Some(Problem::error(code, format!("`{name}` may have at most {most}, but has {length}.")));
            }
            Rule::Prefers if is_set => {
                let detail =
                    format!("{} does the same as `{name}`, and keeps the value out of the state.", named("or"));
                return Some(Problem::warning(Code::WriteOnlyAlternative, detail));
            }
            _ => return None,
        };
        Some(Problem::error(if sdk { sdk_code } else { Code::InvalidAttributeCombination }, detail))
    }

    /// What is wrong with a whole configuration.
    pub fn of_type(&self, (members, config): Scope) -> Option<Problem> {
        let having = |wanted: State| self.names.iter().filter(move |name| state(members, config, name) == wanted);
        let (set, is_open) = (having(State::Set).count(), having(State::Unknown).count() > 0);
        let advice = match self.rule {
            Rule::TypeExactlyOne if set > 1 || set == 0 && !is_open => "Set exactly one of",
            Rule::TypeAnyOf if set == 0 && !is_open => "Set at least one of",
            Rule::TypeApart if set > 1 => "Set only one of",
            Rule::TypeTogether if !is_open && set > 0 && set < self.names.len() => "Set all or none of",
            _ => return None,
        };
        let word = if self.rule == Rule::TypeTogether { "and" } else { "or" };
        let detail = format!("{advice} {}.", listed(&self.names, word));
        Some(match having(State::Set).next() {
            Some(first) => {
                Problem::error(Code::InvalidAttributeCombination, detail).at(through_first_blocks(config, first))
            }
            None => Problem::error(Code::MissingAttributeConfiguration, detail),
        })
    }
}

/// Unknown elements of a set may turn out to be the same.
fn is_list(value: &Value) -> bool {
    value.as_sequence().is_some_and(|sequence| !sequence.is_set())
}
