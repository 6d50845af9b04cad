//! Keeps decoded files and merged folders from one run to the next.
//!
//! Invariants: it changes only speed. It holds only what the latest run used, and no `CauseId`.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::decode::{self, File};
use super::files;
use super::inputs::ValuesFile;
use super::merge::{self, Folder};
use super::provider_advice;
use crate::diagnostic::Diagnostic;
use crate::eval::Context;
use crate::provider::Registry;
use crate::source::{Bytes, FileId, Source};

#[derive(Default)]
pub struct Cache {
    files: FileCache<File>,
    values: FileCache<ValuesFile>,
    folders: FxHashMap<Rc<str>, Merged>,
    /// The folders asked for in this run, whose diagnostics have been given.
    visited: FxHashMap<Rc<str>, Option<Rc<Folder>>>,
}

/// A folder, and the files that it was made of.
type Merged = (Vec<Rc<File>>, Rc<Folder>);

impl Cache {
    pub(super) fn start_run(&mut self) {
        self.visited.clear();
    }

    pub(super) fn end_run(&mut self) {
        self.files.sweep();
        self.values.sweep();
        self.folders.retain(|path, _| self.visited.get(path).is_some_and(Option::is_some));
    }

    /// `None` if the workspace has no such folder. Its diagnostics are given the first time in each run.
    pub(super) fn folder(
        &mut self,
        cx: &Context,
        registry: &dyn Registry,
        path: &str,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Rc<Folder>> {
        if let Some(folder) = self.visited.get(path) {
            return folder.clone();
        }
        let path: Rc<str> = path.into();
        let folder = files::configuration(&cx.sources, &path, diagnostics).map(|sources| {
            let folder = self.merged(cx, &path, &sources, diagnostics);
            provider_advice::on_versions(&folder.module, registry, diagnostics);
            folder
        });
        self.visited.insert(path, folder.clone());
        folder
    }

    pub(super) fn values_file(&mut self, source: &Source) -> Rc<ValuesFile> {
        self.values.get(source, || (ValuesFile::parse(source), true))
    }

    fn merged(
        &mut self,
        cx: &Context,
        path: &Rc<str>,
        sources: &[Rc<Source>],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Rc<Folder> {
        let decoded = |source: &Rc<Source>| {
            self.files.get(source, || {
                let file = decode::file(cx, source, files::is_override(source));
                let lasts = is_lasting(&file.diagnostics);
                (file, lasts)
            })
        };
        let files: Vec<Rc<File>> = sources.iter().map(decoded).collect();
        diagnostics.extend(files.iter().flat_map(|file| &file.diagnostics).cloned());
        let kept = self.folders.get(path).filter(|(kept, folder)| {
            kept.iter().map(Rc::as_ptr).eq(files.iter().map(Rc::as_ptr)) && is_lasting(&folder.diagnostics)
        });
        let folder = kept.map_or_else(|| Rc::new(merge::folder(cx, path, &files)), |(_, folder)| folder.clone());
        diagnostics.extend(folder.diagnostics.iter().cloned());
        self.folders.insert(path.clone(), (files, folder.clone()));
        folder
    }
}

/// The budget of work belongs to the run, so a refusal may be another file's doing.
fn is_lasting(diagnostics: &[Diagnostic]) -> bool {
    !diagnostics.iter().any(|diagnostic| diagnostic.fatal)
}

struct FileCache<T>(FxHashMap<Rc<str>, Entry<T>>);

struct Entry<T> {
    /// Spans hold it, so a file that has moved in the list is read again.
    id: FileId,
    bytes: Bytes,
    content: Rc<T>,
    is_used: bool,
}

impl<T> Default for FileCache<T> {
    fn default() -> Self {
        FileCache(FxHashMap::default())
    }
}

impl<T> FileCache<T> {
    /// `read` also says whether its result is worth keeping.
    fn get(&mut self, source: &Source, read: impl FnOnce() -> (T, bool)) -> Rc<T> {
        if let Some(entry) = self.0.get_mut(&source.path)
            && entry.id == source.id
            && (Rc::ptr_eq(&entry.bytes, &source.bytes) || entry.bytes == source.bytes)
        {
            entry.is_used = true;
            return entry.content.clone();
        }
        let (content, is_used) = read();
        let content = Rc::new(content);
        let entry = Entry { id: source.id, bytes: source.bytes.clone(), content: content.clone(), is_used };
        self.0.insert(source.path.clone(), entry);
        content
    }

    fn sweep(&mut self) {
        self.0.retain(|_, entry| std::mem::take(&mut entry.is_used));
    }
}
