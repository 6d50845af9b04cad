//! Reads a JSON value as a body. The [`Shape`] says which properties are blocks, and how many levels are labels.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Data, Node, Property};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::ast::{Attribute, Ident};
use crate::syntax::body::{Block, Body, Content, Shape, set_twice};

#[derive(Debug)]
pub struct Json {
    node: Rc<Node>,
    /// Properties that an earlier shape has taken.
    taken: FxHashSet<Rc<str>>,
}

/// A property of this name is a comment.
const COMMENT: &str = "//";
const WRONG_TYPE: Code = Code::IncorrectJsonValueType;

impl Json {
    /// The body that `node` stands for, with no property taken yet.
    pub fn new(node: Rc<Node>) -> Json {
        Json { node, taken: FxHashSet::default() }
    }

    /// As [`Body::is_damaged`].
    pub fn is_damaged(&self) -> bool {
        self.node.is_damaged
    }

    /// As [`Body::missing_item_span`]. For an object, that is its `}`.
    pub fn missing_item_span(&self) -> Span {
        match self.node.data {
            Data::Object(_) => Span { start: self.node.span.end - 1, ..self.node.span },
            _ => self.node.opening(),
        }
    }

    /// The properties that fit `shape`, and a body of the others.
    pub fn split(&self, shape: Shape, diagnostics: &mut Vec<Diagnostic>) -> (Content, Body) {
        let mut content = Content::default();
        let mut taken = self.taken.clone();
        for property in self.remaining(diagnostics) {
            let name = &property.name;
            if shape.attributes.contains(&&*name.name) {
                match content.attribute(&name.name) {
                    Some(first) => diagnostics.push(set_twice(Code::DuplicateArgument, name, first.name.span)),
                    None => content.attributes.push(attribute(property)),
                }
            } else if let Some(labels) = shape.labels_of(&name.name) {
                let mut blocks = Blocks { kind: name, labels: Vec::new(), found: &mut content.blocks, diagnostics };
                blocks.unpack(&property.value, labels);
            } else {
                continue;
            }
            taken.insert(name.name.clone());
        }
        (content, Body::json(Json { node: self.node.clone(), taken }))
    }

    /// Reports every property, as the ones left over when `content` was taken.
    pub fn refuse(&self, shape: Shape, content: &Content, diagnostics: &mut Vec<Diagnostic>) {
        for Property { name: Ident { name, span }, .. } in self.remaining(&mut Vec::new()) {
            let names = shape.unset(content).chain(shape.blocks.iter().map(|(kind, _)| *kind));
            let inside_quotes = Span { start: span.start + 1, end: span.end - 1, ..*span };
            diagnostics.push(
                Diagnostic::error(*span, Code::ExtraneousJsonObjectProperty)
                    .detail(format!("There is no argument or block type named `{name}` here."))
                    .suggest(name, inside_quotes, names),
            );
        }
    }

    /// As [`Body::just_attributes`].
    pub fn just_attributes(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<Attribute> {
        if !matches!(self.node.data, Data::Object(_)) && !self.node.is_dropped {
            diagnostics.extend(wrong_type(
                &self.node,
                "An object in `{ }` is needed here, with a property for each argument.",
            ));
            return Vec::new();
        }
        self.attributes(diagnostics)
    }

    /// Each property as an argument, with no errors reported.
    pub fn written(&self) -> Vec<Attribute> {
        self.attributes(&mut Vec::new())
    }

    fn attributes(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<Attribute> {
        let mut seen = FxHashMap::default();
        let mut attributes = Vec::new();
        for property in self.remaining(diagnostics) {
            let name = &property.name;
            match *seen.entry(&name.name).or_insert(name.span) {
                first if first == name.span => attributes.push(attribute(property)),
                first => diagnostics.push(set_twice(Code::DuplicateAttributeDefinition, name, first)),
            }
        }
        attributes
    }

    fn remaining(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<&Property> {
        let mut properties = properties(&self.node, "the arguments and blocks", diagnostics);
        properties.retain(|property| &*property.name.name != COMMENT && !self.taken.contains(&property.name.name));
        properties
    }
}

/// The blocks of one type, found under as many levels of objects as they have labels.
struct Blocks<'a> {
    kind: &'a Ident,
    labels: Vec<Ident>,
    found: &'a mut Vec<Block>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Blocks<'_> {
    fn unpack(&mut self, node: &Rc<Node>, label_names: &[&str]) {
        let kind = &self.kind.name;
        let Some((label, further)) = label_names.split_first() else {
            if node.is_dropped && !matches!(node.data, Data::Object(_)) {
                self.diagnostics.push(Diagnostic::echo(node.opening(), WRONG_TYPE));
            }
            match &node.data {
                Data::Null => {}
                Data::Object(_) => self.add(node, node.opening()),
                Data::Array(items) => items.iter().for_each(|item| self.add(item, node.opening())),
                _ => {
                    let detail = format!("`{kind}` is a block, so its content is an object, or an array of objects.");
                    self.diagnostics.extend(wrong_type(node, &detail));
                }
            }
            return;
        };
        let properties = properties(node, &format!("the {label} of each `{kind}` block"), self.diagnostics);
        if properties.is_empty() && !node.is_damaged {
            self.diagnostics.push(Diagnostic::error(node.opening(), Code::MissingBlockLabel).detail(format!(
                "At least one property is needed here, whose name is the {label} of a `{kind}` block."
            )));
        }
        for property in properties {
            self.labels.push(property.name.clone());
            self.unpack(&property.value, further);
            self.labels.pop();
        }
    }

    fn add(&mut self, node: &Rc<Node>, header: Span) {
        let (kind, labels) = (self.kind.clone(), self.labels.clone());
        self.found.push(Block { kind, labels, body: Body::json(Json::new(node.clone())), header, span: node.span });
    }
}

/// The properties of an object, or of all objects in an array. They are to give `purpose`.
fn properties<'a>(node: &'a Rc<Node>, purpose: &str, diagnostics: &mut Vec<Diagnostic>) -> Vec<&'a Property> {
    if node.is_dropped {
        diagnostics.push(Diagnostic::echo(node.opening(), WRONG_TYPE));
    }
    let objects = match &node.data {
        Data::Null => &[],
        Data::Array(items) => &items[..],
        _ => std::slice::from_ref(node),
    };
    let mut properties = Vec::new();
    for object in objects {
        if object.is_dropped && !node.is_dropped {
            diagnostics.push(Diagnostic::echo(object.opening(), WRONG_TYPE));
        }
        match &object.data {
            Data::Object(members) => properties.extend(members),
            _ => diagnostics
                .extend(wrong_type(object, &format!("An object in `{{ }}` is needed here, to give {purpose}."))),
        }
    }
    properties
}

fn attribute(Property { name, value }: &Property) -> Attribute {
    Attribute { name: name.clone(), value: value.expr(), span: name.span.to(value.span) }
}

fn wrong_type(node: &Node, detail: &str) -> Option<Diagnostic> {
    (!node.is_damaged).then(|| Diagnostic::error(node.opening(), WRONG_TYPE).detail(detail))
}
