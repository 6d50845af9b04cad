//! Reads provider folders from a disk, for native programs and tests. `scripts/providers.mjs` does so for the wasm.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value as Json, json};

use crate::Mocks;

/// A table's file up to this size is loaded at the start, as the builds do it.
const SHIPPED_BYTES: u64 = 16_000;

/// The providers in the folders of one directory. Each error names the faulty file.
pub struct Folders {
    manifests: Map<String, Json>,
    /// By the name that [`Mocks::take_missing`] gives.
    tables: BTreeMap<String, TableFiles>,
}

struct TableFiles {
    table: PathBuf,
    rules: Vec<PathBuf>,
}

/// The mocks of this repository, with the small tables loaded.
///
/// # Panics
///
/// If one of its folders is faulty.
pub fn repository() -> Mocks {
    Folders::of_repository().mocks().unwrap_or_else(|problem| panic!("{problem}"))
}

impl Folders {
    /// Those of `mock-providers/providers/`.
    ///
    /// # Panics
    ///
    /// If a manifest there cannot be read.
    pub fn of_repository() -> Folders {
        // A program reads the checkout that it lies in, even if that has moved since the build. Only one that was built
        // into a target directory elsewhere goes by where it was compiled.
        let program = std::env::current_exe().unwrap_or_default();
        let mut around = program.ancestors().map(|ancestor| ancestor.join("mock-providers/providers"));
        let compiled = || Path::new(env!("CARGO_MANIFEST_DIR")).join("providers");
        let directory = around.find(|directory| directory.is_dir()).unwrap_or_else(compiled);
        Folders::open(&directory).unwrap_or_else(|problem| panic!("{problem}"))
    }

    /// Reads the manifest of each folder in `directory`.
    pub fn open(directory: &Path) -> Result<Folders, String> {
        let mut folders = Folders { manifests: Map::new(), tables: BTreeMap::new() };
        for entry in std::fs::read_dir(directory).map_err(blaming(directory))? {
            let entry = entry.map_err(blaming(directory))?;
            let folder = entry.path();
            if !folder.is_dir() {
                continue;
            }
            let path = folder.join("manifest.json");
            let manifest: Json = serde_json::from_str(&read(&path)?).map_err(blaming(&path))?;
            for release in manifest["versions"].as_array().into_iter().flatten() {
                let table = release["table"].as_str().unwrap_or_default();
                let rules = release["rules"].as_array().into_iter().flatten().filter_map(Json::as_str);
                let files =
                    TableFiles { table: folder.join(table), rules: rules.map(|file| folder.join(file)).collect() };
                folders.tables.insert(table.trim_end_matches(".json").to_owned(), files);
            }
            folders.manifests.insert(entry.file_name().to_string_lossy().into_owned(), manifest);
        }
        Ok(folders)
    }

    /// These providers, with the small tables loaded.
    pub fn mocks(&self) -> Result<Mocks, String> {
        let mocks = Mocks::new(&json!({ "manifests": self.manifests }).to_string())?;
        for (name, files) in &self.tables {
            if files.table.metadata().map_err(blaming(&files.table))?.len() <= SHIPPED_BYTES {
                self.load(&mocks, name)?;
            }
        }
        Ok(mocks)
    }

    /// The names of all their tables, sorted.
    pub fn table_names(&self) -> impl Iterator<Item = &str> {
        self.tables.keys().map(String::as_str)
    }

    /// Gives `mocks` the table of this name.
    pub fn load(&self, mocks: &Mocks, name: &str) -> Result<(), String> {
        mocks.load(name, &self.packed(name)?).map_err(|problem| format!("{name}.json: {problem}"))
    }

    /// A table with its rules as a last line, which is how it is shipped.
    pub fn packed(&self, name: &str) -> Result<String, String> {
        let files = self.tables.get(name).ok_or_else(|| format!("no manifest names the table `{name}`"))?;
        let rules = files.rules.iter().map(|path| read(path)).collect::<Result<Vec<_>, _>>()?.join("\n");
        let table = read(&files.table)?;
        let lines = table.trim_end().strip_suffix('}').ok_or("it is cut short").map_err(blaming(&files.table))?;
        Ok(format!("{},\n\"rules\":{}\n}}\n", lines.trim_end(), json!(rules)))
    }
}

fn read(path: &Path) -> Result<String, String> {
    std::fs::read_to_string(path).map_err(blaming(path))
}

fn blaming<Fault: std::fmt::Display>(path: &Path) -> impl Fn(Fault) -> String {
    move |fault| format!("{}: {fault}", path.display())
}
