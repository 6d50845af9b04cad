//! Decides whether `replay.sh` must ask before it runs a scenario on real OpenTofu.
//!
//! Invariant: only what is known to touch nothing real passes. Whatever is unknown, or cannot be read, is a reason to ask.
//!
//! Each version of each file is judged alone, whether or not Planpad loaded it. A verdict therefore holds for any mix
//! of the files, whichever steps fail, and whichever of them OpenTofu or Terraform reads.

mod blocks;
mod providers;

use planpad_language::source::{FileKind, Source, Span};
use planpad_language::syntax::{self, Body};
use serde::{Deserialize, Serialize};

use super::FileVersion;

/// All that the script does.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Replay {
    /// Every file that it copies. Bytes that are not UTF-8 come as U+FFFD.
    pub files: Vec<FileVersion>,
    /// The arguments of every command that it runs, but `init`.
    pub commands: Vec<Vec<String>>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ReplayVerdict {
    /// The first reason to ask, as the end of a sentence. `None` if nothing real can be touched.
    pub asks_because: Option<String>,
    /// Whether the root module may name a backend, which the script must then replace with a local one.
    pub may_have_backend: bool,
}

/// A part of a file that is not known to be harmless.
struct Concern {
    span: Span,
    /// Goes on from the place in a sentence.
    what: String,
}

const COMMANDS: &str =
    "validate plan apply destroy console fmt graph output show import refresh taint untaint workspace test version";
/// `push` and `replace-provider` can put any provider into the state.
const STATE_COMMANDS: &str = "list show mv rm pull";
/// None of these makes OpenTofu take a state or a configuration from another file than usual.
const FLAGS: &str = "allow-missing auto-approve check compact-warnings concise destroy detailed-exitcode diff \
    draw-cycles dry-run exclude filter force generate-config-out id input json list lock lock-timeout no-color \
    or-create out parallelism raw recursive refresh refresh-only replace show-sensitive target test-directory type \
    var var-file verbose write";
/// Every zip archive has this record near its end.
const ZIP_SIGNATURE: &str = "PK\u{5}\u{6}";

/// Judges everything that the script would copy and run.
pub fn check(Replay { files, commands }: &Replay) -> ReplayVerdict {
    let in_files = files.iter().find_map(file_concern);
    ReplayVerdict {
        // A backend is itself a reason to ask.
        may_have_backend: in_files.is_some() && files.iter().any(may_have_backend),
        asks_because: in_files.or_else(|| commands.iter().find_map(|words| command_concern(words))),
    }
}

/// What OpenTofu or Terraform could take a file for.
#[derive(PartialEq)]
enum Role {
    Configuration,
    Test,
    State,
    /// Something that `init` installs or trusts: providers, modules and the settings of a backend.
    Installed,
    /// Variables, or what a function reads.
    Data,
}

/// Wider than the rules by which Planpad loads files, since some disks ignore the case of a name.
fn role(path: &str) -> Role {
    let path = path.to_lowercase();
    let name = path.strip_suffix(".json").unwrap_or(&path);
    // Either spelling counts with or without `.json`, since judging one file too many is the safe mistake.
    let kind = FileKind::of_native(name).or_else(|| FileKind::of(&format!("{name}.json")));
    if path.split('/').any(|folder| folder == ".terraform" || folder == "terraform.d") {
        Role::Installed
    } else if kind == Some(FileKind::Configuration) {
        Role::Configuration
    } else if kind == Some(FileKind::Query) {
        // Its `list` blocks are unknown to the judge of configurations, and so are a reason to ask.
        Role::Configuration
    } else if kind == Some(FileKind::Test) {
        Role::Test
    } else if path.contains(".tfstate") {
        // `FileKind` goes by the ending, and would miss a backup such as `terraform.tfstate.backup`.
        Role::State
    } else {
        Role::Data
    }
}

fn file_concern(file: &FileVersion) -> Option<String> {
    let FileVersion { path, text } = file;
    // `apply` takes a saved plan under any name, and the plan brings its own configuration.
    if text.contains(ZIP_SIGNATURE) {
        return Some(format!("`{path}` may be a saved plan"));
    }
    let role = role(path);
    let folder = path.rsplit_once('/').map_or(".", |(folder, _)| folder);
    let source = file.source();
    let judged = match role {
        Role::Installed => return Some(format!("`{path}` may change what `init` installs")),
        Role::Data => return None,
        Role::State if text.is_empty() => return None,
        Role::State => parse(&source, true).and_then(|body| blocks::state(&body)),
        Role::Configuration => parse(&source, is_json(path)).and_then(|body| blocks::configuration(&body, folder)),
        Role::Test => parse(&source, is_json(path)).and_then(|body| blocks::test(&body)),
    };
    judged.err().map(|Concern { span, what }| format!("`{path}:{}` {what}", source.position(span.start).line))
}

fn may_have_backend(file: &FileVersion) -> bool {
    let is_in_root_module = !file.path.contains('/') && role(&file.path) == Role::Configuration;
    is_in_root_module && parse(&file.source(), is_json(&file.path)).map_or(true, |body| blocks::may_have_backend(&body))
}

fn command_concern(words: &[String]) -> Option<String> {
    let lists = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let is_known = match words {
        [command, action, ..] if command == "state" => lists(STATE_COMMANDS, action),
        [command, ..] => lists(COMMANDS, command),
        [] => true,
    };
    if !is_known {
        return Some(format!("a step runs `{}`", words[..words.len().min(2)].join(" ")));
    }
    let flags = words.iter().filter(|word| word.starts_with('-'));
    let mut names = flags.filter_map(|flag| flag.trim_start_matches('-').split('=').next());
    names.find(|name| !lists(FLAGS, name)).map(|name| format!("a step uses `-{name}`"))
}

fn is_json(path: &str) -> bool {
    path.to_lowercase().ends_with(".json")
}

/// After a mistake our parser and the real one may see different blocks.
fn parse(source: &Source, is_json: bool) -> Result<Body, Concern> {
    let tree = syntax::parse_tree(source, is_json);
    match tree.diagnostics.first() {
        Some(mistake) => Err(Concern::new(mistake.span.unwrap_or(Span::new(source.id, 0, 0)), "has a syntax error")),
        None => Ok(tree.body),
    }
}

impl Concern {
    fn new(span: Span, what: impl Into<String>) -> Concern {
        Concern { span, what: what.into() }
    }
}
