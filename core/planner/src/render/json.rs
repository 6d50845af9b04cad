//! The pieces that the JSON of plans and of states share. All of it is written compact, in OpenTofu's field order.

use std::collections::BTreeMap;

use planpad_language::address::{InstanceKey, ModuleInstance, ResourceInstance};
use planpad_language::order::Order;
use planpad_language::state::Object;
use planpad_language::state::fields::Fields;
use planpad_language::state::{Check, CheckSubject};
use planpad_language::value::json::{write_array, write_object, write_string, write_value};
use planpad_language::value::{Data, Number, PathStep, Type, Value};

pub use planpad_language::state::fields::write_key;

/// Things that belong to module instances, sorted into the tree of those instances.
pub struct ModuleTree<T> {
    pub members: Vec<T>,
    /// By address.
    pub children: BTreeMap<String, ModuleTree<T>>,
}

impl<T> ModuleTree<T> {
    /// A root module with nothing in it.
    pub fn new() -> ModuleTree<T> {
        ModuleTree { members: Vec::new(), children: BTreeMap::new() }
    }

    /// Adds `member` to `module`, creating the modules on the way to it.
    pub fn add(&mut self, module: &ModuleInstance, member: T) {
        let mut tree = self;
        for length in 1..=module.0.len() {
            let address = ModuleInstance(module.0[..length].into()).to_string();
            tree = tree.children.entry(address).or_insert_with(ModuleTree::new);
        }
        tree.members.push(member);
    }

    /// Appends this module and those below it. `address` is empty for the root.
    pub fn write(&self, address: &str, out: &mut String, write_member: &dyn Fn(&T, &mut String)) {
        let mut fields = Fields::open(out);
        if !self.members.is_empty() {
            write_array(&self.members, fields.key("resources"), write_member);
        }
        fields.text_if_any("address", address);
        if !self.children.is_empty() {
            write_array(&self.children, fields.key("child_modules"), |(address, child), out| {
                child.write(address, out, write_member);
            });
        }
        fields.close();
    }
}

/// As a plan holds it, which can be with fewer digits than the configuration gave.
pub fn number_text(number: &Number) -> String {
    number.narrowed().to_string()
}

/// Writes the identity that `object` has in the state, if any, with the version of its schema.
pub fn write_stored_identity(object: Option<&Object>, fields: &mut Fields) {
    if let Some((object, identity)) = object.and_then(|object| Some((object, object.identity()?))) {
        let version = object.extra.get("identity_schema_version").and_then(|version| version.as_u64());
        fields.number("identity_schema_version", version.unwrap_or(0));
        fields.key("identity").push_str(&identity.to_string());
    }
}

/// Writes the fields that say which instance this is: mode, type, name, index and provider.
pub fn write_identity(address: &ResourceInstance, provider_name: &str, fields: &mut Fields) {
    fields.text("mode", address.resource.mode.name());
    fields.text("type", &address.resource.type_name);
    fields.text("name", &address.resource.name);
    if address.key != InstanceKey::None {
        write_key(&address.key, fields.key("index"));
    }
    fields.text("provider_name", provider_name);
}

/// An unknown element is null, and an unknown entry is left out.
pub fn write_known(value: &Value, out: &mut String) {
    match value.data() {
        Data::Number(number) if !number.is_infinite() => out.push_str(&number_text(number)),
        Data::Sequence(sequence) => write_array(sequence.items(), out, write_known),
        Data::Mapping(mapping) => write_object(mapping.iter().filter(|(_, item)| item.is_known()), out, write_known),
        _ => write_value(value, out),
    }
}

/// The value's shape, with `true` where it is unknown.
pub fn write_unknowns(value: &Value, out: &mut String) {
    write_mask(value, out, &|part| (!part.is_known()).then_some("true"));
}

/// The value's shape, with `true` where it is sensitive.
pub fn write_sensitivity(value: &Value, out: &mut String) {
    write_mask(value, out, &|part| match part.as_unknown().map(|unknown| &unknown.ty) {
        _ if part.marks().is_sensitive() => Some("true"),
        Some(Type::List(_) | Type::Set(_) | Type::Tuple(_)) => Some("[]"),
        Some(Type::Map(_) | Type::Object(_)) => Some("{}"),
        _ => None,
    });
}

/// Appends a path as an array of names and indexes.
pub fn write_path(path: &[PathStep], out: &mut String) {
    write_array(path, out, |step, out| match step {
        PathStep::Attribute(name) | PathStep::Key(name) => write_string(name, out),
        PathStep::Index(at) => out.push_str(&at.to_string()),
    });
}

/// Appends the results of checks as an array, sorted by address.
pub fn write_checks(checks: &[Check], out: &mut String) {
    let by_address: BTreeMap<_, _> = checks.iter().map(|check| (check.address(), check)).collect();
    write_array(by_address, out, |(address, check), out| {
        let mut fields = Fields::open(out);
        write_check_address(check, &address, fields.key("address"));
        fields.text("status", check.status.name());
        if !check.instances.is_empty() {
            write_check_instances(check, fields.key("instances"));
        }
        fields.close();
    });
}

fn write_check_address(check: &Check, address: &str, out: &mut String) {
    let (kind, name, resource) = match &check.subject {
        CheckSubject::Resource(resource) => ("resource", &resource.name, Some(resource)),
        CheckSubject::Output(name) => ("output_value", name, None),
        CheckSubject::Check(name) => ("check", name, None),
        CheckSubject::Variable(name) => ("var", name, None),
    };
    let mut fields = Fields::open(out);
    fields.text("kind", kind);
    fields.text_if_any("mode", resource.map_or("", |resource| resource.mode.name()));
    fields.text_if_any("module", &check.module.to_string());
    fields.text("name", name);
    fields.text("to_display", address);
    fields.text_if_any("type", resource.map_or("", |resource| &resource.type_name));
    fields.close();
}

fn write_check_instances(check: &Check, out: &mut String) {
    let by_address: BTreeMap<_, _> =
        check.instances.iter().map(|instance| (check.address_of(instance), instance)).collect();
    write_array(by_address, out, |(address, instance), out| {
        let mut fields = Fields::open(out);
        let mut parts = Fields::open(fields.key("address"));
        if instance.key != InstanceKey::None {
            write_key(&instance.key, parts.key("instance_key"));
        }
        parts.text_if_any("module", &instance.module.to_string());
        parts.text("to_display", &address);
        parts.close();
        fields.text("status", instance.status.name());
        if !instance.messages.is_empty() {
            let mut messages: Vec<&str> = instance.messages.iter().map(String::as_str).collect();
            messages.order();
            write_array(messages, fields.key("problems"), |message, out| {
                write_object([("message", message)], out, write_string);
            });
        }
        fields.close();
    });
}

/// `verdict` gives the text for a part that is not looked into. Other leaves are `false`, which objects leave out.
fn write_mask(value: &Value, out: &mut String, verdict: &dyn Fn(&Value) -> Option<&'static str>) {
    let write_child = |child: &Value, out: &mut String| write_mask(child, out, verdict);
    let is_false =
        |part: &Value| !matches!(part.data(), Data::Sequence(_) | Data::Mapping(_)) && verdict(part).is_none();
    match (verdict(value), value.data()) {
        (Some(text), _) => out.push_str(text),
        (_, Data::Sequence(sequence)) => write_array(sequence.items(), out, write_child),
        (_, Data::Mapping(mapping)) => {
            write_object(mapping.iter().filter(|(_, item)| !is_false(item)), out, write_child)
        }
        _ => out.push_str("false"),
    }
}
