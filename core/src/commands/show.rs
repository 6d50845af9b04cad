//! `show` and `output`: print the state, and its outputs.

use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::source::clean_path;
use planpad_language::value::{Type, convert, json, quote};
use planpad_planner::render::{self, Secrets};

use super::flags::Flags;
use super::{Run, line, workspace};

/// Prints the current state, or the state in a named file. Saved plans are left to the command line.
pub fn show(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    if let Some(path) = flags.last("plan") {
        return Err(match flags.is_on("state") || !flags.rest.is_empty() {
            true => Diagnostic::error(None, Code::ConflictingObjectTypesToShow)
                .detail("Choose one of `-state`, `-plan` and a file after the flags."),
            false => line::only_on_command_line(&format!("-plan={path}")),
        });
    }
    // Here `-state` is a switch, and a file is named after the flags.
    let path = match &flags.rest[..] {
        [path] if !flags.is_on("state") => clean_path(path),
        _ => flags.expect_no_more().map(|()| workspace::state_path(&run.cx.workspace))?,
    };
    if !run.has_state_at(&path) {
        if let Some(path) = flags.rest.first() {
            return Err(Diagnostic::error(None, Code::FailedToReadGivenFileAsStateOrPlanFile).detail(format!(
                "The workspace has no state in `{path}`, and only the `planpad` program has plan files."
            )));
        }
        run.text = if flags.is_on("json") { "{\"format_version\":\"1.0\"}\n" } else { "No state.\n" }.to_owned();
    } else if let Some(state) = run.read_state_at(&path) {
        let secrets = Secrets::shown_if(flags.is_on("show-sensitive"));
        run.text =
            if flags.is_on("json") { render::state_json(&state) + "\n" } else { render::state_text(&state, secrets) };
    }
    Ok(())
}

/// Prints all outputs of the state, or one. One that is asked for by name is shown even if it is sensitive.
pub fn output(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    let (is_json, is_raw) = (flags.is_on("json"), flags.is_on("raw"));
    let refusal = |code: Code, detail: &str| Err(Diagnostic::error(None, code).detail(detail));
    match flags.rest.len() {
        2.. => return refusal(Code::UnexpectedArgument, "`output` takes at most one name, after any flags."),
        _ if is_json && is_raw => return refusal(Code::InvalidOutputFormat, "Choose one of `-json` and `-raw`."),
        0 if is_raw => return refusal(Code::OutputNameRequired, "`-raw` prints one output, so it needs its name."),
        _ => {}
    }
    let Some(state) = run.read_state(flags) else { return Ok(()) };
    if state.outputs.is_empty() && !is_json {
        return Err(Diagnostic::warning(None, Code::NoOutputsFound).detail(
            "The state has no outputs. They get there when `output` blocks are applied, unless they are null.",
        ));
    }
    let Some(name) = flags.rest.first() else {
        let secrets = Secrets::shown_if(flags.is_on("show-sensitive"));
        run.text = if is_json { render::outputs_json(&state) } else { render::outputs_text(&state, secrets) };
        return Ok(());
    };
    let output = state.outputs.get(name.as_str()).ok_or_else(|| {
        Diagnostic::error(None, Code::OutputNotFound.with(&[&quote(name)]))
            .detail("The state has no such output. A new one gets there when it is applied, unless it is null.")
            .suggest(name, None, state.outputs.keys())
    })?;
    run.text = match convert(&output.value, &Type::String).ok().as_ref().and_then(|text| text.as_str()) {
        _ if is_json => json::to_text(&output.value) + "\n",
        _ if !is_raw => render::console(&output.value) + "\n",
        Some(text) => text.to_owned(),
        None => {
            let detail =
                format!("`-raw` prints a string, a number or a bool, and this is {}.", output.value.describe());
            return Err(Diagnostic::error(None, Code::UnsupportedValueForRawOutput)
                .detail(detail)
                .hint("Use `-json`."));
        }
    };
    Ok(())
}
