//! Reads one block: its header, its contents, and where it ends if its closing brace is missing.

use std::rc::Rc;

use super::{Draft, INVALID_BLOCK, INVALID_ONE_LINER, Reader};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::ast::*;
use crate::syntax::body::{Block, Body};
use crate::syntax::characters::{line_break, skip_blanks};
use crate::syntax::native_body::Item;
use crate::syntax::parser::Parsed;
use crate::syntax::recovery::Line;
use crate::syntax::scanner::{Kind, Token};
use crate::syntax::slips::SlipKind;

impl Reader<'_, '_> {
    pub(super) fn block(&mut self, draft: &mut Draft, kind: Token) -> Parsed<()> {
        let troubles = self.troubles();
        let open = self.header(draft, kind)?;
        let mut inner = Draft { header: Some(kind.start), ..Draft::default() };
        self.parser.deepen()?;
        let result = self.contents(&mut inner, open);
        self.parser.depth -= 1;
        inner.lost_items |= result.is_err();
        self.fill(draft, inner, open, self.troubles() > troubles);
        result?;
        match self.parser.peek().kind {
            Kind::Newline | Kind::End => Ok(()),
            _ => self.end_block(draft),
        }
    }

    /// Adds the block with an unreadable body, and gives its `{`.
    #[inline(never)]
    fn header(&mut self, draft: &mut Draft, kind: Token) -> Parsed<Token> {
        let mut labels = Vec::new();
        loop {
            let token = self.parser.peek();
            labels.push(match token.kind {
                Kind::OpenQuote => self.parser.label()?,
                Kind::Name | Kind::Misquoted => {
                    self.parser.take();
                    let mut label = self.parser.ident(token);
                    label.name = label.name.trim_matches(['"', '\'', '`', '“', '”', '„', '‘', '’']).into();
                    label
                }
                _ => break,
            });
        }
        let header = self.parser.span_from(kind.start);
        let open = self.opening_brace(kind, labels.len());
        let block =
            Block { kind: self.parser.ident(kind), labels, body: Body::unreadable(header), header, span: header };
        draft.items.push(Item::Block { block, is_sound: open.is_ok() });
        open
    }

    fn opening_brace(&mut self, kind: Token, labels: usize) -> Parsed<Token> {
        if let Some(open) = self.parser.take_if(Kind::OpenBrace) {
            return Ok(open);
        }
        let (text, end, token) = (self.parser.text(), self.parser.last_end, self.parser.peek());
        let brace = text.len() - text[token.end..].trim_ascii_start().len();
        let detail = match token.kind {
            Kind::Newline => "The `{` must be on the same line as the block's header.",
            _ => "A block has no `=` before its `{`.",
        };
        if !matches!(token.kind, Kind::Newline | Kind::Equals) || text.get(brace) != Some(&b'{') {
            return Err(self.parser.bad_header(kind, labels));
        }
        let mut error = self.parser.unexpected(INVALID_BLOCK, detail);
        if !matches!(text[token.start], b'#' | b'/') {
            error = error.fix("Put the `{` right after the header", vec![(self.parser.span(end, brace), " ".into())]);
        }
        self.tolerate(error)?;
        self.parser.jump(brace);
        Ok(self.parser.take())
    }

    #[inline(never)]
    fn fill(&mut self, draft: &mut Draft, inner: Draft, open: Token, is_damaged: bool) {
        if let Some(Item::Block { block, .. }) = draft.items.last_mut() {
            block.body = inner.finish(self.parser.span(open.start, open.start), is_damaged);
            block.span = block.span.to(self.parser.span_from(open.start));
        }
    }

    /// Reads up to and including the `}`.
    fn contents(&mut self, draft: &mut Draft, open: Token) -> Parsed<()> {
        if !matches!(self.parser.peek().kind, Kind::Newline | Kind::End | Kind::CloseBrace) && self.one_liner(draft)? {
            return Ok(());
        }
        loop {
            let end = self.parser.last_end;
            let token = self.next_item();
            if self.parser.take_if(Kind::CloseBrace).is_some() {
                return Ok(());
            }
            if token.kind == Kind::End || (self.recovers && self.must_stop(token)) {
                return self.unclosed(draft, open, end, token);
            }
            let slip = self.parser.scanner.slips.last();
            if slip.is_some_and(|slip| slip.start >= end && slip.kind == SlipKind::Invisible)
                && self.parser.last_end > end
                && draft.hidden.is_empty()
            {
                draft.hidden.push(token.start..usize::MAX);
            }
            self.item_or_skip(draft)?;
        }
    }

    /// Reads an argument on the line of the `{`, and tells whether the block ended after it as it must.
    #[inline(never)]
    fn one_liner(&mut self, draft: &mut Draft) -> Parsed<bool> {
        let Some(name) = self.parser.take_if(Kind::Name) else { return Err(self.parser.not_an_item()) };
        match self.parser.peek().kind {
            Kind::Equals => self.attribute(draft, name)?,
            Kind::OpenBrace | Kind::OpenQuote | Kind::Name => {
                return Err(Diagnostic::error(self.parser.span_of(name), Code::ArgumentDefinitionRequired)
                    .detail("A block on one line can hold only one argument, written `name = value`.")
                    .hint("Put a nested block on a line of its own."));
            }
            _ => return Err(self.parser.lone_name(name)),
        }
        match self.parser.peek().kind {
            Kind::CloseBrace => Ok(self.parser.take_if(Kind::CloseBrace).is_some()),
            Kind::End => Ok(false),
            Kind::Newline => {
                let detail = "An argument stands on the line of the `{`, so the `}` must be on that line too.";
                let error = self.parser.unexpected(INVALID_ONE_LINER, detail);
                self.tolerate(error.hint("Move the argument to a line of its own."))?;
                self.is_derailed = true;
                Ok(false)
            }
            _ => {
                let detail = "A block on one line can hold only one argument, and `}` must come right after it.";
                Err(self.parser.unexpected(INVALID_ONE_LINER, detail).hint("Put each argument on a line of its own."))
            }
        }
    }

    fn must_stop(&self, token: Token) -> bool {
        let text = self.parser.text();
        self.is_exhausted()
            || (Line::indent_before(text, token.start).is_some_and(|indent| indent <= self.margin)
                && Line::around(text, token.start).starts_declaration())
    }

    /// The block's last item ended at `end`, and `next` cannot be in it.
    #[cold]
    fn unclosed(&mut self, draft: &mut Draft, open: Token, end: usize, next: Token) -> Parsed<()> {
        draft.lost_items = true;
        if !self.is_derailed || !self.recovers {
            let error = self.parser.unclosed_block(open, next);
            self.tolerate(error)?;
        }
        self.is_derailed = true;
        let text = self.parser.text();
        if let Some(Item::Attribute(last)) = draft.items.last_mut() {
            // An object that ends further left than it began has taken the block's `}`, and so is not what was meant.
            let indent = |at: u32| Line::around(text, at as usize).indent();
            if indent(last.span.end) < indent(last.span.start) {
                last.value = Rc::new(Expr::broken(last.value.span));
            }
        }
        // Leave a line break to end the block, if there is one.
        let line = Line::around(text, next.start).start;
        self.parser.jump(if next.kind == Kind::End { next.start } else { line.saturating_sub(1).max(open.end) });
        self.parser.last_end = end.min(self.parser.last_end);
        Ok(())
    }

    /// Something follows the `}` on its line.
    #[cold]
    fn end_block(&mut self, draft: &mut Draft) -> Parsed<()> {
        let (token, text) = (self.parser.peek(), self.parser.text());
        let detail = "Nothing but a comment can follow a block's `}` on its line.";
        let mut error = self.parser.unexpected(Code::MissingNewlineAfterBlockDefinition, detail);
        let is_last = line_break(text, skip_blanks(text, token.end)).is_some();
        if token.kind == Kind::Comma && is_last {
            error = error.fix("Remove the comma", vec![(self.parser.span_of(token), String::new())]);
        }
        self.tolerate(error)?;
        self.is_derailed = true;
        if !matches!(token.kind, Kind::Name | Kind::CloseBrace) {
            draft.lost_items |= !is_last;
            self.parser.jump(Line::around(text, token.start).end);
        }
        Ok(())
    }
}
