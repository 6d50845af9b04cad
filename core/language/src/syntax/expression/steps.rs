//! Reads the steps after an operand: `.name`, `.0`, `[key]`, and the splats `.*` and `[*]`.
//!
//! `[*]` applies all later steps to each element. The older `.*` applies only those written with a dot, so
//! `a.*.b[0]` is the first `b`, where `a[*].b[0]` is the first element of every `b`.

use super::STAR;
use crate::diagnostic::Code;
use crate::limits::cost;
use crate::source::Span;
use crate::syntax::ast::*;
use crate::syntax::parser::{Parsed, Parser};
use crate::syntax::scanner::{Kind, Token};
use crate::value::{Type, Value};

/// An operand and the steps read so far.
struct Path {
    base: Expr,
    span: Span,
    /// For each `[*]`, outermost first: the steps before it, and its span.
    full_splats: Vec<(Vec<Access>, Span)>,
    /// The steps since the last `[*]`.
    steps: Vec<Access>,
    /// The last of `steps` is a `.*` that still takes steps.
    is_in_attribute_splat: bool,
}

impl Parser<'_> {
    /// Reads all the steps that follow `base`.
    #[inline(never)]
    pub(super) fn steps(&mut self, base: Expr) -> Parsed<Expr> {
        let depth = self.depth;
        let mut path =
            Path { span: base.span, base, full_splats: Vec::new(), steps: Vec::new(), is_in_attribute_splat: false };
        loop {
            match self.peek().kind {
                Kind::Dot => self.dotted_step(&mut path)?,
                Kind::OpenBracket => self.bracketed_step(&mut path)?,
                _ => break,
            }
        }
        // Each `[*]` went one level down.
        self.depth = depth;
        Ok(path.finish())
    }

    #[inline(never)]
    fn dotted_step(&mut self, path: &mut Path) -> Parsed<()> {
        let dot = self.take();
        let token = self.peek();
        let span = self.span(dot.start, token.end);
        match token.kind {
            Kind::Name => path.push(Access::Step(Step { kind: StepKind::Attribute(self.ident(token).name), span })),
            Kind::Number => {
                path.push(Access::Step(Step { kind: StepKind::Index(self.dotted_index(dot, token)), span }))
            }
            STAR if !path.is_in_attribute_splat => {
                self.scanner.fuel += cost::OPERAND;
                path.push(Access::Splat(Vec::new(), span));
                path.is_in_attribute_splat = true;
            }
            _ => return Err(self.missing_attribute(dot)),
        }
        self.take();
        Ok(())
    }

    /// The `0` of `.0`, or null once the mistake in it has been noted.
    fn dotted_index(&mut self, dot: Token, number: Token) -> Value {
        // The scanner takes the `0.1` of `a.0.1` for one number.
        if self.text()[number.start..number.end].contains(&b'.') {
            self.spoil(self.chained_index(dot, number));
            return Value::null(Type::Dynamic);
        }
        self.number(number).unwrap_or_else(|| Value::null(Type::Dynamic))
    }

    fn bracketed_step(&mut self, path: &mut Path) -> Parsed<()> {
        let open = self.take();
        path.is_in_attribute_splat = false;
        if self.take_if(STAR).is_some() {
            return self.full_splat(open, path);
        }
        let outer = self.enter(false)?;
        let key = self.expression()?;
        if self.take_if(Kind::CloseBracket).is_none() {
            return Err(self.unclosed_index(open));
        }
        self.leave(outer);
        path.push_index(key, self.span_from(open.start));
        Ok(())
    }

    #[inline(never)]
    fn full_splat(&mut self, open: Token, path: &mut Path) -> Parsed<()> {
        let detail = "A splat is written `[*]`, with nothing else between the brackets.";
        if self.take_if(Kind::CloseBracket).is_none() {
            return Err(self.missing_bracket(open, Code::MissingCloseBracketOnSplatIndex, detail));
        }
        self.scanner.fuel += cost::OPERAND;
        let marker = self.span_from(open.start);
        path.span = path.span.to(marker);
        path.full_splats.push((std::mem::take(&mut path.steps), marker));
        // The steps that follow nest inside it.
        self.deepen()
    }
}

impl Path {
    #[inline(never)]
    fn push_index(&mut self, key: Expr, brackets: Span) {
        self.push(match key.kind {
            ExprKind::Literal(constant) => Access::Step(Step { kind: StepKind::Index(constant), span: brackets }),
            _ => Access::Index(key, brackets),
        });
    }

    fn push(&mut self, access: Access) {
        self.span = self.span.to(access.span());
        match (access, self.steps.last_mut(), &mut self.base.kind) {
            (access, Some(Access::Splat(each, _)), _) if self.is_in_attribute_splat => each.push(access),
            // Constant steps right after a name are part of the reference: they say what it refers to.
            (Access::Step(step), None, ExprKind::Reference(traversal)) if self.full_splats.is_empty() => {
                traversal.steps.push(step);
                self.base.span = self.span;
            }
            (access, ..) => self.steps.push(access),
        }
    }

    #[inline(never)]
    fn finish(self) -> Expr {
        let mut steps = self.steps;
        for (mut before, marker) in self.full_splats.into_iter().rev() {
            before.push(Access::Splat(steps, marker));
            steps = before;
        }
        if steps.is_empty() {
            return self.base;
        }
        Expr { kind: ExprKind::Access(Box::new(self.base), steps), span: self.span }
    }
}
