//! Validation: the walk that finds what is wrong whatever the variables and the state are.
//!
//! It goes on past a failure with unknowns in its place, so that every independent problem is found at once.

use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::config::{IgnoreChanges, ResourceBlock};
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::dialect::Switch;
use planpad_language::eval::Context;
use planpad_language::schema::{Block, Trust};
use planpad_language::syntax::{Step, StepKind};

use super::deprecation::hush;
use super::fuel::cost_of_graph;
use super::references::check_steps;
use super::repeats::{Readings, Repeats};
use super::{At, FrameId, Program, Stage, Status, Walk};
use crate::graph::{Kind, NodeId};

/// Validates the whole configuration. The result holds the diagnostics, and tells a plan which nodes to leave out.
pub fn validate(program: &Rc<Program>) -> Walk {
    let mut walk = Walk::new(program.clone(), Stage::Validate);
    // Every command validates first, so this is where a graph that is too big to work with is refused.
    if let Some(last) = program.graph.resources().last()
        && let Err(refusal) =
            program.cx.charge(cost_of_graph(&program.graph), program.graph.header(&program.config, last))
    {
        walk.status.fill(Status::Failed);
        walk.diagnostics.push(refusal);
        return walk;
    }
    let mut repeats = Repeats::new(program);
    for &id in &program.graph.order {
        let (node, before) = (&program.graph.nodes[id], Readings::of(&walk));
        match node.kind {
            // Even a broken call has contents to check.
            Kind::Call => walk.visit(id),
            _ if node.broken => continue,
            Kind::Resource => walk.validate_resource(id, &repeats),
            _ => walk.visit(id),
        }
        repeats.note(&walk, id, before);
    }
    walk.constants = Rc::new(repeats.constants);
    walk.validate_imports();
    walk
}

impl Walk {
    fn validate_resource(&mut self, id: NodeId, repeats: &Repeats) {
        let program = self.program.clone();
        let (block, binding) = (program.graph.block(&program.config, id), program.graph.binding(id));
        // That is for the caller to settle, and so can change while the module stays the same.
        let lacks_provider = binding.config.is_none() && !self.expects_provider(id);
        for frame in self.frames_for(id) {
            if lacks_provider || !repeats.skips(&program, id) {
                let before = Readings::of(self);
                let found = self.faults_of_resource(id, frame, lacks_provider);
                self.report(id, found);
                repeats.note_resource(self, id, before);
            }
            let is_typed = block.address.mode != Mode::Ephemeral && binding.schema.trust != Trust::NoSchema;
            if is_typed && !block.repetition.is_keyed() && program.cx.dialect.has(Switch::TypedResourcesInValidate) {
                self.set(frame, id, self.no_value.unknown_as(binding.schema.block.ty().clone()));
            }
            self.expose_deprecated_parts(id, frame);
        }
        self.finish(id);
    }

    fn faults_of_resource(&mut self, id: NodeId, frame: FrameId, lacks_provider: bool) -> Vec<Diagnostic> {
        let program = self.program.clone();
        let (block, binding) = (program.graph.block(&program.config, id), program.graph.binding(id));
        let mut found = Vec::new();
        self.expand(frame, &block.repetition, block.header, &mut found);
        // One instance with unknown keys stands for all, so a block with `count = 0` is checked too.
        let each = self.stand_in(&block.repetition);
        self.at(frame).check_depends_on(&block.depends_on, &mut found);
        if lacks_provider {
            found.push(self.no_such_provider(id));
        }
        let is_list = block.address.mode == Mode::List;
        if !is_list || self.at(frame).with_each(&each).check_list(block, &binding.schema, &mut found) {
            self.arguments(id, frame, &each, &mut found);
        }
        self.check_triggered_actions(id, &mut found);
        if binding.schema.trust != Trust::NoSchema {
            check_ignored(&program.cx, block, &binding.schema.block, &mut found);
        }
        let before_conditions = found.len();
        // A precondition has no `self`. Postconditions and provisioners do.
        let before = self.at(frame).with_each(&each);
        let after = At { self_object: Some((id, &self.no_value)), ..before };
        for (at, conditions) in [(before, &block.preconditions), (after, &block.postconditions)] {
            for expr in conditions.iter().flat_map(|rule| [&rule.condition, &rule.error_message]) {
                at.echo_bad_references(&[expr], &[expr], &mut found);
                at.value(expr, &mut found);
            }
        }
        hush(&mut found, before_conditions);
        block.provisioners.iter().for_each(|provisioner| after.provisioner(provisioner, Some(block), &mut found));
        found
    }

    /// Reports each action that a trigger of the resource `id` names and its module lacks.
    fn check_triggered_actions(&self, id: NodeId, diagnostics: &mut Vec<Diagnostic>) {
        let (graph, config) = (&self.program.graph, &self.program.config);
        let module = &config.modules[graph.nodes[id].module].module;
        let named = graph.block(config, id).action_triggers.iter().flat_map(|trigger| &trigger.actions);
        for (action, expr) in named.filter(|(action, _)| !module.resources.contains_key(action)) {
            let declared = self.program.cx.rationed(module.resources.keys()).filter(|other| other.mode == Mode::Action);
            diagnostics.push(match module.incomplete {
                true => Diagnostic::follow_on(expr.span),
                false => Diagnostic::error(expr.span, Code::ActionTriggerReferencesNonExistentAction)
                    .detail(format!("This module declares no `{action}`."))
                    .suggest(&action.to_string(), expr.span, declared.map(ToString::to_string)),
            });
        }
    }

    /// A module validated by itself may list aliases that only a caller would pass.
    fn expects_provider(&self, id: NodeId) -> bool {
        let name = &self.program.graph.block(&self.program.config, id).provider.name;
        let root = self.program.config.root();
        root.required_providers.values().any(|required| required.configuration_aliases.contains(name))
    }
}

fn check_ignored(cx: &Context, block: &ResourceBlock, schema: &Block, diagnostics: &mut Vec<Diagnostic>) {
    let IgnoreChanges::Paths(paths) = &block.ignore_changes else { return };
    for (traversal, path) in paths {
        let root = Step { kind: StepKind::Attribute(traversal.root.name.clone()), span: traversal.root.span };
        check_steps(cx, schema, &[std::slice::from_ref(&root), &traversal.steps].concat(), diagnostics);
        if !has_errors(diagnostics)
            && schema.attribute_at(path).is_some_and(|attribute| attribute.computed && !attribute.optional)
        {
            diagnostics.push(
                Diagnostic::warning(block.type_span, Code::RedundantIgnoreChangesElement)
                    .detail("`ignore_changes` ignores changes to what the configuration sets, and only the provider sets this attribute.")
                    .label(traversal.span(), "this has no effect"),
            );
        }
    }
}
