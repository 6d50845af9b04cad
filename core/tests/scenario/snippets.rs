//! The configuration that the page has the engine write.

use planpad_core::snippets::{ImportBlock, ImportWish, import_block, provider_block, requirements_of};

fn import(address: &str, id: &str) -> Option<ImportBlock> {
    import_block(&ImportWish { address: address.into(), id: id.into() })
}

#[test]
fn an_imported_id_stays_text() {
    let text = import("a_b.c", "${x}%{y}\"\u{8}").map(|block| block.text);
    assert_eq!(text.as_deref(), Some("import {\n  to = a_b.c\n  id = \"$${x}%%{y}\\\"\\u0008\"\n}\n"));
}

#[test]
fn an_import_has_the_address_of_one_managed_instance() {
    let names = import("module.m[ \"a.b\" ].a_b.c[0]", "x").map(|block| [block.address, block.resource]);
    assert_eq!(names, Some(["module.m[\"a.b\"].a_b.c[0]".into(), "module.m.a_b.c".into()]));
    for address in ["", "a_b", "module.m", "data.a_b.c", "a_b.c.d", "a_b.1", "a_b.c}", "a_b.c[\"${x}\"]"] {
        assert_eq!(import(address, "x"), None, "{address}");
    }
}

#[test]
fn only_providers_that_are_called_are_required() {
    let text = requirements_of("[\"provider::aws::x\", \"${provider::time::f(provider :: terraform :: g(\"");
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let entries = r#"terraform = { source = "terraform.io/builtin/terraform" } time = { source = "hashicorp/time" }"#;
    assert_eq!(words, format!("terraform {{ required_providers {{ {entries} }} }}"));
}

#[test]
fn a_provider_block_has_its_alias_and_its_required_blocks() {
    let text = provider_block("azurerm", Some("west"), ["features"].into_iter());
    assert_eq!(text, "provider \"azurerm\" {\n  alias = \"west\"\n\n  features {}\n}\n");
}
