//! The commands that conformance cases do not run. Printed lines and summaries are those of OpenTofu 1.11.5.

use std::rc::Rc;

use planpad_core::source::Files;
use planpad_core::workspace::{Request, Response, Workspace};
use planpad_mock_providers::folders::repository;
use serde_json::{Value, json};

const STATE: &str = "terraform.tfstate";

const MAIN: &str = r#"
resource "terraform_data" "a" { input = "x" }
resource "terraform_data" "n" {
  count = 2
  input = terraform_data.a.output
}
module "m" {
  source   = "./m"
  for_each = toset(["k"])
}
output "text" { value = "hi" }
output "list" { value = [1, 2] }
output "secret" {
  value     = "s"
  sensitive = true
}
"#;

/// Files that keep what commands write.
struct Folder {
    files: Files,
    env: Vec<(String, String)>,
}

impl Folder {
    fn of(files: &[(&str, &str)]) -> Folder {
        let files = files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().into())).collect();
        Folder { files, env: Vec::new() }
    }

    fn applied() -> Folder {
        let mut folder = Folder::of(&[("main.tf", MAIN), ("m/main.tf", r#"resource "terraform_data" "inner" {}"#)]);
        folder.text("apply");
        folder
    }

    fn run(&mut self, line: &str) -> Response {
        let args = line.split_whitespace().map(str::to_owned).collect();
        let request = Request { files: self.files.clone(), args, env: self.env.clone(), ..Request::default() };
        let response = Workspace::new(Rc::new(repository())).run(request);
        for (path, bytes) in &response.wrote {
            match bytes {
                Some(bytes) => self.files.insert(path.clone(), bytes.clone()),
                None => self.files.remove(path),
            };
        }
        response
    }

    #[track_caller]
    fn text(&mut self, line: &str) -> String {
        let response = self.run(line);
        assert!(response.ok, "{line}: {:?}", summaries(&response));
        response.text
    }

    /// Each line fails with just that summary, and writes nothing.
    #[track_caller]
    fn refuses(&mut self, lines: &[(&str, &str)]) {
        for (line, summary) in lines {
            let response = self.run(line);
            assert_eq!((response.ok, summaries(&response), response.wrote.len()), (false, vec![*summary], 0), "{line}");
        }
    }

    fn json(&self, path: &str) -> Value {
        serde_json::from_slice(&self.files[path]).unwrap_or_default()
    }
}

fn summaries(response: &Response) -> Vec<&str> {
    response.diagnostics.iter().map(|diagnostic| &*diagnostic.summary).collect()
}

#[test]
fn an_absent_state_is_an_error_only_for_the_state_commands() {
    let mut folder = Folder::of(&[("main.tf", "")]);
    folder.refuses(&[
        ("state list", "No state file was found!"),
        ("state rm a.b", "No state file was found!"),
        ("taint a.b", "No such resource instance"),
        ("output -json x", "Output \"x\" not found"),
    ]);
    assert_eq!(folder.text("show"), "No state.\n");
    assert_eq!(folder.text("show -json"), "{\"format_version\":\"1.0\"}\n");
    assert_eq!(folder.text("output -json"), "{}\n");
    for (line, warning) in [
        ("output", "No outputs found"),
        ("taint -allow-missing a.b", "No such resource instance"),
        ("refresh", "Empty or non-existent state"),
    ] {
        let response = folder.run(line);
        assert_eq!((response.ok, summaries(&response)), (true, vec![warning]));
    }
}

#[test]
fn a_damaged_state_is_never_written() {
    let mut folder = Folder::applied();
    for path in ["bad.tfstate", "terraform.tfstate.d/bad/terraform.tfstate"] {
        folder.files.insert(path.to_owned(), b"{\"version\": 4, "[..].into());
    }
    folder.text("state rm terraform_data.n[0]");
    for line in [
        "taint -state=bad.tfstate terraform_data.a",
        "taint -state-out=bad.tfstate terraform_data.a",
        "untaint -state=bad.tfstate terraform_data.a",
        "state rm -state=bad.tfstate terraform_data.a",
        "state mv -state=bad.tfstate terraform_data.a terraform_data.b",
        "state mv -state-out=bad.tfstate terraform_data.a terraform_data.b",
        "import -state=bad.tfstate terraform_data.n[0] id",
        "import -state-out=bad.tfstate terraform_data.n[0] id",
        "refresh -state=bad.tfstate",
        "workspace new -state=bad.tfstate copy",
        "workspace delete -force bad",
    ] {
        let response = folder.run(line);
        assert_eq!((response.ok, response.wrote.len(), &*response.text), (false, 0, ""), "{line}");
        let place = response.diagnostics[0].range.as_ref().unwrap();
        assert!(place.filename.contains("bad"), "{line}");
    }
}

#[test]
fn output_hides_a_secret_unless_it_is_asked_for() {
    let mut folder = Folder::applied();
    assert_eq!(folder.text("output"), "list = [\n  1,\n  2,\n]\nsecret = <sensitive>\ntext = \"hi\"\n");
    assert!(folder.text("output -show-sensitive").contains("secret = \"s\"\n"));
    assert_eq!(folder.text("output secret"), "\"s\"\n");
    assert_eq!(folder.text("output -raw text"), "hi");
    assert_eq!(folder.text("output -json list"), "[1,2]\n");
    folder.refuses(&[
        ("output -raw list", "Unsupported value for raw output"),
        ("output -raw", "Output name required"),
        ("output -raw -json text", "Invalid output format"),
        ("output nope", "Output \"nope\" not found"),
        ("output a b", "Unexpected argument"),
    ]);
}

#[test]
fn the_state_is_listed_and_shown_by_address() {
    let mut folder = Folder::applied();
    let (counted, inner) = ("terraform_data.n[0]\nterraform_data.n[1]\n", "module.m[\"k\"].terraform_data.inner\n");
    assert_eq!(folder.text("state list"), format!("terraform_data.a\n{counted}{inner}"));
    assert_eq!(folder.text("state list module.m terraform_data.n"), format!("{inner}{counted}"));
    let shown: Value = serde_json::from_str(&folder.text("show -json")).unwrap();
    let id = shown["values"]["root_module"]["resources"][0]["values"]["id"].as_str().unwrap();
    assert_eq!(folder.text(&format!("state list -id={id}")), "terraform_data.a\n");
    let block = format!(
        "# terraform_data.a:\nresource \"terraform_data\" \"a\" {{\n    id     = \"{id}\"\n    input  = \"x\"\n    output = \"x\"\n}}\n"
    );
    assert_eq!(folder.text("state show terraform_data.a"), block);
    assert!(folder.text("show").starts_with(&block));
    folder.refuses(&[
        ("state list module.zz", "Unknown module"),
        ("state list module.m.terraform_data.inner", "Unknown resource"),
        ("state list terraform_data.n[5]", "Unknown resource instance"),
        ("state show terraform_data.n", "No instance found for the given address!"),
        ("state show", "Exactly one argument expected."),
        ("show nope", "Failed to read the given file as a state or plan file"),
    ]);
}

#[test]
fn a_taint_asks_for_a_replacement_until_it_is_taken_away() {
    let mut folder = Folder::applied();
    let said = folder.text("taint terraform_data.n[1]");
    assert_eq!(said, "Resource instance terraform_data.n[1] has been marked as tainted.\n");
    assert!(folder.text("plan").contains("terraform_data.n[1] is tainted, so it must be replaced"));
    let said = folder.text("untaint terraform_data.n[1]");
    assert_eq!(said, "Resource instance terraform_data.n[1] has been successfully untainted.\n");
    assert!(folder.text("plan").contains("No changes."));
    folder.refuses(&[
        ("untaint terraform_data.a", "Resource instance is not tainted"),
        ("taint terraform_data.n", "No such resource instance"),
        ("taint data.a.b", "Resource instance data.a.b cannot be tainted"),
        ("taint module.m", "Invalid address"),
    ]);
}

#[test]
fn state_mv_moves_instances_resources_and_modules() {
    let mut folder = Folder::applied();
    folder.refuses(&[
        ("state mv terraform_data.n terraform_data.a", "Invalid target address"),
        ("state mv terraform_data.n terraform_data.q[0]", "Invalid target address"),
        ("state mv terraform_data.a terraform_data.n[0]", "Invalid target address"),
        ("state mv terraform_data.a module.x", "Invalid target address"),
        ("state mv terraform_data.a other.b", "Invalid state move request"),
        ("state mv module.m module.z", "Invalid source address"),
        ("state mv module.m[\"k\"] module.m[\"k\"]", "Error moving state: destination module already exists"),
    ]);
    let trial = folder.run("state mv -dry-run terraform_data.a terraform_data.b");
    assert_eq!((&*trial.text, trial.wrote.len()), ("Would move \"terraform_data.a\" to \"terraform_data.b\"\n", 0));

    let dependencies = |folder: &Folder| folder.json(STATE)["resources"][1]["instances"][0]["dependencies"].clone();
    assert_eq!(dependencies(&folder), json!(["terraform_data.a"]));
    let said = folder.text("state mv terraform_data.a terraform_data.b");
    assert_eq!(said, "Move \"terraform_data.a\" to \"terraform_data.b\"\nSuccessfully moved 1 object(s).\n");
    assert_eq!(dependencies(&folder), Value::Null);

    folder.text("state mv terraform_data.n terraform_data.o");
    folder.text("state mv module.m[\"k\"] module.z");
    folder.text("state mv -state-out=other.tfstate terraform_data.o[0] terraform_data.p");
    assert_eq!(folder.text("state list"), "terraform_data.b\nterraform_data.o[1]\nmodule.z.terraform_data.inner\n");
    assert_eq!(folder.text("state list -state=other.tfstate"), "terraform_data.p\n");
}

#[test]
fn what_state_rm_forgets_can_be_imported() {
    let mut folder = Folder::applied();
    assert_eq!(folder.text("state rm -dry-run terraform_data.a"), "Would remove terraform_data.a\n");
    assert_eq!(
        folder.text("state rm terraform_data.n"),
        "Removed terraform_data.n[0]\nRemoved terraform_data.n[1]\nSuccessfully removed 2 resource instance(s).\n"
    );
    folder.refuses(&[
        ("state rm terraform_data.n", "Invalid target address"),
        ("import terraform_data.a abc", "Resource already managed by OpenTofu"),
        ("import terraform_data.n[7] abc", "Configuration for import target does not exist"),
        ("import module.m[\"q\"].terraform_data.inner abc", "Configuration for import target does not exist"),
        ("import module.zz.terraform_data.a abc", "Import to non-existent module"),
        ("import terraform_data.zz abc", "resource address \"terraform_data.zz\" does not exist in the configuration."),
        ("import terraform_data.n[0]", "The import command expects two arguments."),
    ]);
    assert!(
        folder.text("import terraform_data.n[1] abc").contains("Refreshing state... [id=abc]\n\nImport successful!")
    );
    assert_eq!(folder.text("state list -id=abc"), "terraform_data.n[1]\n");
}

#[test]
fn an_object_stays_in_an_implied_cloud_when_the_state_forgets_it() {
    let main = r#"resource "acme_thing" "t" { name = "n" }"#;
    let mut folder = Folder::of(&[("main.tf", main)]);
    folder.text("apply");
    folder.files.remove(".planpad/cloud.json").unwrap();
    let id = folder.json(STATE)["resources"][0]["instances"][0]["attributes"]["id"].as_str().unwrap().to_owned();
    folder.text("state rm acme_thing.t");
    folder.refuses(&[("import acme_thing.t other", "Cannot import non-existent remote object")]);
    folder.text(&format!("import acme_thing.t {id}"));
    let plan: Value = serde_json::from_str(&folder.run("plan").plan.unwrap().json()).unwrap();
    assert_eq!(plan["resource_changes"][0]["change"]["actions"], json!(["no-op"]));
}

#[test]
fn refresh_drops_what_is_gone_and_makes_nothing() {
    let main = "resource \"local_file\" \"f\" {\n filename = \"f\"\n content = \"c\"\n}\noutput \"o\" { value = 1 }";
    let mut folder = Folder::of(&[("main.tf", main)]);
    folder.text("apply");
    folder.files.remove("f").unwrap();
    assert_eq!(folder.text("refresh"), "\nOutputs:\n\no = 1\n");
    assert_eq!(folder.text("state list"), "");
    assert!(!folder.files.contains_key("f"));
}

#[test]
fn each_workspace_has_its_own_state() {
    let mut folder = Folder::applied();
    assert!(folder.text("workspace new dev").starts_with("Created and switched to workspace \"dev\"!\n"));
    assert_eq!(folder.text("workspace list"), "  default\n* dev\n\n");
    assert_eq!(folder.text("workspace show"), "dev\n");
    folder.refuses(&[
        ("state list", "No state file was found!"),
        ("workspace new dev", "Workspace \"dev\" already exists"),
        ("workspace new a/b", "The workspace name \"a/b\" is not allowed."),
        ("workspace select nope", "Workspace \"nope\" doesn't exist."),
        ("workspace delete dev", "Workspace \"dev\" is your active workspace."),
    ]);
    folder.text("apply");
    assert_eq!(folder.text("workspace select default"), "Switched to workspace \"default\".\n");
    folder.refuses(&[("workspace delete dev", "Workspace is not empty")]);
    assert!(folder.text("workspace delete -force dev").starts_with("Deleted workspace \"dev\"!\nWARNING"));
    assert_eq!(folder.text("workspace list"), "* default\n\n");

    folder.env.push(("TF_WORKSPACE".to_owned(), "ci".to_owned()));
    assert_eq!(folder.text("workspace show"), "ci\n");
    assert!(!folder.run("workspace select default").ok);

    folder.env[0].1.clear();
    folder.text("workspace new other");
    assert_eq!(folder.text("workspace show"), "other\n");
}

#[test]
fn graph_leaves_out_implied_edges() {
    let main = r#"
variable "v" { default = 1 }
resource "terraform_data" "a" { input = var.v }
output "o" { value = [var.v, terraform_data.a.id] }
"#;
    let expected = r#"digraph {
	compound = "true"
	newrank = "true"
	subgraph "root" {
		"[root] PROVIDER" [label = "PROVIDER", shape = "diamond"]
		"[root] terraform_data.a (expand)" [label = "terraform_data.a", shape = "box"]
		"[root] var.v" [label = "var.v", shape = "note"]
		"[root] output.o (expand)" -> "[root] terraform_data.a (expand)"
		"[root] PROVIDER (close)" -> "[root] terraform_data.a (expand)"
		"[root] root" -> "[root] output.o (expand)"
		"[root] root" -> "[root] PROVIDER (close)"
		"[root] terraform_data.a (expand)" -> "[root] PROVIDER"
		"[root] terraform_data.a (expand)" -> "[root] var.v (expand, reference)"
		"[root] var.v (expand, reference)" -> "[root] var.v"
	}
}

"#;
    let provider = r#"provider[\"terraform.io/builtin/terraform\"]"#;
    assert_eq!(Folder::of(&[("main.tf", main)]).text("graph"), expected.replace("PROVIDER", provider));
}

#[test]
fn validate_reports_test_files_unless_told_not_to() {
    let mut folder = Folder::of(&[("main.tf", ""), ("a.tftest.hcl", "nope {}")]);
    assert_eq!(folder.text("validate -no-tests"), "Success! The configuration is valid.\n");
    let report: Value = serde_json::from_str(&folder.run("validate -json").text).unwrap();
    assert_eq!((&report["valid"], &report["error_count"]), (&json!(false), &json!(1)));
    let (start, end) = (json!({"line": 1, "column": 1, "byte": 0}), json!({"line": 1, "column": 5, "byte": 4}));
    assert_eq!(report["diagnostics"][0]["range"], json!({"filename": "a.tftest.hcl", "start": start, "end": end}));
}

#[test]
fn a_test_prints_each_run_and_leaves_the_state_and_the_cloud_alone() {
    let tests = r#"
run "p" {}
run "f" {
  assert {
    condition     = acme_thing.t.name == "other"
    error_message = "No."
  }
}
run "e" { expect_failures = [acme_thing.t] }
run "s" {}
"#;
    let main = r#"resource "acme_thing" "t" { name = "n" }"#;
    let mut folder = Folder::of(&[("main.tf", main), ("a.tftest.hcl", tests), (STATE, "damaged")]);
    let response = folder.run("test");
    let runs = "  run \"p\"... pass\n  run \"f\"... fail\n  run \"e\"... fail\n  run \"s\"... skip\n";
    assert_eq!(response.text, format!("a.tftest.hcl... fail\n{runs}\nFailure! 1 passed, 2 failed, 1 skipped.\n"));
    assert_eq!((response.ok, response.wrote.len()), (false, 0));
    assert!(folder.run("test -verbose").text.contains("pass\n# acme_thing.t:\n"));
}

#[test]
fn mocks_and_overrides_stand_in_for_what_planpad_lacks() {
    let main = r#"
module "vpc" {
  source = "acme/vpc/aws"
  name   = "n"
}
resource "acme_thing" "t" { vpc = module.vpc.id }
"#;
    let tests = r#"
mock_provider "acme" {
  mock_resource "acme_thing" {
    defaults = { arn = "mocked" }
  }
}
override_module {
  target  = module.vpc
  outputs = { id = "vpc-1" }
}
run "both" {
  assert {
    condition     = acme_thing.t.arn == "mocked" && acme_thing.t.vpc == "vpc-1" && acme_thing.t.id != ""
    error_message = "No."
  }
}
"#;
    assert!(Folder::of(&[("main.tf", main), ("a.tftest.hcl", tests)]).text("test").ends_with("1 passed, 0 failed.\n"));
}

#[test]
fn help_lists_commands_that_exist_and_are_documented() {
    let mut folder = Folder::of(&[("main.tf", r#"resource "random_id" "r" { byte_length = 1 }"#)]);
    let help = folder.text("");
    assert_eq!(folder.text("-help"), help);
    for name in help.lines().filter_map(|line| line.strip_prefix("  ")?.split("  ").next()) {
        assert!(include_str!("../../../docs/commands.md").contains(&format!("`{name}")), "{name}");
        assert!(summaries(&folder.run(name)).iter().all(|summary| !summary.contains("no command")), "{name}");
    }
    folder.refuses(&[("state nosuch", "OpenTofu has no command named \"state nosuch\"")]);
    let version: Value = serde_json::from_str(&folder.text("version -json")).unwrap();
    assert_eq!(version["terraform_version"], "1.11.5");
    assert!(version["provider_selections"]["registry.opentofu.org/hashicorp/random"].is_string());
}

#[test]
fn an_output_that_is_no_longer_declared_outlasts_refresh_but_not_import() {
    let mut folder = Folder::applied();
    folder.files.insert("main.tf".to_owned(), MAIN.replace("output \"text\"", "output \"new\"").as_bytes().into());
    assert!(folder.text("refresh").ends_with("new = \"hi\"\nsecret = <sensitive>\ntext = \"hi\"\n"));
    folder.text("state rm terraform_data.n");
    folder.text("import terraform_data.n[0] abc");
    folder.refuses(&[("output text", "Output \"text\" not found")]);
}

fn messages(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap_or_default()).collect()
}

#[test]
fn nothing_that_opentofu_has_is_called_unknown() {
    let lines = [
        "force-unlock x",
        "login",
        "logout",
        "providers lock",
        "providers mirror x",
        "state push x",
        "state replace-provider a b",
        "init -from-module=x",
        "graph -plan=x",
        "show -config -json",
    ];
    let mut folder = Folder::applied();
    folder.refuses(&lines.map(|line| (line, "Not supported by Planpad")));
    let lines = ["share", "reset", "fmt -diff", "-seed=1 plan", "show -plan=x"];
    folder.refuses(&lines.map(|line| (line, "Only available on the command line")));
    folder.text("init -upgrade -backend=false -backend-config a=b -lockfile=readonly");
    assert_eq!(folder.text("env list"), "* default\n\n");
}

#[test]
fn help_describes_one_command_in_plain_text() {
    let mut folder = Folder::of(&[]);
    let help = folder.text("why -help");
    assert!(help.starts_with("Usage: why [FLAGS] ADDRESS[.ATTRIBUTE]\n") && help.contains("\n  -target-file=FILE "));
    assert!(!help.contains("]("));
    assert_eq!(folder.text("help state mv"), folder.text("state move -h"));
    assert!(!folder.text("state -help").contains("plan"));
}

#[test]
fn providers_and_get_list_the_modules() {
    let main = r#"
terraform {
  required_providers {
    a = { source = "x/a", version = "~> 1.2, != 1.3, 1.4, > 1, ~> 2, ~>1.2.3, <=3, = 1.4.0" }
  }
}
module "m" { source = "./m" }
"#;
    let mut folder = Folder::of(&[
        ("main.tf", main),
        ("m/main.tf", "resource \"null_resource\" \"x\" {}\nmodule \"n\" { source = \"./n\" }"),
        ("m/n/main.tf", ""),
        ("tests/a.tftest.hcl", "run \"two\" {\n  module { source = \"./m/n\" }\n}"),
    ]);
    assert_eq!(folder.text("get"), "- m in m\n- m.n in m/n\n- test.tests.a.two in m/n\n");
    // No version meets that constraint, which stops only the commands that need the provider.
    folder.refuses(&[("apply", "Failed to resolve provider packages")]);
    let set_main = |folder: &mut Folder, text: &str| folder.files.insert("main.tf".to_owned(), text.as_bytes().into());
    let sound = main.replace("~> 2, ~>1.2.3, ", "");
    set_main(&mut folder, &sound);
    folder.text("apply");
    set_main(&mut folder, main);
    let tree = "
Providers required by configuration:
.
├── provider[registry.opentofu.org/x/a] > 1.0.0, ~> 1.2, ~> 1.2.3, != 1.3.0, 1.4.0, ~> 2.0, <= 3.0.0
├── test.tests.a
│   └── run.two
└── module.m
    ├── provider[registry.opentofu.org/hashicorp/null]
    └── module.n

Providers required by state:

    provider[registry.opentofu.org/hashicorp/null]

";
    assert_eq!(folder.text("providers"), tree);
    set_main(&mut folder, &sound);
    let schemas = folder.run("providers schema -json");
    assert!(schemas.incomplete.iter().any(|gap| gap.detail.contains("x/a")));
    let null = &messages(&schemas.text)[0]["provider_schemas"]["registry.opentofu.org/hashicorp/null"];
    assert_eq!(
        null["resource_schemas"]["null_resource"]["block"]["attributes"]["triggers"],
        json!({ "type": ["map", "string"], "description_kind": "plain", "optional": true })
    );
}

#[test]
fn metadata_functions_gives_signatures() {
    let mut folder = Folder::of(&[]);
    let signatures = &messages(&folder.text("metadata functions -json"))[0]["function_signatures"];
    assert_eq!(signatures["core::split"]["return_type"], json!(["list", "string"]));
    assert_eq!(signatures["format"]["variadic_parameter"]["is_nullable"], true);
    assert_eq!((&signatures["sum"]["return_type"], &signatures["type"]), (&json!("dynamic"), &Value::Null));
    assert!(!folder.run("metadata functions").ok);
}

#[test]
fn state_out_and_backup_leave_the_old_state_whole() {
    let mut folder = Folder::applied();
    let before = folder.json(STATE);
    assert_eq!(messages(&folder.text("state pull"))[0], before);
    folder.text("destroy -state-out=out.tfstate -backup=unused");
    assert_eq!((folder.json(STATE), &folder.json("out.tfstate")["resources"]), (before.clone(), &json!([])));
    assert!(!folder.files.contains_key("unused"));
    let refused = folder.run("taint -backup=main.tf terraform_data.a");
    assert!(!refused.ok && refused.wrote.is_empty());
    folder.text("taint -backup=old terraform_data.a");
    assert_eq!(folder.json("old"), before);
    assert_ne!(folder.json(STATE), before);
    assert_eq!(Folder::of(&[]).text("state pull"), "");
}

#[test]
fn targets_come_from_files_too() {
    let mut folder = Folder::of(&[
        ("main.tf", "resource \"terraform_data\" \"c\" { count = 3 }"),
        ("one", "# a comment\n  terraform_data.c[0] # another\r\n"),
        ("blank", "terraform_data.c\n\n"),
    ]);
    assert!(folder.text("plan -target-file=one").contains("1 to add"));
    assert!(folder.text("plan -exclude-file=one").contains("2 to add"));
    folder.refuses(&[
        ("plan -target-file=blank", "Variable name required"),
        ("plan -exclude-file=one -target=a.b", "Invalid combination of arguments"),
    ]);
}

#[test]
fn deprecation_hides_warnings_of_all_modules_or_of_remote_ones() {
    let module = "variable \"v\" { deprecated = \"no\" }";
    let mut folder = Folder::of(&[
        ("main.tf", "module \"a\" {\n source = \"./a\"\n v = 1\n}\nmodule \"b\" {\n source = \"x/b/null\"\n v = 1\n}"),
        ("a/main.tf", module),
        (".terraform/modules/b/main.tf", module),
        (
            ".terraform/modules/modules.json",
            r#"{"Modules":[{"Key":"b","Source":"registry.opentofu.org/x/b/null","Version":"1.0.0","Dir":".terraform/modules/b"}]}"#,
        ),
    ]);
    let warnings = ["all", "local", "none"].map(|which| folder.run(&format!("plan -deprecation=module:{which}")));
    assert_eq!(warnings.map(|response| response.diagnostics.len()), [2, 1, 0]);
}

#[test]
fn import_reads_the_configuration_of_another_folder() {
    let main = "resource \"terraform_data\" \"b\" {}\nvariable \"v\" {}\noutput \"p\" { value = [path.module, path.root, var.v] }";
    let mut folder =
        Folder::of(&[("sub/main.tf", main), ("terraform.tfvars", "v = 1"), ("sub/terraform.tfvars", "v = 2")]);
    folder.text("import -config=sub terraform_data.b x");
    assert_eq!(folder.text("output -json p"), "[\"sub\",\"sub\",1]\n");
}

#[test]
fn the_stream_of_a_test_names_the_run_of_each_diagnostic() {
    let test = "run \"one\" {\n assert {\n condition = output.o == 2\n error_message = \"bad\"\n }\n}\nrun \"two\" {}";
    let mut folder = Folder::of(&[("main.tf", "output \"o\" { value = 1 }"), ("a.tftest.hcl", test)]);
    let sent = messages(&folder.run("test -json").text);
    let types: Vec<_> = sent.iter().filter_map(|message| message["type"].as_str()).collect();
    assert_eq!(types.join(" "), "version test_abstract test_file test_run diagnostic test_run test_summary");
    assert_eq!([&sent[4]["@testfile"], &sent[4]["@testrun"]], ["a.tftest.hcl", "one"]);
    assert_eq!(sent[4]["diagnostic"]["snippet"]["context"], "run \"one\"");
    assert_eq!(messages(&folder.text("init -json"))[1]["type"], "output");
    assert_eq!(messages(&folder.run("plan -nosuch -json").text)[1]["@level"], "error");
}

#[test]
fn a_console_expression_ends_where_its_brackets_do() {
    use planpad_core::syntax::sketch::is_unfinished;
    for open in ["(1 +", "[1, # ]", "{\na = 1", "<<E\na", "1 /* x", "\"a${", "f(\"${g(\")\")}\""] {
        assert!(is_unfinished(open), "{open}");
    }
    for ended in
        [r#"upper("${lower("http://x")}")"#, "\"(\"", "1 # (", "<<E\n(\nE", "1 /* ( */", "\"a", "1)", "", "1 +"]
    {
        assert!(!is_unfinished(ended), "{ended}");
    }
}
