//! hashicorp/external. It runs no program: the result is what the user sets.

use planpad_language::diagnostic::Code;
use planpad_language::provider::{Problem, World};
use planpad_language::value::{Type, Value};

use super::no_result;
use crate::framework::{Definition, Hooks, Outcome};
use crate::object::Object;

pub const PROVIDER: Definition = Definition {
    namespace: "hashicorp",
    name: "external",
    version: "2.4.0",
    table: include_str!("../../tables/external.table"),
    hooks: |_, _| Hooks {
        remarks: |_| vec![no_result("runs no programs", "`result` is empty", "`result`, a map of strings,")],
        amend: Some(|_, edited| edited),
        ..Hooks::creating(run)
    },
    functions: || &[],
};

fn run(_: &mut World, config: &Value) -> Outcome {
    if config.items("program").iter().all(|word| word.as_str().is_none_or(str::is_empty)) {
        let detail = "`program` holds only nulls and empty strings. Start it with the program's name.";
        return Err(Problem::error(Code::ExternalProgramMissing, detail).at_attribute("program"));
    }
    Ok(config.with([("id", Value::string("-")), ("result", Value::map_of(Type::String, [].into(), Vec::new()))]))
}
