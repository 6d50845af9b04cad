//! Writes what was inside `${ }` in today's syntax, so that it keeps its value.
//!
//! Where the original upgrader is right, the text is the same as its own, down to where calls are broken over lines.

use planpad_language::diagnostic::Code;
use planpad_language::syntax::is_identifier;
use planpad_language::value::Type;

use super::facts::{is_among, is_instance_key};
use super::hil::{Expr, OPERATORS};
use super::writer::{Age, Writer};

/// Arguments that take more bytes than this go on lines of their own.
const ONE_LINE: usize = 60;
const CONDITIONAL: usize = 0;
const UNARY: usize = OPERATORS.len() + 1;
const TERM: usize = UNARY + 1;

/// Conversions that HIL had under `__builtin_`, as an outer and an inner call.
const CONVERSIONS: [(&str, &str, &str); 6] = [
    ("BoolToString", "tostring", "tobool"),
    ("FloatToString", "tostring", "tonumber"),
    ("IntToString", "tostring", "floor"),
    ("StringToInt", "floor", "tostring"),
    ("StringToFloat", "tonumber", "tostring"),
    ("StringToBool", "tobool", "tostring"),
];

/// An expression's text, and how tightly its outermost operator binds.
struct Printed {
    text: String,
    level: usize,
}

impl Printed {
    fn new(text: String, level: usize) -> Printed {
        Printed { text, level }
    }

    /// As an operand of an operator at `level`, in parentheses if it binds less tightly.
    fn within(self, level: usize) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text }
    }
}

impl Writer<'_> {
    pub(super) fn expression(&mut self, expr: &Expr) -> String {
        self.printed(expr).text
    }

    /// A name alone would be taken as the key itself.
    pub(super) fn key(&mut self, expr: &Expr) -> String {
        let text = self.printed(expr).within(TERM);
        let is_reference = matches!(expr, Expr::Name(_) | Expr::Index(..)) || text.ends_with(']');
        if is_reference { format!("({text})") } else { text }
    }

    /// The inside of a quoted string or of a heredoc.
    pub(super) fn template(&mut self, expr: &Expr, is_quoted: bool) -> String {
        let parts = if let Expr::Template(parts) = expr { &parts[..] } else { std::slice::from_ref(expr) };
        let mut out = String::new();
        for part in parts {
            if let Expr::Text(text) = part {
                out += &escaped(text, is_quoted);
                continue;
            }
            // A `$` right before `${` would escape it.
            let dollars = out.split_off(out.trim_end_matches('$').len());
            if !dollars.is_empty() {
                out += &format!("${{\"{dollars}\"}}");
            }
            out += &format!("${{{}}}", self.expression(part));
        }
        out
    }

    fn printed(&mut self, expr: &Expr) -> Printed {
        let text = match expr {
            Expr::Text(_) | Expr::Template(_) => format!("\"{}\"", self.template(expr, true)),
            Expr::Number(digits, _) => digits.clone(),
            Expr::Bool(flag) => flag.to_string(),
            Expr::Name(name) => self.reference(name, None),
            Expr::Index(name, key) => {
                let key = self.expression(key);
                self.reference(name, Some(key))
            }
            Expr::Call(name, arguments) => self.call(name, arguments),
            Expr::Negate(inner) => return Printed::new(format!("-{}", self.number(inner).within(UNARY)), UNARY),
            Expr::Not(inner) => {
                let (operand, is_bool) = (self.truth(inner), self.facts.type_of(inner) == Type::Bool);
                // The original's spelling is right only for a bool: `!` converts a string, and `==` does not.
                return match is_bool && operand.level == TERM && !self.is_lenient {
                    true => Printed::new(format!("false == {}", operand.text), level_of("==")),
                    false => Printed::new(format!("!{}", operand.within(UNARY)), UNARY),
                };
            }
            Expr::Binary(operator, sides) => return self.binary(operator, sides, true),
            Expr::Conditional(parts) => {
                let condition = self.truth(&parts[0]).within(CONDITIONAL + 1);
                let [if_true, if_false] = [&parts[1], &parts[2]].map(|part| self.printed(part));
                return Printed::new(format!("{condition} ? {} : {}", if_true.text, if_false.text), CONDITIONAL);
            }
        };
        Printed::new(text, TERM)
    }

    pub(super) fn count(&mut self, expr: &Expr) -> String {
        self.number(expr).text
    }

    /// Where a number was wanted, a bool variable was 1 or 0.
    fn number(&mut self, expr: &Expr) -> Printed {
        let printed = self.printed(expr);
        match self.facts.type_of(expr) == Type::Bool {
            true => Printed::new(format!("{} ? 1 : 0", printed.within(CONDITIONAL + 1)), CONDITIONAL),
            false => printed,
        }
    }

    /// Where a bool was wanted, a variable of 1 was true and one of 0 was false.
    fn truth(&mut self, expr: &Expr) -> Printed {
        let (printed, level) = (self.printed(expr), level_of("!="));
        match self.facts.type_of(expr) == Type::Number {
            true => Printed::new(format!("{} != 0", printed.within(level + 1)), level),
            false => printed,
        }
    }

    fn binary(&mut self, operator: &str, [left, right]: &[Expr; 2], may_round: bool) -> Printed {
        let level = level_of(operator);
        let [a, b] = [left, right].map(|side| match operator {
            "&&" | "||" => self.truth(side),
            _ if level >= level_of("+") => self.number(side),
            _ => self.printed(side),
        });
        if operator == "-" && a.text == "0" {
            return Printed::new(format!("-{}", b.within(UNARY)), UNARY);
        }
        // `a + (b + c)` needs no parentheses, but `a - (b - c)` and `a * (b / c)` do.
        let regroups = matches!(operator, "+" | "&&" | "||") || operator == "*" && !b.text.contains(['/', '%']);
        let text = format!("{} {operator} {}", a.within(level), b.within(if regroups { level } else { level + 1 }));
        if level == level_of("==") {
            self.flag_comparison(left, right, &text);
        }
        let whole = |side: &Expr| if let Expr::Number(digits, _) = side { digits.parse::<u64>().ok() } else { None };
        let is_exact = whole(left).zip(whole(right)).is_some_and(|(a, b)| a.checked_rem(b) == Some(0));
        let is_whole = !self.facts.is_fraction(left) && !self.facts.is_fraction(right);
        // Dividing whole numbers used to drop the remainder.
        if operator == "/" && may_round && is_whole && !is_exact && !self.is_among_modern {
            self.changes_meaning = true;
            return Printed::new(format!("floor({text})"), TERM);
        }
        Printed::new(text, level)
    }

    /// `==` used to convert one side to the type of the other, and now calls them different.
    fn flag_comparison(&mut self, left: &Expr, right: &Expr, text: &str) {
        let is_suspect = |value: &Expr, literal: &Expr| {
            let variable = if let Expr::Name(name) = value { name.strip_prefix("var.") } else { None };
            let declared = variable.and_then(|name| self.facts.variables.get(name));
            let is_open = declared.is_some_and(|body| body.get("type").is_none() && body.get("default").is_none());
            match (self.facts.type_of(value), literal) {
                // Only a declared type keeps a caller from giving a bool.
                (ty, Expr::Text(word)) if matches!(word.as_str(), "true" | "false") => {
                    ty != Type::String || declared.is_some_and(|body| body.get("type").is_none())
                }
                (Type::Bool | Type::Number, Expr::Text(word)) => word.parse::<i64>().is_ok(),
                (Type::String, Expr::Bool(_) | Expr::Number(..)) => !is_open,
                (Type::Bool, Expr::Number(..)) | (Type::Number, Expr::Bool(_)) => true,
                _ => false,
            }
        };
        if (is_suspect(left, right) || is_suspect(right, left)) && !self.is_among_modern {
            self.todo(format!(
                "Values of different types are no longer equal: `true` is not `\"true\"`, and `1` is not `\"1\"`. Make sure that both sides of `{}` have one type.",
                text.replace('\n', "")
            ));
        }
    }

    fn call(&mut self, name: &str, arguments: &[Expr]) -> String {
        match (name, arguments) {
            // `file` now refuses what is not text, and these hash any bytes.
            (_, [Expr::Call(inner, path)])
                if inner == "file" && is_among(name, "base64sha256 base64sha512 md5 sha1 sha256 sha512") =>
            {
                return self.call(&format!("file{name}"), path);
            }
            ("floor", [Expr::Binary("/", sides)]) => {
                return enclosed("floor(", vec![self.binary("/", sides, false).text], ")");
            }
            ("lookup", [map, key]) => {
                self.note_collection(map);
                return format!("{}[{}]", self.printed(map).within(TERM), self.expression(key));
            }
            ("map", _) if arguments.len().is_multiple_of(2) => {
                self.date(Age::Obsolete);
                let entries =
                    arguments.chunks(2).map(|pair| format!("{} = {}\n", self.key(&pair[0]), self.expression(&pair[1])));
                return if arguments.is_empty() {
                    "{}".to_owned()
                } else {
                    format!("{{\n{}}}", entries.collect::<String>())
                };
            }
            _ => {}
        }
        let collections = match name {
            "join" => arguments.get(1..).unwrap_or_default(),
            "lookup" | "element" | "contains" | "index" | "slice" => arguments.get(..1).unwrap_or_default(),
            _ if is_among(name, "coalescelist compact concat distinct keys merge sort values zipmap") => arguments,
            _ => &[],
        };
        collections.iter().for_each(|collection| self.note_collection(collection));
        if let ("transpose" | "flatten", [whole]) = (name, arguments) {
            self.note_nested(whole);
        }
        let mut texts: Vec<_> = arguments.iter().map(|argument| self.expression(argument)).collect();
        let builtin = name.strip_prefix("__builtin_");
        let conversion = CONVERSIONS.iter().find(|(old_name, ..)| Some(*old_name) == builtin);
        match (name, conversion) {
            ("list", _) => {
                self.date(Age::Obsolete);
                enclosed("[", texts, "]")
            }
            (_, Some((_, outer, inner))) => format!("{outer}({inner}({}))", texts.join(", ")),
            ("__builtin_FloatToInt" | "__builtin_IntToFloat", _) => enclosed("floor(", texts, ")"),
            _ => {
                if name == "element"
                    && arguments.first().is_some_and(|list| matches!(self.facts.type_of(list), Type::Set(_)))
                {
                    texts[0] = format!("tolist({})", texts[0]);
                }
                enclosed(&format!("{name}("), texts, ")")
            }
        }
    }

    /// `expr` is used as a list or a map. If it is an element of a variable, that variable holds no strings.
    fn note_collection(&mut self, expr: &Expr) {
        match expr {
            Expr::Index(name, _) => self.nested.extend(name.strip_prefix("var.").map(str::to_owned)),
            Expr::Call(name, arguments) if is_among(name, "element lookup") => {
                arguments.iter().take(1).for_each(|collection| self.note_nested(collection));
            }
            _ => {}
        }
    }

    /// The elements of `expr` are lists or maps.
    pub(super) fn note_nested(&mut self, expr: &Expr) {
        match expr {
            Expr::Name(name) => self.nested.extend(name.strip_prefix("var.").map(str::to_owned)),
            Expr::Call(name, arguments) if is_among(name, "coalescelist concat distinct merge slice values") => {
                arguments.iter().for_each(|argument| self.note_nested(argument));
            }
            _ => {}
        }
    }

    fn reference(&mut self, name: &str, mut key: Option<String>) -> String {
        let mut parts: Vec<_> = name.split('.').collect();
        let declared_name = parts.get(if parts[0] == "data" { 2 } else { 1 });
        if declared_name.is_some_and(|name| !is_identifier(name)) && parts[0] != "self" {
            let headline = Code::InvalidLegacyAddress.with(&[&name, &self.path]);
            self.fail(headline, "A name can no longer start with a digit. Rename it where it is declared and wherever it is used, and then upgrade.");
        }
        let mut instance = None;
        if let Some((resource, at)) = self.facts.resource(&parts).filter(|(_, at)| *at < parts.len()) {
            let is_key = is_instance_key(parts[at]);
            match (resource.has_count, &parts[at..]) {
                (true, ["count"]) => return format!("length({})", parts[..at].join(".")),
                (false, ["count"]) => return "1".to_owned(),
                (true, ["*", _]) if key.is_some() => instance = key.take().map(|key| (at, key)),
                (true, _) if !is_key => parts.insert(at, "0"),
                (false, ["0", ..]) => _ = parts.remove(at),
                _ => {}
            }
            // A state's outputs stood directly on the data source that reads it.
            let attribute = at + usize::from(parts.get(at).is_some_and(|part| is_instance_key(part)));
            if let (Some(schema), Some(first)) = (&resource.schema, parts.get(attribute))
                && schema.block.attribute("outputs").is_some_and(|outputs| outputs.ty.is_dynamic())
                && schema.block.attribute(first).is_none()
            {
                parts.insert(attribute, "outputs");
            }
        }
        let mut text = parts[0].to_owned();
        let is_set = |length: usize| matches!(self.facts.name_type(&parts[..length].join(".")), Type::Set(_));
        for (at, part) in parts.iter().enumerate().skip(1) {
            match (&instance, part.parse::<usize>()) {
                (Some((place, key)), _) if *place == at => text += &format!("[{key}]"),
                // After `.*`, brackets would index the whole result and not each element.
                _ if *part == "*" || is_identifier(part) || parts[..at].contains(&"*") => text += &format!(".{part}"),
                (_, Ok(index)) if is_set(at) => text = format!("tolist({text})[{index}]"),
                (_, Ok(index)) => text += &format!("[{index}]"),
                _ => text += &format!("[\"{part}\"]"),
            }
        }
        match key {
            Some(key) if is_set(parts.len()) => format!("tolist({text})[{key}]"),
            Some(key) => format!("{text}[{key}]"),
            None => text,
        }
    }
}

/// `text` as it must be written to stay only text.
pub fn escaped(text: &str, is_quoted: bool) -> String {
    let text = text.replace("${", "$${").replace("%{", "%%{");
    match is_quoted {
        true => text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r"),
        false => text,
    }
}

fn level_of(operator: &str) -> usize {
    OPERATORS.iter().position(|level| level.contains(&operator)).map_or(TERM, |at| at + 1)
}

fn enclosed(open: &str, items: Vec<String>, close: &str) -> String {
    let line = items.join(", ");
    match line.len() > ONE_LINE || line.contains('\n') {
        true => format!("{open}\n{},\n{close}", items.join(",\n")),
        false => format!("{open}{line}{close}"),
    }
}
