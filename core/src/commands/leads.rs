//! Finds the folders that a file's text leads to, so that the command line can read them before the engine asks.
//!
//! Invariant: a lead only saves a round trip. The engine still asks for whatever it turns out to need.

use planpad_language::limits::FILE_BYTES;
use planpad_language::source::{FileKind, clean_path};
use planpad_language::syntax::sketch::{Kind, Node, Sketch};
use serde::Serialize;

/// Paths from the root module.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Leads {
    /// The local sources of modules.
    pub modules: Vec<String>,
    /// Where strings that start with `../` point, as far as that is written out.
    pub beside: Vec<String>,
}

impl Leads {
    /// Adds those of the file at `path`.
    pub fn add_file(&mut self, path: &str, text: &str) {
        // The engine refuses a larger file without reading it.
        if text.len() > FILE_BYTES {
            return;
        }
        // A test's paths start from the root module.
        let is_test = FileKind::of(path) == Some(FileKind::Test);
        let folder = path.rsplit_once('/').filter(|_| !is_test).map_or(".", |(folder, _)| folder);
        let sketch = Sketch::new(text.into());
        self.add_group(&sketch, &sketch.root, folder);
    }

    fn add_group(&mut self, sketch: &Sketch, group: &Node, folder: &str) {
        for part in &group.parts {
            if let Some(source) = local_source(sketch, &part.nodes) {
                self.modules.push(clean_path(&format!("{folder}/{source}")));
                continue;
            }
            for node in &part.nodes {
                self.beside.extend(climbing_path(sketch, node, folder));
                self.add_group(sketch, node, folder);
            }
        }
    }
}

/// The folders of the local modules that a file in `folder` calls.
pub(super) fn local_sources(sketch: &Sketch, folder: &str) -> Vec<String> {
    let mut leads = Leads::default();
    leads.add_group(sketch, &sketch.root, folder);
    leads.modules
}

/// The path in `source = "./x"`, or in JSON's `"source": "./x"`.
fn local_source<'s>(sketch: &'s Sketch, statement: &[Node]) -> Option<&'s str> {
    let [name, _, value] = statement else { return None };
    let (source, _) = sketch.word(value).filter(|_| sketch.word(name).is_some_and(|(name, _)| name == "source"))?;
    matches!(source.split('/').next(), Some("." | "..")).then_some(source)
}

/// The start of a string such as `"../a"` or `"${path.module}/../a/${var.b}"`.
fn climbing_path(sketch: &Sketch, string: &Node, folder: &str) -> Option<String> {
    if string.kind != Kind::OpenQuote {
        return None;
    }
    let (base, text, rest) = match string.inside() {
        [text, rest @ ..] if text.kind == Kind::Text => (".", sketch.text(text), rest),
        [anchor, text, rest @ ..] if text.kind == Kind::Text => {
            let base = match sketch.span_text(anchor.inside()) {
                "path.module" => folder,
                "path.root" | "path.cwd" => ".",
                _ => return None,
            };
            (base, sketch.text(text).strip_prefix('/')?, rest)
        }
        _ => return None,
    };
    // A name that an interpolation completes is not known, so the lead is to its folder.
    let known = text.rsplit_once('/').filter(|_| !rest.is_empty()).map_or(text, |(known, _)| known);
    (known.split('/').next() == Some("..")).then(|| clean_path(&format!("{base}/{known}")))
}
