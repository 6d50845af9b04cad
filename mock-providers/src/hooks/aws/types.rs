//! What single AWS types do to a plan with code of their own, where no rule can say it.

use std::collections::BTreeSet;
use std::rc::Rc;

use planpad_language::diagnostic::Code;
use planpad_language::provider::Problem;
use planpad_language::schema::edit_attributes;
use planpad_language::value::{Type, Value};

use crate::model::{Member, find};
use crate::object::{Object, is_empty};
use crate::plan::differs;
use crate::provider::Context;

use super::AWS;
use crate::hooks::CloudHooks;

/// The hook `aws.NAME`.
pub fn hooks(name: &str) -> Option<CloudHooks> {
    Some(match name {
        "acm_certificate" => CloudHooks { adjust: certificate, ..AWS },
        "autoscaling_group" => CloudHooks {
            adjust: |cx, prior, planned| if prior.is_null() { overridden(cx, planned) } else { planned },
            ..AWS
        },
        "dynamodb_table" => {
            CloudHooks { refuse: |config, _| has_known_keys(config).then(|| unindexed(config))?, ..AWS }
        }
        "lambda_function" => {
            CloudHooks { adjust: |_, prior, planned| published(prior, planned), refuse: without_handler, ..AWS }
        }
        "s3_bucket_lifecycle_configuration" => CloudHooks {
            adjust: |_, _, planned| each(&planned, "rule", |rule| each(rule, "filter", without_idle_prefix)),
            ..AWS
        },
        "sns_topic" => CloudHooks { refuse: |_, planned| misnamed(planned, "topic", 256), ..AWS },
        "sqs_queue" => CloudHooks { refuse: |_, planned| misnamed(planned, "queue", 80), ..AWS },
        _ => return None,
    })
}

fn without_handler(config: &Value, planned: &Value) -> Option<Problem> {
    let is_lacking =
        planned.text("package_type") == "Zip" && (is_unset(config, "handler") || is_unset(config, "runtime"));
    let detail = "Set both, or set `package_type = \"Image\"` for a container image.";
    is_lacking.then(|| Problem::error(Code::LambdaNeedsHandlerAndRuntime, detail))
}

fn has_known_keys(table: &Value) -> bool {
    let parts = ["attribute", "global_secondary_index", "hash_key", "local_secondary_index", "range_key"];
    parts.into_iter().all(|name| table.get(name).is_some_and(Value::is_wholly_known)) && !is_unset(table, "hash_key")
}

fn is_unset(config: &Value, name: &str) -> bool {
    config.get(name).is_some_and(|value| value.is_null() || is_empty(value))
}

/// The name of a FIFO queue or topic ends in `.fifo`, and no other has a dot. Only a create checks that.
fn misnamed(planned: &Value, noun: &str, longest: usize) -> Option<Problem> {
    if planned.optional_text("id").is_some() {
        return None;
    }
    let (name, is_fifo) = (planned.optional_text("name")?, planned.get(&format!("fifo_{noun}"))?.as_bool()?);
    let stem = if is_fifo { name.strip_suffix(".fifo") } else { Some(name) };
    let is_plain = |stem: &str| stem.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let detail = format!(
        "A {noun}'s name has at most {longest} letters, digits, dashes and underscores. It ends in `.fifo` exactly when `fifo_{noun}` is true."
    );
    (!stem.is_some_and(is_plain) || name.len() > longest)
        .then(|| Problem::error(Code::InvalidAwsName.with(&[&noun, &name]), detail))
}

/// A table's `attribute` blocks must be exactly its keys and those of its indexes.
fn unindexed(config: &Value) -> Option<Problem> {
    let indexes = || config.items("global_secondary_index").iter().chain(config.items("local_secondary_index"));
    let keys = indexes().chain([config]).flat_map(|keyed| ["hash_key", "range_key"].map(|name| keyed.text(name)));
    let schemas = indexes().flat_map(|block| block.items("key_schema")).map(|block| block.text("attribute_name"));
    let keys: BTreeSet<&str> = keys.chain(schemas).filter(|name| !name.is_empty()).collect();
    let declared: BTreeSet<&str> = config.items("attribute").iter().map(|attribute| attribute.text("name")).collect();
    let (unused, unmatched): (Vec<_>, Vec<_>) =
        (declared.difference(&keys).collect(), keys.difference(&declared).collect());
    let summary = match (unused.is_empty(), unmatched.is_empty()) {
        (false, _) => format!("all attributes must be indexed. Unused attributes: {unused:?}"),
        (true, false) => format!("all indexes must match a defined attribute. Unmatched indexes: {unmatched:?}"),
        (true, true) => return None,
    };
    Some(Problem::error(
        Code::ProviderMessage.with(&[&summary]),
        "Write an `attribute` block for each key of the table or of an index, and for nothing else.",
    ))
}

/// The names to validate are known in the plan, so that they can be the keys of a `for_each`.
fn certificate(cx: Context, prior: &Value, planned: Value) -> Value {
    let Some(domain) =
        planned.get("domain_name").filter(|domain| domain.as_str().is_some_and(|domain| !domain.is_empty()))
    else {
        return planned;
    };
    let names =
        Value::set(Type::String, [planned.items("subject_alternative_names"), std::slice::from_ref(domain)].concat());
    let is_dns = prior.is_null() && planned.text("validation_method") == "DNS";
    let options = find(&cx.kind.members, "domain_validation_options").filter(|_| is_dns).map(|member| {
        let option = |name: &Value| {
            let value = |field: &Member| if &*field.name == "domain_name" { name.clone() } else { field.unknown() };
            Value::object(member.inner.iter().map(|field| (field.name.clone(), value(field))))
        };
        ("domain_validation_options", member.collect(names.children().iter().map(option).collect()))
    });
    planned.with(options).with([("subject_alternative_names", names)])
}

/// With `publish`, a change to the code or the settings makes a new version.
fn published(prior: &Value, planned: Value) -> Value {
    const UNVERSIONED: [&str; 5] = ["reserved_concurrent_executions", "skip_destroy", "tags", "tags_all", "timeouts"];
    let is_changed = |(name, value): (&Rc<str>, &Value)| {
        !UNVERSIONED.contains(&&**name) && differs(true, prior.get(name), Some(value))
    };
    if prior.is_null()
        || !planned.flag("publish")
        || !planned.as_mapping().is_some_and(|attributes| attributes.iter().any(is_changed))
    {
        return planned;
    }
    let versioned = ["qualified_arn", "qualified_invoke_arn", "version"];
    edit_attributes(&planned, |name, _| versioned.contains(&&**name).then(|| Value::unknown(Type::String)))
}

/// A policy with overrides is read and written back whole, which turns its unset numbers and flags into zeros.
fn overridden(cx: Context, planned: Value) -> Value {
    fn written_back(members: &[Member], object: &Value) -> Value {
        edit_attributes(object, |name, value| {
            let member = find(members, name)?;
            match member.ty {
                Type::Number | Type::Bool if value.is_null() || !value.is_known() && member.computed => {
                    Some(member.zero())
                }
                _ if member.is_block && !value.is_known() => Some(member.zero()),
                _ if member.is_block => Some(value.map_children(|block| written_back(&member.inner, block))),
                _ => None,
            }
        })
    }
    let Some(member) = find(&cx.kind.members, "mixed_instances_policy") else { return planned };
    each(&planned, &member.name, |policy| match policy.items("launch_template") {
        [template] if !template.items("override").is_empty() => written_back(&member.inner, policy),
        _ => policy.clone(),
    })
}

/// The default prefix is only for a filter that says nothing else.
fn without_idle_prefix(filter: &Value) -> Value {
    let is_set = |name: &str| filter.get(name).is_some_and(|value| !value.is_null() && !is_empty(value));
    let has_other = ["and", "object_size_greater_than", "object_size_less_than", "tag"].into_iter().any(is_set);
    filter
        .with((has_other && filter.optional_text("prefix") == Some("")).then(|| ("prefix", Value::null(Type::String))))
}

/// `object` with each of its blocks of one type changed.
fn each(object: &Value, name: &str, change: impl Fn(&Value) -> Value) -> Value {
    object.with(object.get(name).map(|blocks| (name, blocks.map_children(change))))
}
