//! The graph that an apply follows: the static graph's nodes, and a step for each operation.
//!
//! Removed objects have no expressions, so destroys are ordered by the dependencies that the state records.
//! OpenTofu: internal/tofu/transform_destroy_edge.go, transform_destroy_cbd.go

use std::collections::BTreeMap;

use planpad_language::address::{ConfigResource, InstanceKey, Mode, ModuleInstance, ProviderInstance};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::ids::Id;

use super::needed;
use crate::graph::{Kind, NodeId, components};
use crate::plan::{Action, Change, Planner};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    /// Evaluates a node. For a resource, it only works out the instances.
    Node(NodeId),
    /// Creates, updates or reads for the change at this position of the plan, or only checks its conditions.
    Make(usize),
    /// Destroys or forgets.
    Remove(usize),
    /// Stands for many steps, so that two blocks of `n` instances need `2n` edges and not `n²`.
    Join,
}

pub struct Schedule {
    /// The first are the graph's nodes, at their own positions.
    pub tasks: Vec<Task>,
    pub needs: Vec<Vec<usize>>,
    /// Ties go to destroys, then to managed resources, and then by address.
    pub order: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Make,
    RemoveFirst,
    /// `create_before_destroy`: whatever would wait for this destroy goes before it.
    RemoveLast,
}

/// The steps of one role for one block, between two joins.
struct Group<'p> {
    role: Role,
    provider: &'p ProviderInstance,
    begin: usize,
    end: usize,
}

impl Schedule {
    pub fn new(planner: &Planner) -> Result<Schedule, Diagnostic> {
        // A provider configured from another provider's resource can close a circle, which OpenTofu breaks by not
        // ordering destroys across providers. It looks for that circle before `create_before_destroy` turns edges round.
        Schedule::build(planner, removal_role, true).or_else(|cycle| {
            match Schedule::build(planner, |_, _| Role::RemoveFirst, true) {
                Ok(_) => Err(cycle),
                Err(_) => Schedule::build(planner, removal_role, false),
            }
        })
    }

    /// For each task, whether it is an operation that `-target` drops. OpenTofu narrows the apply to its targets
    /// again, so a target that has dropped out of its graph takes none of its dependencies' changes along.
    pub fn left_out(&self, planner: &Planner) -> Vec<bool> {
        let change = |task: &Task| match task {
            Task::Make(at) | Task::Remove(at) => {
                Some(&planner.plan.changes[*at]).filter(|change| has_work(planner, change))
            }
            _ => None,
        };
        let targets = &planner.options.targets;
        let is_target =
            |change: &Change| targets.is_empty() || targets.iter().any(|target| target.contains(&change.address));
        let (graph, config, is_in_graph) =
            (&planner.walk.program.graph, &planner.walk.program.config, needed::kept(planner));
        let is_wanted = |task: &Task| match *task {
            Task::Node(id) if graph.nodes[id].kind == Kind::Resource => {
                targets.iter().any(|target| target.covers(&graph.config_resource(config, id)))
            }
            _ => change(task).is_some_and(is_target),
        };
        let mut kept: Vec<_> = self.tasks.iter().map(is_wanted).collect();
        for &at in self.order.iter().rev() {
            let is_pruned = matches!(self.tasks[at], Task::Node(id) if !is_in_graph[id]);
            if kept[at] && !is_pruned {
                self.needs[at].iter().for_each(|&other| kept[other] = true);
            }
        }
        self.tasks
            .iter()
            .zip(kept)
            .map(|(task, kept)| !kept && change(task).is_some_and(|change| change.action != Action::NoOp))
            .collect()
    }

    fn build(
        planner: &Planner,
        role_of: fn(&Planner, &Change) -> Role,
        across_providers: bool,
    ) -> Result<Schedule, Diagnostic> {
        let (graph, config) = (&planner.walk.program.graph, &planner.walk.program.config);
        let mut schedule = Schedule {
            tasks: graph.nodes.ids().map(Task::Node).collect(),
            needs: vec![Vec::new(); graph.nodes.len()],
            order: Vec::new(),
        };
        let done: BTreeMap<NodeId, usize> =
            graph.resources().map(|id| (id, schedule.add(Task::Join, vec![id.index()]))).collect();
        let mut made: BTreeMap<(NodeId, &InstanceKey), Vec<usize>> = BTreeMap::new();
        let mut steps = Vec::new();
        for (at, change) in planner.plan.changes.iter().enumerate() {
            let id = graph.find_resource(config, &change.address.config_resource());
            if matches!(change.action, Action::Delete | Action::Forget) || change.action.is_replace() {
                let provider = planner.walk.stored_provider_node(&change.provider);
                let step = schedule.add(Task::Remove(at), provider.into_iter().map(NodeId::index).collect());
                steps.extend((change.action != Action::Forget).then(|| (step, role_of(planner, change), change)));
            }
            if let Some(id) = id.filter(|_| !matches!(change.action, Action::Delete | Action::Forget)) {
                let step = schedule.add(Task::Make(at), vec![id.index()]);
                schedule.needs[done[&id]].push(step);
                made.entry((id, &change.address.key))
                    .or_default()
                    .extend((change.action != Action::NoOp).then_some(step));
                steps.extend(
                    (change.action != Action::NoOp && change.address.resource.mode != Mode::Ephemeral).then_some((
                        step,
                        Role::Make,
                        change,
                    )),
                );
            }
        }
        for (id, node) in graph.nodes.entries() {
            for edge in &node.needs {
                // A constant index waits for that one instance, if it has anything to do.
                match made.get(&(edge.to, &edge.key)).filter(|steps| edge.key != InstanceKey::None && !steps.is_empty())
                {
                    Some(steps) => schedule.needs[id.index()].extend(steps),
                    None => schedule.needs[id.index()].push(done.get(&edge.to).copied().unwrap_or(edge.to.index())),
                }
            }
        }
        schedule.order_removals(planner, &steps, across_providers)?;
        schedule.sort(planner)
    }

    fn add(&mut self, task: Task, needs: Vec<usize>) -> usize {
        self.tasks.push(task);
        self.needs.push(needs);
        self.tasks.len() - 1
    }

    fn order_removals(
        &mut self,
        planner: &Planner,
        steps: &[(usize, Role, &Change)],
        across_providers: bool,
    ) -> Result<(), Diagnostic> {
        if steps.iter().all(|(_, role, _)| *role == Role::Make) {
            return Ok(());
        }
        // Each step is grouped twice: within its module instance, and across all of them.
        let mut groups: BTreeMap<(ConfigResource, Option<&ModuleInstance>), Vec<Group>> = BTreeMap::new();
        for &(step, role, change) in steps {
            for within in [Some(&change.address.module), None] {
                let of_block = groups.entry((change.address.config_resource(), within)).or_default();
                let known = of_block.iter().find(|group| group.role == role).map(|group| (group.begin, group.end));
                let (begin, end) = known.unwrap_or_else(|| {
                    let (begin, end) = (self.add(Task::Join, Vec::new()), self.add(Task::Join, Vec::new()));
                    of_block.push(Group { role, provider: &change.provider, begin, end });
                    (begin, end)
                });
                self.needs[step].push(begin);
                self.needs[end].push(step);
            }
        }
        for same_address in steps.chunk_by(|a, b| a.2.address == b.2.address) {
            let Some(&(make, ..)) = same_address.iter().find(|(_, role, _)| *role == Role::Make) else { continue };
            for &(step, role, _) in same_address {
                match role {
                    Role::RemoveFirst => self.needs[make].push(step),
                    Role::RemoveLast => self.needs[step].push(make),
                    Role::Make => {}
                }
            }
        }
        for &(step, role, change) in steps {
            let stored = planner
                .plan
                .prior
                .instances
                .get(&change.address)
                .and_then(|stored| stored.current.as_ref().or(stored.deposed.values().next()));
            let id = planner
                .walk
                .program
                .graph
                .find_resource(&planner.walk.program.config, &change.address.config_resource());
            let dependencies = match (stored, id) {
                (Some(object), _) => object.dependencies.clone(),
                (None, Some(id)) => planner.walk.dependencies(id)?,
                (None, None) => continue,
            };
            let own = change.address.config_resource();
            for block in dependencies.iter().filter(|block| **block != own) {
                // Another instance of the same module is nothing to wait for.
                let within = (block.module == own.module).then_some(&change.address.module);
                for group in groups.get(&(block.clone(), within)).into_iter().flatten() {
                    match (role, group.role) {
                        (Role::Make, Role::Make) => {}
                        (Role::Make, Role::RemoveFirst) => self.needs[step].push(group.end),
                        (Role::Make, Role::RemoveLast) => self.needs[group.begin].push(step),
                        _ if !across_providers && *group.provider != change.provider => {}
                        (Role::RemoveLast, Role::Make) => self.needs[step].push(group.end),
                        _ => self.needs[group.begin].push(step),
                    }
                }
            }
        }
        Ok(())
    }

    fn sort(mut self, planner: &Planner) -> Result<Schedule, Diagnostic> {
        let changes = &planner.plan.changes;
        let rank = |step: &usize| match self.tasks[*step] {
            Task::Remove(at) if removal_role(planner, &changes[at]) == Role::RemoveFirst => 0,
            Task::Make(at) if changes[at].address.resource.mode == Mode::Managed => 1,
            Task::Remove(_) => 2,
            _ => 3,
        };
        let mut ranked: Vec<_> = (0..self.tasks.len()).collect();
        ranked.sort_by_key(rank);
        // One more node that needs all the others in that order decides the ties.
        let root = self.tasks.len();
        let needs = |step: usize, n: usize| {
            if step == 0 { ranked.get(n) } else { self.needs[step - 1].get(n) }.map(|other| other + 1)
        };
        let found = components(root + 1, needs);
        if let Some(cycle) = found.iter().find(|members| members.len() > 1) {
            let name = |step: &usize| match self.tasks[step - 1] {
                Task::Make(at) => Some(changes[at].address.to_string()),
                Task::Remove(at) => Some(format!("{} (destroy)", changes[at].address)),
                Task::Node(id) if planner.walk.program.graph.nodes[id].kind == Kind::Provider => {
                    Some(planner.walk.program.graph.name(&planner.walk.program.config, id))
                }
                _ => None,
            };
            let names: Vec<_> = cycle.iter().filter_map(name).take(12).collect();
            return Err(Diagnostic::error(None, Code::Cycle.with(&[&names.join(", ")]))
                .detail("These operations wait for each other. Destroys are ordered by the dependencies in the state, and those clash with the new ones.")
                .hint("Apply the change in two steps, or set `create_before_destroy` alike on all of them."));
        }
        self.order = found.into_iter().flatten().filter_map(|step| step.checked_sub(1)).collect();
        Ok(self)
    }
}

fn removal_role(planner: &Planner, change: &Change) -> Role {
    let stored = planner.plan.prior.instances.get(&change.address).and_then(|stored| stored.current.as_ref());
    let creates_first = match change.action {
        Action::CreateThenDelete => true,
        Action::DeleteThenCreate => false,
        _ => change.deposed.is_some() || stored.is_some_and(|object| object.create_before_destroy),
    };
    if creates_first { Role::RemoveLast } else { Role::RemoveFirst }
}

/// An instance that does not change is still visited if it has conditions.
pub(super) fn has_work(planner: &Planner, change: &Change) -> bool {
    let (graph, config) = (&planner.walk.program.graph, &planner.walk.program.config);
    let block = || graph.find_resource(config, &change.address.config_resource()).map(|id| graph.block(config, id));
    change.action != Action::NoOp
        || block().is_some_and(|block| !block.preconditions.is_empty() || !block.postconditions.is_empty())
}
