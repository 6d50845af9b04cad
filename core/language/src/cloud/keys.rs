//! Which object of the cloud each object of the state is.
//!
//! An object's key is its id. But many ids are unique only within a parent or a region, so objects that share one
//! are all numbered: `ID#1`, `ID#2`. A state does not record the number, so those are paired by their attributes.
//!
//! Invariant: adding an object never overwrites another.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Attributes, Cloud, IDENTITIES, Object, OfType, attributes_of, identity, named_identity};
use crate::address::{Mode, ResourceInstance};
use crate::order::Order;
use crate::provider::{Filed, Provider, Registry, Replaces};
use crate::state::State;
use crate::value::Value;
use crate::value::json::Json;

/// Past this many pairs, objects that have all changed are paired in order and not by likeness.
const PAIRS_COMPARED: usize = 10_000;

/// A type's name, and a key or an id.
type Name = (String, String);

/// The cloud's key for each object of the state. An id alone is not enough, since two objects can share one.
#[derive(Clone, Default)]
pub struct Keys {
    /// The objects whose key is not simply their id. One with no key is gone.
    paired: BTreeMap<ResourceInstance, Vec<(Value, Option<String>)>>,
    /// Where an object went when a second one with its id arrived.
    renamed: BTreeMap<Name, String>,
    /// The last number given out for each id.
    numbered: BTreeMap<Name, usize>,
    /// The ids that have lost a numbered object.
    thinned: Vec<Name>,
}

/// An object of the state that lives in the cloud.
pub struct Stored<'s> {
    pub address: &'s ResourceInstance,
    pub value: &'s Value,
    provider: Option<Rc<dyn Provider>>,
}

/// The objects of the state that have one id, and the keys of those in the cloud that have it.
#[derive(Default)]
struct Namesakes<'s> {
    stored: Vec<Stored<'s>>,
    keys: Vec<String>,
}

/// The objects of `state` that live in the cloud, deposed ones included.
pub fn stored_objects<'s>(state: &'s State, registry: &dyn Registry) -> Vec<Stored<'s>> {
    let mut found = Vec::new();
    for (address, instance) in state.instances.iter().filter(|(address, _)| address.resource.mode == Mode::Managed) {
        let provider = registry.find(&instance.provider.source);
        if provider.as_ref().is_none_or(|provider| provider.is_remote()) {
            for (_, object) in instance.objects() {
                found.push(Stored { address, value: &object.value, provider: provider.clone() });
            }
        }
    }
    found
}

impl Keys {
    /// Pairs `stored` with the objects of `cloud`, which gains any that an older file had merged into one.
    #[inline(never)]
    pub fn pair(cloud: &mut Cloud, stored: Vec<Stored>) -> Keys {
        let mut keys = Keys::default();
        for ((type_name, _, id), namesakes) in group(cloud, stored) {
            let has_plain_key = namesakes.keys == [id];
            if has_plain_key && namesakes.stored.len() == 1 {
                continue;
            }
            let found = closest_keys(cloud, type_name, &namesakes);
            let holder = found.iter().position(Option::is_some).filter(|_| has_plain_key);
            for (object, key) in namesakes.stored.iter().zip(found) {
                let key = key.or_else(|| match object.is_apart_from(&namesakes.stored[holder?]) {
                    // Nobody deleted it, or the one that is left would have a number.
                    true => keys.add(cloud, type_name, object.value),
                    // One object can be imported to two addresses.
                    false => Some(id.to_owned()),
                });
                keys.paired.entry(object.address.clone()).or_default().push((object.value.clone(), key));
            }
        }
        keys
    }

    /// The key of `object`, which the state has at `address`. `None` if it has no id, or is known to be gone.
    pub fn of(&self, address: &ResourceInstance, object: &Value) -> Option<String> {
        let id = identity(object)?;
        let paired = self.paired.get(address).map_or(&[][..], Vec::as_slice);
        let exact = paired.iter().find(|(value, _)| value.same(object));
        let key = match exact.or_else(|| paired.iter().find(|(value, _)| identity(value) == Some(id))) {
            Some((_, key)) => key.clone()?,
            None => id.to_owned(),
        };
        let name = (address.resource.type_name.to_string(), key);
        Some(self.renamed.get(&name).cloned().unwrap_or(name.1))
    }

    /// The keys that an import of `id` can mean. If several objects share it,
    /// those already in the state count only if no other is left.
    pub fn for_import<'c>(&self, objects: &'c OfType, type_name: &str, id: &str) -> Vec<&'c String> {
        if let Some((key, _)) = objects.get_key_value(id) {
            return vec![key];
        }
        let has_id = |object: &Object| IDENTITIES.into_iter().find_map(|name| object.text(name)) == Some(id);
        let all: Vec<_> = objects.iter().filter(|(_, attributes)| has_id(attributes)).map(|(key, _)| key).collect();
        let of_type = self.paired.iter().filter(|(address, _)| &*address.resource.type_name == type_name);
        let taken: std::collections::BTreeSet<_> = of_type
            .flat_map(|(address, paired)| paired.iter().filter_map(|(value, _)| self.of(address, value)))
            .collect();
        let free: Vec<_> = all.iter().copied().filter(|key| !taken.contains(*key)).collect();
        if free.is_empty() { all } else { free }
    }

    /// Puts a new object into the cloud, and gives its key. One with no id stays out.
    pub fn add(&mut self, cloud: &mut Cloud, type_name: &str, object: &Value) -> Option<String> {
        let (attribute, id) = named_identity(object)?;
        let objects = cloud.of_type_mut(type_name);
        if let Some(mut first) = objects.remove(id) {
            // One that was written by hand may have had its id only as its key.
            first.edit(|attributes| _ = attributes.entry(attribute).or_insert_with(|| id.into()));
            let key = self.next_key(objects, type_name, id);
            objects.insert(key.clone(), first);
            self.renamed.insert((type_name.to_owned(), id.to_owned()), key);
        }
        let is_alone = numbered_keys(objects, id).next().is_none();
        let key = if is_alone { id.to_owned() } else { self.next_key(objects, type_name, id) };
        objects.insert(key.clone(), Object::of(object));
        Some(key)
    }

    /// Takes the object at `key`, which has this id, out of the cloud.
    pub fn remove(&mut self, cloud: &mut Cloud, type_name: &str, key: &str, id: &str) {
        cloud.remove(type_name, key);
        if key != id {
            self.thinned.push((type_name.to_owned(), id.to_owned()));
        }
    }

    /// Takes the number off each object whose namesakes were all deleted. The state must be paired again after this.
    pub fn drop_needless_numbers(&mut self, cloud: &mut Cloud) {
        for (type_name, id) in std::mem::take(&mut self.thinned) {
            let Some(objects) = cloud.objects.as_mut().and_then(|all| all.get_mut(&type_name)) else { continue };
            let left: Vec<_> = numbered_keys(objects, &id).take(2).cloned().collect();
            if let [only] = &left[..]
                && !objects.contains_key(&id)
                && let Some(attributes) = objects.remove(only)
            {
                objects.insert(id, attributes);
            }
        }
    }

    fn next_key(&mut self, objects: &OfType, type_name: &str, id: &str) -> String {
        let number = self.numbered.entry((type_name.to_owned(), id.to_owned())).or_default();
        loop {
            *number += 1;
            let key = format!("{id}#{number}");
            if !objects.contains_key(&key) {
                return key;
            }
        }
    }
}

impl Stored<'_> {
    /// Whether the two differ in something that no update can change, and so cannot be one object.
    fn is_apart_from(&self, other: &Stored) -> bool {
        let (Some(provider), Some(attributes)) = (&self.provider, self.value.as_mapping()) else { return false };
        attributes.iter().any(|(name, value)| {
            other.value.get(name).is_some_and(|theirs| !theirs.same(value))
                && provider.remarks(Mode::Managed, &self.address.resource.type_name, &[name]).replaces
                    != Replaces::Never
        })
    }
}

/// Groups the objects of the state and of the cloud by type, by the attribute that holds the id, and by the id.
fn group<'s>(cloud: &Cloud, stored: Vec<Stored<'s>>) -> BTreeMap<(&'s str, &'s str, &'s str), Namesakes<'s>> {
    let mut positions = BTreeMap::new();
    let mut groups: Vec<(_, Namesakes)> = Vec::new();
    for object in stored {
        let Some((attribute, id)) = named_identity(object.value) else { continue };
        let name = (&*object.address.resource.type_name, attribute, id);
        let at = *positions.entry(name).or_insert(groups.len());
        if at == groups.len() {
            groups.push((name, Namesakes::default()));
        }
        groups[at].1.stored.push(object);
    }
    for (type_name, objects) in cloud.objects.iter().flatten() {
        for (key, attributes) in objects {
            let position = |attribute: &str, id: &str| positions.get(&(type_name.as_str(), attribute, id)).copied();
            let by_attribute = IDENTITIES.into_iter().find_map(|name| position(name, attributes.text(name)?));
            if let Some(at) = by_attribute.or_else(|| IDENTITIES.into_iter().find_map(|name| position(name, key))) {
                groups[at].1.keys.push(key.clone());
            }
        }
    }
    groups.into_iter().collect()
}

/// For each stored object, the key of the object most like it. No key is given twice.
fn closest_keys(cloud: &Cloud, type_name: &str, namesakes: &Namesakes) -> Vec<Option<String>> {
    let text = |attributes: &Attributes| serde_json::to_string(attributes).unwrap_or_default();
    let stored: Vec<_> = namesakes.stored.iter().map(|object| attributes_of(object.value)).collect();

    // Nearly always nothing has changed, and equal text finds every pair.
    let mut by_text: BTreeMap<String, Vec<&String>> = BTreeMap::new();
    // In reverse, so that `pop` hands out the keys of identical objects in their own order.
    for key in namesakes.keys.iter().rev() {
        by_text.entry(cloud.get(type_name, key).map(|object| text(object)).unwrap_or_default()).or_default().push(key);
    }
    let mut found: Vec<_> = stored.iter().map(|object| by_text.get_mut(&text(object))?.pop().cloned()).collect();

    let unpaired: Vec<usize> = (0..found.len()).filter(|&at| found[at].is_none()).collect();
    let mut free: Vec<Option<&String>> = by_text.into_values().flatten().map(Some).collect();
    free.order();
    let mut pairs: Vec<(usize, usize)> = match unpaired.len() * free.len() {
        0..=PAIRS_COMPARED => unpaired.iter().flat_map(|&at| (0..free.len()).map(move |other| (at, other))).collect(),
        _ => unpaired.iter().copied().zip(0..free.len()).collect(),
    };
    // The pairs with the fewest differing attributes choose first.
    pairs.sort_by_cached_key(|&(at, other)| {
        let candidate = free[other].and_then(|key| cloud.get(type_name, key));
        let differs = |(name, json): &(&String, &Json)| stored[at].get(*name) != Some(json);
        candidate.into_iter().flat_map(|object| object.iter()).filter(differs).count()
    });
    for (at, other) in pairs {
        if found[at].is_none() {
            found[at] = free[other].take().cloned();
        }
    }
    found
}

/// The keys `ID#1`, `ID#2` and so on that `objects` has.
pub fn numbered_keys<'c>(objects: &'c OfType, id: &str) -> impl Iterator<Item = &'c String> + use<'c> {
    let prefix = format!("{id}#");
    let length = prefix.len();
    let following = objects.range(prefix.clone()..).map(|(key, _)| key);
    following.take_while(move |key| key.starts_with(&prefix)).filter(move |key| key[length..].parse::<usize>().is_ok())
}
