//! hashicorp/external. It runs no program: the result is what the user sets.

use planpad_language::diagnostic::Code;
use planpad_language::provider::{Problem, World};
use planpad_language::value::{Type, Value};

use super::no_result;
use crate::hooks::{LocalHooks, Outcome};
use crate::object::Object;

/// The hook `external`.
#[inline(never)]
pub fn hooks() -> LocalHooks {
    LocalHooks {
        remarks: |_| vec![no_result("runs no programs", "`result` is empty", "`result`, a map of strings,")],
        amend: Some(|_, edited| edited),
        ..LocalHooks::creating(run)
    }
}

fn run(_: &mut World, config: &Value) -> Outcome {
    if config.items("program").iter().all(|word| word.as_str().is_none_or(str::is_empty)) {
        let detail = "`program` holds only nulls and empty strings. Start it with the program's name.";
        return Err(Problem::error(Code::ExternalProgramMissing, detail).at_attribute("program"));
    }
    Ok(config.with([("id", Value::string("-")), ("result", Value::map_of(Type::String, [].into(), Vec::new()))]))
}
