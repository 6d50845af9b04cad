//! Writes a JSON object field by field, straight into text.

use std::fmt::Write;

use super::Extra;
use crate::address::InstanceKey;
use crate::value::json::{Json, write_array, write_object, write_string};

pub struct Fields<'a> {
    out: &'a mut String,
    is_first: bool,
}

impl<'a> Fields<'a> {
    pub fn open(out: &'a mut String) -> Fields<'a> {
        out.push('{');
        Fields { out, is_first: true }
    }

    /// Starts a field, and gives the text to write its value into. `name` must need no escapes.
    pub fn key(&mut self, name: &'static str) -> &mut String {
        self.separate();
        self.out.extend(["\"", name, "\":"]);
        self.out
    }

    pub fn text(&mut self, name: &'static str, text: &str) {
        write_string(text, self.key(name));
    }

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

    pub fn flag(&mut self, name: &'static str, flag: bool) {
        self.key(name).push_str(if flag { "true" } else { "false" });
    }

    pub fn flag_if_set(&mut self, name: &'static str, flag: bool) {
        if flag {
            self.flag(name, true);
        }
    }

    pub fn number(&mut self, name: &'static str, number: u64) {
        // Writing to a string cannot fail.
        let _ = write!(self.key(name), "{number}");
    }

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

    pub fn extra(&mut self, extra: Option<&Extra>, except: &[&str]) {
        for (name, json) in extra.into_iter().flatten().filter(|(name, _)| !except.contains(&name.as_str())) {
            write_json(json, self.entry(name));
        }
    }

    pub fn close(self) {
        self.out.push('}');
    }

    fn separate(&mut self) {
        if !std::mem::take(&mut self.is_first) {
            self.out.push(',');
        }
    }
}

pub fn write_key(key: &InstanceKey, out: &mut String) {
    match key {
        InstanceKey::None => out.push_str("null"),
        InstanceKey::Index(index) => out.push_str(&index.to_string()),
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
