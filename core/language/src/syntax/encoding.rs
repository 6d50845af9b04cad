//! Says when a file's encoding is the cause of its error, and offers to convert it.
//!
//! Invariant: no file is ever read in another encoding than UTF-8. Only the user's choice of a fix converts one.

use super::characters::{BYTE_ORDER_MARK, char_at};
use crate::charset::Charset;
use crate::diagnostic::Diagnostic;
use crate::source::{Source, Span};

/// Words the error for a file that is not valid JSON again, if its encoding is why.
pub fn blame_encoding(mut error: Diagnostic, source: &Source) -> Diagnostic {
    if is_utf16(source) {
        return as_utf16(error, source);
    }
    if source.bytes.starts_with(BYTE_ORDER_MARK) {
        let mark = Span::new(source.id, 0, BYTE_ORDER_MARK.len());
        error.span = Some(mark);
        error.hints.clear();
        return error
            .detail("The file starts with an invisible byte order mark, which JSON does not allow.")
            .fix("Remove the byte order mark", vec![(mark, String::new())]);
    }
    let Err(invalid) = str::from_utf8(&source.bytes) else { return error };
    // Without a length, the file was only cut off in the middle of a character.
    let Some(length) = invalid.error_len() else { return error };
    error.span = Some(Span::new(source.id, invalid.valid_up_to(), invalid.valid_up_to() + length));
    with_western_fix(as_not_utf8(error), source)
}

/// Whether the file starts with the byte order mark of UTF-16.
pub(super) fn is_utf16(source: &Source) -> bool {
    matches!(*source.bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

/// Gives `error` the words and the fix for a file in UTF-16.
pub(super) fn as_utf16(mut error: Diagnostic, source: &Source) -> Diagnostic {
    error.span = Some(Span::new(source.id, 0, 0));
    error.hints.clear();
    let worded = error
        .detail("This file is saved as UTF-16, and configuration files must be UTF-8.")
        .hint("Save it again as UTF-8. The `>` of Windows PowerShell writes UTF-16.");
    with_conversion(worded, source, "UTF-16")
}

/// Gives `error` the words for bytes that are not UTF-8.
pub(super) fn as_not_utf8(mut error: Diagnostic) -> Diagnostic {
    error.hints.clear();
    error
        .detail("The bytes here are not UTF-8. The file may be saved as Windows-1252 or Latin-1.")
        .hint("Save it again as UTF-8.")
}

/// Adds the fix to the first error at a byte that is not UTF-8. It holds the whole file, so one copy must do.
pub(super) fn offer_conversion(diagnostics: &mut [Diagnostic], source: &Source) {
    let is_at_bad_byte = |span: Span| {
        let start = span.start as usize;
        start < source.bytes.len() && char_at(&source.bytes, start).is_none()
    };
    if let Some(error) = diagnostics.iter_mut().find(|diagnostic| diagnostic.span.is_some_and(is_at_bad_byte)) {
        *error = with_western_fix(error.clone(), source);
    }
}

fn with_western_fix(error: Diagnostic, source: &Source) -> Diagnostic {
    // Converting would garble the characters that are UTF-8 already.
    let is_mixed = source.bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
    if is_mixed { error } else { with_conversion(error, source, "Windows-1252") }
}

/// There is no fix if the bytes are not valid in that encoding either.
#[inline(never)]
fn with_conversion(error: Diagnostic, source: &Source, encoding: &str) -> Diagnostic {
    let Some(text) = Charset::find(encoding).and_then(|charset| charset.decode(&source.bytes).ok()) else {
        return error;
    };
    let whole = Span::new(source.id, 0, source.bytes.len());
    error.fix(format!("Convert from {encoding} to UTF-8"), vec![(whole, text)])
}
