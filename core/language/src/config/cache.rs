//! Keeps decoded files, merged folders, the state and the cloud from one run to the next.
//!
//! Invariants: it changes only speed, so what is kept costs a run the fuel that making it did. It holds only
//! what the latest run used, and the state and the cloud before that.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::decode::{self, File};
use super::files;
use super::inputs::ValuesFile;
use super::lock_file::{LOCK_FILE, LockFile};
use super::merge::{self, Folder};
use crate::cloud::{CLOUD_FILE, Cloud};
use crate::diagnostic::Diagnostic;
use crate::dialect::Dialect;
use crate::eval::Context;
use crate::limits::WORK;
use crate::source::{Bytes, FileId, FileIds, Readings, Source};
use crate::state::LastState;

#[derive(Default)]
pub struct Cache {
    /// The dialect in which all of this was read.
    dialect: Dialect,
    pub ids: FileIds,
    pub state: LastState,
    cloud: RefCell<Readings<Cloud>>,
    files: FileCache<File>,
    values: FileCache<ValuesFile>,
    lock_files: FileCache<LockFile>,
    folders: FxHashMap<Rc<str>, Merged>,
    /// The folders asked for in this run, whose diagnostics have been given.
    visited: FxHashMap<Rc<str>, Option<Rc<Folder>>>,
}

/// A folder, and the files that it was made of.
type Merged = (Vec<Rc<File>>, Made<Folder>);

impl Cache {
    pub(super) fn start_run(&mut self, dialect: Dialect) {
        if dialect != self.dialect {
            *self = Cache { dialect, ids: std::mem::take(&mut self.ids), ..Cache::default() };
        }
        self.visited.clear();
    }

    pub(super) fn end_run(&mut self) {
        self.files.sweep();
        self.values.sweep();
        self.lock_files.sweep();
        self.folders.retain(|path, _| self.visited.get(path).is_some_and(Option::is_some));
    }

    /// As [`Cloud::read`].
    pub fn cloud(&self, source: &Source) -> Result<Cloud, Diagnostic> {
        let kept = self.cloud.borrow_mut().take(&source.bytes);
        let cloud = kept.map_or_else(|| Cloud::read(source), Ok)?;
        self.cloud.borrow_mut().keep(&source.bytes, cloud.clone());
        Ok(cloud)
    }

    /// The text of `cloud`, which [`Cache::cloud`] need not parse.
    pub fn write_cloud(&self, cloud: &Cloud) -> Bytes {
        let source = Source::new(FileId(0), CLOUD_FILE, cloud.write().as_bytes().into());
        if Cloud::reads_back(&source) {
            self.cloud.borrow_mut().keep(&source.bytes, cloud.clone());
        }
        source.bytes.clone()
    }

    /// `None` if the workspace has no such folder. Its diagnostics are given the first time in each run.
    pub(super) fn folder(&mut self, cx: &Context, path: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<Rc<Folder>> {
        self.folder_with(cx, path, Vec::new(), diagnostics)
    }

    /// As [`Cache::folder`], with the declarations of the files `more` too.
    pub(super) fn folder_with(
        &mut self,
        cx: &Context,
        path: &str,
        more: Vec<Rc<Source>>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Rc<Folder>> {
        if let Some(folder) = self.visited.get(path) {
            return folder.clone();
        }
        let path: Rc<str> = path.into();
        let folder = files::configuration(&cx.sources, &path, diagnostics)
            .map(|sources| self.merged(cx, &path, &[sources, more].concat(), diagnostics));
        self.visited.insert(path, folder.clone());
        folder
    }

    pub(super) fn values_file(&mut self, cx: &Context, source: &Source) -> Rc<ValuesFile> {
        self.values.get(cx, source, || ValuesFile::parse(cx, source))
    }

    /// Empty if the workspace has none.
    pub(super) fn lock_file(&mut self, cx: &Context) -> Rc<LockFile> {
        let Some(source) = cx.sources.find(LOCK_FILE) else { return Rc::default() };
        self.lock_files.get(cx, &source, || LockFile::read(cx, &source))
    }

    fn merged(
        &mut self,
        cx: &Context,
        path: &Rc<str>,
        sources: &[Rc<Source>],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Rc<Folder> {
        let decoded =
            |source: &Rc<Source>| self.files.get(cx, source, || decode::file(cx, source, files::is_override(source)));
        let files: Vec<Rc<File>> = sources.iter().map(decoded).collect();
        diagnostics.extend(files.iter().flat_map(|file| &file.diagnostics).cloned());
        // The file cache gives the same `Rc` for an unchanged file, so comparing pointers is enough.
        let kept =
            self.folders.get(path).filter(|(kept, _)| kept.iter().map(Rc::as_ptr).eq(files.iter().map(Rc::as_ptr)));
        let made = kept
            .and_then(|(_, made)| made.reuse(cx))
            .unwrap_or_else(|| Made::new(cx, || merge::folder(cx, path, &files)));
        let folder = made.content.clone();
        diagnostics.extend(folder.diagnostics.iter().cloned());
        self.folders.insert(path.clone(), (files, made));
        folder
    }
}

/// A result, and the fuel that it took.
struct Made<T> {
    content: Rc<T>,
    /// `None` if the run's work gave out on the way, which may be another file's doing.
    fuel: Option<u64>,
}

impl<T> Made<T> {
    fn new(cx: &Context, make: impl FnOnce() -> T) -> Made<T> {
        let before = cx.spent();
        let content = Rc::new(make());
        Made { content, fuel: (cx.spent() <= WORK).then(|| cx.spent() - before) }
    }

    /// `None` if the run cannot pay for it. Making it again then runs into the limit, just as with no cache.
    fn reuse(&self, cx: &Context) -> Option<Made<T>> {
        let fuel = self.fuel.filter(|fuel| cx.spent().saturating_add(*fuel) <= WORK)?;
        cx.spend(fuel as usize);
        Some(Made { content: self.content.clone(), fuel: self.fuel })
    }
}

struct FileCache<T>(FxHashMap<Rc<str>, Entry<T>>);

struct Entry<T> {
    /// Spans hold it, so a file that has been given another is read again.
    id: FileId,
    bytes: Bytes,
    made: Made<T>,
    is_used: bool,
}

impl<T> Default for FileCache<T> {
    fn default() -> Self {
        FileCache(FxHashMap::default())
    }
}

impl<T> FileCache<T> {
    fn get(&mut self, cx: &Context, source: &Source, read: impl FnOnce() -> T) -> Rc<T> {
        if let Some(entry) = self.0.get_mut(&source.path)
            && entry.id == source.id
            && (Rc::ptr_eq(&entry.bytes, &source.bytes) || entry.bytes == source.bytes)
            && let Some(made) = entry.made.reuse(cx)
        {
            entry.is_used = true;
            return made.content;
        }
        let made = Made::new(cx, read);
        let content = made.content.clone();
        self.0.insert(source.path.clone(), Entry { id: source.id, bytes: source.bytes.clone(), made, is_used: true });
        content
    }

    fn sweep(&mut self) {
        self.0.retain(|_, entry| std::mem::take(&mut entry.is_used));
    }
}
