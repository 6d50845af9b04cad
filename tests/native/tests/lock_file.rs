//! The advice that `.terraform.lock.hcl` leads to. A conformance case holds its errors.

use planpad_core::config::{Cache, Inputs, LOCK_FILE, load};
use planpad_core::diagnostic::Code;
use planpad_core::eval::Context;
use planpad_core::source::Files;
use planpad_mock_providers::folders::repository;

/// The code, the place and the detail of what is said when `random` is constrained and locked like this.
fn advice(cache: &mut Cache, constraint: &str, host: &str, locked: &str) -> Vec<(Code, String, String)> {
    let main = format!(
        "terraform {{\n  required_providers {{\n    random = {{ version = \"{constraint}\" }}\n  }}\n}}\n\
         resource \"random_pet\" \"a\" {{}}\nresource \"random_pet\" \"b\" {{}}\n"
    );
    let lock = format!("provider \"{host}/hashicorp/random\" {{\n  version = \"{locked}\"\n}}\n");
    let files: Files = [("main.tf", main), (LOCK_FILE, lock)]
        .iter()
        .map(|(path, text)| (path.to_string(), text.as_bytes().into()))
        .collect();
    let cx = Context::new(&files, "default", 0, "2025-01-01T00:00:00Z");
    let mut diagnostics = Vec::new();
    load(&cx, cache, &repository(), &Inputs::default(), &mut diagnostics);
    let place = |span: Option<_>| span.map(|span| cx.sources.place(span)).unwrap_or_default();
    diagnostics.iter().map(|found| (found.code, place(found.span), found.detail.clone())).collect()
}

const OPENTOFU: &str = "registry.opentofu.org";

#[test]
fn a_locked_version_far_from_the_mock_is_named_once() {
    // One cache throughout, which must notice each change to the file.
    let mut cache = Cache::default();
    for (host, locked) in
        [(OPENTOFU, "2.3.1"), (OPENTOFU, "3.99.0"), (OPENTOFU, "4.0.0"), ("registry.terraform.io", "2.0.0")]
    {
        let detail = format!(
            "Planpad follows `hashicorp/random` 3.9.0. The lock file selects {locked}, which may behave otherwise."
        );
        let expected = (Code::AnotherProviderVersionStandsIn, format!("{LOCK_FILE}:2"), detail);
        assert_eq!(advice(&mut cache, ">= 2", host, locked), [expected]);
    }
    for (host, locked) in [(OPENTOFU, "3.9.0"), (OPENTOFU, "3.9.7"), (OPENTOFU, "3.1.0"), ("example.com", "2.0.0")] {
        assert_eq!(advice(&mut cache, ">= 2", host, locked), [], "{locked}");
    }
}

#[test]
fn advice_on_a_constraint_names_the_locked_version() {
    let detail = "Planpad follows `hashicorp/random` 3.9.0, which does not meet `~> 2.0`. \
                  The lock file selects 2.3.1, which may behave otherwise.";
    let expected = (Code::AnotherProviderVersionStandsIn, "main.tf:3".to_owned(), detail.to_owned());
    assert_eq!(advice(&mut Cache::default(), "~> 2.0", OPENTOFU, "2.3.1"), [expected]);
}

#[test]
fn a_locked_version_that_the_configuration_refuses_is_pointed_out() {
    let detail = "`.terraform.lock.hcl` selects `hashicorp/random` 3.1.0, which does not meet `>= 3.5`, \
                  so a plain `init` fails.";
    let expected = (Code::LockedProviderVersionIsNotAllowed, "main.tf:3".to_owned(), detail.to_owned());
    assert_eq!(advice(&mut Cache::default(), ">= 3.5", OPENTOFU, "3.1.0"), [expected]);
}
