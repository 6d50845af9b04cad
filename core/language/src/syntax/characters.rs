//! Classes of characters, over bytes that need not be UTF-8.

use unicode_ident::{is_xid_continue, is_xid_start};

use crate::value::is_unassigned;

pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The character at `at` and its length. `None` at the end and at a byte that starts no UTF-8 sequence.
///
/// OpenTofu checks only the shape of a sequence, so an overlong one or a surrogate passes, here as U+FFFD.
pub fn char_at(text: &[u8], at: usize) -> Option<(char, usize)> {
    let length = match *text.get(at)? {
        byte @ 0..0x80 => return Some((byte as char, 1)),
        0xc0..0xe0 => 2,
        0xe0..0xf0 => 3,
        0xf0..0xf8 => 4,
        _ => return None,
    };
    let bytes = text.get(at..at + length).filter(|bytes| bytes[1..].iter().all(|byte| byte & 0xc0 == 0x80))?;
    let decoded = std::str::from_utf8(bytes).ok().and_then(|text| text.chars().next());
    Some((decoded.unwrap_or(char::REPLACEMENT_CHARACTER), length))
}

/// The end of the name that starts at `start`, or `start` if none does.
pub fn name_end(text: &[u8], start: usize) -> usize {
    let Some((_, length)) = char_at(text, start).filter(|&(first, _)| starts_name(first)) else { return start };
    let mut end = start + length;
    loop {
        match text.get(end) {
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-') => end += 1,
            Some(0x80..) => match char_at(text, end) {
                Some((next, length)) if continues_name(next) => end += length,
                _ => return end,
            },
            _ => return end,
        }
    }
}

/// The first place from `at` that holds no space or tab.
pub fn skip_blanks(text: &[u8], mut at: usize) -> usize {
    while matches!(text.get(at), Some(b' ' | b'\t')) {
        at += 1;
    }
    at
}

/// The start of the line that holds the offset `at`.
pub fn line_start(text: &[u8], at: usize) -> usize {
    text[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |index| index + 1)
}

/// The start of the next line, or the end of the text.
pub fn next_line(text: &[u8], at: usize) -> usize {
    text[at..].iter().position(|&byte| byte == b'\n').map_or(text.len(), |index| at + index + 1)
}

/// The length of the `\n` or `\r\n` at `at`.
pub fn line_break(text: &[u8], at: usize) -> Option<usize> {
    match text.get(at..)? {
        [b'\n', ..] => Some(1),
        [b'\r', b'\n', ..] => Some(2),
        _ => None,
    }
}

/// The offset of the first `needle` in `text`.
pub fn find(text: &[u8], needle: &[u8]) -> Option<usize> {
    text.windows(needle.len()).position(|window| window == needle)
}

/// Whether it is one of the invisible characters that come along with pasted text.
pub fn is_zero_width(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}')
}

fn starts_name(character: char) -> bool {
    // Names follow ID_Start, which has these few more than XID_Start.
    (is_xid_start(character) && !is_unassigned(character))
        || matches!(character, '_' | '\u{37a}' | '\u{e33}' | '\u{eb3}' | '\u{309b}' | '\u{309c}')
        || matches!(character, '\u{fc5e}'..='\u{fc63}' | '\u{fdfa}' | '\u{fdfb}' | '\u{ff9e}' | '\u{ff9f}')
        || matches!(character, '\u{fe70}'..='\u{fe7e}' if character as u32 & 1 == 0)
}

fn continues_name(character: char) -> bool {
    // Unicode 15.1 let these four into names, after OpenTofu's tables were made.
    let is_recent = matches!(character, '\u{200c}' | '\u{200d}' | '\u{30fb}' | '\u{ff65}');
    (is_xid_continue(character) && !is_recent && !is_unassigned(character)) || starts_name(character)
}
