//! Reads the attributes of an object in the cloud, which may have been written by hand.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::Attributes;
use crate::diagnostic::closest;
use crate::names;
use crate::source::{Source, Span};
use crate::value::json::{self, Json};
use crate::value::{Mismatch, Path, PathStep, Type, Value, convert};

/// An attribute that its object's type does not have.
pub struct Stray {
    /// From the top of the object, down to the attribute.
    pub path: Path,
    /// The name that was probably meant.
    pub nearest: Option<String>,
}

/// An object of the type `ty`, with an unknown for each attribute that is left out, at any depth.
pub fn read_sparse(attributes: &Attributes, ty: &Type) -> Result<Value, Mismatch> {
    let Type::Object(object) = ty else { return Ok(Value::null(ty.clone())) };
    let mut members = Vec::with_capacity(object.types.len());
    for ((name, json), ty) in names::with_entries(&object.names, attributes).zip(&object.types) {
        members.push(match json {
            Some(json) => read_member(json, ty).map_err(|error| error.inside(PathStep::Attribute(name.clone())))?,
            None => Value::unknown(ty.clone()),
        });
    }
    Ok(Value::object_of(object.names.clone(), members))
}

/// The attributes that `ty` lacks, at any depth. One that is null says nothing, and is passed over.
pub fn strays(attributes: &Attributes, ty: &Type) -> Vec<Stray> {
    let Type::Object(object) = ty else { return Vec::new() };
    let mut found = Vec::new();
    for (name, json) in attributes {
        let inner = match object.get(name) {
            Some(ty) if json.is_object() || json.is_array() => strays_inside(json, ty),
            Some(_) => continue,
            None if json.is_null() => continue,
            None => {
                let nearest = closest(name, object.names.iter()).map(ToString::to_string);
                vec![Stray { path: Vec::new(), nearest }]
            }
        };
        found.extend(inner.into_iter().map(|stray| stray.inside(PathStep::Attribute(name.as_str().into()))));
    }
    found
}

impl Stray {
    /// Its name and those of the blocks around it, joined by dots.
    pub fn name(&self) -> String {
        let names = self.path.iter().filter_map(|step| match step {
            PathStep::Attribute(name) => Some(&**name),
            _ => None,
        });
        names.collect::<Vec<_>>().join(".")
    }

    /// One or two sentences for the user.
    pub fn complaint(&self, type_name: &str) -> String {
        let hint = self.nearest.as_ref().map(|near| format!(" Did you mean `{near}`?")).unwrap_or_default();
        format!("`{type_name}` has no attribute `{}`.{hint}", self.name())
    }

    /// Takes it out of the attributes that it was found in.
    pub fn remove_from(&self, attributes: &mut Attributes) {
        let Some((PathStep::Attribute(name), outer)) = self.path.split_last() else { return };
        let mut whole = Json::Object(std::mem::take(attributes));
        let holder = outer.iter().try_fold(&mut whole, |json, step| match step {
            PathStep::Attribute(name) | PathStep::Key(name) => json.get_mut(&**name),
            PathStep::Index(at) => json.get_mut(*at),
        });
        if let Some(Json::Object(holder)) = holder {
            holder.remove(&**name);
        }
        if let Json::Object(rest) = whole {
            *attributes = rest;
        }
    }

    fn inside(mut self, step: PathStep) -> Stray {
        self.path.insert(0, step);
        self
    }
}

/// Where the cloud's file has the part at `path` of one object, or else the nearest part around it.
pub fn place_in_file(source: &Source, type_name: &str, key: &str, path: &[PathStep]) -> Span {
    let Ok(mut text) = serde_json::from_slice::<&RawValue>(&source.bytes) else { return Span::new(source.id, 0, 0) };
    let to_object = ["objects", type_name, key].map(|name| PathStep::Key(name.into()));
    for step in to_object.iter().chain(path) {
        let inner = match step {
            PathStep::Attribute(name) | PathStep::Key(name) => {
                let fields = serde_json::from_str::<BTreeMap<String, &RawValue>>(text.get()).ok();
                fields.and_then(|fields| fields.get(&**name).copied())
            }
            PathStep::Index(at) => {
                serde_json::from_str::<Vec<&RawValue>>(text.get()).ok().and_then(|items| items.get(*at).copied())
            }
        };
        let Some(inner) = inner else { break };
        text = inner;
    }
    let start = text.get().as_ptr().addr() - source.bytes.as_ptr().addr();
    // Of a list or an object only the opening bracket, since it can be very long.
    Span::new(source.id, start, start + if text.get().starts_with(['[', '{']) { 1 } else { text.get().len() })
}

fn read_member(json: &Json, ty: &Type) -> Result<Value, Mismatch> {
    match (json, ty) {
        (Json::Object(attributes), Type::Object(_)) => read_sparse(attributes, ty),
        (Json::String(_), Type::String) | (Json::Bool(_), Type::Bool) => json::read_typed(json, ty),
        _ if ty.has_dynamic() => convert(&json::read_untyped(json)?, ty),
        (Json::Array(items), Type::List(element) | Type::Set(element)) => {
            let read = |(at, item)| read_member(item, element).map_err(|error| error.inside(PathStep::Index(at)));
            let items = items.iter().enumerate().map(read).collect::<Result<_, _>>()?;
            let collect = if let Type::Set(_) = ty { Value::set } else { Value::list };
            Ok(collect((**element).clone(), items))
        }
        (Json::Object(entries), Type::Map(element)) => {
            let entries = entries.iter().map(|(key, item)| match read_member(item, element) {
                Ok(value) => Ok((key.as_str(), value)),
                Err(error) => Err(error.inside(PathStep::Key(key.as_str().into()))),
            });
            Ok(Value::map((**element).clone(), entries.collect::<Result<Vec<_>, _>>()?))
        }
        _ => json::read_typed(json, ty),
    }
}

fn strays_inside(json: &Json, ty: &Type) -> Vec<Stray> {
    let mut found = Vec::new();
    match (json, ty) {
        (Json::Object(attributes), Type::Object(_)) => return strays(attributes, ty),
        (Json::Array(items), Type::List(element) | Type::Set(element)) => {
            for (at, item) in items.iter().enumerate() {
                found.extend(strays_inside(item, element).into_iter().map(|stray| stray.inside(PathStep::Index(at))));
            }
        }
        (Json::Object(entries), Type::Map(element)) => {
            for (key, item) in entries {
                let inner = strays_inside(item, element).into_iter();
                found.extend(inner.map(|stray| stray.inside(PathStep::Key(key.as_str().into()))));
            }
        }
        _ => {}
    }
    found
}
