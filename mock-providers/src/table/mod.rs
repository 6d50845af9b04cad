//! The table of one version of a provider: its schemas, and what was measured.
//!
//! `docs/internals/cloud-tables.md` describes the format.
//!
//! Invariant: opening a table only finds its lines. A type is decoded when it is asked for, from its own line and
//! those of the pooled blocks that it names. Nothing is cached, so a caller keeps the entries that it uses.

mod decode;
mod pieces;
mod stored;
#[cfg(test)]
mod tests;
mod widen;

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::value::json::Json;

use self::decode::decode;
pub(crate) use self::decode::nesting;
use self::pieces::Piece;
pub use crate::model::facts::{Allowed, Entry, Facts, Measured, Relation, RelationKind, Unset, Wording};

/// A table's text, with an index of its lines so that only the types in use are decoded.
#[derive(Clone)]
pub struct Table {
    text: Rc<str>,
    /// Sorted by key.
    lines: Rc<[Line]>,
    name: String,
    version: String,
    /// Empty unless this is the index of a table that comes in pieces.
    pieces: Rc<[Piece]>,
    /// Lines that take the place of the text's, by key.
    changed: Rc<BTreeMap<String, Json>>,
    /// The table whose pooled blocks those lines may name too.
    next: Option<Rc<Table>>,
    /// It stands for a later release, which also allows each member's `later` values.
    allows_later: bool,
}

/// The error says what is wrong with the table's text.
pub type Result<T> = std::result::Result<T, String>;

impl Table {
    /// Finds the lines of a table, and checks its format.
    pub fn open(text: Rc<str>) -> Result<Table> {
        let lines = find_lines(&text)?;
        let mut table = Table {
            text,
            lines: lines.into(),
            name: String::new(),
            version: String::new(),
            pieces: Rc::default(),
            changed: Rc::default(),
            next: None,
            allows_later: false,
        };
        if !table.lines.is_sorted_by(|a, b| table.key(a) < table.key(b)) {
            return Err("its lines are out of order".to_owned());
        }
        let about = table.line("about")?.filter(|about| about["format"].as_u64() == Some(FORMAT));
        let about = about.ok_or_else(|| format!("it is not in format {FORMAT}"))?;
        let field = |name: &str| about[name].as_str().map(str::to_owned).ok_or_else(|| format!("it has no `{name}`"));
        (table.name, table.version) = (field("name")?, field("version")?);
        table.pieces = Piece::listed(table.line("pieces")?).into();
        Ok(table)
    }

    /// The name of the provider, such as `aws`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The version of the provider that was measured.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The names of the types of one mode, sorted.
    pub fn type_names(&self, mode: Mode) -> Vec<&str> {
        let prefix = format!("{} ", mode.keyword());
        let first = self.lines.partition_point(|line| self.key(line) < prefix.as_str());
        self.lines[first..].iter().map_while(|line| self.key(line).strip_prefix(&prefix)).collect()
    }

    /// `None` if the provider has no such type.
    pub fn entry(&self, mode: Mode, type_name: &str) -> Result<Option<Entry>> {
        self.line(&format!("{} {type_name}", mode.keyword()))?.map(|line| decode(self, &line)).transpose()
    }

    /// The same for a type that only the provider's twin has, such as google-beta.
    #[cfg(test)]
    pub fn twin_entry(&self, mode: Mode, type_name: &str) -> Result<Option<Entry>> {
        self.line(&format!("twin {} {type_name}", mode.keyword()))?.map(|line| decode(self, &line)).transpose()
    }

    /// The identity of a resource type. `None` if it has none.
    pub fn identity_entry(&self, type_name: &str) -> Result<Option<Entry>> {
        self.line(&format!("identity {type_name}"))?.map(|line| decode(self, &line)).transpose()
    }

    /// Decodes the entry for the `provider` block.
    pub fn config_entry(&self) -> Result<Entry> {
        decode(self, &self.line("provider")?.ok_or("it has no `provider` line")?)
    }

    /// The text of the rules that were packed with it.
    pub fn rules(&self) -> Result<String> {
        match self.line("rules")? {
            Some(Json::String(text)) => Ok(text),
            _ => Err("it has no `rules` line".to_owned()),
        }
    }

    /// The major versions, oldest first, in which a type has a feature. `None` if they do not differ in it.
    pub fn majors_with(&self, owner: Option<&(Mode, Rc<str>)>, feature: &str) -> Option<Vec<String>> {
        let features = self.line(&format!("versions {}", key_of(owner))).ok()??;
        Some(features[feature].as_str()?.split(' ').map(str::to_owned).collect())
    }

    fn line(&self, key: &str) -> Result<Option<Json>> {
        if let Some(changed) = self.changed.get(key) {
            return Ok(Some(changed.clone()));
        }
        let Some((holder, at)) = self.holder_of(key).and_then(|holder| Some((holder, holder.position_of(key)?))) else {
            return self.next.as_ref().filter(|_| key.starts_with("pooled ")).map_or(Ok(None), |next| next.line(key));
        };
        serde_json::from_str(&holder.text[holder.lines[at].value.clone()]).map_err(|error| format!("`{key}`: {error}"))
    }

    fn position_of(&self, key: &str) -> Option<usize> {
        self.lines.binary_search_by(|line| self.key(line).cmp(key)).ok()
    }

    fn key(&self, line: &Line) -> &str {
        &self.text[line.key.clone()]
    }
}

const FORMAT: u64 = 1;

struct Line {
    key: Range<usize>,
    value: Range<usize>,
}

/// The key of a type's line, or of the `provider` block's.
fn key_of(owner: Option<&(Mode, Rc<str>)>) -> String {
    owner.map_or_else(|| "provider".to_owned(), |(mode, type_name)| format!("{} {type_name}", mode.keyword()))
}

fn find_lines(text: &str) -> Result<Vec<Line>> {
    if !text.starts_with('{') || text.lines().next_back() != Some("}") {
        return Err("it is cut short, or is not a table".to_owned());
    }
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let content = line.trim_end().trim_end_matches(',');
        if let Some((key, value)) = content.strip_prefix('"').and_then(|rest| rest.split_once("\":")) {
            let end = start + content.len();
            lines.push(Line { key: start + 1..start + 1 + key.len(), value: end - value.len()..end });
        }
        start += line.len();
    }
    Ok(lines)
}
