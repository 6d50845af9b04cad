//! Writes the least that a cloud provider accepts for one of its resource types, as the body of a `.tf.json` block.

use planpad_core::address::Mode;
use planpad_core::provider::Provider;
use planpad_core::schema::{Block, Nesting};
use planpad_core::value::Type;
use planpad_core::value::json::{read_typed, to_text};
use planpad_mock_providers::table::{Entry, Facts, RelationKind};
use serde_json::{Map, Value as Json, json};

/// Tried in turn wherever the provider refuses a string.
const STRINGS: &[&str] = &[
    "example",
    "arn:aws:iam::123456789012:role/example",
    "10.0.0.0/16",
    r#"{"Version":"2012-10-17","Statement":[]}"#,
    "alias/example",
    "projects/example/global/networks/example",
    "22222222-2222-2222-2222-222222222222",
    "/subscriptions/1/subnets/example",
    "/subscriptions/1/networkInterfaces/example",
    "/subscriptions/1/virtualNetworks/example",
    "/subscriptions/1/serverFarms/example",
    "/subscriptions/1/vaults/example",
    "/subscriptions/1/storageAccounts/example",
    "/subscriptions/1/networkSecurityGroups/example",
    "/subscriptions/1/routeTables/example",
    "/subscriptions/1/workspaces/example",
    "/subscriptions/1/loadBalancers/example",
    "/subscriptions/1/natGateways/example",
];

/// What the provider's own code asks for, which no table records.
fn extras(type_name: &str) -> Json {
    match type_name {
        "aws_ebs_volume" => json!({ "availability_zone": "us-east-1a" }),
        // With the key of the `aws_s3_object` beside it, the two would be one object.
        "aws_s3_bucket_object" => json!({ "key": "other" }),
        "aws_lambda_function" => json!({ "handler": "main.run", "runtime": "python3.12" }),
        "google_compute_firewall" => json!({ "source_tags": ["web"] }),
        _ => json!({}),
    }
}

/// The arguments and blocks of `type_name`. A nested block is a list of objects, unless there can be only one.
pub fn body(provider: &dyn Provider, mode: Mode, type_name: &str, entry: &Entry) -> Json {
    let block = &entry.schema.block;
    let mut body = required(block, &entry.facts);
    if let (Json::Object(body), Json::Object(extras)) = (&mut body, extras(type_name))
        && mode == Mode::Managed
    {
        body.extend(extras);
    }
    // Setting one member can bring in another relation.
    while let Some(path) = missing_path(entry, &body) {
        set(&mut body, block, &entry.facts, &path);
    }

    let errors = |body: &Json| {
        let value = read_typed(body, block.ty()).unwrap_or_else(|problem| panic!("{type_name}: {problem}"));
        let problems = provider.validate(mode, type_name, &block.with_absent_blocks(&value));
        problems.iter().filter(|problem| problem.is_error()).count()
    };
    let mut fewest = errors(&body);
    for pointer in placeholders(&body, "") {
        for text in &STRINGS[1..] {
            if fewest == 0 {
                return body;
            }
            let mut trial = body.clone();
            *trial.pointer_mut(&pointer).unwrap() = json!(text);
            let found = errors(&trial);
            if found < fewest {
                (body, fewest) = (trial, found);
            }
        }
    }
    body
}

fn required(block: &Block, facts: &Facts) -> Json {
    let attributes = block.attributes.iter().filter(|attribute| attribute.required).map(|attribute| &attribute.name);
    let blocks = block.blocks.iter().filter(|nested| nested.min_items > 0).map(|nested| &nested.name);
    Json::Object(attributes.chain(blocks).map(|name| (name.to_string(), member(block, facts, name))).collect())
}

fn member(block: &Block, facts: &Facts, name: &str) -> Json {
    let facts = facts.member(name).unwrap();
    let Some((nesting, inner)) = block.nested(name) else { return plain(&block.attribute(name).unwrap().ty, facts) };
    let object = required(inner, facts);
    match nesting {
        Nesting::Single | Nesting::Group => object,
        Nesting::Map => json!({ "key": object }),
        Nesting::List | Nesting::Set => {
            json!(vec![object; block.block(name).map_or(1, |nested| nested.min_items.max(1))])
        }
    }
}

fn plain(ty: &Type, facts: &Facts) -> Json {
    let measured = facts.allowed.as_ref().and_then(|allowed| allowed.values.first());
    match (ty, measured.or(facts.range.0.as_ref()).or(facts.range.1.as_ref())) {
        (Type::String | Type::Number, Some(value)) => serde_json::from_str(&to_text(value)).unwrap(),
        (Type::Number, None) => json!(1),
        (Type::Bool, _) => json!(true),
        (Type::List(element) | Type::Set(element), _) => json!([plain(element, facts)]),
        (Type::Map(element), _) => {
            let key = measured.and_then(|key| key.as_str()).unwrap_or("key");
            json!({ key: plain(element, &Facts::default()) })
        }
        (Type::Object(object), _) => {
            Json::Object(object.iter().map(|(name, ty)| (name.to_string(), plain(ty, &Facts::default()))).collect())
        }
        (Type::Dynamic, _) => json!({ "value": "example", "type": "string" }),
        _ => json!(STRINGS[0]),
    }
}

/// A member that some relation asks for, as names joined by dots.
fn missing_path(entry: &Entry, body: &Json) -> Option<String> {
    let is_set = |path: &str| at(body, path).is_some();
    let has_parent = |path: &str| path.rsplit_once('.').is_none_or(|(parent, _)| is_set(parent));
    let conflicts = |path: &str| {
        let exclusive = entry.relations.iter().filter(|relation| {
            matches!(relation.kind, RelationKind::Conflicts | RelationKind::ExactlyOne)
                && relation.paths.iter().any(|other| &**other == path)
        });
        exclusive.flat_map(|relation| &relation.paths).any(|other| is_set(other))
    };
    let missing = entry.relations.iter().find_map(|relation| {
        let mut paths = relation.paths.iter();
        match relation.kind {
            RelationKind::Requires if is_set(&relation.paths[0]) => paths.find(|path| !is_set(path)),
            RelationKind::ExactlyOne | RelationKind::AtLeastOne if !relation.paths.iter().any(|path| is_set(path)) => {
                paths.filter(|path| has_parent(path)).min_by_key(|path| conflicts(path))
            }
            _ => None,
        }
    });
    missing.map(ToString::to_string)
}

fn at<'j>(body: &'j Json, path: &str) -> Option<&'j Json> {
    path.split('.').try_fold(body, |json, name| json.get(0).unwrap_or(json).get(name))
}

fn set(body: &mut Json, block: &Block, facts: &Facts, path: &str) {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    let object: &mut Map<_, _> = if body.is_array() { &mut body[0] } else { body }.as_object_mut().unwrap();
    let inner = object.entry(name).or_insert_with(|| member(block, facts, name));
    if !rest.is_empty() {
        set(inner, block.nested(name).unwrap().1, facts.member(name).unwrap(), rest);
    }
}

/// A JSON pointer to each string that nothing has chosen.
fn placeholders(json: &Json, pointer: &str) -> Vec<String> {
    match json {
        Json::Array(items) => {
            items.iter().enumerate().flat_map(|(at, item)| placeholders(item, &format!("{pointer}/{at}"))).collect()
        }
        Json::Object(members) => {
            members.iter().flat_map(|(name, item)| placeholders(item, &format!("{pointer}/{name}"))).collect()
        }
        _ => Vec::from_iter((json == STRINGS[0]).then(|| pointer.to_owned())),
    }
}
