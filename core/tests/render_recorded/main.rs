//! Rendering and state files against what OpenTofu and Terraform gave for random schemas. `record.mjs` makes the records.

#![allow(clippy::disallowed_methods, reason = "the records are files")]

mod rebuild;

use planpad_core::cause::Causes;
use planpad_core::dialect::Dialect;
use planpad_core::plan::{Action, Plan};
use planpad_core::render::{self, DiffLine};
use planpad_core::source::{Files, Sources};
use planpad_core::state::{self, State};
use planpad_core::value::json::Json;
use rebuild::text;

#[test]
fn diffs_match_line_by_line() {
    // Paragraphs of explanation are ours, and no line of them is indented.
    let formats = |text: &str| {
        let is_format =
            |line: &&str| line.is_empty() || [" ", "-/+", "Plan:"].iter().any(|start| line.starts_with(start));
        let mut lines: Vec<_> = text.lines().filter(is_format).collect();
        lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
        lines.join("\n")
    };
    check(|record| (formats(&render::plan_text(&plan_of(record))), formats(text(&record["planText"]))));
}

#[test]
fn structured_lines_are_those_of_the_text() {
    let as_text = |lines: Vec<DiffLine>| -> String {
        let line = |line: &DiffLine| {
            let parts: String = line.parts.iter().map(|(_, text)| text.as_str()).collect();
            format!("{}  {:1} {parts}", "    ".repeat(line.depth + 1), line.symbol)
        };
        lines.iter().map(|printed| normal(&line(printed))).collect()
    };
    // The text sets its warnings two columns to the left.
    fn normal(line: &str) -> String {
        format!("{}\n", if line.trim_start().starts_with('#') { line.trim() } else { line.trim_end() })
    }
    check(|record| {
        let (plan, whole) = (plan_of(record), text(&record["planText"]).lines().map(normal).collect::<String>());
        let changes = plan.changes.iter().filter(|change| render::is_shown(change) && change.action != Action::Forget);
        let drift = render::shown_drift(&plan).into_iter().map(|at| render::drift_lines(&plan, &plan.drift[at]));
        let bodies = changes.map(|change| render::change_lines(change, plan.dialect)).chain(drift).map(as_text);
        let missing = bodies.filter(|body| !body.is_empty() && !whole.contains(&format!(" {{\n{body}    }}\n")));
        (missing.collect(), String::new())
    });
}

#[test]
fn plan_json_matches() {
    let comparable = |text: &str| {
        let mut json: Json = serde_json::from_str(text).expect("JSON");
        json["prior_state"] = Json::Null;
        json["relevant_attributes"].as_array_mut().into_iter().for_each(|paths| paths.sort_by_key(Json::to_string));
        format!("{json:#}")
    };
    check(|record| {
        let plan = plan_of(record);
        (comparable(&render::plan_json(&plan, &plan.relevant, None)), comparable(text(&record["planJson"])))
    });
}

#[test]
fn generated_configuration_matches() {
    check(|record| {
        let both = plan_of(record).changes.into_iter().filter_map(|change| {
            let ours = planpad_core::plan::generated_config(
                &change.address,
                None,
                &change.schema,
                &change.before,
                dialect_of(record),
            );
            Some((ours, change.generated_config?))
        });
        both.unzip()
    });
}

#[test]
fn a_state_is_written_back_as_it_came() {
    // OpenTofu lists sensitive paths in no fixed order.
    let comparable = |text: &str| {
        let mut json: Json = serde_json::from_str(text).expect("JSON");
        for resource in json["resources"].as_array_mut().expect("resources") {
            resource["instances"][0]["sensitive_attributes"]
                .as_array_mut()
                .expect("paths")
                .sort_by_key(Json::to_string);
        }
        format!("{json:#}\n{} bytes", text.len())
    };
    check(|record| (comparable(&state::write(&state_of(record))), comparable(text(&record["state"]))));
}

#[test]
fn a_state_is_shown_alike() {
    check(|record| {
        (render::state_text(&state_of(record), render::Secrets::Hidden), text(&record["stateText"]).to_owned())
    });
    let lines = |json: &str| render::indented(json.trim_end());
    check(|record| (lines(&render::state_json(&state_of(record))), lines(text(&record["stateJson"]))));
}

fn plan_of(record: &Json) -> Plan {
    let plan = rebuild::plan(&record["schemas"], &serde_json::from_str(text(&record["planJson"])).expect("JSON"));
    Plan { dialect: dialect_of(record), ..plan }
}

fn dialect_of(record: &Json) -> Dialect {
    record["dialect"].as_str().and_then(Dialect::named).unwrap_or_default()
}

fn state_of(record: &Json) -> State {
    let source = Sources::new(&Files::new()).add("terraform.tfstate", text(&record["state"]).as_bytes().into());
    let mut diagnostics = Vec::new();
    let state = state::read(
        &source,
        (&|_, _, name| Some(rebuild::schema(&record["schemas"], name)), &|_, _, _, _| None),
        &Causes::default(),
        &mut diagnostics,
    );
    assert_eq!(diagnostics, []);
    State { dialect: dialect_of(record), ..state.expect("a state") }
}

/// `texts` gives ours and OpenTofu's. Reports the first line that differs in each record.
#[track_caller]
fn check(texts: impl Fn(&Json) -> (String, String)) {
    let folder = std::env::var("PLANPAD_RECORDS").unwrap_or("tests/render_recorded/records".to_owned());
    let paths: Vec<_> =
        std::fs::read_dir(folder).expect("a folder").map(|entry| entry.expect("an entry").path()).collect();
    assert!(!paths.is_empty());
    let mut failures = String::new();
    for path in paths {
        let (ours, theirs) = texts(&serde_json::from_slice(&std::fs::read(&path).expect("a file")).expect("JSON"));
        if ours != theirs {
            let at = ours.lines().zip(theirs.lines()).take_while(|(a, b)| a == b).count();
            let around = |text: &str| text.lines().skip(at.saturating_sub(4)).take(8).collect::<Vec<_>>().join("\n");
            failures += &format!("{}, ours:\n{}\nOpenTofu's:\n{}\n\n", path.display(), around(&ours), around(&theirs));
        }
    }
    assert!(failures.is_empty(), "{failures}");
}
