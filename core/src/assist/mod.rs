//! What the editor asks: completion, documentation, definitions, references and renaming.

use crate::view::{Query, Reply};

pub fn answer(query: &Query) -> Reply {
    query.unknown()
}
