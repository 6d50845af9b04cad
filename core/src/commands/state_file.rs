//! Finds, reads and writes a command's state file.
//!
//! Invariant: a damaged file is never overwritten, so a command writes only where it has read.

use planpad_language::cloud::CLOUD_FILE;
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::functions::uuid_text;
use planpad_language::source::clean_path;
use planpad_language::state::{self, State};

use super::flags::Flags;
use super::{Run, workspace};

impl Run<'_> {
    /// What `-state` names, or else the file of the workspace in use.
    pub(super) fn state_path(&self, flags: &Flags) -> String {
        flags.last("state").map_or_else(|| workspace::state_path(&self.cx.workspace), clean_path)
    }

    /// An empty file holds no state either.
    pub(super) fn has_state_at(&self, path: &str) -> bool {
        self.request.files.read(path).is_some_and(|bytes| !bytes.trim_ascii().is_empty())
    }

    /// `None` if the file is damaged.
    pub(super) fn read_state(&mut self, flags: &Flags) -> Option<State> {
        self.read_state_at(&self.state_path(flags))
    }

    /// `None`, beside an error, if the file is damaged.
    pub(crate) fn read_state_at(&mut self, path: &str) -> Option<State> {
        let Some(source) = self.cx.sources.find(path) else { return Some(State::default()) };
        self.cx.causes.state_file.set(Some(source.id));
        let schemas = |provider: &_, mode, type_name: &str| self.registry.find(provider)?.schema(mode, type_name);
        state::read(&source, &schemas, &self.cx.causes, &mut self.diagnostics)
    }

    /// As [`Run::read_state`], for a command that has no use for an absent one.
    pub(super) fn existing_state(&mut self, flags: &Flags) -> Result<Option<State>, Diagnostic> {
        let path = self.state_path(flags);
        if !self.has_state_at(&path) {
            return Err(Diagnostic::error(None, Code::NoStateFileWasFound)
                .detail(format!("The workspace has no state in `{path}`."))
                .hint("Apply first, or name another file with `-state`."));
        }
        Ok(self.read_state_at(&path))
    }

    /// Writes `state` with the next serial, unless the file says the same already.
    pub(super) fn write_state(&mut self, flags: &Flags, state: State) {
        let lasting = flags.iter().filter(|(name, _)| matches!(*name, "var" | "var-file" | "state"));
        self.lasting_flags = lasting.map(|(name, value)| format!("-{name}={value}")).collect();
        self.write_state_at(&self.state_path(flags), state);
    }

    pub(super) fn write_state_at(&mut self, path: &str, mut state: State) {
        if self.request.files.read(path).is_some_and(|old| **old == *state::write(&state).as_bytes()) {
            return;
        }
        if state.lineage.is_empty() {
            let mut world = self.world();
            world.reseed(self.request.seed, path);
            state.lineage = uuid_text(u128::from(world.random()) << 64 | u128::from(world.random()));
        }
        state.serial = state.serial.saturating_add(1);
        self.write(path, state::write(&state));
        self.written_states.push(path.to_owned());
    }

    /// Writes to where `-state-out` says, unless a damaged state is there. False then.
    pub(super) fn write_state_out(&mut self, flags: &Flags, state: State) -> bool {
        match flags.last("state-out").map(clean_path) {
            None => self.write_state(flags, state),
            Some(path) if self.read_state_at(&path).is_some() => self.write_state_at(&path, state),
            Some(_) => return false,
        }
        true
    }

    /// A cloud that is only taken to match `state` is written out, so that what the state forgets goes on existing.
    pub(super) fn keep_cloud(&mut self, state: &State) -> Result<(), Diagnostic> {
        let mut remote = self.read_remote()?;
        if remote.cloud.objects.is_none() {
            remote.assume(state, &**self.registry);
            if remote.cloud.objects.as_ref().is_some_and(|objects| !objects.is_empty()) {
                self.write(CLOUD_FILE, remote.cloud.write());
            }
        }
        Ok(())
    }
}
