//! A file as a tree of tokens and brackets, for the editor. It has no grammar, so no text is too broken for it.
//!
//! Invariants: it is no deeper than [`SYNTAX_DEPTH`]. The parts of a group cover all of its inside, in order. In text
//! that parses, every bracket is closed by its own partner.

use std::rc::Rc;

use super::characters::{name_end, skip_blanks};
pub use super::scanner::Kind;
use super::scanner::{Fence, Scanner, Token, closing_line};
use crate::limits::SYNTAX_DEPTH;

pub struct Sketch {
    pub text: Rc<str>,
    /// A brace group whose parts are the statements of the file.
    pub root: Node,
    /// Every bracket, string and heredoc is closed.
    pub is_balanced: bool,
    comments: Vec<Token>,
}

/// A token, or a group: what is in brackets, a string, a heredoc, `${ }` or `%{ }`. Its kind is that of its opener.
pub struct Node {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
    /// None for a token. Commas divide a group, and in braces so do line breaks. A `for` has one part.
    pub parts: Vec<Part>,
    pub is_for: bool,
}

pub struct Part {
    pub start: usize,
    pub end: usize,
    pub nodes: Vec<Node>,
}

/// Whether `lines` leave a bracket, a heredoc, an interpolation or a comment open, so that the next line continues them.
pub fn is_unfinished(lines: &str) -> bool {
    // With a blank line at the end, only a group that is never closed reaches that far.
    let text: Rc<str> = format!("{lines}\n\n").into();
    let (sketch, _) = Builder::read(&text, false);
    let last = sketch.root.parts.last().and_then(|part| part.nodes.last());
    let is_group_open = last.is_some_and(|node| node.end == text.len() && !node.parts.is_empty());
    is_group_open || sketch.comments.last().is_some_and(|comment| comment.end > text.len())
}

impl Sketch {
    /// Sketches `text`, however broken it is.
    pub fn new(text: Rc<str>) -> Sketch {
        let (sketch, lacks_brace) = Builder::read(&text, false);
        // Indentation means nothing to the language, so it is asked only where the braces cannot be right.
        if lacks_brace { Sketch { is_balanced: false, ..Builder::read(&text, true).0 } } else { sketch }
    }

    /// The text that `node` covers.
    pub fn text(&self, node: &Node) -> &str {
        self.text.get(node.start..node.end).unwrap_or_default()
    }

    /// From the first node to the last, as written.
    pub fn span_text(&self, nodes: &[Node]) -> &str {
        let ends = nodes.first().zip(nodes.last());
        ends.and_then(|(first, last)| self.text.get(first.start..last.end)).unwrap_or_default()
    }

    /// The text of a name, or of a string without interpolation, and where that starts.
    pub fn word(&self, node: &Node) -> Option<(&str, usize)> {
        match (node.kind, node.inside()) {
            (Kind::Name, _) => Some((self.text(node), node.start)),
            (Kind::OpenQuote, []) => Some(("", node.start + 1)),
            (Kind::OpenQuote, [only]) if only.kind == Kind::Text => Some((self.text(only), only.start)),
            _ => None,
        }
    }

    /// Whether `node` is the bare word `name`.
    pub fn is_name(&self, node: &Node, name: &str) -> bool {
        node.kind == Kind::Name && self.text(node) == name
    }

    /// Whether a cursor at `offset` is inside a comment.
    pub fn is_in_comment(&self, offset: usize) -> bool {
        let before = self.comments.partition_point(|comment| comment.start < offset);
        self.comments[..before].last().is_some_and(|comment| {
            let ends_file = comment.kind == Kind::Comment && !self.text[comment.start..].starts_with("/*");
            offset < comment.end || ends_file
        })
    }
}

impl Node {
    /// The nodes of the first part.
    pub fn inside(&self) -> &[Node] {
        self.parts.first().map_or(&[], |part| &part.nodes)
    }

    /// The position of the part that `offset` is in or at the edge of.
    pub fn part_at(&self, offset: usize) -> Option<usize> {
        let index = self.parts.partition_point(|part| part.end < offset);
        self.parts.get(index).filter(|part| part.start <= offset).map(|_| index)
    }
}

struct Builder<'t> {
    text: &'t str,
    scanner: Scanner<'t>,
    /// The root first, each with the indentation of the line that opened it.
    open: Vec<(Node, usize)>,
    comments: Vec<Token>,
    line_start: usize,
    trusts_indentation: bool,
    is_balanced: bool,
}

impl<'t> Builder<'t> {
    /// Also whether a brace was still open at the end.
    fn read(text: &Rc<str>, trusts_indentation: bool) -> (Sketch, bool) {
        let mut builder = Builder {
            text,
            scanner: Scanner::new(text.as_bytes()),
            open: vec![(group(Token { kind: Kind::OpenBrace, start: 0, end: 0 }), 0)],
            comments: Vec::new(),
            line_start: 0,
            trusts_indentation,
            is_balanced: true,
        };
        while builder.open.len() <= SYNTAX_DEPTH && builder.step() {}
        let lacks_brace = builder.open[1..].iter().any(|(node, _)| node.kind == Kind::OpenBrace);
        builder.abandon(1, text.len());
        builder.part().end = text.len();
        let root = Node { end: text.len(), ..builder.open.swap_remove(0).0 };
        (Sketch { text: text.clone(), root, is_balanced: builder.is_balanced, comments: builder.comments }, lacks_brace)
    }

    /// False at the end of the text.
    fn step(&mut self) -> bool {
        let depth = self.open.len() - 1;
        let token = match self.top().kind {
            Kind::OpenQuote => self.scanner.template(Fence::Quotes),
            Kind::OpenHeredoc => self.scanner.template(Fence::Heredoc(self.marker(depth))),
            _ => self.scanner.code(),
        };
        match token.kind {
            Kind::End => return false,
            // The scanner finds no comment where the `*/` is yet to be typed.
            Kind::Operator(_) if self.text.as_bytes()[token.start..].starts_with(b"/*") => {
                self.comments.push(Token { kind: Kind::LineComment, end: usize::MAX, ..token });
                self.is_balanced = false;
                return false;
            }
            Kind::Comment => self.comments.push(token),
            Kind::Newline => self.end_line(token.start, token.end),
            Kind::LineComment => {
                self.comments.push(token);
                self.end_line(token.start, token.end);
            }
            Kind::Comma if self.top_is(&[Kind::OpenBrace, Kind::OpenBracket, Kind::OpenParenthesis]) => {
                self.divide(token.start, token.end);
            }
            Kind::OpenBrace
            | Kind::OpenBracket
            | Kind::OpenParenthesis
            | Kind::OpenQuote
            | Kind::OpenHeredoc
            | Kind::OpenInterpolation
            | Kind::OpenDirective => {
                let indentation = skip_blanks(self.text.as_bytes(), self.line_start) - self.line_start;
                self.open.push((group(token), indentation));
            }
            Kind::CloseQuote | Kind::CloseHeredoc => self.close(token.start, token.end),
            Kind::CloseBracket => self.close_nearest(token, &[Kind::OpenBracket]),
            Kind::CloseParenthesis => self.close_nearest(token, &[Kind::OpenParenthesis]),
            Kind::CloseBrace | Kind::CloseSequence => {
                self.close_nearest(token, &[Kind::OpenBrace, Kind::OpenInterpolation, Kind::OpenDirective]);
            }
            _ => self.add(token),
        }
        true
    }

    fn add(&mut self, token: Token) {
        let starts_for = token.kind == Kind::Name
            && self.text.get(token.start..token.end) == Some("for")
            && self.open.len() > 1
            && self.top().parts.iter().rev().all(|part| part.nodes.is_empty())
            && goes_on_as_for(&self.text[token.end..]);
        if starts_for {
            self.top().parts.truncate(1);
            self.top().is_for = true;
        }
        let Token { kind, start, end } = token;
        self.part().nodes.push(Node { kind, start, end, parts: Vec::new(), is_for: false });
    }

    fn end_line(&mut self, end: usize, next: usize) {
        if self.top().kind == Kind::OpenQuote {
            // In `"${a"` the last quote opened a string, but it was meant to close one.
            let is_template = |kind| matches!(kind, Kind::OpenQuote | Kind::OpenInterpolation | Kind::OpenDirective);
            let on_line =
                self.open.iter().position(|(node, _)| is_template(node.kind) && node.start >= self.line_start);
            self.abandon(on_line.unwrap_or(self.open.len() - 1), end);
        }
        self.line_start = next;
        let bytes = self.text.as_bytes();
        let first = skip_blanks(bytes, next);
        let statement = statement_at(bytes, first);
        let heredoc = self.open.iter().rposition(|(node, _)| node.kind == Kind::OpenHeredoc);
        if let Some(heredoc) = heredoc.filter(|&at| closing_line(bytes, next, self.marker(at)).is_some()) {
            self.abandon(heredoc + 1, end);
        }
        // No expression goes on with `name =` or with a block's header, so whatever is open was never closed.
        while statement.is_some() && !self.top_is(&[Kind::OpenBrace, Kind::OpenHeredoc]) {
            self.abandon(self.open.len() - 1, end);
        }
        while let (true, None, [_, .., (_, opened)]) = (self.trusts_indentation, heredoc, &self.open[..]) {
            let is_outside = match statement {
                Some(is_header) => first - next < *opened || first - next == *opened && (is_header || *opened > 0),
                None => bytes.get(first) == Some(&b'}') && first - next < *opened,
            };
            if !is_outside {
                break;
            }
            self.abandon(self.open.len() - 1, end);
        }
        if self.top_is(&[Kind::OpenBrace]) {
            self.divide(end, next);
        }
    }

    /// A closer passes over unclosed parentheses and square brackets only.
    fn close_nearest(&mut self, token: Token, openers: &[Kind]) {
        let stops = |kind| openers.contains(&kind) || !matches!(kind, Kind::OpenBracket | Kind::OpenParenthesis);
        match self.open.iter().rposition(|(node, _)| stops(node.kind)) {
            Some(at) if at > 0 && openers.contains(&self.open[at].0.kind) => {
                self.abandon(at + 1, token.start);
                self.close(token.start, token.end);
            }
            _ => {
                self.is_balanced = false;
                self.add(token);
            }
        }
    }

    /// Ends the groups from this depth on, which have no closer.
    fn abandon(&mut self, depth: usize, end: usize) {
        while self.open.len() > depth {
            self.is_balanced = false;
            self.close(end, end);
        }
    }

    fn close(&mut self, inside_end: usize, end: usize) {
        self.part().end = inside_end;
        if let Some((node, _)) = self.open.pop() {
            self.part().nodes.push(Node { end, ..node });
        }
    }

    fn divide(&mut self, end: usize, start: usize) {
        self.part().end = end;
        self.top().parts.push(Part { start, end: start, nodes: Vec::new() });
    }

    /// A `for` counts as none of them.
    fn top_is(&self, kinds: &[Kind]) -> bool {
        self.open.last().is_some_and(|(node, _)| kinds.contains(&node.kind) && !node.is_for)
    }

    fn top(&mut self) -> &mut Node {
        let last = self.open.len() - 1;
        &mut self.open[last].0
    }

    fn part(&mut self) -> &mut Part {
        let parts = &mut self.top().parts;
        let last = parts.len() - 1;
        &mut parts[last]
    }

    fn marker(&self, depth: usize) -> &'t [u8] {
        let node = &self.open[depth].0;
        self.scanner.marker(Token { kind: node.kind, start: node.start, end: node.parts[0].start })
    }
}

fn group(Token { kind, start, end }: Token) -> Node {
    Node { kind, start, end, parts: vec![Part { start: end, end, nodes: Vec::new() }], is_for: false }
}

/// A lone `for` at the end of a line is more likely the start of `for_each`.
fn goes_on_as_for(rest: &str) -> bool {
    let next = rest.trim_start();
    let after_name = next[name_end(next.as_bytes(), 0)..].trim_start();
    rest.starts_with([' ', '\t']) && !next.starts_with('=')
        || after_name.starts_with(',')
        || after_name.starts_with("in ")
}

/// Whether the statement that starts here is a block. `None` if none does.
fn statement_at(text: &[u8], at: usize) -> Option<bool> {
    let end = name_end(text, at);
    let name = &text[at..end];
    match text[skip_blanks(text, end)..] {
        _ if name.is_empty() => None,
        [b'=', b'=' | b'>', ..] => None,
        [b'=', ..] => Some(false),
        [b'"' | b'{', ..] if name != b"in" && name != b"if" => Some(true),
        _ => None,
    }
}
