//! Finds where an expression and each bracketed group in it end, and lists each group's [`Part`]s for `grammar`.
//!
//! It knows nothing of precedence. It stops at the first token that cannot come next, which is where OpenTofu
//! reports a mistake, and `mistakes` words it.
//!
//! Invariant: every recursive call passes [`Parser::deepen`]. Those functions pass parts on `Parser::parts` and
//! leave wording to others, so that their frames stay small.

mod groups;
mod mistakes;

use super::ast::*;
use super::grammar::{self, OPERATORS, Part};
use super::parser::{Parsed, Parser};
use super::scanner::{Kind, Token};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::{OPERATOR_CHAIN, PARSING, cost};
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

    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        let start = self.parts.len();
        self.outline()?;
        self.build(start)
    }

    /// Adds the parts of one expression to the group being outlined.
    fn outline(&mut self) -> Parsed<()> {
        let start = self.parts.len();
        let mut operators = 0;
        self.term()?;
        while let Kind::Operator(operator) = self.peek().kind {
            operators += 1;
            self.operator(operator, operators)?;
            self.term()?;
        }
        if operators > OPERATORS {
            self.fold(start, grammar::parse_chain)?;
        }
        if self.peek().kind == Kind::Question { self.arms() } else { Ok(()) }
    }

    #[inline(never)]
    fn operator(&mut self, operator: BinaryOperator, count: usize) -> Parsed<()> {
        let token = self.take();
        if count > OPERATOR_CHAIN {
            return Err(Diagnostic::limit(self.span_of(token), &format!("{OPERATOR_CHAIN} operators in a row")));
        }
        self.parts.push(Part::Binary(operator));
        Ok(())
    }

    /// The `? a : b` of a conditional. Each arm is a group, since chains of them go deeper than hcl-edit allows.
    #[inline(never)]
    fn arms(&mut self) -> Parsed<()> {
        let question = self.take();
        self.deepen()?;
        self.mark("?");
        self.inner(Parser::outline)?;
        if self.take_if(Kind::Colon).is_none() {
            return Err(self.missing_arm(question));
        }
        self.mark(":");
        self.inner(Parser::outline)?;
        self.depth -= 1;
        Ok(())
    }

    /// An operand with the unary operators before it and the steps after it.
    fn term(&mut self) -> Parsed<()> {
        match self.peek().kind {
            MINUS => return self.unary(UnaryOperator::Negate),
            Kind::Bang => return self.unary(UnaryOperator::Not),
            Kind::OpenParenthesis => self.inner(Parser::parentheses)?,
            Kind::OpenBracket => self.inner(Parser::brackets)?,
            Kind::OpenBrace => self.inner(Parser::braces)?,
            Kind::OpenQuote | Kind::OpenHeredoc => self.string()?,
            Kind::Name => {
                let name = self.take();
                match self.peek().kind {
                    Kind::OpenParenthesis | Kind::DoubleColon => self.call(name)?,
                    _ => self.bare_name(name),
                }
            }
            _ => self.plain_operand()?,
        }
        if matches!(self.peek().kind, Kind::Dot | Kind::OpenBracket) { self.steps() } else { Ok(()) }
    }

    #[inline(never)]
    fn unary(&mut self, operator: UnaryOperator) -> Parsed<()> {
        let token = self.take();
        self.deepen()?;
        self.parts.push(Part::Unary(operator, self.span_of(token)));
        if matches!(self.peek().kind, MINUS | Kind::Bang) {
            self.inner(Parser::term)?
        } else {
            self.term()?
        }
        self.depth -= 1;
        Ok(())
    }

    #[inline(never)]
    fn plain_operand(&mut self) -> Parsed<()> {
        let token = self.peek();
        let kind = match token.kind {
            Kind::Number => self.number(token).map_or(ExprKind::Broken, ExprKind::Literal),
            Kind::Misquoted => {
                self.is_spoiled = true;
                ExprKind::Broken
            }
            _ => return Err(self.missing_operand()),
        };
        self.take();
        self.operand(kind, token.start);
        Ok(())
    }

    #[inline(never)]
    fn bare_name(&mut self, name: Token) {
        let kind = match &self.text()[name.start..name.end] {
            b"true" => ExprKind::Literal(Value::bool(true)),
            b"false" => ExprKind::Literal(Value::bool(false)),
            b"null" => ExprKind::Literal(Value::null(Type::Dynamic)),
            _ => ExprKind::Reference(Traversal { root: self.ident(name), steps: Vec::new() }),
        };
        self.operand(kind, name.start);
    }

    fn number(&mut self, token: Token) -> Option<Value> {
        let number = Number::parse(&self.slice(token.start, token.end));
        if number.is_none() {
            self.spoil(self.bad_number(token));
        }
        number.map(Value::number)
    }

    #[inline(never)]
    fn steps(&mut self) -> Parsed<()> {
        let depth = self.depth;
        let mut is_in_attribute_splat = false;
        loop {
            match self.peek().kind {
                Kind::Dot => is_in_attribute_splat |= self.dotted_step(is_in_attribute_splat)?,
                Kind::OpenBracket => {
                    is_in_attribute_splat = false;
                    self.bracketed_step()?;
                }
                _ => break,
            }
        }
        self.depth = depth;
        Ok(())
    }

    /// Whether the step is `.*`.
    #[inline(never)]
    fn dotted_step(&mut self, is_in_attribute_splat: bool) -> Parsed<bool> {
        let dot = self.take();
        let token = self.peek();
        let span = self.span(dot.start, token.end);
        let step = |kind| Access::Step(Step { kind, span });
        let (access, skeleton) = match token.kind {
            Kind::Name => (step(StepKind::Attribute(self.ident(token).name)), ".a"),
            Kind::Number => {
                let is_chained = self.text()[token.start..token.end].contains(&b'.');
                if is_chained {
                    self.spoil(self.chained_index(dot, token));
                }
                let index = if is_chained { None } else { self.number(token) };
                (step(StepKind::Index(index.unwrap_or_else(|| Value::null(Type::Dynamic)))), ".0")
            }
            STAR if !is_in_attribute_splat => (Access::Splat(Vec::new(), span), ".*"),
            _ => return Err(self.missing_attribute(dot)),
        };
        self.take();
        self.step(access, skeleton);
        Ok(token.kind == STAR)
    }

    fn bracketed_step(&mut self) -> Parsed<()> {
        let open = self.take();
        if self.take_if(STAR).is_some() {
            return self.full_splat(open);
        }
        let outer = self.enter(false)?;
        let start = self.parts.len();
        self.outline()?;
        if self.take_if(Kind::CloseBracket).is_none() {
            return Err(self.unclosed_index(open));
        }
        self.leave(outer);
        self.index(open, start)
    }

    #[inline(never)]
    fn full_splat(&mut self, open: Token) -> Parsed<()> {
        let detail = "A splat is written `[*]`, with nothing else between the brackets.";
        if self.take_if(Kind::CloseBracket).is_none() {
            return Err(self.missing_bracket(open, Code::MissingCloseBracketOnSplatIndex, detail));
        }
        self.step(Access::Splat(Vec::new(), self.span_from(open.start)), "[*]");
        // The steps that follow nest inside it.
        self.deepen()
    }

    #[inline(never)]
    fn index(&mut self, open: Token, start: usize) -> Parsed<()> {
        let span = self.span_from(open.start);
        let access = match self.build(start)? {
            Expr { kind: ExprKind::Literal(key), .. } => Access::Step(Step { kind: StepKind::Index(key), span }),
            key => Access::Index(key, span),
        };
        self.step(access, "[a]");
        Ok(())
    }

    /// A plain traversal grows in place, and so never needs hcl-edit.
    fn step(&mut self, access: Access, skeleton: &'static str) {
        match (access, self.parts.last_mut()) {
            (Access::Step(step), Some(Part::Operand(Expr { kind: ExprKind::Reference(traversal), span }))) => {
                *span = span.to(step.span);
                traversal.steps.push(step);
            }
            (access, _) => self.parts.push(Part::Access(access, skeleton)),
        }
    }

    /// Adds an operand that reaches from `start` to the last token taken.
    pub(super) fn operand(&mut self, kind: ExprKind, start: usize) {
        self.scanner.steps += cost::OPERAND;
        self.parts.push(Part::Operand(Expr { kind, span: self.span_from(start) }));
    }

    #[inline(never)]
    fn mark(&mut self, skeleton: &'static str) {
        self.parts.push(Part::Mark(skeleton));
    }

    /// Outlines a group of its own, and leaves it as one operand of the enclosing group.
    fn inner(&mut self, outline: fn(&mut Self) -> Parsed<()>) -> Parsed<()> {
        let start = self.parts.len();
        outline(self)?;
        self.fold(start, grammar::parse)
    }

    /// Replaces the parts from `start` by the operand that they make.
    #[inline(never)]
    fn fold(&mut self, start: usize, parse: fn(Vec<Part>) -> Option<Expr>) -> Parsed<()> {
        if !matches!(self.parts[start..], [Part::Operand(_)]) {
            let parts = self.parts.split_off(start);
            self.scanner.steps += grammar::cost(&parts);
            let expr =
                (self.scanner.steps <= PARSING).then_some(parts).and_then(parse).ok_or_else(|| self.unreadable())?;
            self.parts.push(Part::Operand(expr));
        }
        Ok(())
    }

    #[inline(never)]
    fn build(&mut self, start: usize) -> Parsed<Expr> {
        self.fold(start, grammar::parse)?;
        match self.parts.pop() {
            Some(Part::Operand(expr)) => Ok(expr),
            _ => Err(self.unreadable()),
        }
    }
}
