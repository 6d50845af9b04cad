//! Values that hold other values.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{CauseId, Data, Marks, Type, Value, normalize, set};
use crate::{limits, names};

/// The items of a list, set or tuple.
#[derive(Debug)]
pub struct Sequence {
    kind: SequenceKind,
    /// A tuple's type is built when first asked for.
    ty: OnceCell<Type>,
    items: Vec<Value>,
    summary: Summary,
}

/// Which of the three kinds of sequence a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SequenceKind {
    List,
    Set,
    Tuple,
}

/// The entries of a map or object, sorted by key.
#[derive(Debug)]
pub struct Mapping {
    is_map: bool,
    /// An object's type is built when first asked for.
    ty: OnceCell<Type>,
    keys: Rc<[Rc<str>]>,
    values: Vec<Value>,
    summary: Summary,
    /// Set on the object of a resource that has no schema: why any other attribute is unknown.
    open: Option<CauseId>,
}

/// Facts about a value at any depth, cached so that asking costs nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    pub has_unknown: bool,
    /// Of the first unknown, if there is one.
    pub(super) cause: CauseId,
    pub has_marks: bool,
    /// Some unknown in it has no cause yet.
    pub(super) has_uncaused: bool,
    /// Some number in it has more precision than a plan keeps.
    pub has_wide_number: bool,
    /// JSON has no infinity, so a state cannot hold such a value.
    pub has_infinity: bool,
    pub depth: u32,
    /// A shared part counts each time it occurs, and a string once for every 32 bytes.
    pub nodes: u32,
    /// The nodes of shared types that `nodes` leaves out. Only a conversion goes through them.
    pub(super) type_nodes: u32,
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
        for item in items.iter_mut().filter(|item| item.summary().has_marks) {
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

    /// The same kind of value, with the same keys and marks, around other [`Value::children`].
    /// A list, set or map takes its element type from them, so they must agree.
    pub fn with_children(&self, children: Vec<Value>) -> Value {
        let element = || match children.iter().find(|child| !child.is_dynamic()) {
            Some(child) => child.ty(),
            None => self.ty().element().cloned().unwrap_or(Type::Dynamic),
        };
        let rebuilt = match &self.data {
            Data::Sequence(sequence) => match sequence.kind {
                SequenceKind::List => Value::list(element(), children),
                SequenceKind::Set => Value::set(element(), children),
                SequenceKind::Tuple => Value::tuple(children),
            },
            Data::Mapping(mapping) if mapping.is_map => Value::map_of(element(), mapping.keys.clone(), children),
            Data::Mapping(mapping) => Mapping::build(None, mapping.keys.clone(), children, mapping.open),
            _ => return self.clone(),
        };
        rebuilt.marked(&self.marks)
    }

    /// The same kind of collection, with each direct child replaced by what `change` returns.
    pub fn map_children(&self, change: impl FnMut(&Value) -> Value) -> Value {
        self.with_children(self.children().iter().map(change).collect())
    }

    /// This mapping with `value` in place of the one at `key`. Any other value comes back as it is.
    pub fn with_attribute(&self, key: &str, value: Value) -> Value {
        let Some(at) = self.as_mapping().and_then(|mapping| mapping.position(key)) else { return self.clone() };
        let mut children = self.children().to_vec();
        children[at] = value;
        self.with_children(children)
    }

    /// As it comes back out of a plan, whose encoding keeps less of a number's precision than the language does.
    pub fn narrowed(&self) -> Value {
        match &self.data {
            Data::Number(number) => Value::number(number.narrowed()).marked(&self.marks),
            _ if self.summary().has_wide_number => self.map_children(Value::narrowed),
            _ => self.clone(),
        }
    }

    /// Facts about the whole value. A collection stores its summary, so this never walks the children.
    pub fn summary(&self) -> Summary {
        let mut summary = match &self.data {
            Data::Sequence(sequence) => sequence.summary,
            Data::Mapping(mapping) => mapping.summary,
            Data::Null(ty) => Summary::of_type(ty),
            Data::Unknown(unknown) => Summary {
                has_unknown: true,
                has_uncaused: unknown.cause == CauseId::NONE,
                cause: unknown.cause,
                ..Summary::of_type(&unknown.ty)
            },
            Data::String(text) => Summary { nodes: 1 + (text.len() / 32) as u32, ..Summary::default() },
            Data::Bool(_) => Summary { nodes: 1, ..Summary::default() },
            Data::Number(number) => Summary {
                nodes: 1 + (number.rough_length() / 32) as u32,
                has_wide_number: !number.is_narrow(),
                has_infinity: number.is_infinite(),
                ..Summary::default()
            },
        };
        summary.has_marks |= !self.marks.is_empty();
        summary
    }

    /// The bound in [`crate::limits`] that this value is past, worded for [`crate::diagnostic::Diagnostic::limit`].
    pub fn exceeded_limit(&self) -> Option<String> {
        let summary = self.summary();
        if summary.depth as usize > limits::VALUE_DEPTH {
            Some(format!("values nested {} levels deep", limits::VALUE_DEPTH))
        } else if summary.nodes as usize > limits::VALUE_NODES {
            Some(format!("values of {} elements", limits::VALUE_NODES))
        } else if self.as_str().is_some_and(|text| text.len() > limits::STRING_BYTES) {
            Some(format!("strings of {} MB", limits::STRING_BYTES >> 20))
        } else if self.as_number().is_some_and(|number| !number.is_printable()) {
            Some(format!("numbers of {} digits", limits::NUMBER_DIGITS))
        } else {
            None
        }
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
        names::position(&names::MEMBERS, &self.keys, |own| own, key)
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

    fn build(map_type: Option<Type>, keys: Rc<[Rc<str>]>, values: Vec<Value>, open: Option<CauseId>) -> Value {
        let mut summary = Summary::around(&values, map_type.as_ref());
        for key in keys.iter() {
            summary.nodes = summary.nodes.saturating_add((key.len() / 32) as u32);
        }
        let is_map = map_type.is_some();
        let ty = map_type.map(OnceCell::from).unwrap_or_default();
        Data::Mapping(Rc::new(Mapping { is_map, ty, keys, values, summary, open })).into()
    }
}

impl Summary {
    fn of_type(ty: &Type) -> Summary {
        let measure = ty.measure();
        Summary {
            depth: measure.depth,
            nodes: measure.weight,
            type_nodes: measure.nodes.saturating_sub(measure.weight),
            ..Summary::default()
        }
    }

    /// An empty collection is as big as its type, which is all there is to walk.
    fn around(children: &[Value], ty: Option<&Type>) -> Summary {
        if let Some(ty) = ty.filter(|_| children.is_empty()) {
            return Summary::of_type(ty);
        }
        let mut whole = Summary { depth: 1, nodes: 1, ..Summary::default() };
        for child in children {
            // Most attributes are such leaves, which add nothing but their size.
            let leaf_nodes = match &child.data {
                Data::Bool(_) | Data::Null(Type::Bool | Type::Number | Type::String) => 1,
                Data::String(text) => 1 + (text.len() / 32) as u32,
                _ => {
                    whole.add(child.summary());
                    continue;
                }
            };
            whole.has_marks |= !child.marks.is_empty();
            whole.nodes = whole.nodes.saturating_add(leaf_nodes);
        }
        whole
    }

    fn add(&mut self, child: Summary) {
        if !self.has_unknown {
            self.cause = child.cause;
        }
        self.has_unknown |= child.has_unknown;
        self.has_marks |= child.has_marks;
        self.has_uncaused |= child.has_uncaused;
        self.has_wide_number |= child.has_wide_number;
        self.has_infinity |= child.has_infinity;
        self.depth = self.depth.max(child.depth + 1);
        self.nodes = self.nodes.saturating_add(child.nodes);
        self.type_nodes = self.type_nodes.saturating_add(child.type_nodes);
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
