//! The engine as a pure function: its commands, and the questions that the page asks. Start at [`workspace::Workspace`].
//!
//! `docs/internals/architecture.md` maps the crates and their modules.

pub mod analysis;
pub mod assist;
pub mod commands;
pub mod explain;
pub mod inspect;
pub mod scenario;
pub mod share;
pub mod snippets;
pub mod testing;
pub mod traps;
pub mod upgrade;
pub mod view;
pub mod workspace;

pub use planpad_language::*;
pub use planpad_planner::*;
