//! The engine's public face: commands, and the page's queries over the latest analysis.
//!
//! Invariant: a result depends on its request alone. What is kept between calls changes only the speed.

mod aftermath;
mod left_out;
mod project;
mod query;

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::cloud::CLOUD_FILE;
use planpad_language::config::{Cache, MissingModule};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::functions::go::time::{Syntax, Timestamp};
use planpad_language::limits::allowance;
use planpad_language::order::Inserted;
use planpad_language::provider::Registry;
use planpad_language::source::{Bytes, FileKind, clean_path, is_clean};
use planpad_planner::plan::Planner;
use planpad_planner::render::{self, DiffLine};
use serde::Serialize;

use self::left_out::LeftOut;
#[cfg(feature = "typescript")]
pub use self::query::Queries;
pub use self::query::Query;
use crate::analysis::Latest;
use crate::commands::{self, Event, Line, Run, TestResult};
pub use crate::commands::{KeptPlan, Request};
use crate::explain::ShownLink;
use crate::inspect;
use crate::view::{self, Analysis, Shown};

/// One engine session. Files come with each request, so it keeps only a cache and the latest analysis.
pub struct Workspace {
    registry: Rc<dyn Registry>,
    cache: Cache,
    latest: Option<Latest>,
    /// What the latest analysis was made from.
    analysed: Request,
}

/// What a command gives.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Response {
    pub ok: bool,
    /// Errors and warnings.
    pub diagnostics: Vec<Shown>,
    /// What OpenTofu would not say, such as notes on mocks.
    pub advice: Vec<Shown>,
    /// The advice on what this answer had to leave out or cannot tell. Absent if there is nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub incomplete: Vec<Shown>,
    /// What a terminal would show, without colour or diagnostics.
    pub text: String,
    /// Only for the command line, when it asks: the byte ranges of `text` to colour, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub tones: Vec<(usize, usize, render::Tone)>,
    /// The line that sums up an `apply`, a `destroy`, a `test` or a `validate`, such as `Apply complete! …`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conclusion: Option<String>,
    /// `None` for a file that was removed.
    #[serde(skip)]
    pub wrote: BTreeMap<String, Option<Bytes>>,
    /// From a `plan` that succeeded.
    #[serde(skip)]
    pub plan: Option<KeptPlan>,
    /// From `apply` and `destroy`: operations in order, a failed one included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub events: Option<Vec<Event>>,
    /// From `test`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tests: Option<Vec<TestResult>>,
    /// From `why`: from the effect back to its origin. Where there are several reasons, their chains follow in turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub causes: Option<Vec<ShownLink>>,
    /// The remote modules that the configuration lacks, from a command that loads it.
    #[serde(rename = "missingModules", skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub missing_modules: Vec<MissingModule>,
    /// From `compare`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<commands::Comparison>,
    /// Only for the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<view::ApplyStep>>,
    /// Only for the command line: the files and folders to read before asking again. With any, the answer is void.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub needed: Vec<String>,
    /// Only for the command line, when it asks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<project::Project>,
}

impl Workspace {
    /// `registry` holds the built-in providers. Those that a request's files declare are added for that request.
    pub fn new(registry: Rc<dyn Registry>) -> Workspace {
        Workspace { registry, cache: Cache::default(), latest: None, analysed: Request::default() }
    }

    /// Runs a command. The latest analysis stays as it is.
    pub fn run(&mut self, request: Request) -> Response {
        let (mut request, left_out, refusal) = admitted(request);
        let registry = self.registry_for(&request, refusal.is_some());
        let unseen_state = request.disk.as_ref().and_then(|disk| disk.unseen_state.as_deref());
        let wider_cloud = unseen_state
            .filter(|_| refusal.is_none())
            .and_then(|path| project::cloud_with_objects_of(&mut Run::new(&request, &registry, &mut self.cache), path));
        request.files.extend(wider_cloud.clone().map(|cloud| (CLOUD_FILE.to_owned(), cloud)));
        let mut run = Run::new(&request, &registry, &mut self.cache);
        let (line, mut project) = (Line::read(&request.args), None);
        match refusal {
            Some(refusal) => run.diagnostics.push(refusal),
            None if request.disk.as_ref().is_some_and(|disk| disk.describe) => {
                project = Some(project::describe(&mut run));
            }
            None => commands::execute(&mut run, &line),
        }
        if wider_cloud.is_some() && !run.written_states.is_empty() {
            run.wrote.entry(CLOUD_FILE.to_owned()).or_insert(wider_cloud);
        }
        project::add_objects_of_other_roots(&mut run);
        aftermath::check(&mut run);
        let needed = request.files.gaps.needed();
        if !needed.is_empty() {
            run.discard();
            run.diagnostics = left_out.errors(&needed);
        }
        run.explain_versions();
        commands::present(&mut run, &line);
        let ok = run.verdict.unwrap_or(!run.has_errors());
        let wrote = run.take_written();
        let incomplete = view::gaps(&run.cx.sources, &run.diagnostics);
        let (diagnostics, advice) = view::show(&run.cx.sources, run.diagnostics);
        Response {
            ok,
            diagnostics,
            advice,
            incomplete,
            text: render::cut(run.text),
            tones: if request.disk.as_ref().is_some_and(|disk| disk.colour) { run.tones } else { Vec::new() },
            conclusion: run.conclusion,
            wrote,
            missing_modules: run.missing_modules,
            plan: run.plan,
            events: run.events,
            tests: run.tests,
            causes: run.causes,
            comparison: run.comparison,
            steps: request.for_page.then(|| view::steps(run.operations)),
            needed: if request.disk.is_some() { needed } else { Vec::new() },
            project,
        }
    }

    /// Plans as far as the text allows, with the flags that follow `plan` in the request.
    pub fn analyze(&mut self, request: Request) -> Analysis {
        self.latest = None;
        let args = commands::chdir::hoisted(&request.args);
        let (request, left_out, refusal) = admitted(Request { for_page: true, args, ..request });
        let registry = self.registry_for(&request, refusal.is_some());
        let mut run = Run::new(&request, &registry, &mut self.cache);
        let planned =
            refusal.map_or_else(|| commands::plan_only(&mut run, request.args.get(1..).unwrap_or_default()), Err);
        let mut planned = planned.map_err(|error| run.diagnostics.push(error)).ok();
        let needed = request.files.gaps.needed();
        if !needed.is_empty() {
            planned = None;
            run.diagnostics = left_out.errors(&needed);
        }
        let ok = !run.has_errors();
        // The site fetches this check's code when it is first run, which a void answer is not worth.
        let can_stub =
            !self.registry.has_missed() && planned.as_ref().is_some_and(|planned| commands::can_stub(&run, planned));
        run.explain_versions();
        // They do not stop a plan, but whoever edits a test file wants to see them.
        if let Some(planned) = &planned {
            let inputs = run.inputs_among(request.args.get(1..).unwrap_or_default());
            run.diagnostics.extend(crate::testing::mistakes(&planned.validation, inputs));
        }
        run.diagnostics.retain(|diagnostic| !diagnostic.is_echo);
        let incomplete = view::gaps(&run.cx.sources, &run.diagnostics);
        let (diagnostics, advice) = view::show(&run.cx.sources, run.diagnostics);
        let planner = planned.as_ref().and_then(|planned| planned.planner.as_ref());
        let (entries, subjects) = planner.map(view::entries).unwrap_or_default();
        let analysis = Analysis {
            ok,
            diagnostics,
            advice,
            incomplete,
            entries,
            totals: planner.map(|planner| render::totals(&planner.plan)).unwrap_or_default(),
            resources: planned.as_ref().map(|planned| view::resources(&planned.program)).unwrap_or_default(),
            inputs: planned.as_ref().map(|planned| view::inputs(&planned.program)).unwrap_or_default(),
            providers: planned.as_ref().map(|planned| view::providers(&planned.program)).unwrap_or_default(),
            state_path: planned.as_ref().map(|planned| request.files.root.outward(&planned.state_path)),
            can_stub,
            stand_ins: planned.as_ref().map(|planned| view::stand_ins(&planned.program)).unwrap_or_default(),
            missing_modules: run.missing_modules,
        };
        self.latest = planned.map(|planned| Latest { planned, ok, subjects });
        self.analysed = request;
        analysis
    }

    /// As [`Workspace::analyze`], but gives up as soon as that takes more than `fuel`. Neither this workspace nor its
    /// registry may be used after that, since their caches can hold what was cut short.
    pub fn analyze_within(&mut self, request: Request, fuel: u64) -> Option<Analysis> {
        allowance::within(fuel, || self.analyze(request))
    }

    /// The diff of the entry at this position of the latest analysis.
    pub fn diff(&self, entry: usize) -> Vec<DiffLine> {
        let found =
            self.latest.as_ref().and_then(|latest| latest.planned.planner.as_ref().zip(latest.subjects.get(entry)));
        found.map(|(planner, subject)| view::lines(planner, *subject)).unwrap_or_default()
    }

    /// The latest analysis as `tofu plan` prints it. `None` if there is none, or it has errors.
    pub fn plan_text(&self) -> Option<String> {
        Some(render::cut(render::plan_text(&self.sound_plan()?.plan)))
    }

    /// The latest analysis as `tofu show -json` gives it. `None` if there is none, or it has errors.
    pub fn plan_json(&self) -> Option<String> {
        Some(render::indented(&commands::plan_json(self.sound_plan()?)))
    }

    /// The graph of the latest analysis.
    pub fn graph(&self) -> view::GraphView {
        let planned = self.latest.as_ref().map(|latest| &latest.planned);
        planned.map(|planned| view::graph(planned.walk(), planned.planner.as_ref())).unwrap_or_default()
    }

    /// The state and the cloud of the latest analysis. `None` if the state is damaged.
    pub fn world(&self) -> Option<view::World> {
        let planned = &self.latest.as_ref()?.planned;
        Some(view::world(&planned.program, planned.state.as_ref()?, planned.planner.as_ref()))
    }

    /// The values of an expression. One in a test file has them only while that file is played.
    fn values_at(&self, question: inspect::ValueQuestion) -> Option<inspect::Inspection> {
        let planned = &self.latest.as_ref()?.planned;
        if !FileKind::Test.matches(&question.path) {
            return inspect::values_at(planned, question);
        }
        let registry = self.registry_for(&self.analysed, false);
        commands::values_in_test(&mut Run::new(&self.analysed, &registry, &mut Cache::default()), question)
    }

    /// One that can choose providers' versions, and has the providers that the request's own files declare.
    fn registry_for(&self, request: &Request, is_refused: bool) -> Rc<dyn Registry> {
        let declared = (!is_refused).then(|| self.registry.clone().for_run(&request.files, &request.now));
        declared.flatten().unwrap_or_else(|| self.registry.clone())
    }

    fn sound_plan(&self) -> Option<&Planner> {
        self.latest.as_ref().filter(|latest| latest.ok)?.planned.planner.as_ref()
    }
}

/// The request with its paths cleaned, what its files lack, and the reason if it cannot be run at all.
fn admitted(mut request: Request) -> (Request, LeftOut, Option<Diagnostic>) {
    let mut contents = std::mem::take(&mut *request.files);
    if !contents.keys().all(|path| is_clean(path)) {
        contents = contents.into_iter().map(|(path, bytes)| (clean_path(&path), bytes)).inserted();
    }
    request.files = contents.into();
    let left_out = match request.enter_root().and_then(|()| LeftOut::declare(&mut request)) {
        Ok(left_out) => left_out,
        Err(refusal) => return (request, LeftOut::default(), Some(refusal)),
    };
    request.add_stand_in_files();
    let refusal = aftermath::oversize(&request.files).or_else(|| {
        Timestamp::parse(&request.now, Syntax::Rfc3339).err().map(|_| {
            Diagnostic::error(None, Code::InvalidTime).detail(format!(
                "`now` must be an RFC 3339 time such as `2026-01-01T00:00:00Z`, not `{}`.",
                request.now
            ))
        })
    });
    (request, left_out, refusal)
}
