//! Renames a symbol everywhere, or says why it cannot.
//!
//! Invariant: after the edits every reference means what it meant before. Where that is in doubt there are no edits.

use planpad_language::address::Mode;
use planpad_language::order::Order;
use planpad_language::source::{FileKind, Span};
use planpad_language::syntax::is_identifier;
use planpad_language::syntax::sketch::Kind;
use serde::Serialize;

use super::language;
use super::mention::{Usage, mention_at};
use super::place::Place;
use super::project::{File, Project, is_downloaded, parent};
use super::references::{Found, candidates, mentions, words};
use super::scope::{For, Scope};
use super::symbol::{About, Symbol, SymbolKind};
use crate::view::ShownEdit as Edit;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Renaming {
    /// The name so far.
    name: String,
    /// The address that the name is part of.
    title: String,
    /// The state knows it by its name, so a `moved` block is on offer.
    movable: bool,
    /// Why there are no edits. Code stands between backticks.
    refusal: Option<String>,
    edits: Vec<Edit>,
}

type Edits = Vec<(Span, String)>;

/// With an empty `name`, this only tells whether the symbol can be renamed at all.
pub fn rename(project: &Project, place: &Place, name: &str, moved: bool) -> Option<Renaming> {
    let About::Symbol(old) = mention_at(project, place)?.about else { return None };
    let movable = matches!(old.kind, SymbolKind::Call | SymbolKind::Resource(Mode::Managed, _));
    let new = Symbol { name: name.into(), ..old.clone() };
    let outcome = check_symbol(project, &old).and_then(|()| match name {
        _ if name.is_empty() || new == old => Ok(Vec::new()),
        _ => edits(project, &old, &new, moved && movable),
    });
    let (edits, refusal) = outcome.map_or_else(|refusal| (Vec::new(), Some(refusal)), |edits| (edits, None));
    let edits = edits.into_iter().map(|(span, text)| Edit { range: project.cx.sources.range(span), text }).collect();
    Some(Renaming { name: old.name.to_string(), title: old.address(), movable, refusal, edits })
}

fn check_symbol(project: &Project, symbol: &Symbol) -> Result<(), String> {
    let address = symbol.address();
    if symbol.kind == SymbolKind::Provider {
        return Err(format!(
            "Resource types start with `{address}`, so a provider keeps its name. An alias can be renamed."
        ));
    }
    if symbol.declaration(project).is_none() {
        return Err(format!("`{address}` is not declared."));
    }
    if is_downloaded(&symbol.folder) {
        return Err(format!("`{address}` belongs to a downloaded module, which the next `init` would overwrite."));
    }
    for source in candidates(project, symbol) {
        let path = &source.path;
        match project.file(&source) {
            Some(file) if !file.sketch.is_balanced && could_name(project, &file.folder, symbol) => {
                return Err(format!("`{path}` has a bracket or a quote without its partner. Fix that first."));
            }
            None if FileKind::of_json(path) != Some(FileKind::Variables)
                && could_name(project, parent(path), symbol) =>
            {
                return Err(format!(
                    "`{path}` may name `{address}` too, and only files in the native syntax can be edited."
                ));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Whether a folder is the symbol's module, calls that module or tests it.
fn could_name(project: &Project, folder: &str, symbol: &Symbol) -> bool {
    let module = project.module(folder);
    let calls_it =
        |name: &std::rc::Rc<str>| project.callee(&module, name).is_some_and(|callee| callee.folder == symbol.folder);
    *folder == *symbol.folder
        || folder.ends_with("tests") && *parent(folder) == *symbol.folder
        || symbol.kind != SymbolKind::Local && module.calls.keys().any(calls_it)
}

fn edits(project: &Project, old: &Symbol, new: &Symbol, moved: bool) -> Result<Edits, String> {
    check_name(new)?;
    let (found, mut edits) = (mentions(project, old), Edits::new());
    if matches!(old.kind, SymbolKind::Iterator(_)) {
        check_capture(project, old, &new.name, &found)?;
    } else {
        edits = free_name(project, old, new)?;
    }
    let removed: Vec<Span> = edits.iter().map(|(span, _)| *span).collect();
    for Found { span, usage } in
        found.iter().filter(|mention| !removed.iter().any(|block| block.contains(mention.span)))
    {
        match usage {
            // The new block goes on from where the earlier ones end. Two moves to one address would be an error.
            Usage::Move if moved => {}
            Usage::Label => edits.extend(iterator_argument(project, *span, &new.name)),
            _ => edits.push((*span, new.name.to_string())),
        }
    }
    if moved {
        edits.extend(old.declaration(project).and_then(|declared| moved_block(project, declared, old, new)));
    }
    // The new block can start where a dropped one does, and must then come first.
    edits.order_by_key(|(span, _)| *span);
    Ok(edits)
}

fn check_name(Symbol { name, kind, .. }: &Symbol) -> Result<(), String> {
    if !is_identifier(name) || name.starts_with('\u{feff}') {
        return Err("A name starts with a letter or `_`, and goes on with letters, digits, `_` and `-`.".to_owned());
    }
    let is_in = |section| language::entry(section, name).is_some();
    match kind {
        SymbolKind::Variable if is_in("module") || matches!(&**name, "locals" | "provider" | "_") => {
            Err(format!("`{name}` has a meaning of its own in a `module` block, so no variable can have that name."))
        }
        SymbolKind::Iterator(_) if is_in("literals") || matches!(&**name, "for" | "in" | "if") => {
            Err(format!("`{name}` is a keyword."))
        }
        _ => Ok(()),
    }
}

/// Refuses a name that is taken. A `moved` block that led away from it is dropped, if the symbol is where it led.
fn free_name(project: &Project, old: &Symbol, new: &Symbol) -> Result<Edits, String> {
    let (sources, address) = (&project.cx.sources, new.address());
    let found = mentions(project, new);
    let declared =
        new.declaration(project).or(found.iter().find(|mention| mention.usage.declares()).map(|mention| mention.span));
    if let Some(declared) = declared {
        return Err(format!("`{address}` is already declared at `{}`.", sources.place(declared)));
    }
    if let Some(set) = found.iter().find(|mention| mention.usage == Usage::Assignment) {
        return Err(format!("`{}` is already given a value at `{}`.", new.name, sources.place(set.span)));
    }
    let module = project.module(&old.folder);
    let mut blocks: Vec<Span> = Vec::new();
    let mut at = address.clone();
    while let Some(step) =
        module.moved.iter().find(|moved| moved.from.to_string() == at && !blocks.contains(&moved.header))
    {
        blocks.push(step.header);
        at = step.to.to_string();
    }
    let back = blocks.first().filter(|_| at == old.address()).and_then(|header| whole_block(project, *header));
    let mut history = found.iter().filter(|mention| matches!(mention.usage, Usage::Move | Usage::Removal));
    match history.find(|mention| !back.is_some_and(|block| block.contains(mention.span))) {
        Some(other) => {
            Err(format!("The block at `{}` already says what became of `{address}`.", sources.place(other.span)))
        }
        None => Ok(back.into_iter().map(|block| (block, String::new())).collect()),
    }
}

/// An iterator must neither hide a name that is used in its scope, nor be hidden by another.
fn check_capture(project: &Project, old: &Symbol, name: &str, found: &[Found]) -> Result<(), String> {
    let SymbolKind::Iterator(declared) = old.kind else { return Ok(()) };
    let Some(file) = project.file(&project.cx.sources.get(declared.file)) else { return Ok(()) };
    // The position among the bindings at a place of the iterator, and of the innermost one with the new name.
    let positions = |place: &Place| {
        let bindings = Scope::new(project, place).bindings;
        let renamed = bindings.iter().position(|binding| binding.start == Some(declared.start as usize));
        (renamed, bindings.iter().rposition(|binding| binding.name == name))
    };
    let is_hidden = |mention: &Found| {
        let place = Place::new(&file, mention.span.start as usize);
        let level = place.last();
        let names = if level.group.is_for { For::read(&file.sketch, level.nodes).names } else { Vec::new() };
        match mention.usage {
            Usage::Reference => matches!(positions(&place), (Some(renamed), Some(other)) if other > renamed),
            _ => names.iter().any(|node| file.sketch.text(node) == name),
        }
    };
    let hides = |place: &Place| {
        is_bare_reference(place) && matches!(positions(place), (Some(renamed), other) if other < Some(renamed))
    };
    if found.iter().any(is_hidden) || words(&file, name).any(|place| hides(&place)) {
        return Err(format!("`{name}` already means something else where `{}` is in use.", old.name));
    }
    Ok(())
}

fn is_bare_reference(place: &Place) -> bool {
    let level = place.last();
    let is_step = level.before().last().is_some_and(|node| matches!(node.kind, Kind::Dot | Kind::DoubleColon));
    let is_call = level.is_followed_by(Kind::OpenParenthesis) || level.is_followed_by(Kind::DoubleColon);
    let declares = level.group.is_for && level.at < For::read(place.sketch(), level.nodes).header;
    place.name().is_some() && place.is_in_value() && !(is_step || is_call || declares || level.is_plain_key())
}

/// The label of a `dynamic` block has to stay, so the block gets an `iterator`, after its `for_each`.
fn iterator_argument(project: &Project, label: Span, name: &str) -> Option<(Span, String)> {
    let file = project.file(&project.cx.sources.get(label.file))?;
    let place = Place::new(&file, label.start as usize);
    let for_each = place.item(place.statement().nodes).items().find(|item| item.name() == "for_each")?.nodes;
    let text = &file.sketch.text;
    let before = text[..for_each.first()?.start].rsplit('\n').next().unwrap_or_default();
    let indentation = &before[..before.len() - before.trim_start().len()];
    let at = end_of_line(&file, for_each.last()?.end);
    Some((file.span(at, at), with_line_ends(&file, &format!("\n{indentation}iterator = {name}"))))
}

fn moved_block(project: &Project, declared: Span, old: &Symbol, new: &Symbol) -> Option<(Span, String)> {
    let file = project.file(&project.cx.sources.get(declared.file))?;
    let at = end_of_line(&file, Place::new(&file, declared.start as usize).levels[0].nodes.last()?.end);
    let block = format!("\n\nmoved {{\n  from = {}\n  to   = {}\n}}", old.address(), new.address());
    Some((file.span(at, at), with_line_ends(&file, &block)))
}

/// The block with this header, and the blank lines before it.
fn whole_block(project: &Project, header: Span) -> Option<Span> {
    let file = project.file(&project.cx.sources.get(header.file))?;
    let (text, end) = (&file.sketch.text, Place::new(&file, header.start as usize).levels[0].nodes.last()?.end);
    match text[..header.start as usize].trim_end().len() {
        0 => Some(file.span(0, text.len() - text[end..].trim_start().len())),
        start => Some(file.span(start, end)),
    }
}

/// Where the line ends, past any comment that starts on it.
fn end_of_line(file: &File, from: usize) -> usize {
    let text = &file.sketch.text;
    let mut ends = text[from..].match_indices('\n').map(|(at, _)| from + at);
    let end = ends.find(|&end| !file.sketch.is_in_comment(end + 1)).unwrap_or(text.len());
    end - usize::from(text[from..end].ends_with('\r'))
}

fn with_line_ends(file: &File, text: &str) -> String {
    if file.sketch.text.contains("\r\n") { text.replace('\n', "\r\n") } else { text.to_owned() }
}
