//! Validates, plans and applies a loaded configuration, and prints plans and states as OpenTofu does.

pub mod apply;
pub mod graph;
pub mod moves;
pub mod plan;
mod program;
pub mod render;
pub mod uses;
pub mod walk;
