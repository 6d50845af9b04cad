//! Values, plans and states as OpenTofu prints them, in text and in JSON.
//!
//! Invariant: diffs, headers, summaries and JSON are OpenTofu's formats to the byte. Only paragraphs of explanation
//! are ours.

mod change;
mod configuration;
mod console;
mod diff;
mod invocations;
mod json;
mod marks;
mod plan_json;
mod plan_text;
mod print;
mod schema_json;
mod state_json;
mod state_text;
mod styled;
mod unseen;

use std::borrow::Cow;

use planpad_language::limits::TEXT_BYTES;
use planpad_language::value::PathStep;

pub use change::{
    Totals, change_lines, drift_lines, headline, is_shown, object_name, output_lines, shown_drift, totals,
};
pub use configuration::configuration_json;
pub use console::{console, console_type};
pub use marks::for_print;
pub use plan_json::{plan_json, reason_name};
pub use plan_text::{change_text, output_text, plan_text, styled_plan};
pub use planpad_language::value::json::indented;
pub use print::{DiffLine, PartKind};
pub use schema_json::{write_provider, write_signature};
pub use state_json::{outputs_json, state_json};
pub use state_text::{Secrets, instance_text, object_text, outputs_text, state_text};
pub use styled::{Styled, Tone};
pub use unseen::{unseen_in_change, unseen_in_output};

/// As it would follow a name in an expression, and reads back the same: `.rules[0].tags["a b"]`.
pub fn path_text(path: &[PathStep]) -> String {
    let mut text = String::new();
    for step in path {
        let step = match step {
            PathStep::Attribute(name) => print::Step::Attribute(name),
            PathStep::Key(key) => print::Step::Key(key),
            PathStep::Index(at) => print::Step::Position(Some(*at)),
        };
        step.write(&mut text);
    }
    text
}

/// `text`, or as much of it as the limit allows and a line that says so.
pub fn cut(mut text: String) -> String {
    if text.len() > TEXT_BYTES {
        text.truncate(text.floor_char_boundary(TEXT_BYTES));
        text += &format!("\n\nPlanpad prints the first {} MB. The rest is cut.\n", TEXT_BYTES >> 20);
    }
    text
}

const SPACES: &str = "                                ";

fn spaces(count: usize, out: &mut String) {
    (0..count / SPACES.len()).for_each(|_| out.push_str(SPACES));
    out.push_str(&SPACES[..count % SPACES.len()]);
}

/// In quotes unless it is an identifier.
fn attribute_name(name: &str) -> Cow<'_, str> {
    if planpad_language::syntax::is_identifier(name) {
        Cow::Borrowed(name)
    } else {
        Cow::Owned(planpad_language::value::quote(name))
    }
}
