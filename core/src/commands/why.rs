//! `why`.

use super::Run;
use crate::diagnostic::Diagnostic;

pub fn why(_: &mut Run, _: &[String]) -> Result<(), Diagnostic> {
    Err(Diagnostic::error(None, "`why` is not available"))
}
