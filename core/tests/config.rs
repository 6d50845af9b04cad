//! What loading does beyond OpenTofu's verdicts, which the conformance cases hold: the cache, limits, advice and
//! what survives an error.

use std::rc::Rc;

use planpad_core::address::ProviderSource;
use planpad_core::config::{Cache, Child, InputFlag, Inputs, Loaded, Module, ModuleId, load};
use planpad_core::diagnostic::Diagnostic;
use planpad_core::eval::Context;
use planpad_core::ids::Id;
use planpad_core::limits::{MODULE_CALLS, MODULE_DEPTH};
use planpad_core::provider::{Provider, Registry};
use planpad_core::source::Files;

struct NoProviders;

impl Registry for NoProviders {
    fn find(&self, _: &ProviderSource) -> Option<Rc<dyn Provider>> {
        None
    }
}

struct Run {
    cx: Context,
    loaded: Loaded,
    diagnostics: Vec<Diagnostic>,
}

impl Run {
    fn with(cache: &mut Cache, files: &[(&str, &str)], inputs: &Inputs) -> Run {
        let files: Files = files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().into())).collect();
        let cx = Context::new(&files, "default", 0, "2025-01-01T00:00:00Z");
        let mut diagnostics = Vec::new();
        let loaded = load(&cx, cache, &NoProviders, inputs, &mut diagnostics);
        Run { cx, loaded, diagnostics }
    }

    fn of(files: &[(&str, &str)]) -> Run {
        Run::with(&mut Cache::default(), files, &Inputs::default())
    }

    fn module(&self, index: usize) -> &Rc<Module> {
        &self.loaded.config.modules[ModuleId::from_index(index)].module
    }

    fn said(&self) -> Vec<String> {
        let place = |found: &Diagnostic| found.span.map(|span| self.cx.sources.place(span)).unwrap_or_default();
        self.diagnostics
            .iter()
            .map(|found| format!("{:?} {} {}", found.severity, place(found), found.summary))
            .collect()
    }

    /// The one file's text with every fix applied.
    fn fixed(&self, text: &str) -> String {
        let mut edits: Vec<_> =
            self.diagnostics.iter().filter_map(|found| found.fix.as_ref()).flat_map(|fix| &fix.edits).collect();
        edits.sort();
        edits.iter().rev().fold(text.to_owned(), |mut text, (span, new)| {
            text.replace_range(span.start as usize..span.end as usize, new);
            text
        })
    }
}

fn call(name: &str, source: &str) -> String {
    format!("module \"{name}\" {{\n  source = \"{source}\"\n}}\n")
}

#[test]
fn an_empty_workspace_has_an_empty_root() {
    let run = Run::of(&[]);
    assert_eq!((run.loaded.has_files, &*run.module(0).folder, run.said()), (false, ".", vec![]));
}

#[test]
fn a_folder_is_decoded_once_for_all_calls_and_kept_while_it_is_unchanged() {
    let (mut cache, inputs) = (Cache::default(), Inputs::default());
    let child = ("m/main.tf", "output \"a\" {}");
    let first = Run::with(&mut cache, &[("main.tf", &(call("a", "./m") + &call("b", "./m/../m"))), child], &inputs);
    let second = Run::with(&mut cache, &[("main.tf", &call("c", "./m")), child], &inputs);
    assert!(Rc::ptr_eq(first.module(1), first.module(2)) && Rc::ptr_eq(first.module(1), second.module(1)));
    assert_eq!(first.said(), ["Error m/main.tf:1 Missing required argument"]);
    assert_eq!(second.said(), first.said());

    Run::with(&mut cache, &[("main.tf", ""), child], &inputs);
    let again = Run::with(&mut cache, &[("main.tf", &call("c", "./m")), child], &inputs);
    assert!(!Rc::ptr_eq(first.module(1), again.module(1)), "a run that does not use a folder drops it");
}

#[test]
fn a_warm_cache_gives_what_a_cold_one_does() {
    let with_argument = "module \"a\" {\n  source = \"./m\"\n  size = 1\n}";
    let workspaces: [&[(&str, &str)]; 4] = [
        &[("main.tf", with_argument), ("m/main.tf", "")],
        &[("main.tf", with_argument), ("m/main.tf", "variable \"size\" {}")],
        &[("main.tf", with_argument), ("m/main.tf", "variable \"size\" {}"), ("m/more.tf", "variable \"size\" {}")],
        &[
            ("a.txt", ""),
            ("main.tf", with_argument),
            ("m/main.tf", "variable \"size\" {}"),
            ("m/more.tf", "variable \"size\" {}"),
        ],
    ];
    let mut cache = Cache::default();
    for files in workspaces {
        let (warm, cold) = (Run::with(&mut cache, files, &Inputs::default()), Run::of(files));
        assert_eq!(warm.diagnostics, cold.diagnostics);
        assert_eq!(warm.module(0).calls[0].broken, files[1].1.is_empty());
    }
}

#[test]
fn a_cycle_of_calls_is_named_but_one_that_a_variable_ends_is_not() {
    let run = Run::of(&[
        ("main.tf", &call("a", "./a")),
        ("a/main.tf", &call("b", "../b")),
        ("b/main.tf", &call("back", "../a")),
    ]);
    assert_eq!(run.said(), ["Error b/main.tf:2 Module calls itself"]);
    assert!(run.diagnostics[0].detail.contains("`module.b`, then `module.back`"));

    let counting = |depth: usize| {
        let text = format!(
            "variable \"n\" {{ default = {depth} }}\n\
             module \"next\" {{\n source = var.n > 0 ? \"./\" : \"./end\"\n n = var.n - 1\n}}"
        );
        Run::of(&[("main.tf", &text), ("end/main.tf", "variable \"n\" {}")])
    };
    let run = counting(MODULE_DEPTH - 1);
    assert_eq!((run.said(), run.loaded.config.modules.len()), (vec![], MODULE_DEPTH + 1));
    assert_eq!([0, MODULE_DEPTH - 1].map(|id| run.module(id).calls[0].source.to_string()), ["./", "./end"]);
    assert_eq!(counting(MODULE_DEPTH).said(), ["Error main.tf:2 Planpad limit reached"]);
}

#[test]
fn calls_that_multiply_are_refused_once() {
    let texts: Vec<_> = (0..40)
        .map(|n| (format!("{n}/main.tf"), ["a", "b"].map(|name| call(name, &format!("../{}", n + 1))).concat()))
        .collect();
    let root = call("a", "./0");
    let files: Vec<_> =
        texts.iter().map(|(path, text)| (&**path, &**text)).chain([("main.tf", &*root), ("40/main.tf", "")]).collect();
    let run = Run::of(&files);
    assert_eq!((run.diagnostics.len(), run.diagnostics[0].fatal), (1, true));
    assert_eq!(run.loaded.config.modules.len(), MODULE_CALLS + 1);
    assert!(run.loaded.config.modules.iter().all(|node| node.children.len() == node.module.calls.len()));
}

#[test]
fn defaults_that_multiply_are_refused() {
    let ty = (0..30).fold("string".to_owned(), |inner, level| {
        format!("list(object({{ a = optional({inner}, {}) }}))", if level == 0 { "\"x\"" } else { "[{}, {}, {}, {}]" })
    });
    let run = Run::of(&[("main.tf", &format!("variable \"v\" {{\n type = {ty}\n default = [{{}}]\n}}"))]);
    assert_eq!(run.said(), ["Error main.tf:3 Invalid default value for variable"]);
    assert!(run.diagnostics[0].detail.contains("where Planpad stops"));
}

#[test]
fn a_source_can_rest_on_a_long_chain_of_locals() {
    let chain: String = (0..20_000).map(|n| format!("l{n} = true ? local.l{0} : local.l{0}\n", n + 1)).collect();
    let text = format!("locals {{\n{chain}l20000 = \"./m\"\n}}\n{}", call("a", "${local.l0}"));
    let run = Run::of(&[("main.tf", &text), ("m/main.tf", "")]);
    assert_eq!((run.said(), &*run.module(1).folder), (vec![], "m"));
}

#[test]
fn a_remote_module_is_used_only_if_the_manifest_has_the_one_asked_for() {
    let manifest = r#"{"Modules": [{"Key": "", "Source": "", "Dir": "."},
        {"Key": "net", "Source": "registry.terraform.io/acme/net/aws", "Version": "5.1.0",
         "Dir": ".terraform/modules/net"}]}"#;
    let run = |source: &str, version: &str| {
        Run::of(&[
            ("main.tf", &format!("module \"net\" {{\n source = \"{source}\"\n version = \"{version}\"\n}}")),
            (".terraform/modules/modules.json", manifest),
            (".terraform/modules/net/main.tf", &call("inner", "./inner")),
            (".terraform/modules/net/inner/main.tf", ""),
        ])
    };
    let found = run("acme/net/aws", "~> 5.0");
    assert_eq!((found.said(), &*found.module(2).folder), (vec![], ".terraform/modules/net/inner"));
    assert_eq!(found.loaded.config.modules.iter().map(|node| node.is_remote).collect::<Vec<_>>(), [false, true, true]);
    for (outdated, said, reason) in [
        (run("acme/net/aws", ">= 6"), "Error main.tf:2 Module version requirements have changed", "version 5.1.0"),
        (run("acme/dns/aws", "5.1.0"), "Error main.tf:2 Module source has changed", "another source"),
    ] {
        assert_eq!(outdated.said(), [said]);
        assert!(outdated.diagnostics[0].detail.contains(reason));
        assert!(outdated.loaded.config.modules[ModuleId::ROOT].children == [Child::Failed]);
    }
}

#[test]
fn the_environment_loses_to_files_and_files_to_flags() {
    let env = ["a", "b", "c", "undeclared"].map(|name| (format!("TF_VAR_{name}"), "env".to_owned()));
    let inputs = Inputs { env: env.into(), flags: vec![InputFlag::Var("c=flag".into())], ..Inputs::default() };
    let files = [
        ("main.tf", "variable a {}\nvariable b {}\nvariable c {}"),
        ("terraform.tfvars", "b = \"file\"\nc = \"file\""),
    ];
    let Loaded { given, input_diagnostics, .. } = Run::with(&mut Cache::default(), &files, &inputs).loaded;
    let values: Vec<_> = given.values().map(|given| (given.value.as_str(), given.from_file)).collect();
    assert_eq!(values, [(Some("env"), false), (Some("file"), true), (Some("flag"), false)]);
    assert_eq!(input_diagnostics, []);
}

#[test]
fn a_default_never_stands_in_for_a_value_that_could_not_be_read() {
    let run = Run::of(&[("main.tf", "variable a { default = 0 }"), ("terraform.tfvars", "\"a\" = 3\n")]);
    assert!(run.loaded.given["a"].failed);
}

#[test]
fn a_broken_block_is_declared_and_leaves_its_neighbours_whole() {
    let run = Run::of(&[("main.tf", "resource \"a_b\" \"c\" {\n  count = (\n}\n\nresource \"a_b\" \"d\" {}\n")]);
    assert_eq!(run.module(0).resources.values().map(|block| block.broken).collect::<Vec<_>>(), [true, false]);
    assert_eq!(run.diagnostics.len(), 1);
    for text in ["resorce \"a_b\" \"c\" {}", "resource \"a_b\" {}", "moved {\n from = a.b\n}", "removed {}"] {
        assert!(Run::of(&[("main.tf", text)]).module(0).incomplete, "{text}");
    }
}

#[test]
fn a_syntax_error_draws_no_further_errors() {
    for text in [
        "variable \"a\" {\n  type = list(\n  default = 1\n}\n",
        "variable \"a\" {\n  validation {\n    condition = var.a ==\n    error_message = \"x\"\n  }\n}\n",
        "locals {\n  a = 1 +\n}\nmodule \"m\" {\n  source = local.a\n}\n",
        "module \"m\" {\n  source =\n  providers = {}\n}\n",
        "moved {\n  from = a.\n  to = a.b\n}\n",
        "check \"a\" {\n  assert {\n    condition = !\n    error_message = \"x\"\n  }\n}\n",
        "provider \"a\" {}\nprovider \"a\" {\n  alias =\n  for_each = {}\n}\n",
        "terraform {\n  required_providers {\n    a = { source = }\n  }\n}\n",
        "resource \"a_b\" \"c\" {\n  lifecycle {\n    ignore_changes = [a.]\n  }\n}\n",
    ] {
        let run = Run::of(&[("main.tf", text)]);
        let (_, syntax) = planpad_core::syntax::parse_file(&run.cx.sources.find("main.tf").unwrap());
        let shown: Vec<_> = run.diagnostics.into_iter().filter(|found| !found.is_follow_on()).collect();
        assert!(!syntax.is_empty() && shown == syntax, "{text}{shown:#?}");
    }
}

#[test]
fn a_file_that_is_passed_over_is_named() {
    let names = [".a.tf", "._a.tf", "README.md", "a.TF", "a.tf.txt", "b.tf", "b.tofu", "b.tf~", "prod.tfvars"];
    let said = Run::of(&names.map(|name| (name, ""))).said();
    assert_eq!(
        said,
        [".a.tf", "a.TF", "a.tf.txt", "b.tf", "prod.tfvars"].map(|name| format!("Advice {name}:1 File is not loaded"))
    );
}

#[test]
fn what_is_not_simulated_is_advice_and_no_error() {
    let text = "terraform {\n required_version = \">= 1.12\"\n backend \"s3\" {}\n encryption {}\n}\n\
                resource \"a_b\" \"c\" {\n provisioner \"local-exec\" {}\n}";
    assert_eq!(
        Run::of(&[("main.tf", text)]).said(),
        [
            "Advice main.tf:7 Provisioners are not run",
            "Advice main.tf:2 Unsupported OpenTofu Core version",
            "Advice main.tf:3 The state stays in the workspace",
            "Advice main.tf:4 The state is not encrypted",
        ]
    );
}

#[test]
fn syntax_that_only_terraform_has_is_named() {
    for text in [
        "action \"a\" \"b\" {}",
        "import {\n to = a.b\n id = 1\n identity = {}\n}",
        "resource a b {\n lifecycle {\n action_trigger {}\n }\n}",
    ] {
        assert!(Run::of(&[("main.tf", text)]).diagnostics[0].hints[0].starts_with("Only Terraform"), "{text}");
    }
}

#[test]
fn fixes_leave_nothing_to_report() {
    for text in [
        "# Old line ends\routput \"a\" {\r  value = 1\r}\r",
        "variable \"a\" {\n type = \"map\"\n}\nvariable \"b\" {\n type = list(strng)\n}",
        "resource a b {\n depends_on = [\"a.c\", \"${a.d}\"]\n lifecycle {\n ignore_changes = [\"*\"]\n }\n}",
        "terraform {\n required_providers {\n a = { sorce = \"b/a\" }\n }\n}",
        "resource a b {\n depends_on = a.c\n lifecycle {\n ignore_changes = \"all\"\n }\n}",
        "module \"m\" {\n source = \"modules/m\"\n}",
    ] {
        let run = |text: &str| Run::of(&[("main.tf", text), ("modules/m/main.tf", "")]);
        let fixed = run(text).fixed(text);
        assert_eq!((fixed == text, run(&fixed).said()), (false, vec![]), "{fixed}");
    }
}

#[test]
fn a_mismatch_of_providers_shows_both_sides() {
    let requiring = |name: &str, source: &str| {
        format!("terraform {{\n required_providers {{\n {name} = {{ source = \"{source}\" }}\n }}\n}}\n")
    };
    let root = requiring("dns", "acme/dns") + "module m {\n source = \"./m\"\n providers = { dns = dns }\n}";
    let run = Run::of(&[("main.tf", &root), ("m/main.tf", &requiring("dns", "other/dns"))]);
    assert_eq!(run.said(), ["Error main.tf:8 Provider type mismatch"]);
    let places: Vec<_> = run.diagnostics[0].labels.iter().map(|label| run.cx.sources.place(label.span)).collect();
    assert_eq!(places, ["main.tf:3", "m/main.tf:3"]);
}

#[test]
fn no_edit_of_one_character_panics_or_silently_loses_a_resource() {
    let text = r#"terraform {
  required_version = ">= 1.6"
  required_providers { r = { source = "a/r", version = "~> 1.0", configuration_aliases = [r.x] } }
  backend "local" { path = local.a }
}
provider "r" {
  alias    = "x"
  for_each = toset([local.a])
}
variable "v" {
  type    = map(object({ a = optional(tuple([number]), [1]) }))
  default = { k = {} }
}
locals { a = "./m" }
resource "r_a" "b" {
  provider = r.x["./m"]
  lifecycle { replace_triggered_by = [r_a.c[count.index].id] }
}
module "m" {
  source    = local.a
  providers = { r = r.x[each.key] }
}
import {
  to = module.m[0].r_a.b[each.key]
  id = "1"
}
removed { from = module.n.r_a.b }
"#;
    for at in 0..text.len() {
        for new in ["", "\"", "{", "}", "[", ".", "\n", "é"] {
            let edited = format!("{}{new}{}", &text[..at], &text[at + 1..]);
            for other in ["m/main.tf", "override.tf"] {
                let run = Run::of(&[("main.tf", &edited), (other, if other == "override.tf" { text } else { "" })]);
                assert!(run.module(0).incomplete || !run.module(0).resources.is_empty(), "{edited}");
            }
        }
    }
}
