//! A scenario as the review sees it, and the taking of its steps.
//!
//! Invariant: steps have the effect that `wasm/js/scenario/play.ts` gives them.

use std::collections::BTreeMap;
use std::rc::Rc;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use planpad_language::config::{self, Cache};
use planpad_language::dialect::Dialect;
use planpad_language::eval::Context;
use planpad_language::provider::Registry;
use planpad_language::source::{Bytes, Files, RootFolder, Usage, clean_path};
use planpad_planner::plan::Planner;
use serde::{Deserialize, Serialize};

use super::outcome::Outcome;
use crate::commands::{self, Request, Run, chdir};

/// One step, reduced to the texts in it that could hold a secret.
#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ReviewedStep"))]
pub struct Step {
    pub kind: Kind,
    /// A file's path, or the name of a variable or a dialect.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub name: String,
    /// A file's content, a variable's value, a time, or the words of a command.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "StepKind"))]
pub enum Kind {
    Write,
    Remove,
    Run,
    Clock,
    Mark,
    Env,
    Input,
    Options,
    Dialect,
}

/// Bytes, which cross the boundary as text where they are UTF-8.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Encoded", into = "Encoded")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(as = "Encoded"))]
pub struct Part(pub Bytes);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
enum Encoded {
    Text(String),
    Base64(String),
}

/// Runs commands, and notes which files they use.
pub struct Engine<'r> {
    base: &'r Rc<dyn Registry>,
    cache: Cache,
    seed: u64,
    /// The files that commands have used.
    pub usage: Usage,
    /// The files that describe providers.
    pub provider_files: Usage,
}

/// All that an answer depends on, between two steps.
#[derive(Clone)]
pub struct Stage {
    pub files: Files,
    dialect: Dialect,
    now: String,
    env: BTreeMap<String, String>,
    inputs: BTreeMap<String, String>,
    options: Vec<String>,
}

impl Step {
    /// The clean path of the file that it writes or removes.
    pub fn path(&self) -> Option<String> {
        matches!(self.kind, Kind::Write | Kind::Remove).then(|| clean_path(&self.name))
    }

    /// Its parts as text.
    pub fn words(&self) -> Vec<String> {
        self.parts.iter().map(|part| String::from_utf8_lossy(&part.0).into_owned()).collect()
    }

    /// The root module that a command, or the live plan with these options, works in.
    pub fn root(&self) -> Option<RootFolder> {
        let words = chdir::hoisted(&self.words());
        matches!(self.kind, Kind::Run | Kind::Options).then(|| RootFolder::new(chdir::split(&words).0.unwrap_or(".")))
    }

    /// Whether it runs the command of this name.
    pub fn runs(&self, command: &str) -> bool {
        self.kind == Kind::Run && chdir::split(&self.words()).1.first().is_some_and(|word| word == command)
    }

    /// Each value of a command's flag, as the position of its word and its offset in that word.
    pub fn values_of(&self, flag: &str) -> Vec<(usize, usize)> {
        if !matches!(self.kind, Kind::Run | Kind::Options) {
            return Vec::new();
        }
        let mut found = Vec::new();
        for (at, word) in self.words().iter().enumerate().filter(|(_, word)| word.starts_with('-')) {
            match word.trim_start_matches('-').strip_prefix(flag) {
                Some("") if at + 1 < self.parts.len() => found.push((at + 1, 0)),
                Some(rest) if rest.starts_with('=') => found.push((at, word.len() - rest.len() + 1)),
                _ => {}
            }
        }
        found
    }

    /// The workspace paths that a command gives to a flag.
    pub fn paths_of(&self, flag: &str) -> Vec<String> {
        let path = |(at, offset): (usize, usize)| clean_path(&String::from_utf8_lossy(&self.parts[at].0[offset..]));
        let root = self.root().unwrap_or_default();
        self.values_of(flag).into_iter().map(path).map(|path| root.outward(&path)).collect()
    }

    /// How a list of places names it.
    pub fn place(&self) -> String {
        match self.kind {
            Kind::Input => "its input".to_owned(),
            Kind::Env => format!("`{}`", self.name),
            Kind::Options => "the plan options".to_owned(),
            Kind::Run | Kind::Clock | Kind::Mark | Kind::Dialect => "a command".to_owned(),
            Kind::Write | Kind::Remove => format!("`{}`", self.name),
        }
    }
}

impl<'r> Engine<'r> {
    /// `base` holds the built-in providers.
    pub fn new(base: &'r Rc<dyn Registry>, seed: u64) -> Engine<'r> {
        Engine { base, cache: Cache::default(), seed, usage: Usage::recording(), provider_files: Usage::recording() }
    }

    /// The providers that a stage can use, in the versions that its configuration selects.
    pub fn registry(&self, stage: &Stage) -> Rc<dyn Registry> {
        let registry = self.unchosen_registry(stage);
        // A copy of its own, so that these reads do not count as the scenario's.
        let files = stage.files.iter().map(|(path, bytes)| (path.clone(), bytes.clone())).collect();
        let cx = Context::new(&files, "default", self.seed, &stage.now);
        config::load(&cx, &mut Cache::default(), &*registry, &config::Inputs::default(), &mut Vec::new());
        registry
    }

    fn unchosen_registry(&self, stage: &Stage) -> Rc<dyn Registry> {
        let mut files = stage.files.clone();
        files.usage = self.provider_files.clone();
        self.base.clone().for_run(&files, &stage.now).unwrap_or_else(|| self.base.clone())
    }

    /// Gives `work` a command in progress on `stage`.
    pub fn with_run<T>(&mut self, stage: &Stage, args: Vec<String>, work: impl FnOnce(&mut Run) -> T) -> T {
        let registry = self.unchosen_registry(stage);
        let mut env = stage.env.clone();
        env.extend(stage.inputs.iter().map(|(name, text)| (format!("TF_VAR_{name}"), text.clone())));
        let mut request = Request {
            files: stage.files.clone(),
            args,
            dialect: stage.dialect,
            env: env.into_iter().collect(),
            seed: self.seed,
            now: stage.now.clone(),
            for_page: true,
            ..Request::default()
        };
        request.files.usage = self.usage.clone();
        let refusal = request.enter_root().err();
        request.add_stand_in_files();
        let mut run = Run::new(&request, &registry, &mut self.cache);
        run.diagnostics.extend(refusal);
        work(&mut run)
    }

    /// Runs a command, and keeps what it wrote on `stage`. Also gives the content of each file that it wrote.
    pub fn run(&mut self, stage: &mut Stage, step: &Step) -> (Outcome, Vec<Bytes>) {
        let (outcome, wrote) = self.with_run(stage, step.words(), |run| {
            if !run.has_errors() {
                commands::execute(run, &commands::Line::read(&run.request.args));
            }
            (Outcome::of_command(run), run.take_written())
        });
        let mut contents = Vec::new();
        for (path, content) in wrote {
            contents.extend(content.clone());
            stage.write(path, content);
        }
        (outcome, contents)
    }

    /// The live plan, as far as it gets.
    pub fn plan(&mut self, stage: &Stage) -> (Outcome, Option<Planner>) {
        self.with_run(stage, stage.options.clone(), |run| {
            let planned = commands::plan_without_advice(run, stage.flags());
            let planner = planned.map_err(|error| run.diagnostics.push(error)).ok().and_then(|planned| planned.planner);
            (Outcome::of_plan(run, planner.as_ref()), planner)
        })
    }
}

impl Stage {
    /// Before the first step.
    pub fn new() -> Stage {
        let Request { files, dialect, now, .. } = Request::default();
        Stage { files, dialect, now, env: BTreeMap::new(), inputs: BTreeMap::new(), options: Vec::new() }
    }

    /// Takes any step but a command.
    pub fn take(&mut self, step: &Step) {
        match step.kind {
            Kind::Write | Kind::Remove => {
                self.write(clean_path(&step.name), step.parts.first().map(|part| part.0.clone()));
            }
            Kind::Env | Kind::Input => {
                let values = if step.kind == Kind::Env { &mut self.env } else { &mut self.inputs };
                values.remove(&step.name);
                values.extend(step.words().pop().map(|value| (step.name.clone(), value)));
            }
            Kind::Clock => self.now = step.words().concat(),
            Kind::Dialect => self.dialect = Dialect::named(&step.name).unwrap_or_default(),
            Kind::Options => self.options = chdir::hoisted(&step.words()),
            Kind::Run | Kind::Mark => {}
        }
    }

    /// The flags of a final `plan` are the options of the live plan.
    pub fn end_with(&mut self, last: Option<&Step>) {
        let Some(mut lasting) = last.filter(|step| step.runs("plan")).map(Step::words) else { return };
        lasting.remove(lasting.len() - chdir::split(&lasting).1.len());
        lasting.retain(|flag| !flag.starts_with("-generate-config-out"));
        if !lasting.is_empty() {
            self.options = lasting;
        }
    }

    /// The options of the live plan, which start with its `-chdir` if it has one.
    pub fn options(&self) -> &[String] {
        &self.options
    }

    /// Those options without `-chdir`.
    pub fn flags(&self) -> &[String] {
        chdir::split(&self.options).1
    }

    fn write(&mut self, path: String, content: Option<Bytes>) {
        match content {
            Some(content) => self.files.insert(path, content),
            None => self.files.remove(&path),
        };
    }
}

impl TryFrom<Encoded> for Part {
    type Error = base64::DecodeError;

    fn try_from(encoded: Encoded) -> Result<Part, Self::Error> {
        Ok(Part(match encoded {
            Encoded::Text(text) => text.into_bytes().into(),
            Encoded::Base64(text) => STANDARD.decode(text)?.into(),
        }))
    }
}

impl From<Part> for Encoded {
    fn from(Part(bytes): Part) -> Encoded {
        str::from_utf8(&bytes)
            .map_or_else(|_| Encoded::Base64(STANDARD.encode(&bytes)), |text| Encoded::Text(text.into()))
    }
}
