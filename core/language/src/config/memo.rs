//! Lets later stages keep what they have worked out about a module or a plan, for as long as that is kept.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

/// At most one result of each type.
#[derive(Default)]
pub struct Memo(RefCell<Vec<Rc<dyn Any>>>);

impl Memo {
    /// The kept result of this type if it `is_current`, or else a fresh one, which is kept in its place.
    pub fn get<T: Any>(&self, is_current: impl FnOnce(&T) -> bool, fresh: impl FnOnce() -> T) -> Rc<T> {
        let kept = self.0.borrow().iter().find_map(|kept| kept.clone().downcast::<T>().ok());
        kept.filter(|kept| is_current(kept)).unwrap_or_else(|| {
            let fresh = Rc::new(fresh());
            let mut all = self.0.borrow_mut();
            all.retain(|kept| !kept.is::<T>());
            all.push(fresh.clone());
            fresh
        })
    }
}

/// A module is copied only to be changed, so the copy starts with nothing.
impl Clone for Memo {
    fn clone(&self) -> Memo {
        Memo::default()
    }
}
