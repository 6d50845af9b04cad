//! Rules for text that values depend on.

use std::borrow::Cow;
use std::fmt::Write;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::is_unassigned;

/// Unicode normal form C, which every string and key is held in.
pub fn normalize(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) {
        return Cow::Borrowed(text);
    }
    // Nothing combines with, or moves past, a character that OpenTofu does not know.
    let mut normal = String::with_capacity(text.len());
    for run in text.split_inclusive(is_unassigned) {
        let known = run.strip_suffix(is_unassigned).unwrap_or(run);
        normal.extend(known.nfc());
        normal.push_str(&run[known.len()..]);
    }
    Cow::Owned(normal)
}

/// Quotes as Go's `%q` does, which is how OpenTofu prints strings.
pub fn quote(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    out.push('"');
    for c in text.chars() {
        // Writing to a string cannot fail.
        let _ = match c {
            '"' | '\\' => write!(out, "\\{c}"),
            ' '..='~' => out.write_char(c),
            '\u{7}'..='\r' => write!(out, "\\{}", char::from(b"abtnvfr"[c as usize - 7])),
            '\0'..='\u{7f}' => write!(out, "\\x{:02x}", c as u32),
            _ if is_printable(c) => out.write_char(c),
            '\0'..='\u{ffff}' => write!(out, "\\u{:04x}", c as u32),
            _ => write!(out, "\\U{:08x}", c as u32),
        };
    }
    out.push('"');
    out
}

/// For characters beyond ASCII. Rust's debug escaping holds the same table as Go's `unicode.IsPrint`, so asking
/// it adds no table to the wasm. It escapes a combining mark only at the start, hence the letter in front.
fn is_printable(c: char) -> bool {
    !is_unassigned(c) && String::from_iter(['a', c]).escape_debug().count() == 2
}
