//! A provider over a cloud's table and its rules.
//!
//! Invariant: a type is decoded on first use and kept. Its objects live in the pretend cloud, which the engine keeps.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::address::{Mode, ProviderSource};
use planpad_language::diagnostic::Code;
use planpad_language::functions::Function;
use planpad_language::provider::{
    ApplyRequest, PlanRequest, Planned, Problem, Provider, Remarks, Reply, Sparse, Target, World,
};
use planpad_language::schema::Schema;
use planpad_language::value::Value;

use super::kind::Kind;
use super::rules::Rules;
use super::table::Table;
use super::{invent, plan, sparse, validate};
use crate::object::unrefined;

/// What sets one cloud apart, beyond its table.
pub struct Cloud {
    pub name: &'static str,
    pub rules: &'static str,
    /// For settings that the real provider would take from its environment. Advice names the first.
    pub fallbacks: &'static [(&'static str, &'static str)],
    /// Sets the attributes of a planned object that follow from others. `prior` is null for a create.
    pub derive: fn(Context, prior: &Value, planned: Value) -> Value,
    /// What the provider's own code refuses in a planned object.
    pub refuse: fn(Context, config: &Value, planned: &Value) -> Option<Problem>,
    /// As `derive`, for an object that is being stored or was edited in the cloud, where nothing may stay unknown.
    pub settle: fn(Context, Value) -> Value,
    /// The data sources that need no API.
    pub computed: &'static [&'static str],
    /// Reads one of them.
    pub compute: fn(Context, config: &Value) -> Result<Value, Problem>,
    /// Sets what an invented answer must have in order to fit its question.
    pub suggest: fn(Context, Value) -> Value,
    /// Further names for the templates of the rules.
    pub word: fn(Context, object: &Value, name: &str) -> Option<String>,
    pub functions: &'static [Function],
    pub has_every_function: bool,
}

impl Cloud {
    pub const PLAIN: Cloud = Cloud {
        name: "",
        rules: "",
        fallbacks: &[],
        derive: |_, _, planned| planned,
        refuse: |_, _, _| None,
        settle: |_, object| object,
        computed: &[],
        compute: |_, config| Ok(config.clone()),
        suggest: |_, object| object,
        word: |_, _, _| None,
        functions: &[],
        has_every_function: false,
    };
}

/// One type under one `provider` block.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub cloud: &'a Cloud,
    pub kind: &'a Kind,
    pub settings: &'a Value,
}

impl<'a> Context<'a> {
    /// As written in the `provider` block. It may be unknown.
    pub fn written(&self, name: &str) -> Option<&'a Value> {
        self.settings.get(name).filter(|value| !value.is_null() && value.as_str() != Some(""))
    }

    pub fn setting(&self, name: &str) -> Option<Value> {
        let fallback =
            || self.cloud.fallbacks.iter().find(|(own, _)| *own == name).map(|(_, text)| Value::string(text));
        self.written(name).map(unrefined).or_else(fallback)
    }
}

pub struct CloudMock {
    cloud: &'static Cloud,
    table: Table,
    rules: Rules,
    config_schema: Rc<Schema>,
    /// One map for each mode.
    kinds: [RefCell<BTreeMap<Rc<str>, Rc<Kind>>>; 3],
}

impl CloudMock {
    pub fn new(cloud: &'static Cloud, table: Table) -> Result<CloudMock, String> {
        let (rules, config_schema) = (Rules::parse(cloud.rules)?, table.config_entry()?.schema);
        Ok(CloudMock { cloud, table, rules, config_schema, kinds: Default::default() })
    }

    fn kind(&self, mode: Mode, type_name: &str) -> Option<Rc<Kind>> {
        let kinds = &self.kinds[mode as usize];
        if let Some(known) = kinds.borrow().get(type_name) {
            return Some(known.clone());
        }
        let kind = Rc::new(Kind::new(mode, type_name, self.table.entry(mode, type_name).ok()??, &self.rules));
        kinds.borrow_mut().insert(kind.name.clone(), kind.clone());
        Some(kind)
    }

    fn serve<T>(&self, at: Target, mode: Mode, answer: impl FnOnce(Context) -> Reply<T>) -> Reply<T> {
        match self.kind(mode, at.type_name) {
            Some(kind) => answer(Context { cloud: self.cloud, kind: &kind, settings: at.provider_config }),
            None => Reply::failed(Problem::error(
                Code::InvalidResourceType,
                format!("Version {} of `{}` has no `{}`.", self.version(), self.cloud.name, at.type_name),
            )),
        }
    }
}

impl Provider for CloudMock {
    fn version(&self) -> &str {
        self.table.version()
    }

    fn type_names(&self, mode: Mode) -> Vec<&str> {
        self.table.type_names(mode)
    }

    fn schema(&self, mode: Mode, type_name: &str) -> Option<Rc<Schema>> {
        self.kind(mode, type_name).map(|kind| kind.schema.clone())
    }

    fn config_schema(&self) -> Rc<Schema> {
        self.config_schema.clone()
    }

    fn remarks(&self, mode: Mode, type_name: &str, path: &[&str]) -> Remarks {
        self.kind(mode, type_name).and_then(|kind| kind.remarks(path)).unwrap_or_default()
    }

    fn validate(&self, mode: Mode, type_name: &str, config: &Value) -> Vec<Problem> {
        self.kind(mode, type_name).map(|kind| validate::problems(&kind, mode, config)).unwrap_or_default()
    }

    fn plan(&self, at: Target, request: PlanRequest) -> Reply<Planned> {
        self.serve(at, Mode::Managed, |cx| {
            let planned = plan::plan(cx, request.prior, request.config);
            (self.cloud.refuse)(cx, request.config, &planned.value).map_or(Reply::ok(planned), Reply::failed)
        })
    }

    /// Reached only for an object that the cloud cannot tell from its state.
    fn read(&self, _: Target, _: &World, prior: &Value) -> Reply<Value> {
        Reply::ok(prior.clone())
    }

    fn import(&self, at: Target, _: &World, _: &str) -> Reply<Value> {
        self.serve(at, Mode::Managed, |cx| Reply::ok(Value::null(cx.kind.schema.block.ty().clone())))
    }

    fn query(&self, at: Target, mode: Mode, world: &mut World, config: &Value) -> Reply<Value> {
        self.serve(at, mode, |cx| match self.invents(mode, at.type_name) {
            true => Reply::ok(invent::answer(cx, world, config)).with([invent::remark(mode, at.type_name)]),
            false => (self.cloud.compute)(cx, config).into(),
        })
    }

    fn invents(&self, _: Mode, type_name: &str) -> bool {
        !self.cloud.computed.contains(&type_name)
    }

    fn assumptions(&self) -> &[(&str, &str)] {
        self.cloud.fallbacks.get(..1).unwrap_or_default()
    }

    fn docs_url(&self, mode: Mode, type_name: &str) -> Option<String> {
        self.kind(mode, type_name).map(|_| crate::docs_url(self.cloud.name, self.version(), mode, type_name))
    }

    fn apply(&self, at: Target, world: &mut World, request: ApplyRequest) -> Reply<Value> {
        if request.planned.is_null() {
            return Reply::ok(request.planned.clone());
        }
        self.serve(at, Mode::Managed, |cx| Reply::ok(invent::object(cx, world, request.prior, request.planned)))
    }

    fn is_remote(&self) -> bool {
        true
    }

    fn complete_imported(&self, at: Target, world: &World, sparse: Sparse) -> Value {
        let Some(kind) = self.kind(Mode::Managed, at.type_name) else { return sparse.found.unknown_as_null() };
        let cx = Context { cloud: self.cloud, kind: &kind, settings: at.provider_config };
        let create = |planned: &Value| invent::object(cx, &mut world.clone(), &Value::null(planned.ty()), planned);
        (self.cloud.settle)(cx, sparse::imported(cx, sparse, &create))
    }

    fn complete_refreshed(&self, at: Target, prior: &Value, found: &Value) -> Value {
        let Some(kind) = self.kind(Mode::Managed, at.type_name) else { return found.unknown_as_null() };
        let cx = Context { cloud: self.cloud, kind: &kind, settings: at.provider_config };
        let found = sparse::refreshed(cx, prior, found);
        let is_relabelled = ["tags", "labels"].iter().any(|name| match (prior.get(name), found.get(name)) {
            (Some(before), Some(now)) => !before.same(now),
            _ => false,
        });
        if is_relabelled { (self.cloud.settle)(cx, found) } else { found }
    }

    fn adopt(&self, at: Target, _: &ProviderSource, from_type: &str, _: &Value) -> Reply<Value> {
        self.serve(at, Mode::Managed, |cx| {
            let (code, detail) = match cx.kind.sdk {
                true => (Code::MoveResourceStateNotSupported, "The provider cannot"),
                false => (Code::NotSimulated, "Planpad does not know whether the provider can"),
            };
            Reply::failed(Problem::error(code, format!("{detail} turn a `{from_type}` into a `{}`.", at.type_name)))
        })
    }

    fn functions(&self) -> &[Function] {
        self.cloud.functions
    }

    fn knows_its_functions(&self) -> bool {
        self.cloud.has_every_function
    }
}
