//! Turns a template's literal text into the characters that it stands for, and text into a string literal.

use std::borrow::Cow;

use super::parser::Parser;
use super::scanner::Token;
use super::slips::SlipKind;
use crate::diagnostic::{Code, Diagnostic};

/// `text` as a string literal that reads back as the same text.
pub fn source_string(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    out.push('"');
    for (at, c) in text.char_indices() {
        match c {
            '$' | '%' if text[at + 1..].starts_with('{') => out.extend([c, c]),
            '"' | '\\' => out.extend(['\\', c]),
            ' '..='~' => out.push(c),
            '\0'..='\u{7f}' if !matches!(c, '\n' | '\r' | '\t') => out.push_str(&format!("\\u{:04x}", c as u32)),
            _ => out.push_str(crate::value::quote(c.encode_utf8(&mut [0; 4])).trim_matches('"')),
        }
    }
    out.push('"');
    out
}

impl<'a> Parser<'a> {
    /// Backslashes mean something only between quotes. `$${` and `%%{` do everywhere.
    pub(super) fn decode(&mut self, token: Token, is_quoted: bool) -> Cow<'a, str> {
        let written = self.slice(token.start, token.end);
        let last_slip = self.scanner.slips.last();
        if last_slip.is_some_and(|slip| slip.kind == SlipKind::Encoding && slip.start >= token.start) {
            self.is_spoiled = true;
            return written;
        }
        if !written.bytes().any(|byte| byte == b'{' || (is_quoted && byte == b'\\')) {
            return written;
        }
        let bytes = &self.text()[token.start..token.end];
        let mut decoded = Vec::with_capacity(bytes.len());
        let mut invalid = Vec::new();
        // After a lone carriage return the rest of a template is one token, in which OpenTofu takes signs in pairs.
        let takes_pairs = !is_quoted && bytes.starts_with(b"\r");
        let mut at = 0;
        while at < bytes.len() {
            at += match bytes[at..] {
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => {
                    decoded.extend([bytes[at], b'{']);
                    3
                }
                [b'$', b'$', ..] | [b'%', b'%', ..] if takes_pairs => {
                    decoded.extend([bytes[at]; 2]);
                    2
                }
                [b'\\', ..] if is_quoted => match escape(&bytes[at + 1..]) {
                    Some((character, length)) => {
                        decoded.extend(character.encode_utf8(&mut [0; 4]).bytes());
                        1 + length
                    }
                    None => {
                        invalid.push(token.start + at);
                        1
                    }
                },
                _ => {
                    decoded.push(bytes[at]);
                    1
                }
            };
        }
        if !invalid.is_empty() {
            self.spoil(self.bad_escape(token, &invalid));
        }
        String::from_utf8_lossy(&decoded).into_owned().into()
    }

    /// One error for all the backslashes at `places` in this text.
    #[cold]
    fn bad_escape(&self, token: Token, places: &[usize]) -> Diagnostic {
        let at = places[0];
        let after = self.slice(at + 1, token.end);
        let selector = after.chars().next();
        let end = super::characters::char_at(&self.text()[..token.end], at + 1).map_or(at + 1, |(_, n)| at + 1 + n);
        let diagnostic = Diagnostic::error(self.span(at, end), Code::InvalidEscapeSequence);
        let written = self.slice(token.start, token.end);
        if matches!(written.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b':', b'\\', ..] | [b'.', b'\\', ..] | [b'.', b'.', b'\\', ..])
        {
            // In a path, the `\n` of `C:\new` is no more meant as an escape than the invalid ones.
            let doubled = written.replace("\\\\", "\\").replace('\\', "\\\\");
            return diagnostic
                .detail("In a string, `\\` starts an escape. A Windows path needs `\\\\` or `/` between its folders.")
                .fix("Double the backslashes", vec![(self.span_of(token), doubled)]);
        }
        match selector {
            None => diagnostic.detail("A `\\` at the end of a line does not continue a string."),
            Some('u') => {
                diagnostic.detail("`\\u` needs four hexadecimal digits that name a character, as in `\\u00e9`.")
            }
            Some('U') => {
                diagnostic.detail("`\\U` needs eight hexadecimal digits that name a character, as in `\\U0001F600`.")
            }
            Some(sign @ ('$' | '%')) if after[1..].starts_with('{') => diagnostic
                .detail(format!("A literal `{sign}{{` is written `{sign}{sign}{{`, with no backslash."))
                .fix(format!("Change to `{sign}{sign}{{`"), vec![(self.span(at, at + 1), sign.into())]),
            Some('\'') => diagnostic
                .detail("A single quote needs no backslash.")
                .fix("Remove the backslash", vec![(self.span(at, at + 1), String::new())]),
            Some(other) => diagnostic
                .detail(format!(
                    "`\\{other}` means nothing in a string. A literal backslash, as in a path or a regular expression, \
                     is written `\\\\`."
                ))
                .hint("The escapes are `\\n`, `\\r`, `\\t`, `\\\"`, `\\\\`, `\\uNNNN` and `\\UNNNNNNNN`.")
                .fix("Double the backslashes", places.iter().flat_map(|&at| self.insertion(at, "\\")).collect()),
        }
    }
}

/// The character that `after` a backslash names, and how many bytes name it.
fn escape(after: &[u8]) -> Option<(char, usize)> {
    let digits = match after.first()? {
        b'n' => return Some(('\n', 1)),
        b'r' => return Some(('\r', 1)),
        b't' => return Some(('\t', 1)),
        b'"' => return Some(('"', 1)),
        b'\\' => return Some(('\\', 1)),
        b'u' => 4,
        b'U' => 8,
        _ => return None,
    };
    Some((char::from_u32(hexadecimal(after.get(1..=digits)?)?)?, 1 + digits))
}

/// The value of at most eight hexadecimal digits.
pub fn hexadecimal(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0, |value, &digit| Some(value << 4 | (digit as char).to_digit(16)?))
}
