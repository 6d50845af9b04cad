//! `random_uuid`, which is random throughout, and the two that carry a version.

use planpad_language::diagnostic::Code;
use planpad_language::provider::{Problem, World};
use planpad_language::value::Value;

use crate::encoding;
use crate::hooks::time::clock::{now, unix_nanoseconds};
use crate::hooks::{LocalHooks, Outcome};
use crate::object::Object;

/// The hooks for the UUID type called `name`, if it is one.
pub fn hooks(name: &str) -> Option<LocalHooks> {
    let import = |_: &World, empty: &Value, id: &str| import(empty, unwrapped(id), true);
    Some(match name {
        "uuid4" => LocalHooks { import, ..LocalHooks::creating(|world, planned| create(world, planned, Some(4))) },
        "uuid7" => LocalHooks { import, ..LocalHooks::creating(|world, planned| create(world, planned, Some(7))) },
        "uuid" => LocalHooks {
            import: |_, empty, id| self::import(empty, id, false),
            ..LocalHooks::creating(|world, planned| create(world, planned, None))
        },
        _ => return None,
    })
}

fn create(world: &mut World, planned: &Value, version: Option<u8>) -> Outcome {
    let mut bytes = [0; 16];
    world.random_bytes(&mut bytes);
    if version == Some(7) {
        let milliseconds = (unix_nanoseconds(&now(world)) / 1_000_000) as u64;
        bytes[..6].copy_from_slice(&milliseconds.to_be_bytes()[2..]);
    }
    if let Some(version) = version {
        (bytes[6], bytes[8]) = (version << 4 | bytes[6] & 0x0f, 0x80 | bytes[8] & 0x3f);
    }
    Ok(with_uuid(planned, u128::from_be_bytes(bytes)))
}

fn import(empty: &Value, id: &str, may_lack_dashes: bool) -> Outcome {
    let digits = id.replace('-', "");
    let number = u128::from_str_radix(&digits, 16).ok().filter(|_| digits.len() == 32 && !digits.starts_with('+'));
    let is_grouped = id.split('-').map(str::len).eq([8, 4, 4, 4, 12]) || may_lack_dashes && id.len() == 32;
    match number.filter(|_| is_grouped) {
        Some(number) => Ok(with_uuid(empty, number)),
        None => Err(Problem::error(Code::ImportRandomUuidError, "The id must be a UUID.")),
    }
}

fn unwrapped(id: &str) -> &str {
    let in_braces = || id.strip_prefix('{')?.strip_suffix('}');
    id.strip_prefix("urn:uuid:").or_else(in_braces).unwrap_or(id)
}

fn with_uuid(object: &Value, bits: u128) -> Value {
    let text = encoding::uuid_text(bits);
    object.with_texts([("id", &text), ("result", &text)])
}
