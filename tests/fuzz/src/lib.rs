//! What each fuzz target does with its bytes. `docs/internals/testing.md` says how to run them.
//!
//! A target fails by a panic, a hang or too much memory, or where a diagnostic points outside its file.

use std::rc::Rc;

use planpad_core::source::{Files, Sources};
use planpad_core::syntax;
use planpad_core::workspace::{Query, Request, Workspace};
use planpad_mock_providers::Mocks;

/// Reads the bytes as a configuration file in both syntaxes, and as a lone expression.
pub fn scanner(bytes: &[u8]) {
    let source = Sources::new(&Files::new()).add("main.tf", bytes.into());
    let found = [syntax::parse_file(&source).1, syntax::parse_json(&source).1, syntax::parse_expression(&source).1];
    for span in found.iter().flatten().filter_map(|diagnostic| diagnostic.span) {
        assert!(span.start <= span.end && span.end as usize <= bytes.len(), "{span:?} is outside the file");
    }
    let _ = syntax::format(&source);
}

/// Renders the bytes as a template file.
pub fn template(bytes: &[u8]) {
    let call = r#"templatefile("t", { a = "x", n = 2, l = ["a", "b"], m = { k = 1 }, s = sensitive("s") })"#;
    run(&[("t", bytes)], &["console", call]);
}

/// Gives the bytes to each function that has a little language of its own.
pub fn format(bytes: &[u8]) {
    let calls = [
        r#"format(t, "a", -1.5, 12, true, [1], null)"#,
        "format(t, 1234567.125)",
        r#"formatlist(t, ["a", "b"], 1)"#,
        r#"formatdate(t, "2026-01-01T00:00:00Z")"#,
        r#"timeadd("2026-01-01T00:00:00Z", t)"#,
        r#"timecmp(t, "2026-01-01T00:00:00Z")"#,
        r#"regexall(t, "abc é 123")"#,
        r#"replace("abc", "/(b)/", t)"#,
        "cidrsubnet(t, 1, 1)",
        r#"fileset(".", t)"#,
        "yamlencode(yamldecode(t))",
        "jsonencode(jsondecode(t))",
        "csvdecode(t)",
    ];
    let tried = calls.map(|call| format!("can({call})")).join(", ");
    run(&[("t", bytes)], &["console", &format!(r#"[for t in [file("t")] : [{tried}]]"#)]);
}

/// Plans and applies with the bytes as the state, and again as the pretend cloud.
pub fn state(bytes: &[u8]) {
    let main = b"resource \"terraform_data\" \"a\" {\n  count = 1\n}\nresource \"null_resource\" \"a\" {}\n";
    for path in ["terraform.tfstate", ".planpad/cloud.json"] {
        run(&[("main.tf", main), (path, bytes)], &["apply"]);
    }
    run(&[("terraform.tfstate", bytes)], &["show", "-json"]);
}

/// Plans and applies the bytes as a configuration.
pub fn plan(bytes: &[u8]) {
    run(&[("main.tf", bytes)], &["apply"]);
}

/// Plans with the bytes as the lock file, as the manifest of installed modules, and as the stand-ins.
pub fn records(bytes: &[u8]) {
    let main = br#"resource "random_pet" "a" {
  prefix = var.name
}
module "m" {
  source  = "a/b/c"
  version = "~> 1.0"
}
"#;
    for path in [".terraform.lock.hcl", ".terraform/modules/modules.json", ".planpad/stand-ins.hcl"] {
        run(&[("main.tf", main), (".terraform/modules/m/main.tf", b""), (path, bytes)], &["plan"]);
    }
}

/// Reads the bytes as what `show -json` prints for a plan.
pub fn real_plan(bytes: &[u8]) {
    let text = serde_json::value::to_raw_value(&String::from_utf8_lossy(bytes));
    let answer = text.and_then(|text| workspace().ask(Query::ReadRealPlan(text)));
    assert!(answer.is_ok(), "neither a plan nor a refusal");
}

fn workspace() -> Workspace {
    thread_local!(static MOCKS: Rc<Mocks> = Rc::new(planpad_mock_providers::folders::repository()));
    Workspace::new(MOCKS.with(Rc::clone))
}

fn run(files: &[(&str, &[u8])], args: &[&str]) {
    let files: Files = files.iter().map(|&(path, bytes)| (path.to_owned(), bytes.into())).collect();
    let args = args.iter().map(|&word| word.to_owned()).collect();
    let request = Request { files: files.clone(), args, ..Request::default() };
    let response = workspace().run(request);
    assert!(response.ok || !response.diagnostics.is_empty(), "a failure has no diagnostic");
    for range in response.diagnostics.iter().filter_map(|diagnostic| diagnostic.range.as_ref()) {
        let is_inside = files.get(&*range.filename).is_none_or(|file| range.end.byte as usize <= file.len());
        assert!(is_inside, "a diagnostic points past the end of {}", range.filename);
    }
}
