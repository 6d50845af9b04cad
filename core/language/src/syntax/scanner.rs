//! Cuts native syntax into tokens, one at a time. The caller knows whether code or a template's text comes next.
//!
//! Invariant: every token but [`Kind::End`] moves forward. What is only a slip of pasting, such as a non-breaking
//! space, is noted as a [`Slip`] and read as what it stands for, so it causes no further errors.

use super::ast::BinaryOperator;
use super::characters::{BYTE_ORDER_MARK, char_at, find, is_zero_width, line_break, name_end, next_line, skip_blanks};
use super::slips::{Slip, SlipKind};
use crate::limits::{PARSING, cost};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    OpenQuote,
    CloseQuote,
    /// `<<EOT` and its line break.
    OpenHeredoc,
    /// The closing line of a heredoc, without its line break.
    CloseHeredoc,
    /// Literal text of a template, never more than one line.
    Text,
    /// `${` or `${~`.
    OpenInterpolation,
    /// `%{` or `%{~`.
    OpenDirective,
    /// `~}`, or a `}` that the parser found to end one of the two above.
    CloseSequence,
    OpenBrace,
    CloseBrace,
    OpenBracket,
    CloseBracket,
    OpenParenthesis,
    CloseParenthesis,
    Dot,
    Ellipsis,
    Comma,
    Colon,
    DoubleColon,
    Question,
    Equals,
    Arrow,
    Bang,
    Operator(BinaryOperator),
    Newline,
    /// A comment and the line break that ends it.
    LineComment,
    /// A `/* */` comment, or a line comment that the file ends in.
    Comment,
    /// A whole string in the wrong kind of quotes.
    Misquoted,
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
}

/// What a template's text stands in.
#[derive(Clone, Copy, PartialEq)]
pub enum Fence<'a> {
    Quotes,
    Heredoc(&'a [u8]),
    /// A template file.
    None,
}

pub struct Scanner<'a> {
    pub text: &'a [u8],
    pub at: usize,
    pub slips: Vec<Slip>,
    /// Every token so far, if the formatter wants them.
    pub log: Option<Vec<Token>>,
    /// The work so far, the parser's included. Past [`PARSING`] the text seems to end.
    pub fuel: usize,
    /// No `*/` lies beyond this place.
    last_comment_end: usize,
    has_line_feeds: bool,
}

impl<'a> Scanner<'a> {
    /// A scanner at the start of `text`, past any byte order mark.
    pub fn new(text: &'a [u8]) -> Scanner<'a> {
        let at = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        Scanner {
            text,
            at,
            slips: Vec::new(),
            log: None,
            fuel: 0,
            last_comment_end: usize::MAX,
            has_line_feeds: text.contains(&b'\n'),
        }
    }

    /// The next token outside any template text.
    pub fn code(&mut self) -> Token {
        loop {
            self.count_token();
            self.at = skip_blanks(self.text, self.at);
            if let Some((kind, length)) = self.symbol().or_else(|| self.word()) {
                return self.take(kind, length);
            }
            let Some((slip, length)) = self.slip() else {
                return self.take(Kind::Invalid, char_at(self.text, self.at).map_or(1, |(_, length)| length));
            };
            self.slips.push(Slip { kind: slip, start: self.at, end: self.at + length });
            match slip {
                SlipKind::CarriageReturn => return self.take(Kind::Newline, length),
                SlipKind::CurlyQuotes | SlipKind::SingleQuotes | SlipKind::Backticks => {
                    return self.take(Kind::Misquoted, length);
                }
                _ => self.at += length,
            }
        }
    }

    /// The next token in a template's text.
    pub fn template(&mut self, fence: Fence) -> Token {
        self.count_token();
        let rest = &self.text[self.at..];
        if let Fence::Heredoc(marker) = fence
            && self.text[self.at - 1] == b'\n'
            && let Some(length) = closing_line(self.text, self.at, marker)
        {
            return self.take(Kind::CloseHeredoc, length);
        }
        let (kind, length) = match (rest, fence) {
            ([], _) => (Kind::End, 0),
            ([b'$', b'{', after @ ..], _) => (Kind::OpenInterpolation, 2 + usize::from(after.starts_with(b"~"))),
            ([b'%', b'{', after @ ..], _) => (Kind::OpenDirective, 2 + usize::from(after.starts_with(b"~"))),
            ([b'"', ..], Fence::Quotes) => (Kind::CloseQuote, 1),
            ([b'\r' | b'\n', ..], Fence::Quotes) => (Kind::Newline, line_break(rest, 0).unwrap_or(1)),
            // OpenTofu has no rule for a lone carriage return, and takes the rest of a template file as plain text.
            ([b'\r', ..], Fence::None) if line_break(rest, 0).is_none() => (Kind::Text, rest.len()),
            ([b'\r', ..], _) if line_break(rest, 0).is_none() => (Kind::Invalid, 1),
            _ => (Kind::Text, self.text_length(fence == Fence::Quotes)),
        };
        self.take(kind, length)
    }

    /// The word that ends the heredoc which `open` begins.
    pub fn marker(&self, open: Token) -> &'a [u8] {
        let after = &self.text[open.start + 2..open.end];
        after.strip_prefix(b"-").unwrap_or(after).trim_ascii_end()
    }

    fn count_token(&mut self) {
        self.fuel += cost::TOKEN;
        if self.fuel > PARSING {
            self.at = self.text.len();
        }
    }

    fn take(&mut self, kind: Kind, length: usize) -> Token {
        let token = Token { kind, start: self.at, end: self.at + length };
        self.at = token.end;
        if let Some(log) = &mut self.log {
            log.push(token);
        }
        token
    }

    fn symbol(&mut self) -> Option<(Kind, usize)> {
        use BinaryOperator::*;
        let rest = &self.text[self.at..];
        Some(match rest {
            [] => (Kind::End, 0),
            [b'\n', ..] => (Kind::Newline, 1),
            [b'\r', b'\n', ..] => (Kind::Newline, 2),
            [b'#', ..] | [b'/', b'/', ..] => {
                let length = next_line(rest, 0);
                (if rest[length - 1] == b'\n' { Kind::LineComment } else { Kind::Comment }, length)
            }
            [b'/', b'*', ..] => self.block_comment().map_or((Kind::Operator(Divide), 1), |n| (Kind::Comment, n)),
            [b'<', b'<', ..] => heredoc_opening(rest).map_or((Kind::Operator(Less), 1), |n| (Kind::OpenHeredoc, n)),
            [b'.', b'.', b'.', ..] => (Kind::Ellipsis, 3),
            [b'=', b'=', ..] => (Kind::Operator(Equal), 2),
            [b'!', b'=', ..] => (Kind::Operator(NotEqual), 2),
            [b'<', b'=', ..] => (Kind::Operator(LessOrEqual), 2),
            [b'>', b'=', ..] => (Kind::Operator(GreaterOrEqual), 2),
            [b'&', b'&', ..] => (Kind::Operator(And), 2),
            [b'|', b'|', ..] => (Kind::Operator(Or), 2),
            [b'=', b'>', ..] => (Kind::Arrow, 2),
            [b':', b':', ..] => (Kind::DoubleColon, 2),
            [b'~', b'}', ..] => (Kind::CloseSequence, 2),
            [byte, ..] => (single(*byte)?, 1),
        })
    }

    fn word(&self) -> Option<(Kind, usize)> {
        let rest = &self.text[self.at..];
        if rest[0].is_ascii_digit() {
            return Some((Kind::Number, number_length(rest)));
        }
        Some((Kind::Name, name_end(rest, 0))).filter(|&(_, length)| length > 0)
    }

    fn block_comment(&mut self) -> Option<usize> {
        // Without this, each `/*` of many that are never closed would search to the end of the file.
        if self.at >= self.last_comment_end {
            return None;
        }
        let length = find(&self.text[self.at + 2..], b"*/").map(|index| index + 4);
        if length.is_none() {
            self.last_comment_end = self.at;
        }
        length
    }

    fn slip(&self) -> Option<(SlipKind, usize)> {
        let rest = &self.text[self.at..];
        let (first, length) = char_at(rest, 0)?;
        match first {
            // Only in a file with no line feeds is a lone carriage return likely meant as a line break.
            '\r' => (!self.has_line_feeds).then_some((SlipKind::CarriageReturn, 1)),
            ';' => matches!(rest[skip_blanks(rest, 1)..], [] | [b'\r' | b'\n' | b'#', ..] | [b'/', b'/', ..])
                .then_some((SlipKind::Semicolon, 1)),
            '`' if rest.starts_with(b"```") => {
                let end = name_end(rest, rest.iter().take_while(|&&byte| byte == b'`').count());
                Some((SlipKind::Fence, end))
            }
            '`' => Some((SlipKind::Backticks, quoted_length(rest, length, &['`'])?)),
            '\'' => Some((SlipKind::SingleQuotes, quoted_length(rest, length, &['\''])?)),
            '“' | '”' | '„' => Some((SlipKind::CurlyQuotes, quoted_length(rest, length, &['”', '“', '„', '"'])?)),
            '‘' | '’' => Some((SlipKind::CurlyQuotes, quoted_length(rest, length, &['’', '‘', '\''])?)),
            _ if first.is_whitespace() || is_zero_width(first) => Some((SlipKind::Invisible, length)),
            _ => None,
        }
    }

    fn text_length(&mut self, is_quoted: bool) -> usize {
        let rest = &self.text[self.at..];
        let mut end = 0;
        loop {
            end += match rest[end..] {
                [] | [b'$' | b'%', b'{', ..] => return end,
                [b'"' | b'\r' | b'\n', ..] if is_quoted => return end,
                [b'\n' | b'\r', ..] => return end + line_break(rest, end).unwrap_or(0),
                // After two signs, OpenTofu starts a new token at a carriage return.
                [b'$' | b'%', b'$' | b'%', b'\r', ..] if !is_quoted => return end + 2,
                // OpenTofu cuts the line here, so a `~` on the next line trims only the line break.
                [b'$' | b'%', b' ' | b'\t' | b'\r', ..] if !is_quoted && line_break(rest, end + 2).is_some() => {
                    return end + 2;
                }
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => 3,
                [b'\\', b'"' | b'\\' | b'$' | b'%', ..] if is_quoted => 2,
                [0..0x80, ..] => 1,
                _ => char_at(rest, end).map(|(_, length)| length).unwrap_or_else(|| {
                    self.slips.push(Slip { kind: SlipKind::Encoding, start: self.at + end, end: self.at + end + 1 });
                    1
                }),
            };
        }
    }
}

/// The length, without its line break, of the line at `at` if that line ends a heredoc.
pub fn closing_line(text: &[u8], at: usize, marker: &[u8]) -> Option<usize> {
    let line = text[at..next_line(text, at)].strip_suffix(b"\n")?;
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    let is_marker = !line.contains(&b'\r') && std::str::from_utf8(line).ok()?.trim().as_bytes() == marker;
    is_marker.then_some(line.len())
}

fn single(byte: u8) -> Option<Kind> {
    Some(match byte {
        b'"' => Kind::OpenQuote,
        b'{' => Kind::OpenBrace,
        b'}' => Kind::CloseBrace,
        b'[' => Kind::OpenBracket,
        b']' => Kind::CloseBracket,
        b'(' => Kind::OpenParenthesis,
        b')' => Kind::CloseParenthesis,
        b'.' => Kind::Dot,
        b',' => Kind::Comma,
        b':' => Kind::Colon,
        b'?' => Kind::Question,
        b'=' => Kind::Equals,
        b'!' => Kind::Bang,
        b'<' => Kind::Operator(BinaryOperator::Less),
        b'>' => Kind::Operator(BinaryOperator::Greater),
        b'+' => Kind::Operator(BinaryOperator::Add),
        b'-' => Kind::Operator(BinaryOperator::Subtract),
        b'*' => Kind::Operator(BinaryOperator::Multiply),
        b'/' => Kind::Operator(BinaryOperator::Divide),
        b'%' => Kind::Operator(BinaryOperator::Modulo),
        _ => return None,
    })
}

fn heredoc_opening(text: &[u8]) -> Option<usize> {
    let start = if text.starts_with(b"<<-") { 3 } else { 2 };
    let end = name_end(text, start);
    line_break(text, end).filter(|_| end > start).map(|length| end + length)
}

/// Digits, dots and exponents in any order, not ending in a dot. `1.2.3` is one token, and a bad number.
fn number_length(text: &[u8]) -> usize {
    let (mut at, mut end) = (0, 0);
    loop {
        at += match text[at..] {
            [b'0'..=b'9' | b'.', ..] => 1,
            [b'e' | b'E', b'0'..=b'9', ..] => 2,
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 3,
            _ => return end,
        };
        if text[at - 1] != b'.' {
            end = at;
        }
    }
}

/// The length up to and including the first of `closers`, if one comes on this line.
fn quoted_length(text: &[u8], mut at: usize, closers: &[char]) -> Option<usize> {
    loop {
        let (next, length) = char_at(text, at).filter(|&(next, _)| next != '\n' && next != '\r')?;
        at += length;
        if closers.contains(&next) {
            return Some(at);
        }
    }
}
