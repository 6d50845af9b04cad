//! Writes a state file: version 4, on one line and in OpenTofu's order, so that equal states are equal bytes.

use super::fields::{Fields, write_key};
use super::outline::Outline;
use super::{Check, CheckSubject, Instance, Object, State};
use crate::address::{InstanceKey, Mode, ResourceInstance};
use crate::dialect::Switch;
use crate::order::Order;
use crate::schema::Trust;
use crate::value::PathStep;
use crate::value::json::{Json, write_array, write_object, write_string, write_type, write_typed, write_value};

type Entry<'a> = (&'a ResourceInstance, &'a Instance);

/// The text of the state file.
pub fn write(state: &State) -> String {
    write_with_outline(state, None)
}

/// As [`write`], and fills in `outline`.
pub(super) fn write_with_outline(state: &State, mut outline: Option<&mut Outline>) -> String {
    let mut out = String::new();
    let mut fields = Fields::open(&mut out);
    fields.number("version", 4);
    fields.text("terraform_version", state.dialect.version());
    fields.number("serial", state.serial);
    fields.text("lineage", &state.lineage);
    let outputs = state.outputs.iter().map(|(name, output)| (name, (name, output)));
    write_object(outputs, fields.key("outputs"), |(name, output), out| {
        let mut fields = Fields::open(out);
        write_value(&output.value, fields.key("value"));
        write_type(&output.value.ty(), fields.key("type"));
        fields.flag_if_set("sensitive", output.sensitive);
        fields.extra(state.extra_of("outputs", name), &[]);
        fields.close();
    });

    let is_stored =
        |(address, instance): &Entry| address.resource.mode != Mode::Ephemeral && instance.objects().next().is_some();
    let instances: Vec<Entry> = state.instances.iter().filter(is_stored).collect();
    let resources = instances.chunk_by(|(a, _), (b, _)| a.module == b.module && a.resource == b.resource);
    let mut resources: Vec<_> = resources.map(|entries| (entries[0].0.module.to_string(), entries)).collect();
    resources.order_by(|a, b| a.0.cmp(&b.0));
    write_array(resources, fields.key("resources"), |(module, entries), out| {
        write_resource(state, &module, entries, out, &mut outline)
    });

    match state.checks.is_empty() {
        true => fields.key("check_results").push_str("null"),
        false => write_array(&state.checks, fields.key("check_results"), |check, out| write_check(state, check, out)),
    }
    fields.extra(Some(&state.extra), &["outputs", "resources", "check_results"]);
    fields.close();
    outline.into_iter().for_each(|outline| outline.finish(&out));
    if state.dialect.has(Switch::IndentedState) {
        out = crate::value::json::indented(&out);
    }
    out + "\n"
}

fn write_resource(
    state: &State,
    module: &str,
    entries: &[Entry],
    out: &mut String,
    outline: &mut Option<&mut Outline>,
) {
    let (address, first) = entries[0];
    // Only a provider with `for_each` is named on each instance.
    let has_provider_keys = entries.iter().any(|(_, instance)| instance.provider.key != InstanceKey::None);
    let mut fields = Fields::open(out);
    fields.text_if_any("module", module);
    fields.text("mode", address.resource.mode.name());
    fields.text("type", &address.resource.type_name);
    fields.text("name", &address.resource.name);
    if !has_provider_keys {
        fields.text("provider", &first.provider.spelled_in(state.dialect).to_string());
    }
    let objects = entries.iter().flat_map(|entry| entry.1.objects().map(move |object| (entry, object)));
    write_array(objects, fields.key("instances"), |((address, instance), (deposed, object)), out| {
        let mut fields = Fields::open(out);
        if address.key != InstanceKey::None {
            write_key(&address.key, fields.key("index_key"));
        }
        fields.text_if_any("status", if object.tainted { "tainted" } else { "" });
        fields.text_if_any("deposed", deposed.unwrap_or_default());
        if has_provider_keys {
            fields.text("provider", &instance.provider.spelled_in(state.dialect).to_string());
        }
        write_content(object, &mut fields, outline);
        fields.close();
    });
    fields.extra(state.extra_of("resources", &address.module.qualify(&address.resource)), &[]);
    fields.close();
}

fn write_content(object: &Object, fields: &mut Fields, outline: &mut Option<&mut Outline>) {
    if object.schema.trust == Trust::NoSchema {
        write_unchecked(object, fields);
    } else {
        fields.number("schema_version", object.schema.version);
        let out = fields.key("attributes");
        let start = out.len();
        write_typed(&object.value, object.schema.block.ty(), out);
        outline.iter_mut().for_each(|outline| outline.leave_out(out, start..out.len(), object));
    }
    let sensitive = object.value.marked_paths().into_iter().filter(|(_, marks)| marks.is_sensitive());
    write_array(sensitive, fields.key("sensitive_attributes"), |(path, _), out| write_array(&path, out, write_step));
    fields.extra(Some(&object.extra), &["schema_version", "attributes"]);
    fields.texts_if_any("dependencies", &object.dependencies);
    fields.flag_if_set("create_before_destroy", object.create_before_destroy);
}

/// With no schema, the version and the attributes that the guess lacks go back as they came.
fn write_unchecked(object: &Object, fields: &mut Fields) {
    let version = object.extra.get("schema_version").and_then(Json::as_u64);
    fields.number("schema_version", version.unwrap_or(object.schema.version));
    let mut attributes = Fields::open(fields.key("attributes"));
    let known: Vec<_> = object.value.as_mapping().into_iter().flat_map(|mapping| mapping.iter()).collect();
    known.iter().for_each(|(name, value)| write_value(value, attributes.entry(name)));
    let names: Vec<&str> = known.iter().map(|(name, _)| &***name).collect();
    attributes.extra(object.extra.get("attributes").and_then(Json::as_object), &names);
    attributes.close();
}

fn write_step(step: &PathStep, out: &mut String) {
    match step {
        PathStep::Attribute(name) => {
            out.push_str(r#"{"type":"get_attr","value":"#);
            write_string(name, out);
            out.push('}');
        }
        PathStep::Key(key) => {
            out.push_str(r#"{"type":"index","value":{"value":"#);
            write_string(key, out);
            out.push_str(r#","type":"string"}}"#);
        }
        PathStep::Index(at) => out.push_str(&format!(r#"{{"type":"index","value":{{"value":{at},"type":"number"}}}}"#)),
    }
}

fn write_check(state: &State, check: &Check, out: &mut String) {
    let kind = match check.subject {
        CheckSubject::Resource(_) => "resource",
        CheckSubject::Output(_) => "output",
        CheckSubject::Check(_) => "check",
        CheckSubject::Variable(_) => "var",
    };
    let address = check.address();
    let mut fields = Fields::open(out);
    fields.text("object_kind", kind);
    fields.text("config_addr", &address);
    fields.text("status", check.status.name());
    if check.instances.is_empty() {
        fields.key("objects").push_str("null");
    } else {
        write_array(&check.instances, fields.key("objects"), |instance, out| {
            let address = check.address_of(instance);
            let mut fields = Fields::open(out);
            fields.text("object_addr", &address);
            fields.text("status", instance.status.name());
            fields.texts_if_any("failure_messages", &instance.messages);
            fields.extra(state.extra_of("check_results", &format!("object {address}")), &[]);
            fields.close();
        });
    }
    fields.extra(state.extra_of("check_results", &address), &[]);
    fields.close();
}
