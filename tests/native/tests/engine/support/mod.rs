//! Drives the engine, and reads its JSON answers.

pub mod cases;
mod folder;
pub mod story;

pub use folder::{Folder, ask, call};
use serde::Deserialize;
use serde_json::Value;

/// Parses JSON of any depth, as some plans need.
pub fn parse(json: &str) -> Value {
    let mut parser = serde_json::Deserializer::from_str(json);
    parser.disable_recursion_limit();
    Value::deserialize(&mut parser).expect("the text is JSON")
}

/// The string that an answer must hold here.
#[track_caller]
pub fn text(value: &Value) -> &str {
    let Some(text) = value.as_str() else { panic!("expected a string, found {value}") };
    text
}

/// The count or offset that an answer must hold here.
#[track_caller]
pub fn number(value: &Value) -> usize {
    let Some(number) = value.as_u64() else { panic!("expected a whole number, found {value}") };
    number as usize
}

/// The items of a list. One that is null or absent has none.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The errors among the diagnostics of a result.
pub fn errors(result: &Value) -> Vec<&Value> {
    items(&result["diagnostics"]).iter().filter(|diagnostic| diagnostic["severity"] == "error").collect()
}

/// The length of a text as queries count it.
pub fn utf16_length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// Runs a test that nests deeply. Unoptimised code needs several times the stack that the wasm does.
pub fn with_large_stack(test: fn()) {
    let thread = std::thread::Builder::new().stack_size(256 << 20).spawn(test).expect("a thread starts");
    assert!(thread.join().is_ok());
}
