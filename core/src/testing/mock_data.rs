//! Reads mocks and overrides by Terraform's rules: in test files, and in the `.tfmock.hcl` files of a mock's `source`.
//!
//! Their values stay expressions, since they may call functions. `substitution` puts them to use.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::address::{Address, Mode};
use planpad_language::config::{Config, Decoder, ProviderBlock, ProviderName, Table, files};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::dialect::Switch;
use planpad_language::source::{FileKind, Span, clean_path};
use planpad_language::syntax::{Attribute, Block, Body, Content, Ident, Shape, Tree};
use planpad_planner::graph::find_module;

/// What a `mock_*` or `override_*` block gives.
#[derive(Clone)]
pub struct Given {
    pub header: Span,
    /// Its `defaults`, `values` or `outputs`.
    pub values: Option<Attribute>,
    /// The values are there in a plan already, as `override_during = plan` asks.
    pub is_early: bool,
}

/// One `override_*` block.
#[derive(Clone)]
pub struct Replacement {
    pub target: Address,
    /// Of the argument `target`.
    pub span: Span,
    pub given: Given,
}

/// What a `mock_provider` block holds, with what its `source` adds.
#[derive(Default)]
pub struct MockData {
    /// By mode and resource type.
    pub defaults: BTreeMap<(Mode, Rc<str>), Given>,
    pub replacements: Vec<Replacement>,
}

const DATA: Shape = Shape { attributes: &[], ..super::overrides::MOCK };
const MOCK: Shape = Shape { attributes: &["alias", "source", "override_during"], ..DATA };
const DEFAULTS: Shape = Shape { attributes: &["defaults", "override_during"], required: &[], blocks: &[] };

/// Reads a file's `mock_provider` blocks, each with an empty `provider` block. No two providers may share a name.
pub fn mocks(decoder: &mut Decoder, content: &Content) -> Table<ProviderName, (ProviderBlock, MockData)> {
    let (mut mocks, mut seen) = (Table::default(), Table::default());
    for block in content.blocks.iter().filter(|block| matches!(&*block.kind.name, "provider" | "mock_provider")) {
        let name = if &*block.kind.name == "provider" {
            let mut quiet = Decoder { cx: decoder.cx, is_override: false, diagnostics: Vec::new() };
            quiet.provider(block).map(|(name, _)| name)
        } else {
            mock(decoder, block).map(|(name, mock)| {
                mocks.entry(name.clone()).or_insert(mock);
                name
            })
        };
        if let Some((name, first)) = name.and_then(|name| Some((name.clone(), seen.insert(name, block.header)?))) {
            decoder.report(repeated("provider", &name, block.header, first));
        }
    }
    mocks
}

/// Picks the `override_*` blocks out of `content`. `is_early` holds for those that do not set `override_during`.
pub fn replacements(decoder: &mut Decoder, content: &Content, is_early: bool) -> Vec<Replacement> {
    let mut found: Table<Address, Replacement> = Table::default();
    for block in content.blocks.iter().filter(|block| block.kind.name.starts_with("override_")) {
        let Some(replacement) = replacement(decoder, block, is_early) else { continue };
        match found.get(&replacement.target) {
            Some(first) => decoder.report(repeated(&block.kind.name, &first.target, block.header, first.given.header)),
            None => drop(found.insert(replacement.target.clone(), replacement)),
        }
    }
    found.into_values().collect()
}

impl Replacement {
    /// The warning on a target that `config` lacks, keys aside.
    pub fn check_target(&self, config: &Config) -> Option<Diagnostic> {
        let exists = match (find_module(config, &self.target.module.path().0), &self.target.resource) {
            (Ok(id), Some((resource, _))) => config.modules[id].module.resources.contains_key(resource),
            (Ok(_), None) => true,
            // A call whose module is not here may hold anything.
            (Err((_, call)), _) => call.is_some(),
        };
        (!exists).then(|| {
            Diagnostic::warning(self.span, Code::InvalidOverrideTarget).detail(format!(
                "The configuration under test has no `{}`, so this override does nothing.",
                self.target
            ))
        })
    }
}

fn mock(decoder: &mut Decoder, block: &Block) -> Option<(ProviderName, (ProviderBlock, MockData))> {
    decoder.cx.meets(Switch::TestMockRules, block.header);
    let content = decoder.content("mock_provider", &block.body, MOCK);
    let (mut name, provider) = decoder.provider(&Block { body: Body::empty(block.header), ..block.clone() })?;
    if let Some(argument) = content.attribute("alias") {
        let alias = Ident { name: decoder.text(&content, "alias")?, span: argument.value.span };
        decoder.check_name(&alias, Code::InvalidProviderConfigurationAlias);
        name.alias = Some(alias.name);
    }
    let is_early = timing(decoder, &content, false);
    let mut data = data(decoder, &content, is_early);
    if let Some(folder) = decoder.text(&content, "source") {
        // What the block itself says wins.
        let from_files = from_folder(decoder, &folder, block.header, is_early);
        data.replacements.extend(from_files.replacements);
        from_files.defaults.into_iter().for_each(|(key, given)| _ = data.defaults.entry(key).or_insert(given));
    }
    Some((name, (provider, data)))
}

fn data(decoder: &mut Decoder, content: &Content, is_early: bool) -> MockData {
    let mut defaults = BTreeMap::new();
    for (kind, mode) in [("mock_resource", Mode::Managed), ("mock_data", Mode::Data)] {
        for block in content.blocks_of(kind) {
            let (arguments, label) = (decoder.content(kind, &block.body, DEFAULTS), &block.labels[0]);
            let is_early = timing(decoder, &arguments, is_early);
            let given = Given { header: block.header, values: arguments.attribute("defaults").cloned(), is_early };
            if let Some(first) = defaults.insert((mode, label.name.clone()), given) {
                decoder.report(repeated(kind, &label.name, label.span, first.header));
            }
        }
    }
    MockData { defaults, replacements: replacements(decoder, content, is_early) }
}

/// The mock files in `written`, a path from the root module.
fn from_folder(decoder: &mut Decoder, written: &str, header: Span, is_early: bool) -> MockData {
    let (cx, folder, mut all) = (decoder.cx, clean_path(written), MockData::default());
    if cx.sources.under(&folder).is_empty() {
        let error = Diagnostic::error(header, Code::FailedToReadMockDataDirectory)
            .detail(format!("The workspace has no folder `{folder}`."))
            .hint("`source` is a folder of `.tfmock.hcl` files, as seen from the root module.");
        decoder.report(error);
    }
    let listed = files::directly_in(&cx.sources, &folder);
    let mock_files = listed.iter().filter(|source| FileKind::MockData.matches(&source.path));
    for source in mock_files.filter_map(|source| cx.sources.find(&source.path)) {
        let Tree { body, mut diagnostics, .. } = files::parse(cx, &source, false);
        decoder.diagnostics.append(&mut diagnostics);
        let content = decoder.content("mock", &body, DATA);
        let MockData { defaults, replacements } = data(decoder, &content, is_early);
        for ((mode, type_name), given) in defaults {
            let header = given.header;
            if let Some(first) = all.defaults.insert((mode, type_name.clone()), given) {
                let error = Diagnostic::error(header, Code::DuplicateMockBlock.with(&[&mode.keyword()]))
                    .detail(format!("Two files of `{folder}` have defaults for `{type_name}`."));
                decoder.report(error.label(first.header, "the first one is here"));
            }
        }
        for replacement in replacements {
            match all.replacements.iter().find(|first| first.target == replacement.target) {
                Some(first) => {
                    decoder.report(repeated("override", &first.target, replacement.given.header, first.given.header))
                }
                None => all.replacements.push(replacement),
            }
        }
    }
    all
}

fn replacement(decoder: &mut Decoder, block: &Block, is_early: bool) -> Option<Replacement> {
    decoder.cx.meets(Switch::TestMockRules, block.header);
    let kind = &*block.kind.name;
    let (values, mode, noun) = match kind {
        "override_resource" => ("values", Some(Mode::Managed), "a `resource` block"),
        "override_data" => ("values", Some(Mode::Data), "a `data` block"),
        _ => ("outputs", None, "a module call"),
    };
    let shape = Shape { attributes: &["target", "override_during", values], required: &[], blocks: &[] };
    let content = decoder.content(kind, &block.body, shape);
    let is_early = timing(decoder, &content, is_early);
    let Some(argument) = content.attribute("target") else {
        let error = Diagnostic::error(block.header, Code::MissingTargetAttribute);
        decoder.report(error.detail(format!("`{kind}` needs a `target`, which is the address of {noun}.")));
        return None;
    };
    let traversal = decoder.traversal(&argument.value)?;
    let target = decoder.take(Address::from_traversal(&traversal))?;
    if target.resource.as_ref().map(|(resource, _)| resource.mode) != mode {
        let error = Diagnostic::error(argument.span, Code::InvalidOverrideTarget);
        decoder.report(error.detail(format!("`{kind}` overrides {noun}, and `{target}` is none.")));
        return None;
    }
    let given = Given { header: block.header, values: content.attribute(values).cloned(), is_early };
    Some(Replacement { target, span: argument.span, given })
}

/// Whether `override_during` is `plan`. Without it, the answer is `inherited`.
fn timing(decoder: &mut Decoder, content: &Content, inherited: bool) -> bool {
    let Some(argument) = content.attribute("override_during") else { return inherited };
    let keyword = argument.value.as_keyword().filter(|word| matches!(&**word, "plan" | "apply")).or_else(|| {
        let error = Diagnostic::error(argument.span, Code::InvalidOverrideDuringValue);
        decoder.refuse(&argument.value, error.detail("`override_during` is `plan` or `apply`, without quotes."))
    });
    keyword.as_deref() == Some("plan")
}

fn repeated(kind: &str, subject: &dyn std::fmt::Display, span: Span, first: Span) -> Diagnostic {
    Diagnostic::error(span, Code::DuplicateBlock.with(&[&kind]))
        .detail(format!("There is more than one `{kind}` block for `{subject}`."))
        .label(first, "the first one is here")
}
