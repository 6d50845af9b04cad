//! A diagnostic as `validate -json` and the stream give it: with OpenTofu's fields, and no others.

use std::rc::Rc;

use planpad_language::limits::FILE_BYTES;
use planpad_language::source::{FileKind, Position, Range, Sources};
use planpad_language::syntax::sketch::{Kind, Sketch};
use planpad_language::value::quote;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::view::Shown;

/// The whole lines that a diagnostic points into.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Snippet {
    /// The header of the top-level block around it.
    pub context: Option<String>,
    pub code: String,
    pub start_line: u32,
    /// In bytes of `code`.
    pub highlight_start_offset: usize,
    pub highlight_end_offset: usize,
}

/// A file that snippets are cut from.
pub struct Quotable {
    text: Rc<str>,
    /// `None` for a file that has no blocks to name.
    sketch: Option<Sketch>,
}

/// Describes diagnostics, reading each file that they point into once.
pub struct Describer<'s> {
    sources: &'s Sources,
    files: FxHashMap<Rc<str>, Option<Quotable>>,
}

/// One diagnostic, ready to be written as JSON.
#[derive(Serialize)]
pub struct Entry<'a> {
    severity: &'static str,
    summary: &'a str,
    detail: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    address: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<Place<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    snippet: Option<SnippetEntry>,
}

#[derive(Serialize)]
struct SnippetEntry {
    #[serde(flatten)]
    snippet: Snippet,
    /// OpenTofu lists the values of references here. Planpad gives them in labels, which this format lacks.
    values: [(); 0],
}

#[derive(Serialize)]
struct Place<'a> {
    filename: &'a str,
    start: Point,
    end: Point,
}

#[derive(Serialize)]
struct Point {
    line: u32,
    column: u32,
    byte: u32,
}

impl<'s> Describer<'s> {
    /// Snippets are cut from `sources`, and a file is read only when a diagnostic points into it.
    pub fn new(sources: &'s Sources) -> Describer<'s> {
        Describer { sources, files: FxHashMap::default() }
    }

    /// The JSON of `shown`, which has only the severities `error` and `warning`.
    pub fn entry<'a>(&mut self, shown: &'a Shown) -> Entry<'a> {
        let point = |&Position { line, column, byte, .. }: &Position| Point { line, column, byte };
        let range = shown.range.as_ref();
        Entry {
            severity: if is_error(shown) { "error" } else { "warning" },
            summary: &shown.summary,
            detail: &shown.detail,
            address: shown.address.as_deref(),
            range: range.map(|Range { filename, start, end }| Place { filename, start: point(start), end: point(end) }),
            snippet: range.and_then(|range| self.snippet(range)).map(|snippet| SnippetEntry { snippet, values: [] }),
        }
    }

    fn snippet(&mut self, Range { filename, start, end }: &Range) -> Option<Snippet> {
        let open = || Some(Quotable::new(filename, str::from_utf8(&self.sources.peek(filename)?.bytes).ok()?));
        let file = self.files.entry(filename.clone()).or_insert_with(open).as_ref()?;
        file.snippet(start.byte as usize, end.byte as usize)
    }
}

/// Whether it fails its command.
pub fn is_error(shown: &Shown) -> bool {
    shown.severity == "error"
}

impl Quotable {
    /// Only a file in the native syntax that is small enough to parse has its blocks named in snippets.
    pub fn new(path: &str, text: &str) -> Quotable {
        let text: Rc<str> = text.into();
        let has_blocks = FileKind::of_native(path).is_some() && text.len() <= FILE_BYTES;
        Quotable { sketch: has_blocks.then(|| Sketch::new(text.clone())), text }
    }

    /// For the bytes from `start` to `end`. `None` if they are not in the text.
    pub fn snippet(&self, start: usize, end: usize) -> Option<Snippet> {
        let before = self.text.get(..start)?;
        let from = before.rfind('\n').map_or(0, |line_break| line_break + 1);
        // A range that ends with its line break does not reach into the next line.
        let last = end.saturating_sub(1).max(start);
        let line_end = self.text.as_bytes().get(last..)?.iter().position(|byte| *byte == b'\n');
        let to = line_end.map_or(self.text.len(), |length| last + length);
        let code = &self.text[from..to];
        Some(Snippet {
            context: self.block_around(start),
            code: code.strip_suffix('\r').unwrap_or(code).to_owned(),
            start_line: before.matches('\n').count() as u32 + 1,
            highlight_start_offset: start - from,
            highlight_end_offset: end.clamp(start, to) - from,
        })
    }

    fn block_around(&self, offset: usize) -> Option<String> {
        let sketch = self.sketch.as_ref()?;
        let statement = &sketch.root.parts[sketch.root.part_at(offset)?].nodes;
        let [keyword, labels @ .., body] = &statement[..] else { return None };
        // OpenTofu looks one byte back, so a range that starts with a block's own header is not in that block.
        if keyword.kind != Kind::Name || body.kind != Kind::OpenBrace || offset <= keyword.start || offset > body.end {
            return None;
        }
        let labels = labels.iter().map(|label| Some(format!(" {}", quote(sketch.word(label)?.0))));
        Some(sketch.text(keyword).to_owned() + &labels.collect::<Option<String>>()?)
    }
}
