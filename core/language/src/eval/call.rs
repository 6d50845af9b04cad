//! Function calls: finding the function, fitting the arguments, and `try` and `can`.

use super::host::CallHost;
use super::recent::is_big;
use super::{Constraint, Context, Evaluator, Job, Phase};
use crate::cause::Origin;
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Switch;
use crate::functions::{self, CallError, Function};
use crate::source::Span;
use crate::syntax::{Access, Call, Expr, ExprKind, Ident};
use crate::value::{Marks, Type, Value};

impl Evaluator<'_> {
    /// Calls a built-in function or a provider's. `type` is neither: the console handles it before evaluating.
    #[inline(never)]
    pub(super) fn call(&mut self, call: &Call) -> Value {
        let name = call.name.name.strip_prefix("core::").unwrap_or(&call.name.name);
        match functions::find(name) {
            Some(_) if name == "plantimestamp" && self.phase() == Phase::Console => self.call_other(call),
            Some(_) if functions::switch_of(name).is_some_and(|switch| !self.cx.meets(switch, call.name.span)) => {
                self.call_other(call)
            }
            Some(function) if self.scope.is_some() && name != "type" => self.call_function(function, call),
            _ => self.call_other(call),
        }
    }

    #[inline(never)]
    fn call_other(&mut self, call: &Call) -> Value {
        let Some(scope) = self.scope else {
            let error = Diagnostic::error(call.name.span.to(call.parentheses), Code::FunctionCallsNotAllowed);
            return self.fail(error.detail("This value must be a constant, so it cannot call a function."));
        };
        let parts = call.name.name.split("::").count();
        let names_alias = parts == 4 && !self.cx.meets(Switch::ProviderFunctionsAtCall, call.name.span);
        if !call.name.name.starts_with("provider::") || parts != 3 && !names_alias {
            return self.fail(unknown_function(self.cx, &call.name));
        }
        let mut result = None;
        match scope.provider_function(&call.name, &mut |function| result = Some(self.call_function(function, call))) {
            Err(error) => self.fail(error),
            Ok(()) => result.unwrap_or_else(|| {
                let arguments = self.tuple(&call.arguments);
                let cause = self.cx.causes.origin(Origin::NoSchema(call.name.name.clone()), call.name.span);
                Value::unknown_because(Type::Dynamic, cause).marked(&arguments.deep_marks())
            }),
        }
    }

    fn call_function(&mut self, function: &Function, call: &Call) -> Value {
        let start = self.mark();
        let (written, spread) = match call.arguments.split_last() {
            Some((last, written)) if call.expands => match self.spread(last) {
                Ok(values) => (written, values),
                Err(unknown) => return unknown,
            },
            _ => (call.arguments.as_slice(), Vec::new()),
        };
        if let Err(error) = check_count(function, call, written.len() + spread.len()) {
            return self.fail(error);
        }
        // These need their arguments as expressions, so they cannot go through the call wrapper. So does `convert`.
        if matches!(function.name, "try" | "can") {
            return self.attempt(function.name == "can", call, written, spread);
        }
        if let Some(refusal) = self.refused_template(function, call) {
            return self.fail(refusal);
        }
        if let ("convert", [value, ty]) = (function.name, written) {
            return self.convert(function, call, value, ty);
        }
        let mut arguments: Vec<_> = written.iter().map(|argument| self.value(argument)).collect();
        arguments.extend(spread);
        if function.name == "templatestring" {
            self.check_named_template(function, call, &arguments[0], start);
        }
        // Every argument is evaluated and converted before any error counts, so that all are reported at once.
        self.fit_arguments(function, call, &mut arguments);
        if self.stopped || self.failed_since(start) {
            return self.failed(Type::Dynamic, call.name.span);
        }
        let watch = self.probe.is_some().then(|| (marks_of(&arguments), self.seen()));
        let result = self.invoke(function, call, arguments);
        if let Some((marks, seen)) = watch {
            self.note_secret(&marks, seen);
        }
        match result {
            Ok(value) => value,
            Err(error) => self.report_call(function, call, error),
        }
    }

    /// The error for a call of a template function that the dialect refuses whatever its arguments hold.
    #[inline(never)]
    fn refused_template(&self, function: &Function, call: &Call) -> Option<Diagnostic> {
        let (name, span) = (function.name, call.name.span);
        if !matches!(name, "templatefile" | "templatestring") {
            return None;
        }
        if self.cx.template_depth.get() > 0 && !self.cx.meets(Switch::NestedTemplates, span) {
            let error = call_failed(call).detail(format!("In Terraform, a template cannot call `{name}`."));
            return Some(error.hint("Render the inner template first, and pass the result in as a variable."));
        }
        let is_named = call.arguments.len() == 2 && is_plain_reference(&call.arguments[0]);
        (name == "templatestring" && !is_named && self.cx.meets(Switch::TemplateMustBeNamed, span)).then(|| {
            bad_argument(function, call, 0, "Terraform needs a reference to a string, such as `local.template`")
                .hint("Put the template in a local value, or use `templatefile` for a file.")
        })
    }

    /// Where the template must be named, it is never converted, and a failure to find it is one of the argument.
    #[inline(never)]
    fn check_named_template(&mut self, function: &Function, call: &Call, template: &Value, start: usize) {
        let span = argument_span(call, 0);
        let is_own =
            |error: &Diagnostic| error.is_error() && !error.fatal && error.span.is_some_and(|at| span.contains(at));
        let has_failed = self.diagnostics[start..].iter().any(is_own);
        let is_text = matches!(template.ty(), Type::String | Type::Dynamic);
        if (has_failed || !is_text) && self.cx.meets(Switch::TemplateMustBeNamed, span) {
            self.diagnostics.push(bad_argument(function, call, 0, "the reference must lead to a string"));
        }
    }

    fn invoke(&mut self, function: &Function, call: &Call, arguments: Vec<Value>) -> Result<Value, CallError> {
        let cx = self.cx;
        let mut host = CallHost { evaluator: self, call, function };
        // Templates, which may use chance, are among the functions that count as instant.
        if function.is_instant() || !arguments.iter().any(is_big) {
            return function.call(arguments, &mut host);
        }
        cx.once(Job::new(call.name.span, function), &arguments, || function.call(arguments.clone(), &mut host))
    }

    /// The arguments that `...` stands for. `Err` holds the call's result where they cannot be known.
    #[inline(never)]
    fn spread(&mut self, expr: &Expr) -> Result<Vec<Value>, Value> {
        let start = self.mark();
        let value = self.value_to_read(expr);
        if self.failed_since(start) {
            return Err(self.failed(Type::Dynamic, expr.span));
        }
        if value.as_sequence().is_some() {
            return Ok(value.children().iter().map(|item| item.clone().marked(value.marks())).collect());
        }
        if !value.is_known() && matches!(value.ty(), Type::Dynamic | Type::List(_) | Type::Set(_) | Type::Tuple(_)) {
            return Err(value.unknown_as(Type::Dynamic));
        }
        let error = Diagnostic::error(expr.span, Code::InvalidExpandingArgumentValue);
        Err(self.fail(error.detail(format!("`...` needs a list, set or tuple, not {}.", value.describe()))))
    }

    #[inline(never)]
    fn fit_arguments(&mut self, function: &Function, call: &Call, arguments: &mut [Value]) {
        for (at, argument) in arguments.iter_mut().enumerate() {
            let Some(parameter) = function.parameters().get(at).or(function.variadic()) else { continue };
            let (job, ty) = (Job::new(argument_span(call, at), parameter), parameter.ty());
            if ty.is_dynamic() {
                continue;
            }
            match self.cx.once(job, std::slice::from_ref(argument), || self.cx.convert(argument, &ty)) {
                Ok(converted) => *argument = converted,
                Err(problem) => self.diagnostics.push(bad_argument(function, call, at, &problem.to_string())),
            }
        }
    }

    /// `convert`, whose second argument is read as a type. A mark anywhere in the value goes onto the whole result.
    #[inline(never)]
    fn convert(&mut self, function: &Function, call: &Call, value: &Expr, ty: &Expr) -> Value {
        let start = self.mark();
        let value = self.value(value);
        let constraint = Constraint::read(self.cx, ty, self.diagnostics);
        let Some(constraint) = constraint.filter(|_| !self.stopped && !self.failed_since(start)) else {
            return self.failed(Type::Dynamic, call.name.span);
        };
        match self.cx.fit(&value.unmarked_deep(), &constraint) {
            Ok(converted) => converted.marked(&value.deep_marks()),
            Err(mismatch) => self.fail(bad_argument(function, call, 0, &mismatch.to_string())),
        }
    }

    /// `try` and `can`. A result that holds any unknown might yet fail, so nothing is known of it.
    fn attempt(&mut self, is_can: bool, call: &Call, written: &[Expr], spread: Vec<Value>) -> Value {
        let mut failures = Vec::new();
        let mut success = None;
        for argument in written {
            let start = self.mark();
            self.attempts += 1;
            let value = self.value(argument);
            self.attempts -= 1;
            // A limit of ours is no failure of the argument, so the next one must not be tried.
            if !self.failed_since(start) || self.stopped {
                success = Some(value);
                break;
            }
            failures.append(&mut self.discard(start..self.mark()));
        }
        match success.or(spread.into_iter().next()) {
            Some(value) if !value.is_wholly_known() => {
                value.unknown_as(if is_can { Type::Bool } else { Type::Dynamic })
            }
            success if is_can => Value::bool(success.is_some()),
            Some(value) => value,
            None => self.report_nested(call, "Every argument of `try` failed, and one must succeed.", failures),
        }
    }

    #[inline(never)]
    fn report_call(&mut self, function: &Function, call: &Call, error: CallError) -> Value {
        let missing_file = self.missing_file.take();
        let mut error = match error {
            CallError::Limit(limit) => {
                self.stop(call.name.span, &limit);
                return self.failed(Type::Dynamic, call.name.span);
            }
            _ if self.stopped => return self.failed(Type::Dynamic, call.name.span),
            CallError::Argument(at, problem) => bad_argument(function, call, at, &problem),
            CallError::Call(problem) => call_failed(call).detail(format!("`{}` failed: {problem}.", function.name)),
            CallError::Nested(errors) => return self.report_nested(call, "The template has an error.", errors),
        };
        error.missing_file = missing_file;
        self.diagnostics.push(error);
        self.failed(Type::Dynamic, call.name.span)
    }

    #[inline(never)]
    fn report_nested(&mut self, call: &Call, detail: &str, errors: Vec<Diagnostic>) -> Value {
        let mut error = call_failed(call).detail(detail).naming(call.name.name.clone());
        error.missing_file = errors.iter().find_map(|inner| inner.missing_file.clone());
        for mut inner in errors.into_iter().take(8) {
            match inner.span {
                // A template that only passes on a failure from further in adds nothing to it.
                Some(_) if inner.code == error.code && inner.names == error.names => {
                    error.labels.append(&mut inner.labels)
                }
                Some(span) => error = error.label(span, format!("{}: {}", inner.summary, inner.detail)),
                None => {}
            }
        }
        error.labels.truncate(8);
        self.fail(error)
    }
}

#[cold]
fn marks_of(arguments: &[Value]) -> Marks {
    let mut marks = Marks::default();
    arguments.iter().for_each(|argument| marks.add(&argument.deep_marks()));
    marks
}

fn call_failed(call: &Call) -> Diagnostic {
    Diagnostic::error(call.name.span.to(call.parentheses), Code::ErrorInFunctionCall)
}

/// Arguments that `...` stands for all have its place.
fn argument_span(call: &Call, at: usize) -> Span {
    call.arguments.get(at).or(call.arguments.last()).map_or(call.parentheses, |argument| argument.span)
}

fn bad_argument(function: &Function, call: &Call, at: usize, problem: &str) -> Diagnostic {
    let parameter = function.parameters().get(at).or(function.variadic()).map_or("", |parameter| parameter.name);
    Diagnostic::error(argument_span(call, at), Code::InvalidFunctionArgument)
        .detail(format!("For the `{parameter}` argument of `{}`, {problem}.", function.name))
        .naming(parameter)
}

#[inline(never)]
fn check_count(function: &Function, call: &Call, given: usize) -> Result<(), Diagnostic> {
    let wanted = function.parameters().len();
    let error = if given < wanted {
        let close = Span { start: call.parentheses.end.saturating_sub(1), ..call.parentheses };
        Diagnostic::error(close, Code::NotEnoughFunctionArguments)
    } else if given > wanted && function.variadic().is_none() {
        Diagnostic::error(argument_span(call, wanted), Code::TooManyFunctionArguments)
    } else {
        return Ok(());
    };
    let mut names: Vec<_> = function.parameters().iter().map(|parameter| parameter.name.to_owned()).collect();
    names.extend(function.variadic().map(|parameter| format!("{}...", parameter.name)));
    Err(error.detail(format!("The call has {given}, and the function is `{}({})`.", function.name, names.join(", "))))
}

/// Whether `expr` is a name with only attributes and indexes after it.
fn is_plain_reference(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Access(source, steps) => {
            is_plain_reference(source) && !steps.iter().any(|step| matches!(step, Access::Splat(..)))
        }
        kind => matches!(kind, ExprKind::Reference(_)),
    }
}

fn unknown_function(cx: &Context, name: &Ident) -> Diagnostic {
    let text = &*name.name;
    let code = match text.split_once("::") {
        Some(("core", _)) if cx.meets(Switch::TerraformSummaries, name.span) => Code::UnknownFunctionNamespace,
        None | Some(("core", _)) => Code::CallToUnknownFunction,
        Some(("provider", _)) => Code::InvalidFunctionFormat,
        Some(_) => Code::UnknownFunctionNamespace,
    };
    let error = Diagnostic::error(name.span, code).detail(format!("There is no function called `{text}`."));
    match text {
        _ if functions::switch_of(text.trim_start_matches("core::")).is_some() => {
            error.hint(format!("Only {} has this function.", cx.dialect.other()))
        }
        "plantimestamp" => error.hint("`plantimestamp` does not exist in the console, where there is no plan."),
        "type" => error.hint("`type` works only in the console, around the whole expression."),
        _ if code != Code::CallToUnknownFunction => {
            error.hint("A provider's function is written `provider::NAME::FUNCTION`.")
        }
        _ => error.suggest(text, name.span, functions::in_dialect(cx.dialect).map(|function| function.name)),
    }
}
