//! What `why` says of one of Terraform's actions: why it runs, or why it does not.

use planpad_language::address::ResourceInstance;
use planpad_language::config::ActionTrigger;
use planpad_planner::graph::NodeId;
use planpad_planner::plan::{Action, PlanMode};

use super::Asker;
use crate::explain::question::MOST_CHAINS;
use crate::explain::trace::{Chain, End};
use crate::explain::words;

impl Asker<'_, '_> {
    /// A chain for each run of the instance `address`. With none, a chain for each trigger that names its action.
    pub(super) fn about_action(&mut self, address: &ResourceInstance) {
        let (tracer, planner) = (self.tracer, self.tracer.planner);
        let runs: Vec<_> = planner.plan.invocations.iter().filter(|run| run.change.address == *address).collect();
        self.answer.chains.extend(runs.iter().take(MOST_CHAINS).map(|run| tracer.about_invocation(run)));
        if runs.len() > MOST_CHAINS {
            self.answer.remarks.push(format!("`{address}` runs {} times in all.", runs.len()));
        }
        if !runs.is_empty() {
            return;
        }
        let obstacle = match planner.plan.mode {
            _ if planner.options.invokes => Some("`-invoke` runs only the action that it names"),
            PlanMode::Normal => None,
            _ => Some("no trigger fires with `-destroy` or `-refresh-only`"),
        };
        let chains = if obstacle.is_none() { self.idle_triggers(address) } else { Vec::new() };
        if chains.is_empty() {
            let reason = obstacle.unwrap_or("no `action_trigger` in this plan names it, and `-invoke` does not either");
            self.answer.remarks.push(format!("`{address}` is not invoked: {reason}."));
        }
        self.answer.chains.extend(chains);
    }

    /// Why each trigger that names the action of `address` does not invoke that instance.
    fn idle_triggers(&self, address: &ResourceInstance) -> Vec<Chain> {
        let (tracer, mut chains) = (self.tracer, Vec::new());
        let module = tracer.node_of(address).map(|id| tracer.graph.nodes[id].module);
        for &id in tracer.graph.triggers.keys().filter(|&&id| Some(tracer.graph.nodes[id].module) == module) {
            for trigger in &tracer.graph.block(tracer.config, id).action_triggers {
                let Some((_, item)) = trigger.actions.iter().find(|(action, _)| *action == address.resource) else {
                    continue;
                };
                let (name, reason) = (tracer.graph.name(tracer.config, id), self.why_idle(address, id, trigger));
                let message = format!("`{address}` is not invoked by `{name}` because {reason}");
                chains.push(tracer.single(Some(item.span), End::Written, message));
            }
        }
        chains.truncate(MOST_CHAINS);
        chains
    }

    /// `trigger` belongs to the resource `id`.
    fn why_idle(&self, address: &ResourceInstance, id: NodeId, trigger: &ActionTrigger) -> String {
        let (tracer, resource) = (self.tracer, &self.tracer.graph.block(self.tracer.config, id).address);
        let meets_event = |action: Action| trigger.events.iter().any(|&event| action.meets(event));
        let is_met = tracer.planner.plan.changes.iter().any(|change| {
            change.address.resource == *resource
                && change.address.module == address.module
                && meets_event(change.action)
        });
        let has_key = tracer.node_of(address).is_some_and(|id| tracer.repetition(id).is_keyed());
        match (trigger.condition.is_some(), has_key) {
            _ if tracer.has_failed(id) => "an error keeps that resource from being planned".to_owned(),
            _ if !is_met => {
                let events: Vec<_> = trigger.events.iter().map(|event| format!("`{}`", event.keyword())).collect();
                format!("its trigger has only {}, and the plan has no such change for it", words::list(&events))
            }
            (true, false) => "the `condition` of its trigger is not true".to_owned(),
            (true, true) => "its trigger names another instance, or has a `condition` that is not true".to_owned(),
            (false, true) => "its trigger names another instance".to_owned(),
            (false, false) => "an error keeps its trigger from being planned".to_owned(),
        }
    }
}
