//! Evaluates what loading itself needs, such as a module's source, from variables and local values alone.
//!
//! Invariant: each named value is evaluated at most once, and a chain of them is followed without recursion.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::inputs::Values;
use super::{Config, Module, ModuleId, Variable, is_brief};
use crate::address::{Reference, Subject};
use crate::cause::Origin;
use crate::diagnostic::{Code, Diagnostic, has_errors};
use crate::dialect::Switch;
use crate::eval::{self, Context, Name, Phase, Scope};
use crate::functions::WORKING_DIRECTORY;
use crate::source::Span;
use crate::syntax::{Attribute, Expr, ExprKind, Step, Traversal};
use crate::value::{Marks, Type, Value};

pub struct Early<'a> {
    /// The modules loaded so far.
    pub config: Config,
    pub cx: &'a Context,
    values: &'a Values,
    slots: FxHashMap<Named, Slot>,
}

/// A position in a module's table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Named {
    Local(ModuleId, usize),
    Variable(ModuleId, usize),
}

enum Slot {
    InProgress,
    Known(Value),
    /// An error has been reported here.
    Failed,
    /// It rests on something that was already known to be broken.
    Broken,
}

/// An expression whose references are being worked out.
struct Frame {
    /// `None` for the one that was asked for.
    named: Option<Named>,
    module: ModuleId,
    expr: Rc<Expr>,
    /// Where to say that it cannot be computed.
    place: Span,
    needs: Vec<(Named, Span)>,
    next: usize,
    has_failed: bool,
}

impl<'a> Early<'a> {
    pub(super) fn new(cx: &'a Context, values: &'a Values) -> Early<'a> {
        Early { config: Config { dialect: cx.dialect, ..Config::default() }, cx, values, slots: FxHashMap::default() }
    }

    /// `None` after an error, here or earlier. `purpose` starts a sentence: "A module's `source`".
    pub fn evaluate(
        &mut self,
        module: ModuleId,
        expr: &Rc<Expr>,
        place: Span,
        purpose: &str,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Value> {
        if let ExprKind::Literal(value) = &expr.kind {
            return Some(value.clone());
        }
        let mut stack = vec![self.frame(None, module, expr, place, purpose, diagnostics)];
        while let Some(mut frame) = stack.pop() {
            let Some(&(need, _)) = frame.needs.get(frame.next) else {
                let slot = self.finish(&frame, purpose, diagnostics);
                match (frame.named, slot) {
                    (Some(named), slot) => self.settle(named, slot, diagnostics),
                    (None, Slot::Known(value)) => return Some(value),
                    (None, _) => {}
                }
                continue;
            };
            frame.next += 1;
            let inner = match self.slots.get(&need) {
                None => self.start(need, purpose, diagnostics),
                Some(Slot::InProgress) => {
                    frame.has_failed = true;
                    diagnostics.push(
                        Diagnostic::error(self.declaration(need), Code::CircularReference)
                            .detail("This local value is defined in terms of itself.")
                            .label(frame.needs[frame.next - 1].1, "the circle closes here"),
                    );
                    None
                }
                Some(_) => None,
            };
            stack.push(frame);
            stack.extend(inner);
        }
        None
    }

    /// Settles `named` at once, or gives the expression that it waits for.
    fn start(&mut self, named: Named, purpose: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<Frame> {
        let source = match named {
            Named::Local(id, at) if self.module(id).locals[at].broken => Err(Slot::Broken),
            Named::Local(id, at) => Ok((id, self.module(id).locals[at].attribute.clone())),
            Named::Variable(id, at) => self.argument(id, &self.module(id).variables[at], purpose, diagnostics),
        };
        match source {
            Ok((id, argument)) => {
                self.slots.insert(named, Slot::InProgress);
                Some(self.frame(Some(named), id, &argument.value, argument.span, purpose, diagnostics))
            }
            Err(slot) => {
                self.settle(named, slot, diagnostics);
                None
            }
        }
    }

    /// The calling module and its argument for `variable`. Where there is none, what the variable gets instead.
    fn argument(
        &self,
        id: ModuleId,
        variable: &Variable,
        purpose: &str,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<(ModuleId, Attribute), Slot> {
        let name = &variable.name.name;
        if variable.broken {
            return Err(Slot::Broken);
        }
        let has_constants = self.cx.dialect.has(Switch::ConstVariables);
        if has_constants && !variable.constant {
            let cause = self.cx.causes.origin(Origin::Declared(format!("var.{name}").into()), variable.header);
            return Err(Slot::Known(Value::unknown_because(Type::Dynamic, cause)));
        }
        let missing = match (self.config.modules[id].parent, self.values.given.get(name)) {
            (Some((parent, at)), _) => {
                let call = &self.module(parent).calls[at];
                match call.argument(name) {
                    Some(argument) => return Ok((parent, argument.clone())),
                    None if call.body.lost_items() => return Err(Slot::Broken),
                    None => Diagnostic::error(call.body.missing_item_span(), Code::MissingRequiredVariableInModuleCall),
                }
            }
            (None, Some(given)) if !given.failed => return Err(Slot::Known(given.value.clone())),
            (None, Some(_)) => {
                let errors = self.values.errors.get(name).ok_or(Slot::Broken)?;
                diagnostics.extend_from_slice(errors);
                return Err(Slot::Failed);
            }
            // Validation reports a `const` variable that has no value, whether or not anything needs it.
            (None, None) if has_constants && variable.default.is_none() => return Err(Slot::Broken),
            (None, None) => Diagnostic::error(variable.header, Code::FailedToRequestInput.with(&[&name])),
        };
        Err(variable.default.clone().map_or_else(
            || {
                diagnostics
                    .push(missing.detail(format!("{purpose} needs `var.{name}`, which has no value and no default.")));
                Slot::Failed
            },
            Slot::Known,
        ))
    }

    /// Finds what `expr` refers to, and refuses what has no value this early.
    fn frame(
        &self,
        named: Option<Named>,
        id: ModuleId,
        expr: &Rc<Expr>,
        place: Span,
        purpose: &str,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Frame {
        let mut frame =
            Frame { named, module: id, expr: expr.clone(), place, needs: Vec::new(), next: 0, has_failed: false };
        eval::each_name(expr, &mut |name| {
            let need = match name {
                Name::Reference(traversal) if eval::is_type_keyword(traversal, self.cx.dialect) => Ok(None),
                Name::Reference(traversal) => Reference::parse(traversal).and_then(|reference| {
                    self.need(id, &reference, purpose).map_err(|error| match reference.subject {
                        Subject::Local(name) if is_brief(diagnostics) => {
                            error.suggest(name, None, self.module(id).locals.keys())
                        }
                        Subject::Variable(name) if is_brief(diagnostics) => {
                            error.suggest(name, None, self.module(id).variables.keys())
                        }
                        _ => error,
                    })
                }),
                Name::Function(name) if name.name.starts_with("provider::") => Err(too_early(
                    name.span,
                    Code::ProviderFunctionInStaticContext,
                    purpose,
                    "before any provider has started",
                )),
                Name::Function(_) => Ok(None),
            };
            match need {
                Ok(need) => frame.needs.extend(need),
                // It then reads as unknown.
                Err(error) if error.from_unknown && self.cx.dialect.has(Switch::ConstVariables) => {}
                Err(error) => {
                    frame.has_failed = true;
                    let may_be_hidden = self.module(id).incomplete
                        && matches!(error.code, Code::UndefinedLocal | Code::UndefinedVariable);
                    diagnostics.extend((!may_be_hidden).then_some(error));
                }
            }
        });
        frame
    }

    fn need(&self, id: ModuleId, reference: &Reference, purpose: &str) -> Result<Option<(Named, Span)>, Diagnostic> {
        let (module, span) = (self.module(id), reference.span);
        let undefined = |code: Code, name: &str| {
            Diagnostic::error(span, code).detail(format!("This module does not declare `{name}`."))
        };
        let named = match reference.subject {
            Subject::Local(name) => module
                .locals
                .get_index_of(name)
                .map(|at| Named::Local(id, at))
                .ok_or_else(|| undefined(Code::UndefinedLocal, name))?,
            Subject::Variable(name) => module
                .variables
                .get_index_of(name)
                .map(|at| Named::Variable(id, at))
                .ok_or_else(|| undefined(Code::UndefinedVariable, name))?,
            Subject::Path(_) | Subject::Terraform(_) => return self.fixed_value(id, reference).map(|_| None),
            Subject::Module(_) if reference.output().is_some() => {
                return Err(too_early(
                    span,
                    Code::ModuleOutputNotSupportedInStaticContext,
                    purpose,
                    "before any module has outputs",
                ));
            }
            Subject::Count(_) | Subject::Each(_) => {
                return Err(too_early(span, Code::DynamicValueInStaticContext, purpose, "once for all instances"));
            }
            _ => return Err(too_early(span, Code::DynamicValueInStaticContext, purpose, "before anything is planned")),
        };
        Ok(Some((named, span)))
    }

    /// `path.NAME` or `terraform.NAME`.
    fn fixed_value(&self, id: ModuleId, reference: &Reference) -> Result<Value, Diagnostic> {
        let (code, detail) = match reference.subject {
            Subject::Path(name) => match &**name {
                "module" => return Ok(Value::string(&self.module(id).folder)),
                "root" => return Ok(Value::string(".")),
                "cwd" => return Ok(Value::string(WORKING_DIRECTORY)),
                _ => (Code::InvalidPathAttribute, "`path` has `module`, `root` and `cwd`."),
            },
            Subject::Terraform(name) if &**name == "workspace" => return Ok(Value::string(&self.cx.workspace)),
            Subject::Terraform(name) if &**name == "applying" => (
                Code::InvalidAttributeInStaticContext,
                "This is worked out while loading, before there is a plan or an apply.",
            ),
            _ => (
                Code::InvalidTerraformAttribute,
                "While the configuration is loading, only `terraform.workspace` has a value.",
            ),
        };
        Err(Diagnostic::error(reference.span, code).detail(detail))
    }

    fn finish(&self, frame: &Frame, purpose: &str, diagnostics: &mut Vec<Diagnostic>) -> Slot {
        let with =
            |wanted: fn(&Slot) -> bool| frame.needs.iter().find(|(need, _)| self.slots.get(need).is_some_and(wanted));
        if let Some((need, span)) = with(|slot| matches!(slot, Slot::Failed)) {
            diagnostics.push(
                Diagnostic::error(frame.place, Code::UnableToComputeStaticValue)
                    .detail(format!(
                        "{purpose} is worked out while the configuration is loading, and `{}` cannot be.",
                        self.cx.sources.text(*span)
                    ))
                    .label(self.declaration(*need), "declared here"),
            );
            return Slot::Failed;
        }
        if frame.has_failed {
            return if self.module(frame.module).incomplete { Slot::Broken } else { Slot::Failed };
        }
        if with(|slot| matches!(slot, Slot::Broken)).is_some() {
            return Slot::Broken;
        }
        let start = diagnostics.len();
        let value =
            eval::evaluate(self.cx, &EarlyScope { early: self, module: frame.module }, &frame.expr, diagnostics);
        let origin = value.unknown_cause().and_then(|cause| self.cx.causes.root(cause));
        match origin {
            _ if has_errors(&diagnostics[start..]) => Slot::Failed,
            Some((Origin::Error, _)) => Slot::Broken,
            _ => Slot::Known(value),
        }
    }

    fn settle(&mut self, named: Named, slot: Slot, diagnostics: &mut Vec<Diagnostic>) {
        let slot = match (named, slot) {
            (Named::Variable(id, at), Slot::Known(given)) => {
                self.prepare(&self.module(id).variables[at], &given).map_or_else(
                    |error| {
                        diagnostics.push(error);
                        Slot::Failed
                    },
                    Slot::Known,
                )
            }
            (_, slot) => slot,
        };
        self.slots.insert(named, slot);
    }

    /// What a variable makes of the value that it is given. Validations do not run this early.
    fn prepare(&self, variable: &Variable, given: &Value) -> Result<Value, Diagnostic> {
        let address = format!("var.{}", variable.name.name);
        let refuse = |code: Code, problem: &dyn std::fmt::Display| {
            Diagnostic::error(variable.header, code)
                .detail(format!("The value given for `{address}` does not fit: {problem}."))
        };
        let mut value = variable
            .constraint
            .apply(given)
            .map_err(|mismatch| refuse(Code::InvalidValueForInputVariable, &mismatch))?;
        if value.is_null() && !variable.nullable {
            let problem = "it is null, and the variable has `nullable = false` and no default";
            value = variable.default.clone().ok_or_else(|| refuse(Code::RequiredVariableNotSet, &problem))?;
        }
        let cause = || self.cx.causes.origin(Origin::Declared(address.as_str().into()), variable.header);
        let marks = [
            variable.sensitive.then(|| Marks::sensitive(cause())),
            variable.ephemeral.then(|| Marks::ephemeral(cause())),
        ];
        Ok(marks.iter().flatten().fold(value, Value::marked))
    }

    fn declaration(&self, named: Named) -> Span {
        match named {
            Named::Local(id, at) => self.module(id).locals[at].attribute.span,
            Named::Variable(id, at) => self.module(id).variables[at].header,
        }
    }

    fn module(&self, id: ModuleId) -> &Module {
        &self.config.modules[id].module
    }
}

/// Used only once every reference in the expression is known to have a value.
struct EarlyScope<'a> {
    early: &'a Early<'a>,
    module: ModuleId,
}

impl Scope for EarlyScope<'_> {
    fn phase(&self) -> Phase {
        // A constant cannot rest on the time or on chance.
        if self.early.cx.dialect.has(Switch::ConstVariables) { Phase::Validate } else { Phase::Static }
    }

    fn resolve<'t>(&self, traversal: &'t Traversal, _: &mut Vec<Diagnostic>) -> (Value, &'t [Step]) {
        let found = Reference::parse(traversal).ok().and_then(|reference| {
            let value = match self.early.need(self.module, &reference, "").ok()? {
                None => self.early.fixed_value(self.module, &reference).ok()?,
                Some((named, _)) => match self.early.slots.get(&named)? {
                    Slot::Known(value) => value.clone(),
                    _ => return None,
                },
            };
            Some((value, reference.rest))
        });
        found.unwrap_or_else(|| (Value::unknown(Type::Dynamic), &[]))
    }
}

fn too_early(span: Span, code: Code, purpose: &str, when: &str) -> Diagnostic {
    Diagnostic::error(span, code)
        .detail(format!(
            "{purpose} is worked out while the configuration is loading, {when}, so it cannot depend on this."
        ))
        .hint("It can use variables, local values, `path`, `terraform.workspace` and built-in functions.")
        .about_unknown()
}
