//! The words that AWS's templates have beyond an object's attributes: the account, the region and its zones.

use planpad_language::value::Value;

use super::data::of_column;
use super::{partition, region};
use crate::cloud::template::part;
use crate::object::Object;
use crate::provider::Context;

/// The letters of the zones that a new account sees, where they are not `a`, `b` and `c`.
const ZONE_LETTERS: [(&str, &str); 6] = [
    ("ap-northeast-1", "acd"),
    ("ap-northeast-2", "abcd"),
    ("ca-central-1", "abd"),
    ("us-east-1", "abcdef"),
    ("us-west-1", "ac"),
    ("us-west-2", "abcd"),
];

/// The regions whose buckets' websites are at `s3-website-REGION`. All later ones have a dot there.
const DASHED_WEBSITES: [&str; 9] = [
    "ap-northeast-1",
    "ap-southeast-1",
    "ap-southeast-2",
    "eu-west-1",
    "sa-east-1",
    "us-east-1",
    "us-gov-west-1",
    "us-west-1",
    "us-west-2",
];

/// The text of the word `name` for `object`, if it is one of these.
pub fn word(cx: Context, object: &Value, name: &str) -> Option<String> {
    let region = || region(cx, object);
    Some(match name {
        "account" => return account(cx).map(str::to_owned),
        "partition" => partition(&region()).0.to_owned(),
        "suffix" => partition(&region()).1.to_owned(),
        "region" => region(),
        "short_region" => short(&region()),
        "elb_zone" | "nlb_zone" | "s3_zone" => of_column(&region(), name)?.to_owned(),
        "s3_website" => {
            let region = region();
            let separator = if DASHED_WEBSITES.contains(&region.as_str()) { '-' } else { '.' };
            format!("s3-website{separator}{region}.{}", partition(&region).1)
        }
        "zone_id_of_zone" => {
            let (region, zone) = (region(), object.optional_text("availability_zone").or(object.optional_text("name")));
            let all = zones(&region);
            all.iter().find(|(zone_name, _)| Some(&**zone_name) == zone).unwrap_or(&all[0]).1.clone()
        }
        "zone_of_zone_id" => {
            let id = object.optional_text("availability_zone_id").or(object.optional_text("zone_id"));
            zones(&region()).into_iter().find(|(_, zone_id)| Some(&**zone_id) == id)?.0
        }
        "ignores_tags" => (!cx.settings.items("ignore_tags").is_empty()).to_string(),
        "zone_letter" => object.optional_text("name")?.chars().last()?.to_string(),
        "zone_patterns" => {
            // Older accounts have zones that new ones lack, and local zones have longer names.
            let region = region();
            let usual = ["a", "b", "c", "-*"].map(|end| format!("{region}{end}"));
            zones(&region).into_iter().map(|(name, _)| name).chain(usual).collect::<Vec<_>>().join(" ")
        }
        _ => {
            let position = name.strip_prefix("zone_")?.parse::<usize>().ok()?.checked_sub(1)?;
            zones(&region()).into_iter().nth(position)?.0
        }
    })
}

/// The name and the id of each zone of a region.
pub fn zones(region: &str) -> Vec<(String, String)> {
    let letters = ZONE_LETTERS.iter().find(|(name, _)| *name == region).map_or("abc", |(_, letters)| letters);
    let short = short(region);
    let zone = |(letter, number)| (format!("{region}{letter}"), format!("{short}-az{number}"));
    letters.chars().zip(1..).map(zone).collect()
}

/// The account that the `provider` block names, by the role that it assumes or as the first that it allows.
fn account<'a>(cx: Context<'a>) -> Option<&'a str> {
    let of_role = cx.settings.items("assume_role").last().and_then(|role| part(role.optional_text("role_arn")?, 4));
    let named = of_role.or_else(|| cx.settings.items("allowed_account_ids").first()?.as_str());
    named.filter(|id| id.len() == 12 && id.bytes().all(|byte| byte.is_ascii_digit()))
}

/// `ap-southeast-2` gives `apse2`.
fn short(region: &str) -> String {
    let words = [("north", "n"), ("south", "s"), ("east", "e"), ("west", "w"), ("central", "c"), ("-", "")];
    words.into_iter().fold(region.to_owned(), |text, (long, short)| text.replace(long, short))
}
