//! What is Planpad's own in the pretend cloud: explanations, advice, fixes and what is taken to exist. The recorded
//! stories in `tests/conformance/cases/applied/` hold the rest against the real provider.

use serde_json::{Value, json};

use crate::support::story::{self, link, or_nothing};
use crate::support::{Folder, errors, items, parse, text};

#[test]
fn refusals_and_lookups() {
    story::check("cloud.txt", probe);
}

fn probe(name: &str, argument: &str, folder: &mut Folder) -> Option<Vec<String>> {
    let args: Vec<&str> = argument.split_whitespace().collect();
    Some(or_nothing(match name {
        // Runs a command, keeps what it writes, and shows its errors and its advice on the apply in full.
        "says" => {
            let result = folder.run(&args);
            let shown = problems(&result).iter().flat_map(|problem| described(folder, problem)).collect();
            *folder = folder.with_written(&result);
            shown
        }
        // The same, and then makes the fix of the first of those.
        "fix" => {
            let result = folder.run(&args);
            let fix = problems(&result).first().expect("there is a problem")["fix"].clone();
            *folder = folder.with_written(&result).with_edits(&fix["edits"]);
            vec![text(&fix["title"]).to_owned()]
        }
        "outputs" => {
            let state = parse(&folder.read("terraform.tfstate"));
            let outputs = state["outputs"].as_object().into_iter().flatten();
            outputs.map(|(name, output)| format!("{name} = {}", output["value"])).collect()
        }
        "cloud" => {
            let cloud = parse(&folder.read(".planpad/cloud.json"));
            let types = cloud[argument].as_object().into_iter().flatten();
            types.map(|(name, objects)| format!("{name}: {}", objects.as_object().map_or(0, |all| all.len()))).collect()
        }
        "changes" => return crate::traps::probe(name, argument, folder),
        _ => return None,
    }))
}

fn problems(result: &Value) -> Vec<&Value> {
    let foreseen = items(&result["advice"]).iter().filter(|advice| advice["code"] == "ApplyWillFail");
    items(&result["diagnostics"]).iter().filter(|problem| problem["severity"] == "error").chain(foreseen).collect()
}

fn described(folder: &Folder, problem: &Value) -> Vec<String> {
    let mut shown = vec![link(folder, &json!({ "message": problem["summary"], "range": problem["range"] }))];
    shown.push(text(&problem["detail"]).to_owned());
    shown.extend(items(&problem["labels"]).iter().map(|label| link(folder, label)));
    shown.extend(items(&problem["hints"]).iter().map(|hint| format!("Hint: {}", text(hint))));
    shown
}

#[test]
fn many_objects_of_one_type_stay_within_the_fuel() {
    let folder = Folder::main(
        r#"
        resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
        resource "aws_subnet" "all" {
          count      = 300
          vpc_id     = aws_vpc.main.id
          cidr_block = cidrsubnet("10.0.0.0/16", 12, count.index)
        }
        "#,
    );
    assert!(errors(&folder.after(&["apply"]).run(&["destroy"])).is_empty());
}
