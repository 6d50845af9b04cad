//! Decides which files go in, by what commands have done with them.
//!
//! Invariant: nothing is left out as unread that may be part of a configuration which is still being written.

use std::collections::BTreeSet;

use planpad_language::cloud::CLOUD_FILE;
use planpad_language::config::PINS_FILE;
use planpad_language::provider::is_mock_file;
use planpad_language::source::FileKind;

use super::Reason;
use super::story::Engine;
use crate::commands::{CHOICE_FILE, LEFT_OUT_FILE};

/// Whether the file is written in the language: a configuration, a test or a provider's mock.
pub fn is_configuration(path: &str) -> bool {
    matches!(FileKind::of(path), Some(FileKind::Configuration | FileKind::Test | FileKind::Query | FileKind::MockData))
        || is_mock_file(path)
}

/// Whether the user wrote it for the configuration, though nothing may read it yet.
pub fn is_draft(path: &str) -> bool {
    // These get the advice "File is not loaded", which may be the very thing to share.
    let path = path.strip_suffix(".txt").unwrap_or(path).to_lowercase();
    (is_configuration(&path) || path.ends_with(".tftpl")) && !path.split('/').any(|name| name == ".terraform")
}

/// The files that were used, once `engine` has taken every step.
pub struct Used {
    read: BTreeSet<String>,
    named: BTreeSet<String>,
    keeps_drafts: bool,
}

impl Used {
    /// With `keeps_drafts`, configuration files count as used whether or not they were loaded.
    pub fn by(engine: &Engine, keeps_drafts: bool) -> Used {
        let mut read = engine.usage.read();
        read.extend(engine.provider_files.read());
        read.extend([CLOUD_FILE, CHOICE_FILE, LEFT_OUT_FILE].map(str::to_owned));
        Used { read, named: engine.usage.named(), keeps_drafts }
    }

    /// Counts the files of a course as used: the page reads them, though no command does.
    pub fn with_course(mut self, paths: &BTreeSet<String>) -> Used {
        for stem in paths.iter().filter_map(|path| path.strip_suffix(".scenario")) {
            let lesson = format!("{stem}.md");
            if paths.contains(&lesson) {
                let folder = &stem[..stem.rfind('/').map_or(0, |at| at + 1)];
                self.read.extend([lesson, format!("{stem}.scenario"), format!("{folder}course.md")]);
            }
        }
        self
    }

    /// Why the content at `path` should stay out, if it should.
    pub fn objection(&self, path: &str) -> Option<Reason> {
        // No command of the engine reads the pins, but the receiver's download does.
        if self.read.contains(path) || path.ends_with(PINS_FILE) || (self.keeps_drafts && is_draft(path)) {
            return None;
        }
        Some(if self.named.contains(path) { Reason::OnlyNamed } else { Reason::Unread })
    }
}
