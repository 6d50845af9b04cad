//! Reads an expression into its tree, by recursive descent.
//!
//! It stops at the first token that cannot come next, which is where OpenTofu reports a mistake, and `mistakes`
//! words it.
//!
//! Invariant: every recursive call passes [`Parser::deepen`]. Chains of operators and of steps are read in loops.
//! The recursive functions leave wording to others, and are kept from being inlined into each other, so that a
//! level of nesting takes little stack.

mod groups;
mod mistakes;
mod operators;
mod steps;

use super::ast::*;
use super::parser::{Parsed, Parser};
use super::scanner::{Kind, Token};
use crate::diagnostic::Code;
use crate::limits::cost;
use crate::source::Span;
use crate::value::{Number, Type, Value};

const STAR: Kind = Kind::Operator(BinaryOperator::Multiply);
const MINUS: Kind = Kind::Operator(BinaryOperator::Subtract);

impl Parser<'_> {
    /// An expression and then the end of the text.
    pub(super) fn lone_expression(&mut self) -> Parsed<Expr> {
        self.sees_newlines = false;
        let expr = self.expression()?;
        let detail = "The expression is complete before this point. An operator or a comma may be missing.";
        self.expect(Kind::End, Code::ExtraCharactersAfterExpression, detail)?;
        Ok(expr)
    }

    /// The longest expression that starts at the next token.
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        let mut expr = self.term()?;
        if matches!(self.peek().kind, Kind::Operator(_)) {
            expr = self.operations(expr)?;
        }
        if self.peek().kind == Kind::Question { self.conditional(expr) } else { Ok(expr) }
    }

    /// A node that reaches from the offset `start` to the last token taken.
    pub(super) fn node_from(&mut self, start: usize, kind: ExprKind) -> Expr {
        self.node(self.span_from(start), kind)
    }

    fn node(&mut self, span: Span, kind: ExprKind) -> Expr {
        self.scanner.fuel += cost::OPERAND;
        Expr { kind, span }
    }

    /// Reads the `? a : b` after `condition`.
    #[inline(never)]
    fn conditional(&mut self, condition: Expr) -> Parsed<Expr> {
        let question = self.take();
        self.deepen()?;
        let if_true = self.expression()?;
        if self.take_if(Kind::Colon).is_none() {
            return Err(self.missing_arm(question));
        }
        let if_false = self.expression()?;
        self.depth -= 1;
        let span = condition.span.to(if_false.span);
        Ok(self.node(span, ExprKind::Conditional(Box::new(Conditional { condition, if_true, if_false }))))
    }

    /// An operand with the unary operators before it and the steps after it.
    fn term(&mut self) -> Parsed<Expr> {
        let read = match self.peek().kind {
            MINUS => return self.unary(UnaryOperator::Negate),
            Kind::Bang => return self.unary(UnaryOperator::Not),
            Kind::OpenParenthesis => Parser::parentheses,
            Kind::OpenBracket => Parser::brackets,
            Kind::OpenBrace => Parser::braces,
            Kind::OpenQuote | Kind::OpenHeredoc => Parser::string,
            Kind::Name => Parser::name_or_call,
            _ => Parser::plain_operand,
        };
        let operand = read(self)?;
        if matches!(self.peek().kind, Kind::Dot | Kind::OpenBracket) { self.steps(operand) } else { Ok(operand) }
    }

    #[inline(never)]
    fn unary(&mut self, operator: UnaryOperator) -> Parsed<Expr> {
        let sign = self.take();
        self.deepen()?;
        let operand = self.term()?;
        self.depth -= 1;
        Ok(self.node(self.span_of(sign).to(operand.span), ExprKind::Unary(operator, Box::new(operand))))
    }

    fn name_or_call(&mut self) -> Parsed<Expr> {
        let name = self.take();
        match self.peek().kind {
            Kind::OpenParenthesis | Kind::DoubleColon => self.call(name),
            _ => Ok(self.bare_name(name)),
        }
    }

    #[inline(never)]
    fn plain_operand(&mut self) -> Parsed<Expr> {
        let token = self.peek();
        let kind = match token.kind {
            Kind::Number => self.number(token).map_or(ExprKind::Broken, ExprKind::Literal),
            // The scanner has noted the wrong quotes as a slip, so they need no error here.
            Kind::Misquoted => {
                self.is_spoiled = true;
                ExprKind::Broken
            }
            _ => return Err(self.missing_operand()),
        };
        self.take();
        Ok(self.node_from(token.start, kind))
    }

    #[inline(never)]
    fn bare_name(&mut self, name: Token) -> Expr {
        let kind = match &self.text()[name.start..name.end] {
            b"true" => ExprKind::Literal(Value::bool(true)),
            b"false" => ExprKind::Literal(Value::bool(false)),
            b"null" => ExprKind::Literal(Value::null(Type::Dynamic)),
            _ => ExprKind::Reference(Traversal { root: self.ident(name), steps: Vec::new() }),
        };
        self.node_from(name.start, kind)
    }

    fn number(&mut self, token: Token) -> Option<Value> {
        let number = Number::parse(&self.slice(token.start, token.end));
        if number.is_none() {
            self.spoil(self.bad_number(token));
        }
        number.map(Value::number)
    }
}
