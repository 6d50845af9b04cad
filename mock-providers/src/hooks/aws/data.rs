//! The AWS data sources that need no API, and the invented answers that a template cannot give.

use std::collections::BTreeSet;

use planpad_language::diagnostic::Code;
use planpad_language::provider::Problem;
use planpad_language::value::{Type, Value};

use super::functions::split_arn;
use super::policy;
use super::{partition, region, with_default_tags};
use crate::object::Object;
use crate::provider::Context;

/// Reads a data source whose answer follows from its arguments and the region.
pub fn compute(cx: Context, config: &Value) -> Result<Value, Problem> {
    let region = region(cx, config);
    let (partition, suffix) = partition(&region);
    Ok(match &*cx.kind.name {
        "aws_iam_policy_document" => return policy::document(config),
        "aws_arn" => return arn(config),
        "aws_region" => return describe_region(config, &region),
        "aws_apprunner_hosted_zone_id" => of_region(config, &region, "apprunner_zone", "App Runner")?,
        "aws_cloudtrail_service_account" => {
            of_region(config, &region, "cloudtrail_account", "CloudTrail Service Account")?
        }
        "aws_elastic_beanstalk_hosted_zone" => of_region(config, &region, "beanstalk_zone", "Elastic Beanstalk")?,
        "aws_elb_hosted_zone_id" => of_region(config, &region, "elb_zone", "ELB")?,
        "aws_elb_service_account" => of_region(config, &region, "elb_account", "ELB Service Account")?,
        "aws_lb_hosted_zone_id" => {
            let kind = config.optional_text("load_balancer_type").unwrap_or("application");
            let column = if kind == "network" { "nlb_zone" } else { "elb_zone" };
            of_region(config, &region, column, "ELBv2")?.with_texts([("load_balancer_type", kind)])
        }
        "aws_cloudfront_log_delivery_canonical_user_id" => {
            let id = match partition {
                "aws-cn" => "a52cb28745c0c06e84ec548334e44bfa7fc2a85c54af20cd59e4969344b7af56",
                _ => "c4c1ede66af53448b93c283ce9448c4ba468c9432aa01d700d3878632f77d2d0",
            };
            config.with_texts([("id", id)])
        }
        "aws_ecr_lifecycle_policy_document" => policy::lifecycle(config),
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

/// Improves the invented answer `draft`, for the types that need more than a template.
pub fn suggest(cx: Context, draft: Value) -> Value {
    let list = |texts: Vec<String>| Value::list(Type::String, texts.iter().map(Value::string).collect());
    let set = |texts: Vec<&str>| Value::set(Type::String, texts.iter().map(Value::string).collect());
    match &*cx.kind.name {
        "aws_availability_zones" => {
            let region = region(cx, &draft);
            let lists = |name: &str, text: &str| draft.items(name).iter().any(|item| item.as_str() == Some(text));
            let zones = super::words::zones(&region).into_iter();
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
        "aws_kms_secrets" => {
            let names = draft.items("secret").iter().filter_map(|secret| secret.optional_text("name"));
            let secrets: Vec<_> = names.map(|name| (name, Value::string(FAKE_SECRET))).collect();
            draft.with([("plaintext", Value::map(Type::String, secrets))])
        }
        "aws_regions" => draft.with([(
            "names",
            set(regions().map(|(name, _)| name).filter(|name| partition(name).0 == "aws").collect()),
        )]),
        _ => draft,
    }
}

/// Many secrets are decoded as JSON or YAML, and then have these two keys.
const FAKE_SECRET: &str = r#"{"password":"fake-password","username":"example"}"#;

/// What the real provider knows about each region. The first line names the columns.
const REGIONS: &str = include_str!("regions.csv");

fn regions<'a>() -> impl Iterator<Item = (&'a str, &'a str)> {
    REGIONS.lines().skip(1).filter_map(|line| line.split(',').next().zip(line.split(',').nth(1)))
}

/// The entry of `region` in a column, as the data source's `id`. `noun` is the provider's name for it.
fn of_region(config: &Value, region: &str, column: &str, noun: &str) -> Result<Value, Problem> {
    let id = of_column(region, column).ok_or_else(|| {
        Problem::error(
            Code::UnsupportedRegion.with(&[&noun, &region]),
            "The provider has no such value for this region.",
        )
    })?;
    let arn = format!("arn:{}:iam::{id}:root", partition(region).0);
    Ok(config.with_texts([("id", id), ("region", region), ("arn", &arn)]))
}

/// The entry of `region` in a column of [`REGIONS`].
pub fn of_column(region: &str, column: &str) -> Option<&'static str> {
    let row = |name: &str| REGIONS.lines().map(|line| line.split(',')).find(|row| row.clone().next() == Some(name));
    let (_, cell) = row("region")?.zip(row(region)?).find(|(name, cell)| *name == column && !cell.is_empty())?;
    Some(cell)
}

fn describe_region(config: &Value, current: &str) -> Result<Value, Problem> {
    let of_endpoint = config.optional_text("endpoint").and_then(|endpoint| endpoint.split('.').nth(1));
    let name = config.optional_text("name").or(of_endpoint).unwrap_or(current);
    let (_, description) = regions()
        .find(|(known, _)| *known == name)
        .ok_or_else(|| Problem::error(Code::RegionNotFound, format!("`{name}` is not a region that Planpad knows.")))?;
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
        return Err(Problem::error(Code::InvalidArnValue, detail).at_attribute("arn"));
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

/// With a `delimiter`, a listing of a bucket names each folder below its `prefix` in place of the keys inside.
pub fn in_folders(listing: Value) -> Value {
    let (prefix, delimiter) = (listing.text("prefix"), listing.text("delimiter"));
    let (mut keys, mut folders) = (BTreeSet::new(), BTreeSet::new());
    for key in listing.items("keys").iter().filter_map(Value::as_str) {
        match key.strip_prefix(prefix).and_then(|rest| rest.find(delimiter)).filter(|_| !delimiter.is_empty()) {
            Some(at) => folders.insert(&key[..prefix.len() + at + delimiter.len()]),
            None => keys.insert(key),
        };
    }
    let list = |texts: BTreeSet<&str>| Value::list(Type::String, texts.into_iter().map(Value::string).collect());
    listing.with([("keys", list(keys)), ("common_prefixes", list(folders))])
}
