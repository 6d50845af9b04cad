//! Reads the text that a fix changes, and turns small edits into a tidy fix.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::address::Reference;
use planpad_language::config::{self, files};
use planpad_language::source::{FileId, Source, Sources, Span};
use planpad_language::syntax::{self, Block, Body, Expr, ExprKind};

/// Edits that start at one place apply in the order given.
pub type Edit = (Span, String);

/// Each file that `edits` touch, with its new text. `None` if one is not the user's own native syntax.
pub fn applied(sources: &Sources, edits: &[Edit]) -> Option<Vec<(Rc<Source>, String)>> {
    type InOrder<'e> = BTreeMap<(u32, usize), (u32, &'e String)>;
    let mut by_place: BTreeMap<_, InOrder> = BTreeMap::new();
    for (order, (span, text)) in edits.iter().enumerate() {
        by_place.entry(span.file).or_default().insert((span.start, order), (span.end, text));
    }
    let rewrite = |(file, edits): (_, InOrder)| {
        let source = sources.get(file);
        let old = std::str::from_utf8(&source.bytes).ok().filter(|_| is_editable(sources, &source))?;
        let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
        let (mut new, mut done) = (String::new(), 0);
        for ((start, _), (end, text)) in edits {
            new += old.get(done..start as usize)?;
            new += &text.replace("\r\n", "\n").replace('\n', line_end);
            done = end as usize;
        }
        new += old.get(done..)?;
        Some((source, new))
    };
    by_place.into_iter().map(rewrite).collect()
}

/// One edit for each file. A file that was formatted stays so, though a longer name moves the `=` of its neighbours.
pub fn tidied(sources: &Sources, edits: &[Edit]) -> Vec<Edit> {
    let tidy = |(source, mut new): (Rc<Source>, String)| {
        if syntax::format(&source).is_ok_and(|formatted| *formatted == *source.bytes)
            && let Ok(formatted) = syntax::format(&sources.add(&source.path, new.as_bytes().into()))
        {
            new = String::from_utf8_lossy(&formatted).into_owned();
        }
        planpad_language::diagnostic::edit_between(&source, &new)
    };
    applied(sources, edits).unwrap_or_default().into_iter().map(tidy).collect()
}

/// A file of the workspace that is not part of a downloaded module.
pub fn is_own(sources: &Sources, source: &Source) -> bool {
    sources.find(&source.path).is_some_and(|found| found.id == source.id) && !source.path.starts_with(".terraform/")
}

/// Whether a fix may change this file: it is the user's own, and not JSON.
pub fn is_editable(sources: &Sources, source: &Source) -> bool {
    is_own(sources, source) && !source.is_json()
}

/// The files that the module in `folder` is loaded from.
pub fn bodies(sources: &Sources, folder: &str) -> Vec<Body> {
    let loaded = files::configuration(sources, folder, &mut Vec::new()).unwrap_or_default();
    loaded.iter().map(|source| syntax::parse_file(source).0).collect()
}

/// The top-level blocks of a file, which is parsed anew.
pub fn blocks(sources: &Sources, file: FileId) -> Vec<Block> {
    config::declarations(&syntax::parse_file(&sources.get(file)).0)
}

/// The empty span just before `span`, where an edit inserts text.
pub fn start_of(span: Span) -> Span {
    Span { end: span.start, ..span }
}

/// The empty span just after `span`, where an edit inserts text.
pub fn end_of(span: Span) -> Span {
    Span { start: span.end, ..span }
}

/// What `expr` refers to, if it is one valid reference and nothing more.
pub fn as_reference(expr: &Expr) -> Option<Reference<'_>> {
    let ExprKind::Reference(traversal) = &expr.kind else { return None };
    Reference::parse(traversal).ok()
}

/// Whether `expr` is just `root.name`, as `count.index` is.
pub fn is_name(expr: &Expr, root: &str, name: &str) -> bool {
    match &expr.kind {
        ExprKind::Interpolation(inner) | ExprKind::Parentheses(inner) => is_name(inner, root, name),
        ExprKind::Reference(traversal) => {
            &*traversal.root.name == root
                && matches!(&traversal.steps[..], [step] if matches!(&step.kind, syntax::StepKind::Attribute(attribute) if &**attribute == name))
        }
        _ => false,
    }
}

/// A name for a `for` to bind, which hides none in `text`.
pub fn fresh_name(wanted: &str, text: &str) -> String {
    let mut name = wanted.to_owned();
    let is_free = |name: &str| {
        let mut words = text.split(|character: char| !character.is_alphanumeric() && !"_.".contains(character));
        words.all(|word| word.split('.').next() != Some(name))
    };
    while !is_free(&name) {
        name.push('_');
    }
    name
}
