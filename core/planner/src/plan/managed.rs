//! Refreshes and plans one declared instance of a managed resource.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use planpad_language::address::{InstanceKey, ProviderInstance, Reference, ResourceInstance, Subject};
use planpad_language::cloud::{Handle, Remote};
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::dialect::Switch;
use planpad_language::eval::{Name, each_name};
use planpad_language::schema::{Block, Schema, Trust};
use planpad_language::source::Span;
use planpad_language::state::{self, Object};
use planpad_language::value::{Type, Value};
use rustc_hash::FxHashMap;

use super::propose::Proposal;
use super::triggers::Fired;
use super::{Action, Change, Instance, Planner, Reason};
use crate::graph::NodeId;
use crate::walk::{Each, FrameId, Rule};

/// What holds for all instances of a block, worked out when first needed.
#[derive(Default)]
pub(super) struct BlockFacts {
    /// What each `replace_triggered_by` with no `count` or `each` in it has found, in each module instance.
    pub triggers: RefCell<FxHashMap<(Span, FrameId), Option<Fired>>>,
    pub deferring: OnceCell<Vec<NodeId>>,
    /// Advice has said that the plan of one of its instances is in doubt.
    has_doubt: Cell<bool>,
    /// Each reference of the body to its own block, and the instance that it names.
    self_references: OnceCell<Vec<(InstanceKey, Span)>>,
}

impl Planner {
    /// Refreshes or imports one instance, and plans its change. Returns what references to it see.
    pub(super) fn managed(
        &mut self,
        instance: Instance,
        facts: &BlockFacts,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Value> {
        let (program, Instance { id, frame, each, address }) = (self.walk.program.clone(), instance);
        let block = program.graph.block(&program.config, id);
        let (provider, provider_config) = self.walk.provider_for(id, frame, each, diagnostics)?;
        self.refuse_self_reference(instance, facts, diagnostics)?;

        // OpenTofu passes over an import whose id is empty.
        let request = self.imports.get(address).filter(|request| !request.id.is_empty());
        // An `import` block may stay after it has done its job, and then does nothing.
        let import =
            request.filter(|_| !self.previous.instances.contains_key(address)).map(|request| request.id.clone());
        let mut object = match &import {
            Some(import) => Some(self.import(instance, &provider_config, import, diagnostics)?),
            None => self.current(instance, &provider, &provider_config, diagnostics)?,
        };
        let declared = object.as_ref().map(|_| self.walk.dependencies(id));
        let declared = declared.transpose().map_err(|error| diagnostics.push(error)).ok()?;
        if let Some((object, declared)) = object.as_mut().zip(declared.as_ref()) {
            // The state records this even if nothing changes, since the block may be gone when the object is destroyed.
            object.create_before_destroy = self.creates_first[id];
            // Until the object is changed, it may still rely on what it depended on before.
            if !self.options.skip_refresh && import.is_none() && object.dependencies != *declared {
                object.dependencies = self.walk.merge_dependencies(&object.dependencies, declared);
            }
        }
        // This comes before the conditions, so the state keeps what refreshing found even if planning fails.
        self.keep_current(address, &provider, object.clone());

        let site = (id, frame, each);
        let triggered = !self.only_refreshes() && self.is_triggered(instance, facts, diagnostics)?;
        self.walk.check_conditions(site, Rule::Precondition, &block.preconditions, None, diagnostics);
        if has_errors(diagnostics) {
            return None;
        }
        // A refresh proposes no change, so the postconditions judge the object as it was found.
        if self.only_refreshes() {
            let value = object.map(|object| self.walk.stored_value(id, &object));
            self.walk.check_conditions(
                site,
                Rule::Postcondition,
                &block.postconditions,
                Some(&value.clone().unwrap_or_else(|| self.walk.unplanned(id))),
                diagnostics,
            );
            return value;
        }

        let force_replace = triggered || self.options.replace.contains(address);
        let handle = self.walk.handle(instance, &provider_config);
        let proposal =
            self.walk.propose(handle, instance, &self.remote.world, object.as_ref(), force_replace, diagnostics)?;
        let doubt = doubt_of(handle, &proposal);
        // One piece of advice for the block. Each instance still carries its own doubt in the plan.
        if let Some(doubt) = doubt.as_ref().filter(|_| !facts.has_doubt.replace(true)) {
            let advice = Diagnostic::advice(block.header, Code::RealPlanMayDiffer);
            diagnostics.push(advice.detail(format!("Planpad is not sure of its plan for `{address}`. {doubt}")));
        }
        // A proposal always destroys first. The order depends on the rest of the graph, which only the planner knows.
        let action = if proposal.action.is_replace() && self.creates_first[id] {
            Action::CreateThenDelete
        } else {
            proposal.action
        };
        // Apply will not write this object, so its new dependencies must go into the state now.
        if let (Action::NoOp, Some(object), Some(dependencies)) = (action, object, declared) {
            self.keep_current(address, &provider, Some(Object { dependencies, ..object }));
        }
        let value = self.walk.exposed(id, self.walk.with_schema_marks(Some(id), &proposal.schema, &proposal.after));
        let reason = if triggered { Some(Reason::ReplaceByTriggers) } else { proposal.reason };
        let change = Change::new(address, provider, proposal.schema, action, proposal.before, proposal.after);
        let change = Change { reason, replace_paths: proposal.replace_paths, importing: import, doubt, ..change };
        // A replacement destroys too, whichever half comes first.
        if action.is_replace() && block.prevent_destroy {
            diagnostics.push(self.refuse(change, block.header));
            return None;
        }
        self.add_change(Some(id), change);
        self.walk.check_conditions(site, Rule::Postcondition, &block.postconditions, Some(&value), diagnostics);
        Some(value)
    }

    /// The object as it is now. The outer `None` is a failure, the inner an object that is gone.
    pub(super) fn refreshed(
        &self,
        handle: Handle,
        id: Option<NodeId>,
        object: &Object,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Option<Object>> {
        if self.options.skip_refresh {
            return Some(Some(object.clone()));
        }
        let prior = object.value.unmarked_deep();
        let read = |remote: &mut &Remote| remote.read(handle, &prior);
        let reply = self.walk.ask_provider((id, handle), &self.remote, &prior, diagnostics, read)?;
        let value = self.walk.accept(id, reply, diagnostics)?;
        Some(match value {
            _ if value.is_null() => None,
            // Nothing has drifted. Keeping the stored value lets later comparisons see at once that it is the same.
            _ if value.same(&prior) => {
                Some(Object { value: self.walk.with_schema_marks(id, &object.schema, &object.value), ..object.clone() })
            }
            _ => {
                let (schema, value) = fitted(&object.schema, value);
                // A provider never sees marks, so those of the stored object are put back.
                let value = self.walk.with_schema_marks(id, &schema, &value.marked_at(&object.value.marked_paths()));
                Some(Object { value, schema, ..object.clone() })
            }
        })
    }

    /// Sets or clears the current object at `address` in the refreshed state.
    pub(super) fn keep_current(
        &mut self,
        address: &ResourceInstance,
        provider: &ProviderInstance,
        object: Option<Object>,
    ) {
        self.plan.prior.set_object(address, None, provider, object);
    }

    /// `None`, with an error, if the arguments of `instance` refer to that instance or to its whole block.
    pub(super) fn refuse_self_reference(
        &self,
        instance: Instance,
        facts: &BlockFacts,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<()> {
        // The graph has no edge from a block to itself, so this is not found as a cycle.
        let references = facts.self_references.get_or_init(|| {
            let mut found = Vec::new();
            let graph = &self.walk.program.graph;
            if !graph.nodes[instance.id].names_itself {
                return found;
            }
            graph.binding(instance.id).decoder.each_name(&mut |name| {
                if let Name::Reference(traversal) = name
                    && let Ok(reference) = Reference::parse(traversal)
                    && matches!(&reference.subject, Subject::Resource(resource) if *resource == instance.address.resource)
                {
                    found.push((reference.split_key().0, reference.span));
                }
            });
            found
        });
        let to_itself = references.iter().filter(|(key, _)| *key == InstanceKey::None || *key == instance.address.key);
        diagnostics.extend(to_itself.map(|(_, span)| {
            Diagnostic::error(*span, Code::SelfReferentialBlock)
                .detail(format!(
                    "`{}` cannot refer to itself, nor to another of its own instances.",
                    instance.address.resource
                ))
                .hint("Put what they share in a local value, or split the block in two.")
        }));
        (!has_errors(diagnostics)).then_some(())
    }

    /// Reports a `count` or a `for_each` that names its own resource, where the dialect refuses that.
    pub(super) fn refuse_repeating_by_itself(&self, id: NodeId, diagnostics: &mut Vec<Diagnostic>) {
        let program = &self.walk.program;
        let block = program.graph.block(&program.config, id);
        let Some(expr) = block.repetition.expression() else { return };
        each_name(expr, &mut |name| {
            if let Name::Reference(traversal) = name
                && let Ok(Reference { subject: Subject::Resource(resource), span, .. }) = Reference::parse(traversal)
                && resource == block.address
                && program.cx.meets(Switch::SelfReferenceInRepetition, span)
            {
                let error = Diagnostic::error(span, Code::SelfReferentialBlock);
                diagnostics.push(error.detail(format!("The instances of `{resource}` cannot depend on themselves.")));
            }
        });
    }

    /// Warns of each `-replace` that names the resource `id` without the key that its instances have.
    pub(super) fn warn_of_keyless_replace(&mut self, id: NodeId, instances: &[Each]) {
        let block = self.walk.program.graph.block(&self.walk.program.config, id);
        if matches!(instances, [Each { key: InstanceKey::None, .. }]) {
            return;
        }
        let is_keyless =
            |request: &&ResourceInstance| request.key == InstanceKey::None && request.resource == block.address;
        for request in self.options.replace.iter().filter(is_keyless) {
            let mut warning = Diagnostic::warning(None, Code::IncompletelyMatchedForceReplaceResourceInstance)
                .detail(format!("`-replace={request}` matches nothing, because it must name one instance."));
            if let Some(first) = instances.first() {
                warning = warning.hint(format!("Add a key, as in `-replace={request}{}`.", first.key));
            }
            self.walk.diagnostics.push(warning);
        }
    }

    /// The stored object, taken over from another type if it has moved from one, and refreshed.
    fn current(
        &mut self,
        instance: Instance,
        provider: &ProviderInstance,
        provider_config: &Value,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Option<Object>> {
        let Instance { id, address, .. } = instance;
        let Some((stored, state::Instance { current: Some(object), .. })) =
            self.previous.instances.get(address).map(|stored| (&stored.provider, stored))
        else {
            return Some(None);
        };
        let (handle, mut object) = (self.walk.handle(instance, provider_config), object.clone());
        let origin =
            self.moves.origins.get(address).filter(|origin| origin.resource.type_name != address.resource.type_name);
        if let (Some(origin), Some(new_provider)) = (origin, handle.provider) {
            let reply = new_provider.adopt(
                handle.target(),
                &stored.source,
                &origin.resource.type_name,
                &object.value.unmarked_deep(),
            );
            object = Object {
                value: self.walk.accept(Some(id), reply, diagnostics)?,
                schema: self.walk.program.graph.binding(id).schema.clone(),
                extra: Rc::default(),
                ..object
            };
        }
        let refreshed = self.refreshed(handle, Some(id), &object, diagnostics);
        // The state before refreshing must hold the converted object too, since its address now has the new type.
        if origin.is_some() {
            self.previous.set_object(address, None, provider, Some(object));
        }
        refreshed
    }
}

/// Why the real provider may propose something else. A replacement has two plans, and either can be in doubt.
fn doubt_of(handle: Handle, proposal: &Proposal) -> Option<String> {
    let (provider, type_name) = (handle.provider?, &handle.address.resource.type_name);
    let of_new = || provider.doubt(type_name, &Value::null(Type::Dynamic), &proposal.config, &proposal.after);
    let of_change = || {
        let (prior, config) = (proposal.before.unmarked_deep(), proposal.wanted.unmarked_deep());
        provider.doubt(type_name, &prior, &config, &proposal.first_plan)
    };
    match (proposal.action, proposal.reason) {
        (Action::NoOp, _) => None,
        (Action::Update, _) => of_change(),
        (_, Some(Reason::ReplaceBecauseCannotUpdate)) => of_change().or_else(of_new),
        _ => of_new(),
    }
}

/// What a provider gave, and a schema that it fits.
pub(super) fn fitted(schema: &Rc<Schema>, value: Value) -> (Rc<Schema>, Value) {
    match schema.trust {
        Trust::NoSchema => {
            (Rc::new(Schema { version: schema.version, block: Block::guess(&value), trust: Trust::NoSchema }), value)
        }
        _ => (schema.clone(), schema.block.normalized(&value)),
    }
}
