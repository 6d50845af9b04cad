//! Plays the runs of a test file in order, and then destroys what they made.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::address::{Address, Mode, ModuleInstance, Reference};
use planpad_language::cause::Origin;
use planpad_language::cloud::Remote;
use planpad_language::config::{Inputs, Loaded, ModuleId, Table};
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::dialect::Switch;
use planpad_language::eval::{Context, Scope};
use planpad_language::limits::cost;
use planpad_language::provider::Registry;
use planpad_language::state::State;
use planpad_language::value::{Type, Value};
use planpad_planner::apply::{self, Applied};
use planpad_planner::graph::{Kind, NodeId};
use planpad_planner::plan::{self, Options, Plan, PlanMode, Planner};
use planpad_planner::render;
use planpad_planner::walk::{self, FrameId, Program, Walk};

use super::assertion::{Results, references};
use super::expected::{self, Expected};
use super::file::{RunBlock, TestFile};
use super::file_scope::FileScope;
use super::overrides::Values;
use super::sequence::{self, Turn};
use super::setup::{InForce, Setup};
use super::variables::{Names, watch_variables};
use super::{Suite, substitution};
use crate::inspect::Watch;

/// The fuel that a run costs by itself. A single plan is not charged this, but all runs share one command's fuel.
const RUN: usize = 1_500;
/// Likewise for each instance in each plan and each apply.
const INSTANCE: usize = 200;

/// Of several, the greatest stands for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Skip,
    Pass,
    /// An assertion is false. Later runs still go ahead.
    Fail,
    /// The rest of the file is skipped.
    Error,
}

/// How one run ended.
pub struct Outcome {
    /// The run's position in its file.
    pub at: usize,
    pub status: Status,
    /// The plan or the state as text, if that is asked for.
    pub shown: render::Styled,
    /// The length that the list of diagnostics had when the run ended.
    pub diagnostics_end: usize,
}

/// Plays test files one after another, and keeps the states and the cloud between their runs.
pub struct Runner<'s> {
    /// A copy of the workspace's cloud and files, as the runs so far have left them.
    pub remote: Remote,
    pub is_verbose: bool,
    /// Some run went without a remote module that the workspace lacks, and no override stood in for it.
    pub has_missed_module: bool,
    /// An expression of the test file whose values the editor asks for.
    pub watch: Option<Watch>,
    cx: Rc<Context>,
    registry: Rc<dyn Registry>,
    suite: &'s Suite,
    main: &'s Loaded,
    offered: Values,
    /// For the main module. One that a `module` block names starts afresh with each run.
    overrides: InForce,
    /// How many applies there have been, which keeps their ids apart.
    serial: u64,
    /// For the file in hand, by state key. The one applied last comes last.
    states: Table<Rc<str>, Kept>,
    /// For the file in hand, where the dialect has Terraform's rules on variables.
    scope: Option<FileScope>,
    provider_names: Option<Names>,
}

/// A module's state, and the run that left it so.
struct Kept {
    run: Rc<str>,
    state: State,
    validation: Walk,
}

impl Status {
    /// The status of a file or a suite. One without runs passes.
    pub fn of_all(statuses: impl Iterator<Item = Status>) -> Status {
        statuses.fold(Status::Pass, Status::max)
    }

    /// In text, an error reads as a failure too.
    pub fn word(self) -> &'static str {
        self.min(Status::Fail).name()
    }

    /// The exact status in lowercase, which unlike [`Status::word`] tells an error from a failure.
    pub fn name(self) -> &'static str {
        match self {
            Status::Skip => "skip",
            Status::Pass => "pass",
            Status::Fail => "fail",
            Status::Error => "error",
        }
    }
}

impl<'s> Runner<'s> {
    /// `offered` is every value from the environment, variables files and flags.
    pub fn new(
        (cx, registry): (&Rc<Context>, &Rc<dyn Registry>),
        suite: &'s Suite,
        main: &'s Loaded,
        offered: Values,
        remote: Remote,
    ) -> Runner<'s> {
        Runner {
            remote,
            is_verbose: false,
            has_missed_module: false,
            watch: None,
            cx: cx.clone(),
            registry: registry.clone(),
            suite,
            main,
            offered,
            overrides: InForce::default(),
            serial: 0,
            states: Table::default(),
            scope: None,
            provider_names: None,
        }
    }

    /// An outcome for each of its runs, or none if it cannot start. `inputs` are the values from outside the file.
    pub fn file(&mut self, file: &TestFile, inputs: &Rc<Inputs>, diagnostics: &mut Vec<Diagnostic>) -> Vec<Outcome> {
        let (suite, main) = (self.suite, self.main);
        let module_of = |run: &RunBlock| suite.config_of(run).unwrap_or(&main.config).root();
        let has_scope = self.cx.dialect.has(Switch::TestVariableScope);
        self.scope = has_scope.then(|| FileScope::new(&self.cx, inputs.clone(), file));
        let turns = match has_scope {
            true => sequence::turns(file, module_of).map_err(|error| diagnostics.push(error)).unwrap_or_default(),
            false => (0..file.runs.len()).map(|at| Turn::Run { at, round: at }).collect(),
        };
        let (mut outcomes, mut last_round) = (Vec::new(), usize::MAX);
        for turn in turns {
            let (at, round) = match (turn, &mut self.scope) {
                (Turn::Run { at, round }, _) => (at, round),
                (Turn::Variable(name), Some(scope)) if last_round == usize::MAX || !file.uses_runs(&name) => {
                    scope.add_variable(file, &name, diagnostics);
                    continue;
                }
                _ => continue,
            };
            let run = &file.runs[at];
            let lacks_variable = self.scope.as_ref().is_some_and(|scope| {
                sequence::variables_of(file, run, module_of(run)).iter().any(|name| scope.has_failed(name))
            });
            let (status, shown) = match round > last_round || lacks_variable {
                true => (Status::Skip, render::Styled::default()),
                false => self.play(file, run, diagnostics),
            };
            if matches!(status, Status::Error | Status::Skip) {
                last_round = last_round.min(round);
            }
            outcomes.push(Outcome { at, status, shown, diagnostics_end: diagnostics.len() });
        }
        self.provider_names = None;
        for kept in std::mem::take(&mut self.states).into_values().rev().filter(|kept| !kept.state.is_empty()) {
            self.destroy(kept, diagnostics);
        }
        outcomes
    }

    fn play(&mut self, file: &TestFile, run: &RunBlock, diagnostics: &mut Vec<Diagnostic>) -> (Status, render::Styled) {
        let mut found = Vec::new();
        let mut overrides = if run.module.is_none() { std::mem::take(&mut self.overrides) } else { InForce::default() };
        let outcome = self.run(file, run, &mut overrides, &mut found);
        if run.module.is_none() {
            overrides.leave(run);
            self.overrides = overrides;
        }
        // Terraform sets providers up before the runs, and skips those whose providers have failed.
        let is_of_provider =
            |error: &Diagnostic| self.scope.is_some() && error.span.is_some_and(|span| file.is_in_provider(span));
        let failure = match found.iter().filter(|diagnostic| diagnostic.is_error()).all(is_of_provider) {
            true => Status::Skip,
            false => Status::Error,
        };
        for error in found.iter_mut().filter(|diagnostic| diagnostic.is_error()) {
            if error.span.is_none_or(|span| span.file != run.header.file) {
                *error = error.clone().label(run.header, "in this run");
            }
        }
        diagnostics.append(&mut found);
        outcome.unwrap_or((failure, render::Styled::default()))
    }

    /// Its status and what `-verbose` shows. `None` after an error that keeps it from getting to its assertions.
    fn run(
        &mut self,
        file: &TestFile,
        run: &RunBlock,
        overrides: &mut InForce,
        found: &mut Vec<Diagnostic>,
    ) -> Option<(Status, render::Styled)> {
        let (mut validation, mut variables) = self.prepare(file, run, overrides, found)?;
        found.append(&mut validation.diagnostics);
        stop_on_error(found)?;
        let options = options(run, &validation.program, found);
        stop_on_error(found)?;

        let key = run.state_key.clone();
        let mut state = self.states.get(&key).map(|kept| kept.state.clone()).unwrap_or_default();
        // What an earlier run made in a module that is now overridden is neither changed nor destroyed.
        let is_hidden = |at: &ModuleInstance| {
            overrides.hides(&at.path()) || substitution::hides(substitution::in_force(file, run), at)
        };
        let hidden: Vec<_> = state.instances.extract_if(.., |at, _| is_hidden(&at.module)).collect();
        let expected: Vec<_> =
            run.expect_failures.iter().filter_map(|traversal| Expected::parse(traversal).ok()).collect();
        let mut planner = self.plan(&validation, state, options);
        let planned = std::mem::take(&mut planner.walk.diagnostics);
        if self.scope.is_none() {
            found.extend(marked_variables(&planner.plan));
        }
        let is_strict = self.cx.dialect.has(Switch::TestAssertionsNeedPlannedValues);
        let root_nodes = planner.walk.program.graph.nodes_of(ModuleId::ROOT);
        let left_out: Vec<_> =
            root_nodes.filter(|&id| is_strict && planner.walk.get(FrameId::ROOT, id).is_none()).collect();
        let (mut walk, state, shown);
        if run.applies {
            found.extend(expected::before_apply(&expected, &planner.walk, planned));
            stop_on_error(found)?;
            let mut applied = self.apply(&planner, found)?;
            found.extend(expected::sift(&expected, &applied.walk, applied.walk.diagnostics.clone()));
            applied.state.instances.extend(hidden);
            // Inserting alone would keep the old position, and cleanup destroys the last applied state first.
            self.states.shift_remove(&key);
            self.states.insert(key, Kept { run: run.name.clone(), state: applied.state.clone(), validation });
            shown = self.is_verbose.then(|| render::state_text(&applied.state, render::Secrets::Hidden).into());
            walk = if run.options.mode == PlanMode::RefreshOnly { planner.walk } else { applied.walk };
            state = applied.state;
        } else {
            found.extend(expected::sift(&expected, &planner.walk, planned));
            shown = self.is_verbose.then(|| render::styled_plan(&planner.plan));
            (walk, state) = (planner.walk, planner.plan.prior);
        }
        let mut errors = found.iter().filter(|diagnostic| diagnostic.is_error()).peekable();
        let least = if errors.peek().is_some() { Status::Fail } else { Status::Pass };
        let only_fails = |error: &Diagnostic| {
            error.code == Code::MissingExpectedFailure
                && run.applies
                && self.cx.meets(Switch::TestMissingFailureOnlyFails, error.span)
        };
        errors.all(only_fails).then_some(())?;

        fill_from_state(&mut walk, &state);
        blank_outputs(&mut walk, &left_out);
        if self.scope.is_some() {
            variables.extend(refused_variables(&walk));
        }
        let results = Results { walk: &walk, variables: &variables, left_out: &left_out, file: self.scope.as_ref() };
        if let Some(watch) = &mut self.watch {
            let parts = run.asserts.iter().flat_map(|assert| [&assert.condition, &assert.error_message]);
            parts.for_each(|expr| watch.look(&self.cx, &run.name, &results, expr, false));
        }
        let status = run.asserts.iter().map(|assert| results.judge(assert, found)).fold(least, Status::max);
        if let (Some(outputs), Some(scope)) = (self.scope.is_some().then(|| results.outputs()), &mut self.scope) {
            scope.runs.insert(run.name.clone(), outputs);
        }
        Some((status, shown.unwrap_or_default()))
    }

    /// The validated configuration, and what `var` means in assertions.
    fn prepare(
        &mut self,
        file: &TestFile,
        run: &RunBlock,
        overrides: &mut InForce,
        found: &mut Vec<Diagnostic>,
    ) -> Option<(Walk, Values)> {
        // Each plan and each apply works on its own copy of the files and of the cloud.
        let objects: usize = self.remote.cloud.objects.iter().flat_map(BTreeMap::values).map(BTreeMap::len).sum();
        let copied = self.remote.world.files.len() + self.remote.cloud.data.len() + objects;
        self.cx.charge(RUN + copied * cost::DECLARATION, run.header).map_err(|error| found.push(error)).ok()?;
        file.overrides.refuse_repeats(found);
        run.validate(found);
        stop_on_error(found)?;
        let subject = match &run.module {
            None => self.main,
            Some(module) => self.suite.module(module).or_else(|| {
                let error = Diagnostic::error(module.span, Code::RemoteModuleIsNotAvailable)
                    .detail("Planpad does not download the modules of test runs, and OpenTofu itself may accept this.");
                found.push(error.hint("Copy its files in, and use a local `source`."));
                None
            })?,
        };
        let (cx, root) = (&self.cx, subject.config.root());
        cx.reseed(&format!("{} {}", file.path, run.name));
        let (setup_names, given, variables);
        let (names, provider_names): (&dyn Scope, Option<&dyn Scope>) = match &self.scope {
            Some(scope) => {
                watch_variables(&mut self.watch, cx, (file, run), root, scope);
                (given, variables) = scope.inputs(root, run, found);
                (scope, Some(scope))
            }
            None => {
                let outputs = |kept: &Kept| {
                    Value::object(kept.state.outputs.iter().map(|(name, output)| (name.clone(), output.value.clone())))
                };
                let runs = self.states.values().map(|kept| (kept.run.clone(), outputs(kept))).collect();
                let mut names = Names::new(cx, root, &self.offered, runs);
                watch_variables(&mut self.watch, cx, (file, run), root, &names);
                (given, variables) = (names.inputs(subject, (file, run), found), names.for_assertions(root, file, run));
                stop_on_error(found)?;
                let set = given.iter().filter(|(_, given)| !given.value.is_null());
                names.variables.extend(set.map(|(name, given)| (name.clone(), given.value.clone())));
                // OpenTofu ties a file's providers for good to the first outputs that there are, unless the run lists them.
                if !names.runs.is_empty() && run.providers.is_empty() {
                    self.provider_names.get_or_insert_with(|| names.clone());
                }
                setup_names = names;
                let provider_names =
                    self.provider_names.as_ref().or((!setup_names.runs.is_empty()).then_some(&setup_names));
                (&setup_names, provider_names.map(|names| names as &dyn Scope))
            }
        };
        stop_on_error(found)?;
        overrides.enter(file, run, found);
        let setup = Setup { file, run, cx, names, provider_names, registry: &*self.registry, overrides };
        let (config, graph) = setup.build(&subject.config, found)?;
        let nodes: usize = graph.nodes.iter().map(|node| cost::DECLARATION + node.needs.len() * cost::DEPENDENCY).sum();
        cx.charge(nodes + graph.resources().count() * cost::RESOURCE, run.header)
            .map_err(|error| found.push(error))
            .ok()?;
        let program = Program { cx: cx.clone(), config, graph, given, registry: self.registry.clone() };
        Some((walk::validate(&Rc::new(program)), variables))
    }

    fn plan(&mut self, validation: &Walk, mut state: State, options: Options) -> Planner {
        self.serial += 1;
        state.serial = self.serial;
        let planner = plan::plan(validation, state, self.remote.clone(), options);
        self.follow(&planner.remote, planner.plan.changes.len().max(planner.previous.instances.len()));
        self.has_missed_module |= planner.plan.gaps.iter().any(|gap| matches!(gap, plan::Gap::MissingModule(_)));
        planner
    }

    fn apply(&mut self, planner: &Planner, found: &mut Vec<Diagnostic>) -> Option<Applied> {
        let applied = apply::apply(planner, &*planner.schedule().map_err(|error| found.push(error)).ok()?);
        self.follow(&applied.remote, planner.plan.changes.len());
        Some(applied)
    }

    /// Its errors are reported, but fail no run.
    fn destroy(&mut self, kept: Kept, diagnostics: &mut Vec<Diagnostic>) {
        let forces_destroy = self.cx.dialect.has(Switch::TestCleanupIgnoresPreventDestroy);
        let options = Options { mode: PlanMode::Destroy, forces_destroy, ..Options::default() };
        let mut planner = self.plan(&kept.validation, kept.state, options);
        for change in &planner.refused {
            let block = planner
                .walk
                .program
                .graph
                .find_resource(&planner.walk.program.config, &change.address.config_resource());
            let header = block.map(|id| planner.walk.program.graph.header(&planner.walk.program.config, id));
            self.cx.meets(Switch::TestCleanupIgnoresPreventDestroy, header);
        }
        let mut found = std::mem::take(&mut planner.walk.diagnostics);
        if let Some(mut applied) = stop_on_error(&found).and_then(|()| self.apply(&planner, &mut found)) {
            found.append(&mut applied.walk.diagnostics);
        }
        if has_errors(&found) {
            found.push(Diagnostic::advice(None, Code::TestCouldNotCleanUp).detail(format!(
                "What the run `{}` made would be left behind, and listed in `errored_test.tfstate`.",
                kept.run
            )));
        }
        diagnostics.append(&mut found);
    }

    /// Functions such as `file` see from here on what providers have written.
    fn follow(&mut self, remote: &Remote, instances: usize) {
        self.cx.spend(instances * INSTANCE);
        self.cx.sources.update(&self.remote.world.files, &remote.world.files);
        self.remote = remote.clone();
    }
}

/// `None` once there is an error, so that `?` ends the run.
fn stop_on_error(found: &[Diagnostic]) -> Option<()> {
    (!has_errors(found)).then_some(())
}

fn options(run: &RunBlock, program: &Program, found: &mut Vec<Diagnostic>) -> Options {
    let (mode, skip_refresh) = (run.options.mode, run.options.skip_refresh);
    let mut options = Options { mode, skip_refresh, ..Options::default() };
    for traversal in &run.options.target {
        options.targets.extend(Address::from_traversal(traversal).map_err(|error| found.push(error)));
    }
    for traversal in &run.options.replace {
        let refusal = |code: Code| {
            Diagnostic::error(traversal.span(), code).detail("Only an instance of a `resource` block can be replaced.")
        };
        match Address::from_traversal(traversal).map(|address| address.instance()) {
            Ok(Some(instance)) if instance.resource.mode == Mode::Managed => options.replace.push(instance),
            Ok(Some(_)) => found.push(refusal(Code::ReplaceNeedsManagedResource)),
            Ok(None) => found.push(refusal(Code::InvalidAddress)),
            Err(error) => found.push(error),
        }
    }
    if !options.replace.is_empty() && mode != PlanMode::Normal {
        found.push(
            Diagnostic::error(None, Code::UnsupportedPlanMode)
                .detail("`replace` cannot go with `mode = refresh-only`."),
        );
    }
    for traversal in run.asserts.iter().flat_map(references) {
        match Reference::parse(traversal) {
            Ok(reference) => options.watched.extend(program.graph.target(&program.config, ModuleId::ROOT, &reference)),
            Err(error) => found.push(error),
        }
    }
    options
}

/// What targeting or an expected failure kept the walk from is as the state has it.
fn fill_from_state(walk: &mut Walk, state: &State) {
    let program = walk.program.clone();
    let root = program.config.root();
    let root_nodes = program.graph.nodes_of(ModuleId::ROOT);
    let without_value: Vec<_> = root_nodes.filter(|&id| walk.get(FrameId::ROOT, id).is_none()).collect();
    for id in without_value {
        let node = &program.graph.nodes[id];
        let value = match node.kind {
            Kind::Resource => {
                let block = &root.resources[node.index];
                let stored =
                    state.instances.iter().filter(|(at, _)| at.module.is_root() && at.resource == block.address);
                let values = stored.filter_map(|(at, instance)| {
                    Some((at.key.clone(), walk.stored_value(id, instance.current.as_ref()?)))
                });
                walk::gather(&block.repetition, values.collect(), || walk.unplanned(id))
            }
            Kind::Output => {
                let stored = state.outputs.get(&root.outputs[node.index].name.name);
                stored.map_or(Value::null(Type::Dynamic), |output| output.value.clone())
            }
            _ => continue,
        };
        walk.set(FrameId::ROOT, id, value);
    }
}

/// Makes the outputs among `nodes` unknown.
fn blank_outputs(walk: &mut Walk, nodes: &[NodeId]) {
    let program = walk.program.clone();
    for &id in nodes.iter().filter(|&&id| program.graph.nodes[id].kind == Kind::Output) {
        let cause = program.cx.causes.origin(Origin::NotPlanned, None);
        walk.set(FrameId::ROOT, id, Value::unknown_because(Type::Dynamic, cause));
    }
}

/// The values of the variables that failed their validation, which the walk does not keep.
fn refused_variables(walk: &Walk) -> impl Iterator<Item = (Rc<str>, Value)> {
    let Program { config, graph, given, .. } = &*walk.program;
    config.root().variables.iter().enumerate().filter_map(move |(at, (name, variable))| {
        let kept = walk.get(FrameId::ROOT, graph.node(ModuleId::ROOT, Kind::Variable, at));
        let given = given.get(name).filter(|_| kept.is_none_or(|value| !value.is_known()))?;
        Some((name.clone(), variable.constraint.apply(&given.value).ok()?))
    })
}

/// A plan holds the values of the variables, and OpenTofu cannot store one that has marks.
fn marked_variables(plan: &Plan) -> impl Iterator<Item = Diagnostic> {
    plan.variables.iter().filter(|(_, value)| value.has_marks()).map(|(name, _)| {
        Diagnostic::error(None, Code::FailedToPrepareVariableValueForPlan)
            .detail(format!("The test gives `{name}` a sensitive value, which OpenTofu 1.11 cannot put in a plan."))
            .hint("Give it a plain value, and set `sensitive = true` on the variable.")
    })
}
