//! What a plan leaves behind for later questions. The commands make it, and the page's queries only read it.

use std::rc::Rc;

use planpad_language::state::State;
use planpad_planner::graph::NodeId;
use planpad_planner::plan::Planner;
use planpad_planner::walk::{Program, Walk};

/// The latest analysis.
pub struct Latest {
    pub planned: Planned,
    pub ok: bool,
    /// What each entry of the plan is about.
    pub subjects: Vec<Subject>,
}

/// As far as a plan got.
pub struct Planned {
    pub program: Rc<Program>,
    pub validation: Walk,
    /// The file that the state was read from. It need not exist.
    pub state_path: String,
    /// As its file has it. `None` if that is damaged.
    pub state: Option<State>,
    /// `None` where there is no telling what exists: the state or the cloud is unreadable.
    pub planner: Option<Planner>,
}

impl Planned {
    /// The latest walk that was made.
    pub fn walk(&self) -> &Walk {
        self.planner.as_ref().map_or(&self.validation, |planner| &planner.walk)
    }
}

/// What an entry shows, by its position in the plan.
#[derive(Clone, Copy)]
pub enum Subject {
    Drift(usize),
    Change(usize),
    Invocation(usize),
    Output(usize),
    Blocked(NodeId),
    /// In [`Planner::held`].
    Held(usize),
}
