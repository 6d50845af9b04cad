//! hashicorp/random. Values come from the world's seed, so none of them is secret.

mod characters;
mod pet;
mod seeded;
mod uuid;

use num_bigint::BigUint;
use planpad_language::diagnostic::Code;
use planpad_language::limits::STRING_BYTES;
use planpad_language::provider::{Problem, World};
use planpad_language::value::{Type, Value};

use self::seeded::Dice;
use super::limit;
use crate::encoding::{BASE64, BASE64_URL, hex};
use crate::hooks::{LocalHooks, Outcome};
use crate::object::Object;

/// The most bytes, characters, words or elements in one value.
const LONGEST: i64 = 100_000;

/// The hook `random.NAME`.
pub fn hooks(name: &str) -> Option<LocalHooks> {
    let hooks = match name {
        "bytes" => LocalHooks { import: import_bytes, ..LocalHooks::creating(create_bytes) },
        "id" => LocalHooks { import: import_id, ..LocalHooks::creating(create_id) },
        "integer" => LocalHooks { import: import_integer, ..LocalHooks::creating(create_integer) },
        "characters" => characters::HOOKS,
        "pet" => LocalHooks::creating(pet::create),
        "shuffle" => LocalHooks::creating(create_shuffle),
        _ => uuid::hooks(name)?,
    };
    Some(LocalHooks { create_fuel, ..hooks })
}

fn create_fuel(_: &World, planned: &Value) -> usize {
    let [length, count, id_bytes] =
        ["length", "result_count", "byte_length"].map(|name| amount(planned, name).unwrap_or(0));
    let seeding = if planned.text("seed").is_empty() { 0 } else { 500 };
    // An id is also written in decimal, which takes quadratic time.
    3 * (length + count + planned.items("input").len()) + id_bytes + (id_bytes / 80).pow(2) + seeding
}

/// The argument `name`, which says how much to make.
fn amount(planned: &Value, name: &str) -> Outcome<usize> {
    match planned.integer(name).unwrap_or_default() {
        ..0 => Err(crash(format!("`{name}` is negative."))),
        amount @ ..=LONGEST => Ok(amount as usize),
        _ => Err(limit(&format!("a `{name}` of {LONGEST}")).at_attribute(name)),
    }
}

/// Refuses a result with this many bytes of text, before it is built.
fn check_bytes(bytes: usize) -> Outcome<()> {
    if bytes > STRING_BYTES { Err(limit(&format!("random values of {} MB", STRING_BYTES >> 20))) } else { Ok(()) }
}

/// For arguments that the real provider does not check, and dies of.
fn crash(detail: String) -> Problem {
    Problem::error(Code::PluginDidNotRespond, format!("{detail} That makes the real provider crash."))
}

fn bytes(world: &mut World, count: usize) -> Vec<u8> {
    let mut bytes = vec![0; count];
    world.random_bytes(&mut bytes);
    bytes
}

fn create_bytes(world: &mut World, planned: &Value) -> Outcome {
    let bytes = bytes(world, amount(planned, "length")?);
    Ok(planned.with_texts([("base64", BASE64.encode(&bytes)), ("hex", hex(&bytes))]))
}

fn import_bytes(_: &World, empty: &Value, id: &str) -> Outcome {
    let failed = || Problem::error(Code::ImportRandomBytesError, "The id must be the bytes in Base64.");
    let bytes = BASE64.decode(id).ok_or_else(failed)?;
    Ok(empty.with([("length", Value::number(bytes.len()))]).with_texts([("base64", id), ("hex", &hex(&bytes))]))
}

fn create_id(world: &mut World, planned: &Value) -> Outcome {
    Ok(with_id(planned, &bytes(world, amount(planned, "byte_length")?)))
}

fn import_id(_: &World, empty: &Value, id: &str) -> Outcome {
    let (prefix, encoded) = id.rsplit_once(',').unwrap_or(("", id));
    let bytes = BASE64_URL.decode(encoded).ok_or_else(|| {
        Problem::error(Code::ImportRandomIdError, "The id must be `B64_URL` or `PREFIX,B64_URL`, with no padding.")
    })?;
    let object = empty.with([("byte_length", Value::number(bytes.len()))]);
    Ok(with_id(&object.with_texts((!prefix.is_empty()).then_some(("prefix", prefix))), &bytes))
}

fn with_id(object: &Value, bytes: &[u8]) -> Value {
    let id = BASE64_URL.encode(bytes);
    let decimal = BigUint::from_bytes_be(bytes).to_string();
    let forms = [("b64_url", id.clone()), ("b64_std", BASE64.encode(bytes)), ("hex", hex(bytes)), ("dec", decimal)];
    object
        .with_texts(forms.map(|(name, text)| (name, object.text("prefix").to_owned() + &text)))
        .with_texts([("id", id)])
}

fn create_integer(world: &mut World, planned: &Value) -> Outcome {
    let [least, most] = ["min", "max"].map(|name| planned.integer(name).unwrap_or_default());
    if most < least {
        return Err(Problem::error(Code::CreateRandomIntegerError, "`min` cannot be greater than `max`."));
    }
    let choices = most.checked_sub(least).and_then(|span| span.checked_add(1));
    let choices = choices.ok_or_else(|| crash("The range has more numbers than 63 bits can count.".into()))?;
    let result = least + Dice::new(world, planned.text("seed")).below(choices as u64) as i64;
    let made = planned.with([("result", Value::number(result)), ("id", Value::string(result.to_string()))]);
    Ok(without_empty(&made, "seed"))
}

fn import_integer(_: &World, empty: &Value, id: &str) -> Outcome {
    let parts: Vec<&str> = id.split(',').collect();
    let numbers: Option<Vec<i64>> = parts.iter().take(3).map(|part| part.parse().ok()).collect();
    let numbers = numbers.filter(|_| matches!(parts.len(), 3 | 4)).ok_or_else(|| {
        Problem::error(Code::ImportRandomIntegerError, "The id must be `RESULT,MIN,MAX` or `RESULT,MIN,MAX,SEED`.")
    })?;
    let object = empty.with(["result", "min", "max"].into_iter().zip(numbers.into_iter().map(Value::number)));
    Ok(object.with_texts([("id", parts[0])]).with_texts(parts.get(3).map(|seed| ("seed", seed))))
}

fn create_shuffle(world: &mut World, planned: &Value) -> Outcome {
    let input = planned.items("input");
    let count = match planned.integer("result_count") {
        _ if input.is_empty() => 0,
        None => input.len(),
        Some(_) => amount(planned, "result_count")?,
    };
    let mut dice = Dice::new(world, planned.text("seed"));
    let rounds = std::iter::repeat_with(|| dice.permutation(input.len())).flatten();
    let result: Vec<_> = rounds.take(count).map(|at| input[at].clone()).collect();
    check_bytes(result.iter().filter_map(Value::as_str).map(str::len).fold(0, usize::saturating_add))?;
    Ok(planned.with([("id", Value::string("-")), ("result", Value::list(Type::String, result))]))
}

/// The real provider stores null for an empty argument, which OpenTofu then reports as an inconsistent result.
fn without_empty(object: &Value, name: &str) -> Value {
    object.with(object.text(name).is_empty().then(|| (name, Value::null(Type::String))))
}
