//! Finds the object that an import by identity means.

use super::{Attributes, Cloud, IDENTITIES, attributes_of};
use crate::value::Value;
use crate::value::json::Json;

impl Cloud {
    /// The keys of the objects of a type that have `identity`.
    ///
    /// An object need not have every part, such as the account, among its attributes. It fits if some part that names
    /// it agrees and none differs. One that was written by hand may have its name only in its key.
    pub fn keys_with_identity(&self, type_name: &str, identity: &Value) -> Vec<&str> {
        let mut wanted = attributes_of(identity);
        wanted.retain(|_, part| !part.is_null());
        let fits = |key: &str, object: &Attributes| {
            let verdicts = wanted.iter().filter_map(|(name, part)| match attribute(object, name) {
                Some(own) => Some(own == part),
                None => (IDENTITIES.contains(&name.as_str()) && part == key).then_some(true),
            });
            let named_by_key =
                |name: &&str| wanted.get(*name).is_some_and(|part| attribute(object, name).is_none() && part != key);
            verdicts.reduce(|a, b| a && b) == Some(true) && !IDENTITIES.iter().any(named_by_key)
        };
        let objects = self.objects.iter().filter_map(|all| all.get(type_name)).flatten();
        objects.filter(|(key, object)| fits(key, object)).map(|(key, _)| key.as_str()).collect()
    }
}

/// A Kubernetes object has its name and its namespace in a block.
fn attribute<'o>(object: &'o Attributes, name: &str) -> Option<&'o Json> {
    object.get(name).or_else(|| object.get("metadata")?.get(0)?.get(name)).filter(|value| !value.is_null())
}
