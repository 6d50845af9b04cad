//! Places inside a value.

use std::rc::Rc;

use super::{Data, Value, quote};

/// The steps from a value to a part of it. An empty path is the value itself.
pub type Path = Vec<PathStep>;

/// One step from a collection to a child.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PathStep {
    /// Of an object.
    Attribute(Rc<str>),
    /// Of a map.
    Key(Rc<str>),
    /// Of a list or tuple.
    Index(usize),
}

impl Value {
    /// The part at `path`, without the marks of what encloses it. An attribute step and a key step find the same.
    pub fn at(&self, path: &[PathStep]) -> Option<&Value> {
        path.iter().try_fold(self, |value, step| value.position_of(step).map(|at| &value.children()[at]))
    }

    /// As [`Value::at`], but `.a` reaches only an object's attribute and `["a"]` only a map's element, and nothing leads
    /// into a set. This is how `ignore_changes` and `replace_triggered_by` read a path.
    pub fn at_exactly(&self, path: &[PathStep]) -> Option<&Value> {
        path.iter().try_fold(self, |value, step| {
            let at =
                value.position_of(step).filter(|_| !value.as_sequence().is_some_and(|sequence| sequence.is_set()))?;
            (value.step_to(at) == *step).then(|| &value.children()[at])
        })
    }

    /// The step to the child at `position`.
    pub fn step_to(&self, position: usize) -> PathStep {
        match self.as_mapping() {
            Some(mapping) if mapping.is_map() => PathStep::Key(mapping.keys()[position].clone()),
            Some(mapping) => PathStep::Attribute(mapping.keys()[position].clone()),
            None => PathStep::Index(position),
        }
    }

    /// Which of [`Value::children`] `step` leads to.
    pub fn position_of(&self, step: &PathStep) -> Option<usize> {
        match (self.data(), step) {
            (Data::Mapping(mapping), PathStep::Attribute(key) | PathStep::Key(key)) => mapping.position(key),
            (Data::Sequence(sequence), PathStep::Index(at)) if *at < sequence.items().len() => Some(*at),
            _ => None,
        }
    }
}

/// The path as it would follow a name in an expression: `.rules[0].tags["a"]`.
pub fn show_path(path: &[PathStep]) -> String {
    let show = |step: &PathStep| match step {
        PathStep::Attribute(name) => format!(".{name}"),
        PathStep::Key(key) => format!("[{}]", quote(key)),
        PathStep::Index(at) => format!("[{at}]"),
    };
    path.iter().map(show).collect()
}
