//! The commands, as typed after `tofu`. Each reads the workspace's files and fills in a [`Run`]. [`table`] lists them.
//!
//! Invariant: no command changes its request. What it would write is listed in [`Run::wrote`].

mod action_stream;
mod apply;
pub(crate) mod chdir;
mod compare;
mod console;
mod deprecation;
mod diagnostic_json;
mod flags;
mod fmt;
mod graph;
mod help;
mod import;
mod inspect;
mod install;
mod leads;
mod line;
mod metadata;
mod plan;
mod providers;
pub mod queries;
mod reach;
pub(crate) mod roots;
mod run;
mod show;
mod state;
mod state_file;
mod state_move;
mod stream;
mod stub;
pub mod table;
mod targets;
mod test;
mod test_stream;
mod upgrade;
mod validate;
mod why;
mod workspace;

pub use compare::Comparison;
pub(crate) use plan::plan_without_advice;
pub use plan::{plan_json, plan_only};
use planpad_language::diagnostic::Diagnostic;
pub(crate) use run::LEFT_OUT_FILE;
pub use run::{Event, Request, Run, TestResult};
pub use stub::can_stub;
pub(crate) use workspace::CHOICE_FILE;

use self::line::Line;
use self::table::Handler;

/// Runs the request's command.
pub fn execute(run: &mut Run) {
    let outcome = dispatch(run, Line::read(&run.request.args));
    run.diagnostics.extend(outcome.err());
}

/// Puts the answer into the form that the request asks for. A stream holds the diagnostics, so they must be final.
pub fn present(run: &mut Run) {
    let line = Line::read(&run.request.args);
    if line.flags.starts_stream() && !line.wants_help {
        run.tones.clear();
        run.text = run.stream.finish(&run.cx.sources, &run.diagnostics, &run.request.now);
    }
}

fn dispatch(run: &mut Run, Line { command, flags, wants_help, problem }: Line) -> Result<(), Diagnostic> {
    if command.is_some_and(|command| command.name == "why") {
        // Callers of `why` read this list without looking at `ok` first, so even a wrong flag must leave one.
        run.causes = Some(Vec::new());
    }
    problem.map_or(Ok(()), Err)?;
    let Some(command) = command.filter(|_| !wants_help) else {
        help::print(run, command, run.request.args.first());
        return Ok(());
    };
    let Handler::Engine(body) = command.handler else { return Err(line::only_on_command_line(command.name)) };
    line::refuse_command_line_flags(&flags)?;
    // For `compare`, a flag that one dialect refuses is just one more difference.
    if command.name != "compare" {
        flags.expect_in_dialect(&run.cx)?;
    }
    if !run.can_write_states(&flags) {
        return Ok(());
    }
    let outcome = body(run, &flags);
    run.hide_deprecations(&flags);
    outcome
}
