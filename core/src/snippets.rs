//! Small pieces of configuration that the page has the engine write for it.
//!
//! Invariant: what the user typed is parsed or quoted, and never becomes further blocks or a template.
//!
//! hcl-rs writes the blocks that hold only names. It is not given users' strings, because it leaves the `${` of `%${`
//! unescaped.

use std::collections::BTreeSet;

use hcl::{Block, Expression};
use planpad_language::address::{Address, Mode, ProviderSource, ResourceInstance};
use planpad_language::source::{Files, Sources};
use planpad_language::syntax::sketch::{Kind, Node, Sketch};
use planpad_language::syntax::source_string;
use serde::{Deserialize, Serialize};

/// An object to import, as typed.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ImportWish {
    pub address: String,
    pub id: String,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ImportBlock {
    pub text: String,
    /// The instance, spelled as a plan spells it.
    pub address: String,
    /// The block that the instance is of.
    pub resource: String,
}

/// `None` if the address is not that of an instance of a managed resource.
pub fn import_block(ImportWish { address, id }: &ImportWish) -> Option<ImportBlock> {
    managed_instance(address).map(|instance| ImportBlock {
        text: format!("import {{\n  to = {instance}\n  id = {}\n}}\n", source_string(id)),
        address: instance.to_string(),
        resource: instance.config_resource().to_string(),
    })
}

/// Reads a typed address, if it is that of an instance of a managed resource.
pub fn managed_instance(address: &str) -> Option<ResourceInstance> {
    let source = Sources::new(&Files::new()).add("<address>", address.as_bytes().into());
    Address::parse(&source).ok()?.instance().filter(|instance| instance.resource.mode == Mode::Managed)
}

/// A `terraform` block that requires the providers whose functions `expression` calls, and no others.
pub fn requirements_of(expression: &str) -> String {
    let sketch = Sketch::new(expression.into());
    let mut names = BTreeSet::new();
    add_providers(&sketch, &sketch.root, &mut names);
    let source =
        |name| Expression::from_iter([(identifier("source"), ProviderSource::implied(name).short().to_string())]);
    let entries = names.into_iter().map(|name| (name, source(name)));
    let required = Block::builder("required_providers").add_attributes(entries).build();
    written(&Block::builder("terraform").add_block(required).build())
}

/// A `provider` block with nothing but its alias, and an empty block for each of `required_blocks`.
pub fn provider_block<'a>(name: &str, alias: Option<&str>, required_blocks: impl Iterator<Item = &'a str>) -> String {
    let provider = Block::builder("provider").add_label(name).add_attributes(alias.map(|alias| ("alias", alias)));
    written(&provider.add_blocks(required_blocks.map(Block::new)).build())
}

fn identifier(name: &str) -> hcl::Identifier {
    hcl::Identifier::sanitized(name)
}

fn written(block: &Block) -> String {
    // Writing to a string cannot fail. hcl-rs indents even the inside of an empty nested block.
    hcl::format::to_string(block).unwrap_or_default().replace("{  }", "{}")
}

/// Adds the `NAME` of each `provider::NAME::`.
fn add_providers<'s>(sketch: &'s Sketch, group: &Node, names: &mut BTreeSet<&'s str>) {
    for part in &group.parts {
        for nodes in part.nodes.windows(4) {
            let kinds = [nodes[1].kind, nodes[2].kind, nodes[3].kind];
            let name = sketch.text(&nodes[2]);
            // Any other name would be an error in this block, which the user never sees, and not in the expression.
            let is_usable = name.bytes().all(|byte| byte.is_ascii_lowercase());
            if sketch.is_name(&nodes[0], "provider")
                && kinds == [Kind::DoubleColon, Kind::Name, Kind::DoubleColon]
                && is_usable
            {
                names.insert(name);
            }
        }
        part.nodes.iter().for_each(|node| add_providers(sketch, node, names));
    }
}
