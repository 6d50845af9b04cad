//! Compares expressions by how they are written, to warn of a provider that repeats just as its resources do.

use crate::syntax::{Access, Expr, ExprKind, Step, StepKind, TemplatePart};

/// Whether two expressions are written alike, parentheses aside. OpenTofu never finds splats or `"${x}"` alike.
pub fn is_same(a: &Expr, b: &Expr) -> bool {
    fn all<T>(a: &[T], b: &[T], is_same: impl Fn(&T, &T) -> bool) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
    }
    let same_step = |a: &Step, b: &Step| match (&a.kind, &b.kind) {
        (StepKind::Attribute(a), StepKind::Attribute(b)) => a == b,
        (StepKind::Index(a), StepKind::Index(b)) => a.same(b),
        _ => false,
    };
    use ExprKind::*;
    match (&a.kind, &b.kind) {
        (Parentheses(a), _) => is_same(a, b),
        (_, Parentheses(b)) => is_same(a, b),
        (Literal(a), Literal(b)) => a.same(b),
        (Reference(a), Reference(b)) => a.root.name == b.root.name && all(&a.steps, &b.steps, same_step),
        (Access(a, a_steps), Access(b, b_steps)) => {
            is_same(a, b)
                && all(a_steps, b_steps, |a, b| match (a, b) {
                    (self::Access::Step(a), self::Access::Step(b)) => same_step(a, b),
                    (self::Access::Index(a, _), self::Access::Index(b, _)) => is_same(a, b),
                    _ => false,
                })
        }
        (Unary(a_sign, a), Unary(b_sign, b)) => a_sign == b_sign && is_same(a, b),
        (Binary(a, a_rest), Binary(b, b_rest)) => {
            is_same(a, b) && all(a_rest, b_rest, |(a_sign, a), (b_sign, b)| a_sign == b_sign && is_same(a, b))
        }
        (Conditional(a), Conditional(b)) => {
            is_same(&a.condition, &b.condition) && is_same(&a.if_true, &b.if_true) && is_same(&a.if_false, &b.if_false)
        }
        (Call(a), Call(b)) => a.name.name == b.name.name && all(&a.arguments, &b.arguments, is_same),
        (Tuple(a), Tuple(b)) => all(a, b, is_same),
        (Object(a), Object(b)) => all(a, b, |a, b| is_same(&a.key, &b.key) && is_same(&a.value, &b.value)),
        (For(a), For(b)) => {
            all(a.key_name.as_slice(), b.key_name.as_slice(), |a, b| a.name == b.name)
                && (&a.value_name.name, a.groups) == (&b.value_name.name, b.groups)
                && is_same(&a.collection, &b.collection)
                && is_same(&a.value, &b.value)
                && all(a.key.as_slice(), b.key.as_slice(), is_same)
                && all(a.condition.as_slice(), b.condition.as_slice(), is_same)
        }
        (Template(a), Template(b)) => all(a, b, |a, b| match (a, b) {
            (TemplatePart::Text(a), TemplatePart::Text(b)) => a == b,
            (TemplatePart::Value(a), TemplatePart::Value(b)) => is_same(a, b),
            _ => false,
        }),
        _ => false,
    }
}
