//! Reading a real plan. `real-plans/` has plans as OpenTofu 1.11.5 and Terraform 1.15.5 printed them.

use planpad_core::dialect::Dialect;
use serde_json::{Value, json};

use crate::support::{Folder, ask, items, parse, text};

const JSON: &str = include_str!("real-plans/opentofu.json");
const TEXT: &str = include_str!("real-plans/opentofu.txt");

fn read(plan: &Value) -> Value {
    ask("plan.read", json!(plan.to_string()))
}

fn words(line: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn lines_of(entry: &Value) -> Vec<String> {
    let line = |line: &Value| {
        let parts: String = items(&line["parts"]).iter().map(|part| text(&part[1])).collect();
        words(&format!("{} {parts}", text(&line["symbol"])))
    };
    items(&entry["lines"]).iter().map(line).filter(|line| !line.is_empty()).collect()
}

/// A plan with one change, to a type that Planpad has no schema for.
fn plan_of(change: Value) -> Value {
    let resource = json!({ "address": "acme_box.a", "provider_name": "example.com/acme/acme", "change": change });
    json!({ "format_version": "1.2", "resource_changes": [resource] })
}

#[test]
fn every_diff_is_the_one_that_the_real_tool_printed() {
    let plan = &ask("plan.read", json!(JSON))["plan"];
    let is_heading = |line: &str| line.starts_with("  # ") || line.contains(" resource \"") || line == "    }";
    let is_summary = |line: &str| line.starts_with("Plan:") || line.starts_with("Changes to");
    let printed = TEXT.lines().filter(|line| !line.is_empty() && !is_heading(line) && !is_summary(line));
    let drawn: Vec<String> = items(&plan["entries"]).iter().flat_map(lines_of).collect();
    assert_eq!(drawn, printed.map(words).collect::<Vec<_>>());
    assert_eq!(plan["totals"], json!({ "import": 1, "add": 5, "change": 1, "destroy": 4, "forget": 0, "invoke": 0 }));

    let entry = |address: &str| items(&plan["entries"]).iter().find(|entry| entry["address"] == address).unwrap();
    assert_eq!(entry("terraform_data.gone[1]")["notes"], json!(["because index [1] is out of range for count"]));
    assert_eq!(entry("terraform_data.new")["headline"], "has moved from terraform_data.old");
    assert_eq!(entry("module.pets[\"a.b\"].random_pet.p")["module"], "module.pets");
}

#[test]
fn no_sensitive_value_is_in_the_answer() {
    let password = text(&parse(JSON)["output_changes"]["pw"]["before"]).to_owned();
    let quoted = json!(password).to_string();
    assert!(!ask("plan.read", json!(JSON)).to_string().contains(quoted.trim_matches('"')));

    // On one side only, inside a list, and under a mask that does not fit its value.
    let answer = read(&plan_of(json!({
        "actions": ["update"],
        "before": { "a": "secret-1", "b": [{ "c": "secret-2" }], "d": "secret-3" },
        "after": { "a": "secret-4", "b": [{ "c": "secret-5" }], "d": "secret-6" },
        "before_sensitive": { "b": [{ "c": true }], "d": { "e": true } },
        "after_sensitive": { "a": true, "b": [{ "c": true }], "d": [true] },
    })));
    assert!(answer.to_string().contains("(sensitive value)") && !answer.to_string().contains("secret-"), "{answer}");
}

#[test]
fn a_type_without_a_schema_shows_its_values_and_what_forces_replacement() {
    let answer = read(&plan_of(json!({
        "actions": ["delete", "create"],
        "before": { "id": "1", "disk": [{ "size": 1 }], "tags": { "a": "b" } },
        "after": { "disk": [{ "size": 2 }], "tags": { "a": "c" } },
        "after_unknown": { "id": true },
        "before_sensitive": {},
        "after_sensitive": {},
        "replace_paths": [["disk", 0, "size"]],
    })));
    let entry = &answer["plan"]["entries"][0];
    assert_eq!(entry["forcing"], json!(["disk"]));
    for line in
        ["~ size = 1 -> 2 # forces replacement", "~ id = \"1\" -> (known after apply)", "~ \"a\" = \"b\" -> \"c\""]
    {
        assert!(lines_of(entry).iter().any(|drawn| drawn == line), "{line} in {:?}", lines_of(entry));
    }
}

#[test]
fn what_another_version_of_a_provider_added_is_shown() {
    let mut plan = parse(JSON);
    let changes = plan["resource_changes"].as_array_mut().unwrap();
    let pet = changes.iter_mut().find(|change| change["type"] == "random_pet").unwrap();
    pet["change"]["after"]["colour"] = json!("teal");
    pet["change"]["after"]["length"] = json!(["long"]);
    let answer = read(&plan).to_string();
    assert!(answer.contains("teal") && answer.contains("long"), "{answer}");
}

#[test]
fn what_cannot_be_drawn_is_named() {
    let mut plan = plan_of(json!({ "actions": ["teleport"], "after_sensitive": {} }));
    plan["errored"] = json!(true);
    plan["deferred_changes"] = json!([{}]);
    assert_eq!(items(&read(&plan)["plan"]["gaps"]).len(), 3);
}

#[test]
fn other_text_is_refused() {
    let without_marks = plan_of(json!({ "actions": ["create"], "after": { "password": "secret" } }));
    let state = json!({ "format_version": "1.0", "values": {} });
    let later = json!({ "format_version": "2.0", "resource_changes": [] });
    let texts = [without_marks, state, later, json!([1])].map(|json| json.to_string());
    for other in texts.into_iter().chain([JSON[..900].to_owned(), "[".repeat(100_000)]) {
        assert!(ask("plan.read", json!(other))["refusal"].is_string());
    }
}

#[test]
fn the_actions_of_a_terraform_plan_are_entries_in_the_order_in_which_they_run() {
    let plan = &ask("plan.read", json!(include_str!("real-plans/terraform-actions.json")))["plan"];
    let actions: Vec<_> = items(&plan["entries"]).iter().filter(|entry| entry["kind"] == "action").collect();
    let addresses: Vec<_> = actions.iter().map(|entry| text(&entry["address"])).collect();
    assert_eq!(
        addresses,
        [
            "action.local_command.n[0] (before_create of terraform_data.b)",
            "action.local_command.n[1] (before_create of terraform_data.b)",
            "action.local_command.n[0] (after_create of terraform_data.b)",
            "action.local_command.n[1] (after_create of terraform_data.b)",
        ]
    );
    let printed = ["arguments = [", "(known after apply),", "\"x\",", "(sensitive value),", "]", "command = \"echo\""];
    assert_eq!(lines_of(actions[0]), printed);
    assert_eq!((&plan["totals"]["invoke"], &plan["gaps"]), (&json!(4), &json!([])));
}

#[test]
fn a_terraform_plan_describes_its_configuration_as_terraform_does() {
    let folder = Folder::main(include_str!("real-plans/described/main.tf"))
        .with("m/main.tf", include_str!("real-plans/described/m/main.tf"))
        .with("terraform.tfvars", "r = {}\ne = \"given\"");
    let plan = &Folder { dialect: Dialect::Terraform, ..folder }.run(&["plan"])["plan"];
    let described = json!({ "variables": plan["variables"], "configuration": plan["configuration"] });
    assert_eq!(described, parse(include_str!("real-plans/described/terraform.json")));
}
