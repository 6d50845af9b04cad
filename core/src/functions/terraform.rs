//! The functions of the built-in provider, which write and read values as source text.

use std::fmt::Write;

use super::Result;
use super::go::unicode::is_printable;
use super::strings::count_characters;
use super::support::{check_bytes, check_printable, failure, is_identifier, needs, shown};
use crate::value::{Data, Mapping, Value};

crate::functions! {
    /// Writes a value as an expression that would give it.
    ///
    /// ```tofu
    /// > provider::terraform::encode_expr(["a", 1, null])
    /// "[\"a\", 1, null]"
    /// ```
    fn encode_expr(
        /// A value with no unknown parts.
        value: &Value,
    ) -> String [nullable] {
        check_writable(value)?;
        let mut out = String::new();
        write_value(value, 0, &mut out)?;
        Ok(out)
    }

    /// Writes an object as the text of a `.tfvars` file.
    ///
    /// ```tofu
    /// > chomp(provider::terraform::encode_tfvars({ region = "north", size = 2 }))
    /// <<EOT
    /// region = "north"
    /// size   = 2
    /// EOT
    /// ```
    fn encode_tfvars(
        /// An object whose attribute names are valid variable names.
        object: &Value,
    ) -> String [nullable] {
        let mapping = object.as_mapping().filter(|it| !it.is_map()).ok_or_else(|| failure(needs("an object", object)))?;
        if let Some(name) = mapping.keys().iter().find(|name| !is_identifier(name)) {
            return Err(failure(format!("{} is not a valid name for a variable", shown(name))));
        }
        check_writable(object)?;
        let mut out = String::new();
        write_attributes(mapping, 0, &mut out)?;
        Ok(out)
    }

    /// Reads the text of a `.tfvars` file into an object. It may hold no references and no calls.
    ///
    /// ```tofu
    /// > provider::terraform::decode_tfvars("size = 1 + 1")
    /// {
    ///   "size" = 2
    /// }
    /// ```
    fn decode_tfvars[host](
        /// Lines of the form `name = value`.
        text: &str,
    ) -> Value [nullable] {
        host.charge(text.len() / 8)?;
        host.decode_tfvars(text)
    }
}

fn check_writable(value: &Value) -> Result<()> {
    if value.is_wholly_known() { check_printable(value) } else { Err(failure("part of the value is not known yet")) }
}

fn write_value(value: &Value, depth: usize, out: &mut String) -> Result<()> {
    match value.data() {
        Data::Null(_) | Data::Unknown(_) => out.push_str("null"),
        Data::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
        Data::Number(number) => out.push_str(&number.to_string()),
        Data::String(text) => out.push_str(&quoted(text)),
        Data::Sequence(sequence) => {
            out.push('[');
            for (position, item) in sequence.items().iter().enumerate() {
                out.push_str(if position > 0 { ", " } else { "" });
                write_value(item, depth, out)?;
            }
            out.push(']');
        }
        Data::Mapping(mapping) if mapping.values().is_empty() => out.push_str("{}"),
        Data::Mapping(mapping) => {
            out.push_str("{\n");
            write_attributes(mapping, depth + 1, out)?;
            out.extend([&"  ".repeat(depth), "}"]);
        }
    }
    check_bytes(out.len())
}

/// As `tofu fmt` does, this lines up the `=` of neighbours whose values take one line.
fn write_attributes(mapping: &Mapping, depth: usize, out: &mut String) -> Result<()> {
    let name = |key: &str| if is_identifier(key) { key.to_owned() } else { quoted(key) };
    let rows: Vec<_> = mapping.iter().map(|(key, value)| (name(key), value, is_one_line(value))).collect();
    for run in rows.chunk_by(|a, b| a.2 && b.2) {
        let width = run.iter().map(|(name, ..)| count_characters(name)).max().unwrap_or(0);
        for (name, value, _) in run {
            out.extend([&"  ".repeat(depth), name, &" ".repeat(width - count_characters(name)), " = "] as [&str; 4]);
            write_value(value, depth, out)?;
            out.push('\n');
        }
    }
    Ok(())
}

fn is_one_line(value: &Value) -> bool {
    value.children().iter().all(|child| value.as_mapping().is_none() && is_one_line(child))
}

fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for (at, character) in text.char_indices() {
        // Writing to a string cannot fail.
        let _ = match character {
            '\n' => out.write_str("\\n"),
            '\r' => out.write_str("\\r"),
            '\t' => out.write_str("\\t"),
            '"' | '\\' => write!(out, "\\{character}"),
            '$' | '%' if text[at + 1..].starts_with('{') => write!(out, "{character}{character}"),
            _ if is_printable(character) => out.write_char(character),
            '\0'..='\u{ffff}' => write!(out, "\\u{:04x}", character as u32),
            _ => write!(out, "\\U{:08x}", character as u32),
        };
    }
    out + "\""
}
