//! Reads a native file's blocks and arguments, and keeps all that it can of a broken one.
//!
//! Each top-level item is first read strictly. Only if that fails is it read again with recovery, in which a
//! top-level header ends any block that is still open.
//!
//! Invariant: a broken argument keeps its name, and a block with a readable header is kept whatever happens inside.
//! A body that may have lost an item says so. The error that OpenTofu reports first is always among ours.

mod blocks;
mod mistakes;

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::ast::*;
use super::body::{Body, set_twice};
use super::characters::{line_break, name_end, next_line};
use super::native_body::{Item, Native};
use super::parser::{ERRORS, Parsed, Parser};
use super::recovery::{self, Line};
use super::scanner::{Kind, Token};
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

    fn is_exhausted(&self) -> bool {
        self.failures >= ERRORS || self.failures * self.parser.text().len() > SEARCHED_BYTES
    }

    /// A count that grows with every mistake.
    fn troubles(&self) -> usize {
        self.failures + self.parser.diagnostics.len() + self.parser.scanner.slips.len()
    }
}
