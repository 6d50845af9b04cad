//! A workspace's files, and the parts of a real folder that it was made without.
//!
//! Invariant: whatever looks at such a part leaves a note. An answer with any note is void: the command line asks
//! again once it has read those parts, and anyone else gets an error.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, btree_map};
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use serde::Deserialize;

use super::{Bytes, RootFolder, Usage};
use crate::order::Inserted;

/// A workspace: paths with `/` between folders and no leading `./`, and their content.
#[derive(Clone, Debug, Default)]
pub struct Files {
    contents: BTreeMap<String, Bytes>,
    /// Shared by every copy of the workspace that a run makes.
    pub gaps: Gaps,
    /// Shared in the same way.
    pub usage: Usage,
    /// The folder of the workspace that the paths start from.
    pub root: RootFolder,
}

/// What the command line says of the real folder that a request's files come from.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Disk {
    /// Files that exist, and are not among the request's.
    pub unread: Vec<String>,
    /// Those of `unread` that start as the output of `providers schema -json` does.
    pub schemas: Vec<String>,
    /// Whether all files at and below a path are known by name. The nearest entry above a path decides.
    pub listed: BTreeMap<String, bool>,
    /// A real state whose objects the cloud file may never have heard of.
    pub unseen_state: Option<String>,
    /// Asks for a description of the project, in place of a command. The arguments are then `-var` and `-var-file` flags.
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub describe: bool,
    /// Asks for the parts of the text that a terminal colours.
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub colour: bool,
}

/// What a workspace lacks of the folder that it was read from. By default it lacks nothing.
#[derive(Clone, Debug, Default)]
pub struct Gaps(Option<Rc<Missing>>);

#[derive(Debug)]
struct Missing {
    /// The content of each unread file is this very allocation, so a file that is written over stops being unread.
    stand_in: Bytes,
    /// Whether the files at and below a path have been listed. The nearest entry above a path decides.
    listed: BTreeMap<String, bool>,
    needed: RefCell<BTreeSet<String>>,
}

impl Files {
    /// An empty workspace.
    pub fn new() -> Files {
        Files::default()
    }

    /// Adds the names of `unread` files. Paths beside the folder count as not listed unless `listed` says so.
    pub fn declare_gaps(&mut self, unread: &[String], listed: BTreeMap<String, bool>) {
        let stand_in = Bytes::from([]);
        for path in unread {
            self.contents.entry(path.clone()).or_insert_with(|| stand_in.clone());
        }
        self.gaps = Gaps(Some(Rc::new(Missing { stand_in, listed, needed: RefCell::default() })));
    }

    /// The content at `path`, for whoever is going to use it.
    pub fn read(&self, path: &str) -> Option<&Bytes> {
        let content = self.contents.get(path);
        self.gaps.note_reading(path, content);
        self.usage.note_read(path);
        content
    }
}

impl Gaps {
    /// Whether `content` only stands for a file that was not read.
    pub fn is_stand_in(&self, content: &Bytes) -> bool {
        self.0.as_ref().is_some_and(|missing| Rc::ptr_eq(&missing.stand_in, content))
    }

    /// Notes that an answer depends on what `path` holds. `content` is what the workspace has there.
    pub fn note_reading(&self, path: &str, content: Option<&Bytes>) {
        match content {
            Some(content) if self.is_stand_in(content) => self.need(path),
            Some(_) => {}
            None => self.note_looking(path),
        }
    }

    /// Notes that an answer depends on whether anything is at `path`.
    pub fn note_looking(&self, path: &str) {
        if self.0.as_ref().is_some_and(|missing| !missing.is_listed(path)) {
            self.need(path);
        }
    }

    /// Notes that an answer depends on which files are in `folder`, and in those folders below it that `matters`
    /// picks by their paths from it.
    pub fn note_listing(&self, folder: &str, mut matters: impl FnMut(&str) -> bool) {
        let Some(missing) = &self.0 else { return };
        self.note_looking(folder);
        let prefix = if folder == "." { String::new() } else { format!("{folder}/") };
        let unlisted = missing.listed.iter().filter(|(_, is_listed)| !**is_listed);
        for (path, _) in unlisted {
            if path.strip_prefix(&prefix).is_some_and(|below| !is_beside(below) && matters(below)) {
                self.need(path);
            }
        }
    }

    /// The files to read and the folders to list before the answer can be trusted.
    pub fn needed(&self) -> Vec<String> {
        self.0.iter().flat_map(|missing| missing.needed.borrow().clone()).collect()
    }

    fn need(&self, path: &str) {
        if let Some(missing) = &self.0 {
            missing.needed.borrow_mut().insert(path.to_owned());
        }
    }
}

impl Missing {
    fn is_listed(&self, mut path: &str) -> bool {
        loop {
            if let Some(&is_listed) = self.listed.get(path) {
                return is_listed;
            }
            match path.rsplit_once('/') {
                // `../..` is not below `..`.
                Some((above, name)) if name != ".." => path = above,
                _ => return !is_beside(path),
            }
        }
    }
}

/// Whether a clean path leads out of the folder that it starts from.
pub fn is_beside(path: &str) -> bool {
    path.split('/').next() == Some("..")
}

impl Deref for Files {
    type Target = BTreeMap<String, Bytes>;

    fn deref(&self) -> &Self::Target {
        &self.contents
    }
}

impl DerefMut for Files {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.contents
    }
}

impl PartialEq for Files {
    fn eq(&self, other: &Files) -> bool {
        self.contents == other.contents
    }
}

impl From<BTreeMap<String, Bytes>> for Files {
    fn from(contents: BTreeMap<String, Bytes>) -> Files {
        Files { contents, ..Files::default() }
    }
}

impl FromIterator<(String, Bytes)> for Files {
    fn from_iter<I: IntoIterator<Item = (String, Bytes)>>(files: I) -> Files {
        files.into_iter().inserted::<BTreeMap<_, _>>().into()
    }
}

impl IntoIterator for Files {
    type Item = (String, Bytes);
    type IntoIter = btree_map::IntoIter<String, Bytes>;

    fn into_iter(self) -> Self::IntoIter {
        self.contents.into_iter()
    }
}

impl<'a> IntoIterator for &'a Files {
    type Item = (&'a String, &'a Bytes);
    type IntoIter = btree_map::Iter<'a, String, Bytes>;

    fn into_iter(self) -> Self::IntoIter {
        self.contents.iter()
    }
}
