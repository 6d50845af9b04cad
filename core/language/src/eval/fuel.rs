//! Where evaluation pays for its work: on entering an expression, on reading through an operand, and on converting.
//!
//! Invariant: what is charged depends only on the text and the values, and never on a cache that outlives the run.

use super::{Constraint, Context, Evaluator};
use crate::limits::{self, cost};
use crate::source::Span;
use crate::syntax::{BinaryOperator, Expr, ExprKind, For};
use crate::value::{Data, Mismatch, Type, Value, conversion_cost, convert};

impl Evaluator<'_> {
    /// Every expression comes through here, and pays for what its text alone decides. False if it must not go on.
    ///
    /// Like much of the evaluator, it is kept out of line so that the frames of the recursion stay small: the browser's
    /// call stack cannot be raised.
    #[inline(never)]
    pub(super) fn enter(&mut self, expr: &Expr) -> bool {
        let span = expr.span;
        if self.cx.depth.get() >= limits::EVALUATION_DEPTH {
            self.stop(span, &format!("{} levels of evaluation", limits::EVALUATION_DEPTH));
        }
        self.charge(cost_of_expression(expr), span);
        self.cx.depth.set(self.cx.depth.get() + usize::from(!self.stopped));
        !self.stopped
    }

    /// The value of an expression that is then read through: a key, which is compared with other keys, or a list that
    /// `...` spreads. Only passing a value on is free, however big it is.
    #[inline(always)]
    pub(super) fn value_to_read(&mut self, expr: &Expr) -> Value {
        let value = self.value(expr);
        self.cx.spend(cost_of_reading(&value));
        value
    }

    /// Stops the evaluation if the run has no fuel left.
    pub(super) fn charge(&mut self, fuel: usize, span: Span) {
        if self.paid != self.diagnostics.len() {
            self.pay_for_diagnostics();
        }
        if let Err(error) = self.cx.charge(fuel, span)
            && !std::mem::replace(&mut self.stopped, true)
        {
            self.diagnostics.push(error);
        }
    }

    /// An error takes time to word even if `try` or an unused arm then drops it.
    #[cold]
    pub(super) fn pay_for_diagnostics(&mut self) {
        let fresh = self.diagnostics.iter().skip(std::mem::replace(&mut self.paid, self.diagnostics.len()));
        self.cx.spend(fresh.map(|diagnostic| cost::ERROR + diagnostic.detail.len() / cost::ERROR_BYTES_PER_FUEL).sum());
    }
}

impl Context {
    /// Converts, and counts the work.
    pub fn convert(&self, value: &Value, to: &Type) -> Result<Value, Mismatch> {
        self.spend(conversion_cost(value, to));
        convert(value, to)
    }

    /// [`Constraint::apply`], with the work counted. The defaults of optional attributes can make a value much bigger.
    pub fn fit(&self, value: &Value, constraint: &Constraint) -> Result<Value, Mismatch> {
        let fitted = constraint.apply(value);
        let added = fitted.as_ref().map_or(0, |fitted| fitted.summary().nodes.saturating_sub(value.summary().nodes));
        self.spend(conversion_cost(value, &constraint.ty) + added as usize * cost::CONVERTING);
        fitted
    }
}

/// The fuel for `expr` itself, without its parts and without what grows with their values.
fn cost_of_expression(expr: &Expr) -> usize {
    let building = match &expr.kind {
        ExprKind::Binary(_, operations) => cost::EXPRESSION * operations.len(),
        ExprKind::Tuple(_) => cost::ALLOCATION,
        ExprKind::Object(items) => cost::ALLOCATION * (1 + items.len()),
        ExprKind::Template(parts) => cost::ALLOCATION * parts.len(),
        // These two never reach the call wrapper.
        ExprKind::Call(call) if matches!(&*call.name.name, "try" | "can") => cost::ALLOCATION,
        _ => 0,
    };
    cost::EXPRESSION + building
}

#[inline(never)]
fn cost_of_reading(value: &Value) -> usize {
    match value.data() {
        Data::String(text) => cost::of_text(text),
        _ => cost::SPREAD_ARGUMENT * value.children().len(),
    }
}

/// A round of a `for`, besides its expressions.
pub(super) fn cost_of_round(each: &For) -> usize {
    if each.key.is_some() { cost::KEYED_ITERATION } else { cost::ITERATION }
}

/// Only equality and arithmetic on big numbers take longer for bigger values.
pub(super) fn cost_of_operation(operator: BinaryOperator, [a, b]: [&Value; 2], result: &Value) -> usize {
    if !matches!(operator, BinaryOperator::Equal | BinaryOperator::NotEqual) {
        return result.as_number().map_or(0, |number| number.cost());
    }
    let (a, b) = (a.summary(), b.summary());
    // Marks and unknowns are looked for in the whole of each side. Otherwise the smaller side ends the comparison.
    let is_plain = [a, b].iter().all(|side| !side.has_marks && !side.has_unknown);
    let searched = if is_plain { 0 } else { cost::of_searching(a.nodes.max(b.nodes)) };
    cost::of_comparing(a.nodes.min(b.nodes)) + searched
}

/// Finding the type that both arms of a conditional fit.
pub(super) fn cost_of_unifying(a: &Value, b: &Value) -> usize {
    let nodes = a.summary().nodes as usize + b.summary().nodes as usize;
    let types_differ = !a.is_dynamic() && !b.is_dynamic() && a.ty() != b.ty();
    if types_differ { nodes * cost::CONVERTING } else { nodes / cost::SAME_TYPE_NODES_PER_FUEL }
}
