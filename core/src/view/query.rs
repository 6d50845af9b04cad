//! Questions that the page asks about the latest analysis. Arguments and answers are JSON.

use std::rc::Rc;

use planpad_language::provider::Registry;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Subject;
use crate::commands::Planned;

/// What an analysis leaves behind.
pub struct Latest {
    pub planned: Planned,
    pub ok: bool,
    /// What each entry of the plan is about.
    pub subjects: Vec<Subject>,
}

pub struct Query<'q> {
    /// Without its topic.
    pub name: &'q str,
    pub argument: &'q str,
    /// `None` before the first analysis, and after one that was refused outright.
    pub latest: Option<&'q Latest>,
    pub registry: &'q Rc<dyn Registry>,
}

/// An `Err` is a fault in the caller, never in the user's text.
pub type Reply = Result<String, String>;

impl Query<'_> {
    pub fn reply<A: DeserializeOwned, R: Serialize>(&self, answer: impl FnOnce(A) -> R) -> Reply {
        let argument = serde_json::from_str(self.argument).map_err(|problem| problem.to_string())?;
        serde_json::to_string(&answer(argument)).map_err(|problem| problem.to_string())
    }

    pub fn unknown(&self) -> Reply {
        Err(format!("there is no query named {}", self.name))
    }
}
