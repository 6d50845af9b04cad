//! The files of one run, and places in them.
//!
//! Invariant: a [`Span`] counts bytes of the file exactly as given, BOM and carriage returns included.

mod encounters;
mod files;
mod ids;
mod kind;
mod readings;
mod root;
mod usage;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

pub use encounters::Encounters;
pub use files::{Disk, Files, Gaps, is_beside};
pub use ids::FileIds;
pub use kind::FileKind;
pub(crate) use readings::Readings;
pub use root::{OUTSIDE, RootFolder};
use serde::Serialize;
use unicode_segmentation::UnicodeSegmentation;
pub use usage::Usage;

use crate::dialect::{Dialect, Switch};

/// A file's bytes, which need not be UTF-8.
pub type Bytes = Rc<[u8]>;

/// Tells a file from the others in [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

/// A range of bytes in one file. `end` is exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// `start` and `end` are byte offsets.
    pub fn new(file: FileId, start: usize, end: usize) -> Span {
        Span { file, start: start as u32, end: end as u32 }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.end), ..self }
    }

    /// Whether `other` lies wholly inside this span, in the same file.
    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }
}

/// A span as people and editors count.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Range {
    /// A path in the workspace, or a name in angle brackets such as `<console-input>`.
    pub filename: Rc<str>,
    pub start: Position,
    pub end: Position,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Position {
    /// From 1.
    pub line: u32,
    /// From 1, in grapheme clusters, as OpenTofu counts.
    pub column: u32,
    pub byte: u32,
    /// The offset in a JavaScript string of the file.
    pub utf16: u32,
}

/// The workspace's files, and texts met during the run such as a console line or a `-var` value.
pub struct Sources {
    by_path: RefCell<BTreeMap<Rc<str>, FileId>>,
    /// In the order of their ids.
    files: RefCell<Vec<Rc<Source>>>,
    pub gaps: Gaps,
    pub usage: Usage,
    /// The folder that the paths start from.
    pub root: RootFolder,
    /// The dialect in which they are read, and in which diagnostics about them are worded.
    pub dialect: Dialect,
    pub encounters: Encounters,
}

/// One file's path and contents, which need not be valid UTF-8.
pub struct Source {
    pub id: FileId,
    pub path: Rc<str>,
    pub bytes: Bytes,
    /// Where each line starts, and places along a long one: generated JSON can be a single line.
    landmarks: OnceCell<Vec<Position>>,
}

impl Sources {
    /// Gives each of `files` an id.
    pub fn new(files: &Files) -> Sources {
        Sources::numbered(files, &mut FileIds::default())
    }

    /// The same, with the ids that the paths had in earlier runs.
    pub fn numbered(files: &Files, ids: &mut FileIds) -> Sources {
        let sources = ids.sources(files);
        Sources {
            by_path: RefCell::new(sources.iter().map(|source| (source.path.clone(), source.id)).collect()),
            files: RefCell::new(sources),
            gaps: files.gaps.clone(),
            usage: files.usage.clone(),
            root: files.root.clone(),
            dialect: Dialect::default(),
            encounters: Encounters::default(),
        }
    }

    /// Whether the dialect has `switch`, asked at a place where the other dialect would answer differently. Compare
    /// cites the rule and the place, so ask only once the configuration is known to touch the difference.
    pub fn meets(&self, switch: Switch, span: impl Into<Option<Span>>) -> bool {
        self.encounters.note(switch, span.into());
        self.dialect.has(switch)
    }

    /// Follows a change of the workspace from `old` to `new`. Spans go on pointing into the text they came from.
    pub fn update(&self, old: &Files, new: &Files) {
        let mut by_path = self.by_path.borrow_mut();
        by_path.retain(|path, _| new.contains_key(&**path));
        for (path, bytes) in new.iter().filter(|(path, bytes)| old.get(*path).is_none_or(|old| !Rc::ptr_eq(old, bytes)))
        {
            let source = self.add(path, bytes.clone());
            by_path.insert(source.path.clone(), source.id);
        }
    }

    /// Registers a text that is no file of the workspace, so that spans can point into it.
    pub fn add(&self, name: &str, bytes: Bytes) -> Rc<Source> {
        let mut files = self.files.borrow_mut();
        let id = FileId(files.last().map_or(0, |last| last.id.0 + 1).max(ids::FIRST_ADDED));
        let source = Source::new(id, name, bytes);
        files.push(source.clone());
        source
    }

    /// The file with this id, which must come from these sources.
    pub fn get(&self, id: FileId) -> Rc<Source> {
        let files = self.files.borrow();
        let source = &files[files.partition_point(|source| source.id < id)];
        debug_assert_eq!(source.id, id, "a span has come from another run");
        source.clone()
    }

    /// The workspace file at a clean path.
    pub fn find(&self, path: &str) -> Option<Rc<Source>> {
        self.peek(path).inspect(|source| self.note_reading(source))
    }

    /// As [`Sources::find`], for a path from the top of the workspace, as an editor has it.
    pub fn find_from_top(&self, path: &str) -> Option<Rc<Source>> {
        self.find(&self.root.inward(path))
    }

    /// Notes that an answer depends on what a file from [`Sources::peek`] holds.
    pub fn note_reading(&self, source: &Source) {
        self.gaps.note_reading(&source.path, Some(&source.bytes));
        self.usage.note_read(&source.path);
    }

    /// As [`Sources::find`], for whoever needs only to know that it exists: its content may not have been read.
    pub fn peek(&self, path: &str) -> Option<Rc<Source>> {
        let found = self.by_path.borrow().get(path).map(|&id| self.get(id));
        if found.is_none() {
            self.gaps.note_looking(path);
        }
        found
    }

    /// The paths of all workspace files at any depth under a clean folder path, in order. The root is `"."`.
    pub fn under(&self, folder: &str) -> Vec<Rc<str>> {
        let prefix = if folder == "." { String::new() } else { [folder, "/"].concat() };
        let from = (std::ops::Bound::Included(prefix.as_str()), std::ops::Bound::Unbounded);
        self.by_path
            .borrow()
            .range::<str, _>(from)
            .map(|(path, _)| path.clone())
            .take_while(|path| path.starts_with(&prefix))
            .collect()
    }

    /// The text under `span`, with invalid UTF-8 replaced. Empty if the span is outside its file.
    pub fn text(&self, span: Span) -> String {
        let source = self.get(span.file);
        String::from_utf8_lossy(source.bytes.get(span.start as usize..span.end as usize).unwrap_or_default())
            .into_owned()
    }

    /// The span as people read it: a file name, with lines and columns.
    pub fn range(&self, span: Span) -> Range {
        let source = self.get(span.file);
        let filename = if self.root.is_top() { source.path.clone() } else { self.root.outward(&source.path).into() };
        Range { filename, start: source.position(span.start), end: source.position(span.end) }
    }

    /// `main.tf:12`, for sentences that name a place.
    pub fn place(&self, span: Span) -> String {
        let source = self.get(span.file);
        format!("{}:{}", self.root.outward(&source.path), source.position(span.start).line)
    }
}

impl Source {
    pub(crate) fn new(id: FileId, path: &str, bytes: Bytes) -> Rc<Source> {
        Rc::new(Source { id, path: path.into(), bytes, landmarks: OnceCell::new() })
    }

    /// Whether its name says that it is in the JSON syntax. A file of any kind, or of none, can be.
    pub fn is_json(&self) -> bool {
        self.path.ends_with(".json")
    }

    /// Whether to read it as JSON when it gives variables. If its name says neither syntax, its content decides.
    pub fn has_json_values(&self) -> bool {
        let is_native = FileKind::of_native(&self.path) == Some(FileKind::Variables);
        self.is_json() || !is_native && self.bytes.trim_ascii_start().starts_with(b"{")
    }

    /// The byte at which the file has had `units` UTF-16 units.
    pub fn byte_at(&self, units: u32) -> usize {
        let mut passed = 0;
        let is_there = |&byte: &u8| {
            let starts_character = byte & 0xc0 != 0x80;
            let is_there = starts_character && passed >= units;
            passed += u32::from(starts_character) + u32::from(byte >= 0xf0);
            is_there
        };
        self.bytes.iter().position(is_there).unwrap_or(self.bytes.len())
    }

    /// The line and column of a byte offset. An offset past the end counts as the end.
    pub fn position(&self, byte: u32) -> Position {
        let byte = byte.min(self.bytes.len() as u32);
        let landmarks = self.landmarks.get_or_init(|| landmarks(&self.bytes));
        let nearest = landmarks[landmarks.partition_point(|landmark| landmark.byte <= byte) - 1];
        nearest.after(&self.bytes[nearest.byte as usize..byte as usize])
    }
}

impl Position {
    /// `text` follows this position on its line.
    fn after(self, text: &[u8]) -> Position {
        let columns = if text.is_ascii() {
            text.len()
        } else {
            String::from_utf8_lossy(text).trim_start_matches('\u{feff}').graphemes(true).count()
        };
        let (byte, utf16) = (self.byte + text.len() as u32, self.utf16 + utf16_length(text));
        Position { line: self.line, column: self.column + columns as u32, byte, utf16 }
    }
}

/// Resolves `.`, `..` and doubled slashes by text alone, as Go's `path.Clean` does.
pub fn clean_path(path: &str) -> String {
    let rooted = path.starts_with('/');
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            ".." if rooted => {}
            _ => parts.push(part),
        }
    }
    match (rooted, parts.is_empty()) {
        (true, _) => format!("/{}", parts.join("/")),
        (false, true) => ".".to_owned(),
        (false, false) => parts.join("/"),
    }
}

/// Whether [`clean_path`] is sure to leave `path` as it is.
pub fn is_clean(path: &str) -> bool {
    path.as_bytes().split(|&byte| byte == b'/').all(|part| !matches!(part, b"" | b"." | b".."))
}

fn landmarks(bytes: &[u8]) -> Vec<Position> {
    const STRIDE: usize = 256;
    let mut at = Position { line: 1, column: 1, byte: 0, utf16: 0 };
    let mut found = vec![at];
    for mut rest in bytes.split_inclusive(|&byte| byte == b'\n') {
        // No grapheme cluster spans two such bytes.
        while let Some(cut) = (STRIDE..rest.len()).find(|&cut| rest[cut - 1].is_ascii_graphic() && rest[cut].is_ascii())
        {
            (at, rest) = (at.after(&rest[..cut]), &rest[cut..]);
            found.push(at);
        }
        if rest.ends_with(b"\n") {
            let (byte, utf16) = (at.byte + rest.len() as u32, at.utf16 + utf16_length(rest));
            at = Position { line: at.line + 1, column: 1, byte, utf16 };
            found.push(at);
        }
    }
    found
}

fn utf16_length(bytes: &[u8]) -> u32 {
    if bytes.is_ascii() { bytes.len() as u32 } else { String::from_utf8_lossy(bytes).encode_utf16().count() as u32 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sources(files: &[(&str, &str)]) -> Sources {
        Sources::new(&files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().into())).collect())
    }

    #[test]
    fn a_position_counts_graphemes_bytes_and_utf16_units() {
        let position = sources(&[("a", "é\r\n😀e\u{301}x")]).find("a").unwrap().position(11);
        assert_eq!((position.line, position.column, position.byte, position.utf16), (2, 3, 11, 7));
    }

    /// Counting each from the start of the line would go over 50 GB.
    #[test]
    fn positions_along_one_long_line_are_exact() {
        let source = sources(&[("a", &format!("\n{}\nz", "ab😀e\u{301}c".repeat(100_000)))]).find("a").unwrap();
        for n in 0..=100_000 {
            let position = source.position(1 + 10 * n);
            assert_eq!((position.line, position.column, position.utf16), (2, 1 + 5 * n, 1 + 7 * n));
        }
        let last = source.position(1_000_003);
        assert_eq!((last.line, last.column, last.utf16), (3, 2, 700_003));
    }

    #[test]
    fn a_folder_does_not_hold_its_namesakes() {
        let sources = sources(&[("m.tf", ""), ("m/a.tf", ""), ("m/n/b.tf", ""), ("m2/c.tf", "")]);
        assert_eq!(sources.under("m"), ["m/a.tf".into(), "m/n/b.tf".into()]);
    }

    #[test]
    fn paths_are_cleaned_by_text() {
        let cleaned = ["", "./a//b/../c/", "a/../..", "/../a"].map(clean_path);
        assert_eq!(cleaned, [".", "a/c", "..", "/a"]);
    }
}
