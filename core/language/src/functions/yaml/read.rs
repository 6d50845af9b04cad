//! Builds a value from the structure of a YAML document.
//!
//! Invariant: an alias shares its anchor's value, and sizes are checked as if it did not.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::cursor::{Cursor, Problem, TAB, is_break};
use super::scalar::{STANDARD_TAGS, resolve};
use super::{Flavour, kubernetes};
use crate::functions::support::{check_depth, check_nodes, failure, shown};
use crate::functions::{CallError, Host, Result};
use crate::limits::cost;
use crate::value::{Type, Value, convert};

/// Decodes one document.
pub(super) fn document(text: &str, flavour: Flavour, host: &mut dyn Host) -> Result<Value> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace(['\r', '\u{85}'], "\n");
    let is_forbidden = |character: char| {
        (character.is_control() && character != '\t' && character != '\n') || "\u{fffe}\u{ffff}".contains(character)
    };
    if let Some(at) = text.find(is_forbidden) {
        return Err(failure(format!("on line {}, there is a control character", text[..at].split('\n').count())));
    }
    let (anchors, handles) = Default::default();
    Reader { cursor: Cursor::new(&text), flavour, host, anchors, handles, depth: 0, nodes: 0 }.document()
}

/// The most characters from the start of a key to its colon, unless `?` introduces it.
const LONGEST_KEY: usize = 1024;

#[derive(Clone, Copy, Default)]
struct Properties<'a> {
    anchor: Option<&'a str>,
    tag: Option<&'a str>,
}

/// A scalar stays as text until it is known whether it is a key.
enum Node<'a> {
    Scalar { properties: Properties<'a>, text: String, style: Style },
    Built(Value),
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Plain,
    Quoted,
    Block,
}

type Entries = Vec<(Rc<str>, Value)>;

struct Reader<'a> {
    cursor: Cursor<'a>,
    flavour: Flavour,
    host: &'a mut dyn Host,
    /// `None` while the anchor's own value is being read.
    anchors: FxHashMap<&'a str, Option<Value>>,
    /// What `%TAG` lines say that `!name!` stands for.
    handles: FxHashMap<&'a str, &'a str>,
    depth: usize,
    nodes: usize,
}

impl<'a> Reader<'a> {
    fn document(&mut self) -> Result<Value> {
        let has_directives = self.directives()?;
        if self.cursor.at_document_edge() && self.cursor.eat("---") {
            self.cursor.fresh = false;
        } else if self.flavour == Flavour::Kubernetes && self.cursor.at_document_edge() {
            return Ok(Value::null(Type::Dynamic));
        } else if has_directives || self.cursor.at_document_edge() {
            return Err(failure("the text holds no YAML document"));
        }
        let root = self.block_node(-1, false)?;
        let value = self.value(root)?;
        self.cursor.skip();
        // Kubernetes reads no further than the first document.
        if self.flavour == Flavour::Kubernetes && self.cursor.at_document_edge() {
            return Ok(value);
        }
        while self.cursor.at_document_edge() && self.cursor.eat("...") {
            self.cursor.fresh = false;
            self.cursor.skip();
        }
        match self.cursor.rest {
            "" => Ok(value),
            _ if self.cursor.at_document_edge() => Err(self.problem("a second document starts; `split` them first")),
            _ => Err(self.unexpected("the end of the document")),
        }
    }

    fn directives(&mut self) -> Result<bool> {
        let mut has_version = false;
        self.cursor.skip();
        while self.cursor.column == 0 && self.cursor.rest.starts_with('%') {
            let words = self.cursor.take_line().split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
            match words.collect::<Vec<_>>()[..] {
                ["%YAML", "1.1"] if !has_version => has_version = true,
                ["%TAG", handle, prefix] if !is_tag_handle(handle) || !is_tag_prefix(prefix) => {
                    return Err(self.problem("`%TAG` takes a handle such as `!e!`, and then a URI in ASCII"));
                }
                ["%TAG", handle, prefix] if self.handles.insert(handle, prefix).is_none() => {}
                _ => return Err(self.problem("the only directives are `%YAML 1.1` and `%TAG`")),
            }
            self.cursor.skip();
        }
        Ok(has_version || !self.handles.is_empty())
    }

    /// Reads what belongs to a block that is indented by `parent`. Under a key, a sequence need not be indented.
    fn block_node(&mut self, parent: isize, under_key: bool) -> Result<Node<'a>> {
        let mut properties = Properties::default();
        loop {
            self.cursor.skip();
            let column = self.cursor.column as isize;
            let may_start = self.cursor.fresh && (column > parent || (column == parent && under_key));
            if may_start && self.cursor.at_word("-") {
                return self.collection(properties, "seq", |reader| reader.block_sequence(column, column == parent));
            }
            if column >= parent && self.cursor.rest.starts_with(['|', '>']) {
                let text = self.scan(|cursor| cursor.block_scalar(parent))?;
                return Ok(Node::Scalar { properties, text, style: Style::Block });
            }
            if column <= parent || self.cursor.at_document_edge() {
                return Ok(empty(properties));
            }
            let start = self.cursor;
            let starts_mapping = may_start && (start.at_word("?") || self.implicit_key(parent).is_some());
            self.cursor = start;
            if starts_mapping {
                return self.collection(properties, "map", |reader| reader.block_mapping(column));
            }
            if !self.property(&mut properties)? {
                return self.inline_node(properties, parent);
            }
        }
    }

    fn block_sequence(&mut self, indent: isize, level_with_keys: bool) -> Result<Value> {
        let mut items = Vec::new();
        while self.continues(indent)? {
            if self.cursor.eat_word("-") {
                let item = self.block_node(indent, false)?;
                items.push(self.value(item)?);
            } else if level_with_keys {
                break;
            } else {
                return Err(self.unexpected("`- `"));
            }
        }
        Ok(Value::tuple(items))
    }

    fn block_mapping(&mut self, indent: isize) -> Result<Value> {
        let mut entries = Entries::new();
        while self.continues(indent)? {
            let (key, has_value) = if self.cursor.eat_word("?") {
                (self.block_node(indent, true)?, self.continues(indent)? && self.cursor.eat_word(":"))
            } else {
                (self.implicit_key(indent).ok_or_else(|| self.unexpected("a key and `: `"))?, true)
            };
            let value = if has_value { self.block_node(indent, true)? } else { empty(Properties::default()) };
            self.add_entry(key, value, &mut entries)?;
        }
        Ok(Value::object(entries))
    }

    /// Whether another entry of the block at `indent` comes next.
    fn continues(&mut self, indent: isize) -> Result<bool> {
        self.cursor.skip();
        match self.cursor.column as isize {
            column if column < indent || self.cursor.at_document_edge() => Ok(false),
            column if column == indent && self.cursor.fresh => Ok(true),
            _ if self.cursor.fresh => Err(self.unexpected("a line that is indented like the one above")),
            _ => Err(self.unexpected("the end of the line (a value with `: ` in it needs quotes)")),
        }
    }

    /// Reads a scalar on one line and the colon after it. If there is none, the cursor is left anywhere.
    fn implicit_key(&mut self, parent: isize) -> Option<Node<'a>> {
        let (start, mut properties) = (self.cursor, Properties::default());
        while self.property(&mut properties).ok()? {
            self.cursor.take_blanks();
        }
        if self.cursor.rest.starts_with(is_break) {
            return None;
        }
        let key = self.scalar(properties, parent).ok()?;
        self.cursor.take_blanks();
        (self.cursor.at_word(":") && self.is_short_key(start) && self.cursor.eat(":")).then_some(key)
    }

    fn is_short_key(&self, start: Cursor) -> bool {
        let written = &start.rest[..start.rest.len() - self.cursor.rest.len()];
        start.line == self.cursor.line && !written.is_empty() && written.chars().count() <= LONGEST_KEY
    }

    fn inline_node(&mut self, properties: Properties<'a>, parent: isize) -> Result<Node<'a>> {
        if self.cursor.eat("[") {
            self.collection(properties, "seq", |reader| reader.flow(parent, "]"))
        } else if self.cursor.eat("{") {
            self.collection(properties, "map", |reader| reader.flow(parent, "}"))
        } else if properties.anchor.or(properties.tag).is_none() && self.cursor.eat("*") {
            self.alias().map(Node::Built)
        } else {
            self.scalar(properties, parent)
        }
    }

    /// What follows `[` or `{`. In a sequence, `key: value` is a mapping of one entry.
    fn flow(&mut self, parent: isize, closing: &str) -> Result<Value> {
        let was_in_flow = std::mem::replace(&mut self.cursor.in_flow, true);
        let (mut items, mut entries) = (Vec::new(), Entries::new());
        self.cursor.skip();
        while !self.cursor.eat(closing) {
            let start = self.cursor;
            let is_explicit = self.cursor.eat("?");
            let first = self.flow_node(parent)?;
            if self.cursor.rest.len() == start.rest.len() {
                return Err(self.unexpected(&format!("a value or `{closing}`")));
            }
            let has_value = self.cursor.rest.starts_with(':') && (is_explicit || self.is_short_key(start));
            if has_value || is_explicit || closing == "}" {
                let value = if has_value && self.cursor.eat(":") {
                    self.flow_node(parent)?
                } else {
                    empty(Properties::default())
                };
                self.add_entry(first, value, &mut entries)?;
                items.extend((closing == "]").then(|| Value::object(std::mem::take(&mut entries))));
            } else {
                items.push(self.value(first)?);
            }
            if !self.cursor.eat(",") && !self.cursor.rest.starts_with(closing) {
                return Err(self.unexpected(&format!("`,` or `{closing}`")));
            }
            self.cursor.skip();
        }
        (self.cursor.in_flow, self.cursor.fresh) = (was_in_flow, false);
        Ok(if closing == "]" { Value::tuple(items) } else { Value::object(entries) })
    }

    fn flow_node(&mut self, parent: isize) -> Result<Node<'a>> {
        let mut properties = Properties::default();
        self.cursor.skip();
        while self.property(&mut properties)? {
            self.cursor.skip();
        }
        let node = self.inline_node(properties, parent)?;
        self.cursor.skip();
        Ok(node)
    }

    fn scalar(&mut self, properties: Properties<'a>, parent: isize) -> Result<Node<'a>> {
        let (text, style) = match self.scan(Cursor::quoted)? {
            Some(text) => (text, Style::Quoted),
            None => (self.scan(|cursor| cursor.plain(parent))?.unwrap_or_default(), Style::Plain),
        };
        Ok(Node::Scalar { properties, text, style })
    }

    /// Reads an anchor or a tag, if one comes next and the node has none yet.
    fn property(&mut self, properties: &mut Properties<'a>) -> Result<bool> {
        if properties.anchor.is_none() && self.cursor.eat("&") {
            properties.anchor = Some(self.scan(Cursor::anchor)?);
        } else if properties.tag.is_none() && self.cursor.rest.starts_with('!') {
            properties.tag = Some(self.cursor.tag());
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn collection(
        &mut self,
        properties: Properties<'a>,
        kind: &str,
        read: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Node<'a>> {
        if let Some(tag) = properties.tag.filter(|tag| self.full_tag(tag).strip_prefix(STANDARD_TAGS) != Some(kind)) {
            return Err(self.problem(&format!("the tag {} is not supported here", shown(tag))));
        }
        self.anchors.extend(properties.anchor.map(|name| (name, None)));
        self.depth += 1;
        check_depth(self.depth)?;
        let value = read(self)?;
        self.depth -= 1;
        self.anchors.extend(properties.anchor.map(|name| (name, Some(value.clone()))));
        Ok(Node::Built(value))
    }

    fn alias(&mut self) -> Result<Value> {
        let name = self.scan(Cursor::anchor)?;
        let value = self.anchors.get(name).cloned().flatten();
        let value =
            value.ok_or_else(|| self.problem(&format!("no anchor {} is complete before this alias", shown(name))))?;
        check_depth(value.summary().depth as usize)?;
        self.nodes += value.summary().nodes as usize;
        check_nodes(self.nodes).map(|()| value)
    }

    /// The later of two entries stays, even if it comes from a merge.
    fn add_entry(&mut self, key: Node<'a>, value: Node<'a>, entries: &mut Entries) -> Result<()> {
        let value = self.value(value)?;
        let name = match key {
            Node::Scalar { properties: Properties { tag: None, .. }, text, .. } if text == "<<" => {
                let list = value.as_sequence().filter(|_| self.flavour == Flavour::Kubernetes);
                // Of several mappings, the first wins.
                for merged in list.map_or(std::slice::from_ref(&value), |list| list.items()).iter().rev() {
                    let merged = merged.as_mapping().ok_or_else(|| self.problem("`<<` can merge only one mapping"))?;
                    // A short alias can stand for a big mapping, so the length of the text does not pay for this.
                    self.host.charge(merged.keys().len() * cost::ELEMENT)?;
                    entries.extend(merged.iter().map(|(key, value)| (key.clone(), value.clone())));
                }
                return Ok(());
            }
            // An anchor on a key is forgotten.
            Node::Scalar { properties, text, style } => Some(self.resolved(properties.tag, &text, style)?),
            Node::Built(_) => None,
        };
        let name = name.and_then(|name| convert(&name, &Type::String).ok()?.as_shared_str().cloned());
        entries.push((name.ok_or_else(|| self.problem("a key must be a string, number or bool"))?, value));
        Ok(())
    }

    fn value(&mut self, node: Node<'a>) -> Result<Value> {
        self.nodes += 1;
        check_nodes(self.nodes)?;
        match node {
            Node::Built(value) => Ok(value),
            Node::Scalar { properties, text, style } => {
                let mut value = self.resolved(properties.tag, &text, style)?;
                // A block is first read like a bare word and then made a string, so `yes` in it becomes "true".
                if style == Style::Block && properties.tag.is_none() {
                    value = convert(&value, &Type::String).unwrap_or(value);
                }
                self.anchors.extend(properties.anchor.map(|name| (name, Some(value.clone()))));
                Ok(value)
            }
        }
    }

    fn resolved(&mut self, tag: Option<&str>, text: &str, style: Style) -> Result<Value> {
        let full_tag = tag.map(|tag| self.full_tag(tag));
        let value = match self.flavour {
            Flavour::Language => resolve(full_tag.as_deref(), text, style == Style::Quoted)?,
            Flavour::Kubernetes => kubernetes::resolve(full_tag.as_deref(), text, style == Style::Plain),
        };
        let value = value.ok_or_else(|| match tag {
            Some(tag) => self.problem(&format!("{} cannot be read with the tag {}", shown(text), shown(tag))),
            None => self.problem(&format!("{} is not a number that the language can hold", shown(text))),
        })?;
        value.exceeded_limit().map_or(Ok(value), |limit| Err(CallError::Limit(limit)))
    }

    fn full_tag(&self, written: &str) -> String {
        if let Some(verbatim) = written.strip_prefix("!<").and_then(|rest| rest.strip_suffix('>')) {
            return verbatim.to_owned();
        }
        let (handle, name) = written.split_at(written.rfind('!').map_or(0, |at| at + 1));
        let usual = if handle == "!!" { STANDARD_TAGS } else { handle };
        [self.handles.get(handle).copied().unwrap_or(usual), name].concat()
    }

    fn scan<T>(&mut self, read: impl FnOnce(&mut Cursor<'a>) -> Result<T, Problem>) -> Result<T> {
        read(&mut self.cursor).map_err(|problem| self.problem(problem))
    }

    fn unexpected(&self, wanted: &str) -> CallError {
        if self.cursor.rest.starts_with('\t') {
            self.problem(TAB)
        } else {
            self.problem(&format!("YAML needs {wanted}"))
        }
    }

    fn problem(&self, what: &str) -> CallError {
        failure(format!("on line {}, {what}", self.cursor.line))
    }
}

fn empty(properties: Properties) -> Node {
    Node::Scalar { properties, text: String::new(), style: Style::Plain }
}

/// `!`, `!!` or `!name!`.
fn is_tag_handle(handle: &str) -> bool {
    let name = handle.strip_prefix('!').and_then(|rest| rest.strip_suffix('!'));
    let is_word = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    handle == "!" || name.is_some_and(is_word)
}

fn is_tag_prefix(prefix: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_;/?:@&=+$,.!~*'()[]%".contains(&byte);
    let escapes_ascii = |after: &str| matches!(after.as_bytes(), [b'0'..=b'7', low, ..] if low.is_ascii_hexdigit());
    prefix.bytes().all(is_allowed) && prefix.split('%').skip(1).all(escapes_ascii)
}
