//! Reads quoted strings, heredocs and template files.
//!
//! A template is first a flat list of lines and sequences. `~` trims the one line beside it, then `<<-` removes
//! the common indentation, and only then are directives nested. The order shows: a line whose break was trimmed
//! away no longer starts the next one, which so keeps its indentation.

mod mistakes;
mod nesting;

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;

use super::ast::*;
use super::parser::{Parsed, Parser};
use super::scanner::{Fence, Kind, Token};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::value::Value;

enum Piece<'a> {
    Text(Cow<'a, str>),
    Value(Expr),
    /// A `%{ }` sequence.
    Tag(Box<Tag>, Span),
}

enum Tag {
    If(Expr),
    Else,
    EndIf,
    For(Option<Ident>, Ident, Expr),
    EndFor,
}

const DIRECTIVES: [&str; 5] = ["if", "else", "endif", "for", "endfor"];

impl<'a> Parser<'a> {
    pub(super) fn lone_template(&mut self) -> Parsed<Expr> {
        let open = Token { kind: Kind::Text, start: self.scanner.at, end: self.scanner.at };
        let mut pieces = Vec::new();
        let close = self.pieces(open, Fence::None, &mut pieces)?;
        Ok(Expr { kind: self.assemble(open, pieces, close), span: self.span_from(open.start) })
    }

    /// Reads the quoted string or heredoc that comes next.
    #[inline(never)]
    pub(super) fn string(&mut self) -> Parsed<Expr> {
        let open = self.take();
        let fence =
            if open.kind == Kind::OpenQuote { Fence::Quotes } else { Fence::Heredoc(self.scanner.marker(open)) };
        let mut pieces = Vec::new();
        let close = self.pieces(open, fence, &mut pieces)?;
        let kind = self.assemble(open, pieces, close);
        Ok(self.node_from(open.start, kind))
    }

    /// A block's quoted label, which holds no sequences.
    pub(super) fn label(&mut self) -> Parsed<Ident> {
        let open = self.take();
        let mut name = Cow::Borrowed("");
        loop {
            let token = self.scanner.template(Fence::Quotes);
            self.last_end = token.end;
            match token.kind {
                Kind::Text => name = self.decode(token, true),
                Kind::CloseQuote => return Ok(Ident { name: name.into(), span: self.span_from(open.start) }),
                Kind::OpenInterpolation | Kind::OpenDirective => {
                    return Err(Diagnostic::error(self.span_of(token), Code::InvalidStringLiteral)
                        .detail("A block's label is fixed text, so it cannot hold `${ }` or `%{ }`.")
                        .hint("To make several objects from one block, use `for_each` or `count`."));
                }
                Kind::End => {
                    return Err(Diagnostic::error(self.span_of(token), Code::UnterminatedStringLiteral)
                        .detail("The file ends before the closing `\"` of this label."));
                }
                _ => return Err(self.unterminated(open, token)),
            }
        }
    }

    /// Reads up to the end of the template, and gives the token that ends it.
    fn pieces(&mut self, open: Token, fence: Fence, pieces: &mut Vec<Piece<'a>>) -> Parsed<Token> {
        let depth = self.depth;
        let mut trims_next = false;
        loop {
            let token = self.scanner.template(fence);
            self.last_end = token.end;
            match token.kind {
                Kind::Text => self.literal(token, fence, std::mem::take(&mut trims_next), pieces),
                Kind::OpenInterpolation | Kind::OpenDirective => {
                    // It is `${~` or `%{~`.
                    if token.end - token.start == 3 {
                        trim_last(pieces);
                    }
                    let outer = std::mem::replace(&mut self.sees_newlines, false);
                    trims_next = match token.kind {
                        Kind::OpenInterpolation => self.interpolation(open, token, pieces)?,
                        _ => self.directive(token, pieces)?,
                    };
                    self.sees_newlines = outer;
                    // Directives are read flat, but `nesting` makes a tree of them, whose depth must be bounded too.
                    match pieces.last() {
                        Some(Piece::Tag(tag, _)) if matches!(**tag, Tag::If(_) | Tag::For(..)) => self.deepen()?,
                        Some(Piece::Tag(tag, _)) if !matches!(**tag, Tag::Else) && self.depth > depth => {
                            self.depth -= 1
                        }
                        _ => {}
                    }
                }
                Kind::CloseQuote | Kind::CloseHeredoc | Kind::End
                    if token.kind != Kind::End || fence == Fence::None =>
                {
                    self.depth = depth;
                    return Ok(token);
                }
                _ => return Err(self.unterminated(open, token)),
            }
        }
    }

    #[inline(never)]
    fn literal(&mut self, token: Token, fence: Fence, is_trimmed: bool, pieces: &mut Vec<Piece<'a>>) {
        let text = self.decode(token, fence == Fence::Quotes);
        pieces.push(Piece::Text(if is_trimmed { text.trim_start().to_owned().into() } else { text }));
    }

    /// Reads from after `${`, and tells whether the sequence ended in `~}`.
    #[inline(never)]
    fn interpolation(&mut self, template: Token, open: Token, pieces: &mut Vec<Piece<'a>>) -> Parsed<bool> {
        pieces.push(Piece::Value(self.nested_expression()?));
        self.close_sequence().ok_or_else(|| self.unclosed_interpolation(template, open))
    }

    #[inline(never)]
    fn directive(&mut self, open: Token, pieces: &mut Vec<Piece<'a>>) -> Parsed<bool> {
        let word = self.peek();
        let tag = match &self.text()[word.start..word.end] {
            b"if" => {
                self.take();
                Tag::If(self.nested_expression()?)
            }
            b"for" => {
                self.take();
                let (key, value) = self.loop_names(Code::InvalidForDirective)?;
                Tag::For(key, value, self.nested_expression()?)
            }
            _ => self.plain_tag()?,
        };
        let trims_next = self.close_sequence().ok_or_else(|| self.unclosed_directive(word))?;
        pieces.push(Piece::Tag(Box::new(tag), self.span_from(open.start)));
        Ok(trims_next)
    }

    fn nested_expression(&mut self) -> Parsed<Expr> {
        self.deepen()?;
        let expr = self.expression();
        self.depth -= 1;
        expr
    }

    #[inline(never)]
    fn plain_tag(&mut self) -> Parsed<Tag> {
        const USAGE: &str = "`%{` must be followed by `if`, `else`, `endif`, `for` or `endfor`. \
                             For a literal `%{`, write `%%{`.";
        let word = self.expect(Kind::Name, Code::InvalidTemplateDirective, USAGE)?;
        let span = self.span_of(word);
        match &*self.slice(word.start, word.end) {
            "else" => Ok(Tag::Else),
            "endif" => Ok(Tag::EndIf),
            "endfor" => Ok(Tag::EndFor),
            other => Err(Diagnostic::error(span, Code::InvalidTemplateControlKeyword)
                .detail(USAGE)
                .suggest(other, span, DIRECTIVES)),
        }
    }

    /// Takes the `}` or `~}` that comes next, and tells whether it was the latter.
    fn close_sequence(&mut self) -> Option<bool> {
        let token = self.take_if(Kind::CloseBrace).or_else(|| self.take_if(Kind::CloseSequence))?;
        // The formatter spaces the `}` of a sequence otherwise than that of an object.
        if let Some(last) = self.scanner.log.as_mut().and_then(|log| log.last_mut()) {
            last.kind = Kind::CloseSequence;
        }
        Some(token.kind == Kind::CloseSequence)
    }

    #[inline(never)]
    fn assemble(&mut self, open: Token, mut pieces: Vec<Piece>, close: Token) -> ExprKind {
        if open.kind == Kind::OpenHeredoc && self.text()[open.start + 2] == b'-' {
            dedent(&mut pieces);
        }
        // A lone `${ }` passes its value through, where any other template makes a string.
        if let [Piece::Text(_) | Piece::Value(_)] = pieces[..] {
            match pieces.remove(0) {
                Piece::Text(text) => return ExprKind::Literal(Value::string(&text)),
                Piece::Value(value) => return ExprKind::Interpolation(Box::new(value)),
                tag => pieces.push(tag),
            }
        }
        nesting::nest(pieces, self.span_of(close)).unwrap_or_else(|diagnostic| {
            self.spoil(diagnostic);
            ExprKind::Broken
        })
    }
}

#[inline(never)]
fn trim_last(pieces: &mut [Piece]) {
    if let Some(Piece::Text(text)) = pieces.last_mut() {
        *text = text.trim_end().to_owned().into();
    }
}

/// Removes from every line that is not blank as much indentation as the least indented one has.
fn dedent(pieces: &mut [Piece]) {
    let mut lines = Vec::new();
    let mut least = usize::MAX;
    let mut starts_line = true;
    for piece in pieces {
        let Piece::Text(text) = piece else {
            // A line that starts with a sequence has no indentation, so the least is none.
            if std::mem::take(&mut starts_line) {
                return;
            }
            continue;
        };
        let ends_line = text.ends_with('\n');
        let indent = text.len() - text.trim_start().len();
        if std::mem::replace(&mut starts_line, ends_line) && !(ends_line && indent == text.len()) {
            least = least.min(text[..indent].chars().count());
            lines.push(text);
        }
    }
    for text in lines {
        let cut: usize = text.graphemes(true).take(least).map(str::len).sum();
        text.to_mut().drain(..cut);
    }
}
