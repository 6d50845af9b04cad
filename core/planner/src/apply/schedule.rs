//! The graph that an apply follows: the static graph's nodes, and a task for each operation.
//!
//! Removed objects have no expressions, so destroys are ordered by the dependencies that the state records.
//! OpenTofu: internal/tofu/transform_destroy_edge.go, transform_destroy_cbd.go

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::address::{ConfigResource, InstanceKey, Mode, ModuleInstance, ProviderInstance};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::ids::Id;
use planpad_language::order::Order;
use planpad_language::source::Span;

use super::needed;
use crate::graph::{Kind, NodeId, components};
use crate::plan::{Action, Change, Planner};

/// A longer cycle is told only this far.
const CYCLE_SHOWN: usize = 12;

/// One thing for an apply to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    /// Evaluates a node. For a resource, it only works out the instances.
    Node(NodeId),
    /// Creates, updates or reads for the change at this position of the plan, or only checks its conditions.
    Make(usize),
    /// Destroys or forgets.
    Remove(usize),
    /// Runs the invocation at this position of the plan.
    Invoke(usize),
    /// Stands for many tasks, so that two blocks of `n` instances need `2n` edges and not `n²`.
    Join,
}

/// The tasks of an apply, and what each waits for. Tasks are named by their positions.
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

/// An operation that destroys are ordered against: the position of its task, its role and its change.
type Scheduled<'p> = (usize, Role, &'p Change);

/// The tasks of one role for one block, between two joins.
struct Group<'p> {
    role: Role,
    provider: &'p ProviderInstance,
    begin: usize,
    end: usize,
}

impl Planner {
    /// Orders the finished plan's operations, once. It fails if they wait for each other, or if the run is out of fuel.
    pub fn schedule(&self) -> Result<Rc<Schedule>, Diagnostic> {
        Result::clone(&self.memo.get(|_| true, || Schedule::new(self).map(Rc::new)))
    }
}

impl Schedule {
    fn new(planner: &Planner) -> Result<Schedule, Diagnostic> {
        // A provider configured from another provider's resource can close a circle, which OpenTofu breaks by not
        // ordering destroys across providers. It looks for that circle before `create_before_destroy` turns edges round.
        Schedule::build(planner, removal_role, true).or_else(|cycle| {
            // Without `create_before_destroy` there is no circle, so the edges between providers are not to blame.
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
            Task::Invoke(at) => planner.plan.invocations[at].trigger.as_ref().is_some_and(|firing| {
                targets.is_empty() || targets.iter().any(|target| target.contains(&firing.resource))
            }),
            _ => change(task).is_some_and(is_target),
        };
        let mut kept: Vec<_> = self.tasks.iter().map(is_wanted).collect();
        // A task comes after all that it needs, so one pass from the end reaches every indirect need.
        for &at in self.order.iter().rev() {
            let is_pruned = matches!(self.tasks[at], Task::Node(id) if !is_in_graph[id]);
            if kept[at] && !is_pruned {
                self.needs[at].iter().for_each(|&other| kept[other] = true);
            }
        }
        let has_action = |task: &Task| change(task).is_some_and(|change| change.action != Action::NoOp);
        self.tasks.iter().zip(kept).map(|(task, is_kept)| !is_kept && has_action(task)).collect()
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
        // Whatever refers to a resource waits for one join behind all its instances.
        let done: BTreeMap<NodeId, usize> =
            graph.resources().map(|id| (id, schedule.add(Task::Join, vec![id.index()]))).collect();
        let mut made: BTreeMap<(NodeId, &InstanceKey), Vec<usize>> = BTreeMap::new();
        let mut operations = Vec::new();
        for (at, change) in planner.plan.changes.iter().enumerate() {
            let id = graph.find_resource(config, &change.address.config_resource());
            if matches!(change.action, Action::Delete | Action::Forget) || change.action.is_replace() {
                let provider = planner.walk.stored_provider_node(&change.provider);
                // A destroy evaluates nothing of its block, so here it waits only for its provider's configuration.
                let task = schedule.add(Task::Remove(at), provider.into_iter().map(NodeId::index).collect());
                // Forgetting touches no real object, so it needs no place among the destroys.
                operations.extend((change.action != Action::Forget).then(|| (task, role_of(planner, change), change)));
            }
            if let Some(id) = id.filter(|_| !matches!(change.action, Action::Delete | Action::Forget)) {
                // The block's node has waited for all that the block refers to, and has worked out its instances.
                let task = schedule.add(Task::Make(at), vec![id.index()]);
                schedule.needs[done[&id]].push(task);
                if change.action != Action::NoOp {
                    made.entry((id, &change.address.key)).or_default().push(task);
                    if change.address.resource.mode != Mode::Ephemeral {
                        operations.push((task, Role::Make, change));
                    }
                }
            }
        }
        for (id, node) in graph.nodes.entries() {
            for edge in &node.needs {
                // A constant index waits for that one instance, if it has anything to do.
                match made.get(&(edge.to, &edge.key)).filter(|_| edge.key != InstanceKey::None) {
                    Some(tasks) => schedule.needs[id.index()].extend(tasks),
                    None => schedule.needs[id.index()].push(done.get(&edge.to).copied().unwrap_or(edge.to.index())),
                }
            }
        }
        schedule.add_invocations(planner, &done);
        schedule.order_removals(planner, &operations, across_providers)?;
        schedule.sort(planner)
    }

    pub(super) fn add(&mut self, task: Task, needs: Vec<usize>) -> usize {
        self.tasks.push(task);
        self.needs.push(needs);
        self.tasks.len() - 1
    }

    /// Adds the edges between destroys and the other operations.
    fn order_removals(
        &mut self,
        planner: &Planner,
        operations: &[Scheduled],
        across_providers: bool,
    ) -> Result<(), Diagnostic> {
        if operations.iter().all(|(_, role, _)| *role == Role::Make) {
            return Ok(());
        }
        // Each operation is grouped twice: within its module instance, and across all of them.
        let mut groups: BTreeMap<(ConfigResource, Option<&ModuleInstance>), Vec<Group>> = BTreeMap::new();
        for &(task, role, change) in operations {
            for within in [Some(&change.address.module), None] {
                let of_block = groups.entry((change.address.config_resource(), within)).or_default();
                // With joins on both sides, ordering two blocks takes an edge for each instance, and not for each pair.
                let known = of_block.iter().find(|group| group.role == role).map(|group| (group.begin, group.end));
                let (begin, end) = known.unwrap_or_else(|| {
                    let (begin, end) = (self.add(Task::Join, Vec::new()), self.add(Task::Join, Vec::new()));
                    of_block.push(Group { role, provider: &change.provider, begin, end });
                    (begin, end)
                });
                // To wait for `end` is to wait for the whole group, and whatever `begin` waits for holds it all back.
                self.needs[task].push(begin);
                self.needs[end].push(task);
            }
        }
        // The two halves of a replacement, and any deposed objects at its address.
        for same_address in operations.chunk_by(|(.., a), (.., b)| a.address == b.address) {
            let Some(&(make, ..)) = same_address.iter().find(|(_, role, _)| *role == Role::Make) else { continue };
            for &(task, role, _) in same_address {
                match role {
                    Role::RemoveFirst => self.needs[make].push(task),
                    Role::RemoveLast => self.needs[task].push(make),
                    Role::Make => {}
                }
            }
        }
        for &(task, role, change) in operations {
            let instance = planner.plan.prior.instances.get(&change.address);
            // The stored dependencies count, because a destroy must undo what was built, whatever the configuration
            // says now.
            let stored = instance.and_then(|stored| stored.current.as_ref().or(stored.deposed.values().next()));
            let program = &planner.walk.program;
            let id = program.graph.find_resource(&program.config, &change.address.config_resource());
            // An object that is yet to be created has recorded no dependencies, so those of its block stand in.
            let dependencies = match (stored, id) {
                (Some(object), _) => object.dependencies.clone(),
                (None, Some(id)) => planner.walk.dependencies(id)?,
                (None, None) => continue,
            };
            let its_block = change.address.config_resource();
            for block in dependencies.iter().filter(|block| **block != its_block) {
                // Another instance of the same module is nothing to wait for.
                let within = (block.module == its_block.module).then_some(&change.address.module);
                for group in groups.get(&(block.clone(), within)).into_iter().flatten() {
                    // `task` belongs to an object that depends on the objects of `group`.
                    match (role, group.role) {
                        // The configuration's own edges order these.
                        (Role::Make, Role::Make) => {}
                        // A dependency that is being replaced is destroyed before anything is built on its successor.
                        (Role::Make, Role::RemoveFirst) => self.needs[task].push(group.end),
                        // The old dependency stays until this object has let go of it.
                        (Role::Make, Role::RemoveLast) => self.needs[group.begin].push(task),
                        _ if !across_providers && *group.provider != change.provider => {}
                        // `create_before_destroy` turns this edge round: the old object outlives the change of its
                        // dependency.
                        (Role::RemoveLast, Role::Make) => self.needs[task].push(group.end),
                        // An object is destroyed before what it depends on is destroyed or changed.
                        _ => self.needs[group.begin].push(task),
                    }
                }
            }
        }
        Ok(())
    }

    /// A resource of `cycle` with a trigger that closes it, and the reference that does. Tasks count from 1 there.
    fn trigger_in(&self, planner: &Planner, cycle: &[usize]) -> Option<(NodeId, Option<Span>)> {
        let is_member = |id: NodeId| cycle.contains(&(id.index() + 1));
        let triggers = planner.walk.program.graph.triggers.iter().filter(|(id, _)| is_member(**id));
        let mut edges = triggers.flat_map(|(id, needs)| needs.before.iter().map(move |edge| (*id, edge)));
        edges.find(|(_, edge)| is_member(edge.to)).map(|(id, edge)| (id, edge.span))
    }

    /// Fills in [`Schedule::order`], or reports a cycle.
    fn sort(mut self, planner: &Planner) -> Result<Schedule, Diagnostic> {
        let changes = &planner.plan.changes;
        let rank = |task: &usize| match self.tasks[*task] {
            Task::Remove(at) if removal_role(planner, &changes[at]) == Role::RemoveFirst => 0,
            Task::Make(at) if changes[at].address.resource.mode == Mode::Managed => 1,
            Task::Remove(_) => 2,
            _ => 3,
        };
        let mut ranked: Vec<_> = (0..self.tasks.len()).collect();
        ranked.order_by_key(rank);
        // One more node that needs all the others in that order decides the ties. It is number 0, so the search
        // starts there, and each task has its position plus one.
        let root = self.tasks.len();
        let needs = |task: usize, n: usize| {
            if task == 0 { ranked.get(n) } else { self.needs[task - 1].get(n) }.map(|other| other + 1)
        };
        // Strongly connected components come out with each after those that it needs, so one search gives both the
        // order and any cycle.
        let found = components(root + 1, needs);
        if let Some(cycle) = found.cycles().next() {
            let name = |task: &usize| match self.tasks[task - 1] {
                Task::Make(at) => Some(changes[at].address.to_string()),
                Task::Remove(at) => Some(format!("{} (destroy)", changes[at].address)),
                Task::Node(id) if planner.walk.program.graph.nodes[id].kind == Kind::Provider => {
                    Some(planner.walk.program.graph.name(&planner.walk.program.config, id))
                }
                _ => None,
            };
            let names: Vec<_> = cycle.iter().filter_map(name).take(CYCLE_SHOWN).collect();
            if let Some((id, span)) = self.trigger_in(planner, cycle) {
                let resource = planner.walk.program.graph.name(&planner.walk.program.config, id);
                return Err(Diagnostic::error(span, Code::Cycle.with(&[&names.join(", ")]))
                    .detail(format!(
                        "`{resource}` waits for this trigger, which in turn needs `{resource}` to be applied."
                    ))
                    .hint("Only a trigger with `after_` events can use its own resource, or what depends on that."));
            }
            return Err(Diagnostic::error(None, Code::Cycle.with(&[&names.join(", ")]))
                .detail("These operations wait for each other. Destroys are ordered by the dependencies in the state, and those clash with the new ones.")
                .hint("Apply the change in two steps, or set `create_before_destroy` alike on all of them."));
        }
        self.order = found.order.into_iter().filter_map(|task| task.checked_sub(1)).collect();
        Ok(self)
    }
}

/// An object whose block is gone has only the state to say whether it was `create_before_destroy`.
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
