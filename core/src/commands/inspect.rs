//! `inspect`.

use super::Run;
use crate::diagnostic::Diagnostic;

pub fn inspect(_: &mut Run, _: &[String]) -> Result<(), Diagnostic> {
    Err(Diagnostic::error(None, "`inspect` is not available"))
}
