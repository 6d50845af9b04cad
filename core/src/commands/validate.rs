//! `validate`: the configuration and its test files, as text or as JSON.

use planpad_language::diagnostic::Diagnostic;
use planpad_language::source::{Position, Range};
use planpad_planner::{render, walk};
use serde::Serialize;

use super::flags::{Flags, Grammar};
use super::{Run, test};
use crate::view::{self, Shown};

pub fn validate(run: &mut Run, arguments: &[String]) -> Result<(), Diagnostic> {
    let grammar = Grammar { switches: "json no-tests", options: "var var-file test-directory" };
    let flags = Flags::parse(arguments, &grammar)?;
    flags.expect_no_more()?;
    let program = run.load(&flags).program;
    run.diagnostics.extend(walk::validate(&program).diagnostics);
    if !flags.is_on("no-tests") {
        test::validate(run, &flags);
    }
    let (shown, _) = view::show(&run.cx.sources, run.diagnostics.clone());
    run.text = match () {
        _ if flags.is_on("json") => as_json(&shown),
        _ if run.has_errors() => String::new(),
        _ if shown.is_empty() => "Success! The configuration is valid.\n".to_owned(),
        _ => {
            "Success! The configuration is valid, but there were some validation warnings as shown above.\n".to_owned()
        }
    };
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

#[derive(Serialize)]
struct Entry<'a> {
    severity: &'static str,
    summary: &'a str,
    detail: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    address: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<Place<'a>>,
}

#[derive(Serialize)]
struct Place<'a> {
    filename: &'a str,
    start: Point,
    end: Point,
}

#[derive(Serialize)]
struct Point {
    line: u32,
    column: u32,
    byte: u32,
}

fn as_json(shown: &[Shown]) -> String {
    let error_count = shown.iter().filter(|own| own.severity == "error").count();
    let report = Report {
        format_version: "1.0",
        valid: error_count == 0,
        error_count,
        warning_count: shown.len() - error_count,
        diagnostics: shown.iter().map(entry).collect(),
    };
    render::indented(&serde_json::to_string(&report).unwrap_or_default()) + "\n"
}

fn entry(shown: &Shown) -> Entry<'_> {
    let point = |&Position { line, column, byte, .. }: &Position| Point { line, column, byte };
    let range = shown.range.as_ref();
    Entry {
        severity: shown.severity,
        summary: &shown.summary,
        detail: &shown.detail,
        address: shown.address.as_deref(),
        range: range.map(|Range { filename, start, end }| Place { filename, start: point(start), end: point(end) }),
    }
}
