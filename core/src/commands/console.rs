//! `console EXPRESSION`: evaluates one expression in the root module or the `-module`, with resources as the state has them.

use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_planner::walk::{Stage, Walk};

use super::Run;
use super::flags::Flags;
use crate::inspect::{evaluate_in, find_scope};

/// Succeeds if the expression has a value, even where the rest of the configuration has errors in its values.
pub fn console(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    let Some((line, extra)) = flags.rest.split_last() else {
        return Err(Diagnostic::error(None, Code::NoExpression)
            .detail("Give the expression as the last argument, as in `console \"1 + 2\"`."));
    };
    if let Some(extra) = extra.first() {
        return Err(Diagnostic::error(None, Code::TooManyCommandLineArguments)
            .detail(format!("`console` takes flags and then one expression, and `{extra}` is neither."))
            .hint("Put the whole expression in quotes."));
    }
    let loaded = run.load(flags);
    run.diagnostics.extend(loaded.input_diagnostics);
    let Some(state) = run.read_state(flags).filter(|_| !run.has_errors()) else { return Ok(()) };

    let mut walk = Walk::new(loaded.program, Stage::Console);
    walk.run_on_state(&state, |_| true);
    run.diagnostics.append(&mut walk.diagnostics);
    if run.has_errors() {
        let warning = Diagnostic::warning(None, Code::ConsoleMayBeWrong);
        run.diagnostics.push(warning.detail("Whatever has an error reads as unknown."));
    }
    let frame = find_scope(&walk, flags.last("module").unwrap_or_default())?;
    let text = evaluate_in(&walk, frame, line, &mut run.diagnostics);
    run.verdict = Some(text.is_some());
    run.text = text.map(|text| text + "\n").unwrap_or_default();
    Ok(())
}
