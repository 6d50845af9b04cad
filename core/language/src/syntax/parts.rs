//! Where the pieces of an expression are, and which expressions it is made of.

use super::ast::*;
use crate::source::Span;

impl Expr {
    /// The expressions directly inside it, in source order. Names that a `for` binds are not told from others.
    pub fn parts(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Literal(_) | ExprKind::Reference(_) | ExprKind::Broken => Vec::new(),
            ExprKind::Access(source, steps) => [vec![&**source], Access::keys(steps)].concat(),
            ExprKind::Parentheses(inner) | ExprKind::Interpolation(inner) | ExprKind::Unary(_, inner) => vec![inner],
            ExprKind::Binary(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect()
            }
            ExprKind::Conditional(choice) => vec![&choice.condition, &choice.if_true, &choice.if_false],
            ExprKind::Call(call) => call.arguments.iter().collect(),
            ExprKind::Tuple(items) => items.iter().collect(),
            ExprKind::Object(items) => items.iter().flat_map(|item| [&item.key, &item.value]).collect(),
            ExprKind::For(each) => each.parts().collect(),
            ExprKind::Template(pieces) => pieces.iter().fold(Vec::new(), |mut found, piece| {
                match piece {
                    TemplatePart::Text(_) => {}
                    TemplatePart::Value(value) => found.push(value),
                    TemplatePart::For(each, _) => found.extend(each.parts()),
                }
                found
            }),
            ExprKind::JsonString(string) => string.template.iter().collect(),
        }
    }
}

impl Traversal {
    /// From the root to the last step.
    pub fn span(&self) -> Span {
        self.steps.last().map_or(self.root.span, |step| self.root.span.to(step.span))
    }
}

impl Access {
    /// Of a splat, only the `[*]` or `.*`.
    pub fn span(&self) -> Span {
        let (Access::Step(Step { span, .. }) | Access::Index(_, span) | Access::Splat(_, span)) = self;
        *span
    }

    /// The keys in `steps` that must be evaluated, those inside splats included.
    pub fn keys(steps: &[Access]) -> Vec<&Expr> {
        let of_step = |step| match step {
            &Access::Step(_) => Vec::new(),
            Access::Index(key, _) => vec![key],
            Access::Splat(each, _) => Access::keys(each),
        };
        steps.iter().flat_map(of_step).collect()
    }
}

impl For {
    fn parts(&self) -> impl Iterator<Item = &Expr> {
        [&self.collection].into_iter().chain(&self.key).chain([&self.value]).chain(&self.condition)
    }
}
