//! `csvdecode`, with the strictness of Go's reader: quotes must enclose a whole field.

use super::Result;
use super::support::{check_nodes, count_bytes, failure, shown, whole};
use crate::limits::cost;
use crate::order::Order;
use crate::value::{Type, Value};

crate::functions! {
    /// Reads comma-separated values into a list of objects. The first line names the columns.
    ///
    /// Every field is a string, and empty lines are skipped.
    ///
    /// ```tofu
    /// > csvdecode("name,port\nweb,80")
    /// tolist([
    ///   {
    ///     "name" = "web"
    ///     "port" = "80"
    ///   },
    /// ])
    /// ```
    fn csvdecode(
        /// A header line, then rows with as many fields.
        text: &str,
    ) -> Value
    where cost = count_bytes(text, b",\n") * cost::CONVERTING,
    {
        let text = text.strip_suffix('\r').unwrap_or(text).replace("\r\n", "\n");
        let mut reader = Reader { text: &text, rest: &text };
        let header = reader.record()?.ok_or_else(|| failure("the text has no header line"))?;
        let mut sorted: Vec<&String> = header.iter().collect();
        sorted.order();
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(failure(format!("two columns are named {}", shown(pair[0]))));
        }
        let columns = Value::object(header.iter().enumerate().map(|(at, name)| (name.as_str(), Value::number(at))));
        let keys = columns.as_mapping().map(|mapping| mapping.keys().clone()).unwrap_or_default();
        let order: Vec<usize> = columns.children().iter().filter_map(whole).map(|at| at as usize).collect();
        let mut rows = Vec::new();
        while let Some(fields) = reader.record()? {
            if fields.len() != header.len() {
                let (line, given, wanted) = (reader.line(), fields.len(), header.len());
                return Err(failure(format!("the header has {wanted} fields, but line {line} has {given}")));
            }
            rows.push(Value::object_of(keys.clone(), order.iter().map(|&at| Value::string(&fields[at])).collect()));
            check_nodes(rows.len() * (1 + header.len()))?;
        }
        Ok(Value::list(Type::object_of(keys, vec![Type::String; order.len()]), rows))
    }
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
}

impl Reader<'_> {
    fn record(&mut self) -> Result<Option<Vec<String>>> {
        self.rest = self.rest.trim_start_matches('\n');
        if self.rest.is_empty() {
            return Ok(None);
        }
        let mut fields = Vec::new();
        loop {
            let field = self.field().filter(|_| self.rest.is_empty() || self.rest.starts_with([',', '\n']));
            fields.push(field.ok_or_else(|| {
                failure(format!("on line {}, quotes must enclose a whole field and be doubled inside it", self.line()))
            })?);
            check_nodes(fields.len())?;
            match self.rest.strip_prefix(',') {
                Some(rest) => self.rest = rest,
                None => return Ok(Some(fields)),
            }
        }
    }

    fn field(&mut self) -> Option<String> {
        let (plain, rest) = self.rest.split_at(self.rest.find([',', '\n', '"']).unwrap_or(self.rest.len()));
        self.rest = rest;
        if !plain.is_empty() {
            return Some(plain.to_owned());
        }
        let mut parts = Vec::new();
        while let Some(opened) = self.rest.strip_prefix('"') {
            let (part, rest) = opened.split_once('"')?;
            parts.push(part);
            self.rest = rest;
        }
        Some(parts.join("\""))
    }

    fn line(&self) -> usize {
        self.text[..self.text.len() - self.rest.len()].split('\n').count()
    }
}
