//! Rewrites an object of the state that was stored under another schema than its type has here.
//!
//! Invariant: it only renames, fills in and reshapes. The reader of states drops what still does not fit, and says so.

use planpad_language::provider::Converted;
use planpad_language::schema::Schema;
use planpad_language::value::Type;
use planpad_language::value::json::{self, Json};
use serde_json::json;

use super::Table;

impl Table {
    /// `None` for an object that this very schema seems to have written. If that does not fit, it is damaged.
    pub fn convert(&self, type_name: &str, schema: &Schema, version: u64, stored: &Json) -> Option<Converted> {
        let (Type::Object(ty), Json::Object(given)) = (schema.block.ty(), stored) else { return None };
        let known = given.keys().filter(|name| ty.get(name).is_some()).count();
        let mut attributes = stored.clone();
        let mut is_upgraded = true;
        // A provider stores every attribute. An object with few was written by hand, or before its type had a schema.
        let is_sketch = version == 0 && known == given.len() && known * 2 < ty.names.len();
        if version < schema.version && !is_sketch {
            let line = self.line(&format!("resource {type_name}")).ok()??;
            let upgrade = &line["upgrades"][version.to_string()];
            let has_strays = given.iter().any(|(name, value)| ty.get(name).is_none() && !value.is_null());
            is_upgraded = upgrade.is_object() && !(upgrade["ifFitting"] == true && has_strays);
            if is_upgraded {
                apply(upgrade, stored, &mut attributes, &|name| ty.get(name).is_some());
            }
        }
        let attributes = reshaped(&attributes, schema.block.ty());
        let has_our_names = known == given.len() && known == ty.names.len();
        let is_ours = version == schema.version && has_our_names && attributes == *stored;
        (!is_ours).then_some(Converted { attributes, is_upgraded })
    }
}

/// `docs/internals/cloud-tables.md` describes an upgrade.
fn apply(upgrade: &Json, stored: &Json, attributes: &mut Json, exists: &dyn Fn(&str) -> bool) {
    let entries = |key: &str| upgrade[key].as_object().into_iter().flatten();
    for (name, from) in entries("copy") {
        let from = from.as_str().unwrap_or_default();
        attributes[name] = stored[from].clone();
        if !exists(from) {
            attributes[from] = Json::Null;
        }
    }
    for (name, constant) in entries("fill").filter(|(name, _)| stored[name.as_str()].is_null()) {
        attributes[name] = constant.clone();
    }
}

/// Between versions, one block can become an object or the other way round, and a member can gain or lose a fixed type.
fn reshaped(stored: &Json, ty: &Type) -> Json {
    let is_typed_pair = |json: &Json| {
        json.as_object().is_some_and(|pair| pair.len() == 2 && pair.contains_key("value"))
            && json::read_type(&json["type"]).is_some()
    };
    match (stored, ty) {
        (Json::Null, _) => Json::Null,
        (_, Type::Dynamic) if is_typed_pair(stored) => stored.clone(),
        (_, Type::Dynamic) => json!({ "value": stored, "type": implied_type(stored) }),
        (Json::Object(entries), Type::Object(object)) => {
            let member = |(name, value): (&String, &Json)| {
                (name.clone(), object.get(name).map_or_else(|| value.clone(), |ty| reshaped(value, ty)))
            };
            Json::Object(entries.iter().map(member).collect())
        }
        (Json::Array(items), Type::Object(_)) if items.len() <= 1 => reshaped(&stored[0], ty),
        (Json::Array(items), Type::List(element) | Type::Set(element)) => {
            items.iter().map(|item| reshaped(item, element)).collect()
        }
        (_, Type::List(_) | Type::Set(_)) if is_typed_pair(stored) => reshaped(&stored["value"], ty),
        (Json::Object(_), Type::List(element) | Type::Set(element)) if matches!(**element, Type::Object(_)) => {
            json!([reshaped(stored, element)])
        }
        _ => stored.clone(),
    }
}

/// The type of the literal that spells `value`, in the notation of a state.
fn implied_type(value: &Json) -> Json {
    match value {
        Json::Null => "dynamic".into(),
        Json::Bool(_) => "bool".into(),
        Json::Number(_) => "number".into(),
        Json::String(_) => "string".into(),
        Json::Array(items) => json!(["tuple", items.iter().map(implied_type).collect::<Json>()]),
        Json::Object(entries) => {
            json!(["object", entries.iter().map(|(name, value)| (name.clone(), implied_type(value))).collect::<Json>()])
        }
    }
}
