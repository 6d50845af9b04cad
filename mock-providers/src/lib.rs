//! Stand-ins for OpenTofu providers. `docs/internals/provider-folders.md` says how to add one.
//!
//! A provider is a folder of data, which [`Mocks`] is given at run time. Its table and rules, or a workspace's own
//! declaration, become a [`model::Kind`] for each type. One validator and one planner work from that.
//!
//! Invariant: as in the engine, there is no IO. Files, the clock and randomness come from the `World`. Only
//! `folders`, which the wasm lacks, reads a disk.

mod catalog;
mod chosen;
mod cloud;
mod declared;
mod disk;
mod encoding;
#[cfg(not(target_arch = "wasm32"))]
pub mod folders;
mod hooks;
mod identity;
mod invent;
mod manifest;
mod model;
mod object;
mod plan;
mod provider;
mod rules;
mod sparse;
pub mod table;
#[cfg(test)]
mod tests;
mod validate;

pub use catalog::Mocks;
