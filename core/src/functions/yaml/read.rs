//! Builds a value from the events of a YAML parser.
//!
//! Invariant: an alias shares its anchor's value, and sizes are checked as if it did not.

use std::rc::Rc;

use libyaml_safer::{Event, EventData, Parser, ScalarStyle};
use rustc_hash::FxHashMap;

use super::scalar::resolve;
use crate::functions::support::{check_depth, check_nodes, failure, shown};
use crate::functions::{CallError, Result};
use crate::value::{Type, Value, convert};

pub fn document(text: &str) -> Result<Value> {
    let mut bytes = text.as_bytes();
    let mut parser = Parser::new();
    parser.set_input_string(&mut bytes);
    let mut reader = Reader { parser, anchors: FxHashMap::default(), line: 1, nodes: 0 };
    reader.next()?;
    if reader.next()? == EventData::StreamEnd {
        return Err(failure("the text holds no YAML document"));
    }
    let first = reader.next()?;
    let value = reader.value(first, 0)?;
    reader.next()?;
    if reader.next()? != EventData::StreamEnd {
        return Err(reader.problem("a second document starts; use `split` to read them one by one"));
    }
    Ok(value)
}

struct Reader<'a> {
    parser: Parser<&'a mut &'a [u8]>,
    /// `None` while the anchor's own value is being read.
    anchors: FxHashMap<String, Option<Value>>,
    line: u64,
    nodes: usize,
}

impl Reader<'_> {
    fn next(&mut self) -> Result<EventData> {
        match self.parser.parse() {
            Ok(Event { data, start_mark, .. }) => {
                self.line = start_mark.line + 1;
                Ok(data)
            }
            Err(error) => {
                self.line = error.problem_mark().map_or(self.line, |mark| mark.line + 1);
                Err(self.problem(&format!("the text is not YAML ({})", error.problem().replace('"', "`"))))
            }
        }
    }

    fn value(&mut self, event: EventData, depth: usize) -> Result<Value> {
        check_depth(depth)?;
        self.count(1)?;
        let (anchor, value) = match event {
            EventData::Scalar { anchor, tag, value, style, .. } => (anchor, self.scalar(tag, &value, style)?),
            EventData::SequenceStart { anchor, tag, .. } => {
                self.open(&anchor, tag, "tag:yaml.org,2002:seq")?;
                (anchor, self.sequence(depth)?)
            }
            EventData::MappingStart { anchor, tag, .. } => {
                self.open(&anchor, tag, "tag:yaml.org,2002:map")?;
                (anchor, self.mapping(depth)?)
            }
            EventData::Alias { anchor } => (None, self.alias(&anchor)?),
            _ => return Err(self.problem("a value is missing")),
        };
        self.anchors.extend(anchor.map(|name| (name, Some(value.clone()))));
        Ok(value)
    }

    fn sequence(&mut self, depth: usize) -> Result<Value> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                EventData::SequenceEnd => return Ok(Value::tuple(items)),
                event => items.push(self.value(event, depth + 1)?),
            }
        }
    }

    /// The later of two entries stays, even if it comes from a merge.
    fn mapping(&mut self, depth: usize) -> Result<Value> {
        let mut entries: Vec<(Rc<str>, Value)> = Vec::new();
        loop {
            let key = match self.next()? {
                EventData::MappingEnd => return Ok(Value::object(entries)),
                EventData::Scalar { tag: None, value, .. } if value == "<<" => None,
                event => Some(self.key(event)?),
            };
            let event = self.next()?;
            let value = self.value(event, depth + 1)?;
            match (key, value.as_mapping()) {
                (Some(key), _) => entries.push((key, value)),
                (None, Some(merged)) => entries.extend(merged.iter().map(|(key, it)| (key.clone(), it.clone()))),
                (None, None) => return Err(self.problem("`<<` can merge only one mapping")),
            }
        }
    }

    fn key(&self, event: EventData) -> Result<Rc<str>> {
        let key = match event {
            EventData::Scalar { tag, value, style, .. } => {
                convert(&self.scalar(tag, &value, style)?, &Type::String).ok()
            }
            _ => None,
        };
        key.and_then(|key| key.as_shared_str().cloned())
            .ok_or_else(|| self.problem("a key must be a string, number or bool"))
    }

    fn scalar(&self, tag: Option<String>, text: &str, style: ScalarStyle) -> Result<Value> {
        let quoted = matches!(style, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted);
        resolve(tag.as_deref(), text, quoted)?.ok_or_else(|| match tag {
            Some(tag) => self.problem(&format!("{} cannot be read with the tag {}", shown(text), shown(&tag))),
            None => self.problem(&format!("{} is not a number that the language can hold", shown(text))),
        })
    }

    fn open(&mut self, anchor: &Option<String>, tag: Option<String>, usual: &str) -> Result<()> {
        self.anchors.extend(anchor.clone().map(|name| (name, None)));
        match tag.filter(|tag| tag != usual) {
            Some(tag) => Err(self.problem(&format!("the tag {} is not supported here", shown(&tag)))),
            None => Ok(()),
        }
    }

    fn alias(&mut self, name: &str) -> Result<Value> {
        let value = self.anchors.get(name).cloned().flatten();
        let value =
            value.ok_or_else(|| self.problem(&format!("no anchor {} is complete before this alias", shown(name))))?;
        check_depth(value.summary().depth as usize)?;
        self.count(value.summary().nodes as usize)?;
        Ok(value)
    }

    fn count(&mut self, nodes: usize) -> Result<()> {
        self.nodes = self.nodes.saturating_add(nodes);
        check_nodes(self.nodes)
    }

    fn problem(&self, what: &str) -> CallError {
        failure(format!("on line {}, {what}", self.line))
    }
}
