//! What the Google provider does for every type, which is labels, and its data sources that need no API.

pub mod functions;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::diagnostic::Code;
use planpad_language::functions::go::deflate::crc32;
use planpad_language::provider::Problem;
use planpad_language::value::{Type, Value, json};

use super::CloudHooks;
use crate::model::find;
use crate::object::{Object, is_empty};
use crate::provider::Context;
use crate::table::Unset;

/// The hook `google`, or `google.NAME`, which adds to it.
#[inline(never)]
pub fn hooks(name: &str) -> Option<CloudHooks> {
    Some(match name {
        "" => GOOGLE,
        "compute_firewall" => CloudHooks { refuse: without_source, ..GOOGLE },
        "offline_data" => CloudHooks { compute: Some(compute), ..GOOGLE },
        "service_account" => CloudHooks { adjust: with_email, ..GOOGLE },
        "sql_database_instance" => CloudHooks { adjust: |_, prior, planned| with_grown_disk(prior, planned), ..GOOGLE },
        _ => return None,
    })
}

const GOOGLE: CloudHooks = CloudHooks {
    derive,
    settle: |cx, object| labelled(cx, &object, object.clone(), true),
    suggest,
    word,
    docs_page,
    ..CloudHooks::PLAIN
};

const ATTRIBUTION: &str = "goog-terraform-provisioned";

type Entries = BTreeMap<Rc<str>, Value>;

/// The letters of the zones of the regions that have others than `a`, `b` and `c`.
const ZONE_LETTERS: [(&str, &str); 3] = [("europe-west1", "bcd"), ("us-central1", "abcf"), ("us-east1", "bcd")];

fn word(cx: Context, object: &Value, name: &str) -> Option<String> {
    // A zone need not lie in the provider's region, so its own name says which region is meant.
    let region = || {
        let zone = object.optional_text("zone")?;
        Some(zone.rsplit_once('-').filter(|(region, _)| region.contains('-')).map_or(zone, |(region, _)| region))
    };
    match name {
        "scope" => Some(scope(cx, object)),
        "region_of_zone" => region().map(str::to_owned),
        "zone_patterns" => {
            let region = region()?;
            let letters = ZONE_LETTERS.iter().find(|(name, _)| *name == region).map_or("abc", |(_, letters)| letters);
            // Zones for accelerators have longer names, and a zone can be given as a link.
            let usual = letters.chars().map(|letter| format!("{region}-{letter} "));
            Some(usual.chain([format!("{region}-ai* */*")]).collect())
        }
        _ => None,
    }
}

/// The part of an id that says where the object is.
fn scope(cx: Context, object: &Value) -> String {
    let places = [("zone", "us-central1-a"), ("location", "us-central1"), ("region", "us-central1")];
    let Some((name, usual)) = places.into_iter().find(|(name, _)| object.get(name).is_some()) else {
        return if cx.kind.name.starts_with("google_compute_") { "global/" } else { "" }.to_owned();
    };
    let place = object.optional_text(name).or_else(|| cx.written(name)?.as_str()).unwrap_or(usual);
    format!("{name}s/{place}/")
}

/// One page covers each trio of IAM types.
fn docs_page(mode: Mode, name: &str) -> &str {
    let stem = ["_binding", "_member", "_policy"].into_iter().find_map(|end| name.strip_suffix(end));
    stem.filter(|stem| mode == Mode::Managed && stem.ends_with("_iam")).unwrap_or(name)
}

/// A new service account's address follows from its name, so it is known in the plan.
fn with_email(_: Context, prior: &Value, planned: Value) -> Value {
    let names = planned.optional_text("account_id").zip(planned.optional_text("project"));
    let Some((account, project)) = names.filter(|_| prior.is_null()) else { return planned };
    let email = format!("{account}@{project}.iam.gserviceaccount.com");
    planned.with_texts([("member", format!("serviceAccount:{email}")), ("email", email)])
}

fn derive(cx: Context, prior: &Value, planned: Value) -> Value {
    match planned.get("metadata").filter(|blocks| blocks.as_sequence().is_some() && blocks.children().len() == 1) {
        Some(metadata) => {
            let before = prior.items("metadata").first().unwrap_or(prior);
            planned.with([("metadata", metadata.map_children(|block| labelled(cx, before, block.clone(), false)))])
        }
        None => labelled(cx, prior, planned, false),
    }
}

/// A disk that grows by itself is expected to outgrow the size that is written.
fn with_grown_disk(prior: &Value, planned: Value) -> Value {
    let grown = prior.items("settings").first().and_then(|settings| settings.integer("disk_size"));
    let keep = |settings: &Value| match settings.integer("disk_size").zip(grown) {
        Some((size, grown)) if size < grown && settings.flag("disk_autoresize") => {
            settings.with([("disk_size", Value::number(grown))])
        }
        _ => settings.clone(),
    };
    planned.with(planned.get("settings").map(|settings| ("settings", settings.map_children(keep))))
}

/// A rule that exists gets past this check, since its state counts as having the arguments.
fn without_source(config: &Value, planned: &Value) -> Option<Problem> {
    let is_null = |name: &str| config.get(name).is_some_and(Value::is_null);
    let is_sourceless = planned.optional_text("id").is_none()
        && (is_null("direction") || config.text("direction") == "INGRESS")
        && ["source_ranges", "source_service_accounts", "source_tags"].into_iter().all(is_null);
    let code = Code::FirewallNeedsSource;
    is_sourceless.then(|| Problem::error(code, "A rule for incoming traffic must say where that comes from."))
}

/// `terraform_labels` is all that the configuration asks for, and `effective_labels` adds what others have set.
fn labelled(cx: Context, prior: &Value, mut object: Value, is_final: bool) -> Value {
    let written = ["labels", "resource_labels", "user_labels"].iter().find_map(|name| object.get(name)).cloned();
    if let Some(written) = written.filter(|_| object.get("terraform_labels").is_some()) {
        let mut wanted = entries(cx.written("default_labels"));
        // A few types refuse labels in some of their forms, and so never get this one.
        let is_exempt = find(&cx.kind.members, "terraform_labels")
            .is_some_and(|member| matches!(member.facts.unset, Unset::Unknown));
        let is_attributed =
            !is_exempt && cx.written("add_terraform_attribution_label").and_then(Value::as_bool) != Some(false);
        if is_attributed && (prior.is_null() || entries(prior.get("effective_labels")).contains_key(ATTRIBUTION)) {
            wanted.insert(ATTRIBUTION.into(), Value::string("true"));
        }
        wanted.extend(entries(Some(&written)));
        let effective = merged(prior, "effective_labels", "terraform_labels", &wanted);
        for (name, all) in [("terraform_labels", wanted), ("effective_labels", effective)] {
            object = with_map(object, name, &written, all, is_final);
        }
    }
    if let Some(written) = object.get("annotations").filter(|_| object.get("effective_annotations").is_some()).cloned()
    {
        let effective = merged(prior, "effective_annotations", "annotations", &entries(Some(&written)));
        object = with_map(object, "effective_annotations", &written, effective, is_final);
    }
    object
}

fn merged(prior: &Value, effective: &str, managed: &str, wanted: &Entries) -> Entries {
    let (mut all, managed) = (entries(prior.get(effective)), entries(prior.get(managed)));
    all.retain(|key, _| !managed.contains_key(key));
    all.extend(wanted.clone());
    all
}

fn with_map(object: Value, name: &str, source: &Value, all: Entries, is_final: bool) -> Value {
    match source.is_wholly_known() {
        false => object.with([(name, source.unknown_as(Type::map(Type::String)))]),
        // To the SDK, an empty computed map is one that is still to come.
        true if all.is_empty() && object.items(name).is_empty() && !is_final => object,
        true => object.with([(name, Value::map(Type::String, all))]),
    }
}

fn entries(map: Option<&Value>) -> Entries {
    let all = map.and_then(Value::as_mapping).into_iter().flat_map(|map| map.iter());
    all.filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.clone(), value.clone())).collect()
}

fn compute(cx: Context, config: &Value) -> Result<Value, Problem> {
    if &*cx.kind.name == "google_compute_lb_ip_ranges" {
        let ranges = [
            ("http_ssl_tcp_internal", "130.211.0.0/22 35.191.0.0/16"),
            ("network", "209.85.152.0/22 209.85.204.0/22 35.191.0.0/16"),
        ];
        let ranges = ranges.map(|(name, all)| (name, texts(all.split(' '))));
        return Ok(config.with(ranges).with_texts([("id", "compute-lb-ip-ranges")]));
    }
    let data = json::to_text(&policy(config));
    Ok(config.with_texts([("id", crc32(data.as_bytes()).to_string()), ("policy_data", data)]))
}

/// The real provider has these built in, and downloads the other lists.
const NETBLOCKS: [(&str, &str); 6] = [
    ("dns-forwarders", "35.199.192.0/19"),
    ("health-checkers", "35.191.0.0/16 130.211.0.0/22"),
    ("iap-forwarders", "35.235.240.0/20"),
    ("legacy-health-checkers", "35.191.0.0/16 209.85.152.0/22 209.85.204.0/22"),
    ("private-googleapis", "199.36.153.8/30 2600:2d00:0002:2000::/64"),
    ("restricted-googleapis", "199.36.153.4/30 2600:2d00:0002:1000::/64"),
];

fn suggest(cx: Context, draft: Value) -> Value {
    match &*cx.kind.name {
        "google_netblock_ip_ranges" => {
            let kind = draft.optional_text("range_type").unwrap_or("cloud-netblocks");
            let all = NETBLOCKS
                .iter()
                .find(|(name, _)| *name == kind)
                .map_or("203.0.113.0/24 2001:db8::/32", |entry| entry.1);
            let of = |is_v6: bool| match texts(all.split(' ').filter(|range| range.contains(':') == is_v6)) {
                none if none.children().is_empty() => Value::null(none.ty()),
                some => some,
            };
            let lists = [
                ("cidr_blocks", texts(all.split(' '))),
                ("cidr_blocks_ipv4", of(false)),
                ("cidr_blocks_ipv6", of(true)),
            ];
            draft.with(lists).with_texts([("id", &*format!("netblock-ip-ranges-{kind}")), ("range_type", kind)])
        }
        "google_client_config" => {
            let labels = Value::map(Type::String, entries(cx.written("default_labels")));
            let token = cx
                .written("access_token")
                .filter(|token| token.is_known())
                .map(|token| ("access_token", token.clone()));
            draft.with([("default_labels", labels)]).with(token)
        }
        _ => draft,
    }
}

fn texts<'a>(all: impl Iterator<Item = &'a str>) -> Value {
    Value::list(Type::String, all.map(Value::string).collect())
}

/// Bindings of one role and condition are joined. Empty fields are left out, as Google's API types do.
fn policy(config: &Value) -> Value {
    let object = |fields: Vec<(&str, Value)>| {
        Value::object(fields.into_iter().filter(|(_, value)| !value.is_null() && !is_empty(value)))
    };
    let field = |block: &Value, name: &str| block.get(name).cloned().unwrap_or_else(|| Value::null(Type::String));
    let mut bindings: BTreeMap<(&str, [&str; 3]), BTreeSet<&str>> = BTreeMap::new();
    for block in config.items("binding") {
        let condition = block.items("condition").first();
        let condition =
            ["expression", "title", "description"].map(|name| condition.map_or("", |block| block.text(name)));
        let members = block.items("members").iter().filter_map(Value::as_str);
        bindings.entry((block.text("role"), condition)).or_default().extend(members);
    }
    let bindings = bindings.into_iter().map(|((role, condition), members)| {
        let condition = ["expression", "title", "description"].into_iter().zip(condition.map(Value::string));
        let members = Value::tuple(members.into_iter().map(Value::string).collect());
        object(vec![("condition", object(condition.collect())), ("members", members), ("role", Value::string(role))])
    });
    let log = |log: &Value| {
        object(vec![("exemptedMembers", field(log, "exempted_members")), ("logType", field(log, "log_type"))])
    };
    let audits = config.items("audit_config").iter().map(|audit| {
        let logs = Value::tuple(audit.items("audit_log_configs").iter().map(log).collect());
        object(vec![("auditLogConfigs", logs), ("service", field(audit, "service"))])
    });
    object(vec![("auditConfigs", Value::tuple(audits.collect())), ("bindings", Value::tuple(bindings.collect()))])
}
