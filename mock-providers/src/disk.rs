//! The workspace as a provider sees it: a disk on which it is the folder [`WORKING_DIRECTORY`].
//!
//! Invariant: no path leads out of the workspace. The rest of the disk is pretended, under [`OUTSIDE`].

use std::ops::Bound;

use planpad_language::diagnostic::Code;
use planpad_language::functions::{WORKING_DIRECTORY, absolute};
use planpad_language::provider::Problem;
use planpad_language::source::{Bytes, Files, OUTSIDE, clean_path, is_beside};

/// Why a file cannot be written.
pub enum Obstacle {
    IsFolder,
    /// The path of a file that is where a folder is needed.
    BelowFile(String),
}

/// The key in [`Files`] for a path that a configuration gives. The root is `"."`.
pub fn locate(path: &str) -> String {
    let absolute = absolute(path);
    match absolute.strip_prefix(WORKING_DIRECTORY) {
        Some("") => ".".to_owned(),
        Some(rest) if rest.starts_with('/') => rest[1..].to_owned(),
        _ => clean_path(&format!("{OUTSIDE}{absolute}")),
    }
}

/// As [`locate`], for reading. The workspace can also hold files beside the root module, under paths that start with
/// `..`. What providers write there goes to [`OUTSIDE`], and hides them.
pub fn find(files: &Files, path: &str) -> String {
    let (key, beside) = (locate(path), files.root.shortest(path));
    let is_there = |key: &str| files.contains_key(key) || under(files, key).next().is_some();
    if !is_beside(&clean_path(path)) || files.contains_key(&key) {
        return key;
    }
    files.gaps.note_looking(&beside);
    if is_there(&beside) { beside } else { key }
}

/// The error is a sentence.
pub fn read<'a>(files: &'a Files, path: &str) -> Result<&'a Bytes, String> {
    let key = find(files, path);
    files.read(&key).ok_or_else(|| match () {
        _ if is_folder(files, &key) => format!("`{path}` is a folder, not a file."),
        _ if key.starts_with(OUTSIDE) => format!("`{path}` is outside the workspace, and Planpad sees no other files."),
        _ => format!("There is no file `{path}`."),
    })
}

/// As [`read`], for a file that the user has to supply. `failed` makes a problem of the sentence.
pub fn read_input<'a>(files: &'a Files, path: &str, failed: impl Fn(String) -> Problem) -> Result<&'a Bytes, Problem> {
    read(files, path).map_err(|detail| {
        let is_missing = !is_folder(files, &find(files, path));
        Problem { missing_file: is_missing.then(|| path.into()), ..failed(detail) }
    })
}

/// A file's size in bytes, and 0 where there is no file.
pub fn size(files: &Files, path: &str) -> usize {
    files.get(&find(files, path)).map_or(0, |content| content.len())
}

/// Creates or replaces a file. Fails, as a real disk would, if the path is a folder or lies below a file.
pub fn write(files: &mut Files, path: &str, content: &[u8]) -> Result<(), Obstacle> {
    let key = locate(path);
    if let Some(file) = key.match_indices('/').map(|(at, _)| &key[..at]).find(|folder| files.contains_key(*folder)) {
        return Err(Obstacle::BelowFile(file.to_owned()));
    }
    if key == "." || under(files, &key).next().is_some() || key == OUTSIDE || path.ends_with('/') {
        return Err(Obstacle::IsFolder);
    }
    files.insert(key, content.into());
    Ok(())
}

/// The files at any depth in the folder with this key, by their paths from it. Planpad's own are left out.
pub fn under<'a>(files: &'a Files, key: &str) -> impl Iterator<Item = (&'a str, &'a Bytes)> {
    let prefix = if key == "." { String::new() } else { format!("{key}/") };
    let from = files.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
    from.map_while(move |(path, content)| Some((path.strip_prefix(&prefix)?, content)))
        .filter(|(path, _)| !path.split('/').any(|name| name == ".planpad") && !is_beside(path))
}

/// Whether `key` is the working directory or has files under it. The look is noted in the files' gaps.
pub fn is_folder(files: &Files, key: &str) -> bool {
    files.gaps.note_looking(key);
    key == "." || under(files, key).next().is_some()
}

/// Advice for a file that was written outside the workspace.
pub fn note_on_writing(path: &str, attribute: &str) -> Option<Problem> {
    let key = locate(path);
    key.starts_with(OUTSIDE).then(|| {
        let detail = format!("Planpad has no disk beyond the workspace, so it keeps this file in `{OUTSIDE}`.");
        Problem::advice(Code::FileOutsideWorkspace, detail).at_attribute(attribute)
    })
}

impl Obstacle {
    /// The sentence that tells the user why `path` was not written.
    pub fn explain(&self, path: &str) -> String {
        match self {
            Obstacle::IsFolder => format!("`{path}` cannot be written, as it is a folder."),
            Obstacle::BelowFile(file) => format!("`{path}` cannot be written, as `{file}` is a file and not a folder."),
        }
    }
}
