//! Guesses where broken text ends, from its brackets where they balance and from its indentation where they do not.
//!
//! Invariant: nothing here runs on a file without errors, so a guess never changes what valid text means.

use super::characters::{BYTE_ORDER_MARK, line_start, name_end, next_line, skip_blanks};
use super::scanner::{Fence, Kind, Scanner, closing_line};

/// The block types that stand at the top of a configuration or test file.
const DECLARATIONS: [&str; 14] = [
    "check",
    "data",
    "ephemeral",
    "import",
    "locals",
    "module",
    "moved",
    "output",
    "provider",
    "removed",
    "resource",
    "run",
    "terraform",
    "variable",
];

/// One line of the text, read by its looks alone.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    text: &'a [u8],
    pub start: usize,
    /// The first place that is not blank.
    content: usize,
    /// Past the line break.
    pub end: usize,
}

/// Where reading can go on after a broken item.
pub struct Resumption {
    pub at: usize,
    /// The text passed over may hold other items.
    pub hides_items: bool,
    /// The item closes every bracket and string that it opens.
    pub is_closed: bool,
}

/// Passes over the broken item that begins at `start`, in the block whose header begins at `block`. It was read up
/// to `reached`.
pub fn resume(text: &[u8], start: usize, reached: usize, block: Option<usize>) -> Resumption {
    let first = Line::around(text, start);
    let block_indent = block.map(|block| Line::around(text, block).indent());
    let extent = extent(text, start, first.indent());
    let is_closed = matches!(extent, Extent::Balanced { has_open_string: false, .. });
    let (from, mut hides_items) = match extent {
        Extent::Balanced { end, assignments, .. } => (end, assignments > 1),
        Extent::Unbalanced => (first.end, text[start..first.end].iter().filter(|&&byte| byte == b'=').count() > 1),
        Extent::EndlessHeredoc => {
            let next = lines(text, first.end).find(|line| line.indent() == 0 && line.starts_declaration());
            return Resumption { at: next.map_or(text.len(), |line| line.start), hides_items: true, is_closed };
        }
    };
    // Lines that were read well belong to the item, unless it has run on into what follows it.
    let last = Line::around(text, reached.saturating_sub(1).max(start));
    let has_overrun = reached == text.len() || (last.starts_item() && last.indent() <= first.indent());
    for line in lines(text, if has_overrun { from } else { from.max(last.start) }) {
        let closes_block = line.first() == Some(b'}')
            && block_indent.is_some_and(|block| line.indent() <= block || line.indent() < first.indent());
        if closes_block || (line.starts_item() && line.indent() <= first.indent()) {
            return Resumption { at: line.start, hides_items, is_closed };
        }
        hides_items |=
            line.starts_item() || (line.indent() <= first.indent() && name_end(text, line.content) > line.content);
    }
    Resumption { at: text.len(), hides_items, is_closed }
}

/// By indentation, the line in `start..end` whose `{` lacks its `}`, and the place where that `}` belongs.
pub fn unclosed_brace(text: &[u8], start: usize, end: usize) -> Option<(Line<'_>, usize)> {
    let mut open: Vec<Line> = Vec::new();
    let mut last_end = start;
    for line in lines(&text[..end], line_start(text, start)).filter(|line| !line.is_blank()) {
        if let Some(&inner) = open.last().filter(|inner| line.indent() <= inner.indent()) {
            if line.first() != Some(b'}') || line.indent() < inner.indent() {
                // Without any indentation there is nothing to go by.
                return (last_end > inner.end || line.indent() < inner.indent()).then_some((inner, last_end));
            }
            open.pop();
        }
        if line.trimmed().ends_with(b"{") {
            open.push(line);
        } else if line.trimmed().windows(2).any(|pair| pair == b"<<") {
            return None;
        }
        last_end = line.end;
    }
    open.pop().map(|inner| (inner, last_end))
}

/// After the token at `start`, the first `]` that has no `[`, or the end. `None` if a bad token comes first.
pub fn unopened_bracket(text: &[u8], start: usize) -> Option<usize> {
    let mut scanner = Scanner::new(text);
    scanner.at = start;
    // For each open string or brace, what its text stands in, or `None` where code comes next.
    let mut modes: Vec<Option<Fence>> = Vec::new();
    let mut brackets = 0;
    loop {
        let fence = modes.last().copied().flatten();
        let token = match fence {
            Some(fence) => scanner.template(fence),
            None => scanner.code(),
        };
        match token.kind {
            Kind::OpenQuote => modes.push(Some(Fence::Quotes)),
            Kind::OpenHeredoc => modes.push(Some(Fence::Heredoc(scanner.marker(token)))),
            Kind::OpenBrace | Kind::OpenInterpolation | Kind::OpenDirective => modes.push(None),
            Kind::CloseQuote | Kind::CloseHeredoc | Kind::CloseBrace | Kind::CloseSequence => drop(modes.pop()),
            Kind::OpenBracket => brackets += 1,
            Kind::CloseBracket if brackets > 0 => brackets -= 1,
            Kind::CloseBracket | Kind::End => return Some(token.start),
            Kind::Invalid => return None,
            Kind::Newline if fence.is_some() => return None,
            _ => {}
        }
    }
}

/// The lines from the one that starts at `from`.
pub fn lines(text: &[u8], from: usize) -> impl Iterator<Item = Line<'_>> {
    let at = move |start: usize| (start < text.len()).then(|| Line::at(text, start));
    std::iter::successors(at(from), move |line| at(line.end))
}

impl<'a> Line<'a> {
    /// The line that holds the offset `at`.
    pub fn around(text: &'a [u8], at: usize) -> Line<'a> {
        Line::at(text, line_start(text, at))
    }

    /// The indentation before `at`, if nothing else comes before it on its line.
    pub fn indent_before(text: &[u8], at: usize) -> Option<usize> {
        let indent = text[..at].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let before = &text[..at - indent];
        (before.is_empty() || before.ends_with(b"\n") || before == BYTE_ORDER_MARK).then_some(indent)
    }

    /// The length of [`Line::indentation`], in bytes.
    pub fn indent(&self) -> usize {
        self.content - self.start
    }

    /// The blanks that it starts with.
    pub fn indentation(&self) -> &'a [u8] {
        &self.text[self.start..self.content]
    }

    /// The kind that it ends in, for a fix to use as well.
    pub fn line_break(&self) -> &'static str {
        if self.text[..self.end].ends_with(b"\r\n") { "\r\n" } else { "\n" }
    }

    /// Its text without the blanks at either end, and without the line break.
    pub fn trimmed(&self) -> &'a [u8] {
        self.text[self.content..self.end].trim_ascii_end()
    }

    /// Its first byte that is not blank.
    pub fn first(&self) -> Option<u8> {
        self.trimmed().first().copied()
    }

    /// Empty, or only a comment.
    pub fn is_blank(&self) -> bool {
        matches!(self.trimmed(), [] | [b'#', ..] | [b'/', b'/', ..])
    }

    /// Whether the line looks like the start of an argument or a block.
    pub fn starts_item(&self) -> bool {
        match self.split_name() {
            ([], _) | (_, [b'=', b'=' | b'>', ..]) => false,
            (_, [b'=' | b'{', ..]) => true,
            (b"for" | b"if", _) => false,
            (_, rest) => {
                self.starts_declaration() || (rest.ends_with(b"{") && (rest[0] == b'"' || name_end(rest, 0) > 0))
            }
        }
    }

    /// Whether the line looks like the header of a top-level block.
    pub fn starts_declaration(&self) -> bool {
        let (name, rest) = self.split_name();
        DECLARATIONS.iter().any(|kind| kind.as_bytes() == name)
            && (matches!(rest, [b'{' | b'"', ..]) || (name_end(rest, 0) > 0 && rest.contains(&b'{')))
    }

    fn at(text: &'a [u8], mut start: usize) -> Line<'a> {
        if start == 0 && text.starts_with(BYTE_ORDER_MARK) {
            start = BYTE_ORDER_MARK.len();
        }
        Line { text, start, content: skip_blanks(text, start), end: next_line(text, start) }
    }

    fn split_name(&self) -> (&'a [u8], &'a [u8]) {
        let (name, rest) = self.trimmed().split_at(name_end(self.trimmed(), 0));
        (name, rest.trim_ascii_start())
    }
}

enum Extent {
    /// The item ends with the line break before `end`, and has so many `=` outside brackets.
    Balanced {
        end: usize,
        assignments: usize,
        has_open_string: bool,
    },
    Unbalanced,
    EndlessHeredoc,
}

fn extent(text: &[u8], start: usize, indent: usize) -> Extent {
    let mut scanner = Scanner::new(text);
    scanner.at = start;
    // The token that each open bracket waits for, and where it was opened.
    let mut open: Vec<(Kind, usize)> = Vec::new();
    let mut assignments = 0;
    let mut line_start = start;
    loop {
        let is_in_string = matches!(open.last(), Some((Kind::CloseQuote, _)));
        let token = if is_in_string { scanner.template(Fence::Quotes) } else { scanner.code() };
        match token.kind {
            Kind::OpenQuote => open.push((Kind::CloseQuote, token.start)),
            Kind::OpenBracket => open.push((Kind::CloseBracket, token.start)),
            Kind::OpenParenthesis => open.push((Kind::CloseParenthesis, token.start)),
            Kind::OpenBrace | Kind::OpenInterpolation | Kind::OpenDirective => {
                open.push((Kind::CloseBrace, token.start))
            }
            Kind::CloseQuote | Kind::CloseBracket | Kind::CloseParenthesis | Kind::CloseBrace | Kind::CloseSequence => {
                let kind = if token.kind == Kind::CloseSequence { Kind::CloseBrace } else { token.kind };
                if open.pop().is_some_and(|(awaited, _)| awaited != kind) {
                    return Extent::Unbalanced;
                }
            }
            Kind::Equals if open.is_empty() => assignments += 1,
            Kind::OpenHeredoc => {
                let marker = scanner.marker(token);
                let closing = |line: Line| Some(line.start + closing_line(text, line.start, marker)?);
                let Some(end) = lines(text, token.end).find_map(closing) else { return Extent::EndlessHeredoc };
                scanner.at = end;
            }
            Kind::Newline | Kind::LineComment | Kind::End => {
                if is_in_string {
                    // The string was left open, and so perhaps were those around it on this line.
                    let here = open.partition_point(|&(_, at)| at < line_start);
                    let outermost = open[here..].iter().position(|&(kind, _)| kind == Kind::CloseQuote);
                    open.truncate(outermost.map_or(open.len() - 1, |index| here + index));
                }
                if open.is_empty() {
                    return Extent::Balanced { end: token.end, assignments, has_open_string: is_in_string };
                }
                line_start = token.end;
                let next = Line {
                    text,
                    start: line_start,
                    content: skip_blanks(text, line_start),
                    end: line_end(text, line_start),
                };
                let is_outside = (next.indent() < indent && (next.first() == Some(b'}') || next.starts_item()))
                    || (next.indent() <= indent && next.starts_declaration());
                if is_outside || token.kind == Kind::End {
                    return Extent::Unbalanced;
                }
            }
            _ => {}
        }
    }
}

/// Like [`next_line`], but also stops where the scanner takes a lone carriage return for a line break.
fn line_end(text: &[u8], at: usize) -> usize {
    text[at..].iter().position(|byte| matches!(byte, b'\r' | b'\n')).map_or(text.len(), |index| at + index + 1)
}
