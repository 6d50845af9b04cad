//! Terraform's actions in an apply: their place among the operations, and their runs.

use std::collections::BTreeMap;

use planpad_language::address::Mode;
use planpad_language::diagnostic::Diagnostic;
use planpad_language::ids::Id;
use planpad_language::provider::Target;

use super::schedule::Task;
use super::{Applier, Operation, Outcome, Schedule};
use crate::graph::{Edge, NodeId};
use crate::plan::{Action, Invocation, Planner};
use crate::walk::problem_in;

impl Schedule {
    /// Adds a task for each invocation that a change triggers. `done` has the task that ends each resource.
    ///
    /// Terraform runs one item of a trigger for all instances of the resource, and then the next item. Nothing waits
    /// for an action after a change, so what depends on the resource may go first.
    pub(super) fn add_invocations(&mut self, planner: &Planner, done: &BTreeMap<NodeId, usize>) {
        let (graph, config) = (&planner.walk.program.graph, &planner.walk.program.config);
        if graph.triggers.is_empty() {
            return;
        }
        let awaited = |edges: &[Edge]| -> Vec<usize> {
            edges.iter().map(|edge| done.get(&edge.to).copied().unwrap_or(edge.to.index())).collect()
        };
        let mut operations: BTreeMap<NodeId, Vec<usize>> = BTreeMap::new();
        for (task, kind) in self.tasks.iter().enumerate() {
            let (Task::Make(at) | Task::Remove(at)) = *kind else { continue };
            let change = &planner.plan.changes[at];
            let id = graph.find_resource(config, &change.address.config_resource());
            if let Some(id) = id.filter(|_| !matches!(change.action, Action::NoOp | Action::Delete | Action::Forget)) {
                operations.entry(id).or_default().push(task);
            }
        }
        let mut turns: BTreeMap<NodeId, BTreeMap<_, Vec<usize>>> = BTreeMap::new();
        for (at, invocation) in planner.plan.invocations.iter().enumerate() {
            let Some(firing) = &invocation.trigger else { continue };
            let Some(id) = graph.find_resource(config, &firing.resource.config_resource()) else { continue };
            turns.entry(id).or_default().entry(firing.turn()).or_default().push(at);
        }
        for (id, needs) in &graph.triggers {
            let Some(operations) = operations.get(id) else { continue };
            // Two chains of joins, which grow by a link for each turn: the resource's operations wait for the end of
            // the first, and the second starts when they are done.
            let mut before = self.add(Task::Join, awaited(&needs.before));
            self.needs[id.index()].push(before);
            let mut after = self.add(Task::Join, [awaited(&needs.after), vec![done[id]]].concat());
            for ((is_after, ..), invocations) in turns.remove(id).unwrap_or_default() {
                let last = if is_after { &mut after } else { &mut before };
                let tasks = invocations.into_iter().map(|at| self.add(Task::Invoke(at), vec![*last])).collect();
                *last = self.add(Task::Join, tasks);
            }
            operations.iter().for_each(|&task| self.needs[task].push(before));
        }
    }
}

impl Applier<'_> {
    /// Runs what `-invoke` asks for. Its arguments were known in the plan.
    pub(super) fn invoke_requested(&mut self) -> Vec<Operation> {
        let invocations = &self.planner.plan.invocations;
        let run = |(at, invocation)| {
            let outcome = if self.perform(Task::Invoke(at)) { Outcome::Done } else { Outcome::Failed };
            Operation::of_invocation(invocation, outcome)
        };
        invocations.iter().enumerate().map(run).collect()
    }

    /// Runs the invocation at position `at` of the plan.
    pub(super) fn invoke(&mut self, at: usize, diagnostics: &mut Vec<Diagnostic>) -> Option<()> {
        let Invocation { change, trigger, provider_config } = &self.planner.plan.invocations[at];
        let (program, address) = (self.walk.program.clone(), &change.address);
        let id = program.graph.find_resource(&program.config, &address.config_resource())?;
        let mut config = change.after.clone();
        // The plan lacked some values, so the arguments are evaluated again now that earlier changes have given them.
        if !config.is_wholly_known() {
            self.publish();
            let frame = self.walk.find_frame(&address.module)?;
            let each = self.find(id, frame, &address.key)?.0.clone();
            config = self.walk.arguments(id, frame, &each, diagnostics)?;
        }
        self.started = Some(Action::Invoke);
        let provider = program.graph.binding(id).provider.as_ref()?;
        let target = Target { type_name: &address.resource.type_name, provider_config };
        let reply = provider.query(target, Mode::Action, &mut self.remote.world, &config.unmarked_deep());
        let span = trigger.as_ref().map_or(program.graph.header(&program.config, id), |firing| firing.span);
        diagnostics.extend(reply.problems.into_iter().map(|problem| problem_in(problem, None, Some(span))));
        Some(())
    }
}

impl Operation {
    /// The operation that runs `invocation`.
    pub(super) fn of_invocation(invocation: &Invocation, outcome: Outcome) -> Operation {
        let (address, trigger) = (invocation.change.address.clone(), invocation.trigger.clone());
        Operation { address, action: Action::Invoke, outcome, waits_for: Vec::new(), trigger }
    }
}
