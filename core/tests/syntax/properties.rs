//! Properties over seeded random files, and over every small edit of a sample.

use planpad_core::provider::World;
use planpad_core::syntax::*;

use crate::{apply, json, native, outline, source};

const SAMPLE: &str = r#"variable "v" {
  type = map(list(string)) # note
}

resource "a" "b" {
  count = !var.x && 1.5 > 2 ? f(l[*].id, m["k"]...) : -1
  tags = {
    "k" = "é\n${var.y}%{ if c }$${z}%{ endif }"
    n   = [for k, v in p::q::g() : k if v.0]
  }
  rule { on = true }
  text = <<-EOT
    a ${~ x }
  EOT
}

output "o" {
  value = { for x in y : x => 1... } /* c */
}
"#;

const JSON_SAMPLE: &str = r#"{"resource": {"a": {"b": [{"n": -1.5e3, "t": ["é\n\u00e9${x[\"k\"]}", true, null]}]}}}"#;

const FILE: Shape = Shape {
    attributes: &[],
    required: &[],
    blocks: &[("variable", &["name"]), ("resource", &["type", "name"]), ("output", &["name"])],
};

struct Random(World);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        (self.0.random() % bound as u64) as usize
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.below(choices.len())]
    }

    /// Fills a pattern: `B` body, `E` expression, `T` template, `N` a new name, `_` blanks, `^` blanks or line breaks.
    fn fill(&mut self, pattern: &str, depth: usize, text: &mut String) {
        for symbol in pattern.chars() {
            let choice = match symbol {
                '_' => self.pick(&["", "", " ", "  ", "\t", " /* c */ "]),
                '^' => self.pick(&["_", "_", "_\n_", "_\r\n", " # c\n"]),
                'B' if depth == 0 => "",
                'B' => self.pick(&[
                    "_N_=_E_\nB",
                    "_N_=_E_# c\n_N_=_E\n\nB",
                    "_N_=_<<-X\nT\n  T\n X\nB",
                    "_b _l _\"é$\\t\"_{_\nB_}_\nB",
                    "_b_{_N_=_E_}\r\nB",
                ]),
                'E' if depth == 0 => {
                    self.pick(&["a", "in", "é-b.c", "1", "0.5e3", "null", "\"\"", "a[true]", "a.0[1]"])
                }
                'E' => self.pick(&[
                    "E _-_E",
                    "E_*_E",
                    "E_==_E",
                    "E_&&_E",
                    "-_E",
                    "!_E",
                    "E_?_E _:_E",
                    "(^E^)",
                    "[^E^,^E^]",
                    "[^]",
                    "{^k_=_E_,_(E)_:_E\n_}",
                    "{^}",
                    "p_::_f_(^E^,^E _...^)",
                    "(E)_._a_[^E^]",
                    "(E)_[*]_.a",
                    "[E].*.a",
                    "[^for x in ^E ^:^E if ^E^]",
                    "{^for k,^v in E :^E^=>^E ...^}",
                    "\"T\"",
                    "\"${^(E)^}\"",
                    "\"${^a^+^b}\"",
                ]),
                'T' if depth == 0 => self.pick(&["", "a ", " $ ", "$${", "\\n"]),
                'T' => self.pick(&[
                    "T T",
                    "T${^E^}T",
                    " ${~^E^~} ",
                    "%{^if E^}T%{~^else^}T%{endif}",
                    "%{for x in E~}T%{endfor}",
                ]),
                'N' => {
                    text.push_str(&format!("{}{}", "n".repeat(1 + self.below(6)), text.len()));
                    continue;
                }
                _ => {
                    text.push(symbol);
                    continue;
                }
            };
            self.fill(choice, if symbol.is_uppercase() { depth.saturating_sub(1) } else { depth }, text);
        }
    }
}

/// A valid text of the form `pattern`, which is as for [`Random::fill`].
pub fn random_text(pattern: &str, seed: u64) -> String {
    let mut text = String::new();
    Random(World::new(Default::default(), seed, String::new())).fill(pattern, 4, &mut text);
    text
}

/// A value without what `fmt` may take away or add around it: the `"${ }"` and parentheses.
fn meaning(value: &Expr) -> String {
    match &value.kind {
        ExprKind::Interpolation(inner) | ExprKind::Parentheses(inner) => meaning(inner),
        _ => outline::expr(value),
    }
}

#[test]
fn formatting_keeps_the_meaning_and_is_idempotent() {
    let mut changed = 0;
    for seed in 0..1_500 {
        let text = random_text("B", seed);
        let formatted = format(&source("", &text)).unwrap_or_else(|errors| panic!("{text}\n{errors:?}"));
        let (body, diagnostics) = native(&formatted);
        assert_eq!(diagnostics, [], "{text}");
        assert_eq!(outline::arguments(&body, meaning), outline::arguments(&native(&text).0, meaning), "{text}");
        let again = format(&source("", &formatted)).unwrap();
        assert_eq!(String::from_utf8_lossy(&again), String::from_utf8_lossy(&formatted), "{text}");
        changed += usize::from(formatted != text.as_bytes());
    }
    assert!(changed > 1_000, "only {changed} files needed formatting");
}

/// `tofu fmt` damages each of these: it drops the label, drops the key, or leaves a line break in a bare expression.
#[test]
fn formatting_differs_from_opentofu_where_that_would_break_the_file() {
    for text in ["b \"a$b\" {\n}\n", "a = x[true]\n", "a = \"${1 + # c\n2}\"\n"] {
        assert_eq!(format(&source("", text)).unwrap(), text.as_bytes());
    }
}

/// Each text that deleting, replacing or inserting one character makes of `sample`, and the place of the edit.
pub fn edits(sample: &str) -> impl Iterator<Item = (usize, Vec<u8>)> {
    let marks = "{}[]()\"'`\n\r ,.:;=?$%~#*/\\<-!&a1\u{a0}“".split_inclusive(|_| true).map(str::as_bytes);
    let marks: Vec<&[u8]> = marks.chain([&b""[..], b"\xe9"]).collect();
    let bytes = sample.as_bytes();
    (0..bytes.len()).flat_map(move |at| {
        let edit = move |mark: &[u8], removed: usize| (at, [&bytes[..at], mark, &bytes[at + removed..]].concat());
        marks.clone().into_iter().flat_map(move |mark| [edit(mark, 0), edit(mark, 1)])
    })
}

#[test]
fn no_edit_of_one_character_panics_or_loses_a_block_unannounced() {
    assert_eq!(native(SAMPLE).1, []);
    for (at, text) in edits(SAMPLE) {
        let shown = String::from_utf8_lossy(&text);
        let (body, diagnostics) = native(&text);
        assert_eq!(body.is_damaged(), !diagnostics.is_empty(), "{shown}");
        assert!(diagnostics.is_empty() || !diagnostics.iter().all(|diagnostic| diagnostic.is_echo), "{shown}");
        for diagnostic in &diagnostics {
            assert!(diagnostic.span.is_some_and(|span| span.start <= span.end && span.end as usize <= text.len()));
            assert!(diagnostic.fix.as_ref().is_none_or(|fix| apply(&text, fix) != text), "{shown}");
        }
        let mut misfits = Vec::new();
        let blocks = body.content(FILE, &mut misfits).blocks.len();
        if diagnostics.is_empty() {
            assert!(format(&source("", &text)).is_ok());
        } else {
            assert!(blocks == 3 || body.lost_items() || !misfits.is_empty(), "at {at}: {shown}");
        }
    }
}

#[test]
fn no_edit_of_one_character_panics_in_json() {
    for (_, text) in edits(JSON_SAMPLE) {
        let (body, diagnostics) = json(&text);
        for block in body.content(FILE, &mut Vec::new()).blocks {
            block.body.each_expression(&mut |attribute, _| drop(outline::expr(&attribute.value)));
        }
        if let Ok(text) = std::str::from_utf8(&text) {
            assert_eq!(diagnostics.is_empty(), serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok(), "{text}");
        }
    }
}
