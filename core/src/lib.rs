//! The OpenTofu language and planner as a pure function. `docs/architecture.md` maps the modules.

pub mod address;
pub mod apply;
pub mod assist;
pub mod cause;
pub mod cloud;
pub mod commands;
pub mod config;
pub mod diagnostic;
pub mod eval;
pub mod explain;
pub mod functions;
pub mod graph;
pub mod inspect;
pub mod limits;
pub mod moves;
pub mod number;
pub mod plan;
pub mod provider;
pub mod render;
pub mod schema;
pub mod share;
pub mod source;
pub mod state;
pub mod syntax;
pub mod testing;
pub mod traps;
pub mod upgrade;
pub mod value;
pub mod view;
pub mod walk;
pub mod workspace;

/// The version of OpenTofu whose answers the engine gives.
pub const OPENTOFU_VERSION: &str = "1.11.5";
