//! hashicorp/null.

use planpad_language::provider::World;
use planpad_language::value::Value;

use crate::hooks::LocalHooks;
use crate::object::Object;

/// The hook `null.NAME`.
pub fn hooks(name: &str) -> Option<LocalHooks> {
    Some(match name {
        "resource" => LocalHooks::creating(|world, planned| Ok(planned.with([("id", digits(world))]))),
        "data_source" => LocalHooks::creating(|world, config| {
            let outputs = config.get("inputs").map(|inputs| ("outputs", inputs.clone()));
            Ok(config.with([("id", Value::string("static")), ("random", digits(world))]).with(outputs))
        }),
        _ => return None,
    })
}

fn digits(world: &mut World) -> Value {
    Value::string((world.random() >> 1).to_string())
}
