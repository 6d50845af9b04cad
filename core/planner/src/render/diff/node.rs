//! One view of the two things that get compared: values, and JSON documents found in strings.

use std::borrow::Cow;
use std::collections::BTreeMap;

use planpad_language::dialect::{Switch, Switches};
use planpad_language::value::{Data, Value};
use serde_json::value::RawValue;

use crate::render::json::number_text;

/// A part of a value, or of a JSON document found in a string.
#[derive(Clone, Copy)]
pub enum Node<'a> {
    Value(&'a Value),
    Document(&'a Document<'a>),
}

/// JSON's kinds. An unknown counts as null.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
}

/// Parsed JSON whose numbers stay as they were written: `1.0` is not `1`.
pub struct Document<'a> {
    kind: Kind,
    /// A string's content, or the source of anything else.
    text: Cow<'a, str>,
    /// Sorted.
    keys: Vec<String>,
    children: Vec<Document<'a>>,
}

impl<'a> Document<'a> {
    /// The object or array that `text` starts with, if it is at most `levels` deep. Whether anything may follow
    /// it depends on the dialect.
    pub fn parse(text: &'a str, levels: usize, switches: Switches) -> Option<Document<'a>> {
        if !text.starts_with(['{', '[']) {
            return None;
        }
        let mut documents = serde_json::Deserializer::from_str(text).into_iter();
        let first = documents.next()?.ok()?;
        if !switches.has(Switch::TextAfterJson) && documents.next().is_some() {
            return None;
        }
        Document::read(first, levels)
    }

    fn read(raw: &'a RawValue, levels: usize) -> Option<Document<'a>> {
        let source = raw.get();
        let mut document = Document { kind: Kind::Number, text: source.into(), keys: Vec::new(), children: Vec::new() };
        let mut children: Vec<&RawValue> = Vec::new();
        match source.as_bytes().first()? {
            b'{' => {
                document.kind = Kind::Object;
                (document.keys, children) =
                    serde_json::from_str::<BTreeMap<_, &RawValue>>(source).ok()?.into_iter().unzip();
            }
            b'[' => (document.kind, children) = (Kind::Array, serde_json::from_str(source).ok()?),
            b'"' => (document.kind, document.text) = (Kind::String, Cow::Owned(serde_json::from_str(source).ok()?)),
            b't' | b'f' => document.kind = Kind::Bool,
            b'n' => document.kind = Kind::Null,
            _ => {}
        }
        for child in children {
            document.children.push(Document::read(child, levels.checked_sub(1)?)?);
        }
        Some(document)
    }
}

impl<'a> Node<'a> {
    /// The kind of JSON that it is written as. An unknown counts as null.
    pub fn kind(self) -> Kind {
        match self {
            Node::Document(document) => document.kind,
            Node::Value(value) => match value.data() {
                Data::Null(_) | Data::Unknown(..) => Kind::Null,
                Data::Bool(_) => Kind::Bool,
                Data::Number(_) => Kind::Number,
                Data::String(_) => Kind::String,
                Data::Sequence(_) => Kind::Array,
                Data::Mapping(_) => Kind::Object,
            },
        }
    }

    /// Whether it is unknown as a whole. A part of a document never is.
    pub fn is_unknown(self) -> bool {
        matches!(self, Node::Value(value) if !value.is_known())
    }

    /// Whether it is itself marked sensitive. A part of a document never is.
    pub fn is_sensitive(self) -> bool {
        matches!(self, Node::Value(value) if value.marks().is_sensitive())
    }

    /// The text, if it is a known string.
    pub fn as_str(self) -> Option<&'a str> {
        match self {
            Node::Value(value) => value.as_str(),
            Node::Document(document) => (document.kind == Kind::String).then_some(&document.text),
        }
    }

    /// The text of anything but an array or an object. A string has no quotes.
    pub fn text(self) -> Cow<'a, str> {
        match self {
            Node::Document(document) => Cow::Borrowed(&document.text),
            Node::Value(value) => match value.data() {
                Data::Bool(flag) => Cow::Borrowed(if *flag { "true" } else { "false" }),
                Data::Number(number) => Cow::Owned(number_text(number)),
                Data::String(text) => Cow::Borrowed(text),
                _ => Cow::Borrowed("null"),
            },
        }
    }

    /// The items of an array. Anything else has none.
    pub fn items(self) -> impl Iterator<Item = Node<'a>> {
        (0..).map_while(move |at| self.item(at))
    }

    /// The item at an index. `None` for anything but a sequence or an array.
    pub fn item(self, at: usize) -> Option<Node<'a>> {
        if self.kind() == Kind::Array { self.child(at) } else { None }
    }

    /// The entries of an object, by key. Anything else has none.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Node<'a>)> {
        let key = move |at: usize| match self {
            Node::Value(value) => value.as_mapping()?.keys().get(at).map(|key| &**key),
            Node::Document(document) => document.keys.get(at).map(String::as_str),
        };
        (0..).map_while(move |at| key(at).zip(self.child(at)))
    }

    /// The member under `key` of a map or an object.
    pub fn get(self, key: &str) -> Option<Node<'a>> {
        match self {
            Node::Value(value) => value.get(key).map(Node::Value),
            Node::Document(document) => {
                self.child(document.keys.binary_search_by(|candidate| (**candidate).cmp(key)).ok()?)
            }
        }
    }

    /// Bytes that two nodes share exactly when their JSON is the same. A plan's JSON leaves out an unknown entry.
    pub fn write_identity(self, out: &mut Vec<u8>) {
        let write_text = |text: &str, out: &mut Vec<u8>| {
            out.extend(text.as_bytes());
            out.push(0xff);
        };
        out.push(self.kind() as u8);
        match self.kind() {
            Kind::Array => self.items().for_each(|item| item.write_identity(out)),
            Kind::Object => {
                for (key, item) in self.entries().filter(|(_, item)| !item.is_unknown()) {
                    write_text(key, out);
                    item.write_identity(out);
                }
            }
            _ => write_text(&self.text(), out),
        }
        // Neither end marker occurs in UTF-8.
        out.push(0xfe);
    }

    fn child(self, at: usize) -> Option<Node<'a>> {
        match self {
            Node::Value(value) => value.children().get(at).map(Node::Value),
            Node::Document(document) => document.children.get(at).map(Node::Document),
        }
    }
}
