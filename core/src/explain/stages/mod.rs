//! How one instance was planned: its prior state, configuration, proposed new state and the provider's plan, in rows.
//!
//! The planner keeps none of these, so the instance is planned once more.

mod table;

use planpad_language::address::Mode;
use planpad_language::schema::Trust;
use planpad_language::source::Range;
use planpad_language::value::{Path, Value};
use planpad_planner::plan::{Action, Change, Instance, PlanMode, Planner, Proposal, Reason};
use planpad_planner::render::object_name;
use serde::Serialize;

use self::table::{Pass, pass};
use super::trace::Tracer;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Stages {
    /// Its block's header.
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<Range>,
    /// A replacement is planned twice.
    passes: Vec<Pass>,
}

/// A resource instance that has stages.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StagedInstance {
    address: String,
    /// The `id` in the graph of the resource that it is an instance of.
    node: String,
}

/// Every resource instance that has stages, changed or not.
pub fn instances(planner: &Planner) -> Vec<StagedInstance> {
    let staged = |change: &Change| StagedInstance {
        address: object_name(change),
        node: change.address.config_resource().to_string(),
    };
    changes(planner).map(staged).collect()
}

/// The stages of the instance at `address`. `None` if the plan has no change for it.
pub fn of(tracer: &Tracer, address: &str) -> Option<Stages> {
    let change = changes(tracer.planner).find(|change| object_name(change) == address)?;
    let header = tracer.node_of(&change.address).map(|id| tracer.graph.block(tracer.config, id).header);
    let plain = || {
        let config = tracer.spot_of(&change.address, Path::new()).and_then(|spot| tracer.written_value(&spot));
        match change.action {
            Action::Read => {
                let summary = "It is not read until apply, so the provider is not asked. The plan takes the configuration, and leaves what is computed unknown.";
                pass(change, summary, [None, config.clone(), Some(change.after.clone()), None, config], &[])
            }
            _ => pass(
                change,
                "Nothing is proposed for an object that goes.",
                [Some(change.before.clone()), None, None, None, None],
                &[],
            ),
        }
    };
    let passes = planned_again(tracer, change).unwrap_or_else(|| vec![plain()]);
    Some(Stages { range: header.map(|header| tracer.cx.sources.range(header)), passes })
}

fn changes(planner: &Planner) -> impl Iterator<Item = &Change> {
    let all = planner.plan.changes.iter().chain(&planner.refused);
    all.filter(|change| change.address.resource.mode == Mode::Managed || planpad_planner::render::is_shown(change))
}

impl Tracer<'_> {
    /// Plans a declared instance of a managed resource once more.
    pub(super) fn proposal(&self, change: &Change) -> Option<Proposal> {
        let (planner, address) = (self.planner, &change.address);
        let is_proposed =
            address.resource.mode == Mode::Managed && !change.after.is_null() && planner.plan.mode == PlanMode::Normal;
        let spot = self.spot_of(address, Path::new()).filter(|_| is_proposed)?;
        let (each, ignored) = (self.each_of(&spot), &mut Vec::new());
        let instance = Instance { id: spot.id, frame: spot.frame, each: &each, address };
        let (_, provider_config) = self.walk.provider_for(spot.id, spot.frame, &each, ignored)?;
        let stored = planner.plan.prior.instances.get(address).and_then(|instance| instance.current.as_ref());
        let at = self.walk.handle(instance, &provider_config);
        self.walk.propose(at, instance, &planner.remote.world, stored, false, ignored)
    }
}

fn planned_again(tracer: &Tracer, change: &Change) -> Option<Vec<Pass>> {
    let (proposal, schema) = (tracer.proposal(change)?, &tracer.graph.binding(tracer.node_of(&change.address)?).schema);
    let stage = |summary: &str, prior: Option<&Value>, wanted: &Value, planned: &Value, forcing: &[Path]| {
        let bare = prior.map_or(Value::null(schema.block.ty().clone()), Value::unmarked_deep);
        let proposed = (schema.trust != Trust::NoSchema).then(|| schema.block.proposed(&bare, &wanted.unmarked_deep()));
        let sides =
            [prior.cloned(), Some(proposal.config.clone()), proposed, Some(planned.clone()), Some(wanted.clone())];
        pass(change, summary, sides, forcing)
    };
    let create = |summary| stage(summary, None, &proposal.config, &change.after, &[]);
    let update =
        |summary| stage(summary, Some(&change.before), &proposal.wanted, &proposal.first_plan, &change.replace_paths);
    Some(match (change.action, change.reason) {
        (Action::Create, _) => vec![create("There is no prior state, so the plan is to create it.")],
        (_, Some(Reason::ReplaceBecauseTainted)) => {
            vec![create("The object is tainted, so it is planned as if there were none, and replaced.")]
        }
        (Action::NoOp, _) => vec![update("The provider's plan equals the prior state, so nothing changes.")],
        (Action::Update, _) => vec![update(
            "The plan differs from the prior state, and nothing forces replacement, so it is updated in place.",
        )],
        (_, reason) => vec![
            update(match reason {
                Some(Reason::ReplaceBecauseCannotUpdate) => {
                    "First it is planned as an update, and the provider says that it cannot make that in place."
                }
                _ => "First it is planned as an update, although it is to be replaced whatever the provider says.",
            }),
            create(
                "Then it is planned again with no prior state, and without `ignore_changes`. The diff shows this plan.",
            ),
        ],
    })
}
