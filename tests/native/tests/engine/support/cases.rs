//! The conformance cases, as a corpus of workspaces. `tests/conformance/README.md` gives their format.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::story::file_header;
use super::{Folder, parse};

/// One conformance case on disk.
pub struct Case {
    /// Its path below `tests/conformance/cases`.
    pub name: String,
    path: PathBuf,
}

/// A command, and the files that it sees. Those include what OpenTofu wrote in earlier steps.
pub struct Step {
    pub args: Vec<String>,
    pub folder: Folder,
}

/// Every case at any depth of a topic's folder, or of all topics for `""`.
pub fn under(topic: &str) -> Vec<Case> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../conformance/cases");
    let mut cases = Vec::new();
    let mut folders = vec![root.join(topic)];
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(folder).expect("the cases can be listed") {
            let path = entry.expect("the cases can be listed").path();
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "case") {
                let name = path.strip_prefix(&root).unwrap_or(&path).display().to_string();
                cases.push(Case { name, path });
            }
        }
    }
    assert!(!cases.is_empty(), "{topic} has no cases");
    cases.sort_by(|first, second| first.name.cmp(&second.name));
    cases
}

impl Case {
    /// Whether it uses a public module, and `PLANPAD_MODULES` names no folder of clones.
    pub fn lacks_modules(&self) -> bool {
        Path::new(&self.name).starts_with("real") && std::env::var_os("PLANPAD_MODULES").is_none()
    }

    /// Its commands, in order.
    pub fn steps(&self) -> Vec<Step> {
        let read = |path: &Path| std::fs::read_to_string(path).expect("a case and its record can be read");
        let (script, record) = (read(&self.path), parse(&read(&self.path.with_extension("json"))));
        let mut steps = Vec::new();
        let mut folder = Folder::default();
        let mut lines = script.split('\n').peekable();
        while let Some(line) = lines.next() {
            if let Some(header) = file_header(line) {
                let is_content = |next: &&str| file_header(next).is_none() && !next.starts_with("$ ");
                let body: Vec<&str> = std::iter::from_fn(|| lines.next_if(is_content)).collect();
                add_file(&mut folder, header, format!("{}\n", body.join("\n").trim_end()));
            } else if let Some(command) = line.strip_prefix("$ ") {
                let args = words(command);
                match args[0].as_str() {
                    "rm" => drop(folder.files.remove(&args[1])),
                    "vendor" => add_module(&mut folder, &args[1], &args[2], &args[3]),
                    // These say more about the previous step's result.
                    "says" | "as" | "before" => {}
                    "dialect" => {}
                    _ => {
                        let next = folder.with_written(&record[steps.len()]);
                        steps.push(Step { args, folder });
                        folder = next;
                    }
                }
            }
        }
        steps
    }
}

fn add_file(folder: &mut Folder, header: &str, content: String) {
    let (path, content) = match header.split_once(' ') {
        Some((path, "(crlf)")) => (path, content.replace('\n', "\r\n")),
        Some((path, "(bom)")) => (path, format!("\u{feff}{content}")),
        _ => (header, content),
    };
    folder.files.insert(path.to_owned(), content);
}

/// Adds a public module's files at one commit, from its clone.
fn add_module(folder: &mut Folder, place: &str, repository: &str, commit: &str) {
    let clones = std::env::var_os("PLANPAD_MODULES").expect("PLANPAD_MODULES is set");
    let clone = Path::new(&clones).join(repository.rsplit('/').next().unwrap_or(repository));
    let git = |args: &[&str]| {
        let output = Command::new("git").arg("-C").arg(&clone).args(args).output().expect("git starts");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).expect("a module is text")
    };
    for name in git(&["ls-tree", "-r", "--name-only", commit]).lines() {
        let is_source = [".tf", ".tpl", ".tftpl"].iter().any(|ending| name.ends_with(ending));
        let is_extra =
            ["example/", "examples/", "test/", "tests/", "wrappers/"].iter().any(|top| name.starts_with(top));
        if is_source && !is_extra {
            folder.files.insert(format!("{place}/{name}"), git(&["show", &format!("{commit}:{name}")]));
        }
    }
}

/// Splits at spaces. Single quotes keep spaces together, as in a shell.
fn words(command: &str) -> Vec<String> {
    let mut is_quoted = false;
    let separates = |character| {
        is_quoted ^= character == '\'';
        character == ' ' && !is_quoted
    };
    command.split(separates).filter(|word| !word.is_empty()).map(|word| word.replace('\'', "")).collect()
}
