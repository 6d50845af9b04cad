//! `condition ? a : b`. Both arms decide the type and the marks, but only the chosen arm's errors count.

use super::fuel::cost_of_unifying;
use super::{Evaluator, Job};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::Conditional;
use crate::value::{Mismatch, Number, Type, Value, convert, misses_a_step, unify};

impl Evaluator<'_> {
    /// Evaluates both arms, since both decide the type, and then chooses.
    #[inline(never)]
    pub(super) fn conditional(&mut self, choice: &Conditional) -> Value {
        let condition = self.value(&choice.condition);
        let (start, seen) = (self.mark(), self.seen());
        let if_true = self.value(&choice.if_true);
        let (middle, seen) = (self.mark(), [seen, self.seen()]);
        let if_false = self.value(&choice.if_false);
        if self.probe.is_some() {
            self.note_arms(choice, &condition, seen);
        }
        self.choose(choice, &condition, [&if_true, &if_false], [start, middle])
    }

    #[inline(never)]
    fn choose(&mut self, choice: &Conditional, condition: &Value, arms: [&Value; 2], starts: [usize; 2]) -> Value {
        let end = self.mark();
        let ty = self.common_type(choice, arms);
        let truth = convert(condition, &Type::Bool);
        // If the arms have no common type, neither counts as chosen.
        let chosen = truth.as_ref().ok().and_then(Value::as_bool).filter(|_| ty.is_some());
        // The errors of the arm that is not chosen are dropped. While the condition is unknown, those of both are.
        self.discard(match chosen {
            Some(true) => starts[1]..end,
            Some(false) => starts[0]..starts[1],
            None => starts[0]..end,
        });
        let inconsistent = |span| Diagnostic::error(span, Code::InconsistentConditionalResultTypes);
        let Some(ty) = ty else {
            return self.fail(
                inconsistent(choice.if_true.span.to(choice.if_false.span))
                    .detail("Both results must fit one type, even the one that is not chosen.")
                    .label(choice.if_true.span, format!("this is {}", outline(arms[0])))
                    .label(choice.if_false.span, format!("this is {}", outline(arms[1]))),
            );
        };
        let result = match (chosen, truth) {
            _ if condition.is_null() => {
                let error = Diagnostic::error(choice.condition.span, Code::NullCondition);
                return self.fail_as(ty, error.detail("The condition is null, and must be true or false."));
            }
            _ if !condition.is_known() => either(condition, arms, ty),
            (_, Err(problem)) => {
                let error = Diagnostic::error(choice.condition.span, Code::IncorrectConditionType)
                    .detail(format!("For a condition, {problem}."))
                    .hint(
                        "Nothing counts as true or false by itself. Compare it, as in `x != \"\"` or `length(x) > 0`.",
                    );
                return self.fail_as(ty, error);
            }
            (chosen, _) => {
                let ([arm, other], span) = match chosen {
                    Some(true) => (arms, choice.if_true.span),
                    _ => ([arms[1], arms[0]], choice.if_false.span),
                };
                let converted =
                    self.cx.once(Job::new(span, choice), &[arm.clone(), other.clone()], || match other.ty() {
                        Type::List(_) | Type::Map(_) if !arm.children().is_empty() && misses_a_step(&arm.ty(), &ty) => {
                            Err(Mismatch::new("its elements must all have the very same type"))
                        }
                        _ => self.cx.convert(arm, &ty),
                    });
                converted.unwrap_or_else(|problem| {
                    self.fail_as(ty, inconsistent(span).detail(format!("To match the other result, {problem}.")))
                })
            }
        };
        // The marks of the other arm count too, so a result can be sensitive although the chosen value is not.
        result.marked(condition.marks()).marked(arms[0].marks()).marked(arms[1].marks())
    }

    fn common_type(&self, choice: &Conditional, [a, b]: [&Value; 2]) -> Option<Type> {
        let (cx, span) = (self.cx, choice.condition.span);
        // What is remembered is a value, so a null stands for its type.
        let typed_null = cx.once(Job::new(span, choice), &[a.clone(), b.clone()], || {
            cx.spend(cost_of_unifying(a, b));
            result_type(a, b).map(Value::null).ok_or(())
        });
        typed_null.ok().map(|null| null.ty())
    }
}

fn result_type(a: &Value, b: &Value) -> Option<Type> {
    // A literal `null` takes the type of the other arm. Any other value of no type leaves the result's type open.
    let is_plain_null = |value: &Value| value.is_null() && value.is_dynamic() && value.marks().is_empty();
    match (a, b) {
        (null, other) | (other, null) if is_plain_null(null) => Some(other.ty()),
        _ if a.is_dynamic() || b.is_dynamic() => Some(Type::Dynamic),
        _ => unify(&[a.ty(), b.ty()]),
    }
}

/// What is known of the result whichever arm an unknown condition picks.
fn either(condition: &Value, [a, b]: [&Value; 2], ty: Type) -> Value {
    if a.is_null() && b.is_null() {
        return Value::null(ty);
    }
    let (first, second, same_type) = (a.bounds(), b.bounds(), a.ty() == b.ty());
    condition.unknown_as(ty.clone()).refine(|result| {
        result.not_null = first.not_null && second.not_null;
        if same_type && ty == Type::Number {
            let pick = |a: Option<Number>, b: Option<Number>, keep_less: bool| {
                a.zip(b).map(|(a, b)| if a.compare(&b).is_lt() == keep_less { a } else { b })
            };
            result.minimum = pick(first.minimum, second.minimum, true);
            result.maximum = pick(first.maximum, second.maximum, false);
        } else if same_type && ty.is_collection() {
            result.shortest = first.shortest.min(second.shortest);
            result.longest = first.longest.zip(second.longest).map(|(a, b)| a.max(b));
        }
    })
}

/// The whole type where that is short enough to read.
fn outline(value: &Value) -> String {
    let ty = value.ty();
    if ty.is_primitive() || value.summary().nodes > 12 || value.has_marks() { ty.describe() } else { format!("`{ty}`") }
}
