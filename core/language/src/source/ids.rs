//! Gives each path the same id from run to run, so that adding a file does not make the caches forget all the others.
//!
//! Invariant: ids are in the order of their paths. Spans are sorted by id, so no result depends on earlier runs.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Bytes, FileId, Files, Source};

/// The ids of a workspace's files are below this one. Texts that are met during a run count up from it.
pub(super) const FIRST_ADDED: u32 = 1 << 31;

/// How many paths are remembered after their files have gone. A trial may lack a file that the next run has again.
const ABSENT_PATHS: usize = 1_000;

#[derive(Default)]
pub struct FileIds {
    /// The ids given out so far. There is room between them for files that come later.
    given: BTreeMap<String, u32>,
    /// The files of the last run, which may have worked out where their lines start.
    last: Vec<Rc<Source>>,
}

impl FileIds {
    /// Each of `files` with its id, in order.
    pub(super) fn sources(&mut self, files: &Files) -> Vec<Rc<Source>> {
        let ids = self.of(files);
        let source = |((path, bytes), id): ((&String, &Bytes), FileId)| {
            let last = self.last.get(self.last.partition_point(|last| last.id < id));
            let same = last.filter(|last| last.id == id && Rc::ptr_eq(&last.bytes, bytes) && *last.path == **path);
            same.cloned().unwrap_or_else(|| Source::new(id, path, bytes.clone()))
        };
        self.last = files.iter().zip(ids).map(source).collect();
        self.last.clone()
    }

    /// The id of each of `files`, in order.
    fn of(&mut self, files: &Files) -> Vec<FileId> {
        if self.given.len() > files.len() + ABSENT_PATHS {
            self.given.retain(|path, _| files.contains_key(path));
        }
        let known = self.given.len();
        for path in files.keys() {
            if !self.given.contains_key(path) {
                self.given.insert(path.clone(), UNNUMBERED);
            }
        }
        if self.given.len() > known && self.number().is_none() {
            self.given.values_mut().for_each(|id| *id = UNNUMBERED);
            self.number();
        }
        files.keys().map(|path| FileId(self.given[path])).collect()
    }

    /// Spreads each run of new paths evenly between its neighbours. `None` if one has no room.
    fn number(&mut self) -> Option<()> {
        let (mut end, mut before, mut waiting) = (FIRST_ADDED, 0, Vec::new());
        for id in self.given.values_mut().chain([&mut end]) {
            if *id == UNNUMBERED {
                waiting.push(id);
                continue;
            }
            let step = Some((*id - before) / (waiting.len() as u32 + 1)).filter(|step| *step > 0)?;
            waiting.drain(..).zip(1..).for_each(|(new, count)| *new = before + step * count);
            before = *id;
        }
        Some(())
    }
}

const UNNUMBERED: u32 = 0;

#[cfg(test)]
mod tests {
    use super::*;

    fn files(paths: &[String]) -> Files {
        paths.iter().map(|path| (path.clone(), b""[..].into())).collect()
    }

    #[test]
    fn a_new_file_moves_no_other() {
        let mut ids = FileIds::default();
        let before = ids.of(&files(&["b".into(), "d".into()]));
        let after = ids.of(&files(&["a", "b", "c", "d", "e"].map(String::from)));
        assert_eq!([after[1], after[3]], before[..]);
        assert!(after.is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn the_order_holds_when_the_room_between_two_ids_runs_out() {
        let (mut ids, mut paths) = (FileIds::default(), vec!["b".to_owned()]);
        for length in 1..100 {
            paths.push("a".repeat(length));
            let found = ids.of(&files(&paths));
            assert!(found.is_sorted_by(|a, b| a < b) && found[length].0 < FIRST_ADDED, "{found:?}");
        }
    }
}
