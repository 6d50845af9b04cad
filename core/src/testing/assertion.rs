//! A run's `assert` blocks. They stand in the root module, and can also read its outputs and the test's variables.

use planpad_language::address::{Reference, Subject};
use planpad_language::config::{self, Condition, Module, ModuleId};
use planpad_language::diagnostic::{Code, Diagnostic, Severity, has_errors};
use planpad_language::dialect::Switch;
use planpad_language::eval::{self, Name, Phase, Scope, mention, with_cause};
use planpad_language::functions::Function;
use planpad_language::syntax::{Ident, Step, Traversal};
use planpad_language::value::{Marks, Type, Value, convert};
use planpad_planner::graph::{Kind, NodeId};
use planpad_planner::walk::{FrameId, Stage, Walk, with_operands};

use super::Status;
use super::expected::named;
use super::file_scope::FileScope;
use super::overrides::Values;
use super::variables::failed;

/// The scope of a run's assertions: the finished walk, and the test's variables.
pub struct Results<'w> {
    pub walk: &'w Walk,
    pub variables: &'w Values,
    /// What the run did not plan, where the dialect keeps assertions from reading that in the state.
    pub left_out: &'w [NodeId],
    /// The test file's variables and runs, where the dialect lets assertions read them.
    pub file: Option<&'w FileScope>,
}

/// The references in a condition and in its message.
pub fn references(assert: &Condition) -> Vec<&Traversal> {
    [&assert.condition, &assert.error_message].into_iter().flat_map(|expr| config::references(expr)).collect()
}

impl Results<'_> {
    /// Evaluates one assertion, and reports it unless it passes.
    pub fn judge(&self, assert: &Condition, diagnostics: &mut Vec<Diagnostic>) -> Status {
        let (cx, start, span) = (&self.walk.program.cx, diagnostics.len(), assert.condition.span);
        if !self.check_resources(assert, diagnostics) {
            return Status::Error;
        }
        let message = eval::evaluate(cx, self, &assert.error_message, diagnostics);
        let message = (!has_errors(&diagnostics[start..])).then(|| {
            self.walk.at(FrameId::ROOT).message_text(
                &message,
                assert.error_message.span,
                Severity::Warning,
                diagnostics,
            )
        });
        let value = eval::evaluate(cx, self, &assert.condition, diagnostics);
        let marks =
            if cx.dialect.has(Switch::DeprecatedValuesInValidate) { Marks::default() } else { value.deep_marks() };
        diagnostics.extend(marks.deprecations().iter().map(|deprecation| {
            Diagnostic::warning(span, Code::ValueDerivedFromDeprecatedSource)
                .detail(format!("This uses `{}`, whose author says: {}", deprecation.address, deprecation.message))
        }));
        let (status, error) = match convert(&value, &Type::Bool).ok().and_then(|value| value.as_bool()) {
            _ if has_errors(&diagnostics[start..]) => return Status::Error,
            Some(true) => return Status::Pass,
            Some(false) => {
                let error =
                    Diagnostic::error(span, Code::TestAssertionFailed).detail(message.flatten().unwrap_or_default());
                (Status::Fail, with_operands(cx, self, error, &assert.condition))
            }
            None if value.is_known() => {
                let detail = format!("A condition must be true or false, and this is {}.", mention(&value));
                (Status::Error, Diagnostic::error(span, Code::InvalidConditionRun).detail(detail))
            }
            None => {
                let is_strict = cx.meets(Switch::TestAssertionsNeedPlannedValues, span);
                let error = Diagnostic::error(
                    span,
                    if is_strict { Code::UnknownConditionValue } else { Code::UnknownConditionRun },
                )
                .detail("This rests on a value that the run does not know.")
                .hint("For a value that is known only after apply, use `command = apply` or an override.");
                (Status::Error, with_cause(cx, error, value.unknown_cause()))
            }
        };
        diagnostics.push(error);
        status
    }

    /// False after an error. OpenTofu then evaluates with no names at all, and so objects to each once more.
    pub fn check_resources(&self, assert: &Condition, diagnostics: &mut Vec<Diagnostic>) -> bool {
        let (start, traversals) = (diagnostics.len(), references(assert));
        for traversal in traversals.iter().filter(|traversal| &*traversal.root.name != "output") {
            let subject = Reference::parse(traversal).map(|reference| reference.subject);
            if self.file.is_some() && named("run", traversal).is_some() {
                continue;
            }
            if named("check", traversal).is_some() {
                diagnostics.push(
                    Diagnostic::error(traversal.span(), Code::ReferenceToCheckInInvalidContext)
                        .detail("A `check` block has no value. Only `expect_failures` can name one."),
                );
            } else if matches!(subject, Ok(Subject::Resource(_) | Subject::Module(_))) {
                self.walk.at(FrameId::ROOT).check(Name::Reference(traversal), diagnostics);
                diagnostics.extend(self.unplanned(traversal));
            }
            if let Some(error) = diagnostics[start..].last_mut().filter(|_| &*traversal.root.name == "run") {
                error.hints = vec!["An assertion cannot read `run`. Pass the value in through `variables`.".to_owned()];
            }
        }
        let is_sound = !has_errors(&diagnostics[start..]);
        diagnostics.extend(
            traversals
                .iter()
                .filter(|_| !is_sound)
                .map(|traversal| Diagnostic::echo(traversal.root.span, Code::UnknownVariable)),
        );
        is_sound
    }

    /// The error for a reference to a resource that the run has left out, where the dialect objects to that.
    fn unplanned(&self, traversal: &Traversal) -> Option<Diagnostic> {
        let (program, reference) = (&self.walk.program, Reference::parse(traversal).ok()?);
        let id = program.graph.target(&program.config, ModuleId::ROOT, &reference)?;
        let is_missing = program.graph.nodes[id].kind == Kind::Resource && self.left_out.contains(&id);
        (is_missing && program.cx.meets(Switch::TestAssertionsNeedPlannedValues, reference.span)).then(|| {
            Diagnostic::error(reference.span, Code::ReferenceToUninitializedResource)
                .detail("The run did not get to this resource, because of a `target` or of an expected failure.")
        })
    }

    /// What `traversal` reads of the test file, if it names a run, or a variable that neither the module nor the run has.
    fn in_file(&self, traversal: &Traversal, diagnostics: &mut Vec<Diagnostic>) -> Option<Value> {
        let file = self.file?;
        if let Some(name) = named("var", traversal) {
            let is_own = self.root().variables.contains_key(name) || self.variables.contains_key(name);
            return if is_own { None } else { file.variable(name, traversal, diagnostics) };
        }
        let name = named("run", traversal)?;
        if !file.has_run(name) {
            let error = Diagnostic::error(traversal.span(), Code::ReferenceToUndeclaredRunBlock);
            diagnostics.push(error.detail(format!("This file has no run called `{name}`.")));
        }
        Some(file.runs.get(name).cloned().unwrap_or_else(|| failed(&self.walk.program.cx, traversal)))
    }

    /// The root module's outputs as an object, for later runs.
    pub fn outputs(&self) -> Value {
        let names = self.root().outputs.keys();
        Value::object(names.filter_map(|name| Some((name.clone(), self.output(name)?))))
    }

    /// `None` for a name that means what it does in the module.
    fn own_name(&self, traversal: &Traversal) -> Option<Result<Value, Diagnostic>> {
        if let Some(name) = named("output", traversal) {
            // Validation gives no value to an output that has an error, which is reported where it is.
            let is_unchecked = self.walk.stage == Stage::Validate && self.root().outputs.contains_key(name);
            let value = self.output(name).or_else(|| is_unchecked.then(|| Value::unknown(Type::Dynamic)));
            return Some(value.ok_or_else(|| {
                Diagnostic::error(traversal.span(), Code::ReferenceToUndeclaredOutputValue)
                    .detail(format!("The module under test has no output called `{name}`."))
                    .suggest(name, None, self.root().outputs.keys())
            }));
        }
        let name = named("var", traversal)?;
        let marks = self.root().variables.get(name).map(|variable| {
            self.walk.declared_marks(format!("var.{name}"), variable.header, variable.sensitive, variable.ephemeral)
        });
        Some(Ok(self.variables.get(name)?.clone().marked(&marks.unwrap_or_default())))
    }

    fn output(&self, name: &str) -> Option<Value> {
        let (at, _, output) = self.root().outputs.get_full(name)?;
        let value = self.walk.get(FrameId::ROOT, self.walk.program.graph.node(ModuleId::ROOT, Kind::Output, at));
        let marks = self.walk.declared_marks(format!("output.{name}"), output.header, output.sensitive, false);
        Some(value?.unmarked_deep().marked(&marks))
    }

    fn root(&self) -> &Module {
        self.walk.program.config.root()
    }
}

impl Scope for Results<'_> {
    fn phase(&self) -> Phase {
        self.walk.phase
    }

    fn resolve<'t>(&self, traversal: &'t Traversal, diagnostics: &mut Vec<Diagnostic>) -> (Value, &'t [Step]) {
        // `check` has given its diagnostics.
        if let Some(value) = self.in_file(traversal, &mut Vec::new()) {
            return (value, &traversal.steps[1..]);
        }
        match self.own_name(traversal) {
            Some(Ok(value)) => (value, &traversal.steps[1..]),
            // `check` has reported it.
            Some(Err(_)) => (failed(&self.walk.program.cx, traversal), &[]),
            None => self.walk.at(FrameId::ROOT).resolve(traversal, diagnostics),
        }
    }

    fn check(&self, name: Name, diagnostics: &mut Vec<Diagnostic>) {
        let test_value = match name {
            Name::Reference(traversal) if self.in_file(traversal, diagnostics).is_some() => return,
            Name::Reference(traversal) => self.own_name(traversal),
            Name::Function(_) => None,
        };
        match test_value {
            Some(value) => diagnostics.extend(value.err()),
            None => self.walk.at(FrameId::ROOT).check(name, diagnostics),
        }
    }

    fn wants_check(&self) -> bool {
        true
    }

    fn provider_function(&self, name: &Ident, call: &mut dyn FnMut(&Function)) -> Result<(), Diagnostic> {
        self.walk.at(FrameId::ROOT).provider_function(name, call)
    }
}
