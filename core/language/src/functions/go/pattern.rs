//! Reads RE2 syntax as Go does. It differs from Rust's in braces, nested brackets, escapes and
//! in that `\w`, `\d`, `\s` and `\b` are ASCII, so the tree for the matcher is built here.

use regex_syntax::hir::{Capture, Class, ClassUnicode, ClassUnicodeRange, Dot, Hir, Look, Repetition};

use super::unicode::{fold_case, named_class};
use crate::limits::SYNTAX_DEPTH;

/// Compiling a group takes several times the stack that a level of the language does.
pub const GROUP_DEPTH: usize = SYNTAX_DEPTH / 2;

/// A parsed regular expression.
pub struct Pattern {
    pub tree: Hir,
    /// One for each capture group, empty where it has no name.
    pub names: Vec<String>,
    /// How many characters had their other cases looked up.
    pub folded: usize,
}

/// Why a pattern was refused: it is wrong, or it is past one of our limits.
pub enum PatternError {
    /// Completes "the pattern is not valid: …".
    Invalid(String),
    TooDeep,
    TooLarge,
}

/// Parses the whole of `text` as a pattern.
pub fn parse(text: &str) -> Result<Pattern> {
    let mut parser = Parser { rest: text, names: Vec::new(), flags: Flags::default(), folded: 0, may_name_class: true };
    let tree = parser.alternatives(0)?.tree;
    if parser.folded > MOST_FOLDED {
        return Err(PatternError::TooLarge);
    }
    if !parser.rest.is_empty() {
        return invalid("a `)` closes no group");
    }
    Ok(Pattern { tree, names: parser.names, folded: parser.folded })
}

type Result<T> = std::result::Result<T, PatternError>;

/// The most copies that counted repetitions may ask for, nested ones multiplied.
const MOST_COPIES: u32 = 1000;

/// All of Unicode, a few times over.
const MOST_FOLDED: usize = 8 << 20;

const ASCII_CLASSES: [(&str, &[u8]); 14] = [
    ("alnum", b"09AZaz"),
    ("alpha", b"AZaz"),
    ("ascii", b"\0\x7f"),
    ("blank", b"\t\t  "),
    ("cntrl", b"\0\x1f\x7f\x7f"),
    ("digit", b"09"),
    ("graph", b"!~"),
    ("lower", b"az"),
    ("print", b" ~"),
    ("punct", b"!/:@[`{~"),
    ("space", b"\t\r  "),
    ("upper", b"AZ"),
    ("word", b"09AZaz__"),
    ("xdigit", b"09AFaf"),
];

#[derive(Clone, Copy, Default)]
struct Flags {
    any_case: bool,
    by_line: bool,
    dot_takes_newline: bool,
    lazy: bool,
}

struct Piece {
    tree: Hir,
    copies: u32,
}

struct Parser<'a> {
    rest: &'a str,
    names: Vec<String>,
    flags: Flags,
    /// How many characters have had their other cases looked up, which is done one by one.
    folded: usize,
    /// False once a search for `:]` has failed, so that each `[:` does not search the rest again.
    may_name_class: bool,
}

impl Parser<'_> {
    /// Reads up to a `)` or the end.
    fn alternatives(&mut self, depth: usize) -> Result<Piece> {
        if depth > GROUP_DEPTH {
            return Err(PatternError::TooDeep);
        }
        let mut branches = vec![self.sequence(depth)?];
        while self.eat("|") {
            branches.push(self.sequence(depth)?);
        }
        Ok(combine(branches, Hir::alternation))
    }

    fn sequence(&mut self, depth: usize) -> Result<Piece> {
        let mut pieces: Vec<Piece> = Vec::new();
        // How many repetitions wrap the last piece: `a*(?i)*` is a way to stack them.
        let (mut just_repeated, mut stacked) = (false, 0);
        while !self.rest.is_empty() && !self.rest.starts_with([')', '|']) {
            let before = (self.rest, pieces.len());
            let Some((min, max)) = self.repetition() else {
                self.atom(&mut pieces, depth)?;
                (just_repeated, stacked) = (false, if pieces.len() == before.1 { stacked } else { 0 });
                continue;
            };
            let greedy = self.eat("?") == self.flags.lazy;
            let operator = &before.0[..before.0.len() - self.rest.len()];
            let Some(piece) = pieces.pop().filter(|_| !just_repeated) else {
                return invalid(format!(
                    "`{operator}` has nothing to repeat; write `\\{operator}` to match it as text"
                ));
            };
            let copies = if max == Some(0) { 1 } else { piece.copies.saturating_mul(max.unwrap_or(min).max(1)) };
            if max.is_some_and(|max| max < min) || copies > MOST_COPIES {
                return invalid(format!("`{operator}` must count upwards, to at most {MOST_COPIES} copies in all"));
            }
            (just_repeated, stacked) = (true, stacked + 1);
            if stacked > 2 {
                return Err(PatternError::TooDeep);
            }
            let tree = Hir::repetition(Repetition { min, max, greedy, sub: Box::new(piece.tree) });
            pieces.push(Piece { tree, copies });
        }
        Ok(combine(pieces, Hir::concat))
    }

    /// A brace that starts no well-formed count is ordinary text.
    fn repetition(&mut self) -> Option<(u32, Option<u32>)> {
        for (operator, bounds) in [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))] {
            if self.eat(operator) {
                return Some(bounds);
            }
        }
        let count = |digits: &str| match digits.as_bytes() {
            [] | [b'0', _, ..] => None,
            _ if digits.contains(',') => None,
            _ => Some(digits.parse().unwrap_or(u32::MAX)),
        };
        let opened = self.rest.strip_prefix('{')?;
        let (inside, rest) =
            opened.split_at(opened.find(|character: char| !character.is_ascii_digit() && character != ',')?);
        let bounds = match inside.split_once(',') {
            None => (count(inside)?, count(inside)),
            Some((min, "")) => (count(min)?, None),
            Some((min, max)) => (count(min)?, Some(count(max)?)),
        };
        self.rest = rest.strip_prefix('}')?;
        Some(bounds)
    }

    /// Adds one piece, or none for a change of flags, or several for `\Q…\E`.
    fn atom(&mut self, pieces: &mut Vec<Piece>, depth: usize) -> Result<()> {
        if self.eat("(") {
            pieces.extend(self.group(depth)?);
        } else if self.eat(r"\Q") {
            let (text, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
            pieces.extend(text.chars().map(|character| Piece { tree: self.literal(character as u32), copies: 1 }));
            self.rest = rest;
        } else {
            pieces.push(Piece { tree: self.single()?, copies: 1 });
        }
        Ok(())
    }

    fn single(&mut self) -> Result<Hir> {
        let by_line = self.flags.by_line;
        let anchors = [
            ("^", if by_line { Look::StartLF } else { Look::Start }),
            ("$", if by_line { Look::EndLF } else { Look::End }),
            (r"\A", Look::Start),
            (r"\z", Look::End),
            (r"\b", Look::WordAscii),
            (r"\B", Look::WordAsciiNegate),
        ];
        Ok(if let Some((_, look)) = anchors.into_iter().find(|(text, _)| self.eat(text)) {
            Hir::look(look)
        } else if self.eat(".") {
            Hir::dot(if self.flags.dot_takes_newline { Dot::AnyChar } else { Dot::AnyCharExceptLF })
        } else if self.eat("[") {
            Hir::class(Class::Unicode(self.brackets()?))
        } else if let Some(class) = self.escaped_class()? {
            Hir::class(Class::Unicode(class))
        } else {
            let code = self.character()?;
            self.literal(code)
        })
    }

    fn group(&mut self, depth: usize) -> Result<Option<Piece>> {
        let outer = self.flags;
        if ["?=", "?!", "?<=", "?<!"].iter().any(|opening| self.rest.starts_with(opening)) {
            return invalid("RE2 syntax cannot look ahead or behind");
        }
        let name = if self.eat("?P<") || self.eat("?<") {
            let is_name =
                |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            let Some((name, rest)) = self.rest.split_once('>').filter(|(name, _)| is_name(name)) else {
                return invalid("a group's name is letters, digits and underscores between `<` and `>`");
            };
            self.rest = rest;
            Some(name)
        } else if self.eat("?") {
            if !self.read_flags()? {
                return Ok(None);
            }
            None
        } else {
            Some("")
        };
        self.names.extend(name.map(str::to_owned));
        let index = self.names.len() as u32;
        let mut piece = self.alternatives(depth + 1)?;
        if !self.eat(")") {
            return invalid("a `(` is never closed");
        }
        self.flags = outer;
        if name.is_some() {
            piece.tree = Hir::capture(Capture { index, name: None, sub: Box::new(piece.tree) });
        }
        Ok(Some(piece))
    }

    /// Reads `i-s:` or `i-s)`, and says whether a group's content follows.
    fn read_flags(&mut self) -> Result<bool> {
        let (mut on, mut complete) = (true, true);
        loop {
            let flag = match self.next() {
                Some('i') => &mut self.flags.any_case,
                Some('m') => &mut self.flags.by_line,
                Some('s') => &mut self.flags.dot_takes_newline,
                Some('U') => &mut self.flags.lazy,
                Some('-') if on => {
                    (on, complete) = (false, false);
                    continue;
                }
                Some(end @ (':' | ')')) if complete => return Ok(end == ':'),
                _ => return invalid("after `(?` come the flags `i`, `m`, `s` or `U`, then `:` or `)`"),
            };
            (*flag, complete) = (on, true);
        }
    }

    fn brackets(&mut self) -> Result<ClassUnicode> {
        let negated = self.eat("^");
        let (mut class, mut ranges) = (ClassUnicode::empty(), Vec::new());
        let mut first = true;
        while std::mem::take(&mut first) || !self.eat("]") {
            if let Some(named) = self.bracketed_class()? {
                class.union(&named);
                continue;
            }
            let low = self.character()?;
            let high = if !self.rest.starts_with("-]") && self.eat("-") { self.character()? } else { low };
            if high < low {
                return invalid("a range in `[…]` runs backwards");
            }
            ranges.extend(range(low, high));
        }
        class.union(&self.finish(ClassUnicode::new(ranges), false));
        if negated {
            class.negate();
        }
        Ok(class)
    }

    fn bracketed_class(&mut self) -> Result<Option<ClassUnicode>> {
        let opened = self.rest.strip_prefix("[:").filter(|_| self.may_name_class);
        let Some((name, rest)) = opened.and_then(|rest| rest.split_once(":]")) else {
            self.may_name_class &= opened.is_none();
            return self.escaped_class();
        };
        let bare = name.strip_prefix('^').unwrap_or(name);
        let Some((_, ends)) = ASCII_CLASSES.iter().find(|(known, _)| *known == bare) else {
            return invalid(format!("there is no class `[:{name}:]`"));
        };
        self.rest = rest;
        Ok(Some(self.finish(ascii_class(ends), bare != name)))
    }

    fn escaped_class(&mut self) -> Result<Option<ClassUnicode>> {
        let [b'\\', letter, ..] = *self.rest.as_bytes() else { return Ok(None) };
        let ends: &[u8] = match letter.to_ascii_lowercase() {
            b'd' => b"09",
            b's' => b"\t\n\x0c\r  ",
            b'w' => b"09AZaz__",
            b'p' => b"",
            _ => return Ok(None),
        };
        self.rest = &self.rest[2..];
        let negated = letter.is_ascii_uppercase();
        if !ends.is_empty() {
            return Ok(Some(self.finish(ascii_class(ends), negated)));
        }
        let braced = self.rest.strip_prefix('{').and_then(|rest| rest.split_once('}'));
        let (name, rest) = braced.or(self.rest.split_at_checked(1)).unwrap_or_default();
        let bare = name.strip_prefix('^').unwrap_or(name);
        let Some(class) = named_class(bare) else {
            return invalid(format!("`{bare}` is not a Unicode category or script"));
        };
        self.rest = rest;
        Ok(Some(self.finish(class, negated != (bare != name))))
    }

    /// A code point, which an escape may make a surrogate.
    fn character(&mut self) -> Result<u32> {
        let escaped = self.eat("\\");
        let Some(first) = self.next() else {
            return invalid(if escaped { "it ends in a backslash" } else { "a `[` is never closed" });
        };
        let octal = self.rest.bytes().take(2).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
        let code = match first {
            _ if !escaped => Some(first as u32),
            '0'..='7' if first == '0' || octal > 0 => {
                let (digits, rest) = self.rest.split_at(octal);
                self.rest = rest;
                Some(digits.bytes().fold(first as u32 - 48, |code, digit| code * 8 + u32::from(digit - b'0')))
            }
            '1'..='9' => return invalid("RE2 syntax cannot refer back to a group"),
            'x' => {
                let braced = self.rest.strip_prefix('{').and_then(|rest| rest.split_once('}'));
                let (digits, rest) = braced.or(self.rest.split_at_checked(2)).unwrap_or_default();
                self.rest = rest;
                u32::from_str_radix(digits, 16).ok().filter(|&code| code <= 0x10ffff && !digits.starts_with('+'))
            }
            _ if first.is_ascii() && !first.is_ascii_alphanumeric() => Some(first as u32),
            _ => "abtnvfr".find(first).filter(|_| first != 'b').map(|place| place as u32 + 7),
        };
        code.map_or_else(|| invalid(format!("`\\{first}` does not start a valid escape")), Ok)
    }

    fn literal(&mut self, code: u32) -> Hir {
        Hir::class(Class::Unicode(self.finish(ClassUnicode::new(range(code, code)), false)))
    }

    fn finish(&mut self, mut class: ClassUnicode, negated: bool) -> ClassUnicode {
        if self.flags.any_case && self.folded <= MOST_FOLDED {
            self.folded += class.ranges().iter().map(ClassUnicodeRange::len).sum::<usize>();
            fold_case(&mut class);
        }
        if negated {
            class.negate();
        }
        class
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let first = self.rest.chars().next()?;
        self.rest = &self.rest[first.len_utf8()..];
        Some(first)
    }
}

fn invalid<T>(reason: impl Into<String>) -> Result<T> {
    Err(PatternError::Invalid(reason.into()))
}

fn combine(pieces: Vec<Piece>, join: fn(Vec<Hir>) -> Hir) -> Piece {
    let copies = pieces.iter().map(|piece| piece.copies).max().unwrap_or(1);
    Piece { tree: join(pieces.into_iter().map(|piece| piece.tree).collect()), copies }
}

/// The characters between two code points, leaving out surrogates.
fn range(low: u32, high: u32) -> Option<ClassUnicodeRange> {
    let (low, high) = (char::from_u32(low).unwrap_or('\u{e000}'), char::from_u32(high).unwrap_or('\u{d7ff}'));
    (low <= high).then(|| ClassUnicodeRange::new(low, high))
}

fn ascii_class(ends: &[u8]) -> ClassUnicode {
    ClassUnicode::new(ends.chunks(2).map(|pair| ClassUnicodeRange::new(pair[0].into(), pair[1].into())))
}
