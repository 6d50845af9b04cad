//! Where a printed diff goes: into text, or into lines that the page can colour and fold.

use planpad_language::limits::TEXT_BYTES;
use planpad_language::syntax::is_identifier;
use planpad_language::syntax::source_string;
use serde::Serialize;

use crate::render::diff::Edit;
use crate::render::{Styled, Tone, spaces};

/// One line of a diff's body. A line followed by deeper ones can fold them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct DiffLine {
    pub depth: usize,
    /// `+`, `-`, `~` or nothing.
    #[cfg_attr(feature = "typescript", ts(type = r#""" | "+" | "-" | "~""#))]
    pub symbol: &'static str,
    /// Joined, they give the line after its symbol.
    pub parts: Vec<(PartKind, String)>,
    /// On a line with something to explain: the path to its value, as in `.rules[0].id`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

/// A sink that keeps each line in parts, and tracks the path of the value being printed.
#[derive(Default)]
pub struct Lines {
    pub lines: Vec<DiffLine>,
    path: String,
    /// The length that `path` had before each of its steps.
    lengths: Vec<usize>,
}

/// From a value to one of its members.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Attribute(&'a str),
    Key(&'a str),
    /// `None` for a block that stands alone.
    Position(Option<usize>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum PartKind {
    Name,
    Plain,
    String,
    Number,
    Keyword,
    Unknown,
    Sensitive,
    Arrow,
    Comment,
    ForcesReplacement,
    /// A sentence on a difference that the lines above it do not show.
    Unseen,
}

/// What stands between a line's indentation and its text.
#[derive(Clone, Copy)]
pub enum Margin {
    /// Four columns around a symbol.
    Symbol(Edit),
    /// Two columns, which put a comment's `#` where a symbol would be.
    Remark,
    None,
    /// The line is empty, and not even indented.
    Blank,
}

/// Receives a diff as it is printed. Plain text needs only `start_line` and `part`.
pub trait Sink {
    fn start_line(&mut self, depth: usize, margin: Margin);
    fn part(&mut self, kind: PartKind, text: &str);
    fn enter(&mut self, _step: Step) {}
    fn leave(&mut self) {}
    /// Notes that the present line has something to explain.
    fn offer_why(&mut self) {}
}

/// It takes nothing more once it is past the limit, which [`crate::render::cut`] then says.
impl Sink for Styled {
    fn start_line(&mut self, depth: usize, margin: Margin) {
        if self.len() > TEXT_BYTES {
            return;
        }
        self.push('\n');
        match margin {
            Margin::Symbol(Edit::Keep) => spaces(4 * depth + 4, self),
            Margin::Symbol(edit) => {
                spaces(4 * depth + 2, self);
                self.symbol(symbol(edit));
                self.push(' ');
            }
            Margin::Remark => spaces(4 * depth + 2, self),
            Margin::None => spaces(4 * depth, self),
            Margin::Blank => {}
        }
    }

    fn part(&mut self, kind: PartKind, text: &str) {
        match kind {
            _ if self.len() > TEXT_BYTES => {}
            PartKind::ForcesReplacement => self.toned(Tone::Bad, text),
            PartKind::Comment => self.toned(Tone::Aside, text),
            _ => self.push_str(text),
        }
    }
}

/// Text that comes before the first line is dropped.
impl Sink for Lines {
    fn start_line(&mut self, depth: usize, margin: Margin) {
        let symbol = if let Margin::Symbol(edit) = margin { symbol(edit) } else { "" };
        self.lines.push(DiffLine { depth, symbol, parts: Vec::new(), path: None });
    }

    fn part(&mut self, kind: PartKind, text: &str) {
        let Some(line) = self.lines.last_mut().filter(|_| !text.is_empty()) else { return };
        match line.parts.last_mut() {
            Some((last, joined)) if *last == kind => joined.push_str(text),
            _ => line.parts.push((kind, text.to_owned())),
        }
    }

    fn enter(&mut self, step: Step) {
        self.lengths.push(self.path.len());
        step.write(&mut self.path);
    }

    fn leave(&mut self) {
        self.path.truncate(self.lengths.pop().unwrap_or(0));
    }

    fn offer_why(&mut self) {
        if let Some(line) = self.lines.last_mut() {
            line.path = Some(self.path.clone());
        }
    }
}

impl Step<'_> {
    /// Appends the step in a form that reads back as an expression.
    pub fn write(self, out: &mut String) {
        match self {
            Step::Attribute(name) if is_identifier(name) => out.extend([".", name]),
            Step::Attribute(key) | Step::Key(key) => out.extend(["[", &source_string(key), "]"]),
            Step::Position(Some(at)) => out.extend(["[", &at.to_string(), "]"]),
            Step::Position(None) => {}
        }
    }
}

fn symbol(edit: Edit) -> &'static str {
    match edit {
        Edit::Keep => "",
        Edit::Add => "+",
        Edit::Remove => "-",
        Edit::Change => "~",
    }
}
