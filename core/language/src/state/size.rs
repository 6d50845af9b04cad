//! Refuses a JSON file of data before it is parsed, if its tree would be too deep or too large.

use crate::diagnostic::Diagnostic;
use crate::limits::{JSON_VALUES, VALUE_DEPTH};
use crate::source::{Source, Span};

/// A type takes two levels of JSON for each of its own, and lies a few levels into the file.
const DEPTH: usize = 2 * VALUE_DEPTH + 16;
/// How many values an object counts as, since even the smallest one takes that much memory.
const OBJECT: usize = 8;

/// Scans the bytes once, without building anything, and fails where they pass a limit.
pub fn check_size(source: &Source) -> Result<(), Diagnostic> {
    check_size_beside(source, 0)
}

/// As [`check_size`], for a text from which values of this many nodes were left out. It counts them generously.
pub(super) fn check_size_beside(source: &Source, nodes: usize) -> Result<(), Diagnostic> {
    let (bytes, mut depth, mut values, mut at) = (&*source.bytes, 0usize, nodes.saturating_mul(OBJECT + 1), 0);
    loop {
        let Some(byte) = bytes.get(at) else { return Ok(()) };
        match byte {
            b'"' => at = end_of_string(bytes, at + 1),
            b'[' => (depth, values) = (depth + 1, values + 1),
            b'{' => (depth, values) = (depth + 1, values + OBJECT),
            b',' => values += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > DEPTH || values > JSON_VALUES {
            break;
        }
        at += 1;
    }
    let what = match depth > DEPTH {
        true => format!("values nested {VALUE_DEPTH} levels deep"),
        false => {
            format!("{} million values in a JSON file, where an object counts as {OBJECT}", JSON_VALUES / 1_000_000)
        }
    };
    Err(Diagnostic::limit(Span::new(source.id, at, at + 1), &what))
}

/// The position of the closing quote, or one past the end.
fn end_of_string(bytes: &[u8], mut at: usize) -> usize {
    while let Some(&byte) = bytes.get(at).filter(|byte| **byte != b'"') {
        at += 1 + usize::from(byte == b'\\');
    }
    at
}
