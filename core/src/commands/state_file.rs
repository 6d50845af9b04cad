//! Finds, reads and writes a command's state file.
//!
//! Invariant: a damaged file is never overwritten, so a command writes only where it has read.

use planpad_language::cloud::{CLOUD_FILE, Cloud};
use planpad_language::config::local_state_location;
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
        let dialect = self.cx.dialect;
        let Some(source) = self.cx.sources.find(path) else { return Some(State { dialect, ..State::default() }) };
        self.cx.causes.state_file.set(Some(source.id));
        if !self.registry.has_chosen() {
            // A command that needs no configuration still reads the state with the providers that it selects.
            let inputs = self.inputs_among(&[]);
            planpad_language::config::load(&self.cx, self.cache, &**self.registry, &inputs, &mut Vec::new());
        }
        let convert = |provider: &_, type_name: &str, version, stored: &_| {
            self.registry.find(provider)?.convert(type_name, version, stored)
        };
        let schemas = |provider: &_, mode, type_name: &str| self.registry.find(provider)?.schema(mode, type_name);
        let state = self.cache.state.read(&source, (&schemas, &convert), &self.cx.causes, &mut self.diagnostics)?;
        Some(State { dialect, ..state })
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

    /// False, beside an error, if a flag names a file to write that holds something other than a state.
    pub(super) fn can_write_states(&mut self, flags: &Flags) -> bool {
        let destinations = flags.iter().filter(|(name, _)| matches!(*name, "state-out" | "backup" | "backup-out"));
        destinations.map(|(_, path)| clean_path(path)).all(|path| self.read_state_at(&path).is_some())
    }

    /// Writes `state` to where `-state-out` says, or else to where it was read.
    pub(super) fn write_state(&mut self, flags: &Flags, state: State) {
        let out = flags.last("state-out").filter(|path| !path.is_empty());
        let path = out.map_or_else(|| self.state_path(flags), clean_path);
        self.write_state_to(&path, flags, state);
        self.publish_state(&path);
    }

    /// Tells the cloud which file holds what the backend would store, so that other root modules can read it.
    fn publish_state(&mut self, path: &str) -> Option<()> {
        // On a real disk, a local backend's state is at the very path that others name.
        let is_at_its_place = |location: &String| self.request.disk.is_some() && location.starts_with("local:");
        let location = self.state_location.clone().filter(|location| !is_at_its_place(location))?;
        let path = self.request.files.root.outward(path);
        let text = self.wrote.get(CLOUD_FILE).cloned().unwrap_or_else(|| self.request.files.read(CLOUD_FILE).cloned());
        if location == local_state_location(&path) {
            return None;
        }
        let read = text.map(|text| self.cache.cloud(&self.cx.sources.add(CLOUD_FILE, text)));
        let mut cloud = read.unwrap_or_else(|| Ok(Cloud::default())).ok()?;
        if cloud.states.get(&location) != Some(&path) {
            cloud.states.retain(|_, other| *other != path);
            cloud.states.insert(location, path);
            self.wrote.insert(CLOUD_FILE.to_owned(), Some(self.cache.write_cloud(&cloud)));
        }
        Some(())
    }

    /// As [`Run::write_state`], for a command to which `-state-out` means something else.
    pub(super) fn write_state_to(&mut self, path: &str, flags: &Flags, state: State) {
        let variables = flags.iter().filter(|(name, _)| matches!(*name, "var" | "var-file"));
        self.lasting_flags =
            variables.chain([("state", path)]).map(|(name, value)| format!("-{name}={value}")).collect();
        self.write_state_with_backup(path, flags.last("backup"), state);
    }

    /// A backup holds what the written file held, so a new or unchanged file gets none. `-` asks for none.
    pub(super) fn write_state_with_backup(&mut self, path: &str, backup: Option<&str>, state: State) {
        self.write_state_at(path, state);
        let is_replaced = self.wrote.contains_key(path) && self.has_state_at(path);
        let Some(backup) = backup.filter(|backup| is_replaced && !matches!(*backup, "" | "-")) else { return };
        // A state that this command writes wins over a backup of the same name.
        self.wrote.entry(clean_path(backup)).or_insert(self.request.files.read(path).cloned());
    }

    /// Writes `state` with the next serial, unless the file says the same already.
    pub(super) fn write_state_at(&mut self, path: &str, mut state: State) {
        state.dialect = self.cx.dialect;
        let (serial, lineage) = (state.serial, state.lineage.clone());
        if state.lineage.is_empty() {
            let mut world = self.world();
            world.reseed(self.request.seed, path);
            state.lineage = uuid_text(u128::from(world.random()) << 64 | u128::from(world.random()));
        }
        state.serial = state.serial.saturating_add(1);
        let new = self.cache.state.write(&state);
        // Past its serial and its lineage an unchanged file has the same text, which spares writing most states twice.
        let rest = &new[new.iter().position(|byte| *byte == b'[').unwrap_or(new.len())..];
        let old = self.request.files.read(path).filter(|old| old.ends_with(rest));
        if old.is_some_and(|old| **old == *state::write(&State { serial, lineage, ..state }).as_bytes()) {
            return;
        }
        self.wrote.insert(path.to_owned(), Some(new));
        self.written_states.push(path.to_owned());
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
