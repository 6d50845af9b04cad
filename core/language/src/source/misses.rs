//! The files that a run wanted and did not find, for whoever can supply them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::limits::DIAGNOSTICS;

/// Its clones share one record.
#[derive(Clone, Debug, Default)]
pub struct Misses(Rc<RefCell<BTreeMap<String, String>>>);

impl Misses {
    /// `path` is as the configuration gives it. `error` is the text of the failure, which shows whether it was caught.
    pub fn note(&self, path: &str, error: &str) {
        let mut noted = self.0.borrow_mut();
        if noted.len() < DIAGNOSTICS && !path.is_empty() {
            noted.insert(path.to_owned(), error.to_owned());
        }
    }

    /// Each path with its error.
    pub fn list(&self) -> BTreeMap<String, String> {
        self.0.borrow().clone()
    }
}
