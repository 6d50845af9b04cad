//! Reads provider folders from a disk, for native programs and tests. `scripts/providers.mjs` does so for the wasm.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value as Json, json};

use crate::Mocks;

/// The providers in the folders of one directory. Each error names the faulty file.
pub struct Folders {
    manifests: Map<String, Json>,
    /// By the name that [`Mocks::take_missing`] gives.
    tables: BTreeMap<String, TableFiles>,
}

struct TableFiles {
    /// A whole table, and then the patches that lead from it to this one.
    table: Vec<PathBuf>,
    rules: Vec<PathBuf>,
    /// It is loaded at the start, as the builds do it for a provider with no cloud.
    is_shipped: bool,
}

/// The mocks of this repository, with the utility providers' tables loaded.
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
            let mut chain = Vec::new();
            for release in manifest["versions"].as_array().into_iter().flatten() {
                let table = release["table"].as_str().unwrap_or_default();
                if release["isPatch"] != true {
                    chain.clear();
                }
                chain.push(folder.join(table));
                let listed = [&manifest["rules"], &release["rules"]].into_iter().filter_map(Json::as_array).flatten();
                let rules = listed.filter_map(Json::as_str).map(|file| folder.join(file)).collect();
                let files = TableFiles { table: chain.clone(), rules, is_shipped: manifest["objects"] == "local" };
                folders.tables.insert(table.trim_end_matches(".json").to_owned(), files);
            }
            folders.manifests.insert(entry.file_name().to_string_lossy().into_owned(), manifest);
        }
        Ok(folders)
    }

    /// These providers, with the utility providers' tables loaded.
    pub fn mocks(&self) -> Result<Mocks, String> {
        let mocks = Mocks::new(&json!({ "manifests": self.manifests }).to_string())?;
        for (name, files) in &self.tables {
            if files.is_shipped {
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

    /// A table with its rules as one more line, which is how it is shipped.
    pub fn packed(&self, name: &str) -> Result<String, String> {
        let files = self.tables.get(name).ok_or_else(|| format!("no manifest names the table `{name}`"))?;
        let rules = files.rules.iter().map(|path| read(path)).collect::<Result<Vec<_>, _>>()?.join("\n");
        let mut lines: BTreeMap<String, String> = BTreeMap::new();
        for path in &files.table {
            add_lines(&mut lines, &read(path)?).map_err(blaming(path))?;
        }
        lines.insert("rules".to_owned(), json!(rules).to_string());
        let lines: Vec<String> = lines.iter().map(|(key, value)| format!("\"{key}\":{value}")).collect();
        Ok(format!("{{\n{}\n}}\n", lines.join(",\n")))
    }
}

/// Applies a table's file to `lines` as a JSON merge patch. Only the lines that both have are parsed.
fn add_lines(lines: &mut BTreeMap<String, String>, text: &str) -> Result<(), String> {
    if !text.trim_end().ends_with("\n}") {
        return Err("it is cut short".to_owned());
    }
    let parse = |text: &str| serde_json::from_str::<Json>(text).map_err(|problem| problem.to_string());
    for (key, value) in text.lines().filter_map(|line| line.trim_end_matches(',').strip_prefix('"')?.split_once("\":"))
    {
        let merged = match lines.remove(key) {
            _ if value == "null" => continue,
            Some(base) => patched(parse(&base)?, parse(value)?).to_string(),
            None => value.to_owned(),
        };
        lines.insert(key.to_owned(), merged);
    }
    Ok(())
}

fn patched(base: Json, patch: Json) -> Json {
    match (base, patch) {
        (Json::Object(mut members), Json::Object(changes)) => {
            for (key, change) in changes {
                let before = members.remove(&key).unwrap_or_default();
                members.extend((!change.is_null()).then(|| (key, patched(before, change))));
            }
            Json::Object(members)
        }
        (_, patch) => patch,
    }
}

fn read(path: &Path) -> Result<String, String> {
    std::fs::read_to_string(path).map_err(blaming(path))
}

fn blaming<Fault: std::fmt::Display>(path: &Path) -> impl Fn(Fault) -> String {
    move |fault| format!("{}: {fault}", path.display())
}
