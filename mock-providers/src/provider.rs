//! One version of a provider, over its table and its rules.
//!
//! Invariant: a type is decoded on first use and kept. Its objects are made by its hook if that is a local one, and
//! are otherwise invented.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::address::{Mode, ProviderSource};
use planpad_language::diagnostic::Code;
use planpad_language::dialect::Dialect;
use planpad_language::functions::Function;
use planpad_language::provider::{
    ApplyRequest, Converted, PlanRequest, Planned, Problem, Provider, Remarks, Reply, Sparse, Target, World,
};
use planpad_language::schema::Schema;
use planpad_language::value::json::Json;
use planpad_language::value::{Path, Value};

use crate::cloud::{self, Account, Verdict};
use crate::declared::Formulas;
use crate::hooks::LocalHooks;
use crate::manifest::Manifest;
use crate::model::Kind;
use crate::object::unrefined;
use crate::rules::Rules;
use crate::table::Table;
use crate::{invent, plan, sparse, validate};

/// One type under one `provider` block.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub kind: &'a Kind,
    pub settings: &'a Value,
    /// Absent for a type that the workspace declares.
    pub manifest: Option<&'a Manifest>,
    /// For planning such a type.
    pub formulas: Option<&'a Formulas<'a>>,
}

impl<'a> Context<'a> {
    /// A setting as written in the `provider` block. It may be unknown.
    pub fn written(&self, name: &str) -> Option<&'a Value> {
        self.settings.get(name).filter(|value| !value.is_null() && value.as_str() != Some(""))
    }

    /// A setting as written, or else what the manifest has in its place.
    pub fn setting(&self, name: &str) -> Option<Value> {
        let stand_in = || {
            let manifest = self.manifest?;
            manifest.assumed.get(name).or(manifest.fallbacks.get(name)).map(Value::string)
        };
        self.written(name).map(unrefined).or_else(stand_in)
    }
}

/// A built-in provider. What it knows of each type is built on first use and cached.
pub struct Mock {
    manifest: Rc<Manifest>,
    table: Table,
    rules: Rules,
    /// Those of each piece, if the table comes in pieces.
    piece_rules: Vec<OnceCell<Option<Rules>>>,
    config_schema: Rc<Schema>,
    functions: OnceCell<Vec<Function>>,
    /// One map for each mode.
    kinds: [RefCell<BTreeMap<Rc<str>, Rc<Kind>>>; Mode::ALL.len()],
}

impl Mock {
    /// The error says what is wrong with the table or its rules.
    pub fn new(manifest: Rc<Manifest>, table: Table) -> Result<Mock, String> {
        let (rules, config_schema) = (Mock::rules_in(&table, &manifest)?, table.config_entry()?.schema);
        let piece_rules = (0..table.piece_count()).map(|_| OnceCell::new()).collect();
        let (functions, kinds) = Default::default();
        Ok(Mock { manifest, table, rules, piece_rules, config_schema, functions, kinds })
    }

    fn rules_in(table: &Table, manifest: &Manifest) -> Result<Rules, String> {
        let mut rules = Rules::parse(&table.rules()?)?;
        if table.version() != manifest.releases[0].version {
            // The recorded cases behind a rule's trust level are of the newest release.
            rules.0.iter_mut().for_each(|section| section.trust = None);
        }
        Ok(rules)
    }

    /// `None` while the piece that has them is missing.
    fn rules_for(&self, type_name: &str) -> Option<&Rules> {
        let Some(position) = self.table.piece_of(type_name) else { return Some(&self.rules) };
        let piece = self.table.piece(position)?;
        self.piece_rules[position].get_or_init(|| Mock::rules_in(piece, &self.manifest).ok()).as_ref()
    }

    fn kind(&self, mode: Mode, type_name: &str) -> Option<Rc<Kind>> {
        let kinds = &self.kinds[mode as usize];
        if let Some(known) = kinds.borrow().get(type_name) {
            return Some(known.clone());
        }
        let entry = self.table.entry(mode, type_name).ok()??;
        let kind = Rc::new(Kind::new(mode, type_name, entry, self.rules_for(type_name)?));
        kinds.borrow_mut().insert(kind.name.clone(), kind.clone());
        Some(kind)
    }

    fn local_hooks(&self, mode: Mode, type_name: &str) -> Option<LocalHooks> {
        self.kind(mode, type_name)?.local
    }

    fn context<'a>(&'a self, kind: &'a Kind, at: Target<'a>) -> Context<'a> {
        Context { kind, settings: at.provider_config, manifest: Some(&self.manifest), formulas: None }
    }

    /// Puts a request to the cloud, and makes the changes that it has for other objects.
    fn ask_cloud(
        &self,
        cx: Context,
        world: &mut World,
        arguments: &Value,
        ask: impl FnOnce(&Account, &mut World) -> Verdict,
    ) -> Reply<Value> {
        let kinds = |name: &str| self.kind(Mode::Managed, name);
        let Verdict { reply, effects } = ask(&Account::new(cx, &kinds, world.cloud.clone(), arguments), world);
        if !effects.is_empty() {
            Rc::make_mut(&mut world.cloud).carry_out(effects);
        }
        reply
    }

    fn serve<T>(&self, at: Target, mode: Mode, answer: impl FnOnce(Context) -> Reply<T>) -> Reply<T> {
        match self.kind(mode, at.type_name) {
            Some(kind) => answer(self.context(&kind, at)),
            None => Reply::failed(Problem::error(
                Code::InvalidResourceType,
                format!("Version {} of `{}` has no `{}`.", self.version(), self.manifest.source.name, at.type_name),
            )),
        }
    }
}

impl Provider for Mock {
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

    fn convert(&self, type_name: &str, version: u64, stored: &Json) -> Option<Converted> {
        self.table.convert(type_name, &self.kind(Mode::Managed, type_name)?.schema, version, stored)
    }

    fn remarks(&self, mode: Mode, type_name: &str, path: &[&str]) -> Remarks {
        self.kind(mode, type_name).and_then(|kind| kind.remarks(path)).unwrap_or_default()
    }

    fn validate(&self, mode: Mode, type_name: &str, config: &Value) -> Vec<Problem> {
        let Some(kind) = self.kind(mode, type_name) else { return Vec::new() };
        let mut problems = match kind.local {
            Some(hooks) => (hooks.validate)(&kind, config),
            None => validate::problems(&kind, config),
        };
        if self.manifest.releases.iter().any(|release| release.names_no_paths && release.version == self.version()) {
            problems.iter_mut().for_each(|problem| _ = problem.take_path());
        }
        problems
    }

    fn plan(&self, at: Target, request: PlanRequest) -> Reply<Planned> {
        self.serve(at, Mode::Managed, |cx| {
            if let Some(hooks) = cx.kind.local {
                return (hooks.plan)(cx, request).into();
            }
            let planned = plan::plan(cx, request.prior, request.config);
            let planned = match (cx.kind.cloud.from_files)(cx, request.world, request.config, planned.value) {
                Ok(value) => Planned { value, ..planned },
                Err(problem) => return Reply::failed(problem),
            };
            let refusal = (cx.kind.cloud.refuse)(request.config, &planned.value)
                .or_else(|| plan::custom::refusal(cx.kind, request.prior, request.config, &planned.value));
            refusal.map_or(Reply::ok(planned), Reply::failed)
        })
    }

    fn doubt(&self, type_name: &str, prior: &Value, config: &Value, planned: &Value) -> Option<String> {
        let kind = self.kind(Mode::Managed, type_name).filter(|kind| kind.local.is_none() && self.is_remote())?;
        plan::doubt(&kind, prior, config, planned)
    }

    fn read(&self, at: Target, world: &World, prior: &Value) -> Reply<Value> {
        self.serve(at, Mode::Managed, |cx| match cx.kind.local {
            Some(hooks) => (hooks.read)(world, prior).map(|found| found.unwrap_or_else(|| cx.kind.null())).into(),
            // Reached only for an object that the pretend cloud cannot tell from its state.
            None => Reply::ok(prior.clone()),
        })
    }

    fn import(&self, at: Target, world: &World, id: &str) -> Reply<Value> {
        self.serve(at, Mode::Managed, |cx| match cx.kind.local {
            Some(hooks) => {
                (hooks.import)(world, &cx.kind.with_defaults(&cx.kind.schema.block.empty_value()), id).into()
            }
            None => Reply::ok(cx.kind.null()),
        })
    }

    fn query(&self, at: Target, mode: Mode, world: &mut World, config: &Value) -> Reply<Value> {
        self.serve(at, mode, |cx| match (cx.kind.local, cx.kind.cloud.compute) {
            (Some(hooks), _) => hooks.make(world, &cx.kind.with_defaults(config)),
            (None, _) if mode == Mode::Action => Reply::ok(config.clone()).with([crate::hooks::not_run(at.type_name)]),
            (None, Some(compute)) => compute(cx, config).into(),
            (None, None) => self.ask_cloud(cx, world, config, |account, world| cloud::read(account, world, config)),
        })
    }

    fn identity_schema(&self, type_name: &str) -> Option<Rc<Schema>> {
        Some(self.table.identity_entry(type_name).ok()??.schema)
    }

    fn identity(&self, at: Target, object: &Value) -> Option<Value> {
        let (schema, kind) = (self.identity_schema(at.type_name)?, self.kind(Mode::Managed, at.type_name)?);
        crate::identity::of(self.context(&kind, at), &schema.block, object).filter(|_| self.is_remote())
    }

    fn deprecated_parts(&self, mode: Mode, type_name: &str, object: &Value) -> Vec<Path> {
        self.kind(mode, type_name).map(|kind| kind.deprecated_parts(object)).unwrap_or_default()
    }

    fn invents(&self, mode: Mode, type_name: &str) -> bool {
        self.kind(mode, type_name).is_some_and(|kind| match kind.local {
            Some(hooks) => hooks.amend.is_some(),
            None => kind.cloud.compute.is_none(),
        })
    }

    fn amend(&self, at: Target, invented: &Value, edited: Value) -> Value {
        match self.local_hooks(Mode::Data, at.type_name).and_then(|hooks| hooks.amend) {
            Some(amend) => amend(invented, edited),
            None => edited,
        }
    }

    fn apply(&self, at: Target, world: &mut World, request: ApplyRequest) -> Reply<Value> {
        let ApplyRequest { prior, config, planned } = request;
        if planned.is_null() && self.kind(Mode::Managed, at.type_name).is_none() {
            return Reply::ok(planned.clone());
        }
        self.serve(at, Mode::Managed, |cx| match cx.kind.local {
            None if planned.is_null() => {
                self.ask_cloud(cx, world, prior, |account, _| cloud::request(account, prior, config, planned.clone()))
            }
            None => self.ask_cloud(cx, world, planned, |account, world| {
                cloud::request(account, prior, planned, invent::applied(account, world, request))
            }),
            Some(hooks) if planned.is_null() => {
                (hooks.delete)(world, prior);
                Reply::ok(planned.clone())
            }
            Some(hooks) if prior.is_null() => hooks.make(world, planned),
            Some(hooks) => match (hooks.update)(world, request) {
                Ok(updated) => Reply::ok(updated),
                Err(problem) => Reply::ok(prior.clone()).with([problem]),
            },
        })
    }

    fn foresee(&self, at: Target, world: &mut World, request: ApplyRequest) -> Reply<Value> {
        let arguments = if request.planned.is_null() { request.prior } else { request.planned };
        match self.kind(Mode::Managed, at.type_name) {
            Some(kind) => {
                self.ask_cloud(self.context(&kind, at), world, arguments, |account, _| cloud::foresee(account, request))
            }
            None => Reply::ok(request.planned.clone()),
        }
    }

    fn import_ids(&self, at: Target, object: &Value) -> Vec<String> {
        let (Some(kind), kinds) = (self.kind(Mode::Managed, at.type_name), |name: &str| self.kind(Mode::Managed, name))
        else {
            return Vec::new();
        };
        cloud::import_ids(&Account::new(self.context(&kind, at), &kinds, Rc::default(), object), object)
    }

    fn reconcile(&self, at: Target, _prior: &Value, found: Value) -> Reply<Value> {
        match self.kind(Mode::Managed, at.type_name) {
            Some(kind) => Reply::ok(sparse::with_empty_collections(&kind, &found)),
            None => Reply::ok(found),
        }
    }

    fn fuel(&self, at: Target, mode: Mode, world: &World, object: &Value) -> usize {
        let Some(hooks) = self.local_hooks(mode, at.type_name) else { return 0 };
        let exists = mode == Mode::Managed && object.is_wholly_known();
        (if exists { hooks.read_fuel } else { hooks.create_fuel })(world, object)
    }

    fn is_remote(&self) -> bool {
        self.manifest.is_remote
    }

    fn complete_imported(&self, at: Target, world: &World, sparse: Sparse) -> Value {
        let Some(kind) = self.kind(Mode::Managed, at.type_name) else { return sparse.found.unknown_as_null() };
        let cx = self.context(&kind, at);
        let create = |planned: &Value| invent::object(cx, &mut world.clone(), &Value::null(planned.ty()), planned);
        (kind.cloud.settle)(cx, sparse::imported(cx, sparse, &create))
    }

    fn complete_refreshed(&self, at: Target, prior: &Value, found: &Value) -> Value {
        let Some(kind) = self.kind(Mode::Managed, at.type_name) else { return found.unknown_as_null() };
        if found
            .get("id")
            .and_then(Value::as_str)
            .is_some_and(|id| id.starts_with(planpad_language::cloud::INVENTED_ID))
        {
            // It was applied while its type had no schema, so it holds only the arguments that were written.
            let config = kind.schema.block.with_absent_blocks(&found.unknown_as_null());
            let world = World::new(Default::default(), 0, "2026-01-01T00:00:00Z".to_owned());
            return self.complete_imported(at, &world, Sparse { found, config: Some(&config) });
        }
        let cx = self.context(&kind, at);
        let found = sparse::refreshed(cx, prior, found);
        let is_relabelled = ["tags", "labels"].iter().any(|name| match (prior.get(name), found.get(name)) {
            (Some(before), Some(now)) => !before.same(now),
            _ => false,
        });
        if is_relabelled { (kind.cloud.settle)(cx, found) } else { found }
    }

    fn adopt(&self, at: Target, _: &ProviderSource, from_type: &str, object: &Value) -> Reply<Value> {
        self.serve(at, Mode::Managed, |cx| {
            let (code, detail) = match cx.kind.local {
                Some(hooks) => return (hooks.adopt)(&cx.kind.schema.block.empty_value(), from_type, object).into(),
                None if cx.kind.sdk => (Code::MoveResourceStateNotSupported, "The provider cannot"),
                None if cx.kind.plan_rules.has_unknown_moves => {
                    (Code::NotSimulated, "Planpad does not know whether the provider can")
                }
                None => (Code::UnableToMoveResourceState, "The provider cannot"),
            };
            Reply::failed(Problem::error(code, format!("{detail} turn a `{from_type}` into a `{}`.", at.type_name)))
        })
    }

    fn assumptions(&self) -> Vec<(&str, &str)> {
        self.manifest.assumed.iter().map(|(setting, value)| (setting.as_str(), value.as_str())).collect()
    }

    fn docs_url(&self, dialect: Dialect, mode: Mode, type_name: &str) -> Option<String> {
        let kind = self.kind(mode, type_name).filter(|_| self.manifest.is_public())?;
        let page = (kind.cloud.docs_page)(mode, type_name.split_once('_').map_or(type_name, |(_, rest)| rest));
        Some(self.manifest.source.docs_in(dialect, self.version(), mode, page))
    }

    fn functions(&self) -> &[Function] {
        self.functions.get_or_init(|| {
            let reference = validate::measured::reference(&self.rules);
            let supplied = |function: &Function| {
                let mut function = function.clone();
                function.reference = reference.clone();
                function
            };
            self.manifest.functions.iter().map(supplied).collect()
        })
    }

    fn knows_its_functions(&self) -> bool {
        !self.manifest.lacks_functions
    }
}
