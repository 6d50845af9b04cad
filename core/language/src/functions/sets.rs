//! Functions of sets.

use super::call::cost_of_visiting;
use super::positions::search;
use super::support::{Members, check_nodes, check_total, converted, element_type, failure, invalid, list_of, needs};
use super::{CallError, Host, Result};
use crate::limits::cost;
use crate::value::{Marks, Type, Value, conversion_cost, convert, unify};

crate::functions! {
    /// Gives the elements that are in any of the sets.
    ///
    /// ```tofu
    /// > join(" ", setunion(["b", "a"], ["c", "b"]))
    /// "a b c"
    /// ```
    fn setunion[host](
        /// A set, or a list to use as one.
        first: &Value as any_set(),
        /// More sets, with elements of a like type.
        others: &[Value] as any_set(),
    ) -> Value [thorough] as common_type {
        let (ty, sets) = unified(first, others, host)?;
        sets.iter().try_for_each(|set| charge_for_sorting(set, host))?;
        check_total(&sets)?;
        if !sets.iter().all(Value::is_known) {
            return Ok(Value::unknown(ty));
        }
        check_alike(&sets)?;
        Ok(set_of(&sets[0].ty(), sets.iter().flat_map(Value::children).cloned().collect()))
    }

    /// Gives the elements that are in all of the sets.
    ///
    /// ```tofu
    /// > setintersection(["a", "b"], ["b", "c"])
    /// toset([
    ///   "b",
    /// ])
    /// ```
    fn setintersection[host](
        /// A set, or a list to use as one.
        first: &Value as any_set(),
        /// More sets, with elements of a like type.
        others: &[Value] as any_set(),
    ) -> Value [shallow] as common_type {
        sift(first, others, true, host)
    }

    /// Gives the elements of `first` that are not in `second`.
    ///
    /// ```tofu
    /// > setsubtract(["a", "b"], ["b", "c"])
    /// toset([
    ///   "a",
    /// ])
    /// ```
    fn setsubtract[host](
        /// The set to take from.
        first: &Value as any_set(),
        /// The elements to leave out.
        second: &Value as any_set(),
    ) -> Value [shallow] as common_type {
        sift(first, std::slice::from_ref(second), false, host)
    }

    /// Gives every way to pick one element from each argument. The result is a list unless one of them is a set.
    ///
    /// ```tofu
    /// > join(" ", [for pair in setproduct(["dev", "prod"], [1, 2]) : join("-", pair)])
    /// "dev-1 dev-2 prod-1 prod-2"
    /// ```
    fn setproduct[host](
        /// Two or more lists or sets.
        sets: &[Value] [unknown, marked],
    ) -> Value as product_type {
        let ty = product_type(sets)?;
        let mut marks = Marks::default();
        sets.iter().for_each(|set| marks.add(set.marks()));
        let known = sets.iter().all(Value::has_known_length);
        Ok(if known { product(sets, &ty, host)? } else { unknown_product(sets, ty) }.marked(&marks))
    }
}

fn any_set() -> Type {
    Type::set(Type::Dynamic)
}

/// An empty set of no type has no say.
fn common_type(sets: &[Value]) -> Result<Type> {
    let has_say = |set: &&Value| !(set.is_known() && set.children().is_empty() && element_type(set).is_dynamic());
    let types: Vec<Type> = sets.iter().filter(has_say).map(element_type).collect();
    let element = if types.is_empty() { Some(Type::Dynamic) } else { unify(&types) };
    element.map(Type::set).ok_or_else(mixed_types)
}

fn unified(first: &Value, others: &[Value], host: &mut dyn Host) -> Result<(Type, Vec<Value>)> {
    let sets = [std::slice::from_ref(first), others].concat();
    let ty = common_type(&sets)?;
    sets.iter().try_for_each(|set| host.charge(conversion_cost(set, &ty)))?;
    let sets = sets.iter().enumerate().map(|(position, set)| converted(set, &ty, position)).collect::<Result<_>>()?;
    Ok((ty, sets))
}

/// Elements that are collections are sorted by their text.
fn charge_for_sorting(set: &Value, host: &mut dyn Host) -> Result<()> {
    host.charge(if element_type(set).is_primitive() { 0 } else { set.summary().nodes as usize * cost::VISITING })
}

/// Converting to a type with `any` in it leaves each set with a type of its own.
fn check_alike(sets: &[Value]) -> Result<()> {
    if sets.iter().all(|set| set.ty() == sets[0].ty()) { Ok(()) } else { Err(mixed_types()) }
}

fn mixed_types() -> CallError {
    failure("the elements of the sets cannot be converted to one type")
}

fn set_of(ty: &Type, items: Vec<Value>) -> Value {
    let list = list_of(ty.members()[0].clone(), items);
    Value::set(element_type(&list), list.children().to_vec())
}

/// Keeps the elements of `first` whose presence in each other set is as `present` says.
fn sift(first: &Value, others: &[Value], present: bool, host: &mut dyn Host) -> Result<Value> {
    let (ty, sets) = unified(first, others, host)?;
    if !sets.iter().all(Value::is_wholly_known) {
        return Ok(Value::unknown(ty));
    }
    check_alike(&sets)?;
    let mut kept = sets[0].clone();
    for other in &sets[1..] {
        kept = set_of(&sets[0].ty(), sifted(&kept, other, present, host)?);
        charge_for_sorting(&kept, host)?;
    }
    Ok(kept)
}

/// A few elements are looked up in a big set, and not the big one gone through, since a loop may do this many times.
fn sifted(set: &Value, other: &Value, present: bool, host: &mut dyn Host) -> Result<Vec<Value>> {
    let is_dwarfed = |few: &Value, many: &Value| few.children().len() * 16 < many.children().len();
    let mut kept = Vec::new();
    if is_dwarfed(set, other) {
        host.charge(cost_of_visiting(set))?;
        for item in set.children() {
            kept.extend((search(other, item, host)?.equal.is_some() == present).then(|| item.clone()));
        }
    } else if present && is_dwarfed(other, set) {
        host.charge(cost_of_visiting(other))?;
        for item in other.children() {
            kept.extend(search(set, item, host)?.equal.map(|position| set.children()[position].clone()));
        }
    } else {
        host.charge(cost_of_visiting(set) + cost_of_visiting(other))?;
        let members = Members::of(other.children());
        kept.extend(set.children().iter().filter(|item| members.contains(item) == present).cloned());
    }
    Ok(kept)
}

fn product_type(sets: &[Value]) -> Result<Type> {
    if sets.len() < 2 {
        return Err(failure("it needs at least two lists or sets"));
    }
    let element = |(position, set): (usize, &Value)| match set.ty() {
        Type::List(element) | Type::Set(element) => Ok(Type::clone(&element)),
        Type::Tuple(tuple) if tuple.elements.is_empty() => Ok(Type::Dynamic),
        Type::Tuple(tuple) => {
            unify(&tuple.elements).ok_or_else(|| invalid(position, "its elements must have one type"))
        }
        _ => Err(invalid(position, needs("a list or set", set))),
    };
    let row = Type::tuple(sets.iter().enumerate().map(element).collect::<Result<_>>()?);
    Ok(if sets.iter().any(|set| matches!(set.ty(), Type::Set(_))) { Type::set(row) } else { Type::list(row) })
}

fn product(sets: &[Value], ty: &Type, host: &mut dyn Host) -> Result<Value> {
    let row_type = &ty.members()[0];
    let total = sets.iter().fold(1usize, |total, set| total.saturating_mul(set.children().len()));
    check_nodes(total.saturating_mul(1 + sets.len()))?;
    let column = |(set, ty): (&Value, &Type)| -> Result<Vec<Value>> {
        let cells = set.children().iter().take(total).map(|item| convert(item, ty));
        cells.collect::<Result<_, _>>().map_err(|mismatch| failure(mismatch.to_string()))
    };
    let columns = sets.iter().zip(row_type.members()).map(column).collect::<Result<Vec<_>>>()?;
    let row = |number: usize| {
        let mut stride = total;
        let cell = |column: &Vec<Value>| {
            stride /= column.len();
            column[number / stride % column.len()].clone()
        };
        Value::tuple(columns.iter().map(cell).collect())
    };
    let rows: Vec<Value> = (0..total).map(row).collect();
    // Sorting a set walks every row, shared parts included.
    let nodes = rows.iter().fold(0, |nodes: usize, row| nodes.saturating_add(row.summary().nodes as usize));
    check_nodes(nodes)?;
    host.charge(if let Type::Set(_) = ty { nodes * cost::VISITING } else { total * cost::CONVERTING })?;
    if row_type.has_dynamic() && Value::common_type(&rows).is_none() {
        return Err(failure("the elements of each argument must have one type"));
    }
    Ok(if let Type::Set(_) = ty { set_of(ty, rows) } else { list_of(row_type.clone(), rows) })
}

/// cty bounds the length while it is small, and then takes it to be at least one.
fn unknown_product(sets: &[Value], ty: Type) -> Value {
    let longest = sets.iter().try_fold(1, |product: usize, set| {
        let length = if let Type::Tuple(tuple) = set.ty() { tuple.elements.len() } else { set.bounds().longest? };
        (length <= 1024 && product * length <= 2048).then(|| product * length)
    });
    let shortest = longest.map_or(0, |longest| longest.min(1));
    Value::unknown(ty).refine(|bounds| (bounds.shortest, bounds.longest) = (shortest, longest))
}
