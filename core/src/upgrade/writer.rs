//! Writes the values and the comments of one file, without indentation: the formatter adds that.
//!
//! Invariant: comments leave the queue only by being written.

use std::collections::BTreeSet;

use planpad_language::diagnostic::{Code, Headline};
use planpad_language::provider::Registry;
use planpad_language::syntax::is_identifier;
use planpad_language::value::Type;

use super::expression::escaped;
use super::facts::{Facts, is_list};
use super::hcl1::{Item, Kind, Node};
use super::hil::{self, Expr};
use super::{Failure, TODO};

const COMMENT_WIDTH: usize = 96;

/// How plainly a block was written for Terraform 0.11.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Age {
    #[default]
    Timeless,
    /// It wraps an expression in `"${ }"`, which is still valid.
    Dated,
    /// It has something that is now an error or deprecated.
    Obsolete,
}

pub struct Writer<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub facts: &'a Facts,
    pub registry: &'a dyn Registry,
    /// Text in today's syntax is let through.
    pub is_lenient: bool,
    /// Those that are not written yet.
    pub comments: &'a [(usize, usize)],
    /// Where the latest comment beside a value ends.
    pub comments_end: usize,
    /// Comments that go at the end of the argument at hand.
    pub carried: String,
    /// The variables whose elements are used as lists or maps.
    pub nested: &'a mut BTreeSet<String>,
    pub failures: Vec<Failure>,
    /// The block at hand: how old it looks, and whether its new text would mean something else to a reader who took
    /// the old one for today's syntax.
    pub age: Age,
    pub changes_meaning: bool,
    /// It has arguments in today's syntax, so its arithmetic and its brackets are taken to be today's too.
    pub is_among_modern: bool,
    /// Where the value at hand starts.
    pub at: usize,
    /// Notes for the argument at hand.
    pub todos: Vec<String>,
}

/// How the strings in a value are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Interpolated,
    /// As in a variable's default.
    Plain,
}

impl Writer<'_> {
    pub(super) fn date(&mut self, age: Age) {
        self.age = self.age.max(age);
    }

    pub(super) fn todo(&mut self, note: String) {
        if !self.todos.contains(&note) {
            self.todos.push(note);
        }
    }

    pub(super) fn fail(&mut self, headline: impl Into<Headline>, detail: &str) {
        self.failures.push(Failure::new(self.at, headline, detail.to_owned()));
    }

    /// The notes gathered so far, as comments to go above `place`. One that stands there already is not repeated.
    pub(super) fn take_todos(&mut self, place: usize) -> String {
        let above = self.text[..place].lines().rev().map(str::trim).skip_while(|line| line.is_empty());
        let is_noted =
            !self.todos.is_empty() && above.take_while(|line| line.starts_with('#')).any(|line| line.contains(TODO));
        let mut out = String::new();
        for note in std::mem::take(&mut self.todos).iter().filter(|_| !is_noted) {
            let mut line = format!("# {TODO}:");
            for word in note.split(' ') {
                if line.len() + word.len() >= COMMENT_WIDTH {
                    out += &(std::mem::replace(&mut line, "#".to_owned()) + "\n");
                }
                line += &format!(" {word}");
            }
            out += &(line + "\n");
        }
        out
    }

    /// The comments that start before `place`, each on its own lines, with the blank lines that follow them.
    pub(super) fn comments_before(&mut self, place: usize) -> String {
        let mut out = String::new();
        while let [(start, end), ref rest @ ..] = *self.comments
            && start < place
        {
            self.comments = rest;
            out += &format!("{}\n{}", self.text[start..end].trim_end(), self.blank_line_after(end));
        }
        out
    }

    /// The comments that follow the value that ends at `end` on its line.
    pub(super) fn comments_after(&mut self, mut end: usize) -> String {
        let (text, mut out) = (self.text, String::new());
        let is_beside = |end: usize, start: usize| {
            text.get(end..start).is_some_and(|gap| gap.bytes().all(|c| b" \t,".contains(&c)))
        };
        while let [(start, stop), ref rest @ ..] = *self.comments
            && is_beside(end, start)
        {
            self.comments = rest;
            out += &format!(" {}", text[start..stop].trim_end());
            (end, self.comments_end) = (stop, stop);
        }
        out
    }

    /// Whether a comment that is not written yet starts before `place`.
    pub(super) fn has_comment_before(&self, place: usize) -> bool {
        self.comments.first().is_some_and(|&(start, _)| start < place)
    }

    pub(super) fn has_comment_after(&self, end: usize) -> bool {
        self.text[end..].trim_start_matches([' ', '\t', ',']).starts_with(['#', '/'])
    }

    /// The comments beside a value, to go on a line above. The original drops these, so its lines stay as it writes them.
    pub(super) fn lifted(&mut self, end: usize) -> String {
        let comments = if self.is_lenient { String::new() } else { self.comments_after(end) };
        if comments.is_empty() { comments } else { format!("{}\n", comments.trim_start()) }
    }

    pub(super) fn blank_line_after(&self, end: usize) -> &'static str {
        let rest = &self.text[end..];
        let gap = &rest[..rest.len() - rest.trim_start_matches([' ', '\t', '\n', ',']).len()];
        if gap.matches('\n').nth(1).is_some() && !rest[gap.len()..].starts_with(['}', ']']) { "\n" } else { "" }
    }

    /// `name = value`, with its notes above it and its comments beside it.
    pub(super) fn line(&mut self, item: &Item, name: &str, value: &str) -> String {
        let above = self.comments_before(item.value.end) + &self.take_todos(item.start());
        format!("{above}{name} = {value}{}{}\n", self.comments_after(item.value.end), std::mem::take(&mut self.carried))
    }

    /// The string's expression, unless it is broken.
    pub(super) fn parsed(&mut self, node: &Node) -> Option<Expr> {
        let (Kind::String(text) | Kind::Heredoc(_, text)) = &node.kind else { return None };
        self.at = node.start;
        self.changes_meaning |= text.contains("%{") || text.replace("$${", "").contains("$$");
        let expr = hil::parse(text).map_err(|problem| self.fail(Code::InvalidInterpolatedString, problem)).ok()?;
        if !matches!(expr, Expr::Text(_) | Expr::Template(_)) {
            self.date(Age::Dated);
        }
        Some(expr)
    }

    pub(super) fn value(&mut self, node: &Node, reading: Reading) -> String {
        if let (Kind::String(text) | Kind::Heredoc(_, text), Reading::Plain) = (&node.kind, reading) {
            self.changes_meaning |= text.contains("${") || text.contains("%{");
        }
        match &node.kind {
            Kind::Number(digits) => {
                let written = self.text[node.start..node.end].trim_start_matches('-');
                self.changes_meaning |= written.starts_with('0') && written != digits && !written.contains('.');
                digits.clone()
            }
            Kind::Bool(flag) => flag.to_string(),
            Kind::Modern(text) => text.clone(),
            Kind::String(text) if reading == Reading::Plain => format!("\"{}\"", escaped(text, true)),
            Kind::String(_) => self.parsed(node).map(|expr| self.expression(&expr)).unwrap_or_default(),
            Kind::Heredoc(opener, text) => {
                let lines = match reading {
                    Reading::Plain => escaped(text, false),
                    Reading::Interpolated => {
                        self.parsed(node).map(|expr| self.template(&expr, false)).unwrap_or_default()
                    }
                };
                format!("<<{opener}\n{lines}{}\n", opener.trim_start_matches('-'))
            }
            Kind::List(items) if reading == Reading::Interpolated => self.spliced(node, items),
            Kind::List(items) => self.list(node, items, &mut |this, item| this.value(item, reading)),
            Kind::Object(items) => self.object(node, items, reading),
        }
    }

    /// One line stays one line.
    fn list(&mut self, node: &Node, items: &[Node], write: &mut dyn FnMut(&mut Self, &Node) -> String) -> String {
        let has_comments = self.has_comment_before(node.end);
        if !has_comments && !self.text[node.start..node.end].contains('\n') {
            return format!("[{}]", items.iter().map(|item| write(self, item)).collect::<Vec<_>>().join(", "));
        }
        let mut out = String::from("[\n");
        for item in items {
            out += &self.comments_before(item.start);
            let (text, mut beside) = (write(self, item), self.comments_after(item.end));
            // Where no comma stands between the last item and its comment, the original takes it to be the list's.
            let is_bare = !self.text[item.end..].trim_start_matches([' ', '\t']).starts_with(',');
            if !self.is_lenient
                && is_bare
                && std::ptr::eq(item, &items[items.len() - 1])
                && !beside.contains('\n')
                && self.carried.is_empty()
                && !self.has_comment_after(node.end)
            {
                self.carried += &std::mem::take(&mut beside);
            }
            out += &format!("{text},{beside}\n");
        }
        out + &self.comments_before(node.end) + "]"
    }

    /// A list that an interpolation gave was spliced into the list around it.
    fn spliced(&mut self, node: &Node, items: &[Node]) -> String {
        let facts = self.facts;
        let is_spliced = |item: &Node| item.as_str().is_some() && is_list(&facts.node_type(item));
        let is_unknown = |item: &Node| item.as_str().is_some() && facts.node_type(item).is_dynamic();
        let mut write = |this: &mut Self, item: &Node| this.value(item, Reading::Interpolated);
        match items {
            _ if self.is_among_modern => {}
            [only] if is_spliced(only) => return write(self, only),
            [only] if is_unknown(only) => self.todo(
                "If the expression in these brackets gives a list, remove the brackets: they now make a list of lists. If it gives one item, keep them.".to_owned(),
            ),
            _ if items.iter().any(is_spliced) => {
                // `concat` takes no set, and an item of unknown type may be a list too.
                if items.iter().any(|item| is_unknown(item) || matches!(facts.node_type(item), Type::Set(_))) {
                    return format!("flatten({})", self.list(node, items, &mut write));
                }
                let mut listed = |this: &mut Self, item: &Node| match is_spliced(item) {
                    true => write(this, item),
                    false => format!("[{}]", write(this, item)),
                };
                let lists = self.list(node, items, &mut listed);
                return format!("concat({})", &lists[1..lists.len() - 1]);
            }
            _ => {}
        }
        self.list(node, items, &mut write)
    }

    fn object(&mut self, node: &Node, items: &[Item], reading: Reading) -> String {
        // Notes on the whole argument must not land above the first item of the map.
        let outer = std::mem::take(&mut self.todos);
        let mut out = String::new();
        // Items on one line now need commas between them. A heredoc's own text may hold the line break.
        let is_run_on = |first: &Item, next: &Item| {
            !matches!(first.value.kind, Kind::Heredoc(..) | Kind::Modern(_))
                && !self.text[first.value.end..next.start()].contains([',', '\n'])
        };
        if items.windows(2).any(|pair| is_run_on(&pair[0], &pair[1])) {
            self.date(Age::Obsolete);
        }
        for item in items {
            self.at = item.start();
            if item.keys.len() > 1 {
                self.fail(Code::InvalidMapElement, "A key of a map takes no labels. Write one map inside the other.");
            }
            if !item.has_equals {
                self.date(Age::Obsolete);
            }
            out += &self.comments_before(item.value.start);
            let key = &item.keys[0];
            let name = match hil::parse(&key.text) {
                _ if !key.is_quoted && is_identifier(&key.text) && key.text != "for" => key.text.clone(),
                Ok(expr) if reading == Reading::Interpolated => self.key(&expr),
                _ => format!("\"{}\"", escaped(&key.text, true)),
            };
            let value = self.value(&item.value, reading);
            out += &self.line(item, &name, &value);
        }
        out += &self.comments_before(node.end);
        self.todos = outer;
        if out.is_empty() { "{}".to_owned() } else { format!("{{\n{out}}}") }
    }
}
