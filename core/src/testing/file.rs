//! Reads a test file: its variables, its providers and its `run` blocks.

use std::rc::Rc;

use planpad_language::config::{
    Condition, Decoder, ModuleSource, ProviderBlock, ProviderName, Table, files, parse_module_source,
};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::eval::Context;
use planpad_language::source::{FileKind, Source, Span, clean_path};
use planpad_language::syntax::{Attribute, Block, Content, Shape, Traversal, Tree};
use planpad_planner::plan::PlanMode;

use super::expected::Expected;
use super::overrides::{self, Mock, Overrides};

/// The blocks of one `.tftest.hcl` file, decoded but not evaluated.
pub struct TestFile {
    pub path: Rc<str>,
    pub runs: Vec<RunBlock>,
    pub(super) variables: Vec<Attribute>,
    pub(super) providers: Table<ProviderName, ProviderBlock>,
    pub(super) mocks: Table<ProviderName, Mock>,
    pub(super) overrides: Overrides,
}

/// One `run` block: a plan or an apply, and what to check afterwards.
pub struct RunBlock {
    pub name: Rc<str>,
    pub(super) header: Span,
    /// Its `command` is `apply`.
    pub(super) applies: bool,
    pub(super) options: PlanOptions,
    pub(super) variables: Vec<Attribute>,
    /// The name in the module, the name in the test file, and where the latter is written.
    pub(super) providers: Vec<(ProviderName, ProviderName, Span)>,
    pub(super) asserts: Vec<Condition>,
    pub(super) module: Option<ModuleBlock>,
    pub(super) expect_failures: Vec<Traversal>,
    pub(super) overrides: Overrides,
}

/// A run's `plan_options` block.
#[derive(Default)]
pub struct PlanOptions {
    pub mode: PlanMode,
    pub skip_refresh: bool,
    pub replace: Vec<Traversal>,
    pub target: Vec<Traversal>,
}

/// A run's `module` block, which names a module to test in place of the root.
pub struct ModuleBlock {
    /// Of its source.
    pub span: Span,
    /// `None` where the source is not a local path.
    pub folder: Option<Rc<str>>,
}

const FILE: Shape = Shape {
    attributes: &[],
    required: &[],
    blocks: &[
        ("run", &["name"]),
        ("variables", &[]),
        ("provider", &["name"]),
        ("mock_provider", &["name"]),
        ("override_resource", &[]),
        ("override_data", &[]),
        ("override_module", &[]),
    ],
};

const RUN: Shape = Shape {
    attributes: &["command", "providers", "expect_failures"],
    required: &[],
    blocks: &[
        ("assert", &[]),
        ("variables", &[]),
        ("plan_options", &[]),
        ("module", &[]),
        ("override_resource", &[]),
        ("override_data", &[]),
        ("override_module", &[]),
    ],
};

const OPTIONS: Shape = Shape { attributes: &["mode", "refresh", "replace", "target"], required: &[], blocks: &[] };
const MODULE: Shape = Shape { attributes: &["source", "version"], required: &[], blocks: &[] };

impl TestFile {
    /// What OpenTofu calls it among modules: `test.tests.a` for `tests/a.tftest.hcl`.
    pub fn module_name(&self) -> String {
        let stem = FileKind::Test.ending_of(&self.path).and_then(|ending| self.path.strip_suffix(ending));
        format!("test.{}", stem.unwrap_or(&self.path).replace('/', "."))
    }

    /// The local names of the providers that it configures.
    pub fn provider_names(&self) -> impl Iterator<Item = &str> {
        self.providers.keys().filter(|name| !self.mocks.contains_key(*name)).map(|name| &*name.local_name)
    }

    /// Parses and decodes `source`. After an error it still returns what it understood.
    pub(super) fn read(cx: &Context, source: &Source, diagnostics: &mut Vec<Diagnostic>) -> TestFile {
        let Tree { body, diagnostics: found, .. } = files::parse(cx, source, false);
        let decoder = &mut Decoder { cx, is_override: false, diagnostics: found };
        let content = decoder.content("test", &body, FILE);
        let file = TestFile {
            path: source.path.clone(),
            runs: content.blocks_of("run").map(|block| run(decoder, block)).collect(),
            variables: variables(decoder, &content),
            providers: content.blocks_of("provider").filter_map(|block| decoder.provider(block)).collect(),
            mocks: overrides::mocks(decoder, &content),
            overrides: Overrides::read(decoder, &content),
        };
        diagnostics.append(&mut decoder.diagnostics);
        file
    }

    /// As [`RunBlock::providers`]. A run that names none gets all.
    pub(super) fn passed_to<'f>(&'f self, run: &'f RunBlock) -> Vec<(&'f ProviderName, &'f ProviderName, Span)> {
        if !run.providers.is_empty() {
            return run.providers.iter().map(|(inner, outer, span)| (inner, outer, *span)).collect();
        }
        let mocks = self.mocks.iter().map(|(name, mock)| (name, &mock.block));
        self.providers.iter().chain(mocks).map(|(name, block)| (name, name, block.header)).collect()
    }
}

impl RunBlock {
    /// OpenTofu finds these mistakes only when it gets to the run.
    pub(super) fn validate(&self, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.extend(self.expect_failures.iter().filter_map(|traversal| Expected::parse(traversal).err()));
        self.overrides.refuse_repeats(diagnostics);
    }
}

fn run(decoder: &mut Decoder, block: &Block) -> RunBlock {
    let content = decoder.content("run", &block.body, RUN);
    decoder.check_name(&block.labels[0], Code::InvalidRunBlockName);
    let passed = content.attribute("providers").map(|argument| decoder.passed_providers(&argument.value));
    let passed = passed.into_iter().flatten();
    RunBlock {
        name: block.labels[0].name.clone(),
        header: block.header,
        applies: !is_other_keyword(decoder, &content, "command", ["apply", "plan"]),
        options: only(decoder, &content, "plan_options").map(|block| options(decoder, block)).unwrap_or_default(),
        variables: variables(decoder, &content),
        providers: passed.map(|(inner, (span, outer))| (inner, outer.name, outer.span.unwrap_or(span))).collect(),
        asserts: content.blocks_of("assert").filter_map(|block| decoder.condition(block)).collect(),
        module: only(decoder, &content, "module").and_then(|block| module(decoder, block)),
        expect_failures: addresses(decoder, &content, "expect_failures"),
        overrides: Overrides::read(decoder, &content),
    }
}

fn variables(decoder: &mut Decoder, content: &Content) -> Vec<Attribute> {
    let block = only(decoder, content, "variables");
    block.map(|block| block.body.just_attributes(&mut decoder.diagnostics)).unwrap_or_default()
}

fn options(decoder: &mut Decoder, block: &Block) -> PlanOptions {
    let content = decoder.content("plan_options", &block.body, OPTIONS);
    let only_refreshes = is_other_keyword(decoder, &content, "mode", ["normal", "refresh-only"]);
    let skip_refresh = decoder.flag(&content, "refresh") == Some(false);
    if let Some(refresh) = content.attribute("refresh").filter(|_| only_refreshes && skip_refresh) {
        decoder.report(
            Diagnostic::error(refresh.span, Code::IncompatiblePlanOptions)
                .detail("`mode = refresh-only` with `refresh = false` leaves nothing to do."),
        );
    }
    PlanOptions {
        mode: if only_refreshes { PlanMode::RefreshOnly } else { PlanMode::Normal },
        skip_refresh,
        replace: addresses(decoder, &content, "replace"),
        target: addresses(decoder, &content, "target"),
    }
}

fn module(decoder: &mut Decoder, block: &Block) -> Option<ModuleBlock> {
    let content = decoder.content("module", &block.body, MODULE);
    let version = content.attribute("version").map(|argument| decoder.version_argument(argument));
    let Some(source) = content.attribute("source") else {
        decoder.report(
            Diagnostic::error(block.header, Code::MissingSourceAttributeForModuleBlock)
                .detail("A run's `module` block says which module to test, as in `source = \"./setup\"`."),
        );
        return None;
    };
    let text = decoder.text(&content, "source")?;
    let folder = match decoder.take(parse_module_source(&text, version.is_some(), source.span))? {
        ModuleSource::Local(path) => Some(clean_path(&path).into()),
        ModuleSource::Remote(_) => None,
    };
    Some(ModuleBlock { span: source.value.span, folder })
}

/// The first block of a type that may occur once.
fn only<'c>(decoder: &mut Decoder, content: &'c Content, kind: &'c str) -> Option<&'c Block> {
    decoder.single_or(content, kind, |kind| Code::MultipleBlocks.with(&[&kind]))
}

/// Whether the argument `name` is the keyword `other`, as against `usual` or nothing.
fn is_other_keyword(decoder: &mut Decoder, content: &Content, name: &str, [usual, other]: [&str; 2]) -> bool {
    let Some(expr) = content.attribute(name).map(|argument| &argument.value) else { return false };
    let keyword = expr.as_keyword().filter(|keyword| [usual, other].contains(&&**keyword)).or_else(|| {
        let error = Diagnostic::error(expr.span, Code::InvalidKeyword.with(&[&name]));
        decoder.refuse(expr, error.detail(format!("`{name}` is `{usual}` or `{other}`, without quotes.")))
    });
    keyword.as_deref() == Some(other)
}

fn addresses(decoder: &mut Decoder, content: &Content, name: &str) -> Vec<Traversal> {
    let items = content.attribute(name).map(|argument| decoder.list(&argument.value)).unwrap_or_default();
    items.iter().filter_map(|item| decoder.legacy_traversal(item, "reference")).collect()
}
