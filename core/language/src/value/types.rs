//! Types, and type constraints: a constraint may hold `any` and optional attributes.

use std::fmt;
use std::rc::Rc;

use super::collection::sorted_by_key;
use crate::names;

/// The type of a value, or a constraint on one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// `any` in a constraint; "not yet known" on a null, an unknown or an empty collection.
    Dynamic,
    Bool,
    Number,
    String,
    List(Rc<Type>),
    Set(Rc<Type>),
    Map(Rc<Type>),
    Tuple(Rc<TupleType>),
    Object(Rc<ObjectType>),
}

/// The type of each position of a tuple.
#[derive(Debug, PartialEq, Eq)]
pub struct TupleType {
    measure: Measure,
    pub elements: Vec<Type>,
}

/// The type of each attribute of an object.
#[derive(Debug, PartialEq, Eq)]
pub struct ObjectType {
    measure: Measure,
    /// Sorted, and shared with the objects of this type.
    pub names: Rc<[Rc<str>]>,
    pub types: Vec<Type>,
    /// The positions of the optional attributes, in order.
    optional: Vec<usize>,
}

/// Cached, so that deep questions cost nothing even where shared parts make a type huge.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub(super) struct Measure {
    pub nodes: u32,
    /// What a null, an unknown or an empty collection of this type counts as. See [`Type::shared`].
    pub weight: u32,
    pub depth: u32,
    has_dynamic: bool,
    has_optional: bool,
    pub has_set: bool,
}

impl Type {
    /// `list(element)`
    pub fn list(element: Type) -> Type {
        Type::List(Rc::new(element))
    }

    /// `set(element)`
    pub fn set(element: Type) -> Type {
        Type::Set(Rc::new(element))
    }

    /// `map(element)`
    pub fn map(element: Type) -> Type {
        Type::Map(Rc::new(element))
    }

    /// `tuple([elements…])`
    pub fn tuple(elements: Vec<Type>) -> Type {
        Type::Tuple(Rc::new(TupleType { measure: Measure::around(&elements), elements }))
    }

    /// An object type with no optional attributes. They may be given in any order.
    pub fn object<K: Into<Rc<str>>>(attributes: impl IntoIterator<Item = (K, Type)>) -> Type {
        Type::object_with_optional(attributes.into_iter().map(|(name, ty)| (name.into(), (ty, false))).collect())
    }

    /// Each attribute's name, its type and whether it may be left out.
    pub fn object_with_optional(attributes: Vec<(Rc<str>, (Type, bool))>) -> Type {
        let (names, attributes) = sorted_by_key(attributes);
        let optional = (0..attributes.len()).filter(|&at| attributes[at].1).collect();
        ObjectType::build(names, attributes.into_iter().map(|(ty, _)| ty).collect(), optional)
    }

    /// `names` must be sorted and unique.
    pub fn object_of(names: Rc<[Rc<str>]>, types: Vec<Type>) -> Type {
        ObjectType::build(names, types, Vec::new())
    }

    /// This object type, as one that is read once from a schema or a file and then shared by all of its values.
    ///
    /// Some schemas have tens of thousands of attributes, nearly all in blocks that are left out. Such a type is
    /// compared by its address, so a value that leaves it out is small, unlike one of a type that expressions build.
    pub fn shared(mut self) -> Type {
        if let Type::Object(object) = &mut self
            && let Some(object) = Rc::get_mut(object)
        {
            object.measure.weight = 1 + object.measure.nodes / 4096;
        }
        self
    }

    /// The types in this one at any depth, and itself. A shared part counts each time it occurs.
    pub fn nodes(&self) -> usize {
        self.measure().nodes as usize
    }

    /// Whether it is `any` itself. `has_dynamic` also looks inside.
    pub fn is_dynamic(&self) -> bool {
        matches!(self, Type::Dynamic)
    }

    /// Whether it is `bool`, `number` or `string`.
    pub fn is_primitive(&self) -> bool {
        matches!(self, Type::Bool | Type::Number | Type::String)
    }

    /// A list, set or map.
    pub fn is_collection(&self) -> bool {
        self.element().is_some()
    }

    /// The element type of a list, set or map.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Type::List(element) | Type::Set(element) | Type::Map(element) => Some(element),
            _ => None,
        }
    }

    /// The types directly inside: one for a collection, one each for a tuple's or an object's members.
    pub fn members(&self) -> &[Type] {
        match self {
            Type::List(element) | Type::Set(element) | Type::Map(element) => std::slice::from_ref(element),
            Type::Tuple(tuple) => &tuple.elements,
            Type::Object(object) => &object.types,
            _ => &[],
        }
    }

    /// The same kind of type around other [`Type::members`], none of them optional.
    pub fn with_members(&self, mut members: Vec<Type>) -> Type {
        match self {
            Type::List(_) => Type::list(members.swap_remove(0)),
            Type::Set(_) => Type::set(members.swap_remove(0)),
            Type::Map(_) => Type::map(members.swap_remove(0)),
            Type::Tuple(_) => Type::tuple(members),
            Type::Object(object) => Type::object_of(object.names.clone(), members),
            _ => self.clone(),
        }
    }

    /// The type of an object's attribute. `None` for every other kind of type, maps included.
    pub fn attribute(&self, name: &str) -> Option<&Type> {
        if let Type::Object(object) = self { object.get(name) } else { None }
    }

    /// Whether it is `any`, or holds `any` at some depth.
    pub fn has_dynamic(&self) -> bool {
        self.measure().has_dynamic
    }

    /// The type of the values that this constraint gives.
    pub fn without_optional(&self) -> Type {
        if self.is_primitive() || !self.measure().has_optional {
            return self.clone();
        }
        self.with_members(self.members().iter().map(Type::without_optional).collect())
    }

    /// Whether this type is `constraint`, with anything in place of each `any`.
    pub fn conforms_to(&self, constraint: &Type) -> bool {
        constraint.is_dynamic()
            || self.has_shape_of(constraint)
                && self.members().iter().zip(constraint.members()).all(|(member, wanted)| member.conforms_to(wanted))
    }

    /// The same kind of type with the same number and names of members, whatever their types.
    pub fn has_shape_of(&self, other: &Type) -> bool {
        match (self, other) {
            (Type::Tuple(a), Type::Tuple(b)) => a.elements.len() == b.elements.len(),
            (Type::Object(a), Type::Object(b)) => Rc::ptr_eq(&a.names, &b.names) || a.names == b.names,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// The first word of [`Type::name`].
    pub fn kind_name(&self) -> &'static str {
        match self {
            Type::Dynamic => "dynamic",
            Type::Bool => "bool",
            Type::Number => "number",
            Type::String => "string",
            Type::List(_) => "list",
            Type::Set(_) => "set",
            Type::Map(_) => "map",
            Type::Tuple(_) => "tuple",
            Type::Object(_) => "object",
        }
    }

    /// The short name that OpenTofu uses: `string`, `list of tuple`, `object`.
    pub fn name(&self) -> String {
        match self.element() {
            Some(element) => format!("{} of {}", self.kind_name(), element.name()),
            None => self.kind_name().to_owned(),
        }
    }

    /// [`Type::name`] with its article, for a sentence.
    pub fn describe(&self) -> String {
        match self {
            Type::Dynamic => "a value of any type".to_owned(),
            Type::Object(_) => "an object".to_owned(),
            _ => format!("a {}", self.name().trim_end_matches(" of dynamic")),
        }
    }

    pub(super) fn measure(&self) -> Measure {
        match self {
            Type::Tuple(tuple) => tuple.measure,
            Type::Object(object) => object.measure,
            Type::Dynamic => Measure { nodes: 1, weight: 1, has_dynamic: true, ..Measure::default() },
            Type::Bool | Type::Number | Type::String => Measure { nodes: 1, weight: 1, ..Measure::default() },
            Type::List(element) | Type::Set(element) | Type::Map(element) => {
                let inner = element.measure();
                Measure {
                    nodes: inner.nodes.saturating_add(1),
                    weight: inner.weight.saturating_add(1),
                    depth: inner.depth + 1,
                    has_set: inner.has_set || matches!(self, Type::Set(_)),
                    ..inner
                }
            }
        }
    }
}

impl ObjectType {
    /// The index of `name` in `names` and `types`.
    pub fn position(&self, name: &str) -> Option<usize> {
        names::position(&names::MEMBERS, &self.names, |attribute| attribute, name)
    }

    /// The type of the attribute `name`.
    pub fn get(&self, name: &str) -> Option<&Type> {
        self.position(name).map(|at| &self.types[at])
    }

    /// The attributes, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = (&Rc<str>, &Type)> {
        self.names.iter().zip(&self.types)
    }

    /// Whether a value may leave out the attribute at this index of `names`.
    pub fn is_optional(&self, position: usize) -> bool {
        self.optional.binary_search(&position).is_ok()
    }

    fn build(names: Rc<[Rc<str>]>, types: Vec<Type>, optional: Vec<usize>) -> Type {
        let mut measure = Measure::around(&types);
        measure.has_optional |= !optional.is_empty();
        Type::Object(Rc::new(ObjectType { measure, names, types, optional }))
    }
}

/// Equal types can differ in weight. The size alone is a quick way to tell most others apart.
impl PartialEq for Measure {
    fn eq(&self, other: &Measure) -> bool {
        self.nodes == other.nodes
    }
}

impl Measure {
    fn around(members: &[Type]) -> Measure {
        let start = Measure { nodes: 1, weight: 1, depth: 1, ..Measure::default() };
        members.iter().map(Type::measure).fold(start, |whole, member| Measure {
            nodes: whole.nodes.saturating_add(member.nodes),
            weight: whole.weight.saturating_add(member.weight),
            depth: whole.depth.max(member.depth + 1),
            has_dynamic: whole.has_dynamic || member.has_dynamic,
            has_optional: whole.has_optional || member.has_optional,
            has_set: whole.has_set || member.has_set,
        })
    }
}

/// As a `type` argument would be written.
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Dynamic => out.write_str("any"),
            Type::Bool => out.write_str("bool"),
            Type::Number => out.write_str("number"),
            Type::String => out.write_str("string"),
            Type::List(element) => write!(out, "list({element})"),
            Type::Set(element) => write!(out, "set({element})"),
            Type::Map(element) => write!(out, "map({element})"),
            Type::Tuple(tuple) => {
                write!(out, "tuple([{}])", tuple.elements.iter().map(Type::to_string).collect::<Vec<_>>().join(", "))
            }
            Type::Object(object) => {
                let attributes = object.iter().enumerate().map(|(at, (name, ty))| match object.is_optional(at) {
                    true => format!("{name} = optional({ty})"),
                    false => format!("{name} = {ty}"),
                });
                write!(out, "object({{ {} }})", attributes.collect::<Vec<_>>().join(", "))
            }
        }
    }
}
