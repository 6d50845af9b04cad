//! The providers. Each has a table of the same name in `tables/`.

mod archive;
mod cloudinit;
mod local;
mod null;
mod random;
mod terraform;
mod time;
mod tls;

use planpad_core::provider::Problem;

use crate::framework::Definition;

pub const ALL: [&Definition; 8] = [
    &terraform::PROVIDER,
    &archive::PROVIDER,
    &cloudinit::PROVIDER,
    &local::PROVIDER,
    &null::PROVIDER,
    &random::PROVIDER,
    &time::PROVIDER,
    &tls::PROVIDER,
];

/// For what the real provider would do and a mock cannot.
fn not_simulated(detail: impl Into<String>) -> Problem {
    Problem::error("Not simulated", detail)
}
