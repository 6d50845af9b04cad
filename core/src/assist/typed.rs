//! A place in a provider's schema: a resource type, or an attribute or a block at any depth in one.

use std::rc::Rc;

use planpad_language::address::{Mode, ProviderSource};
use planpad_language::config::Module;
use planpad_language::provider::{Provider, Registry, Remarks};
use planpad_language::schema::{Attribute, Block, NestedBlock, Schema, Trust};
use planpad_language::value::Type;

/// A schema, and a path to an attribute or a block in it. An empty path means the whole.
#[derive(Clone)]
pub struct Typed {
    pub schema: Rc<Schema>,
    /// `None` for a schema of the language's own, such as a provisioner's.
    pub owner: Option<Rc<Owner>>,
    /// Names, with no indexes.
    pub path: Vec<Rc<str>>,
}

/// The provider, and the resource type, that a schema describes.
pub struct Owner {
    pub provider: Rc<dyn Provider>,
    pub source: ProviderSource,
    /// `None` for the `provider` block.
    pub resource: Option<(Mode, Rc<str>)>,
}

impl Typed {
    /// `provider` is the local name that the block gives, if any.
    pub fn resource(
        registry: &dyn Registry,
        module: &Module,
        mode: Mode,
        name: &str,
        provider: Option<&str>,
    ) -> Option<Typed> {
        let source = module.provider_source(provider.or(name.split('_').next())?);
        let provider = registry.find(&source)?;
        let schema = provider.schema(mode, name)?;
        let owner = Owner { provider, source, resource: Some((mode, name.into())) };
        Some(Typed { schema, owner: Some(Rc::new(owner)), path: Vec::new() })
    }

    /// The schema of a `provider` block. `None` if Planpad has no mock of that provider.
    pub fn provider(registry: &dyn Registry, module: &Module, local_name: &str) -> Option<Typed> {
        let source = module.provider_source(local_name);
        let provider = registry.find(&source)?;
        let schema = provider.config_schema();
        Some(Typed { schema, owner: Some(Rc::new(Owner { provider, source, resource: None })), path: Vec::new() })
    }

    /// The schema of a block that the language defines, such as `connection`.
    pub fn built_in(block: Block) -> Typed {
        Typed { schema: Rc::new(Schema { version: 0, block, trust: Trust::Checked }), owner: None, path: Vec::new() }
    }

    /// The last name of the path. Empty for the whole schema.
    pub fn name(&self) -> &str {
        self.path.last().map_or("", |name| name)
    }

    /// The attributes and blocks of its objects. With `only`, at most the one of that name.
    pub fn members(&self, only: Option<&str>) -> Vec<Typed> {
        let Type::Object(object) = self.object_type() else { return Vec::new() };
        let names = object.names.iter().filter(|name| only.is_none_or(|only| only == &***name));
        names
            .map(|name| Typed { path: [&self.path[..], std::slice::from_ref(name)].concat(), ..self.clone() })
            .collect()
    }

    /// The attribute at the path, if the schema declares one there.
    pub fn attribute(&self) -> Option<&Attribute> {
        self.holder()?.attribute(self.name())
    }

    /// The nested block at the path, if the schema declares one there.
    pub fn nested_block(&self) -> Option<&NestedBlock> {
        self.holder()?.block(self.name())
    }

    /// The type of the value at the path. It is any where the schema has nothing.
    pub fn ty(&self) -> Type {
        let Some((name, outer)) = self.path.split_last() else { return self.schema.block.ty().clone() };
        let outer = Typed { path: outer.to_vec(), ..self.clone() };
        outer.object_type().attribute(name).cloned().unwrap_or(Type::Dynamic)
    }

    /// What the mock knows beyond the schema, such as a default or the allowed values.
    pub fn remarks(&self) -> Remarks {
        let Some(Owner { provider, resource: Some((mode, name)), .. }) = self.owner.as_deref() else {
            return Remarks::default();
        };
        provider.remarks(*mode, name, &self.path.iter().map(|name| &**name).collect::<Vec<_>>())
    }

    /// Whether the configuration must set this attribute, or have at least one such block.
    pub fn is_required(&self) -> bool {
        let block = |nested: &NestedBlock| nested.min_items > 0 || self.remarks().is_required;
        self.attribute().is_some_and(|attribute| attribute.required) || self.nested_block().is_some_and(block)
    }

    /// The old SDK gives every type an optional `id`, which only the provider ever sets.
    pub fn is_settable(&self) -> bool {
        let is_own_id = |attribute: &Attribute| self.path.len() == 1 && &*attribute.name == "id" && attribute.computed;
        let is_managed = matches!(self.owner.as_deref(), Some(Owner { resource: Some((Mode::Managed, _)), .. }));
        self.attribute()
            .is_none_or(|attribute| attribute.required || attribute.optional && !(is_managed && is_own_id(attribute)))
    }

    /// The old SDK lets a list or a set of plain objects be written as blocks.
    pub fn is_attribute_as_blocks(&self) -> bool {
        let is_objects =
            matches!(self.ty(), Type::List(element) | Type::Set(element) if matches!(*element, Type::Object(_)));
        is_objects && self.attribute().is_none_or(|attribute| attribute.nested.is_none())
    }

    /// The type of one of its objects, or of its elements.
    fn object_type(&self) -> Type {
        let mut ty = block_at(&self.schema.block, &self.path).map_or_else(|| self.ty(), |block| block.ty().clone());
        while let Some(element) = ty.element().cloned() {
            ty = element;
        }
        ty
    }

    fn holder(&self) -> Option<&Block> {
        block_at(&self.schema.block, self.path.split_last()?.1)
    }
}

fn block_at<'s>(top: &'s Block, path: &[Rc<str>]) -> Option<&'s Block> {
    path.iter().try_fold(top, |block, name| Some(block.nested(name)?.1))
}
