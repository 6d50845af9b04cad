//! Preconditions, postconditions, `check` assertions and variable validation.

use planpad_language::address::InstanceKey;
use planpad_language::config::{Condition, Variable};
use planpad_language::diagnostic::{Code, Diagnostic, Label, Severity, has_errors};
use planpad_language::dialect::Switch;
use planpad_language::eval::{self, Name, Scope, each_name, mention, with_cause};
use planpad_language::limits::cost;
use planpad_language::source::Span;
use planpad_language::state::CheckStatus;
use planpad_language::syntax::Expr;
use planpad_language::value::{Type, Value, convert};

use super::{At, Each, FrameId, Stage, Walk};
use crate::graph::NodeId;

/// The kind of a condition, which decides the error that it fails with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    Precondition,
    Postcondition,
    OutputPrecondition,
    Assertion,
}

/// A failed condition shows the values of at most this many references.
const OPERANDS_SHOWN: usize = 4;

const NO_MESSAGE: &str = "The condition is false, and its error message cannot be shown.";

impl Walk {
    /// Evaluates and records the conditions of one instance of `id`. `self_value` is the value of `self`.
    pub fn check_conditions(
        &mut self,
        (id, frame, each): (NodeId, FrameId, &Each),
        rule: Rule,
        conditions: &[Condition],
        self_value: Option<&Value>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        // An instance with no object is unknown as a whole, and has no parts to warn of.
        let marked = |value: &Value| match value.is_known() && !conditions.is_empty() {
            true => self.instance_with_deprecated_parts(id, value),
            false => value.clone(),
        };
        let self_value = self_value.map(marked);
        for condition in conditions {
            let check = (rule == Rule::Assertion).then(|| self.program.graph.nodes[id].index);
            let at = At {
                self_object: self_value.as_ref().map(|value| (id, value)),
                check,
                ..self.at(frame).for_instance(each)
            };
            // A `check` block never stops a plan or an apply.
            let severity = if rule == Rule::Assertion { Severity::Warning } else { self.condition_severity };
            let (status, message) = at.condition(rule, condition, severity, diagnostics);
            self.checks.record(id, frame, &each.key, status, message);
        }
    }

    /// Evaluates the assertions of the `check` block `id`. It has no value, since nothing can refer to it.
    pub(super) fn check_block(
        &mut self,
        id: NodeId,
        frame: FrameId,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Value> {
        let program = self.program.clone();
        let node = &program.graph.nodes[id];
        let asserts = &program.config.modules[node.module].module.checks[node.index].asserts;
        match self.stage {
            Stage::Console => {}
            Stage::Validate => {
                let at = At { check: Some(node.index), ..self.at(frame) };
                for assert in asserts {
                    at.echo_bad_references(
                        &[&assert.condition, &assert.error_message],
                        &[&assert.error_message],
                        diagnostics,
                    );
                    // The condition is not evaluated here. Only its references are checked.
                    each_name(&assert.condition, &mut |name| at.check(name, diagnostics));
                    at.error_message(&assert.error_message, Severity::Warning, diagnostics);
                }
            }
            // Its data source failed, so there is nothing to assert on.
            _ if self.checks.status(id, frame) >= Some(CheckStatus::Fail) => {}
            _ => self.check_conditions((id, frame, &Each::default()), Rule::Assertion, asserts, None, diagnostics),
        }
        None
    }

    /// `given` is where the value is written, if anywhere.
    pub(super) fn validate_variable(
        &mut self,
        id: NodeId,
        frame: FrameId,
        (variable, value): (&Variable, &Value),
        given: Option<Span>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        // OpenTofu points at a module call's argument, but never into a variables file.
        let cx = self.program.cx.clone();
        let place = || {
            given
                .filter(|given| frame != FrameId::ROOT || cx.meets(Switch::ValueErrorsAtValue, *given))
                .unwrap_or(variable.header)
        };
        for validation in &variable.validations {
            // The variable has no slot value until it has passed, so its conditions get the value from here.
            let at = At { variable: Some((id, value)), ..self.at(frame) };
            let message = at.validation_message(&validation.error_message, diagnostics);
            let status = at.verdict(&validation.condition, Code::InvalidVariableValidationResult, diagnostics).0;
            let mut text = None;
            match message {
                _ if status != CheckStatus::Fail => {}
                Some(message) if !message.is_known() => {
                    let error = Diagnostic::error(validation.error_message.span, Code::InvalidErrorMessage)
                        .detail("The condition is false, and its message is not known until apply.");
                    // Validation has unknowns for all variables, so there the plan may yet know the message.
                    diagnostics.extend(
                        (self.stage != Stage::Validate)
                            .then(|| with_cause(&self.program.cx, error, message.unknown_cause())),
                    );
                }
                None if cx.meets(Switch::TerraformSummaries, validation.error_message.span) => diagnostics.push(
                    Diagnostic::error(validation.error_message.span, Code::InvalidErrorMessage).detail(NO_MESSAGE),
                ),
                message => {
                    let place = place();
                    let message = message.filter(|message| !message.is_null());
                    text = message.and_then(|message| {
                        at.message_text(&message, validation.error_message.span, Severity::Error, diagnostics)
                    });
                    let mut error = Diagnostic::error(place, Code::InvalidValueForVariable)
                        .detail(text.as_deref().unwrap_or(NO_MESSAGE))
                        .label(validation.condition.span, "this condition is false");
                    if let Some(given) = given.filter(|given| *given != place) {
                        error = error.label(given, "the value is given here");
                    }
                    diagnostics.push(with_operands(&self.program.cx, &at, error, &validation.condition));
                }
            }
            self.checks.record(id, frame, &InstanceKey::None, status, text);
        }
    }
}

impl At<'_> {
    fn condition(
        &self,
        rule: Rule,
        condition: &Condition,
        severity: Severity,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> (CheckStatus, Option<String>) {
        let start = diagnostics.len();
        if self.unchecked {
            let both: [&Expr; 2] = [&condition.condition, &condition.error_message];
            self.echo_bad_references(&both, &both, diagnostics);
        }
        // The message comes first and always, so a mistake in it shows even while the condition holds.
        let message = self.error_message(&condition.error_message, Severity::Warning, diagnostics);
        let message_failed = has_errors(&diagnostics[start..]);
        let (status, value) = self.verdict(&condition.condition, Code::InvalidConditionResult, diagnostics);
        let failed = match rule {
            Rule::Precondition => Code::ResourcePreconditionFailed,
            Rule::Postcondition => Code::ResourcePostconditionFailed,
            Rule::OutputPrecondition => Code::ModuleOutputValuePreconditionFailed,
            Rule::Assertion => Code::CheckBlockAssertionFailed,
        };
        let span = condition.condition.span;
        match status {
            // A faulty message makes the whole check an error, even if its condition holds.
            _ if message_failed => return (CheckStatus::Error, None),
            // Only a `check` block says that it is undecided. Other conditions wait silently for the apply.
            CheckStatus::Unknown if rule == Rule::Assertion => {
                let warning = Diagnostic::warning(span, Code::CheckBlockAssertionKnownAfterApply)
                    .detail("This will be checked during apply.");
                diagnostics.push(with_cause(&self.walk.program.cx, warning, value.unknown_cause()));
            }
            CheckStatus::Fail => {
                let mut failure = Diagnostic::error(span, failed).detail(message.as_deref().unwrap_or(NO_MESSAGE));
                failure.severity = severity;
                diagnostics.push(with_operands(&self.walk.program.cx, self, failure, &condition.condition));
            }
            _ => {}
        }
        (status, message.filter(|_| status == CheckStatus::Fail))
    }

    fn verdict(&self, condition: &Expr, code: Code, diagnostics: &mut Vec<Diagnostic>) -> (CheckStatus, Value) {
        let start = diagnostics.len();
        let value = self.value(condition, diagnostics);
        let status = match convert(&value, &Type::Bool).ok().and_then(|value| value.as_bool()) {
            _ if has_errors(&diagnostics[start..]) => CheckStatus::Error,
            _ if !value.is_known() => CheckStatus::Unknown,
            Some(true) => CheckStatus::Pass,
            Some(false) => CheckStatus::Fail,
            None => {
                diagnostics.push(
                    Diagnostic::error(condition.span, code)
                        .detail(format!("A condition must be true or false, and this is {}.", mention(&value))),
                );
                CheckStatus::Error
            }
        };
        (status, value)
    }

    /// Evaluated whether or not the condition holds, so a faulty message is always reported.
    fn error_message(&self, expr: &Expr, on_secret: Severity, diagnostics: &mut Vec<Diagnostic>) -> Option<String> {
        let start = diagnostics.len();
        let value = self.value(expr, diagnostics);
        if has_errors(&diagnostics[start..]) {
            None
        } else {
            self.message_text(&value, expr.span, on_secret, diagnostics)
        }
    }

    /// The text of an `error_message`. `None` if it is unknown, empty, not a string, or a secret, which is reported
    /// with the severity `on_secret`.
    pub fn message_text(
        &self,
        value: &Value,
        span: Span,
        on_secret: Severity,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<String> {
        let Some(text) = convert(value, &Type::String).ok().filter(|text| !text.is_null()) else {
            diagnostics.push(
                Diagnostic::error(span, Code::InvalidErrorMessage)
                    .detail(format!("A message must be a string, and this is {}.", value.describe())),
            );
            return None;
        };
        let shown = text.as_str()?.trim().to_owned();
        let (kind, cause) = match (text.marks().sensitive_cause(), text.marks().ephemeral_cause()) {
            (None, None) => return Some(shown).filter(|shown| !shown.is_empty()),
            (None, cause) => ("ephemeral", cause),
            (cause, _) => ("sensitive", cause),
        };
        let mut refusal = Diagnostic::error(span, Code::ErrorMessageRefersToSecrets.with(&[&kind]))
            .detail(format!("Showing this message would give away a value that is {kind}, so it is not shown."));
        refusal.severity = on_secret;
        diagnostics.push(with_cause(&self.walk.program.cx, refusal, cause));
        None
    }

    /// A validation's message was once plain text, so in JSON one that fails as a template is still read that way.
    fn validation_message(&self, expr: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Option<Value> {
        let mut found = Vec::new();
        let value = self.value(expr, &mut found);
        if !has_errors(&found) {
            diagnostics.append(&mut found);
            return Some(value);
        }
        let mut objections = Vec::new();
        // With no scope, a JSON string is only text. Native syntax fails again, and keeps its first errors.
        let plain = eval::constant(&self.walk.program.cx, expr, &mut objections);
        if has_errors(&objections)
            || plain.as_str().is_none()
            || found.iter().any(|error| error.code.is_about_missing_object())
        {
            diagnostics.append(&mut found);
            return None;
        }
        let warning = Diagnostic::warning(expr.span, Code::ValidationErrorMessageExpressionIsInvalid);
        diagnostics.push(
            warning
                .detail("This fails as a template, so it is taken as plain text.")
                .hint("Write `$${` for a literal `${`."),
        );
        Some(plain)
    }
}

/// Labels the references in a failed condition with their values, and charges for the whole error.
pub fn with_operands(cx: &eval::Context, scope: &dyn Scope, mut error: Diagnostic, condition: &Expr) -> Diagnostic {
    cx.spend(cost::FAILED_CONDITION + error.detail.len());
    let mut seen = Vec::new();
    each_name(condition, &mut |name| {
        let Name::Reference(traversal) = name else { return };
        let text = cx.sources.text(traversal.span());
        // The condition has been evaluated, so whatever is wrong with this reference has been reported.
        let (subject, steps) = scope.resolve(traversal, &mut Vec::new());
        let Ok(value) = steps.iter().try_fold(subject, |value, step| eval::take_step(&value, step)) else { return };
        if value.is_known() && seen.len() < OPERANDS_SHOWN && !seen.contains(&text) {
            error.labels.push(Label { span: traversal.span(), message: format!("`{text}` is {}", mention(&value)) });
            seen.push(text);
        }
    });
    error
}
