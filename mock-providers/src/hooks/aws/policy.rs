//! IAM policies: writes one for `aws_iam_policy_document`, and tells when two mean the same.

use std::collections::BTreeMap;

use planpad_language::diagnostic::Code;
use planpad_language::functions::go::deflate::crc32;
use planpad_language::order::Order;
use planpad_language::provider::Problem;
use planpad_language::value::Value;
use planpad_language::value::json::{Json, to_text, write_string};

use crate::object::{Object, is_empty};

/// The same text for policies that differ only in order, or in having one value for a list of one.
pub fn essence(text: &str) -> Option<String> {
    fn of(json: &Json) -> String {
        match json {
            Json::Array(items) => {
                let mut items: Vec<_> = items.iter().map(of).collect();
                items.order();
                if items.len() == 1 { items.concat() } else { format!("[{}]", items.join(",")) }
            }
            Json::Object(members) => {
                let members = members.iter().map(|(key, value)| (key, of(value)));
                let members = members.filter(|(_, value)| value != "\"\"" && value != "[]");
                format!("{{{}}}", members.map(|(key, value)| format!("{key:?}:{value}")).collect::<Vec<_>>().join(","))
            }
            Json::String(text) => format!("{text:?}"),
            other => format!("\"{other}\""),
        }
    }
    serde_json::from_str(text).ok().map(|json| of(&json))
}

/// Reads `aws_iam_policy_document`: merges its source documents and statements into one policy.
pub fn document(config: &Value) -> Result<Value, Problem> {
    let version = config.optional_text("version").unwrap_or("2012-10-17");
    let mut policy = Policy::default();
    for text in texts(config, "source_policy_documents").filter(|text| !text.is_empty()) {
        let source = Policy::read(text)?;
        if let Some(sid) = repeated_sid(&policy, &source.statements) {
            return Err(duplicate(format!("merging source document: duplicate Sid ({sid})")));
        }
        policy.merge(source);
    }
    let statements: Vec<_> = config.items("statement").iter().map(statement).collect();
    if let Some(sid) = repeated_sid(&Policy::default(), &statements) {
        return Err(duplicate(format!("duplicate Sid ({sid}). Remove the Sid or ensure the Sid is unique.")));
    }
    policy.merge(Policy {
        version: version.to_owned(),
        id: config.text("policy_id").to_owned(),
        statements,
        ..Policy::default()
    });
    for text in texts(config, "override_policy_documents").filter(|text| !text.is_empty()) {
        policy.merge(Policy::read(text)?);
    }
    let (node, mut json, mut minified) = (policy.node(), String::new(), String::new());
    node.write(Some(0), &mut json);
    node.write(None, &mut minified);
    let id = crc32(json.as_bytes()).to_string();
    let statements = config.get("statement").map(|all| ("statement", all.map_children(with_defaults)));
    Ok(config
        .with_texts([("id", &*id), ("json", &json), ("minified_json", &minified), ("version", version)])
        .with(statements))
}

/// The `aws_ecr_lifecycle_policy_document` data source.
pub fn lifecycle(config: &Value) -> Value {
    let members = |block: &Value, names: &[(&str, &str)]| -> Vec<(String, Node)> {
        let member = |(key, name): &(&str, &str)| {
            let value = block.get(name).filter(|value| !value.is_null() && !is_empty(value))?;
            Some((key.to_string(), Node::of(&serde_json::from_str(&to_text(value)).ok()?)))
        };
        names.iter().filter_map(member).collect()
    };
    let rule = |block: &Value| {
        let selection = [
            ("tagStatus", "tag_status"),
            ("tagPatternList", "tag_pattern_list"),
            ("tagPrefixList", "tag_prefix_list"),
            ("storageClass", "storage_class"),
            ("countType", "count_type"),
            ("countUnit", "count_unit"),
            ("countNumber", "count_number"),
        ];
        let selection = members(block.items("selection").first().unwrap_or(block), &selection);
        let expire = Value::object([("type", Value::string("expire"))]);
        let action = block.items("action").first().unwrap_or(&expire);
        let action = members(action, &[("type", "type"), ("targetStorageClass", "target_storage_class")]);
        let mut all = members(block, &[("rulePriority", "priority"), ("description", "description")]);
        all.extend([("selection".to_owned(), Node::Object(selection)), ("action".to_owned(), Node::Object(action))]);
        Node::Object(all)
    };
    let mut text = String::new();
    let rules = Node::List(config.items("rule").iter().map(rule).collect());
    Node::Object(vec![("rules".to_owned(), rules)]).write(Some(0), &mut text);
    config.with_texts([("json", text)])
}

/// JSON whose objects keep their order.
#[derive(Clone)]
enum Node {
    Text(String),
    Raw(String),
    List(Vec<Node>),
    Object(Vec<(String, Node)>),
}

#[derive(Default)]
struct Policy {
    version: String,
    id: String,
    statements: Vec<Statement>,
    /// Of the statements that were merged into it, by their `Sid`.
    positions: BTreeMap<String, usize>,
}

struct Statement {
    sid: String,
    /// In the order of `FIELDS`.
    fields: Vec<(String, Node)>,
}

const FIELDS: [&str; 8] =
    ["Effect", "Action", "NotAction", "Resource", "NotResource", "Principal", "NotPrincipal", "Condition"];

impl Policy {
    fn read(text: &str) -> Result<Policy, Problem> {
        let invalid = |detail: String| Problem::error(Code::IamPolicyMergeFailed, detail);
        let mut json: Json =
            serde_json::from_str(text).map_err(|error| invalid(format!("It is not JSON: {error}.")))?;
        json.get_mut("Statement").and_then(Json::as_array_mut).into_iter().flatten().for_each(sort_principals);
        let listed = match &json["Statement"] {
            Json::Array(listed) => &listed[..],
            Json::Null => &[],
            _ => return Err(invalid("Its `Statement` must be a list.".to_owned())),
        };
        let text = |json: &Json| json.as_str().unwrap_or_default().to_owned();
        let statement = |json: &Json| Statement {
            sid: text(&json["Sid"]),
            fields: FIELDS.iter().filter_map(|name| Some(((*name).to_owned(), Node::of(json.get(name)?)))).collect(),
        };
        Ok(Policy {
            version: text(&json["Version"]),
            id: text(&json["Id"]),
            statements: listed.iter().map(statement).collect(),
            ..Policy::default()
        })
    }

    /// A statement takes the place of one with the same `Sid`.
    fn merge(&mut self, other: Policy) {
        if !other.id.is_empty() {
            self.id = other.id;
        }
        self.version = other.version.max(self.version.clone());
        for statement in other.statements {
            let end = self.statements.len();
            let at = if statement.sid.is_empty() {
                end
            } else {
                *self.positions.entry(statement.sid.clone()).or_insert(end)
            };
            match self.statements.get_mut(at) {
                Some(earlier) => *earlier = statement,
                None => self.statements.push(statement),
            }
        }
    }

    fn node(self) -> Node {
        let text = |name: &str, text: String| (!text.is_empty()).then(|| (name.to_owned(), Node::Text(text)));
        let statements = self
            .statements
            .into_iter()
            .map(|statement| Node::Object(text("Sid", statement.sid).into_iter().chain(statement.fields).collect()));
        let statements: Vec<_> = statements.collect();
        let statements = (!statements.is_empty()).then(|| ("Statement".to_owned(), Node::List(statements)));
        Node::Object([text("Version", self.version), text("Id", self.id), statements].into_iter().flatten().collect())
    }
}

impl Node {
    fn of(json: &Json) -> Node {
        match json {
            Json::String(text) => Node::Text(text.clone()),
            Json::Array(items) => Node::List(items.iter().map(Node::of).collect()),
            Json::Object(members) => {
                Node::Object(members.iter().map(|(key, member)| (key.clone(), Node::of(member))).collect())
            }
            other => Node::Raw(other.to_string()),
        }
    }

    /// One text stands alone.
    fn of_texts(texts: Vec<String>) -> Node {
        match &texts[..] {
            [only] => Node::Text(only.clone()),
            _ => Node::List(texts.into_iter().map(Node::Text).collect()),
        }
    }

    fn of_groups(groups: BTreeMap<&str, Vec<String>>) -> Node {
        Node::Object(groups.into_iter().map(|(key, texts)| (key.to_owned(), Node::of_texts(texts))).collect())
    }

    /// Indented from `depth`, or else on one line.
    fn write(&self, depth: Option<usize>, out: &mut String) {
        let (brackets, items): (_, Vec<_>) = match self {
            Node::Text(text) => return write_string(text, out),
            Node::Raw(text) => return out.push_str(text),
            Node::List(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
            Node::Object(members) => (['{', '}'], members.iter().map(|(key, item)| (Some(key), item)).collect()),
        };
        let line = |depth: Option<usize>| depth.map(|depth| format!("\n{}", "  ".repeat(depth))).unwrap_or_default();
        let inside = depth.map(|depth| depth + 1);
        out.push(brackets[0]);
        for (at, (key, item)) in items.iter().enumerate() {
            out.extend([if at > 0 { "," } else { "" }, &line(inside)]);
            if let Some(key) = key {
                write_string(key, out);
                out.push_str(if depth.is_some() { ": " } else { ":" });
            }
            item.write(inside, out);
        }
        out.push_str(&line(depth.filter(|_| !items.is_empty())));
        out.push(brackets[1]);
    }
}

/// The provider does this only to a document that it reads.
fn sort_principals(statement: &mut Json) {
    for name in ["Principal", "NotPrincipal"] {
        let groups =
            statement.get_mut(name).and_then(Json::as_object_mut).into_iter().flat_map(|group| group.values_mut());
        groups.filter_map(Json::as_array_mut).for_each(|group| group.order_by(|a, b| b.as_str().cmp(&a.as_str())));
    }
}

fn statement(block: &Value) -> Statement {
    let listed = |name| Some(descending(block, name)).filter(|texts| !texts.is_empty()).map(Node::of_texts);
    let fields = [
        Some(Node::Text(block.optional_text("effect").unwrap_or("Allow").to_owned())),
        listed("actions"),
        listed("not_actions"),
        listed("resources"),
        listed("not_resources"),
        principals(block.items("principals")),
        principals(block.items("not_principals")),
        conditions(block.items("condition")),
    ];
    let fields = FIELDS.iter().zip(fields).filter_map(|(name, node)| Some(((*name).to_owned(), node?)));
    Statement { sid: block.text("sid").to_owned(), fields: fields.collect() }
}

fn principals(blocks: &[Value]) -> Option<Node> {
    match blocks {
        [] => return None,
        [only] if only.text("type") == "*" && descending(only, "identifiers") == ["*"] => {
            return Some(Node::Text("*".to_owned()));
        }
        _ => {}
    }
    let mut groups: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for block in blocks {
        groups.entry(block.text("type")).or_default().extend(descending(block, "identifiers"));
    }
    Some(Node::of_groups(groups))
}

fn conditions(blocks: &[Value]) -> Option<Node> {
    let mut tests: BTreeMap<&str, BTreeMap<&str, Vec<String>>> = BTreeMap::new();
    for block in blocks {
        let values = tests.entry(block.text("test")).or_default().entry(block.text("variable")).or_default();
        values.extend(texts(block, "values").map(with_variables));
    }
    let tests: Vec<_> = tests.into_iter().map(|(test, groups)| (test.to_owned(), Node::of_groups(groups))).collect();
    (!tests.is_empty()).then_some(Node::Object(tests))
}

fn with_defaults(statement: &Value) -> Value {
    statement
        .with_texts([("effect", statement.optional_text("effect").unwrap_or("Allow")), ("sid", statement.text("sid"))])
}

fn texts<'a>(object: &'a Value, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    object.items(name).iter().filter_map(Value::as_str)
}

/// The provider sorts a set's strings backwards.
fn descending(object: &Value, name: &str) -> Vec<String> {
    let mut all: Vec<_> = texts(object, name).collect();
    all.order_by(|a, b| b.cmp(a));
    all.into_iter().map(with_variables).collect()
}

/// `&{` stands for IAM's own `${`, which the language would take for an interpolation.
fn with_variables(text: &str) -> String {
    text.replace("&{", "${")
}

/// The first that `earlier` has too, or that occurs twice.
fn repeated_sid<'a>(earlier: &Policy, statements: &'a [Statement]) -> Option<&'a str> {
    let mut seen = std::collections::BTreeSet::new();
    let mut sids = statements.iter().map(|statement| statement.sid.as_str()).filter(|sid| !sid.is_empty());
    sids.find(|sid| earlier.positions.contains_key(*sid) || !seen.insert(*sid))
}

fn duplicate(clause: String) -> Problem {
    Problem::error(Code::IamPolicyDuplicateSid.with(&[&clause]), "Two statements of one policy cannot share a `sid`.")
}
