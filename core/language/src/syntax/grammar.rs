//! Has hcl-edit parse one bracketed group at a time, and lowers its answer to our tree.
//!
//! hcl-edit sees a skeleton of the group, such as `[for a,a in a[a].a:a+a*a if !a]`, in which `a` stands for each
//! name, literal, template and inner group. Its tree is then filled from the real [`Part`]s, in order.
//!
//! Invariant: a skeleton is well formed, a few levels deep and has at most [`OPERATORS`] operators in a row. So
//! hcl-edit's caps never bind and it never backtracks.

use hcl::edit::expr::{BinaryOp, Expression, ForExpr, FuncCall, Traversal as Steps, TraversalOperator};

use super::ast::*;
use crate::limits::cost;
use crate::source::Span;

/// What a group is made of, once the groups inside it have been parsed.
pub enum Part {
    Operand(Expr),
    /// A function's name, or a variable of a `for`.
    Name(Ident),
    Unary(UnaryOperator, Span),
    Binary(BinaryOperator),
    /// `.name`, `.0`, `.*`, `[key]` or `[*]`, and its skeleton.
    Access(Access, &'static str),
    /// Punctuation and keywords.
    Mark(&'static str),
    /// The bracket that ends the group, and the span from the one that opened it.
    Close(&'static str, Span),
}

/// The most binary operators that hcl-edit is given in one chain.
pub const OPERATORS: usize = 64;

/// `None` if hcl-edit refuses the parts, which the outline has ruled out.
#[inline(never)]
pub fn parse(parts: Vec<Part>) -> Option<Expr> {
    if let Some(span) = plain_list(&parts) {
        // Lists of plain data can be huge, and leave nothing to decide.
        let items = parts.into_iter().filter_map(|part| if let Part::Operand(item) = part { Some(item) } else { None });
        return Some(Expr { kind: ExprKind::Tuple(items.collect()), span });
    }
    let skeleton: String = parts.iter().map(Part::skeleton).collect();
    let tree = hcl::edit::parser::parse_expr(&skeleton).ok()?;
    Lowering { parts: parts.into_iter() }.lower(&tree)
}

/// The steps of work that it takes to parse `parts`.
pub fn cost(parts: &[Part]) -> usize {
    if plain_list(parts).is_some() { cost::OPERAND } else { parts.len() * cost::GRAMMAR }
}

/// The span of a list whose items are all single operands.
fn plain_list(parts: &[Part]) -> Option<Span> {
    let [Part::Mark("["), items @ .., Part::Close(_, span)] = parts else { return None };
    items.iter().all(|part| matches!(part, Part::Operand(_) | Part::Mark(","))).then_some(*span)
}

/// Parses operands and operators of any number, by cutting a long chain at its loosest operators.
pub fn parse_chain(mut parts: Vec<Part>) -> Option<Expr> {
    let levels =
        parts.iter().filter_map(|part| if let Part::Binary(operator) = part { Some(level(*operator)) } else { None });
    if levels.clone().count() <= OPERATORS {
        return match (parts.pop()?, parts.is_empty()) {
            (Part::Operand(operand), true) => Some(operand),
            (last, _) => {
                parts.push(last);
                parse(parts)
            }
        };
    }
    let loosest = levels.min()?;
    let mut rest = Vec::new();
    for index in (0..parts.len()).rev() {
        if let Part::Binary(operator) = parts[index]
            && level(operator) == loosest
        {
            rest.push((operator, parse_chain(parts.split_off(index + 1))?));
            parts.pop();
        }
    }
    rest.reverse();
    chain(parse_chain(parts)?, rest)
}

impl Part {
    fn skeleton(&self) -> &'static str {
        match self {
            Part::Operand(_) | Part::Name(_) => "a",
            Part::Unary(UnaryOperator::Negate, _) => "-",
            Part::Unary(UnaryOperator::Not, _) => "!",
            Part::Binary(operator) => match operator {
                BinaryOperator::Or => "||",
                BinaryOperator::And => "&&",
                BinaryOperator::Equal => "==",
                BinaryOperator::NotEqual => "!=",
                BinaryOperator::Less => "<",
                BinaryOperator::LessOrEqual => "<=",
                BinaryOperator::Greater => ">",
                BinaryOperator::GreaterOrEqual => ">=",
                BinaryOperator::Add => "+",
                BinaryOperator::Subtract => " -",
                BinaryOperator::Multiply => "*",
                BinaryOperator::Divide => "/",
                BinaryOperator::Modulo => "%",
            },
            Part::Access(_, text) | Part::Mark(text) | Part::Close(text, _) => text,
        }
    }
}

/// How tightly an operator binds.
fn level(operator: BinaryOperator) -> u8 {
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

fn chain(first: Expr, rest: Vec<(BinaryOperator, Expr)>) -> Option<Expr> {
    let span = first.span.to(rest.last()?.1.span);
    Some(Expr { kind: ExprKind::Binary(Box::new(first), rest), span })
}

struct Lowering {
    parts: std::vec::IntoIter<Part>,
}

impl Lowering {
    fn lower(&mut self, tree: &Expression) -> Option<Expr> {
        match tree {
            Expression::Variable(_) => match self.next()? {
                Part::Operand(operand) => Some(operand),
                _ => None,
            },
            Expression::Parenthesis(inner) => {
                let kind = ExprKind::Parentheses(Box::new(self.lower(inner.inner())?));
                Some(Expr { kind, span: self.close()? })
            }
            Expression::Array(items) => {
                let kind = ExprKind::Tuple(items.iter().map(|item| self.lower(item)).collect::<Option<_>>()?);
                Some(Expr { kind, span: self.close()? })
            }
            Expression::UnaryOp(unary) => {
                let Part::Unary(operator, start) = self.next()? else { return None };
                let operand = self.lower(&unary.expr)?;
                Some(Expr { span: start.to(operand.span), kind: ExprKind::Unary(operator, Box::new(operand)) })
            }
            Expression::Conditional(conditional) => {
                let condition = self.lower(&conditional.cond_expr)?;
                let if_true = self.lower(&conditional.true_expr)?;
                let if_false = self.lower(&conditional.false_expr)?;
                let span = condition.span.to(if_false.span);
                Some(Expr { kind: ExprKind::Conditional(Box::new(Conditional { condition, if_true, if_false })), span })
            }
            Expression::BinaryOp(binary) => self.binary(binary),
            Expression::FuncCall(call) => self.call(call),
            Expression::ForExpr(repeat) => self.repetition(repeat),
            Expression::Traversal(steps) => self.traversal(steps),
            _ => None,
        }
    }

    /// Flattens the left-leaning tree of a chain into one list for each level.
    fn binary(&mut self, top: &BinaryOp) -> Option<Expr> {
        let mut spine = vec![top];
        while let Expression::BinaryOp(left) = &spine[spine.len() - 1].lhs_expr {
            spine.push(left);
        }
        let mut first = self.lower(&spine[spine.len() - 1].lhs_expr)?;
        let mut rest: Vec<(BinaryOperator, Expr)> = Vec::new();
        for node in spine.into_iter().rev() {
            let Part::Binary(operator) = self.next()? else { return None };
            if rest.first().is_some_and(|(earlier, _)| level(*earlier) != level(operator)) {
                first = chain(first, std::mem::take(&mut rest))?;
            }
            rest.push((operator, self.lower(&node.rhs_expr)?));
        }
        chain(first, rest)
    }

    fn call(&mut self, call: &FuncCall) -> Option<Expr> {
        let name = self.name()?;
        let arguments = call.args.iter().map(|argument| self.lower(argument)).collect::<Option<_>>()?;
        let parentheses = self.close()?;
        let span = name.span.to(parentheses);
        let call = Call { name, arguments, expands: call.args.expand_final(), parentheses };
        Some(Expr { kind: ExprKind::Call(Box::new(call)), span })
    }

    fn repetition(&mut self, tree: &ForExpr) -> Option<Expr> {
        let repetition = For {
            key_name: if tree.intro.key_var.is_some() { Some(self.name()?) } else { None },
            value_name: self.name()?,
            collection: self.lower(&tree.intro.collection_expr)?,
            key: self.optional(tree.key_expr.as_ref())?,
            value: self.lower(&tree.value_expr)?,
            condition: self.optional(tree.cond.as_ref().map(|condition| &condition.expr))?,
            groups: tree.grouping,
        };
        Some(Expr { kind: ExprKind::For(Box::new(repetition)), span: self.close()? })
    }

    /// hcl-edit lists steps flat. `[*]` takes all that follow it, and `.*` only those written with a dot.
    fn traversal(&mut self, tree: &Steps) -> Option<Expr> {
        let mut base = self.lower(&tree.expr)?;
        let mut span = base.span;
        let mut enclosing: Vec<(Vec<Access>, Span)> = Vec::new();
        let mut steps: Vec<Access> = Vec::new();
        let mut is_in_attribute_splat = false;
        for operator in &tree.operators {
            let Part::Access(access, _) = self.next()? else { return None };
            let last = access.span();
            span = span.to(last);
            match operator.value() {
                TraversalOperator::AttrSplat(_) => is_in_attribute_splat = true,
                TraversalOperator::GetAttr(_) | TraversalOperator::LegacyIndex(_) => {}
                TraversalOperator::Index(_) => is_in_attribute_splat = false,
                TraversalOperator::FullSplat(_) => {
                    is_in_attribute_splat = false;
                    enclosing.push((std::mem::take(&mut steps), last));
                    continue;
                }
            }
            match (access, steps.last_mut(), &mut base.kind) {
                (step @ Access::Step(_), Some(Access::Splat(each, _)), _) if is_in_attribute_splat => each.push(step),
                (Access::Step(step), None, ExprKind::Reference(traversal)) if enclosing.is_empty() => {
                    traversal.steps.push(step);
                    base.span = span;
                }
                (access, ..) => steps.push(access),
            }
        }
        for (mut outer, marker) in enclosing.into_iter().rev() {
            outer.push(Access::Splat(steps, marker));
            steps = outer;
        }
        Some(if steps.is_empty() { base } else { Expr { kind: ExprKind::Access(Box::new(base), steps), span } })
    }

    fn optional(&mut self, tree: Option<&Expression>) -> Option<Option<Expr>> {
        tree.map_or(Some(None), |tree| self.lower(tree).map(Some))
    }

    fn name(&mut self) -> Option<Ident> {
        if let Part::Name(name) = self.next()? { Some(name) } else { None }
    }

    fn close(&mut self) -> Option<Span> {
        if let Part::Close(_, span) = self.next()? { Some(span) } else { None }
    }

    fn next(&mut self) -> Option<Part> {
        self.parts.find(|part| !matches!(part, Part::Mark(_)))
    }
}
