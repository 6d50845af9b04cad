//! What the `action_trigger` blocks of a resource need: their actions, and whatever their conditions read.

use super::{Edge, Graph, NodeId, PerNode};

/// The needs of all triggers of one resource. A trigger with both kinds of event is in both lists.
#[derive(Default)]
pub struct TriggerNeeds {
    /// Of those that can fire before a change. In an apply the resource waits for these, whether or not any fires.
    pub before: Vec<Edge>,
    pub after: Vec<Edge>,
}

impl TriggerNeeds {
    /// Both lists.
    pub fn all(&self) -> impl Iterator<Item = &Edge> {
        self.before.iter().chain(&self.after)
    }
}

impl Graph {
    /// What `id` waits for in an apply, besides its own needs.
    pub fn before_triggers(&self, id: NodeId) -> &[Edge] {
        self.triggers.get(&id).map_or(&[], |needs| &needs.before)
    }

    /// Whether any resource has a trigger that can fire before a change.
    pub fn has_before_triggers(&self) -> bool {
        self.triggers.values().any(|needs| !needs.before.is_empty())
    }

    /// Extends `set` to everything that its members and their triggers need.
    pub fn add_triggered(&self, set: &mut PerNode<bool>) {
        let mut queue: Vec<_> = self.nodes.ids().filter(|&id| set[id]).collect();
        while let Some(id) = queue.pop() {
            let of_triggers = self.triggers.get(&id).into_iter().flat_map(TriggerNeeds::all);
            for edge in self.nodes[id].needs.iter().chain(of_triggers) {
                if !std::mem::replace(&mut set[edge.to], true) {
                    queue.push(edge.to);
                }
            }
        }
    }
}
