//! Which version of a provider a configuration gets, and what Planpad says where it has not the very one.
//! The conformance cases under `versions/` hold what the real providers plan.

use std::cell::RefCell;

use planpad_core::diagnostic::Code;
use planpad_core::source::Files;
use planpad_core::workspace::{Request, Response};
use planpad_native::Engine;
use serde_json::{Value as Json, json};

thread_local!(static ENGINE: RefCell<Engine> = RefCell::default());

const LOCK: &str = ".terraform.lock.hcl";

fn files(all: &[(&str, &str)]) -> Files {
    all.iter().map(|(path, text)| (path.to_string(), text.as_bytes().into())).collect()
}

/// `body` under a constraint on one of HashiCorp's providers.
fn pinned(name: &str, constraint: &str, body: &str) -> String {
    format!("terraform {{\n  required_providers {{\n    {name} = {{ version = \"{constraint}\" }}\n  }}\n}}\n{body}\n")
}

fn lock(name: &str, version: &str) -> String {
    format!("provider \"registry.opentofu.org/hashicorp/{name}\" {{\n  version = \"{version}\"\n}}\n")
}

fn request(files: &Files, line: &str) -> Request {
    Request { files: files.clone(), args: line.split(' ').map(str::to_owned).collect(), ..Request::default() }
}

/// Runs a command, and keeps what it writes.
fn run(files: &mut Files, line: &str) -> Response {
    let response = ENGINE.with_borrow_mut(|engine| engine.run(request(files, line))).unwrap();
    files.extend(response.wrote.iter().filter_map(|(path, bytes)| Some((path.clone(), bytes.clone()?))));
    response
}

fn plan(main: &str) -> Response {
    run(&mut files(&[("main.tf", main)]), "plan")
}

fn said(response: &Response) -> String {
    let all = response.diagnostics.iter().chain(&response.advice);
    all.map(|found| format!("{}: {}\n", found.summary, found.detail)).collect::<String>() + &response.text
}

#[track_caller]
fn assert_says(response: &Response, is_ok: bool, phrases: &[&str]) {
    let said = said(response);
    assert!(response.ok == is_ok && phrases.iter().all(|phrase| said.contains(phrase)), "{said}");
}

/// What the page is told about the first provider.
fn in_use(files: &Files) -> Json {
    let analyze = |engine: &mut Engine| engine.with_tables(|workspace| workspace.analyze(request(files, "plan")));
    serde_json::to_value(ENGINE.with_borrow_mut(analyze).unwrap()).unwrap()["providers"][0].take()
}

#[test]
fn the_lock_file_decides_and_then_the_constraints_of_all_modules() {
    let cases = [
        (">= 3", ">= 3", None, "6.46.0"),
        (">= 3", "< 6", None, "5.100.0"),
        ("~> 4.16", ">= 3.1", None, "4.67.0"),
        ("5.31.0", ">= 5", None, "5.100.0"),
        (">= 3", ">= 3", Some("4.2.0"), "4.67.0"),
        // The lock is stale, the constraints conflict, and the major versions are lacking.
        ("~> 5.0", ">= 3", Some("4.2.0"), "5.100.0"),
        ("~> 4.0", "~> 5.0", None, "4.67.0"),
        ("~> 2.70", ">= 2", None, "3.74.1"),
        (">= 7", ">= 2", None, "6.46.0"),
    ];
    for (root, child, locked, expected) in cases {
        let (main, module) = (pinned("aws", root, r#"module "m" { source = "./m" }"#), pinned("aws", child, ""));
        let mut files = files(&[("main.tf", &main), ("m/main.tf", &module)]);
        files.extend(locked.map(|version| (LOCK.to_owned(), lock("aws", version).as_bytes().into())));
        assert_eq!(in_use(&files)["version"], expected, "{root} and {child}");
        let has_conflict =
            run(&mut files, "plan").diagnostics.iter().any(|it| it.code == Code::ProviderVersionConstraintsConflict);
        assert_eq!(has_conflict, (root, child) == ("~> 4.0", "~> 5.0"));
    }
}

#[test]
fn only_constraints_that_surely_conflict_stop_init_and_plan() {
    let cases = [
        ("cloudflare", "~> 4.0", "~> 5.0", true),
        ("aws", "5.1.0", "5.2.0", true),
        ("cloudflare", "~> 2024.8", ">= 2023", false),
        ("aws", "6.0.0-beta1", "6.0.0-beta1", false),
    ];
    for (provider, root, child, conflicts) in cases {
        let main = pinned(provider, root, r#"module "m" { source = "./m" }"#);
        let mut files = files(&[("main.tf", &main), ("m/main.tf", &pinned(provider, child, ""))]);
        for command in ["init", "plan"] {
            assert_eq!(run(&mut files, command).ok, !conflicts, "{command} with {root} and {child}");
        }
    }
}

#[test]
fn a_conflict_comes_before_the_errors_that_it_causes() {
    let main = pinned("aws", "~> 6.0", r#"module "m" { source = "./m" }"#);
    let (eip, module) = ("resource \"aws_eip\" \"a\" {\n  vpc = true\n}\n", pinned("aws", "~> 4.0", ""));
    let mut files = files(&[("main.tf", &main), ("m/eip.tf", eip), ("m/versions.tf", &module)]);
    let codes: Vec<_> = run(&mut files, "plan").diagnostics.iter().map(|it| it.code).collect();
    assert_eq!(codes, [Code::ProviderVersionConstraintsConflict, Code::UnsupportedArgument]);
}

#[test]
fn a_switch_selects_its_version_however_the_provider_is_required() {
    let bucket = "resource \"aws_s3_bucket\" \"a\" {}\n";
    let required = |entries: &str| format!("terraform {{\n  required_providers {{\n{entries}\n  }}\n}}\n{bucket}");
    let with_module = pinned("aws", ">= 4", r#"module "m" { source = "./m" }"#);
    let workspaces = [
        files(&[("main.tf", &format!("\u{feff}{bucket}"))]),
        files(&[("main.tf", &required(r#"aws = { source = "hashicorp/aws" }"#))]),
        files(&[("main.tf", &required("aws = {\nsource = \"hashicorp/aws\"\n}"))]),
        files(&[("main.tf", &required(r#"null = { source = "hashicorp/null" }"#))]),
        files(&[("main.tf", &required(r#"aws = "~> 4.0""#)), (LOCK, &lock("aws", "4.2.0"))]),
        files(&[("main.tf", &with_module), ("m/main.tf", &pinned("aws", "< 6", bucket))]),
    ];
    for before in workspaces {
        let provider = in_use(&before);
        for offered in provider["versions"].as_array().unwrap().iter().filter(|it| it["version"] != provider["version"])
        {
            let mut edits = offered["switch"]["edits"].as_array().unwrap().clone();
            let offset = |edit: &Json, end: &str| edit["range"][end]["byte"].as_u64().unwrap() as usize;
            edits.sort_by_key(|edit| std::cmp::Reverse(offset(edit, "start")));
            let mut after = before.clone();
            for edit in &edits {
                let path = edit["range"]["filename"].as_str().unwrap();
                let mut bytes = after[path].to_vec();
                bytes.splice(offset(edit, "start")..offset(edit, "end"), edit["text"].as_str().unwrap().bytes());
                after.insert(path.to_owned(), bytes.into());
            }
            assert_eq!(in_use(&after)["version"], offered["version"], "{edits:?}");
            assert_says(&run(&mut after, "plan"), true, &["1 to add"]);
        }
    }
}

#[test]
fn an_error_names_the_versions_that_would_accept_the_text() {
    let eip = |arguments: &str| format!("resource \"aws_eip\" \"a\" {{\n{arguments}\n}}");
    let cases = [
        ("aws", "~> 6.0", eip("vpc = true"), "`vpc` was removed in aws 6; it exists in 5 and earlier."),
        ("aws", "~> 5.0", eip(r#"region = "eu-west-1""#), "`region` was added in aws 6; this is 5."),
        ("aws", "~> 4.0", eip(r#"domain = "vpc""#), "`domain` can be set as an argument in aws 5 and later"),
        ("aws", "~> 6.0", eip("count = 1") + "\nlocals {\nv = aws_eip.a[0].vpc\n}", "`vpc` was removed in aws 6"),
        (
            "aws",
            "~> 6.0",
            r#"data "aws_subnet_ids" "a" {}"#.into(),
            "was removed in aws 5; it exists in 4 and earlier.",
        ),
        (
            "helm",
            "~> 3.0",
            "resource \"helm_release\" \"a\" {\nset {}\n}".into(),
            "can be written as a block in helm 2",
        ),
    ];
    for (name, constraint, body, sentence) in cases {
        assert_says(&plan(&pinned(name, constraint, &body)), false, &[sentence]);
    }
    let typo = plan(&pinned("aws", "~> 5.0", &eip("vcp = true")));
    assert!(!typo.ok && typo.diagnostics[0].labels.is_empty(), "{}", said(&typo));
}

#[test]
fn a_later_release_of_azurerm_3_has_what_4_has() {
    let body = r#"resource "azurerm_subnet" "a" {
      name                            = "a"
      resource_group_name             = "a"
      virtual_network_name            = "a"
      address_prefixes                = ["10.0.0.0/24"]
      default_outbound_access_enabled = false
    }
    resource "azurerm_dev_center" "a" {
      name                = "abc"
      resource_group_name = "a"
      location            = "westeurope"
    }"#;
    let phrases = ["default_outbound_access_enabled", "enforce_private_link", "azurerm_dev_center.a", "follows 4.74.0"];
    assert_says(&plan(&pinned("azurerm", "~> 3.0", body)), true, &phrases);
    assert_says(&plan(&pinned("azurerm", "<= 3.62.1", body)), false, &["was added in azurerm 4"]);
    let misspelt = body.replace("default_outbound", "defualt_outbound");
    assert_says(&plan(&pinned("azurerm", "~> 3.0", &misspelt)), false, &["Unsupported argument"]);
}

#[test]
fn google_stands_in_for_google_beta() {
    let main = r#"resource "google_project_service_identity" "a" {
      provider = google-beta
      service  = "sql"
    }
    resource "google_container_cluster" "a" {
      provider  = google-beta
      name      = "a"
      only_beta = [1]

      deletion_protection = false
      node_config {
        beta_block {
          enabled = true
        }
      }
    }
    locals {
      read = [google_project_service_identity.a.email, google_container_cluster.a.beta_result]
    }"#;
    let mut workspace = files(&[("main.tf", main)]);
    let applied = run(&mut workspace, "apply");
    let phrases = ["in place of `hashicorp/google-beta`", "enable_shielded_nodes", "+ enabled = true", "+ preemptible"];
    assert_says(&applied, true, &phrases);
    // The cluster's three unknown names. The identity has a schema of google-beta's own.
    assert_eq!(applied.advice.iter().filter(|advice| advice.code == Code::TakenAsWritten).count(), 3);
    assert_says(&run(&mut workspace, "plan"), true, &["No changes."]);

    workspace.insert("main.tf".to_owned(), main.replace("true", "false").as_bytes().into());
    assert_says(&run(&mut workspace, "plan"), true, &["enabled = true -> false"]);
    workspace.insert("main.tf".to_owned(), b"".as_slice().into());
    assert_says(&run(&mut workspace, "apply"), true, &["2 destroyed"]);
    assert_says(&plan(&main.replace("google-beta", "google")), false, &["Invalid resource type"]);
}

#[test]
fn a_state_is_upgraded_or_else_the_plan_is_incomplete() {
    let body = r#"resource "aws_db_instance" "a" { instance_class = "db.t3.micro" }"#;
    let mut workspace = files(&[("main.tf", &pinned("aws", "~> 4.0", body))]);
    assert_says(&run(&mut workspace, "apply"), true, &[]);
    let state: Json = serde_json::from_slice(&workspace["terraform.tfstate"]).unwrap();
    let resource_id = state["resources"][0]["instances"][0]["attributes"]["resource_id"].clone();

    // aws 5 knows a database by its resource id.
    let mut upgraded = workspace.clone();
    upgraded.insert("main.tf".to_owned(), pinned("aws", "~> 5.0", body).as_bytes().into());
    let planned = run(&mut upgraded, "plan");
    assert!(planned.incomplete.is_empty() && !planned.text.contains("will be created"), "{}", said(&planned));
    let json: Json = serde_json::from_str(&planned.plan.as_ref().unwrap().json()).unwrap();
    assert!(resource_id.is_string() && json["resource_changes"][0]["change"]["before"]["id"] == resource_id);

    // No release has version 0 of this schema, and the object has an attribute that only such a one had.
    let mut unknown = state;
    unknown["resources"][0]["instances"][0]["schema_version"] = json!(0);
    unknown["resources"][0]["instances"][0]["attributes"]["gone"] = json!("x");
    workspace.insert("terraform.tfstate".to_owned(), unknown.to_string().as_bytes().into());
    let planned = run(&mut workspace, "plan");
    assert_says(&planned, true, &["Incomplete plan"]);
    assert!(planned.incomplete.len() == 1 && !planned.text.contains("No changes"));
}

/// Planpad wrote these files when it had only the newest version of four clouds, and no other cloud provider.
#[test]
fn a_workspace_that_was_applied_with_one_version_of_each_opens_whole() {
    let mut workspace = files(&[
        ("main.tf", include_str!("one-version/main.tf")),
        ("terraform.tfstate", include_str!("one-version/state.json")),
        (".planpad/cloud.json", include_str!("one-version/cloud.json")),
    ]);
    let planned = run(&mut workspace, "plan");
    assert_says(&planned, true, &["No changes."]);
    assert_eq!(run(&mut workspace, "state list").text.lines().count(), 6);
    assert_says(&run(&mut workspace, "apply"), true, &["0 added, 0 changed, 0 destroyed"]);
    assert_says(&run(&mut workspace, "plan"), true, &["No changes."]);
}

#[test]
fn declared_providers_plan_apply_and_settle() {
    let main = r#"terraform {
      required_providers {
        azapi   = { source = "Azure/azapi" }
        kubectl = { source = "gavinbunney/kubectl" }
      }
    }
    resource "azapi_resource" "a" {
      type      = "Microsoft.App/containerApps@2024-03-01"
      name      = "shop"
      parent_id = "/subscriptions/1/resourceGroups/g"
      body      = { properties = { size = 1 } }
    }
    data "kubectl_path_documents" "all" {
      pattern = "./k8s/*.yaml"
      vars    = { name = "shop" }
    }
    resource "kubectl_manifest" "all" {
      count     = length(data.kubectl_path_documents.all.documents)
      yaml_body = data.kubectl_path_documents.all.documents[count.index]
    }
    resource "template_dir" "a" {
      source_dir      = "k8s"
      destination_dir = "out"
      vars            = { name = "copy" }
    }
    locals {
      address = azapi_resource.a.output.properties.fqdn
    }
    output "ids" {
      value = [azapi_resource.a.id, kubectl_manifest.all[0].id]
    }"#;
    let yaml = "# Two\n---\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${name}\n---\napiVersion: apps/v1\nkind: Deployment\n";
    let mut workspace = files(&[("main.tf", main), ("k8s/a.yaml", yaml)]);
    let ids = ["/resourceGroups/g/providers/Microsoft.App/containerApps/shop", "/api/v1/namespaces/shop", "4 added"];
    assert_says(&run(&mut workspace, "apply"), true, &ids);
    assert_eq!(*workspace["out/a.yaml"], *yaml.replace("${name}", "copy").as_bytes());
    assert_says(&run(&mut workspace, "plan"), true, &["No changes."]);

    workspace.insert("k8s/a.yaml".to_owned(), yaml.replace("${name}", "other").as_bytes().into());
    workspace.insert("main.tf".to_owned(), main.replace("size = 1", "size = 2").as_bytes().into());
    let phrases = ["kubectl_manifest.all[0] must be replaced", "azapi_resource.a will be updated"];
    assert_says(&run(&mut workspace, "plan"), true, &phrases);
}
