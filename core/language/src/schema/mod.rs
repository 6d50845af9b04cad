//! What a provider says its blocks hold, and the rules that follow from that alone.

mod consistency;
mod legacy;
mod proposed;
mod secrets;

use std::cell::OnceCell;
use std::rc::Rc;

use crate::names;
use crate::order::Order;
use crate::value::{PathStep, Type, Value};

/// The schema of one resource type, or of a `provider` block.
#[derive(Debug)]
pub struct Schema {
    pub version: u64,
    pub block: Block,
    pub trust: Trust,
}

/// How far a mock's plans for a resource type can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Trust {
    /// Recorded cases hold it against the real provider.
    Checked,
    /// Its defaults and replacement rules were measured from the real provider.
    Measured,
    /// Its schema is the real one, and its defaults or replacement rules were measured on a later major version.
    Inherited,
    /// Its schema and its behaviour were declared from the provider's documentation.
    Documented,
    /// It does what a `*.mock.hcl` file of the workspace says.
    Declared,
    SchemaOnly,
    /// The schema is a guess from what the configuration or the state holds.
    NoSchema,
}

/// The attributes and nested blocks that a block may hold. What follows from them is worked out once and cached.
#[derive(Debug, Default)]
pub struct Block {
    /// Sorted by name.
    pub attributes: Vec<Attribute>,
    /// Sorted by name.
    pub blocks: Vec<NestedBlock>,
    ty: OnceCell<Type>,
    empty: OnceCell<Value>,
    holds: OnceCell<Holds>,
}

/// One attribute of a block: its type, and who may set it.
#[derive(Debug)]
pub struct Attribute {
    pub name: Rc<str>,
    /// The constraint that a written value is converted to. With `nested`, its attributes that are not required
    /// are optional here.
    pub ty: Type,
    /// An attribute whose objects have a schema of their own, which holds no blocks.
    pub nested: Option<(Nesting, Block)>,
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    pub sensitive: bool,
    pub write_only: bool,
    pub deprecated: bool,
}

/// One kind of block inside another, and how many of it there may be.
#[derive(Debug)]
pub struct NestedBlock {
    pub name: Rc<str>,
    pub nesting: Nesting,
    pub block: Block,
    pub min_items: usize,
    /// 0 for no bound.
    pub max_items: usize,
}

/// How the objects of a nested block or attribute are collected into one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    Single,
    /// As `Single`, but when absent it reads as an object of nulls.
    Group,
    List,
    Set,
    Map,
}

/// What kinds of attribute a block has, at any depth.
#[derive(Clone, Copy, Debug, Default)]
struct Holds {
    computed: bool,
    sensitive: bool,
    write_only: bool,
}

impl Block {
    /// Sorts the members by name, which lookups rely on.
    pub fn new(mut attributes: Vec<Attribute>, mut blocks: Vec<NestedBlock>) -> Block {
        attributes.order_by(|a, b| a.name.cmp(&b.name));
        blocks.order_by(|a, b| a.name.cmp(&b.name));
        Block { attributes, blocks, ..Block::default() }
    }

    /// For [`Trust::NoSchema`]: each attribute of `object`, optional and computed, of any type.
    pub fn guess(object: &Value) -> Block {
        let names = object.as_mapping().into_iter().flat_map(|mapping| mapping.keys().iter());
        let guess =
            |name: &Rc<str>| Attribute { optional: true, computed: true, ..Attribute::new(name, Type::Dynamic) };
        Block::new(names.map(guess).collect(), Vec::new())
    }

    /// Finds an attribute of this block itself. Nested blocks are not attributes.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        names::position(&names::ATTRIBUTES, &self.attributes, |attribute| &attribute.name, name)
            .map(|at| &self.attributes[at])
    }

    /// Finds a kind of block directly inside this one.
    pub fn block(&self, name: &str) -> Option<&NestedBlock> {
        self.blocks.binary_search_by(|nested| (*nested.name).cmp(name)).ok().map(|at| &self.blocks[at])
    }

    /// The object type of this block's values.
    pub fn ty(&self) -> &Type {
        self.ty.get_or_init(|| {
            let attributes =
                self.attributes.iter().map(|attribute| (attribute.name.clone(), attribute.ty.without_optional()));
            Type::object(attributes.chain(self.blocks.iter().map(|nested| (nested.name.clone(), nested.ty())))).shared()
        })
    }

    /// The type that an object written for its attributes is converted to. Those that are not required are optional.
    pub fn constraint(&self) -> Type {
        let members = self
            .attributes
            .iter()
            .map(|attribute| (attribute.name.clone(), (attribute.ty.clone(), !attribute.required)));
        Type::object_with_optional(members.collect())
    }

    /// What an empty body decodes to: every attribute null, and no blocks.
    pub fn empty_value(&self) -> Value {
        let build = || {
            let attributes =
                self.attributes.iter().map(|attribute| (attribute.name.clone(), Value::null(attribute.ty.clone())));
            let object = Value::object(
                attributes.chain(self.blocks.iter().map(|nested| (nested.name.clone(), nested.absent()))),
            );
            match self.ty() {
                Type::Object(ty) => Value::object_of(ty.names.clone(), object.children().to_vec()),
                _ => object,
            }
        };
        self.empty.get_or_init(build).clone()
    }

    /// `object` with no blocks in place of each null kind of block, as an object that was typed in has them.
    pub fn with_absent_blocks(&self, object: &Value) -> Value {
        if self.blocks.is_empty() {
            return object.clone();
        }
        let change = |nested: &NestedBlock| {
            let at = object.as_mapping()?.position(&nested.name)?;
            let member = &object.children()[at];
            if member.is_null() {
                return Some((at, nested.absent()));
            }
            let has_blocks = !nested.block.blocks.is_empty() && !member.children().is_empty();
            has_blocks.then(|| (at, nested.nesting.map_objects(member, |inner| nested.block.with_absent_blocks(inner))))
        };
        object.clone().with_changes(self.blocks.iter().filter_map(change).collect())
    }

    /// The attribute that `path` ends at. A path that goes on into an attribute's plain value finds none.
    pub fn attribute_at(&self, path: &[PathStep]) -> Option<&Attribute> {
        self.attributes_along(path).pop().filter(|(_, steps_left)| *steps_left == 0).map(|(attribute, _)| attribute)
    }

    /// The schema of the objects under `name`, be that a nested block or an attribute with nested attributes.
    pub fn nested(&self, name: &str) -> Option<(Nesting, &Block)> {
        match self.attribute(name) {
            Some(attribute) => attribute.nested.as_ref().map(|(nesting, block)| (*nesting, block)),
            None => self.block(name).map(|nested| (nested.nesting, &nested.block)),
        }
    }

    /// The attributes that `path` passes through, outermost first, each with the number of steps after it.
    fn attributes_along(&self, mut path: &[PathStep]) -> Vec<(&Attribute, usize)> {
        let (mut block, mut found) = (self, Vec::new());
        while let [PathStep::Attribute(name) | PathStep::Key(name), rest @ ..] = path {
            found.extend(block.attribute(name).map(|attribute| (attribute, rest.len())));
            let Some((nesting, inner)) = block.nested(name) else { break };
            // A path has no step for an element of a set, and one to all the elements of a list can leave it out too.
            let names_element = match rest.first() {
                Some(PathStep::Index(_)) => true,
                step => step.is_some() && nesting == Nesting::Map,
            };
            (block, path) = (inner, &rest[usize::from(names_element)..]);
        }
        found
    }

    fn holds(&self) -> Holds {
        *self.holds.get_or_init(|| {
            let direct = self.attributes.iter().map(|attribute| Holds {
                computed: attribute.computed,
                sensitive: attribute.sensitive,
                write_only: attribute.write_only,
            });
            let in_attributes =
                self.attributes.iter().filter_map(|attribute| attribute.nested.as_ref()).map(|(_, block)| block);
            let inner = in_attributes.chain(self.blocks.iter().map(|nested| &nested.block)).map(Block::holds);
            direct.chain(inner).fold(Holds::default(), |a, b| Holds {
                computed: a.computed || b.computed,
                sensitive: a.sensitive || b.sensitive,
                write_only: a.write_only || b.write_only,
            })
        })
    }
}

impl Attribute {
    /// A plain attribute with no flag set.
    pub fn new(name: &str, ty: Type) -> Attribute {
        Attribute {
            name: name.into(),
            ty,
            nested: None,
            required: false,
            optional: false,
            computed: false,
            sensitive: false,
            write_only: false,
            deprecated: false,
        }
    }

    /// An attribute that holds objects of `block`, with no flag set.
    pub fn nesting(name: &str, nesting: Nesting, block: Block) -> Attribute {
        let ty = nesting.around(block.constraint().shared());
        Attribute { nested: Some((nesting, block)), ..Attribute::new(name, ty) }
    }
}

impl NestedBlock {
    /// The value when no such block is written.
    pub fn absent(&self) -> Value {
        let element = self.block.ty().clone();
        match self.nesting {
            Nesting::Single => Value::null(element),
            Nesting::Group => self.block.empty_value(),
            Nesting::List if element.has_dynamic() => Value::tuple(Vec::new()),
            Nesting::Map if element.has_dynamic() => Value::object_of(Rc::default(), Vec::new()),
            Nesting::List => Value::list(element, Vec::new()),
            Nesting::Set => Value::set(element, Vec::new()),
            Nesting::Map => Value::map_of(element, Rc::default(), Vec::new()),
        }
    }

    /// Blocks that hold an `any` can differ in type, so a list of them is a tuple and a map of them an object.
    pub fn ty(&self) -> Type {
        match self.nesting {
            Nesting::List | Nesting::Map if self.block.ty().has_dynamic() => Type::Dynamic,
            nesting => nesting.around(self.block.ty().clone()),
        }
    }
}

impl Nesting {
    /// The type of the value that collects objects of type `object`.
    pub fn around(self, object: Type) -> Type {
        match self {
            Nesting::Single | Nesting::Group => object,
            Nesting::List => Type::list(object),
            Nesting::Set => Type::set(object),
            Nesting::Map => Type::map(object),
        }
    }

    /// Whether the value is one object, as against a collection of them.
    pub fn is_single(self) -> bool {
        matches!(self, Nesting::Single | Nesting::Group)
    }

    /// The objects in a value that is nested this way.
    pub fn objects(self, value: &Value) -> &[Value] {
        if self.is_single() { std::slice::from_ref(value) } else { value.children() }
    }

    /// `value` with what `change` gives for each of its objects.
    pub fn map_objects(self, value: &Value, mut change: impl FnMut(&Value) -> Value) -> Value {
        if self.is_single() { change(value) } else { value.clone().edited(|_, object| Some(change(object))) }
    }
}

/// `object` with each attribute for which `change` gives a value replaced. If there is none, it is shared.
pub fn edit_attributes(object: &Value, change: impl FnMut(&Rc<str>, &Value) -> Option<Value>) -> Value {
    edit_owned(object.clone(), change)
}

/// As [`edit_attributes`], and with no copy if nothing else holds `object`.
pub fn edit_owned(object: Value, mut change: impl FnMut(&Rc<str>, &Value) -> Option<Value>) -> Value {
    let Some(names) = object.as_mapping().map(|mapping| mapping.keys().clone()) else { return object };
    object.edited(|at, value| change(&names[at], value))
}

/// What `holder` has at `step`: an unknown of `ty` if `holder` is unknown, and a null if there is nothing there.
fn part(holder: &Value, step: &PathStep, ty: &Type) -> Value {
    match holder.position_of(step) {
        Some(at) => holder.children()[at].clone(),
        None if holder.is_known() => Value::null(ty.clone()),
        None => holder.unknown_as(ty.clone()),
    }
}
