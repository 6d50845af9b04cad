//! A state as `tofu show -json` and `tofu output -json` print it.

use planpad_language::address::{Mode, ResourceInstance};
use planpad_language::dialect::{Dialect, Switch};
use planpad_language::state::fields::Fields;
use planpad_language::state::{Check, Instance, Object, Output, State};
use planpad_language::value::json::indented;
use planpad_language::value::json::{write_object, write_type, write_value};

use super::json::{self, ModuleTree};
use super::marks::for_print;

/// One object of a state.
#[derive(Clone, Copy)]
pub(super) struct Stored<'a> {
    pub address: &'a ResourceInstance,
    pub instance: &'a Instance,
    pub deposed: Option<&'a str>,
    pub object: &'a Object,
    pub dialect: Dialect,
}

/// On one line, without a final newline.
pub fn state_json(state: &State) -> String {
    let mut out = String::new();
    write_state(state, &state.checks, &mut out);
    out
}

/// Indented, with a final newline.
pub fn outputs_json(state: &State) -> String {
    let mut out = String::new();
    write_outputs(state, &mut out, |output, fields| {
        write_type(&output.value.ty(), fields.key("type"));
        write_value(&output.value, fields.key("value"));
    });
    indented(&out) + "\n"
}

pub(super) fn write_state(state: &State, checks: &[Check], out: &mut String) {
    let mut fields = Fields::open(out);
    fields.text("format_version", "1.0");
    if state.is_empty() {
        return fields.close();
    }
    fields.text("terraform_version", state.dialect.version());
    let mut values = Fields::open(fields.key("values"));
    if !state.outputs.is_empty() {
        write_outputs(state, values.key("outputs"), |output, fields| {
            write_value(&output.value, fields.key("value"));
            write_type(&output.value.ty(), fields.key("type"));
        });
    }
    by_module(state).write("", values.key("root_module"), &write_stored);
    values.close();
    if !checks.is_empty() {
        json::write_checks(checks, fields.key("checks"));
    }
    fields.close();
}

pub(super) fn by_module(state: &State) -> ModuleTree<Stored<'_>> {
    let mut tree = ModuleTree::new();
    for (address, instance) in state.instances.iter().filter(|(address, _)| address.resource.mode != Mode::Ephemeral) {
        for (deposed, object) in instance.objects() {
            tree.add(&address.module, Stored { address, instance, deposed, object, dialect: state.dialect });
        }
    }
    tree
}

fn write_outputs(state: &State, out: &mut String, write_content: fn(&Output, &mut Fields)) {
    write_object(state.outputs.iter().map(|entry| (entry.0, entry)), out, |(name, output), out| {
        let mut fields = Fields::open(out);
        fields.flag("sensitive", output.sensitive);
        fields.text_if_any("deprecated", state.deprecation(name).unwrap_or_default());
        write_content(output, &mut fields);
        fields.close();
    });
}

fn write_stored(Stored { address, instance, deposed, object, dialect }: &Stored, out: &mut String) {
    let mut fields = Fields::open(out);
    fields.text("address", &address.to_string());
    json::write_identity(address, &instance.provider.source.spelled_in(*dialect).to_string(), &mut fields);
    fields.number("schema_version", if deposed.is_some() { 0 } else { object.schema.version });
    if !object.value.children().is_empty() {
        write_value(&object.value, fields.key("values"));
    }
    json::write_sensitivity(&for_print(&object.schema.block, &object.value), fields.key("sensitive_values"));
    fields.texts_if_any("depends_on", &object.dependencies);
    fields.flag_if_set("tainted", object.tainted);
    fields.text_if_any("deposed_key", deposed.unwrap_or_default());
    json::write_stored_identity(Some(*object).filter(|_| dialect.has(Switch::ResourceIdentity)), &mut fields);
    fields.close();
}
