//! What `var` and `run` mean in a test file by Terraform's rules, and the values that a run gets from them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use planpad_language::config::{self, Given, Inputs, Module, Table, Variable};
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::eval::{self, Context, Phase, Scope};
use planpad_language::syntax::{Ident, Step, Traversal};
use planpad_language::value::{Type, Value};

use super::assertion::references;
use super::expected::named;
use super::file::{RunBlock, TestFile};
use super::overrides::Values;
use super::variables::failed;

/// The variables and the outputs of one test file so far.
pub struct FileScope {
    cx: Rc<Context>,
    /// The values from outside the file.
    inputs: Rc<Inputs>,
    /// The file's own variables that have been worked out. `None` after an error.
    variables: BTreeMap<Rc<str>, Option<Given>>,
    run_names: BTreeSet<Rc<str>>,
    /// The outputs of each run that has ended, as an object.
    pub runs: Values,
}

impl FileScope {
    /// Before any variable or run of `file`.
    pub fn new(cx: &Rc<Context>, inputs: Rc<Inputs>, file: &TestFile) -> FileScope {
        let run_names = file.runs.iter().map(|run| run.name.clone()).collect();
        FileScope { cx: cx.clone(), inputs, variables: BTreeMap::new(), run_names, runs: Values::new() }
    }

    /// As if every variable and run of `file` had been worked out, and gave an unknown value.
    pub fn with_unknowns(cx: &Rc<Context>, inputs: Rc<Inputs>, file: &TestFile) -> FileScope {
        let unknown = || Value::unknown(Type::Dynamic);
        let given = || Some(Given { value: unknown(), span: None, from_file: true, failed: false });
        let names = file.variables.iter().map(|assignment| &assignment.name.name).chain(file.declared.keys());
        FileScope {
            variables: names.map(|name| (name.clone(), given())).collect(),
            runs: file.runs.iter().map(|run| (run.name.clone(), unknown())).collect(),
            ..FileScope::new(cx, inputs, file)
        }
    }

    /// Works out the variable `name` of `file`.
    pub fn add_variable(&mut self, file: &TestFile, name: &Rc<str>, diagnostics: &mut Vec<Diagnostic>) {
        let assignment = file.variables.iter().find(|assignment| assignment.name.name == *name);
        let given = match (assignment, file.declared.get(name)) {
            (Some(assignment), _) => self.assigned(&assignment.value, diagnostics),
            (None, Some(variable)) => self.declared(variable, diagnostics),
            (None, None) => None,
        };
        self.variables.insert(name.clone(), given);
    }

    /// Whether the file's variable `name` has an error.
    pub fn has_failed(&self, name: &str) -> bool {
        self.variables.get(name).is_some_and(Option::is_none)
    }

    /// Whether `name` is that of a run of the file.
    pub fn has_run(&self, name: &str) -> bool {
        self.run_names.contains(name)
    }

    /// The values for the variables that `module` declares, and those that `run` sets besides.
    pub fn inputs(
        &self,
        module: &Module,
        run: &RunBlock,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> (Table<Rc<str>, Given>, Values) {
        let (mut inputs, mut others) = (Table::default(), Values::new());
        let asserted: Vec<_> = run.asserts.iter().flat_map(references).filter_map(|used| named("var", used)).collect();
        for assignment in &run.variables {
            let (name, given) = (&assignment.name.name, self.assigned(&assignment.value, diagnostics));
            if module.variables.contains_key(name) {
                inputs.extend(given.map(|given| (name.clone(), given)));
                continue;
            }
            others.extend(given.map(|given| (name.clone(), given.value)));
            if !asserted.contains(&&**name) {
                let warning = Diagnostic::warning(assignment.name.span, Code::ValueForUndeclaredVariable)
                    .detail(format!("The module under test has no `variable \"{name}\"` block."));
                diagnostics.push(warning.suggest(name, assignment.name.span, module.variables.keys()));
            }
        }
        let mut outside = config::offered_to(&self.cx, &self.inputs, module.variables.clone());
        let is_set = |name: &Rc<str>| run.variables.iter().any(|assignment| assignment.name.name == *name);
        for (name, variable) in module.variables.iter().filter(|(name, _)| !is_set(name)) {
            match (self.variables.get(name), outside.swap_remove(name)) {
                (Some(given), _) => inputs.extend(given.clone().map(|given| (name.clone(), given))),
                (None, Some(Ok(given))) => drop(inputs.insert(name.clone(), given)),
                (None, Some(Err(errors))) => diagnostics.extend(errors),
                (None, None) if variable.default.is_some() => {}
                (None, None) => diagnostics.push(
                    Diagnostic::error(variable.header, Code::NoValueForRequiredVariable)
                        .detail(format!("`{name}` has no default, and the run `{}` has no value for it.", run.name))
                        .hint("Set it in a `variables` block of the run or of the test file."),
                ),
            }
        }
        (inputs, others)
    }

    /// The file's variable `name`, or else with a warning the value from outside. `None` if there is neither.
    pub fn variable(&self, name: &str, traversal: &Traversal, diagnostics: &mut Vec<Diagnostic>) -> Option<Value> {
        if let Some(own) = self.variables.get(name) {
            diagnostics.extend(own.is_none().then(|| Diagnostic::follow_on(traversal.span())));
            return Some(own.as_ref().map_or_else(|| failed(&self.cx, traversal), |given| given.value.clone()));
        }
        // With no declaration to give it a type, the text of a flag is read as an expression.
        let undeclared = Variable::new(Ident { name: name.into(), span: traversal.span() }, traversal.span());
        let offered = self.offered(&Variable { takes_plain_text: false, ..undeclared })?;
        diagnostics.push(
            Diagnostic::warning(traversal.span(), Code::VariableReferencedWithoutDefinition)
                .detail(format!("`{name}` comes from outside, and this test file does not declare it."))
                .hint(format!("Add `variable \"{name}\" {{}}` to the test file.")),
        );
        let value = offered.map(|given| given.value).map_err(|errors| diagnostics.extend(errors));
        Some(value.unwrap_or_else(|()| failed(&self.cx, traversal)))
    }

    fn offered(&self, variable: &Variable) -> Option<Result<Given, Vec<Diagnostic>>> {
        let alone = Table::from_iter([(variable.name.name.clone(), variable.clone())]);
        config::offered_to(&self.cx, &self.inputs, alone).pop().map(|(_, outcome)| outcome)
    }

    fn assigned(&self, expr: &planpad_language::syntax::Expr, diagnostics: &mut Vec<Diagnostic>) -> Option<Given> {
        let start = diagnostics.len();
        let value = eval::evaluate(&self.cx, self, expr, diagnostics);
        (!has_errors(&diagnostics[start..])).then_some(Given {
            value,
            span: Some(expr.span),
            from_file: true,
            failed: false,
        })
    }

    /// Only its type and its default count: Terraform neither marks nor validates such a variable.
    fn declared(&self, variable: &Variable, diagnostics: &mut Vec<Diagnostic>) -> Option<Given> {
        let name = &variable.name.name;
        let value = match (self.offered(variable), &variable.default) {
            (Some(offered), _) => offered.map_err(|errors| diagnostics.extend(errors)).ok()?.value,
            (None, Some(default)) => default.clone(),
            (None, None) => {
                let error = Diagnostic::error(variable.header, Code::RequiredVariableNotSet)
                    .detail(format!("`{name}` has no default, and nothing outside the test file gives it a value."));
                diagnostics.push(error);
                return None;
            }
        };
        let misfit = |problem| {
            Diagnostic::error(variable.header, Code::InvalidValueForInputVariable)
                .detail(format!("The value does not fit the type of `{name}`: {problem}."))
        };
        let value = variable.constraint.apply(&value).map_err(|problem| diagnostics.push(misfit(problem))).ok()?;
        Some(Given { value, span: Some(variable.header), from_file: true, failed: false })
    }

    /// The outputs of the run `name`, which must all be known as far as `traversal` reads them.
    fn outputs(&self, name: &str, traversal: &Traversal) -> Result<Value, Diagnostic> {
        let span = traversal.span();
        let Some(outputs) = self.runs.get(name) else {
            let error = Diagnostic::error(span, Code::ReferenceToUnknownRunBlock)
                .detail(format!("No run called `{name}` has ended before this is needed."));
            return Err(error.suggest(name, None, self.runs.keys()));
        };
        let read = traversal.steps[1..].iter().try_fold(outputs.clone(), |value, step| eval::take_step(&value, step));
        if read.is_ok_and(|value| !value.is_wholly_known()) {
            return Err(Diagnostic::error(span, Code::ReferenceToUnknownValue)
                .detail(format!("The run `{name}` only plans, and this is not known until apply."))
                .hint("Have that run apply, or override the value with `override_during = plan`."));
        }
        Ok(outputs.clone())
    }
}

impl Scope for FileScope {
    fn phase(&self) -> Phase {
        Phase::Apply
    }

    fn resolve<'t>(&self, traversal: &'t Traversal, diagnostics: &mut Vec<Diagnostic>) -> (Value, &'t [Step]) {
        let found = match (named("var", traversal), named("run", traversal)) {
            (Some(name), _) => self.variable(name, traversal, diagnostics).ok_or_else(|| {
                Diagnostic::error(traversal.span(), Code::ReferenceToUnavailableVariable)
                    .detail(format!("The test file has no variable `{name}`."))
                    .suggest(name, None, self.variables.keys())
                    .hint("Here `var` holds the file's own variables. It has neither the module's nor a run's.")
            }),
            (_, Some(name)) => self.outputs(name, traversal),
            _ => Err(Diagnostic::error(traversal.span(), Code::InvalidReference)
                .detail("This can refer only to `var.NAME` and `run.NAME`.")),
        };
        match found {
            Ok(value) => (value, &traversal.steps[1..]),
            Err(mut error) => {
                error.fatal = true;
                diagnostics.push(error);
                (failed(&self.cx, traversal), &[])
            }
        }
    }
}
