//! Questions about everything that a node waits for, however indirectly.

use planpad_language::address::Mode;
use planpad_language::config::Config;
use planpad_language::dialect::Switch;

use super::{Edge, Graph, Kind, Link, NodeId, PerNode, components};

/// For each node, a bit for each resource that it waits for.
pub(super) struct Upstream {
    resources: Vec<NodeId>,
    words: usize,
    bits: Vec<u64>,
}

impl Graph {
    /// Every resource that `id` waits for. These are the dependencies that the state records.
    pub fn upstream_resources(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        self.upstream.get_or_init(|| Upstream::new(self, &self.order, |_| &[])).of(id)
    }

    /// As [`Graph::upstream_resources`], with all that the actions before each change need. Those actions are among them.
    pub fn upstream_in_apply(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let find = || {
            let need = |node: usize, n: usize| {
                let (own, more) = (&self.nodes[NodeId(node)].needs, self.before_triggers(NodeId(node)));
                own.get(n).or_else(|| more.get(n - own.len())).map(|edge| edge.to.0)
            };
            let order: Vec<_> = components(self.nodes.len(), need).order.into_iter().map(NodeId).collect();
            Upstream::new(self, &order, |id| self.before_triggers(id))
        };
        self.upstream_in_apply.get_or_init(find).of(id)
    }

    /// The resources whose changes put off reading the data source or ephemeral resource `id` until apply: those
    /// that it names itself, and those behind a `depends_on`, its modules' included. With a condition, all upstream.
    /// OpenTofu: internal/tofu/transform_reference.go
    pub fn deferring_resources(&self, config: &Config, id: NodeId) -> Vec<NodeId> {
        let block = self.block(config, id);
        if !block.preconditions.is_empty() || !block.postconditions.is_empty() {
            return self.upstream_resources(id).collect();
        }
        let is_resource = |edge: &Edge| self.nodes[edge.to].kind == Kind::Resource;
        // A `depends_on` with no instance key.
        let is_whole = |edge: &&Edge| edge.link == Link::DependsOn && edge.key == Default::default();
        let needs = &self.nodes[id].needs;
        let named = needs.iter().filter(|edge| {
            is_resource(edge) && (self.block(config, edge.to).address.mode == Mode::Managed || is_whole(edge))
        });
        let mut found: Vec<_> = named.map(|edge| edge.to).collect();
        let calls = std::iter::successors(self.call_of(config, self.nodes[id].module), |&call| {
            self.call_of(config, self.nodes[call].module)
        });
        let of_modules = calls.flat_map(|call| &self.nodes[call].needs);
        let counts_instances = config.dialect.has(Switch::InstancesDeferReads);
        let defers = |edge: &&Edge| is_whole(edge) || counts_instances && edge.link == Link::DependsOn;
        for edge in needs.iter().filter(|edge| !is_resource(edge)).chain(of_modules).filter(defers) {
            found.extend(self.upstream_resources(edge.to).chain(is_resource(edge).then_some(edge.to)));
        }
        found
    }

    /// Extends `set` to everything that its members need.
    pub fn add_needed(&self, set: &mut PerNode<bool>) {
        // Backwards, a node comes before all that it needs, so one pass is enough.
        for &id in self.order.iter().rev() {
            if set[id] {
                self.nodes[id].needs.iter().for_each(|edge| set[edge.to] = true);
            }
        }
    }

    /// The nodes that need some member of `set`.
    pub fn needing(&self, set: &PerNode<bool>) -> PerNode<bool> {
        let mut found = self.nodes.same_ids(false);
        for &id in &self.order {
            found[id] = self.nodes[id].needs.iter().any(|edge| set[edge.to] || found[edge.to]);
        }
        found
    }
}

impl Upstream {
    /// `more` gives further needs of a node, and `order` has each node after all of its needs.
    fn new<'g>(graph: &'g Graph, order: &[NodeId], more: impl Fn(NodeId) -> &'g [Edge]) -> Upstream {
        let resources: Vec<_> = graph.resources().collect();
        let words = resources.len().div_ceil(64);
        // A row for each node: the rows of its needs together, and a bit for each need that is itself a resource.
        let mut bits = vec![0; words * graph.nodes.len()];
        for &id in order {
            for edge in graph.nodes[id].needs.iter().chain(more(id)) {
                for word in 0..words {
                    bits[id.0 * words + word] |= bits[edge.to.0 * words + word];
                }
                if let Ok(bit) = resources.binary_search(&edge.to) {
                    bits[id.0 * words + bit / 64] |= 1 << (bit % 64);
                }
            }
        }
        Upstream { resources, words, bits }
    }

    fn of(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let row = &self.bits[id.0 * self.words..][..self.words];
        let words = row.iter().enumerate().filter(|(_, word)| **word != 0);
        words.flat_map(move |(at, word)| {
            let set_bits = (0..64).filter(move |bit| word >> bit & 1 == 1);
            set_bits.map(move |bit| self.resources[at * 64 + bit])
        })
    }
}
