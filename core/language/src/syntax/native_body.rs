//! Holds a body in native syntax against a [`Shape`].

use std::ops::Range;

use super::ast::{Attribute, ExprKind, Ident};
use super::body::{Block, Body, Content, Shape};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Native {
    pub items: Vec<Item>,
    /// The place of the `{`, or the start of the file.
    pub start: Span,
    pub is_damaged: bool,
    pub lost_items: bool,
    /// Where a syntax error hides the body's items from OpenTofu, though not from us.
    pub hidden: Vec<Range<usize>>,
}

#[derive(Clone, Debug)]
pub enum Item {
    Attribute(Attribute),
    Block {
        block: Block,
        /// The header ended in `{`. If not, it may never have been meant as a block, and gets no further errors.
        is_sound: bool,
    },
}

impl Item {
    /// An argument's name, or a block's type.
    pub fn name(&self) -> &Ident {
        match self {
            Item::Attribute(attribute) => &attribute.name,
            Item::Block { block, .. } => &block.kind,
        }
    }

    /// `None` for a block.
    pub fn attribute(&self) -> Option<&Attribute> {
        if let Item::Attribute(attribute) = self { Some(attribute) } else { None }
    }

    /// `None` for an argument.
    pub fn block(&self) -> Option<&Block> {
        if let Item::Block { block, .. } = self { Some(block) } else { None }
    }
}

impl Native {
    /// With no items.
    pub fn empty(start: Span) -> Native {
        Native { items: Vec::new(), start, is_damaged: false, lost_items: false, hidden: Vec::new() }
    }

    /// Whether `shape` names any of the items.
    pub fn has_any_of(&self, shape: Shape) -> bool {
        self.items.iter().any(|item| match item {
            Item::Attribute(attribute) => shape.attributes.contains(&&*attribute.name.name),
            Item::Block { block, .. } => shape.labels_of(&block.kind.name).is_some(),
        })
    }

    /// The items that fit `shape`, and a body of the others.
    pub fn split(&self, shape: Shape, diagnostics: &mut Vec<Diagnostic>) -> (Content, Body) {
        let mut content = Content::default();
        let mut rest = Vec::new();
        for item in &self.items {
            match item {
                Item::Attribute(attribute) if shape.attributes.contains(&&*attribute.name.name) => {
                    content.attributes.push(attribute.clone());
                }
                Item::Attribute(_) => rest.push(item.clone()),
                Item::Block { block, is_sound } => match shape.labels_of(&block.kind.name) {
                    Some(names) if names.len() == block.labels.len() => content.blocks.push(block.clone()),
                    Some(names) => diagnostics.extend(is_sound.then(|| wrong_labels(block, names))),
                    None => rest.push(item.clone()),
                },
            }
        }
        (content, Body::native(Native { items: rest, hidden: self.hidden.clone(), ..*self }))
    }

    /// Reports every item, as the ones left over when `content` was taken.
    pub fn refuse(&self, shape: Shape, content: &Content, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.extend(self.items.iter().filter_map(|item| match item {
            Item::Attribute(attribute) => Some(unsupported_argument(attribute, shape, content)),
            Item::Block { block, is_sound } => is_sound.then(|| unsupported_block(block, shape)),
        }));
    }

    /// As [`Body::just_attributes`]. Only the first block is reported.
    pub fn just_attributes(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<Attribute> {
        let Content { attributes, blocks } = self.written();
        if let Some(block) = blocks.first() {
            let name = &block.kind.name;
            let diagnostic = Diagnostic::error(block.kind.span, Code::UnexpectedBlock.with(&[&name]))
                .detail("Only arguments can stand here, each written `name = value`.");
            diagnostics.push(offer_equals(diagnostic, block));
        }
        attributes
    }

    /// All arguments, and the blocks whose headers are sound.
    pub fn written(&self) -> Content {
        let mut content = Content::default();
        for item in &self.items {
            match item {
                Item::Attribute(attribute) => content.attributes.push(attribute.clone()),
                Item::Block { block, is_sound: true } => content.blocks.push(block.clone()),
                Item::Block { .. } => {}
            }
        }
        content
    }
}

fn wrong_labels(block: &Block, names: &[&str]) -> Diagnostic {
    let kind = &block.kind.name;
    let example: String = names.iter().map(|name| format!(" \"{}\"", name.to_uppercase())).collect();
    let count = match names.len() {
        0 => "no labels".to_owned(),
        1 => "one label".to_owned(),
        count => format!("{count} labels"),
    };
    let diagnostic = match block.labels.get(names.len()) {
        Some(extra) => Diagnostic::error(extra.span, Code::ExtraneousLabel.with(&[&kind])),
        None => {
            let brace = block.body.missing_item_span();
            let headline = Code::MissingLabel.with(&[&names[block.labels.len()], &kind]);
            Diagnostic::error(Span { end: brace.start + 1, ..brace }, headline)
        }
    };
    diagnostic.detail(format!("A `{kind}` block has {count}: `{kind}{example} {{ … }}`."))
}

fn unsupported_argument(attribute: &Attribute, shape: Shape, content: &Content) -> Diagnostic {
    let Ident { name, span } = &attribute.name;
    let diagnostic = Diagnostic::error(*span, Code::UnsupportedArgument);
    let Some(labels) = shape.labels_of(name) else {
        let names = shape.unset(content).chain(shape.blocks.iter().map(|(kind, _)| *kind));
        return diagnostic.detail(format!("There is no argument named `{name}` here.")).suggest(name, *span, names);
    };
    let diagnostic =
        diagnostic.detail(format!("`{name}` is a block here, so it is written without `=`: `{name} {{ … }}`."));
    match attribute.value.kind {
        ExprKind::Object(_) if labels.is_empty() => {
            let between = Span { start: span.end, end: attribute.value.span.start, ..*span };
            diagnostic.fix("Remove the `=`", vec![(between, " ".into())])
        }
        ExprKind::Tuple(_) => diagnostic.hint("For several of them, repeat the block."),
        _ if shape.labels_of("dynamic").is_some() => {
            diagnostic.hint(format!("To make blocks from a value, use `dynamic \"{name}\" {{ … }}`."))
        }
        _ => diagnostic,
    }
}

fn unsupported_block(block: &Block, shape: Shape) -> Diagnostic {
    let Ident { name, span } = &block.kind;
    let diagnostic = Diagnostic::error(*span, Code::UnsupportedBlockType);
    if shape.attributes.contains(&&**name) {
        let detail = format!("`{name}` is an argument here, so it needs an `=`: `{name} = {{ … }}`.");
        return offer_equals(diagnostic.detail(detail), block);
    }
    let names = shape.blocks.iter().map(|(kind, _)| *kind);
    diagnostic.detail(format!("There is no block type named `{name}` here.")).suggest(name, *span, names)
}

fn offer_equals(diagnostic: Diagnostic, block: &Block) -> Diagnostic {
    if !block.labels.is_empty() {
        return diagnostic;
    }
    diagnostic.fix("Add `=`", vec![(Span { start: block.kind.span.end, ..block.kind.span }, " =".into())])
}
