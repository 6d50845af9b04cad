//! The OpenTofu language and planner as a pure function. `docs/architecture.md` maps the modules.

pub mod diagnostic;
pub mod limits;
pub mod number;
pub mod source;
