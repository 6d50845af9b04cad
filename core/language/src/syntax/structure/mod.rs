//! Reads a native file's blocks and arguments, and keeps all that it can of a broken one.
//!
//! Each top-level item is first read strictly. Only if that fails is it read again with recovery, in which a
//! top-level header ends any block that is still open.
//!
//! Invariant: a broken argument keeps its name, and a block with a readable header is kept whatever happens inside.
//! A body that may have lost an item says so. The error that OpenTofu reports first is always among ours.

mod mistakes;

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::ast::*;
use super::body::{Block, Body, set_twice};
use super::characters::{line_break, name_end, next_line, skip_blanks};
use super::native_body::{Item, Native};
use super::parser::{ERRORS, Parsed, Parser};
use super::recovery::{self, Line};
use super::scanner::{Kind, Token};
use super::slips::SlipKind;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::{PARSING, cost};
use crate::source::Span;

/// Recovery may search the rest of the file after each error, so a huge file is given up sooner.
const SEARCHED_BYTES: usize = 16 << 20;
const ITEM_REQUIRED: Code = Code::ArgumentOrBlockDefinitionRequired;
const INVALID_BLOCK: Code = Code::InvalidBlockDefinition;
const INVALID_ONE_LINER: Code = Code::InvalidSingleArgumentBlockDefinition;

struct Reader<'p, 'a> {
    parser: &'p mut Parser<'a>,
    recovers: bool,
    /// Recovery has had to guess in this top-level item, so braces that do not add up prove nothing.
    is_derailed: bool,
    /// The indentation of the top-level item being read with recovery.
    margin: usize,
    /// Errors met so far, those left unreported included.
    failures: usize,
}

/// A body being read.
#[derive(Default)]
struct Draft {
    items: Vec<Item>,
    names: FxHashMap<Rc<str>, Span>,
    lost_items: bool,
    hidden: Vec<Range<usize>>,
    /// Where the header of its block begins. `None` for the file.
    header: Option<usize>,
}

impl Parser<'_> {
    pub(super) fn file(&mut self) -> (Body, Vec<Diagnostic>) {
        let start = self.span_from(self.scanner.at);
        let mut reader = Reader { parser: self, recovers: false, is_derailed: false, margin: 0, failures: 0 };
        let draft = reader.file();
        let mut diagnostics = self.finish();
        if self.scanner.fuel > PARSING {
            return (Body::unreadable(start), diagnostics);
        }
        let body = draft.finish(start, !diagnostics.is_empty());
        diagnostics.extend(self.swallowed_by_comment());
        (body, diagnostics)
    }

    /// In a file whose lines end in carriage returns alone, the first `#` comment runs to the end.
    fn swallowed_by_comment(&self) -> Option<Diagnostic> {
        let text = self.text();
        let first = text.iter().position(|&byte| byte == b'\r' || byte == b'\n')?;
        let is_comment = text.starts_with(b"#") || text.starts_with(b"//");
        if !is_comment || text.trim_ascii_end().contains(&b'\n') || text[first..].trim_ascii().is_empty() {
            return None;
        }
        let returns = (first..text.len()).filter(|&at| text[at] == b'\r' && line_break(text, at).is_none());
        let advice = Diagnostic::advice(self.span(0, first), Code::WholeFileIsOneComment)
            .detail("Its lines end in carriage returns alone, which do not end a comment.");
        Some(advice.fix("Convert line ends to LF", returns.map(|at| (self.span(at, at + 1), "\n".into())).collect()))
    }
}

impl Draft {
    fn finish(self, start: Span, is_damaged: bool) -> Body {
        let is_damaged = is_damaged || self.lost_items;
        Body::native(Native { items: self.items, start, is_damaged, lost_items: self.lost_items, hidden: self.hidden })
    }
}

impl Reader<'_, '_> {
    fn file(&mut self) -> Draft {
        let mut draft = Draft::default();
        let mut first_error = None;
        // A strict reading of an unclosed block runs to the end of the file, so only a few may be wasted.
        let mut patience = 4 * self.parser.text().len();
        loop {
            let token = self.next_item();
            if token.kind == Kind::End {
                break;
            }
            if self.is_exhausted() || self.parser.diagnostics.len() >= ERRORS {
                draft.lost_items = true;
                break;
            }
            if token.kind == Kind::CloseBrace {
                self.stray_brace(&mut draft, token);
                continue;
            }
            if patience > 0 {
                let Err((error, wasted)) = self.strictly(&mut draft, token) else { continue };
                first_error.get_or_insert(error);
                patience = patience.saturating_sub(wasted);
            }
            self.forgivingly(&mut draft, token);
        }
        // Recovery may have read the text before that error in another way.
        if let Some(error) = first_error.filter(|error| !error.fatal || self.failures == 0) {
            self.parser.report(error);
        }
        draft
    }

    /// Reads a top-level item, or leaves all as it was and tells how many bytes were read in vain.
    fn strictly(&mut self, draft: &mut Draft, first: Token) -> Result<(), (Diagnostic, usize)> {
        let items_before = draft.items.len();
        let diagnostics_before = self.parser.diagnostics.len();
        let slips_before = self.parser.scanner.slips.len();
        self.recovers = false;
        let Err(error) = self.item(draft) else {
            self.is_derailed &= Line::indent_before(self.parser.text(), first.start) != Some(0);
            return Ok(());
        };
        let wasted = self.parser.scanner.at - first.start;
        // The second reading would otherwise find each name already set.
        for item in draft.items.drain(items_before..) {
            if let Item::Attribute(attribute) = item {
                draft.names.remove(&attribute.name.name);
            }
        }
        self.parser.diagnostics.truncate(diagnostics_before);
        self.parser.scanner.slips.truncate(slips_before);
        self.parser.depth = 0;
        self.parser.jump(first.start);
        Err((error, wasted))
    }

    fn forgivingly(&mut self, draft: &mut Draft, first: Token) {
        let text = self.parser.text();
        let line = Line::around(text, first.start);
        let failures = self.failures;
        (self.recovers, self.is_derailed, self.margin) = (true, false, line.indent());
        if let Err(error) = self.item_or_skip(draft) {
            self.parser.report(error);
        }
        if self.failures > failures {
            let read = &text[..self.parser.last_end];
            // A declaration in the text that was passed over must not look deleted.
            draft.lost_items |= recovery::lines(read, line.end).any(|line| line.starts_declaration());
        }
    }

    /// A `}` too many most likely closed the block above early, and the indented items since then are that block's.
    fn stray_brace(&mut self, draft: &mut Draft, brace: Token) {
        self.parser.take();
        self.failures += 1;
        let text = self.parser.text();
        let is_indented = |item: &Item| {
            let start = item.name().span.start as usize;
            Line::indent_before(text, start) != Some(0) && !Line::around(text, start).starts_declaration()
        };
        let orphans = draft.items.iter().rev().take_while(|item| is_indented(item)).count();
        let mut diagnostic =
            Diagnostic::error(self.parser.span_of(brace), ITEM_REQUIRED).detail("This `}` has no `{` to close.");
        draft.items.truncate(draft.items.len() - orphans);
        // Or else they are what is left of a block that has lost its header.
        draft.lost_items |= orphans > 0;
        if orphans == 0 {
            diagnostic = diagnostic.fix("Remove the `}`", vec![(self.parser.span_of(brace), String::new())]);
        } else if let Some(Item::Block { block, .. }) = draft.items.last_mut() {
            block.body = block.body.with_lost_items();
            let end = Span { start: block.span.end - 1, ..block.span };
            diagnostic = diagnostic.label(end, format!("the `{}` block already ends here", block.kind.name));
        }
        if !self.is_derailed {
            self.parser.report(diagnostic);
        }
    }

    fn next_item(&mut self) -> Token {
        while self.parser.take_if(Kind::Newline).is_some() {}
        self.parser.peek()
    }

    fn item_or_skip(&mut self, draft: &mut Draft) -> Parsed<()> {
        let (start, depth, count) = (self.parser.peek().start, self.parser.depth, draft.items.len());
        match self.item(draft) {
            Err(error) if self.recovers => {
                self.parser.depth = depth;
                self.skip(draft, start, count, error);
                Ok(())
            }
            result => result,
        }
    }

    /// Reports the error in the item at `start`, which has been kept if `draft` has more than `count` items.
    #[cold]
    fn skip(&mut self, draft: &mut Draft, start: usize, count: usize, error: Diagnostic) {
        self.parser.report(error);
        self.failures += 1;
        self.is_derailed = true;
        let text = self.parser.text();
        let resumption = recovery::resume(text, start, self.parser.scanner.at, draft.header);
        if !resumption.is_closed || name_end(text, start) == start {
            draft.hidden.push(start + 1..usize::MAX);
        }
        let end = text[..resumption.at].trim_ascii_end().len().max(start) as u32;
        match draft.items.get_mut(count) {
            Some(Item::Attribute(attribute)) => {
                let start = attribute.value.span.start.min(end);
                attribute.value = Rc::new(Expr::broken(Span { start, end, ..attribute.span }));
                attribute.span.end = end;
                draft.lost_items |= resumption.hides_items;
            }
            Some(Item::Block { block, is_sound, .. }) => {
                block.span.end = end;
                draft.lost_items |= !*is_sound;
            }
            None => draft.lost_items = true,
        }
        self.parser.jump(resumption.at);
    }

    /// Reports a mistake that leaves no doubt about what was meant.
    fn tolerate(&mut self, error: Diagnostic) -> Parsed<()> {
        if !self.recovers {
            return Err(error);
        }
        self.failures += 1;
        self.parser.report(error);
        Ok(())
    }

    fn item(&mut self, draft: &mut Draft) -> Parsed<()> {
        self.parser.scanner.fuel += cost::ITEM;
        let Some(name) = self.parser.take_if(Kind::Name) else { return Err(self.parser.not_an_item()) };
        match self.parser.peek().kind {
            Kind::Equals => {
                let is_glued = self.parser.scanner.slips.last().is_some_and(|slip| slip.start >= name.end);
                self.attribute(draft, name)?;
                let (end, failures) = (self.parser.last_end, self.failures);
                self.end_attribute()?;
                // OpenTofu loses a name with a stray character after it, and a second argument on the line.
                draft.hidden.extend(is_glued.then_some(name.start..name.end));
                draft.hidden.extend((self.failures > failures).then(|| end..next_line(self.parser.text(), end)));
                Ok(())
            }
            Kind::OpenBrace | Kind::OpenQuote | Kind::Name | Kind::Misquoted => self.block(draft, name),
            _ => Err(self.parser.lone_name(name)),
        }
    }

    #[inline(never)]
    fn attribute(&mut self, draft: &mut Draft, name: Token) -> Parsed<()> {
        self.parser.take();
        let start = self.parser.peek().start;
        self.parser.is_spoiled = false;
        let (value, result) = match self.parser.expression() {
            // A value with a mistake in it is never evaluated, but the argument keeps its name.
            Ok(value) if !self.parser.is_spoiled => (value, Ok(())),
            other => (Expr::broken(self.parser.span_from(start)), other.map(drop)),
        };
        let name = self.parser.ident(name);
        if let Some(&earlier) = draft.names.get(&name.name) {
            self.parser.spoil(set_twice(Code::AttributeRedefined, &name, earlier));
            return result;
        }
        draft.names.insert(name.name.clone(), name.span);
        draft.items.push(Item::Attribute(Attribute { span: name.span.to(value.span), name, value: Rc::new(value) }));
        result
    }

    #[inline(never)]
    fn end_attribute(&mut self) -> Parsed<()> {
        let token = self.parser.peek();
        match token.kind {
            Kind::Newline | Kind::End => Ok(()),
            Kind::Comma => {
                let error = self.parser.comma_after_argument();
                if self.parser.peek().kind != Kind::Newline && !self.parser.is_at_assignment() {
                    return Err(error);
                }
                self.tolerate(error)
            }
            _ => {
                let error = self.parser.text_after_argument();
                let is_spaced = token.start > self.parser.last_end;
                if is_spaced && self.parser.is_at_assignment() { self.tolerate(error) } else { Err(error) }
            }
        }
    }

    fn block(&mut self, draft: &mut Draft, kind: Token) -> Parsed<()> {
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

    fn is_exhausted(&self) -> bool {
        self.failures >= ERRORS || self.failures * self.parser.text().len() > SEARCHED_BYTES
    }

    /// A count that grows with every mistake.
    fn troubles(&self) -> usize {
        self.failures + self.parser.diagnostics.len() + self.parser.scanner.slips.len()
    }
}
