//! Plans one instance of a managed resource against its prior object. Apply does it again with more known.

use std::rc::Rc;

use planpad_language::address::ResourceInstance;
use planpad_language::cause::Origin;
use planpad_language::cloud::Handle;
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::limits::cost;
use planpad_language::provider::{PlanRequest, Planned, Provider, Reply, World};
use planpad_language::schema::{Schema, Trust};
use planpad_language::state::Object;
use planpad_language::value::{Marks, Path, Type, Value};

use super::{Action, Reason, guessed, ignore};
use crate::graph::NodeId;
use crate::walk::{Each, FrameId, Stage, Walk, problem_in};

/// One instance that the configuration declares.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    pub id: NodeId,
    pub frame: FrameId,
    pub each: &'a Each,
    pub address: &'a ResourceInstance,
}

/// The plan for one instance, before `create_before_destroy` and `prevent_destroy` have their say.
pub struct Proposal {
    /// A replacement is always `DeleteThenCreate` here.
    pub action: Action,
    pub reason: Option<Reason>,
    pub before: Value,
    pub after: Value,
    /// The arguments as written, write-only ones included.
    pub config: Value,
    /// `config` after `ignore_changes`.
    pub wanted: Value,
    /// The provider's answer to `wanted`, without marks. A replacement throws it away.
    pub first_plan: Value,
    pub replace_paths: Vec<Path>,
    pub schema: Rc<Schema>,
    pub legacy: bool,
    /// The values in `config` that an apply had to make up.
    pub made_up: Vec<Value>,
}

impl Walk {
    /// What the provider and the pretend cloud need to know of `instance`.
    pub fn handle<'a>(&'a self, instance: Instance<'a>, provider_config: &'a Value) -> Handle<'a> {
        let binding = self.program.graph.binding(instance.id);
        Handle {
            address: instance.address,
            provider: binding.provider_at(instance.address),
            provider_config,
            schema: &binding.schema,
        }
    }

    /// Reports a provider's problems in the body of the resource `id`, and gives the value if none is an error.
    pub fn accept<T>(&self, id: Option<NodeId>, reply: Reply<T>, diagnostics: &mut Vec<Diagnostic>) -> Option<T> {
        let failed = reply.has_errors();
        let decoder = id.map(|id| &*self.program.graph.binding(id).decoder);
        diagnostics.extend(reply.problems.into_iter().map(|problem| problem_in(problem, decoder, None)));
        reply.value.filter(|_| !failed)
    }

    /// An object of the state as references to the resource `id` see it.
    pub fn stored_value(&self, id: NodeId, object: &Object) -> Value {
        self.exposed(id, self.with_schema_marks(Some(id), &object.schema, &object.value))
    }

    /// What stands for an instance of the resource `id` that has neither a plan nor an object.
    pub fn unplanned(&self, id: NodeId) -> Value {
        let schema = &self.program.graph.binding(id).schema;
        let ty = if schema.trust == Trust::NoSchema { Type::Dynamic } else { schema.block.ty().clone() };
        Value::unknown_because(ty, self.program.cx.causes.origin(Origin::NotPlanned, None))
    }

    /// Without a schema, an attribute that is not written is unknown, not missing.
    pub fn exposed(&self, id: NodeId, value: Value) -> Value {
        let (graph, config) = (&self.program.graph, &self.program.config);
        let (schema, block) = (&graph.binding(id).schema, graph.block(config, id));
        let cause = || self.program.cx.causes.origin(Origin::NoSchema(block.address.type_name.clone()), block.header);
        match schema.trust {
            Trust::NoSchema => value.opened(cause()),
            // A result of any type, such as an API's whole response, has no shape to invent.
            _ if schema.trust == Trust::Documented || config.takes_as_written(&block.source) => {
                planpad_language::schema::edit_attributes(&value, |name, member| {
                    let attribute = schema.block.attribute(name).filter(|attribute| attribute.computed)?;
                    let is_shapeless = member.is_null() && attribute.ty == Type::Dynamic && !attribute.optional;
                    is_shapeless.then(|| Value::unknown_because(Type::Dynamic, cause()).marked(member.marks()))
                })
            }
            _ => value,
        }
    }

    /// Marks the parts of `value` that `schema` calls sensitive. The block `id`, if there is one, is their cause.
    pub fn with_schema_marks(&self, id: Option<NodeId>, schema: &Schema, value: &Value) -> Value {
        if !schema.block.has_sensitive() {
            return value.clone();
        }
        let block = id.map(|id| self.program.graph.block(&self.program.config, id));
        let name = block.map(|block| block.address.to_string()).unwrap_or_default();
        let causes = &self.program.cx.causes;
        let shared = causes.origin(Origin::Schema(name.into()), block.map(|block| block.header));
        // Each attribute gets a cause of its own, so that an explanation can tell them apart.
        let with_fresh_cause =
            |marks: &Marks| marks.map_causes(|cause| if cause == shared { causes.again() } else { cause });
        schema.block.mark_sensitive(value, &Marks::sensitive(shared)).map_marks(&with_fresh_cause)
    }

    /// Gives the unknowns that a provider left in `value` their origin.
    pub(super) fn blame(&self, instance: Instance, origin: fn(Rc<str>) -> Origin, value: Value) -> Value {
        if !value.lacks_cause() {
            return value;
        }
        let header = self.program.graph.block(&self.program.config, instance.id).header;
        self.program.cx.causes.origin(origin(instance.address.text().into()), header);
        // Each unknown gets an id of its own, so that an explanation can find the attribute again.
        value.blame_each(&|| self.program.cx.causes.again())
    }

    /// Evaluates the arguments of `instance`, asks its provider for a plan against `stored`, and chooses the action.
    pub fn propose(
        &self,
        handle: Handle,
        instance: Instance,
        world: &World,
        stored: Option<&Object>,
        force_replace: bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Proposal> {
        let (graph, id) = (&self.program.graph, instance.id);
        let (block, mut schema) = (graph.block(&self.program.config, id), graph.binding(id).schema.clone());
        let config = self.arguments(id, instance.frame, instance.each, diagnostics)?;
        let null = Value::null(schema.block.ty().clone());
        let mut before = stored.map_or(null.clone(), |object| self.with_schema_marks(Some(id), &schema, &object.value));
        // A tainted object is planned as if it were not there, and then replaced.
        let is_tainted = stored.is_some_and(|object| object.tainted);
        let prior = if is_tainted { &null } else { &before };
        let (config, made_up) = match self.stage {
            Stage::Apply => {
                let config = self.assume_unchanged(instance, prior, config, &mut Vec::new());
                self.make_up(instance, config, diagnostics)?
            }
            _ => (config, Vec::new()),
        };
        let of_ignoring = if prior.is_null() { 0 } else { ignore::cost(&block.ignore_changes, &config) };
        let fuel = of_ignoring.saturating_add(cost::PROVIDER_CALL);
        self.program.cx.charge(fuel, block.header).map_err(|error| diagnostics.push(error)).ok()?;
        // `ignore_changes` is the engine's business: the provider is shown the prior values as if they were written.
        let wanted = match schema.trust {
            Trust::NoSchema => guessed::ignoring(&block.ignore_changes, prior, &config),
            _ => ignore::apply(&block.ignore_changes, &schema.block, prior, &config),
        };
        let wanted = self.assume_unchanged(instance, prior, wanted, diagnostics);
        // Providers never see marks. They come off here, and go back on by path once the plan is made.
        let bare_prior = prior.unmarked_deep();
        let mut plan = |prior: &Value, config: &Value| match handle.provider {
            Some(provider) => self.ask(
                &**provider,
                handle,
                id,
                PlanRequest { world, prior, config, proposed: &schema.block.proposed(prior, config) },
                diagnostics,
            ),
            None => Some(Planned {
                value: guessed::plan(&self.program.cx, &schema.block, prior, config),
                replace_paths: Vec::new(),
                legacy: true,
            }),
        };

        let mut planned = plan(&bare_prior, &wanted.unmarked_deep())?;
        if planned.legacy && handle.provider.is_some() {
            // The legacy SDK can plan a change to an ignored attribute all the same.
            planned.value = ignore::after_legacy_plan(&block.ignore_changes, &bare_prior, &planned.value);
        }
        let mut replace_paths = std::mem::take(&mut planned.replace_paths);
        // A provider may name a path whose value does not change, and that forces nothing. A write-only value is null
        // on both sides, so there the provider is taken at its word.
        replace_paths.retain(|path| {
            !bare_prior.is_null() && (schema.block.is_write_only(path) || differs_at(path, &bare_prior, &planned.value))
        });
        // The first arm that fits gives the reason that the plan prints. A comparison with an unknown in it is
        // undecided, and counts as an update.
        let (mut action, reason) = match bare_prior.is_equal(&planned.value) {
            _ if is_tainted => (Action::DeleteThenCreate, Some(Reason::ReplaceBecauseTainted)),
            _ if bare_prior.is_null() => (Action::Create, None),
            _ if force_replace => (Action::DeleteThenCreate, Some(Reason::ReplaceByRequest)),
            _ if !replace_paths.is_empty() => (Action::DeleteThenCreate, Some(Reason::ReplaceBecauseCannotUpdate)),
            Some(true) => (Action::NoOp, None),
            _ => (Action::Update, None),
        };
        let first_plan = planned.value.clone();
        if action.is_replace() && !is_tainted {
            // Plan again from the configuration as written: the new object has nothing for `ignore_changes` to keep.
            planned = plan(&null, &config.unmarked_deep())?;
        }

        let mut after = planned.value.narrowed().marked_at(&wanted.marked_paths());
        // OpenTofu leaves the schema's marks off the second plan of a replacement.
        if !action.is_replace() || is_tainted {
            after = self.with_schema_marks(Some(id), &schema, &after);
        }
        // A write-only value reaches the provider, but never a plan or a state.
        if schema.block.has_write_only() {
            after = schema.block.without_write_only(&after);
        }
        if schema.trust == Trust::NoSchema {
            (schema, before, after) = guessed::finish(&schema, before, after);
        }
        // The state records what is sensitive, so a change of marks alone is an update.
        if action == Action::NoOp && sensitive_paths(&schema, &before) != sensitive_paths(&schema, &after) {
            action = Action::Update;
        }
        let after = self.blame(instance, Origin::Computed, after);
        let legacy = planned.legacy;
        Some(Proposal {
            action,
            reason,
            before,
            after,
            config,
            wanted,
            first_plan,
            replace_paths,
            schema,
            legacy,
            made_up,
        })
    }

    /// Asks the provider for a plan, and holds it to the rules unless it comes from the legacy SDK.
    fn ask(
        &self,
        provider: &dyn Provider,
        handle: Handle,
        id: NodeId,
        request: PlanRequest,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Planned> {
        let planned = self.accept(Some(id), provider.plan(handle.target(), request), diagnostics)?;
        let problems = if planned.legacy {
            Vec::new()
        } else {
            handle.schema.block.plan_problems(request.prior, request.config, &planned.value)
        };
        let header = self.program.graph.block(&self.program.config, id).header;
        diagnostics.extend(problems.iter().map(|problem| {
            Diagnostic::error(header, Code::ProviderProducedInvalidPlan)
                .detail(format!("The provider's plan for `{}` breaks the rules: {problem}.", handle.address))
        }));
        problems.is_empty().then_some(planned)
    }
}

/// A value that is not known yet may differ, and so counts as different.
fn differs_at(path: &Path, prior: &Value, planned: &Value) -> bool {
    let behind_unknown = super::triggers::is_behind_unknown(planned, path);
    match (prior.at(path), planned.at(path)) {
        (Some(prior), Some(planned)) => prior.is_equal(planned) != Some(true),
        (Some(only), None) | (None, Some(only)) => behind_unknown || !only.is_null(),
        (None, None) => behind_unknown,
    }
}

/// A write-only attribute is left out: a state marks its null where the schema says so, and a plan never does.
fn sensitive_paths(schema: &Schema, value: &Value) -> Vec<Path> {
    let marked = value.marked_paths().into_iter();
    marked
        .filter(|(path, marks)| marks.is_sensitive() && !schema.block.is_write_only(path))
        .map(|(path, _)| path)
        .collect()
}
