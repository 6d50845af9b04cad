//! Functions of maps and objects.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::support::{check_total, element_type, failure, invalid, needs, shown, string_list, text};
use super::{CallError, Result};
use crate::dialect::Switch;
use crate::limits::cost;
use crate::value::{Mapping, Marks, Type, Value, convert};

crate::functions! {
    /// Lists the keys of a map or object, sorted.
    ///
    /// ```tofu
    /// > keys({ web = 80, db = 5432 })
    /// [
    ///   "db",
    ///   "web",
    /// ]
    /// ```
    fn keys(
        /// A map or object.
        map: &Value [unknown, marked],
    ) -> Value [shallow]
    where cost = map.children().len() * cost::ELEMENT,
    {
        let strings = |keys: &[Rc<str>]| keys.iter().cloned().map(Value::shared_string).collect();
        let keys = match (map.as_mapping(), map.as_unknown().map(|unknown| &unknown.ty)) {
            (Some(known), _) if known.is_map() => Value::list(Type::String, strings(known.keys())),
            (Some(known), _) => Value::tuple(strings(known.keys())),
            (_, Some(Type::Object(object))) => Value::tuple(strings(&object.names)),
            (_, Some(Type::Map(_))) => Value::unknown(string_list()),
            _ => return Err(invalid(0, needs("a map or object", map))),
        };
        Ok(keys.marked(map.marks()))
    }

    /// Lists the values of a map or object, in the order of their sorted keys.
    ///
    /// ```tofu
    /// > values({ web = 80, db = 5432 })
    /// [
    ///   5432,
    ///   80,
    /// ]
    /// ```
    fn values(
        /// A map or object.
        map: &Value [marked],
    ) -> Value [shallow] as values_type {
        let mapping = map.as_mapping().ok_or_else(|| failure(needs("a map or object", map)))?;
        let items = mapping.values().to_vec();
        let values = if mapping.is_map() { Value::list(element_type(map), items) } else { Value::tuple(items) };
        Ok(values.marked(map.marks()))
    }

    /// Gives the value at `key`, or `default` if there is no such key. A value that is null is still returned.
    ///
    /// ```tofu
    /// > lookup({ prod = 3 }, "prod", 1)
    /// 3
    /// > lookup({ prod = 3 }, "dev", 1)
    /// 1
    /// ```
    fn lookup(
        /// A map or object.
        map: &Value [marked],
        /// The key to look for.
        key: &Value [marked] as Type::String,
        /// At most one value. For a map it must suit the type of the elements.
        default: &[Value] [null, unknown, untyped, marked],
    ) -> Value [nullable, instant, keeps_marks] as lookup_type {
        let is_map = map.as_mapping().map(Mapping::is_map);
        let default = checked_default(is_map, map, default)?;
        let found = map.get(text(key)).cloned().or(default).ok_or_else(|| missing_key(is_map == Some(true), key))?;
        Ok(found.marked(map.marks()).marked(key.marks()))
    }

    /// Combines maps and objects. Where a key repeats, the later value replaces the earlier one whole.
    ///
    /// ```tofu
    /// > merge({ env = "dev", team = "web" }, null, { env = "prod" })
    /// {
    ///   "env" = "prod"
    ///   "team" = "web"
    /// }
    /// ```
    fn merge(
        /// Maps or objects. A null is skipped. To merge a list of them, put `...` after it.
        maps: &[Value] [null, untyped, marked],
    ) -> Value [shallow] as merged_type
    where cost = count_entries(maps).saturating_mul(cost::CONVERTING),
    {
        check_total(maps)?;
        check_mergeable(maps)?;
        let mut entries = Vec::with_capacity(count_entries(maps));
        let mut marks = Marks::default();
        for map in maps.iter().filter(|map| !map.is_null()) {
            let unfit = || failure(needs("a map or object", map));
            if map.as_mapping().is_none() && map.as_sequence().is_none() {
                return Err(unfit());
            }
            for (position, value) in map.children().iter().enumerate() {
                entries.push((map.key_at(position).as_shared_str().ok_or_else(unfit)?.clone(), value.clone()));
            }
            marks.add(map.marks());
        }
        let map_type = |map: &Value| Some(map).filter(|map| map.as_mapping().is_none_or(Mapping::is_map)).map(Value::ty);
        let merged = match maps.first().and_then(map_type) {
            Some(Type::Map(element)) if maps.iter().all(|map| map_type(map) == Some(Type::Map(element.clone()))) => {
                Value::map(Type::clone(&element), entries)
            }
            _ => Value::object(entries),
        };
        Ok(merged.marked(&marks))
    }

    /// Turns a map of lists inside out: each string in a list becomes a key, and lists the keys it was under.
    ///
    /// ```tofu
    /// > jsonencode(transpose({ ada = ["dev", "ops"], bo = ["dev"] }))
    /// "{\"dev\":[\"ada\",\"bo\"],\"ops\":[\"ada\"]}"
    /// ```
    fn transpose[host](
        /// A map of lists of strings, with no nulls.
        map: &Value as Type::map(string_list()),
    ) -> Value [thorough] as transposed_type {
        if !map.is_wholly_known() {
            return Ok(Value::unknown(Type::map(string_list())));
        }
        let mut owners: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
        for (position, list) in map.children().iter().enumerate() {
            let key = map.key_at(position);
            if list.is_null() || list.children().iter().any(Value::is_null) {
                let problem = format!("there is a null under the key {}", shown(text(&key)));
                return Err(if host.meets(Switch::TransposeBlamesCall) { failure(problem) } else { invalid(0, problem) });
            }
            list.children().iter().for_each(|item| owners.entry(text(item)).or_default().push(key.clone()));
        }
        Ok(Value::map(string_list(), owners.into_iter().map(|(key, list)| (key, Value::list(Type::String, list)))))
    }

    /// Pairs each key with the value at the same position. Where a key repeats, the later pair wins.
    ///
    /// ```tofu
    /// > zipmap(["web", "db"], [80, 5432])
    /// {
    ///   "db" = 5432
    ///   "web" = 80
    /// }
    /// ```
    fn zipmap(
        /// The keys.
        keys: &Value [marked] as string_list(),
        /// A list or tuple of the same length.
        values: &Value [marked],
    ) -> Value [shallow] as zipped_type
    where cost = keys.summary().nodes as usize * (cost::ALLOCATION + cost::SORTING),
    {
        let ty = zipped_type(&[keys.clone(), values.clone()])?;
        if !keys.is_wholly_known() {
            return Ok(keys.unknown_as(ty).marked(keys.marks()).marked(values.marks()));
        }
        let entries = names(keys, values.children().len())?.into_iter().zip(values.children().iter().cloned());
        let zipped = match ty.element() {
            Some(element) => Value::map(element.clone(), entries),
            None => Value::object(entries),
        };
        Ok(zipped.marked(&keys.deep_marks()).marked(values.marks()))
    }

    /// No longer works. Write `{ a = 1 }`, inside `tomap` if the type matters.
    ///
    /// ```tofu
    /// > can(map("a", 1))
    /// false
    /// ```
    fn map(
        /// Keys and values in turn.
        values: &[Value] [null, unknown, untyped],
    ) -> Value {
        Err(failure("it is from before Terraform 0.12, and is gone; write `{ a = b }`, or `tomap({ a = b })` if the type matters"))
    }
}

fn values_type(arguments: &[Value]) -> Result<Type> {
    match arguments[0].ty() {
        Type::Map(element) => Ok(Type::List(element)),
        Type::Object(object) => Ok(Type::tuple(object.types.clone())),
        _ => Err(failure(needs("a map or object", &arguments[0]))),
    }
}

/// The default of `lookup`, converted for a map even if it is not needed. `is_map` is `None` for no mapping at all.
fn checked_default(is_map: Option<bool>, map: &Value, defaults: &[Value]) -> Result<Option<Value>> {
    match (defaults, is_map) {
        ([_, _, ..], _) => Err(failure("it takes two or three arguments")),
        (_, None) => Err(invalid(0, needs("a map or object", map))),
        ([default], Some(true)) => convert(default, &element_type(map)).map(Some).map_err(|mismatch| {
            invalid(2, format!("the default must have the type of the map's elements: {mismatch}"))
        }),
        _ => Ok(defaults.first().cloned()),
    }
}

fn missing_key(is_map: bool, key: &Value) -> CallError {
    let message = format!("there is no key {}, and no default was given", shown(text(key)));
    if is_map { failure(message) } else { invalid(0, message) }
}

fn lookup_type(arguments: &[Value]) -> Result<Type> {
    let (map, key, ty) = (&arguments[0], &arguments[1], arguments[0].ty());
    let is_map = matches!(ty, Type::Map(_) | Type::Object(_)).then(|| ty.is_collection());
    let default = checked_default(is_map, map, &arguments[2..])?;
    match (ty.element(), key.as_str()) {
        (Some(element), _) => Ok(element.clone()),
        (None, None) => Ok(Type::Dynamic),
        (None, Some(name)) => {
            ty.attribute(name).cloned().or(default.map(|default| default.ty())).ok_or_else(|| missing_key(false, key))
        }
    }
}

/// Nothing after an untyped argument is checked, so `merge(null, [])` works.
fn check_mergeable(maps: &[Value]) -> Result<()> {
    let is_unfit = |map: &&Value| map.as_mapping().is_none() && !matches!(map.ty(), Type::Map(_) | Type::Object(_));
    match maps.iter().take_while(|map| !map.is_dynamic()).find(is_unfit) {
        Some(other) => Err(failure(needs("a map or object", other))),
        None => Ok(()),
    }
}

fn merged_type(maps: &[Value]) -> Result<Type> {
    check_mergeable(maps)?;
    check_total(maps)?;
    let Some(first) = maps.first().filter(|_| !maps.iter().any(Value::is_dynamic)) else { return Ok(Type::Dynamic) };
    if maps.iter().all(|map| map.ty() == first.ty()) {
        return Ok(first.ty());
    }
    let mut attributes: Vec<(Rc<str>, Type)> = Vec::new();
    for map in maps.iter().filter(|map| !map.is_null()) {
        match (map.ty(), map.as_mapping()) {
            (Type::Object(object), _) => attributes.extend(object.iter().map(|(name, ty)| (name.clone(), ty.clone()))),
            (_, Some(known)) => attributes.extend(known.keys().iter().map(|key| (key.clone(), element_type(map)))),
            (_, None) => return Ok(Type::Dynamic),
        }
    }
    Ok(Type::object(attributes))
}

fn transposed_type(_: &[Value]) -> Result<Type> {
    Ok(Type::map(string_list()))
}

fn zipped_type(arguments: &[Value]) -> Result<Type> {
    match arguments[1].ty() {
        Type::List(element) => Ok(Type::Map(element)),
        Type::Tuple(_) if !arguments[0].is_wholly_known() => Ok(Type::Dynamic),
        Type::Tuple(tuple) => {
            Ok(Type::object(names(&arguments[0], tuple.elements.len())?.into_iter().zip(tuple.elements.clone())))
        }
        _ => Err(failure(format!("for the values, {}", needs("a list or tuple", &arguments[1])))),
    }
}

fn names(keys: &Value, wanted: usize) -> Result<Vec<Rc<str>>> {
    let given = keys.children().len();
    if given != wanted {
        return Err(failure(format!("the number of keys is {given}, but the number of values is {wanted}")));
    }
    keys.children().iter().map(|key| key.as_shared_str().cloned().ok_or_else(|| failure("a key is null"))).collect()
}

fn count_entries(maps: &[Value]) -> usize {
    maps.iter().map(|map| map.children().len()).fold(0, usize::saturating_add)
}
