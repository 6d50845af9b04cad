//! Keeps the cloud's file and the inventory that providers see in step.

use std::rc::Rc;

use super::{Cloud, Object, attributes_of, identity};
use crate::provider::{Effect, Filed, Inventory, differing_texts};
use crate::value::Value;

impl Cloud {
    /// The objects as providers see them.
    pub(super) fn inventory(&self) -> Inventory {
        let mut inventory = Inventory::default();
        for (type_name, objects) in self.objects.iter().flatten().filter(|(_, objects)| !objects.is_empty()) {
            inventory.settle(type_name);
            objects.iter().for_each(|(key, attributes)| inventory.load(type_name, key, Rc::new(attributes.clone())));
        }
        self.emptied.iter().for_each(|type_name| inventory.settle(type_name));
        for (type_name, objects) in &self.invented {
            for (key, attributes) in objects {
                let facts = match attributes.is_empty() {
                    true => Value::object([("id", Value::string(key))]),
                    false => attributes.plain().clone(),
                };
                inventory.invent(&type_name.as_str().into(), key, facts);
            }
        }
        for (type_name, objects) in &self.deleted {
            let type_name = type_name.as_str().into();
            objects.iter().for_each(|(key, facts)| inventory.remember(&type_name, key, facts.plain().clone()));
        }
        inventory
    }

    /// Writes down what a provider has done to `inventory`. Gives what the cloud holds in place of the result, if it does.
    pub(super) fn follow(&mut self, inventory: &mut Inventory) -> Option<Value> {
        let mut held = None;
        for effect in inventory.take_effects() {
            match effect {
                Effect::Invent { type_name, key, .. } => {
                    let facts = inventory.invented_at(&type_name, &key).map(Object::of).unwrap_or_default();
                    self.invented.entry(type_name.to_string()).or_default().insert(key, facts);
                }
                Effect::Answer(_) => {}
                Effect::Holds(object) => held = Some(object),
                Effect::Remember { type_name, key, facts } => {
                    self.deleted.entry(type_name.to_string()).or_default().insert(key, Object::of(&facts));
                }
                Effect::Remove { type_name, object } => {
                    self.key_of(&type_name, &object).into_iter().for_each(|key| self.remove(&type_name, &key));
                }
                Effect::Set { type_name, object, name, value } => {
                    let Some(key) = self.key_of(&type_name, &object) else { continue };
                    let Some(attributes) = self.of_type_mut(&type_name).get_mut(&key) else { continue };
                    attributes.edit(|all| all.extend(attributes_of(&Value::object([(name, value)]))));
                }
            }
        }
        held
    }

    /// The key of the object that is most like `object` among those with its id.
    fn key_of(&self, type_name: &str, object: &Value) -> Option<String> {
        let (objects, id) = (self.objects.as_ref()?.get(type_name)?, identity(object)?);
        if objects.contains_key(id) {
            return Some(id.to_owned());
        }
        let namesakes = super::keys::numbered_keys(objects, id);
        namesakes.min_by_key(|key| differing_texts(object, objects[*key].plain())).cloned()
    }
}
