//! What is Planpad's own, and so has no record from OpenTofu: editing, values, explanations, traps and upgrades.
//!
//! Most cases are in `stories/`, as `docs/internals/testing.md` describes. Everything goes through `Workspace`, and
//! reads its answers as the JSON that the page gets. It is one binary, since each costs a link.

mod assist;
mod assist_properties;
mod cloud;
mod explain;
mod explain_corpus;
mod inspect;
mod page_data;
mod provider_plans;
mod real_plan;
mod support;
mod traps;
mod upgrade;
