//! Finds the root modules of a repository, and puts first the one that a visitor most likely wants.
//!
//! Invariant: it reads sketches, so a folder with syntax errors is still found.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::limits::FILE_BYTES;
use planpad_language::order::Order;
use planpad_language::source::{FileKind, Files, RootFolder, clean_path};
use planpad_language::syntax::sketch::{Node, Sketch};
use serde::Serialize;

use super::leads::local_sources;

/// How many roots the error for an empty folder names.
const NAMED: usize = 5;
/// Folders that hold downloads, or Planpad's own files.
const HIDDEN: [&str; 4] = [".terraform", ".planpad", ".terragrunt-cache", "node_modules"];
/// What the name of a folder on the way to a root says about it.
const NAMES: [(&[&str], i32); 4] = [
    (&["module", "modules", "wrappers"], -8),
    (&["test", "tests", "fixtures", "testdata", "archive", "deprecated", "old"], -6),
    (&["bootstrap", "backend", "global", "setup"], -1),
    (&["terraform", "infra", "infrastructure", "dev", "live", "complete", "basic", "simple", "default"], 1),
];

/// A folder that can be planned.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Root {
    /// What to give `-chdir`. It is `.` for the top.
    pub folder: String,
    /// What `-var-file` could name, as paths from that folder. Files that are read anyway are not among them.
    pub var_files: Vec<String>,
}

/// What the files of one folder declare.
#[derive(Default)]
struct Signs {
    has_backend: bool,
    has_provider: bool,
    has_values: bool,
    /// It has a resource, a data source or a module call, or a file whose text is not known.
    does_something: bool,
}

/// The likeliest first. `files` are workspace paths, each with its text where that is at hand.
pub fn find<'f>(files: impl IntoIterator<Item = (&'f str, Option<&'f str>)>) -> Vec<Root> {
    let mut folders: BTreeMap<String, Signs> = BTreeMap::new();
    let (mut called, mut values_files) = (BTreeSet::new(), Vec::new());
    for (path, text) in files {
        let path = clean_path(path);
        if path.split('/').any(|name| HIDDEN.contains(&name)) {
            continue;
        }
        match FileKind::of(&path) {
            Some(FileKind::Variables) => values_files.push(path),
            Some(FileKind::Configuration) => {
                let signs = folders.entry(parent(&path).to_owned()).or_default();
                let sketch = text.filter(|text| text.len() <= FILE_BYTES).map(|text| Sketch::new(text.into()));
                signs.does_something |= sketch.is_none() || path.ends_with(".json");
                if let Some(sketch) = &sketch {
                    signs.read(sketch, &sketch.root);
                    called.extend(local_sources(sketch, parent(&path)).into_iter().filter(|to| to != parent(&path)));
                }
            }
            _ => {}
        }
    }
    let mut offered: BTreeMap<Option<String>, Vec<&str>> = BTreeMap::new();
    for path in &values_files {
        let owner = owner_of(path, &folders).map(str::to_owned);
        match folders.get_mut(parent(path)).filter(|_| is_automatic(path)) {
            Some(signs) => signs.has_values = true,
            None => offered.entry(owner).or_default().push(path),
        }
    }

    // The top of a module's own repository stays on offer, after the examples that call it.
    let is_root = |folder: &String| folder == "." || !called.contains(folder);
    let has_root = folders.keys().any(is_root);
    let mut ranked: Vec<_> = folders.iter().filter(|(folder, _)| is_root(folder) || !has_root).collect();
    ranked.order_by_key(|(folder, signs)| (Reverse(signs.score(folder, called.contains(*folder))), natural(folder)));
    let describe = |(folder, _): (&String, &Signs)| {
        // A file that lies in no module's folder may be meant for any root.
        let paths = [Some(folder.clone()), None].into_iter().filter_map(|owner| offered.get(&owner)).flatten();
        let root = RootFolder::new(folder);
        Root { folder: folder.clone(), var_files: paths.map(|path| root.inward(path)).collect() }
    };
    ranked.into_iter().map(describe).collect()
}

/// As [`find`], for the files of a request.
pub fn in_workspace(files: &Files) -> Vec<Root> {
    let paths: Vec<String> = files.keys().map(|path| files.root.outward(path)).collect();
    let texts = files.values().map(|bytes| str::from_utf8(bytes).ok().filter(|_| !files.gaps.is_stand_in(bytes)));
    find(paths.iter().map(String::as_str).zip(texts))
}

/// The error for a root module with no files, which says where the configuration is instead.
pub fn no_configuration(files: &Files) -> Diagnostic {
    let place = match files.root.is_top() {
        true => "at the top of the workspace".to_owned(),
        false => format!("in `{}`", files.root.path()),
    };
    let error = Diagnostic::error(None, Code::NoConfigurationFiles)
        .detail(format!("There is no `.tf` or `.tofu` file {place}."));
    let roots = in_workspace(files);
    let Some((first, others)) = roots.split_first() else {
        return error.hint("To plan to destroy everything, use `-destroy`.");
    };
    let error = error.hint(format!("To work in the likeliest root module, use `-chdir={}`.", first.folder));
    let mut named: Vec<String> = others.iter().take(NAMED).map(|root| format!("`{}`", root.folder)).collect();
    named.extend((others.len() > NAMED).then(|| format!("and {} more", others.len() - NAMED)));
    if named.is_empty() { error } else { error.hint(format!("There is also {}.", named.join(", "))) }
}

impl Signs {
    fn read(&mut self, sketch: &Sketch, body: &Node) {
        for statement in &body.parts {
            let (Some(first), Some(last)) = (statement.nodes.first(), statement.nodes.last()) else { continue };
            match sketch.text(first) {
                "terraform" => {
                    let mut kinds = last.parts.iter().filter_map(|setting| setting.nodes.first());
                    self.has_backend |= kinds.any(|kind| matches!(sketch.text(kind), "backend" | "cloud"));
                }
                "provider" => self.has_provider = true,
                "resource" | "module" | "data" => self.does_something = true,
                _ => {}
            }
        }
    }

    fn score(&self, folder: &str, is_called: bool) -> i32 {
        let signs = [(self.does_something, 6), (self.has_provider, 3), (self.has_backend, 1), (self.has_values, 1)];
        let declared: i32 = signs.iter().filter(|(is_there, _)| *is_there).map(|(_, points)| points).sum();
        if folder == "." {
            return declared + if is_called { -3 } else { 5 };
        }
        let of_name = |name: &str| {
            let name = name.to_lowercase();
            NAMES.iter().find(|(names, _)| names.contains(&&*name)).map_or(0, |(_, points)| *points)
        };
        declared + folder.split('/').map(|name| of_name(name) - 1).sum::<i32>()
    }
}

/// The nearest folder around `path` that has configuration.
fn owner_of<'p>(path: &'p str, folders: &BTreeMap<String, Signs>) -> Option<&'p str> {
    let mut around = std::iter::successors(Some(parent(path)), |folder| (*folder != ".").then(|| parent(folder)));
    around.find(|folder| folders.contains_key(*folder))
}

fn is_automatic(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let name = name.strip_suffix(".json").unwrap_or(name);
    name == "terraform.tfvars" || name.ends_with(".auto.tfvars")
}

/// Orders `day2` before `day10`, so that a course starts with its first lesson.
fn natural(folder: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = folder.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_ascii_lowercase())).collect()
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or(".", |(folder, _)| folder)
}
