//! hashicorp/null.

use planpad_language::address::Mode;
use planpad_language::provider::World;
use planpad_language::value::Value;

use crate::framework::{Definition, Hooks};
use crate::object::Object;

pub const PROVIDER: Definition = Definition {
    namespace: "hashicorp",
    name: "null",
    version: "3.3.0",
    table: include_str!("../../tables/null.table"),
    hooks,
    functions: || &[],
};

fn hooks(mode: Mode, _: &str) -> Hooks {
    match mode {
        Mode::Managed => Hooks::creating(|world, planned| Ok(planned.with([("id", digits(world))]))),
        _ => Hooks::creating(|world, config| {
            let outputs = config.get("inputs").map(|inputs| ("outputs", inputs.clone()));
            Ok(config.with([("id", Value::string("static")), ("random", digits(world))]).with(outputs))
        }),
    }
}

fn digits(world: &mut World) -> Value {
    Value::string((world.random() >> 1).to_string())
}
