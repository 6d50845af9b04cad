//! Keeps the outcome of each block's conditions, for the plan and the state.

use std::collections::BTreeMap;

use planpad_language::address::InstanceKey;
use planpad_language::ids::Id;
use planpad_language::state::{Check, CheckInstance, CheckStatus, CheckSubject};

use super::{FrameId, Walk};
use crate::graph::{Kind, Node, NodeId};

/// The outcome of the conditions of each instance of each block.
#[derive(Default)]
pub struct Checks {
    /// By each node's position, as far as any has been reached.
    reached: Vec<bool>,
    outcomes: BTreeMap<NodeId, BTreeMap<(FrameId, InstanceKey), Outcome>>,
}

type Outcome = (CheckStatus, Vec<String>);

impl Checks {
    /// From here on, a block with no instances passes.
    pub fn reach(&mut self, id: NodeId) {
        self.reached.resize(self.reached.len().max(id.index() + 1), false);
        self.reached[id.index()] = true;
    }

    /// Adds the result of one condition. An instance gets the worst status of its conditions, and all their messages.
    pub fn record(
        &mut self,
        id: NodeId,
        frame: FrameId,
        key: &InstanceKey,
        status: CheckStatus,
        message: Option<String>,
    ) {
        let instances = self.outcomes.entry(id).or_default();
        let (worst, messages) = instances.entry((frame, key.clone())).or_insert((CheckStatus::Pass, Vec::new()));
        *worst = status.max(*worst);
        messages.extend(message);
    }

    /// The status so far of a block that has no instance keys, such as a `check` block.
    pub(super) fn status(&self, id: NodeId, frame: FrameId) -> Option<CheckStatus> {
        Some(self.outcomes.get(&id)?.get(&(frame, InstanceKey::None))?.0)
    }
}

impl Walk {
    /// One for each block that has conditions.
    pub fn check_results(&self) -> Vec<Check> {
        let (graph, config) = (&self.program.graph, &self.program.config);
        let result = |(id, node): (NodeId, &Node)| {
            let module_node = &config.modules[node.module];
            let (module, at) = (&module_node.module, node.index);
            let subject = match node.kind {
                Kind::Variable if !module.variables[at].validations.is_empty() => {
                    CheckSubject::Variable(module.variables[at].name.name.clone())
                }
                Kind::Output if !module.outputs[at].preconditions.is_empty() => {
                    CheckSubject::Output(module.outputs[at].name.name.clone())
                }
                Kind::Check => CheckSubject::Check(module.checks[at].name.name.clone()),
                Kind::Resource
                    if !module.resources[at].preconditions.is_empty()
                        || !module.resources[at].postconditions.is_empty() =>
                {
                    CheckSubject::Resource(module.resources[at].address.clone())
                }
                _ => return None,
            };
            let outcomes = self.checks.outcomes.get(&id);
            let instances = outcomes.into_iter().flatten().map(|((frame, key), (status, messages))| CheckInstance {
                module: self.frames[*frame].address.clone(),
                key: key.clone(),
                status: *status,
                messages: messages.clone(),
            });
            let instances: Vec<_> = instances.collect();
            // A block with no instances passes, but nothing is known of one that the walk never reached.
            let fallback = if self.checks.reached.get(id.index()) == Some(&true) {
                CheckStatus::Pass
            } else {
                CheckStatus::Unknown
            };
            let status = instances.iter().map(|instance| instance.status).max().unwrap_or(fallback);
            Some(Check { subject, module: module_node.path.clone(), status, instances })
        };
        graph.nodes.entries().filter_map(result).collect()
    }
}
