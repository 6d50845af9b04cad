//! A provider that only its folder knows of, in a namespace of its own and with two versions.
#![expect(clippy::unwrap_used, reason = "a test stops at what it does not expect")]

mod versions;

use std::path::Path;

use planpad_core::address::{Mode, ProviderSource};
use planpad_core::dialect::Dialect;
use planpad_core::provider::Registry;
use planpad_core::source::Files;
use planpad_core::workspace::{Request, Response};
use planpad_mock_providers::Mocks;
use planpad_mock_providers::folders::Folders;
use planpad_native::Engine;
use serde_json::{Value as Json, json};

fn folders() -> Folders {
    Folders::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../mock-providers/tests/folders")).unwrap()
}

fn source(namespace: &str) -> ProviderSource {
    ProviderSource { namespace: namespace.into(), ..ProviderSource::implied("toybox") }
}

/// Runs `command` on a ball with these arguments, and keeps what it writes.
fn run(files: &mut Files, command: &str, arguments: &str) -> Response {
    let text = format!(
        r#"terraform {{
          required_providers {{
            toybox = {{ source = "acme/toybox" }}
          }}
        }}
        resource "toybox_ball" "a" {{
          {arguments}
        }}
        resource "toybox_ticket" "a" {{}}
        output "ball" {{ value = "${{toybox_ball.a.id}} ${{toybox_ball.a.colour}}" }}
        output "uuid_version" {{ value = substr(toybox_ticket.a.result, 14, 1) }}"#
    );
    files.insert("main.tf".to_owned(), text.as_bytes().into());
    let request = Request { files: files.clone(), args: vec![command.to_owned()], ..Request::default() };
    let response = Engine::new(folders()).unwrap().run(request).unwrap();
    for (path, bytes) in &response.wrote {
        files.insert(path.clone(), bytes.clone().unwrap());
    }
    response
}

#[test]
fn it_follows_its_table_its_rules_and_the_hook_that_they_name() {
    let mut files = Files::new();
    let applied = run(&mut files, "apply", r#"name = "bouncy""#).text;
    assert!(applied.contains(r#"ball = "top/bouncy red""#) && applied.contains(r#"uuid_version = "4""#), "{applied}");

    let mut planned = |arguments| run(&mut files, "plan", arguments).text;
    assert!(planned(r#"name = "bouncy""#).contains("No changes."));
    assert!(planned("name = \"bouncy\"\nsize = 2").contains("toybox_ball.a will be updated in-place"));
    assert!(planned(r#"name = "flat""#).contains("toybox_ball.a must be replaced"));

    let refused = run(&mut files, "plan", "name = \"bouncy\"\nsize = 0");
    assert!(!refused.ok && refused.diagnostics.iter().any(|error| error.detail == "`size` must be at least 1."));
}

#[test]
fn each_version_has_its_own_table_and_rules() {
    let mocks = folders().mocks().unwrap();
    folders().table_names().for_each(|name| folders().load(&mocks, name).unwrap());
    assert_eq!(mocks.versions(&source("acme")), ["2.0.0", "1.4.0"]);
    assert_eq!(mocks.find(&source("acme")).unwrap().version(), "2.0.0");
    assert!(mocks.find(&source("hashicorp")).is_none());
    for (version, colour, has_size) in [("2.0.0", "red", true), ("1.4.0", "blue", false)] {
        let provider = mocks.find_version(&source("acme"), version).unwrap();
        let default = provider.remarks(Mode::Managed, "toybox_ball", &["colour"]).default.unwrap();
        assert_eq!(default.as_str(), Some(colour));
        assert_eq!(provider.schema(Mode::Managed, "toybox_ball").unwrap().block.attribute("size").is_some(), has_size);
        let page = format!("https://registry.terraform.io/providers/acme/toybox/{version}/docs/resources/ball");
        assert_eq!(provider.docs_url(Dialect::Terraform, Mode::Managed, "toybox_ball"), Some(page));
    }
}

#[test]
fn a_faulty_folder_is_an_error_that_names_the_file_and_the_fault() {
    let versions = json!([{ "version": "2.0.0", "table": "toybox.json" }]);
    let good = json!({ "source": "acme/toybox", "versions": versions });
    let fault = |catalog: Json| Mocks::new(&catalog.to_string()).err().unwrap();
    let manifests = [
        (json!({ "source": "toybox", "versions": versions }), "`source` must be `[HOST/]NAMESPACE/NAME`"),
        (json!({ "source": "acme/toybox", "versions": [] }), "`versions` must list at least one version"),
        (json!({ "source": "acme/toybox", "version": "1" }), "`version` means nothing here"),
        (json!({ "source": "other/toybox", "versions": versions }), "another release has a table named `toybox.json`"),
        (good.clone(), "another folder has the source `acme/toybox`"),
    ];
    for (manifest, problem) in manifests {
        assert_eq!(fault(json!({ "manifests": { "a": good, "b": manifest } })), format!("b/manifest.json: {problem}"));
    }
    let tables = [
        (folders().packed("toybox-1").unwrap(), "it is the table of `toybox` 1.4.0"),
        (folders().packed("toybox").unwrap().replace("uuid4", "uuid5"), "the rule `hook=random.uuid5` makes no sense"),
    ];
    for (text, problem) in tables {
        let mocks =
            Mocks::new(&json!({ "manifests": { "a": good }, "tables": { "toybox": text } }).to_string()).unwrap();
        assert!(mocks.find(&source("acme")).is_none());
        assert_eq!(mocks.take_missing(), ["toybox"]);
        assert_eq!(mocks.load("toybox", &text).unwrap_err(), problem);
    }
}
