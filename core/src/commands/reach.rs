//! Finds the files that a module's text can lead to, so that only those are taken from a large repository.
//!
//! Invariant: it errs on the side of more. A path that it gives need not exist.

use std::collections::BTreeSet;

use planpad_language::limits::FILE_BYTES;
use planpad_language::source::clean_path;
use planpad_language::syntax::sketch::{Kind, Node, Sketch};
use serde::Serialize;

use super::leads::local_sources;

/// Paths from the top of the repository.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Reach {
    /// The folders of the local modules that are called.
    modules: BTreeSet<String>,
    /// Files, and folders in which any file may be read.
    data: BTreeSet<String>,
}

/// `files` are paths with their texts. Plain relative paths start from `root`, and count only if there is one.
pub fn reach(root: Option<&str>, files: &[(String, String)]) -> Reach {
    let mut reach = Reach::default();
    for (path, text) in files.iter().filter(|(_, text)| text.len() <= FILE_BYTES) {
        let module = path.rsplit_once('/').map_or(".", |(folder, _)| folder);
        let sketch = Sketch::new(text.as_str().into());
        reach.modules.extend(local_sources(&sketch, module));
        Search { sketch: &sketch, module, root, found: &mut reach.data }.group(&sketch.root);
    }
    reach.data.retain(|path| !reach.modules.contains(path));
    reach
}

struct Search<'s> {
    sketch: &'s Sketch,
    module: &'s str,
    root: Option<&'s str>,
    found: &'s mut BTreeSet<String>,
}

impl<'s> Search<'s> {
    fn group(&mut self, group: &Node) {
        for part in &group.parts {
            self.nodes(&part.nodes);
        }
    }

    fn nodes(&mut self, nodes: &[Node]) {
        // Where such a folder is given to a function, there is no telling which of its files is meant.
        let anchors: Vec<&str> = nodes.windows(3).filter_map(|words| self.anchor(words)).collect();
        self.found.extend(anchors.into_iter().map(str::to_owned));
        for node in nodes {
            match node.kind {
                Kind::OpenQuote => self.string(node.inside()),
                _ => self.group(node),
            }
        }
    }

    fn string(&mut self, pieces: &[Node]) {
        let (base, text, rest) = match pieces {
            [text, rest @ ..] if text.kind == Kind::Text => (self.root, self.sketch.text(text), rest),
            [first, text, rest @ ..] if text.kind == Kind::Text && self.anchor(first.inside()).is_some() => {
                (self.anchor(first.inside()), self.sketch.text(text), rest)
            }
            _ => return self.nodes(pieces),
        };
        // A name that an interpolation or a pattern completes is not known, so its whole folder counts.
        let open_end = text.find(['*', '%']).or((!rest.is_empty()).then_some(text.len()));
        let known = open_end.map_or(text, |end| &text[..text[..end].rfind('/').map_or(0, |slash| slash + 1)]);
        let is_anchored = pieces[0].kind != Kind::Text;
        if let Some(base) = base.filter(|_| is_anchored || !(known.is_empty() || known.starts_with('/'))) {
            let path = clean_path(&format!("{base}/{known}"));
            // A lone dot is far more often a separator than a folder.
            self.found.extend((is_anchored || path != base).then_some(path));
        }
        self.nodes(rest);
    }

    /// The folder that these words stand for, if they are `path.module` or its like.
    fn anchor(&self, words: &[Node]) -> Option<&'s str> {
        match self.sketch.span_text(words) {
            "path.module" => Some(self.module),
            "path.root" | "path.cwd" => self.root,
            _ => None,
        }
    }
}
