//! `init -backend-config`, and `.planpad/backend.json`, in which `init` keeps what that flag said.
//!
//! Invariant: only settings that say where a state is are kept, so the file holds no credentials.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::backend::{arguments_in, backends_in};
use super::files;
use super::state_location::naming_text;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::{self, Context};
use crate::source::{Span, clean_path};
use crate::syntax::Shape;
use crate::value::{Type, convert};

/// A path from the root module.
pub const BACKEND_FILE: &str = ".planpad/backend.json";
const VERSION: u64 = 1;

/// The text of each argument, by name.
pub type BackendSettings = BTreeMap<String, String>;

/// `docs/projects.md` gives the format.
#[derive(Serialize, Deserialize)]
pub struct BackendRecord {
    version: u64,
    /// The backend's type. The record counts for no other.
    pub backend: String,
    /// They win over the block's own arguments.
    pub settings: BackendSettings,
    /// All that have been in use. The states of each are put aside under its position while others are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<BackendSettings>,
}

impl BackendRecord {
    /// The first record of a root module.
    pub fn new(backend: &str, settings: BackendSettings) -> BackendRecord {
        BackendRecord { version: VERSION, backend: backend.to_owned(), settings, earlier: Vec::new() }
    }

    /// `None` if there is none for this type of backend.
    pub fn read(cx: &Context, backend: &str) -> Result<Option<BackendRecord>, Diagnostic> {
        let Some(source) = cx.sources.find(BACKEND_FILE) else { return Ok(None) };
        crate::state::check_size(&source)?;
        let record =
            serde_json::from_slice(&source.bytes).ok().filter(|record: &BackendRecord| record.version == VERSION);
        let record = record.ok_or_else(|| {
            let error = Diagnostic::error(Span::new(source.id, 0, 0), Code::FailedToReadBackendSettings)
                .detail(format!("`{BACKEND_FILE}` is damaged, or a newer version of Planpad wrote it."))
                .hint("Delete it, and run `init -backend-config=…` again.");
            crate::syntax::blame_encoding(error, &source)
        })?;
        Ok(Some(record).filter(|record| record.backend == backend))
    }

    /// The text of the file.
    pub fn write(&self) -> String {
        crate::serialize::indented(self).unwrap_or_default() + "\n"
    }
}

/// Reads the values of `-backend-config`, each a `NAME=VALUE` or the path of a file. A later one wins.
pub fn read_backend_settings(
    cx: &Context,
    backend: &str,
    flags: &[&str],
    diagnostics: &mut Vec<Diagnostic>,
) -> BackendSettings {
    let Some(known) = backends_in(cx.dialect).find(|known| known.0 == backend) else { return BackendSettings::new() };
    let names = arguments_in(known, cx.dialect);
    let mut given = Vec::new();
    for flag in flags.iter().filter(|flag| !flag.is_empty()) {
        match flag.split_once('=') {
            Some((name, text)) if names.contains(&name.trim()) => given.push((name.trim().to_owned(), text.to_owned())),
            Some((name, _)) => diagnostics.push(
                Diagnostic::error(None, Code::InvalidBackendConfigurationArgument)
                    .detail(format!("The `{backend}` backend has no argument called `{name}`."))
                    .suggest(name, None, names.iter().copied()),
            ),
            None => given.extend(from_file(cx, &clean_path(flag), &names, known.2, diagnostics)),
        }
    }
    given.into_iter().filter_map(|(name, text)| naming_text(backend, &name, &text).map(|text| (name, text))).collect()
}

fn from_file(
    cx: &Context,
    path: &str,
    names: &[&str],
    nested: Option<&str>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<(String, String)> {
    let Some(source) = cx.sources.find(path) else {
        let error = Diagnostic::error(None, Code::FailedToReadFile)
            .detail(format!("`-backend-config` takes `NAME=VALUE` or a file, and there is no file `{path}`."));
        diagnostics.push(error);
        return Vec::new();
    };
    let tree = files::parse(cx, &source, false);
    diagnostics.extend(tree.diagnostics);
    let nested = nested.map(|kind| (kind, &[][..]));
    let content = tree.body.content(Shape { attributes: names, required: &[], blocks: nested.as_slice() }, diagnostics);
    let inner = content.blocks.iter().flat_map(|block| block.body.just_attributes(&mut Vec::new()));
    let texts = content.attributes.iter().cloned().chain(inner).filter_map(|argument| {
        let value = convert(&eval::constant(cx, &argument.value, diagnostics), &Type::String).ok()?;
        Some((argument.name.name.to_string(), value.as_str()?.to_owned()))
    });
    texts.collect()
}
