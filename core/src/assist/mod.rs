//! What the editor asks: completion, documentation, definitions, references and renaming.
//!
//! Each query reads the text as a sketch, which no mistake can spoil, and takes declarations, schemas and values from
//! the latest analysis. `place` finds the cursor in the sketch. `members` says what can be written there, and `scope`
//! what can be referred to. `mention` says what a word stands for.
//!
//! Invariants: nothing here runs during an analysis. No answer holds a value that was worked out from the
//! configuration, apart from the keys of objects that are not sensitive.

mod complete;
mod docs;
mod enclosing;
mod language;
mod library;
mod members;
mod mention;
mod place;
mod project;
mod references;
mod rename;
mod scope;
mod signature;
mod symbol;
mod things;
mod typed;

use serde::Deserialize;

pub use self::complete::Completions;
pub use self::docs::Hover;
pub use self::library::{FunctionDocs, list as functions};
use self::place::Place;
use self::project::Project;
pub use self::references::{Definition, References};
pub use self::rename::Renaming;
pub use self::signature::Signature;
use crate::analysis::Latest;

/// A place in a file of the latest analysis.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Spot {
    path: String,
    /// In UTF-16 units of the file's exact text.
    offset: usize,
}

/// A place in a file that the analysis may not have caught up with.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Typing {
    path: String,
    /// In UTF-16 units of the file's exact text.
    offset: usize,
    /// The file's text, where that may be newer than the latest analysis.
    text: Option<String>,
    /// The user asked, and did not just type.
    explicit: Option<bool>,
}

/// A place, and a new name for the word there.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct NewName {
    path: String,
    /// In UTF-16 units of the file's exact text.
    offset: usize,
    /// Without it, the answer only tells whether the word can be renamed.
    name: Option<String>,
    /// Also adds a `moved` block.
    moved: Option<bool>,
}

/// What can be written at the cursor.
pub fn complete(latest: &Latest, Typing { path, offset, text, explicit }: Typing) -> Option<Completions> {
    let is_explicit = explicit.unwrap_or_default();
    at(latest, Spot { path, offset }, text, |project, place| complete::complete(project, place, is_explicit))
}

/// The function whose arguments the cursor is among.
pub fn signature(latest: &Latest, Typing { path, offset, text, explicit }: Typing) -> Option<Signature> {
    let is_explicit = explicit.unwrap_or_default();
    at(latest, Spot { path, offset }, text, |project, place| signature::signature(project, place, is_explicit))
}

/// The documentation of the word at `spot`.
pub fn hover(latest: &Latest, spot: Spot) -> Option<Hover> {
    at(latest, spot, None, docs::hover)
}

/// Where the word at `spot` is declared.
pub fn definition(latest: &Latest, spot: Spot) -> Option<Definition> {
    at(latest, spot, None, references::definition)
}

/// Every place that names what the word at `spot` does.
pub fn references(latest: &Latest, spot: Spot) -> Option<References> {
    at(latest, spot, None, references::references)
}

/// The edits that rename a word, or the reason that there are none.
pub fn rename(latest: &Latest, NewName { path, offset, name, moved }: NewName) -> Option<Renaming> {
    let (name, adds_moved) = (name.unwrap_or_default(), moved.unwrap_or_default());
    at(latest, Spot { path, offset }, None, |project, place| rename::rename(project, place, &name, adds_moved))
}

/// Finds `spot` in `typed`, or else in the text that was analysed, and answers about it.
fn at<T>(
    latest: &Latest,
    spot: Spot,
    typed: Option<String>,
    answer: impl FnOnce(&Project, &Place) -> Option<T>,
) -> Option<T> {
    let project = Project::new(latest);
    let analysed = project.cx.sources.find_from_top(&spot.path);
    let source = match typed {
        Some(text) if analysed.as_ref().is_none_or(|source| *source.bytes != *text.as_bytes()) => {
            project.cx.sources.add(&project.cx.sources.root.inward(&spot.path), text.as_bytes().into())
        }
        _ => analysed?,
    };
    let file = project.file(&source)?;
    answer(&project, &Place::new(&file, source.byte_at(u32::try_from(spot.offset).unwrap_or(u32::MAX))))
}
