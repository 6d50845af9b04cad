//! Reads quoted strings, heredocs and template files.
//!
//! A template is first a flat list of lines and sequences. `~` trims the one line beside it, then `<<-` removes
//! the common indentation, and only then are directives nested. The order shows: a line whose break was trimmed
//! away no longer starts the next one, which so keeps its indentation.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;

use super::ast::*;
use super::characters::{find, line_start};
use super::parser::{Parsed, Parser};
use super::recovery::Line;
use super::scanner::{Fence, Kind, Token};
use crate::diagnostic::Diagnostic;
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

    /// Adds the quoted string or heredoc that comes next as an operand.
    #[inline(never)]
    pub(super) fn string(&mut self) -> Parsed<()> {
        let open = self.take();
        let fence =
            if open.kind == Kind::OpenQuote { Fence::Quotes } else { Fence::Heredoc(self.scanner.marker(open)) };
        let mut pieces = Vec::new();
        let close = self.pieces(open, fence, &mut pieces)?;
        let kind = self.assemble(open, pieces, close);
        self.operand(kind, open.start);
        Ok(())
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
                    return Err(Diagnostic::error(self.span_of(token), "Invalid string literal")
                        .detail("A block's label is fixed text, so it cannot hold `${ }` or `%{ }`.")
                        .hint("To make several objects from one block, use `for_each` or `count`."));
                }
                Kind::End => {
                    return Err(Diagnostic::error(self.span_of(token), "Unterminated string literal")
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
                    if token.end - token.start == 3 {
                        trim_last(pieces);
                    }
                    let outer = std::mem::replace(&mut self.sees_newlines, false);
                    trims_next = match token.kind {
                        Kind::OpenInterpolation => self.interpolation(open, token, pieces)?,
                        _ => self.directive(token, pieces)?,
                    };
                    self.sees_newlines = outer;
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
                let (key, value) = self.loop_names("Invalid 'for' directive")?;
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
        let word = self.expect(Kind::Name, "Invalid template directive", USAGE)?;
        let span = self.span_of(word);
        match &*self.slice(word.start, word.end) {
            "else" => Ok(Tag::Else),
            "endif" => Ok(Tag::EndIf),
            "endfor" => Ok(Tag::EndFor),
            other => Err(Diagnostic::error(span, "Invalid template control keyword")
                .detail(USAGE)
                .suggest(other, span, DIRECTIVES)),
        }
    }

    /// Takes the `}` or `~}` that comes next, and tells whether it was the latter.
    fn close_sequence(&mut self) -> Option<bool> {
        let token = self.take_if(Kind::CloseBrace).or_else(|| self.take_if(Kind::CloseSequence))?;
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
        if let [Piece::Text(_) | Piece::Value(_)] = pieces[..] {
            match pieces.remove(0) {
                Piece::Text(text) => return ExprKind::Literal(Value::string(&text)),
                Piece::Value(value) => return ExprKind::Interpolation(Box::new(value)),
                tag => pieces.push(tag),
            }
        }
        nest(pieces, self.span_of(close)).unwrap_or_else(|diagnostic| {
            self.spoil(diagnostic);
            ExprKind::Broken
        })
    }

    #[cold]
    fn unclosed_directive(&mut self, word: Token) -> Diagnostic {
        let name = self.slice(word.start, word.end);
        let is_else_if = name == "else" && self.take_word("if").is_some();
        let diagnostic = self.unexpected(format!("Extra characters in {name} marker"), "A `}` should come here.");
        if is_else_if {
            diagnostic.hint("There is no `else if`. Put a whole `%{ if }` after the `%{ else }`.")
        } else {
            diagnostic
        }
    }

    #[cold]
    fn unclosed_interpolation(&mut self, template: Token, open: Token) -> Diagnostic {
        let token = self.peek();
        let is_at_quote = token.kind == Kind::OpenQuote && template.kind == Kind::OpenQuote;
        if token.kind == Kind::End || is_at_quote {
            // OpenTofu points at the start of the template, which may be lines above the `${`.
            let is_near = line_start(self.text(), open.start) <= template.end;
            let span = if is_near { self.span_of(open) } else { self.span(template.end, template.end) };
            let mut diagnostic = Diagnostic::error(span, "Unclosed template interpolation sequence")
                .detail("A `${` needs a `}` after its expression.");
            if !is_near {
                diagnostic = diagnostic.label(self.span_of(open), "this `${` is still open");
            }
            let rest = &self.text()[token.start..Line::around(self.text(), token.start).end];
            if is_at_quote && token.start == self.last_end && !rest[1..].contains(&b'"') {
                diagnostic = diagnostic.fix("Add `}`", self.insertion(token.start, "}"));
            }
            return diagnostic;
        }
        let detail = "The expression in `${ }` is complete before this point, so a `}` should come here.";
        let diagnostic = self
            .unexpected("Extra characters after interpolation expression", detail)
            .hint("If this `${` is meant for another language, such as a shell script or an IAM policy, write `$${`.");
        if token.kind == Kind::Colon {
            diagnostic.fix("Escape as `$${`", self.insertion(open.start, "$"))
        } else {
            diagnostic
        }
    }

    /// The template that began with `open` met `token` before its end.
    #[cold]
    fn unterminated(&self, open: Token, token: Token) -> Diagnostic {
        if token.kind == Kind::Invalid {
            return self.describe_invalid(token);
        }
        let place = self.span(token.start, token.start);
        if open.kind == Kind::OpenHeredoc {
            let marker = self.scanner.marker(open);
            let name = String::from_utf8_lossy(marker);
            let diagnostic = Diagnostic::error(place, "Unterminated template string").label(
                self.span(open.start, open.start + self.text()[open.start..open.end].trim_ascii_end().len()),
                "the heredoc starts here",
            );
            if self.text()[line_start(self.text(), token.start)..].trim_ascii() == marker {
                return diagnostic
                    .detail(format!("The closing `{name}` of a heredoc needs a line break after it."))
                    .fix("Add a line break", self.insertion(token.start, "\n"));
            }
            let diagnostic =
                diagnostic.detail(format!("The heredoc never ends. It needs a line with `{name}` and nothing else."));
            let Some(at) = find(&self.text()[open.end..], b"${#").map(|index| open.end + index) else {
                return diagnostic;
            };
            return diagnostic
                .label(self.span(at, at + 3), "this `#` starts a comment; for a shell's `${#`, write `$${#`");
        }
        let summary =
            if token.kind == Kind::End { "Unterminated template string" } else { "Invalid multi-line string" };
        let diagnostic = Diagnostic::error(place, summary)
            .detail("This string has no closing `\"` on its line.")
            .label(self.span_of(open), "the string starts here");
        let inside = &self.text()[open.end..token.start];
        if let Some(at) = find(inside, "”".as_bytes()).map(|index| open.end + index) {
            return diagnostic
                .hint("The curly quote `”` does not close a string.")
                .fix("Use a straight quote", vec![(self.span(at, at + "”".len()), "\"".into())]);
        }
        let inside = inside.trim_ascii_end();
        let next = Line::around(self.text(), token.end);
        let is_whole_value = self.text()[..open.start].trim_ascii_end().ends_with(b"=")
            && !matches!(inside.last(), Some(b',' | b')' | b']' | b'{' | b'[' | b'\\' | b'\''))
            && (next.is_blank() || next.starts_item() || next.first() == Some(b'}') || token.kind == Kind::End);
        if is_whole_value {
            return diagnostic.fix("Add the closing quote", self.insertion(open.end + inside.len(), "\""));
        }
        diagnostic.hint("For a line break in a string, write `\\n`, or use a heredoc: `<<EOT`, the lines, then `EOT`.")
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

/// The text and values between two tags.
#[derive(Default)]
struct Run {
    parts: Vec<TemplatePart>,
    text: String,
}

/// An `if` or `for` whose end has not come yet.
struct Open {
    tag: Tag,
    span: Span,
    before: Run,
    /// The first arm, and the `else` after it.
    if_true: Option<(Expr, Span)>,
}

impl Run {
    fn push(&mut self, part: TemplatePart) {
        self.flush();
        self.parts.push(part);
    }

    fn flush(&mut self) {
        if !self.text.is_empty() {
            self.parts.push(TemplatePart::Text(std::mem::take(&mut self.text).into()));
        }
    }

    fn finish(mut self) -> ExprKind {
        if self.parts.is_empty() {
            return ExprKind::Literal(Value::string(&self.text));
        }
        self.flush();
        ExprKind::Template(self.parts)
    }

    fn between(self, first: Span, last: Span) -> Expr {
        Expr { kind: self.finish(), span: Span { start: first.end.min(last.start), end: last.start, ..first } }
    }
}

fn nest(pieces: Vec<Piece>, end: Span) -> Result<ExprKind, Diagnostic> {
    let mut stack: Vec<Open> = Vec::new();
    let mut run = Run::default();
    for piece in pieces {
        let (tag, span) = match piece {
            Piece::Text(text) => {
                run.text.push_str(&text);
                continue;
            }
            Piece::Value(value) => {
                run.push(TemplatePart::Value(value));
                continue;
            }
            Piece::Tag(tag, span) => (*tag, span),
        };
        let inside = std::mem::take(&mut run);
        if matches!(tag, Tag::If(_) | Tag::For(..)) {
            stack.push(Open { tag, span, before: inside, if_true: None });
            continue;
        }
        match (tag, stack.pop()) {
            (Tag::Else, Some(open @ Open { tag: Tag::If(_), if_true: None, .. })) => {
                stack.push(Open { if_true: Some((inside.between(open.span, span), span)), ..open });
            }
            (Tag::EndIf, Some(Open { tag: Tag::If(condition), span: start, before, if_true })) => {
                let (if_true, if_false) = match if_true {
                    Some((if_true, middle)) => (if_true, inside.between(middle, span)),
                    None => (inside.between(start, span), Run::default().between(span, span)),
                };
                let kind = ExprKind::Conditional(Box::new(Conditional { condition, if_true, if_false }));
                run = before;
                run.push(TemplatePart::Value(Expr { kind, span: start.to(span) }));
            }
            (Tag::EndFor, Some(Open { tag: Tag::For(key_name, value_name, collection), span: start, before, .. })) => {
                let value = inside.between(start, span);
                let each = For { key_name, value_name, collection, key: None, value, condition: None, groups: false };
                run = before;
                run.push(TemplatePart::For(Box::new(each), start.to(span)));
            }
            (tag, open) => {
                let diagnostic = Diagnostic::error(span, format!("Unexpected {} directive", tag.name()));
                return Err(match open {
                    Some(open) => open.blame(diagnostic),
                    None => diagnostic.detail("No `%{ if }` or `%{ for }` is open here."),
                });
            }
        }
    }
    match stack.pop() {
        Some(open) => Err(open.blame(Diagnostic::error(end, "Unexpected end of template"))),
        None => Ok(run.finish()),
    }
}

impl Tag {
    fn name(&self) -> &'static str {
        match self {
            Tag::If(_) => "if",
            Tag::Else => "else",
            Tag::EndIf => "endif",
            Tag::For(..) => "for",
            Tag::EndFor => "endfor",
        }
    }
}

impl Open {
    fn blame(&self, diagnostic: Diagnostic) -> Diagnostic {
        let name = self.tag.name();
        diagnostic
            .detail(format!("A `%{{ {name} }}` is still open, and needs its `%{{ end{name} }}` first."))
            .label(self.span, format!("this `{name}` is still open"))
    }
}
