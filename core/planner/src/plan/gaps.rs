//! Finds what a plan had to leave out or cannot tell.

use std::collections::BTreeSet;

use planpad_language::address::Mode;
use planpad_language::config::Child;
use planpad_language::order::Inserted;

use super::{Action, Gap, PlanMode, Planner};
use crate::graph::no_schema_advice;

impl Planner {
    /// Lists the plan's gaps, and gives the advice on providers with no schema. The loader has reported missing modules.
    pub(super) fn find_gaps(&mut self) {
        let program = self.walk.program.clone();
        for caller in &program.config.modules {
            let calls = caller.module.calls.keys().zip(&caller.children);
            let missing = calls.filter(|(_, child)| **child == Child::Absent);
            self.plan.gaps.extend(missing.map(|(name, _)| Gap::MissingModule(caller.path.child(name))));
        }

        self.plan.gaps.extend(self.previous.not_upgraded.iter().cloned().map(Gap::NotUpgraded));

        // The graph knows only the providers that the configuration uses.
        let stored: BTreeSet<_> = self.previous.instances.values().map(|instance| &instance.provider.source).inserted();
        for source in stored {
            if !program.graph.unmocked.contains_key(source) && program.registry.find(source).is_none() {
                self.walk.diagnostics.push(no_schema_advice(source, None));
            }
        }

        // What there is to destroy follows from the state alone.
        if !program.graph.unmocked.is_empty() && self.plan.mode != PlanMode::Destroy && self.seems_unchanged() {
            for (source, advice) in &program.graph.unmocked {
                self.plan.gaps.push(Gap::NoSchema(source.clone()));
                self.walk.diagnostics.push(advice.clone().gap());
            }
        }
    }

    fn seems_unchanged(&self) -> bool {
        let plan = &self.plan;
        let mut changes = plan.changes.iter().filter(|change| change.address.resource.mode != Mode::Ephemeral);
        let has_drift_to_save =
            plan.mode == PlanMode::RefreshOnly && (!plan.drift.is_empty() || plan.has_unlisted_drift);
        changes.all(|change| change.action == Action::NoOp && change.moved_from.is_none() && change.importing.is_none())
            && plan.outputs.iter().all(|output| output.action == Action::NoOp)
            && plan.invocations.is_empty()
            && !has_drift_to_save
    }
}
