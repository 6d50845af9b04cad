//! Keeps the modules in layers, as `docs/architecture.md` lists them.

use std::path::Path;

/// A module may use those in earlier rows and in its own.
const ROWS: [&str; 11] = [
    "ids limits source number",
    "diagnostic value cause",
    "syntax address schema functions",
    "provider state cloud",
    "eval",
    "config",
    "graph moves",
    "walk",
    "plan render apply",
    "commands testing view explain inspect assist traps upgrade share scenario snippets",
    "workspace",
];

fn row(module: &str) -> Option<usize> {
    ROWS.iter().position(|row| row.split(' ').any(|name| name == module))
}

#[expect(clippy::disallowed_methods, clippy::unwrap_used, reason = "this test reads the crate's own source")]
fn violations(path: &Path, module: &str, found: &mut Vec<String>) {
    if path.is_dir() {
        return std::fs::read_dir(path).unwrap().for_each(|entry| violations(&entry.unwrap().path(), module, found));
    }
    let text = std::fs::read_to_string(path).unwrap();
    let code = text.split("#[cfg(test)]").next().unwrap().lines().filter(|line| !line.trim_start().starts_with("//"));
    for used in code.flat_map(|line| line.split("crate::").skip(1)) {
        let name: String = used.chars().take_while(char::is_ascii_lowercase).collect();
        if row(&name) > row(module) {
            found.push(format!("{} uses {name}", path.display()));
        }
    }
}

/// The compiler keeps the crates in order. This does the same inside each.
#[test]
fn no_module_uses_a_later_row() {
    let crates = [
        ("language/src", include_str!("../language/src/lib.rs")),
        ("planner/src", include_str!("../planner/src/lib.rs")),
        ("src", include_str!("../src/lib.rs")),
    ];
    let mut found = Vec::new();
    for (folder, root) in crates {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        for module in root.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';')) {
            assert!(row(module).is_some(), "{module} is in no row");
            let folder = source.join(module);
            violations(&if folder.is_dir() { folder } else { source.join(format!("{module}.rs")) }, module, &mut found);
        }
    }
    assert_eq!(found, Vec::<String>::new());
}
