//! Schemas and signatures, as `providers schema -json` and `metadata functions -json` print them.

use planpad_language::address::Mode;
use planpad_language::dialect::{Dialect, Switch};
use planpad_language::functions::{Function, Parameter};
use planpad_language::order::Order;
use planpad_language::provider::Provider;
use planpad_language::schema::{Attribute, Block, NestedBlock, Nesting, Schema};
use planpad_language::state::fields::Fields;
use planpad_language::value::Type;
use planpad_language::value::json::{write_array, write_object, write_type};

/// One entry of `provider_schemas`. Planpad keeps no descriptions of attributes, so it has none.
pub fn write_provider(provider: &dyn Provider, dialect: Dialect, out: &mut String) {
    let mut fields = Fields::open(out);
    write_schema(&provider.config_schema(), fields.key("provider"));
    let sections = [
        ("resource_schemas", Mode::Managed),
        ("data_source_schemas", Mode::Data),
        ("ephemeral_resource_schemas", Mode::Ephemeral),
        ("list_resource_schemas", Mode::List),
        ("action_schemas", Mode::Action),
    ];
    let is_shown = |mode| match mode {
        Mode::Action => dialect.has(Switch::Actions),
        Mode::List => dialect.has(Switch::QueryFiles),
        _ => true,
    };
    for (key, mode) in sections.into_iter().filter(|&(_, mode)| is_shown(mode)) {
        let mut names = provider.type_names(mode);
        names.order();
        let mut schemas = names.into_iter().filter_map(|name| Some((name, provider.schema(mode, name)?))).peekable();
        if schemas.peek().is_some() {
            write_object(schemas, fields.key(key), |schema, out| write_schema(&schema, out));
        }
    }
    if !provider.functions().is_empty() {
        let by_name = provider.functions().iter().map(|function| (function.name, function));
        write_object(by_name, fields.key("functions"), write_signature);
    }
    let mut names = provider.type_names(Mode::Managed);
    names.retain(|_| dialect.has(Switch::ResourceIdentity));
    names.order();
    let mut identities = names.into_iter().filter_map(|name| Some((name, provider.identity_schema(name)?))).peekable();
    if identities.peek().is_some() {
        write_object(identities, fields.key("resource_identity_schemas"), |schema, out| write_identity(&schema, out));
    }
    fields.close();
}

fn write_identity(schema: &Schema, out: &mut String) {
    let mut fields = Fields::open(out);
    fields.number("version", schema.version);
    let by_name = schema.block.attributes.iter().map(|attribute| (&attribute.name, attribute));
    write_object(by_name, fields.key("attributes"), |attribute, out| {
        let mut fields = Fields::open(out);
        write_type(&attribute.ty, fields.key("type"));
        fields.flag(if attribute.required { "required_for_import" } else { "optional_for_import" }, true);
        fields.close();
    });
    fields.close();
}

/// The description is the first paragraph of the function's docs.
pub fn write_signature(function: &Function, out: &mut String) {
    let paragraph = function.docs.lines().map(str::trim).take_while(|line| !line.is_empty());
    let mut fields = Fields::open(out);
    fields.text("description", &paragraph.collect::<Vec<_>>().join(" "));
    // OpenTofu declares no result type for these three, though it is always the same.
    let is_undeclared = matches!(function.name, "contains" | "index" | "sum");
    write_type(&if is_undeclared { Type::Dynamic } else { function.declared_result() }, fields.key("return_type"));
    // These two take an expression, which is never null itself, whatever its value is.
    let takes_values = !matches!(function.name, "can" | "try");
    let write_parameter = |parameter: &Parameter, out: &mut String| {
        let mut fields = Fields::open(out);
        fields.text("name", parameter.name);
        fields.flag_if_set("is_nullable", takes_values && parameter.accepts_null());
        write_type(&parameter.ty(), fields.key("type"));
        fields.close();
    };
    if !function.parameters().is_empty() {
        write_array(function.parameters(), fields.key("parameters"), write_parameter);
    }
    if let Some(variadic) = function.variadic() {
        write_parameter(variadic, fields.key("variadic_parameter"));
    }
    fields.close();
}

fn write_schema(schema: &Schema, out: &mut String) {
    let mut fields = Fields::open(out);
    fields.number("version", schema.version);
    write_block(&schema.block, fields.key("block"));
    fields.close();
}

fn write_block(block: &Block, out: &mut String) {
    let mut fields = Fields::open(out);
    write_attributes(block, &mut fields);
    if !block.blocks.is_empty() {
        let by_name = block.blocks.iter().map(|nested| (&nested.name, nested));
        write_object(by_name, fields.key("block_types"), write_nested_block);
    }
    fields.text("description_kind", "plain");
    fields.close();
}

fn write_attributes(block: &Block, fields: &mut Fields) {
    if !block.attributes.is_empty() {
        let by_name = block.attributes.iter().map(|attribute| (&attribute.name, attribute));
        write_object(by_name, fields.key("attributes"), write_attribute);
    }
}

fn write_attribute(attribute: &Attribute, out: &mut String) {
    let mut fields = Fields::open(out);
    match &attribute.nested {
        None => write_type(&attribute.ty, fields.key("type")),
        Some((nesting, block)) => {
            let mut nested = Fields::open(fields.key("nested_type"));
            write_attributes(block, &mut nested);
            nested.text("nesting_mode", nesting_name(*nesting));
            nested.close();
        }
    }
    fields.text("description_kind", "plain");
    fields.flag_if_set("deprecated", attribute.deprecated);
    fields.flag_if_set("required", attribute.required);
    fields.flag_if_set("optional", attribute.optional);
    fields.flag_if_set("computed", attribute.computed);
    fields.flag_if_set("sensitive", attribute.sensitive);
    fields.flag_if_set("write_only", attribute.write_only);
    fields.close();
}

fn write_nested_block(nested: &NestedBlock, out: &mut String) {
    let mut fields = Fields::open(out);
    fields.text("nesting_mode", nesting_name(nested.nesting));
    write_block(&nested.block, fields.key("block"));
    for (key, bound) in [("min_items", nested.min_items), ("max_items", nested.max_items)] {
        if bound > 0 {
            fields.number(key, bound as u64);
        }
    }
    fields.close();
}

fn nesting_name(nesting: Nesting) -> &'static str {
    match nesting {
        Nesting::Single => "single",
        Nesting::Group => "group",
        Nesting::List => "list",
        Nesting::Set => "set",
        Nesting::Map => "map",
    }
}
