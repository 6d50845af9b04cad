//! What the engine tells the minimiser, `replay.sh` and the scan for credentials, and the snippets that it writes.

mod cuts;
mod replay;
mod snippets;

use planpad_core::scenario::FileVersion;
use planpad_core::scenario::defaults::defaults;

fn file(path: &str, text: &str) -> FileVersion {
    FileVersion { path: path.into(), text: text.into() }
}

#[test]
fn a_default_belongs_to_its_variable_however_it_is_written() {
    let cases = [
        ("a.tf", "variable \"token\" {\n  default = \"abc\"\n}", 2),
        ("a.tf", "variable token { default = \"abc\" }", 1),
        ("a.tf", "variable \"token\" {\nvalidation {\n}\ndefault = \"abc\"\n}", 4),
        ("a.tf", "variable \"token\" {\n  type = list(\n  default = \"abc\"\n}\nlocals {", 3),
        ("a.tf.json", "{\"variable\": {\"token\":\n{\"default\": \"abc\"}}}", 2),
    ];
    for (path, text, line) in cases {
        let found = defaults(&file(path, text));
        let found: Vec<_> = found.iter().map(|default| (&*default.name, &*default.value, default.line)).collect();
        assert_eq!(found, [("token", "abc", line)], "{text}");
    }
    assert_eq!(defaults(&file("a.tf", "variable \"token\" {}\nlocals { default = \"abc\" }")), []);
}
