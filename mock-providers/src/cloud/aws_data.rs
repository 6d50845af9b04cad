//! The AWS data sources that need no API, and the invented answers that a template cannot give.

use planpad_core::provider::Problem;
use planpad_core::value::{Type, Value};

use super::aws::{partition, region, with_default_tags};
use super::aws_functions::split_arn;
use super::aws_policy;
use super::provider::Context;
use crate::object::Object;

pub const COMPUTED: &[&str] = &[
    "aws_arn",
    "aws_billing_service_account",
    "aws_default_tags",
    "aws_iam_policy_document",
    "aws_partition",
    "aws_region",
    "aws_service_principal",
];

pub fn compute(cx: Context, config: &Value) -> Result<Value, Problem> {
    let region = region(cx, config);
    let (partition, suffix) = partition(&region);
    Ok(match &*cx.kind.name {
        "aws_iam_policy_document" => return aws_policy::document(config),
        "aws_arn" => return arn(config),
        "aws_region" => return describe_region(config, &region),
        "aws_partition" => {
            let reversed = suffix.rsplit('.').collect::<Vec<_>>().join(".");
            config.with_texts([
                ("id", partition),
                ("partition", partition),
                ("dns_suffix", suffix),
                ("reverse_dns_prefix", &reversed),
            ])
        }
        "aws_service_principal" => {
            let service = config.text("service_name");
            let is_local = partition == "aws-cn" && ["codedeploy", "elasticmapreduce", "logs"].contains(&service);
            let suffix = if is_local { suffix } else { "amazonaws.com" };
            let (id, name) = (format!("{service}.{region}.{suffix}"), format!("{service}.{suffix}"));
            config.with_texts([("id", &*id), ("name", &name), ("region", &region), ("suffix", suffix)])
        }
        "aws_default_tags" => config.with([("id", Value::string(partition)), ("tags", with_default_tags(cx, None))]),
        "aws_billing_service_account" => {
            config.with_texts([("id", "386209384616"), ("arn", &format!("arn:{partition}:iam::386209384616:root"))])
        }
        _ => config.clone(),
    })
}

pub fn suggest(cx: Context, draft: Value) -> Value {
    let list = |texts: Vec<String>| Value::list(Type::String, texts.iter().map(Value::string).collect());
    let set = |texts: Vec<&str>| Value::set(Type::String, texts.iter().map(Value::string).collect());
    match &*cx.kind.name {
        "aws_availability_zones" => {
            let region = region(cx, &draft);
            let lists = |name: &str, text: &str| draft.items(name).iter().any(|own| own.as_str() == Some(text));
            let count = if region == "us-east-1" { 6 } else { 3 };
            let zones = ('a'..)
                .zip(1..=count)
                .map(|(letter, at)| (format!("{region}{letter}"), format!("{}-az{at}", short(&region))));
            let (names, ids) =
                zones.filter(|(name, id)| !lists("exclude_names", name) && !lists("exclude_zone_ids", id)).unzip();
            let groups = set(vec![&format!("{region}-zg-1")]);
            draft.with([
                ("id", Value::string(&region)),
                ("names", list(names)),
                ("zone_ids", list(ids)),
                ("group_names", groups),
            ])
        }
        "aws_regions" => draft
            .with([("names", set(regions().map(|(name, _)| name).filter(|own| partition(own).0 == "aws").collect()))]),
        _ => draft,
    }
}

const REGIONS: &str = "af-south-1 Africa (Cape Town);ap-east-1 Asia Pacific (Hong Kong);ap-east-2 Asia Pacific (Taipei);\
    ap-northeast-1 Asia Pacific (Tokyo);ap-northeast-2 Asia Pacific (Seoul);ap-northeast-3 Asia Pacific (Osaka);\
    ap-south-1 Asia Pacific (Mumbai);ap-south-2 Asia Pacific (Hyderabad);ap-southeast-1 Asia Pacific (Singapore);\
    ap-southeast-2 Asia Pacific (Sydney);ap-southeast-3 Asia Pacific (Jakarta);ap-southeast-4 Asia Pacific (Melbourne);\
    ap-southeast-5 Asia Pacific (Malaysia);ap-southeast-6 Asia Pacific (New Zealand);\
    ap-southeast-7 Asia Pacific (Thailand);ca-central-1 Canada (Central);ca-west-1 Canada West (Calgary);\
    cn-north-1 China (Beijing);cn-northwest-1 China (Ningxia);eu-central-1 Europe (Frankfurt);\
    eu-central-2 Europe (Zurich);eu-north-1 Europe (Stockholm);eu-south-1 Europe (Milan);eu-south-2 Europe (Spain);\
    eu-west-1 Europe (Ireland);eu-west-2 Europe (London);eu-west-3 Europe (Paris);il-central-1 Israel (Tel Aviv);\
    me-central-1 Middle East (UAE);me-south-1 Middle East (Bahrain);mx-central-1 Mexico (Central);\
    sa-east-1 South America (Sao Paulo);us-east-1 US East (N. Virginia);us-east-2 US East (Ohio);\
    us-gov-east-1 AWS GovCloud (US-East);us-gov-west-1 AWS GovCloud (US-West);us-west-1 US West (N. California);\
    us-west-2 US West (Oregon)";

fn regions<'a>() -> impl Iterator<Item = (&'a str, &'a str)> {
    REGIONS.split(';').filter_map(|entry| entry.split_once(' '))
}

/// `ap-southeast-2` gives `apse2`.
fn short(region: &str) -> String {
    let words = [("north", "n"), ("south", "s"), ("east", "e"), ("west", "w"), ("central", "c"), ("-", "")];
    words.into_iter().fold(region.to_owned(), |text, (long, short)| text.replace(long, short))
}

fn describe_region(config: &Value, current: &str) -> Result<Value, Problem> {
    let of_endpoint = config.optional_text("endpoint").and_then(|endpoint| endpoint.split('.').nth(1));
    let name = config.optional_text("name").or(of_endpoint).unwrap_or(current);
    let (_, description) = regions().find(|(own, _)| *own == name).ok_or_else(|| {
        Problem::error("finding Region by name", format!("`{name}` is not a region that Planpad knows."))
    })?;
    let endpoint = format!("ec2.{name}.{}", partition(name).1);
    Ok(config.with_texts([
        ("id", name),
        ("name", name),
        ("region", name),
        ("description", description),
        ("endpoint", &endpoint),
    ]))
}

fn arn(config: &Value) -> Result<Value, Problem> {
    let text = config.text("arn");
    let Some([partition, service, region, account, resource]) = split_arn(text) else {
        let detail = "An ARN has the form `arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE`.";
        return Err(Problem::error("Invalid ARN Value", detail).at_attribute("arn"));
    };
    let parts = [
        ("partition", partition),
        ("service", service),
        ("region", region),
        ("account", account),
        ("resource", resource),
    ];
    Ok(config.with_texts(parts).with_texts([("id", text)]))
}
