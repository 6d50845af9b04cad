//! Validates, plans and applies a loaded configuration, and prints plans and states as OpenTofu does.

pub mod apply;
pub mod graph;
pub mod moves;
pub mod plan;
pub mod render;
pub mod walk;
