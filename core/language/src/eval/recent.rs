//! Remembers the last results of costly work at each place, for when the very same collections come there again.
//!
//! [`super::shared`] goes by what an expression reads. This goes by the values themselves, so it also helps where one
//! big map is passed to each instance of a module, or to each rendering of a template.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Context;
use super::shared::LEAST_FUEL;
use crate::limits::cost;
use crate::source::Span;
use crate::value::Value;

/// Work on smaller values is quicker to do again than to look up.
const LEAST_NODES: u32 = 32;
/// For each job, since a few collections may take turns there.
const RESULTS_KEPT: usize = 16;

/// A place in the text, and which of the kinds of work there is meant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Job(pub(super) Span, pub(super) usize);

#[derive(Default)]
pub(super) struct Recent(RefCell<FxHashMap<Job, Vec<Done>>>);

struct Done {
    inputs: Vec<Value>,
    result: Value,
    fuel: u64,
}

impl Job {
    /// `worker` is what decides the result besides the inputs, such as a function or a variable's declaration.
    pub fn new<T>(span: Span, worker: &T) -> Job {
        Job(span, std::ptr::from_ref(worker).addr())
    }
}

impl Recent {
    /// Forgets everything.
    pub fn clear(&self) {
        self.0.borrow_mut().clear();
    }
}

impl Context {
    /// What `work` gives, unless `job` has lately had these very `inputs`. It must depend on nothing else.
    pub fn once<E>(&self, job: Job, inputs: &[Value], work: impl FnOnce() -> Result<Value, E>) -> Result<Value, E> {
        if !inputs.iter().any(is_big) {
            return work();
        }
        if let Some(result) = self.last_result(job, inputs) {
            self.note_contact();
            return Ok(result);
        }
        let spent = self.spent();
        let result = work()?;
        let fuel = self.spent().saturating_sub(spent);
        if fuel >= LEAST_FUEL {
            self.note_contact();
            let mut recent = self.recent.0.borrow_mut();
            let results = recent.entry(job).or_default();
            results.truncate(RESULTS_KEPT - 1);
            results.insert(0, Done { inputs: inputs.to_vec(), result: result.clone(), fuel });
        }
        Ok(result)
    }

    fn last_result(&self, job: Job, inputs: &[Value]) -> Option<Value> {
        let recent = self.recent.0.borrow();
        // By identity and not by content, since comparing big values would cost what this is meant to save.
        let is_repeat = |done: &&Done| {
            done.inputs.len() == inputs.len() && done.inputs.iter().zip(inputs).all(|(a, b)| a.is_copy_of(b))
        };
        let done = recent.get(&job)?.iter().find(is_repeat)?;
        self.spend(cost::of_reusing(done.fuel));
        Some(done.result.clone())
    }
}

/// Whether work on this value is worth remembering.
pub(super) fn is_big(value: &Value) -> bool {
    !value.children().is_empty() && value.summary().nodes >= LEAST_NODES
}
