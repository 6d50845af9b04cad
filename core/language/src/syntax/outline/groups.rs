//! Outlines what stands between brackets: parentheses, calls, tuples, objects and `for` expressions.

use unicode_normalization::is_nfc;

use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::ast::*;
use crate::syntax::grammar::Part;
use crate::syntax::parser::{Parsed, Parser};
use crate::syntax::scanner::{Kind, Token};
use crate::value::Value;

const INVALID_FOR: Code = Code::InvalidForExpression;

impl Parser<'_> {
    pub(super) fn parentheses(&mut self) -> Parsed<()> {
        let open = self.take();
        let outer = self.enter(false)?;
        self.mark("(");
        self.outline()?;
        if self.take_if(Kind::CloseParenthesis).is_none() {
            return Err(self.unclosed_parenthesis(open));
        }
        self.close(")", open, outer);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn call(&mut self, name: Token) -> Parsed<()> {
        let start = self.parts.len();
        let open = self.function_name(name)?;
        let outer = self.enter(false)?;
        self.mark("(");
        while self.take_if(Kind::CloseParenthesis).is_none() {
            self.outline()?;
            match self.peek().kind {
                Kind::CloseParenthesis => {}
                Kind::Comma => self.take_as(","),
                Kind::Ellipsis => self.expansion()?,
                _ => return Err(self.missing_argument_separator(name, open)),
            }
        }
        self.close(")", open, outer);
        self.fold(start, crate::syntax::grammar::parse)
    }

    pub(super) fn brackets(&mut self) -> Parsed<()> {
        let open = self.take();
        let outer = self.enter(false)?;
        self.mark("[");
        if self.take_word("for").is_some() {
            self.repetition(open)?;
        } else {
            while self.take_if(Kind::CloseBracket).is_none() {
                self.outline()?;
                match self.peek().kind {
                    Kind::CloseBracket => {}
                    Kind::Comma => self.take_as(","),
                    _ => return Err(self.missing_item_separator(open)),
                }
            }
        }
        self.close("]", open, outer);
        Ok(())
    }

    pub(super) fn braces(&mut self) -> Parsed<()> {
        let open = self.take();
        let outer = self.enter(false)?;
        if self.take_word("for").is_some() {
            self.mark("{");
            self.repetition(open)?;
            self.close("}", open, outer);
            return Ok(());
        }
        self.sees_newlines = true;
        // hcl-edit compares each key with all before it, and refuses a repeated one. It gets one item at a time.
        let mut items = Vec::new();
        loop {
            while self.take_if(Kind::Newline).is_some() {}
            if self.take_if(Kind::CloseBrace).is_some() {
                break;
            }
            let start = self.parts.len();
            let first = self.peek();
            self.inner(Parser::outline)?;
            if self.take_if(Kind::Equals).or_else(|| self.take_if(Kind::Colon)).is_none() {
                return Err(self.missing_value(open, first));
            }
            self.inner(Parser::outline)?;
            items.push(self.item(first, start)?);
            match self.peek().kind {
                Kind::CloseBrace => {}
                Kind::Comma | Kind::Newline => drop(self.take()),
                _ => return Err(self.missing_attribute_separator(open)),
            }
        }
        self.leave(outer);
        self.operand(ExprKind::Object(items), open.start);
        Ok(())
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

    /// From after `for` up to and including the closing bracket.
    #[inline(never)]
    fn repetition(&mut self, open: Token) -> Parsed<()> {
        self.loop_head()?;
        self.outline()?;
        self.expect(Kind::Colon, INVALID_FOR, "A `:` must follow the collection, as in `[for x in list : x]`.")?;
        self.mark(":");
        let first = self.peek();
        self.outline()?;
        let first = Token { end: self.last_end, ..first };
        let has_key = self.peek().kind == Kind::Arrow;
        if has_key {
            self.take_as("=>");
            self.outline()?;
        }
        let ellipsis = self.take_if(Kind::Ellipsis);
        if ellipsis.is_some() {
            self.mark("...");
        }
        if self.take_word("if").is_some() {
            self.mark(" if ");
            self.outline()?;
        }
        self.end_repetition(open, first, has_key, ellipsis)
    }

    #[inline(never)]
    fn loop_head(&mut self) -> Parsed<()> {
        let (key, value) = self.loop_names(INVALID_FOR)?;
        self.mark("for ");
        if let Some(key) = key {
            self.parts.extend([Part::Name(key), Part::Mark(",")]);
        }
        self.parts.extend([Part::Name(value), Part::Mark(" in ")]);
        Ok(())
    }

    /// `first` is what follows the colon: the key if there is one, else the value.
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

    /// Adds the name that begins with `first`, and gives the parenthesis after it.
    #[inline(never)]
    fn function_name(&mut self, first: Token) -> Parsed<Token> {
        let mut name = self.slice(first.start, first.end);
        while self.take_if(Kind::DoubleColon).is_some() {
            let detail = "A name must follow `::`, as in `provider::time::rfc3339_parse(…)`.";
            let next = self.expect(Kind::Name, Code::MissingFunctionName, detail)?;
            name.to_mut().extend(["::", &self.slice(next.start, next.end)]);
        }
        self.parts.push(Part::Name(Ident { name: name.into(), span: self.span_from(first.start) }));
        let detail = "A name with `::` is a function, so its arguments must follow in `( )`.";
        self.expect(Kind::OpenParenthesis, Code::MissingOpenParenthesis, detail)
    }

    #[inline(never)]
    fn expansion(&mut self) -> Parsed<()> {
        let ellipsis = self.take();
        self.mark("...");
        if self.peek().kind == Kind::CloseParenthesis {
            return Ok(());
        }
        Err(Diagnostic::error(self.span_of(ellipsis), Code::MissingClosingParenthesis)
            .detail("`...` spreads the last argument, so `)` must come right after it."))
    }

    /// Makes an item of the key and value at `start`. The key began with `first`.
    #[inline(never)]
    fn item(&mut self, first: Token, start: usize) -> Parsed<ObjectItem> {
        let value = self.build(start + 1)?;
        let mut key = self.build(start)?;
        let is_bare = match &key.kind {
            ExprKind::Reference(traversal) => traversal.steps.is_empty(),
            ExprKind::Literal(_) => first.kind == Kind::Name,
            _ => false,
        };
        if is_bare {
            let name = self.slice(first.start, first.end);
            // `Expr::as_keyword` knows a bare key by a text as long as its span, which normalising would change.
            key.kind = match is_nfc(&name) {
                true => ExprKind::Literal(Value::string(&name)),
                false => ExprKind::Template(vec![TemplatePart::Text(name.into())]),
            };
        }
        Ok(ObjectItem { key, value })
    }

    fn take_as(&mut self, skeleton: &'static str) {
        self.take();
        self.mark(skeleton);
    }

    #[inline(never)]
    fn close(&mut self, skeleton: &'static str, open: Token, outer: bool) {
        self.leave(outer);
        self.parts.push(Part::Close(skeleton, self.span_from(open.start)));
    }
}
