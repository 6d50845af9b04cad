//! Plans which of Terraform's actions run: those that changes trigger, or the one that `-invoke` names.
//!
//! This comes after the walk, because an action and a trigger's condition may read the resource that triggers them.

use planpad_language::address::{InstanceKey, Reference, Resource, ResourceInstance, Subject};
use planpad_language::config::{ActionEvent, ActionTrigger, references};
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::eval::with_cause;
use planpad_language::order::Order;
use planpad_language::syntax::{Access, Expr, ExprKind, StepKind};
use planpad_language::value::{Type, Value, convert};

use super::{Action, Change, Firing, Instance, Invocation, PlanMode, Planner};
use crate::graph::{Kind, NodeId, TriggerNeeds};
use crate::walk::{Each, FrameId, Kept, Status};

impl Action {
    /// Whether a change with this action fires a trigger for `event`. A replacement counts as a create.
    pub fn meets(self, event: ActionEvent) -> bool {
        if event.is_create() { self == Action::Create || self.is_replace() } else { self == Action::Update }
    }
}

impl Planner {
    /// Fills in [`super::Plan::invocations`].
    pub(super) fn plan_invocations(&mut self) {
        let program = self.walk.program.clone();
        if self.options.invokes {
            return self.plan_requested();
        }
        if self.options.mode != PlanMode::Normal || self.before_destroy {
            return;
        }
        let is_done = |planner: &Planner, id: NodeId, needs: &TriggerNeeds| {
            needs.all().map(|edge| edge.to).chain([id]).all(|id| planner.walk.status[id] == Status::Done)
        };
        let mut invocations = Vec::new();
        for (&id, needs) in &program.graph.triggers {
            if is_done(self, id, needs) {
                let mut found = Vec::new();
                self.plan_triggers(id, &mut invocations, &mut found);
                self.walk.report(id, found);
            }
        }
        invocations.order_by_key(|invocation| {
            invocation.trigger.as_ref().map(|firing| (firing.resource.clone(), firing.turn()))
        });
        self.plan.invocations = invocations;
    }

    /// Stops at the first error, which the other instances of the resource `id` would most likely repeat.
    fn plan_triggers(
        &self,
        id: NodeId,
        invocations: &mut Vec<Invocation>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<()> {
        let block = self.walk.program.graph.block(&self.walk.program.config, id);
        for frame in self.walk.frames_for(id) {
            for each in self.expansions.get(&(id, frame)).into_iter().flatten() {
                let address = self.address_of(id, frame, each);
                let Some(change) = self.changes.get(&(address.clone(), None)) else { continue };
                for (position, trigger) in block.action_triggers.iter().enumerate() {
                    let instance = Instance { id, frame, each, address: &address };
                    invocations.extend(self.fire(instance, change.action, (position, trigger), diagnostics)?);
                }
            }
        }
        Some(())
    }

    /// What one trigger invokes when `instance` has a change with `action`.
    fn fire(
        &self,
        instance: Instance,
        action: Action,
        (block, trigger): (usize, &ActionTrigger),
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Vec<Invocation>> {
        // A key that names no instance is an error even where the trigger does not fire.
        let named = trigger.actions.iter().map(|(action, expr)| self.named_instance(instance, action, expr));
        let named = named.collect::<Result<Vec<_>, _>>().map_err(|error| diagnostics.push(error)).ok()?;
        let events: Vec<_> = trigger.events.iter().copied().filter(|&event| action.meets(event)).collect();
        if events.is_empty() || !self.holds(instance, trigger, diagnostics)? {
            return Some(Vec::new());
        }
        let mut invocations = Vec::new();
        for event in events {
            for (item, (&(id, each), (_, expr))) in named.iter().zip(&trigger.actions).enumerate() {
                let firing = Firing { resource: instance.address.clone(), event, block, item, span: expr.span };
                invocations.push(self.invocation(id, instance.frame, each, Some(firing), diagnostics)?);
            }
        }
        Some(invocations)
    }

    /// Whether the condition of `trigger`, if it has one, is true for `instance`. Null counts as false.
    fn holds(&self, instance: Instance, trigger: &ActionTrigger, diagnostics: &mut Vec<Diagnostic>) -> Option<bool> {
        let Some(condition) = &trigger.condition else { return Some(true) };
        for reference in references(condition).into_iter().filter_map(|traversal| Reference::parse(traversal).ok()) {
            let (word, detail) = match reference.subject {
                Subject::Own => ("Self", "A trigger's condition cannot use `self`. Use what the resource is set from."),
                Subject::Count(_) if trigger.can_fire_before() => {
                    ("Count", "The condition of a trigger with a `before_` event cannot use `count`.")
                }
                Subject::Each(_) if trigger.can_fire_before() => {
                    ("Each", "The condition of a trigger with a `before_` event cannot use `each`.")
                }
                _ => continue,
            };
            diagnostics.push(
                Diagnostic::error(condition.span, Code::ReferenceNotAllowedInTrigger.with(&[&word])).detail(detail),
            );
            return None;
        }
        let value = self.walk.at(instance.frame).with_each(instance.each).unchecked().value(condition, diagnostics);
        let error = match convert(&value, &Type::Bool) {
            _ if has_errors(diagnostics) => return None,
            Ok(value) if value.is_known() => return Some(value.as_bool() == Some(true)),
            Ok(_) => {
                let error = Diagnostic::error(condition.span, Code::ConditionMustBeKnown)
                    .detail("The plan lists the actions that will run, so this must be known before apply.");
                with_cause(&self.walk.program.cx, error, value.unknown_cause())
            }
            Err(problem) => Diagnostic::error(condition.span, Code::IncorrectValueType)
                .detail(format!("For a trigger's `condition`, {problem}.")),
        };
        diagnostics.push(error);
        None
    }

    /// The node of `action`, and the instance of it that `expr` names in a trigger of `instance`.
    fn named_instance(
        &self,
        instance: Instance,
        action: &Resource,
        expr: &Expr,
    ) -> Result<(NodeId, &Each), Diagnostic> {
        let (graph, config) = (&self.walk.program.graph, &self.walk.program.config);
        let key = action_key(expr, instance.each)?;
        let module = graph.nodes[instance.id].module;
        let (at, _, block) =
            config.modules[module].module.resources.get_full(action).ok_or_else(|| Diagnostic::follow_on(expr.span))?;
        let id = graph.node(module, Kind::Resource, at);
        let instances = self.expansions.get(&(id, instance.frame)).map_or(&[][..], Vec::as_slice);
        let found = instances.binary_search_by(|each| each.key.cmp(&key)).map_err(|_| {
            let error = Diagnostic::error(expr.span, Code::ReferenceToNonExistentActionInstance)
                .detail(format!("There is no `{action}{key}`."))
                .label(
                    block.repetition.expression().map_or(block.header, |expr| expr.span),
                    "its instances come from here",
                );
            instances
                .first()
                .into_iter()
                .fold(error, |error, first| error.hint(format!("It has `{action}{}`.", first.key)))
        })?;
        Ok((id, &instances[found]))
    }

    /// Invokes each instance of the action that is the plan's target.
    fn plan_requested(&mut self) {
        let program = self.walk.program.clone();
        let Some(wanted) = self.options.targets.first().and_then(|target| target.instance()) else { return };
        let Some(id) = program.graph.find_resource(&program.config, &wanted.config_resource()) else {
            let actions = program.graph.resources().map(|id| program.graph.name(&program.config, id));
            let error = Diagnostic::error(None, Code::ActionDoesNotExist.with(&[&wanted]))
                .detail("`-invoke` takes the address of an `action` block.");
            return self.walk.diagnostics.push(error.suggest(&wanted.to_string(), None, actions));
        };
        let Some(frame) = self.walk.find_frame(&wanted.module).filter(|_| self.walk.status[id] == Status::Done) else {
            return;
        };
        let (header, mut found) = (program.graph.header(&program.config, id), Vec::new());
        let instances = self.expansions.get(&(id, frame)).into_iter().flatten();
        let chosen = instances.filter(|each| wanted.key == InstanceKey::None || each.key == wanted.key);
        let invocations: Vec<_> =
            chosen.filter_map(|each| self.invocation(id, frame, each, None, &mut found)).collect();
        if invocations.is_empty() && found.is_empty() && wanted.key != InstanceKey::None {
            found.push(Diagnostic::error(header, Code::InvalidAction).detail(format!("There is no `{wanted}`.")));
        }
        if let Some(cause) = invocations.iter().map(|run| &run.change.after).find(|config| !config.is_wholly_known()) {
            let error = Diagnostic::error(header, Code::PartiallyAppliedConfiguration)
                .detail(
                    "`-invoke` changes no resource, and this action needs a value that the state does not have yet.",
                )
                .hint("Apply the configuration first.");
            found.push(with_cause(&program.cx, error, cause.unknown_cause()));
        }
        if self.walk.report(id, found) {
            self.plan.invocations = invocations;
        }
    }

    fn invocation(
        &self,
        id: NodeId,
        frame: FrameId,
        each: &Each,
        trigger: Option<Firing>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Invocation> {
        let (program, whole) = (&self.walk.program, self.walk.get(frame, id)?);
        let (provider, provider_config) = self.walk.provider_for(id, frame, each, diagnostics)?;
        // The walk has stored the arguments of all the action's instances as the block's value.
        let config = match &each.key {
            InstanceKey::None => whole,
            InstanceKey::Index(at) => whole.children().get(*at)?,
            InstanceKey::Name(name) => whole.get(name)?,
        };
        let header = program.graph.header(&program.config, id);
        self.walk.keep(Kept::Value(config), header, diagnostics)?;
        let schema = program.graph.binding(id).schema.clone();
        let config = self.walk.with_schema_marks(Some(id), &schema, config);
        let (address, none) = (self.address_of(id, frame, each), Value::null(config.ty()));
        let change = Change::new(&address, provider, schema, Action::Invoke, none, config);
        Some(Invocation { change, trigger, provider_config })
    }

    fn address_of(&self, id: NodeId, frame: FrameId, each: &Each) -> ResourceInstance {
        let resource = self.walk.program.graph.block(&self.walk.program.config, id).address.clone();
        ResourceInstance { module: self.walk.frames[frame].address.clone(), resource, key: each.key.clone() }
    }
}

/// The key in an item of `actions`: none, a constant, or the key of the triggering instance `each`.
fn action_key(item: &Expr, each: &Each) -> Result<InstanceKey, Diagnostic> {
    let key = match &item.kind {
        ExprKind::Reference(traversal) => {
            return Ok(match traversal.steps.get(2).map(|step| &step.kind) {
                Some(StepKind::Index(key)) => InstanceKey::from_value(key).unwrap_or(InstanceKey::Index(usize::MAX)),
                _ => InstanceKey::None,
            });
        }
        ExprKind::Access(base, steps) if matches!(base.kind, ExprKind::Reference(_)) => match &steps[..] {
            [Access::Index(key, _)] => Some(key),
            _ => None,
        },
        _ => None,
    };
    let key = key.ok_or_else(|| {
        Diagnostic::error(item.span, Code::InvalidActionExpression).detail("Each item is the address of one action.")
    })?;
    let refusal = |code: Code, detail: &str| Err(Diagnostic::error(key.span, code).detail(detail));
    const KEYS: &str = "An action's key is a constant, `count.index` or `each.key`.";
    let Some(traversal) = key.as_traversal() else { return refusal(Code::InvalidExpression, KEYS) };
    match (Reference::parse(&traversal)?.subject, &each.key) {
        (Subject::Count(name), InstanceKey::Index(_)) if &**name == "index" => Ok(each.key.clone()),
        (Subject::Each(name), InstanceKey::Name(_)) if &**name == "key" => Ok(each.key.clone()),
        (Subject::Count(name), _) if &**name == "index" => {
            refusal(Code::ReferenceToCountInNonCountedContext, "The resource with this trigger has no `count`.")
        }
        (Subject::Each(name), _) if &**name == "key" => {
            refusal(Code::ReferenceToEachInContextWithoutForEach, "The resource with this trigger has no `for_each`.")
        }
        _ => refusal(Code::InvalidIndexExpression, KEYS),
    }
}
