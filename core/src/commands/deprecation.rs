//! `-deprecation`: hides the warnings on deprecated variables and outputs of all modules, or of remote ones.

use planpad_language::config::Config;
use planpad_language::diagnostic::{Code, Diagnostic};

use super::Run;
use super::flags::Flags;

impl Run<'_> {
    /// Remembers which folders hold remote modules.
    pub(super) fn note_remote_folders(&mut self, config: &Config) {
        let remote = config.modules.iter().filter(|node| node.is_remote);
        self.remote_folders = remote.map(|node| node.module.folder.clone()).collect();
    }

    /// Drops the warnings that `flags` ask not to see.
    pub(super) fn hide_deprecations(&mut self, flags: &Flags) {
        // OpenTofu filters only what it prints for people, and takes a value that it does not know for `module:all`.
        let keeps_local = match flags.last("deprecation").filter(|_| !flags.is_on("json")) {
            Some("module:none") => false,
            Some("module:local") => true,
            _ => return,
        };
        let (sources, remote_folders) = (&self.cx.sources, &self.remote_folders);
        // The first label of such a warning is on the deprecated declaration.
        let is_remote = |warning: &Diagnostic| {
            let declaring_file = warning.labels.first().map(|label| sources.get(label.span.file));
            let folder = declaring_file.as_ref().and_then(|file| file.path.rsplit_once('/'));
            folder.is_some_and(|(folder, _)| remote_folders.contains(folder))
        };
        self.diagnostics.retain(|diagnostic| match diagnostic.code {
            Code::ValueDerivedFromDeprecatedSource | Code::VariableMarkedAsDeprecatedByModuleAuthor => {
                keeps_local && !is_remote(diagnostic)
            }
            _ => true,
        });
    }
}
