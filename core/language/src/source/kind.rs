//! Tells what a file is from the ending of its name. `wasm/js/generated/names.ts` is made from the same table.

/// What the language makes of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Configuration,
    Variables,
    Test,
    /// Terraform's `list` blocks.
    Query,
    /// What the `source` of a test's mock provider holds.
    MockData,
    /// Declares a provider of the user's own.
    Mock,
    State,
}

impl FileKind {
    /// No ending is the end of another, so a name has at most one.
    pub const ENDINGS: [(&str, FileKind); 16] = [
        (".tf", FileKind::Configuration),
        (".tofu", FileKind::Configuration),
        (".tf.json", FileKind::Configuration),
        (".tofu.json", FileKind::Configuration),
        (".tfvars", FileKind::Variables),
        (".tfvars.json", FileKind::Variables),
        (".tftest.hcl", FileKind::Test),
        (".tofutest.hcl", FileKind::Test),
        (".tftest.json", FileKind::Test),
        (".tofutest.json", FileKind::Test),
        (".tfquery.hcl", FileKind::Query),
        (".tfquery.json", FileKind::Query),
        (".tfmock.hcl", FileKind::MockData),
        (".tfmock.json", FileKind::MockData),
        (".mock.hcl", FileKind::Mock),
        (".tfstate", FileKind::State),
    ];

    /// `None` for any other file, such as a template.
    pub fn of(path: &str) -> Option<FileKind> {
        FileKind::with_ending(path).map(|(_, kind)| kind)
    }

    /// As [`FileKind::of`], but `None` also for a file that is written in JSON.
    pub fn of_native(path: &str) -> Option<FileKind> {
        FileKind::of(path).filter(|kind| *kind != FileKind::State && !path.ends_with(".json"))
    }

    /// As [`FileKind::of`], but `None` also for a file whose name does not say that it is written in JSON.
    pub fn of_json(path: &str) -> Option<FileKind> {
        FileKind::of(path).filter(|_| path.ends_with(".json"))
    }

    /// The ending of `path`, if the file is of this kind.
    pub fn ending_of(self, path: &str) -> Option<&'static str> {
        FileKind::with_ending(path).filter(|(_, kind)| *kind == self).map(|(ending, _)| ending)
    }

    /// Whether the file at `path` is of this kind.
    pub fn matches(self, path: &str) -> bool {
        FileKind::of(path) == Some(self)
    }

    /// Whether the name has an ending that Terraform ignores, such as `.tofu`.
    pub fn is_for_opentofu(path: &str) -> bool {
        FileKind::with_ending(path).is_some_and(|(ending, _)| ending.starts_with(".tofu"))
    }

    fn with_ending(path: &str) -> Option<(&'static str, FileKind)> {
        FileKind::ENDINGS.into_iter().find(|(ending, _)| path.ends_with(ending))
    }
}
