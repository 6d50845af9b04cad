//! Gives an expression, or a body with a schema, its value in a [`Scope`].
//!
//! Invariants: evaluation always gives a value, unknown where it failed, with the errors beside it. Its depth and
//! its work are bounded, and the error for passing a bound is never discarded.

mod access;
mod body;
mod call;
mod collection;
mod comparisons;
mod conditional;
mod constraint;
mod context;
mod filter;
mod fuel;
mod host;
mod names;
mod operator;
mod phase;
mod probe;
mod recent;
mod repetition;
mod shared;
mod step;
mod template;
mod type_expression;

use std::rc::Rc;

pub use body::{Decoder, iterator_of};
pub use comparisons::{Comparisons, Mismatched};
pub use constraint::Constraint;
pub use context::Context;
pub use names::{Name, each_name, each_name_in_body};
pub use phase::Phase;
pub use probe::{Arm, Keeper, Outcome, Probe, Round, Sighting, Target};
pub use recent::Job;
pub use repetition::{count_of, for_each_entries, is_enabled, with_cause};

pub use shared::{Share, Shared};
pub use step::take_step;
pub use type_expression::{KEYWORDS as TYPE_KEYWORDS, is_type_keyword};

use self::shared::{Loops, Reads};
use crate::cause::Origin;
use crate::diagnostic::{Code, Diagnostic, has_errors};
use crate::functions::Function;
use crate::limits::cost;
use crate::source::Span;
use crate::syntax::{Expr, ExprKind, Ident, Step, Traversal};
use crate::value::{Type, Value};

/// What names mean where an expression stands.
pub trait Scope {
    /// When the expression is evaluated.
    fn phase(&self) -> Phase;

    /// The value of what `traversal` starts with, and the steps that are left to take into it.
    fn resolve<'t>(&self, traversal: &'t Traversal, diagnostics: &mut Vec<Diagnostic>) -> (Value, &'t [Step]);

    /// Looks at each free name before anything is evaluated, so that neither `try` nor an unused arm hides a bad one.
    fn check(&self, _name: Name, _diagnostics: &mut Vec<Diagnostic>) {}

    /// Whether [`Scope::check`] has anything to say. Later phases skip what validation has been through.
    fn wants_check(&self) -> bool {
        false
    }

    /// Where to keep what is the same in all instances of the block.
    fn share(&self) -> Option<Share<'_>> {
        None
    }

    /// Hands `call` the function `provider::…` that `name` names. `Ok` without calling means that it cannot be known.
    fn provider_function(&self, name: &Ident, _call: &mut dyn FnMut(&Function)) -> Result<(), Diagnostic> {
        Err(Diagnostic::error(name.span, Code::ProviderFunctionInStaticContext)
            .detail("This value is needed before any provider has started, so a provider's function cannot give it."))
    }
}

/// The value of `expr` in `scope`. Where it fails, that is unknown and the errors are added to `diagnostics`.
pub fn evaluate(cx: &Context, scope: &dyn Scope, expr: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Value {
    Evaluator::new(cx, Some(scope), diagnostics).whole(expr)
}

/// Where the language allows neither references nor function calls, and a JSON string is only text.
pub fn constant(cx: &Context, expr: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Value {
    Evaluator::new(cx, None, diagnostics).whole(expr)
}

struct Evaluator<'a> {
    cx: &'a Context,
    scope: Option<&'a dyn Scope>,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// The names that `for`, `dynamic` and template variables bring in, innermost last.
    bindings: Vec<(Rc<str>, Value)>,
    /// A limit was reached, so nothing more is evaluated.
    stopped: bool,
    /// The diagnostics before this position have been paid for.
    paid: usize,
    /// How many calls of `try` and `can` this is inside.
    attempts: usize,
    /// What the call that is failing did not find, on its way to that call's error.
    missing_file: Option<Rc<str>>,
    share: Option<Share<'a>>,
    loops: Loops,
    /// What the expression in progress has read that differs between rounds or instances.
    reads: Reads,
    probe: Option<&'a mut Probe>,
}

impl<'a> Evaluator<'a> {
    fn new(cx: &'a Context, scope: Option<&'a dyn Scope>, diagnostics: &'a mut Vec<Diagnostic>) -> Evaluator<'a> {
        let (paid, share) = (diagnostics.len(), scope.and_then(Scope::share));
        Evaluator {
            cx,
            scope,
            diagnostics,
            bindings: Vec::new(),
            stopped: false,
            paid,
            attempts: 0,
            missing_file: None,
            share,
            loops: Loops::default(),
            reads: Reads::default(),
            probe: None,
        }
    }

    /// A constant has no scope, and is read outside any plan.
    fn phase(&self) -> Phase {
        self.scope.map_or(Phase::Static, Scope::phase)
    }

    /// An expression that is not part of another.
    fn whole(&mut self, expr: &Expr) -> Value {
        if self.check_names(expr) { self.value(expr) } else { self.failed(Type::Dynamic, expr.span) }
    }

    /// False if a name is wrong, and then the expression is not evaluated.
    fn check_names(&mut self, expr: &Expr) -> bool {
        let start = self.mark();
        if let Some(scope) = self.scope.filter(|scope| scope.wants_check()) {
            each_name(expr, &mut |name| match name {
                Name::Reference(traversal) if self.stopped || self.binding(&traversal.root.name).is_some() => {}
                _ => {
                    scope.check(name, self.diagnostics);
                    self.charge(cost::EXPRESSION, expr.span);
                }
            });
        }
        !self.failed_since(start)
    }

    #[inline(always)]
    fn value(&mut self, expr: &Expr) -> Value {
        match &self.probe {
            Some(_) => self.watched(expr),
            // Only inside a loop or a repeated block can the same expression come again.
            None if self.share.is_some() || self.loops.is_running() => self.shared(expr),
            None => self.compute(expr),
        }
    }

    fn compute(&mut self, expr: &Expr) -> Value {
        if !self.enter(expr) {
            return self.failed(Type::Dynamic, expr.span);
        }
        let value = match &expr.kind {
            ExprKind::Literal(value) => value.clone(),
            ExprKind::Reference(traversal) => self.reference(traversal, expr.span),
            ExprKind::Access(source, steps) => self.access(source, steps),
            ExprKind::Parentheses(inner) | ExprKind::Interpolation(inner) => self.value(inner),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand, expr.span),
            ExprKind::Binary(first, rest) => self.binary(first, rest),
            ExprKind::Conditional(conditional) => self.conditional(conditional),
            ExprKind::Call(call) => self.call(call),
            ExprKind::Tuple(items) => self.tuple(items),
            ExprKind::Object(items) => self.object(items),
            ExprKind::For(each) => self.for_each(each),
            ExprKind::Template(parts) => self.template(parts, expr.span),
            ExprKind::JsonString(string) => self.json_string(string, expr.span),
            ExprKind::Broken => self.failed(Type::Dynamic, expr.span),
        };
        self.leave(value, expr.span)
    }

    /// Ends an expression that [`Evaluator::enter`] let in. Every value passes here, so this is where its size is held
    /// to the limits.
    #[inline(never)]
    fn leave(&mut self, value: Value, span: Span) -> Value {
        self.cx.depth.set(self.cx.depth.get() - 1);
        match value.exceeded_limit() {
            None => value,
            Some(limit) => {
                self.stop(span, &limit);
                self.failed(Type::Dynamic, span)
            }
        }
    }

    /// Ends the evaluation at a limit. Only the first one is reported.
    fn stop(&mut self, span: Span, limit: &str) {
        if !std::mem::replace(&mut self.stopped, true) {
            self.diagnostics.push(Diagnostic::limit(span, limit));
        }
    }

    /// The position of the innermost binding of `name`.
    fn binding(&self, name: &str) -> Option<usize> {
        self.bindings.iter().rposition(|(bound, _)| &**bound == name)
    }

    /// Reports `error` and gives the value of a failed expression.
    fn fail(&mut self, error: Diagnostic) -> Value {
        self.fail_as(Type::Dynamic, error)
    }

    fn fail_as(&mut self, ty: Type, error: Diagnostic) -> Value {
        let cause = self.cx.causes.origin(Origin::Error, error.span);
        self.diagnostics.push(error);
        Value::unknown_because(ty, cause)
    }

    /// The value of an expression whose error is already reported.
    fn failed(&self, ty: Type, span: Span) -> Value {
        Value::unknown_because(ty, self.cx.causes.origin(Origin::Error, span))
    }

    /// A place in the diagnostics, to ask about or go back to.
    fn mark(&self) -> usize {
        self.diagnostics.len()
    }

    fn failed_since(&self, mark: usize) -> bool {
        has_errors(&self.diagnostics[mark..])
    }

    /// Takes out the diagnostics between two marks, other than fatal ones.
    fn discard(&mut self, between: std::ops::Range<usize>) -> Vec<Diagnostic> {
        if between.is_empty() {
            return Vec::new();
        }
        self.pay_for_diagnostics();
        let discarded: Vec<_> = self.diagnostics.extract_if(between, |diagnostic| !diagnostic.fatal).collect();
        self.paid = self.diagnostics.len();
        discarded
    }
}

/// A value as a diagnostic may show it: short, and never if it is secret.
pub fn mention(value: &Value) -> String {
    let marks = value.marks();
    match (value.as_str(), value.as_number()) {
        _ if marks.is_sensitive() || marks.is_ephemeral() => "a hidden value".to_owned(),
        (Some(text), _) if text.len() <= 80 => format!("`{}`", crate::value::quote(text)),
        (_, Some(number)) => format!("`{number}`"),
        _ => value.describe(),
    }
}
