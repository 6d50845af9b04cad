//! Reads what stands between brackets: parentheses, calls, tuples, objects and `for` expressions.

use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::ast::*;
use crate::syntax::parser::{Parsed, Parser};
use crate::syntax::scanner::{Kind, Token};
use crate::value::Value;

const INVALID_FOR: Code = Code::InvalidForExpression;

impl Parser<'_> {
    /// Reads `( … )`.
    #[inline(never)]
    pub(super) fn parentheses(&mut self) -> Parsed<Expr> {
        let open = self.take();
        let outer = self.enter(false)?;
        let inner = self.expression()?;
        if self.take_if(Kind::CloseParenthesis).is_none() {
            return Err(self.unclosed_parenthesis(open));
        }
        self.leave(outer);
        Ok(self.node_from(open.start, ExprKind::Parentheses(Box::new(inner))))
    }

    /// Reads the rest of a call whose name begins with `first`.
    #[inline(never)]
    pub(super) fn call(&mut self, first: Token) -> Parsed<Expr> {
        let name = self.function_name(first)?;
        let detail = "A name with `::` is a function, so its arguments must follow in `( )`.";
        let open = self.expect(Kind::OpenParenthesis, Code::MissingOpenParenthesis, detail)?;
        let outer = self.enter(false)?;
        let mut arguments = Vec::new();
        let mut expands = false;
        while self.take_if(Kind::CloseParenthesis).is_none() {
            arguments.push(self.expression()?);
            match self.peek().kind {
                Kind::CloseParenthesis => {}
                Kind::Comma => drop(self.take()),
                Kind::Ellipsis => {
                    self.expansion()?;
                    expands = true;
                }
                _ => return Err(self.missing_argument_separator(first, open)),
            }
        }
        self.leave(outer);
        let call = Call { name, arguments, expands, parentheses: self.span_from(open.start) };
        Ok(self.node_from(first.start, ExprKind::Call(Box::new(call))))
    }

    /// Reads a tuple, or a `for` that makes one.
    #[inline(never)]
    pub(super) fn brackets(&mut self) -> Parsed<Expr> {
        let open = self.take();
        let outer = self.enter(false)?;
        let kind = if self.take_word("for").is_some() { self.repetition(open) } else { self.tuple(open) }?;
        self.leave(outer);
        Ok(self.node_from(open.start, kind))
    }

    /// Reads an object, or a `for` that makes one.
    #[inline(never)]
    pub(super) fn braces(&mut self) -> Parsed<Expr> {
        let open = self.take();
        // Line breaks are passed over at first, since `for` may stand on the next line.
        let outer = self.enter(false)?;
        let kind = if self.take_word("for").is_some() { self.repetition(open) } else { self.object(open) }?;
        self.leave(outer);
        Ok(self.node_from(open.start, kind))
    }

    /// The one or two names between `for` and `in`.
    #[inline(never)]
    pub(in crate::syntax) fn loop_names(&mut self, code: Code) -> Parsed<(Option<Ident>, Ident)> {
        if matches!(self.peek().kind, Kind::Equals | Kind::Colon) {
            let detail = "`for` as the first word in brackets starts a loop, such as `{for x in list : x => 1}`.";
            return Err(self.unexpected(code, detail).hint("To use it as a key, put it in quotes: `\"for\"`."));
        }
        let first = self.expect(Kind::Name, code, "`for` needs a name for each item, as in `for x in list`.")?;
        let mut names = (None, self.ident(first));
        if self.take_if(Kind::Comma).is_some() {
            let second = self.expect(Kind::Name, code, "A second name must follow, as in `for k, v in map`.")?;
            names = (Some(names.1), self.ident(second));
        }
        match self.take_word("in") {
            Some(_) => Ok(names),
            None => Err(self.unexpected(code, "The word `in` must come here, as in `for x in list`.")),
        }
    }

    /// From after `[` up to and including `]`.
    fn tuple(&mut self, open: Token) -> Parsed<ExprKind> {
        let mut items = Vec::new();
        while self.take_if(Kind::CloseBracket).is_none() {
            items.push(self.expression()?);
            match self.peek().kind {
                Kind::CloseBracket => {}
                Kind::Comma => drop(self.take()),
                _ => return Err(self.missing_item_separator(open)),
            }
        }
        Ok(ExprKind::Tuple(items))
    }

    /// From after `{` up to and including `}`.
    fn object(&mut self, open: Token) -> Parsed<ExprKind> {
        self.sees_newlines = true;
        let mut items = Vec::new();
        loop {
            while self.take_if(Kind::Newline).is_some() {}
            if self.take_if(Kind::CloseBrace).is_some() {
                return Ok(ExprKind::Object(items));
            }
            let first = self.peek();
            let key = self.expression()?;
            if self.take_if(Kind::Equals).or_else(|| self.take_if(Kind::Colon)).is_none() {
                return Err(self.missing_value(open, first));
            }
            items.push(ObjectItem { key: self.as_key(key, first), value: self.expression()? });
            match self.peek().kind {
                Kind::CloseBrace => {}
                Kind::Comma | Kind::Newline => drop(self.take()),
                _ => return Err(self.missing_attribute_separator(open)),
            }
        }
    }

    /// From after `for` up to and including the closing bracket.
    #[inline(never)]
    fn repetition(&mut self, open: Token) -> Parsed<ExprKind> {
        let (key_name, value_name) = self.loop_names(INVALID_FOR)?;
        let collection = self.expression()?;
        self.expect(Kind::Colon, INVALID_FOR, "A `:` must follow the collection, as in `[for x in list : x]`.")?;
        let first = self.peek();
        let mut value = self.expression()?;
        let first = Token { end: self.last_end, ..first };
        // Only a `=>` shows that what was just read is the key.
        let mut key = None;
        if self.take_if(Kind::Arrow).is_some() {
            key = Some(std::mem::replace(&mut value, self.expression()?));
        }
        let ellipsis = self.take_if(Kind::Ellipsis);
        let condition = if self.take_word("if").is_some() { Some(self.expression()?) } else { None };
        self.end_repetition(open, first, key.is_some(), ellipsis)?;
        let groups = ellipsis.is_some();
        Ok(ExprKind::For(Box::new(For { key_name, value_name, collection, key, value, condition, groups })))
    }

    /// Takes the closing bracket. `first` is what follows the colon: the key if there is one, else the value.
    #[inline(never)]
    fn end_repetition(&mut self, open: Token, first: Token, has_key: bool, ellipsis: Option<Token>) -> Parsed<()> {
        let is_object = open.kind == Kind::OpenBrace;
        let misfit = |at: Token, detail: &str| Err(Diagnostic::error(self.span_of(at), INVALID_FOR).detail(detail));
        match (is_object, has_key, ellipsis) {
            (true, false, _) => {
                misfit(first, "In `{ }`, each result needs a key: `key => value`. For a list, use `[ ]`.")
            }
            (false, true, _) => misfit(first, "`key => value` builds an object, so this `for` needs `{ }` around it."),
            (false, _, Some(ellipsis)) => misfit(ellipsis, "`...` groups values by key, so it works only in `{ }`."),
            _ => match self.take_if(if is_object { Kind::CloseBrace } else { Kind::CloseBracket }) {
                Some(_) => Ok(()),
                None => {
                    let detail = "Only `if` and a condition, or the closing bracket, can follow the result of a `for`.";
                    Err(self.still_open(open, INVALID_FOR, detail))
                }
            },
        }
    }

    /// The name that begins with `first`, with its namespaces.
    #[inline(never)]
    fn function_name(&mut self, first: Token) -> Parsed<Ident> {
        let mut name = self.slice(first.start, first.end);
        while self.take_if(Kind::DoubleColon).is_some() {
            let detail = "A name must follow `::`, as in `provider::time::rfc3339_parse(…)`.";
            let next = self.expect(Kind::Name, Code::MissingFunctionName, detail)?;
            name.to_mut().extend(["::", &self.slice(next.start, next.end)]);
        }
        Ok(Ident { name: name.into(), span: self.span_from(first.start) })
    }

    /// Takes the `...` after an argument.
    #[inline(never)]
    fn expansion(&mut self) -> Parsed<()> {
        let ellipsis = self.take();
        if self.peek().kind == Kind::CloseParenthesis {
            return Ok(());
        }
        Err(Diagnostic::error(self.span_of(ellipsis), Code::MissingClosingParenthesis)
            .detail("`...` spreads the last argument, so `)` must come right after it."))
    }

    /// In a key, a bare name stands for its text, also `null`, `true` and `false`. The key began with `first`.
    #[inline(never)]
    fn as_key(&self, mut key: Expr, first: Token) -> Expr {
        let is_bare = match &key.kind {
            ExprKind::Reference(traversal) => traversal.steps.is_empty(),
            ExprKind::Literal(_) => first.kind == Kind::Name,
            _ => false,
        };
        if is_bare {
            let name = self.slice(first.start, first.end);
            // `Expr::as_keyword` knows a bare key by a text as long as its span, which normalising would change.
            key.kind = match *crate::value::standard_form(&name) == *name {
                true => ExprKind::Literal(Value::string(&name)),
                false => ExprKind::Template(vec![TemplatePart::Text(name.into())]),
            };
        }
        key
    }
}
