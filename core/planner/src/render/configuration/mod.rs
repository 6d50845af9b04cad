//! The `configuration` section of a plan's JSON: each declaration, with what can be told of its expressions
//! without evaluating any reference.

mod expressions;
mod kept;
mod providers;

use expressions::Expressions;
use kept::{Setting, write_once};
use planpad_language::address::Mode;
use planpad_language::config::{
    Child, Config, ModuleCall, ModuleId, Output, Repetition, ResourceBlock, Table, Variable,
};
use planpad_language::dialect::Switch;
use planpad_language::eval::Context;
use planpad_language::order::Order;
use planpad_language::provider::Registry;
use planpad_language::schema::Trust;
use planpad_language::state::fields::Fields;
use planpad_language::value::Type;
use planpad_language::value::json::{write_array, write_object, write_string, write_type};
use providers::Providers;

use super::json::write_known;

/// The whole section as compact JSON: the provider configurations, then the root module and those that it calls.
pub fn configuration_json(config: &Config, cx: &Context, registry: &dyn Registry) -> String {
    let writer = Writer { config, registry, expressions: Expressions(cx), providers: Providers::of(config) };
    let mut out = String::new();
    let mut fields = Fields::open(&mut out);
    writer.providers.write(registry, writer.expressions, config.dialect, &mut fields);
    writer.module(ModuleId::ROOT, fields.key("root_module"));
    fields.close();
    out
}

struct Writer<'a> {
    config: &'a Config,
    registry: &'a dyn Registry,
    expressions: Expressions<'a>,
    providers: Providers<'a>,
}

impl Writer<'_> {
    fn is_detailed(&self) -> bool {
        self.config.dialect.has(Switch::DetailedConfigurationJson)
    }

    fn module(&self, id: ModuleId, out: &mut String) {
        let node = &self.config.modules[id];
        let module = &node.module;
        let mut fields = Fields::open(out);
        write_table("outputs", &module.outputs, &mut fields, &|_, output, out| {
            let place = (self.expressions.0, &**module, output);
            write_once(place, Setting::default(), out, &|_, out| self.output(output, out));
        });
        let (mut actions, mut resources): (Vec<_>, Vec<_>) =
            module.resources.values().partition(|block| block.address.mode == Mode::Action);
        resources.retain(|resource| resource.address.mode != Mode::Ephemeral || self.is_detailed());
        resources.sort_by_cached_key(|resource| (resource.address.mode != Mode::Managed, resource.address.to_string()));
        if !resources.is_empty() {
            write_array(resources, fields.key("resources"), |resource, out| self.resource(id, resource, out));
        }
        write_table("module_calls", &module.calls, &mut fields, &|at, call, out| {
            self.call(call, node.children[at], out)
        });
        write_table("variables", &module.variables, &mut fields, &|_, variable, out| {
            let place = (self.expressions.0, &**module, variable);
            write_once(place, Setting::default(), out, &|_, out| self.variable(variable, out));
        });
        actions.sort_by_cached_key(|action| action.address.to_string());
        if !actions.is_empty() {
            write_array(actions, fields.key("actions"), |action, out| self.action(id, action, out));
        }
        fields.close();
    }

    fn output(&self, output: &Output, out: &mut String) {
        let mut fields = Fields::open(out);
        fields.flag_if_set("sensitive", output.sensitive);
        if self.is_detailed() {
            fields.flag_if_set("ephemeral", output.ephemeral);
            fields.text_if_any("deprecated", output.deprecated.as_deref().unwrap_or_default());
        }
        self.expressions.write(&output.value, fields.key("expression"));
        fields.texts_if_any("depends_on", &expressions::subjects(&output.depends_on));
        fields.text_if_any("description", output.description.as_deref().unwrap_or_default());
        fields.close();
    }

    fn variable(&self, variable: &Variable, out: &mut String) {
        let mut fields = Fields::open(out);
        if !variable.constraint.ty.is_dynamic() && self.is_detailed() {
            write_constraint(&variable.constraint.ty, fields.key("type"));
        }
        if let Some(default) = &variable.default {
            write_known(default, fields.key("default"));
        }
        fields.text_if_any("description", variable.description.as_deref().unwrap_or_default());
        fields.flag_if_set("required", variable.default.is_none() && self.is_detailed());
        fields.flag_if_set("sensitive", variable.sensitive);
        if self.is_detailed() {
            fields.flag_if_set("ephemeral", variable.ephemeral);
            fields.text_if_any("deprecated", variable.deprecated.as_deref().unwrap_or_default());
        }
        fields.close();
    }

    fn resource(&self, id: ModuleId, resource: &ResourceBlock, out: &mut String) {
        let address = &resource.address;
        let schema =
            self.registry.find(&resource.source).and_then(|provider| provider.schema(address.mode, &address.type_name));
        let (node, schema) = (&self.config.modules[id], schema.filter(|schema| schema.trust != Trust::NoSchema));
        let setting = Setting { schema, provider_key: self.providers.key_for(&node.path, &resource.provider.name) };
        let place = (self.expressions.0, &*node.module, resource);
        write_once(place, setting, out, &|setting, out| self.resource_in(setting, resource, out));
    }

    fn resource_in(&self, Setting { schema, provider_key }: &Setting, resource: &ResourceBlock, out: &mut String) {
        let address = &resource.address;
        let mut fields = Fields::open(out);
        fields.text("address", &address.to_string());
        fields.text("mode", address.mode.name());
        fields.text("type", &address.type_name);
        fields.text("name", &address.name);
        fields.text("provider_config_key", provider_key);
        if !resource.provisioners.is_empty() {
            write_array(&resource.provisioners, fields.key("provisioners"), |provisioner, out| {
                let mut fields = Fields::open(out);
                fields.text("type", &provisioner.kind.name);
                self.expressions.add_body(&provisioner.body, None, &mut fields);
                fields.close();
            });
        }
        let block = schema.as_ref().map(|schema| &schema.block);
        self.expressions.add_body(&resource.body, block, &mut fields);
        fields.number("schema_version", schema.as_ref().map_or(0, |schema| schema.version));
        self.repetition(&resource.repetition, &mut fields);
        fields.texts_if_any("depends_on", &expressions::subjects(&resource.depends_on));
        fields.close();
    }

    fn action(&self, id: ModuleId, action: &ResourceBlock, out: &mut String) {
        let mut fields = Fields::open(out);
        fields.text("address", &action.address.to_string());
        fields.text("type", &action.address.type_name);
        fields.text("name", &action.address.name);
        let key = self.providers.key_for(&self.config.modules[id].path, &action.provider.name);
        fields.text("provider_config_key", &key);
        self.repetition(&action.repetition, &mut fields);
        fields.close();
    }

    fn call(&self, call: &ModuleCall, child: Child, out: &mut String) {
        let mut fields = Fields::open(out);
        fields.text_if_any("source", &call.source);
        self.expressions.add_arguments(&call.arguments, &mut fields);
        self.repetition(&call.repetition, &mut fields);
        if let Child::Loaded(id) = child {
            self.module(id, fields.key("module"));
        }
        fields.text_if_any("version_constraint", call.version.as_deref().unwrap_or_default());
        fields.texts_if_any("depends_on", &expressions::subjects(&call.depends_on));
        fields.close();
    }

    fn repetition(&self, repetition: &Repetition, fields: &mut Fields) {
        let (key, expr) = match repetition {
            Repetition::Count(expr) => ("count_expression", expr),
            Repetition::ForEach(expr) => ("for_each_expression", expr),
            Repetition::Single | Repetition::Enabled(_) => return,
        };
        let mut text = String::new();
        self.expressions.write(expr, &mut text);
        fields.object_if_any(key, &text);
    }
}

/// By name. `write` is also given each one's position in `table`.
fn write_table<T>(
    key: &'static str,
    table: &Table<std::rc::Rc<str>, T>,
    fields: &mut Fields,
    write: &dyn Fn(usize, &T, &mut String),
) {
    let mut entries: Vec<_> = table.keys().zip(0..).collect();
    entries.order();
    if !entries.is_empty() {
        write_object(entries, fields.key(key), |at, out| write(at, &table[at], out));
    }
}

/// As a type, but an object ends with the names of its optional attributes.
fn write_constraint(ty: &Type, out: &mut String) {
    let kind = match ty {
        Type::List(_) => "list",
        Type::Set(_) => "set",
        Type::Map(_) => "map",
        Type::Tuple(_) => "tuple",
        Type::Object(_) => "object",
        _ => return write_type(ty, out),
    };
    out.extend(["[\"", kind, "\","]);
    match ty {
        Type::Tuple(tuple) => write_array(&tuple.elements, out, write_constraint),
        Type::Object(object) => {
            write_object(object.iter(), out, write_constraint);
            let optional: Vec<_> = (0..object.names.len()).filter(|&at| object.is_optional(at)).collect();
            if !optional.is_empty() {
                out.push(',');
                write_array(optional, out, |at, out| write_string(&object.names[at], out));
            }
        }
        _ => write_constraint(&ty.members()[0], out),
    }
    out.push(']');
}
