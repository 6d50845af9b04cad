//! Keeps the modules in the order of `docs/internals/architecture.md`, so that no two of them need each other.

#![expect(clippy::disallowed_methods, reason = "this test reads the engine's own source")]

use std::path::{Path, PathBuf};

/// A folder, the path that names it in its crate, and its modules. A module may use only those before it.
struct Layers {
    folder: &'static str,
    path: &'static str,
    order: &'static str,
}

/// The compiler keeps the crates in order. These do the same inside them.
const LAYERS: [Layers; 4] = [
    Layers {
        folder: "language/src",
        path: "crate::",
        order: "ids order names serialize limits dialect source number charset diagnostic value cause syntax address schema functions provider state \
                cloud eval config",
    },
    Layers { folder: "planner/src", path: "crate::", order: "graph moves program uses walk plan render apply" },
    Layers {
        folder: "src",
        path: "crate::",
        order: "snippets scenario analysis view explain inspect assist traps upgrade testing commands share workspace",
    },
    Layers {
        folder: "src/assist",
        path: "crate::assist::",
        order: "language library typed things project place symbol enclosing members scope mention docs signature \
                references rename complete",
    },
];

#[test]
fn a_module_uses_only_earlier_ones() {
    let violations: Vec<String> = LAYERS.iter().flat_map(Layers::violations).collect();
    assert_eq!(violations, Vec::<String>::new());
}

#[test]
fn a_use_is_found_however_it_is_written() {
    let code = "use crate::a::{b, c};\nuse crate::{d::{e, f}, g};\nfn h() { crate::i::j() } // crate::k";
    assert_eq!(modules_after("crate::", code), ["a", "d", "g", "i"]);
}

impl Layers {
    fn violations(&self) -> Vec<String> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(self.folder);
        let position = |module: &str| self.order.split(' ').position(|listed| listed == module);
        let mut violations = Vec::new();
        for file in rust_files(&folder) {
            let relative = file.strip_prefix(&folder).expect("the file is in the folder").with_extension("");
            let mut nesting: Vec<_> = relative.iter().map(|name| name.to_string_lossy()).collect();
            nesting.retain(|name| name != "mod" && name != "lib");
            // The folder's own root may use all of its modules.
            let Some(module) = nesting.first() else { continue };
            if position(module).is_none() {
                violations.push(format!("{}/{module} has no place in the order", self.folder));
                continue;
            }
            let text = std::fs::read_to_string(&file).expect("the source can be read");
            // A unit test may use whatever makes its input.
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
            let upwards = "super::".repeat(nesting.len());
            let used = [self.path, &upwards].into_iter().flat_map(|path| modules_after(path, code));
            let later = used.filter(|used| position(used) > position(module));
            violations.extend(later.map(|used| format!("{} uses {used}", file.display())));
        }
        violations
    }
}

/// The name that follows each `path` in the code, or each of the names in the braces that follow it.
fn modules_after(path: &str, code: &str) -> Vec<String> {
    let lines: Vec<&str> = code.lines().map(|line| line.split("//").next().unwrap_or_default()).collect();
    let first_name = |text: &str| {
        text.trim_start().chars().take_while(|character| character.is_alphanumeric() || *character == '_').collect()
    };
    let mut names = Vec::new();
    for rest in lines.join("\n").split(path).skip(1) {
        if !rest.starts_with('{') {
            names.push(first_name(rest));
            continue;
        }
        let mut depth = 0;
        for (at, character) in rest.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (0, _) => break,
                (1, '{' | ',') => names.push(first_name(&rest[at + 1..])),
                _ => {}
            }
        }
    }
    names
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).expect("the folder can be listed") {
        let path = entry.expect("the entry can be read").path();
        if path.is_dir() {
            files.extend(rust_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}
