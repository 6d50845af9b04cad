//! Finds the command that a request names, and runs it.

use planpad_language::diagnostic::Diagnostic;

use super::line::{self, Line};
use super::table::Handler;
use super::{Run, help};

/// Runs the request's command, whose arguments `line` was read from.
pub fn execute(run: &mut Run, line: &Line) {
    let outcome = dispatch(run, line);
    run.diagnostics.extend(outcome.err());
}

/// Puts the answer into the form that the request asks for. A stream holds the diagnostics, so they must be final.
pub fn present(run: &mut Run, line: &Line) {
    if line.flags.starts_stream() && !line.wants_help {
        run.tones.clear();
        run.text = run.stream.finish(&run.cx.sources, &run.diagnostics, &run.request.now);
    }
}

fn dispatch(run: &mut Run, Line { command, flags, wants_help, problem }: &Line) -> Result<(), Diagnostic> {
    if command.is_some_and(|command| command.name == "why") {
        // Callers of `why` read this list without looking at `ok` first, so even a wrong flag must leave one.
        run.causes = Some(Vec::new());
    }
    problem.clone().map_or(Ok(()), Err)?;
    let Some(command) = command.filter(|_| !wants_help) else {
        help::print(run, *command, run.request.args.first());
        return Ok(());
    };
    let Handler::Engine(body) = command.handler else { return Err(line::only_on_command_line(command.name)) };
    line::refuse_command_line_flags(flags)?;
    // For `compare`, a flag that one dialect refuses is just one more difference.
    if command.name != "compare" {
        flags.expect_in_dialect(&run.cx)?;
    }
    if !run.can_write_states(flags) {
        return Ok(());
    }
    let outcome = body(run, flags);
    run.hide_deprecations(flags);
    outcome
}
