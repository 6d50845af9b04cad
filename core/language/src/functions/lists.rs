//! Functions that build or reshape lists and tuples.

use std::ops::Range;

use super::Result;
use super::support::{
    Members, any_list, check_total, converted, element_type, failure, first_type, invalid, is_sequence, list_of, needs,
    string_list, strings_type, text, whole,
};
use crate::order::Order;
use crate::value::{Marks, SequenceKind, Type, Value, unify};

crate::functions! {
    /// Cuts a list into lists of `size` elements. The last may be shorter.
    ///
    /// ```tofu
    /// > jsonencode(chunklist(["a", "b", "c"], 2))
    /// "[[\"a\",\"b\"],[\"c\"]]"
    /// ```
    fn chunklist(
        /// The list to cut.
        list: &Value [marked] as any_list(),
        /// The length of each part, or 0 for one part.
        size: &Value [marked] as Type::Number,
    ) -> Value as chunks_type {
        let length = whole(size).filter(|&length| length >= 0);
        let length = length.ok_or_else(|| failure("the size must be a whole number from 0"))?;
        let length = usize::try_from(length).ok().filter(|&length| length > 0).unwrap_or(usize::MAX);
        let chunks = list.children().chunks(length).map(|chunk| Value::list(element_type(list), chunk.to_vec()));
        Ok(Value::list(list.ty(), chunks.collect()).marked(list.marks()).marked(size.marks()))
    }

    /// Drops the nulls and empty strings from a list of strings.
    ///
    /// ```tofu
    /// > join("-", compact(["shop", "", null, "db"]))
    /// "shop-db"
    /// ```
    fn compact(
        /// The list to clean.
        list: &Value as string_list(),
    ) -> Value as strings_type {
        Ok(filtered(list, |item| !text(item).is_empty()))
    }

    /// Puts lists end to end. The result is a list if all are lists with a common type, and otherwise a tuple.
    ///
    /// ```tofu
    /// > concat(["a"], [], [2])
    /// [
    ///   "a",
    ///   2,
    /// ]
    /// ```
    fn concat(
        /// One or more lists or tuples. A set needs `tolist` first.
        lists: &[Value] [marked],
    ) -> Value [shallow] as concat_type {
        check_total(lists)?;
        let common = common_list_type(lists)?;
        let (mut items, mut marks) = (Vec::new(), Marks::default());
        for (position, list) in lists.iter().enumerate() {
            if list.as_sequence().is_none_or(|sequence| sequence.is_set()) {
                return Err(invalid(position, needs("a list or tuple", list)));
            }
            items.extend_from_slice(converted(list, common.as_ref().unwrap_or(&Type::Dynamic), position)?.children());
            marks.add(list.marks());
        }
        let joined = match common.as_ref().and_then(Type::element) {
            Some(element) if element.has_dynamic() && Value::common_type(&items).is_none() => {
                return Err(failure("the elements of these lists have no type in common"));
            }
            Some(element) => list_of(element.clone(), items),
            None => Value::tuple(items),
        };
        Ok(joined.marked(&marks))
    }

    /// Drops repeated elements, keeping the first of each in its place.
    ///
    /// ```tofu
    /// > join(" ", distinct(["b", "a", "b", "c", "a"]))
    /// "b a c"
    /// ```
    fn distinct(
        /// The list to clean.
        list: &Value as any_list(),
    ) -> Value [thorough] as first_type {
        let mut seen = Members::default();
        Ok(filtered(list, |item| seen.insert(item)))
    }

    /// Replaces each list inside a list by its elements, at any depth. Lists inside objects stay as they are.
    ///
    /// ```tofu
    /// > flatten([["a", ["b"]], [], "c"])
    /// [
    ///   "a",
    ///   "b",
    ///   "c",
    /// ]
    /// ```
    fn flatten(
        /// A list, set or tuple.
        list: &Value [marked],
    ) -> Value {
        if list.is_wholly_known() && list.as_sequence().is_none() {
            return Err(failure(needs("a list, set or tuple", list)));
        }
        let mut flat = Flattened::default();
        flat.add(list);
        let obstacle = flat.obstacle.map(|obstacle| obstacle.unknown_as(Type::Dynamic));
        Ok(obstacle.unwrap_or_else(|| Value::tuple(flat.items)).marked(&flat.marks))
    }

    /// Gives the elements in the opposite order. For a string, use `strrev`.
    ///
    /// ```tofu
    /// > join(" ", reverse([1, 2, 3]))
    /// "3 2 1"
    /// ```
    fn reverse(
        /// A list, set or tuple.
        list: &Value [marked],
    ) -> Value [shallow] as reversed_type {
        let items = list.children().iter().rev().cloned().collect();
        Ok(sequence(&reversed_type(std::slice::from_ref(list))?, items).marked(list.marks()))
    }

    /// Takes the elements from `start` up to, but not including, `end`.
    ///
    /// ```tofu
    /// > join(" ", slice(["a", "b", "c", "d"], 1, 3))
    /// "b c"
    /// ```
    fn slice(
        /// A list or tuple.
        list: &Value [marked],
        /// The index of the first element to take.
        start: &Value as Type::Number,
        /// The index after the last, at most the length of the list.
        end: &Value as Type::Number,
    ) -> Value [shallow] as slice_type {
        let range = slice_range(list, start, end)?.unwrap_or_default();
        Ok(sequence(&list.ty(), list.children()[range].to_vec()).marked(list.marks()))
    }

    /// Sorts strings by code point. Numbers are sorted as text, and capitals come before small letters.
    ///
    /// ```tofu
    /// > join(" ", sort(["b", 9, 10, "C"]))
    /// "10 9 C b"
    /// ```
    fn sort(
        /// The strings to sort, with no null among them.
        list: &Value [unknown] as string_list(),
    ) -> Value [thorough] as strings_type {
        if !list.is_wholly_known() {
            let bounds = list.bounds();
            let unknown = Value::unknown(string_list());
            return Ok(unknown.refine(|refinements| (refinements.shortest, refinements.longest) = (bounds.shortest, bounds.longest)));
        }
        if let Some(index) = list.children().iter().position(Value::is_null) {
            return Err(failure(format!("element {index} is null; `compact` drops nulls")));
        }
        let mut items = list.children().to_vec();
        items.order_by(|a, b| text(a).cmp(text(b)));
        Ok(Value::list(Type::String, items))
    }

    /// No longer works. Write `["a", "b"]`, inside `tolist` if the type matters.
    ///
    /// ```tofu
    /// > can(list("a", "b"))
    /// false
    /// ```
    fn list(
        /// The elements.
        values: &[Value] [null, unknown, untyped],
    ) -> Value {
        Err(failure("it is from before Terraform 0.12, and is gone; write `[a, b]`, or `tolist([a, b])` if the type matters"))
    }
}

/// The elements that `keep` wants, or an unknown list if any is unknown.
fn filtered<'a>(list: &'a Value, mut keep: impl FnMut(&'a Value) -> bool) -> Value {
    if !list.is_wholly_known() {
        return Value::unknown(list.ty());
    }
    Value::list(element_type(list), list.children().iter().filter(|item| keep(item)).cloned().collect())
}

/// A list if `like` is one, and otherwise a tuple.
fn sequence(like: &Type, items: Vec<Value>) -> Value {
    match like.element() {
        Some(element) => Value::list(element.clone(), items),
        None => Value::tuple(items),
    }
}

fn chunks_type(arguments: &[Value]) -> Result<Type> {
    Ok(Type::list(arguments[0].ty()))
}

fn common_list_type(lists: &[Value]) -> Result<Option<Type>> {
    if lists.is_empty() {
        return Err(failure("it needs at least one list"));
    }
    let list_type = |list: &Value| match list.as_sequence() {
        Some(sequence) if sequence.kind() != SequenceKind::List => None,
        _ => Some(list.ty()).filter(|ty| matches!(ty, Type::List(_))),
    };
    Ok(lists.iter().map(list_type).collect::<Option<Vec<Type>>>().and_then(|types| unify(&types)))
}

fn concat_type(lists: &[Value]) -> Result<Type> {
    if let Some(common) = common_list_type(lists)? {
        return Ok(common);
    }
    check_total(lists)?;
    let mut types = Vec::new();
    for (position, list) in lists.iter().enumerate() {
        match list.ty() {
            Type::Tuple(tuple) => types.extend_from_slice(&tuple.elements),
            Type::List(_) if !list.is_known() => return Ok(Type::Dynamic),
            Type::List(element) => types.extend(list.children().iter().map(|_| Type::clone(&element))),
            _ => return Err(invalid(position, needs("a list or tuple", list))),
        }
    }
    Ok(Type::tuple(types))
}

fn reversed_type(arguments: &[Value]) -> Result<Type> {
    match arguments[0].ty() {
        Type::Tuple(tuple) => Ok(Type::tuple(tuple.elements.iter().rev().cloned().collect())),
        Type::List(element) | Type::Set(element) => Ok(Type::List(element)),
        _ => Err(invalid(0, needs("a list, set or tuple", &arguments[0]))),
    }
}

fn slice_type(arguments: &[Value]) -> Result<Type> {
    Ok(match (slice_range(&arguments[0], &arguments[1], &arguments[2])?, arguments[0].ty()) {
        (Some(range), Type::Tuple(tuple)) => Type::tuple(tuple.elements[range].to_vec()),
        (None, Type::Tuple(_)) => Type::Dynamic,
        (_, list) => list,
    })
}

/// Checks whatever is known. `None` if an index is not.
fn slice_range(list: &Value, start: &Value, end: &Value) -> Result<Option<Range<usize>>> {
    let length = match list.ty() {
        Type::Tuple(tuple) => tuple.elements.len() as i64,
        Type::List(_) if list.is_known() => list.children().len() as i64,
        Type::List(_) => i64::MAX,
        _ => return Err(invalid(0, needs("a list or tuple", list))),
    };
    let index = |position: usize, value: &Value| match whole(value) {
        _ if !value.is_known() => Ok(None),
        Some(index) if index > length => Err(invalid(position, format!("it is past the end of {length} elements"))),
        Some(index @ 0..) => Ok(Some(index)),
        _ => Err(invalid(position, "an index must be a whole number from 0")),
    };
    match index(1, start)?.zip(index(2, end)?) {
        Some((start, end)) if start > end => Err(invalid(1, "the start comes after the end")),
        range => Ok(range.map(|(start, end)| start as usize..end as usize)),
    }
}

#[derive(Default)]
struct Flattened<'a> {
    items: Vec<Value>,
    marks: Marks,
    /// The first part that may stand for any number of elements.
    obstacle: Option<&'a Value>,
}

impl<'a> Flattened<'a> {
    fn add(&mut self, list: &'a Value) {
        self.marks.add(list.marks());
        if !list.has_known_length() {
            self.obstacle.get_or_insert(list);
            return;
        }
        for item in list.children() {
            // cty overlooks an untyped unknown that is marked, and keeps it as one element.
            let may_be_list = |ty: &Type| is_sequence(ty) || (ty.is_dynamic() && item.marks().is_empty());
            if item.as_sequence().is_some() || item.as_unknown().is_some_and(|unknown| may_be_list(&unknown.ty)) {
                self.add(item);
            } else {
                self.items.push(item.clone());
            }
        }
    }
}
