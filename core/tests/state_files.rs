//! Reading and writing state files: what is kept, what is dropped with advice, and what is refused.

use std::rc::Rc;

use planpad_core::address::{InstanceKey, Mode};
use planpad_core::cause::{Causes, Origin};
use planpad_core::diagnostic::Severity;
use planpad_core::schema::{Attribute, Block, NestedBlock, Nesting, Schema, Trust};
use planpad_core::source::{Files, Sources};
use planpad_core::state::{self, State};
use planpad_core::value::json::{Json, to_text};
use planpad_core::value::{Type, Value};
use serde_json::json;

const PROVIDER: &str = r#"provider["registry.opentofu.org/hashicorp/toy"]"#;

struct Reading {
    state: Option<State>,
    /// Each with its severity, summary and detail, and the text that it points at.
    said: Vec<(Severity, String, String, String)>,
    causes: Causes,
}

/// `toy_box` has a schema of version 1, `toy_guess` a guessed one, and other types none.
fn schema(type_name: &str) -> Option<Rc<Schema>> {
    let rule = Block::new(vec![Attribute::new("port", Type::Number)], Vec::new());
    let rules = NestedBlock { name: "rule".into(), nesting: Nesting::Set, block: rule, min_items: 0, max_items: 0 };
    let attributes = vec![Attribute::new("id", Type::String), Attribute::new("input", Type::Dynamic)];
    let (block, trust) = match type_name {
        "toy_box" => (Block::new(attributes, vec![rules]), Trust::Checked),
        "toy_guess" => (Block::guess(&Value::object([("id", Value::bool(true))])), Trust::NoSchema),
        _ => return None,
    };
    Some(Rc::new(Schema { version: 1, block, trust }))
}

fn read(text: impl AsRef<[u8]>) -> Reading {
    let (sources, causes, mut diagnostics) = (Sources::new(&Files::new()), Causes::default(), Vec::new());
    let source = sources.add("terraform.tfstate", text.as_ref().into());
    let state = state::read(&source, (&|_, _, name| schema(name), &|_, _, _, _| None), &causes, &mut diagnostics);
    let said = diagnostics.iter().map(|diagnostic| {
        let place = diagnostic.span.map(|span| sources.text(span)).unwrap_or_default();
        (diagnostic.severity, diagnostic.summary.to_string(), diagnostic.detail.clone(), place)
    });
    Reading { state, said: said.collect(), causes }
}

fn file(resources: Json) -> Json {
    json!({ "version": 4, "terraform_version": "1.11.5", "serial": 7, "lineage": "l", "outputs": {}, "resources": resources, "check_results": null })
}

fn resource(type_name: &str, instances: Json) -> Json {
    json!({ "mode": "managed", "type": type_name, "name": "x", "provider": PROVIDER, "instances": instances })
}

/// A whole object of `toy_box`, with `fields` laid over it.
fn object(fields: Json) -> Json {
    let mut object = json!({ "schema_version": 1, "attributes": { "id": "a", "input": null, "rule": [] }, "sensitive_attributes": [] });
    fields.as_object().into_iter().flatten().for_each(|(name, value)| object[name] = value.clone());
    object
}

fn one_box(fields: Json) -> Json {
    file(json!([resource("toy_box", json!([object(fields)]))]))
}

fn only_value(state: &State) -> &Value {
    &state.instances.values().next().and_then(|instance| instance.current.as_ref()).expect("an object").value
}

#[track_caller]
fn round_trip(file: &Json) -> State {
    let reading = read(file.to_string());
    assert_eq!(reading.said, []);
    let state = reading.state.expect("a state");
    assert_eq!(&serde_json::from_str::<Json>(&state::write(&state)).expect("JSON"), file);
    state
}

#[test]
fn an_empty_file_is_an_empty_state() {
    for text in ["", " \n"] {
        assert!(read(text).state.is_some_and(|state| state.is_empty() && state.lineage.is_empty()));
    }
}

#[test]
fn unknown_fields_survive_at_every_level() {
    let mut file = one_box(json!({ "private": "bnVsbA==", "identity": { "n": 1.50 } }));
    file["later"] = json!([true]);
    file["resources"][0]["later"] = json!("<r>");
    file["outputs"] =
        json!({ "o": { "value": [1], "type": ["set", "number"], "sensitive": true, "deprecated": "old", "later": 1 } });
    let result = json!({ "object_addr": "output.o", "status": "pass", "later": 2 });
    file["check_results"] = json!([{ "object_kind": "output", "config_addr": "output.o", "status": "pass", "objects": [result], "later": 3 }]);
    let mut state = round_trip(&file);
    assert_eq!(state.deprecation("o"), Some("old"));
    state.set_deprecation("o", None);
    assert!(state::write(&state).contains(r#""sensitive":true,"later":1}"#));
}

#[test]
fn keys_deposed_objects_and_provider_instances_survive() {
    let provider = |key: &str| format!("module.m.{PROVIDER}.by_zone[\"{key}\"]");
    let instances = json!([
        object(
            json!({ "index_key": "a\"", "provider": provider("east"), "status": "tainted", "create_before_destroy": true })
        ),
        object(json!({ "index_key": "a\"", "provider": provider("east"), "deposed": "00000001" })),
        object(
            json!({ "index_key": "b", "provider": provider("west"), "dependencies": ["module.m.data.toy_box.d", "toy_box.y"] })
        ),
    ]);
    let module = r#"module.m["$${x}.]\"\n\u0001é"].module.n[10]"#;
    let state = round_trip(&file(
        json!([{ "module": module, "mode": "managed", "type": "toy_box", "name": "x", "instances": instances }]),
    ));
    let (address, last) = state.instances.last_key_value().unwrap();
    assert_eq!(address.module.0[0].1, InstanceKey::Name("${x}.]\"\n\u{1}é".into()));
    assert_eq!(last.provider.key, InstanceKey::Name("west".into()));
    assert_eq!(last.current.as_ref().unwrap().dependencies[0].resource.mode, Mode::Data);
}

#[test]
fn check_results_of_every_kind_survive() {
    let result = |kind: &str, block: &str, instance: &str| {
        let objects = json!([{ "object_addr": instance, "status": "fail", "failure_messages": ["no"] }]);
        json!({ "object_kind": kind, "config_addr": block, "status": "fail", "objects": objects })
    };
    let mut file = file(json!([]));
    file["check_results"] = json!([
        result("resource", "module.m.data.toy_box.x", "module.m[0].data.toy_box.x[\"k\"]"),
        result("check", "check.c", "check.c"),
        result("var", "module.m.var.v", "module.m[1].var.v"),
        { "object_kind": "output", "config_addr": "output.o", "status": "unknown", "objects": null },
    ]);
    assert_eq!(round_trip(&file).checks.len(), 4);
}

#[test]
fn with_no_schema_attributes_are_plain_json_and_none_is_lost() {
    let attributes = json!({ "id": { "value": 1, "type": "number" }, "more": [{ "a": null }] });
    for type_name in ["toy_guess", "toy_other"] {
        let instances = json!([object(json!({ "schema_version": 3, "attributes": attributes }))]);
        let state = round_trip(&file(json!([resource(type_name, instances)])));
        assert_eq!(to_text(only_value(&state).get("id").unwrap()), r#"{"type":"number","value":1}"#);
    }
}

#[test]
fn a_sensitive_path_is_a_mark_that_names_the_state() {
    let attributes =
        json!({ "id": "a", "input": { "value": { "k": [1, 2] }, "type": ["map", ["list", "number"]] }, "rule": [] });
    let index = |value: Json, ty: &str| json!({ "type": "index", "value": { "value": value, "type": ty } });
    let path =
        json!([{ "type": "get_attr", "value": "input" }, index(json!("k"), "string"), index(json!(1), "number")]);
    let file = one_box(json!({ "attributes": attributes, "sensitive_attributes": [path] }));
    round_trip(&file);
    let Reading { state, causes, .. } = read(file.to_string());
    let [(path, marks)] = &only_value(state.as_ref().unwrap()).marked_paths()[..] else { panic!("one mark") };
    assert_eq!(planpad_core::value::show_path(path), r#".input["k"][1]"#);
    let origin = causes.root(marks.sensitive_cause().unwrap());
    assert!(matches!(origin, Some((Origin::State(address), _)) if &*address == "toy_box.x"));
}

#[test]
fn terraforms_provider_addresses_become_opentofus() {
    for written in [
        r#"provider["registry.terraform.io/hashicorp/toy"]"#,
        r#"provider["registry.terraform.io/-/toy"]"#,
        "provider.toy",
    ] {
        let mut file = one_box(json!({}));
        file["resources"][0]["provider"] = written.into();
        let state = read(file.to_string()).state.unwrap();
        assert_eq!(state.instances.values().next().unwrap().provider.to_string(), PROVIDER);
    }
}

#[test]
fn another_schema_version_is_read_as_far_as_it_fits() {
    let attributes =
        json!({ "id": "a", "old": 1, "unset": null, "rule": [{ "port": "http", "cidr": "x" }, { "port": "22" }] });
    let Reading { state, said, .. } =
        read(one_box(json!({ "schema_version": 0, "attributes": attributes })).to_string());
    assert_eq!(to_text(only_value(&state.unwrap())), r#"{"id":"a","input":null,"rule":[{"port":22},{"port":null}]}"#);
    let [(Severity::Advice, _, detail, _)] = &said[..] else { panic!("{said:?}") };
    assert!(detail.contains("version 0") && detail.ends_with(": `old`, `rule.cidr`, `rule.port`."), "{detail}");
}

#[test]
fn a_kind_of_block_that_the_state_lacks_is_empty() {
    let state = read(one_box(json!({ "attributes": { "id": "a" } })).to_string()).state.unwrap();
    assert_eq!(to_text(only_value(&state)), r#"{"id":"a","input":null,"rule":[]}"#);
}

#[test]
fn a_damaged_state_is_refused_at_its_place() {
    let with = |field: &str, value: Json| {
        let mut file = one_box(json!({}));
        *file.pointer_mut(field).unwrap() = value;
        format!("{file:#}")
    };
    let stored = |fields: Json| one_box(fields).to_string();
    let (unsupported, invalid) = ("Unsupported state file format", "Invalid state file format");
    let metadata = "Invalid resource instance metadata in state";
    let cases = [
        ("{\n\"version\": 4,\n x}".to_owned(), unsupported, "x"),
        (r#"{"version": 4"#.to_owned(), unsupported, "4"),
        ("{}".to_owned(), unsupported, "{"),
        ("[]".to_owned(), invalid, "["),
        (with("/version", json!(3)), unsupported, "3"),
        (with("/serial", json!(-1)), invalid, "-1"),
        (with("/resources", json!("none")), invalid, "\"none\""),
        (with("/resources/0/mode", json!("other")), "Invalid resource mode in state", "\"other\""),
        (with("/resources/0/name", json!("a b")), invalid, "\"a b\""),
        (with("/resources/0/provider", json!("toy")), invalid, "\"toy\""),
        (with("/resources/0/provider", json!(null)), "Provider field missing state", "{"),
        (
            with("/resources/0/instances", json!([object(json!({})), object(json!({}))])),
            "Duplicate resource instance in state",
            "{",
        ),
        (
            with("/outputs", json!({ "o": { "value": 1, "type": "int" } })),
            "Invalid output value type in state",
            "\"int\"",
        ),
        (
            with("/outputs", json!({ "o": { "value": "x", "type": "bool" } })),
            "Invalid output value saved in state",
            "\"x\"",
        ),
        (stored(json!({ "index_key": 1.5 })), metadata, "1.5"),
        (stored(json!({ "status": "ready" })), metadata, "\"ready\""),
        (stored(json!({ "deposed": "1" })), metadata, "\"1\""),
        (stored(json!({ "dependencies": ["toy_box"] })), invalid, "\"toy_box\""),
        (stored(json!({ "attributes": { "id": [] } })), invalid, "{"),
        (stored(json!({ "attributes_flat": {} })), unsupported, "{"),
        (stored(json!({ "sensitive_attributes": [[{ "type": "splat" }]] })), "Unsupported path step", "{"),
        ("[".repeat(100_000), "Planpad limit reached", "["),
        (
            with("/outputs", json!({ "o": { "value": ["N"], "type": ["list", "number"] } }))
                .replace("\"N\"", "1e99999"),
            "Planpad limit reached",
            "[",
        ),
    ];
    for (text, summary, place) in cases {
        let Reading { state, said, .. } = read(&text);
        let said: Vec<_> = said.iter().map(|(severity, summary, _, place)| (*severity, &**summary, &**place)).collect();
        assert!(state.is_none() && said == [(Severity::Error, summary, place)], "{said:?} for {:.400}", text);
    }
}

#[test]
fn any_cut_or_changed_byte_gives_a_state_or_one_error() {
    let mut file = one_box(json!({ "index_key": "é", "dependencies": ["module.a[\"\\u00e9\"].toy_box.y"] }));
    file["resources"][0]["module"] = json!("module.m[\"\\u00e9$${\"]");
    let text = file.to_string().into_bytes();
    for at in 1..text.len() {
        let changed = b"\"\\[{0u\xff".map(|byte| [&text[..at], &[byte], &text[at + 1..]].concat());
        for bytes in changed.iter().map(Vec::as_slice).chain([&text[..at]]) {
            let Reading { state, said, .. } = read(bytes);
            assert_eq!(
                said.iter().filter(|(severity, ..)| *severity == Severity::Error).count(),
                usize::from(state.is_none())
            );
        }
    }
}

#[test]
fn the_deepest_value_can_be_read_back() {
    let deep = (1..planpad_core::limits::VALUE_DEPTH).fold(Value::bool(true), |inner, _| Value::tuple(vec![inner]));
    let mut state = round_trip(&one_box(json!({})));
    let object = state.instances.values_mut().next().unwrap().current.as_mut().unwrap();
    object.value = object.value.clone().with_attribute("input", deep);
    assert!(only_value(&read(state::write(&state)).state.unwrap()).same(only_value(&state)));
}
