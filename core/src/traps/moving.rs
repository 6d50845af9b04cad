//! The `moved` blocks that a fix adds, and the addresses in them.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::address::{Address, InstanceKey, ModuleInstance, Resource};
use planpad_language::config::{Config, ModuleId};
use planpad_language::source::{Sources, Span};

use super::draft::{self, Edit};

/// The most that one fix adds. Nobody would want to read more.
pub const MOVED_BLOCKS: usize = 200;

/// A `moved` block, and the module that holds it.
pub struct Move {
    pub module: ModuleId,
    pub from: Address,
    pub to: Address,
}

impl Move {
    /// The header of the block that `to` starts with.
    pub fn header(&self, config: &Config) -> Option<Span> {
        let module = &config.modules[self.module].module;
        match (self.to.module.0.first(), &self.to.resource) {
            (Some((name, _)), _) => module.calls.get(name).map(|call| call.header),
            (None, Some((resource, _))) => module.resources.get(resource).map(|block| block.header),
            (None, None) => None,
        }
    }
}

/// Writes each move below the block that it leads to. `None` if there are too many.
#[inline(never)]
pub fn edits(sources: &Sources, config: &Config, moves: &[Move]) -> Option<Vec<Edit>> {
    if moves.len() > MOVED_BLOCKS {
        return None;
    }
    let mut by_header: BTreeMap<Span, String> = BTreeMap::new();
    for statement @ Move { from, to, .. } in moves {
        *by_header.entry(statement.header(config)?).or_default() +=
            &format!("\n\nmoved {{\n  from = {from}\n  to   = {to}\n}}");
    }
    let (mut edits, mut blocks) = (Vec::<Edit>::new(), Vec::new());
    for (header, text) in by_header {
        if edits.last().is_none_or(|(last, _)| last.file != header.file) {
            blocks = draft::blocks(sources, header.file);
        }
        let end = blocks.iter().find(|block| block.header == header)?.span.end as usize;
        let bytes = &sources.get(header.file).bytes;
        // A comment after the brace stays beside it.
        let rest = bytes[end..].iter().take_while(|byte| !matches!(byte, b'\r' | b'\n')).count();
        let end = if bytes[end..end + rest].windows(2).any(|pair| pair == b"/*") { end } else { end + rest };
        edits.push((Span::new(header.file, end, end), text));
    }
    Some(edits)
}

/// A `resource` block's address within its module.
pub fn resource(resource: &Resource) -> Address {
    Address { module: ModuleInstance::default(), resource: Some((resource.clone(), InstanceKey::None)) }
}

/// A `module` block's address within its module.
pub fn call(name: &Rc<str>) -> Address {
    Address { module: ModuleInstance::default().child(name, InstanceKey::None), resource: None }
}

/// One instance of the block at `relative`, in an instance of its module.
pub fn instance_of(module: &ModuleInstance, relative: &Address, key: InstanceKey) -> Address {
    match (relative.module.0.first(), &relative.resource) {
        (Some((name, _)), _) => Address { module: module.child(name, key), resource: None },
        (None, resource) => {
            Address { module: module.clone(), resource: resource.clone().map(|(resource, _)| (resource, key)) }
        }
    }
}
