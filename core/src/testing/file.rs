//! Reads a test file: its variables, its providers and its `run` blocks.

use std::rc::Rc;

use planpad_language::config::{
    Condition, Decoder, ModuleSource, ProviderBlock, ProviderName, Table, Variable, files, parse_module_source,
    references,
};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::dialect::Switch;
use planpad_language::eval::Context;
use planpad_language::source::{FileKind, Source, Span, clean_path};
use planpad_language::syntax::{Attribute, Block, Content, Shape, Traversal, Tree};
use planpad_planner::plan::PlanMode;

use super::expected::Expected;
use super::mock_data::{self, Replacement};
use super::overrides::{self, Mock, Overrides};

/// The blocks of one `.tftest.hcl` file, decoded but not evaluated.
pub struct TestFile {
    pub path: Rc<str>,
    pub runs: Vec<RunBlock>,
    pub(super) variables: Vec<Attribute>,
    pub(super) providers: Table<ProviderName, ProviderBlock>,
    pub(super) mocks: Table<ProviderName, Mock>,
    pub(super) overrides: Overrides,
    /// In place of `overrides`, where the dialect reads them by Terraform's rules.
    pub(super) replacements: Vec<Replacement>,
    /// Of its `provider` and `mock_provider` blocks, each as a whole.
    provider_spans: Vec<Span>,
    /// Its `variable` blocks.
    pub(super) declared: Table<Rc<str>, Variable>,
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
    /// As [`TestFile::replacements`].
    pub(super) replacements: Vec<Replacement>,
    /// Names its state: its `state_key`, or else the source of its module. Empty for the main module's.
    pub(super) state_key: Rc<str>,
    pub(super) is_parallel: bool,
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

const FILE_SETTINGS: Shape = Shape { attributes: &[], required: &[], blocks: &[("test", &[])] };
const DECLARATIONS: Shape = Shape { attributes: &[], required: &[], blocks: &[("variable", &["name"])] };
const TEST: Shape = Shape { attributes: &["parallel"], required: &[], blocks: &[] };
const RUN_SETTINGS: Shape =
    Shape { attributes: &["state_key", "parallel", "skip_cleanup"], required: &[], blocks: &[("backend", &["type"])] };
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
        let (settings, body) = decoder.switched(&body, Switch::TestRunSettings, FILE_SETTINGS);
        let (declarations, body) = decoder.switched(&body, Switch::TestVariableScope, DECLARATIONS);
        let content = decoder.content("test", &body, FILE);
        let settings = only(decoder, &settings, "test").map(|block| decoder.content("test", &block.body, TEST));
        let is_parallel = settings.and_then(|settings| decoder.flag(&settings, "parallel")) == Some(true);
        let (overrides, replacements) = read_overrides(decoder, &content);
        let mut file = TestFile {
            path: source.path.clone(),
            runs: content.blocks_of("run").map(|block| run(decoder, block, is_parallel)).collect(),
            variables: variables(decoder, &content),
            providers: content.blocks_of("provider").filter_map(|block| decoder.provider(block)).collect(),
            mocks: overrides::mocks(decoder, &content),
            overrides,
            replacements,
            provider_spans: content
                .blocks_of("provider")
                .chain(content.blocks_of("mock_provider"))
                .map(|block| block.span)
                .collect(),
            declared: Table::default(),
        };
        declarations.blocks.iter().for_each(|block| file.declare(decoder, block));
        file.refuse_repeated_runs(decoder);
        diagnostics.append(&mut decoder.diagnostics);
        file
    }

    /// The names in its `variable` blocks and in its `variables` block.
    pub(super) fn variable_names(&self) -> impl Iterator<Item = &Rc<str>> {
        self.declared.keys().chain(self.variables.iter().map(|assignment| &assignment.name.name))
    }

    /// Where its variable `name` is declared or set.
    pub(super) fn variable_span(&self, name: &str) -> Option<Span> {
        let assigned = || self.variables.iter().find(|assignment| *assignment.name.name == *name);
        self.declared.get(name).map(|variable| variable.header).or_else(|| Some(assigned()?.name.span))
    }

    /// Whether its variable `name` is set from the outputs of a run.
    pub(super) fn uses_runs(&self, name: &str) -> bool {
        let assigned = self.variables.iter().filter(|assignment| *assignment.name.name == *name);
        assigned.flat_map(|assignment| references(&assignment.value)).any(|traversal| &*traversal.root.name == "run")
    }

    /// Whether `span` lies in one of its `provider` or `mock_provider` blocks.
    pub(super) fn is_in_provider(&self, span: Span) -> bool {
        self.provider_spans
            .iter()
            .any(|block| block.file == span.file && (block.start..block.end).contains(&span.start))
    }

    fn declare(&mut self, decoder: &mut Decoder, block: &Block) {
        let variable = decoder.variable(block, None);
        match self.variable_span(&variable.name.name) {
            Some(other) => decoder.report(
                Diagnostic::error(block.header, Code::DuplicateBlockNames.with(&[&"variable"]))
                    .detail("A test file has each variable once: in a `variable` block, or in its `variables` block.")
                    .label(other, "also here"),
            ),
            None => drop(self.declared.insert(variable.name.name.clone(), variable)),
        }
    }

    fn refuse_repeated_runs(&self, decoder: &mut Decoder) {
        let mut seen = Table::default();
        for run in &self.runs {
            if let Some(first) = seen.insert(&run.name, run.header)
                && decoder.cx.meets(Switch::TestRunNamesAreUnique, run.header)
            {
                let error = Diagnostic::error(run.header, Code::DuplicateBlockNames.with(&[&"run"]))
                    .detail(format!("This file has a run called `{}` already.", run.name));
                decoder.report(error.label(first, "the first one is here"));
            }
        }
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

fn read_overrides(decoder: &mut Decoder, content: &Content) -> (Overrides, Vec<Replacement>) {
    match decoder.cx.dialect.has(Switch::TestMockRules) {
        true => (Overrides::default(), mock_data::replacements(decoder, content, false)),
        false => (Overrides::read(decoder, content), Vec::new()),
    }
}

/// `is_parallel` is what the file says, for a run that does not.
fn run(decoder: &mut Decoder, block: &Block, is_parallel: bool) -> RunBlock {
    let (settings, body) = decoder.switched(&block.body, Switch::TestRunSettings, RUN_SETTINGS);
    let content = decoder.content("run", &body, RUN);
    let experiments =
        settings.attribute("skip_cleanup").map(|argument| (argument.span, Code::InvalidExperimentalAttribute));
    for (span, code) in
        settings.blocks.iter().map(|block| (block.header, Code::InvalidExperimentalBlock)).chain(experiments)
    {
        decoder.report(Diagnostic::error(span, code).detail("Only experimental builds of Terraform have this."));
    }
    let module = only(decoder, &content, "module").and_then(|block| module(decoder, block));
    let source = module.as_ref().and_then(|module| Some(format!("./{}", module.folder.as_ref()?).into()));
    let (overrides, replacements) = read_overrides(decoder, &content);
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
        module,
        expect_failures: addresses(decoder, &content, "expect_failures"),
        overrides,
        replacements,
        state_key: decoder.text(&settings, "state_key").or(source).unwrap_or_default(),
        is_parallel: decoder.flag(&settings, "parallel").unwrap_or(is_parallel),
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
