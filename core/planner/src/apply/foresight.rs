//! Finds the refusals that an apply must meet, from its plan alone.
//!
//! Each change is held against the cloud as the changes before it would leave that. An id that is not known yet is
//! stood in for by a placeholder, so a subnet still finds the VPC that the same plan makes.
//!
//! Invariant: it may miss a refusal, but it reports none that an unknown value could avert.

use std::rc::Rc;

use planpad_language::address::{Mode, ResourceInstance};
use planpad_language::cause::Cause;
use planpad_language::cloud::{CLOUD_FILE, identity};
use planpad_language::diagnostic::Diagnostic;
use planpad_language::provider::{ApplyRequest, Culprit, PLACEHOLDER, Problem, Target, World};
use planpad_language::schema::edit_attributes;
use planpad_language::value::{CauseId, Type, Value};
use rustc_hash::FxHashMap;

use super::schedule::Task;
use crate::plan::{Action, Change, PlanMode, Planner, Refused, offer_missing, owner_in};

/// This runs on every keystroke, so it gives up after looking at this many objects of the cloud.
const OBJECTS_COMPARED: usize = 20_000;

/// Each instance whose change the cloud will refuse, with the error that the apply would give.
pub fn foresee(planner: &Planner) -> Vec<(&ResourceInstance, Diagnostic)> {
    let registry = &planner.walk.program.registry;
    let goes_to_cloud = |change: &Change| {
        is_request(change) && registry.find(&change.provider.source).is_some_and(|provider| provider.is_remote())
    };
    if planner.plan.mode == PlanMode::RefreshOnly || !planner.plan.changes.iter().any(goes_to_cloud) {
        return Vec::new();
    }
    // A cycle is the apply's error to report.
    let Ok(schedule) = planner.schedule() else { return Vec::new() };
    // The rehearsal changes a copy of the cloud, so the plan's own stays as it is.
    let mut world = World::new(Default::default(), 0, String::new());
    world.cloud = planner.remote.world.cloud.clone();
    expect_creations(planner, &mut world);
    let mut rehearsal = Rehearsal { planner, world, ids: FxHashMap::default(), made: Vec::new() };
    let (mut halted, mut found, mut work) = (vec![false; schedule.tasks.len()], Vec::new(), 0);
    for &at in &schedule.order {
        // An apply never reaches what waits for a refused change, so that gets no advice of its own.
        halted[at] = schedule.needs[at].iter().any(|&other| halted[other]);
        let (Task::Make(position) | Task::Remove(position)) = schedule.tasks[at] else { continue };
        let change = &planner.plan.changes[position];
        if halted[at] || !is_request(change) {
            continue;
        }
        let refusal = rehearsal.send(change, matches!(schedule.tasks[at], Task::Remove(_)));
        halted[at] = refusal.is_some();
        found.extend(refusal.map(|refusal| (&change.address, refusal)));
        work += rehearsal.world.cloud.take_work();
        if work > OBJECTS_COMPARED {
            break;
        }
    }
    found
}

/// Tells the cloud of `world` what the plan is going to create.
pub(super) fn expect_creations(planner: &Planner, world: &mut World) {
    let cloud = Rc::make_mut(&mut world.cloud);
    for change in &planner.plan.changes {
        if change.action == Action::Create || change.action.is_replace() {
            cloud.expect(&change.address.resource.type_name, change.after.clone());
        }
    }
}

fn is_request(change: &Change) -> bool {
    change.address.resource.mode == Mode::Managed && !matches!(change.action, Action::NoOp | Action::Forget)
}

struct Rehearsal<'p> {
    planner: &'p Planner,
    world: World,
    /// What stands for each unknown `id` or `arn`, by its cause.
    ids: FxHashMap<u32, Value>,
    made: Vec<(Value, &'p ResourceInstance)>,
}

impl<'p> Rehearsal<'p> {
    /// Plays one half of `change`, and gives its refusal if it has one.
    fn send(&mut self, change: &'p Change, is_delete: bool) -> Option<Diagnostic> {
        let (walk, address) = (&self.planner.walk, &change.address);
        let id = walk.program.graph.find_resource(&walk.program.config, &address.config_resource());
        let provider =
            walk.provider_of(id, &change.provider, &address.resource).filter(|provider| provider.is_remote())?;
        let provider_config = walk.stored_provider(id, &change.provider, address).ok()?;
        let type_name = &address.resource.type_name;

        let null = Value::null(change.schema.block.ty().clone());
        let prior =
            if is_delete || change.action == Action::Update { change.before.unmarked_deep() } else { null.clone() };
        let planned = if is_delete { null } else { with_placeholders(address, &change.after.unmarked_deep()) };
        // An unknown that comes from the id of an object made earlier in the rehearsal gets that object's placeholder.
        let config = edit_attributes(&planned, |_, value| self.ids.get(&self.origin(value)?.0).cloned());
        let request = ApplyRequest { prior: &prior, config: &config, planned: &planned };
        let reply = provider.foresee(Target { type_name, provider_config: &provider_config }, &mut self.world, request);

        let refused = Refused { address, id: id.filter(|_| !is_delete), config: &change.after };
        if let Some(problem) =
            reply.problems.iter().find(|problem| problem.is_error() && self.is_sure(&refused, problem))
        {
            let error = walk.refusal(&refused, problem, self.owner(problem));
            let file = walk.program.cx.sources.find(CLOUD_FILE);
            return Some(offer_missing(error, problem.culprit.as_deref(), file.as_deref()));
        }
        // The change goes through, and later ones must meet the cloud as it leaves it.
        let cloud = Rc::make_mut(&mut self.world.cloud);
        cloud.remove(type_name, &prior);
        let object = reply.value.unwrap_or(planned);
        if object.is_null() {
            return None;
        }
        if prior.is_null() {
            // An id or an ARN that is written out may be that of the new object.
            cloud.doubt(type_name);
        }
        cloud.insert(type_name, object.clone());
        for name in ["id", "arn"] {
            let cause = change.after.get(name).filter(|value| !value.is_known()).and_then(Value::unknown_cause);
            self.ids.extend(cause.map(|cause| cause.0).zip(object.get(name).cloned()));
        }
        self.made.push((object, address));
        None
    }

    /// Where an unknown string came from.
    fn origin(&self, value: &Value) -> Option<CauseId> {
        let cause = value.cause().filter(|_| value.ty() == Type::String)?;
        self.planner.walk.program.cx.causes.history(cause).last().map(|(origin, _)| origin)
    }

    /// An unknown argument is surely the id that it comes from only if it is a plain reference to that.
    fn is_sure(&self, request: &Refused, problem: &Problem) -> bool {
        let program = &self.planner.walk.program;
        let Some((id, path)) = request.id.zip(problem.path.as_deref()) else { return true };
        let Some(cause) = request.config.at(path).filter(|value| !value.is_known()).and_then(Value::unknown_cause)
        else {
            return true;
        };
        let place = program.graph.binding(id).decoder.place_of(path);
        let is_whole = |span: &planpad_language::source::Span| place.contains(*span) && place.end == span.end;
        matches!(&program.cx.causes.chain(cause)[..], [Cause::Hop { span, .. }, Cause::Origin { .. }] if is_whole(span))
    }

    /// The instance whose object stands in the way: one that this plan makes, or else one of the state.
    fn owner(&self, problem: &Problem) -> Option<&'p ResourceInstance> {
        let Culprit::Present { type_name, object, .. } = problem.culprit.as_deref()? else { return None };
        let is_culprit = |(made, address): &&(Value, &ResourceInstance)| {
            address.resource.type_name == *type_name && identity(made) == identity(object)
        };
        self.made
            .iter()
            .find(is_culprit)
            .map(|(_, address)| *address)
            .or_else(|| owner_in(&self.planner.plan.prior, problem))
    }
}

/// `planned` with a text in place of its unknown `id` and `arn`, which differs from that of every other instance.
fn with_placeholders(address: &ResourceInstance, planned: &Value) -> Value {
    let start = format!("{PLACEHOLDER}{address} ").replace('/', " ").replace(':', " ");
    let unknown = ["id", "arn"].into_iter().filter(|name| planned.get(name).is_some_and(|value| !value.is_known()));
    unknown.fold(planned.clone(), |object, name| object.with_attribute(name, Value::string([&start, name].concat())))
}
