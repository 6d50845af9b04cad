//! What the editor asks: completion, documentation, definitions, references and renaming.
//!
//! Each query reads the text as a sketch, which no mistake can spoil, and takes declarations, schemas and values from
//! the latest analysis. `place` finds the cursor in the sketch. `members` says what can be written there, and `scope`,
//! `things` and `fields` what can be referred to. `mention` says what a word stands for.
//!
//! Invariants: nothing here runs during an analysis. No answer holds a value that was worked out from the
//! configuration, apart from the keys of objects that are not sensitive.

mod complete;
mod docs;
mod fields;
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

use serde::{Deserialize, Serialize};

use self::place::Place;
use self::project::Project;
use crate::view::{Query, Reply};

/// `wasm/js/queries/assist.ts` says which query reads which field.
#[derive(Deserialize)]
struct Question {
    path: String,
    /// In UTF-16 units.
    offset: usize,
    text: Option<String>,
    #[serde(default)]
    explicit: bool,
    #[serde(default)]
    name: String,
    #[serde(default)]
    moved: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Completions(complete::Completions),
    Signature(signature::Signature),
    Hover(docs::Hover),
    Definition(references::Definition),
    References(references::References),
    Renaming(rename::Renaming),
}

pub fn answer(query: &Query) -> Reply {
    let ask: fn(&Project, &Place, &Question) -> Option<Answer> = match query.name {
        "functions" => return query.reply(|()| library::list(&**query.registry)),
        "complete" => |project, place, own| complete::complete(project, place, own.explicit).map(Answer::Completions),
        "signature" => |project, place, own| signature::signature(project, place, own.explicit).map(Answer::Signature),
        "hover" => |project, place, _| docs::hover(project, place).map(Answer::Hover),
        "definition" => |project, place, _| references::definition(project, place).map(Answer::Definition),
        "references" => |project, place, _| references::references(project, place).map(Answer::References),
        "rename" => |project, place, own| rename::rename(project, place, &own.name, own.moved).map(Answer::Renaming),
        _ => return query.unknown(),
    };
    query.reply(|question: Question| {
        let project = Project::new(query.latest?);
        let analysed = project.cx.sources.find(&question.path);
        let source = match &question.text {
            Some(text) if analysed.as_ref().is_none_or(|own| *own.bytes != *text.as_bytes()) => {
                project.cx.sources.add(&question.path, text.as_bytes().into())
            }
            _ => analysed?,
        };
        let file = project.file(&source)?;
        ask(&project, &Place::new(&file, source.byte_at(u32::try_from(question.offset).unwrap_or(u32::MAX))), &question)
    })
}
