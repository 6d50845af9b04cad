//! `tofu test`: finds and reads test files, and plays their `run` blocks against states of their own.
//!
//! `file` and `overrides` read a test file. For each run, `variables` works out the inputs, `setup` puts the file's
//! providers and overrides into a copy of the configuration, `runner` plans and applies it, and `expected` and
//! `assertion` judge the result.
//!
//! Terraform's rules differ in two areas, which have files of their own. For variables and the order of runs,
//! `file_scope` and `sequence` take the place of `variables`. For mocks, `mock_data`, `substitution` and `substitute`
//! take that of `overrides` and `mock`.
//!
//! Invariant: a test never reads or writes the workspace's state, and works on a copy of its cloud.

mod assertion;
mod expected;
mod file;
mod file_scope;
mod mistakes;
mod mock;
mod mock_data;
mod overrides;
mod runner;
mod sequence;
mod setup;
mod substitute;
mod substitution;
mod variables;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use file::TestFile;
pub use mistakes::mistakes;
pub use runner::{Outcome, Runner, Status};

use planpad_language::config::{self, Cache, Config, Inputs, Loaded, Table, files};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::dialect::Switch;
use planpad_language::eval::Context;
use planpad_language::provider::Registry;
use planpad_language::source::{FileKind, Source, Sources};
use planpad_planner::graph::Graph;
use planpad_planner::walk::{self, Program};

pub const DEFAULT_FOLDER: &str = "tests";

/// All test files of the workspace, and the modules that their runs name.
pub struct Suite {
    /// By path.
    pub files: Vec<TestFile>,
    /// What `module` blocks name, by folder.
    modules: Table<Rc<str>, Loaded>,
}

impl Suite {
    /// Reads the test files in the root and in `folder`, and the modules that they name.
    pub fn load(
        cx: &Context,
        registry: &dyn Registry,
        inputs: &Inputs,
        folder: &str,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Suite {
        let sources = discover(&cx.sources, folder, diagnostics);
        let files: Vec<_> = sources.iter().map(|source| TestFile::read(cx, source, diagnostics)).collect();
        let mut modules = Table::default();
        for module in files.iter().flat_map(|file| &file.runs).filter_map(|run| run.module.as_ref()) {
            let Some(folder) = module.folder.as_ref().filter(|folder| !modules.contains_key(*folder)) else { continue };
            if cx.sources.under(folder).is_empty() {
                diagnostics.push(
                    Diagnostic::error(module.span, Code::UnreadableModuleDirectory)
                        .detail(format!("The workspace has no folder `{folder}`."))
                        .hint("The path starts from the root module, and not from the test file."),
                );
                continue;
            }
            let loaded = config::load_folder(cx, &mut Cache::default(), registry, folder, inputs, diagnostics);
            modules.insert(folder.clone(), loaded);
        }
        Suite { files, modules }
    }

    /// The configuration that a run's `module` block names, if it has one that could be loaded.
    pub fn config_of(&self, run: &file::RunBlock) -> Option<&Config> {
        Some(&self.module(run.module.as_ref()?)?.config)
    }

    /// Whether any test file has a `provider` block. Mock providers do not count.
    pub fn has_providers(&self) -> bool {
        self.files.iter().any(|file| !file.providers.is_empty())
    }

    /// Whether any override is read by Terraform's rules, under which a target need not exist.
    pub fn has_replacements(&self) -> bool {
        let in_file = |file: &TestFile| !file.replacements.is_empty() || !file.mocks.is_empty();
        self.files.iter().any(|file| in_file(file) || file.runs.iter().any(|run| !run.replacements.is_empty()))
    }

    /// Warns of each such override in `files` whose target no module that it holds for has.
    pub fn check_targets(&self, files: &[&TestFile], main: &Config, diagnostics: &mut Vec<Diagnostic>) {
        for file in files {
            let config_of = |run| self.config_of(run).unwrap_or(main);
            let of_mocks = file.mocks.values().flat_map(|mock| &mock.data).flat_map(|data| &data.replacements);
            for entry in file.replacements.iter().chain(of_mocks) {
                let is_found = file.runs.iter().any(|run| entry.check_target(config_of(run)).is_none());
                diagnostics.extend(entry.check_target(main).filter(|_| !is_found));
            }
            for run in &file.runs {
                diagnostics.extend(run.replacements.iter().filter_map(|entry| entry.check_target(config_of(run))));
            }
        }
    }

    /// Within one file, a provider's name must mean the same provider to every module that it is given to.
    pub fn check_provider_types(&self, main: &Config, diagnostics: &mut Vec<Diagnostic>) {
        for file in &self.files {
            let mut meanings = Table::default();
            for run in &file.runs {
                let config = match &run.module {
                    Some(module) => self.module(module).map(|loaded| &loaded.config),
                    None => Some(main),
                };
                let Some(root) = config.map(|config| config.root()) else { continue };
                for (inner, outer, span) in file.passed_to(run) {
                    let name = &inner.local_name;
                    let is_named = !run.providers.is_empty()
                        || root.required_providers.contains_key(name)
                        || root.providers.contains_key(inner);
                    if !is_named || !file.providers.contains_key(outer) {
                        continue;
                    }
                    let source = root.provider_source(name);
                    let first = meanings.entry(&outer.local_name).or_insert_with(|| source.clone());
                    if *first != source {
                        diagnostics.push(Diagnostic::error(span, Code::ProviderTypeMismatch).detail(format!(
                            "An earlier run uses `{outer}` as `{}`, and `{}` uses it as `{}`.",
                            first.short(),
                            run.name,
                            source.short()
                        )));
                    }
                }
            }
        }
    }

    /// All that can be checked without running anything.
    pub fn validate(self, cx: &Rc<Context>, registry: &Rc<dyn Registry>, diagnostics: &mut Vec<Diagnostic>) {
        for file in &self.files {
            file.overrides.refuse_repeats(diagnostics);
            file.runs.iter().for_each(|run| run.validate(diagnostics));
        }
        for Loaded { config, given, .. } in self.modules.into_values() {
            let graph = Graph::new(&cx.sources, &config, &**registry, diagnostics);
            let program = Program { cx: cx.clone(), config, graph, given, registry: registry.clone() };
            diagnostics.extend(walk::validate(&Rc::new(program)).diagnostics);
        }
    }

    fn module(&self, module: &file::ModuleBlock) -> Option<&Loaded> {
        self.modules.get(module.folder.as_ref()?)
    }
}

/// The variables files in the tests' folder, the one that wins last. They beat even `-var`.
pub fn variables_files(sources: &Sources, folder: &str) -> Vec<Rc<str>> {
    let listed = files::directly_in(sources, folder);
    let named = |is_wanted: fn(&str) -> bool| {
        listed.iter().filter(move |source| {
            let name = files::name(source);
            is_wanted(name.strip_suffix(".json").unwrap_or(name))
        })
    };
    let found = named(|name| name == "terraform.tfvars").chain(named(|name| name.ends_with(".auto.tfvars")));
    found.map(|source| source.path.clone()).collect()
}

fn discover(sources: &Sources, folder: &str, diagnostics: &mut Vec<Diagnostic>) -> Vec<Rc<Source>> {
    if folder != DEFAULT_FOLDER && folder != "." && sources.under(folder).is_empty() {
        diagnostics.push(
            Diagnostic::warning(None, Code::TestDirectoryDoesNotExist)
                .detail(format!("The workspace has no folder `{folder}`.")),
        );
    }
    let mut by_path = BTreeMap::new();
    for source in [".", folder].into_iter().flat_map(|folder| files::directly_in(sources, folder)) {
        let extension = FileKind::Test.ending_of(&source.path).filter(|_| files::is_read(sources, &source));
        let is_read = extension.is_some_and(|extension| files::replacement(sources, &source.path, extension).is_none());
        let is_hidden = files::name(&source).starts_with('.') && !sources.dialect.has(Switch::TestFilesMayBeHidden);
        if is_read && !is_hidden {
            by_path.insert(source.path.clone(), source.id);
        }
    }
    by_path.into_values().map(|id| sources.get(id)).collect()
}
