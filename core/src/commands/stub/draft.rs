//! The text of the stand-ins file, from what it held and what is needed besides.
//!
//! Invariant: what the file held stays, comments included. A value is written anew only to gain members.

use std::collections::BTreeMap;

use planpad_language::config::{StandIn, StandIns};
use planpad_language::functions::public_key_example;
use planpad_language::order::Order;
use planpad_language::source::{Files, Sources};
use planpad_language::syntax::{self, source_string};
use planpad_language::value::{Type, Value};
use planpad_planner::plan::value_text;
use planpad_planner::uses::{Form, Knob, Sampler, Settings, Want};
use planpad_planner::walk::Program;

use super::needs::{Need, completed};
use super::versions::Assumption;

const HEADING: &str = "# Stand-ins: made-up values for what this configuration lacks, written by Planpad's `stub`.\n\
                       # Edit or delete any of them. Whatever you declare or set yourself wins.\n\
                       # OpenTofu and Terraform do not read this file.\n";

/// The file as it was before the command.
pub struct Written {
    pub text: String,
    pub stand_ins: StandIns,
}

/// One attempt at the file.
pub struct Draft {
    pub text: String,
    /// What it adds or completes.
    pub names: Vec<String>,
    /// The choices in what it adds.
    pub knobs: Vec<Knob>,
}

/// The value of each need that has one, by name, and the choices that went into those that are new.
pub fn sample(
    program: &Program,
    needs: &[Need],
    settings: &Settings,
    written: &StandIns,
) -> (BTreeMap<String, Value>, Vec<Knob>) {
    let mut sampler = Sampler::new(program, settings);
    let texts = written
        .values
        .iter()
        .filter_map(|(name, stand_in)| Some((name.to_string(), stand_in.value.as_shared_str()?.clone())));
    sampler.texts.extend(texts);
    // A string may serve as the key of another stand-in, so strings go first.
    let mut ordered: Vec<&Need> = needs.iter().collect();
    ordered.order_by_key(|need| !matches!(need, Need::Value { want, .. } if want.form <= Form::Text));
    let mut values = BTreeMap::new();
    for need in ordered {
        let (name, knobs) = (need.name(), sampler.knobs.len());
        let own = written.values.get(&*name);
        let value = match need {
            _ if own.is_some_and(|stand_in| stand_in.value.ty().is_primitive()) => continue,
            Need::Value { ty, want, .. } => sampler.value(&name, ty, want),
            Need::Resource { resource, provider, want } => {
                sampler.resource(&name, provider.as_deref(), (resource.mode, &resource.type_name), want)
            }
            Need::File { path, want } => content(&mut sampler, path, want),
            Need::Provider { .. } | Need::Object { .. } => continue,
        };
        if own.is_some() {
            sampler.knobs.truncate(knobs);
        }
        values.insert(name, value);
    }
    (values, sampler.knobs)
}

impl Written {
    /// With a stand-in for each of `versions` and `needs`.
    pub fn draft(&self, program: &Program, versions: &[Assumption], needs: &[Need], settings: &Settings) -> Draft {
        let (values, knobs) = sample(program, needs, settings, &self.stand_ins);
        let (mut names, mut added, mut edits) = (Vec::new(), String::new(), Vec::new());
        for Assumption { name, value, reason } in versions {
            added += &format!("\n# {reason}{}", block("version", name, &format!("value = {}\n", source_string(value))));
            names.push(format!("version.{name}"));
        }
        for need in needs {
            let name = need.name();
            let own = self.stand_ins.values.get(&*name).or(self.stand_ins.files.get(&*name));
            match (need, values.get(&name), own) {
                (Need::Provider { name, blocks }, ..) => {
                    let blocks = blocks.iter().map(|block| &**block);
                    added.extend([
                        "\n",
                        &crate::snippets::provider_block(&name.local_name, name.alias.as_deref(), blocks),
                    ]);
                }
                (_, Some(value), Some(StandIn { argument, value: old, .. })) => {
                    let Some(grown) = completed(old, value) else { continue };
                    let text = formatted(&format!("a {{\nb = {}\n}}\n", value_text(&grown)));
                    let inner = text.trim_start_matches("a {\n  b = ").trim_end().trim_end_matches('}').trim_end();
                    edits.push((argument.value.span, inner.to_owned()));
                }
                (Need::File { .. }, Some(text), _) => {
                    added += &block("file", &name, &format!("content = {}\n", value_text(text)))
                }
                (_, Some(value), _) => added += &block("stand_in", &name, &format!("value = {}\n", value_text(value))),
                _ => continue,
            }
            names.push(name);
        }
        let mut text = if self.text.trim().is_empty() { HEADING.to_owned() } else { self.text.clone() };
        edits.order_by_key(|(span, _)| std::cmp::Reverse(span.start));
        for (span, new) in edits {
            text.replace_range(span.start as usize..span.end as usize, &new);
        }
        if !text.ends_with('\n') {
            text.push('\n');
        }
        Draft { text: text + &added, names, knobs }
    }
}

/// What a file at `path` might hold, to judge by its name and by what is done with it.
fn content(sampler: &mut Sampler, path: &str, want: &Want) -> Value {
    let is_key = want.names.iter().any(|name| name.contains("public_key"));
    Value::string(match path.rsplit_once('.').map_or("", |(_, ending)| ending) {
        _ if want.decoded.is_some() => return sampler.value(path, &Type::String, want),
        ending if ending == "pub" || is_key => public_key_example() + "\n",
        "json" | "yaml" | "yml" => "{}\n".to_owned(),
        _ if path.contains(".json.") || want.names.iter().any(|name| name.ends_with("policy")) => "{}\n".to_owned(),
        "xml" => "<stand-in/>\n".to_owned(),
        _ => "# A stand-in for a file that is missing.\n".to_owned(),
    })
}

fn block(kind: &str, label: &str, body: &str) -> String {
    format!("\n{}", formatted(&format!("{kind} {} {{\n{body}}}\n", source_string(label))))
}

fn formatted(text: &str) -> String {
    let source = Sources::new(&Files::new()).add("stand-ins.tf", text.as_bytes().into());
    syntax::format(&source).map_or_else(|_| text.to_owned(), |bytes| String::from_utf8_lossy(&bytes).into_owned())
}
