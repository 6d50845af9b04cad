//! Functions that pick from, count or test the elements of a list.

use super::Result;
use super::positions::{Found, search};
use super::strings::count_characters;
use super::support::{Members, any_list, converted, element_type, failure, invalid, needs, number_type, whole};
use crate::limits::cost;
use crate::value::{Number, Type, Value, convert, unify};

crate::functions! {
    /// Says whether every element is true. For an empty list it is.
    ///
    /// ```tofu
    /// > alltrue([for port in [80, 443] : port < 1024])
    /// true
    /// ```
    fn alltrue(
        /// The conditions. A null counts as false.
        list: &Value as Type::list(Type::Bool),
    ) -> Option<bool> {
        // The first element that is not true decides, so an unknown hides a later false.
        let decider = list.children().iter().find(|item| item.as_bool() != Some(true));
        Ok(decider.map_or(Some(true), |item| item.is_known().then_some(false)))
    }

    /// Says whether some element is true. For an empty list none is.
    ///
    /// ```tofu
    /// > anytrue([for port in [80, 443] : port == 22])
    /// false
    /// ```
    fn anytrue(
        /// The conditions. A null counts as false.
        list: &Value as Type::list(Type::Bool),
    ) -> Option<bool> {
        let found = list.children().iter().any(|item| item.as_bool() == Some(true));
        Ok((found || list.is_wholly_known()).then_some(found))
    }

    /// Gives the first argument that is neither null nor an empty string. It is an error if there is none.
    ///
    /// ```tofu
    /// > coalesce(null, "", "default", "other")
    /// "default"
    /// ```
    fn coalesce(
        /// Values that can all be converted to one type.
        values: &[Value] [null, unknown, untyped],
    ) -> Value {
        let ty = unify(&values.iter().map(Value::ty).collect::<Vec<_>>());
        let ty = ty.ok_or_else(|| failure("it needs arguments that can all be converted to one type"))?;
        let is_present = |value: &Value| !value.is_null() && (ty != Type::String || value.as_str() != Some(""));
        match values.iter().filter_map(|value| convert(value, &ty).ok()).find(is_present) {
            Some(value) if value.is_known() => Ok(value),
            Some(unknown) => Ok(unknown.unknown_as(ty)),
            None => Err(failure("every argument is null or an empty string")),
        }
    }

    /// Gives the first list that is not empty. It is an error if there is none.
    ///
    /// ```tofu
    /// > coalescelist([], ["fallback"])
    /// [
    ///   "fallback",
    /// ]
    /// ```
    fn coalescelist(
        /// Lists or tuples.
        lists: &[Value] [null, unknown, untyped],
    ) -> Value [instant] {
        // Nothing after an unknown is checked.
        let mut checked = lists.iter().take_while(|list| list.is_known());
        if let Some(other) = checked.find(|list| !matches!(list.ty(), Type::List(_) | Type::Tuple(_))) {
            return Err(failure(format!("every argument must be a list or tuple, but one is {}", other.describe())));
        }
        match lists.iter().find(|list| !list.is_known() || !list.children().is_empty()) {
            Some(list) if list.is_known() => Ok(list.clone()),
            Some(unknown) => Ok(unknown.unknown_as(Type::Dynamic)),
            None => Err(failure("no argument is a list with elements")),
        }
    }

    /// Says whether `value` is an element of a list or set. Like `==`, it converts nothing.
    ///
    /// ```tofu
    /// > contains(["dev", "prod"], "prod")
    /// true
    /// > contains([80, 443], "80")
    /// false
    /// ```
    fn contains[host](
        /// A list, set or tuple.
        list: &Value,
        /// The value to look for.
        value: &Value,
    ) -> Option<bool> [instant] {
        list.as_sequence().ok_or_else(|| failure(needs("a list, set or tuple", list)))?;
        let found = search(list, value, host)?;
        Ok((found.equal.is_some() || found.undecided.is_none()).then_some(found.equal.is_some()))
    }

    /// Gives the element at `index`, starting over at the front where `list[index]` would be past the end.
    ///
    /// ```tofu
    /// > element(["a", "b", "c"], 4)
    /// "b"
    /// > element(["a", "b", "c"], -1)
    /// "c"
    /// ```
    fn element(
        /// A list or tuple that is not empty.
        list: &Value [marked],
        /// A whole number. A negative one counts from the end.
        index: &Value as Type::Number,
    ) -> Value [nullable, instant] as picked_type {
        let sequence = list.as_sequence().filter(|sequence| !sequence.is_set());
        let items = sequence.ok_or_else(|| failure(needs("a list or tuple", list)))?.items();
        Ok(items[wrapped(index, items.len())?].clone().marked(list.marks()))
    }

    /// Gives the position of the first element that equals `value`. It is an error if none does.
    ///
    /// ```tofu
    /// > index(["dev", "test", "prod"], "prod")
    /// 2
    /// ```
    fn index[host](
        /// A list or tuple.
        list: &Value,
        /// The value to look for.
        value: &Value,
    ) -> Option<Number> [instant] {
        let sequence = list.as_sequence().filter(|sequence| !sequence.is_set());
        sequence.ok_or_else(|| failure(needs("a list or tuple", list)))?;
        let found = search(list, value, host)?;
        match (found.equal, found.undecided) {
            (None, None) => Err(failure("no element equals the value")),
            (Some(equal), undecided) if undecided.is_none_or(|undecided| equal < undecided) => Ok(Some(equal.into())),
            _ => Ok(None),
        }
    }

    /// Counts the elements of a collection, the attributes of an object or the characters of a string.
    ///
    /// ```tofu
    /// > length({ a = 1, b = 2 })
    /// 2
    /// > length("naïve")
    /// 5
    /// ```
    fn length(
        /// What to count.
        value: &Value [unknown, untyped, marked],
    ) -> Value [instant] as number_type
    where cost = value.as_str().map_or(0, cost::of_text),
    {
        if value.as_sequence().is_some() || value.as_mapping().is_some() {
            return Ok(value.length());
        }
        let count = match value.ty() {
            Type::Dynamic => Value::unknown(Type::Number),
            Type::String => {
                let known = Number::from(count_characters(&value.bounds().prefix.unwrap_or_default()));
                match value.is_known() {
                    true => Value::number(known),
                    false => Value::unknown(Type::Number).refine(|bounds| bounds.minimum = Some(known)),
                }
            }
            Type::Bool | Type::Number => return Err(failure(needs("a collection, an object or a string", value))),
            _ => value.length(),
        };
        Ok(count.marked(value.marks()))
    }

    /// Keeps each element of `values` whose partner in `keys`, at the same position, is in `wanted`.
    ///
    /// ```tofu
    /// > join(" ", matchkeys(["web", "db", "api"], ["public", "private", "public"], ["public"]))
    /// "web api"
    /// ```
    fn matchkeys[host](
        /// The list to choose from.
        values: &Value as any_list(),
        /// A key for each of the values.
        keys: &Value as any_list(),
        /// The keys to keep.
        wanted: &Value as any_list(),
    ) -> Value [thorough] as matched_type {
        let ty = key_type(keys, wanted)?;
        if values.children().len() != keys.children().len() {
            return Err(failure("there must be as many keys as values"));
        }
        let (keys, wanted) = (converted(keys, &ty, 1)?, converted(wanted, &ty, 2)?);
        let unknown = !values.is_wholly_known() || !keys.is_wholly_known();
        if unknown && !wanted.children().is_empty() {
            return Ok(Value::unknown(values.ty()));
        }
        let members = Members::of(if wanted.is_wholly_known() { wanted.children() } else { &[] });
        let mut kept = Vec::new();
        for (value, key) in values.children().iter().zip(keys.children()) {
            let verdict = match wanted.is_wholly_known() {
                true => Some(members.contains(key)),
                false => match search(&wanted, key, host)? {
                    Found { equal, undecided: Some(undecided) } if equal.is_none_or(|equal| undecided < equal) => None,
                    Found { equal, .. } => Some(equal.is_some()),
                },
            };
            // Where it cannot tell, OpenTofu gives an empty list and not an unknown one.
            let Some(is_wanted) = verdict else { return Ok(Value::list(element_type(values), Vec::new())) };
            kept.extend(is_wanted.then(|| value.clone()));
        }
        Ok(Value::list(element_type(values), kept))
    }

    /// Gives the only element of a list or set, or null if it has none. More than one is an error.
    ///
    /// It suits a resource whose `count` is 0 or 1.
    ///
    /// ```tofu
    /// > one(["only"])
    /// "only"
    /// > one([])
    /// null
    /// ```
    fn one(
        /// A list, set or tuple.
        list: &Value,
    ) -> Value [nullable, instant] as only_type {
        let ty = only_type(std::slice::from_ref(list))?;
        match list.children() {
            _ if !list.has_known_length() => Ok(Value::unknown(ty)),
            [] => Ok(Value::null(ty)),
            [only] => Ok(only.clone()),
            many => Err(invalid(0, format!("it must have at most one element, but has {}", many.len()))),
        }
    }
}

fn wrapped(index: &Value, length: usize) -> Result<usize> {
    let index = whole(index).ok_or_else(|| failure("the index must be a whole number that fits in 64 bits"))?;
    let position = index.checked_rem_euclid(length as i64).ok_or_else(|| failure("the list is empty"))?;
    Ok(position as usize)
}

fn picked_type(arguments: &[Value]) -> Result<Type> {
    match arguments[0].ty() {
        Type::List(element) => Ok(Type::clone(&element)),
        Type::Tuple(_) if !arguments[1].is_known() => Ok(Type::Dynamic),
        Type::Tuple(tuple) => Ok(tuple.elements[wrapped(&arguments[1], tuple.elements.len())?].clone()),
        _ => Err(failure(needs("a list or tuple", &arguments[0]))),
    }
}

fn key_type(keys: &Value, wanted: &Value) -> Result<Type> {
    unify(&[keys.ty(), wanted.ty()]).ok_or_else(|| failure("the keys and the wanted keys must have one type"))
}

fn matched_type(arguments: &[Value]) -> Result<Type> {
    key_type(&arguments[1], &arguments[2]).map(|_| arguments[0].ty())
}

fn only_type(arguments: &[Value]) -> Result<Type> {
    match arguments[0].ty() {
        Type::List(element) | Type::Set(element) => Ok(Type::clone(&element)),
        Type::Tuple(tuple) => match &tuple.elements[..] {
            [] => Ok(Type::Dynamic),
            [only] => Ok(only.clone()),
            many => Err(invalid(0, format!("it must have at most one element, but has {}", many.len()))),
        },
        _ => Err(invalid(0, needs("a list, set or tuple", &arguments[0]))),
    }
}
