//! What the upgrader does better than the original, shown by planning its result, and what it must never damage.

use serde_json::{Value, json};

use crate::support::story::{self, or_nothing};
use crate::support::{Folder, cases, items, text, with_large_stack};
use crate::traps;

const UPGRADE: &str = "0.12upgrade";
const OFFER: &str = "This looks like Terraform 0.11";

#[test]
fn expressions_keep_their_values() {
    story::check("upgrade-values.txt", probe);
}

#[test]
fn types_and_blocks() {
    story::check("upgrade.txt", probe);
}

fn probe(name: &str, argument: &str, folder: &mut Folder) -> Option<Vec<String>> {
    match name {
        "outputs" => {
            let plan = clean_plan(folder);
            let outputs = plan["output_changes"].as_object().into_iter().flatten();
            Some(or_nothing(outputs.map(|(name, change)| format!("{name} = {}", change["after"])).collect()))
        }
        // How many notes the upgrader left for the user.
        "todos" => {
            let count: usize = folder.files.values().map(|content| content.matches("TF-UPGRADE-TODO").count()).sum();
            Some(vec![count.to_string()])
        }
        _ => traps::probe(name, argument, folder),
    }
}

/// A plan that must have no errors and no warnings.
fn clean_plan(folder: &Folder) -> Value {
    let mut result = folder.run(&["plan"]);
    assert_eq!(result["diagnostics"], json!([]));
    result["plan"].take()
}

fn offer(folder: &Folder) -> Option<Value> {
    traps::traps(folder, &[]).into_iter().find(|advice| advice["summary"] == OFFER)
}

fn with_offer_taken(folder: &Folder) -> Folder {
    folder.with_edits(&offer(folder).expect("an upgrade is offered")["fix"]["edits"])
}

#[test]
fn blocks_and_arguments_are_fixed_by_schema_by_the_command_and_by_the_offer() {
    let old = Folder::main(include_str!("stories/upgrade-servers.tf"));
    for folder in [old.after(&[UPGRADE]), with_offer_taken(&old)] {
        let plan = clean_plan(&folder);
        let planned = |address: &str| {
            let resource = items(&plan["resource_changes"]).iter().find(|resource| resource["address"] == address);
            &resource.unwrap()["change"]["after"]
        };
        assert_eq!(planned("aws_instance.web[1]")["tags"], json!({ "Name": "web-2" }));
        assert_eq!(planned("aws_instance.web[1]")["root_block_device"][0]["volume_size"], 20);
        assert_eq!(planned("aws_security_group.web")["ingress"][0]["from_port"], 80);
        assert_eq!(planned("null_resource.after[0]")["triggers"]["total"], "2");

        let with_disk = folder.with("terraform.tfvars", "disks = [{ device_name = \"/dev/sdb\" }]\n").run(&["plan"]);
        let mut lines = text(&with_disk["text"]).lines();
        assert!(lines.any(|line| line.contains("device_name") && line.ends_with("= \"/dev/sdb\"")));
        assert_eq!(offer(&folder), None);
    }
}

#[test]
fn the_offer_mends_an_object_without_commas() {
    let old = Folder::main("output \"o\" {\n  value = { team = \"web\" size = 2 }\n}\n");
    let plan = clean_plan(&with_offer_taken(&old));
    assert_eq!(plan["output_changes"]["o"]["after"], json!({ "team": "web", "size": 2 }));
}

#[test]
fn the_offer_upgrades_a_snippet_pasted_into_modern_code_and_leaves_that_as_it_is() {
    let modern = r#"locals {
  half   =   "${local.n / 2}$$"
  n = 7
  all = [for i in range(2) : i]
}
"#;
    let snippet = r#"
variable "v" {
  type = "list"
  default = ["a"]
}
output "o" {
  value = "${list(local.half, var.v[0])}"
}
"#;
    let mixed = Folder::main(&format!("{modern}{snippet}"));
    let upgraded = with_offer_taken(&mixed);
    assert!(upgraded.read("main.tf").starts_with(modern));
    assert_eq!(clean_plan(&upgraded)["output_changes"]["o"]["after"], json!(["3.5$$", "a"]));
    assert_eq!(mixed.run(&[UPGRADE])["ok"], false);
    assert_eq!(mixed.after(&[UPGRADE, "-force"]).read("main.tf"), upgraded.read("main.tf"));
}

#[test]
fn no_comment_is_lost_and_a_second_upgrade_changes_nothing() {
    let odd_places = Folder::main(include_str!("stories/upgrade-comments.tf").trim_end());
    assert_eq!(comments(&odd_places.read("main.tf")).len(), 31);
    assert!(!odd_places.after(&[UPGRADE]).read("main.tf").contains("left as it is"));

    let (gently, by_force): (&[&str], &[&str]) = (&[UPGRADE], &[UPGRADE, "-force"]);
    for (name, folder) in [("odd places".to_owned(), odd_places)].into_iter().chain(conformance_cases("upgrade")) {
        for (first, repeats) in [(gently, &[gently, by_force][..]), (by_force, &[by_force])] {
            let once = folder.with_written(&folder.run(first));
            for (path, content) in &folder.files {
                let upgraded = once.read(path);
                for comment in comments(content) {
                    assert!(upgraded.contains(comment), "{name}: {comment}");
                }
            }
            // The upgrader adds a file with the required version only where it succeeds.
            if once.read("versions.tf") != folder.read("versions.tf") || once.files.contains_key("versions-1.tf") {
                for again in repeats {
                    assert_eq!(once.run(again)["wrote"], json!({}), "{name}");
                }
            }
        }
    }
}

#[test]
fn modern_code_gets_no_offer_and_is_not_changed_even_by_force() {
    let content =
        "output \"o\" {\n  value = \"$$ ${7 / 2} %{if true}a%{endif}\"\n}\n\noutput \"p\" {\n  value = 010\n}\n";
    let ambiguous = Folder::main(content);
    assert_eq!(ambiguous.after(&[UPGRADE]).read("main.tf"), content);

    let cases = ["cloud", "lifecycle"].into_iter().flat_map(conformance_cases);
    for (name, folder) in [("ambiguous".to_owned(), ambiguous)].into_iter().chain(cases) {
        if folder.run(&["validate"])["ok"] == true {
            assert_eq!(offer(&folder), None, "{name}");
            let wrote = &folder.run(&[UPGRADE, "-force"])["wrote"];
            assert!(wrote.as_object().unwrap().keys().all(|path| path == "versions.tf"), "{name}: {wrote:#}");
        }
    }
}

#[test]
fn deep_or_endless_text_gets_an_error_with_its_place() {
    with_large_stack(|| {
        for value in [
            "[".repeat(5000),
            format!("\"${{{}}}\"", "(".repeat(5000)),
            format!("\"${{{}1}}\"", "1+".repeat(5000)),
            format!("\"${{{}1}}\"", "-".repeat(5000)),
            "<<EOF\n".to_owned(),
            "\"\\é\"".to_owned(),
        ] {
            let result = Folder::main(&format!("locals {{\r\n  a = {value}\r\n}}")).run(&[UPGRADE]);
            let line = &result["diagnostics"][0]["range"]["start"]["line"];
            assert_eq!(json!([result["ok"], line, result["wrote"]]), json!([false, 2, {}]));
        }
    });
}

/// What looks like a comment within one line. This is kept apart from the upgrader's own scanner, which it checks.
fn comments(content: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for line in content.lines() {
        let mut read_to = 0;
        for (at, _) in line.char_indices() {
            let rest = &line[at..];
            let starts_word = at == 0 || line[..at].ends_with(char::is_whitespace);
            let length = match rest.strip_prefix("/*").and_then(|inside| inside.find("*/")) {
                _ if at < read_to => continue,
                Some(inner_length) => inner_length + "/**/".len(),
                None if starts_word && (rest.starts_with('#') || rest.starts_with("//")) => rest.len(),
                None => continue,
            };
            found.push(rest[..length].trim());
            read_to = at + length;
        }
    }
    found
}

/// The name of each conformance case of a topic, and the files that its first command sees.
fn conformance_cases(topic: &str) -> Vec<(String, Folder)> {
    cases::under(topic).into_iter().map(|case| (case.name.clone(), case.steps().swap_remove(0).folder)).collect()
}
