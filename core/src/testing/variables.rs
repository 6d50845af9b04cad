//! The values of a run's variables, and the scope in which a test file's own expressions stand.

use std::rc::Rc;

use planpad_language::cause::Origin;
use planpad_language::config::{Given, Loaded, Module, Table, references};
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::eval::{self, Context, Phase, Scope};
use planpad_language::syntax::{Attribute, Step, StepKind, Traversal};
use planpad_language::value::{Type, Value};

use super::file::{RunBlock, TestFile};
use super::overrides::Values;
use crate::inspect::Watch;

/// What `var` and `run` mean in `variables` and `provider` blocks.
#[derive(Clone)]
pub struct Names {
    pub cx: Rc<Context>,
    pub variables: Values,
    /// The outputs of the latest run to apply each module, by the run's name.
    pub runs: Values,
}

impl Names {
    /// `var` holds what is `offered` from outside the test file, as it is written, and the module's defaults.
    pub fn new(cx: &Rc<Context>, root: &Module, offered: &Values, runs: Values) -> Names {
        let defaults =
            root.variables.iter().filter_map(|(name, variable)| Some((name.clone(), variable.default.clone()?)));
        let offered = offered.iter().map(|(name, value)| (name.clone(), with_defaults(root, name, value)));
        Names { cx: cx.clone(), variables: defaults.chain(offered).collect(), runs }
    }

    /// The values for the variables that the module declares.
    pub fn inputs(
        &self,
        subject: &Loaded,
        (file, run): (&TestFile, &RunBlock),
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Table<Rc<str>, Given> {
        let assignments = assignments(file, run);
        let mut inputs = Table::default();
        for (name, variable) in &subject.config.root().variables {
            let given = match (assignments.get(name), subject.given.get(name)) {
                (Some(assignment), _) => {
                    let start = diagnostics.len();
                    let value = eval::evaluate(&self.cx, self, &assignment.value, diagnostics);
                    let failed = has_errors(&diagnostics[start..]);
                    Some(Given { value, span: Some(assignment.value.span), from_file: false, failed })
                }
                (None, Some(given)) if given.failed => {
                    diagnostics.extend(
                        subject.input_diagnostics.iter().filter(|diagnostic| is_about_a_value(diagnostic)).cloned(),
                    );
                    None
                }
                (None, given) => given.map(|given| Given { value: given.value.clone(), ..*given }),
            };
            match given.filter(|given| !given.failed) {
                Some(given) => drop(inputs.insert(name.clone(), given)),
                None if variable.default.is_some() => {}
                None => diagnostics.push(
                    Diagnostic::error(variable.header, Code::NoValueForRequiredVariable)
                        .detail(format!("`{name}` has no default, and the run `{}` has no value for it.", run.name))
                        .hint("Set it in a `variables` block of the run or of the test file."),
                ),
            }
        }
        inputs
    }

    /// What `var` holds in assertions: also what the module does not declare, and nothing converted to its type.
    pub fn for_assertions(&self, root: &Module, file: &TestFile, run: &RunBlock) -> Values {
        let mut variables = self.variables.clone();
        for (name, assignment) in assignments(file, run) {
            // OpenTofu drops the errors of a value that the module has no use for.
            let value = eval::evaluate(&self.cx, self, &assignment.value, &mut Vec::new());
            variables.insert(name.clone(), with_defaults(root, name, &value));
        }
        variables
    }
}

impl Scope for Names {
    fn phase(&self) -> Phase {
        Phase::Static
    }

    fn resolve<'t>(&self, traversal: &'t Traversal, diagnostics: &mut Vec<Diagnostic>) -> (Value, &'t [Step]) {
        let root = &traversal.root;
        let (values, hint) = match &*root.name {
            "var" => (
                &self.variables,
                "Here `var` holds the module's defaults and what comes from outside, not what the test file sets.",
            ),
            "run" => (&self.runs, "Only the latest run to apply each module has outputs that can be read."),
            name => {
                let detail = format!("Nothing here is called `{name}`. This can refer only to `var` and `run`.");
                diagnostics.push(Diagnostic::error(root.span, Code::UnknownVariable).detail(detail));
                return (failed(&self.cx, traversal), &[]);
            }
        };
        let whole = Value::object(values.clone());
        let Some((first, rest)) = traversal.steps.split_first() else { return (whole, &[]) };
        match eval::take_step(&whole, first) {
            Ok(value) => (value, rest),
            Err(error) => {
                diagnostics.push(error.hint(hint));
                (failed(&self.cx, traversal), &[])
            }
        }
    }
}

/// Shows `watch` the assignments that count for a run, as `scope` evaluates them.
pub fn watch_variables(
    watch: &mut Option<Watch>,
    cx: &Context,
    (file, run): (&TestFile, &RunBlock),
    root: &Module,
    scope: &dyn Scope,
) {
    let Some(watch) = watch else { return };
    // These scopes hold plain values, since only the module's declarations mark them.
    let is_secret =
        |name: &str| root.variables.get(name).is_some_and(|variable| variable.sensitive || variable.ephemeral);
    let reads_secret = |used: &Traversal| match used.steps.get(1).map(|step| &step.kind) {
        Some(StepKind::Attribute(output)) if &*used.root.name == "run" => {
            root.outputs.get(output).is_some_and(|declared| declared.sensitive)
        }
        _ if &*used.root.name == "run" => root.outputs.values().any(|output| output.sensitive),
        _ => super::expected::named("var", used)
            .map_or_else(|| root.variables.keys().any(|variable| is_secret(variable)), is_secret),
    };
    for (name, assignment) in assignments(file, run) {
        let hides = is_secret(name) || references(&assignment.value).into_iter().any(reads_secret);
        watch.look(cx, &run.name, scope, &assignment.value, hides);
    }
}

/// What a reference that has an error reads as.
pub fn failed(cx: &Context, traversal: &Traversal) -> Value {
    Value::unknown_because(Type::Dynamic, cx.causes.origin(Origin::Error, traversal.span()))
}

/// The assignment that counts for each name: the run's, or else the file's.
pub fn assignments<'f>(file: &'f TestFile, run: &'f RunBlock) -> Table<&'f Rc<str>, &'f Attribute> {
    file.variables.iter().chain(&run.variables).map(|assignment| (&assignment.name.name, assignment)).collect()
}

fn with_defaults(root: &Module, name: &str, value: &Value) -> Value {
    root.variables.get(name).map_or_else(|| value.clone(), |variable| variable.constraint.filled(value))
}

/// A value that one module does not declare may be meant for another.
fn is_about_a_value(diagnostic: &Diagnostic) -> bool {
    diagnostic.is_error() && diagnostic.code != Code::ValueForUndeclaredVariable
}
