//! One command in progress: what it was given, what it has to say, and the steps that commands share.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::address::{Address, ResourceInstance};
use planpad_language::cloud::{CLOUD_FILE, Cloud, Remote};
use planpad_language::config::{self, Cache, InputFlag, Inputs, MissingModule};
use planpad_language::diagnostic::{Code, Diagnostic, Severity, has_errors};
use planpad_language::dialect::Dialect;
use planpad_language::eval::Context;
use planpad_language::order::Inserted;
use planpad_language::provider::{Registry, World};
use planpad_language::source::{Bytes, Disk, Files, Sources};
use planpad_planner::apply::Operation;
use planpad_planner::graph::Graph;
use planpad_planner::plan::Action;
use planpad_planner::render::{Styled, Tone};
use planpad_planner::walk::Program;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::flags::Flags;
use super::stream::Stream;
use super::{table, workspace};
use crate::explain::ShownLink;

/// Lists the files that a workspace was made without. The page writes it when it cannot take all of a folder. The
/// command line says the same in [`Request::disk`].
pub const LEFT_OUT_FILE: &str = ".planpad/left-out.json";

/// All that a command's result depends on.
#[derive(Clone)]
pub struct Request {
    pub files: Files,
    pub args: Vec<String>,
    pub dialect: Dialect,
    pub env: Vec<(String, String)>,
    pub seed: u64,
    /// RFC 3339.
    pub now: String,
    /// The page goes on whatever `required_version` asks for, with advice, and is told the operations of an apply.
    pub for_page: bool,
    /// Only from the command line.
    pub disk: Option<Disk>,
}

/// A command's inputs, and the answer that it builds up.
pub struct Run<'r> {
    pub request: &'r Request,
    pub cx: Rc<Context>,
    pub registry: &'r Rc<dyn Registry>,
    pub cache: &'r mut Cache,
    /// Advice included.
    pub diagnostics: Vec<Diagnostic>,
    /// Set where success is not simply the absence of errors.
    pub verdict: Option<bool>,
    pub text: String,
    /// The parts of `text` that a terminal colours. [`Run::print`] adds them.
    pub tones: Vec<(usize, usize, Tone)>,
    /// The line of `text` that sums up an apply, a test or a validation.
    pub conclusion: Option<String>,
    /// What `-json` prints in place of `text`.
    pub(super) stream: Stream,
    /// Those of the remote modules in the configuration, once it is loaded.
    pub(super) remote_folders: FxHashSet<Rc<str>>,
    /// Those that the configuration lacks, once it is loaded.
    pub missing_modules: Vec<MissingModule>,
    /// Where its backend would keep the state, once it is loaded.
    pub(super) state_location: Option<String>,
    /// The configuration that was loaded last.
    config: Option<config::Config>,
    /// `None` removes the file.
    pub wrote: BTreeMap<String, Option<Bytes>>,
    /// The paths in `wrote` that are states.
    pub written_states: Vec<String>,
    /// This command has planned and applied every object of the states that it wrote, and paid for that.
    pub has_applied_all: bool,
    /// Only the diagnostics are wanted, so no plan is printed and no advice is looked for.
    pub is_rehearsal: bool,
    /// The flags that a later command would need too, to work on the state that this one wrote.
    pub lasting_flags: Vec<String>,
    pub plan: Option<super::KeptPlan>,
    pub events: Option<Vec<Event>>,
    /// Every operation of an apply, for the page.
    pub operations: Vec<Operation>,
    pub tests: Option<Vec<TestResult>>,
    pub causes: Option<Vec<ShownLink>>,
    pub comparison: Option<super::Comparison>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ApplyEvent"))]
pub struct Event {
    #[cfg_attr(feature = "typescript", ts(type = "string"))]
    pub action: Action,
    pub address: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TestResult {
    pub file: String,
    pub run: String,
    pub status: &'static str,
}

/// The configuration, and what only some commands care about.
pub struct Loaded {
    pub program: Rc<Program>,
    pub input_diagnostics: Vec<Diagnostic>,
    pub has_files: bool,
}

impl Default for Request {
    fn default() -> Request {
        Request {
            files: Files::new(),
            args: Vec::new(),
            dialect: Dialect::default(),
            env: Vec::new(),
            seed: 0,
            now: "2026-01-01T00:00:00Z".to_owned(),
            for_page: false,
            disk: None,
        }
    }
}

impl<'r> Run<'r> {
    /// Starts with an empty answer, in the workspace that the request selects.
    pub fn new(request: &'r Request, registry: &'r Rc<dyn Registry>, cache: &'r mut Cache) -> Run<'r> {
        let sources = Sources::numbered(&request.files, &mut cache.ids);
        let cx = Context::over(sources, &workspace::in_use(request), request.seed, &request.now);
        Run {
            request,
            cx: Rc::new(cx.in_dialect(request.dialect)),
            registry,
            cache,
            diagnostics: Vec::new(),
            verdict: None,
            text: String::new(),
            tones: Vec::new(),
            conclusion: None,
            stream: Stream::default(),
            remote_folders: FxHashSet::default(),
            missing_modules: Vec::new(),
            state_location: None,
            config: None,
            wrote: BTreeMap::new(),
            written_states: Vec::new(),
            has_applied_all: false,
            is_rehearsal: false,
            lasting_flags: Vec::new(),
            plan: None,
            events: None,
            operations: Vec::new(),
            tests: None,
            causes: None,
            comparison: None,
        }
    }

    /// Forgets all that the command has answered or would write, except its diagnostics.
    pub fn discard(&mut self) {
        self.verdict = None;
        self.text.clear();
        self.tones.clear();
        self.conclusion = None;
        self.stream = Stream::default();
        self.wrote.clear();
        self.operations.clear();
        self.plan = None;
        self.causes = None;
        self.comparison = None;
        self.events.iter_mut().for_each(Vec::clear);
        self.tests.iter_mut().for_each(Vec::clear);
    }

    /// Appends to the text, for a report that has colours.
    pub(super) fn print(&mut self, write: impl FnOnce(&mut Styled)) {
        let mut all = Styled { text: std::mem::take(&mut self.text), tones: std::mem::take(&mut self.tones) };
        write(&mut all);
        Styled { text: self.text, tones: self.tones } = all;
    }

    /// Adds the line that sums the command up.
    pub(super) fn conclude(&mut self, tone: Tone, line: String) {
        self.print(|out| out.toned(tone, &line));
        self.text.push('\n');
        self.conclusion = Some(line);
    }

    /// Whether any error has been reported so far.
    pub fn has_errors(&self) -> bool {
        has_errors(&self.diagnostics)
    }

    /// Reads `-var` and `-var-file` from `flags`.
    pub fn inputs(&self, flags: &Flags) -> Inputs {
        let given = flags.iter().filter_map(|(name, value)| match name {
            "var" => Some(InputFlag::Var(value.to_owned())),
            "var-file" => Some(InputFlag::File(value.to_owned())),
            _ => None,
        });
        Inputs { env: self.request.env.clone(), flags: given.collect(), reads_queries: flags.is_on("query") }
    }

    /// As [`Run::inputs`], for arguments that `plan` takes.
    pub fn inputs_among(&self, arguments: &[String]) -> Inputs {
        Flags::parse(&table::PLAN, arguments).map(|flags| self.inputs(&flags)).unwrap_or_default()
    }

    /// Loads the root module and builds its graph. Errors join the diagnostics, and what was understood is returned.
    pub fn load(&mut self, flags: &Flags) -> Loaded {
        self.load_from(None, flags)
    }

    /// As [`Run::load`], for a command that works before `init` has chosen the providers' versions.
    pub(super) fn load_before_init(&mut self, flags: &Flags) -> Loaded {
        let loaded = self.load(flags);
        self.diagnostics.retain(|diagnostic| diagnostic.code != Code::ProviderVersionConstraintsConflict);
        loaded
    }

    /// With the module in `folder`, if there is one, as the root.
    pub(super) fn load_from(&mut self, folder: Option<&str>, flags: &Flags) -> Loaded {
        let (inputs, registry) = (self.inputs(flags), &**self.registry);
        let loaded = match folder.filter(|folder| *folder != ".") {
            Some(folder) => config::load_folder(&self.cx, self.cache, registry, folder, &inputs, &mut self.diagnostics),
            None => config::load(&self.cx, self.cache, registry, &inputs, &mut self.diagnostics),
        };
        self.note_remote_folders(&loaded.config);
        self.missing_modules = loaded.config.missing_modules.clone();
        self.state_location = loaded.config.state_location.clone();
        self.config = Some(loaded.config.clone());
        self.refuse_unmet_versions();
        let graph = Graph::new(&self.cx.sources, &loaded.config, &**self.registry, &mut self.diagnostics);
        let program = Program {
            cx: self.cx.clone(),
            config: loaded.config,
            graph,
            given: loaded.given,
            registry: self.registry.clone(),
        };
        Loaded { program: Rc::new(program), input_diagnostics: loaded.input_diagnostics, has_files: loaded.has_files }
    }

    /// Says in each error whether another version of its provider would accept the text.
    pub fn explain_versions(&mut self) {
        if let Some(config) = &self.config {
            config::explain_versions(config, &**self.registry, &self.cx.sources, &mut self.diagnostics);
        }
    }

    /// The loader gives an unmet `required_version` as advice, which is all that the page makes of it.
    pub fn refuse_unmet_versions(&mut self) {
        if !self.request.for_page {
            let unmet =
                self.diagnostics.iter_mut().filter(|diagnostic| diagnostic.code == Code::UnsupportedTofuCoreVersion);
            unmet.for_each(|diagnostic| diagnostic.severity = Severity::Error);
        }
    }

    /// The cloud and the files that providers work on. It is an error if the cloud's file is damaged.
    pub fn read_remote(&self) -> Result<Remote, Diagnostic> {
        let cloud =
            self.cx.sources.find(CLOUD_FILE).map_or(Ok(Cloud::default()), |source| self.cache.cloud(&source))?;
        Ok(Remote::new(self.world(), cloud, self.request.seed))
    }

    /// Reports the cloud, if it was saved, and the files.
    pub fn keep_remote(&mut self, remote: &Remote) {
        self.keep_files(&remote.world);
        let Some(text) = remote.saved.as_ref().map(|cloud| self.cache.write_cloud(cloud)) else { return };
        if self.request.files.get(CLOUD_FILE) != Some(&text) {
            self.wrote.insert(CLOUD_FILE.to_owned(), Some(text));
        }
    }

    /// Reports whatever providers have done to the workspace's files.
    pub fn keep_files(&mut self, world: &World) {
        let (old, new) = (&self.request.files, &world.files);
        let differs = |before: &Bytes, after: &Bytes| {
            !Rc::ptr_eq(before, after) && (before != after || old.gaps.is_stand_in(before))
        };
        let changed = new.iter().filter(|(path, after)| old.get(*path).is_none_or(|before| differs(before, after)));
        self.wrote.extend(changed.map(|(path, bytes)| (path.clone(), Some(bytes.clone()))));
        self.wrote.extend(old.keys().filter(|path| !new.contains_key(*path)).map(|path| (path.clone(), None)));
    }

    /// Takes all that the command wrote, by paths from the top of the workspace.
    pub fn take_written(&mut self) -> BTreeMap<String, Option<Bytes>> {
        let wrote = std::mem::take(&mut self.wrote).into_iter();
        wrote.map(|(path, content)| (self.request.files.root.outward(&path), content)).inserted()
    }

    /// Adds a file to the answer. The command's own reads still see the old content.
    pub fn write(&mut self, path: impl Into<String>, content: impl AsRef<[u8]>) {
        self.wrote.insert(path.into(), Some(content.as_ref().into()));
    }

    /// An address given on the command line.
    pub fn address(&self, text: &str) -> Result<Address, Diagnostic> {
        let source = self.cx.sources.add("<address>", text.as_bytes().into());
        Address::parse(&source)?
            .unreserved(&self.cx.sources, planpad_language::source::Span::new(source.id, 0, text.len()))
    }

    /// One instance of a resource, given on the command line.
    pub fn instance(&self, text: &str) -> Result<ResourceInstance, Diagnostic> {
        self.address(text)?.instance().ok_or_else(|| {
            Diagnostic::error(None, Code::InvalidAddress)
                .detail(format!("`{text}` is a module, and this needs one instance of a resource."))
        })
    }

    /// The files, the seed and the clock as providers see them.
    pub(crate) fn world(&self) -> World {
        World::new(self.request.files.clone(), self.request.seed, self.request.now.clone())
    }
}
