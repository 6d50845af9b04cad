//! Prints a string: in quotes, as a heredoc compared line by line, or as the JSON that it holds.

use planpad_language::dialect::{Switch, Switches};
use planpad_language::limits;
use rustc_hash::FxHashMap;

use super::{PartKind, Printer, Style};
use crate::render::diff::{Diff, Document, Edit, Node, Pair, Shape, align, untyped};

impl Printer<'_> {
    pub(super) fn string(&mut self, diff: &Diff, before: Option<&str>, after: Option<&str>, style: Style) {
        let levels = limits::VALUE_DEPTH.checked_sub(style.depth);
        let [old, new] = [before, after].map(|text| {
            Document::parse(text.filter(|text| text.len() <= limits::JSON_STRING_BYTES)?, levels?, self.switches)
        });
        if diff.edit == Edit::Change && old.is_some() != new.is_some() {
            let side = |edit, shape| Diff { edit, forces_replacement: false, position: None, shape };
            let sides = [side(Edit::Remove, Shape::String(before, None)), side(Edit::Add, Shape::String(None, after))];
            self.retyped(&sides, style);
        } else if old.is_some() || new.is_some() {
            let pair =
                Pair::of_nodes(old.as_ref().map(Node::Document), new.as_ref().map(Node::Document), self.switches);
            self.json(diff, &untyped(&pair), style);
        } else if before.into_iter().chain(after).any(|text| text.contains('\n')) {
            self.heredoc(diff, before, after, style);
        } else {
            self.one_line(if diff.edit == Edit::Add { after } else { before });
            if diff.edit == Edit::Change {
                self.arrow();
                self.one_line(after);
            }
            self.ending(diff, style.bare(style.is_bare || before.is_none()));
        }
    }

    fn one_line(&mut self, text: Option<&str>) {
        match text {
            Some(text) => self.quoted(text),
            None => self.scalar(None),
        }
    }

    fn heredoc(&mut self, diff: &Diff, before: Option<&str>, after: Option<&str>, style: Style) {
        self.sink.part(PartKind::String, "<<-EOT");
        self.replacement(diff.forces_replacement, style);
        let lines = match diff.edit {
            Edit::Change => compare_lines(&lines_of(before), &lines_of(after), self.switches),
            _ => lines_of(before.or(after)).into_iter().map(|line| (Edit::Keep, line)).collect(),
        };
        for (edit, line) in lines {
            self.line(style.inner(), edit);
            self.sink.part(PartKind::String, line);
        }
        self.line(style, Edit::Keep);
        self.sink.part(PartKind::String, "EOT");
        self.removal(diff, style);
    }

    fn json(&mut self, diff: &Diff, content: &Diff, style: Style) {
        let is_only_whitespace = diff.edit == Edit::Change && content.edit == Edit::Keep;
        let inner = style.inner().bare(true).showing_unchanged(style.shows_unchanged || is_only_whitespace);
        let comment = |printer: &mut Self| match (is_only_whitespace, diff.forces_replacement) {
            (true, true) => printer.explainable(PartKind::ForcesReplacement, " # whitespace changes force replacement"),
            (true, false) => printer.sink.part(PartKind::Comment, " # whitespace changes"),
            (false, forces_replacement) => printer.replacement(forces_replacement, style),
        };
        self.plain("jsonencode(");
        if !has_members(content) {
            self.diff(content, inner);
            self.plain(")");
            return comment(self);
        }
        if is_only_whitespace {
            comment(self);
        }
        self.line(inner, if diff.edit == Edit::Change && !is_only_whitespace { Edit::Change } else { Edit::Keep });
        self.diff(content, inner);
        if !is_only_whitespace {
            comment(self);
        }
        self.line(style, Edit::Keep);
        self.plain(")");
        self.removal(diff, style);
    }
}

fn has_members(diff: &Diff) -> bool {
    match &diff.shape {
        Shape::List { items, .. } => !items.is_empty(),
        Shape::Object { entries, .. } => !entries.is_empty(),
        Shape::Retyped(sides) => sides.iter().any(has_members),
        _ => false,
    }
}

/// Text of several lines is trimmed first, so a change at its very start or end cannot be seen.
fn lines_of(text: Option<&str>) -> Vec<&str> {
    match text {
        Some(text) if text.contains('\n') => text.trim().split('\n').collect(),
        _ => vec![text.unwrap_or("null")],
    }
}

fn compare_lines<'a>(before: &[&'a str], after: &[&'a str], switches: Switches) -> Vec<(Edit, &'a str)> {
    let mut seen: FxHashMap<&str, u32> = FxHashMap::default();
    let mut class = |line: &&'a str| {
        let next = seen.len() as u32;
        *seen.entry(line).or_insert(next)
    };
    let (old, new): (Vec<_>, Vec<_>) =
        (before.iter().map(&mut class).collect(), after.iter().map(&mut class).collect());
    let mut lines = Vec::new();
    for pair in align(&old, &new, switches, &|_, _| false) {
        match pair {
            (Some(x), Some(y)) if old[x] == new[y] || !switches.has(Switch::ListsByIndex) => {
                lines.push((Edit::Keep, before[x]))
            }
            (x, y) => {
                lines.extend(x.map(|x| (Edit::Remove, before[x])));
                lines.extend(y.map(|y| (Edit::Add, after[y])));
            }
        }
    }
    lines
}
