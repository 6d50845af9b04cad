//! What the tools for scenarios need to know about the language: the minimiser, `replay.sh` and the scan for credentials.
//!
//! Invariant: every answer comes from the texts in the question alone, and never from the latest analysis.

pub mod cuts;
pub mod defaults;
pub mod identity;
pub mod related;
pub mod replay;

use std::rc::Rc;

use planpad_language::source::{Files, Source, Sources};
use planpad_language::syntax::{Expr, ExprKind};
use serde::Deserialize;

/// A file as it is at one step of a scenario.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FileVersion {
    pub path: String,
    pub text: String,
}

impl FileVersion {
    fn source(&self) -> Rc<Source> {
        Sources::new(&Files::new()).add(&self.path, self.text.as_bytes().into())
    }
}

/// The text of a string that has nothing in it to evaluate, in either syntax.
fn plain_string(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Literal(value) => value.as_str(),
        ExprKind::JsonString(string) if !string.text.contains("${") && !string.text.contains("%{") => {
            Some(&string.text)
        }
        _ => None,
    }
}
