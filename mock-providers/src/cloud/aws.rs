//! What the AWS provider does for every type: tags, regions and partitions.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::value::{Type, Value};

use super::kind::find;
use super::provider::{Cloud, Context};
use super::{aws_data, aws_functions, aws_types};
use crate::object::{Object, is_empty};

pub const AWS: Cloud = Cloud {
    name: "aws",
    rules: include_str!("rules/aws.rules"),
    fallbacks: &[("region", "us-east-1"), ("account", "123456789012")],
    derive,
    refuse: aws_types::refuse,
    settle: |cx, object| match all_tags(cx, &object) {
        Some(all) => object.with([("tags_all", all)]),
        None => object,
    },
    computed: aws_data::COMPUTED,
    compute: aws_data::compute,
    suggest: aws_data::suggest,
    word: |cx, object, name| match name {
        "partition" => Some(partition(&region(cx, object)).0.to_owned()),
        "suffix" => Some(partition(&region(cx, object)).1.to_owned()),
        "region" => Some(region(cx, object)),
        "unpublished" => (!object.flag("publish")).then(|| "$LATEST".to_owned()),
        "port_of_engine" => Some(if object.text("engine").contains("postgres") { "5432" } else { "3306" }.to_owned()),
        _ => None,
    },
    functions: aws_functions::FUNCTIONS,
    has_every_function: true,
};

pub fn region(cx: Context, object: &Value) -> String {
    let own = object.get("region").filter(|own| own.as_str().is_some()).cloned().or_else(|| cx.setting("region"));
    own.as_ref().and_then(Value::as_str).unwrap_or("us-east-1").to_owned()
}

/// Its name and its DNS suffix.
pub fn partition(region: &str) -> (&'static str, &'static str) {
    let others = [
        ("cn-", ("aws-cn", "amazonaws.com.cn")),
        ("us-gov-", ("aws-us-gov", "amazonaws.com")),
        ("us-iso-", ("aws-iso", "c2s.ic.gov")),
        ("us-isob-", ("aws-iso-b", "sc2s.sgov.gov")),
        ("eusc-", ("aws-eusc", "amazonaws.eu")),
    ];
    others.into_iter().find(|(start, _)| region.starts_with(start)).map_or(("aws", "amazonaws.com"), |(_, own)| own)
}

/// The provider's default tags under `own`, without those that it is told to ignore. Unknown if any is.
pub fn with_default_tags(cx: Context, own: Option<&Value>) -> Value {
    let defaults = cx.settings.items("default_tags").first().and_then(|block| block.get("tags"));
    let mut all: BTreeMap<Rc<str>, Value> = BTreeMap::new();
    for tags in [defaults, own].into_iter().flatten() {
        if !tags.is_wholly_known() {
            return tags.unknown_as(Type::map(Type::String));
        }
        let entries = tags.as_mapping().into_iter().flat_map(|own| own.iter()).filter(|(_, value)| !value.is_null());
        all.extend(entries.map(|(key, value)| (key.clone(), value.clone())));
    }
    for ignored in cx.settings.items("ignore_tags") {
        let texts = |name| ignored.items(name).iter().filter_map(Value::as_str);
        all.retain(|key, _| {
            !texts("keys").any(|own| own == &**key) && !texts("key_prefixes").any(|own| key.starts_with(own))
        });
    }
    Value::map(Type::String, all)
}

fn all_tags(cx: Context, object: &Value) -> Option<Value> {
    find(&cx.kind.members, "tags_all")?;
    Some(with_default_tags(cx, Some(object.get("tags")?)))
}

fn derive(cx: Context, prior: &Value, planned: Value) -> Value {
    let planned = aws_types::derive(cx, prior, planned);
    let Some(all) = all_tags(cx, &planned) else { return planned };
    let before = prior.get("tags_all");
    let all = match before {
        Some(before) if before.same(&all) || cx.kind.sdk && before.is_null() && is_empty(&all) => return planned,
        // The SDK takes an empty computed map, or an empty string in one, for a value that is still to come.
        None if cx.kind.sdk && is_empty(&all) => Value::unknown(all.ty()),
        _ if cx.kind.sdk && all.children().iter().any(is_empty) => Value::unknown(all.ty()),
        _ => all,
    };
    planned.with([("tags_all", all)])
}
