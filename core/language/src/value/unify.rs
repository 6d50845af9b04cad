//! Finds the one type that several types can all be converted to.

use std::cmp::Ordering;

use super::{Type, Value, convert, is_convertible};

/// `None` if there is no such type. An `any` among structures of one kind makes the result `any`.
pub fn unify(types: &[Type]) -> Option<Type> {
    let types = distinct(types);
    let first = types.iter().find(|ty| !ty.is_dynamic());
    let (Some(first), true) = (first, types.len() > 1) else { return types.into_iter().next() };
    let all = |fits: fn(&Type) -> bool| types.iter().all(|ty| ty.is_dynamic() || fits(ty));
    let any = |fits: fn(&Type) -> bool| types.iter().any(fits);
    // Structures of one kind are unified part by part.
    let kind = std::mem::discriminant(first);

    if !first.is_primitive() && types.iter().all(|ty| ty.is_dynamic() || std::mem::discriminant(ty) == kind) {
        return if any(Type::is_dynamic) { Some(Type::Dynamic) } else { unify_one_kind(&types) };
    }
    if any(|ty| matches!(ty, Type::Object(_))) && any(|ty| matches!(ty, Type::Tuple(_))) {
        return None;
    }
    // Objects beside maps, or tuples beside lists: make one collection of the former, and unify that with the latter.
    if all(|ty| matches!(ty, Type::Map(_) | Type::Object(_))) || all(|ty| matches!(ty, Type::List(_) | Type::Tuple(_)))
    {
        let (structures, mut rest): (Vec<_>, Vec<_>) =
            types.iter().cloned().partition(|ty| matches!(ty, Type::Object(_) | Type::Tuple(_)));
        if let Some(collection) = as_collection(&structures) {
            rest.push(collection);
            if let Some(unified) = unify(&rest).filter(Type::is_collection) {
                return Some(unified);
            }
        }
    }
    // What is left are primitives and other mixtures, where one of the given types must serve for all.
    most_general(types)
}

/// Converts `values` to their unified type.
pub fn unify_values(values: &[Value]) -> Option<(Type, Vec<Value>)> {
    let ty = unify(&values.iter().map(Value::ty).collect::<Vec<_>>())?;
    let converted = values.iter().map(|value| convert(value, &ty).ok()).collect::<Option<_>>()?;
    Some((ty, converted))
}

/// Whether OpenTofu fails to convert the tuple or object type `original` to `unified`, which it has in common with a list
/// or map. cty gets there by way of the collection that `original` would make alone, but takes the second step from the
/// elements as they were. Whatever only the first step would have changed stays as it is, and then does not fit.
/// cty: cty/convert/unify.go
pub fn misses_a_step(original: &Type, unified: &Type) -> bool {
    fn is_left_behind(original: &Type, via: &Type, to: &Type) -> bool {
        if via == to || to.is_dynamic() {
            return original != via && !original.is_dynamic();
        }
        original.members().iter().enumerate().any(|(at, member)| {
            let [via, to] = [via, to].map(|ty| ty.element().or(ty.members().get(at)));
            via.zip(to).is_some_and(|(via, to)| is_left_behind(member, via, to))
        })
    }
    as_collection(std::slice::from_ref(original))
        .is_some_and(|via| via != *unified && is_left_behind(original, &via, unified))
}

/// Long lists of types are nearly always a few types repeated. Past a handful, the rest are kept as they come.
fn distinct(types: &[Type]) -> Vec<Type> {
    let mut kept: Vec<Type> = Vec::new();
    for ty in types {
        if !kept.iter().take(16).any(|seen| seen == ty) {
            kept.push(ty.clone());
        }
    }
    kept
}

/// Member by member where the shapes agree; else objects become a map and tuples a list.
fn unify_one_kind(types: &[Type]) -> Option<Type> {
    let first = &types[0];
    if types.iter().all(|ty| ty.has_shape_of(first)) {
        let across = |at: usize| unify(&types.iter().map(|ty| ty.members()[at].clone()).collect::<Vec<_>>());
        let unified = first.with_members((0..first.members().len()).map(across).collect::<Option<_>>()?);
        if accepts_all(&unified, types) {
            return Some(unified);
        }
    }
    as_collection(types)
}

/// The map that holds all of some objects, or the list that holds all of some tuples.
fn as_collection(structures: &[Type]) -> Option<Type> {
    let collection = match structures.first()? {
        Type::Object(_) => Type::map,
        Type::Tuple(_) => Type::list,
        _ => return None,
    };
    let members: Vec<_> = structures.iter().flat_map(Type::members).cloned().collect();
    Some(collection(unify(&members)?)).filter(|unified| accepts_all(unified, structures))
}

/// The first type that takes all the others, trying a type only after those that are preferred to it.
fn most_general(mut untried: Vec<Type>) -> Option<Type> {
    let types = untried.clone();
    while !untried.is_empty() {
        let is_best = |ty: &Type| untried.iter().all(|other| preference(other, ty) != Ordering::Less);
        let (best, rest): (Vec<_>, Vec<_>) = untried.iter().cloned().partition(is_best);
        if best.is_empty() {
            break;
        }
        if let Some(found) = best.into_iter().find(|ty| accepts_all(ty, &types)) {
            return Some(found);
        }
        untried = rest;
    }
    None
}

fn accepts_all(target: &Type, types: &[Type]) -> bool {
    types.iter().all(|ty| is_convertible(ty, target))
}

/// `Less` if `a` loses less information as a target. `Equal` if neither is better.
fn preference(a: &Type, b: &Type) -> Ordering {
    let beats = |a: &Type, b: &Type| match (a, b) {
        (Type::Dynamic, _) => false,
        (_, Type::Dynamic)
        | (Type::String, Type::Number | Type::Bool)
        | (Type::List(_), Type::Tuple(_) | Type::Set(_))
        | (Type::Tuple(_), Type::Set(_))
        | (Type::Map(_), Type::Object(_)) => true,
        _ => false,
    };
    if !a.has_shape_of(b) {
        return beats(b, a).cmp(&beats(a, b));
    }
    let members: Vec<_> = a.members().iter().zip(b.members()).map(|(a, b)| preference(a, b)).collect();
    // One structure is better only if some member is and none is worse.
    members.contains(&Ordering::Greater).cmp(&members.contains(&Ordering::Less))
}
