//! Why an object is destroyed or forgotten.

use planpad_language::address::{InstanceKey, ModuleInstance, ResourceInstance};
use planpad_language::config::Repetition;
use planpad_language::source::Span;
use planpad_planner::graph::{Kind, NodeId};
use planpad_planner::plan::{Action, Change, PlanMode};
use planpad_planner::walk::FrameId;

use super::trace::{Chain, End, Spot, Step, Tracer};
use super::words::keyword;

impl<'p> Tracer<'p> {
    /// Says why the object is destroyed or forgotten. If `count` or `for_each` dropped it, the chain goes on there.
    pub(super) fn removal(&self, chain: &mut Chain, change: &Change) -> Step<'p> {
        let address = &change.address;
        let fate = if change.action == Action::Forget { "is forgotten" } else { "is destroyed" };
        let say =
            |chain: &mut Chain, span, reason: &str| chain.say(span, format!("`{address}` {fate} because {reason}"));
        if let Some(key) = &change.deposed {
            let message = format!(
                "the deposed object `{key}` of `{address}` {fate} because it is left over from a replacement that did not finish"
            );
            chain.say(self.in_state(address), message);
            return Step::End(End::State);
        }
        if self.planner.plan.mode == PlanMode::Destroy {
            let is_named = self.planner.options.targets.iter().any(|target| target.contains(address));
            let reason = match self.planner.options.targets.is_empty() || is_named {
                true => "this plan was made with `-destroy`",
                false => "this plan was made with `-destroy`, and it depends on a target",
            };
            say(chain, self.place_of(address, &[]), reason);
            return Step::End(End::Option);
        }
        if let Some((_, to)) = self.planner.moves.blocked.iter().find(|(from, _)| from == address) {
            say(
                chain,
                self.move_of(address),
                &format!("it cannot move to `{to}`, where the state already has an object"),
            );
            return Step::End(End::Written);
        }
        let Some(id) = self.node_of(address) else {
            let (span, reason, end) = self.undeclared(address);
            say(chain, span, &reason);
            return Step::End(end);
        };
        let (span, reason, next) = self.no_instance(chain, address, id);
        say(chain, span, &reason);
        next
    }

    /// The place and the reason, for an object whose block is gone.
    fn undeclared(&self, address: &ResourceInstance) -> (Option<Span>, String, End) {
        let removed = self.planner.removed_block(&address.config_resource());
        let missing = self.missing_module(&address.module).filter(|(_, _, call)| call.is_none());
        match (removed, self.planner.moves.origins.get(address), missing) {
            (Some(removed), ..) if removed.destroy => {
                (Some(removed.header), "a `removed` block names it with `destroy = true`".to_owned(), End::Written)
            }
            (Some(removed), ..) => {
                (Some(removed.header), "a `removed` block names it without `destroy = true`".to_owned(), End::Written)
            }
            (_, Some(from), _) => (
                self.move_of(from),
                format!("a `moved` block takes `{from}` to this address, which the configuration does not have"),
                End::Written,
            ),
            (.., Some((module, ..))) => (
                self.in_state(address),
                format!("it is in the state, and the configuration no longer calls `{}`", module.path()),
                End::State,
            ),
            _ => (
                self.in_state(address),
                "it is in the state, and the configuration no longer has its block".to_owned(),
                End::State,
            ),
        }
    }

    /// The place and the reason, for an object whose block `id` no longer gives its key, or its module's.
    fn no_instance(
        &self,
        chain: &mut Chain,
        address: &ResourceInstance,
        id: NodeId,
    ) -> (Option<Span>, String, Step<'p>) {
        let (spot, key) = match self.missing_module(&address.module) {
            Some((_, key, Some(call))) => (call, key),
            _ => (
                Spot::repetition(self.walk.find_frame(&address.module).unwrap_or(FrameId::ROOT), id),
                address.key.clone(),
            ),
        };
        let (repetition, name) = (self.repetition(spot.id), self.name(&spot));
        let reason = match (repetition, &key) {
            (Repetition::Count(_), InstanceKey::Index(at)) => {
                let count = self.written_value(&spot).and_then(|count| chain.show_value(&count));
                format!(
                    "{name} {}leaves no index {at}",
                    count.map(|count| format!("is {count}, which ")).unwrap_or_default()
                )
            }
            (Repetition::ForEach(_), InstanceKey::Name(key)) => {
                format!("{name} no longer has the key `{}`", planpad_language::syntax::source_string(key))
            }
            (Repetition::Enabled(_), InstanceKey::None) => format!("{name} is false"),
            _ => {
                let block = self.name(&Spot::new(spot.frame, spot.id));
                let was = match key {
                    InstanceKey::None => "no key",
                    InstanceKey::Index(_) => "an index from `count`",
                    InstanceKey::Name(_) => "a key from `for_each`",
                };
                let now = if repetition.is_keyed() {
                    format!("now uses `{}`", keyword(repetition))
                } else {
                    "now has neither `count` nor `for_each`".to_owned()
                };
                let span = repetition.expression().map_or(self.graph.header(self.config, spot.id), |expr| expr.span);
                return (
                    Some(span),
                    format!("the state has it with {was}, and {block} {now}"),
                    Step::End(End::Written),
                );
            }
        };
        (repetition.expression().map(|expr| expr.span), reason, Step::Changed(spot, None))
    }

    /// The statement that takes the object at `from` elsewhere.
    pub(super) fn move_of(&self, from: &ResourceInstance) -> Option<Span> {
        self.planner
            .moves
            .statements
            .iter()
            .find(|statement| statement.destination(from).is_some())
            .map(|statement| statement.header)
    }

    /// The outermost instance on the way to `module` that is gone, its key, and its call's repetition if it has a call.
    fn missing_module(&self, module: &ModuleInstance) -> Option<(ModuleInstance, InstanceKey, Option<Spot>)> {
        let above = |depth: usize| ModuleInstance(module.0[..depth].into());
        let depth = (0..module.0.len()).find(|&depth| self.walk.find_frame(&above(depth + 1)).is_none())?;
        let (frame, (name, key)) = (self.walk.find_frame(&above(depth))?, &module.0[depth]);
        let parent = self.walk.frames[frame].module;
        let call = self.config.modules[parent].module.calls.get_index_of(name);
        Some((
            above(depth + 1),
            key.clone(),
            call.map(|call| Spot::repetition(frame, self.graph.node(parent, Kind::Call, call))),
        ))
    }
}
