//! Values, plans and states as OpenTofu prints them, in text and in JSON.
//!
//! Invariant: diffs, headers, summaries and JSON are OpenTofu's formats to the byte. Only paragraphs of explanation
//! are ours.

mod change;
mod configuration;
mod console;
mod diff;
mod generate;
mod json;
mod marks;
mod plan_json;
mod plan_text;
mod print;
mod state_json;
mod state_text;

use std::borrow::Cow;

pub use change::{Totals, change_lines, drift_lines, headline, is_shown, output_lines, shown_drift, totals};
pub use configuration::configuration_json;
pub use console::{console, console_type};
pub use generate::generated_config;
pub use plan_json::plan_json;
pub use plan_text::plan_text;
pub use print::{DiffLine, PartKind};
pub use state_json::{indented, outputs_json, state_json};
pub use state_text::{instance_text, outputs_text, state_text};

const SPACES: &str = "                                ";

fn spaces(count: usize, out: &mut String) {
    (0..count / SPACES.len()).for_each(|_| out.push_str(SPACES));
    out.push_str(&SPACES[..count % SPACES.len()]);
}

/// In quotes unless it is an identifier.
fn attribute_name(name: &str) -> Cow<'_, str> {
    if crate::syntax::is_identifier(name) { Cow::Borrowed(name) } else { Cow::Owned(crate::value::quote(name)) }
}
