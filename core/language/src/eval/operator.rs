//! Unary and binary operators.

use std::cmp::Ordering;

use super::Evaluator;
use super::fuel::cost_of_operation;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::number::{Number, NumberError};
use crate::source::Span;
use crate::syntax::{BinaryOperator, Expr, UnaryOperator};
use crate::value::{Type, Value};

/// A value, where it is written, and the mark from before it was evaluated.
struct Operand {
    value: Value,
    span: Span,
    start: usize,
}

impl Evaluator<'_> {
    /// `!a` or `-a`.
    #[inline(never)]
    pub(super) fn unary(&mut self, operator: UnaryOperator, operand: &Expr, span: Span) -> Value {
        let operand = self.operand(operand);
        self.apply_unary(operator, &operand, span)
    }

    /// A chain of operators, applied from left to right in a loop, so that a long one needs no stack.
    #[inline(never)]
    pub(super) fn binary(&mut self, first: &Expr, rest: &[(BinaryOperator, Expr)]) -> Value {
        let mut left = self.operand(first);
        for (operator, right) in rest {
            let right = self.operand(right);
            left.value = self.apply_binary(*operator, &left, &right);
            left.span = left.span.to(right.span);
        }
        left.value
    }

    fn operand(&mut self, expr: &Expr) -> Operand {
        let start = self.mark();
        Operand { value: self.value(expr), span: expr.span, start }
    }

    fn converted(&mut self, operand: &Operand, ty: &Type) -> Option<Value> {
        let refusal = match self.cx.convert(&operand.value, ty) {
            Ok(value) => return Some(value),
            Err(problem) => {
                Diagnostic::error(operand.span, Code::InvalidOperand).detail(format!("For this operator, {problem}."))
            }
        };
        self.diagnostics.push(match (ty, operand.value.ty()) {
            (Type::Number, Type::String) => refusal.hint("To join strings, use a template: `\"${a}${b}\"`."),
            (Type::Number, Type::List(_) | Type::Tuple(_)) => refusal.hint("To join lists, use `concat(a, b)`."),
            (Type::Bool, _) => {
                refusal.hint("Nothing counts as true or false by itself. Compare it, as in `x != null`.")
            }
            _ => refusal,
        });
        None
    }

    #[inline(never)]
    fn apply_unary(&mut self, operator: UnaryOperator, operand: &Operand, span: Span) -> Value {
        let ty = if operator == UnaryOperator::Not { Type::Bool } else { Type::Number };
        let Some(value) = self.converted(operand, &ty).filter(|_| !self.failed_since(operand.start)) else {
            return self.failed(ty, span);
        };
        let result = match (value.as_bool(), value.as_number()) {
            _ if value.is_null() => return self.fail_as(ty, null_operand(span, operand.span)),
            (Some(flag), _) => Value::bool(!flag),
            (_, Some(number)) => Value::number(number.negate()),
            // OpenTofu loses the marks of an unknown operand here, though not with a binary operator.
            _ => return value.unknown_as(ty).not_null(),
        };
        result.marked(value.marks())
    }

    #[inline(never)]
    fn apply_binary(&mut self, operator: BinaryOperator, left: &Operand, right: &Operand) -> Value {
        use BinaryOperator::*;
        let span = left.span.to(right.span);
        let (takes, gives) = match operator {
            And | Or => (Type::Bool, Type::Bool),
            Equal | NotEqual => (Type::Dynamic, Type::Bool),
            Less | LessOrEqual | Greater | GreaterOrEqual => (Type::Number, Type::Bool),
            Add | Subtract | Multiply | Divide | Modulo => (Type::Number, Type::Number),
        };
        let (Some(a), Some(b)) = (self.converted(left, &takes), self.converted(right, &takes)) else {
            return self.failed(gives, span);
        };
        // Both sides have been evaluated by now. Short-circuiting only decides whose errors count.
        let settled = matches!(operator, And | Or)
            .then(|| self.short_circuit(operator == Or, (&a, left.start), (&b, right.start)));
        let result = match (settled.flatten(), operator) {
            (Some(result), _) => result,
            _ if self.failed_since(left.start) => self.failed(gives, span),
            (_, Equal | NotEqual) => {
                // `==` never converts, so a trap looks at these afterwards for sides that can never be equal.
                let spans = [left.span, right.span];
                if self.probe.is_none() && self.cx.comparisons.note(spans, [&a, &b], !self.phase().has_plan()) {
                    self.cx.note_contact();
                }
                let equal = a.equals(&b);
                equal
                    .as_bool()
                    .map_or(equal.clone(), |flag| Value::bool(flag == (operator == Equal)).marked(equal.marks()))
            }
            _ if a.is_null() || b.is_null() => {
                return self.fail_as(gives, null_operand(span, if a.is_null() { left.span } else { right.span }));
            }
            // Neither side settled it, so both are true for `&&`, or both false for `||`.
            (_, And | Or) => Value::bool(operator == And),
            (_, Less | LessOrEqual | Greater | GreaterOrEqual) => {
                let (low, high) = if matches!(operator, Less | LessOrEqual) { (&a, &b) } else { (&b, &a) };
                let less = is_less(low, high, matches!(operator, LessOrEqual | GreaterOrEqual));
                less.map_or_else(|| unknown_from(&a, &b, gives), Value::bool)
            }
            _ => match a.as_number().zip(b.as_number()).map(|(a, b)| calculate(operator, a, b)) {
                None => unknown_from(&a, &b, gives),
                Some(Ok(number)) => Value::number(number),
                Some(Err(NumberError::TooLarge)) => {
                    self.stop(span, &format!("numbers of {} digits", limits::NUMBER_DIGITS));
                    self.failed(gives, span)
                }
                Some(Err(NumberError::NotANumber)) => {
                    let error = Diagnostic::error(span, Code::OperationFailed);
                    return self.fail_as(
                        gives,
                        error.detail("The result is not a number, as with `0 / 0` or infinity minus infinity."),
                    );
                }
            },
        };
        self.cx.spend(cost_of_operation(operator, [&a, &b], &result));
        result.marked(a.marks()).marked(b.marks())
    }

    /// Either side can settle `&&` or `||`, and then the other side's errors do not count. Null reads as false here.
    /// HCL: hclsyntax/expression_ops.go
    fn short_circuit(&mut self, decisive: bool, left: (&Value, usize), right: (&Value, usize)) -> Option<Value> {
        let truth = |value: &Value| value.is_known().then(|| value.as_bool() == Some(true));
        let (of_left, of_right) = (left.1..right.1, right.1..self.mark());
        let (result, ignored) = match (truth(left.0), truth(right.0)) {
            (Some(side), _) if side == decisive => (Value::bool(decisive), of_right),
            (_, Some(side)) if side == decisive => (Value::bool(decisive), of_left),
            (Some(_), Some(_)) => return None,
            (None, None) if crate::diagnostic::has_errors(&self.diagnostics[of_left.clone()]) => return None,
            (None, _) => (left.0.unknown_as(Type::Bool).not_null(), of_right),
            (Some(_), None) => (right.0.unknown_as(Type::Bool).not_null(), of_left),
        };
        self.discard(ignored);
        Some(result)
    }
}

fn null_operand(span: Span, operand: Span) -> Diagnostic {
    Diagnostic::error(span, Code::OperationFailed)
        .detail("This operator cannot work on null.")
        .label(operand, "this is null")
}

fn unknown_from(a: &Value, b: &Value, ty: Type) -> Value {
    if a.is_known() { b } else { a }.unknown_as(ty).not_null()
}

fn calculate(operator: BinaryOperator, a: &Number, b: &Number) -> Result<Number, NumberError> {
    match operator {
        BinaryOperator::Add => a.add(b),
        BinaryOperator::Subtract => a.subtract(b),
        BinaryOperator::Multiply => a.multiply(b),
        BinaryOperator::Divide => a.divide(b),
        _ => a.modulo(b),
    }
}

/// Unknown numbers compare only where their bounds do not touch.
fn is_less(low: &Value, high: &Value, or_equal: bool) -> Option<bool> {
    if let (Some(low), Some(high)) = (low.as_number(), high.as_number()) {
        return Some(low.compare(high).is_lt() || or_equal && low.equals(high));
    }
    let order = |a: Option<Number>, b: Option<Number>| Some(a?.compare(&b?));
    let (below, above) = (low.bounds(), high.bounds());
    if order(below.maximum, above.minimum) == Some(Ordering::Less) {
        return Some(true);
    }
    let is_greater = order(below.minimum, above.maximum) == Some(Ordering::Greater);
    (is_greater && (!or_equal || low.is_equal(high) == Some(false))).then_some(false)
}
