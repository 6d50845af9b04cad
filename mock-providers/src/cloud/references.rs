//! What an object names must exist, and what is named cannot always be deleted.

use std::rc::Rc;

use planpad_language::diagnostic::{Code, closest};
use planpad_language::provider::{Culprit, Effect, PLACEHOLDER, Problem, texts};
use planpad_language::value::Value;

use super::Verdict;
use super::account::{Account, Found, Standing, family, is_full, is_named, known_by, references};
use super::conditions::{holds, top};
use super::laws::blaming;
use crate::model::{Kind, Member};
use crate::rules::cloud::{Bond, Reference};

/// The code of a service whose rules give none.
pub const NOT_FOUND: &str = "NotFound";

/// Finds each object that `written` newly names, or takes it to exist. The flag says that the refusal comes late.
pub fn connect(
    account: &Account,
    prior: &Value,
    written: &Value,
    object: &Value,
    verdict: &mut Verdict,
) -> Result<(), (Problem, bool)> {
    for (path, reference) in references(account.cx.kind) {
        let is_met = |condition: &Rc<str>| holds(&account.expand(condition, object), object);
        if reference.bond == Bond::Mentions || !reference.conditions.iter().all(is_met) {
            continue;
        }
        let before = texts(prior, path);
        for text in texts(written, path).iter().filter(|text| !before.contains(text)) {
            let kinds: Vec<Rc<Kind>> = reference.types.iter().filter_map(|name| (account.kinds)(name)).collect();
            let Some(kind) = kinds.first().filter(|_| account.resolve(reference, text, object).is_none()) else {
                continue;
            };
            let request = Request { account, kind, reference, path, text };
            let refused = |problem: Problem| (problem.at_attribute(top(path)), reference.is_late);
            if let Some(problem) = request.mix_up(&kinds) {
                return Err(refused(problem));
            }
            // A real apply may well make the object first, although nothing says that it must.
            let is_coming = |kind: &Rc<Kind>| {
                let mut expected = account.inventory.expected(&kind.name).iter();
                expected.any(|planned| is_named(kind, reference, text, object, planned))
            };
            if kinds.iter().any(is_coming)
                || text.starts_with(PLACEHOLDER)
                || account.always_has(kind, request.attribute(), text)
            {
                continue;
            }
            if !kinds.iter().any(|kind| account.is_truth(kind)) {
                verdict.reply.problems.push(request.assumption());
                let (type_name, key, facts) = (kind.name.clone(), text.to_string(), request.facts());
                verdict.effects.push(Effect::Invent { type_name, key, facts });
            } else if !is_mentioned(account, text) {
                return Err(refused(request.absence()));
            }
        }
    }
    Ok(())
}

/// What deleting `object` takes along, or the refusal if something still uses it.
pub fn release(account: &Account, object: &Value) -> Result<Vec<Effect>, Problem> {
    let kind = account.cx.kind;
    let is_forced =
        kind.cloud_rules.forced_by.as_ref().is_some_and(|condition| match condition.strip_prefix("setting:") {
            Some(condition) => holds(condition, account.cx.settings),
            None => holds(condition, object),
        });
    let users = users_of(account, kind, object);
    if let Some((user, path, _)) = users.iter().find(|(.., bond)| *bond == Bond::Holds && !is_forced) {
        let code = kind.cloud_rules.in_use.as_deref().unwrap_or("InUse");
        let way = kind.cloud_rules.forced_by.as_ref().map_or(String::new(), |condition| {
            format!(
                " Or set `{}` beforehand, which deletes what it holds along with it.",
                condition.trim_start_matches("setting:")
            )
        });
        let detail = format!(
            "An object of the type `{}` still names this `{}` in its `{path}`, and must go or change first.{way}",
            user.type_name, kind.name
        );
        return Err(blaming(Problem::error(Code::ObjectIsInUse.with(&[&code]), detail), user, "still uses it"));
    }
    Ok(users.into_iter().map(|(Found { type_name, object, .. }, ..)| Effect::Remove { type_name, object }).collect())
}

/// Each object that names `object` and depends on it, with the path at which it does.
fn users_of(account: &Account, kind: &Kind, object: &Value) -> Vec<(Found, String, Bond)> {
    let mut users: Vec<(Found, String, Bond)> = Vec::new();
    for other in account.inventory.types().filter_map(|name| (account.kinds)(name)) {
        let is_ours = |name: &Rc<str>| *name == kind.name || kind.cloud_rules.also.contains(name);
        let bonds = references(&other).iter().filter(|(_, link)| matches!(link.bond, Bond::Holds | Bond::Within));
        for (path, reference) in bonds.filter(|(_, reference)| reference.types.iter().any(is_ours)) {
            let mut seen = std::collections::BTreeSet::new();
            let names: Vec<_> = known_by(kind, reference).into_iter().flat_map(|by| texts(object, by)).collect();
            for user in names.iter().flat_map(|name| account.inventory.candidates(&other.name, path, name)) {
                let is_itself = other.name == kind.name && texts(user, "id") == texts(object, "id");
                let uses = texts(user, path).iter().any(|text| is_named(kind, reference, text, user, object));
                if uses && !is_itself && seen.insert(std::ptr::from_ref(user)) {
                    let found = Found { type_name: other.name.clone(), object: user.clone(), standing: Standing::Made };
                    users.push((found, path.clone(), reference.bond));
                }
            }
        }
    }
    users
}

/// Whether Planpad itself has given out `text`, as the id of something that it keeps no object for.
fn is_mentioned(account: &Account, text: &str) -> bool {
    fn has(value: &Value, text: &str) -> bool {
        value.as_str() == Some(text) || value.children().iter().any(|child| has(child, text))
    }
    fn computes(members: &[Member], value: &Value, text: &str) -> bool {
        let objects = if value.as_sequence().is_some() { value.children() } else { std::slice::from_ref(value) };
        let others = members.iter().filter(|member| !matches!(&*member.name, "id" | "name" | "tags_all"));
        others.into_iter().any(|member| {
            objects.iter().filter_map(|object| object.get(&member.name)).any(|inner| match member.configurable {
                false => has(inner, text),
                true => computes(&member.inner, inner, text),
            })
        })
    }
    // Another provider may have made it on the side, as a Helm release does its namespace.
    let in_objects = |type_name: &Rc<str>| {
        let kind = (account.kinds)(type_name);
        let mentions =
            |object| kind.as_ref().map_or_else(|| has(object, text), |kind| computes(&kind.members, object, text));
        account.inventory.all(type_name).into_iter().any(mentions)
    };
    account.inventory.answers().iter().any(|answer| has(answer, text)) || account.inventory.types().any(in_objects)
}

/// One text that names no object.
struct Request<'a> {
    account: &'a Account<'a>,
    kind: &'a Kind,
    reference: &'a Reference,
    path: &'a str,
    text: &'a str,
}

impl Request<'_> {
    /// The attribute of the object that the text would be.
    fn attribute(&self) -> &str {
        let by = known_by(self.kind, self.reference);
        let wanted = if self.text.starts_with("arn:") { "arn" } else { "id" };
        by.iter().copied().find(|name| *name == wanted && is_full(self.text)).unwrap_or(by[0])
    }

    fn facts(&self) -> Value {
        super::question::nested(self.attribute(), Value::string(self.text))
    }

    fn code(&self) -> &str {
        self.reference.absent.as_deref().or(self.kind.cloud_rules.absent.as_deref()).unwrap_or(NOT_FOUND)
    }

    fn assumption(&self) -> Problem {
        let detail = format!(
            "`{}` names an object of the type `{}`, and none has been made here. So it is taken to exist, and the Cloud tab lists it.",
            self.path, self.kind.name
        );
        Problem::advice(Code::TakenToExist, detail).at_attribute(top(self.path))
    }

    fn absence(&self) -> Problem {
        let (name, attribute) = (&self.kind.name, self.attribute());
        let others = self.account.all(self.kind);
        let known: Vec<_> = others.iter().flat_map(|found| texts(&found.object, attribute)).collect();
        let hint = match closest(self.text, &known) {
            _ if known.iter().any(|text| text == self.text) => {
                let scope = self.kind.cloud_rules.scope.first().map_or("place", |part| top(part));
                format!(" There is one with another `{}`.", scope.split('|').next().unwrap_or_default())
            }
            Some(near) => format!(" Did you mean `{near}`?"),
            None => String::new(),
        };
        let detail = format!("`{}` is `{}`, and the cloud has no such `{name}`.{hint}", self.path, self.text);
        let missing = Culprit::Missing { type_name: name.clone(), key: self.text.to_owned(), facts: self.facts() };
        Problem::error(Code::ObjectNotFound.with(&[&self.code()]), detail).about(missing)
    }

    /// The refusal if the text is the id of another type of object, or the wrong attribute of the right one.
    fn mix_up(&self, wanted: &[Rc<Kind>]) -> Option<Problem> {
        let Request { account, text, path, .. } = *self;
        // A type with no code for absence may well share its id with the object that it configures.
        let kinds = account.inventory.types().filter_map(|name| (account.kinds)(name));
        kinds.filter(|kind| kind.cloud_rules.absent.is_some()).find_map(|kind| {
            let is_wanted = wanted.iter().flat_map(|wanted| family(wanted)).any(|name| *name == kind.name);
            let by = known_by(self.kind, self.reference);
            let (attribute, found) = ["id", "arn"].into_iter().find_map(|attribute| {
                let candidates = account.made_with(&kind, attribute, text);
                let has_text = |found: &Found| texts(&found.object, attribute) == [text];
                Some((attribute, candidates.into_iter().find(has_text)?))
            })?;
            // Names can repeat across types, and ids that the cloud makes cannot.
            let template = crate::model::find(&kind.members, "id").and_then(|id| id.cloud_rules.template.as_deref());
            let is_made_up = attribute == "arn" || is_full(text) || template.is_some_and(|text| text.contains("<hex"));
            if !is_made_up || is_wanted && by.contains(&attribute) {
                return None;
            }
            let detail = format!(
                "`{path}` takes the `{}` of the type `{}`, and was given the `{attribute}` of the type `{}`.",
                by[0], self.kind.name, kind.name
            );
            let problem = Problem::error(Code::WrongKindOfReference.with(&[&self.code()]), detail);
            Some(blaming(problem, &found, "is what it was given"))
        })
    }
}
