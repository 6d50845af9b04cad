//! A provider over a declaration. It hands the types that it does not declare to the provider beneath it.

use std::rc::Rc;

use planpad_language::address::{Mode, ProviderSource};
use planpad_language::diagnostic::Code;
use planpad_language::dialect::Dialect;
use planpad_language::eval;
use planpad_language::eval::Phase;
use planpad_language::functions::Function;
use planpad_language::provider::{
    ApplyRequest, Converted, PlanRequest, Planned, Problem, Provider, Remarks, Reply, Sparse, Target, World,
};
use planpad_language::schema::{Block, Schema, Trust, edit_attributes};
use planpad_language::value::Value;
use planpad_language::value::json::Json;

use super::formula::{Change, Formulas};
use super::model::{Declaration, DeclaredType, Field, find};
use super::plan;
use crate::provider::Context;
use crate::{invent, sparse, validate};

/// A provider made of declared types, over the `base` provider if there is one.
pub struct Declared {
    pub declaration: Rc<Declaration>,
    pub base: Option<Rc<dyn Provider>>,
    /// That of the declaring files.
    pub cx: Rc<eval::Context>,
}

impl Declared {
    fn declared(&self, mode: Mode, type_name: &str) -> Option<&DeclaredType> {
        self.declaration.types[mode as usize].get(type_name)
    }

    fn serve<'a>(&'a self, at: Target<'a>, mode: Mode) -> Option<(Context<'a>, &'a [Field])> {
        let declared = self.declared(mode, at.type_name)?;
        let kind = declared.kind(mode, at.type_name);
        Some((Context { kind, settings: at.provider_config, manifest: None, formulas: None }, &declared.fields))
    }

    fn beneath<T>(&self, ask: impl FnOnce(&dyn Provider) -> Reply<T>) -> Reply<T> {
        let lacking = || Reply::failed(Problem::error(Code::InvalidResourceType, "The mock declares no such type."));
        self.base.as_deref().map_or_else(lacking, ask)
    }

    /// `draft` with what `backend` gives, and then with what `invent` makes up for the rest.
    fn complete(
        &self,
        (at, fields): (Target, &[Field]),
        world: &mut World,
        [prior, config, draft]: [&Value; 3],
        invent: &dyn Fn(&mut World, &Value) -> Value,
    ) -> Reply<Value> {
        let invented = invent(world, draft);
        let draft = edit_attributes(draft, |name, drafted| {
            let field = find(fields, name).filter(|_| !drafted.is_wholly_known())?;
            // The cloud knows an object by its id, so an update keeps it.
            let kept = prior.get(name).filter(|id| &**name == "id" && !id.is_null());
            kept.or(invented.get(name).filter(|_| !field.holds(|field| field.backend.is_some()))).cloned()
        });
        let sent = edit_attributes(&draft, |name, _| config.get(name).filter(|_| is_write_only(fields, name)).cloned());
        let mut formulas = Formulas::new(&self.cx, at.provider_config, &sent);
        self.cx.reseed(&world.random().to_string());
        formulas.phase = Phase::Static;
        let stored = invent(world, &plan::filled(fields, &mut formulas, prior, &draft));
        formulas.phase = Phase::Validate;
        formulas.root = stored.clone();
        let value = plan::read(fields, &formulas, &draft, &stored);
        formulas.reply(value)
    }
}

impl Provider for Declared {
    fn version(&self) -> &str {
        self.declaration.version.as_deref().or(self.base.as_ref().map(|base| base.version())).unwrap_or_default()
    }

    fn type_names(&self, mode: Mode) -> Vec<&str> {
        let mut names = self.base.as_ref().map(|base| base.type_names(mode)).unwrap_or_default();
        names.retain(|name| self.declared(mode, name).is_none());
        names.extend(self.declaration.types[mode as usize].keys().map(|name| &**name));
        names
    }

    fn schema(&self, mode: Mode, type_name: &str) -> Option<Rc<Schema>> {
        let declared = self.declared(mode, type_name).map(|declared| declared.kind(mode, type_name).schema.clone());
        declared.or_else(|| self.base.as_ref()?.schema(mode, type_name))
    }

    fn config_schema(&self) -> Rc<Schema> {
        match (&self.declaration.config, &self.base) {
            (Some((schema, _)), _) if !schema.block.attributes.is_empty() || !schema.block.blocks.is_empty() => {
                schema.clone()
            }
            (_, Some(base)) => base.config_schema(),
            _ => Rc::new(Schema { version: 0, block: Block::default(), trust: Trust::NoSchema }),
        }
    }

    fn convert(&self, type_name: &str, version: u64, stored: &Json) -> Option<Converted> {
        self.base
            .as_ref()
            .filter(|_| self.declared(Mode::Managed, type_name).is_none())?
            .convert(type_name, version, stored)
    }

    fn validate(&self, mode: Mode, type_name: &str, config: &Value) -> Vec<Problem> {
        match self.declared(mode, type_name) {
            Some(declared) => validate::problems(declared.kind(mode, type_name), config),
            None => self.base.as_ref().map(|base| base.validate(mode, type_name, config)).unwrap_or_default(),
        }
    }

    fn plan(&self, at: Target, request: PlanRequest) -> Reply<Planned> {
        let Some((cx, fields)) = self.serve(at, Mode::Managed) else {
            return self.beneath(|base| base.plan(at, request));
        };
        let formulas = Formulas::new(&self.cx, at.provider_config, request.proposed);
        let planned = plan::plan(cx, fields, &formulas, request.prior, request.config);
        formulas.reply(planned)
    }

    fn read(&self, at: Target, world: &World, prior: &Value) -> Reply<Value> {
        match self.declared(Mode::Managed, at.type_name) {
            Some(_) => Reply::ok(prior.clone()),
            None => self.beneath(|base| base.read(at, world, prior)),
        }
    }

    fn import(&self, at: Target, world: &World, id: &str) -> Reply<Value> {
        match self.serve(at, Mode::Managed) {
            Some((cx, _)) => Reply::ok(Value::null(cx.kind.schema.block.ty().clone())),
            None => self.beneath(|base| base.import(at, world, id)),
        }
    }

    fn query(&self, at: Target, mode: Mode, world: &mut World, config: &Value) -> Reply<Value> {
        let Some((cx, fields)) = self.serve(at, mode) else {
            return self.beneath(|base| base.query(at, mode, world, config));
        };
        let draft = plan::edit(fields, None, config, &|field, Change { new, .. }| {
            let unknown = || field.computed.then(|| Value::unknown(new.ty().without_optional()));
            new.is_null().then(|| field.default.clone().or_else(unknown))?
        });
        let prior = Value::null(config.ty());
        let is_invented = fields
            .iter()
            .any(|field| field.holds(|field| field.computed && field.backend.is_none() && field.default.is_none()));
        self.complete((at, fields), world, [&prior, config, &draft], &|world, draft| invent::found(cx, world, draft))
            .with(is_invented.then(|| invent::remark(mode, at.type_name)))
    }

    fn invents(&self, mode: Mode, type_name: &str) -> bool {
        self.declared(mode, type_name).is_some() || self.base.as_ref().is_some_and(|base| base.invents(mode, type_name))
    }

    fn amend(&self, at: Target, invented: &Value, edited: Value) -> Value {
        match self.base.as_ref().filter(|_| self.declared(Mode::Data, at.type_name).is_none()) {
            Some(base) => base.amend(at, invented, edited),
            None => edited,
        }
    }

    fn apply(&self, at: Target, world: &mut World, request: ApplyRequest) -> Reply<Value> {
        let ApplyRequest { prior, config, planned } = request;
        match self.serve(at, Mode::Managed) {
            None => self.beneath(|base| base.apply(at, world, request)),
            Some(_) if planned.is_null() => Reply::ok(planned.clone()),
            Some((cx, fields)) => self.complete((at, fields), world, [prior, config, planned], &|world, draft| {
                invent::object(cx, world, prior, draft)
            }),
        }
    }

    fn foresee(&self, at: Target, world: &mut World, request: ApplyRequest) -> Reply<Value> {
        let base = self.base.as_ref().filter(|_| self.declared(Mode::Managed, at.type_name).is_none());
        base.map_or_else(|| Reply::ok(request.planned.clone()), |base| base.foresee(at, world, request))
    }

    fn import_ids(&self, at: Target, object: &Value) -> Vec<String> {
        self.base.as_ref().map(|base| base.import_ids(at, object)).unwrap_or_default()
    }

    fn fuel(&self, at: Target, mode: Mode, world: &World, object: &Value) -> usize {
        let base = self.base.as_ref().filter(|_| self.declared(mode, at.type_name).is_none());
        base.map_or(0, |base| base.fuel(at, mode, world, object))
    }

    fn is_remote(&self) -> bool {
        self.base.as_ref().is_none_or(|base| base.is_remote())
    }

    fn complete_imported(&self, at: Target, world: &World, sparse: Sparse) -> Value {
        let Some((cx, fields)) = self.serve(at, Mode::Managed) else {
            let beneath = self.base.as_ref().map(|base| base.complete_imported(at, world, sparse));
            return beneath.unwrap_or_else(|| sparse.found.unknown_as_null());
        };
        let create = |planned: &Value| {
            let (prior, config) = (Value::null(planned.ty()), planned.unknown_as_null());
            let invent = |world: &mut World, draft: &Value| invent::object(cx, world, &prior, draft);
            let made = self.complete((at, fields), &mut world.clone(), [&prior, &config, planned], &invent).value;
            // What the backend was said to hold has not been through `read`, which comes next.
            let stated = |name: &str| sparse.found.get(name).filter(|value| value.is_wholly_known()).cloned();
            edit_attributes(&made.unwrap_or(config), |name, _| stated(name))
        };
        sparse::imported(cx, sparse, &create)
    }

    fn complete_refreshed(&self, at: Target, prior: &Value, found: &Value) -> Value {
        match (self.serve(at, Mode::Managed), &self.base) {
            (Some((cx, _)), _) => sparse::refreshed(cx, prior, found),
            (None, Some(base)) => base.complete_refreshed(at, prior, found),
            (None, None) => found.unknown_as_null(),
        }
    }

    fn reconcile(&self, at: Target, prior: &Value, found: Value) -> Reply<Value> {
        let Some((cx, fields)) = self.serve(at, Mode::Managed) else {
            return self.beneath(|base| base.reconcile(at, prior, found));
        };
        let formulas = Formulas::new(&self.cx, at.provider_config, &found);
        let value = plan::read(fields, &formulas, prior, &cx.kind.schema.block.with_absent_blocks(&found));
        formulas.reply(value)
    }

    fn adopt(&self, at: Target, from_provider: &ProviderSource, from_type: &str, object: &Value) -> Reply<Value> {
        if self.declared(Mode::Managed, at.type_name).is_none() {
            return self.beneath(|base| base.adopt(at, from_provider, from_type, object));
        }
        let detail = format!("A mock cannot say how to turn a `{from_type}` into a `{}`.", at.type_name);
        Reply::failed(Problem::error(Code::NotSimulated, detail))
    }

    fn functions(&self) -> &[Function] {
        self.base.as_ref().map_or(&[], |base| base.functions())
    }

    fn knows_its_functions(&self) -> bool {
        self.base.as_ref().is_some_and(|base| base.knows_its_functions())
    }

    fn assumptions(&self) -> Vec<(&str, &str)> {
        self.base.as_ref().map(|base| base.assumptions()).unwrap_or_default()
    }

    fn docs_url(&self, dialect: Dialect, mode: Mode, type_name: &str) -> Option<String> {
        self.base.as_ref()?.docs_url(dialect, mode, type_name)
    }

    fn remarks(&self, mode: Mode, type_name: &str, path: &[&str]) -> Remarks {
        match self.declared(mode, type_name) {
            Some(declared) => declared.kind(mode, type_name).remarks(path).unwrap_or_default(),
            None => self.base.as_ref().map(|base| base.remarks(mode, type_name, path)).unwrap_or_default(),
        }
    }
}

fn is_write_only(fields: &[Field], name: &str) -> bool {
    find(fields, name).is_some_and(|field| field.write_only)
}
