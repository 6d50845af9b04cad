//! The reader on a small table, and the committed tables against it.

use planpad_language::address::Mode;
use planpad_language::schema::{Nesting, Trust};
use planpad_language::value::json::to_text;
use planpad_language::value::{Type, Value};

use crate::table::{Entry, Facts, RelationKind, Table, Unset, Wording};

const SMALL: &str = r#"{
"about":{"format":1,"name":"toy","version":"1.2.3"},
"data toy_box":{"of":{"id":["string","oc"]}},
"pooled 0a":{"port":["number","oRA",{"default":80,"range":[1,null]}],"since":["string","cU?"]},
"pooled 1b":{"at":["map","bool"]},
"provider":{"of":{"zone":["string","o"]}},
"resource toy_box":{"version":2,"sdk":false,"measured":"create replace","conflicts":["kind rule.port"],"of":{"kind":["string","rRI",{"among":["a","b"],"says":"enum"}],"note":["string","ocN!"],"logs":[["list",["object","1b"]],"c"],"url":["string","c",{"unknownWhen":["kind"]}],"zone":["string","oc",{"from":"zone"}],"spec":["single","o",{"of":"0a"}],"rule":["set","bdKA",{"max":3,"of":"0a"}]}},
"resource toy_box_lid":{"deprecated":true,"measured":"create","of":{}}
}
"#;

fn open(text: &str) -> Table {
    Table::open(text.into()).unwrap()
}

fn resource(table: &Table, name: &str) -> Entry {
    table.entry(Mode::Managed, name).unwrap().unwrap()
}

fn unset(facts: &Facts, path: &str) -> String {
    match &facts.at(path).unwrap().unset {
        Unset::Default(value) => to_text(value),
        other => format!("{other:?}"),
    }
}

fn committed(name: &str) -> Table {
    open(&std::fs::read_to_string(format!("{}/providers/{name}/{name}.json", env!("CARGO_MANIFEST_DIR"))).unwrap())
}

#[test]
fn types_are_found_by_mode_and_whole_name() {
    let table = open(SMALL);
    assert_eq!((table.name(), table.version()), ("toy", "1.2.3"));
    assert_eq!(table.type_names(Mode::Managed), ["toy_box", "toy_box_lid"]);
    assert_eq!(table.type_names(Mode::Data), ["toy_box"]);
    assert!(table.type_names(Mode::Ephemeral).is_empty());
    assert!(table.entry(Mode::Managed, "toy_bo").unwrap().is_none());
    assert!(table.config_entry().unwrap().schema.block.attribute("zone").unwrap().optional);
}

#[test]
fn a_line_gives_a_schema() {
    let schema = resource(&open(SMALL), "toy_box").schema;
    assert_eq!((schema.version, schema.trust), (2, Trust::Measured));
    assert!(schema.block.attribute("kind").unwrap().required);
    assert_eq!(schema.block.attribute("logs").unwrap().ty.to_string(), "list(object({ at = map(bool) }))");
    let rule = schema.block.block("rule").unwrap();
    assert_eq!((rule.nesting, rule.min_items, rule.max_items), (Nesting::Set, 0, 3));
    assert_eq!(rule.block.attribute("port").unwrap().ty, Type::Number);
    assert!(matches!(schema.block.attribute("spec").unwrap().nested, Some((Nesting::Single, _))));
}

#[test]
fn a_line_gives_facts_at_every_depth() {
    let Entry { facts, relations, .. } = resource(&open(SMALL), "toy_box");
    let planned = ["rule.port", "spec.port", "note", "url", "zone", "rule", "spec"].map(|path| unset(&facts, path));
    assert_eq!(planned, ["80", "80", "Null", "Unknown", "Setting(\"zone\")", "Unknown", "Null"]);

    let at = |path| facts.at(path).unwrap();
    let replaces =
        ["rule.port", "kind", "rule", "zone"].map(|path| (at(path).replace_on_change, at(path).replace_on_add));
    assert_eq!(replaces, [(true, true), (true, false), (false, true), (false, false)]);
    assert!(at("zone").replace_measured && !at("note").replace_measured);
    assert!(at("zone").unset_measured && !at("rule.since").unset_measured);
    assert!(at("rule.since").unknown_on_update && at("rule").deprecated);
    assert_eq!(at("url").unknown_when, ["kind".into()]);
    assert!(matches!(&at("rule.port").range, (Some(least), None) if to_text(least) == "1"));

    let allowed = at("kind").allowed.as_ref().unwrap();
    assert_eq!(allowed.values.iter().filter_map(Value::as_str).collect::<Vec<_>>(), ["a", "b"]);
    assert_eq!((allowed.any_case, allowed.wording), (true, Wording::Enum));
    let permitted = ["b", "B", "a b", "b c", "c", ""].map(|text| allowed.permits(&Value::string(text)));
    assert_eq!(permitted, [true, true, true, false, false, false]);
    assert_eq!(relations[0].kind, RelationKind::Conflicts);
    assert_eq!(relations[0].paths, ["kind".into(), "rule.port".into()]);
}

#[test]
fn trust_needs_both_defaults_and_replacement() {
    let lid = resource(&open(SMALL), "toy_box_lid");
    assert_eq!(lid.schema.trust, Trust::SchemaOnly);
    assert!(lid.facts.deprecated && lid.measured.create && !lid.measured.replace);
}

#[test]
fn a_damaged_table_is_an_error() {
    let unopenable =
        ["<html>", &SMALL[..200], &SMALL.replace("\"format\":1", "\"format\":2"), &SMALL.replace("\"data", "\"zata")];
    for text in unopenable {
        assert!(Table::open(text.into()).is_err(), "{text}");
    }
    let edits = [
        ("pooled 0a", "pooled 0b"),
        ("\"default\":80", "\"default\":[]"),
        ("\"string\",\"cU?\"", r#""list","b",{"of":"0a"}"#),
    ];
    for (old, new) in edits {
        assert!(open(&SMALL.replace(old, new)).entry(Mode::Managed, "toy_box").is_err(), "{new}");
    }
}

#[test]
fn a_checkout_with_windows_line_ends_reads_the_same() {
    assert_eq!(resource(&open(&SMALL.replace('\n', "\r\n")), "toy_box").schema.version, 2);
}

#[test]
fn every_committed_type_decodes() {
    for (name, resources, data) in
        [("aws", 1659, 663), ("google", 1242, 426), ("azurerm", 1132, 396), ("kubernetes", 81, 27)]
    {
        let table = committed(name);
        assert_eq!(table.name(), name);
        assert_eq!((table.type_names(Mode::Managed).len(), table.type_names(Mode::Data).len()), (resources, data));
        table.config_entry().unwrap();
        for mode in [Mode::Managed, Mode::Data, Mode::Ephemeral] {
            for type_name in table.type_names(mode) {
                assert!(table.entry(mode, type_name).expect(type_name).is_some());
            }
        }
    }
}

#[test]
fn nearly_every_committed_resource_type_is_measured() {
    for table in ["aws", "google", "azurerm", "kubernetes"].map(committed) {
        let names = table.type_names(Mode::Managed);
        let measured = names.iter().filter(|name| resource(&table, name).schema.trust == Trust::Measured).count();
        assert!(measured * 100 >= names.len() * 97, "{}: {measured} of {}", table.name(), names.len());
    }
}

/// These guard the measuring tool: a table that loses one of them was measured wrongly.
#[test]
fn committed_tables_hold_well_known_facts() {
    let facts = [
        ("aws_instance", "availability_zone", "Unknown", true),
        ("aws_instance", "monitoring", "Unknown", false),
        ("aws_instance", "root_block_device", "Unknown", false),
        ("aws_instance", "root_block_device.delete_on_termination", "true", false),
        ("aws_instance", "root_block_device.encrypted", "Unknown", true),
        ("aws_lambda_function", "memory_size", "128", false),
        ("aws_security_group", "description", "\"Managed by Terraform\"", true),
        ("aws_subnet", "region", "Setting(\"region\")", true),
        ("aws_subnet", "tags", "Null", false),
        ("azurerm_resource_group", "location", "Null", true),
        ("azurerm_storage_account", "https_traffic_only_enabled", "true", false),
        ("google_service_account", "project", "Setting(\"project\")", true),
        ("google_storage_bucket", "storage_class", "\"STANDARD\"", false),
        ("kubernetes_namespace_v1", "metadata.name", "Unknown", true),
        ("kubernetes_service_v1", "spec.type", "\"ClusterIP\"", false),
    ];
    for (name, path, planned, replaces) in facts {
        let Entry { facts, .. } = resource(&committed(name.split('_').next().unwrap()), name);
        let member = facts.at(path).unwrap();
        assert!(member.unset_measured && member.replace_measured, "{name}.{path}");
        assert_eq!((&*unset(&facts, path), member.replace_on_change), (planned, replaces), "{name}.{path}");
    }
}
