//! Where a printed diff goes: into text, or into lines that the page can colour and fold.

use serde::Serialize;

use crate::render::diff::Edit;
use crate::render::spaces;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DiffLine {
    pub depth: usize,
    /// `+`, `-`, `~` or nothing.
    pub symbol: &'static str,
    /// Joined, they give the line after its symbol.
    pub parts: Vec<(PartKind, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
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

pub trait Sink {
    fn start_line(&mut self, depth: usize, margin: Margin);
    fn part(&mut self, kind: PartKind, text: &str);
}

impl Sink for String {
    fn start_line(&mut self, depth: usize, margin: Margin) {
        self.push('\n');
        match margin {
            Margin::Symbol(Edit::Keep) => spaces(4 * depth + 4, self),
            Margin::Symbol(edit) => {
                spaces(4 * depth + 2, self);
                self.push_str(symbol(edit));
                self.push(' ');
            }
            Margin::Remark => spaces(4 * depth + 2, self),
            Margin::None => spaces(4 * depth, self),
            Margin::Blank => {}
        }
    }

    fn part(&mut self, _: PartKind, text: &str) {
        self.push_str(text);
    }
}

/// Text that comes before the first line is dropped.
impl Sink for Vec<DiffLine> {
    fn start_line(&mut self, depth: usize, margin: Margin) {
        let symbol = if let Margin::Symbol(edit) = margin { symbol(edit) } else { "" };
        self.push(DiffLine { depth, symbol, parts: Vec::new() });
    }

    fn part(&mut self, kind: PartKind, text: &str) {
        let Some(line) = self.last_mut().filter(|_| !text.is_empty()) else { return };
        match line.parts.last_mut() {
            Some((last, joined)) if *last == kind => joined.push_str(text),
            _ => line.parts.push((kind, text.to_owned())),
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
