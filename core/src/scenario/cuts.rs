//! The pieces that the minimiser can cut out of a file: blocks, arguments, elements and comments, in native syntax or
//! JSON, and the lines of any other text.
//!
//! It reads a [`Sketch`], so broken text has pieces too. The minimiser plays each cut, so a piece that is no unit of
//! the language costs one try and never gives a wrong result.

use std::ops::Range;

use planpad_language::order::Order;
use planpad_language::source::FileKind;
use planpad_language::syntax::sketch::{Kind, Node, Part, Sketch};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::FileVersion;

/// Anything deeper is cut only with what holds it.
const DEEPEST: usize = 32;
/// How many characters of a piece go into its key.
const HEAD_LENGTH: usize = 100;

/// The pieces of a file that have `depth` brackets around them. None of them holds another.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Layer {
    pub file: FileVersion,
    pub depth: usize,
}

/// Some pieces of a layer, by their keys.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Cut {
    pub layer: Layer,
    pub keys: Vec<String>,
}

/// The key of each piece, in order. A piece has the same key in every version of its file.
pub fn pieces(layer: &Layer) -> Vec<String> {
    ranges(layer).into_iter().map(|(key, _)| key).collect()
}

/// The same keys, each with the place of its piece.
pub(super) fn ranges(layer: &Layer) -> Vec<(String, Range<usize>)> {
    groups(layer).into_iter().flatten().map(|piece| (piece.key, piece.range)).collect()
}

/// The text without these pieces. JSON stays JSON.
pub fn cut(Cut { layer, keys }: &Cut) -> String {
    let text = &layer.file.text;
    let keys: FxHashSet<&str> = keys.iter().map(String::as_str).collect();
    let mut ranges: Vec<_> = groups(layer).iter().flat_map(|siblings| ranges_to_cut(text, siblings, &keys)).collect();
    ranges.order_by_key(|range| range.start);

    let (mut kept, mut at) = (String::new(), 0);
    for range in ranges {
        kept += text.get(at..range.start).unwrap_or_default();
        at = at.max(range.end);
    }
    kept + text.get(at..).unwrap_or_default()
}

struct Piece {
    key: String,
    /// With the blank lines before it, and the comma or line break after it.
    range: Range<usize>,
    /// Where its comma is, if it has one.
    comma: Option<usize>,
}

/// The pieces of a layer, with those between the same brackets together.
fn groups(Layer { file, depth }: &Layer) -> Vec<Vec<Piece>> {
    if *depth >= DEEPEST {
        return Vec::new();
    }
    // In JSON a string ends at its quote, whatever template it holds. Hiding the templates moves no offset.
    let is_json = file.path.ends_with(".json") || FileKind::State.matches(&file.path);
    let sketch =
        Sketch::new(if is_json { file.text.replace(['$', '%'], "_").into() } else { file.text.as_str().into() });

    let mut open = vec![(String::new(), &sketch.root)];
    for _ in 0..*depth {
        let mut inner = Vec::new();
        for (piece, part) in open.iter().flat_map(|(key, group)| divide(&sketch, key, group)) {
            inner.extend(part.nodes.iter().filter(|node| is_bracket(node)).map(|node| (piece.key.clone(), node)));
        }
        open = inner;
    }
    let without_parts = |pieces: Vec<(Piece, &Part)>| pieces.into_iter().map(|(piece, _)| piece).collect();
    open.iter().map(|(key, group)| without_parts(divide(&sketch, key, group))).collect()
}

/// The pieces directly inside `group`, which is in the piece with the key `outer`.
fn divide<'s>(sketch: &Sketch, outer: &str, group: &'s Node) -> Vec<(Piece, &'s Part)> {
    let text = &*sketch.text;
    let is_file = std::ptr::eq(group, &sketch.root);
    let inside = group.parts.first().map_or(group.end, |part| part.start);
    // The line break after an opening bracket stays with the bracket.
    let mut start = if is_file { 0 } else { after_blank_line(text, inside).unwrap_or(inside) };
    let mut pieces = Vec::new();
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();

    for (index, part) in group.parts.iter().enumerate() {
        let next = group.parts.get(index + 1);
        let comma = next.map(|_| part.end).filter(|&at| text.as_bytes().get(at) == Some(&b','));
        let end = match next {
            Some(next) if comma.is_some() => {
                after_blank_line(text, next.start).unwrap_or(after_spaces(text, next.start))
            }
            // A block that is never closed takes in the blank lines after it, which belong to the next piece.
            Some(next) => after_blank_line(text, end_of_text(text, start..next.start)).unwrap_or(next.start),
            None if is_file => text.len(),
            // The space before a closing bracket stays with the bracket too.
            None => end_of_text(text, start..part.end),
        };
        // A part with no nodes is a comment or a blank line. A blank line goes with the next piece.
        let written = text.get(start.max(part.start)..comma.unwrap_or(end)).unwrap_or_default().trim();
        if written.is_empty() {
            continue;
        }
        let head: String = head(sketch, part).unwrap_or(written).chars().take(HEAD_LENGTH).collect();
        let earlier = seen.entry(head.clone()).or_default();
        pieces.push((Piece { key: format!("{outer}/{head}#{earlier}"), range: start..end, comma }, part));
        *earlier += 1;
        start = end;
    }
    pieces
}

/// A block's header, an argument's name or the start of an element: what an edit inside the piece leaves alone.
fn head<'s>(sketch: &'s Sketch, part: &Part) -> Option<&'s str> {
    let first = part.nodes.first()?;
    if is_bracket(first) {
        return sketch.text.get(first.start..first.start + 1);
    }
    let is_in_head = |node: &&Node| !is_bracket(node) && !matches!(node.kind, Kind::Equals | Kind::Colon);
    Some(sketch.span_text(&part.nodes[..part.nodes.iter().take_while(is_in_head).count()]))
}

fn ranges_to_cut(text: &str, siblings: &[Piece], keys: &FxHashSet<&str>) -> Vec<Range<usize>> {
    let (gone, kept): (Vec<&Piece>, Vec<&Piece>) = siblings.iter().partition(|piece| keys.contains(&*piece.key));
    let mut ranges: Vec<_> = gone.iter().map(|piece| piece.range.clone()).collect();
    let (Some(first_kept), Some(last_kept), Some(last_gone)) = (kept.first(), kept.last(), gone.last()) else {
        return ranges;
    };

    // JSON allows no comma before a closing bracket, so the new last piece ends as the old one did.
    let lost_its_end = last_gone.range.start > last_kept.range.start && last_gone.comma.is_none();
    if let Some(comma) = last_kept.comma.filter(|_| lost_its_end) {
        let ends_line = |piece: &Piece| text.as_bytes()[..piece.range.end].ends_with(b"\n");
        ranges.push(comma..if ends_line(last_kept) && ends_line(last_gone) { comma + 1 } else { last_kept.range.end });
    }
    // The blank lines above the new first piece no longer separate it from anything.
    if gone[0].range.start < first_kept.range.start {
        let mut end = first_kept.range.start;
        while let Some(next) = after_blank_line(text, end) {
            end = next;
        }
        ranges.push(first_kept.range.start..end);
    }
    ranges
}

fn is_bracket(node: &Node) -> bool {
    matches!(node.kind, Kind::OpenBrace | Kind::OpenBracket | Kind::OpenParenthesis)
}

/// The end of `range` without the white space before it.
fn end_of_text(text: &str, range: Range<usize>) -> usize {
    range.start + text.get(range).unwrap_or_default().trim_end().len()
}

fn after_spaces(text: &str, at: usize) -> usize {
    text.len() - text.get(at..).unwrap_or_default().trim_start_matches([' ', '\t']).len()
}

/// Where the next line starts, if this one has only spaces from `at` on.
fn after_blank_line(text: &str, at: usize) -> Option<usize> {
    let rest = &text[after_spaces(text, at)..];
    let after = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix('\n'))?;
    Some(text.len() - after.len())
}
