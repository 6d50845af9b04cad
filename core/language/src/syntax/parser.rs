//! The state that the readers of structure, expressions and templates share: a cursor over tokens and the errors.
//!
//! Invariant: the cursor looks at most one token ahead, and only when asked, so that the scanner can be switched to
//! template text right after any token.

use std::borrow::Cow;

use super::ast::{Expr, Ident};
use super::characters::{line_start, next_line};
use super::scanner::{Kind, Scanner, Token};
use super::slips::SlipKind;
use crate::diagnostic::{Code, Diagnostic, Headline};
use crate::limits::{PARSING, SYNTAX_DEPTH};
use crate::order::Order;
use crate::source::{FileId, Source, Span};

/// Errors after which the rest of a file is given up.
pub const ERRORS: usize = 100;

/// A mistake after which the rest of the argument or block header cannot be read.
pub type Parsed<T> = Result<T, Diagnostic>;

pub struct Parser<'a> {
    pub(super) scanner: Scanner<'a>,
    place: Place,
    peeked: Option<Token>,
    /// The end of the last token taken.
    pub(super) last_end: usize,
    /// Whether a line break is a token here. Inside `()`, `[]`, `${}` and `for` it is not.
    pub(super) sees_newlines: bool,
    pub(super) depth: usize,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The expression being read has a mistake that did not stop the reading.
    pub(super) is_spoiled: bool,
}

/// Where the text being parsed lies in its file.
enum Place {
    /// Byte for byte, from this offset.
    At(FileId, usize),
    /// In a JSON string with escapes: the offset of each byte, and of the end.
    Escaped(FileId, Vec<usize>),
    /// Somewhere in this JSON string.
    Within(Span),
}

impl<'a> Parser<'a> {
    /// A parser at the start of a file.
    pub fn of(source: &'a Source) -> Parser<'a> {
        Parser::of_text(&source.bytes, source.id)
    }

    /// A parser at the start of `text`, which is all of `file`.
    pub fn of_text(text: &'a [u8], file: FileId) -> Parser<'a> {
        Parser::new(text, Place::At(file, 0))
    }

    /// For the decoded `text` of the JSON string at `span`.
    pub fn in_json(text: &'a str, span: Span) -> Parser<'a> {
        let (start, end) = (span.start as usize + 1, (span.end as usize).saturating_sub(1));
        // Every escape is longer than what it stands for, so equal lengths mean that there is none.
        if start + text.len() == end {
            return Parser::new(text.as_bytes(), Place::At(span.file, start));
        }
        let mut offsets = vec![start];
        for byte in text.bytes() {
            let width = if matches!(byte, b'"' | b'\\' | b'\n' | b'\r' | b'\t') { 2 } else { 1 };
            offsets.push(offsets[offsets.len() - 1] + width);
        }
        // The widths above are wrong for other escapes, such as `\u00e9`. Then every span is the whole string.
        let is_exact = offsets[text.len()] == end;
        Parser::new(text.as_bytes(), if is_exact { Place::Escaped(span.file, offsets) } else { Place::Within(span) })
    }

    /// Reads the whole text as one expression, which is broken if there is any error.
    pub fn whole(mut self, read: fn(&mut Parser<'a>) -> Parsed<Expr>) -> (Expr, Vec<Diagnostic>) {
        let span = self.span(0, self.text().len());
        let expr = read(&mut self).map_err(|error| self.report(error)).ok();
        let diagnostics = self.finish();
        (expr.filter(|_| diagnostics.is_empty()).unwrap_or_else(|| Expr::broken(span)), diagnostics)
    }

    /// All errors, in the order of the text. If the text was cut short, only the refusal.
    pub(super) fn finish(&mut self) -> Vec<Diagnostic> {
        if self.scanner.fuel > PARSING {
            return vec![too_dense(self.span(0, 0))];
        }
        let slips = std::mem::take(&mut self.scanner.slips);
        let mut diagnostics = self.describe_slips(slips);
        diagnostics.append(&mut self.diagnostics);
        diagnostics.order_by_key(|diagnostic| diagnostic.span);
        // The sort is stable and slips come first, so at one place a slip wins over the error that it caused.
        diagnostics.dedup_by_key(|diagnostic| diagnostic.span);
        diagnostics
    }

    pub(super) fn text(&self) -> &'a [u8] {
        self.scanner.text
    }

    pub(super) fn slice(&self, start: usize, end: usize) -> Cow<'a, str> {
        let bytes = &self.text()[start..end];
        // The strict check is the faster one.
        std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
    }

    pub(super) fn span(&self, start: usize, end: usize) -> Span {
        match &self.place {
            Place::At(file, offset) => Span::new(*file, offset + start, offset + end),
            Place::Escaped(file, offsets) => Span::new(*file, offsets[start], offsets[end]),
            Place::Within(span) => *span,
        }
    }

    pub(super) fn span_of(&self, token: Token) -> Span {
        self.span(token.start, token.end)
    }

    /// From `start` to the end of the last token taken.
    pub(super) fn span_from(&self, start: usize) -> Span {
        self.span(start, self.last_end.max(start))
    }

    pub(super) fn ident(&self, token: Token) -> Ident {
        Ident { name: self.slice(token.start, token.end).into(), span: self.span_of(token) }
    }

    pub(super) fn is_word(&self, token: Token, word: &str) -> bool {
        token.kind == Kind::Name && &self.text()[token.start..token.end] == word.as_bytes()
    }

    pub(super) fn peek(&mut self) -> Token {
        match self.peeked {
            // Whether a line break counts may have changed since it was read.
            Some(token) if token.kind != Kind::Newline => token,
            _ => self.read_ahead(),
        }
    }

    #[inline(never)]
    fn read_ahead(&mut self) -> Token {
        loop {
            let mut token = self.peeked.take().unwrap_or_else(|| self.scanner.code());
            // The comment has taken the line break, which may end an argument.
            if token.kind == Kind::LineComment {
                token.kind = Kind::Newline;
            }
            if token.kind != Kind::Comment && (self.sees_newlines || token.kind != Kind::Newline) {
                self.peeked = Some(token);
                return token;
            }
        }
    }

    pub(super) fn take(&mut self) -> Token {
        let token = self.peek();
        self.peeked = None;
        self.last_end = token.end;
        token
    }

    pub(super) fn take_if(&mut self, kind: Kind) -> Option<Token> {
        (self.peek().kind == kind).then(|| self.take())
    }

    pub(super) fn take_word(&mut self, word: &str) -> Option<Token> {
        let token = self.peek();
        self.is_word(token, word).then(|| self.take())
    }

    /// Takes a token of this kind, or fails at whatever is there.
    pub(super) fn expect(&mut self, kind: Kind, headline: Code, detail: &str) -> Parsed<Token> {
        self.take_if(kind).ok_or_else(|| self.unexpected(headline, detail))
    }

    /// Goes on reading from another place, outside any expression.
    pub(super) fn jump(&mut self, to: usize) {
        self.scanner.at = to;
        self.last_end = to;
        self.peeked = None;
        self.sees_newlines = true;
    }

    /// Goes one level down, and gives what [`Parser::leave`] needs to come back. An error skips the way back.
    pub(super) fn enter(&mut self, sees_newlines: bool) -> Parsed<bool> {
        self.deepen()?;
        Ok(std::mem::replace(&mut self.sees_newlines, sees_newlines))
    }

    pub(super) fn leave(&mut self, outer: bool) {
        self.depth -= 1;
        self.sees_newlines = outer;
    }

    pub(super) fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > SYNTAX_DEPTH {
            return Err(too_deep(self.span(self.last_end.saturating_sub(1), self.last_end)));
        }
        Ok(())
    }

    /// An error at the next token. A character that belongs nowhere explains itself better than `headline` could.
    #[cold]
    pub(super) fn unexpected(&mut self, headline: impl Into<Headline>, detail: &str) -> Diagnostic {
        let token = self.peek();
        match token.kind {
            Kind::Invalid => self.describe_invalid(token),
            Kind::Newline => Diagnostic::error(self.span(token.start, token.start), headline).detail(detail),
            _ => Diagnostic::error(self.span_of(token), headline).detail(detail),
        }
    }

    /// Notes a mistake that leaves the rest of the expression readable.
    pub(super) fn spoil(&mut self, diagnostic: Diagnostic) {
        self.is_spoiled = true;
        if self.diagnostics.len() < ERRORS {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Notes the mistake that stopped the reading, unless a slip on the same line is its likely cause.
    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        if let (Place::At(_, 0), Some(span), false) = (&self.place, diagnostic.span, diagnostic.fatal) {
            let at = span.start as usize;
            let line = line_start(self.text(), at)..next_line(self.text(), at);
            let mut recent = self.scanner.slips.iter().rev().take_while(|slip| slip.start >= line.start);
            let misleads = |kind| !matches!(kind, SlipKind::Semicolon | SlipKind::CarriageReturn | SlipKind::Encoding);
            if recent.any(|slip| line.contains(&slip.start) && misleads(slip.kind)) {
                return;
            }
        }
        self.diagnostics.push(diagnostic);
    }

    /// An edit that puts `text` at `at`.
    pub(super) fn insertion(&self, at: usize, text: impl Into<String>) -> Vec<(Span, String)> {
        vec![(self.span(at, at), text.into())]
    }

    fn new(text: &'a [u8], place: Place) -> Parser<'a> {
        let scanner = Scanner::new(text);
        Parser {
            last_end: scanner.at,
            scanner,
            place,
            peeked: None,
            sees_newlines: true,
            depth: 0,
            diagnostics: Vec::new(),
            is_spoiled: false,
        }
    }
}

/// The refusal of text that nests past [`SYNTAX_DEPTH`].
#[cold]
pub fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::limit(span, &format!("{SYNTAX_DEPTH} levels of nesting"))
}

/// The refusal of text that takes more work than [`PARSING`].
#[cold]
pub fn too_dense(span: Span) -> Diagnostic {
    Diagnostic::limit(span, &format!("{} million steps of work to read one file", PARSING / 1_000_000))
}
