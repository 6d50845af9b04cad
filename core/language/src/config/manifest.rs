//! `.terraform/modules/modules.json`, in which `init` records where it put each remote module.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::Requirement;
use super::module_source::{self, ModuleSource};
use crate::address::{ModulePath, ProviderSource};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Sources, Span, clean_path};

const PATH: &str = ".terraform/modules/modules.json";
/// Where Planpad's `init` records the version and the hash of what it downloaded. `wasm/js/download/pins.ts` reads it.
pub const PINS_FILE: &str = ".planpad/modules.json";

/// By the names of the calls that lead to the module, with dots between them.
#[derive(Default)]
pub struct Manifest(FxHashMap<String, Record>);

struct Record {
    source: String,
    version: Option<String>,
    folder: Rc<str>,
}

impl Manifest {
    /// Reads the workspace's manifest. Empty if it has none, or a damaged one, which is reported.
    pub fn read(sources: &Sources, diagnostics: &mut Vec<Diagnostic>) -> Manifest {
        let Some(source) = sources.find(PATH).filter(|source| !source.bytes.is_empty()) else {
            return Manifest::default();
        };
        if let Err(refusal) = crate::state::check_size(&source) {
            diagnostics.push(refusal);
            return Manifest::default();
        }
        let start = Span::new(source.id, 0, 0);
        let json = serde_json::from_slice::<Json>(&source.bytes).unwrap_or_else(|problem| {
            let error = Diagnostic::error(start, Code::FailedToReadModulesManifestFile)
                .detail(format!("`{PATH}` is not valid JSON: {problem}."))
                .hint("Copy it again from a folder where `tofu init` has run, or delete it.");
            diagnostics.push(crate::syntax::blame_encoding(error, &source));
            Json::Null
        });
        let record = |entry: &Json| {
            // Terraform's own registry serves the same modules under the same names.
            let source = entry["Source"].as_str()?.replacen("registry.terraform.io", ProviderSource::DEFAULT_HOST, 1);
            let Ok(ModuleSource::Remote(source)) = module_source::parse(&source, false, start) else { return None };
            let version = entry["Version"].as_str().filter(|version| !version.is_empty()).map(str::to_owned);
            let folder = clean_path(&entry["Dir"].as_str()?.replace('\\', "/")).into();
            Some((entry["Key"].as_str()?.to_owned(), Record { source, version, folder }))
        };
        Manifest(json["Modules"].as_array().into_iter().flatten().filter_map(record).collect())
    }

    /// The folder that holds the module called at `path`, or `None` if it was never installed.
    ///
    /// A copy of another source or version is an error, as in OpenTofu. `span` is that of the call's `source`.
    pub fn find(
        &self,
        path: &ModulePath,
        source: &str,
        version: Option<&Requirement>,
        span: Span,
    ) -> Result<Option<Rc<str>>, Diagnostic> {
        const REINSTALL: &str = "Run `init` to download the one that is asked for now.";
        let Some(record) = self.0.get(&path.0.join(".")) else { return Ok(None) };
        if record.source != source.replacen("registry.terraform.io", ProviderSource::DEFAULT_HOST, 1) {
            return Err(Diagnostic::error(span, Code::ModuleSourceHasChanged)
                .detail(format!("The installed copy of this module came from another source, `{}`.", record.source))
                .hint(REINSTALL));
        }
        let unmet = version.filter(|required| record.version.as_ref().is_none_or(|found| !required.allows(found)));
        if let Some(required) = unmet {
            let found =
                record.version.as_ref().map_or("has no version".to_owned(), |found| format!("is version {found}"));
            return Err(Diagnostic::error(span, Code::ModuleVersionRequirementsHaveChanged)
                .detail(format!("The installed copy of this module {found}, so it does not meet `{}`.", required.text))
                .label(required.span, "the version is asked for here")
                .hint(REINSTALL));
        }
        Ok(Some(record.folder.clone()))
    }
}
