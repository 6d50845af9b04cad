//! The value of any expression. The cursor stands before the character that is asked about.

use serde_json::{Value, json};

use crate::support::story::{self, link, or_nothing};
use crate::support::{Folder, ask, items, number, text};

const PET: &str = "resource \"random_pet\" \"p\" {}\n";

#[test]
fn values() {
    story::check("inspect.txt", probe);
}

fn probe(name: &str, argument: &str, folder: &mut Folder) -> Option<Vec<String>> {
    let flags: Vec<&str> = argument.split_whitespace().collect();
    Some(or_nothing(match name {
        // The expression at the cursor and its rows, under these flags of `plan`.
        "value" => source_and_rows(folder, &inspect(folder, json!({}), &flags)),
        "revealed" => source_and_rows(folder, &inspect(folder, json!({ "reveal": true }), &flags)),
        // The first row's type, and the chains that lead from its unknowns and secrets to their origins.
        "origins" => {
            let row = &inspect(folder, json!({}), &flags)["rows"][0];
            let links = items(&row["origins"]).iter().flat_map(items).map(|origin| link(folder, origin));
            [format!("type: {}", row["type"])].into_iter().chain(links).collect()
        }
        // The graph's nodes that are declared at the cursor.
        "nodes" => {
            let (path, start) = folder.cursor();
            folder.analyze(&[]);
            let nodes = ask("inspect.nodes", json!({ "path": path, "start": start }));
            items(&nodes).iter().map(|node| text(node).to_owned()).collect()
        }
        // The values that the editor shows in this file, each after the first characters of its expression.
        "inline" => {
            folder.analyze(&[]);
            let shown = |inline: &Value| {
                let offset = number(&inline["offset"]);
                format!("{}…  {}", folder.between(argument, offset, offset + 5), text(&inline["text"]))
            };
            items(&ask("inspect.inline", json!({ "path": argument }))).iter().map(shown).collect()
        }
        _ => return None,
    }))
}

fn inspect(folder: &Folder, wish: Value, flags: &[&str]) -> Value {
    folder.analyze(flags);
    at_cursor(folder, wish)
}

fn at_cursor(folder: &Folder, mut wish: Value) -> Value {
    let (path, start) = folder.cursor();
    if wish["take"].is_null() {
        wish["take"] = json!(100);
    }
    ask("inspect.at", json!({ "path": path, "start": start, "wish": wish }))
}

fn source_and_rows(folder: &Folder, found: &Value) -> Vec<String> {
    if found.is_null() {
        return Vec::new();
    }
    let indented = rows(found).into_iter().map(|row| format!("  {row}"));
    [folder.source(&found["range"])].into_iter().chain(indented).collect()
}

/// Each row as `LABEL: VALUE # NOTES`.
fn rows(found: &Value) -> Vec<String> {
    let line = |row: &Value| {
        let mut label = vec![text(&row["instance"]), text(&row["iteration"])];
        label.retain(|part| !part.is_empty());
        let mut parts = vec![if label.is_empty() { String::new() } else { label.join(", ") + ":" }];
        parts.push(items(&row["value"]).iter().map(|part| text(&part[1])).collect());
        parts.extend(items(&row["notes"]).iter().map(|note| format!("# {}", text(&note["message"]))));
        parts.retain(|part| !part.is_empty());
        parts.join(" ")
    };
    items(&found["rows"]).iter().map(line).collect()
}

fn local(expression: &str) -> String {
    format!("locals {{\n  v = {expression}\n}}\n")
}

#[test]
fn the_value_is_the_plans_whatever_the_console_did_in_between() {
    let folder = Folder::main(&local("‸[timestamp(), plantimestamp()]"));
    folder.analyze(&[]);
    assert!(text(&ask("inspect.evaluate", json!(["", "timestamp()"]))["text"]).contains("2026"));
    assert_eq!(rows(&at_cursor(&folder, json!({}))), [r#"[(known after apply), "2026-01-01T00:00:00Z"]"#]);

    let applied = Folder::main(&format!("{PET}output \"o\" {{ value = random_pet.p.id }}")).after(&["apply"]);
    let state: Value = serde_json::from_str(&applied.read("terraform.tfstate")).unwrap();
    let folder = applied.with("main.tf", &format!("{PET}{}", local("‸random_pet.p.id")));
    assert_eq!(rows(&inspect(&folder, json!({}), &[])), [state["outputs"]["o"]["value"].to_string()]);
}

#[test]
fn many_values_are_paged_filtered_and_merged_and_a_level_goes_outwards() {
    let folder = Folder::main(&local("[for n in range(300) : [n ‸* 2, 1 + 1]]"));
    let page = inspect(&folder, json!({ "skip": 298, "take": 5 }), &[]);
    assert_eq!(page["total"], 300);
    assert_eq!(rows(&page), ["n = 298: 596", "n = 299: 598"]);
    assert_eq!(rows(&at_cursor(&folder, json!({ "filter": "= 123" }))), ["n = 123: 246"]);
    assert_eq!(at_cursor(&folder, json!({ "merge": true }))["merged"], false);
    assert_eq!(folder.source(&at_cursor(&folder, json!({ "level": 1 }))["range"]), "[n * 2, 1 + 1]");

    let of = |expression, wish| inspect(&Folder::main(&local(expression)), wish, &[]);
    let same = of("[for n in range(300) : 1 ‸+ 1]", json!({ "merge": true }));
    assert_eq!(json!([same["merged"], same["total"], rows(&same).len()]), json!([true, 300, 1]));
    let many = of("[for a in range(300) : [for b in range(300) : ‸b]]", json!({ "take": 1 }));
    assert_eq!(json!([many["capped"], many["total"]]), json!([true, 50_000]));
    let big = &rows(&of("‸setproduct(range(300), range(300))", json!({})))[0];
    assert!(big.chars().count() < 21_000 && big.ends_with('…'));
}

#[test]
fn no_place_gives_a_sensitive_value_away_until_it_is_asked_for() {
    assert_hidden_everywhere("sensitive");
}

#[test]
fn no_place_gives_an_ephemeral_value_away_until_it_is_asked_for() {
    assert_hidden_everywhere("ephemeral");
}

fn assert_hidden_everywhere(mark: &str) {
    let child = "variable \"s\" { sensitive = true }\noutput \"o\" {\n  value = upper(var.s)\n  sensitive = true\n}\n";
    let folder = Folder::main(&include_str!("stories/inspect-secrets.tf").replace("sensitive", mark))
        .with("m/main.tf", &child.replace("sensitive", mark))
        .with("terraform.tfvars", "s = { hunter4 = \"hunter5\" }\n")
        .with("t.tftpl", "%{ for k, v in s }${k}${v}%{ endfor }");
    let tells = |answer: &Value| answer.to_string().to_lowercase().contains("hunter");
    folder.analyze(&[]);
    let mut revealed = 0;
    for (path, content) in &folder.files {
        assert!(!tells(&ask("inspect.inline", json!({ "path": path }))), "{path}");
        for start in 0..content.len() {
            let [hidden, shown] = [false, true].map(|reveal| {
                ask("inspect.at", json!({ "path": path, "start": start, "wish": { "take": 9, "reveal": reveal } }))
            });
            assert!(!tells(&hidden), "{path} at {start}: {hidden}");
            if tells(&shown) {
                assert!(items(&hidden["rows"]).iter().any(|row| row["hides"] == true), "{path} at {start}: {hidden}");
                revealed += 1;
            }
        }
    }
    assert!(revealed > 300, "{revealed}");
}

#[test]
fn neither_the_rows_nor_their_notes_tell_what_a_secret_decided() {
    for (expression, secrets) in [
        ("[for n in var.s : ‸0]", ["[1, 2]", "[]"]),
        ("var.s ? ‸1 : 2", ["true", "false"]),
        ("[for n in [1, 2] : ‸n if n == var.s]", ["1", "2"]),
    ] {
        let [first, second] = secrets.map(|secret| {
            let variable = format!("variable \"s\" {{\n  sensitive = true\n  default = {secret}\n}}");
            inspect(&Folder::main(&(local(expression) + &variable)), json!({}), &[])
        });
        assert!(!first.is_null(), "{expression}");
        assert_eq!(first, second, "{expression}");
    }
}

#[test]
fn the_command_prints_each_instance_under_the_flags_of_plan_and_beside_errors() {
    let folder = Folder::main(
        r#"variable "n" { type = number }
resource "terraform_data" "a" {
  count = 2
  input = "é${count.index + var.n}"
}
locals { bad = 1 + "a" }"#,
    );
    let result = folder.run(&["inspect", "-var=n=5", "main.tf:4:27"]);
    let row = |index: usize| format!("\nterraform_data.a[{index}]\n  value: {}\n  type:  number\n", index + 5);
    assert_eq!(result["text"], format!("main.tf:4:15: count.index + var.n\n{}{}", row(0), row(1)));
    let summaries: Vec<&Value> = items(&result["diagnostics"]).iter().map(|error| &error["summary"]).collect();
    assert_eq!(json!([result["ok"], summaries, result["wrote"]]), json!([true, ["Invalid operand"], {}]));
}
