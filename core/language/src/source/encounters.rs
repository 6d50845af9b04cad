//! The places where a run's answer has depended on the dialect. A comparison of the two cites them.

use std::cell::{Cell, RefCell};

use super::Span;
use crate::dialect::Switch;

/// Each switch that has mattered, with its place if it has one.
#[derive(Debug, Default)]
pub struct Encounters(RefCell<Vec<(Switch, Option<Span>)>>, Cell<usize>);

impl Encounters {
    /// More would only repeat a rule that has been cited, and a block with many instances meets a rule in each.
    const MOST: usize = 200;

    /// Keeps a place, unless it is known already.
    pub fn note(&self, switch: Switch, span: Option<Span>) {
        self.1.set(self.1.get() + 1);
        let mut noted = self.0.borrow_mut();
        if noted.len() < Encounters::MOST && !noted.contains(&(switch, span)) {
            noted.push((switch, span));
        }
    }

    /// How often any switch has mattered, repeats included.
    pub fn times(&self) -> usize {
        self.1.get()
    }

    /// In the order in which they were met.
    pub fn list(&self) -> Vec<(Switch, Option<Span>)> {
        self.0.borrow().clone()
    }
}
