//! No query fails, at any offset of any text, and every range that one gives lies in its file.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Folder, ask, number, text, utf16_length, with_large_stack};

const SAMPLES: [&str; 5] = [
    r#"variable "é" {
  type = map(object({ a = optional(list(string), []) }))
}
"#,
    r#"locals {
  a = { for k, v in var.é : k => v.a[*].b... if !v }
  b = "😀${local.a["k"]}%{ for x in local.b ~}${x}%{ endfor }"
}
"#,
    r#"resource "random_pet" "a" {
  for_each = local.a /* c */
  provider = random.b
  dynamic "d" {
    for_each = each.value
    content { e = d.key }
  }
}
"#,
    r#"module "m" {
  source    = "./"
  providers = { a.b = a }
  é = <<-E
    ${provider::time::f(1, module.m.o)}
  E
} # ü
"#,
    r#"moved {
  from = module.m["a"].random_pet.b
  to   = random_pet.a
}
run "r" {
  variables { é = run.r.o }
}
"#,
];
const CHARACTERS: &str = "{}[]()\".,:=?*#\\\r\n é😀\u{301}\u{feff}";
const TOKENS: [&str; 13] = ["${", "%{", "~}", "::", "<<E\n", "/*", "for ", " in ", "var.", "\r\n", "a = ", "a", ""];
const PATHS: [&str; 6] = ["main.tf", "main.tf", "main.tf", "a.tfvars", "a.tftest.hcl", "a.mock.hcl"];
const QUERIES: [&str; 6] = ["complete", "signature", "hover", "definition", "references", "rename"];

#[test]
fn no_query_fails_at_any_offset_of_broken_text() {
    let runs = std::env::var("PLANPAD_RUNS").map_or(60, |runs| runs.parse().expect("PLANPAD_RUNS is a number"));
    for seed in 0..runs {
        let random = &mut Rng::with_seed(seed);
        let path = pick(random, &PATHS);
        let content = if random.u8(..4) == 0 { noise(random) } else { damaged_sample(random) };
        // The runner shows this only if the test fails.
        println!("{path}: {content:?}");
        ask_everything(path, &content, 0..utf16_length(&content) + 2);
    }
}

#[test]
fn deep_nesting_and_long_chains_are_answered() {
    with_large_stack(|| {
        let link = |at: usize| format!("  c{} = merge(local.c{at}, local.c{at})\n", at + 1);
        let chain: String = (0..3000).map(link).collect();
        for content in [
            format!("locals {{\n  z = {}a.", "[for a in try(".repeat(5000)),
            format!("locals {{\n  z = {}a.", "[for a in [a, a] : ".repeat(70)),
            format!("locals {{\n  z = a{}.", ".b".repeat(20_000)),
            format!("locals {{\n  c0 = var.x\n{chain}  z = local.c3000."),
            format!("{}a = d.value.", "dynamic \"d\" {\nfor_each = [d.value, d.value]\n".repeat(150)),
        ] {
            ask_everything("main.tf", &content, [content.len() - 2, content.len()]);
        }
    });
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn piece(random: &mut Rng) -> &'static str {
    let pieces: Vec<&str> = CHARACTERS.split_inclusive(|_| true).chain(TOKENS).collect();
    pick(random, &pieces)
}

fn noise(random: &mut Rng) -> String {
    (0..random.usize(..=30)).map(|_| piece(random)).collect()
}

fn damaged_sample(random: &mut Rng) -> String {
    let line_end = pick(random, &["\n", "\r\n"]);
    let mut characters: Vec<char> = pick(random, &SAMPLES).replace('\n', line_end).chars().collect();
    for _ in 0..random.usize(..=5) {
        let start = random.usize(..=characters.len());
        let end = characters.len().min(start + random.usize(..=6));
        characters.splice(start..end, piece(random).chars());
    }
    characters.into_iter().collect()
}

fn ask_everything(path: &str, content: &str, offsets: impl IntoIterator<Item = usize>) {
    let folder = Folder::default().with("other.tf", &SAMPLES[..3].concat()).with(path, content);
    folder.analyze(&[]);
    for offset in offsets {
        for query in QUERIES {
            let argument = json!({ "path": path, "offset": offset, "explicit": true, "name": "neu", "moved": true });
            let answer = ask(&format!("assist.{query}"), argument);
            if answer["items"].is_array() {
                let (from, to) = (number(&answer["from"]), number(&answer["to"]));
                assert!(from <= to.min(offset + 1) && to <= utf16_length(content), "{from}..{to} at {offset}");
            }
            assert_ranges_fit(&answer, &folder);
        }
    }
}

fn assert_ranges_fit(answer: &Value, folder: &Folder) {
    match answer {
        Value::Object(range) if range.contains_key("filename") => {
            let (start, end) = (number(&range["start"]["utf16"]), number(&range["end"]["utf16"]));
            assert!(start <= end && end <= utf16_length(&folder.files[text(&range["filename"])]), "{answer}");
        }
        Value::Object(fields) => fields.values().for_each(|field| assert_ranges_fit(field, folder)),
        Value::Array(items) => items.iter().for_each(|item| assert_ranges_fit(item, folder)),
        _ => {}
    }
}
