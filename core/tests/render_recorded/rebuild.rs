//! Turns what OpenTofu printed as JSON back into schemas and plans, so that rendering is tested without the planner.

use std::rc::Rc;

use planpad_core::address::{InstanceKey, Mode, ProviderInstance, ProviderSource, Resource, ResourceInstance};
use planpad_core::plan::{Action, Change, OutputChange, Plan, Reason};
use planpad_core::schema::{Attribute, Block, NestedBlock, Nesting, Schema, Trust};
use planpad_core::value::json::{Json, read_type, read_untyped};
use planpad_core::value::{CauseId, Marks, Path, PathStep, Type, Value};
use serde_json::json;

/// `schemas` is in the form that `random.mjs` gives, by resource type.
pub fn schema(schemas: &Json, type_name: &str) -> Rc<Schema> {
    let any = json!({ "type": "dynamic" });
    let builtin =
        json!({ "attributes": { "id": { "type": "string" }, "input": any, "output": any, "triggers_replace": any } });
    Rc::new(Schema { version: 0, block: block(schemas.get(type_name).unwrap_or(&builtin)), trust: Trust::Checked })
}

/// Without its prior state.
pub fn plan(schemas: &Json, json: &Json) -> Plan {
    // Only `planned_values` shows the marks that a value has before those of its schema are added.
    let planned = |key: &str, entry: &Json| {
        let found = items(&json["planned_values"]["root_module"]["resources"])
            .find(|resource| resource["address"] == entry["address"]);
        found.filter(|_| key == "resource_changes").map(|resource| &resource["sensitive_values"])
    };
    let changes = |key: &str| items(&json[key]).map(|entry| change(schemas, entry, planned(key, entry))).collect();
    let output = |(name, recorded): (&String, &Json)| OutputChange {
        name: name.as_str().into(),
        action: action(recorded),
        before: value(&recorded["before"], &Json::Null, &Json::Null),
        after: value(&recorded["after"], &recorded["after_unknown"], &Json::Null),
        sensitive: recorded["after_sensitive"] == true,
    };
    let relevant = |entry: &Json| (address(text(&entry["resource"])), path(&entry["attribute"]));
    Plan {
        changes: changes("resource_changes"),
        drift: changes("resource_drift"),
        outputs: entries(&json["output_changes"]).map(output).collect(),
        relevant: items(&json["relevant_attributes"]).map(relevant).collect(),
        timestamp: text(&json["timestamp"]).to_owned(),
        ..Plan::default()
    }
}

/// The string that a record must hold here.
pub fn text(json: &Json) -> &str {
    json.as_str().expect("a string")
}

fn items(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().into_iter().flatten()
}

fn entries(json: &Json) -> impl Iterator<Item = (&String, &Json)> {
    json.as_object().into_iter().flatten()
}

fn block(json: &Json) -> Block {
    let nesting = |member: &Json| match text(&member["nesting"]) {
        "single" => Nesting::Single,
        "group" => Nesting::Group,
        "list" => Nesting::List,
        "set" => Nesting::Set,
        _ => Nesting::Map,
    };
    let attribute = |(name, member): (&String, &Json)| {
        let bare = match read_type(&member["type"]) {
            Some(ty) => Attribute::new(name, ty),
            None => Attribute::nesting(name, nesting(member), block(&member["nested"])),
        };
        Attribute {
            optional: true,
            sensitive: member["sensitive"] == true,
            write_only: member["write_only"] == true,
            ..bare
        }
    };
    let nested = |(name, member): (&String, &Json)| NestedBlock {
        name: name.as_str().into(),
        nesting: nesting(member),
        block: block(&member["nested"]),
        min_items: 0,
        max_items: 0,
    };
    Block::new(entries(&json["attributes"]).map(attribute).collect(), entries(&json["blocks"]).map(nested).collect())
}

fn change(schemas: &Json, entry: &Json, marks: Option<&Json>) -> Change {
    let recorded = &entry["change"];
    let type_name = text(&entry["type"]);
    let source = ProviderSource::implied(type_name.split('_').next().expect("a prefix"));
    Change {
        address: address(text(&entry["address"])),
        moved_from: entry["previous_address"].as_str().map(address),
        deposed: None,
        provider: ProviderInstance { module: Default::default(), source, alias: None, key: InstanceKey::None },
        schema: schema(schemas, type_name),
        action: action(recorded),
        reason: entry["action_reason"].as_str().map(|reason| match reason {
            "replace_because_cannot_update" => Reason::ReplaceBecauseCannotUpdate,
            _ => Reason::DeleteBecauseNoResourceConfig,
        }),
        before: value(&recorded["before"], &Json::Null, &recorded["before_sensitive"]),
        after: value(&recorded["after"], &recorded["after_unknown"], marks.unwrap_or(&recorded["after_sensitive"])),
        replace_paths: items(&recorded["replace_paths"]).map(path).collect(),
        importing: recorded["importing"]["id"].as_str().map(Into::into),
        import_identity: None,
        doubt: None,
        generated_config: recorded["generated_config"].as_str().map(Into::into),
    }
}

fn action(change: &Json) -> Action {
    match items(&change["actions"]).map(text).collect::<Vec<_>>()[..] {
        ["no-op"] => Action::NoOp,
        ["create"] => Action::Create,
        ["update"] => Action::Update,
        ["delete"] => Action::Delete,
        ["forget"] => Action::Forget,
        _ => Action::DeleteThenCreate,
    }
}

fn address(text: &str) -> ResourceInstance {
    let (type_name, name) = text.split_once('.').expect("an address in the root");
    let resource = Resource { mode: Mode::Managed, type_name: type_name.into(), name: name.into() };
    ResourceInstance { module: Default::default(), resource, key: InstanceKey::None }
}

fn path(json: &Json) -> Path {
    let step =
        |step: &Json| step.as_u64().map_or_else(|| PathStep::Key(text(step).into()), |at| PathStep::Index(at as usize));
    items(json).map(step).collect()
}

/// Of tuples and objects, which print as the schema's collections do. The masks have the shape of the value.
fn value(json: &Json, unknown: &Json, sensitive: &Json) -> Value {
    let bare = match json {
        _ if *unknown == true => Value::unknown(read_untyped(sensitive).expect("a mask").ty()),
        Json::Array(all) => {
            Value::tuple((0..all.len()).map(|at| value(&all[at], &unknown[at], &sensitive[at])).collect())
        }
        Json::Object(_) => {
            let keys = entries(json).chain(entries(unknown)).map(|(key, _)| key.as_str());
            Value::object(keys.map(|key| (key, value(&json[key], &unknown[key], &sensitive[key]))))
        }
        Json::Null => Value::null(Type::Dynamic),
        _ => read_untyped(json).expect("a primitive"),
    };
    if *sensitive == true { bare.marked(&Marks::sensitive(CauseId::NONE)) } else { bare }
}
