//! Prints what has members, and counts those that it hides.

use std::borrow::Cow;

use planpad_language::value::quote;

use super::{Margin, PartKind, Printer, Step, Style};
use crate::render::attribute_name;
use crate::render::diff::{Blocks, Diff, Edit, Entry, Shape};

/// Attributes that tell one object from another, so that they show in full even when they do not change.
const ALWAYS_SHOWN: [&str; 3] = ["id", "name", "tags"];

impl Printer<'_> {
    /// Each change has one unchanged element on either side for context.
    pub(super) fn list(&mut self, diff: &Diff, items: &[Diff], style: Style) {
        let inner = style.inner();
        self.enclosed(diff, ("[", "]"), items.is_empty(), diff.forces_replacement, style, &mut |printer| {
            let is_edited = |at: usize| items.get(at).is_some_and(|item| item.edit != Edit::Keep);
            let mut hidden = 0;
            for (at, item) in items.iter().enumerate() {
                if style.hides(item) && !is_edited(at + 1) && !is_edited(at.wrapping_sub(1)) {
                    hidden += 1;
                    continue;
                }
                printer.hidden(std::mem::take(&mut hidden), "element", inner);
                printer.element(item, if is_edited(at) { inner.bare(true) } else { inner.showing_unchanged(true) });
            }
            printer.hidden(hidden, "element", inner);
        });
    }

    /// Elements without context. With `passes_on`, they say "forces replacement" in place of the whole.
    pub(super) fn members(&mut self, diff: &Diff, items: &[Diff], passes_on: bool, style: Style) {
        let inner = style.inner().bare(true).forcing(diff.forces_replacement && passes_on);
        self.enclosed(
            diff,
            ("[", "]"),
            items.is_empty(),
            diff.forces_replacement && !passes_on,
            style,
            &mut |printer| {
                items.iter().filter(|item| !style.hides(item)).for_each(|item| printer.element(item, inner));
                printer.hidden(items.iter().filter(|item| style.hides(item)).count(), "element", inner);
            },
        );
    }

    pub(super) fn map(&mut self, diff: &Diff, entries: &[Entry], nested: bool, style: Style) {
        let inner = style.inner().bare(nested || diff.edit == Edit::Remove).forcing(diff.forces_replacement && nested);
        self.enclosed(
            diff,
            ("{", "}"),
            entries.is_empty(),
            diff.forces_replacement && !nested,
            style,
            &mut |printer| {
                let keys: Vec<_> = entries.iter().map(|(key, _)| quote(key)).collect();
                let width = keys.iter().map(String::len).max().filter(|_| !nested).unwrap_or(0);
                for (key, (name, item)) in keys.iter().zip(entries).filter(|(_, (_, item))| !style.hides(item)) {
                    printer.warning(item, inner);
                    printer.sink.enter(Step::Key(name));
                    printer.assignment(key, width, item, inner);
                    printer.sink.leave();
                    if let Shape::Object { .. } = item.shape {
                        printer.plain(",");
                    }
                }
                printer.hidden(entries.iter().filter(|(_, item)| style.hides(item)).count(), "element", inner);
            },
        );
    }

    pub(super) fn object(&mut self, diff: &Diff, entries: &[Entry], nested: bool, style: Style) {
        self.enclosed(diff, ("{", "}"), entries.is_empty(), diff.forces_replacement, style, &mut |printer| {
            printer.attributes(entries, style.inner().bare(!nested));
        });
    }

    pub(super) fn block(&mut self, diff: &Diff, attributes: &[Entry], blocks: &[Blocks], style: Style) {
        let (inner, is_empty) = (style.inner(), attributes.is_empty() && blocks.is_empty());
        self.enclosed(diff, ("{", "}"), is_empty, diff.forces_replacement, style.bare(true), &mut |printer| {
            printer.attributes(attributes, inner);
            for group in blocks {
                for (at, (label, item)) in group.items.iter().filter(|(_, item)| !style.hides(item)).enumerate() {
                    if at == 0 && !attributes.is_empty() {
                        printer.sink.start_line(inner.depth, Margin::Blank);
                    }
                    printer.nested_block(group.name, *label, item, inner.forcing(group.forces_replacement));
                }
            }
            let hidden = blocks.iter().flat_map(|group| &group.items).filter(|(_, item)| style.hides(item)).count();
            if hidden > 0 {
                printer.sink.start_line(inner.depth, Margin::Blank);
                printer.hidden(hidden, "block", inner);
            }
        });
    }

    fn nested_block(&mut self, name: &str, label: Option<&str>, diff: &Diff, style: Style) {
        self.warning(diff, style);
        self.line(style, diff.edit);
        self.sink.part(PartKind::Name, &attribute_name(name));
        self.plain(" ");
        if let Some(label) = label {
            self.quoted(label);
            self.plain(" ");
        }
        self.sink.enter(Step::Attribute(name));
        self.sink.enter(label.map_or(Step::Position(diff.position), Step::Key));
        self.diff(diff, style);
        self.sink.leave();
        self.sink.leave();
    }

    fn attributes(&mut self, entries: &[Entry], style: Style) {
        let names: Vec<Cow<str>> = entries.iter().map(|(name, _)| attribute_name(name)).collect();
        let width = names.iter().map(|name| name.len()).max().unwrap_or(0);
        let mut hidden = 0;
        for (name, (key, item)) in names.iter().zip(entries) {
            let style = style.showing_unchanged(style.shows_unchanged || ALWAYS_SHOWN.contains(&&**name));
            if style.hides(item) {
                hidden += 1;
                continue;
            }
            self.warning(item, style);
            self.sink.enter(Step::Attribute(key));
            self.assignment(name, width, item, style);
            self.sink.leave();
        }
        self.hidden(hidden, "attribute", style);
    }

    fn element(&mut self, diff: &Diff, style: Style) {
        self.warning(diff, style);
        self.line(style, diff.edit);
        self.sink.enter(Step::Position(diff.position));
        self.diff(diff, style);
        self.sink.leave();
        self.plain(",");
    }

    fn hidden(&mut self, count: usize, noun: &str, style: Style) {
        if count > 0 {
            self.line(style, Edit::Keep);
            let plural = if count == 1 { "" } else { "s" };
            self.sink.part(PartKind::Comment, &format!("# ({count} unchanged {noun}{plural} hidden)"));
        }
    }

    fn enclosed(
        &mut self,
        diff: &Diff,
        (open, close): (&str, &str),
        is_empty: bool,
        forces_replacement: bool,
        style: Style,
        body: &mut dyn FnMut(&mut Self),
    ) {
        self.plain(open);
        if !is_empty {
            self.replacement(forces_replacement, style);
            body(self);
            self.line(style, Edit::Keep);
        }
        self.plain(close);
        self.removal(diff, style);
        if is_empty {
            self.replacement(forces_replacement, style);
        }
    }
}
