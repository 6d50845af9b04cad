//! `expect_failures`: sets aside the failures that a run expects, and makes errors of those that it does not.

use planpad_language::address::{InstanceKey, Reference, Resource, Subject};
use planpad_language::config::{Condition, Variable};
use planpad_language::diagnostic::{Code, Diagnostic, Severity};
use planpad_language::dialect::Switch;
use planpad_language::source::Span;
use planpad_language::state::CheckSubject;
use planpad_language::syntax::{StepKind, Traversal};
use planpad_planner::walk::Walk;

/// Something of the root module that has conditions.
pub struct Expected {
    subject: CheckSubject,
    /// Without one, any instance will do.
    key: InstanceKey,
    span: Span,
}

impl Expected {
    /// Reads one item of `expect_failures`, and refuses anything that cannot have a condition.
    pub fn parse(traversal: &Traversal) -> Result<Expected, Diagnostic> {
        let (reference, span) = (Reference::parse(traversal)?, traversal.span());
        let (subject, key) = match (&*traversal.root.name, &reference.subject) {
            ("output", Subject::Resource(named)) => (CheckSubject::Output(named.name.clone()), InstanceKey::None),
            ("check", Subject::Resource(named)) => (CheckSubject::Check(named.name.clone()), InstanceKey::None),
            (_, Subject::Variable(name)) => (CheckSubject::Variable((*name).clone()), InstanceKey::None),
            (_, Subject::Resource(resource)) => (CheckSubject::Resource(resource.clone()), reference.split_key().0),
            _ => {
                return Err(Diagnostic::error(span, Code::InvalidExpectFailuresReference)
                    .detail("Only a variable, an output, a resource or a `check` block of the root module can fail."));
            }
        };
        Ok(Expected { subject, key, span })
    }

    fn covers(&self, subject: &CheckSubject, failure: &Diagnostic) -> bool {
        self.subject == *subject
            && (self.key == InstanceKey::None || failure.address == Some(format!("{subject}{}", self.key)))
    }
}

/// The name in `output.NAME` or `check.NAME`, as `root` says.
pub fn named<'t>(root: &str, traversal: &'t Traversal) -> Option<&'t str> {
    match &traversal.steps.first().filter(|_| &*traversal.root.name == root)?.kind {
        StepKind::Attribute(name) => Some(name),
        StepKind::Index(_) => None,
    }
}

/// For the diagnostics of `walk`, which is the plan of a `plan` run or the apply of an `apply` run.
pub fn sift(expected: &[Expected], walk: &Walk, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut has_failed = vec![false; expected.len()];
    diagnostics.retain_mut(|diagnostic| {
        // A `check` block only warns elsewhere, but it fails a test, even if its result is merely not known yet.
        if is_from_check(diagnostic) {
            diagnostic.severity = Severity::Error;
        }
        let Some(subject) = subject_of(diagnostic, walk).filter(|_| diagnostic.is_error()) else { return true };
        // Where both `a.b` and `a.b[0]` are expected, a failure of that instance counts for the one with the key.
        let covering = (0..expected.len()).filter(|&at| expected[at].covers(&subject, diagnostic));
        let closest = covering.max_by_key(|&at| expected[at].key != InstanceKey::None);
        let Some(at) = closest else { return true };
        has_failed[at] = true;
        false
    });
    let is_met = |expectation: &Expected| {
        let mut all = expected.iter().zip(&has_failed);
        all.any(|(other, failed)| *failed && other.subject == expectation.subject && other.key == expectation.key)
    };
    diagnostics.extend(expected.iter().filter(|expectation| !is_met(expectation)).map(|expectation| {
        Diagnostic::error(expectation.span, Code::MissingExpectedFailure).detail(format!(
            "The run expects a condition of `{}{}` to fail, and none did.",
            expectation.subject, expectation.key
        ))
    }));
    diagnostics
}

/// For the diagnostics of `walk`, which is the plan of an `apply` run. Nothing is expected to fail yet.
pub fn before_apply(expected: &[Expected], walk: &Walk, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    if !planpad_language::diagnostic::has_errors(&diagnostics) {
        diagnostics.retain(|diagnostic| !is_from_check(diagnostic));
        return diagnostics;
    }
    let mut warnings = Vec::new();
    for failure in diagnostics.iter_mut().filter(|diagnostic| diagnostic.is_error()) {
        let subject = subject_of(failure, walk);
        let Some(subject) =
            subject.filter(|subject| expected.iter().any(|expectation| expectation.covers(subject, failure)))
        else {
            continue;
        };
        failure.hints.push("To expect a failure during the plan, set `command = plan` in the run.".to_owned());
        let is_for_any = walk.program.cx.meets(Switch::TestMissingFailureOnlyFails, failure.span);
        if is_for_any || matches!(subject, CheckSubject::Variable(_)) {
            let code = if is_for_any { Code::ExpectedFailureWhilePlanning } else { Code::InvalidVariableInTestFile };
            warnings.push(Diagnostic::warning(None, code).detail(format!(
                "`{subject}` failed as expected, but that stopped the plan, so the run could not apply."
            )));
        }
    }
    diagnostics.append(&mut warnings);
    diagnostics
}

/// Whether it is about an assertion or the data source of a `check` block, in any module.
fn is_from_check(diagnostic: &Diagnostic) -> bool {
    diagnostic.code.is_about_assertion() || diagnostic.from_check
}

/// What in the root module has a condition that `diagnostic` reports as failed.
fn subject_of(diagnostic: &Diagnostic, walk: &Walk) -> Option<CheckSubject> {
    let root = walk.program.config.root();
    let holds = |conditions: &[Condition]| conditions.iter().any(|rule| Some(rule.condition.span) == diagnostic.span);
    let is_at = |resource: &Resource| diagnostic.address == Some(resource.to_string());
    match diagnostic.code {
        Code::InvalidValueForVariable => {
            // Terraform reports it where the value is written.
            let is_at = |variable: &&Variable| {
                let written = walk.program.given.get(&variable.name.name).and_then(|given| given.span);
                diagnostic.span.is_some_and(|span| span == variable.header || Some(span) == written)
            };
            let variable = root.variables.values().find(is_at)?;
            Some(CheckSubject::Variable(variable.name.name.clone()))
        }
        Code::ModuleOutputValuePreconditionFailed => {
            let output = root.outputs.values().find(|output| holds(&output.preconditions))?;
            Some(CheckSubject::Output(output.name.name.clone()))
        }
        Code::ResourcePreconditionFailed | Code::ResourcePostconditionFailed => {
            let resource =
                root.resources.values().find(|block| holds(&block.preconditions) || holds(&block.postconditions))?;
            Some(CheckSubject::Resource(resource.address.clone()))
        }
        code => {
            let at = match code.is_about_assertion() {
                true => root.checks.values().position(|check| holds(&check.asserts)),
                false => root.resources.values().find(|block| block.check.is_some() && is_at(&block.address))?.check,
            };
            Some(CheckSubject::Check(root.checks[at?].name.name.clone()))
        }
    }
}
