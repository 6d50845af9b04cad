//! Reads HCL 1, the syntax of Terraform 0.11. Strings are decoded here, and what is inside `${ }` is left to `hil`.
//!
//! Invariant: every comment is in [`File::comments`], so that the writer can put each one back.

use std::collections::BTreeMap;

use planpad_language::diagnostic::Code;
use planpad_language::limits;
use planpad_language::value::{Type, Value, convert};

use super::{Failure, hil};

#[derive(Default)]
pub struct File {
    pub items: Vec<Item>,
    /// Where each starts and ends, in order.
    pub comments: Vec<(usize, usize)>,
}

/// `name = value` or `name "label" { }`. HCL 1 makes no difference between a block and a map.
#[derive(Clone)]
pub struct Item {
    /// Never empty.
    pub keys: Vec<Key>,
    pub has_equals: bool,
    pub value: Node,
}

#[derive(Clone)]
pub struct Key {
    pub text: String,
    pub is_quoted: bool,
    pub start: usize,
}

#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
}

#[derive(Clone)]
pub enum Kind {
    /// In decimal.
    Number(String),
    Bool(bool),
    String(String),
    /// The `EOF` or `-EOF` after `<<`, and the lines.
    Heredoc(String, String),
    List(Vec<Node>),
    Object(Vec<Item>),
    /// An expression in today's syntax, which stays as it is.
    Modern(String),
}

/// `modern` says where each argument that is valid today ends, by the place of its name. Those that HCL 1 would
/// refuse or misread become [`Kind::Modern`].
pub fn parse(text: &str, modern: &BTreeMap<usize, usize>) -> Result<File, Failure> {
    let mut parser = Parser { text, at: 0, depth: 0, comments: Vec::new(), modern, is_misread: false };
    let items = parser.items()?;
    if parser.at < text.len() {
        return Err(parser.failure("This `}` closes nothing."));
    }
    Ok(File { items, comments: parser.comments })
}

impl Item {
    /// Its first key: an argument's name, or a block's type.
    pub fn name(&self) -> &str {
        &self.keys[0].text
    }

    /// The offset of its first key.
    pub fn start(&self) -> usize {
        self.keys[0].start
    }

    /// Its keys after the first.
    pub fn labels(&self) -> Vec<&str> {
        self.keys[1..].iter().map(|key| key.text.as_str()).collect()
    }
}

impl Node {
    /// Empty unless this is an object.
    pub fn items(&self) -> &[Item] {
        if let Kind::Object(items) = &self.kind { items } else { &[] }
    }

    /// The value of the last item of this name, if this is an object.
    pub fn get(&self, name: &str) -> Option<&Node> {
        self.items().iter().rfind(|item| item.name() == name).map(|item| &item.value)
    }

    /// The text of a quoted string. `None` for a heredoc.
    pub fn as_str(&self) -> Option<&str> {
        if let Kind::String(text) = &self.kind { Some(text) } else { None }
    }

    /// Whether it is written in braces, as both a map and a block's body are.
    pub fn is_object(&self) -> bool {
        matches!(self.kind, Kind::Object(_))
    }

    /// Whether any part of it is in today's syntax.
    pub fn has_modern(&self) -> bool {
        match &self.kind {
            Kind::List(items) => items.iter().any(Node::has_modern),
            Kind::Object(items) => items.iter().any(|item| item.value.has_modern()),
            kind => matches!(kind, Kind::Modern(_)),
        }
    }
}

/// A number as today's syntax writes it.
pub fn decimal(text: &str) -> Option<String> {
    let number = convert(&Value::string(text), &Type::Number).ok()?;
    Some(convert(&number, &Type::String).ok()?.as_str()?.to_owned())
}

struct Parser<'t> {
    text: &'t str,
    at: usize,
    depth: usize,
    comments: Vec<(usize, usize)>,
    modern: &'t BTreeMap<usize, usize>,
    /// A string of the argument at hand makes sense only in today's syntax.
    is_misread: bool,
}

impl<'t> Parser<'t> {
    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    fn failure(&self, detail: &str) -> Failure {
        Failure::new(
            self.at,
            Code::SyntaxErrorInConfigurationFile,
            format!("This is not valid Terraform 0.11. {detail}"),
        )
    }

    /// Passes blanks and comments, and gives the next character.
    fn peek(&mut self) -> Result<Option<char>, Failure> {
        loop {
            self.take_while(|c| matches!(c, ' ' | '\t' | '\r' | '\n'));
            let (start, rest) = (self.at, self.rest());
            if rest.starts_with('#') || rest.starts_with("//") {
                self.take_while(|c| c != '\n');
            } else if let Some(inside) = rest.strip_prefix("/*") {
                self.at += inside.find("*/").ok_or_else(|| self.failure("This comment has no `*/`."))? + 4;
            } else {
                return Ok(rest.chars().next());
            }
            self.comments.push((start, self.at));
        }
    }

    fn eat(&mut self, wanted: char) -> Result<bool, Failure> {
        let is_next = self.peek()? == Some(wanted);
        self.at += usize::from(is_next);
        Ok(is_next)
    }

    fn take_while(&mut self, keeps: fn(char) -> bool) -> &'t str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !keeps(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn items(&mut self) -> Result<Vec<Item>, Failure> {
        let mut items = Vec::new();
        while !matches!(self.peek()?, None | Some('}')) {
            items.push(self.item()?);
            self.eat(',')?;
        }
        Ok(items)
    }

    fn item(&mut self) -> Result<Item, Failure> {
        let mut keys = Vec::new();
        loop {
            let (next, start) = (self.peek()?, self.at);
            let text = match next {
                Some('"') => self.string()?,
                Some(c) if c.is_alphabetic() || c == '_' => self.name().to_owned(),
                Some('{') if !keys.is_empty() => return Ok(Item { keys, has_equals: false, value: self.value()? }),
                Some('=') if keys.len() == 1 => {
                    self.at += 1;
                    return Ok(Item { value: self.argument(keys[0].start)?, keys, has_equals: true });
                }
                _ if keys.is_empty() => return Err(self.failure("A name must come here.")),
                _ => return Err(self.failure("One name and `=`, or names and `{`, must start each item.")),
            };
            keys.push(Key { text, is_quoted: next == Some('"'), start });
        }
    }

    fn name(&mut self) -> &'t str {
        self.take_while(|c| c.is_alphanumeric() || "_-.".contains(c))
    }

    fn argument(&mut self, name_start: usize) -> Result<Node, Failure> {
        self.peek()?;
        let Some(&end) = self.modern.get(&name_start).filter(|end| self.text.get(self.at..**end).is_some()) else {
            return self.value();
        };
        let (start, comments, depth) = (self.at, self.comments.len(), self.depth);
        self.is_misread = false;
        let node = self.value().ok().filter(|_| !self.is_misread);
        if let Some(node) = node.filter(|node| self.text.get(node.end..end).is_none_or(|left| left.trim().is_empty())) {
            return Ok(node);
        }
        self.comments.truncate(comments);
        (self.at, self.depth) = (end, depth);
        Ok(Node { kind: Kind::Modern(self.text[start..end].to_owned()), start, end })
    }

    fn value(&mut self) -> Result<Node, Failure> {
        let (next, start) = (self.peek()?, self.at);
        self.depth += 1;
        if self.depth > limits::SYNTAX_DEPTH {
            return Err(Failure::too_deep(start));
        }
        let kind = match next {
            Some('"') => Kind::String(self.string()?),
            Some('<') if self.rest().starts_with("<<") => self.heredoc()?,
            Some('[') => self.list()?,
            Some('{') => {
                self.at += 1;
                let items = self.items()?;
                if !self.eat('}')? {
                    return Err(self.failure("A `}` is missing."));
                }
                Kind::Object(items)
            }
            Some('0'..='9' | '-' | '.') => self.number()?,
            _ => match self.name() {
                word @ ("true" | "false") => Kind::Bool(word == "true"),
                _ => {
                    self.at = start;
                    return Err(self.failure("A value was a string, a number, a bool, a list or a map."));
                }
            },
        };
        if let Kind::String(text) | Kind::Heredoc(_, text) = &kind {
            self.is_misread |= !self.modern.is_empty() && (text.contains("%{") || hil::parse(text).is_err());
        }
        self.depth -= 1;
        Ok(Node { kind, start, end: self.at })
    }

    fn list(&mut self) -> Result<Kind, Failure> {
        self.at += 1;
        let (mut items, mut needs_comma) = (Vec::new(), false);
        while !self.eat(']')? {
            if self.eat(',')? {
                needs_comma = false;
            } else if std::mem::replace(&mut needs_comma, true) {
                return Err(self.failure("A `,` or a `]` must come here."));
            } else {
                items.push(self.value()?);
            }
        }
        Ok(Kind::List(items))
    }

    fn number(&mut self) -> Result<Kind, Failure> {
        let start = self.at;
        self.at += usize::from(self.rest().starts_with('-'));
        let sign = &self.text[start..self.at];
        let word = self.take_while(|c| c.is_ascii_alphanumeric() || c == '.');
        let is_hex = word.starts_with("0x") || word.starts_with("0X");
        if !is_hex && word.ends_with(['e', 'E']) && self.rest().starts_with(['+', '-']) {
            self.at += 1;
            self.take_while(|c| c.is_ascii_digit());
        }
        let whole =
            |digits, radix| u64::from_str_radix(digits, radix).ok().map(|magnitude| format!("{sign}{magnitude}"));
        let number = match word {
            _ if is_hex => whole(&word[2..], 16),
            _ if word.len() > 1 && word.starts_with('0') && word.bytes().all(|c| c.is_ascii_digit()) => whole(word, 8),
            _ => decimal(&self.text[start..self.at]).filter(|_| !word.starts_with(char::is_alphabetic)),
        };
        number.map(Kind::Number).ok_or_else(|| Failure { at: start, ..self.failure("This is no number.") })
    }

    /// Between `${` and its `}`, quotes and line breaks are allowed, and escapes stay for the interpolation to read.
    fn string(&mut self) -> Result<String, Failure> {
        let (start, mut braces, mut bytes) = (self.at, 0, Vec::new());
        self.at += 1;
        loop {
            let rest = self.rest();
            let mut length = match rest.chars().next() {
                Some('"') if braces == 0 => break,
                Some('\\') if braces == 0 => {
                    self.escape(&mut bytes)?;
                    continue;
                }
                Some(c) if c != '\n' || braces > 0 => c.len_utf8(),
                _ => return Err(self.failure("A string is not closed.")),
            };
            match rest.as_bytes() {
                [b'$', b'{', ..] if braces == 0 => (braces, length) = (1, 2),
                [b'{', ..] if braces > 0 => braces += 1,
                [b'}', ..] if braces > 0 => braces -= 1,
                _ => {}
            }
            bytes.extend(&rest.as_bytes()[..length]);
            self.at += length;
        }
        self.at += 1;
        String::from_utf8(bytes)
            .map_err(|_| Failure { at: start, ..self.failure("This string's escapes are not UTF-8.") })
    }

    fn escape(&mut self, bytes: &mut Vec<u8>) -> Result<(), Failure> {
        let rest = &self.rest()[1..];
        let code = |from, to, radix| Some((u32::from_str_radix(rest.get(from..to)?, radix).ok()?, to));
        let letter = rest.chars().next().unwrap_or_default();
        let read = match letter {
            '0'..='7' => code(0, 3, 8),
            'x' => code(1, 3, 16),
            'u' => code(1, 5, 16),
            'U' => code(1, 9, 16),
            _ => "abtnvfr"
                .find(letter)
                .map(|at| 7 + at as u32)
                .or("\\\"".contains(letter).then_some(letter as u32))
                .zip(Some(1)),
        };
        let unknown = || self.failure("There is no such escape.");
        let (code, length) = read.ok_or_else(unknown)?;
        match letter {
            'u' | 'U' => bytes.extend(char::from_u32(code).ok_or_else(unknown)?.to_string().bytes()),
            _ => bytes.push(u8::try_from(code).map_err(|_| unknown())?),
        }
        self.at += 1 + length;
        Ok(())
    }

    /// The first line that ends in the marker closes it, even if there is text before the marker.
    fn heredoc(&mut self) -> Result<Kind, Failure> {
        let start = self.at;
        self.at += 2 + usize::from(self.rest().starts_with("<<-"));
        let marker = self.take_while(|c| c.is_alphanumeric() || c == '_');
        let opener = self.text[start + 2..self.at].to_owned();
        let Some(lines) = self.rest().strip_prefix('\n').filter(|_| !marker.is_empty()) else {
            return Err(self.failure("A name and a line break must follow `<<`."));
        };
        let is_last = |at: &usize| lines[at + marker.len()..].chars().next().is_none_or(|c| c == '\n');
        let Some(length) = lines.match_indices(marker).map(|(at, _)| at).find(is_last) else {
            return Err(Failure { at: start, ..self.failure("This heredoc is not closed.") });
        };
        self.at += 1 + length + marker.len();
        let body = lines[..length].trim_end_matches([' ', '\t']);
        let line_end = if body.is_empty() || body.ends_with('\n') { "" } else { "\n" };
        Ok(Kind::Heredoc(opener, format!("{body}{line_end}")))
    }
}
