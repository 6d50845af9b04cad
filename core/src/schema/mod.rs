//! What a provider says its blocks hold, and the rules that follow from that alone.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::value::Type;

#[derive(Debug)]
pub struct Schema {
    pub version: u64,
    pub block: Block,
    pub trust: Trust,
}

/// How far a mock's plans for a resource type can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trust {
    /// Recorded cases hold it against the real provider.
    Checked,
    /// Its defaults and replacement rules were measured from the real provider.
    Measured,
    SchemaOnly,
    /// The schema is a guess from what the configuration or the state holds.
    NoSchema,
}

#[derive(Debug, Default)]
pub struct Block {
    /// Sorted by name.
    pub attributes: Vec<Attribute>,
    /// Sorted by name.
    pub blocks: Vec<NestedBlock>,
    ty: OnceCell<Type>,
}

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

#[derive(Debug)]
pub struct NestedBlock {
    pub name: Rc<str>,
    pub nesting: Nesting,
    pub block: Block,
    pub min_items: usize,
    /// 0 for no bound.
    pub max_items: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    Single,
    /// As `Single`, but when absent it reads as an object of nulls.
    Group,
    List,
    Set,
    Map,
}

impl Block {
    pub fn new(mut attributes: Vec<Attribute>, mut blocks: Vec<NestedBlock>) -> Block {
        attributes.sort_by(|a, b| a.name.cmp(&b.name));
        blocks.sort_by(|a, b| a.name.cmp(&b.name));
        Block { attributes, blocks, ty: OnceCell::new() }
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.binary_search_by(|own| (*own.name).cmp(name)).ok().map(|at| &self.attributes[at])
    }

    pub fn block(&self, name: &str) -> Option<&NestedBlock> {
        self.blocks.iter().find(|own| &*own.name == name)
    }

    /// The object type of this block's values.
    pub fn ty(&self) -> &Type {
        self.ty.get_or_init(|| {
            let attributes = self.attributes.iter().map(|own| (own.name.clone(), own.ty.without_optional()));
            Type::object(attributes.chain(self.blocks.iter().map(|own| (own.name.clone(), own.ty()))))
        })
    }
}

impl NestedBlock {
    /// Blocks that hold an `any` can differ in type, so a list of them is a tuple and a map of them an object.
    pub fn ty(&self) -> Type {
        match self.nesting {
            Nesting::List | Nesting::Map if self.block.ty().has_dynamic() => Type::Dynamic,
            nesting => nesting.around(self.block.ty().clone()),
        }
    }
}

impl Nesting {
    pub fn around(self, object: Type) -> Type {
        match self {
            Nesting::Single | Nesting::Group => object,
            Nesting::List => Type::list(object),
            Nesting::Set => Type::set(object),
            Nesting::Map => Type::map(object),
        }
    }
}
