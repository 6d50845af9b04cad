//! Every table against `schemas.json`, which is what the real providers report.

use planpad_language::address::{Mode, ProviderSource};
use planpad_language::provider::Registry;
use planpad_language::schema::{Block, Schema};
use planpad_language::value::json::{Json, read_type};
use planpad_mock_providers::folders::repository;
use serde_json::json;

fn source(address: &str) -> ProviderSource {
    let parts: Vec<&str> = address.split('/').collect();
    ProviderSource { host: parts[0].into(), namespace: parts[1].into(), name: parts[2].into() }
}

#[track_caller]
fn assert_block(block: &Block, real: &Json, place: &str) {
    let names = |key: &str| real[key].as_object().into_iter().flat_map(|members| members.keys()).collect::<Vec<_>>();
    assert_eq!(
        block.attributes.iter().map(|attribute| &*attribute.name).collect::<Vec<_>>(),
        names("attributes"),
        "{place}"
    );
    assert_eq!(block.blocks.iter().map(|nested| &*nested.name).collect::<Vec<_>>(), names("block_types"), "{place}");
    for attribute in &block.attributes {
        let real = &real["attributes"][&*attribute.name];
        let flags = ["required", "optional", "computed", "sensitive", "write_only", "deprecated"];
        assert_eq!(
            (
                Some(attribute.ty.clone()),
                [
                    attribute.required,
                    attribute.optional,
                    attribute.computed,
                    attribute.sensitive,
                    attribute.write_only,
                    attribute.deprecated
                ]
            ),
            (read_type(&real["type"]), flags.map(|flag| real[flag] == true)),
            "{place}.{}",
            attribute.name
        );
    }
    for nested in &block.blocks {
        let (real, place) = (&real["block_types"][&*nested.name], format!("{place}.{}", nested.name));
        let bounds = ["min_items", "max_items"].map(|key| real[key].as_u64().unwrap_or(0) as usize);
        assert_eq!([nested.min_items, nested.max_items], bounds, "{place}");
        assert_eq!(format!("{:?}", nested.nesting).to_lowercase(), real["nesting_mode"], "{place}");
        assert_block(&nested.block, &real["block"], &place);
    }
}

fn assert_schema(schema: &Schema, real: &Json, place: &str) {
    assert_eq!(schema.version, real["version"], "{place}");
    assert_block(&schema.block, &real["block"], place);
}

#[test]
fn the_types_and_their_schemas_are_the_real_ones() {
    let rows: Vec<(String, String, String, Json)> = serde_json::from_str(include_str!("schemas.json")).unwrap();
    let mocks = repository();
    for (address, _, _, config) in rows.iter().filter(|row| row.1 == "provider") {
        let provider = mocks.find(&source(address)).expect(address);
        let of_kind = |keyword: &'static str| rows.iter().filter(move |row| row.0 == *address && row.1 == keyword);
        assert_schema(&provider.config_schema(), config, address);
        let mut functions: Vec<_> = provider.functions().iter().map(|function| function.name).collect();
        functions.sort();
        assert_eq!(json!(functions), of_kind("functions").next().unwrap().3);
        for mode in [Mode::Managed, Mode::Data, Mode::Ephemeral] {
            let mut names = provider.type_names(mode);
            names.sort();
            assert_eq!(names, of_kind(mode.keyword()).map(|row| &row.2).collect::<Vec<_>>());
            for (_, _, name, real) in of_kind(mode.keyword()) {
                assert_schema(&provider.schema(mode, name).expect(name), real, name);
            }
        }
    }
}

#[test]
fn a_provider_is_found_on_either_registry_but_not_under_another_owner() {
    let addresses = [
        "registry.terraform.io/hashicorp/random",
        "registry.opentofu.org/hashicorp/random",
        "registry.opentofu.org/someone/random",
        "example.com/hashicorp/random",
    ];
    assert_eq!(addresses.map(|address| repository().find(&source(address)).is_some()), [true, true, false, false]);
}
