//! Reads the blocks of one file into declarations, and checks all that needs no other file.
//!
//! The readers of blocks that an override file can change take the declaration so far as `base`, and set only
//! what the block sets. An ordinary block is read onto a blank one.
//!
//! Invariant: nothing here holds a `CauseId`, because the result outlives the run.

mod actions;
mod calls;
mod conditions;
mod decoder;
mod providers;
mod provisioners;
mod refactoring;
mod removed;
mod resources;
mod settings;
mod types;
mod values;

pub use decoder::{Decoder, references, suitable};
pub use resources::resource_address;
pub use settings::Settings;

use self::actions::{ACTIONS, QUERY_FILE};
use super::files;
use super::model::*;
use crate::diagnostic::{Code, Diagnostic, has_errors};
use crate::dialect::Switch;
use crate::eval::Context;
use crate::limits::cost;
use crate::source::{FileKind, Source};
use crate::syntax::{Block, Body, Shape, Tree};

#[derive(Default)]
pub struct File {
    pub is_override: bool,
    pub settings: Settings,
    pub providers: Vec<(ProviderName, ProviderBlock)>,
    pub variables: Vec<Variable>,
    pub locals: Vec<Local>,
    pub outputs: Vec<Output>,
    pub calls: Vec<ModuleCall>,
    pub resources: Vec<ResourceBlock>,
    /// Each with the data source that stands in it.
    pub checks: Vec<(CheckBlock, Option<ResourceBlock>)>,
    pub moved: Vec<Moved>,
    pub removed: Vec<Removed>,
    pub imports: Vec<Import>,
    /// Blocks of an override file that can be read only beside what they override.
    pub overrides: Vec<Block>,
    /// As [`Module::incomplete`].
    pub incomplete: bool,
    /// The work of parsing it, as a measure of its size.
    pub fuel: usize,
    pub diagnostics: Vec<Diagnostic>,
}

const FILE: Shape = Shape {
    attributes: &[],
    required: &[],
    blocks: &[
        ("terraform", &[]),
        ("required_providers", &[]),
        ("provider", &["name"]),
        ("variable", &["name"]),
        ("locals", &[]),
        ("output", &["name"]),
        ("module", &["name"]),
        ("resource", &["type", "name"]),
        ("data", &["type", "name"]),
        ("ephemeral", &["type", "name"]),
        ("check", &["name"]),
        ("moved", &[]),
        ("removed", &[]),
        ("import", &[]),
    ],
};

/// Parses one configuration file and reads its declarations, with no regard to other files.
pub fn file(cx: &Context, source: &Source, is_override: bool) -> File {
    let Tree { body, diagnostics, fuel } = files::parse(cx, source, false);
    let mut decoder = Decoder { cx, is_override, diagnostics };
    let start = decoder.mark();
    let blocks = if FileKind::Query.matches(&source.path) {
        decoder.content("query", &body, QUERY_FILE).blocks
    } else {
        let (actions, rest) = decoder.switched(&body, Switch::Actions, ACTIONS);
        let mut blocks = decoder.content("", &rest, FILE).blocks;
        blocks.extend(actions.blocks);
        blocks
    };
    let incomplete = body.lost_items() || has_errors(&decoder.diagnostics[start..]);
    let mut file = File { is_override, incomplete, fuel, ..File::default() };
    for block in blocks {
        if decoder.take(cx.charge(cost::DECODING, block.header)).is_none() {
            file.incomplete = true;
            break;
        }
        file.add(&mut decoder, block);
    }
    File { diagnostics: decoder.diagnostics, ..file }
}

/// The top-level blocks of a configuration file, for whoever reads its text again. Mistakes are passed over.
pub fn declarations(body: &Body) -> Vec<Block> {
    let kinds = [FILE.blocks, ACTIONS.blocks].concat();
    body.partial_content(Shape { blocks: &kinds, ..FILE }, &mut Vec::new()).0.blocks
}

impl File {
    fn add(&mut self, decoder: &mut Decoder, block: Block) {
        match &*block.kind.name {
            "terraform" => self.incomplete |= !decoder.settings(&block, &mut self.settings),
            "required_providers" => {
                self.incomplete = true;
                decoder.report(Diagnostic::error(block.kind.span, Code::InvalidRequiredProvidersBlock).detail(
                    "This block belongs inside a `terraform` block: `terraform { required_providers { … } }`.",
                ));
            }
            "provider" => self.providers.extend(decoder.provider(&block)),
            "locals" => self.incomplete |= !decoder.locals(&block, &mut self.locals),
            "check" | "moved" | "removed" | "import" if self.is_override => {
                self.incomplete = true;
                let code = match &*block.kind.name {
                    "check" => Code::CannotOverrideCheckBlocks,
                    "moved" => Code::CannotOverrideMovedBlocks,
                    "removed" => Code::CannotOverrideRemovedBlocks,
                    _ => Code::CannotOverrideImportBlocks,
                };
                decoder.report(
                    Diagnostic::error(block.header, code)
                        .detail(format!("An override file cannot hold `{}` blocks.", block.kind.name))
                        .hint("Move the block to an ordinary file."),
                );
            }
            _ if self.is_override => self.overrides.push(block),
            "variable" => self.variables.push(decoder.variable(&block, None)),
            "output" => self.outputs.push(decoder.output(&block, None)),
            "module" => self.calls.push(decoder.call(&block, None)),
            "check" => self.checks.push(decoder.check(&block)),
            "moved" => self.incomplete |= decoder.moved(&block).map(|moved| self.moved.push(moved)).is_none(),
            "removed" => self.incomplete |= decoder.removed(&block).map(|removed| self.removed.push(removed)).is_none(),
            "import" => self.imports.extend(decoder.import(&block)),
            _ => self.resources.push(decoder.resource(&block, None)),
        }
    }
}
