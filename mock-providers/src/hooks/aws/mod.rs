//! What the AWS provider does for every type: tags, regions and partitions.

mod data;
pub mod functions;
pub mod policy;
mod types;
mod words;

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::value::{Type, Value};

use super::CloudHooks;
use crate::model::find;
use crate::object::{Object, is_empty};
use crate::provider::Context;

/// The hook `aws`, or `aws.NAME`, which adds to it.
#[inline(never)]
pub fn hooks(name: &str) -> Option<CloudHooks> {
    match name {
        "" => Some(AWS),
        "offline_data" => Some(CloudHooks { compute: Some(data::compute), ..AWS }),
        "s3_objects" => Some(CloudHooks { arrange: data::in_folders, ..AWS }),
        _ => types::hooks(name),
    }
}

const AWS: CloudHooks = CloudHooks {
    derive,
    settle: |cx, object| match all_tags(cx, &object) {
        Some(all) => object.with_attribute("tags_all", all),
        None => object,
    },
    suggest: data::suggest,
    word: words::word,
    ..CloudHooks::PLAIN
};

/// The object's own region, or else the provider's, or else `us-east-1`.
pub fn region(cx: Context, object: &Value) -> String {
    let region =
        object.get("region").filter(|region| region.as_str().is_some()).cloned().or_else(|| cx.setting("region"));
    region.as_ref().and_then(Value::as_str).unwrap_or("us-east-1").to_owned()
}

/// The name and the DNS suffix of the partition that `region` is in.
pub fn partition(region: &str) -> (&'static str, &'static str) {
    let others = [
        ("cn-", ("aws-cn", "amazonaws.com.cn")),
        ("us-gov-", ("aws-us-gov", "amazonaws.com")),
        ("us-iso-", ("aws-iso", "c2s.ic.gov")),
        ("us-isob-", ("aws-iso-b", "sc2s.sgov.gov")),
        ("eusc-", ("aws-eusc", "amazonaws.eu")),
    ];
    others
        .into_iter()
        .find(|(start, _)| region.starts_with(start))
        .map_or(("aws", "amazonaws.com"), |(_, partition)| partition)
}

/// The provider's default tags under `written`, without those that it is told to ignore. Unknown if any is.
pub fn with_default_tags(cx: Context, written: Option<&Value>) -> Value {
    let defaults = cx.settings.items("default_tags").first().and_then(|block| block.get("tags"));
    let mut all: BTreeMap<Rc<str>, Value> = BTreeMap::new();
    for tags in [defaults, written].into_iter().flatten() {
        if !tags.is_wholly_known() {
            return tags.unknown_as(Type::map(Type::String));
        }
        let entries = tags.as_mapping().into_iter().flat_map(|tags| tags.iter()).filter(|(_, value)| !value.is_null());
        all.extend(entries.map(|(key, value)| (key.clone(), value.clone())));
    }
    for ignored in cx.settings.items("ignore_tags") {
        let texts = |name| ignored.items(name).iter().filter_map(Value::as_str);
        all.retain(|key, _| {
            !texts("keys").any(|text| text == &**key) && !texts("key_prefixes").any(|text| key.starts_with(text))
        });
    }
    Value::map(Type::String, all)
}

fn all_tags(cx: Context, object: &Value) -> Option<Value> {
    find(&cx.kind.members, "tags_all")?;
    Some(with_default_tags(cx, Some(object.get("tags")?)))
}

fn derive(cx: Context, prior: &Value, planned: Value) -> Value {
    let Some(all) = all_tags(cx, &planned) else { return planned };
    let before = prior.get("tags_all");
    let all = match before {
        Some(before) if before.same(&all) || cx.kind.sdk && before.is_null() && is_empty(&all) => return planned,
        // The SDK takes an empty computed map, or an empty string in one, for a value that is still to come.
        None if cx.kind.sdk && is_empty(&all) => Value::unknown(all.ty()),
        _ if cx.kind.sdk && all.children().iter().any(is_empty) => Value::unknown(all.ty()),
        _ => all,
    };
    planned.with_attribute("tags_all", all)
}
