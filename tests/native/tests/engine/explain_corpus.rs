//! Asks Why? of every unknown, sensitive value and action in the conformance cases, and checks each answer against the
//! files and the plan: every link has a range in a file and follows from those before, and the last is a real origin.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::{Value, json};

use crate::support::{Folder, ask, call, cases, items, parse, text, with_large_stack};

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($source:literal) => {{
        static COMPILED: LazyLock<Regex> = LazyLock::new(|| Regex::new($source).expect("the pattern is valid"));
        &*COMPILED
    }};
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Unknown,
    Sensitive,
    Replacement,
    OtherAction,
}

struct Question {
    topic: Topic,
    /// Null asks about the whole entry.
    path: Value,
    /// It is about the old value.
    prior: bool,
}

#[derive(Default)]
struct Findings {
    asked: BTreeMap<Topic, usize>,
    faults: Vec<String>,
}

/// One plan of a case.
struct Situation<'a> {
    name: String,
    folder: &'a Folder,
    flags: Vec<&'a str>,
    analysis: Value,
}

#[test]
fn every_question_has_a_sound_answer() {
    with_large_stack(|| {
        let mut findings = Findings::default();
        for case in cases::under("").iter().filter(|case| !case.lacks_modules()) {
            for (at, step) in case.steps().iter().enumerate() {
                if matches!(step.args[0].as_str(), "plan" | "apply") {
                    let mut flags: Vec<&str> = step.args[1..].iter().map(String::as_str).collect();
                    flags
                        .retain(|flag| !flag.starts_with("-auto-approve") && !flag.starts_with("-generate-config-out"));
                    let name = format!("{}, step {}", case.name, at + 1);
                    // The runner shows this only if the test fails.
                    println!("{name}");
                    let analysis = step.folder.analyze(&flags);
                    Situation { name, folder: &step.folder, flags, analysis }.check(&mut findings);
                }
            }
        }
        assert!(findings.faults.is_empty(), "{}", findings.faults.join("\n"));
        let asked = findings.asked;
        assert!(asked.len() == 4 && asked.values().all(|&count| count > 100), "too few questions: {asked:?}");
    });
}

impl Situation<'_> {
    fn check(&self, findings: &mut Findings) {
        let plan = call(|workspace| workspace.plan_json()).map_or(Value::Null, |json| parse(&json));
        let mut changes = changes_by_key(&plan);
        let mut faults = Vec::new();
        for (at, entry) in items(&self.analysis["entries"]).iter().enumerate() {
            let key = format!("{} {}", text(&entry["kind"]), text(&entry["address"]));
            let lines = json!(call(|workspace| workspace.diff(at)));
            for Question { topic, path, prior } in questions(entry, &lines, changes.remove(&key)) {
                *findings.asked.entry(topic).or_default() += 1;
                let chains = ask("explain.why", json!([at, path, prior]));
                if !items(&chains).iter().any(|chain| answers(chain, topic)) {
                    let given: Vec<String> = items(&chains).iter().map(|chain| words(&chain["links"])).collect();
                    faults.push(format!("no answer for {topic:?} {key} {path}: {given:?}"));
                }
                for chain in items(&chains) {
                    faults.extend(self.fault_of(chain).map(|fault| format!("{fault}: {}", words(&chain["links"]))));
                }
            }
            if entry["kind"] == "resource" && entry["action"] != "blocked" && !has_stages(entry) {
                faults.push(format!("no stages for {key}"));
            }
        }
        // What does not change has no entry, and can still be sensitive.
        for (key, change) in changes.iter().filter(|(key, _)| !key.contains("ephemeral.")) {
            let address = key.strip_prefix("resource ").map_or_else(|| key.replacen(' ', ".", 1), str::to_owned);
            for path in flagged_paths(&change["after_sensitive"], "") {
                *findings.asked.entry(Topic::Sensitive).or_default() += 1;
                let causes =
                    &self.folder.run(&[&["why", &format!("{address}{path}")], &self.flags[..]].concat())["causes"];
                let origin = items(causes).last().map_or("", |cause| text(&cause["message"]));
                let has_ranges = items(causes).iter().all(|cause| !self.source_of(cause).is_empty());
                if !has_ranges || !pattern!("sensitive|write-only|hidden").is_match(origin) {
                    faults.push(format!("no answer for sensitive {address}{path}: {}", words(causes)));
                }
            }
        }
        findings.faults.extend(faults.iter().take(5).map(|fault| format!("{}: {fault}", self.name)));
    }

    fn fault_of(&self, chain: &Value) -> Option<String> {
        let links = items(&chain["links"]);
        let is_shortened = words(&chain["links"]).contains("more steps");
        let mut named_before = Vec::new();
        for (link, number) in links.iter().zip(1..) {
            let message = text(&link["message"]);
            let named: Vec<String> =
                pattern!("`([^`]+)`").captures_iter(message).map(|name| block_of(&name[1])).collect();
            if self.source_of(link).is_empty() {
                return Some(format!("link {number} has no valid range"));
            } else if !pattern!(r"(?s)^[A-Z`].*\.$").is_match(message) {
                return Some(format!("link {number} is no sentence"));
            } else if number > 1 && !is_shortened && !named.iter().any(|name| named_before.contains(name)) {
                return Some(format!("link {number} names nothing that came before"));
            }
            named_before.extend(named);
        }
        let end = text(&chain["end"]);
        (!links.last().is_some_and(|last| self.is_origin(last, end))).then(|| format!("not a true {end}"))
    }

    /// Whether the last link of a chain is what its kind of origin requires.
    fn is_origin(&self, link: &Value, end: &str) -> bool {
        let (message, source, file) = (text(&link["message"]), self.source_of(link), text(&link["range"]["filename"]));
        match end {
            "creation" => {
                let mut created = items(&self.analysis["entries"]).iter().filter(|entry| entry["action"] == "create");
                created.any(|entry| message.contains(&format!("`{}", text(&entry["address"]))))
                    && is_header_of(&source, message)
            }
            "function" => pattern!(r"^((?:core::)?(?:timestamp|uuid|bcrypt|sensitive|flipsensitive))\(")
                .captures(&source)
                .is_some_and(|call| message.contains(&call[1])),
            "schema" => message.contains("provider's schema"),
            "state" => file.ends_with(".tfstate"),
            "option" => {
                self.flags.iter().any(|flag| pattern!("^-(replace|destroy|target|exclude|refresh-only)").is_match(flag))
            }
            "drift" => pattern!("[Rr]efreshing|outside the configuration|is read by the provider").is_match(message),
            "limit" => !items(&self.analysis["advice"]).is_empty(),
            "refusal" => message.starts_with("The cloud refuses"),
            "error" => self.analysis["ok"] == false,
            "written" => {
                let blames_setting =
                    pattern!(r"`(sensitive|ephemeral|create_before_destroy) = true`\.$").is_match(message);
                let is_setting = pattern!(r"^(sensitive|ephemeral|create_before_destroy)\s*=").is_match(&source);
                !file.ends_with(".tfstate") && (file.ends_with(".json") || !blames_setting || is_setting)
            }
            _ => false,
        }
    }

    /// Empty if the link has no range.
    fn source_of(&self, link: &Value) -> String {
        if link["range"].is_null() { String::new() } else { self.folder.source(&link["range"]) }
    }
}

/// The changes in a plan's JSON, by `resource ADDRESS` or `output NAME`.
fn changes_by_key(plan: &Value) -> BTreeMap<String, &Value> {
    let current = items(&plan["resource_changes"]).iter().filter(|resource| resource["deposed"].is_null());
    let resources = current.map(|resource| (format!("resource {}", text(&resource["address"])), &resource["change"]));
    let outputs = plan["output_changes"].as_object().into_iter().flatten();
    resources.chain(outputs.map(|(name, change)| (format!("output {name}"), change))).collect()
}

/// From the lines that the page shows, and from the plan's JSON, which also has what the diff folds away.
fn questions(entry: &Value, lines: &Value, change: Option<&Value>) -> Vec<Question> {
    let mut questions = Vec::new();
    let action = text(&entry["action"]);
    if entry["kind"] != "output" || action == "blocked" {
        let topic = if action.contains("-then-") { Topic::Replacement } else { Topic::OtherAction };
        questions.push(Question { topic, path: Value::Null, prior: false });
    }
    let marked =
        [("unknown", Topic::Unknown), ("sensitive", Topic::Sensitive), ("forces-replacement", Topic::Replacement)];
    for line in items(lines) {
        for (kind, topic) in marked {
            if items(&line["parts"]).iter().any(|part| part[0] == kind) {
                let path = line.get("path").expect("a line that can be asked about has a path").clone();
                questions.push(Question { topic, path, prior: topic != Topic::Unknown && line["symbol"] == "-" });
            }
        }
    }
    for (field, topic) in [("after_unknown", Topic::Unknown), ("after_sensitive", Topic::Sensitive)] {
        let paths = change.into_iter().flat_map(|change| flagged_paths(&change[field], ""));
        questions.extend(paths.map(|path| Question { topic, path: json!(path), prior: false }));
    }
    questions
}

/// The path of each `true` in a tree of flags, as the language writes it.
fn flagged_paths(flags: &Value, path: &str) -> Vec<String> {
    let step = |key: &str| match path {
        "" if pattern!(r"^[a-z]\w*$").is_match(key) => format!(".{key}"),
        _ => format!("{path}[{}]", json!(key).to_string().replace("${", "$${").replace("%{", "%%{")),
    };
    match flags {
        Value::Bool(true) => vec![path.to_owned()],
        Value::Object(fields) => fields.iter().flat_map(|(key, inner)| flagged_paths(inner, &step(key))).collect(),
        Value::Array(elements) => {
            elements.iter().zip(0..).flat_map(|(inner, at)| flagged_paths(inner, &format!("{path}[{at}]"))).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether a chain is about this topic, and ends at an origin that such a thing can have.
fn answers(chain: &Value, topic: Topic) -> bool {
    let (first, end) = (text(&chain["links"][0]["message"]), text(&chain["end"]));
    match topic {
        Topic::Unknown => {
            first.contains("not known until apply")
                && matches!(end, "creation" | "function" | "limit" | "state" | "option" | "drift" | "written")
        }
        Topic::Sensitive => {
            pattern!("sensitive|write-only").is_match(first)
                && matches!(end, "written" | "schema" | "function" | "state")
        }
        Topic::Replacement => first.contains("replaced because"),
        Topic::OtherAction => true,
    }
}

fn has_stages(entry: &Value) -> bool {
    let stages = ask("explain.stages", entry["address"].clone());
    let asks_provider = !matches!(text(&entry["action"]), "delete" | "forget" | "read");
    let is_planned = |pass: &Value| items(&pass["rows"]).iter().any(|row| !row["cells"][3].is_null());
    !stages.is_null() && (!asks_provider || items(&stages["passes"]).iter().all(is_planned))
}

/// `module.a[0].b.c["d"].e` gives `b.c`.
fn block_of(name: &str) -> String {
    let without_keys = pattern!(r#"\[("([^"\\]|\\.)*"|\d+)\]"#).replace_all(name, "");
    let mut steps: Vec<&str> = without_keys.split('.').collect();
    while steps[0] == "module" && steps.len() > 3 {
        steps.drain(..2);
    }
    steps.truncate(2);
    steps.join(".")
}

/// In JSON syntax, a block's header is its opening bracket.
fn is_header_of(source: &str, message: &str) -> bool {
    let header = pattern!(r#"^resource\s+"?([\w-]+)"?\s+"?([^"\s]+)"?"#).captures(source);
    matches!(source, "{" | "[")
        || header.is_some_and(|labels| message.contains(&format!("{}.{}", &labels[1], &labels[2])))
}

fn words(links: &Value) -> String {
    items(links).iter().map(|link| text(&link["message"])).collect::<Vec<_>>().join(" ")
}
