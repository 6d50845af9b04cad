//! Finds the attributes of resources that planned changes draw on. Only drift in these is worth printing.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::triggers::path_step;
use super::{Action, Planner};
use crate::address::{Reference, ResourceInstance, Subject};
use crate::eval::{Name, each_name};
use crate::graph::{Kind, NodeId};
use crate::value::{Path, PathStep};
use crate::walk::FrameId;

/// A declaration in one module instance, or just one argument of a resource.
type Source = (FrameId, NodeId, Option<PathStep>);

impl Planner {
    pub(super) fn relevant_attributes(&self) -> Vec<(ResourceInstance, Path)> {
        let (graph, config) = (&self.walk.program.graph, &self.walk.program.config);
        let blocks = self
            .plan
            .changes
            .chunk_by(|a, b| a.address.resource == b.address.resource && a.address.module == b.address.module);
        let resources =
            blocks.filter(|changes| changes.iter().any(|change| change.action != Action::NoOp)).filter_map(|changes| {
                let address = &changes[0].address;
                Some((
                    self.walk.find_frame(&address.module)?,
                    graph.find_resource(config, &address.config_resource())?,
                    None,
                ))
            });
        let outputs = self.plan.outputs.iter().filter(|output| output.action != Action::NoOp);
        let outputs = outputs.filter_map(|output| {
            Some((0, graph.node(0, Kind::Output, config.modules[0].module.outputs.get_index_of(&output.name)?), None))
        });
        let mut queue: Vec<Source> = resources.chain(outputs).collect();
        let (mut seen, mut found) = (FxHashSet::default(), BTreeSet::new());
        while let Some(source) = queue.pop() {
            if seen.insert(source.clone()) {
                self.each_reference(&source, &mut |frame, reference| {
                    self.follow(frame, reference, &mut queue, &mut found)
                });
            }
        }
        found.into_iter().collect()
    }

    /// Calls `visit` with each reference that the value of `source` is made from, and the frame that it is read in.
    fn each_reference(&self, (frame, id, argument): &Source, visit: &mut dyn FnMut(FrameId, &Reference)) {
        let (graph, config) = (&self.walk.program.graph, &self.walk.program.config);
        let (node, own) = (&graph.nodes[*id], &config.modules[graph.nodes[*id].module]);
        let frame =
            if node.kind == Kind::Variable { self.walk.frames[*frame].parent.unwrap_or(*frame) } else { *frame };
        let mut on_name = |name: Name| {
            if let Name::Reference(traversal) = name {
                Reference::parse(traversal).iter().for_each(|reference| visit(frame, reference));
            }
        };
        match (node.kind, argument) {
            (Kind::Local, _) => each_name(&own.module.locals[node.index].attribute.value, &mut on_name),
            (Kind::Output, _) => each_name(&own.module.outputs[node.index].value, &mut on_name),
            (Kind::Variable, _) => {
                let arguments = own
                    .parent
                    .into_iter()
                    .flat_map(|(parent, call)| &config.modules[parent].module.calls[call].arguments);
                arguments
                    .filter(|given| given.name.name == own.module.variables[node.index].name.name)
                    .for_each(|given| each_name(&given.value, &mut on_name));
            }
            (Kind::Resource, None) => graph.binding(*id).decoder.each_name(&mut on_name),
            (Kind::Resource, Some(step)) => {
                graph
                    .binding(*id)
                    .decoder
                    .argument(std::slice::from_ref(step))
                    .into_iter()
                    .for_each(|given| each_name(&given.value, &mut on_name));
            }
            _ => {}
        }
    }

    fn follow(
        &self,
        frame: FrameId,
        reference: &Reference,
        queue: &mut Vec<Source>,
        found: &mut BTreeSet<(ResourceInstance, Path)>,
    ) {
        let (graph, config) = (&self.walk.program.graph, &self.walk.program.config);
        let own = &self.walk.frames[frame];
        let Some(id) = graph.target(config, own.module, reference) else { return };
        let (key, steps) = reference.split_key();
        match &reference.subject {
            Subject::Resource(resource) => {
                let path: Path = steps.iter().map_while(path_step).collect();
                queue.push((frame, id, path.first().cloned()));
                found.insert((ResourceInstance { module: own.address.clone(), resource: resource.clone(), key }, path));
            }
            Subject::Module(name) => {
                let children = config.modules[own.module]
                    .module
                    .calls
                    .get_index_of(*name)
                    .into_iter()
                    .flat_map(|call| &own.children[call]);
                for &child in
                    children.filter(|&&child| key == Default::default() || self.walk.frames[child].each.key == key)
                {
                    let outputs = graph
                        .nodes_of(self.walk.frames[child].module)
                        .filter(|&other| graph.nodes[other].kind == Kind::Output);
                    queue.extend(
                        outputs
                            .filter(|&other| other == id || graph.nodes[id].kind == Kind::CallEnd)
                            .map(|output| (child, output, None)),
                    );
                }
            }
            _ => queue.push((frame, id, None)),
        }
    }
}
