//! A schema for a body whose provider we have no mock of: whatever is written is allowed.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::schema::{Attribute, Block, NestedBlock, Nesting};
use crate::syntax::{Body, Shape};
use crate::value::Type;

pub fn guessed_block(body: &Body) -> Block {
    guess(std::slice::from_ref(body))
}

/// One schema for all of `bodies`, which are blocks of one type.
fn guess(bodies: &[Body]) -> Block {
    let mut nested: BTreeMap<Rc<str>, (bool, Vec<Body>)> = BTreeMap::new();
    let blocks_in = |body: &Body, kind: &str, labels: usize| {
        let labels = vec!["label"; labels];
        body.partial_content(Shape { blocks: &[(kind, &labels)], ..Shape::default() }, &mut Vec::new()).0.blocks
    };
    for body in bodies {
        let kinds: BTreeMap<_, _> = body.block_kinds().into_iter().map(|(kind, labels)| (kind.name, labels)).collect();
        for block in kinds.iter().flat_map(|(kind, labels)| blocks_in(body, kind, *labels)) {
            match block.labels.first() {
                Some(label) if &*block.kind.name == "dynamic" => {
                    let contents = blocks_in(&block.body, "content", 0).into_iter().map(|content| content.body);
                    nested.entry(label.name.clone()).or_default().1.extend(contents);
                }
                label => {
                    let entry = nested.entry(block.kind.name.clone()).or_default();
                    entry.0 |= label.is_some();
                    entry.1.push(block.body);
                }
            }
        }
    }
    let mut names: Vec<_> = bodies.iter().flat_map(Body::attribute_names).map(|name| name.name).collect();
    names.sort();
    names.dedup();
    names.retain(|name| !nested.contains_key(name));
    let blocks = nested.into_iter().map(|(name, (labelled, bodies))| {
        let nesting = if labelled { Nesting::Map } else { Nesting::List };
        NestedBlock { name, nesting, block: guess(&bodies), min_items: 0, max_items: 0 }
    });
    Block::new(
        names.iter().map(|name| Attribute { optional: true, ..Attribute::new(name, Type::Dynamic) }).collect(),
        blocks.collect(),
    )
}
