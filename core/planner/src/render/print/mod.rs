//! Prints a diff tree as OpenTofu does, line for line.

mod collections;
mod sink;
mod strings;

use planpad_language::dialect::Switches;
use planpad_language::value::quote;
pub use sink::{DiffLine, Lines, PartKind, Step};
use sink::{Margin, Sink};

use super::diff::{Diff, Edit, Kind, Node, Secret, Shape};

/// Names are aligned up to this width, or one huge key would pad every line beside it.
const WIDEST: usize = 512;

/// Prints diffs into a sink, so that text and structured lines come from the same code.
pub struct Printer<'a> {
    sink: &'a mut dyn Sink,
    has_symbols: bool,
    switches: Switches,
}

/// What a diff's surroundings ask of it.
#[derive(Clone, Copy, Default)]
pub struct Style {
    depth: usize,
    /// A removal does not end in `-> null`.
    is_bare: bool,
    shows_unchanged: bool,
    /// The collection around it forces replacement, and says so on each member.
    forces_replacement: bool,
}

impl Style {
    /// Sets whether unchanged parts are printed rather than hidden.
    pub fn showing_unchanged(self, shows_unchanged: bool) -> Style {
        Style { shows_unchanged, ..self }
    }

    /// Sets whether a removal is printed without its `-> null`.
    pub fn bare(self, is_bare: bool) -> Style {
        Style { is_bare, ..self }
    }

    fn inner(self) -> Style {
        Style { depth: self.depth + 1, forces_replacement: false, ..self }
    }

    fn forcing(self, forces_replacement: bool) -> Style {
        Style { forces_replacement, ..self }
    }

    fn hides(self, diff: &Diff) -> bool {
        diff.edit == Edit::Keep && !self.shows_unchanged
    }
}

impl<'a> Printer<'a> {
    /// A printer that appends text to `out`.
    pub fn to_text(out: &'a mut super::Styled, has_symbols: bool, switches: Switches) -> Printer<'a> {
        Printer { sink: out, has_symbols, switches }
    }

    /// A printer that appends structured lines to `out`.
    pub fn to_lines(out: &'a mut Lines, has_symbols: bool, switches: Switches) -> Printer<'a> {
        Printer { sink: out, has_symbols, switches }
    }

    /// Goes on from the present line, and does not end its last one.
    pub fn diff(&mut self, diff: &Diff, style: Style) {
        match &diff.shape {
            Shape::Scalar(before, after) => {
                self.scalar(if diff.edit == Edit::Add { *after } else { *before });
                if diff.edit == Edit::Change {
                    self.arrow();
                    self.scalar(*after);
                }
                self.ending(diff, style);
            }
            Shape::String(before, after) => self.string(diff, *before, *after, style),
            Shape::List { items, nested: false } => self.list(diff, items, style),
            Shape::List { items, nested: true } => self.members(diff, items, false, style),
            Shape::Set { items, nested } => self.members(diff, items, *nested, style),
            Shape::Map { entries, nested } => self.map(diff, entries, *nested, style),
            Shape::Object { entries, nested } => self.object(diff, entries, *nested, style),
            Shape::Block { attributes, blocks } => self.block(diff, attributes, blocks, style),
            Shape::Sensitive(_) => {
                self.explainable(PartKind::Sensitive, "(sensitive value)");
                self.ending(diff, style);
            }
            Shape::SensitiveBlock(_) => {
                self.explainable(PartKind::Plain, "{");
                self.replacement(diff.forces_replacement, style);
                let depth = style.depth + usize::from(self.has_symbols);
                self.remark(depth, "# At least one attribute in this block is (or was) sensitive,");
                self.remark(depth, "# so its contents will not be displayed.");
                self.line(style, Edit::Keep);
                self.plain("}");
            }
            Shape::Unknown(before) => {
                if diff.edit != Edit::Add {
                    match before {
                        Some(before) => self.diff(before, style.bare(true)),
                        None => self.scalar(None),
                    }
                    self.arrow();
                }
                self.explainable(PartKind::Unknown, "(known after apply)");
                self.replacement(diff.forces_replacement, style);
            }
            Shape::UnknownBlocks => {
                self.explainable(PartKind::Unknown, "(known after apply)");
                self.replacement(diff.forces_replacement, style);
            }
            Shape::Retyped(sides) => self.retyped(sides, style),
            Shape::WriteOnly => {
                self.explainable(PartKind::Sensitive, "(write-only attribute)");
                self.replacement(diff.forces_replacement, style);
                self.removal(diff, style);
            }
        }
    }

    /// A line `name = …`, with `name` padded to `width`.
    pub fn assignment(&mut self, name: &str, width: usize, diff: &Diff, style: Style) {
        self.line(style, diff.edit);
        self.sink.part(PartKind::Name, name);
        // Widths are measured in bytes but filled in characters, so names beyond ASCII push `=` further out.
        let mut padding = width.min(WIDEST).saturating_sub(name.chars().count());
        while padding > 0 {
            let step = padding.min(super::SPACES.len());
            self.plain(&super::SPACES[..step]);
            padding -= step;
        }
        self.plain(" = ");
        self.diff(diff, style);
    }

    fn retyped(&mut self, [before, after]: &[Diff; 2], style: Style) {
        self.diff(before, style.bare(true));
        self.arrow();
        self.diff(after, style.bare(true));
    }

    /// The lines above a value that gains or loses its sensitive mark.
    fn warning(&mut self, diff: &Diff, style: Style) {
        let (secret, noun) = match diff.shape {
            Shape::Sensitive(secret) => (secret, "attribute value"),
            Shape::SensitiveBlock(secret) => (secret, "block"),
            _ => return,
        };
        let Secret { was_sensitive, is_sensitive, content } = secret;
        if was_sensitive == is_sensitive || matches!(content, Edit::Add | Edit::Remove) {
            return;
        }
        let (first, second) = match is_sensitive {
            true => ("be marked as sensitive and will not", "# display in UI output after applying this change."),
            false => ("no longer be marked as sensitive", "# after applying this change."),
        };
        self.remark(style.depth, &format!("# Warning: this {noun} will {first}"));
        self.remark(style.depth, second);
        if content == Edit::Keep && matches!(diff.shape, Shape::Sensitive(_)) {
            self.sink.part(PartKind::Comment, " The value is unchanged.");
        }
    }

    fn scalar(&mut self, node: Option<Node>) {
        let Some(node) = node else { return self.sink.part(PartKind::Keyword, "null") };
        self.sink.part(if node.kind() == Kind::Number { PartKind::Number } else { PartKind::Keyword }, &node.text());
    }

    fn quoted(&mut self, text: &str) {
        if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\') {
            ["\"", text, "\""].into_iter().for_each(|piece| self.sink.part(PartKind::String, piece));
        } else {
            self.sink.part(PartKind::String, &quote(text));
        }
    }

    fn ending(&mut self, diff: &Diff, style: Style) {
        self.removal(diff, style);
        self.replacement(diff.forces_replacement, style);
    }

    fn removal(&mut self, diff: &Diff, style: Style) {
        if diff.edit == Edit::Remove && !style.is_bare {
            self.arrow();
            self.scalar(None);
        }
    }

    fn replacement(&mut self, forces_replacement: bool, style: Style) {
        if forces_replacement || style.forces_replacement {
            self.plain(" ");
            self.explainable(PartKind::ForcesReplacement, "# forces replacement");
        }
    }

    fn line(&mut self, style: Style, edit: Edit) {
        self.sink.start_line(style.depth, if self.has_symbols { Margin::Symbol(edit) } else { Margin::None });
    }

    fn remark(&mut self, depth: usize, text: &str) {
        self.sink.start_line(depth, Margin::Remark);
        self.sink.part(PartKind::Comment, text);
    }

    fn explainable(&mut self, kind: PartKind, text: &str) {
        self.sink.part(kind, text);
        self.sink.offer_why();
    }

    fn arrow(&mut self) {
        self.sink.part(PartKind::Arrow, " -> ");
    }

    fn plain(&mut self, text: &str) {
        self.sink.part(PartKind::Plain, text);
    }
}
