//! The `terraform` block.

use std::rc::Rc;

use super::decoder::Decoder;
use crate::config::encryption::Encryption;
use crate::config::provider_source::check_local_name;
use crate::config::{RequiredProvider, Requirement, Table};
use crate::diagnostic::{Code, Diagnostic, has_errors};
use crate::dialect::Switch;
use crate::source::Span;
use crate::syntax::{Attribute, Block, Expr, Shape};

/// What the `terraform` blocks of one file set. Repeats are found when files are merged.
#[derive(Default)]
pub struct Settings {
    pub required_versions: Vec<Requirement>,
    /// Each `required_providers` block's header and entries.
    pub requirements: Vec<(Span, Table<Rc<str>, RequiredProvider>)>,
    pub backends: Vec<Block>,
    pub clouds: Vec<Block>,
    pub provider_meta: Vec<Block>,
    pub encryptions: Vec<Encryption>,
}

const TERRAFORM: Shape = Shape {
    attributes: &["required_version", "experiments", "language"],
    required: &[],
    blocks: &[
        ("backend", &["type"]),
        ("cloud", &[]),
        ("required_providers", &[]),
        ("provider_meta", &["provider"]),
        ("encryption", &[]),
    ],
};

const WITHOUT_ENCRYPTION: Shape = Shape { blocks: TERRAFORM.blocks.split_last().unwrap().1, ..TERRAFORM };

/// The one experiment whose end OpenTofu explains. It refuses any other without looking at it.
const OPTIONAL_ATTRIBUTES: &str = "module_variable_optional_attrs";

impl Decoder<'_> {
    /// Whether all requirements on providers could be read, at least by name.
    pub(super) fn settings(&mut self, block: &Block, settings: &mut Settings) -> bool {
        let shape = if self.cx.dialect.has(Switch::StateEncryption) { TERRAFORM } else { WITHOUT_ENCRYPTION };
        let content = self.content("terraform", &block.body, shape);
        let mut is_whole = !block.body.lost_items();
        for argument in &content.attributes {
            match &*argument.name.name {
                "required_version" => settings.required_versions.extend(self.version_argument(argument)),
                "language" => self.language(&argument.value),
                _ => self.experiments(argument),
            }
        }
        for block in content.blocks {
            match &*block.kind.name {
                "backend" => settings.backends.push(block),
                "cloud" => settings.clouds.push(block),
                "encryption" => {
                    self.cx.meets(Switch::StateEncryption, block.header);
                    settings.encryptions.extend(Encryption::decode(self, &block));
                }
                "provider_meta" => settings.provider_meta.extend(self.provider_meta(block)),
                _ => {
                    let start = self.mark();
                    let entries = block.body.just_attributes(&mut self.diagnostics);
                    is_whole &= !block.body.lost_items() && !has_errors(&self.diagnostics[start..]);
                    let entries = entries.iter().map(|entry| (entry.name.name.clone(), self.required_provider(entry)));
                    settings.requirements.push((block.header, entries.collect()));
                }
            }
        }
        is_whole
    }

    /// `None` also for null, which asks for nothing.
    pub fn version_argument(&mut self, argument: &Attribute) -> Option<Requirement> {
        let value = self.constant(&argument.value)?;
        self.take(Requirement::from_value(argument, &value))?
    }

    fn provider_meta(&mut self, block: Block) -> Option<Block> {
        let start = self.mark();
        for argument in block.body.just_attributes(&mut self.diagnostics) {
            self.constant(&argument.value);
        }
        self.take(check_local_name(&block.labels[0].name, block.header));
        (!self.is_broken(&block, start)).then_some(block)
    }

    fn language(&mut self, expr: &Expr) {
        let code = match expr.as_keyword().as_deref() {
            Some("TF2021") => return,
            Some(_) => Code::UnsupportedLanguageEdition,
            None => Code::InvalidLanguageEdition,
        };
        let error = Diagnostic::error(expr.span, code)
            .detail("There is one edition, `TF2021`, which is written bare and is the default.");
        self.refuse::<()>(expr, error);
    }

    fn experiments(&mut self, argument: &Attribute) {
        let items = argument.value.as_list().unwrap_or_default();
        let remove = |error: Diagnostic| error.hint("Remove the `experiments` argument.");
        let is_explained = items.iter().any(|item| item.as_keyword().as_deref() == Some(OPTIONAL_ATTRIBUTES));
        if !is_explained || self.cx.meets(Switch::TerraformSummaries, argument.span) {
            let error = Diagnostic::error(argument.name.span, Code::ModuleUsesExperimentalFeatures)
                .detail("Only alpha releases run experiments, and all past ones are now part of the language.");
            self.refuse::<()>(&argument.value, remove(error));
            return;
        }
        for item in items {
            let (code, detail) = match item.as_keyword().as_deref() {
                None => (Code::InvalidExperimentKeyword, "An experiment is named by one bare word."),
                Some(
                    OPTIONAL_ATTRIBUTES
                    | "variable_validation"
                    | "provider_sensitive_attrs"
                    | "config_driven_move"
                    | "preconditions_postconditions",
                ) => {
                    (Code::ExperimentHasConcluded, "This feature is now part of the language, and needs no opting in.")
                }
                Some(_) => (Code::UnknownExperimentKeyword, "There is no experiment of this name."),
            };
            self.refuse::<()>(item, remove(Diagnostic::error(item.span, code).detail(detail)));
        }
    }
}
