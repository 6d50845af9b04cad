//! Predicts where OpenTofu's errors land in a broken JSON file, which is often far above or below the mistake.
//!
//! It gives up the array or object that holds the mistake, skips to some closing bracket and carries on out of step,
//! which can cost it the enclosing values too. Each of those then counts as having the wrong type.

use super::Data;
use super::reader::Reader;
use crate::order::Order;
use crate::source::FileId;

#[derive(Default)]
pub struct Aftermath {
    /// Where each value that OpenTofu gives up starts, in order.
    pub dropped: Vec<usize>,
    /// Where it reports the first mistake, if that is after skipping.
    pub blamed: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Punctuation(u8),
    String,
    OtherValue,
    BadValue,
    End,
}

struct Open {
    start: usize,
    brackets: [Token; 2],
    awaits_name: bool,
}

struct Walk<'a> {
    reader: Reader<'a>,
    open: Vec<Open>,
    aftermath: Aftermath,
}

/// What the innermost open value does with the item just read.
enum Outcome {
    Continues,
    Ends,
    IsDropped,
}

/// Follows how OpenTofu reads on after a mistake in `text`.
pub fn aftermath(text: &[u8], file: FileId) -> Aftermath {
    let mut walk =
        Walk { reader: Reader::new(text, file, Vec::new()), open: Vec::new(), aftermath: Aftermath::default() };
    'items: loop {
        let Some(mut item) = walk.item() else { continue };
        while let Some(mut open) = walk.open.pop() {
            match walk.after(item, &mut open) {
                Outcome::Continues => {
                    walk.open.push(open);
                    continue 'items;
                }
                Outcome::Ends => {}
                Outcome::IsDropped => walk.aftermath.dropped.push(open.start),
            }
            item = Token::OtherValue;
        }
        walk.aftermath.dropped.order();
        return walk.aftermath;
    }
}

impl Walk<'_> {
    /// Reads a name or a value. `None` if it has only been opened.
    fn item(&mut self) -> Option<Token> {
        let token = self.peek();
        let start = self.reader.at;
        match token {
            Token::Punctuation(bracket @ (b'{' | b'[')) => {
                self.take();
                let brackets = if bracket == b'{' { *b"{}" } else { *b"[]" }.map(Token::Punctuation);
                if self.peek() != brackets[1] {
                    self.open.push(Open { start, brackets, awaits_name: bracket == b'{' });
                    return None;
                }
            }
            Token::String | Token::OtherValue => {}
            _ => {
                self.aftermath.dropped.push(start);
                if token != Token::BadValue {
                    return Some(token);
                }
            }
        }
        Some(self.take())
    }

    fn after(&mut self, item: Token, open: &mut Open) -> Outcome {
        let is_object = open.brackets[0] == Token::Punctuation(b'{');
        let next = self.peek();
        if std::mem::take(&mut open.awaits_name) {
            if item == Token::String && next == Token::Punctuation(b':') {
                self.take();
                return Outcome::Continues;
            }
            if item == Token::String {
                self.skip(open);
            }
            return Outcome::IsDropped;
        }
        match next {
            Token::End => return Outcome::IsDropped,
            Token::Punctuation(b',') => {
                self.take();
                open.awaits_name = is_object;
                return if self.peek() == open.brackets[1] { Outcome::IsDropped } else { Outcome::Continues };
            }
            _ if next == open.brackets[1] => {
                self.take();
                return Outcome::Ends;
            }
            Token::Punctuation(b']') => drop(self.take()),
            _ => self.skip(open),
        }
        self.reader.peek();
        self.aftermath.blamed = self.aftermath.blamed.or(self.aftermath.dropped.is_empty().then_some(self.reader.at));
        Outcome::IsDropped
    }

    /// Skips past the first closing bracket that leaves none of its kind open, counting from here.
    fn skip(&mut self, open: &Open) {
        let mut depth = 0;
        loop {
            let token = self.take();
            depth += i32::from(token == open.brackets[0]) - i32::from(token == open.brackets[1]);
            if token == Token::End || (token == open.brackets[1] && depth <= 0) {
                return;
            }
        }
    }

    fn peek(&mut self) -> Token {
        self.reader.peek();
        let start = self.reader.at;
        let token = self.take();
        self.reader.at = start;
        token
    }

    fn take(&mut self) -> Token {
        let reader = &mut self.reader;
        let first = reader.peek();
        let start = reader.at;
        if let Some(byte) = first.filter(|byte| b"{}[],:=".contains(byte)) {
            reader.at += 1;
            return Token::Punctuation(byte);
        }
        match reader.scalar() {
            Data::String(_) => Token::String,
            // At a character that starts no token, the file ends for OpenTofu.
            Data::Broken if reader.at == start => Token::End,
            Data::Broken if first == Some(b'"') => {
                while let [byte @ 0x20..=0xff, rest @ ..] = &reader.text[reader.at..] {
                    reader.at += if *byte == b'\\' && matches!(rest, [b'"' | b'\\', ..]) { 2 } else { 1 };
                    if *byte == b'"' {
                        break;
                    }
                }
                Token::BadValue
            }
            Data::Broken => Token::BadValue,
            _ => Token::OtherValue,
        }
    }
}
