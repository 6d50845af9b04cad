//! Plays a file of stories, and compares the answers with those written in it. See `docs/internals/testing.md`.

use std::path::{Path, PathBuf};

use planpad_core::dialect::Dialect;
use serde_json::Value;

use super::{Folder, ask, errors, items, text};

/// Stands for a carriage return, which editors hide or drop.
const RETURN: &str = "␍";

/// Answers a line `? NAME ARGUMENT` of one topic's stories. `None` is for a name that it does not know.
pub type Probe = fn(name: &str, argument: &str, folder: &mut Folder) -> Option<Vec<String>>;

/// The path of a file in `stories/`.
pub fn path_of(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/engine/stories").join(name)
}

/// Checks every story in a file or, with `UPDATE_EXPECT=1`, writes its answers anew.
pub fn check(name: &str, probe: Probe) {
    let path = path_of(name);
    let written = std::fs::read_to_string(&path).expect("the stories can be read");
    let mut lines = written.lines().filter(|line| !line.starts_with('>')).peekable();
    let mut played: Vec<String> = Vec::new();
    let mut folder = Folder::default();
    let mut shared_files = None;
    let mut _story = None;
    while let Some(line) = lines.next() {
        played.push(line.to_owned());
        if line.starts_with("=== ") {
            folder = shared_files.get_or_insert(folder).clone();
            _story = Some(NamedOnPanic(line));
        } else if let Some(file) = file_header(line) {
            let body: Vec<&str> = std::iter::from_fn(|| lines.next_if(|next| !is_directive(next))).collect();
            folder.files.insert(file.to_owned(), body.join("\n").replace(RETURN, "\r"));
            played.extend(body.into_iter().map(str::to_owned));
        } else if let Some(command) = line.strip_prefix("$ ") {
            played.extend(quoted(&run(command, &mut folder)));
        } else if let Some(question) = line.strip_prefix("? ") {
            let (name, argument) = question.split_once(' ').unwrap_or((question, ""));
            let answer = common_probe(name, argument, &mut folder).or_else(|| probe(name, argument, &mut folder));
            played.extend(quoted(&answer.unwrap_or_else(|| panic!("there is no probe `{name}`"))));
        } else {
            assert!(line.is_empty() || line.starts_with('#'), "this line is in no file: {line}");
        }
    }
    _story = None;
    expect_test::expect_file![path].assert_eq(&(played.join("\n") + "\n"));
}

/// Each file that differs between two folders, under its header.
pub fn changed_files(before: &Folder, after: &Folder) -> Vec<String> {
    let changed = after.files.keys().filter(|path| before.read(path) != after.read(path));
    changed.map(|path| format!("-- {path} --\n{}", after.read(path).trim_end_matches('\n'))).collect()
}

/// A label or a cause: its message, and below that the text that it points at.
pub fn link(folder: &Folder, link: &Value) -> String {
    let range = &link["range"];
    if range.is_null() {
        return text(&link["message"]).to_owned();
    }
    let source = folder.source(range);
    let words: Vec<&str> = source.split_whitespace().collect();
    format!("{}\n    {}: {}", text(&link["message"]), text(&range["filename"]), words.join(" "))
}

/// The lines, or a word that says there are none. An answer that is left blank would be easy to overlook.
pub fn or_nothing(lines: Vec<String>) -> Vec<String> {
    if lines.is_empty() { vec!["(nothing)".to_owned()] } else { lines }
}

/// Says which story was being played when an assertion failed or the engine panicked.
struct NamedOnPanic<'a>(&'a str);

impl Drop for NamedOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("in the story {}", self.0);
        }
    }
}

/// The path in a line `-- PATH --`.
pub fn file_header(line: &str) -> Option<&str> {
    line.strip_prefix("-- ")?.strip_suffix(" --")
}

fn is_directive(line: &str) -> bool {
    file_header(line).is_some() || ["=== ", "$ ", "? "].iter().any(|start| line.starts_with(start))
}

fn quoted(answer: &[String]) -> Vec<String> {
    let lines = answer.iter().flat_map(|part| part.split('\n'));
    lines.map(|line| format!("> {}", line.replace('\r', RETURN)).trim_end().to_owned()).collect()
}

/// Runs a command, keeps what it writes, and gives what a story shows of its result.
fn run(command: &str, folder: &mut Folder) -> Vec<String> {
    let args: Vec<&str> = command.split(' ').collect();
    let result = folder.run(&args);
    let mut shown = Vec::new();
    if matches!(args[0], "plan" | "apply" | "0.12upgrade") {
        // These set the scene, and their text is the job of the conformance cases.
        for error in errors(&result) {
            shown.push(format!("Error: {}", text(&error["summary"])));
            shown.extend(items(&error["labels"]).iter().map(|label| link(folder, label)));
        }
    } else if result["ok"] == false {
        for error in errors(&result) {
            shown.push(format!("Error: {}\n{}", text(&error["summary"]), text(&error["detail"])));
            shown.extend(items(&error["hints"]).iter().map(|hint| text(hint).to_owned()));
        }
    } else if items(&result["causes"]).is_empty() {
        shown.push(text(&result["text"]).trim().to_owned());
    } else {
        shown.extend(items(&result["causes"]).iter().map(|cause| link(folder, cause)));
    }
    *folder = folder.with_written(&result);
    shown
}

fn common_probe(name: &str, argument: &str, folder: &mut Folder) -> Option<Vec<String>> {
    match name {
        "show" => Some(vec![folder.read(argument).trim_end_matches('\n').to_owned()]),
        "dialect" => {
            folder.dialect = Dialect::named(argument)?;
            Some(Vec::new())
        }
        "remove" => {
            assert!(folder.files.remove(argument).is_some(), "there is no file {argument}");
            Some(Vec::new())
        }
        "ask" => {
            let (query, json) = argument.split_once(' ')?;
            folder.analyze(&[]);
            Some(vec![ask(query, serde_json::from_str(json).expect("the argument is JSON")).to_string()])
        }
        _ => None,
    }
}
