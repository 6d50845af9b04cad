//! Finds the attributes of resources that planned changes draw on. Only drift in these is worth printing.

use std::collections::BTreeSet;

use planpad_language::address::{InstanceKey, Reference, ResourceInstance, Subject};
use planpad_language::config::ModuleId;
use planpad_language::eval::{Name, each_name};
use planpad_language::value::{Path, PathStep};
use rustc_hash::FxHashSet;

use super::triggers::path_step;
use super::{Action, Change, Planner};
use crate::graph::{Kind, NodeId};
use crate::walk::FrameId;

/// A declaration in one module instance, or just one argument of a resource.
type Source = (FrameId, NodeId, Option<PathStep>);

impl Planner {
    /// Follows references back from each changing resource and output, and collects the resource attributes on the way.
    pub fn relevant_attributes(&self) -> Vec<(ResourceInstance, Path)> {
        let (graph, config) = (&self.walk.program.graph, &self.walk.program.config);
        let same_block =
            |a: &Change, b: &Change| a.address.resource == b.address.resource && a.address.module == b.address.module;
        // The instances of a block share its references, so each block is followed once in each module instance.
        let blocks = self.plan.changes.chunk_by(same_block);
        let changing = blocks.filter(|changes| changes.iter().any(|change| change.action != Action::NoOp));
        let resources = changing.filter_map(|changes| {
            let address = &changes[0].address;
            let frame = self.walk.find_frame(&address.module)?;
            let id = graph.find_resource(config, &address.config_resource())?;
            Some((frame, id, None))
        });
        let outputs = self.plan.outputs.iter().filter(|output| output.action != Action::NoOp);
        let outputs = outputs.filter_map(|output| {
            Some((
                FrameId::ROOT,
                graph.node(ModuleId::ROOT, Kind::Output, config.root().outputs.get_index_of(&output.name)?),
                None,
            ))
        });
        let mut queue: Vec<Source> = resources.chain(outputs).collect();
        let (mut seen, mut found) = (FxHashSet::default(), BTreeSet::new());
        while let Some(source) = queue.pop() {
            let (frame, node) = (source.0, &graph.nodes[source.1]);
            match node.kind {
                _ if !seen.insert(source.clone()) => {}
                Kind::CallEnd => queue.extend(
                    self.walk.frames[frame].children[node.index].iter().flat_map(|&child| self.outputs_of(child)),
                ),
                _ => self.each_reference(&source, &mut |frame, reference| {
                    self.follow(frame, reference, &mut queue, &mut found)
                }),
            }
        }
        found.into_iter().collect()
    }

    /// Calls `visit` with each reference that the value of `source` is made from, and the frame that it is read in.
    fn each_reference(&self, (frame, id, argument): &Source, visit: &mut dyn FnMut(FrameId, &Reference)) {
        let (graph, config) = (&self.walk.program.graph, &self.walk.program.config);
        let (node, module_node) = (&graph.nodes[*id], &config.modules[graph.nodes[*id].module]);
        // A variable's value is written in the call, so it is read in the caller's frame.
        let frame =
            if node.kind == Kind::Variable { self.walk.frames[*frame].parent.unwrap_or(*frame) } else { *frame };
        let mut on_name = |name: Name| {
            if let Name::Reference(traversal) = name {
                Reference::parse(traversal).iter().for_each(|reference| visit(frame, reference));
            }
        };
        match (node.kind, argument) {
            (Kind::Local, _) => each_name(&module_node.module.locals[node.index].attribute.value, &mut on_name),
            (Kind::Output, _) => each_name(&module_node.module.outputs[node.index].value, &mut on_name),
            (Kind::Variable, _) => {
                let name = &module_node.module.variables[node.index].name.name;
                let given = module_node
                    .parent
                    .and_then(|(parent, call)| config.modules[parent].module.calls[call].argument(name));
                given.into_iter().for_each(|given| each_name(&given.value, &mut on_name));
            }
            (Kind::Resource, None) => graph.binding(*id).decoder.each_name(&mut on_name),
            (Kind::Resource, Some(step)) => {
                if let Some(given) = graph.binding(*id).decoder.argument(std::slice::from_ref(step)) {
                    each_name(&given.value, &mut on_name);
                }
            }
            _ => {}
        }
    }

    fn outputs_of(&self, frame: FrameId) -> impl Iterator<Item = Source> {
        let (graph, module) = (&self.walk.program.graph, self.walk.frames[frame].module);
        let outputs = 0..self.walk.program.config.modules[module].module.outputs.len();
        outputs.map(move |at| (frame, graph.node(module, Kind::Output, at), None))
    }

    fn follow(
        &self,
        frame: FrameId,
        reference: &Reference,
        queue: &mut Vec<Source>,
        found: &mut BTreeSet<(ResourceInstance, Path)>,
    ) {
        let (graph, config) = (&self.walk.program.graph, &self.walk.program.config);
        let instance = &self.walk.frames[frame];
        let Some(id) = graph.target(config, instance.module, reference) else { return };
        let (key, steps) = reference.split_key();
        match &reference.subject {
            Subject::Resource(resource) => {
                let path: Path = steps.iter().map_while(path_step).collect();
                // If the attribute is also an argument, whatever that argument is made from is relevant too.
                queue.push((frame, id, path.first().cloned()));
                found.insert((
                    ResourceInstance { module: instance.address.clone(), resource: resource.clone(), key },
                    path,
                ));
            }
            Subject::Module(name) => {
                let Some(call) = config.modules[instance.module].module.calls.get_index_of(*name) else { return };
                let named = self.walk.child_frame(frame, call, &key);
                // With no constant key, the reference may mean any instance of the module.
                let children = if key == InstanceKey::None { &instance.children[call] } else { named.as_slice() };
                match graph.nodes[id].kind {
                    Kind::Output => queue.extend(children.iter().map(|&child| (child, id, None))),
                    Kind::CallEnd if key == InstanceKey::None => queue.push((frame, id, None)),
                    Kind::CallEnd => queue.extend(children.iter().flat_map(|&child| self.outputs_of(child))),
                    _ => {}
                }
            }
            _ => queue.push((frame, id, None)),
        }
    }
}
