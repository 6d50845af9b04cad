//! What the engine tells the page, so that the page never takes an address or printed text apart.

use planpad_core::workspace::Request;
use serde_json::{Value, json};

use crate::support::{Folder, ask, call, items, text};

/// Its key holds a dot, brackets and a quote.
const KEYED: &str = r#"resource "random_pet" "a" { for_each = toset(["x.y[0]\"]"]) }"#;
const INSTANCE: &str = r#"random_pet.a["x.y[0]\"]"]"#;

fn world(folder: &Folder) -> Value {
    folder.analyze(&[]);
    json!(call(|workspace| workspace.world()))
}

#[test]
fn an_instance_comes_with_its_type_and_its_resource() {
    let folder = Folder::main(&format!("{KEYED}\ndata \"local_file\" \"b\" {{ filename = \"main.tf\" }}\n"));
    let world = world(&folder);
    assert_eq!(world["creations"], json!([{ "address": INSTANCE, "type": "random_pet" }]));
    assert_eq!(world["declaredTypes"], json!(["random_pet"]));
    assert_eq!(ask("explain.instances", Value::Null), json!([{ "address": INSTANCE, "node": "random_pet.a" }]));
}

#[test]
fn resources_are_used_by_blocks_objects_and_imports() {
    let mut folder = Folder::main(KEYED).after(&["apply"]);
    let config = "resource \"random_pet\" \"b\" {}\nimport {\n  to = random_id.c[\"k.l\"]\n  id = \"AA\"\n}\n";
    folder.files.insert("main.tf".to_owned(), config.to_owned());
    assert_eq!(world(&folder)["usedResources"], json!(["random_id.c", "random_pet.a", "random_pet.b"]));
}

#[test]
fn a_stored_object_is_its_block_alone() {
    let world = world(&Folder::main(KEYED).after(&["apply"]).after(&["taint", INSTANCE]));
    assert!(text(&world["objects"][0]["text"]).starts_with("resource \"random_pet\" \"a\" {\n"), "{world}");
}

#[test]
fn a_module_call_stands_for_the_resources_below_it_and_no_others() {
    let mut folder = Folder::main("module \"m\" { source = \"./m\" }\nmodule \"mm\" { source = \"./m/n\" }\n");
    folder.files.insert("m/main.tf".to_owned(), format!("{KEYED}\nmodule \"n\" {{ source = \"./n\" }}\n"));
    folder.files.insert("m/n/main.tf".to_owned(), KEYED.to_owned());
    folder.analyze(&[]);
    let resources = json!(["module.m.random_pet.a", "module.m.module.n.random_pet.a"]);
    assert_eq!(ask("explain.block", json!(["main.tf", 0])), json!({ "resources": resources, "outputs": [] }));
}

#[test]
fn an_analysis_names_the_state_file_that_it_read() {
    let mut folder = Folder::main(KEYED);
    assert_eq!(folder.analyze(&[])["statePath"], "terraform.tfstate");
    assert_eq!(folder.analyze(&["-state=./other.tfstate"])["statePath"], "other.tfstate");
    folder.files.insert("terraform.tfstate".to_owned(), "damaged".to_owned());
    assert_eq!(folder.analyze(&[])["statePath"], "terraform.tfstate");

    let mut request = Request::default();
    request.files.insert("main.tf".to_owned(), KEYED.as_bytes().into());
    request.env.push(("TF_WORKSPACE".into(), "dev".into()));
    let analysis = call(|workspace| workspace.analyze(request.clone()));
    assert_eq!(analysis.state_path.as_deref(), Some("terraform.tfstate.d/dev/terraform.tfstate"));
}

#[test]
fn the_opening_of_a_place_survives_cuts_inside_its_brackets() {
    let answer = ask("scenario.openings", json!(["merge(a, b)", "merge(a)", "local.é[0]", "local.ü"]));
    assert_eq!(answer, json!(["merge", "merge", "local.é", "local.ü"]));
}

#[test]
fn references_to_a_whole_module_cost_one_edge_each() {
    let edges = |size: usize| {
        let repeated = |block: &str| (0..size).map(|at| block.replace('N', &at.to_string())).collect::<String>();
        let users = repeated("resource \"terraform_data\" \"userN\" { input = module.m }\n");
        let main = Folder::main(&format!("module \"m\" {{ source = \"./m\" }}\n{users}"));
        main.with("m/main.tf", &repeated("output \"oN\" { value = N }\n")).analyze(&[]);
        let graph = json!(call(|workspace| workspace.graph()));
        let is_node = |id: &Value| items(&graph["nodes"]).iter().any(|node| node["id"] == *id);
        assert!(items(&graph["edges"]).iter().all(|edge| is_node(&edge["from"]) && is_node(&edge["to"])));
        items(&graph["edges"]).len()
    };
    assert_eq!(edges(3), 3 * 3);
    assert_eq!(edges(40), 40 + 40);
}
