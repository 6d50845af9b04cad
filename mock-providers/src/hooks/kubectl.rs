//! gavinbunney/kubectl: what it reads from the YAML of a manifest, and its data sources that need no cluster.

use std::collections::BTreeMap;

use planpad_language::provider::World;
use planpad_language::source::Files;
use planpad_language::value::{Type, Value};

use super::evaluate::Evaluator;
use super::{CloudHooks, Hook, LocalHooks, Outcome};
use crate::object::Object;
use crate::provider::Context;

/// The hook `kubectl.NAME`.
#[inline(never)]
pub fn hook(name: &str) -> Option<Hook> {
    Some(match name {
        "manifest" => Hook::Cloud(CloudHooks {
            adjust: with_identity,
            word: |_, object, name| (name == "link").then(|| link(|name| object.text(name))),
            ..CloudHooks::PLAIN
        }),
        "documents" => Hook::Local(LocalHooks {
            create_fuel: |world, config| {
                let evaluator = Evaluator::new(world);
                documents(&evaluator, config).ok();
                evaluator.spent()
            },
            ..LocalHooks::creating(|world, config| documents(&Evaluator::new(world), config))
        }),
        _ => return None,
    })
}

/// The four attributes that say which object a manifest is about.
const IDENTITY: [&str; 4] = ["api_version", "kind", "namespace", "name"];

/// A change to any of them replaces the object. YAML that cannot be read leaves them as they were planned.
fn with_identity(_: Context, _: &Value, planned: Value) -> Value {
    let evaluator = Evaluator::new(&World::new(Files::new(), 0, String::new()));
    let Some(Ok(mut identity)) = planned.optional_text("yaml_body").map(|yaml| identity_of(&evaluator, yaml)) else {
        return planned;
    };
    if let Some(namespace) = planned.optional_text("override_namespace").filter(|namespace| !namespace.is_empty()) {
        identity[2] = namespace.to_owned();
    }
    planned.with_texts(IDENTITY.into_iter().zip(identity))
}

/// In the order of [`IDENTITY`]. What the document lacks is empty.
fn identity_of(evaluator: &Evaluator, yaml: &str) -> Outcome<[String; 4]> {
    let document = evaluator.value(b"${yamldecode(yaml)}", &Value::object([("yaml", Value::string(yaml))]))?;
    let metadata = |name| document.get("metadata").map_or("", |metadata| metadata.text(name));
    Ok([document.text("apiVersion"), document.text("kind"), metadata("namespace"), metadata("name")].map(str::to_owned))
}

/// The path of an object in the API, which is its id.
fn link<'a>(field: impl Fn(&str) -> &'a str) -> String {
    let [version, kind, namespace, name] = IDENTITY.map(field);
    let root = if version == "v1" { "api" } else { "apis" };
    let scope = if namespace.is_empty() { String::new() } else { format!("/namespaces/{namespace}") };
    let plural = if kind.ends_with('s') { "es" } else { "s" };
    format!("/{root}/{version}{scope}/{}{plural}/{name}", kind.to_lowercase())
}

/// Reads any of the three data sources: each has only some of these arguments and results.
fn documents(evaluator: &Evaluator, config: &Value) -> Outcome {
    let pattern = Value::object([("pattern", Value::string(config.text("pattern")))]);
    let (mut paths, mut texts) = (Vec::new(), Vec::from_iter(config.optional_text("content").map(str::to_owned)));
    if config.get("pattern").is_some() {
        paths = evaluator.value(br#"${fileset(".", pattern)}"#, &pattern)?.children().to_vec();
    }
    let given = ["vars", "sensitive_vars"].into_iter().filter_map(|name| config.get(name)?.as_mapping());
    let variables: BTreeMap<_, _> =
        given.flat_map(|map| map.iter().map(|(name, value)| (name.clone(), value.clone()))).collect();
    let variables = Value::object(variables);
    for path in paths.iter().filter(|_| config.get("documents").is_some()) {
        let text = evaluator.text(b"${file(path)}", &Value::object([("path", path.clone())]))?;
        texts.push(if config.flag("disable_template") { text } else { evaluator.text(text.as_bytes(), &variables)? });
    }

    let documents: Vec<&str> = texts.iter().flat_map(|text| split(text)).collect();
    let mut manifests = BTreeMap::new();
    for document in &documents {
        let identity = identity_of(evaluator, document)?;
        let field = |name: &str| IDENTITY.iter().position(|other| *other == name).map_or("", |at| &identity[at]);
        manifests.insert(link(field), Value::string(document));
    }
    let strings = |all: Vec<Value>| Value::list(Type::String, all);
    let basenames = paths.iter().filter_map(|path| path.as_str()?.rsplit('/').next()).map(Value::string).collect();
    Ok(config.with([
        ("id", Value::string(documents.len().max(paths.len()).to_string())),
        ("documents", strings(documents.iter().map(Value::string).collect())),
        ("manifests", Value::map(Type::String, manifests)),
        ("basenames", strings(basenames)),
        ("matches", strings(paths)),
    ]))
}

/// The documents of a YAML stream that hold more than comments.
fn split(stream: &str) -> impl Iterator<Item = &str> {
    let has_content =
        |document: &&str| document.lines().any(|line| !matches!(line.trim().chars().next(), None | Some('#')));
    stream.strip_prefix("---").unwrap_or(stream).split("\n---").map(str::trim).filter(has_content)
}
