//! A declared provider as its files state it, and the [`Kind`] of each of its types.
//!
//! Invariant: fields keep the order in which they were declared, which is the order in which `backend` fills them.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::order::Order;
use planpad_language::schema::{Attribute, Block, NestedBlock, Nesting, Schema, Trust};
use planpad_language::source::Span;
use planpad_language::syntax::Attribute as Argument;
use planpad_language::value::{Type, Value};

use crate::model::{Kind, Member, holds_volatile};
use crate::plan::Replace;
use crate::rules::Rules;
use crate::table::{Allowed, Entry, Facts, Measured, Unset, Wording};

/// A provider that a user declared: its name, its settings and its types.
pub struct Declaration {
    pub name: Rc<str>,
    /// `None` for a `*.mock.hcl` file, which stands for any provider of this name.
    pub namespace: Option<Rc<str>>,
    pub version: Option<Rc<str>>,
    /// Of its `provider` block, and where that is declared.
    pub config: Option<(Rc<Schema>, Span)>,
    /// One map for each mode.
    pub types: [BTreeMap<Rc<str>, DeclaredType>; 3],
}

/// One declared resource type. Its `kind` is built when first needed.
pub struct DeclaredType {
    pub header: Span,
    pub trust: Trust,
    pub version: u64,
    pub legacy: bool,
    pub deprecated: bool,
    pub fields: Vec<Field>,
    pub kind: OnceCell<Kind>,
}

/// An attribute or a nested block.
#[derive(Default)]
pub struct Field {
    pub name: Rc<str>,
    /// `None` where it has `nesting`.
    pub ty: Option<Type>,
    pub nesting: Option<Nesting>,
    pub inner: Vec<Field>,
    pub is_block: bool,
    pub min_items: usize,
    pub max_items: usize,
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    pub sensitive: bool,
    pub write_only: bool,
    pub deprecated: bool,
    pub default: Option<Value>,
    pub allowed: Vec<Value>,
    /// Left unset, it keeps its value through an update.
    pub is_steady: bool,
    pub forces_replacement: Option<Argument>,
    pub suppress_diff: Option<Argument>,
    pub backend: Option<Argument>,
    pub read: Option<Argument>,
}

impl Declaration {
    /// A declaration with no version, settings or types yet.
    pub fn new(name: &str, namespace: Option<&str>) -> Declaration {
        let namespace = namespace.map(Rc::from);
        Declaration { name: name.into(), namespace, version: None, config: None, types: Default::default() }
    }
}

impl DeclaredType {
    /// Built on first use.
    pub fn kind(&self, mode: Mode, name: &str) -> &Kind {
        self.kind.get_or_init(|| {
            let entry = Entry {
                schema: Rc::new(Schema { version: self.version, block: block(&self.fields), trust: self.trust }),
                facts: Facts { deprecated: self.deprecated, inner: self.facts(&self.fields), ..Facts::default() },
                sdk: self.legacy,
                measured: Measured::default(),
                relations: Vec::new(),
            };
            let mut kind = Kind::new(mode, name, entry, &Rules::parse(RULES).unwrap_or_default());
            self.add_rules(&self.fields, &mut kind.members);
            kind.has_volatile = holds_volatile(&kind.members);
            kind
        })
    }

    /// Gives each member the rules that its field declares.
    fn add_rules(&self, fields: &[Field], members: &mut [Member]) {
        for field in fields {
            let Ok(at) = members.binary_search_by(|member| member.name.cmp(&field.name)) else { continue };
            let member = &mut members[at];
            member.is_volatile = field.computed && !field.is_steady;
            member.replace = match &field.forces_replacement {
                Some(formula) => Replace::Formula(Rc::new(formula.clone())),
                None if self.trust == Trust::Declared => Replace::Never,
                // A printed schema does not say, so it is as a table in which nothing was measured.
                None => Replace::AsMeasured,
            };
            self.add_rules(&field.inner, &mut member.inner);
        }
    }

    fn facts(&self, fields: &[Field]) -> Rc<[Facts]> {
        let facts = |field: &Field| Facts {
            name: field.name.clone(),
            deprecated: field.deprecated,
            unset: match &field.default {
                Some(default) => Unset::Default(default.clone()),
                None if field.computed => Unset::Unknown,
                None => Unset::Null,
            },
            allowed: (!field.allowed.is_empty()).then(|| Allowed {
                later: Vec::new(),
                is_bare: false,
                values: field.allowed.clone(),
                any_case: false,
                wording: if self.legacy { Wording::Path } else { Wording::Match },
            }),
            inner: self.facts(&field.inner),
            ..Facts::default()
        };
        let mut all: Vec<_> = fields.iter().map(facts).collect();
        all.order_by(|a, b| a.name.cmp(&b.name));
        all.into()
    }
}

impl Field {
    /// The `id` that the legacy SDK gives every type.
    pub fn legacy_id() -> Field {
        let ty = Some(Type::String);
        Field { name: "id".into(), ty, optional: true, computed: true, is_steady: true, ..Field::default() }
    }

    /// The field as an attribute of a schema. One with no type takes any value.
    pub fn attribute(&self) -> Attribute {
        let bare = match self.nesting {
            Some(nesting) => Attribute::nesting(&self.name, nesting, block(&self.inner)),
            None => Attribute::new(&self.name, self.ty.clone().unwrap_or(Type::Dynamic)),
        };
        let Field { required, optional, computed, sensitive, write_only, deprecated, .. } = *self;
        Attribute { required, optional, computed, sensitive, write_only, deprecated, ..bare }
    }

    /// Whether `test` holds for this field or for one inside it.
    pub fn holds(&self, test: fn(&Field) -> bool) -> bool {
        test(self) || self.inner.iter().any(|field| field.holds(test))
    }
}

/// The schema of a block with these fields. A nested block is a list unless it says otherwise.
pub fn block(fields: &[Field]) -> Block {
    let nested = |field: &Field| NestedBlock {
        name: field.name.clone(),
        nesting: field.nesting.unwrap_or(Nesting::List),
        block: block(&field.inner),
        min_items: field.min_items,
        max_items: field.max_items,
    };
    let attributes = fields.iter().filter(|field| !field.is_block).map(Field::attribute);
    Block::new(attributes.collect(), fields.iter().filter(|field| field.is_block).map(nested).collect())
}

/// The field called `name`, be it an attribute or a block.
pub fn find<'a>(fields: &'a [Field], name: &str) -> Option<&'a Field> {
    fields.iter().find(|field| &*field.name == name)
}

/// The nesting for a word such as `list`. The words are those of tables.
pub fn nesting_named(name: &str) -> Option<Nesting> {
    crate::table::nesting(&name.into())
}

/// For values that no `backend` gives, in the notation of a provider's rules.
const RULES: &str = "*\n  id = <noun>-<hex:8>\n  *_at,*_time = <now>";
