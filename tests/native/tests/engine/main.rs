//! What is Planpad's own, and so has no record from OpenTofu: the editor's queries, values, traps and the upgrader.
//!
//! Most cases are in `stories/`, whose format `docs/testing.md` describes. Everything goes through `Workspace`, and
//! reads its answers as the JSON that the page gets. It is one binary, since each costs a link.

mod assist;
mod assist_properties;
mod inspect;
mod support;
mod traps;
mod upgrade;
