//! Replays plans of the real providers in which a rule decides. `mock-providers/measure/plans/confirm.mjs` records them.

use std::collections::BTreeSet;
use std::path::Path;

use planpad_native::Engine;
use serde_json::{Value as Json, json};

/// A text that is the same whatever the order of a set.
fn text(value: &Json) -> String {
    let mut parts: Vec<String> = match value {
        Json::Array(items) => items.iter().map(text).collect(),
        Json::Object(members) => members.iter().map(|(name, inner)| name.clone() + &text(inner)).collect(),
        _ => return value.to_string(),
    };
    parts.sort();
    format!("[{}]", parts.join(","))
}

/// A mock's answer in the form of a recording.
fn brief(prior: &Json, answer: &Json) -> Json {
    let Some(planned) = answer["planned"].as_object() else { return json!({ "refused": true }) };
    let changes = |name: &&str| text(&planned[*name]) != text(&prior[*name]);
    let paths = answer["replacing"].as_array().into_iter().flatten();
    let replaces: BTreeSet<&str> = paths.filter_map(|path| path[0].as_str()).filter(changes).collect();
    match replaces.is_empty() {
        true => json!({ "changes": planned.keys().map(String::as_str).filter(changes).collect::<BTreeSet<_>>() }),
        false => json!({ "replaces": replaces }),
    }
}

#[test]
fn rules_decide_as_the_real_providers_did() {
    let (mut engine, mut faults, mut count) = (Engine::default(), Vec::new(), 0);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../mock-providers/tests/plans");
    for file in std::fs::read_dir(folder).unwrap() {
        for line in std::fs::read_to_string(file.unwrap().path()).unwrap().lines() {
            let recording: Json = serde_json::from_str(line).unwrap();
            let (probe, expected) = (&recording["probe"], &recording["expected"]);
            let found = brief(&probe["prior"], &engine.probe(probe).unwrap());
            faults.extend((found != *expected).then(|| format!("{}: {found}, and not {expected}", probe["type"])));
            count += 1;
        }
    }
    assert!(count > 0);
    assert_eq!(faults, [""; 0]);
}

/// The mock's doubt about going from `prior` to `config`.
fn doubt(type_name: &str, prior: Json, config: Json) -> Option<String> {
    let provider = type_name.split('_').next();
    let probe = json!({ "provider": provider, "settings": {}, "type": type_name, "prior": prior, "config": config });
    Engine::default().probe(&probe).expect("the probe is answered")["doubt"].as_str().map(str::to_owned)
}

#[test]
fn only_a_change_to_what_is_not_modelled_is_in_doubt() {
    let domain = |version: &str| json!({ "id": "logs", "domain_name": "logs", "engine_version": version });
    let upgrade = doubt("aws_opensearch_domain", domain("OpenSearch_1.3"), domain("OpenSearch_2.11"));
    assert!(upgrade.is_some_and(|doubt| doubt.contains("`engine_version`")));

    let mut tagged = domain("OpenSearch_1.3");
    tagged["tags"] = json!({ "team": "web" });
    assert_eq!(doubt("aws_opensearch_domain", domain("OpenSearch_1.3"), tagged), None);
    assert_eq!(doubt("aws_opensearch_domain", Json::Null, domain("OpenSearch_2.11")), None);
}

#[test]
fn code_that_can_refuse_a_create_leaves_it_in_doubt() {
    let machine = json!({ "definition": "{}", "role_arn": "arn:aws:iam::111122223333:role/flow" });
    assert!(doubt("aws_sfn_state_machine", Json::Null, machine).is_some_and(|doubt| doubt.contains("`definition`")));
}
