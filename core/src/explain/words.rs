//! How sentences name things and show values.

use planpad_language::address::ResourceInstance;
use planpad_language::config::Repetition;
use planpad_language::source::Span;
use planpad_language::syntax::source_string;
use planpad_language::value::{Data, PathStep, Type, Value, quote};
use planpad_planner::graph::Kind;
use planpad_planner::render::path_text;

use super::trace::{Chain, Spot, Tracer};

/// Words for how a value changes.
pub(super) enum Difference {
    /// It is kept apart because the next link may say more exactly where the unknown value comes from.
    BecomesUnknown,
    Other(String),
}
/// For a change that cannot be shown.
pub(super) const CHANGES: &str = "gets a new value";
/// Characters of a value in a sentence.
const ROOM: usize = 60;

impl Tracer<'_> {
    /// As `why` takes it, in backticks.
    pub(super) fn name(&self, spot: &Spot) -> String {
        let (module, path) = (&self.walk.frames[spot.frame].address, path_text(&spot.path));
        let local_name = self.graph.describe(self.config, spot.id).0;
        if spot.is_repetition {
            let whole = format!("the `{}` of `{}`", keyword(self.repetition(spot.id)), module.qualify(local_name));
            return if path.is_empty() { whole } else { format!("`{path}` in {whole}") };
        }
        match self.graph.nodes[spot.id].kind {
            Kind::Output if !module.is_root() => format!("`{module}{}{path}`", &local_name["output".len()..]),
            _ => format!("`{}{}{path}`", module.qualify(local_name), spot.key),
        }
    }
}

impl Chain {
    /// `None` for what must stay hidden, as everything after it in this chain then does.
    pub(super) fn show_value(&mut self, value: &Value) -> Option<String> {
        self.is_secret |= is_hidden(value);
        let text = inline(value, ROOM).filter(|text| !text.contains('`') && value.is_wholly_known());
        (!self.is_secret).then(|| text.map_or_else(|| format!("a longer {}", noun(value)), |text| format!("`{text}`")))
    }

    /// Words for after the name of what changes.
    pub(super) fn show_change(&mut self, before: &Value, after: &Value) -> Difference {
        self.is_secret |= is_hidden(before) || is_hidden(after);
        let is_short = |value| inline(value, ROOM).is_some_and(|text| !text.contains('`'));
        Difference::Other(match (self.show_value(before), self.show_value(after)) {
            _ if !after.is_wholly_known() => return Difference::BecomesUnknown,
            _ if before.same(after) => "changes in sensitivity alone".to_owned(),
            (Some(old), Some(new)) if is_short(before) && is_short(after) && old == new => {
                format!("changes type from `{}` to `{}`", before.ty(), after.ty())
            }
            (Some(old), Some(new)) if is_short(before) && is_short(after) => format!("changes from {old} to {new}"),
            _ => CHANGES.to_owned(),
        })
    }

    /// Adds a sentence that starts with `start` and ends with how something changes.
    pub(super) fn say_change(&mut self, span: Option<Span>, start: String, difference: Difference) {
        let (words, unknown_from) = match &difference {
            Difference::BecomesUnknown => ("gets a value that is not known until apply", Some(start.len() + 1)),
            Difference::Other(words) => (words.as_str(), None),
        };
        self.say(span, format!("{start} {words}"));
        if let Some(link) = self.links.last_mut() {
            link.unknown_from = unknown_from;
        }
    }
}

/// The name of the argument that sets this repetition.
pub(super) fn keyword(repetition: &Repetition) -> &'static str {
    match repetition {
        Repetition::Count(_) => "count",
        Repetition::ForEach(_) => "for_each",
        Repetition::Single | Repetition::Enabled(_) => "enabled",
    }
}

/// The full address of an attribute, in backticks.
pub(super) fn attribute(address: &ResourceInstance, path: &[PathStep]) -> String {
    format!("`{address}{}`", path_text(path))
}

/// The path of an attribute in backticks, without the resource that it belongs to.
pub(super) fn argument(path: &[PathStep]) -> String {
    format!("`{}`", path_text(path).trim_start_matches('.'))
}

/// "a, b and c"
pub(super) fn list(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// The part at `path`, with the marks of what encloses it. It is unknown inside an unknown, and else null if absent.
pub(super) fn part(value: &Value, path: &[PathStep]) -> Value {
    path.iter().fold(value.clone(), |value, step| {
        let inner = match value.position_of(step) {
            Some(at) => value.children()[at].clone(),
            None if value.is_known() => Value::null(Type::Dynamic),
            None => value.clone(),
        };
        inner.marked(value.marks())
    })
}

/// Whether any part of `value` is sensitive or ephemeral.
pub(super) fn is_hidden(value: &Value) -> bool {
    let marks = value.deep_marks();
    marks.is_sensitive() || marks.is_ephemeral()
}

/// On one line, marks aside. `None` if that takes more than `room` bytes.
pub(super) fn inline(value: &Value, room: usize) -> Option<String> {
    let members = |keys: Option<&[std::rc::Rc<str>]>| {
        let member = |(at, child): (usize, &Value)| {
            let key = keys.map(|keys| &keys[at]).map(|key| {
                if planpad_language::syntax::is_identifier(key) {
                    format!("{key} = ")
                } else {
                    source_string(key) + " = "
                }
            });
            Some(key.unwrap_or_default() + &inline(child, room)?)
        };
        Some(value.children().iter().enumerate().map(member).collect::<Option<Vec<_>>>()?.join(", "))
    };
    let text = match value.data() {
        Data::Null(_) => "null".to_owned(),
        Data::Unknown(..) => "(known after apply)".to_owned(),
        Data::Bool(flag) => flag.to_string(),
        Data::Number(number) => number.to_string(),
        Data::String(text) => quote(Some(text).filter(|text| text.len() <= room)?),
        _ if !value.children().is_empty() && value.summary().nodes as usize > room => return None,
        Data::Sequence(_) => format!("[{}]", members(None)?),
        Data::Mapping(mapping) if mapping.keys().is_empty() => "{}".to_owned(),
        Data::Mapping(mapping) => format!("{{ {} }}", members(Some(mapping.keys()))?),
    };
    Some(text).filter(|text| text.len() <= room)
}

/// The kind of `value` in one word, for where the value itself is not shown.
pub(super) fn noun(value: &Value) -> &'static str {
    match value.ty() {
        Type::String => "string",
        Type::Number => "number",
        Type::List(_) => "list",
        Type::Set(_) => "set",
        Type::Tuple(_) => "tuple",
        Type::Map(_) => "map",
        Type::Object(_) => "object",
        _ => "value",
    }
}
