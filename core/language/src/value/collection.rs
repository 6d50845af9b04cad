//! Values that hold other values.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{CauseId, Data, Marks, Summary, Type, Value, normalize, set};
use crate::names;

/// The items of a list, set or tuple.
#[derive(Debug)]
pub struct Sequence {
    kind: SequenceKind,
    /// A tuple's type is built when first asked for.
    ty: OnceCell<Type>,
    items: Vec<Value>,
    pub(super) summary: Summary,
}

/// Which of the three kinds of sequence a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SequenceKind {
    List,
    Set,
    Tuple,
}

/// The entries of a map or object, sorted by key.
#[derive(Clone, Debug)]
pub struct Mapping {
    is_map: bool,
    /// An object's type is built when first asked for.
    ty: OnceCell<Type>,
    keys: Rc<[Rc<str>]>,
    values: Vec<Value>,
    pub(super) summary: Summary,
    /// Set on the object of a resource that has no schema: why any other attribute is unknown.
    open: Option<CauseId>,
}

impl Value {
    /// A tuple, whose items keep their own types.
    pub fn tuple(items: Vec<Value>) -> Value {
        Sequence::build(SequenceKind::Tuple, None, items)
    }

    /// Each item must have the type `element`, or be an untyped null or unknown, which then takes that type.
    pub fn list(element: Type, mut items: Vec<Value>) -> Value {
        give_type(&mut items, &element);
        Sequence::build(SequenceKind::List, Some(Type::list(element)), items)
    }

    /// As [`Value::list`]. Sorts the items, drops repeats and lifts their marks.
    pub fn set(element: Type, mut items: Vec<Value>) -> Value {
        let mut marks = Marks::default();
        for item in items.iter_mut().filter(|item| item.has_marks()) {
            marks.add(&item.deep_marks());
            *item = item.unmarked_deep();
        }
        give_type(&mut items, &element);
        Sequence::build(SequenceKind::Set, Some(Type::set(element)), set::canonical(items)).marked(&marks)
    }

    /// As [`Value::list`]. Of two entries with one key, the later stays.
    pub fn map<K: Into<Rc<str>>>(element: Type, entries: impl IntoIterator<Item = (K, Value)>) -> Value {
        let (keys, values) = sorted_by_key(normalized_keys(entries));
        Value::map_of(element, keys, values)
    }

    /// An object, whose attributes keep their own types. If two entries have one key, the later stays.
    pub fn object<K: Into<Rc<str>>>(entries: impl IntoIterator<Item = (K, Value)>) -> Value {
        let (keys, values) = sorted_by_key(normalized_keys(entries));
        Value::object_of(keys, values)
    }

    /// `keys` must be NFC, sorted and unique, as those of another mapping or of an object type are.
    pub fn map_of(element: Type, keys: Rc<[Rc<str>]>, mut values: Vec<Value>) -> Value {
        give_type(&mut values, &element);
        Mapping::build(Some(Type::map(element)), keys, values, None)
    }

    /// An object from keys and values that meet the conditions of [`Value::map_of`].
    pub fn object_of(keys: Rc<[Rc<str>]>, values: Vec<Value>) -> Value {
        Mapping::build(None, keys, values, None)
    }

    /// This object, with every attribute that it lacks unknown for `cause` instead of missing.
    pub fn opened(&self, cause: CauseId) -> Value {
        let Some(mapping) = self.as_mapping() else { return self.clone() };
        Mapping::build(None, mapping.keys.clone(), mapping.values.clone(), Some(cause)).marked(&self.marks)
    }

    /// The one type that all `items` have, untyped nulls and unknowns aside. `None` if they differ.
    pub fn common_type(items: &[Value]) -> Option<Type> {
        let mut types = items.iter().filter(|item| !item.is_dynamic()).map(Value::ty);
        let first = types.next().unwrap_or(Type::Dynamic);
        types.all(|ty| ty == first).then_some(first)
    }
}

impl Sequence {
    /// Whether this is a list, a set or a tuple.
    pub fn kind(&self) -> SequenceKind {
        self.kind
    }

    /// Whether its items have no index to be reached by.
    pub fn is_set(&self) -> bool {
        self.kind == SequenceKind::Set
    }

    /// The items in the order in which they are iterated.
    pub fn items(&self) -> &[Value] {
        &self.items
    }

    /// The type of the whole sequence, not of an item.
    pub fn ty(&self) -> Type {
        self.ty.get_or_init(|| Type::tuple(self.items.iter().map(Value::ty).collect())).clone()
    }

    fn build(kind: SequenceKind, ty: Option<Type>, items: Vec<Value>) -> Value {
        let summary = Summary::around(&items, ty.as_ref());
        let ty = ty.map(OnceCell::from).unwrap_or_default();
        Data::Sequence(Rc::new(Sequence { kind, ty, items, summary })).into()
    }
}

impl Mapping {
    /// A map, as against an object.
    pub fn is_map(&self) -> bool {
        self.is_map
    }

    /// The keys, sorted.
    pub fn keys(&self) -> &Rc<[Rc<str>]> {
        &self.keys
    }

    /// The values, in the order of `keys`.
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    /// The entries, sorted by key.
    pub fn iter(&self) -> impl Iterator<Item = (&Rc<str>, &Value)> {
        self.keys.iter().zip(&self.values)
    }

    /// The index of `key` in `keys` and `values`.
    pub fn position(&self, key: &str) -> Option<usize> {
        names::position(&names::MEMBERS, &self.keys, |name| name, key)
    }

    /// The value under `key`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.position(key).map(|at| &self.values[at])
    }

    /// The value of an attribute that is not among the keys. See [`Value::opened`].
    pub fn unlisted(&self) -> Option<Value> {
        self.open.map(|cause| Value::unknown_because(Type::Dynamic, cause))
    }

    /// The type of the whole map or object, not of an entry.
    pub fn ty(&self) -> Type {
        self.ty.get_or_init(|| Type::object_of(self.keys.clone(), self.values.iter().map(Value::ty).collect())).clone()
    }

    /// An object with the same keys, and open if this one is.
    pub(super) fn object_with(&self, values: Vec<Value>) -> Value {
        Mapping::build(None, self.keys.clone(), values, self.open)
    }

    /// Replaces the attributes of an object at these positions.
    pub(super) fn replace(&mut self, changes: Vec<(usize, Value)>) {
        changes.into_iter().for_each(|(at, new)| self.values[at] = new);
        self.ty.take();
        self.summary = Summary::of_entries(&self.keys, &self.values, None);
    }

    fn build(map_type: Option<Type>, keys: Rc<[Rc<str>]>, values: Vec<Value>, open: Option<CauseId>) -> Value {
        let summary = Summary::of_entries(&keys, &values, map_type.as_ref());
        let is_map = map_type.is_some();
        let ty = map_type.map(OnceCell::from).unwrap_or_default();
        Data::Mapping(Rc::new(Mapping { is_map, ty, keys, values, summary, open })).into()
    }
}

/// Sorts by key and keeps the last entry of each.
pub(super) fn sorted_by_key<T>(mut entries: Vec<(Rc<str>, T)>) -> (Rc<[Rc<str>]>, Vec<T>) {
    if !entries.is_sorted_by(|a, b| a.0 < b.0) {
        entries.reverse();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
    }
    let keys = entries.iter().map(|(key, _)| key.clone()).collect();
    (keys, entries.into_iter().map(|(_, value)| value).collect())
}

fn normalized_keys<K: Into<Rc<str>>>(entries: impl IntoIterator<Item = (K, Value)>) -> Vec<(Rc<str>, Value)> {
    let normal = |key: Rc<str>| if key.is_ascii() { key } else { normalize(&key).as_ref().into() };
    entries.into_iter().map(|(key, value)| (normal(key.into()), value)).collect()
}

fn give_type(items: &mut [Value], element: &Type) {
    if element.is_dynamic() {
        return;
    }
    for item in items.iter_mut().filter(|item| item.is_dynamic()) {
        let typed = if item.is_null() { Value::null(element.clone()) } else { item.unknown_as(element.clone()) };
        *item = typed.marked(&item.marks);
    }
}
