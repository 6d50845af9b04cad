//! What the editor asks: completion, documentation, definitions, references and renaming.

mod library;

use crate::view::{Query, Reply};

pub fn answer(query: &Query) -> Reply {
    match query.name {
        "functions" => query.reply(|()| library::list(&**query.registry)),
        _ => query.unknown(),
    }
}
