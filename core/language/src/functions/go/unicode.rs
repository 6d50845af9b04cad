//! Unicode 15.0 as Go sees it: letter case one character at a time, so that `ß` has no capital, grapheme clusters
//! and named classes.

use std::borrow::Cow;

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};
use unicode_segmentation::UnicodeSegmentation;

use crate::value::{is_unassigned, unassigned_ranges};

/// The uppercase form of `letter`, or `letter` itself if no single character is that.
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
    .filter(|&capital| are_assigned(letter, capital))
    .unwrap_or(letter)
}

/// The lowercase form of `letter`, or `letter` itself if it has none.
pub fn lower(letter: char) -> char {
    letter.to_lowercase().next().filter(|&small| are_assigned(letter, small)).unwrap_or(letter)
}

fn are_assigned(a: char, b: char) -> bool {
    !is_unassigned(a) && !is_unassigned(b)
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

/// What `length`, `substr` and `strrev` take for the characters of `text`.
pub fn clusters(text: &str) -> impl Iterator<Item = &str> {
    let known: Cow<str> = if text.is_ascii() { text.into() } else { text.chars().map(stand_in).collect() };
    let lengths: Vec<usize> = known_clusters(&known).map(str::len).collect();
    let mut start = 0;
    lengths.into_iter().map(move |length| {
        start += length;
        &text[start - length..start]
    })
}

/// A character of the same length in UTF-8 that joins its neighbours as `character` did in Unicode 15.0.
fn stand_in(character: char) -> char {
    match character {
        // Pictographs, which follow a zero-width joiner. Most have since lost that status, and a few are also letters.
        '\u{2139}' | '\u{2388}' | '\u{24c2}' | '\u{2605}' | '\u{2607}'..='\u{2612}' => '\u{2764}',
        '\u{2616}'..='\u{2685}' | '\u{2690}'..='\u{2704}' | '\u{270e}'..='\u{2711}' | '\u{2765}'..='\u{2767}' => {
            '\u{2764}'
        }
        '\u{1f000}'..='\u{1f0f5}' | '\u{1f10d}'..='\u{1f10f}' | '\u{1f12f}' | '\u{1f16c}'..='\u{1f171}' => '\u{1f600}',
        '\u{1f17e}' | '\u{1f17f}' | '\u{1f1ad}' | '\u{1f260}'..='\u{1f3f6}' | '\u{1f4fe}' => '\u{1f600}',
        '\u{1f546}'..='\u{1f5f9}' | '\u{1f6c6}'..='\u{1f6f2}' | '\u{1f774}'..='\u{1f77f}' => '\u{1f600}',
        '\u{1f7d5}'..='\u{1f7d9}' | '\u{1f8b0}' | '\u{1f8b1}' | '\u{1fa00}'..='\u{1fa6d}' => '\u{1f600}',
        // A prefix and a combining mark that have since changed class.
        '\u{11a3a}' => '\u{110bd}',
        '\u{1171e}' => '\u{1171f}',
        _ if !is_unassigned(character) => character,
        // These were set aside for control characters and for emoji, and already count as such.
        '\u{2065}' | '\u{fff0}'..='\u{fff8}' | '\u{e0000}'..='\u{e0fff}' => character,
        '\u{1f000}'..='\u{1faff}' | '\u{1fc00}'..='\u{1fffd}' => '\u{1f600}',
        ..='\u{7ff}' => '\u{a7}',
        '\u{800}'..='\u{ffff}' => '\u{e000}',
        _ => '\u{f0000}',
    }
}

/// Later versions of Unicode join a consonant to the one before it across a virama. This parts them again.
fn known_clusters(text: &str) -> impl Iterator<Item = &str> {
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
#[inline(never)]
pub fn named_class(name: &str) -> Option<ClassUnicode> {
    let name = name.to_ascii_lowercase();
    if name.starts_with("is")
        || !name.chars().all(|character| character.is_ascii_alphabetic() || " _-".contains(character))
    {
        return None;
    }
    // No text holds a surrogate.
    if name == "cs" {
        return Some(ClassUnicode::empty());
    }
    // Go knows no four-letter codes such as `Latn`, and no script whose name has two words.
    let is_code = name.len() == 4 && !"ahom cham kawi lisu miao modi newa thai toto".contains(&name);
    let may_be_script = !is_code && !name.contains('_');
    let mut class = parse_class(&format!(r"\p{{gc={name}}}"))
        .or_else(|| parse_class(&format!(r"\p{{sc={name}}}")).filter(|_| may_be_script))?;
    // The last code point is never assigned, so a class that has it is one that takes in unassigned characters.
    match class.ranges().last().is_some_and(|range| range.end() == char::MAX) {
        true => class.union(&unassigned()),
        false => class.difference(&unassigned()),
    }
    // A script with nothing left is newer than OpenTofu.
    (!class.ranges().is_empty()).then_some(class)
}

/// Adds the other cases of each letter in `class`.
#[inline(never)]
pub fn fold_case(class: &mut ClassUnicode) {
    let mut folded = assigned_part(class);
    folded.case_fold_simple();
    class.union(&assigned_part(&folded));
}

fn assigned_part(class: &ClassUnicode) -> ClassUnicode {
    let mut part = class.clone();
    // Each letter of a pattern is a class, and going through the whole table for each would be slow.
    if class.ranges().iter().any(|range| range.len() > 64 || (range.start()..=range.end()).any(is_unassigned)) {
        part.difference(&unassigned());
    }
    part
}

fn unassigned() -> ClassUnicode {
    ClassUnicode::new(unassigned_ranges().map(|(first, last)| ClassUnicodeRange::new(first, last)))
}

fn parse_class(pattern: &str) -> Option<ClassUnicode> {
    match regex_syntax::parse(pattern).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class),
        HirKind::Literal(only) => Some(ClassUnicode::new(
            str::from_utf8(&only.0).ok()?.chars().map(|character| ClassUnicodeRange::new(character, character)),
        )),
        _ => None,
    }
}
