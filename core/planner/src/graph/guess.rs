//! A schema for a body whose provider we have no mock of: whatever is written is allowed.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::diagnostic::Diagnostic;
use planpad_language::eval::Decoder;
use planpad_language::limits::GUESSED_NAMES;
use planpad_language::order::Order;
use planpad_language::schema::{Attribute, Block, NestedBlock, Nesting};
use planpad_language::syntax::{Body, Shape};
use planpad_language::value::Type;

/// The schema, and `body` matched against it.
pub fn guessed(body: &Body) -> (Block, Decoder) {
    match guess(std::slice::from_ref(body)) {
        Some(block) => {
            let decoder = Decoder::new(body, &block);
            (block, decoder)
        }
        None => {
            let what = format!("{GUESSED_NAMES} different arguments and blocks where it has no schema");
            (Block::default(), Decoder::refusing(body, Diagnostic::limit(body.missing_item_span(), &what)))
        }
    }
}

/// One schema for all of `bodies`, which are blocks of one type. `None` if they have too many names.
fn guess(bodies: &[Body]) -> Option<Block> {
    // For each name of nested block: whether any has a label, and their bodies.
    let mut nested: BTreeMap<Rc<str>, (bool, Vec<Body>)> = BTreeMap::new();
    let blocks_in = |body: &Body, blocks: &[(&str, &[&str])]| {
        body.partial_content(Shape { blocks, ..Shape::default() }, &mut Vec::new()).0.blocks
    };
    for body in bodies {
        let kinds: Vec<_> =
            body.block_kinds().into_iter().map(|(kind, labels)| (kind.name, vec!["label"; labels])).collect();
        if kinds.len() > GUESSED_NAMES {
            return None;
        }
        for block in blocks_in(body, &kinds.iter().map(|(kind, labels)| (&**kind, &labels[..])).collect::<Vec<_>>()) {
            match block.labels.first() {
                Some(label) if &*block.kind.name == "dynamic" => {
                    let contents = blocks_in(&block.body, &[("content", &[])]).into_iter().map(|content| content.body);
                    nested.entry(label.name.clone()).or_default().1.extend(contents);
                }
                label => {
                    let (labelled, bodies) = nested.entry(block.kind.name.clone()).or_default();
                    *labelled |= label.is_some();
                    bodies.push(block.body);
                }
            }
        }
    }
    let mut names: Vec<_> = bodies.iter().flat_map(Body::attribute_names).map(|name| name.name).collect();
    names.order();
    names.dedup();
    names.retain(|name| !nested.contains_key(name));
    if names.len() + nested.len() > GUESSED_NAMES {
        return None;
    }
    let blocks = nested.into_iter().map(|(name, (labelled, bodies))| {
        let nesting = if labelled { Nesting::Map } else { Nesting::List };
        Some(NestedBlock { name, nesting, block: guess(&bodies)?, min_items: 0, max_items: 0 })
    });
    Some(Block::new(
        names.iter().map(|name| Attribute { optional: true, ..Attribute::new(name, Type::Dynamic) }).collect(),
        blocks.collect::<Option<_>>()?,
    ))
}
