//! What each resource depends on, as the state records it: everything upstream, in order of name.
//!
//! A chain of `n` resources has `n² / 2` of these, so each one that is handed out is charged for.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use planpad_language::address::{ConfigResource, Mode};
use planpad_language::diagnostic::Diagnostic;
use planpad_language::limits::cost;
use planpad_language::order::Order;
use rustc_hash::FxHashMap;

use super::{Stage, Walk};
use crate::graph::NodeId;

#[derive(Default)]
pub(super) struct Dependencies {
    /// Each resource's place in the order of names, and its address.
    ranked: OnceCell<FxHashMap<NodeId, (usize, ConfigResource)>>,
    of_node: RefCell<FxHashMap<NodeId, Rc<[ConfigResource]>>>,
}

impl Walk {
    /// The dependencies that the state records for the resource `id`. It fails only if the run is out of fuel.
    pub fn dependencies(&self, id: NodeId) -> Result<Rc<[ConfigResource]>, Diagnostic> {
        let (cx, graph) = (&self.program.cx, &self.program.graph);
        let header = graph.header(&self.program.config, id);
        // The cost is known only after the search, so a run that is out of fuel must not start one.
        cx.check_fuel(header)?;
        let find = || {
            let upstream: Vec<_> = match self.stage == Stage::Apply && graph.has_before_triggers() {
                true => graph.upstream_in_apply(id).collect(),
                false => graph.upstream_resources(id).collect(),
            };
            let mut found: Vec<_> = upstream.iter().map(|other| &self.ranked()[other]).collect();
            found.retain(|(_, address)| address.resource.mode != Mode::Action);
            found.order_by_key(|(rank, _)| *rank);
            found.into_iter().map(|(_, address)| address.clone()).collect()
        };
        let found = self.dependencies.of_node.borrow_mut().entry(id).or_insert_with(find).clone();
        let is_saved =
            self.stage == Stage::Apply && graph.block(&self.program.config, id).address.mode == Mode::Managed;
        let rate = cost::DEPENDENCY + if is_saved { cost::SAVING_DEPENDENCY } else { 0 };
        cx.charge(found.len() * rate, header).map(|()| found)
    }

    /// Both lists as one, in order of name.
    pub fn merge_dependencies(&self, stored: &[ConfigResource], declared: &[ConfigResource]) -> Rc<[ConfigResource]> {
        let mut merged = [stored, declared].concat();
        self.program.cx.spend(merged.len() * cost::SORTING);
        merged.sort_by_cached_key(ConfigResource::to_string);
        merged.dedup();
        merged.into()
    }

    /// Names are sorted once here, so that each list of dependencies is sorted by number and not by text.
    fn ranked(&self) -> &FxHashMap<NodeId, (usize, ConfigResource)> {
        let (graph, config) = (&self.program.graph, &self.program.config);
        self.dependencies.ranked.get_or_init(|| {
            let mut all: Vec<_> = graph.resources().map(|id| (id, graph.config_resource(config, id))).collect();
            all.sort_by_cached_key(|(_, address)| address.to_string());
            all.into_iter().enumerate().map(|(rank, (id, address))| (id, (rank, address))).collect()
        })
    }
}
