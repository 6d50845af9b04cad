//! `replace_triggered_by`: fires when its target is updated or replaced, and not when it is created.

use planpad_language::address::{InstanceKey, Reference, ResourceInstance, Subject};
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::dialect::Switch;
use planpad_language::schema::Trust;
use planpad_language::source::Span;
use planpad_language::syntax::{Access, Expr, ExprKind, Step, StepKind, Traversal};
use planpad_language::value::{Path, PathStep, Value};

use super::managed::BlockFacts;
use super::{Action, Change, Instance, Planner};
use crate::walk::check_steps;

/// An element of `replace_triggered_by`, and the change that it found.
pub struct Trigger {
    pub span: Span,
    pub target: ResourceInstance,
    /// Empty where any change to the target counts.
    pub path: Path,
}

/// The instance that changes, and the path into it that was named.
pub(super) type Fired = (ResourceInstance, Path);

impl Planner {
    /// Whether an element of `replace_triggered_by` calls for replacing `instance`. `None` beside an error.
    pub(super) fn is_triggered(
        &mut self,
        instance: Instance,
        facts: &BlockFacts,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<bool> {
        let program = self.walk.program.clone();
        let block = program.graph.block(&program.config, instance.id);
        for expr in &block.replace_triggered_by {
            let traversal = self.with_keys(expr, instance, diagnostics).filter(|_| !has_errors(diagnostics))?;
            let key = (expr.span, instance.frame);
            let known = facts.triggers.borrow().get(&key).cloned();
            let fired = known.map_or_else(|| self.change_named(&traversal, instance), Ok);
            let fired = fired.map_err(|error| diagnostics.push(error)).ok()?;
            // A plain reference reads neither `count` nor `each`, so the other instances will find the same.
            if matches!(expr.kind, ExprKind::Reference(_)) {
                facts.triggers.borrow_mut().insert(key, fired.clone());
            }
            if let Some((target, path)) = fired {
                self.triggers.insert(instance.address.clone(), Trigger { span: expr.span, target, path });
                // The first element that fires is the reason, and the rest are not looked at.
                return Some(true);
            }
        }
        Some(false)
    }

    /// The reference with the values of `count.index` and `each.key` written in.
    fn with_keys(&self, expr: &Expr, instance: Instance, diagnostics: &mut Vec<Diagnostic>) -> Option<Traversal> {
        let ExprKind::Access(source, steps) = &expr.kind else { return expr.as_traversal() };
        let mut traversal = self.with_keys(source, instance, diagnostics)?;
        for step in steps {
            traversal.steps.push(match step {
                Access::Step(step) => step.clone(),
                Access::Index(key, span) => Step {
                    kind: StepKind::Index(
                        self.walk.at(instance.frame).with_each(instance.each).value(key, diagnostics),
                    ),
                    span: *span,
                },
                Access::Splat(..) => return None,
            });
        }
        Some(traversal)
    }

    fn change_named(&self, traversal: &Traversal, instance: Instance) -> Result<Option<Fired>, Diagnostic> {
        let reference = Reference::parse(traversal)?;
        let Subject::Resource(resource) = &reference.subject else { return Ok(None) };
        let program = &self.walk.program;
        if program.graph.target(&program.config, self.walk.frames[instance.frame].module, &reference).is_none() {
            let error = Diagnostic::error(traversal.span(), Code::ReferenceToUndeclaredResource);
            return Err(error.detail(format!("This module has no resource called `{resource}`.")));
        }
        let (key, steps) = reference.split_key();
        let first = ResourceInstance { module: instance.address.module.clone(), resource: resource.clone(), key };
        let is_named = |change: &&Change| {
            change.address.module == first.module
                && change.address.resource == first.resource
                && (reference.rest.is_empty() || change.address.key == first.key)
        };
        // Changes are sorted by address, so those of one resource lie together, from the keyless address on.
        let mut changes =
            self.changes.range((first.clone(), None)..).map(|(_, change)| change).take_while(is_named).peekable();
        if changes.peek().is_none() {
            let error =
                Diagnostic::error(traversal.span(), Code::NoChangeFoundForTrigger.with(&[&first.resource, &first.key]));
            return Err(error.detail("`replace_triggered_by` names an instance that this plan does not have."));
        }
        let path: Option<Vec<_>> = steps.iter().map(path_step).collect();
        let differs = |change: &Change| {
            let Some(path) = path.as_deref() else { return false };
            match (change.before.at_exactly(path), change.after.at_exactly(path)) {
                _ if path.is_empty() => true,
                (Some(before), Some(after)) => !before.same(after),
                (before, after) => before.is_some() || after.is_some() || is_behind_unknown(&change.after, path),
            }
        };
        let mut changes =
            changes.filter(|change| change.action == Action::Update || change.action.is_replace()).peekable();
        if let Some(change) = changes.peek().filter(|change| change.schema.trust != Trust::NoSchema) {
            let mut problems = Vec::new();
            check_steps(&self.walk.program.cx, &change.schema.block, steps, &mut problems);
            if let Some(error) = problems.into_iter().find(Diagnostic::is_error)
                && program.cx.meets(Switch::CheckedTriggerAttributes, error.span)
            {
                return Err(error);
            }
        }
        let found = changes.find(|change| differs(change));
        Ok(found.map(|change| change.address.clone()).zip(path))
    }
}

/// A step of a traversal as a step into a value. `None` for a key that is neither a string nor a whole number.
pub fn path_step(step: &Step) -> Option<PathStep> {
    Some(match &step.kind {
        StepKind::Attribute(name) => PathStep::Attribute(name.clone()),
        StepKind::Index(key) => match InstanceKey::from_value(key)? {
            InstanceKey::Index(at) => PathStep::Index(at),
            _ => PathStep::Key(key.as_shared_str()?.clone()),
        },
    })
}

/// Whether `path` leads into a part of `value` that is unknown as a whole.
pub(super) fn is_behind_unknown(value: &Value, path: &[PathStep]) -> bool {
    (0..path.len()).any(|length| value.at(&path[..length]).is_some_and(|part| !part.is_known()))
}
