//! When `replay.sh` asks before it runs anything.

use planpad_core::scenario::replay::{Replay, ReplayVerdict, check};

use crate::file;

fn verdict(path: &str, text: &str) -> ReplayVerdict {
    check(&Replay { files: vec![file("first.tf", ""), file(path, text)], commands: Vec::new() })
}

#[track_caller]
fn asks(path: &str, text: &str, reason: &str) {
    let because = verdict(path, text).asks_because.unwrap_or_default();
    assert!(because.contains(reason), "{text}\ngave: {because}");
}

#[track_caller]
fn passes(path: &str, text: &str) {
    assert_eq!(verdict(path, text).asks_because, None, "{text}");
}

fn requiring(entry: &str) -> String {
    format!("terraform {{\n required_providers {{\n {entry}\n }}\n}}")
}

fn state(resource: &str) -> String {
    format!(
        r#"{{"version": 4, "serial": 1, "outputs": {{}}, "resources": [{{"mode": "managed", "name": "a", {resource}}}]}}"#
    )
}

#[test]
fn providers_that_only_compute_pass() {
    for type_name in ["terraform_data", "random_pet", "null_resource", "time_static", "tls_private_key"] {
        passes("main.tf", &format!("resource \"{type_name}\" \"a\" {{}}"));
    }
    passes("main.tf", "provider \"null\" { alias = \"b\" }\nresource null_resource a { provider = null.b }");
    passes("main.tf", "resource random_pet a { provider = random.b[each.key] }");
    passes("main.tf", "import {\n to = module.m[each.key].random_id.a\n id = \"x\"\n}");
    passes("data.json", r#"{"resource": {"aws_vpc": {"a": {}}}}"#);
}

#[test]
fn any_other_type_asks_wherever_it_stands() {
    for type_name in
        ["aws_vpc", "external", "http", "local_file", "tls_certificate", "terraform_remote_state", "randomx_a"]
    {
        for kind in ["resource", "data", "ephemeral"] {
            asks(
                "main.tf",
                &format!("\n{kind} \"{type_name}\" \"a\" {{}}"),
                &format!("`main.tf:2` uses `{type_name}`"),
            );
        }
        asks("main.tf", &format!("check \"c\" {{\n data \"{type_name}\" \"a\" {{}}\n}}"), type_name);
        asks("main.tf", &format!("import {{ to = module.random_pet[0].{type_name}.a[each.key] }}"), type_name);
    }
    for path in ["a.tofu", "m/deep/a.tf", "a_override.tf", "A.TF"] {
        asks(path, "resource aws_vpc a {}", "aws_vpc");
    }
    asks("main.tf", "action \"aws_lambda_invoke\" \"a\" {}", "`action`");
}

#[test]
fn json_syntax_is_judged_alike() {
    passes("a.tf.json", r#"{"//": "provisioner", "resource": {"random_pet": {"a": {"provider": "random.b"}}}}"#);
    asks("a.tf.json", r#"{"\u0072esource": {"aws_vpc": {"a": {}}}}"#, "aws_vpc");
    asks("a.tofu.json", r#"[{"locals": {}}, {"data": [{"http": {"a": [{}]}}]}]"#, "http");
    asks("a.tf.json", r#"{"resource": {"random_pet": {"a": {}}}, "resource": {"aws_vpc": {"a": {}}}}"#, "aws_vpc");
    asks(
        "a.tf.json",
        r#"{"resource": {"null_resource": {"a": {"provisioner": [{"local-exec": {}}]}}}}"#,
        "provisioner",
    );
    asks(
        "a.tf.json",
        r#"{"resource": {"random_pet": {"a": {"provider": "random", "provider": "aws"}}}}"#,
        "well formed",
    );
    asks("a.tf.json", r#"{"terraform": {"required_providers": {"random": {"source": "x/random"}}}}"#, "x/random");
    asks("a.tf.json", r#"{"module": {"m": {"source": "./${var.up}"}}}"#, "module");
}

#[test]
fn comments_and_heredocs_neither_hide_nor_add_anything() {
    passes("main.tf", "# resource \"aws_vpc\" \"a\" {}\nlocals {\n source = <<E\nprovisioner \"local-exec\" {}\nE\n}");
    asks("main.tf", "resource /* \"random_pet\" */ \"aws_vpc\" \"a\" {}", "aws_vpc");
    asks("main.tf", "locals { a = \"/*\" }\nresource \"aws_vpc\" \"a\" {}\n# */", "aws_vpc");
    asks("main.tf", "# <<E\nresource \"aws_vpc\" \"a\" {}\n# E", "aws_vpc");
}

#[test]
fn a_local_name_cannot_stand_for_another_provider() {
    passes("main.tf", &requiring("random = { source = \"registry.terraform.io/HashiCorp/random\", version = \"3\" }"));
    passes("main.tf", &requiring("random = \"~> 3.0\""));
    for entry in [
        "random = { source = \"other/random\" }",
        "random = { \"\\u0073ource\" = \"hashicorp/aws\" }",
        "random = { (\"source\") = \"hashicorp/aws\" }",
        "random = ({ source = \"hashicorp/aws\" })",
        "random = { source = \"example.com/hashicorp/random\" }",
        "random = { source = \"hashicorp/random\", source = \"hashicorp/aws\" }",
        "random = { source = \"hashicorp/${\"aws\"}\" }",
        "aws = { version = \"6\" }",
        "aws = \"6\"",
    ] {
        asks("main.tf", &requiring(entry), "provider");
    }
    asks("main.tf", "provider \"aws\" {}", "`aws`");
    asks("main.tf", "resource \"random_pet\" \"a\" { provider = aws.b }", "`aws`");
    asks("main.tf", "resource \"random_pet\" \"a\" { provider = \"aws\" }", "provider");
    asks("main.tf", "module \"m\" {\n source = \"./m\"\n providers = { random = aws }\n}", "`aws`");
}

#[test]
fn a_module_must_be_inside_the_scenario() {
    let call = |source: &str| format!("module \"m\" {{ source = \"{source}\" }}");
    passes("main.tf", &call("./m"));
    passes("a/main.tf", &call("../b"));
    for source in
        ["hashicorp/random", "a/b/aws", "git::https://example.com/m", "../m", "./a/../../m", "/m", "./${var.m}"]
    {
        asks("main.tf", &call(source), "module");
    }
    asks("a/main.tf", &call("..\\\\..\\\\m"), "module");
}

#[test]
fn provisioners_ask() {
    asks("main.tf", "resource \"terraform_data\" \"a\" {\n provisioner \"local-exec\" {}\n}", "provisioner");
    asks("main.tf", "removed {\n from = terraform_data.a\n provisioner \"local-exec\" {}\n}", "provisioner");
}

#[test]
fn a_backend_asks_and_is_replaced() {
    for (path, text) in [
        ("main.tf", "terraform {\n backend s3 {}\n}"),
        ("main.tf", "terraform {\n cloud /**/ {}\n}"),
        ("a.tf.json", r#"{"terraform": [{"b\u0061ckend": {"s3": {}}}]}"#),
        ("main.tf", "terraform {"),
    ] {
        let ReplayVerdict { asks_because, may_have_backend } = verdict(path, text);
        assert!(asks_because.is_some() && may_have_backend, "{text}");
    }
    assert!(!verdict("main.tf", "resource \"aws_vpc\" \"backend\" {}").may_have_backend);
    asks("main.tf", "terraform {\n encryption {}\n}", "encryption");
}

#[test]
fn a_provider_that_is_only_in_a_state_asks() {
    let random = r#""type": "random_pet", "provider": "provider[\"registry.opentofu.org/hashicorp/random\"]""#;
    passes("terraform.tfstate", &state(&format!(r#"{random}, "instances": [{{"attributes": {{"id": "a"}}}}]"#)));
    passes("terraform.tfstate", "");
    for path in ["terraform.tfstate", "terraform.tfstate.d/b/terraform.tfstate"] {
        asks(path, &state(&random.replace("hashicorp/random", "hashicorp/aws")), "hashicorp/aws");
    }
    asks("terraform.tfstate", &state(&format!(r#"{random}, "Provider": "x""#)), "`Provider`");
    asks("terraform.tfstate", &state(&format!(r#"{random}, "instances": [{{"provider": "x"}}]"#)), "provider");
    asks("terraform.tfstate", r#"{"version": 3, "modules": []}"#, "`modules`");
}

#[test]
fn test_files_are_judged() {
    passes("tests/a.tftest.hcl", "run \"a\" {\n module { source = \"./setup\" }\n}");
    asks("tests/a.tftest.hcl", "run \"a\" {\n module { source = \"../setup\" }\n}", "module");
    asks("a.tofutest.hcl", "provider \"aws\" {}", "`aws`");
    asks("a.tftest.hcl", "run \"a\" {\n backend \"s3\" {}\n}", "backend");
    asks("a.tftest.json", r#"{"run": {"a": {"module": {"source": "a/b/aws"}}}}"#, "module");
}

#[test]
fn text_that_does_not_parse_asks() {
    for (path, text) in [("a.tf", "locals {"), ("a.tf.json", "{"), ("a.tftest.hcl", "run"), ("terraform.tfstate", "x")]
    {
        asks(path, text, "syntax error");
    }
    asks("a.tf", "resource \"random_pet\" {}", "well formed");
}

#[test]
fn installed_files_and_saved_plans_ask() {
    for path in [".terraform/terraform.tfstate", ".terraform/modules/modules.json", "terraform.d/plugins/a.txt"] {
        asks(path, "", "`init`");
    }
    asks("notes.txt", "PK\u{3}\u{4} PK\u{5}\u{6}", "saved plan");
}

#[test]
fn commands_that_can_bring_in_another_state_ask() {
    let asks = |line: &str| {
        let commands = vec![line.split(' ').map(String::from).collect()];
        check(&Replay { files: Vec::new(), commands }).asks_because.is_some()
    };
    for line in ["apply -var=a=1 -replace a.b", "plan -out=p", "apply p", "state mv a.b a.c", "workspace new b"] {
        assert!(!asks(line), "{line}");
    }
    for line in ["apply -state=a.txt", "apply --state a.txt", "state push a.txt", "state replace-provider a b", "login"]
    {
        assert!(asks(line), "{line}");
    }
}
