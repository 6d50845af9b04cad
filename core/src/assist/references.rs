//! Where a symbol is declared, and everywhere that it is named.
//!
//! Each occurrence of its name in the text is asked what it stands for, so this finds exactly the words from which
//! "go to definition" leads to it.

use std::rc::Rc;

use planpad_language::source::{FileKind, Range, Source, Span};
use planpad_language::syntax::parse_file;
use serde::Serialize;

use super::mention::{Usage, mention_at};
use super::place::Place;
use super::project::{File, Project};
use super::symbol::{About, Symbol, SymbolKind};

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Definition {
    /// The word that was asked about.
    from: Range,
    to: Range,
    /// That word is the declaration.
    here: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct References {
    /// The address of what they refer to.
    title: String,
    places: Vec<Reference>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Reference {
    range: Range,
    declares: bool,
}

/// One place that names a symbol.
pub struct Found {
    pub span: Span,
    pub usage: Usage,
}

/// Where the symbol at `place` is declared, or the start of the file that the string there names.
pub fn definition(project: &Project, place: &Place) -> Option<Definition> {
    let (mention, sources) = (mention_at(project, place)?, &project.cx.sources);
    let to = match &mention.about {
        About::Symbol(symbol) => name_in(project, symbol, symbol.declaration(project)?),
        About::File(path) => Span::new(sources.find(path)?.id, 0, 0),
        _ => return None,
    };
    Some(Definition { from: sources.range(mention.span), to: sources.range(to), here: to == mention.span })
}

/// Every place that names the symbol at `place`. `None` for a provider, which resource types name only implicitly.
pub fn references(project: &Project, place: &Place) -> Option<References> {
    let About::Symbol(symbol) = mention_at(project, place)?.about else { return None };
    let reference =
        |found: Found| Reference { range: project.cx.sources.range(found.span), declares: found.usage.declares() };
    let places = mentions(project, &symbol).into_iter().map(reference).collect();
    (symbol.kind != SymbolKind::Provider).then(|| References { title: symbol.address(), places })
}

/// By path, and then by place.
pub fn mentions(project: &Project, symbol: &Symbol) -> Vec<Found> {
    let mut found = Vec::new();
    for source in candidates(project, symbol) {
        if let Some(file) = project.file(&source) {
            found.extend(words(&file, &symbol.name).filter_map(|place| {
                let mention = mention_at(project, &place)?;
                let is_symbol = matches!(&mention.about, About::Symbol(named) if named == symbol);
                // In `"a.a"` both words lead to the last.
                (is_symbol && mention.span.start as usize == place.offset)
                    .then_some(Found { span: mention.span, usage: mention.usage })
            }));
        } else if symbol.kind == SymbolKind::Variable
            && FileKind::of_json(&source.path) == Some(FileKind::Variables)
            && project.folder_of(&source.path, FileKind::Variables) == symbol.folder
        {
            let keys = parse_file(&source).0.attribute_names().into_iter().filter(|key| key.name == symbol.name);
            let inside = |span: Span| Span { start: span.start + 1, end: span.end - 1, ..span };
            found.extend(keys.map(|key| Found { span: inside(key.span), usage: Usage::Assignment }));
        }
    }
    found
}

/// The files that could name a symbol and do hold its name.
pub fn candidates(project: &Project, symbol: &Symbol) -> Vec<Rc<Source>> {
    let sources = &project.cx.sources;
    if let SymbolKind::Iterator(span) = symbol.kind {
        return vec![sources.get(span.file)];
    }
    let is_code = |path: &&Rc<str>| {
        matches!(
            FileKind::of(path),
            Some(FileKind::Configuration | FileKind::Variables | FileKind::Test | FileKind::Query)
        )
    };
    let holds_name = |source: &Rc<Source>| String::from_utf8_lossy(&source.bytes).contains(&*symbol.name);
    sources.under(".").iter().filter(is_code).filter_map(|path| sources.find(path)).filter(holds_name).collect()
}

/// The start of each occurrence of `name` that is not the end of a longer name.
pub fn words<'f>(file: &'f File, name: &'f str) -> impl Iterator<Item = Place<'f>> {
    let text = &*file.sketch.text;
    let goes_on = |next: char| next.is_alphanumeric() || next == '_';
    let whole = text.match_indices(name).filter(move |(at, _)| {
        !name.is_empty() && !text[..*at].ends_with(goes_on) && !text[at + name.len()..].starts_with(goes_on)
    });
    whole.map(|(at, _)| Place::new(file, at))
}

/// The symbol's own name within its declaration, if it is there.
fn name_in(project: &Project, symbol: &Symbol, declaration: Span) -> Span {
    let start = project.cx.sources.text(declaration).rfind(&*symbol.name).map(|at| declaration.start as usize + at);
    let named = start.map_or(declaration, |start| Span::new(declaration.file, start, start + symbol.name.len()));
    if !matches!(symbol.kind, SymbolKind::Alias(_)) {
        return named;
    }
    let aliases = mentions(project, symbol).into_iter().filter(|found| found.usage.declares());
    aliases.map(|found| found.span).find(|span| span.file == declaration.file).unwrap_or(declaration)
}
