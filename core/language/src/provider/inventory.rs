//! The objects of the pretend cloud as a provider sees them, to look one up or to hold a request against the others.
//!
//! Invariant: an object is read from its JSON, and a type is indexed, only when something asks for it. So a plan that
//! looks nothing up pays almost nothing.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::order::Inserted;
use crate::value::{Type, Value, json};

/// How a text starts that stands for an id which a plan does not know yet.
pub const PLACEHOLDER: char = '\0';

/// An object of the cloud's file.
pub trait Filed {
    /// The string under `name`. Finding it builds no value.
    fn text(&self, name: &str) -> Option<&str>;
    /// Its attributes as a value with no schema.
    fn plain(&self) -> &Value;
}

/// Objects are plain values with no schema. An attribute that one lacks was never stated.
#[derive(Clone, Default)]
pub struct Inventory {
    shelves: BTreeMap<Rc<str>, Shelf>,
    /// What is only taken to exist, by type and key.
    invented: BTreeMap<Rc<str>, BTreeMap<String, Value>>,
    /// What is still known of deleted objects, by type and key.
    remembered: BTreeMap<Rc<str>, BTreeMap<String, Value>>,
    /// The types of which an earlier command made an object.
    settled: BTreeSet<Rc<str>>,
    /// Those of which this command has made the first.
    fresh: BTreeSet<Rc<str>>,
    /// The fresh types that the request in hand has waited for. Any other might as well have come later.
    awaited: BTreeSet<Rc<str>>,
    /// What data sources have made up. The ids in it must be accepted wherever they are used.
    answers: Vec<Value>,
    /// The objects that the plan in hand creates, as far as it knows them, by type.
    expected: BTreeMap<Rc<str>, Vec<Value>>,
    effects: Vec<Effect>,
    visited: Cell<usize>,
}

/// What a request does to an object other than its own.
#[derive(Clone)]
pub enum Effect {
    /// Takes an object to exist, of which only `facts` are known.
    Invent { type_name: Rc<str>, key: String, facts: Value },
    /// Notes the made-up answer of a data source.
    Answer(Value),
    /// Keeps these facts of a deleted object.
    Remember { type_name: Rc<str>, key: String, facts: Value },
    /// The cloud keeps this, the request's own object, although the result is null.
    Holds(Value),
    /// Deletes an object.
    Remove { type_name: Rc<str>, object: Value },
    /// Sets one attribute of an object.
    Set { type_name: Rc<str>, object: Value, name: Rc<str>, value: Value },
}

/// The other object that a problem is about.
#[derive(Debug)]
pub enum Culprit {
    /// `role` completes "It …", as in "has the name".
    Present { type_name: Rc<str>, object: Value, role: &'static str },
    /// Adding this invented object to the cloud would solve the problem.
    Missing { type_name: Rc<str>, key: String, facts: Value },
}

/// The objects of one type. A deleted one leaves a gap, so that positions stay valid.
#[derive(Clone, Default)]
struct Shelf {
    entries: Vec<Option<Entry>>,
    /// For each path that was searched, the positions by the [`tail`] of each text there.
    indexes: RefCell<BTreeMap<String, Index>>,
}

type Index = FxHashMap<String, Vec<usize>>;

#[derive(Clone)]
struct Entry {
    stored: Option<(String, Rc<dyn Filed>)>,
    value: OnceCell<Value>,
}

impl Inventory {
    /// The types that have or had an object.
    pub fn types(&self) -> impl Iterator<Item = &Rc<str>> {
        self.shelves.keys()
    }

    /// The objects of a type that were made or written here, oldest first.
    pub fn all(&self, type_name: &str) -> Vec<&Value> {
        let entries = self.shelves.get(type_name).into_iter().flat_map(|shelf| shelf.entries.iter().flatten());
        self.counted(entries.map(Entry::value).collect())
    }

    /// Those that may have `text` at `path`: they have a text there that ends in the same name, in any case.
    pub fn candidates(&self, type_name: &str, path: &str, text: &str) -> Vec<&Value> {
        let Some(shelf) = self.shelves.get(type_name) else { return Vec::new() };
        let entries = shelf.positions(path, text).into_iter().filter_map(|at| shelf.entries[at].as_ref());
        self.counted(entries.map(Entry::value).collect())
    }

    /// The objects of a type that are only taken to exist, by key.
    pub fn invented(&self, type_name: &str) -> impl Iterator<Item = (&String, &Value)> {
        self.invented.get(type_name).into_iter().flatten()
    }

    /// The invented object with this key.
    pub fn invented_at(&self, type_name: &str, key: &str) -> Option<&Value> {
        self.invented.get(type_name)?.get(key)
    }

    /// What is still known of the deleted object with this key.
    pub fn remembered(&self, type_name: &str, key: &str) -> Option<&Value> {
        self.remembered.get(type_name)?.get(key)
    }

    /// Keeps `facts` of a deleted object, in place of any earlier ones.
    pub fn remember(&mut self, type_name: &Rc<str>, key: &str, facts: Value) {
        self.remembered.entry(type_name.clone()).or_default().insert(key.to_owned(), facts);
    }

    /// Whether an object of this type that is not here does not exist.
    pub fn is_truth(&self, type_name: &str) -> bool {
        self.settled.contains(type_name) || self.awaited.contains(type_name)
    }

    /// The made-up answers of this command's data sources.
    pub fn answers(&self) -> &[Value] {
        self.visited.set(self.visited.get() + self.answers.len());
        &self.answers
    }

    /// The objects of a type that the plan in hand creates, whether or not they have been made yet.
    pub fn expected(&self, type_name: &str) -> &[Value] {
        self.expected.get(type_name).map_or(&[], Vec::as_slice)
    }

    /// Notes an object that the plan in hand creates.
    pub fn expect(&mut self, type_name: &Rc<str>, planned: Value) {
        self.expected.entry(type_name.clone()).or_default().push(planned);
    }

    /// Makes these changes, and keeps them for [`Inventory::take_effects`].
    pub fn carry_out(&mut self, effects: Vec<Effect>) {
        for effect in &effects {
            match effect {
                Effect::Invent { type_name, key, facts } => self.invent(type_name, key, facts.clone()),
                Effect::Answer(answer) => self.answers.push(answer.clone()),
                Effect::Remember { type_name, key, facts } => self.remember(type_name, key, facts.clone()),
                Effect::Holds(_) => {}
                Effect::Remove { type_name, object } => self.remove(type_name, object),
                Effect::Set { type_name, object, name, value } => {
                    let Some(old) = self.take(type_name, object) else { continue };
                    self.insert(type_name, merged(old.value(), &Value::object([(name.clone(), value.clone())])));
                }
            }
        }
        self.effects.extend(effects);
    }

    /// What providers have done since the last call, for the cloud's file.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// How many objects were looked at since the last call.
    pub fn take_work(&self) -> usize {
        self.visited.take()
    }

    /// Adds an object as the cloud's file has it.
    pub fn load(&mut self, type_name: &str, key: &str, attributes: Rc<dyn Filed>) {
        let entry = Entry { stored: Some((key.to_owned(), attributes)), value: OnceCell::new() };
        self.shelves.entry(type_name.into()).or_default().push(entry);
    }

    /// Adds an object.
    pub fn insert(&mut self, type_name: &Rc<str>, object: Value) {
        self.shelves.entry(type_name.clone()).or_default().push(Entry { stored: None, value: object.into() });
    }

    /// Takes out the object that is most like `object` among those with its id.
    pub fn remove(&mut self, type_name: &str, object: &Value) {
        self.take(type_name, object);
    }

    fn take(&mut self, type_name: &str, object: &Value) -> Option<Entry> {
        let shelf = self.shelves.get_mut(type_name)?;
        let (attribute, id) = named_identity(object)?;
        let mut positions = shelf.positions(attribute, id);
        self.visited.set(self.visited.get() + positions.len());
        let entry = |at: usize| shelf.entries[at].as_ref();
        positions.retain(|&at| entry(at).and_then(|entry| entry.text(attribute)) == Some(id));
        let unlikeness = |at: &usize| entry(*at).map(|entry| differing_texts(object, entry.value()));
        let at = if let [only] = positions[..] { only } else { positions.into_iter().min_by_key(unlikeness)? };
        shelf.entries[at].take()
    }

    /// Forgets every object that is not invented.
    pub fn clear_objects(&mut self) {
        self.shelves.clear();
    }

    /// Takes an object to exist. One that was invented before gains the facts that it lacks.
    pub fn invent(&mut self, type_name: &Rc<str>, key: &str, facts: Value) {
        let of_type = self.invented.entry(type_name.clone()).or_default();
        let facts = of_type.get(key).map_or(facts.clone(), |old| merged(&facts, old));
        of_type.insert(key.to_owned(), facts);
    }

    /// Drops an invented object.
    pub fn forget(&mut self, type_name: &str, key: &str) {
        self.invented.get_mut(type_name).map(|of_type| of_type.remove(key));
    }

    /// Makes the cloud the truth for a type.
    pub fn settle(&mut self, type_name: &str) {
        self.settled.insert(type_name.into());
    }

    /// Undoes [`Inventory::settle`].
    pub fn doubt(&mut self, type_name: &str) {
        self.settled.remove(type_name);
    }

    /// Notes that this command has made an object of a type.
    pub fn note_made(&mut self, type_name: &Rc<str>) {
        self.fresh.insert(type_name.clone());
    }

    /// Says which types the next requests have waited for.
    pub fn await_types<'a>(&mut self, types: impl Iterator<Item = &'a Rc<str>>) {
        self.awaited = types.filter(|name| self.fresh.contains(*name)).cloned().inserted();
    }

    /// Ends a command: what it has made was made earlier from now on.
    pub fn finish_command(&mut self) {
        self.settled.append(&mut self.fresh);
        self.awaited.clear();
        self.expected.clear();
    }

    fn counted<'a>(&self, objects: Vec<&'a Value>) -> Vec<&'a Value> {
        self.visited.set(self.visited.get() + objects.len());
        objects
    }
}

impl Shelf {
    fn push(&mut self, entry: Entry) {
        for (path, index) in self.indexes.get_mut() {
            entry.add_to(index, path, self.entries.len());
        }
        self.entries.push(Some(entry));
    }

    fn positions(&self, path: &str, text: &str) -> Vec<usize> {
        let mut indexes = self.indexes.borrow_mut();
        if !indexes.contains_key(path) {
            let mut index = Index::default();
            for (at, entry) in self.entries.iter().enumerate() {
                entry.iter().for_each(|entry| entry.add_to(&mut index, path, at));
            }
            indexes.insert(path.to_owned(), index);
        }
        indexes[path].get(&tail(text)).cloned().unwrap_or_default()
    }
}

impl Entry {
    fn value(&self) -> &Value {
        self.value.get_or_init(|| {
            let Some((key, attributes)) = &self.stored else { return Value::null(Type::Dynamic) };
            // One that was written by hand may have its id only as its key.
            let object = attributes.plain();
            if object.get("id").is_some() {
                object.clone()
            } else {
                merged(&Value::object([("id", Value::string(key))]), object)
            }
        })
    }

    /// The string under `name` in the cloud's file, if it needs no normalising.
    fn stored_text(&self, name: &str) -> Option<&str> {
        self.stored.as_ref()?.1.text(name).filter(|text| text.is_ascii() && !text.is_empty())
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.stored_text(name).or_else(|| self.value().get(name)?.as_str())
    }

    fn add_to(&self, index: &mut Index, path: &str, at: usize) {
        for text in self.stored_text(path).map_or_else(|| texts(self.value(), path), |text| vec![text.into()]) {
            let positions = index.entry(tail(&text)).or_default();
            if positions.last() != Some(&at) {
                positions.push(at);
            }
        }
    }
}

/// The attributes that can hold what an object is known by, in order.
pub const IDENTITIES: [&str; 3] = ["id", "arn", "name"];

/// What the cloud knows an object by, after the name of the attribute that holds it.
pub fn named_identity(object: &Value) -> Option<(&'static str, &str)> {
    IDENTITIES.into_iter().find_map(|name| Some((name, object.get(name)?.as_str()?)))
}

/// The attributes of both objects. Where both have one, it is that of `over`.
pub fn merged(under: &Value, over: &Value) -> Value {
    let attributes = [under, over].into_iter().filter_map(Value::as_mapping).flat_map(|mapping| mapping.iter());
    let all: BTreeMap<_, _> = attributes.map(|(name, value)| (name.clone(), value.clone())).inserted();
    Value::object(all)
}

/// The strings, numbers and booleans at `path`, which is names joined by dots and goes through every element of a
/// list. Empty strings are left out.
pub fn texts<'v>(value: &'v Value, path: &str) -> Vec<Cow<'v, str>> {
    if value.as_sequence().is_some() {
        return value.children().iter().flat_map(|element| texts(element, path)).collect();
    }
    if !path.is_empty() {
        // The key of a map can have dots of its own.
        let further = || path.split_once('.').and_then(|(name, rest)| Some((value.get(name)?, rest)));
        let found = value.get(path).map(|inner| (inner, "")).or_else(further);
        return found.map_or(Vec::new(), |(inner, rest)| texts(inner, rest));
    }
    match value.as_str() {
        Some("") => Vec::new(),
        Some(text) => vec![text.into()],
        None if value.as_bool().is_some() || value.as_number().is_some() => vec![json::to_text(value).into()],
        None => Vec::new(),
    }
}

/// How many string attributes the two objects have with different texts.
pub fn differing_texts(one: &Value, other: &Value) -> usize {
    let attributes = one.as_mapping().into_iter().flat_map(|mapping| mapping.iter());
    let pairs = attributes.filter_map(|(name, value)| value.as_str().zip(other.get(name)?.as_str()));
    pairs.filter(|(ours, theirs)| ours != theirs).count()
}

/// The last part of a path or an ARN, in lower case. Every way to name an object ends in the same one.
fn tail(text: &str) -> String {
    let text = text.trim_end_matches(['/', '.']);
    text[text.bytes().rposition(|byte| matches!(byte, b'/' | b':')).map_or(0, |at| at + 1)..].to_lowercase()
}
