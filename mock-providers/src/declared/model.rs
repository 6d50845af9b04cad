//! A declared provider as data, whichever kind of file it came from.
//!
//! Invariant: fields keep the order in which they were declared, which is the order in which `backend` fills them.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::schema::{Attribute, Block, NestedBlock, Nesting, Schema, Trust};
use planpad_language::source::Span;
use planpad_language::syntax::Attribute as Argument;
use planpad_language::value::{Type, Value};

use crate::cloud::kind::Kind;
use crate::cloud::rules::Rules;
use crate::cloud::table::{Allowed, Entry, Facts, Measured, Unset, Wording};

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
    pub fn new(name: &str, namespace: Option<&str>) -> Declaration {
        let namespace = namespace.map(Rc::from);
        Declaration { name: name.into(), namespace, version: None, config: None, types: Default::default() }
    }
}

impl DeclaredType {
    pub fn kind(&self, mode: Mode, name: &str) -> &Kind {
        self.kind.get_or_init(|| {
            let entry = Entry {
                schema: Rc::new(Schema { version: self.version, block: block(&self.fields), trust: self.trust }),
                facts: Facts { deprecated: self.deprecated, inner: self.facts(&self.fields), ..Facts::default() },
                sdk: self.legacy,
                measured: Measured::default(),
                relations: Vec::new(),
            };
            Kind::new(mode, name, entry, &Rules::parse(RULES).unwrap_or(Rules(Vec::new())))
        })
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
                values: field.allowed.clone(),
                any_case: false,
                wording: if self.legacy { Wording::Path } else { Wording::Match },
            }),
            inner: self.facts(&field.inner),
            ..Facts::default()
        };
        let mut all: Vec<_> = fields.iter().map(facts).collect();
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all.into()
    }
}

impl Field {
    /// The `id` that the legacy SDK gives every type.
    pub fn legacy_id() -> Field {
        let ty = Some(Type::String);
        Field { name: "id".into(), ty, optional: true, computed: true, is_steady: true, ..Field::default() }
    }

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
        test(self) || self.inner.iter().any(|own| own.holds(test))
    }
}

pub fn block(fields: &[Field]) -> Block {
    let nested = |field: &Field| NestedBlock {
        name: field.name.clone(),
        nesting: field.nesting.unwrap_or(Nesting::List),
        block: block(&field.inner),
        min_items: field.min_items,
        max_items: field.max_items,
    };
    let attributes = fields.iter().filter(|own| !own.is_block).map(Field::attribute);
    Block::new(attributes.collect(), fields.iter().filter(|own| own.is_block).map(nested).collect())
}

pub fn find<'a>(fields: &'a [Field], name: &str) -> Option<&'a Field> {
    fields.iter().find(|own| &*own.name == name)
}

pub fn nesting_named(name: &str) -> Option<Nesting> {
    crate::cloud::table_decode::nesting(&name.into())
}

/// For values that no `backend` gives, in the notation of the clouds' rules.
const RULES: &str = "*\n  id = <noun>-<hex:8>\n  *_at,*_time = <now>";
