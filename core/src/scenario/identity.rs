//! Tells one diagnostic from another of the same code, while the minimiser cuts the text around them.
//!
//! Invariant: an identity is only compared with others from the same engine, so no wording has to stay as it is.

use serde::{Deserialize, Serialize};

/// The parts of a diagnostic that cutting can change without making it another diagnostic.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Sighting {
    /// The text that it points at. Empty if it has no place.
    pub source: String,
    pub detail: String,
}

/// What stays the same for as long as a diagnostic has the same cause.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Identity {
    /// The reference, block header or function name that its place starts with. Lines move, and brackets lose content.
    opening: String,
    /// The first code in its detail. The rest may count or list things that can be cut.
    name: Option<String>,
}

/// Leaves out whatever a cut elsewhere, or inside the place's own brackets, would change.
pub fn identity(Sighting { source, detail }: &Sighting) -> Identity {
    let is_in_opening = |character: &char| character.is_alphanumeric() || "_-.\" ".contains(*character);
    let opening: String = source.chars().take_while(is_in_opening).collect();
    Identity { opening: opening.trim().to_owned(), name: detail.split('`').nth(1).map(without_line_numbers) }
}

/// Turns `main.tf:12` into `main.tf`.
fn without_line_numbers(code: &str) -> String {
    let mut pieces = code.split(':');
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|character: char| character.is_ascii_digit());
        kept.extend([if rest.len() == piece.len() { ":" } else { "" }, rest]);
    }
    kept
}
