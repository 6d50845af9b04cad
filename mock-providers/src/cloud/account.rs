//! The objects that exist for one request: those made here, those that come with the account or with another object,
//! and those that are only taken to exist.

use std::rc::Rc;

use planpad_language::provider::{Inventory, merged, named_identity, texts};
use planpad_language::value::{Value, json};

use super::conditions::is_like;
use super::template;
use crate::invent;
use crate::model::{Kind, find};
use crate::provider::Context;
use crate::rules::cloud::Reference;

/// The cloud as the provider of one request sees it.
pub struct Account<'a> {
    pub cx: Context<'a>,
    /// The provider's resource types, by name.
    pub kinds: &'a dyn Fn(&str) -> Option<Rc<Kind>>,
    pub inventory: Rc<Inventory>,
    /// The request's own region or project, where it names one in place of its provider's.
    place: Value,
}

/// An object, which may state only some of its attributes.
#[derive(Clone)]
pub struct Found {
    pub type_name: Rc<str>,
    pub object: Value,
    pub standing: Standing,
}

/// How an object came to exist.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Made,
    /// It comes with the account, or with another object.
    Provided,
    Invented,
}

impl<'a> Account<'a> {
    /// For a request with these arguments.
    pub fn new(
        cx: Context<'a>,
        kinds: &'a dyn Fn(&str) -> Option<Rc<Kind>>,
        inventory: Rc<Inventory>,
        arguments: &Value,
    ) -> Account<'a> {
        // Only what the `provider` block could say as well tells where the request goes.
        let stated = cx.kind.cloud_rules.scope.iter().filter_map(|part| {
            let name = part.split('|').next().filter(|name| cx.settings.get(name).is_some())?;
            Some((name, Value::string(texts(arguments, name).pop()?)))
        });
        Account { cx, kinds, inventory, place: Value::object(stated.collect::<Vec<_>>()) }
    }

    /// Whether an object of this type that cannot be found does not exist.
    pub fn is_truth(&self, kind: &Kind) -> bool {
        std::iter::once(&kind.name).chain(&kind.cloud_rules.also).any(|name| self.inventory.is_truth(name))
    }

    /// Whether an object with this text in `attribute` exists whatever was made here, as a managed policy does.
    pub fn always_has(&self, kind: &Kind, attribute: &str, text: &str) -> bool {
        let patterns = kind.cloud_rules.always.iter().filter(|(name, _)| **name == *attribute || **name == *"*");
        patterns.map(|(_, pattern)| self.expand(pattern, &self.place)).any(|pattern| {
            pattern.strip_prefix('!').map_or_else(|| is_like(&pattern, text), |refused| !is_like(refused, text))
        })
    }

    /// Every object of a type but the invented ones.
    pub fn all(&self, kind: &Kind) -> Vec<Found> {
        let made = family(kind).flat_map(|name| self.inventory.all(name).into_iter().map(move |one| made(name, one)));
        let mut all: Vec<Found> = made.collect();
        for provided in self.provided(kind) {
            let id = texts(&provided.object, "id").pop().unwrap_or_default().into_owned();
            let adopter = |name| self.inventory.candidates(name, "id", &id).pop();
            match kind.cloud_rules.adopters.iter().find_map(|name| adopter(name)) {
                Some(adopted) => {
                    let is_same = |found: &&mut Found| found.object.is_copy_of(adopted);
                    all.iter_mut().filter(is_same).for_each(|found| found.object = merged(&provided.object, adopted));
                }
                None => all.push(provided),
            }
        }
        all
    }

    /// The objects made here that may have `text` at `path`.
    pub fn made_with(&self, kind: &Kind, path: &str, text: &str) -> Vec<Found> {
        let of_type = |name| self.candidates(name, path, text);
        family(kind).flat_map(of_type).collect()
    }

    /// The object that `text` names, in a member of `referrer`.
    pub fn resolve(&self, reference: &Reference, text: &str, referrer: &Value) -> Option<Found> {
        reference.types.iter().filter_map(|name| (self.kinds)(name)).find_map(|kind| {
            let is_meant = |found: &Found| is_named(&kind, reference, text, referrer, &found.object);
            let by = known_by(&kind, reference);
            let made = by.iter().flat_map(|path| self.made_with(&kind, path, text)).find(is_meant);
            made.or_else(|| self.provided(&kind).into_iter().find(is_meant)).or_else(|| {
                let object = self.inventory.invented_at(&kind.name, text)?.clone();
                Some(Found { type_name: kind.name.clone(), object, standing: Standing::Invented })
            })
        })
    }

    /// The texts at `path` of an object of `kind`, each with the object that has it. The path can go on through a
    /// top-level member that names other objects.
    pub fn follow(&self, kind: &Kind, object: &Value, path: &str) -> Vec<(String, Option<Found>)> {
        let through = references(kind).iter().find_map(|(start, reference)| {
            Some((start, reference, path.strip_prefix(start.as_str())?.strip_prefix('.')?))
        });
        let Some((start, reference, rest)) = through else {
            return texts(object, path).into_iter().map(|text| (text.into_owned(), None)).collect();
        };
        let mut all = Vec::new();
        for found in texts(object, start).iter().filter_map(|text| self.resolve(reference, text, object)) {
            let Some(next) = (self.kinds)(&found.type_name) else { continue };
            let further = self.follow(&next, &found.object, rest).into_iter();
            all.extend(further.map(|(text, holder)| (text, holder.or_else(|| Some(found.clone())))));
        }
        all
    }

    /// Whether `other` lies where this request goes. `own` has the request's arguments.
    pub fn is_in_scope(&self, kind: &Kind, own: &Value, other: &Value) -> bool {
        kind.cloud_rules.scope.iter().all(|part| {
            let name = part.split('|').next().unwrap_or_default();
            // An argument that is still unknown may turn out to be anything.
            if [own, other].iter().any(|object| object.get(name).is_some_and(|value| !value.is_known())) {
                return false;
            }
            let here = stated_scope(part, own).or_else(|| invent::outside(self.cx, own, name));
            here.zip(stated_scope(part, other)).is_none_or(|(here, there)| here.eq_ignore_ascii_case(&there))
        })
    }

    /// A template whose words are attributes of `object`, or else words of the provider.
    pub fn expand(&self, template: &str, object: &Value) -> String {
        let is_json = template.contains("{\"") || template.contains("[\"");
        template::expand(template, is_json, &mut |name| self.word(name, object)).0
    }

    /// `found` with every attribute that the cloud would have given it.
    pub fn complete(&self, kind: &Kind, found: &Found) -> Value {
        if found.standing == Standing::Made
            && kind.members.iter().all(|member| found.object.get(&member.name).is_some())
        {
            return found.object.clone();
        }
        let name = named_identity(&found.object).map_or_else(|| json::to_text(&found.object), |(_, id)| id.to_owned());
        self.complete_as(kind, &name, &found.object)
    }

    /// An object of `kind` with these facts. What is made up follows from `salt`.
    pub fn complete_as(&self, kind: &Kind, salt: &str, facts: &Value) -> Value {
        let account = Account::new(Context { kind, ..self.cx }, self.kinds, self.inventory.clone(), &self.place);
        let stated = merged(&self.place, facts);
        merged(&stated, &invent::completed(&account, salt, &stated))
    }

    fn candidates(&self, type_name: &Rc<str>, path: &str, text: &str) -> Vec<Found> {
        self.inventory.candidates(type_name, path, text).into_iter().map(|object| made(type_name, object)).collect()
    }

    pub(super) fn place(&self) -> &Value {
        &self.place
    }

    fn word(&self, name: &str, object: &Value) -> Option<String> {
        if let Some(path) = name.strip_prefix("json:") {
            return object.get(path).filter(|value| !value.is_null() && value.is_wholly_known()).map(json::to_text);
        }
        if let Some((shape @ ("list" | "joined"), path)) = name.split_once(':') {
            let all = texts(object, path);
            return if shape == "list" { serde_json::to_string(&all).ok() } else { Some(all.join("_")) };
        }
        let mut inner = |name: &str| self.word(name, object);
        if name.contains([':', '@']) {
            return template::reshaped(name, &mut inner).or_else(|| invent::steady_word(name, &mut inner));
        }
        let stated = texts(object, name).into_iter().next().map(|text| text.into_owned());
        let followed = || Some(self.follow(self.cx.kind, object, name).into_iter().next()?.0);
        stated.or_else(|| name.contains('.').then(followed)?).or_else(|| invent::outside(self.cx, object, name))
    }
}

/// The types whose objects are objects of `kind`.
pub fn family(kind: &Kind) -> impl Iterator<Item = &Rc<str>> {
    let others = kind.cloud_rules.also.iter().chain(&kind.cloud_rules.adopters);
    std::iter::once(&kind.name).chain(others.filter(|name| **name != kind.name))
}

/// Each member of `kind` that names other objects, by its path.
pub fn references(kind: &Kind) -> &[(String, Reference)] {
    fn collect(members: &[crate::model::Member], prefix: &str, found: &mut Vec<(String, Reference)>) {
        for member in members {
            let reference = member.cloud_rules.reference.clone();
            found.extend(reference.map(|reference| (format!("{prefix}{}", member.name), reference)));
            if !member.inner.is_empty() {
                collect(&member.inner, &format!("{prefix}{}.", member.name), found);
            }
        }
    }
    kind.cloud_rules.references.get_or_init(|| {
        let mut found = Vec::new();
        collect(&kind.members, "", &mut found);
        found
    })
}

/// The attributes of a `kind` that `reference` may give.
pub fn known_by<'k>(kind: &'k Kind, reference: &'k Reference) -> Vec<&'k str> {
    let names = [&reference.by, &kind.cloud_rules.known_by].into_iter().find(|names| !names.is_empty());
    names.map_or(vec!["id"], |names| names.iter().map(|name| &**name).collect())
}

/// Whether `text`, in a member of `referrer`, names `object` of `kind`.
pub fn is_named(kind: &Kind, reference: &Reference, text: &str, referrer: &Value, object: &Value) -> bool {
    let has_name = |path: &&str| texts(object, path).iter().any(|name| is_same_name(kind, path, name, text));
    // A short name is looked for where the referrer is.
    let is_near = |part: &Rc<str>| {
        let places = stated_scope(part, referrer).zip(stated_scope(part, object));
        places.is_none_or(|(here, there)| here.eq_ignore_ascii_case(&there))
    };
    known_by(kind, reference).iter().any(has_name)
        && (is_full(text) || kind.cloud_rules.scope.first().is_none_or(is_near))
}

/// Whether `text` is a way to write `own`, which an object of `kind` has at `path`.
pub fn is_same_name(kind: &Kind, path: &str, own: &str, text: &str) -> bool {
    let is_link = || {
        let short = text.find("projects/").map_or(text, |at| &text[at..]);
        own.contains("projects/")
            && own.strip_suffix(short).is_some_and(|start| start.is_empty() || start.ends_with('/'))
    };
    let means_same = || {
        find(&kind.members, path).is_some_and(|member| member.meaning.same(&Value::string(own), &Value::string(text)))
    };
    own == text || kind.cloud_rules.ignores_case && own.eq_ignore_ascii_case(text) || is_link() || means_same()
}

/// Whether it is an ARN or a whole path, which says by itself where the object is.
pub fn is_full(text: &str) -> bool {
    text.starts_with("arn:") || text.starts_with("/subscriptions/") || text.contains("projects/")
}

/// What `object` says of one part of a scope.
fn stated_scope(part: &str, object: &Value) -> Option<String> {
    part.split('|').find_map(|source| {
        let (path, position) = source.split_once(':').map_or((source, None), |(path, at)| (path, at.parse().ok()));
        let text = texts(object, path).pop()?;
        let part_at = |position| template::part(&text, position).filter(|_| is_full(&text));
        position.map_or(Some(&*text), part_at).map(str::to_owned)
    })
}

fn made(type_name: &Rc<str>, object: &Value) -> Found {
    Found { type_name: type_name.clone(), object: object.clone(), standing: Standing::Made }
}
