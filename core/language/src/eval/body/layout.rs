//! Matches what a body holds to what its schema allows.

use std::rc::Rc;

use super::Decoder;
use crate::diagnostic::{Code, Diagnostic, has_errors};
use crate::schema::{self, Nesting};
use crate::source::Span;
use crate::syntax::{Attribute, Block, Body, Expr, Shape};
use crate::value::{Type, Value};

pub(super) enum Field {
    Absent(Value),
    /// With its type, and whether the provider keeps any of it secret.
    Attribute(Attribute, Type, bool),
    Blocks(Blocks),
}

/// All blocks of one type in a body.
pub(super) struct Blocks {
    pub name: Rc<str>,
    pub nesting: Nesting,
    pub min_items: usize,
    pub max_items: usize,
    /// They stand for an attribute, which is null if they come to none.
    pub is_attribute: bool,
    /// Of all of them together.
    pub ty: Type,
    /// The value of one block with nothing in it.
    pub empty: Value,
    pub items: Vec<Item>,
}

pub(super) struct Item {
    pub header: Span,
    pub label: Option<Rc<str>>,
    pub dynamic: Option<Dynamic>,
    pub body: Decoder,
}

pub(super) struct Dynamic {
    /// The whole block.
    pub span: Span,
    pub for_each: Rc<Expr>,
    pub iterator: Rc<str>,
    pub label: Option<Expr>,
}

const DYNAMIC: Shape =
    Shape { attributes: &["for_each", "iterator"], required: &["for_each"], blocks: &[("content", &[])] };
const LABELLED_DYNAMIC: Shape =
    Shape { attributes: &["for_each", "iterator", "labels"], required: &["for_each", "labels"], ..DYNAMIC };

impl Decoder {
    /// Reads nothing of `body`, and reports `error` when it is evaluated.
    pub fn refusing(body: &Body, error: Diagnostic) -> Decoder {
        Decoder {
            names: Rc::default(),
            fields: Vec::new(),
            errors: vec![error],
            missing_item_span: body.missing_item_span(),
        }
    }

    /// Matches `body` against `schema` once, for all instances. What does not fit is reported by each evaluation.
    pub fn new(body: &Body, schema: &schema::Block) -> Decoder {
        let mut errors = Vec::new();
        // An attribute that this body writes in block syntax is treated as a kind of block from here on.
        let as_blocks: Vec<_> =
            schema.attributes.iter().filter_map(|attribute| written_as_blocks(body, schema, attribute)).collect();
        let is_block = |name: &str| as_blocks.iter().any(|nested| &*nested.name == name);
        let attributes = || schema.attributes.iter().filter(|attribute| !is_block(&attribute.name));
        let nested = || schema.blocks.iter().chain(&as_blocks);

        let labels =
            |nested: &schema::NestedBlock| if nested.nesting == Nesting::Map { ["key"].as_slice() } else { &[] };
        let mut kinds: Vec<(&str, &[&str])> = nested().map(|nested| (&*nested.name, labels(nested))).collect();
        kinds.push(("dynamic", &["type"]));
        let shape = Shape {
            attributes: &attributes().map(|attribute| &*attribute.name).collect::<Vec<_>>(),
            required: &attributes()
                .filter(|attribute| attribute.required)
                .map(|attribute| &*attribute.name)
                .collect::<Vec<_>>(),
            blocks: &kinds,
        };
        let content = body.content(shape, &mut errors);
        for label in content.blocks_of("dynamic").filter_map(|block| block.labels.first()) {
            if nested().all(|nested| nested.name != label.name) {
                let error = Diagnostic::error(label.span, Code::UnsupportedBlockType)
                    .detail(format!("There is no `{}` block here to generate.", label.name));
                errors.push(error.suggest(&label.name, None, nested().map(|nested| &nested.name)));
            }
        }

        let Type::Object(object) = schema.ty() else { unreachable!("a block's type is an object") };
        // One field for each attribute of the block's type and in its order, so that evaluating needs no search by
        // name.
        let fields = object.iter().map(|(name, ty)| {
            match (nested().find(|nested| nested.name == *name), content.attribute(name)) {
                (Some(nested), _) => {
                    let written = content.blocks.iter().filter(|block| generated_kind(block) == name);
                    let items = written.filter_map(|block| item(block, nested, &mut errors)).collect();
                    let (nesting, min_items, max_items) = (nested.nesting, nested.min_items, nested.max_items);
                    let blocks = Blocks {
                        name: name.clone(),
                        nesting,
                        min_items,
                        max_items,
                        is_attribute: is_block(name),
                        ty: ty.clone(),
                        empty: nested.block.empty_value(),
                        items,
                    };
                    // Most kinds of block are left out, and all instances then share one value.
                    match blocks.items.is_empty() && min_items == 0 && !blocks.is_attribute {
                        true => Field::Absent(blocks.gather(Vec::new())),
                        false => Field::Blocks(blocks),
                    }
                }
                (None, Some(attribute)) => {
                    let declared = schema.attribute(name);
                    Field::Attribute(
                        attribute.clone(),
                        // The schema's own type still says which nested attributes are optional, which converting
                        // needs.
                        declared.map_or(ty, |declared| &declared.ty).clone(),
                        declared.is_some_and(is_secret),
                    )
                }
                (None, None) => Field::Absent(Value::null(ty.clone())),
            }
        });
        let fields = fields.collect();
        Decoder { names: object.names.clone(), fields, errors, missing_item_span: body.missing_item_span() }
    }
}

/// The name by which the content of a `dynamic` block knows its element. `None` for any other block.
pub fn iterator_of(block: &Block) -> Option<Rc<str>> {
    let label = block.labels.first().filter(|_| &*block.kind.name == "dynamic")?;
    let (content, _) =
        block.body.partial_content(Shape { attributes: &["iterator"], ..Shape::default() }, &mut Vec::new());
    content.attribute("iterator").and_then(|iterator| iterator.value.as_keyword()).or(Some(label.name.clone()))
}

fn is_secret(attribute: &schema::Attribute) -> bool {
    let holds_one = attribute.nested.as_ref().is_some_and(|(_, block)| block.has_sensitive() || block.has_write_only());
    attribute.sensitive || attribute.write_only || holds_one
}

/// The kind of block that `block` is or, if it is a `dynamic` block, that it makes.
fn generated_kind(block: &Block) -> &Rc<str> {
    &block.labels.first().filter(|_| &*block.kind.name == "dynamic").unwrap_or(&block.kind).name
}

fn item(block: &Block, nested: &schema::NestedBlock, errors: &mut Vec<Diagnostic>) -> Option<Item> {
    if &*block.kind.name != "dynamic" {
        let label = block.labels.first().map(|label| label.name.clone());
        return Some(Item {
            header: block.header,
            label,
            dynamic: None,
            body: Decoder::new(&block.body, &nested.block),
        });
    }
    let start = errors.len();
    let content = block.body.content(if nested.nesting == Nesting::Map { LABELLED_DYNAMIC } else { DYNAMIC }, errors);
    if let Some(iterator) = content.attribute("iterator").filter(|iterator| iterator.value.as_keyword().is_none()) {
        let code = if iterator.value.as_traversal().is_some() {
            Code::InvalidDynamicIteratorName
        } else {
            Code::InvalidExpression
        };
        errors.push(Diagnostic::error(iterator.value.span, code).detail("`iterator` takes one name, without quotes."));
    }
    let label = content.attribute("labels").and_then(|labels| match labels.value.as_list() {
        Some([label]) => Some(label.clone()),
        other => {
            let (span, code) = match other {
                None => (labels.value.span, Code::InvalidExpression),
                Some([]) => (labels.value.span, Code::InsufficientDynamicBlockLabels),
                Some(all) => (all[1].span, Code::ExtraneousDynamicBlockLabel),
            };
            errors.push(
                Diagnostic::error(span, code)
                    .detail(format!("`{}` blocks have one label, so this is a list of one.", nested.name)),
            );
            None
        }
    });
    match content.blocks.as_slice() {
        _ if has_errors(&errors[start..]) => {}
        [] => errors.push(
            Diagnostic::error(block.body.missing_item_span(), Code::MissingDynamicContentBlock)
                .detail("A `dynamic` block needs a `content` block, which is what it repeats."),
        ),
        [only] => {
            let dynamic = Dynamic {
                span: block.span,
                for_each: content.attribute("for_each")?.value.clone(),
                iterator: iterator_of(block)?,
                label,
            };
            return Some(Item {
                header: block.header,
                label: None,
                dynamic: Some(dynamic),
                body: Decoder::new(&only.body, &nested.block),
            });
        }
        [_, second, ..] => errors.push(
            Diagnostic::error(second.header, Code::ExtraneousDynamicContentBlock)
                .detail("A `dynamic` block has one `content` block."),
        ),
    }
    None
}

/// The legacy SDK lets a list or set of objects be written as blocks. OpenTofu allows it only in schemas that
/// the SDK could have made. OpenTofu: internal/lang/blocktoattr
fn written_as_blocks(
    body: &Body,
    schema: &schema::Block,
    attribute: &schema::Attribute,
) -> Option<schema::NestedBlock> {
    let (nesting, element) = match &attribute.ty {
        Type::List(element) => (Nesting::List, element),
        Type::Set(element) => (Nesting::Set, element),
        _ => return None,
    };
    let Type::Object(object) = &**element else { return None };
    if !body.has_block(&attribute.name) || !could_be_legacy(schema) {
        return None;
    }
    let attributes = object
        .iter()
        .map(|(name, ty)| schema::Attribute { optional: true, ..schema::Attribute::new(name, ty.clone()) });
    let block = schema::Block::new(attributes.collect(), Vec::new());
    Some(schema::NestedBlock { name: attribute.name.clone(), nesting, block, min_items: 0, max_items: 0 })
}

fn could_be_legacy(schema: &schema::Block) -> bool {
    let fits = |attribute: &schema::Attribute| match &attribute.ty {
        _ if attribute.nested.is_some() => false,
        Type::Tuple(_) | Type::Object(_) => false,
        Type::Map(element) if matches!(**element, Type::Object(_)) => false,
        ty => ty.element().and_then(Type::element).is_none_or(Type::is_primitive),
    };
    schema.attributes.iter().all(fits) && schema.blocks.iter().all(|nested| could_be_legacy(&nested.block))
}
