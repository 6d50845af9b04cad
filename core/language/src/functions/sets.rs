//! Functions of sets.

use super::call::cost_of_visiting;
use super::positions::search;
use super::support::{Members, check_nodes, check_total, converted, element_type, failure, invalid, list_of, needs};
use super::{CallError, Host, Result};
use crate::limits::{VALUE_NODES, WORK, cost};
use crate::value::{Marks, Type, Value, conversion_cost, convert, unify};

crate::functions! {
    /// Gives the elements that are in any of the sets.
    ///
    /// ```tofu
    /// > join(" ", setunion(["b", "a"], ["c", "b"]))
    /// "a b c"
    /// ```
    fn setunion(
        /// A set, or a list to use as one.
        first: &Value as any_set(),
        /// More sets, with elements of a like type.
        others: &[Value] as any_set(),
    ) -> Value [thorough] as common_type
    where cost = cost_of_union(first, others),
    {
        let (ty, sets) = unified(first, others)?;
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
    ) -> Value [shallow] as common_type
    where cost = cost_of_sifting(first, others, true),
    {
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
    ) -> Value [shallow] as common_type
    where cost = cost_of_sifting(first, std::slice::from_ref(second), false),
    {
        sift(first, std::slice::from_ref(second), false, host)
    }

    /// Gives every way to pick one element from each argument. The result is a list unless one of them is a set.
    ///
    /// ```tofu
    /// > join(" ", [for pair in setproduct(["dev", "prod"], [1, 2]) : join("-", pair)])
    /// "dev-1 dev-2 prod-1 prod-2"
    /// ```
    fn setproduct(
        /// Two or more lists or sets.
        sets: &[Value] [unknown, marked],
    ) -> Value as product_type
    where cost = cost_of_product(sets),
    {
        let ty = product_type(sets)?;
        let mut marks = Marks::default();
        sets.iter().for_each(|set| marks.add(set.marks()));
        let known = sets.iter().all(Value::has_known_length);
        Ok(if known { product(sets, &ty)? } else { unknown_product(sets, ty) }.marked(&marks))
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

fn unified(first: &Value, others: &[Value]) -> Result<(Type, Vec<Value>)> {
    let sets = [std::slice::from_ref(first), others].concat();
    let ty = common_type(&sets)?;
    let sets = sets.iter().enumerate().map(|(position, set)| converted(set, &ty, position)).collect::<Result<_>>()?;
    Ok((ty, sets))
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
    let (ty, sets) = unified(first, others)?;
    if !sets.iter().all(Value::is_wholly_known) {
        return Ok(Value::unknown(ty));
    }
    check_alike(&sets)?;
    let mut kept = sets[0].clone();
    for other in &sets[1..] {
        kept = set_of(&sets[0].ty(), sifted(&kept, other, present, host)?);
    }
    Ok(kept)
}

/// A few elements are looked up in a big set, and not the big one gone through, since a loop may do this many times.
fn sifted(set: &Value, other: &Value, present: bool, host: &mut dyn Host) -> Result<Vec<Value>> {
    let mut kept = Vec::new();
    if is_dwarfed(set, other) {
        for item in set.children() {
            kept.extend((search(other, item, host)?.equal.is_some() == present).then(|| item.clone()));
        }
    } else if present && is_dwarfed(other, set) {
        for item in other.children() {
            kept.extend(search(set, item, host)?.equal.map(|position| set.children()[position].clone()));
        }
    } else {
        let members = Members::of(other.children());
        kept.extend(set.children().iter().filter(|item| members.contains(item) == present).cloned());
    }
    Ok(kept)
}

fn is_dwarfed(few: &Value, many: &Value) -> bool {
    few.children().len() * 16 < many.children().len()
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

fn product(sets: &[Value], ty: &Type) -> Result<Value> {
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
    let nodes = rows.iter().fold(0, |nodes: usize, row| nodes.saturating_add(row.summary().nodes as usize));
    check_nodes(nodes)?;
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

/// Converting every set to the type that they all fit.
fn cost_of_unifying(first: &Value, others: &[Value]) -> usize {
    let sets = [std::slice::from_ref(first), others].concat();
    let Ok(ty) = common_type(&sets) else { return 0 };
    sets.iter().map(|set| conversion_cost(set, &ty)).fold(0, usize::saturating_add)
}

/// Elements that are collections are sorted by their text, which has to be written first.
fn cost_of_sorting(set: &Value) -> usize {
    if element_type(set).is_primitive() { 0 } else { set.summary().nodes as usize * cost::VISITING }
}

fn cost_of_union(first: &Value, others: &[Value]) -> usize {
    others.iter().chain([first]).map(cost_of_sorting).fold(cost_of_unifying(first, others), usize::saturating_add)
}

/// Follows [`sifted`], which goes through only the smaller set where the other dwarfs it.
fn cost_of_sifting(first: &Value, others: &[Value], present: bool) -> usize {
    let mut fuel = cost_of_unifying(first, others);
    // What is kept of `first` is no longer than this set.
    let mut kept = first;
    for other in others {
        if fuel as u64 > WORK {
            break;
        }
        let of_visiting = if is_dwarfed(kept, other) {
            cost_of_visiting(kept)
        } else if present && is_dwarfed(other, kept) {
            cost_of_visiting(other)
        } else {
            cost_of_visiting(kept) + cost_of_visiting(other)
        };
        if present && other.children().len() < kept.children().len() {
            kept = other;
        }
        fuel = fuel.saturating_add(of_visiting).saturating_add(cost_of_sorting(kept));
    }
    fuel
}

/// A list only makes its rows. A set also sorts them, which walks every row, shared parts included.
fn cost_of_product(sets: &[Value]) -> usize {
    let rows = sets.iter().fold(1, |rows: usize, set| rows.saturating_mul(set.children().len()));
    // Too many rows are refused before any is made, with the name of that limit.
    if rows == 0 || rows > VALUE_NODES {
        return 0;
    }
    if !sets.iter().any(|set| matches!(set.ty(), Type::Set(_))) {
        return rows * cost::CONVERTING;
    }
    let of_column = |set: &Value| (set.summary().nodes as usize - 1).saturating_mul(rows / set.children().len());
    sets.iter().map(of_column).fold(rows, usize::saturating_add).min(VALUE_NODES) * cost::VISITING
}
