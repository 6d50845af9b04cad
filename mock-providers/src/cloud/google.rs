//! What the Google provider does for every type, which is labels, and its data sources that need no API.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use planpad_language::diagnostic::Code;
use planpad_language::functions::go::deflate::crc32;
use planpad_language::provider::Problem;
use planpad_language::value::{Type, Value, json};

use super::kind::find;
use super::provider::{Cloud, Context};
use super::table::Unset;
use crate::object::{Object, is_empty};

pub const GOOGLE: Cloud = Cloud {
    name: "google",
    rules: include_str!("rules/google.rules"),
    fallbacks: &[("project", "example-project")],
    derive,
    refuse,
    settle: |cx, object| labelled(cx, &object, object.clone(), true),
    computed: &["google_compute_lb_ip_ranges", "google_iam_policy"],
    suggest,
    compute,
    word: |cx, object, name| (name == "scope").then(|| scope(cx, object)),
    functions: super::google_functions::FUNCTIONS,
    has_every_function: true,
};

const ATTRIBUTION: &str = "goog-terraform-provisioned";

type Entries = BTreeMap<Rc<str>, Value>;

/// The part of an id that says where the object is.
fn scope(cx: Context, object: &Value) -> String {
    let places = [("zone", "us-central1-a"), ("location", "us-central1"), ("region", "us-central1")];
    let Some((name, usual)) = places.into_iter().find(|(name, _)| object.get(name).is_some()) else {
        return if cx.kind.name.starts_with("google_compute_") { "global/" } else { "" }.to_owned();
    };
    let place = object.optional_text(name).or_else(|| cx.written(name)?.as_str()).unwrap_or(usual);
    format!("{name}s/{place}/")
}

fn derive(cx: Context, prior: &Value, planned: Value) -> Value {
    let names = planned.optional_text("account_id").zip(planned.optional_text("project"));
    if let Some((account, project)) = names.filter(|_| &*cx.kind.name == "google_service_account" && prior.is_null()) {
        let email = format!("{account}@{project}.iam.gserviceaccount.com");
        return planned.with_texts([("member", format!("serviceAccount:{email}")), ("email", email)]);
    }
    let planned =
        if &*cx.kind.name == "google_sql_database_instance" { with_grown_disk(prior, planned) } else { planned };
    match planned.get("metadata").filter(|own| own.as_sequence().is_some() && own.children().len() == 1) {
        Some(metadata) => {
            let before = prior.items("metadata").first().unwrap_or(prior);
            planned.with([("metadata", metadata.map_children(|own| labelled(cx, before, own.clone(), false)))])
        }
        None => labelled(cx, prior, planned, false),
    }
}

/// A disk that grows by itself is expected to outgrow the size that is written.
fn with_grown_disk(prior: &Value, planned: Value) -> Value {
    let grown = prior.items("settings").first().and_then(|own| own.integer("disk_size"));
    let keep = |own: &Value| match own.integer("disk_size").zip(grown) {
        Some((size, grown)) if size < grown && own.flag("disk_autoresize") => {
            own.with([("disk_size", Value::number(grown))])
        }
        _ => own.clone(),
    };
    planned.with(planned.get("settings").map(|settings| ("settings", settings.map_children(keep))))
}

fn refuse(cx: Context, config: &Value, _: &Value) -> Option<Problem> {
    let is_null = |name: &str| config.get(name).is_some_and(Value::is_null);
    let is_sourceless = &*cx.kind.name == "google_compute_firewall"
        && (is_null("direction") || config.text("direction") == "INGRESS")
        && ["source_ranges", "source_service_accounts", "source_tags"].into_iter().all(is_null);
    let code = Code::FirewallNeedsSource;
    is_sourceless.then(|| Problem::error(code, "A rule for incoming traffic must say where that comes from."))
}

/// `terraform_labels` is all that the configuration asks for, and `effective_labels` adds what others have set.
fn labelled(cx: Context, prior: &Value, mut object: Value, is_final: bool) -> Value {
    let own = ["labels", "resource_labels", "user_labels"].iter().find_map(|name| object.get(name)).cloned();
    if let Some(own) = own.filter(|_| object.get("terraform_labels").is_some()) {
        let mut wanted = entries(cx.written("default_labels"));
        // A few types refuse labels in some of their forms, and so never get this one.
        let is_exempt =
            find(&cx.kind.members, "terraform_labels").is_some_and(|own| matches!(own.facts.unset, Unset::Unknown));
        let is_attributed =
            !is_exempt && cx.written("add_terraform_attribution_label").and_then(Value::as_bool) != Some(false);
        if is_attributed && (prior.is_null() || entries(prior.get("effective_labels")).contains_key(ATTRIBUTION)) {
            wanted.insert(ATTRIBUTION.into(), Value::string("true"));
        }
        wanted.extend(entries(Some(&own)));
        let effective = merged(prior, "effective_labels", "terraform_labels", &wanted);
        for (name, all) in [("terraform_labels", wanted), ("effective_labels", effective)] {
            object = with_map(object, name, &own, all, is_final);
        }
    }
    if let Some(own) = object.get("annotations").filter(|_| object.get("effective_annotations").is_some()).cloned() {
        let effective = merged(prior, "effective_annotations", "annotations", &entries(Some(&own)));
        object = with_map(object, "effective_annotations", &own, effective, is_final);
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
    let all = map.and_then(Value::as_mapping).into_iter().flat_map(|own| own.iter());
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
            let all =
                NETBLOCKS.iter().find(|(name, _)| *name == kind).map_or("203.0.113.0/24 2001:db8::/32", |own| own.1);
            let of = |is_v6: bool| match texts(all.split(' ').filter(|own| own.contains(':') == is_v6)) {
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
            let token =
                cx.written("access_token").filter(|own| own.is_known()).map(|own| ("access_token", own.clone()));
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
        Value::object(fields.into_iter().filter(|(_, own)| !own.is_null() && !is_empty(own)))
    };
    let field = |block: &Value, name: &str| block.get(name).cloned().unwrap_or_else(|| Value::null(Type::String));
    let mut bindings: BTreeMap<(&str, [&str; 3]), BTreeSet<&str>> = BTreeMap::new();
    for block in config.items("binding") {
        let condition = block.items("condition").first();
        let condition = ["expression", "title", "description"].map(|name| condition.map_or("", |own| own.text(name)));
        let members = block.items("members").iter().filter_map(Value::as_str);
        bindings.entry((block.text("role"), condition)).or_default().extend(members);
    }
    let bindings = bindings.into_iter().map(|((role, condition), members)| {
        let condition = ["expression", "title", "description"].into_iter().zip(condition.map(Value::string));
        let members = Value::tuple(members.into_iter().map(Value::string).collect());
        object(vec![("condition", object(condition.collect())), ("members", members), ("role", Value::string(role))])
    });
    let log = |own: &Value| {
        object(vec![("exemptedMembers", field(own, "exempted_members")), ("logType", field(own, "log_type"))])
    };
    let audits = config.items("audit_config").iter().map(|own| {
        let logs = Value::tuple(own.items("audit_log_configs").iter().map(log).collect());
        object(vec![("auditLogConfigs", logs), ("service", field(own, "service"))])
    });
    object(vec![("auditConfigs", Value::tuple(audits.collect())), ("bindings", Value::tuple(bindings.collect()))])
}
