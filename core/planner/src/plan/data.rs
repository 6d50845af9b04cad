//! Data sources and ephemeral resources: read during the plan where that can be trusted, and else put off.

use planpad_language::address::{Mode, ResourceInstance};
use planpad_language::cause::Origin;
use planpad_language::cloud::{CLOUD_FILE, Remote};
use planpad_language::diagnostic::{Code, Diagnostic, Severity, has_errors};
use planpad_language::dialect::Switch;
use planpad_language::state::{CheckStatus, Object, State};
use planpad_language::value::{Type, Value};

use super::managed::BlockFacts;
use super::{Action, Change, Instance, Planner, Reason, Refused, is_refusal, offer_missing, owner_in};
use crate::graph::{Kind, NodeId};
use crate::walk::{Rule, Stage, Walk};

/// Reads an instance whose arguments are known. Inside a `check` block, a failure is a warning that fails the check.
pub fn read_now(
    walk: &mut Walk,
    (remote, state): (&mut Remote, &State),
    instance: Instance,
    (provider_config, config): (&Value, &Value),
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Value> {
    let handle = walk.handle(instance, provider_config);
    if handle.provider.is_none() {
        // With no mock there is nothing to ask, and the arguments are all that is known of it.
        return Some(config.clone());
    }
    let bare = config.unmarked_deep();
    let (start, module) = (diagnostics.len(), walk.program.graph.nodes[instance.id].module);
    let reply = walk.ask_provider((Some(instance.id), handle), &mut *remote, &bare, diagnostics, |remote| {
        super::supplied::query(walk, remote, module, handle, &bare)
    })?;
    let value = match reply.problems.iter().find(|problem| is_refusal(problem)) {
        Some(problem) => {
            let request = Refused { address: instance.address, id: Some(instance.id), config };
            let error = walk.refusal(&request, problem, owner_in(state, problem));
            // An apply is about to write the cloud's file anew, and so makes its own offer.
            let file = walk.program.cx.sources.find(CLOUD_FILE).filter(|_| walk.stage != Stage::Apply);
            diagnostics.push(offer_missing(error, problem.culprit.as_deref(), file.as_deref()));
            remote.missing.extend(problem.culprit.clone().map(|culprit| (instance.address.to_string(), culprit)));
            None
        }
        None => walk.accept(Some(instance.id), reply, diagnostics),
    };
    let value = value.map(|value| value.narrowed().marked_at(&config.marked_paths()));

    let (graph, found) = (&walk.program.graph, &mut diagnostics[start..]);
    if let Some(check) = graph.block(&walk.program.config, instance.id).check {
        let check = graph.node(graph.nodes[instance.id].module, Kind::Check, check);
        for error in found.iter_mut().filter(|diagnostic| diagnostic.is_error()) {
            (error.severity, error.from_check) = (Severity::Warning, true);
            walk.checks.record(
                check,
                instance.frame,
                &Default::default(),
                CheckStatus::Fail,
                Some(format!("{}: {}", error.summary, error.detail)),
            );
        }
    }
    value
}

impl Walk {
    /// What references see of a value that was read, or planned to be read, for the block `id`.
    pub fn read_value(&self, id: NodeId, value: &Value) -> Value {
        let is_ephemeral = self.program.graph.block(&self.program.config, id).address.mode == Mode::Ephemeral;
        let value = match is_ephemeral && !self.program.cx.dialect.has(Switch::EphemeralSchemaMarks) {
            true => value.clone(),
            false => self.with_schema_marks(Some(id), &self.program.graph.binding(id).schema, value),
        };
        let value = self.exposed(id, value);
        if is_ephemeral { value.marked(&self.ephemeral_mark(id)) } else { value }
    }

    /// As the state keeps a data source.
    pub fn data_object(&self, id: NodeId, value: Value) -> Object {
        let (schema, value) = super::managed::fitted(&self.program.graph.binding(id).schema, value);
        Object::new(value, schema)
    }
}

impl Planner {
    /// Reads one instance now, or plans to read it during apply. Returns what references to it see.
    pub(super) fn data(
        &mut self,
        instance: Instance,
        facts: &BlockFacts,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Value> {
        let (program, Instance { id, frame, each, address }) = (self.walk.program.clone(), instance);
        let (block, binding) = (program.graph.block(&program.config, id), program.graph.binding(id));
        let (provider, provider_config) = self.walk.provider_for(id, frame, each, diagnostics)?;
        self.refuse_self_reference(instance, facts, diagnostics)?;
        self.walk.check_conditions((id, frame, each), Rule::Precondition, &block.preconditions, None, diagnostics);
        if has_errors(diagnostics) {
            return None;
        }
        let mut config = self.walk.arguments(id, frame, each, diagnostics)?;
        if let Some(before) = self.previous.instances.get(address).and_then(|stored| stored.current.as_ref()) {
            config = self.walk.assume_unchanged(instance, &before.value, config, diagnostics);
        }

        // Without a mock nothing is read, so an argument that only we cannot know is no reason to say "during apply".
        let origin = config.unknown_cause().and_then(|cause| program.cx.causes.root(cause));
        let only_to_us = binding.provider.is_none() && matches!(origin, Some((Origin::NoSchema(_), _)));
        let is_unknown = !config.is_wholly_known() && !only_to_us;
        // A read is put off if its arguments are not known yet, or if a change that it depends on could alter the
        // answer.
        let mut reason = match is_unknown {
            true => Some(Reason::ReadBecauseConfigUnknown),
            false => self.waits_for_changes(instance, facts).then_some(Reason::ReadBecauseDependencyPending),
        };
        // A refresh plans no read for later, so references find no such instance.
        let is_absent = reason.is_some() && self.only_refreshes() && block.address.mode == Mode::Data;
        let read = reason
            .is_none()
            .then(|| {
                read_now(
                    &mut self.walk,
                    (&mut self.remote, &self.previous),
                    instance,
                    (&provider_config, &config),
                    diagnostics,
                )
            })
            .flatten();
        if has_errors(diagnostics) {
            return None;
        }
        // Until it is read, references see its arguments, and an unknown value for whatever the provider computes.
        let after = read.unwrap_or_else(|| {
            let pending = binding.schema.block.deferred_read(&config.unmarked_deep()).marked_at(&config.marked_paths());
            self.walk.blame(instance, Origin::DeferredRead, pending)
        });
        if block.address.mode == Mode::Data {
            // A read that failed inside a `check` block leaves its arguments behind.
            let kept = reason.is_none().then(|| after.unknown_as_null()).filter(|_| binding.provider.is_some());
            let object = kept.map(|value| self.walk.data_object(id, value));
            self.keep_current(address, &provider, object);
            // A `check` block's data source is read now and again during apply, when its assertions are checked anew.
            reason = reason.or(block.check.map(|_| Reason::ReadBecauseCheckNested));
        }
        if block.address.mode == Mode::Ephemeral
            && reason.is_none()
            && self.only_refreshes()
            && program.cx.meets(Switch::EphemeralChanges, block.header)
        {
            diagnostics.push(Diagnostic::error(block.header, Code::InvalidRefreshOnlyPlan)
                .detail("OpenTofu 1.11 counts opening an ephemeral resource as a change, and then refuses its own plan.")
                .hint("Leave this block out with `-exclude`."));
        }
        // What an ephemeral resource gives is never saved, so apply has to open it again.
        if (reason.is_some() || block.address.mode == Mode::Ephemeral) && !self.only_refreshes() {
            let change = Change::new(
                address,
                provider,
                binding.schema.clone(),
                Action::Read,
                Value::null(Type::Dynamic),
                after.clone(),
            );
            self.add_change(Some(id), Change { reason: reason.filter(|_| block.address.mode == Mode::Data), ..change });
        }
        let value = if is_absent { self.walk.unplanned(id) } else { self.walk.read_value(id, &after) };
        self.walk.check_conditions(
            (id, frame, each),
            Rule::Postcondition,
            &block.postconditions,
            Some(&value),
            diagnostics,
        );
        (!is_absent).then_some(value)
    }

    /// Whether the changes of the resource `other` put off reading `address`, whose block `id` waits for it.
    pub fn puts_off(&self, other: NodeId, id: NodeId, address: &ResourceInstance) -> bool {
        let (graph, config) = (&self.walk.program.graph, &self.walk.program.config);
        // Another instance of this same module is nothing to wait for.
        let is_here = graph.nodes[other].module == graph.nodes[id].module;
        // One data source does not put off another by itself. It does so only through the values that it leaves
        // unknown.
        graph.block(config, other).address.mode != address.resource.mode
            && self.pending.get(&other).is_some_and(|modules| !is_here || modules.contains(&address.module))
    }

    fn waits_for_changes(&self, instance: Instance, facts: &BlockFacts) -> bool {
        let (graph, config) = (&self.walk.program.graph, &self.walk.program.config);
        let deferring = facts.deferring.get_or_init(|| graph.deferring_resources(config, instance.id));
        deferring.iter().any(|&other| self.puts_off(other, instance.id, instance.address))
    }
}
