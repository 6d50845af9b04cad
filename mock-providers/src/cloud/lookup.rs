//! Answers a data source from the objects of the cloud, or takes what it asks for to exist.
//!
//! Invariant: what is invented depends on the question alone. So no answer changes because another was asked first.

use std::rc::Rc;

use planpad_language::diagnostic::Code;
use planpad_language::provider::{Culprit, Effect, Problem, Reply, merged, named_identity, texts};
use planpad_language::schema::{Nesting, edit_attributes};
use planpad_language::value::{Type, Value};

use super::Verdict;
use super::account::{Account, Found, Standing};
use super::fit::{fit, fit_object};
use super::laws::blaming;
use super::question::{Question, nested, singular};
use super::references::NOT_FOUND;
use crate::invent;
use crate::model::meaning::Meaning;
use crate::model::{Kind, Member, find};
use crate::object::{Object, is_empty};
use crate::plan::is_written;

/// How many objects a list has that is made up, unless its rules say.
const INVENTED_IN_LIST: usize = 2;

/// `None` if the data source reads no resource type.
pub fn look_up(account: &Account, config: &Value) -> Option<Verdict> {
    let (target, is_list) = source(account)?;
    let lookup = Lookup { account, question: Question::new(account, &target, config), config };
    Some(if is_list { lookup.list() } else { lookup.one() })
}

/// The resource type that a data source reads: that of its rules, of its name, or of its name in the singular.
fn source(account: &Account) -> Option<(Rc<Kind>, bool)> {
    let kind = account.cx.kind;
    if let Some((name, is_list)) = &kind.cloud_rules.source {
        return Some(((account.kinds)(name)?, *is_list));
    }
    let same = (account.kinds)(&kind.name).map(|target| (target, false));
    same.or_else(|| Some(((account.kinds)(&singular(&kind.name))?, true)))
}

struct Lookup<'a> {
    account: &'a Account<'a>,
    question: Question<'a>,
    config: &'a Value,
}

impl Lookup<'_> {
    fn one(&self) -> Verdict {
        let (target, mut found) = (self.question.target, self.existing());
        // Only a type whose rules were written with lookups in mind can be trusted to have no hidden default.
        let must_be_alone = target.cloud_rules.absent.is_some() && self.question.ignored.is_empty();
        if found.len() > 1 && must_be_alone && !self.config.flag("most_recent") {
            return Verdict::refused(self.several(&found));
        }
        let is_asked = !self.question.conditions.is_empty() || self.question.ignored.is_empty();
        if let Some(found) = found.pop().filter(|_| is_asked) {
            return self.verdict(&[found], false, Vec::new());
        }
        let (key, facts) = self.proposal(0);
        let kept = self.account.inventory.invented_at(&target.name, &key);
        if kept.is_none() && self.is_certain() {
            return Verdict::refused(self.absence(key, facts));
        }
        let object = kept.map_or(facts.clone(), |kept| merged(&facts, kept));
        let effects = vec![Effect::Invent { type_name: target.name.clone(), key, facts }];
        self.verdict(&[self.invented(object)], false, effects)
    }

    fn list(&self) -> Verdict {
        let (target, mut found, mut effects) = (self.question.target, self.existing(), Vec::new());
        let must_invent = found.is_empty() && !self.is_certain();
        let named = self.question.conditions.iter().find(|condition| condition.is_identity(target));
        let usual = self.account.cx.kind.cloud_rules.invents.unwrap_or(INVENTED_IN_LIST);
        let has_kept = self.account.inventory.invented(&target.name).next().is_some();
        let count = if must_invent || has_kept { named.map_or(usual, |named| named.values.len()) } else { 0 };
        for (key, facts) in (0..count).map(|number| self.proposal(number)) {
            match self.account.inventory.invented_at(&target.name, &key) {
                Some(kept) => found.push(self.invented(merged(&facts, kept))),
                None if must_invent => {
                    found.push(self.invented(facts.clone()));
                    effects.push(Effect::Invent { type_name: target.name.clone(), key, facts });
                }
                None => {}
            }
        }
        self.verdict(&found, true, effects)
    }

    /// The objects that match and are not invented, complete.
    fn existing(&self) -> Vec<Found> {
        let (account, target) = (self.account, self.question.target);
        let mut all = account.all(target);
        all.retain_mut(|found| {
            let is_near = account.is_in_scope(target, self.config, &found.object);
            found.object = account.with_gathered(target, &found.object);
            if !is_near || self.question.is_met_by(&found.object) == Some(false) {
                return false;
            }
            found.object = account.complete(target, found);
            self.question.is_met_by(&found.object) == Some(true)
        });
        all
    }

    /// Whether what cannot be found does not exist.
    fn is_certain(&self) -> bool {
        let (account, target) = (self.account, self.question.target);
        let is_always_there = self.question.conditions.iter().any(|condition| {
            let paths = condition.paths.iter();
            paths.into_iter().any(|path| {
                let can_be_there = |text: &&String| path != "arn" || text.starts_with("arn:");
                condition.values.iter().filter(can_be_there).any(|text| account.always_has(target, path, text))
            })
        });
        account.is_truth(target) && self.question.ignored.is_empty() && !is_always_there
    }

    /// The key and the facts of the `number`th object that would answer the question.
    fn proposal(&self, number: usize) -> (String, Value) {
        let (account, question, target) = (self.account, &self.question, self.question.target);
        let mut facts = question.facts(number);
        // A reference invents an object under the text that names it, so a lookup by that text finds the same one.
        if let Some(named) = question.conditions.iter().find(|condition| condition.is_identity(target)) {
            let text = &named.values[number % named.values.len()];
            let is_whole = texts(&facts, "id").len() + texts(&facts, "arn").len() > 0 || question.conditions.len() == 1;
            if is_whole {
                return (text.clone(), facts);
            }
        }
        let asked = question.conditions.iter().map(|condition| format!("{:?}={:?}", condition.paths, condition.values));
        let place = account.expand("<region|project>", self.config);
        let salt = format!("{} {place} {number} {}", target.name, asked.collect::<String>());
        let name = target.cloud_rules.known_by.first().map_or("name", |name| name);
        let is_nameable = find(&target.members, name).is_some_and(|member| member.configurable && name != "id");
        if is_nameable && facts.get(name).is_none() {
            facts = merged(&facts, &nested(name, Value::string(format!("example{}", invent::steady_hex(&salt, 4)))));
        }
        if let Some(sample) = account.cx.kind.cloud_rules.samples.get(number) {
            facts = account.object_from(sample, self.config).map_or(facts.clone(), |sample| merged(&sample, &facts));
        }
        let whole = account.complete_as(target, &salt, &facts);
        let Some((attribute, id)) = named_identity(&whole).filter(|(_, id)| !id.is_empty()) else {
            return (invent::steady_hex(&salt, 16), facts);
        };
        (id.to_owned(), merged(&facts, &nested(attribute, Value::string(id))))
    }

    fn invented(&self, facts: Value) -> Found {
        let found = Found { type_name: self.question.target.name.clone(), object: facts, standing: Standing::Invented };
        let whole = self.account.complete(self.question.target, &found);
        Found { object: self.account.with_gathered(self.question.target, &whole), ..found }
    }

    fn verdict(&self, found: &[Found], is_list: bool, effects: Vec<Effect>) -> Verdict {
        let kind = self.account.cx.kind;
        let is_invented = found.iter().any(|found| found.standing == Standing::Invented);
        let draft = edit_attributes(self.config, |name, value| {
            let member = find(&kind.members, name).filter(|member| &*member.name != "timeouts")?;
            let is_written = is_written(member, value);
            let read = match found {
                _ if is_list => self.listed(member, found).filter(|_| !is_written && member.computed),
                [_] if is_written && member.computed && member.meaning == Meaning::Domain => {
                    Some(member.meaning.rewrite(value))
                }
                // Tags and blocks only narrow the search, and the answer has all that the object has.
                [_] if is_written && !(member.computed && member.ty.is_collection()) && member.inner.is_empty() => None,
                [found] => self.read(member, found).filter(|read| !is_written || !read.children().is_empty()),
                _ => None,
            };
            read.or_else(|| (member.computed && !is_written).then(|| member.unknown()))
        });
        let salt = found.iter().filter_map(|found| named_identity(&found.object)).map(|(_, id)| id).collect::<String>();
        let answer = (kind.cloud.arrange)(invent::looked_up(self.account, &salt, &draft, is_invented));
        // A data source's schema says nothing of formats, but the resource type's does.
        let mut reply = Reply::ok(edit_attributes(&answer, |name, value| {
            let is_made_up = draft.get(name).is_some_and(|drafted| !drafted.is_known()) && value.as_str().is_some();
            let own =
                find(&self.question.target.members, name).filter(|member| is_made_up && member.ty == Type::String)?;
            (!invent::accepts(own, value)).then(|| invent::acceptable(own))
        }));
        if is_invented {
            reply.problems.push(invent::remark(kind.mode, &kind.name));
        } else if let Some(name) = self.question.ignored.first() {
            let detail = format!("Planpad cannot search by `{name}`, so it has answered as if that were left out.");
            reply.problems.push(Problem::advice(Code::NotSimulated, detail));
        }
        Verdict { reply, effects }
    }

    /// What one object has for an attribute of the answer. `None` leaves that to be made up.
    fn read(&self, member: &Member, found: &Found) -> Option<Value> {
        let at = |path: &String| match path.split_once('.') {
            Some((name, rest)) => found.object.items(name).first()?.get(rest),
            None => found.object.get(path),
        };
        let paths = self.question.paths_of(&member.name);
        let value = paths.iter().filter_map(at).min_by_key(|value| value.is_null() || is_empty(value))?;
        let is_blank = value.is_null() || is_empty(value);
        let is_gathered = self.question.target.cloud_rules.gathers.iter().any(|list| *list.attribute == *paths[0]);
        match found.standing {
            _ if member.ty == Type::Number && is_gathered && value.as_sequence().is_some() => Some(value.length()),
            Standing::Invented if is_blank && member.computed => None,
            _ if value.is_null() && member.cloud_rules.template.is_some() && !member.cloud_rules.is_guess => None,
            Standing::Made if value.is_null() && member.ty.is_primitive() => Some(member.null()),
            // An argument that was left out stays so, unless the object has the very same.
            _ if !member.computed && (is_blank || member.configurable && found.object.get(&member.name).is_none()) => {
                None
            }
            _ if is_blank && self.account.cx.kind.sdk => Some(member.zero()),
            _ => Some(fit(member, value)),
        }
    }

    /// What all the objects have for an attribute of a list's answer.
    fn listed(&self, member: &Member, found: &[Found]) -> Option<Value> {
        let (Type::List(element) | Type::Set(element)) = &member.ty else { return None };
        if let Some(Nesting::List | Nesting::Set) = member.nesting {
            let element = |found: &Found| {
                let read = |inner: &Member| Some((inner.name.clone(), self.read(inner, found)?));
                fit_object(&member.inner, &Value::object(member.inner.iter().filter_map(read).collect::<Vec<_>>()))
            };
            return Some(member.collect(found.iter().map(element).collect()));
        }
        let names = [singular(&member.name), member.name.to_string()];
        let path = names.iter().flat_map(|name| self.question.paths_of(name)).next();
        let path = path.filter(|_| **element == Type::String).or_else(|| found.is_empty().then(String::new))?;
        let all = found.iter().flat_map(|found| texts(&found.object, &path));
        Some(member.collect(all.map(Value::string).collect()))
    }

    fn absence(&self, key: String, facts: Value) -> Problem {
        let target = self.question.target;
        let code = target.cloud_rules.absent.as_deref().unwrap_or(NOT_FOUND);
        let mut detail = format!("The cloud has no `{}`{} ({code}).", target.name, self.described());
        if let Some(condition) = self.question.conditions.iter().find(|condition| condition.values.len() == 1) {
            let all = self.account.all(target);
            let known = all.iter().flat_map(|found| texts(&found.object, &condition.paths[0]));
            let near = planpad_language::diagnostic::closest(&condition.values[0], known);
            detail.extend(
                near.filter(|near| *near != condition.values[0]).map(|near| format!(" Did you mean `{near}`?")),
            );
        }
        let missing = Culprit::Missing { type_name: target.name.clone(), key, facts };
        Problem::error(Code::NoMatchingObject.with(&[&self.noun()]), detail).about(missing)
    }

    fn several(&self, found: &[Found]) -> Problem {
        let detail = format!(
            "The cloud has {} `{}` objects{}, and this data source needs exactly one. Narrow the search.",
            found.len(),
            self.question.target.name,
            self.described()
        );
        blaming(Problem::error(Code::SeveralMatchingObjects.with(&[&self.noun()]), detail), &found[0], "is one of them")
    }

    fn noun(&self) -> &str {
        let target = self.question.target;
        target.cloud_rules.noun.as_deref().unwrap_or(&target.name)
    }

    fn described(&self) -> String {
        let conditions = self.question.conditions.iter();
        let parts = conditions.map(|condition| format!("`{}` `{}`", condition.name, condition.values.join("` or `")));
        let text = parts.collect::<Vec<_>>().join(" and ");
        if text.is_empty() { text } else { format!(" with {text}") }
    }
}
