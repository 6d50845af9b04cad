//! Words for the differences that OpenTofu's diff does not show, or shows so that nobody can see them.
//!
//! Invariant: of a sensitive value this says only that its mark comes or goes.

use planpad_language::value::{Path, PathStep, Value};

use super::{DiffLine, PartKind, for_print, path_text};
use crate::plan::{Action, Change, OutputChange};

const MOST: usize = 12;

/// A line for each, to follow the diff.
pub fn unseen_in_change(change: &Change) -> Vec<DiffLine> {
    let mut finder = Finder::default();
    if change.action == Action::Update || change.action.is_replace() {
        let [before, after] = [&change.before, &change.after].map(|side| for_print(&change.schema.block, side));
        finder.compare(&before, &after);
    }
    finder.found
}

/// `sensitivity` is whether the output was sensitive, and whether it is.
pub fn unseen_in_output(change: &OutputChange, sensitivity: Option<(bool, bool)>) -> Vec<DiffLine> {
    let mut finder = Finder { name: &change.name, ..Finder::default() };
    let is_same = change.before.is_equal(&change.after) == Some(true);
    match sensitivity {
        _ if change.action != Action::Update => {}
        Some((was, is)) if was != is && is_same => finder.say(remarked(is)),
        _ if change.sensitive => {}
        _ if is_same => finder.say(
            "keeps its value: its `deprecated` message changes, or it holds a number with more digits than a state keeps",
        ),
        _ => finder.compare(&change.before, &change.after),
    }
    finder.found
}

#[derive(Default)]
struct Finder<'a> {
    name: &'a str,
    path: Path,
    found: Vec<DiffLine>,
}

impl Finder<'_> {
    fn compare(&mut self, before: &Value, after: &Value) {
        let (was, is) = (before.marks().is_sensitive(), after.marks().is_sensitive());
        let has_marks = before.has_marks() || after.has_marks();
        let is_same = before.same(after);
        if was != is && is_same && !after.is_null() {
            return self.say(remarked(is));
        }
        if was || is || is_same && !has_marks || self.found.len() >= MOST {
            return;
        }
        if let Some(words) = difference(before, after, &self.path) {
            self.say(&words);
        }
        // Elements of a set, or of a list that grows or shrinks, have no one partner.
        let is_set = |value: &Value| value.as_sequence().is_some_and(|sequence| sequence.is_set());
        if after.as_sequence().is_some() && (before.children().len() != after.children().len())
            || (is_set(before) || is_set(after)) && after.children().len() > 1
        {
            return;
        }
        for (at, child) in after.children().iter().enumerate() {
            let step = after.step_to(at);
            if let Some(old) = before.position_of(&step) {
                self.path.push(step);
                self.compare(&before.children()[old], child);
                self.path.pop();
            }
        }
    }

    fn say(&mut self, words: &str) {
        let name = format!("{}{}", self.name, path_text(&self.path));
        let parts = vec![(PartKind::Unseen, format!("`{}` {words}.", name.trim_start_matches('.')))];
        self.found.push(DiffLine { depth: 0, symbol: "", parts, path: None });
    }
}

fn remarked(is_sensitive: bool) -> &'static str {
    if is_sensitive {
        "keeps its value, and only becomes sensitive"
    } else {
        "keeps its value, and only stops being sensitive"
    }
}

/// At this level alone.
fn difference(before: &Value, after: &Value, path: &Path) -> Option<String> {
    let is_collection = |value: &Value| value.as_sequence().is_some() || value.as_mapping().is_some();
    let emptiness = |value: &Value| match value.as_str() {
        Some("") => Some("an empty string".to_owned()),
        _ => (is_collection(value) && value.children().is_empty()).then(|| format!("an empty {}", kind(value))),
    };
    match (before.as_str(), after.as_str()) {
        (Some(old), Some(new)) => text_difference(old, new),
        _ if !after.is_known() => (before.is_null()
            && matches!(path.last(), Some(PathStep::Index(_) | PathStep::Key(_))))
        .then(|| "changes from null to a value that is not known until apply".to_owned()),
        _ if before.is_null() && after.is_null() => (before.ty() != after.ty())
            .then(|| format!("stays null, and changes type from `{}` to `{}`", before.ty(), after.ty())),
        _ if before.is_null() => Some(format!("changes from null to {}", emptiness(after)?)),
        _ if after.is_null() => Some(format!("changes from {} to null", emptiness(before)?)),
        (Some(text), None) | (None, Some(text)) => {
            let other = if before.as_str().is_some() { after } else { before };
            let printed =
                other.as_number().map(ToString::to_string).or(other.as_bool().map(|flag| flag.to_string()))?;
            (printed == text)
                .then(|| format!("changes only its type, from {} to {}", before.describe(), after.describe()))
        }
        _ if !is_collection(before)
            || before.as_mapping().is_some() != after.as_mapping().is_some()
            || !is_collection(after) =>
        {
            None
        }
        _ if kind(before) != kind(after) => {
            Some(format!("changes type, from {} to {}", short_type(before), short_type(after)))
        }
        _ => (before.children().is_empty() && after.children().is_empty() && before.ty() != after.ty())
            .then(|| format!("stays empty, and changes type from `{}` to `{}`", before.ty(), after.ty())),
    }
}

fn kind(value: &Value) -> &'static str {
    use planpad_language::value::SequenceKind::{List, Set, Tuple};
    match (
        value.as_sequence().map(|sequence| sequence.kind()),
        value.as_mapping().is_some_and(|mapping| mapping.is_map()),
    ) {
        (Some(List), _) => "list",
        (Some(Set), _) => "set",
        (Some(Tuple), _) => "tuple",
        (None, true) => "map",
        (None, false) => "object",
    }
}

/// A type names keys, which a sensitive part must not give away.
fn short_type(value: &Value) -> String {
    let text = value.ty().to_string();
    match kind(value) {
        _ if text.len() <= 40 && !value.has_marks() => format!("`{text}`"),
        "object" => "an object".to_owned(),
        kind => format!("a {kind}"),
    }
}

fn text_difference(old: &str, new: &str) -> Option<String> {
    let is_blank = |c: &char| c.is_whitespace() || name_of(*c).is_some() || c.is_control();
    let is_visible = |character: &char| !is_blank(character);
    if old == new || !old.chars().filter(is_visible).eq(new.chars().filter(is_visible)) {
        return None;
    }
    let start: usize = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum();
    let first = |text: &str| text[start..].chars().next().filter(is_blank);
    let name = |character: char| {
        name_of(character).map_or_else(|| format!("the character U+{:04X}", character as u32), str::to_owned)
    };
    let words = match (first(old), first(new)) {
        (Some(gone), Some(come)) if old.chars().count() == new.chars().count() => {
            format!("{} becomes {}", name(gone), name(come))
        }
        (Some(gone), come) if come.is_none() || old.len() > new.len() => format!("it loses {}", name(gone)),
        (_, come) => format!("it gains {}", name(come?)),
    };
    let place = match start {
        0 => "at its start".to_owned(),
        _ if old[start..].chars().all(|character| is_blank(&character)) => "at its end".to_owned(),
        _ => {
            let line = old[..start].split('\n').enumerate().last()?;
            format!("at line {}, column {}", line.0 + 1, line.1.chars().count() + 1)
        }
    };
    Some(format!("differs only in characters that cannot be seen: {words} {place}"))
}

fn name_of(c: char) -> Option<&'static str> {
    Some(match c {
        ' ' => "a space",
        '\t' => "a tab",
        '\n' => "a line break",
        '\r' => "a carriage return",
        '\u{a0}' => "a no-break space",
        '\u{ad}' => "a soft hyphen",
        '\u{200b}'..='\u{200f}' | '\u{2060}' => "a character of no width",
        '\u{feff}' => "a byte order mark",
        _ => return None,
    })
}
