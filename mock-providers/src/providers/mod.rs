//! The providers. Each has a table of the same name in `tables/`.

mod archive;
mod cloudinit;
mod external;
mod http;
mod local;
mod null;
mod random;
mod terraform;
mod time;
mod tls;

use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::provider::Problem;

use crate::framework::Definition;

pub const ALL: [&Definition; 10] = [
    &terraform::PROVIDER,
    &archive::PROVIDER,
    &cloudinit::PROVIDER,
    &external::PROVIDER,
    &http::PROVIDER,
    &local::PROVIDER,
    &null::PROVIDER,
    &random::PROVIDER,
    &time::PROVIDER,
    &tls::PROVIDER,
];

/// `what` completes "Planpad stops at …".
fn limit(what: &str) -> Problem {
    let worded = Diagnostic::limit(None, what);
    Problem::error(worded.headline(), &worded.detail)
}

/// For an answer that stands in until the user sets one. `meanwhile` says what it is, and `names` what to set.
fn no_result(refusal: &str, meanwhile: &str, names: &str) -> Problem {
    let detail =
        format!("Planpad {refusal}, so for now {meanwhile}. Set {names} in the Cloud tab, under Data sources.");
    Problem::advice(Code::NoResultIsSet, detail)
}
