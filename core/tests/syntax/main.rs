//! What the syntax layer promises beyond OpenTofu's verdicts, which the conformance cases hold.

mod bodies;
mod limits;
mod outline;
mod properties;
mod recovery;
mod second_opinion;
mod trees;

use std::rc::Rc;

use planpad_core::diagnostic::{Diagnostic, Fix};
use planpad_core::source::{Files, Source, Sources};
use planpad_core::syntax::{Body, parse_file};

fn source(path: &str, text: impl AsRef<[u8]>) -> Rc<Source> {
    Sources::new(&Files::new()).add(path, text.as_ref().into())
}

fn native(text: impl AsRef<[u8]>) -> (Body, Vec<Diagnostic>) {
    parse_file(&source("main.tf", text))
}

fn json(text: impl AsRef<[u8]>) -> (Body, Vec<Diagnostic>) {
    parse_file(&source("main.tf.json", text))
}

/// `line: summary` for each diagnostic that an editor shows.
fn places(text: impl AsRef<[u8]>, diagnostics: &[Diagnostic]) -> Vec<String> {
    let source = source("", text);
    let line = |diagnostic: &Diagnostic| diagnostic.span.map_or(0, |span| source.position(span.start).line);
    let shown = diagnostics.iter().filter(|diagnostic| !diagnostic.is_echo);
    shown.map(|diagnostic| format!("{}: {}", line(diagnostic), diagnostic.summary)).collect()
}

fn apply(text: impl AsRef<[u8]>, fix: &Fix) -> Vec<u8> {
    let mut edits = fix.edits.clone();
    edits.sort();
    assert!(edits.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start), "edits overlap: {edits:?}");
    let mut text = text.as_ref().to_vec();
    for (span, replacement) in edits.iter().rev() {
        text.splice(span.start as usize..span.end as usize, replacement.bytes());
    }
    text
}
