//! A walk that takes resources as the state has them, for the console and for commands that plan nothing.

use std::collections::BTreeMap;

use planpad_language::address::{ConfigResource, InstanceKey, ModuleInstance};
use planpad_language::state::{Object, State};

use super::{Walk, gather};
use crate::graph::{Kind, NodeId};

impl Walk {
    /// Visits the nodes that `is_wanted`. A resource with nothing in the state is unknown.
    pub fn run_on_state(&mut self, state: &State, is_wanted: impl Fn(NodeId) -> bool) {
        let program = self.program.clone();
        let mut stored: BTreeMap<(ConfigResource, &ModuleInstance), Vec<(&InstanceKey, &Object)>> = BTreeMap::new();
        for (address, instance) in &state.instances {
            let Some(object) = &instance.current else { continue };
            stored.entry((address.config_resource(), &address.module)).or_default().push((&address.key, object));
        }
        for &id in program.graph.order.iter().filter(|&&id| is_wanted(id)) {
            if !self.is_ready(id) {
                continue;
            }
            if program.graph.nodes[id].kind != Kind::Resource {
                self.visit(id);
                continue;
            }
            for frame in self.frames_for(id) {
                let module = self.frames[frame].address.clone();
                let block = program.graph.config_resource(&program.config, id);
                let Some(objects) = stored.get(&(block, &module)) else { continue };
                // The instances are those of the state. `count` and `for_each` are not evaluated, and only decide the
                // value's shape.
                let values = objects.iter().map(|&(key, object)| (key.clone(), self.stored_value(id, object)));
                let repetition = &program.graph.block(&program.config, id).repetition;
                let whole = gather(repetition, values.collect(), || self.unplanned(id));
                self.set(frame, id, whole);
            }
            self.finish(id);
        }
    }
}
