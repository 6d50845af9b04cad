//! Letter case one character at a time, so that `ß` has no capital, and Unicode's named classes.

use std::sync::OnceLock;

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

pub fn upper(letter: char) -> char {
    let mut capitals = letter.to_uppercase();
    let shifted = |by| char::from_u32(letter as u32 + by);
    match letter {
        _ if capitals.len() == 1 => capitals.next(),
        // Greek letters with a subscript iota have a one-character capital as well as a long one.
        '\u{1f80}'..='\u{1f87}' | '\u{1f90}'..='\u{1f97}' | '\u{1fa0}'..='\u{1fa7}' => shifted(8),
        '\u{1fb3}' | '\u{1fc3}' | '\u{1ff3}' => shifted(9),
        _ => None,
    }
    .unwrap_or(letter)
}

pub fn lower(letter: char) -> char {
    letter.to_lowercase().next().unwrap_or(letter)
}

/// The form that starts a word, which is not the capital for digraphs and for Georgian.
pub fn title(letter: char) -> char {
    match letter {
        'Ǆ'..='ǆ' => 'ǅ',
        'Ǉ'..='ǉ' => 'ǈ',
        'Ǌ'..='ǌ' => 'ǋ',
        'Ǳ'..='ǳ' => 'ǲ',
        '\u{10d0}'..='\u{10ff}' => letter,
        _ => upper(letter),
    }
}

/// Letters, marks, numbers, punctuation, symbols and the plain space.
pub fn is_printable(character: char) -> bool {
    static HIDDEN: OnceLock<Option<ClassUnicode>> = OnceLock::new();
    if character.is_ascii() {
        return !character.is_ascii_control();
    }
    let hidden = HIDDEN.get_or_init(|| parse_class(r"[\pC\pZ]")).as_ref().map_or(&[][..], ClassUnicode::ranges);
    hidden.get(hidden.partition_point(|range| range.end() < character)).is_none_or(|range| character < range.start())
}

/// A general category such as `Lu`, or a script such as `Greek`.
pub fn named_class(name: &str) -> Option<ClassUnicode> {
    if !name.chars().all(|character| character.is_ascii_alphabetic() || " _-".contains(character)) {
        return None;
    }
    parse_class(&format!(r"\p{{gc={name}}}")).or_else(|| parse_class(&format!(r"\p{{sc={name}}}")))
}

fn parse_class(pattern: &str) -> Option<ClassUnicode> {
    match regex_syntax::parse(pattern).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class),
        HirKind::Literal(only) => {
            Some(ClassUnicode::new(str::from_utf8(&only.0).ok()?.chars().map(|it| ClassUnicodeRange::new(it, it))))
        }
        _ => None,
    }
}
