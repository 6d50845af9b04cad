//! `test`, and the part of `validate` that concerns test files.

use std::rc::Rc;

use planpad_language::cloud::CLOUD_FILE;
use planpad_language::config::{self, Cache, InputFlag};
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::dialect::Switch;
use planpad_language::source::clean_path;
use planpad_language::value::quote;
use planpad_planner::graph::Graph;
use planpad_planner::walk::{self, Program};

use planpad_planner::render::{Styled, Tone};

use super::flags::Flags;
use super::{Run, TestResult, test_stream};
use crate::analysis::Planned;
use crate::inspect::{Inspection, ValueQuestion, Watch};
use crate::testing::{self, Runner, Status, Suite};

/// Plays each test file that `-filter` allows, and fails unless every run passes or is skipped.
pub fn test(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    flags.expect_no_more()?;
    run.tests = Some(Vec::new());
    let (cx, registry, folder) = (run.cx.clone(), run.registry, folder(flags));
    let mut inputs = run.inputs(flags);
    let own_files = testing::variables_files(&cx.sources, &folder);
    inputs.flags.extend(own_files.iter().map(|path| InputFlag::File(path.to_string())));
    let main = config::load(&cx, run.cache, &**registry, &inputs, &mut run.diagnostics);
    let suite = Suite::load(&cx, &**registry, &inputs, &folder, &mut run.diagnostics);
    suite.check_provider_types(&main.config, &mut run.diagnostics);
    let is_filtered = flags.last("filter").is_some();
    let files = suite.files.iter().filter(|file| !is_filtered || flags.all("filter").any(|path| *path == *file.path));
    let files: Vec<_> = files.collect();
    suite.check_targets(&files, &main.config, &mut run.diagnostics);
    let offered = config::offered(&cx, &inputs, &mut run.diagnostics);
    run.note_remote_folders(&main.config);
    run.refuse_unmet_versions();
    if run.has_errors() {
        return Ok(());
    }

    if let Some(path) = flags.last("filter").filter(|_| files.is_empty()) {
        let report = if cx.dialect.has(Switch::TestRunSettings) { Diagnostic::advice } else { Diagnostic::warning };
        run.diagnostics.push(
            report(None, Code::NoTestsWereFound)
                .detail("No `-filter` is the path of a test file, as seen from the root module.")
                .suggest(path, None, suite.files.iter().map(|file| &file.path)),
        );
    }
    let mut remote = run.read_remote()?;
    // Those are meant for the next apply.
    remote.cloud.failures.clear();
    let mut runner = Runner::new((&cx, registry), &suite, &main, offered, remote);
    runner.is_verbose = flags.is_on("verbose");
    let (mut results, mut statuses) = (Vec::new(), Vec::new());
    if flags.starts_stream() {
        test_stream::send_abstract(run, &files);
    }
    let (in_folder, in_root, mut has_failed_file) = (Rc::new(inputs), Rc::new(run.inputs(flags)), false);
    for file in files {
        let start = run.diagnostics.len();
        let inputs = if file.path.contains('/') { &in_folder } else { &in_root };
        let outcomes = runner.file(file, inputs, &mut run.diagnostics);
        let mut status = Status::of_all(outcomes.iter().map(|outcome| outcome.status));
        // A file's own variables and providers can fail without any run failing.
        if status == Status::Pass && cx.dialect.has(Switch::TestVariableScope) && has_errors(&run.diagnostics[start..])
        {
            (status, has_failed_file) = (Status::Error, true);
        }
        if flags.starts_stream() {
            test_stream::send_file(run, file, status, &outcomes);
        }
        run.print(|out| write_status(&file.path, status, out));
        for outcome in outcomes {
            let block = &file.runs[outcome.at];
            run.print(|out| write_status(&format!("  run {}", quote(&block.name)), outcome.status, out));
            run.print(|out| out.append(outcome.shown));
            let (file, name) = (file.path.to_string(), block.name.to_string());
            results.push(TestResult { file, run: name, status: outcome.status.name() });
            statuses.push(outcome.status);
        }
    }
    if !runner.has_missed_module {
        run.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.is_gap = false);
    }
    run.keep_files(&runner.remote.world);
    run.wrote.remove(CLOUD_FILE);
    run.text.push('\n');
    let has_passed = !has_failed_file && statuses.iter().all(|status| *status <= Status::Pass);
    run.conclude(if has_passed { Tone::Good } else { Tone::Bad }, conclusion(&statuses, has_failed_file));
    if flags.starts_stream() {
        test_stream::send_summary(run, &statuses);
    }
    run.verdict = Some(has_passed);
    run.tests = Some(results);
    Ok(())
}

/// Plays the test file that `question` is about, for the values of one expression. Nothing is kept.
///
/// The request's arguments are those of a plan, whose variables count here too.
#[inline(never)]
pub fn values_in_test(run: &mut Run, question: ValueQuestion) -> Option<Inspection> {
    let (cx, registry, unheard) = (run.cx.clone(), run.registry, &mut Vec::new());
    let path = cx.sources.find_from_top(&question.path)?.path.clone();
    let watch = Watch::new(&cx, question)?;
    let plan_inputs = || run.inputs_among(run.request.args.get(1..).unwrap_or_default());
    let (in_root, mut inputs) = (plan_inputs(), plan_inputs());
    let own_files = testing::variables_files(&cx.sources, testing::DEFAULT_FOLDER);
    inputs.flags.extend(own_files.iter().map(|path| InputFlag::File(path.to_string())));
    let main = config::load(&cx, run.cache, &**registry, &inputs, unheard);
    let suite = Suite::load(&cx, &**registry, &inputs, testing::DEFAULT_FOLDER, unheard);
    let file = suite.files.iter().find(|file| file.path == path).filter(|_| !has_errors(unheard))?;
    let mut remote = run.read_remote().ok()?;
    remote.cloud.failures.clear();
    let mut runner = Runner::new((&cx, registry), &suite, &main, config::offered(&cx, &inputs, unheard), remote);
    runner.watch = Some(watch);
    runner.file(file, &Rc::new(if path.contains('/') { inputs } else { in_root }), unheard);
    let watch = runner.watch?;

    let graph = Graph::new(&cx.sources, &main.config, &**registry, unheard);
    let program = Rc::new(Program { cx, config: main.config, graph, given: main.given, registry: registry.clone() });
    let validation = walk::validate(&program);
    watch.finish(&Planned { program, validation, state_path: String::new(), state: None, planner: None })
}

/// What `validate` checks of test files.
pub fn validate(run: &mut Run, flags: &Flags) {
    let (cx, registry, inputs) = (run.cx.clone(), &**run.registry, run.inputs(flags));
    let suite = suite(run, flags);
    if suite.has_providers() || suite.has_replacements() {
        let main = config::load(&cx, &mut Cache::default(), registry, &inputs, &mut Vec::new());
        suite.check_provider_types(&main.config, &mut run.diagnostics);
        suite.check_targets(&Vec::from_iter(&suite.files), &main.config, &mut run.diagnostics);
    }
    suite.validate(&cx, run.registry, &mut run.diagnostics);
}

/// The test files, and the modules that they name.
pub fn suite(run: &mut Run, flags: &Flags) -> Suite {
    Suite::load(&run.cx, &**run.registry, &run.inputs(flags), &folder(flags), &mut run.diagnostics)
}

fn write_status(subject: &str, status: Status, out: &mut Styled) {
    out.extend([subject, "... "]);
    match status {
        Status::Pass => out.toned(Tone::Good, status.word()),
        Status::Fail | Status::Error => out.toned(Tone::Bad, status.word()),
        _ => out.push_str(status.word()),
    }
    out.push('\n');
}

fn folder(flags: &Flags) -> String {
    clean_path(flags.last("test-directory").unwrap_or(testing::DEFAULT_FOLDER))
}

fn conclusion(statuses: &[Status], has_failed_file: bool) -> String {
    let count = |wanted: Status| statuses.iter().filter(|status| **status == wanted).count();
    let (passed, failed) = (count(Status::Pass), count(Status::Fail) + count(Status::Error));
    let skipped = match count(Status::Skip) {
        0 => String::new(),
        count => format!(", {count} skipped"),
    };
    format!(
        "{}! {passed} passed, {failed} failed{skipped}.",
        if failed == 0 && !has_failed_file { "Success" } else { "Failure" }
    )
}
