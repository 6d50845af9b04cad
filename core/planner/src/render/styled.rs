//! Text that knows which of its parts a terminal would colour, so that nobody has to find them again by their words.

use std::ops::{Deref, DerefMut};

use serde::Serialize;

/// What a part of a report means. The terminal picks a colour for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Tone {
    Add,
    Remove,
    Change,
    Read,
    Heading,
    Aside,
    Good,
    Bad,
}

/// It derefs to its text, to which anything plain is appended. Text is never taken away, so the offsets stay true.
#[derive(Clone, Debug, Default)]
pub struct Styled {
    pub text: String,
    /// Byte ranges in order, which do not overlap.
    pub tones: Vec<(usize, usize, Tone)>,
}

impl Styled {
    /// Appends `text` in `tone`.
    pub fn toned(&mut self, tone: Tone, text: &str) {
        self.tones.push((self.text.len(), self.text.len() + text.len(), tone));
        self.text.push_str(text);
    }

    /// Appends `other` with its tones.
    pub fn append(&mut self, other: Styled) {
        let shift = self.text.len();
        self.tones.extend(other.tones.iter().map(|&(start, end, tone)| (start + shift, end + shift, tone)));
        self.text.push_str(&other.text);
    }

    /// Appends a symbol of a plan, such as `  +` or `-/+`, with a tone for each sign.
    pub(super) fn symbol(&mut self, symbol: &str) {
        for at in 0..symbol.len() {
            match &symbol[at..=at] {
                "+" => self.toned(Tone::Add, "+"),
                "-" => self.toned(Tone::Remove, "-"),
                "~" => self.toned(Tone::Change, "~"),
                sign @ ("<" | "=") => self.toned(Tone::Read, sign),
                other => self.text.push_str(other),
            }
        }
    }
}

impl From<String> for Styled {
    fn from(text: String) -> Styled {
        Styled { text, tones: Vec::new() }
    }
}

impl Deref for Styled {
    type Target = String;

    fn deref(&self) -> &String {
        &self.text
    }
}

impl DerefMut for Styled {
    fn deref_mut(&mut self) -> &mut String {
        &mut self.text
    }
}
