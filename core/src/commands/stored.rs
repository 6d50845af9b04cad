//! What the commands that read or edit the state by hand have in common.

use super::Run;
use super::flags::{Flags, Grammar};
use crate::address::ResourceInstance;
use crate::diagnostic::Diagnostic;
use crate::state::State;

impl Run<'_> {
    /// An empty file holds no state either.
    pub(super) fn has_state(&self, flags: &Flags) -> bool {
        self.request.files.get(&self.state_path(flags)).is_some_and(|bytes| !bytes.trim_ascii().is_empty())
    }

    /// As [`Run::read_state`], for a command that has no use for an absent one.
    pub(super) fn existing_state(&mut self, flags: &Flags) -> Result<Option<State>, Diagnostic> {
        if !self.has_state(flags) {
            return Err(Diagnostic::error(None, "No state file was found!")
                .detail(format!("The workspace has no state in `{}`.", self.state_path(flags)))
                .hint("Apply first, or name another file with `-state`."));
        }
        Ok(self.read_state(flags))
    }

    /// Writes to where `-state-out` says, unless a damaged state is there. False then.
    pub(super) fn write_state_out(&mut self, flags: &Flags, state: State) -> Result<bool, Diagnostic> {
        let elsewhere = flags.last("state-out").map(state_at).transpose()?;
        if elsewhere.as_ref().is_some_and(|flags| self.read_state(flags).is_none()) {
            return Ok(false);
        }
        self.write_state(elsewhere.as_ref().unwrap_or(flags), state);
        Ok(true)
    }

    /// One instance of a resource, given on the command line.
    pub(super) fn instance(&self, text: &str) -> Result<ResourceInstance, Diagnostic> {
        self.address(text)?.instance().ok_or_else(|| {
            Diagnostic::error(None, "Invalid address")
                .detail(format!("`{text}` is a module, and this needs one instance of a resource."))
        })
    }
}

/// Flags that make the file at `path` the state.
pub fn state_at(path: &str) -> Result<Flags, Diagnostic> {
    Flags::parse(&[format!("-state={path}")], &Grammar { switches: "", options: "state" })
}

/// What follows the flags, which must be just what `usage` names.
pub fn operands<'f, const N: usize>(
    flags: &'f Flags,
    summary: &'static str,
    usage: &str,
) -> Result<&'f [String; N], Diagnostic> {
    let refusal =
        |_| Diagnostic::error(None, summary).detail(format!("Write `{usage}`, with any flags before the rest."));
    flags.rest.as_slice().try_into().map_err(refusal)
}
