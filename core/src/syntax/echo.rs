//! Errors that OpenTofu reports only as a consequence of a syntax error elsewhere.
//!
//! They are often the first that it prints, so a command gives them too. An editor can leave them out.
//!
//! Invariant: an echo never comes without the error that caused it.

use std::borrow::Cow;

use crate::diagnostic::Diagnostic;
use crate::source::Span;

const DETAIL: &str = "OpenTofu reports this only because of a syntax error nearby. It goes away when that is mended.";

/// Whether `diagnostic` only follows from another syntax error, which is reported too.
pub fn is_echo(diagnostic: &Diagnostic) -> bool {
    diagnostic.detail == DETAIL
}

pub(super) fn echo(span: Span, summary: impl Into<Cow<'static, str>>) -> Diagnostic {
    Diagnostic::error(span, summary).detail(DETAIL)
}
