//! Reads binary operators, and groups them by precedence into flat chains.

use crate::diagnostic::Diagnostic;
use crate::limits::OPERATOR_CHAIN;
use crate::syntax::ast::*;
use crate::syntax::parser::{Parsed, Parser};
use crate::syntax::scanner::Kind;

/// Operands joined by operators of one precedence, the last of which still lacks its right operand.
struct OpenChain {
    first: Expr,
    rest: Vec<(BinaryOperator, Expr)>,
    waiting: BinaryOperator,
}

impl Parser<'_> {
    /// Reads the operators and terms that follow `first`.
    ///
    /// The open chains are kept in a list, loosest first. A call for each precedence would multiply the stack that
    /// a level of brackets takes.
    #[inline(never)]
    pub(super) fn operations(&mut self, first: Expr) -> Parsed<Expr> {
        let mut chains = Vec::new();
        let mut operand = first;
        let mut count = 0;
        while let Kind::Operator(operator) = self.peek().kind {
            count += 1;
            self.take_operator(count)?;
            self.extend_chains(&mut chains, operand, operator);
            operand = self.term()?;
        }
        Ok(chains.into_iter().rfold(operand, |last, chain| self.close_chain(chain, last)))
    }

    #[inline(never)]
    fn take_operator(&mut self, count: usize) -> Parsed<()> {
        let token = self.take();
        if count > OPERATOR_CHAIN {
            return Err(Diagnostic::limit(self.span_of(token), &format!("{OPERATOR_CHAIN} operators in a row")));
        }
        Ok(())
    }

    /// Adds `operand`, and the `operator` that follows it.
    #[inline(never)]
    fn extend_chains(&mut self, chains: &mut Vec<OpenChain>, mut operand: Expr, operator: BinaryOperator) {
        // In `a * b + c`, the `+` ends the product, which becomes its left operand.
        while let Some(tighter) = chains.pop_if(|chain| precedence(chain.waiting) > precedence(operator)) {
            operand = self.close_chain(tighter, operand);
        }
        match chains.last_mut() {
            Some(chain) if precedence(chain.waiting) == precedence(operator) => {
                chain.rest.push((chain.waiting, operand));
                chain.waiting = operator;
            }
            _ => chains.push(OpenChain { first: operand, rest: Vec::new(), waiting: operator }),
        }
    }

    #[inline(never)]
    fn close_chain(&mut self, chain: OpenChain, last: Expr) -> Expr {
        let OpenChain { first, mut rest, waiting } = chain;
        let span = first.span.to(last.span);
        rest.push((waiting, last));
        self.node(span, ExprKind::Binary(Box::new(first), rest))
    }
}

/// A higher number binds more tightly.
fn precedence(operator: BinaryOperator) -> u8 {
    use BinaryOperator::*;
    match operator {
        Or => 0,
        And => 1,
        Equal | NotEqual => 2,
        Less | LessOrEqual | Greater | GreaterOrEqual => 3,
        Add | Subtract => 4,
        Multiply | Divide | Modulo => 5,
    }
}
