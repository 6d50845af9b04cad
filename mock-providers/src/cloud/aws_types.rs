//! What single AWS types do to a plan with code of their own, where no rule can say it.

use std::rc::Rc;

use planpad_core::schema::edit_attributes;
use planpad_core::value::{Type, Value};

use super::kind::{Member, find};
use super::plan::{differs, is_empty};
use super::provider::Context;
use crate::object::Object;

pub fn derive(cx: Context, prior: &Value, planned: Value) -> Value {
    match &*cx.kind.name {
        "aws_acm_certificate" => certificate(cx, prior, planned),
        "aws_autoscaling_group" if prior.is_null() => overridden(cx, planned),
        "aws_lambda_function" => published(prior, planned),
        "aws_s3_bucket_lifecycle_configuration" => {
            each(&planned, "rule", |rule| each(rule, "filter", without_idle_prefix))
        }
        // With encryption by SQS itself the period is ignored, and so is never computed.
        "aws_sqs_queue" if planned.flag("sqs_managed_sse_enabled") && prior.is_null() => {
            let period = "kms_data_key_reuse_period_seconds";
            planned.with(planned.get(period).filter(|own| !own.is_known()).map(|_| (period, Value::number(0_i64))))
        }
        _ => planned,
    }
}

/// The names to validate are known in the plan, so that they can be the keys of a `for_each`.
fn certificate(cx: Context, prior: &Value, planned: Value) -> Value {
    let Some(domain) = planned.get("domain_name").filter(|own| own.as_str().is_some_and(|own| !own.is_empty())) else {
        return planned;
    };
    let names =
        Value::set(Type::String, [planned.items("subject_alternative_names"), std::slice::from_ref(domain)].concat());
    let is_dns = prior.is_null() && planned.text("validation_method") == "DNS";
    let options = find(&cx.kind.members, "domain_validation_options").filter(|_| is_dns).map(|member| {
        let option = |name: &Value| {
            let value = |own: &Member| if &*own.name == "domain_name" { name.clone() } else { own.unknown() };
            Value::object(member.inner.iter().map(|own| (own.name.clone(), value(own))))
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
        || !planned.as_mapping().is_some_and(|own| own.iter().any(is_changed))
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
                _ if member.is_block => Some(value.map_children(|own| written_back(&member.inner, own))),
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
    let is_set = |name: &str| filter.get(name).is_some_and(|own| !own.is_null() && !is_empty(own));
    let has_other = ["and", "object_size_greater_than", "object_size_less_than", "tag"].into_iter().any(is_set);
    filter
        .with((has_other && filter.optional_text("prefix") == Some("")).then(|| ("prefix", Value::null(Type::String))))
}

/// `object` with each of its blocks of one type changed.
fn each(object: &Value, name: &str, change: impl Fn(&Value) -> Value) -> Value {
    object.with(object.get(name).map(|blocks| (name, blocks.map_children(change))))
}
