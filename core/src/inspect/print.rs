//! Values and types as short, coloured text.
//!
//! Invariants: the work and the text are bounded, however big the value is. Unless asked, nothing of a sensitive or
//! ephemeral value is printed: not its keys, its length, or the part of its type that would give those away.

use planpad_language::cause::{Causes, Origin};
use planpad_language::syntax::is_identifier;
use planpad_language::value::{Data, Marks, Type, Value, quote};
use planpad_planner::render::{self, PartKind};

/// Text in pieces, each with the kind that decides its colour.
pub type Parts = Vec<(PartKind, String)>;

/// A collection that fits in this many bytes takes one line.
const LINE: usize = 56;
const TYPE_BYTES: usize = 400;

/// Prints values for the inspector. `causes` tells "(not planned)" from "(known after apply)".
#[derive(Clone, Copy)]
pub struct Printer<'c> {
    pub causes: &'c Causes,
    /// Sensitive and ephemeral values are printed like any other.
    pub reveals: bool,
}

struct Output<'c> {
    printer: Printer<'c>,
    parts: Parts,
    /// The bytes that are left. `None` once they have run out.
    room: Option<usize>,
}

/// Whether a value with these marks is hidden unless the user asks for it.
pub fn is_secret(marks: &Marks) -> bool {
    marks.is_sensitive() || marks.is_ephemeral()
}

/// What is shown in place of a sensitive value, or else an ephemeral one.
pub fn placeholder(is_sensitive: bool) -> Parts {
    vec![(PartKind::Sensitive, if is_sensitive { "(sensitive value)" } else { "(ephemeral value)" }.to_owned())]
}

/// The text without its colours.
pub fn joined(parts: &Parts) -> String {
    parts.iter().map(|(_, text)| text.as_str()).collect()
}

impl Printer<'_> {
    /// On one line, which ends in `…` if it would take more than `room` bytes.
    pub fn line(self, value: &Value, room: usize) -> Parts {
        self.output(value, None, room).parts
    }

    /// As [`Printer::line`], but a long collection gets a line for each member.
    pub fn lines(self, value: &Value, room: usize) -> Parts {
        self.output(value, Some(0), room).parts
    }

    /// The type of `value`, or only its outline where the whole is long or would give away a secret.
    pub fn type_of(self, value: &Value) -> String {
        let is_plain = self.reveals || !is_secret(&value.deep_marks());
        let text = (is_plain && value.summary().nodes < 2_000).then(|| value.ty().to_string());
        text.filter(|text| text.len() <= TYPE_BYTES).unwrap_or_else(|| outline(&value.ty()))
    }

    /// Whether an unknown stands for something that this plan did not work out, and no apply will.
    pub fn is_unplanned(self, value: &Value) -> bool {
        let origin = value.unknown_cause().and_then(|cause| self.causes.root(cause));
        matches!(origin, Some((Origin::NotPlanned | Origin::Error, _)))
    }

    fn output(&self, value: &Value, indent: Option<usize>, room: usize) -> Output<'_> {
        let mut output = Output { printer: *self, parts: Vec::new(), room: Some(room) };
        output.value(value, indent);
        output
    }
}

/// A type without its attributes and the types of a tuple's elements.
pub fn outline(ty: &Type) -> String {
    match ty {
        Type::List(element) => format!("list({})", outline(element)),
        Type::Set(element) => format!("set({})", outline(element)),
        Type::Map(element) => format!("map({})", outline(element)),
        Type::Object(_) | Type::Tuple(_) => ty.name(),
        _ => ty.to_string(),
    }
}

impl Output<'_> {
    /// With no `indent`, it stays on one line.
    fn value(&mut self, value: &Value, indent: Option<usize>) {
        match value.data() {
            _ if !self.printer.reveals && is_secret(value.marks()) => {
                self.push(PartKind::Sensitive, &joined(&placeholder(value.marks().is_sensitive())))
            }
            Data::Unknown(..) if self.printer.is_unplanned(value) => self.push(PartKind::Unknown, "(not planned)"),
            Data::Unknown(..) => self.push(PartKind::Unknown, "(known after apply)"),
            Data::Null(_) => self.push(PartKind::Keyword, "null"),
            Data::Bool(flag) => self.push(PartKind::Keyword, if *flag { "true" } else { "false" }),
            Data::Number(number) => self.push(PartKind::Number, &number.to_string()),
            Data::String(text) => {
                let kept = &text[..text.ceil_char_boundary(self.room.unwrap_or(0))];
                let is_whole = indent == Some(0);
                self.push(PartKind::String, &if is_whole { render::console(&Value::string(kept)) } else { quote(kept) })
            }
            Data::Sequence(_) | Data::Mapping(_) => {
                let fits = || self.printer.output(value, None, LINE).room.is_some();
                self.collection(value, indent.filter(|_| !fits()));
            }
        }
    }

    fn collection(&mut self, value: &Value, indent: Option<usize>) {
        let keys = value.as_mapping().map(|mapping| mapping.keys());
        let edge = |depth: usize| match indent {
            Some(indent) => format!("\n{}", "  ".repeat(indent + depth)),
            None => if keys.is_some() { " " } else { "" }.to_owned(),
        };
        self.push(PartKind::Plain, if keys.is_some() { "{" } else { "[" });
        for (at, child) in value.children().iter().enumerate() {
            if self.room.is_none() {
                return;
            }
            self.push(PartKind::Plain, &if at > 0 && indent.is_none() { ", ".to_owned() } else { edge(1) });
            if let Some(key) = keys.map(|keys| &keys[at]) {
                self.push(PartKind::Name, &if is_identifier(key) { key.to_string() } else { quote(key) });
                self.push(PartKind::Plain, " = ");
            }
            self.value(child, indent.map(|indent| indent + 1));
            if indent.is_some() && keys.is_none() {
                self.push(PartKind::Plain, ",");
            }
        }
        if !value.children().is_empty() {
            self.push(PartKind::Plain, &edge(0));
        }
        self.push(PartKind::Plain, if keys.is_some() { "}" } else { "]" });
    }

    fn push(&mut self, kind: PartKind, text: &str) {
        let Some(room) = self.room else { return };
        self.room = room.checked_sub(text.len());
        let cut = if self.room.is_none() { "…" } else { "" };
        let text = format!("{}{cut}", &text[..text.floor_char_boundary(room)]);
        match self.parts.last_mut() {
            Some((last, earlier)) if *last == kind => earlier.push_str(&text),
            _ => self.parts.push((kind, text)),
        }
    }
}
