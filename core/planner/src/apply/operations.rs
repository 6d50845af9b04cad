//! The single operations of an apply. Each evaluates and plans again, and holds the result against the plan.

use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::cloud::{Handle, Operation, Remote};
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::eval::with_cause;
use planpad_language::provider::{ApplyRequest, Reply};
use planpad_language::schema::{Block, Schema, Trust};
use planpad_language::state::{Object, State};
use planpad_language::value::{Mismatch, Value};

use super::Applier;
use crate::plan::{Action, Change, Instance, Proposal, Refused, is_refusal, owner_in, read_now};
use crate::walk::{Rule, Walk};

impl Applier<'_> {
    /// Creates, updates or reads for the change at position `at` of the plan, between its conditions.
    pub(super) fn make(&mut self, at: usize, diagnostics: &mut Vec<Diagnostic>) -> Option<()> {
        let (program, change) = (self.walk.program.clone(), &self.planner.plan.changes[at]);
        let address = &change.address;
        let (id, frame) = (
            program.graph.find_resource(&program.config, &address.config_resource())?,
            self.walk.find_frame(&address.module)?,
        );
        let block = program.graph.block(&program.config, id);
        let (each, stored) = self.find(id, frame, &address.key)?.clone();
        let instance = Instance { id, frame, each: &each, address };
        // Then `uuid` differs between objects and between applies, and does not depend on the order of operations.
        program.cx.reseed(&format!("{address} {}", self.state.serial));

        self.walk.check_conditions((id, frame, &each), Rule::Precondition, &block.preconditions, None, diagnostics);
        if has_errors(diagnostics) {
            return None;
        }
        let value = match change.action {
            // It is here only for its conditions, which may read values that this apply has just made known.
            Action::NoOp => stored?,
            Action::Read => self.read(instance, diagnostics)?,
            _ => self.write(at, instance, diagnostics)?,
        };
        self.find(id, frame, &address.key)?.1 = Some(value.clone());
        // References read the block as a whole. That value is rebuilt only when something is about to read it.
        self.stale.insert((id, frame));
        // The operation has succeeded, even if a postcondition now stops what waits for it.
        self.walk.check_conditions(
            (id, frame, &each),
            Rule::Postcondition,
            &block.postconditions,
            Some(&value),
            diagnostics,
        );
        Some(())
    }

    /// Destroys or forgets the object of the change at position `at` of the plan. One that the provider fails to
    /// destroy stays in the state.
    pub(super) fn remove(&mut self, at: usize, diagnostics: &mut Vec<Diagnostic>) -> Option<()> {
        let (program, change) = (self.walk.program.clone(), &self.planner.plan.changes[at]);
        let address = &change.address;
        // The new object is current by now, and the old one has been deposed.
        let key = if change.action == Action::CreateThenDelete {
            Some(self.deposed.get(&at)?.clone())
        } else {
            change.deposed.clone()
        };
        // Nothing is evaluated from here on: the block may be gone, so the state has all that a destroy needs.
        let stored = self.state.instances.get(address)?;
        let (_, object) = stored.objects().find(|(deposed, _)| *deposed == key.as_deref())?;
        let (stored_provider, mut left) = (stored.provider.clone(), None);
        if change.action == Action::Forget {
            self.started = Some(Action::Forget);
        } else if address.resource.mode == Mode::Managed {
            let id = program.graph.find_resource(&program.config, &address.config_resource());
            let provider_config = self
                .walk
                .stored_provider(id, &change.provider, address)
                .map_err(|error| diagnostics.push(error))
                .ok()?;
            let provider = self.walk.provider_of(id, &change.provider, &address.resource);
            let handle = Handle {
                address,
                provider: provider.as_ref(),
                provider_config: &provider_config,
                schema: &object.schema,
            };
            let (prior, null) = (object.value.unmarked_deep(), Value::null(object.value.ty()));
            let reply = self.walk.ask_provider((id, handle), &mut self.remote, &null, diagnostics, |remote| {
                self.started = Some(Action::Delete);
                let request = ApplyRequest { prior: &prior, config: &null, planned: &null };
                remote.apply(handle, Operation::Delete, request, self.state.serial)
            })?;
            // An object that could not be destroyed stays in the state, so that the next plan tries again.
            left = reply.has_errors().then(|| object.clone());
            accept(
                (&self.walk, &self.state, &mut self.remote),
                Refused { address, id: None, config: &null },
                reply,
                diagnostics,
            );
        }
        self.state.set_object(address, key.as_deref(), &stored_provider, left);
        Some(())
    }

    fn read(&mut self, instance: Instance, diagnostics: &mut Vec<Diagnostic>) -> Option<Value> {
        let Instance { id, frame, each, address } = instance;
        let (provider, provider_config) = self.walk.provider_for(id, frame, each, diagnostics)?;
        let config = self.walk.arguments(id, frame, each, diagnostics)?;
        let (config, _) = self.walk.make_up(instance, config, diagnostics)?;
        self.require_known(instance, &config, diagnostics)?;
        self.started = (address.resource.mode == Mode::Data).then_some(Action::Read);
        self.remote.wait_for(&self.walk.dependencies(id).map_err(|error| diagnostics.push(error)).ok()?);
        let value = read_now(
            &mut self.walk,
            (&mut self.remote, &self.state),
            instance,
            (&provider_config, &config),
            diagnostics,
        )?;
        if address.resource.mode == Mode::Data && self.walk.program.graph.binding(id).provider.is_some() {
            self.state.set_object(address, None, &provider, Some(self.walk.data_object(id, value.clone())));
        }
        Some(self.walk.read_value(id, &value))
    }

    /// A create or an update.
    fn write(&mut self, at: usize, instance: Instance, diagnostics: &mut Vec<Diagnostic>) -> Option<Value> {
        let (change, Instance { id, frame, each, address }) = (&self.planner.plan.changes[at], instance);
        let (provider, provider_config) = self.walk.provider_for(id, frame, each, diagnostics)?;
        let current = self.state.instances.get(address).and_then(|stored| stored.current.clone());
        // The new half of a replacement is planned as a plain create, even while the old object is still current.
        let prior = current.as_ref().filter(|_| change.action == Action::Update);
        let handle = self.walk.handle(instance, &provider_config);
        let proposal = self.walk.propose(handle, instance, &self.remote.world, prior, false, diagnostics)?;
        self.require_known(instance, &proposal.config, diagnostics)?;
        // The user approved the plan, so nothing may be sent to the provider that contradicts it.
        self.hold_to_plan(instance, change, &proposal, diagnostics)?;
        self.remote.accept_as_ids(&proposal.made_up);
        // An update that rested on an unknown value can turn out to change nothing.
        if proposal.action == Action::NoOp {
            return prior.map(|object| self.walk.stored_value(id, object));
        }

        let dependencies = self.walk.dependencies(id).map_err(|error| diagnostics.push(error)).ok()?;
        let (before, planned) = (proposal.before.unmarked_deep(), proposal.after.unmarked_deep());
        let operation = if prior.is_some() { Operation::Update } else { Operation::Create };
        // A change of sensitivity alone is nothing to the provider, and the object keeps its `create_before_destroy`.
        let unchanged = prior.filter(|_| before.is_equal(&planned) == Some(true));
        let mut reply =
            self.walk.ask_provider((Some(id), handle), &mut self.remote, &planned, diagnostics, |remote| {
                // From here on, an error means that the operation failed. Before, it means that it was skipped.
                self.started = Some(proposal.action);
                if unchanged.is_some() {
                    return Reply::ok(planned.clone());
                }
                remote.wait_for(&dependencies);
                let request =
                    ApplyRequest { prior: &before, config: &proposal.config.unmarked_deep(), planned: &planned };
                remote.apply(handle, operation, request, self.state.serial)
            })?;
        let result = reply.value.take().filter(|value| !value.is_null());
        let request = Refused { address, id: Some(id), config: &proposal.config };
        accept((&self.walk, &self.state, &mut self.remote), request, reply, diagnostics);
        // Even beside an error, an object that the provider returns exists, and the state must track it.
        let result = result?.unknown_as_null();
        // The legacy SDK often returns something other than it planned, and OpenTofu lets that pass.
        if !has_errors(diagnostics) && !proposal.legacy {
            let problems = proposal.schema.block.result_problems(&planned, &result);
            diagnostics.extend(self.inconsistencies(
                instance,
                Code::ProviderProducedInconsistentResultAfterApply,
                problems,
            ));
        }

        // Without a real schema, the state needs one that fits what has come back.
        let schema = match proposal.schema.trust {
            Trust::NoSchema => Rc::new(Schema { version: 0, block: Block::guess(&result), trust: Trust::NoSchema }),
            _ => proposal.schema,
        };
        let object = Object {
            value: self.walk.with_schema_marks(Some(id), &schema, &result.marked_at(&proposal.after.marked_paths())),
            schema,
            // A create that failed half-way leaves an object that the next plan must replace.
            tainted: has_errors(diagnostics) && operation == Operation::Create,
            dependencies,
            create_before_destroy: unchanged.map_or(self.creates_first[id], |object| object.create_before_destroy),
            extra: prior.map(|object| object.extra.clone()).unwrap_or_default(),
        };
        let object = self.walk.identified(handle, object);
        // The old object steps aside only now, so a create that leaves nothing behind leaves it current.
        if let Some(old) = current.filter(|_| change.action == Action::CreateThenDelete) {
            let key: Rc<str> = format!("{:08x}", self.remote.world.random() as u32).into();
            self.state.set_object(address, Some(&key), &provider, Some(old));
            self.deposed.insert(at, key);
        }
        let value = self.walk.stored_value(id, &object);
        self.state.set_object(address, None, &provider, Some(object));
        (!has_errors(diagnostics)).then_some(value)
    }

    /// By now, only what comes from a missing module is still unknown, and a provider must not be given it.
    fn require_known(&self, instance: Instance, config: &Value, diagnostics: &mut Vec<Diagnostic>) -> Option<()> {
        let program = &self.walk.program;
        if config.is_wholly_known() || program.graph.binding(instance.id).provider.is_none() {
            return Some(());
        }
        let error =
            Diagnostic::error(program.graph.block(&program.config, instance.id).header, Code::PlanpadCannotApplyThis)
                .detail(format!(
                    "`{}` needs a value that Planpad has no way to know, even during apply.",
                    instance.address
                ));
        diagnostics.push(with_cause(&program.cx, error, config.unknown_cause()));
        None
    }

    /// More is known now than in the plan, but whatever the plan did know must not have changed.
    fn hold_to_plan(
        &self,
        instance: Instance,
        change: &Change,
        proposal: &Proposal,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<()> {
        let mut problems = match change.schema.trust {
            Trust::NoSchema => Vec::new(),
            _ => change.schema.block.result_problems(&change.after.unmarked_deep(), &proposal.after.unmarked_deep()),
        };
        problems.extend(
            proposal
                .action
                .is_replace()
                .then(|| Mismatch::new("it must now be replaced, and the plan was to update it")),
        );
        diagnostics.extend(self.inconsistencies(instance, Code::ProviderProducedInconsistentFinalPlan, problems));
        (!has_errors(diagnostics)).then_some(())
    }

    fn inconsistencies(&self, instance: Instance, code: Code, problems: Vec<Mismatch>) -> Vec<Diagnostic> {
        let header = self.walk.program.graph.block(&self.walk.program.config, instance.id).header;
        let report = |problem: Mismatch| {
            Diagnostic::error(header, code)
                .detail(format!("`{}` is not as the plan had it: {problem}.", instance.address))
        };
        problems.into_iter().map(report).collect()
    }
}

/// Reports the problems of an operation. A refusal of the cloud leads to the other object that it is about.
fn accept(
    (walk, state, remote): (&Walk, &State, &mut Remote),
    request: Refused,
    mut reply: Reply<Value>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    for problem in reply.problems.extract_if(.., |problem| is_refusal(problem)) {
        diagnostics.push(walk.refusal(&request, &problem, owner_in(state, &problem)));
        remote.missing.extend(problem.culprit.map(|culprit| (request.address.to_string(), culprit)));
    }
    walk.accept(request.id, reply, diagnostics);
}
