//! A provider made of a table and a few hooks, which behaves as one built on the plugin framework does.

mod plan;
mod validate;

use std::cell::OnceCell;
use std::rc::Rc;

pub use plan::plan;
use planpad_language::address::{Mode, ProviderSource};
use planpad_language::diagnostic::Code;
use planpad_language::functions::Function;
use planpad_language::provider::{
    ApplyRequest, PlanRequest, Planned, Problem, Provider, Remarks, Reply, Target, World,
};
use planpad_language::schema::{Block, Schema, Trust};
use planpad_language::value::Value;
pub use validate::validate;

use crate::table::{self, Table};

pub type Outcome<T = Value> = Result<T, Problem>;

pub struct Definition {
    pub namespace: &'static str,
    pub name: &'static str,
    pub version: &'static str,
    pub table: &'static str,
    pub hooks: fn(Mode, &str) -> Hooks,
    pub functions: fn() -> &'static [Function],
}

/// What a type does beyond its table. Each object passed in has all the attributes of the schema.
#[derive(Clone, Copy)]
pub struct Hooks {
    pub validate: fn(&Table, &Value) -> Vec<Problem>,
    pub plan: fn(&Table, PlanRequest) -> Outcome<Planned>,
    /// Fills in a planned object or, for a data source or ephemeral resource, a configuration with its defaults.
    pub create: fn(&mut World, &Value) -> Outcome,
    /// What `create` costs, and what `read` does. See [`Provider::steps`].
    pub create_steps: fn(&World, &Value) -> usize,
    pub read_steps: fn(&World, &Value) -> usize,
    /// Warnings and advice about what `create` is given.
    pub remarks: fn(&Value) -> Vec<Problem>,
    pub update: fn(&mut World, ApplyRequest) -> Outcome,
    pub delete: fn(&mut World, &Value),
    /// `None` if the object is gone.
    pub read: fn(&World, &Value) -> Outcome<Option<Value>>,
    /// Fills in an object of defaults from an id.
    pub import: fn(&World, &Value, &str) -> Outcome,
    /// Fills in an empty object from one of the named type.
    pub adopt: fn(&Value, &str, &Value) -> Outcome,
    /// For a type whose answer the user sets: given the stand-in answer and the edited one, the answer.
    pub amend: Option<fn(&Value, Value) -> Value>,
}

pub struct Mock {
    definition: &'static Definition,
    types: Vec<Entry>,
    config_schema: OnceCell<Rc<Schema>>,
}

struct Entry {
    mode: Mode,
    name: &'static str,
    hooks: Hooks,
    table: OnceCell<Option<Table>>,
}

impl Hooks {
    /// A type that does nothing but follow its table.
    pub const PLAIN: Hooks = Hooks {
        validate,
        plan,
        create: |_, planned| Ok(planned.unknown_as_null()),
        create_steps: |_, _| 0,
        read_steps: |_, _| 0,
        remarks: |_| Vec::new(),
        update: |_, request| Ok(request.planned.clone()),
        delete: |_, _| {},
        read: |_, prior| Ok(Some(prior.clone())),
        import: |_, _, _| {
            Err(Problem::error(Code::ResourceImportNotImplemented, "Objects of this type cannot be imported."))
        },
        adopt: |_, from_type, _| {
            let detail = format!("This type cannot take over a `{from_type}`.");
            Err(Problem::error(Code::UnableToMoveResourceState, detail))
        },
        amend: None,
    };

    pub fn creating(create: fn(&mut World, &Value) -> Outcome) -> Hooks {
        Hooks { create, ..Hooks::PLAIN }
    }

    /// For a type whose real provider takes every change to force replacement, and so has no update. A change
    /// that its rules miss ends, there as here, in a result that differs from the plan.
    pub fn without_update(self) -> Hooks {
        Hooks { update: |_, request| Ok(request.prior.clone()), ..self }
    }
}

impl Mock {
    pub fn new(definition: &'static Definition) -> Mock {
        let types = table::sections(definition.table).filter_map(|(keyword, name)| {
            let mode =
                [Mode::Managed, Mode::Data, Mode::Ephemeral].into_iter().find(|mode| mode.keyword() == keyword)?;
            Some(Entry { mode, name, hooks: (definition.hooks)(mode, name), table: OnceCell::new() })
        });
        Mock { definition, types: types.collect(), config_schema: OnceCell::new() }
    }

    fn find(&self, mode: Mode, name: &str) -> Outcome<(&Table, &Hooks)> {
        let found = self.types.iter().find(|entry| entry.mode == mode && entry.name == name).and_then(|entry| {
            let table = entry.table.get_or_init(|| table::decode(self.definition.table, mode.keyword(), name).ok());
            Some((table.as_ref()?, &entry.hooks))
        });
        found.ok_or_else(|| Problem::error(Code::ResourceTypeNotFound, format!("The provider has no type `{name}`.")))
    }

    fn with<T>(&self, mode: Mode, at: Target, call: impl FnOnce(&Table, &Hooks) -> Reply<T>) -> Reply<T> {
        self.find(mode, at.type_name).map_or_else(Reply::failed, |(table, hooks)| call(table, hooks))
    }
}

impl Provider for Mock {
    fn version(&self) -> &str {
        self.definition.version
    }

    fn type_names(&self, mode: Mode) -> Vec<&str> {
        self.types.iter().filter(|entry| entry.mode == mode).map(|entry| entry.name).collect()
    }

    fn schema(&self, mode: Mode, type_name: &str) -> Option<Rc<Schema>> {
        self.find(mode, type_name).ok().map(|(table, _)| table.schema.clone())
    }

    fn config_schema(&self) -> Rc<Schema> {
        let decode = || match table::decode(self.definition.table, "provider", self.definition.name) {
            Ok(table) => table.schema,
            Err(_) => Rc::new(Schema { version: 0, block: Block::default(), trust: Trust::Measured }),
        };
        self.config_schema.get_or_init(decode).clone()
    }

    fn validate(&self, mode: Mode, type_name: &str, config: &Value) -> Vec<Problem> {
        self.find(mode, type_name)
            .map_or_else(|problem| vec![problem], |(table, hooks)| (hooks.validate)(table, config))
    }

    fn plan(&self, at: Target, request: PlanRequest) -> Reply<Planned> {
        self.with(Mode::Managed, at, |table, hooks| match request.proposed.is_null() {
            true => Reply::ok(Planned { value: request.proposed.clone(), replace_paths: Vec::new(), legacy: false }),
            false => (hooks.plan)(table, request).into(),
        })
    }

    fn read(&self, at: Target, world: &World, prior: &Value) -> Reply<Value> {
        self.with(Mode::Managed, at, |table, hooks| {
            (hooks.read)(world, prior).map(|found| found.unwrap_or_else(|| gone(table))).into()
        })
    }

    fn import(&self, at: Target, world: &World, id: &str) -> Reply<Value> {
        self.with(Mode::Managed, at, |table, hooks| {
            (hooks.import)(world, &plan::with_defaults(table, &table.schema.block.empty_value()), id).into()
        })
    }

    fn query(&self, at: Target, mode: Mode, world: &mut World, config: &Value) -> Reply<Value> {
        self.with(mode, at, |table, hooks| create(hooks, world, &plan::with_defaults(table, config)))
    }

    fn apply(&self, at: Target, world: &mut World, request: ApplyRequest) -> Reply<Value> {
        self.with(Mode::Managed, at, |table, hooks| {
            if request.planned.is_null() {
                (hooks.delete)(world, request.prior);
                Reply::ok(gone(table))
            } else if request.prior.is_null() {
                create(hooks, world, request.planned)
            } else {
                (hooks.update)(world, request)
                    .map_or_else(|problem| Reply::ok(request.prior.clone()).with([problem]), Reply::ok)
            }
        })
    }

    fn steps(&self, at: Target, mode: Mode, world: &World, object: &Value) -> usize {
        let Ok((_, hooks)) = self.find(mode, at.type_name) else { return 0 };
        let exists = mode == Mode::Managed && object.is_wholly_known();
        (if exists { hooks.read_steps } else { hooks.create_steps })(world, object)
    }

    fn adopt(&self, at: Target, _: &ProviderSource, from_type: &str, object: &Value) -> Reply<Value> {
        self.with(Mode::Managed, at, |table, hooks| {
            (hooks.adopt)(&table.schema.block.empty_value(), from_type, object).into()
        })
    }

    fn remarks(&self, mode: Mode, type_name: &str, path: &[&str]) -> Remarks {
        self.find(mode, type_name).ok().and_then(|(table, _)| table.remarks(path)).unwrap_or_default()
    }

    fn invents(&self, mode: Mode, type_name: &str) -> bool {
        self.find(mode, type_name).is_ok_and(|(_, hooks)| hooks.amend.is_some())
    }

    fn amend(&self, at: Target, invented: &Value, edited: Value) -> Value {
        match self.find(Mode::Data, at.type_name).ok().and_then(|(_, hooks)| hooks.amend) {
            Some(amend) => amend(invented, edited),
            None => edited,
        }
    }

    fn docs_url(&self, mode: Mode, type_name: &str) -> Option<String> {
        let Definition { namespace, name, version, .. } = *self.definition;
        (namespace == "hashicorp" && self.find(mode, type_name).is_ok())
            .then(|| crate::docs_url(name, version, mode, type_name))
    }

    fn functions(&self) -> &[Function] {
        (self.definition.functions)()
    }
}

fn create(hooks: &Hooks, world: &mut World, object: &Value) -> Reply<Value> {
    Reply::from((hooks.create)(world, object)).with((hooks.remarks)(object))
}

fn gone(table: &Table) -> Value {
    Value::null(table.schema.block.ty().clone())
}
