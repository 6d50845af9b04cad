//! Input variables: from what was given to the value that references see.

use planpad_language::cause::Origin;
use planpad_language::config::Variable;
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::dialect::Switch;
use planpad_language::eval::{Job, with_cause};
use planpad_language::source::Span;
use planpad_language::syntax::Expr;
use planpad_language::value::{Marks, Type, Value};

use super::deprecation::{Conduit, hush};
use super::{FrameId, Stage, Walk};
use crate::graph::NodeId;

impl Walk {
    /// The value of the variable `id` in one module instance, converted, marked and validated.
    pub(super) fn variable(&mut self, id: NodeId, frame: FrameId, diagnostics: &mut Vec<Diagnostic>) -> Option<Value> {
        let program = self.program.clone();
        let node = &program.graph.nodes[id];
        let variable = &program.config.modules[node.module].module.variables[node.index];
        let (value, span, marks) = self.unvalidated(id, frame, diagnostics)?;
        let start = diagnostics.len();
        self.validate_variable(id, frame, (variable, &value), span, diagnostics);
        hush(diagnostics, start);
        // Validation must hold whatever the variables are, so references see only the type, even of a constant.
        Some(if self.stage == Stage::Validate {
            self.no_value.unknown_as(variable.constraint.ty.clone()).marked(&marks)
        } else {
            value
        })
    }

    /// The value that the validations of the variable `id` see, where it is written, and the marks that it declares.
    pub fn unvalidated(
        &self,
        id: NodeId,
        frame: FrameId,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<(Value, Option<Span>, Marks)> {
        let program = &self.program;
        let node = &program.graph.nodes[id];
        let module_node = &program.config.modules[node.module];
        let variable = &module_node.module.variables[node.index];
        let call = module_node.parent.map(|(parent, call)| &program.config.modules[parent].module.calls[call]);
        let argument = call.and_then(|call| call.argument(&variable.name.name));
        let argument = argument.map(|given| &*given.value);

        // A module's variable is set by its call, and the root's by files, flags and the environment.
        let (given, span) = match (argument, self.frames[frame].parent) {
            (Some(argument), Some(parent)) => {
                (Some(self.argument(variable, argument, frame, parent, diagnostics)?), Some(argument.span))
            }
            (_, Some(_)) => (None, None),
            _ => self.root_value(variable, diagnostics)?,
        };
        let marks = self.declared_marks(
            format_args!("var.{}", variable.name.name),
            variable.header,
            variable.sensitive,
            variable.ephemeral,
        );
        let value = self.prepared(variable, given, span).map_err(|error| diagnostics.push(error)).ok()?.marked(&marks);
        Some((value, span, marks))
    }

    /// The marks that `sensitive = true` and `ephemeral = true` give, with the block at `header` as their cause.
    pub fn declared_marks(
        &self,
        address: impl std::fmt::Display,
        header: Span,
        sensitive: bool,
        ephemeral: bool,
    ) -> Marks {
        let cause = || self.program.cx.causes.origin(Origin::Declared(address.to_string().into()), header);
        let mut marks = if sensitive { Marks::sensitive(cause()) } else { Marks::default() };
        if ephemeral {
            marks.add(&Marks::ephemeral(cause()));
        }
        marks
    }

    fn argument(
        &self,
        variable: &Variable,
        expr: &Expr,
        frame: FrameId,
        parent: FrameId,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Value> {
        let mut each = self.frames[frame].each.clone();
        if self.stage == Stage::Validate {
            // OpenTofu lets both `count` and `each` pass here, whatever the call sets, and objects in the plan.
            let unknown = |ty| Some(self.no_value.unknown_as(ty));
            (each.index, each.name, each.value) =
                (unknown(Type::Number), unknown(Type::String), unknown(Type::Dynamic));
        }
        let value = self.at(parent).for_instance(&each).handed_on(Conduit::ModuleArgument, expr, diagnostics);
        if let Some(message) = &variable.deprecated {
            let (code, is_due) = match self.program.cx.meets(Switch::DeprecatedVariablesInValidate, expr.span) {
                true => (Code::DeprecatedVariableGotValue, self.stage == Stage::Validate && !value.is_null()),
                false => (Code::VariableMarkedAsDeprecatedByModuleAuthor, self.stage != Stage::Validate),
            };
            diagnostics.extend(is_due.then(|| {
                Diagnostic::warning(expr.span, code)
                    .detail(format!("Of `{}`, the module's author says: {message}", variable.name.name))
                    .label(variable.header, "deprecated here")
            }));
        }
        (!has_errors(diagnostics)).then_some(value)
    }

    /// The given value, if there is one, and its place in a variables file.
    fn root_value(
        &self,
        variable: &Variable,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<(Option<Value>, Option<Span>)> {
        let name = &variable.name.name;
        let error = match self.program.given.get(name) {
            // A `const` variable has its value from the start, so validation holds that value to its rules.
            _ if self.stage == Stage::Validate && !variable.constant => {
                return Some((Some(self.no_value.clone()), None));
            }
            Some(given) if given.failed && variable.default.is_none() => {
                Diagnostic::echo(variable.header, Code::NoValueForRequiredVariable)
            }
            Some(given) if given.failed => Diagnostic::follow_on(variable.header),
            Some(given) => {
                if let Some(message) = variable.deprecated.as_ref().filter(|_| self.stage == Stage::Plan) {
                    let span = variable.deprecated_span;
                    let warning = match self.program.cx.meets(Switch::DeprecatedVariablesInValidate, span) {
                        true if given.value.is_null() => None,
                        true => Some(Diagnostic::warning(span, Code::DeprecatedVariableGotValue)),
                        false => Some(Diagnostic::warning(variable.header, Code::DeprecatedVariableUsedFromRootModule)),
                    };
                    let detail = format!("`{name}` is given a value, and its author says: {message}");
                    diagnostics.extend(warning.map(|warning| warning.detail(detail)));
                }
                return Some((Some(given.value.clone()), given.span.filter(|_| given.from_file)));
            }
            None if variable.default.is_some() => return Some((None, None)),
            None if self.stage == Stage::Console => return Some((Some(self.no_value.clone()), None)),
            None => Diagnostic::error(variable.header, Code::NoValueForRequiredVariable)
                .detail(format!("`{name}` has no default, and nothing gives it a value."))
                .hint(format!("Add a `default`, or set it in `terraform.tfvars`, with `-var` or as `TF_VAR_{name}`.")),
        };
        diagnostics.push(error);
        None
    }

    /// `given` in the type of `variable`. `span` is where it is written.
    fn fitted(&self, variable: &Variable, given: &Value, span: Option<Span>) -> Result<Value, Diagnostic> {
        let cx = &self.program.cx;
        let fitted = cx.fit(given, &variable.constraint);
        cx.check_fuel(span.unwrap_or(variable.header))?;
        fitted.map_err(|problem| {
            let at_value = span.filter(|span| cx.meets(Switch::ValueErrorsAtValue, *span));
            let error = Diagnostic::error(at_value.unwrap_or(variable.header), Code::InvalidValueForInputVariable)
                .detail(format!("The value does not fit the type of `{}`: {problem}.", variable.name.name))
                .naming(variable.name.name.clone());
            match (at_value, span) {
                (Some(_), _) => error.label(variable.header, "declared here"),
                (None, Some(span)) => error.label(span, "the value is given here"),
                (None, None) => error,
            }
        })
    }

    /// Fills in defaults and converts. `span` is where `given` is written.
    fn prepared(&self, variable: &Variable, given: Option<Value>, span: Option<Span>) -> Result<Value, Diagnostic> {
        let name = &variable.name.name;
        // The loader has reported a call that leaves out a required variable.
        let Some(given) = given else {
            return variable.default.clone().ok_or_else(|| Diagnostic::follow_on(variable.header));
        };
        let with_declaration =
            |error: Diagnostic| if span.is_some() { error.label(variable.header, "declared here") } else { error };
        let place = span.unwrap_or(variable.header);
        if let Some(cause) = given.deep_marks().ephemeral_cause().filter(|_| !variable.ephemeral) {
            let error = Diagnostic::error(place, Code::VariableDoesNotAllowEphemeralValue)
                .detail(format!("This value is ephemeral, and `{name}` is not."))
                .hint("Set `ephemeral = true` on the variable.");
            return Err(with_cause(&self.program.cx, with_declaration(error), Some(cause)));
        }
        // Every instance of a module may be given the same big collection.
        let job = Job::new(place, variable);
        let value = self.program.cx.once(job, std::slice::from_ref(&given), || self.fitted(variable, &given, span))?;
        match &variable.default {
            // An explicit null normally wins over the default. Only `nullable = false` makes it fall back.
            _ if !value.is_null() || variable.nullable => Ok(value),
            Some(default) => Ok(default.clone()),
            None => Err(with_declaration(
                Diagnostic::error(place, Code::RequiredVariableNotSet)
                    .detail(format!("`{name}` has `nullable = false` and no default, and this is null.")),
            )),
        }
    }
}
