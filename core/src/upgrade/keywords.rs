//! Writes what used to be quoted and no longer is: types, keywords and the references of meta-arguments.

use planpad_language::diagnostic::Code;
use planpad_language::syntax::is_identifier;
use planpad_language::value::Type;

use super::blocks::{MAPS, is_argument_name};
use super::expression::escaped;
use super::facts::is_among;
use super::hcl1::{Item, Kind, Node};
use super::writer::{Age, Reading, Writer};

impl Writer<'_> {
    pub(super) fn variable_type(&mut self, variable: &str, node: &Node) -> String {
        let ty = self.facts.variable_type(variable);
        let is_nested = ty.element() == Some(&Type::String) && self.nested.contains(variable);
        self.unquoted(node, &|word| match word {
            // `list(any)` would still want one type for all elements, which maps with different keys may not have.
            "list" | "map" if is_nested || ty.has_dynamic() => Some("any".to_owned()),
            "list" | "map" => Some(ty.to_string()),
            _ => is_identifier(word).then(|| word.to_owned()),
        })
    }

    pub(super) fn unquoted(&mut self, node: &Node, convert: &dyn Fn(&str) -> Option<String>) -> String {
        let bare = node.as_str().and_then(convert).inspect(|_| self.date(Age::Obsolete));
        bare.unwrap_or_else(|| self.value(node, Reading::Plain))
    }

    pub(super) fn references(&mut self, item: &Item, convert: fn(&str) -> Option<String>) -> String {
        let Kind::List(items) = &item.value.kind else {
            self.fail(Code::InvalidLegacyArgument.with(&[&item.name()]), "It must be a list of strings.");
            return String::new();
        };
        if item.name() == "ignore_changes" && items.iter().any(|path| path.as_str() == Some("*")) {
            self.date(Age::Obsolete);
            return "all".to_owned();
        }
        let mut out = String::new();
        for reference in items {
            out += &self.comments_before(reference.start);
            let above = self.lifted(reference.end);
            let bare = self.unquoted(reference, &convert);
            let beside = self.comments_after(reference.end);
            out += &format!("{above}{bare},{beside}\n");
        }
        out += &self.comments_before(item.value.end);
        match out.strip_suffix(",\n").filter(|line| items.len() == 1 && !line.contains('\n')) {
            _ if out.is_empty() => "[]".to_owned(),
            Some(line) if !line.contains(['#', '/']) => format!("[{line}]"),
            _ => format!("[\n{out}]"),
        }
    }
}

/// `depends_on` names an object, or one instance of it, and no attribute.
pub fn dependency(text: &str) -> Option<String> {
    let text = text.strip_prefix("${").and_then(|inner| inner.strip_suffix('}')).unwrap_or(text);
    let parts: Vec<_> = text.trim().split('.').collect();
    let most = if matches!(parts[0], "data" | "module") { 3 } else { 2 };
    let names = parts.iter().take(most).take_while(|part| is_identifier(part)).count();
    let index = parts.get(names).and_then(|part| part.parse::<usize>().ok()).map(|index| format!("[{index}]"));
    (names > 1).then(|| parts[..names].join(".") + &index.unwrap_or_default())
}

/// A flat path such as `tags.%` or `disk.0.size`.
pub fn ignored(text: &str) -> Option<String> {
    let mut parts = text.split('.').take_while(|part| !matches!(*part, "%" | "#" | "*" | ""));
    let root = parts.next().filter(|part| is_identifier(part))?;
    Some(parts.fold(root.to_owned(), |path, part| match part.parse::<usize>() {
        Ok(index) => format!("{path}[{index}]"),
        // A key of a map is ignored only if it is written in brackets.
        _ if is_among(&path, MAPS) || !is_argument_name(part) => format!("{path}[\"{}\"]", escaped(part, true)),
        _ => format!("{path}.{part}"),
    }))
}
