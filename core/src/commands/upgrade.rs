//! `0.12upgrade`.

use super::Run;
use crate::diagnostic::Diagnostic;

pub fn upgrade(_: &mut Run, _: &[String]) -> Result<(), Diagnostic> {
    Err(Diagnostic::error(None, "`0.12upgrade` is not available"))
}
