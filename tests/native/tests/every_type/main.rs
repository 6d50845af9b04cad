//! Every resource type of every table settles: after an apply, a plan finds no drift and nothing to do.
#![expect(clippy::unwrap_used, reason = "a test stops at what it does not expect")]

mod data;
mod minimal;

use std::rc::Rc;

use planpad_core::address::Mode;
use planpad_core::provider::Registry;
use planpad_core::source::Files;
use planpad_core::workspace::{Request, Response, Workspace};
use planpad_mock_providers::folders::{Folders, repository};
use planpad_mock_providers::table::Table;
use serde_json::{Map, Value as Json, json};

/// Tables that have a test of their own, so that they run side by side.
const LARGEST: [&str; 3] = ["aws", "azurerm", "google"];
/// Types in one configuration.
const BATCH: usize = 40;

#[test]
fn every_aws_type_settles() {
    cloud_settles("aws");
}

#[test]
fn every_azurerm_type_settles() {
    cloud_settles("azurerm");
}

#[test]
fn every_google_type_settles() {
    cloud_settles("google");
}

#[test]
fn every_other_cloud_type_settles() {
    Folders::of_repository().table_names().filter(|name| !LARGEST.contains(name)).for_each(cloud_settles);
}

#[test]
fn every_utility_type_settles() {
    let (mocks, text) = (Rc::new(repository()), include_str!("utilities.tf"));
    let loaded = mocks.sources().into_iter().filter_map(|(source, _)| mocks.find(&source));
    for provider in loaded.filter(|provider| !provider.is_remote()) {
        for type_name in provider.type_names(Mode::Managed) {
            assert!(text.contains(&format!("resource \"{type_name}\"")), "utilities.tf has no {type_name}");
        }
    }
    assert_eq!(
        faults(&mut Workspace::new(mocks), &[("main.tf", text.to_owned()), ("templates/a", "${1}".to_owned())]),
        [""; 0]
    );
}

/// Each type is created once, and imported once from an object that holds no more than its block does.
fn cloud_settles(table_name: &str) {
    let (mocks, text) = (Rc::new(repository()), Folders::of_repository().packed(table_name).unwrap());
    mocks.load(table_name, &without_measured_checks(&text)).unwrap();
    let table = Table::open(text.into()).unwrap();
    let name = table.name();
    let (source, _) = mocks.sources().into_iter().find(|(source, _)| &*source.name == name).unwrap();
    let provider = mocks.find_version(&source, table.version()).unwrap();
    if !provider.is_remote() {
        return;
    }
    let required =
        json!({ "required_providers": { name: { "source": source.to_string(), "version": table.version() } } });
    let mut workspace = Workspace::new(mocks);

    let mut found = Vec::new();
    // An older major version shares most of its types with the newest, so a sample of it will do.
    let step = if table_name == name { 1 } else { 10 };
    for batch in table.type_names(Mode::Managed).chunks(BATCH).step_by(step) {
        let (mut resources, mut objects, mut imports) = (Map::new(), Map::new(), Vec::new());
        for &type_name in batch {
            let entry = table.entry(Mode::Managed, type_name).unwrap().unwrap();
            let body = minimal::body(&*provider, Mode::Managed, type_name, &entry);
            resources.insert(type_name.to_owned(), json!({ "main": body }));
            objects.insert(type_name.to_owned(), json!({ "example": body }));
            imports.push(json!({ "to": format!("{type_name}.main"), "id": "example" }));
        }
        let settings = if name == "azurerm" { json!({ "features": {} }) } else { json!({}) };
        let mut main = json!({ "terraform": required, "provider": { name: settings }, "resource": resources });
        found.extend(faults(&mut workspace, &[("main.tf.json", main.to_string())]));
        main["import"] = json!(imports);
        let files = [("main.tf.json", main), (".planpad/cloud.json", json!({ "version": 1, "objects": objects }))];
        found.extend(faults(&mut workspace, &files.map(|(path, json)| (path, json.to_string()))));
    }
    assert!(found.is_empty(), "{} faults:\n{}", found.len(), found.join("\n"));
}

/// For some arguments no valid value is known, and the blocks here are only meant to reach the plan and the apply.
/// So the errors of the plan step are left out too, which `provider_plans` tests.
fn without_measured_checks(packed: &str) -> String {
    let (table, rest) = packed.split_once("\n\"rules\":").unwrap();
    let (line, later) = rest.split_once('\n').unwrap();
    let rules: String = serde_json::from_str(line.trim_end_matches(',')).unwrap();
    let comma = if line.ends_with(',') { "," } else { "" };
    let kept: Vec<&str> =
        rules.lines().filter(|line| !line.starts_with("  entry: ") && !line.contains(" refuse: ")).collect();
    format!("{table}\n\"rules\":{}{comma}\n{later}", json!(kept.join("\n")))
}

/// What goes wrong in an apply of `files`, and what a plan then still finds.
fn faults(workspace: &mut Workspace, files: &[(&str, String)]) -> Vec<String> {
    let mut files: Files = files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().into())).collect();
    let mut run = |command: &str, files: &Files| {
        workspace.run(Request { files: files.clone(), args: vec![command.to_owned()], ..Request::default() })
    };
    let applied = run("apply", &files);
    if !applied.ok {
        return errors(&applied);
    }
    let mut found =
        Vec::from_iter(applied.text.lines().filter(|line| line.ends_with("be replaced")).map(str::to_owned));
    for (path, bytes) in &applied.wrote {
        files.insert(path.clone(), bytes.clone().unwrap());
    }
    let planned = run("plan", &files);
    let Some(plan) = planned.plan.as_ref().filter(|_| planned.ok) else { return errors(&planned) };
    let plan: Json = serde_json::from_str(&plan.json()).unwrap();
    assert!(plan["resource_changes"].as_array().is_some_and(|changes| !changes.is_empty()));
    for section in ["resource_drift", "resource_changes"] {
        for entry in plan[section].as_array().into_iter().flatten() {
            let change = &entry["change"];
            if change["actions"] != json!(["no-op"]) {
                let before = change["before"].as_object().into_iter().flatten();
                let changed: Vec<_> =
                    before.filter(|(name, old)| change["after"][name] != **old).map(|(name, _)| name).collect();
                found.push(format!("{section}: {} {} {changed:?}", entry["address"], change["actions"]));
            }
        }
    }
    found
}

fn errors(response: &Response) -> Vec<String> {
    let errors = response.diagnostics.iter().filter(|diagnostic| diagnostic.severity == "error");
    let described: Vec<_> =
        errors.map(|error| format!("{:?} {}: {}", error.address, error.summary, error.detail)).collect();
    assert!(!described.is_empty());
    described
}
