//! `validate`: the configuration and its test files, as text or as JSON.

use planpad_language::diagnostic::Diagnostic;
use planpad_language::source::Sources;
use planpad_planner::{render, walk};
use serde::Serialize;

use super::diagnostic_json::{Describer, Entry, is_error};
use super::flags::Flags;
use super::{Run, test};
use crate::view::{self, Shown};

/// Checks what can be checked without a state or values for the variables.
pub fn validate(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    flags.expect_no_more()?;
    let program = run.load(flags).program;
    run.diagnostics.extend(walk::validate(&program).diagnostics);
    if !flags.is_on("no-tests") {
        test::validate(run, flags);
    }
    run.hide_deprecations(flags);
    let (shown, _) = view::show(&run.cx.sources, run.diagnostics.clone());
    if flags.is_on("json") {
        run.text = as_json(&run.cx.sources, &shown);
    } else if !run.has_errors() {
        let reservation =
            if shown.is_empty() { "" } else { ", but there were some validation warnings as shown above" };
        run.conclude(planpad_planner::render::Tone::Good, format!("Success! The configuration is valid{reservation}."));
    }
    Ok(())
}

#[derive(Serialize)]
struct Report<'a> {
    format_version: &'static str,
    valid: bool,
    error_count: usize,
    warning_count: usize,
    diagnostics: Vec<Entry<'a>>,
}

fn as_json(sources: &Sources, shown: &[Shown]) -> String {
    let error_count = shown.iter().filter(|diagnostic| is_error(diagnostic)).count();
    let mut describer = Describer::new(sources);
    let report = Report {
        format_version: "1.0",
        valid: error_count == 0,
        error_count,
        warning_count: shown.len() - error_count,
        diagnostics: shown.iter().map(|diagnostic| describer.entry(diagnostic)).collect(),
    };
    render::indented(&serde_json::to_string(&report).unwrap_or_default()) + "\n"
}
