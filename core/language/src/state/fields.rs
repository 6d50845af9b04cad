//! Writes a JSON object field by field, straight into text.

use std::fmt::Write;

use super::Extra;
use crate::address::InstanceKey;
use crate::value::json::{Json, write_array, write_object, write_string};

/// A JSON object that is being written. It must be ended with `close`.
pub struct Fields<'a> {
    out: &'a mut String,
    is_first: bool,
}

impl<'a> Fields<'a> {
    /// Starts an object at the end of `out`.
    pub fn open(out: &'a mut String) -> Fields<'a> {
        out.push('{');
        Fields { out, is_first: true }
    }

    /// Starts a field, and gives the text to write its value into. `name` must need no escapes.
    pub fn key(&mut self, name: &'static str) -> &mut String {
        self.separate();
        self.out.push('"');
        self.out.push_str(name);
        self.out.push_str("\":");
        self.out
    }

    /// Writes a string field, even an empty one.
    pub fn text(&mut self, name: &'static str, text: &str) {
        write_string(text, self.key(name));
    }

    /// Writes a string field, unless it is empty.
    pub fn text_if_any(&mut self, name: &'static str, text: &str) {
        if !text.is_empty() {
            self.text(name, text);
        }
    }

    /// `json` is the text of an object.
    pub fn object_if_any(&mut self, name: &'static str, json: &str) {
        if json != "{}" {
            self.key(name).push_str(json);
        }
    }

    /// Writes a boolean field, even a false one.
    pub fn flag(&mut self, name: &'static str, flag: bool) {
        self.key(name).push_str(if flag { "true" } else { "false" });
    }

    /// Writes a boolean field only if it is true.
    pub fn flag_if_set(&mut self, name: &'static str, flag: bool) {
        if flag {
            self.flag(name, true);
        }
    }

    /// Writes a number field, even zero.
    pub fn number(&mut self, name: &'static str, number: u64) {
        // Writing to a string cannot fail.
        let _ = write!(self.key(name), "{number}");
    }

    /// Writes an array of strings, unless it is empty.
    pub fn texts_if_any<T: ToString>(&mut self, name: &'static str, items: &[T]) {
        if !items.is_empty() {
            write_array(items, self.key(name), |item, out| write_string(&item.to_string(), out));
        }
    }

    /// Starts a field of any name.
    pub fn entry(&mut self, name: &str) -> &mut String {
        self.separate();
        write_string(name, self.out);
        self.out.push(':');
        self.out
    }

    /// Writes back the fields that were read but not understood, other than those in `except`.
    pub fn extra(&mut self, extra: Option<&Extra>, except: &[&str]) {
        for (name, json) in extra.into_iter().flatten().filter(|(name, _)| !except.contains(&name.as_str())) {
            write_json(json, self.entry(name));
        }
    }

    /// Writes the closing brace.
    pub fn close(self) {
        self.out.push('}');
    }

    fn separate(&mut self) {
        if !std::mem::take(&mut self.is_first) {
            self.out.push(',');
        }
    }
}

/// Writes an instance key as a JSON number, string or null.
pub fn write_key(key: &InstanceKey, out: &mut String) {
    match key {
        InstanceKey::None => out.push_str("null"),
        InstanceKey::Index(index) => _ = write!(out, "{index}"),
        InstanceKey::Name(name) => write_string(name, out),
    }
}

fn write_json(json: &Json, out: &mut String) {
    match json {
        Json::Null => out.push_str("null"),
        Json::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
        Json::Number(number) => out.push_str(number.as_str()),
        Json::String(text) => write_string(text, out),
        Json::Array(items) => write_array(items, out, write_json),
        Json::Object(entries) => write_object(entries, out, write_json),
    }
}
