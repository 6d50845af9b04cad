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

/// The key of a record that serves every call of its source. An embed's `modules` attribute writes such records.
const ANY_CALL: &str = "*";

/// By the names of the calls that lead to the module, with dots between them, or by `*` and the source.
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
                .hint("Copy it again from a folder where `init` has run, or delete it.");
            diagnostics.push(crate::syntax::blame_encoding(error, &source));
            Json::Null
        });
        let record = |entry: &Json| {
            // Terraform's own registry serves the same modules under the same names.
            let source = entry["Source"].as_str()?.replacen("registry.terraform.io", ProviderSource::DEFAULT_HOST, 1);
            let Ok(ModuleSource::Remote(source)) = module_source::parse(&source, false, start) else { return None };
            let version = entry["Version"].as_str().filter(|version| !version.is_empty()).map(str::to_owned);
            let folder = clean_path(&entry["Dir"].as_str()?.replace('\\', "/")).into();
            let key = entry["Key"].as_str()?;
            let key = if key == ANY_CALL { format!("{ANY_CALL}{source}") } else { key.to_owned() };
            Some((key, Record { source, version, folder }))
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
        let source = source.replacen("registry.terraform.io", ProviderSource::DEFAULT_HOST, 1);
        let Some(record) = self.0.get(&path.0.join(".")) else { return Ok(self.for_any_call(&source, version)) };
        if record.source != source {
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

    /// The version that is installed for the call at `path`, if that is a registry's module.
    pub fn version_at(&self, path: &ModulePath) -> Option<&str> {
        self.0.get(&path.0.join("."))?.version.as_deref()
    }

    /// A record with no version meets any constraint. `//FOLDER` after a package's address is a folder inside it.
    fn for_any_call(&self, source: &str, version: Option<&Requirement>) -> Option<Rc<str>> {
        let with_inner = source.rsplit_once("//").into_iter();
        std::iter::once((source, ".")).chain(with_inner).find_map(|(package, inner)| {
            let record = self.0.get(&format!("{ANY_CALL}{package}"))?;
            let is_allowed = version.zip(record.version.as_ref()).is_none_or(|(wanted, found)| wanted.allows(found));
            is_allowed.then(|| clean_path(&format!("{}/{inner}", record.folder)).into())
        })
    }
}
