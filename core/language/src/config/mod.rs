//! Loads a configuration: everything that OpenTofu decides from the text, before it builds a graph.
//!
//! `files` picks a folder's files and `decode` reads each one alone. `merge` makes a [`Module`] of them. `tree`
//! follows the module calls, asking `early` for the values that it needs on the way.
//!
//! Invariant: every independent problem is reported once, and none that an earlier error may have caused.

mod backend;
mod backend_record;
mod cache;
mod calls;
mod constants;
mod constraint;
mod decode;
mod early;
mod encryption;
pub mod files;
mod inputs;
mod lock_file;
mod manifest;
mod memo;
mod merge;
mod misfits;
mod model;
mod module_source;
mod module_versions;
mod other_versions;
mod provider_advice;
mod provider_choice;
mod provider_rules;
mod provider_source;
mod remote_call;
mod stand_ins;
mod state_location;
mod tool_version;
mod tree;
mod version;

use std::rc::Rc;

pub use backend::LocalBackend;
pub use backend::{BACKENDS, CLOUD, arguments_in, backends_in};
pub use backend_record::{BACKEND_FILE, BackendRecord, BackendSettings, read_backend_settings};
pub use cache::Cache;
pub use decode::Decoder;
pub use decode::{declarations, references};
pub use inputs::{Given, InputFlag, Inputs, offered, offered_to};
pub use lock_file::{LOCK_FILE, LockFile, LockedVersion};
pub use manifest::PINS_FILE;
pub use memo::Memo;
pub use model::*;
pub use module_source::{ModuleSource, parse as parse_module_source};
pub use other_versions::{Fit, explain_versions, provider_fits};
pub use provider_choice::{Choice, Reason};
pub use remote_call::{MissingModule, ModuleOrigin};
use rustc_hash::FxHashSet;
pub use stand_ins::{STAND_INS_FILE, StandIn, StandIns, TOOL, WORKSPACE};
pub use state_location::{local_state_location, state_locations};
pub use tool_version::tool_version_to_assume;
pub use version::{Requirement, major, newest_allowed};

use crate::diagnostic::Diagnostic;
pub use crate::eval::Constraint;
use crate::eval::Context;
use crate::provider::Registry;

pub struct Loaded {
    pub config: Config,
    /// The value that wins for each declared root variable that is given one.
    pub given: Table<Rc<str>, Given>,
    /// What `validate` does not report: problems with those values, and with the backend and state encryption.
    pub input_diagnostics: Vec<Diagnostic>,
    /// The root folder has a configuration file.
    pub has_files: bool,
    pub local_backend: Option<LocalBackend>,
    /// The label of the root's `backend` block, or `cloud`.
    pub backend_type: Option<Rc<str>>,
}

/// Always gives at least an empty root module.
pub fn load(
    cx: &Context,
    cache: &mut Cache,
    registry: &dyn Registry,
    inputs: &Inputs,
    diagnostics: &mut Vec<Diagnostic>,
) -> Loaded {
    diagnostics.extend(registry.problems(&cx.sources));
    let loaded = load_folder(cx, cache, registry, ".", inputs, diagnostics);
    diagnostics.extend(loaded.config.lock_file.diagnostics.iter().cloned());
    provider_advice::on_assumptions(&loaded.config, registry, diagnostics);
    loaded
}

/// With the module in `folder` as the root, as a test can ask.
pub fn load_folder(
    cx: &Context,
    cache: &mut Cache,
    registry: &dyn Registry,
    folder: &str,
    inputs: &Inputs,
    diagnostics: &mut Vec<Diagnostic>,
) -> Loaded {
    let mut found = Vec::new();
    let mut input_diagnostics = Vec::new();
    cache.start_run(cx.dialect);
    let queries = if inputs.reads_queries { files::queries(&cx.sources, folder) } else { Vec::new() };
    let root = cache.folder_with(cx, folder, queries, &mut found).unwrap_or_default();
    let mut stand_ins = if folder == "." { StandIns::read(cx, &mut found) } else { StandIns::default() };
    let module = stand_ins.declare_in(cx, &root.module);
    let mut values = inputs::read(cx, cache, inputs, &module, &mut found, &mut input_diagnostics);
    stand_ins.give(&module, &mut values.given);

    let mut tree = tree::Tree::new(cx, cache, &values, &root);
    if root.has_files {
        tree.early.config.modules[ModuleId::ROOT].module = module;
    }
    tree.early.config.stand_ins = stand_ins;
    tree.grow(&mut found);
    let local_backend = backend::check(cx, &root, &mut tree.early, &mut found, &mut input_diagnostics);
    encryption::check(&root, &mut tree.early, &mut found, &mut input_diagnostics);
    let mut config = tree.early.config;
    config.lock_file = cache.lock_file(cx);
    config.provider_choices = Rc::new(provider_choice::choose(&config, registry, &mut found));
    provider_choice::drop_unused_stand_ins(&mut config);
    tool_version::assume(cx, &mut config, &mut found);
    found.extend(config.stand_ins.finish(cx));
    provider_advice::on_versions(&config, registry, &mut found);
    cache.end_run();

    // A folder that is called many times would repeat what is wrong with each call inside it.
    let mut seen = FxHashSet::default();
    let mut is_new = |found: &Diagnostic| seen.insert((found.span, found.summary.clone(), found.detail.clone()));
    diagnostics.extend(found.into_iter().filter(&mut is_new));
    input_diagnostics.retain(is_new);
    let backend_type = root.backend.as_ref().map(|block| block.labels.first().unwrap_or(&block.kind).name.clone());
    Loaded { config, given: values.given, input_diagnostics, has_files: root.has_files, local_backend, backend_type }
}

/// Looking for a near name costs a pass over all names, so it is done only while there are few diagnostics.
fn is_brief(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.len() < 100
}
