//! Compares values whose schema or type says how their parts pair up.

use planpad_language::dialect::Switch;
use planpad_language::schema::{Attribute, Block, NestedBlock, Nesting};
use planpad_language::value::Type;

use super::{Blocks, Diff, Edit, Entry, Pair, Secret, Shape, untyped};

/// Compares two objects of `schema`: their attributes, then their nested blocks.
pub fn block<'a>(pair: &Pair<'a>, schema: &'a Block) -> Diff<'a> {
    let again = |pair: &Pair<'a>| block(pair, schema);
    if let Some((edit, secret)) = pair.secret(&again) {
        return pair.diff(edit, Shape::SensitiveBlock(secret));
    }
    if pair.is_unknown {
        return unknown(pair, Some(schema), &again);
    }
    let pair = &pair.clone().keeping_empty_strings(is_beyond_legacy_sdk(schema));
    let (mut edit, attributes) = attributes(pair, schema, true);
    let mut blocks = Vec::new();
    for nested in &schema.blocks {
        let inner = pair.entry(&nested.name);
        let (inner_edit, items) = match inner.is_unknown {
            true if pair.switches.has(Switch::UnknownBlocksApart) => (Edit::Keep, unknown_blocks(&inner, nested)),
            // The old blocks are shown with the attributes of the block around them.
            // OpenTofu: internal/command/jsonformat/differ/block.go
            true => (Edit::Keep, vec![(None, unknown(&inner, Some(schema), &again))]),
            false => nested_blocks(&inner, nested),
        };
        edit = edit.with(inner_edit);
        if !inner.is_null() || items.iter().any(|(_, diff)| diff.edit != Edit::Keep) {
            let items = items.into_iter().map(|(label, diff)| (label, hidden_if_sensitive(diff, &inner))).collect();
            blocks.push(Blocks { name: &nested.name, forces_replacement: inner.forces_replacement(), items });
        }
    }
    pair.diff(edit, Shape::Block { attributes, blocks })
}

/// Compares two values of type `ty`. Where that is `any`, the values themselves decide how.
pub fn of_type<'a>(pair: &Pair<'a>, ty: &'a Type) -> Diff<'a> {
    if let Some(diff) = unseen(pair, None, &|pair| of_type(pair, ty)) {
        return diff;
    }
    let drops_empty = !pair.keeps_empty_strings && pair.switches.has(Switch::EmptyStringsAsNull);
    match ty {
        Type::Dynamic if drops_empty => untyped(&pair.clone().without_empty_strings()),
        Type::String if drops_empty => pair.clone().without_empty_strings().primitive(true),
        Type::Dynamic => untyped(pair),
        Type::Bool | Type::Number | Type::String => pair.primitive(*ty == Type::String),
        Type::List(element) => {
            let pairs = pair.by_order(|_, _| matches!(**element, Type::Object(_)));
            let items = pairs.map(|item| of_type(&item.wholly_relevant(), element)).collect();
            whole(pair, Shape::List { items, nested: false })
        }
        Type::Tuple(tuple) => {
            let items = tuple.elements.iter().enumerate().map(|(at, ty)| of_type(&pair.position(at), ty)).collect();
            whole(pair, Shape::List { items, nested: false })
        }
        Type::Set(element) => {
            let items = pair.by_content().map(|item| of_type(&item, element)).collect();
            whole(pair, Shape::Set { items, nested: false })
        }
        Type::Map(element) => {
            let entries = pair.keys(true).into_iter().map(|key| (key, of_type(&pair.entry(key), element))).collect();
            whole(pair, Shape::Map { entries, nested: false })
        }
        Type::Object(object) => {
            let entries = object.iter().filter_map(|(name, ty)| {
                let inner = pair.entry(name).unlisted();
                (!inner.is_null() || inner.is_unknown).then(|| (&**name, of_type(&inner, ty)))
            });
            whole(pair, Shape::Object { entries: entries.collect(), nested: false })
        }
    }
}

/// Whether the block itself has a part that the legacy SDK cannot declare, so that `""` and null do differ in it.
fn is_beyond_legacy_sdk(schema: &Block) -> bool {
    let is_primitive = |ty: &Type| matches!(ty, Type::Bool | Type::Number | Type::String);
    let is_new = |attribute: &Attribute| match attribute.ty.element() {
        _ if attribute.nested.is_some() => true,
        // A collection of collections counts as old only if those hold primitives.
        Some(element) => element.is_dynamic() || element.element().is_some_and(|inner| !is_primitive(inner)),
        None => !is_primitive(&attribute.ty),
    };
    schema.attributes.iter().any(is_new)
        || schema.blocks.iter().any(|nested| matches!(nested.nesting, Nesting::Map | Nesting::Group))
}

/// The attributes of a block or of a nested attribute's object, without those that stay null.
fn attributes<'a>(pair: &Pair<'a>, schema: &'a Block, in_block: bool) -> (Edit, Vec<Entry<'a>>) {
    let mut entries = Vec::new();
    for attribute in schema.attributes.iter().filter(|attribute| !attribute.write_only) {
        let mut inner = pair.entry(&attribute.name).unlisted();
        // The legacy SDK cannot tell an empty string from null, so in a block neither is shown.
        if in_block && !pair.switches.has(Switch::EmptyStringsAsNull) {
            inner = inner.without_empty_strings();
        }
        if !inner.is_null() || inner.is_unknown {
            entries.push((&*attribute.name, of_attribute(&inner, attribute)));
        }
    }
    let mut edit = pair.outer_edit().with_all(entries.iter().map(|(_, diff)| diff));
    // A write-only attribute is always null, so it shows whatever happens to the attributes beside it.
    for attribute in schema.attributes.iter().filter(|attribute| attribute.write_only) {
        let inner = pair.entry(&attribute.name);
        let stays = pair.switches.has(Switch::WriteOnlyStaysUnchanged);
        if edit == Edit::Keep && inner.forces_replacement() && !stays {
            edit = Edit::Change;
        }
        let own_edit = if stays { pair.outer_edit() } else { edit };
        if in_block || own_edit != Edit::Keep {
            let at = entries.partition_point(|(name, _)| **name < *attribute.name);
            entries.insert(at, (&attribute.name, inner.diff(own_edit, Shape::WriteOnly)));
        }
    }
    (edit, entries)
}

fn of_attribute<'a>(pair: &Pair<'a>, attribute: &'a Attribute) -> Diff<'a> {
    match &attribute.nested {
        Some((nesting, schema)) => nested_attribute(pair, *nesting, schema),
        None => of_type(pair, &attribute.ty),
    }
}

fn nested_attribute<'a>(pair: &Pair<'a>, nesting: Nesting, schema: &'a Block) -> Diff<'a> {
    if let Some(diff) = unseen(pair, Some(schema), &|pair| nested_attribute(pair, nesting, schema)) {
        return diff;
    }
    let object = |pair: Pair<'a>| nested_attribute(&pair, Nesting::Single, schema);
    let shape = match nesting {
        Nesting::Single | Nesting::Group => Shape::Object { entries: attributes(pair, schema, false).1, nested: true },
        Nesting::List => Shape::List { items: pair.by_position().map(object).collect(), nested: true },
        Nesting::Set => Shape::Set { items: pair.by_content().map(object).collect(), nested: true },
        Nesting::Map => {
            let entries = pair.keys(false).into_iter().map(|key| (key, object(pair.entry(key)))).collect();
            Shape::Map { entries, nested: true }
        }
    };
    whole(pair, shape)
}

fn nested_blocks<'a>(pair: &Pair<'a>, nested: &'a NestedBlock) -> (Edit, Vec<(Option<&'a str>, Diff<'a>)>) {
    let unlabelled = |pair: Pair<'a>| (None, block(&pair, &nested.block));
    let items: Vec<_> = match nested.nesting {
        Nesting::Single | Nesting::Group => vec![unlabelled(pair.clone())],
        Nesting::List => pair.by_position().map(unlabelled).collect(),
        Nesting::Set => pair.by_content().map(unlabelled).collect(),
        Nesting::Map => {
            pair.keys(false).into_iter().map(|key| (Some(key), block(&pair.entry(key), &nested.block))).collect()
        }
    };
    (pair.outer_edit().with_all(items.iter().map(|(_, diff)| diff)), items)
}

/// A line for the blocks that are not known yet, and then the removal of each old one.
fn unknown_blocks<'a>(pair: &Pair<'a>, nested: &'a NestedBlock) -> Vec<(Option<&'a str>, Diff<'a>)> {
    let old = pair.before.node.map(|_| nested_blocks(&pair.removal(), nested).1).unwrap_or_default();
    let edit = if old.is_empty() { Edit::Add } else { Edit::Change };
    [(None, pair.diff(edit, Shape::UnknownBlocks))].into_iter().chain(old).collect()
}

/// A mark on all the blocks of one name hides each block that is on its side.
fn hidden_if_sensitive<'a>(diff: Diff<'a>, all: &Pair) -> Diff<'a> {
    let (was_sensitive, is_sensitive) = (all.before.is_sensitive, all.after.is_sensitive);
    if !(was_sensitive && diff.edit != Edit::Add || is_sensitive && diff.edit != Edit::Remove) {
        return diff;
    }
    let secret = Secret { was_sensitive, is_sensitive, content: diff.edit };
    Diff { edit: secret.edit(), shape: Shape::SensitiveBlock(secret), ..diff }
}

/// The diff of a value that is sensitive or unknown.
fn unseen<'a>(pair: &Pair<'a>, schema: Option<&'a Block>, compare: &dyn Fn(&Pair<'a>) -> Diff<'a>) -> Option<Diff<'a>> {
    match pair.secret(compare) {
        Some((edit, secret)) => Some(pair.diff(edit, Shape::Sensitive(secret))),
        None => pair.is_unknown.then(|| unknown(pair, schema, compare)),
    }
}

fn unknown<'a>(pair: &Pair<'a>, schema: Option<&'a Block>, compare: &dyn Fn(&Pair<'a>) -> Diff<'a>) -> Diff<'a> {
    if pair.before.node.is_none() {
        // In a plan's JSON an unknown is null, so a null element that becomes unknown looks unchanged.
        return pair.diff(if pair.before.is_listed { Edit::Keep } else { Edit::Add }, Shape::Unknown(None));
    }
    let mut removal = pair.removal();
    (removal.unknown_attributes, removal.keeps_empty_strings) = (schema, false);
    if pair.switches.has(Switch::UnknownBlocksApart) {
        removal = removal.unforced();
    }
    pair.diff(Edit::Change, Shape::Unknown(Some(Box::new(compare(&removal)))))
}

/// A collection or an object, whose edit follows from those of its members.
fn whole<'a>(pair: &Pair<'a>, shape: Shape<'a>) -> Diff<'a> {
    let edit = match &shape {
        Shape::List { items, .. } | Shape::Set { items, .. } => pair.outer_edit().with_all(items),
        Shape::Map { entries, .. } | Shape::Object { entries, .. } => {
            pair.outer_edit().with_all(entries.iter().map(|(_, diff)| diff))
        }
        _ => pair.outer_edit(),
    };
    pair.diff(edit, shape)
}
