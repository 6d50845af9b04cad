//! Validation: the walk that finds what is wrong whatever the variables and the state are.
//!
//! It goes on past a failure with unknowns in its place, so that every independent problem is found at once.

use std::rc::Rc;

use super::references::check_steps;
use super::{At, Each, FrameId, Program, Stage, Status, Walk, problem_in};
use crate::address::Mode;
use crate::cause::Origin;
use crate::config::{IgnoreChanges, Provisioner, ResourceBlock};
use crate::diagnostic::{Diagnostic, has_errors};
use crate::eval::{Decoder, with_cause};
use crate::graph::{Kind, NodeId, connection_schema, provisioner_schema};
use crate::schema::{Block, Trust};
use crate::source::Span;
use crate::syntax::{Step, StepKind};
use crate::value::{Marks, Value, show_path};

pub fn validate(program: &Rc<Program>) -> Walk {
    let mut walk = Walk::new(program.clone(), Stage::Validate);
    if let Err(refusal) = charge_for_graph(program) {
        walk.status.fill(Status::Failed);
        walk.diagnostics.push(refusal);
        return walk;
    }
    for &id in &program.graph.order {
        let node = &program.graph.nodes[id];
        match node.kind {
            // Even a broken call has contents to check.
            Kind::Call => walk.visit(id),
            _ if node.broken => {}
            Kind::Resource => walk.validate_resource(id),
            _ => walk.visit(id),
        }
    }
    walk.validate_imports();
    walk
}

/// [`crate::graph::Graph::upstream_resources`] keeps a bit for each pair of a node and a resource.
fn charge_for_graph(program: &Program) -> Result<(), Diagnostic> {
    let graph = &program.graph;
    let Some(last) = graph.resources().last() else { return Ok(()) };
    let rows: usize = graph.nodes.iter().map(|node| 16 + node.needs.len()).sum();
    program.cx.charge((rows / 32).saturating_mul(graph.resources().count() / 64), graph.header(&program.config, last))
}

pub(super) const INFINITY: &str = "This holds an infinite number, as `1 / 0` gives, and a state file cannot.";

impl Walk {
    /// The arguments of one instance of the resource `id`, checked by the engine and then by the provider.
    pub fn arguments(
        &self,
        id: NodeId,
        frame: FrameId,
        each: &Each,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Value> {
        let (graph, config) = (&self.program.graph, &self.program.config);
        let (block, binding) = (graph.block(config, id), graph.binding(id));
        let start = diagnostics.len();
        let value = self.at(frame).for_instance(each).body(&binding.decoder, diagnostics)?;
        self.charge_for_keeping(&value, block.header, diagnostics)?;
        if value.summary().has_infinity && block.address.mode == Mode::Managed && self.stage != super::Stage::Validate {
            let address = self.frames[frame].address.qualify(format_args!("{}{}", block.address, each.key));
            let summary = format!(
                "failed to encode {address} in state: failed to serialize value: cannot serialize infinity as JSON"
            );
            diagnostics.push(Diagnostic::error(block.header, summary).detail(INFINITY));
            return None;
        }
        let value = value.narrowed();
        if block.address.mode != Mode::Ephemeral && binding.schema.trust != Trust::NoSchema {
            self.refuse_ephemeral(&value, &binding.schema.block, &binding.decoder, diagnostics);
        }
        if let Some(provider) = binding.provider.as_ref().filter(|_| !has_errors(&diagnostics[start..])) {
            let problems = provider.validate(block.address.mode, &block.address.type_name, &value.unmarked_deep());
            diagnostics.extend(problems.into_iter().map(|problem| problem_in(problem, Some(&binding.decoder), None)));
        }
        (!has_errors(&diagnostics[start..])).then_some(value)
    }

    /// A value that goes into a plan is walked in full several times over, however much of it is shared, and each
    /// of its lines is indented by its depth.
    pub(super) fn charge_for_keeping(
        &self,
        value: &Value,
        span: Span,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<()> {
        let summary = value.summary();
        let steps = (summary.nodes as usize).saturating_mul(2 + 2 * summary.depth as usize);
        self.program.cx.charge(steps, span).map_err(|error| diagnostics.push(error)).ok()
    }

    /// For the values of the ephemeral resource `id`.
    pub fn ephemeral_mark(&self, id: NodeId) -> Marks {
        let block = self.program.graph.block(&self.program.config, id);
        Marks::ephemeral(
            self.program.cx.causes.origin(Origin::Declared(block.address.to_string().into()), block.header),
        )
    }

    fn refuse_ephemeral(&self, value: &Value, schema: &Block, decoder: &Decoder, diagnostics: &mut Vec<Diagnostic>) {
        for (path, marks) in
            value.marked_paths().into_iter().filter(|(path, marks)| marks.is_ephemeral() && !schema.is_write_only(path))
        {
            let is_attribute = |length: &usize| {
                matches!(path[length - 1], crate::value::PathStep::Attribute(_))
                    && schema.attribute_at(&path[..*length]).is_some()
            };
            let argument = &path[..(1..=path.len()).find(is_attribute).unwrap_or(path.len())];
            let error = Diagnostic::error(decoder.place_of(argument), "Ephemeral value used in non-ephemeral context")
                .detail(format!(
                    "`{}` is saved in the plan and the state, so it cannot take an ephemeral value.",
                    show_path(argument).trim_start_matches('.')
                ))
                .hint("Only a write-only argument can. Its name usually ends in `_wo`.");
            diagnostics.push(with_cause(&self.program.cx, error, marks.ephemeral_cause()));
        }
    }

    fn validate_resource(&mut self, id: NodeId) {
        let program = self.program.clone();
        let (block, binding) = (program.graph.block(&program.config, id), program.graph.binding(id));
        for frame in self.frames_for(id) {
            let mut found = Vec::new();
            self.expand(frame, &block.repetition, block.header, &mut found);
            let each = self.stand_in(&block.repetition);
            self.at(frame).check_depends_on(&block.depends_on, &mut found);
            if binding.config.is_none() && !self.expects_provider(id) {
                found.push(self.no_such_provider(id));
            }
            self.arguments(id, frame, &each, &mut found);
            if binding.schema.trust != Trust::NoSchema {
                check_ignored(block, &binding.schema.block, &mut found);
            }
            let before = self.at(frame).with_each(&each);
            let after = At { own: Some((id, &self.no_value)), ..before };
            for (at, conditions) in [(before, &block.preconditions), (after, &block.postconditions)] {
                for expr in conditions.iter().flat_map(|own| [&own.condition, &own.error_message]) {
                    at.echo_bad_references(&[expr], &[expr], &mut found);
                    at.value(expr, &mut found);
                }
            }
            block.provisioners.iter().for_each(|provisioner| after.provisioner(provisioner, Some(block), &mut found));
            self.report(id, found);
        }
        if self.status[id] == Status::Waiting {
            self.finish(id);
        }
    }

    /// A module validated by itself may list aliases that only a caller would pass.
    fn expects_provider(&self, id: NodeId) -> bool {
        let name = &self.program.graph.block(&self.program.config, id).provider.name;
        let root = &self.program.config.modules[0].module;
        root.required_providers.values().any(|required| required.configuration_aliases.contains(name))
    }
}

impl At<'_> {
    /// Evaluates a provisioner's arguments and its connection, for their errors alone.
    pub fn provisioner(
        &self,
        provisioner: &Provisioner,
        block: Option<&ResourceBlock>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let kind = &provisioner.kind;
        let Some(schema) = provisioner_schema(&kind.name) else {
            let error = Diagnostic::error(kind.span, "Missing required provisioner plugin");
            return diagnostics.push(error.detail("The provisioners are `local-exec`, `remote-exec` and `file`."));
        };
        if let Some(value) = self.body(&Decoder::new(&provisioner.body, &schema), diagnostics) {
            let given =
                |names: &[&str]| names.iter().filter(|name| value.get(name).is_some_and(|own| !own.is_null())).count();
            let summary = match (&*kind.name, given(&["source", "content"]), given(&["inline", "script", "scripts"])) {
                ("file", 0, _) => Some("Must provide one of 'source' or 'content'"),
                ("file", 2, _) => Some("Cannot set both 'source' and 'content'"),
                ("remote-exec", _, 0 | 2..) => Some("Invalid remote-exec provisioner configuration"),
                _ => None,
            };
            let detail = if &*kind.name == "file" {
                "Set exactly one of `source` and `content`."
            } else {
                "Set exactly one of `inline`, `script` and `scripts`."
            };
            diagnostics.extend(summary.map(|summary| Diagnostic::error(provisioner.header, summary).detail(detail)));
        }
        let bodies = block
            .and_then(|block| block.connection.as_ref())
            .into_iter()
            .chain(&provisioner.connection)
            .map(|own| own.body.clone());
        if let Some(body) = bodies.reduce(|base, own| base.overridden_by(&own)) {
            self.body(&Decoder::new(&body, &connection_schema()), diagnostics);
        }
    }
}

fn check_ignored(block: &ResourceBlock, schema: &Block, diagnostics: &mut Vec<Diagnostic>) {
    let IgnoreChanges::Paths(paths) = &block.ignore_changes else { return };
    for (traversal, path) in paths {
        let root = Step { kind: StepKind::Attribute(traversal.root.name.clone()), span: traversal.root.span };
        check_steps(schema, &[std::slice::from_ref(&root), &traversal.steps].concat(), diagnostics);
        if !has_errors(diagnostics)
            && schema.attribute_at(path).is_some_and(|attribute| attribute.computed && !attribute.optional)
        {
            diagnostics.push(
                Diagnostic::warning(block.type_span, "Redundant ignore_changes element")
                    .detail("`ignore_changes` ignores changes to what the configuration sets, and only the provider sets this attribute.")
                    .label(traversal.span(), "this has no effect"),
            );
        }
    }
}
