//! One command in progress: what it was given, what it has to say, and the steps that commands share.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Serialize;

use super::flags::Flags;
use crate::address::Address;
use crate::cloud::{CLOUD_FILE, Cloud, Remote};
use crate::config::{self, Cache, InputFlag, Inputs};
use crate::diagnostic::{Diagnostic, Severity, has_errors};
use crate::eval::Context;
use crate::graph::Graph;
use crate::provider::{Registry, World};
use crate::source::{Bytes, Files};
use crate::state::{self, State};
use crate::walk::Program;

#[derive(Clone)]
pub struct Request {
    pub files: Files,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    pub seed: u64,
    /// RFC 3339.
    pub now: String,
    /// The page goes on whatever `required_version` asks for, with advice, and is told the steps of an apply.
    pub for_page: bool,
}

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
    /// `None` removes the file.
    pub wrote: BTreeMap<String, Option<Bytes>>,
    pub plan_json: Option<String>,
    pub events: Option<Vec<Event>>,
    /// Every operation of an apply, for the page.
    pub steps: Vec<crate::apply::Step>,
    pub tests: Option<Vec<TestResult>>,
    pub causes: Option<Vec<crate::explain::ShownLink>>,
}

#[derive(Serialize)]
pub struct Event {
    pub action: crate::plan::Action,
    pub address: String,
}

#[derive(Serialize)]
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
            env: Vec::new(),
            seed: 0,
            now: "2026-01-01T00:00:00Z".to_owned(),
            for_page: false,
        }
    }
}

impl<'r> Run<'r> {
    /// Where `workspace select` keeps its choice.
    pub const WORKSPACE_FILE: &'static str = ".terraform/environment";

    pub fn new(request: &'r Request, registry: &'r Rc<dyn Registry>, cache: &'r mut Cache) -> Run<'r> {
        let chosen = request.env.iter().find(|(name, _)| name == "TF_WORKSPACE").map(|(_, value)| value.clone());
        let chosen = chosen.or_else(|| {
            request.files.get(Run::WORKSPACE_FILE).map(|bytes| String::from_utf8_lossy(bytes).trim().to_owned())
        });
        let workspace = chosen.as_deref().filter(|name| !name.is_empty()).unwrap_or("default");
        Run {
            request,
            cx: Rc::new(Context::new(&request.files, workspace, request.seed, &request.now)),
            registry,
            cache,
            diagnostics: Vec::new(),
            verdict: None,
            text: String::new(),
            wrote: BTreeMap::new(),
            plan_json: None,
            events: None,
            steps: Vec::new(),
            tests: None,
            causes: None,
        }
    }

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
        Inputs { env: self.request.env.clone(), flags: given.collect() }
    }

    pub fn load(&mut self, flags: &Flags) -> Loaded {
        let inputs = self.inputs(flags);
        let loaded = config::load(&self.cx, self.cache, &**self.registry, &inputs, &mut self.diagnostics);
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

    /// The loader gives an unmet `required_version` as advice, which is all that the page makes of it.
    pub fn refuse_unmet_versions(&mut self) {
        if !self.request.for_page {
            let unmet = self
                .diagnostics
                .iter_mut()
                .filter(|diagnostic| diagnostic.summary == "Unsupported OpenTofu Core version");
            unmet.for_each(|diagnostic| diagnostic.severity = Severity::Error);
        }
    }

    pub fn state_path(&self, flags: &Flags) -> String {
        match (flags.last("state"), &*self.cx.workspace) {
            (Some(path), _) => crate::source::clean_path(path),
            (None, "default") => "terraform.tfstate".to_owned(),
            (None, name) => format!("terraform.tfstate.d/{name}/terraform.tfstate"),
        }
    }

    /// `None` if the file is damaged. It must then not be written either.
    pub fn read_state(&mut self, flags: &Flags) -> Option<State> {
        let Some(source) = self.cx.sources.find(&self.state_path(flags)) else { return Some(State::default()) };
        self.cx.causes.state_file.set(Some(source.id));
        let schemas = |provider: &_, mode, type_name: &str| self.registry.find(provider)?.schema(mode, type_name);
        state::read(&source, &schemas, &self.cx.causes, &mut self.diagnostics)
    }

    /// Writes `state` with the next serial, unless the file says the same already.
    pub fn write_state(&mut self, flags: &Flags, mut state: State) {
        let path = self.state_path(flags);
        if self.request.files.get(&path).is_some_and(|old| **old == *state::write(&state).as_bytes()) {
            return;
        }
        if state.lineage.is_empty() {
            let mut world = self.world();
            world.reseed(self.request.seed, &path);
            let hex = format!("{:016x}{:016x}", world.random(), world.random());
            state.lineage = [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-");
        }
        state.serial = state.serial.saturating_add(1);
        self.write(path, state::write(&state));
    }

    pub fn read_remote(&self) -> Result<Remote, Diagnostic> {
        let cloud = self.cx.sources.find(CLOUD_FILE).map_or(Ok(Cloud::default()), |source| Cloud::read(&source))?;
        Ok(Remote::new(self.world(), cloud, self.request.seed))
    }

    /// Reports whatever providers have done to the workspace's files.
    pub fn keep_files(&mut self, remote: &Remote) {
        let (old, new) = (&self.request.files, &remote.world.files);
        let changed = new
            .iter()
            .filter(|(path, bytes)| old.get(*path).is_none_or(|old| !Rc::ptr_eq(old, bytes) && old != *bytes));
        self.wrote.extend(changed.map(|(path, bytes)| (path.clone(), Some(bytes.clone()))));
        self.wrote.extend(old.keys().filter(|path| !new.contains_key(*path)).map(|path| (path.clone(), None)));
    }

    pub fn write(&mut self, path: impl Into<String>, content: impl AsRef<[u8]>) {
        self.wrote.insert(path.into(), Some(content.as_ref().into()));
    }

    /// An address given on the command line.
    pub fn address(&self, text: &str) -> Result<Address, Diagnostic> {
        Address::parse(&self.cx.sources.add("<address>", text.as_bytes().into()))
    }

    fn world(&self) -> World {
        World::new(self.request.files.clone(), self.request.seed, self.request.now.clone())
    }
}
