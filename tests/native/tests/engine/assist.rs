//! Completion, hover, signature help, definitions, references and renaming.

use std::cmp::Reverse;

use serde_json::{Value, json};

use crate::support::story::{self, changed_files, or_nothing};
use crate::support::{Folder, ask, items, number, text, utf16_length};

#[test]
fn completion() {
    story::check("assist-complete.txt", probe);
}

#[test]
fn hover_and_signature_help() {
    story::check("assist-docs.txt", probe);
}

#[test]
fn terraforms_own_blocks() {
    story::check("assist-terraform.txt", probe);
}

#[test]
fn navigation() {
    story::check("assist-navigate.txt", probe);
}

fn probe(name: &str, argument: &str, folder: &mut Folder) -> Option<Vec<String>> {
    Some(or_nothing(match name {
        // Every label that starts with what is typed, in the page's order.
        "complete" => labels(folder),
        // Of a long list, whether it has each of these labels.
        "offers" => {
            let offered = labels(folder);
            let verdict = |label| if offered.iter().any(|listed| listed == label) { "yes" } else { "no" };
            argument.split(' ').map(|label| format!("{label}: {}", verdict(label))).collect()
        }
        // What the first item inserts, if not its label.
        "snippet" => vec![offered(folder)[0]["snippet"].to_string()],
        // Whether a list opens for someone who types and does not ask for one.
        "popup" => {
            let opens = !at_cursor("assist.complete", folder, json!({})).is_null();
            vec![if opens { "opens" } else { "stays closed" }.to_owned()]
        }
        "hover" => hover(folder),
        // The function, and the position of the parameter at the cursor.
        "signature" => match at_cursor("assist.signature", folder, json!({})) {
            Value::Null => Vec::new(),
            help => vec![format!("{} {}", text(&help["function"]["name"]), help["active"])],
        },
        "definition" => vec![text(&at_cursor("assist.definition", folder, json!({}))["to"]["filename"]).to_owned()],
        "rename" => rename(folder, argument),
        "symbol" => vec![format!("{} places", check_marked_symbol(folder))],
        _ => return None,
    }))
}

fn at_cursor(query: &str, folder: &Folder, mut argument: Value) -> Value {
    let (path, offset) = folder.cursor();
    argument["path"] = json!(path);
    argument["offset"] = json!(offset);
    folder.analyze(&[]);
    ask(query, argument)
}

fn offered(folder: &Folder) -> Vec<Value> {
    let answer = at_cursor("assist.complete", folder, json!({ "explicit": true }));
    if answer.is_null() {
        return Vec::new();
    }
    let (path, offset) = folder.cursor();
    let typed = folder.between(path, number(&answer["from"]), offset);
    let mut matching = items(&answer["items"]).to_vec();
    matching.retain(|item| text(&item["label"]).starts_with(&typed));
    matching.sort_by_key(|item| (Reverse(item["rank"].as_i64()), text(&item["label"]).to_lowercase()));
    matching
}

fn labels(folder: &Folder) -> Vec<String> {
    offered(folder).iter().map(|item| text(&item["label"]).to_owned()).collect()
}

fn hover(folder: &Folder) -> Vec<String> {
    let docs = &at_cursor("assist.hover", folder, json!({}))["docs"];
    let flags = items(&docs["flags"]).iter().map(|flag| format!("[{}]", text(&flag["label"])));
    let paragraphs = items(&docs["paragraphs"]).iter().map(|paragraph| text(paragraph).to_owned());
    let [title, link] = ["title", "link"].map(|field| docs[field].as_str().map(str::to_owned));
    title.into_iter().chain(flags).chain(paragraphs).chain(link).collect()
}

fn rename(folder: &Folder, name: &str) -> Vec<String> {
    let renaming = at_cursor("assist.rename", folder, json!({ "name": name }));
    let Some(refusal) = renaming["refusal"].as_str() else {
        return changed_files(folder, &folder.with_edits(&renaming["edits"]));
    };
    assert_eq!(renaming["edits"], json!([]));
    vec![format!("Refused: {refusal}")]
}

/// From each place in `«»`, all of them are found and renamed. The definition is the one that starts with the cursor.
fn check_marked_symbol(folder: &Folder) -> usize {
    const NEW_NAME: &str = "neü";
    let mut places = Vec::new();
    let mut renamed = Folder::default();
    for (path, content) in &folder.files {
        let mut pieces = content.split('«');
        let mut new_content = pieces.next().unwrap_or_default().to_owned();
        let mut offset = utf16_length(&new_content);
        for piece in pieces {
            let (name, rest) = piece.split_once('»').expect("each mark is closed");
            places.push((path.as_str(), offset));
            offset += utf16_length(name.trim_start_matches('‸')) + utf16_length(rest);
            new_content.extend([NEW_NAME, rest]);
        }
        renamed.files.insert(path.clone(), new_content);
    }

    fn start(range: &Value) -> (&str, usize) {
        (text(&range["filename"]), number(&range["start"]["utf16"]))
    }
    folder.analyze(&[]);
    for (path, offset) in places.iter().filter(|(path, _)| !path.ends_with(".json")) {
        let spot = json!({ "path": path, "offset": offset, "name": NEW_NAME, "moved": false });
        let references = ask("assist.references", spot.clone());
        let mut found: Vec<_> = items(&references["places"]).iter().map(|place| start(&place["range"])).collect();
        found.sort_unstable();
        assert_eq!(found, places, "from {spot}");
        assert_eq!(start(&ask("assist.definition", spot.clone())["to"]), folder.cursor(), "from {spot}");
        let renaming = ask("assist.rename", spot.clone());
        assert_eq!(renaming["refusal"], Value::Null, "from {spot}");
        assert_eq!(folder.with_edits(&renaming["edits"]), renamed, "from {spot}");
    }
    places.len()
}

#[test]
fn text_that_is_newer_than_the_analysis_is_completed() {
    let analysed = "resource \"random_pet\" \"a\" {}\n";
    let typed = format!("{analysed}output \"o\" {{\n  value = random_pet.a.");
    Folder::main(analysed).analyze(&[]);
    let typing = json!({ "path": "main.tf", "text": format!("{typed}\n}}\n"), "offset": typed.len() });
    assert!(items(&ask("assist.complete", typing)["items"]).iter().any(|item| item["label"] == "id"));
}

#[test]
fn every_function_is_listed_with_its_docs_and_an_example() {
    let functions = ask("assist.functions", Value::Null);
    for name in ["try", "provider::time::rfc3339_parse", "provider::aws::arn_parse"] {
        assert!(items(&functions).iter().any(|function| function["name"] == name), "{name}");
    }
    for function in items(&functions) {
        let docs = text(&function["docs"]);
        assert!(!docs.is_empty() && !docs.contains("```") && !items(&function["examples"]).is_empty(), "{function}");
    }
}

fn applied_stack() -> Folder {
    let root = r#"resource "random_pet" "a" {
  count = 2
}

module "m" {
  source   = "./m"
  for_each = toset(["x", "y"])
  prefix   = random_pet.a[0].id
}
"#;
    let child = r#"variable "prefix" {}

resource "random_pet" "inner" { prefix = var.prefix } # last line"#;
    Folder::main(root).with("m/main.tf", child).after(&["apply"])
}

#[derive(PartialEq)]
enum Moved {
    Add,
    Omit,
}

/// Renames the block with this label.
fn relabel(folder: &Folder, from: &str, to: &str, moved: Moved) -> Folder {
    let label = format!("\"{from}\" {{");
    let (path, content) = folder.files.iter().find(|(_, content)| content.contains(&label)).expect("a block has it");
    let marked = folder.with(path, &content.replacen(&label, &format!("\"‸{from}\" {{"), 1));
    let renaming = at_cursor("assist.rename", &marked, json!({ "name": to, "moved": moved == Moved::Add }));
    assert_eq!(renaming["refusal"], Value::Null);
    folder.with_edits(&renaming["edits"])
}

fn plans_any(analysis: &Value, actions: &[&str]) -> bool {
    items(&analysis["entries"]).iter().any(|entry| actions.iter().any(|action| text(&entry["action"]).contains(action)))
}

#[track_caller]
fn assert_only_moves(folder: &Folder) {
    let analysis = folder.analyze(&[]);
    assert_eq!(analysis["diagnostics"], json!([]));
    assert!(!plans_any(&analysis, &["create", "delete", "replace", "update"]), "{:#}", analysis["entries"]);
}

#[test]
fn with_the_moved_block_a_renamed_resource_or_module_is_not_destroyed() {
    let applied = applied_stack();
    for label in ["a", "m", "inner"] {
        assert_only_moves(&relabel(&applied, label, "b", Moved::Add));
        assert!(plans_any(&relabel(&applied, label, "b", Moved::Omit).analyze(&[]), &["delete"]), "{label}");
    }
}

#[test]
fn what_a_removed_block_forgets_is_still_forgotten_after_its_module_is_renamed() {
    let removed = "removed {\n  from = module.m.random_pet.inner\n  lifecycle { destroy = false }\n}\n";
    let folder = applied_stack().with("m/main.tf", "variable \"prefix\" {}").with("removed.tf", removed);
    let renamed = relabel(&folder, "m", "n", Moved::Add);
    assert!(renamed.read("removed.tf").contains("module.n.random_pet.inner"));
    assert!(!plans_any(&renamed.analyze(&[]), &["delete"]));
}

#[test]
fn renames_chain_and_can_go_back_whichever_of_them_were_applied() {
    let applied = applied_stack();
    let once = relabel(&applied, "a", "b", Moved::Add);
    let block = "count = 2\n}\n\nmoved {\n  from = random_pet.a\n  to   = random_pet.b\n}\n\nmodule";
    assert!(once.read("main.tf").contains(block), "{}", once.read("main.tf"));
    for folder in [&once, &once.after(&["apply"])] {
        let twice = relabel(folder, "b", "c", Moved::Add);
        assert_only_moves(&twice);
        assert_only_moves(&relabel(folder, "b", "a", Moved::Add));
        assert_only_moves(&relabel(&twice, "c", "a", Moved::Add));
    }
    assert_eq!(relabel(&once, "b", "a", Moved::Omit), applied);
}
