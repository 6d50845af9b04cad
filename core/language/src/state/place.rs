//! A state file's JSON, with the way back to its text for errors.
//!
//! Parsing keeps no positions, which makes it quick. A place is looked up in the text only when it is reported.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::Extra;
use super::size::check_size_beside;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Source, Span};
use crate::value::json::Json;

pub const UNSUPPORTED: Code = Code::UnsupportedStateFileFormat;
pub const INVALID: Code = Code::InvalidStateFileFormat;

/// A part of the file. A field that is absent reads as null.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub json: &'a Json,
    source: &'a Source,
    parent: Option<(&'a Place<'a>, Step<'a>)>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Field(&'a str),
    Item(usize),
}

/// Parses `source` as JSON, after checking its size and depth. An error points into the text.
///
/// `left_out` is the number of nodes in the values that an outline holds apart.
pub fn parse(source: &Source, left_out: usize) -> Result<Json, Diagnostic> {
    check_size_beside(source, left_out)?;
    let mut parser = serde_json::Deserializer::from_slice(&source.bytes);
    parser.disable_recursion_limit();
    Json::deserialize(&mut parser).and_then(|json| parser.end().map(|()| json)).map_err(|error| {
        let lines = source.bytes.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
        let end = (lines.map(<[u8]>::len).sum::<usize>() + error.column()).min(source.bytes.len());
        let message = error.to_string();
        let problem = if error.is_eof() { "it ends too soon" } else { message.split(" at line").next().unwrap_or("") };
        Diagnostic::error(Span::new(source.id, end.saturating_sub(1), end), UNSUPPORTED)
            .detail(format!("The state file is not valid JSON: {problem}."))
    })
}

impl<'a> Place<'a> {
    /// The place of the whole document. `json` must have been parsed from `source`.
    pub fn root(json: &'a Json, source: &'a Source) -> Place<'a> {
        Place { json, source, parent: None }
    }

    /// The place of a field. A missing field reads as null.
    pub fn field(&'a self, name: &'a str) -> Place<'a> {
        Place { json: &self.json[name], source: self.source, parent: Some((self, Step::Field(name))) }
    }

    /// The places of a list's items. Null has none, and any other type is an error.
    pub fn items(&'a self) -> Result<impl Iterator<Item = Place<'a>>, Diagnostic> {
        let items = self.read("a list", |json| json.as_array().map(Vec::as_slice))?.iter().enumerate();
        Ok(items.map(|(at, json)| Place { json, source: self.source, parent: Some((self, Step::Item(at))) }))
    }

    /// The names of the fields of the object here.
    pub fn names(&self) -> Result<impl Iterator<Item = &'a str> + use<'a>, Diagnostic> {
        Ok(self.object()?.into_iter().flat_map(Extra::keys).map(String::as_str))
    }

    /// The fields of the object here. Null gives `None`, and any other type is an error.
    pub fn object(&self) -> Result<Option<&'a Extra>, Diagnostic> {
        self.read("an object", |json| json.as_object().map(Some))
    }

    /// An object's fields other than `known`.
    pub fn extra(&self, known: &[&str]) -> Result<Extra, Diagnostic> {
        let fields = self.object()?.into_iter().flatten().filter(|(name, _)| !known.contains(&name.as_str()));
        Ok(fields.map(|(name, json)| (name.clone(), json.clone())).collect())
    }

    /// The string here. Null reads as empty, and any other type is an error.
    pub fn text(&self) -> Result<&'a str, Diagnostic> {
        self.read("a string", Json::as_str)
    }

    /// The boolean here. Null reads as false, and any other type is an error.
    pub fn flag(&self) -> Result<bool, Diagnostic> {
        self.read("`true` or `false`", Json::as_bool)
    }

    /// The whole number here. Null reads as 0, and a negative number or any other type is an error.
    pub fn count(&self) -> Result<u64, Diagnostic> {
        self.read("a whole number from 0", Json::as_u64)
    }

    /// `what` names the kind of address, and `example` is one.
    pub fn address<T>(&self, what: &str, example: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T, Diagnostic> {
        let detail = || format!("This must be the address of {what}, such as `{example}`.");
        read(self.text()?).ok_or_else(|| self.error(INVALID, detail()))
    }

    /// An error that points at this place in the file.
    pub fn error(&self, code: Code, detail: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span(), code).detail(detail)
    }

    /// Where this is in the text. For a list or an object it is only the opening bracket, since a whole file can be one
    /// line.
    pub fn span(&self) -> Span {
        let Some(text) = self.raw().map(RawValue::get) else { return Span::new(self.source.id, 0, 0) };
        let start = text.as_ptr().addr() - self.source.bytes.as_ptr().addr();
        Span::new(self.source.id, start, start + if text.starts_with(['[', '{']) { 1 } else { text.len() })
    }

    /// The text of this part, or of the nearest one around it that exists.
    fn raw(&self) -> Option<&'a RawValue> {
        let Some((parent, step)) = self.parent else { return serde_json::from_slice(&self.source.bytes).ok() };
        let around = parent.raw()?;
        let inner = match step {
            Step::Field(name) => serde_json::from_str::<BTreeMap<String, _>>(around.get())
                .ok()
                .and_then(|mut fields| fields.remove(name)),
            Step::Item(at) => {
                serde_json::from_str::<Vec<_>>(around.get()).ok().and_then(|items| items.get(at).copied())
            }
        };
        inner.or(Some(around))
    }

    fn read<T: Default>(&self, wanted: &str, read: impl FnOnce(&'a Json) -> Option<T>) -> Result<T, Diagnostic> {
        if self.json.is_null() {
            return Ok(T::default());
        }
        read(self.json).ok_or_else(|| {
            let subject = match self.parent {
                Some((_, Step::Field(name))) => format!("`{name}`"),
                Some((_, Step::Item(_))) => "Each item of this list".to_owned(),
                None => "A state file".to_owned(),
            };
            self.error(INVALID, format!("{subject} must be {wanted}."))
        })
    }
}
