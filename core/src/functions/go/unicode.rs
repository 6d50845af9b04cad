//! Unicode as Go sees it: letter case one character at a time, so that `ß` has no capital, grapheme
//! clusters of version 15.0, and named classes.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};
use unicode_segmentation::UnicodeSegmentation;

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

/// Later versions of Unicode join a consonant to the one before it across a virama. This parts them again.
pub fn clusters(text: &str) -> impl Iterator<Item = &str> {
    let is_mark = |character| String::from_iter(['a', character]).graphemes(true).count() == 1;
    text.graphemes(true).flat_map(move |mut rest| {
        std::iter::from_fn(move || {
            let mut pairs = rest.chars().zip(rest.char_indices().skip(1));
            let boundary =
                pairs.find(|&(before, (_, letter))| letter.is_alphabetic() && is_mark(before) && !is_mark(letter));
            let cluster;
            (cluster, rest) = rest.split_at(boundary.map_or(rest.len(), |(_, (at, _))| at));
            (!cluster.is_empty()).then_some(cluster)
        })
    })
}

/// A general category such as `Lu`, or a script such as `Greek`.
pub fn named_class(name: &str) -> Option<ClassUnicode> {
    let name = name.to_ascii_lowercase();
    if name.starts_with("is") || !name.chars().all(|it| it.is_ascii_alphabetic() || " _-".contains(it)) {
        return None;
    }
    // No text holds a surrogate.
    if name == "cs" {
        return Some(ClassUnicode::empty());
    }
    // Go knows no four-letter codes such as `Latn`, and no script whose name has two words.
    let is_code = name.len() == 4 && !"ahom cham kawi lisu miao modi newa thai toto".contains(&name);
    let may_be_script = !is_code && !name.contains('_');
    parse_class(&format!(r"\p{{gc={name}}}"))
        .or_else(|| parse_class(&format!(r"\p{{sc={name}}}")).filter(|_| may_be_script))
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
