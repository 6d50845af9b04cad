//! Files that exist where a workspace came from, and that it does not hold.
//!
//! Invariant: an answer that depends on such a file is never given. The error names the file.

use std::collections::BTreeMap;

use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::limits;
use planpad_language::order::Inserted;
use planpad_language::provider::is_mock_file;
use planpad_language::source::RootFolder;
use serde::Deserialize;

use crate::commands::{LEFT_OUT_FILE, Request};

const VERSION: u64 = 1;

/// What [`LEFT_OUT_FILE`] holds.
#[derive(Default, Deserialize)]
pub struct LeftOut {
    version: u64,
    /// A sentence on why, by path. A path that ends in `/` is a folder whose files are not even known by name.
    files: BTreeMap<String, String>,
    /// Those of `files` that start as the output of `providers schema -json` does.
    #[serde(default)]
    schemas: Vec<String>,
}

impl LeftOut {
    /// Makes the request's files aware of what they lack, so that whatever looks there leaves a note.
    pub fn declare(request: &mut Request) -> Result<LeftOut, Diagnostic> {
        let left_out = request.files.get(LEFT_OUT_FILE).map(|bytes| LeftOut::read(bytes)).transpose()?;
        if left_out.is_none() && request.disk.is_none() {
            return Ok(LeftOut::default());
        }
        let root = &request.files.root;
        let left_out = left_out.unwrap_or_default().seen_from(root);
        let mut disk = request.disk.clone().unwrap_or_default();
        // The rest of the workspace lies beside such a root, and is known as well as the root is.
        let depth = if root.is_top() { 0 } else { root.path().split('/').count() };
        disk.listed.extend((1..=depth).map(|levels| (vec![".."; levels].join("/"), true)));
        for path in left_out.files.keys() {
            match path.strip_suffix('/') {
                Some(folder) => drop(disk.listed.insert(folder.to_owned(), false)),
                None => disk.unread.push(path.clone()),
            }
        }
        request.files.declare_gaps(&disk.unread, disk.listed);

        // Providers are declared by files that nothing names, so each of these counts as read by every command.
        let mocks = disk.unread.iter().filter(|path| is_mock_file(path));
        let declaring = mocks.chain(&disk.schemas).chain(&left_out.schemas);
        for path in declaring.filter(|path| !path.starts_with(".terraform/")) {
            request.files.read(path);
        }
        Ok(left_out)
    }

    /// An error for each path that an answer needed.
    pub fn errors(&self, needed: &[String]) -> Vec<Diagnostic> {
        let error = |path: &String| {
            let reason = self.reason(path).unwrap_or_default();
            let detail = format!("The answer depends on `{path}`, which Planpad has not read. {reason}");
            Diagnostic::error(None, Code::FileThatIsNeededWasLeftOut).detail(detail.trim_end())
        };
        needed.iter().take(limits::DIAGNOSTICS).map(error).collect()
    }

    /// With the paths that `root` has for its files.
    fn seen_from(self, root: &RootFolder) -> LeftOut {
        let renamed = |(path, reason): (String, String)| match path.strip_suffix('/') {
            Some(folder) => (root.inward(folder) + "/", reason),
            None => (root.inward(&path), reason),
        };
        let schemas = self.schemas.iter().map(|path| root.inward(path)).collect();
        LeftOut { files: self.files.into_iter().map(renamed).inserted(), schemas, ..self }
    }

    /// The reason for the path itself, or for the nearest folder around it.
    fn reason(&self, path: &str) -> Option<&str> {
        let as_folder = format!("{path}/");
        let mut folders = as_folder.rmatch_indices('/').map(|(slash, _)| &as_folder[..=slash]);
        self.files.get(path).or_else(|| folders.find_map(|folder| self.files.get(folder))).map(String::as_str)
    }

    fn read(bytes: &[u8]) -> Result<LeftOut, Diagnostic> {
        let problem = match serde_json::from_slice::<LeftOut>(bytes) {
            Ok(left_out) if left_out.version == VERSION => return Ok(left_out),
            Ok(left_out) => format!("has version {}, and this Planpad reads version {VERSION}", left_out.version),
            Err(problem) => format!("is damaged: {problem}"),
        };
        Err(Diagnostic::error(None, Code::FailedToReadListOfFilesThatWereLeftOut)
            .detail(format!("`{LEFT_OUT_FILE}` {problem}."))
            .hint("Open the folder again, or delete that file to go on without them."))
    }
}
