//! What stands between a block's braces, whichever syntax it is written in.
//!
//! JSON cannot tell an argument from a block, so a body gives up its content only when told what [`Shape`] to expect.
//!
//! Invariant: what a syntax error may have caused is reported here only as an echo.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ast::{Attribute, Ident};
use super::json::Json;
use super::native_body::{Item, Native};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Body(Form);

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: Ident,
    pub labels: Vec<Ident>,
    pub body: Body,
    /// The type and the labels. In JSON, the bracket that opens the body.
    pub header: Span,
    /// The whole block.
    pub span: Span,
}

/// What a body may hold.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shape<'a> {
    pub attributes: &'a [&'a str],
    /// Those of `attributes` that must be set.
    pub required: &'a [&'a str],
    /// Each block type, and the names of its labels.
    pub blocks: &'a [(&'a str, &'a [&'a str])],
}

/// The items of a body that fit a [`Shape`], in source order.
#[derive(Clone, Debug, Default)]
pub struct Content {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
enum Form {
    Native(Rc<Native>),
    Json(Rc<Json>),
    /// A base and then its overrides, none of them layered itself.
    Layered(Rc<[Body]>),
    /// Two bodies read as one.
    Joined(Rc<[Body; 2]>),
}

const MISSING: Code = Code::MissingRequiredArgument;
const DYNAMIC: Shape = Shape { attributes: &[], required: &[], blocks: &[("dynamic", &["type"])] };

impl Content {
    /// The argument of this name, if it is set.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| &*attribute.name.name == name)
    }

    /// The blocks of this type, in source order.
    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().filter(move |block| &*block.kind.name == kind)
    }
}

impl Body {
    /// A body with no items. Whatever it lacks is reported at `span`.
    pub fn empty(span: Span) -> Body {
        Body::native(Native::empty(span))
    }

    /// The items that fit `shape`. Any other is an error.
    pub fn content(&self, shape: Shape, diagnostics: &mut Vec<Diagnostic>) -> Content {
        let (content, rest) = self.partial_content(shape, diagnostics);
        rest.refuse(shape, &content, diagnostics);
        content
    }

    /// The items that fit `shape`, and a body of the others.
    pub fn partial_content(&self, shape: Shape, diagnostics: &mut Vec<Diagnostic>) -> (Content, Body) {
        let (content, rest) = match &self.0 {
            Form::Native(native) if !native.has_any_of(shape) => (Content::default(), self.clone()),
            Form::Native(native) => native.split(shape, diagnostics),
            Form::Json(json) => json.split(shape, diagnostics),
            Form::Layered(layers) => return split_layers(layers, shape, diagnostics),
            Form::Joined(halves) => {
                let [(mut content, first), (more, second)] =
                    halves.each_ref().map(|half| half.partial_content(Shape { required: &[], ..shape }, diagnostics));
                content.join(more, diagnostics);
                (content, first.joined_with(&second))
            }
        };
        // OpenTofu does not say which of two joined bodies lacks an argument.
        let place = Some(self.missing_item_span()).filter(|_| !matches!(self.0, Form::Joined(_)));
        let hidden = if let Form::Native(native) = &self.0 { &native.hidden[..] } else { &[] };
        for name in shape.required {
            let is_echo = match content.attribute(name) {
                Some(attribute) if hidden.iter().any(|range| range.contains(&(attribute.span.start as usize))) => true,
                Some(_) => continue,
                None => self.lost_items(),
            };
            let missing = || {
                Diagnostic::error(place, MISSING).detail(format!("`{name}` must be set here.")).naming(name.to_string())
            };
            diagnostics.push(if is_echo { Diagnostic::echo(self.missing_item_span(), MISSING) } else { missing() });
        }
        (content, rest)
    }

    /// Every item as an argument. A block is an error.
    pub fn just_attributes(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<Attribute> {
        match &self.0 {
            Form::Native(native) => native.just_attributes(diagnostics),
            Form::Json(json) => json.just_attributes(diagnostics),
            Form::Joined(halves) => {
                let [mut content, more] = halves
                    .each_ref()
                    .map(|half| Content { attributes: half.just_attributes(diagnostics), blocks: Vec::new() });
                content.join(more, diagnostics);
                content.attributes
            }
            Form::Layered(layers) => layers.iter().fold(Vec::new(), |mut attributes, layer| {
                override_attributes(&mut attributes, layer.just_attributes(diagnostics));
                attributes
            }),
        }
    }

    /// This body as an override file changes it: arguments are replaced by name, and blocks by type. A `dynamic`
    /// block counts as the type that it makes.
    pub fn overridden_by(&self, other: &Body) -> Body {
        Body(Form::Layered(self.layers().iter().chain(other.layers()).cloned().collect()))
    }

    /// The items of both, as with the `_` block that escapes meta-argument names. An argument in both is an error.
    pub fn joined_with(&self, other: &Body) -> Body {
        Body(Form::Joined(Rc::new([self.clone(), other.clone()])))
    }

    /// For a body made of several, whether the first is JSON.
    pub fn is_json(&self) -> bool {
        matches!(self.0, Form::Json(_)) || self.members().first().is_some_and(Body::is_json)
    }

    /// Whether a syntax error lies in the body at any depth, so that something may be missing from it.
    pub fn is_damaged(&self) -> bool {
        match &self.0 {
            Form::Native(native) => native.is_damaged,
            Form::Json(json) => json.is_damaged(),
            _ => self.members().iter().any(Body::is_damaged),
        }
    }

    /// Whether an item directly in this body may have been too broken to keep, even by name.
    pub fn lost_items(&self) -> bool {
        match &self.0 {
            Form::Native(native) => native.lost_items,
            // Labels nest in JSON, so damage at any depth may have taken a block of this body.
            Form::Json(json) => json.is_damaged(),
            _ => self.members().iter().any(Body::lost_items),
        }
    }

    /// Where to report that something is missing.
    pub fn missing_item_span(&self) -> Span {
        match &self.0 {
            Form::Native(native) => native.start,
            Form::Json(json) => json.missing_item_span(),
            _ => self.members()[0].missing_item_span(),
        }
    }

    /// Whether a block of this type, or a `dynamic` block that makes them, is written in native syntax.
    pub fn has_block(&self, kind: &str) -> bool {
        let mut blocks = self.native_items().iter().filter_map(Item::block);
        blocks.any(|block| &*block.kind.name == kind || made_kind(block) == kind)
            || self.members().iter().any(|member| member.has_block(kind))
    }

    /// Visits every argument at any depth, with the blocks around it. In JSON every property is an argument.
    pub fn each_expression(&self, visit: &mut dyn FnMut(&Attribute, &[&Block])) {
        self.written().visit(&[], visit);
    }

    /// Each type of block that is written, once, with the number of labels on the first. JSON has none.
    pub fn block_kinds(&self) -> Vec<(Ident, usize)> {
        let mut seen = FxHashSet::default();
        let blocks = self.written().blocks.into_iter().filter(|block| seen.insert(block.kind.name.clone()));
        blocks.map(|block| (block.kind, block.labels.len())).collect()
    }

    /// Its arguments, if it is in native syntax and has nothing else. No shape is needed to read such a body.
    pub fn only_arguments(&self) -> Option<impl Iterator<Item = &Attribute>> {
        let items = self.native_items();
        let is_plain = matches!(self.0, Form::Native(_)) && items.iter().all(|item| item.block().is_none());
        is_plain.then(|| items.iter().filter_map(Item::attribute))
    }

    /// The arguments that are written. In JSON that is every property.
    pub fn attribute_names(&self) -> Vec<Ident> {
        self.written().attributes.into_iter().map(|attribute| attribute.name).collect()
    }

    pub(super) fn native(native: Native) -> Body {
        Body(Form::Native(Rc::new(native)))
    }

    pub(super) fn json(json: Json) -> Body {
        Body(Form::Json(Rc::new(json)))
    }

    /// A body of which nothing could be read.
    pub(super) fn unreadable(span: Span) -> Body {
        Body::native(Native { is_damaged: true, lost_items: true, ..Native::empty(span) })
    }

    pub(super) fn with_lost_items(&self) -> Body {
        match &self.0 {
            Form::Native(native) => {
                Body::native(Native { is_damaged: true, lost_items: true, ..Native::clone(native) })
            }
            _ => self.clone(),
        }
    }

    pub(super) fn native_items(&self) -> &[Item] {
        if let Form::Native(native) = &self.0 { &native.items } else { &[] }
    }

    /// The bodies that this one is made of, if any.
    fn members(&self) -> &[Body] {
        match &self.0 {
            Form::Layered(layers) => layers,
            Form::Joined(halves) => &halves[..],
            _ => &[],
        }
    }

    fn layers(&self) -> &[Body] {
        match &self.0 {
            Form::Layered(layers) => layers,
            _ => std::slice::from_ref(self),
        }
    }

    /// Reports every item, as the ones left over when `content` was taken.
    fn refuse(&self, shape: Shape, content: &Content, diagnostics: &mut Vec<Diagnostic>) {
        match &self.0 {
            Form::Native(native) => native.refuse(shape, content, diagnostics),
            Form::Json(json) => json.refuse(shape, content, diagnostics),
            Form::Joined(halves) => halves.iter().for_each(|half| half.refuse(shape, content, diagnostics)),
            // Once a block is overridden, OpenTofu passes over whatever it does not expect, in every layer.
            // OpenTofu: internal/configs/hcl2shim/merge_body.go
            Form::Layered(_) => {}
        }
    }

    /// All items, read with no shape.
    fn written(&self) -> Content {
        match &self.0 {
            Form::Native(native) => native.written(),
            Form::Json(json) => Content { attributes: json.written(), blocks: Vec::new() },
            Form::Joined(halves) => {
                let [mut content, more] = halves.each_ref().map(Body::written);
                content.join(more, &mut Vec::new());
                content
            }
            Form::Layered(layers) => layers.iter().fold(Content::default(), |mut content, layer| {
                content.override_with(layer.written(), &[]);
                content
            }),
        }
    }
}

impl Content {
    fn visit(&self, enclosing: &[&Block], visit: &mut dyn FnMut(&Attribute, &[&Block])) {
        for attribute in &self.attributes {
            visit(attribute, enclosing);
        }
        for block in &self.blocks {
            block.body.written().visit(&[enclosing, &[block]].concat(), visit);
        }
    }

    fn join(&mut self, other: Content, diagnostics: &mut Vec<Diagnostic>) {
        let first_set: FxHashMap<Rc<str>, Span> =
            self.attributes.iter().map(|attribute| (attribute.name.name.clone(), attribute.name.span)).collect();
        for attribute in other.attributes {
            match first_set.get(&attribute.name.name) {
                Some(&first) => diagnostics.push(set_twice(Code::DuplicateArgument, &attribute.name, first)),
                None => self.attributes.push(attribute),
            }
        }
        self.blocks.extend(other.blocks);
    }

    /// `dynamic` holds further blocks that replace ours but are not wanted in the result.
    fn override_with(&mut self, other: Content, dynamic: &[Block]) {
        override_attributes(&mut self.attributes, other.attributes);
        let replaced: FxHashSet<&str> = other.blocks.iter().chain(dynamic).map(made_kind).collect();
        // One block in an override replaces all the blocks of its type.
        self.blocks.retain(|block| !replaced.contains(made_kind(block)));
        self.blocks.extend(other.blocks);
    }
}

impl Shape<'_> {
    pub(super) fn labels_of(&self, kind: &str) -> Option<&[&str]> {
        self.blocks.iter().find(|(name, _)| *name == kind).map(|(_, labels)| *labels)
    }

    /// The arguments that could still be set.
    pub(super) fn unset<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = &'a str> {
        self.attributes.iter().copied().filter(|name| content.attribute(name).is_none())
    }
}

pub(super) fn set_twice(code: Code, name: &Ident, first: Span) -> Diagnostic {
    Diagnostic::error(name.span, code)
        .detail(format!("`{}` is set twice here, and each argument can be set only once.", name.name))
        .label(first, "first set here")
}

fn split_layers(layers: &[Body], shape: Shape, diagnostics: &mut Vec<Diagnostic>) -> (Content, Body) {
    let mut content = Content::default();
    let mut rests = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        // Only the base must have the required arguments, and an override cannot supply them.
        let shape = if index == 0 { shape } else { Shape { required: &[], ..shape } };
        let (overriding, rest) = layer.partial_content(shape, diagnostics);
        content.override_with(overriding, &rest.partial_content(DYNAMIC, &mut Vec::new()).0.blocks);
        rests.push(rest);
    }
    (content, Body(Form::Layered(rests.into())))
}

fn override_attributes(attributes: &mut Vec<Attribute>, others: Vec<Attribute>) {
    let replaced: FxHashSet<&str> = others.iter().map(|attribute| &*attribute.name.name).collect();
    attributes.retain(|attribute| !replaced.contains(&*attribute.name.name));
    attributes.extend(others);
}

/// The type of the blocks that `block` stands for.
fn made_kind(block: &Block) -> &str {
    match block.labels.first() {
        Some(label) if &*block.kind.name == "dynamic" => &label.name,
        _ => &block.kind.name,
    }
}
