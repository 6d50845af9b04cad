//! The function call around the cursor, and the parameter that the cursor is at.

use planpad_language::syntax::sketch::Kind;
use serde::Serialize;

use super::enclosing::module_at;
use super::language::Role;
use super::library::{self, FunctionDocs};
use super::members::Member;
use super::mention::called_name;
use super::place::Place;
use super::project::Project;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Signature {
    /// Of the function's name, in UTF-16 units.
    start: u32,
    function: FunctionDocs,
    /// The position of the parameter that the cursor is at. Null past the last.
    active: Option<usize>,
}

/// Unless asked for, there is none in a string, nor in braces, which may well hold a page of text.
pub fn signature(project: &Project, place: &Place, explicit: bool) -> Option<Signature> {
    if place.sketch().is_in_comment(place.offset) || !place.is_in_value() || place.is_in_text() && !explicit {
        return None;
    }
    for depth in (place.bodies..place.levels.len()).rev() {
        let (outer, level) = (place.levels[depth - 1], place.levels[depth]);
        if !explicit && matches!(level.group.kind, Kind::OpenBrace | Kind::OpenHeredoc) {
            return None;
        }
        let name = outer.at.checked_sub(1).filter(|_| level.group.kind == Kind::OpenParenthesis);
        let Some((name, nodes)) = name.and_then(|at| called_name(place, outer.nodes, at)) else { continue };
        if Member::value_at(project, place).role == Role::Type {
            return None;
        }
        let function = library::find(project.registry, project.cx.dialect, &module_at(project, place), &name)?;
        let last = function.parameters.len().checked_sub(1).filter(|&last| function.parameters[last].variadic);
        let active = if level.part < function.parameters.len() { Some(level.part) } else { last };
        return Some(Signature { start: place.file.source.position(nodes[0].start as u32).utf16, function, active });
    }
    None
}
