//! Writes YAML in blocks, with lines folded after column 80. `yamlencode` puts every string in double quotes, and
//! Kubernetes only those that need them.

use std::fmt::Write;

use super::cursor::is_break;
use super::{Flavour, kubernetes};
use crate::functions::Result;
use crate::functions::support::check_bytes;
use crate::value::{Data, Value};

/// Encodes `value` as one document.
pub(super) fn document(value: &Value, flavour: Flavour) -> Result<String> {
    // Nothing else would show where a document of one bare word ends.
    let is_plain = matches!(value.data(), Data::Null(_) | Data::Bool(_) | Data::Number(_));
    let mut writer = Writer { out: String::new(), column: 0, flavour };
    writer.node(value, Place::Root, 0)?;
    writer.new_line(0)?;
    Ok(writer.out + if is_plain { "...\n" } else { "" })
}

const WIDTH: usize = 80;
const LONGEST_SIMPLE_KEY: usize = 128;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Root,
    /// After `-`, `?` or a `:` that starts its line. A block may start right there.
    Indicator,
    /// After `"key":`.
    Key,
}

struct Writer {
    out: String,
    column: usize,
    flavour: Flavour,
}

impl Writer {
    /// `indent` is that of the block which holds the value.
    fn node(&mut self, value: &Value, place: Place, indent: usize) -> Result<()> {
        let is_block = !value.children().is_empty();
        if place == Place::Indicator || (place == Place::Key && !is_block) {
            self.put(" ");
        }
        let on_its_line = |position: usize| position > 0 || place == Place::Key;
        let inner = if place == Place::Root { 0 } else { indent + 2 };
        match value.data() {
            Data::Null(_) | Data::Unknown(..) => self.put("null"),
            Data::Bool(flag) => self.put(if *flag { "true" } else { "false" }),
            Data::Number(number) if self.flavour == Flavour::Kubernetes => self.put(&kubernetes::number_text(number)),
            Data::Number(number) => self.put(&number.to_string()),
            Data::String(text) if suits_literal(text) => self.literal(text, indent + 2)?,
            Data::String(text) => self.string(text, Some(indent + 2))?,
            Data::Sequence(_) if !is_block => self.put("[]"),
            Data::Mapping(_) if !is_block => self.put("{}"),
            Data::Sequence(sequence) => {
                let inner = if place == Place::Key { indent } else { inner };
                for (position, item) in sequence.items().iter().enumerate() {
                    if on_its_line(position) {
                        self.new_line(inner)?;
                    }
                    self.put("-");
                    self.node(item, Place::Indicator, inner)?;
                }
            }
            Data::Mapping(mapping) => {
                let mut entries: Vec<_> = mapping.iter().collect();
                if self.flavour == Flavour::Kubernetes {
                    kubernetes::put_in_order(&mut entries);
                }
                for (position, (key, item)) in entries.into_iter().enumerate() {
                    if on_its_line(position) {
                        self.new_line(inner)?;
                    }
                    let place = self.key(key, inner)?;
                    self.node(item, place, inner)?;
                }
            }
        }
        Ok(())
    }

    fn key(&mut self, key: &str, indent: usize) -> Result<Place> {
        let is_simple = key.len() <= LONGEST_SIMPLE_KEY && !key.contains(is_break);
        if is_simple {
            self.string(key, None)?;
        } else {
            self.put("?");
            self.node(&Value::string(key), Place::Indicator, indent)?;
            self.new_line(indent)?;
        }
        self.put(":");
        Ok(if is_simple { Place::Key } else { Place::Indicator })
    }

    fn literal(&mut self, text: &str, indent: usize) -> Result<()> {
        let mut ending = text.chars().rev().map(is_break);
        let chomping = match (ending.next(), ending.next()) {
            (Some(true), Some(false)) => "",
            (Some(true), _) => "+",
            _ => "-",
        };
        self.put(if text.starts_with(|first| first == ' ' || is_break(first)) { "|2" } else { "|" });
        self.put(chomping);
        self.new_line(0)?;
        for line in text.split_inclusive(is_break) {
            if !line.starts_with(is_break) {
                self.new_line(indent)?;
            }
            self.put(line);
            if line.ends_with(is_break) {
                self.column = 0;
            }
        }
        Ok(())
    }

    /// With `fold_to`, a space past the width becomes a line break with that indent.
    fn string(&mut self, text: &str, fold_to: Option<usize>) -> Result<()> {
        let needs_escapes = text.contains(|character| !is_printable(character) || is_break(character));
        if self.flavour == Flavour::Language || needs_escapes || kubernetes::is_ambiguous(text) {
            return self.quoted(text, fold_to);
        }
        let quote = if kubernetes::can_be_plain(text) { "" } else { "'" };
        self.put(quote);
        for (at, character) in text.char_indices() {
            let is_inside = at > 0 && at + 1 < text.len();
            let may_fold =
                character == ' ' && is_inside && !text[..at].ends_with(' ') && !text[at + 1..].starts_with(' ');
            match fold_to.filter(|_| may_fold && self.column > WIDTH) {
                Some(indent) => self.new_line(indent)?,
                None if character == '\'' && !quote.is_empty() => self.put("''"),
                None => self.put(character.encode_utf8(&mut [0; 4])),
            }
        }
        self.put(quote);
        Ok(())
    }

    fn quoted(&mut self, text: &str, fold_to: Option<usize>) -> Result<()> {
        const ESCAPED: &str = "\0\x07\x08\t\n\x0b\x0c\r\x1b\"\\\u{85}\u{2028}\u{2029}";
        self.put("\"");
        for (at, character) in text.char_indices() {
            let may_fold = character == ' ' && at > 0 && at + 1 < text.len() && !text[..at].ends_with(' ');
            if let Some(indent) = fold_to.filter(|_| may_fold && self.column > WIDTH) {
                self.new_line(indent)?;
                self.put(if text[at + 1..].starts_with(' ') { "\\" } else { "" });
            } else if is_printable(character) && !is_break(character) && character != '"' && character != '\\' {
                self.put(character.encode_utf8(&mut [0; 4]));
            } else {
                let (mut escape, code) = (String::from('\\'), character as u32);
                // Writing to a string cannot fail.
                let _ = match ESCAPED.chars().zip("0abtnvfre\"\\NLP".chars()).find(|(it, _)| *it == character) {
                    Some((_, letter)) => escape.write_char(letter),
                    None if code <= 0xff => write!(escape, "x{code:02X}"),
                    None if code <= 0xffff => write!(escape, "u{code:04X}"),
                    None => write!(escape, "U{code:08X}"),
                };
                self.put(&escape);
            }
        }
        self.put("\"");
        Ok(())
    }

    /// Ends the line if it has anything on it, and indents.
    fn new_line(&mut self, indent: usize) -> Result<()> {
        if self.column > 0 {
            self.out.push('\n');
        }
        self.out.extend(std::iter::repeat_n(' ', indent));
        self.column = indent;
        check_bytes(self.out.len())
    }

    fn put(&mut self, text: &str) {
        self.out.push_str(text);
        self.column += text.chars().count();
    }
}

/// A block could not show a space at the end of a line, or a character that needs an escape.
fn suits_literal(text: &str) -> bool {
    text.contains('\n') && text.chars().all(is_printable) && !text.split(is_break).any(|line| line.ends_with(' '))
}

/// libyaml's idea of it, which leaves out tabs and emoji.
fn is_printable(character: char) -> bool {
    matches!(character, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && character != '\u{feff}'
}
