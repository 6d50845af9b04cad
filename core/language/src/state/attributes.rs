//! Reads a stored object's attributes against a schema that may be of another version of its provider.

use std::collections::BTreeSet;

use super::Extra;
use crate::schema::Block;
use crate::value::json::{Json, read_typed, read_untyped};
use crate::value::{Mismatch, Type, Value};

/// Names of attributes that held something and are gone, such as `ingress.old_name`.
pub type Dropped = BTreeSet<String>;

/// Attributes that the schema lacks are dropped. Those that do not fit it are an error, or with `is_lenient` null.
pub fn read(json: &Json, block: &Block, is_lenient: bool, dropped: &mut Dropped) -> Result<Value, Mismatch> {
    let value = match read_typed(json, block.ty()) {
        Err(_) if is_lenient => read_typed(&fitted(json, block.ty(), "", dropped), block.ty())?,
        result => result?,
    };
    note_surplus(json, block.ty(), &mut Vec::new(), dropped);
    // A kind of block that is new to the schema reads as no such blocks, as it does when a provider upgrades a state.
    Ok(block.with_absent_blocks(&value))
}

/// With no schema there are no types: the value has the attributes of `block`, and the others come back apart.
pub fn read_unchecked(json: &Json, block: &Block) -> Result<(Value, Extra), Mismatch> {
    let known =
        block.attributes.iter().map(|attribute| Ok((attribute.name.clone(), read_untyped(&json[&*attribute.name])?)));
    let others = json.as_object().into_iter().flatten().filter(|(name, _)| block.attribute(name).is_none());
    let others = others.map(|(name, json)| (name.clone(), json.clone())).collect();
    Ok((Value::object(known.collect::<Result<Vec<_>, Mismatch>>()?), others))
}

/// `json` without the innermost attributes that do not fit `ty`.
fn fitted(json: &Json, ty: &Type, prefix: &str, dropped: &mut Dropped) -> Json {
    match (json, ty) {
        (Json::Object(entries), Type::Object(object)) => {
            let kept = object.iter().filter_map(|(name, ty)| {
                let inner = fitted(entries.get(&**name)?, ty, &format!("{prefix}{name}."), dropped);
                if read_typed(&inner, ty).is_err() {
                    dropped.insert(format!("{prefix}{name}"));
                    return None;
                }
                Some((name.to_string(), inner))
            });
            kept.collect()
        }
        (Json::Object(entries), Type::Map(element)) => {
            entries.iter().map(|(key, item)| (key.clone(), fitted(item, element, prefix, dropped))).collect()
        }
        (Json::Array(items), Type::List(element) | Type::Set(element)) => {
            items.iter().map(|item| fitted(item, element, prefix, dropped)).collect()
        }
        _ => json.clone(),
    }
}

fn note_surplus<'a>(json: &'a Json, ty: &Type, names: &mut Vec<&'a str>, dropped: &mut Dropped) {
    match (json, ty) {
        (Json::Object(entries), Type::Object(object)) => {
            for (name, inner) in entries {
                names.push(name);
                match object.get(name) {
                    Some(ty) => note_surplus(inner, ty, names, dropped),
                    None if inner.is_null() => {}
                    None => dropped.extend([names.join(".")]),
                }
                names.pop();
            }
        }
        (Json::Object(entries), Type::Map(element)) => {
            entries.values().for_each(|item| note_surplus(item, element, names, dropped));
        }
        (Json::Array(items), Type::List(element) | Type::Set(element)) => {
            items.iter().for_each(|item| note_surplus(item, element, names, dropped));
        }
        _ => {}
    }
}
