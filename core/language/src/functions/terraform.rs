//! The functions of the built-in provider, which write and read values as source text.

use super::Result;
use super::strings::count_characters;
use super::support::{check_bytes, check_printable, failure, needs, shown};
use crate::limits::cost;
use crate::syntax::{is_identifier, source_string};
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
    ) -> String [thorough, nullable] {
        check_writable(value)?;
        let mut writer = Writer::default();
        writer.value(value)?;
        writer.end_line("")?;
        Ok(writer.out)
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
    ) -> String [thorough, nullable] {
        let mapping = object.as_mapping().filter(|mapping| !mapping.is_map()).ok_or_else(|| failure(needs("an object", object)))?;
        if let Some(name) = mapping.keys().iter().find(|name| !is_identifier(name)) {
            return Err(failure(format!("{} is not a valid name for a variable", shown(name))));
        }
        check_writable(object)?;
        let mut writer = Writer::default();
        writer.attributes(mapping)?;
        Ok(writer.out)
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
    ) -> Value [nullable]
    where cost = text.len() / cost::SOURCE_BYTES_PER_FUEL + cost::of_parsing(text.len()),
    {
        host.decode_tfvars(text)
    }
}

fn check_writable(value: &Value) -> Result<()> {
    if value.is_wholly_known() { check_printable(value) } else { Err(failure("part of the value is not known yet")) }
}

/// Lays text out as `tofu fmt` does, where a line's indent follows from the brackets that it leaves open.
#[derive(Default)]
struct Writer {
    out: String,
    line: String,
    /// Brackets opened on this line, less those closed.
    balance: isize,
    /// For each level of indent, how many brackets are still open.
    levels: Vec<isize>,
}

impl Writer {
    fn value(&mut self, value: &Value) -> Result<()> {
        match value.data() {
            Data::Null(_) | Data::Unknown(..) => self.line.push_str("null"),
            Data::Bool(flag) => self.line.push_str(if *flag { "true" } else { "false" }),
            Data::Number(number) => self.line.push_str(&number.to_string()),
            Data::String(text) => self.line.push_str(&source_string(text)),
            Data::Sequence(sequence) => {
                self.bracket('[', 1);
                for (position, item) in sequence.items().iter().enumerate() {
                    self.line.push_str(if position > 0 { ", " } else { "" });
                    self.value(item)?;
                }
                self.bracket(']', -1);
            }
            Data::Mapping(mapping) if mapping.values().is_empty() => self.line.push_str("{}"),
            Data::Mapping(mapping) => {
                self.bracket('{', 1);
                self.end_line("\n")?;
                self.attributes(mapping)?;
                self.bracket('}', -1);
            }
        }
        check_bytes(self.line.len())
    }

    /// Lines up the `=` of neighbours whose values take one line.
    fn attributes(&mut self, mapping: &Mapping) -> Result<()> {
        let name = |key: &str| if is_identifier(key) { key.to_owned() } else { source_string(key) };
        let rows: Vec<_> = mapping.iter().map(|(key, value)| (name(key), value, is_one_line(value))).collect();
        for run in rows.chunk_by(|a, b| a.2 && b.2) {
            let width = run.iter().map(|(name, ..)| count_characters(name)).max().unwrap_or(0);
            for (name, value, _) in run {
                self.line = format!("{name}{} = ", " ".repeat(width - count_characters(name)));
                self.value(value)?;
                self.end_line("\n")?;
            }
        }
        Ok(())
    }

    fn bracket(&mut self, bracket: char, change: isize) {
        self.line.push(bracket);
        self.balance += change;
    }

    fn end_line(&mut self, ending: &str) -> Result<()> {
        let mut balance = std::mem::take(&mut self.balance);
        while balance < 0
            && let Some(open) = self.levels.pop()
        {
            self.levels.extend(Some(open + balance).filter(|&left| left > 0));
            balance = (balance + open).min(0);
        }
        self.out.extend([&"  ".repeat(self.levels.len()), &std::mem::take(&mut self.line), ending]);
        self.levels.extend(Some(balance).filter(|&opened| opened > 0));
        check_bytes(self.out.len())
    }
}

fn is_one_line(value: &Value) -> bool {
    value.children().iter().all(|child| value.as_mapping().is_none() && is_one_line(child))
}
