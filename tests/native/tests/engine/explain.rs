//! The `why` command, the stages of a plan, differences that a diff does not show, and the block at the cursor.

use serde_json::{Value, json};

use crate::support::story::{self, or_nothing};
use crate::support::{Folder, ask, call, items, parse, text, with_large_stack};

const PET: &str = "resource \"random_pet\" \"a\" {}\n";

#[test]
fn wording_and_ranges() {
    story::check("why.txt", probe);
}

#[test]
fn actions() {
    story::check("actions.txt", probe);
}

#[test]
fn stages_unseen_differences_and_blocks() {
    story::check("explain.txt", probe);
}

fn probe(name: &str, argument: &str, folder: &mut Folder) -> Option<Vec<String>> {
    Some(or_nothing(match name {
        "unseen" => unseen(folder),
        // The kind, action and address of each entry of the page's plan.
        "entries" => {
            let line = |entry: &Value| ["kind", "action", "address"].map(|field| text(&entry[field])).join(" ");
            items(&folder.analyze(&[])["entries"]).iter().map(line).collect()
        }
        // For each pass over this instance: its prior state, configuration, proposal, plan and note.
        "stages" => stages(folder, argument),
        // The graph's nodes whose block has the cursor.
        "block" => {
            folder.analyze(&[]);
            vec![ask("explain.block", json!(folder.cursor())).to_string()]
        }
        _ => return None,
    }))
}

/// The page's words for differences that the diff does not show.
fn unseen(folder: &Folder) -> Vec<String> {
    let analysis = folder.analyze(&[]);
    let lines = items(&analysis["entries"]).iter().flat_map(|entry| items(&entry["lines"]));
    let first_parts = lines.map(|line| &line["parts"][0]);
    first_parts.filter(|part| part[0] == "unseen").map(|part| text(&part[1]).to_owned()).collect()
}

fn stages(folder: &Folder, address: &str) -> Vec<String> {
    folder.analyze(&[]);
    let mut shown = Vec::new();
    for pass in items(&ask("explain.stages", json!(address))["passes"]) {
        shown.push(text(&pass["summary"]).to_owned());
        for row in items(&pass["rows"]) {
            let cells: Vec<&str> = items(&row["cells"]).iter().map(|cell| cell[1].as_str().unwrap_or("-")).collect();
            shown.push(format!("  {} | {} | {}", text(&row["label"]), cells.join(" | "), text(&row["note"])));
        }
    }
    shown
}

#[test]
fn why_prints_each_link_with_its_place_and_writes_nothing() {
    let result = Folder::main(&format!("{PET}locals {{ b = random_pet.a.id }}")).run(&["why", "local.b"]);
    assert_eq!(
        result["text"],
        "1. `local.b` is not known until apply because it comes from `random_pet.a.id`. (main.tf:2)\n\
         2. `random_pet.a.id` is decided by the provider when it creates the object. (main.tf:1)\n"
    );
    assert_eq!(json!([result["ok"], result["wrote"], result["plan"]]), json!([true, {}, null]));
}

#[test]
fn why_answers_beside_the_errors_of_a_plan_and_fails_only_for_its_own() {
    let folder = Folder::main(&format!("{PET}resource \"random_pet\" \"b\" {{ count = length(random_pet.a.id) }}"));
    let answered = folder.run(&["why", "random_pet.b"]);
    assert_eq!(answered["ok"], true);
    assert_eq!(answered["diagnostics"][0]["summary"], "Invalid count argument");
    assert_eq!(items(&answered["causes"]).last().unwrap()["range"]["start"]["line"], 1);

    let wrong: [&[&str]; 5] =
        [&["random_pet.c"], &[""], &["a b"], &["random_pet.a", "random_pet.b"], &["random_pet.a", "-nope"]];
    for args in wrong {
        let refused = folder.run(&[&["why"], args].concat());
        assert_eq!(json!([refused["ok"], refused["causes"]]), json!([false, []]), "{args:?}");
    }
    assert_eq!(folder.with("terraform.tfstate", "{").run(&["why", "random_pet.a"])["ok"], false);
}

#[test]
fn a_chain_of_thousands_keeps_its_two_ends() {
    with_large_stack(|| {
        let locals: String = (0..3000).map(|at| format!("l{} = [local.l{at}[0]]\n", at + 1)).collect();
        let result = Folder::main(&format!("locals {{\nl0 = [uuid()]\n{locals}}}")).run(&["why", "local.l3000"]);
        let messages: Vec<&str> = items(&result["causes"]).iter().map(|cause| text(&cause["message"])).collect();
        assert_eq!(messages.len(), 24);
        assert!(messages[12].contains("2978 more steps") && messages[23].contains("calls `uuid`"), "{messages:#?}");
    });
}

#[test]
fn the_console_does_not_disturb_an_explanation() {
    Folder::main("resource \"terraform_data\" \"a\" { input = timestamp() }").analyze(&[]);
    ask("inspect.evaluate", json!(["", "timestamp()"]));
    assert_eq!(ask("explain.why", json!([0, ".input", false]))[0]["end"], "function");
}

#[test]
fn an_output_that_only_becomes_sensitive_says_so_on_the_page_alone() {
    let applied = Folder::main("output \"o\" { value = 1 }").after(&["apply"]);
    let edited = applied.with("main.tf", "output \"o\" {\n value = 1\n sensitive = true\n}");
    assert_eq!(unseen(&edited), ["`o` keeps its value, and only becomes sensitive."]);
    assert!(!call(|workspace| workspace.plan_text()).unwrap().contains("keeps its value"));
}

#[test]
fn stages_cover_what_does_not_change_and_hide_a_secret_in_every_column() {
    let password = "resource \"random_password\" \"a\" {\n length = 9\n keepers = { k = sensitive(\"hush\") }\n}";
    let applied = Folder::main(password).after(&["apply"]);
    let state = parse(&applied.read("terraform.tfstate"));
    let secret = text(&state["resources"][0]["instances"][0]["attributes"]["result"]);
    let shown = stages(&applied, "random_password.a").join("\n");
    assert_eq!(
        ask("explain.instances", Value::Null),
        json!([{ "address": "random_password.a", "node": "random_password.a" }])
    );
    assert!(shown.contains("\n  result | (sensitive value) | null | (sensitive value)"), "{shown}");
    assert!(!shown.contains(secret) && !shown.contains("hush"), "{shown}");
}
