//! Rules for text that values depend on.

use std::borrow::Cow;
use std::fmt::Write;

use unicode_normalization::char::{canonical_combining_class, compose};
use unicode_normalization::{UnicodeNormalization, is_nfc_stream_safe};

use super::is_unassigned;

/// Unicode normal form C as Go computes it, which every string and key is held in.
pub fn normalize(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { Cow::Borrowed(text) } else { normalize_beyond_ascii(text) }
}

/// Normal form C as the standard has it today.
pub fn standard_form(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { Cow::Borrowed(text) } else { Cow::Owned(compose_beyond_ascii(text)) }
}

#[inline(never)]
fn compose_beyond_ascii(text: &str) -> String {
    text.nfc().collect()
}

#[inline(never)]
fn normalize_beyond_ascii(text: &str) -> Cow<'_, str> {
    if is_nfc_stream_safe(text) && !text.contains(is_beyond_16_bits) {
        return Cow::Borrowed(text);
    }
    // Nothing combines with, or moves past, a character that OpenTofu does not know.
    let mut normal = String::with_capacity(text.len());
    for run in text.split_inclusive(is_unassigned) {
        let known = run.strip_suffix(is_unassigned).unwrap_or(run);
        // Like Go, `stream_safe` breaks up a run of more than 30 marks with U+034F.
        normal.extend(composed_by_low_bits(known.chars().stream_safe().nfc()));
        normal.push_str(&run[known.len()..]);
    }
    Cow::Owned(normal)
}

fn is_beyond_16_bits(character: char) -> bool {
    character > '\u{ffff}'
}

/// Go looks up a pair to compose by the low 16 bits of each character, so U+10041 and an acute accent become `Á`.
fn composed_by_low_bits(normal: impl Iterator<Item = char>) -> Vec<char> {
    let mut composed: Vec<char> = Vec::new();
    let (mut starter, mut last_class) = (None::<usize>, 0);
    for mark in normal {
        let class = canonical_combining_class(mark);
        // Hangul is composed by rule, with no lookup.
        let is_hangul = ('\u{1100}'..='\u{11ff}').contains(&mark);
        let reachable = starter.filter(|&at| !is_hangul && (at + 1 == composed.len() || last_class < class));
        let in_plane_of_mark = |base: char| char::from_u32(base as u32 & 0xffff | mark as u32 & !0xffff);
        let pair = reachable.and_then(|at| Some((at, compose(in_plane_of_mark(composed[at])?, mark)?)));
        if let Some((at, both)) = pair.filter(|&(_, both)| !is_unassigned(both)) {
            composed[at] = both;
            continue;
        }
        if class == 0 {
            starter = Some(composed.len());
        }
        last_class = class;
        composed.push(mark);
    }
    composed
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
