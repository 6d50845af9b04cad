//! Which files of a workspace a command has used, for whoever wants to leave the others out.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::RootFolder;

/// Its clones share one record. By default nothing is recorded.
#[derive(Clone, Debug, Default)]
pub struct Usage(Option<Rc<RefCell<Record>>>, RootFolder);

#[derive(Debug, Default)]
struct Record {
    read: BTreeSet<String>,
    named: BTreeSet<String>,
}

impl Usage {
    /// One that keeps what it is told.
    pub fn recording() -> Usage {
        Usage(Some(Rc::default()), RootFolder::default())
    }

    /// The same record, for paths that start from `root`. It keeps them as paths from the top of the workspace.
    pub fn seen_from(&self, root: &RootFolder) -> Usage {
        Usage(self.0.clone(), root.clone())
    }

    /// Notes that an answer depends on the content of the file at `path`.
    pub fn note_read(&self, path: &str) {
        if let Some(record) = &self.0 {
            record.borrow_mut().read.insert(self.1.outward(path));
        }
    }

    /// Notes that an answer depends on there being a file at `path`.
    pub fn note_named(&self, path: &str) {
        if let Some(record) = &self.0 {
            record.borrow_mut().named.insert(self.1.outward(path));
        }
    }

    /// The paths given to [`Usage::note_read`].
    pub fn read(&self) -> BTreeSet<String> {
        self.0.iter().flat_map(|record| record.borrow().read.clone()).collect()
    }

    /// The paths given to [`Usage::note_named`].
    pub fn named(&self) -> BTreeSet<String> {
        self.0.iter().flat_map(|record| record.borrow().named.clone()).collect()
    }
}
