//! The `resource` block that `-generate-config-out` writes for an imported object.
//!
//! hcl-rs cannot write this: its strings and layout differ from OpenTofu's. See `core/tests/syntax/second_opinion.rs`.
//!
//! Invariant: no attribute that the schema calls sensitive reaches the text.

use planpad_language::address::ResourceInstance;
use planpad_language::dialect::{Dialect, Switch};
use planpad_language::schema::{Attribute, Block, NestedBlock, Nesting, Schema};
use planpad_language::source::{Files, Sources};
use planpad_language::syntax;
use planpad_language::syntax::source_string;
use planpad_language::value::json::{Json, read_untyped};
use planpad_language::value::{Data, Value};

/// Formatted, without a final newline. `provider` is the `provider` argument, if one is needed.
#[inline(never)]
pub fn generated_config(
    address: &ResourceInstance,
    provider: Option<&str>,
    schema: &Schema,
    object: &Value,
    dialect: Dialect,
) -> String {
    let mut out = format!("resource \"{}\" \"{}\" {{\n", address.resource.type_name, address.resource.name);
    out.extend(provider.map(|provider| format!("provider = {provider}\n")));
    write_body(&schema.block, object, dialect, &mut out);
    out.push('}');
    let source = Sources::new(&Files::new()).add("generated.tf", out.as_bytes().into());
    syntax::format(&source).map_or(out, |bytes| String::from_utf8_lossy(&bytes).into_owned())
}

fn write_body(block: &Block, object: &Value, dialect: Dialect, out: &mut String) {
    // The legacy SDK gives every resource an optional `id`, and then refuses to have it set.
    let is_legacy_id = |attribute: &Attribute| attribute.computed && &*attribute.name == "id";
    let settable = block.attributes.iter().filter(|attribute| attribute.required || attribute.optional);
    for attribute in settable.filter(|attribute| !attribute.deprecated && !is_legacy_id(attribute)) {
        out.extend([&attribute.name, " = "]);
        write_attribute(attribute, object.get(&attribute.name).filter(|value| value.is_known()), dialect, out);
        out.push('\n');
    }
    for nested in &block.blocks {
        if let Some(value) = object.get(&nested.name) {
            write_blocks(nested, value, dialect, out);
        }
    }
}

fn write_attribute(attribute: &Attribute, value: Option<&Value>, dialect: Dialect, out: &mut String) {
    let is_terse = dialect.has(Switch::TerseGeneratedConfig);
    let value = value.filter(|value| !(is_terse && attribute.optional && value.as_str() == Some("")));
    let says_write_only = attribute.write_only && !is_terse;
    let is_marked = attribute.nested.is_none() && value.is_some_and(|value| value.deep_marks().is_sensitive());
    if attribute.sensitive || is_marked {
        out.push_str(match attribute.nested {
            Some((Nesting::List | Nesting::Set, _)) => "[] # sensitive",
            Some(_) => "{} # sensitive",
            None => "null # sensitive",
        });
        return out.push_str(if says_write_only { " write-only" } else { "" });
    }
    match (&attribute.nested, value.filter(|value| !value.is_null())) {
        (_, None) => out.push_str("null"),
        (Some((nesting, block)), Some(value)) => write_nested(*nesting, block, value, dialect, out),
        // A string that holds JSON is written as `jsonencode(…)`, as OpenTofu does.
        (None, Some(value)) => match value.as_str().and_then(decoded) {
            Some(document) => {
                out.push_str("jsonencode(");
                write_value(&document, out);
                out.push(')');
            }
            None => write_value(value, out),
        },
    }
    out.push_str(if says_write_only { " # write-only" } else { "" });
}

fn write_nested(nesting: Nesting, block: &Block, value: &Value, dialect: Dialect, out: &mut String) {
    match value.as_mapping() {
        Some(_) if nesting.is_single() => {
            out.push_str("{\n");
            write_body(block, value, dialect, out);
            out.push('}');
        }
        Some(mapping) => {
            out.push_str("{\n");
            for (key, object) in mapping.iter() {
                out.extend([&key_text(key), " = "]);
                write_braces(block, object, "", dialect, out);
            }
            out.push('}');
        }
        None => {
            out.push_str("[\n");
            value.children().iter().for_each(|object| write_braces(block, object, ",", dialect, out));
            out.push(']');
        }
    }
}

fn write_blocks(nested: &NestedBlock, value: &Value, dialect: Dialect, out: &mut String) {
    // Even the number of sensitive blocks is secret, so one empty block stands for them all.
    let is_one = nested.nesting.is_single() || value.marks().is_sensitive();
    let objects = if is_one && !value.is_null() { std::slice::from_ref(value) } else { value.children() };
    let labels = value.as_mapping().filter(|_| !is_one).map(|mapping| mapping.keys());
    for (at, object) in objects.iter().enumerate() {
        out.extend([&nested.name, " "]);
        out.extend(labels.map(|labels| source_string(&labels[at]) + " "));
        write_braces(&nested.block, object, "", dialect, out);
    }
}

/// To the end of the line.
fn write_braces(block: &Block, object: &Value, separator: &str, dialect: Dialect, out: &mut String) {
    if object.marks().is_sensitive() {
        return out.extend(["{}", separator, " # sensitive\n"]);
    }
    out.push_str("{\n");
    write_body(block, object, dialect, out);
    out.extend(["}", separator, "\n"]);
}

/// `value` as an expression, not yet formatted.
pub fn value_text(value: &Value) -> String {
    let mut out = String::new();
    write_value(value, &mut out);
    out
}

fn write_value(value: &Value, out: &mut String) {
    match value.data() {
        Data::Null(_) | Data::Unknown(..) => out.push_str("null"),
        Data::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
        Data::Number(number) => out.push_str(&number.to_string()),
        Data::String(text) => out.push_str(&source_string(text)),
        Data::Sequence(sequence) => planpad_language::value::json::write_array(sequence.items(), out, write_value),
        Data::Mapping(mapping) => {
            out.push_str(if mapping.values().is_empty() { "{" } else { "{\n" });
            for (key, item) in mapping.iter() {
                out.extend([&key_text(key), " = "]);
                write_value(item, out);
                out.push('\n');
            }
            out.push('}');
        }
    }
}

/// A bare `for` would start a `for` expression.
fn key_text(key: &str) -> String {
    if syntax::is_identifier(key) && key != "for" { key.to_owned() } else { source_string(key) }
}

/// The object or array that `text` holds as JSON.
fn decoded(text: &str) -> Option<Value> {
    let json = Some(text.trim()).filter(|text| text.starts_with(['{', '[']))?;
    read_untyped(&serde_json::from_str::<Json>(json).ok()?).ok()
}
