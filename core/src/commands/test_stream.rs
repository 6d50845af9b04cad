//! The messages of `test -json`.

use planpad_language::state::fields::Fields;
use planpad_language::value::json::{write_array, write_object, write_string};
use planpad_language::value::quote;

use super::Run;
use crate::testing::{Outcome, Status, TestFile};

/// Names the files and the runs that are to come.
pub fn send_abstract(run: &mut Run, files: &[&TestFile]) {
    run.stream.diagnostics(&run.cx.sources, &run.diagnostics);
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let runs = files.iter().map(|file| file.runs.len()).sum();
    let text = format!("Found {} and {}", counted(files.len(), "file"), counted(runs, "run block"));
    run.stream.send("test_abstract", &text, |fields| {
        let by_path = files.iter().map(|file| (&file.path, &file.runs));
        write_object(by_path, fields.key("test_abstract"), |runs, out| {
            write_array(runs, out, |block, out| write_string(&block.name, out));
        });
    });
}

/// Reports on a file that has been played, and on each of its runs with the diagnostics that it gave.
pub fn send_file(run: &mut Run, file: &TestFile, status: Status, outcomes: &[Outcome]) {
    let (stream, path) = (&mut run.stream, &*file.path);
    stream.test_file = Some(path.to_owned());
    stream.send("test_file", &format!("{path}... {}", status.word()), |fields| {
        write_object([("path", path), ("status", status.name())], fields.key("test_file"), write_string);
    });
    for outcome in outcomes {
        let block = &file.runs[outcome.at];
        stream.test_run = Some(block.name.to_string());
        stream.send("test_run", &format!("  {}... {}", quote(&block.name), outcome.status.word()), |fields| {
            let result = [("path", path), ("run", &block.name), ("status", outcome.status.name())];
            write_object(result, fields.key("test_run"), write_string);
        });
        stream.diagnostics(&run.cx.sources, &run.diagnostics[..outcome.diagnostics_end]);
    }
    // What is left came from cleaning up after the file.
    stream.test_run = None;
    stream.diagnostics(&run.cx.sources, &run.diagnostics);
    stream.test_file = None;
}

/// `statuses` has one for each run of every file.
pub fn send_summary(run: &mut Run, statuses: &[Status]) {
    run.stream.send("test_summary", run.conclusion.as_deref().unwrap_or_default(), |fields| {
        let mut summary = Fields::open(fields.key("test_summary"));
        summary.text("status", Status::of_all(statuses.iter().copied()).name());
        let counts =
            [("passed", Status::Pass), ("failed", Status::Fail), ("errored", Status::Error), ("skipped", Status::Skip)];
        for (name, wanted) in counts {
            summary.number(name, statuses.iter().filter(|status| **status == wanted).count() as u64);
        }
        summary.close();
    });
}
