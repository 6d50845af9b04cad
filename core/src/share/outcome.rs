//! What a command or a plan comes to, without its values: enough to tell whether stand-ins have changed it.

use std::collections::{BTreeMap, BTreeSet};

use planpad_language::diagnostic::Severity;
use planpad_planner::plan::{Action, Planner};

use crate::commands::Run;

/// The errors, warnings and actions of one command or plan.
#[derive(Default, PartialEq)]
pub struct Outcome {
    /// Whether each is an error, and its summary.
    problems: BTreeSet<(bool, String)>,
    /// What happens to each resource instance and output.
    actions: BTreeMap<String, Vec<Action>>,
}

impl Outcome {
    /// Of a command that has ended.
    pub fn of_command(run: &Run) -> Outcome {
        let reported = run.diagnostics.iter().filter(|found| found.severity != Severity::Advice && !found.is_echo);
        let problems = reported.map(|found| (found.is_error(), found.summary.to_string())).collect();
        let mut outcome = Outcome { problems, ..Outcome::default() };
        for event in run.events.iter().flatten() {
            outcome.add(event.address.clone(), event.action);
        }
        outcome
    }

    /// Of a plan, which `planner` holds as far as it got.
    pub fn of_plan(run: &Run, planner: Option<&Planner>) -> Outcome {
        let mut outcome = Outcome::of_command(run);
        if let Some(Planner { plan, .. }) = planner {
            plan.changes.iter().for_each(|change| outcome.add(change.address.to_string(), change.action));
            plan.outputs.iter().for_each(|output| outcome.add(format!("output.{}", output.name), output.action));
        }
        outcome
    }

    /// Whether it has an error.
    pub fn has_failed(&self) -> bool {
        self.problems.iter().any(|(is_error, _)| *is_error)
    }

    /// The chief way in which `shared` differs from this, as the end of a sentence.
    pub fn difference(&self, shared: &Outcome) -> Option<String> {
        let noun = |is_error: bool| if is_error { "error" } else { "warning" };
        if let Some((is_error, code)) = shared.problems.difference(&self.problems).last() {
            return Some(format!("gives the {} \"{code}\"", noun(*is_error)));
        }
        if let Some((is_error, code)) = self.problems.difference(&shared.problems).last() {
            return Some(format!("no longer gives the {} \"{code}\"", noun(*is_error)));
        }
        let mut addresses = shared.actions.keys().chain(self.actions.keys());
        let address = addresses.find(|address| self.actions.get(*address) != shared.actions.get(*address))?;
        let verb = match shared.actions.get(address).map_or(&[][..], Vec::as_slice) {
            [] | [Action::NoOp] => "no longer changes",
            [Action::Read] => "reads",
            [Action::Create] => "creates",
            [Action::Update] => "updates",
            [Action::Forget] => "forgets",
            [Action::Delete] => "destroys",
            _ => "replaces",
        };
        Some(format!("{verb} `{address}`"))
    }

    fn add(&mut self, address: String, action: Action) {
        if action != Action::NoOp {
            self.actions.entry(address).or_default().push(action);
        }
    }
}
