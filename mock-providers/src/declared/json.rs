//! Reads what `tofu providers schema -json` prints.
//!
//! Invariant: such a file holds no defaults and no replacement rules, so its types are "schema only".

use std::cell::OnceCell;
use std::rc::Rc;

use planpad_language::address::{Mode, ProviderSource};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::schema::{Nesting, Schema, Trust};
use planpad_language::source::{Source, Span};
use planpad_language::syntax::blame_encoding;
use planpad_language::value::Type;
use planpad_language::value::json::{Json, read_type};

use super::model::{self, Declaration, DeclaredType, Field};

/// It can have any name, so it is known by how it starts.
pub fn is_schema(path: &str, bytes: &[u8]) -> bool {
    // Without its zeros, one in UTF-16 is known too, and gets an error where it would be passed over in silence.
    let head = || bytes.iter().copied().take(200).filter(|&byte| byte != 0).collect::<Vec<_>>();
    path.ends_with(".json") && !path.ends_with(".tf.json") && position(&head(), KEY).is_some()
}

/// Providers that are `built_in` are passed over, since their mocks know more than a schema does.
pub fn read(source: &Source, built_in: &[ProviderSource], diagnostics: &mut Vec<Diagnostic>) -> Vec<Declaration> {
    let bytes = source.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&source.bytes);
    let place = |key: &str| {
        let at = position(&source.bytes, key);
        Span::new(source.id, at.unwrap_or(0), at.map_or(0, |at| at + key.len() + 2))
    };
    let error = |span: Span, detail: String| {
        Diagnostic::error(span, Code::InvalidProviderSchema)
            .detail(detail)
            .hint("Save all that `tofu providers schema -json` prints, unchanged.")
    };
    let json: Json = match serde_json::from_slice(bytes) {
        Ok(json) => json,
        Err(problem) => {
            let lines = source.bytes.split_inclusive(|&byte| byte == b'\n').take(problem.line().saturating_sub(1));
            let at = lines.map(<[u8]>::len).sum();
            let unreadable = error(Span::new(source.id, at, at), format!("This cannot be read as JSON: {problem}."));
            // A byte order mark was passed over, so it is not the cause.
            let has_mark = bytes.len() < source.bytes.len();
            diagnostics.push(if has_mark { unreadable } else { blame_encoding(unreadable, source) });
            return Vec::new();
        }
    };
    if !json[KEY].is_object() {
        diagnostics.push(error(place(KEY), format!("`{KEY}` must be an object, with a key for each provider.")));
    }
    let mut declarations = Vec::new();
    for (address, schemas) in entries(&json[KEY]) {
        let mut parts = address.rsplit('/');
        let (name, namespace) = (parts.next().unwrap_or_default(), parts.next().unwrap_or("hashicorp"));
        if built_in.iter().any(|mock| &*mock.name == name && &*mock.namespace == namespace) {
            diagnostics.push(Diagnostic::advice(place(address), Code::SchemaIsNotUsed).detail(format!(
                "Planpad has a mock of `{namespace}/{name}`, which also knows its defaults and replacements."
            )));
            continue;
        }
        let mut declaration = Declaration::new(&name.to_lowercase(), Some(&namespace.to_lowercase()));
        let mut fields_of = |key: &str, schema: &Json| {
            let refuse = |fault| diagnostics.push(error(place(key), format!("In the schema of `{key}`, {fault}.")));
            fields(&schema["block"]).map_err(refuse).ok()
        };
        if let Some(fields) = schemas.get("provider").and_then(|schema| fields_of(address, schema)) {
            let schema = Schema { version: 0, block: model::block(&fields), trust: Trust::SchemaOnly };
            declaration.config = Some((Rc::new(schema), Span::new(source.id, 0, 0)));
        }
        for (mode, key) in SECTIONS {
            for (name, schema) in entries(&schemas[key]) {
                let Some(fields) = fields_of(name, schema) else { continue };
                let declared = DeclaredType {
                    header: Span::new(source.id, 0, 0),
                    trust: Trust::SchemaOnly,
                    version: schema["version"].as_u64().unwrap_or(0),
                    legacy: looks_legacy(&fields),
                    deprecated: schema["block"]["deprecated"] == true,
                    fields,
                    kind: OnceCell::new(),
                };
                declaration.types[mode as usize].insert(name.as_str().into(), declared);
            }
        }
        declarations.push(declaration);
    }
    declarations
}

const KEY: &str = "provider_schemas";
const SECTIONS: [(Mode, &str); 3] = [
    (Mode::Managed, "resource_schemas"),
    (Mode::Data, "data_source_schemas"),
    (Mode::Ephemeral, "ephemeral_resource_schemas"),
];

/// Its depth is bounded by that of the JSON parser.
fn fields(block: &Json) -> Result<Vec<Field>, String> {
    if !block.is_object() {
        return Err("a `block` is missing".to_owned());
    }
    let attributes = entries(&block["attributes"]).map(|(name, member)| field(name, member, member.get("nested_type")));
    attributes.chain(entries(&block["block_types"]).map(|(name, member)| nested_block(name, member))).collect()
}

fn field(name: &str, json: &Json, nested: Option<&Json>) -> Result<Field, String> {
    let flag = |key: &str| json[key] == true;
    let ty = || read_type(&json["type"]).ok_or_else(|| format!("`{name}` has no valid `type`"));
    Ok(Field {
        name: name.into(),
        ty: nested.is_none().then(ty).transpose()?,
        nesting: nested.map(|nested| nesting(name, nested)).transpose()?,
        inner: nested
            .map(fields)
            .transpose()?
            .unwrap_or_default()
            .into_iter()
            .filter(|field| !field.is_block)
            .collect(),
        required: flag("required"),
        optional: flag("optional"),
        computed: flag("computed"),
        sensitive: flag("sensitive"),
        write_only: flag("write_only"),
        deprecated: flag("deprecated"),
        is_steady: true,
        ..Field::default()
    })
}

fn nested_block(name: &str, json: &Json) -> Result<Field, String> {
    let count = |key: &str| json[key].as_u64().unwrap_or(0) as usize;
    Ok(Field {
        name: name.into(),
        nesting: Some(nesting(name, json)?),
        inner: fields(&json["block"])?,
        is_block: true,
        min_items: count("min_items"),
        max_items: count("max_items"),
        deprecated: json["block"]["deprecated"] == true,
        ..Field::default()
    })
}

fn nesting(name: &str, json: &Json) -> Result<Nesting, String> {
    let nesting = json["nesting_mode"].as_str().and_then(model::nesting_named);
    nesting.ok_or_else(|| format!("`{name}` has no valid `nesting_mode`"))
}

/// The SDK adds an optional, computed `id` to every type, and has few of the shapes that the framework has.
fn looks_legacy(fields: &[Field]) -> bool {
    let is_modern = |field: &Field| match field.nesting {
        None => field.ty.as_ref().is_some_and(Type::has_dynamic),
        Some(Nesting::List | Nesting::Set) => !field.is_block,
        Some(_) => !field.is_block || &*field.name != "timeouts",
    };
    model::find(fields, "id").is_some_and(|id| id.optional && id.computed)
        && !fields.iter().any(|field| field.holds(is_modern))
}

fn entries(json: &Json) -> impl Iterator<Item = (&String, &Json)> {
    json.as_object().into_iter().flatten()
}

/// Of the opening quote of the first `"key"`.
fn position(bytes: &[u8], key: &str) -> Option<usize> {
    let quoted = format!("\"{key}\"");
    bytes.windows(quoted.len()).position(|window| window == quoted.as_bytes())
}
