//! Reads the text that a fix changes, and turns small edits into a tidy fix.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::address::{Address, InstanceKey, ModuleInstance};
use crate::config::Config;
use crate::source::{Source, Sources, Span};
use crate::syntax::{self, Access, Block, Body, Expr, ExprKind, For, Shape, TemplatePart};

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
        crate::diagnostic::edit_between(&source, &new)
    };
    applied(sources, edits).unwrap_or_default().into_iter().map(tidy).collect()
}

/// A file of the workspace that is not part of a downloaded module.
pub fn is_own(sources: &Sources, source: &Source) -> bool {
    sources.find(&source.path).is_some_and(|found| found.id == source.id) && !source.path.starts_with(".terraform/")
}

pub fn is_editable(sources: &Sources, source: &Source) -> bool {
    is_own(sources, source) && !source.path.ends_with(".json")
}

/// The configuration files directly in `folder`.
pub fn bodies(sources: &Sources, folder: &str) -> Vec<Body> {
    let start = if folder == "." { 0 } else { folder.len() + 1 };
    let is_loaded = |path: &&Rc<str>| {
        let (name, stem) = (&path[start..], path.trim_end_matches(".json"));
        !name.contains('/') && !name.starts_with('.') && (stem.ends_with(".tf") || stem.ends_with(".tofu"))
    };
    let paths = sources.under(folder);
    paths.iter().filter(is_loaded).filter_map(|path| sources.find(path)).map(|own| syntax::parse_file(&own).0).collect()
}

/// The `resource`, `data`, `module` or `moved` block with this header.
pub fn block_at(sources: &Sources, header: Span) -> Option<Block> {
    const LABELS: &[&str] = &["type", "name"];
    let blocks: &[(&str, &[&str])] = &[("resource", LABELS), ("data", LABELS), ("module", &["name"]), ("moved", &[])];
    let body = syntax::parse_file(&sources.get(header.file)).0;
    let content = body.partial_content(Shape { blocks, ..Shape::default() }, &mut Vec::new()).0;
    content.blocks.into_iter().find(|block| block.header == header)
}

/// Adds a `moved` block for each pair, below the block with this header.
pub fn moved_blocks(sources: &Sources, header: Span, moves: &[(Address, Address)]) -> Option<Edit> {
    let end = block_at(sources, header)?.span.end as usize;
    let bytes = &sources.get(header.file).bytes;
    // A comment after the brace stays beside it.
    let rest = bytes[end..].iter().take_while(|byte| !matches!(byte, b'\r' | b'\n')).count();
    let end = if bytes[end..end + rest].windows(2).any(|pair| pair == b"/*") { end } else { end + rest };
    let blocks = moves.iter().map(|(from, to)| format!("\n\nmoved {{\n  from = {from}\n  to   = {to}\n}}"));
    Some((Span::new(header.file, end, end), blocks.collect()))
}

/// The header of the block in `module` that `address` starts with.
pub fn header_of(config: &Config, module: usize, address: &Address) -> Option<Span> {
    let module = &config.modules[module].module;
    match (address.module.0.first(), &address.resource) {
        (Some((name, _)), _) => module.calls.get(name).map(|call| call.header),
        (None, Some((resource, _))) => module.resources.get(resource).map(|block| block.header),
        (None, None) => None,
    }
}

/// One instance of the block at `relative`, in an instance of its module.
pub fn instance_of(module: &ModuleInstance, relative: &Address, key: InstanceKey) -> Address {
    match (relative.module.0.first(), &relative.resource) {
        (Some((name, _)), _) => Address { module: module.child(name, key), resource: None },
        (None, resource) => {
            Address { module: module.clone(), resource: resource.clone().map(|(resource, _)| (resource, key)) }
        }
    }
}

pub fn start_of(span: Span) -> Span {
    Span { end: span.start, ..span }
}

pub fn end_of(span: Span) -> Span {
    Span { start: span.end, ..span }
}

/// Whether `expr` is just `root.name`, as `count.index` is.
pub fn is_name(expr: &Expr, root: &str, name: &str) -> bool {
    match &expr.kind {
        ExprKind::Interpolation(inner) | ExprKind::Parentheses(inner) => is_name(inner, root, name),
        ExprKind::Reference(traversal) => {
            &*traversal.root.name == root
                && matches!(&traversal.steps[..], [step] if matches!(&step.kind, syntax::StepKind::Attribute(own) if &**own == name))
        }
        _ => false,
    }
}

/// The expressions directly inside `expr`.
pub fn parts(expr: &Expr) -> Vec<&Expr> {
    fn of_for(each: &For) -> impl Iterator<Item = &Expr> {
        [&each.collection].into_iter().chain(&each.key).chain([&each.value]).chain(&each.condition)
    }
    match &expr.kind {
        ExprKind::Literal(_) | ExprKind::Reference(_) | ExprKind::Broken => Vec::new(),
        ExprKind::Access(source, steps) => [vec![&**source], keys_in(steps)].concat(),
        ExprKind::Parentheses(inner) | ExprKind::Interpolation(inner) | ExprKind::Unary(_, inner) => vec![inner],
        ExprKind::Binary(first, rest) => [&**first].into_iter().chain(rest.iter().map(|(_, own)| own)).collect(),
        ExprKind::Conditional(choice) => vec![&choice.condition, &choice.if_true, &choice.if_false],
        ExprKind::Call(call) => call.arguments.iter().collect(),
        ExprKind::Tuple(items) => items.iter().collect(),
        ExprKind::Object(items) => items.iter().flat_map(|item| [&item.key, &item.value]).collect(),
        ExprKind::For(each) => of_for(each).collect(),
        ExprKind::Template(pieces) => pieces.iter().fold(Vec::new(), |mut found, piece| {
            match piece {
                TemplatePart::Text(_) => {}
                TemplatePart::Value(value) => found.push(value),
                TemplatePart::For(each, _) => found.extend(of_for(each)),
            }
            found
        }),
        ExprKind::JsonString(string) => string.template.iter().collect(),
    }
}

/// The keys in `steps` that must be evaluated.
pub fn keys_in(steps: &[Access]) -> Vec<&Expr> {
    let of_step = |step| match step {
        &Access::Step(_) => Vec::new(),
        Access::Index(key, _) => vec![key],
        Access::Splat(each, _) => keys_in(each),
    };
    steps.iter().flat_map(of_step).collect()
}

/// A name for a `for` to bind, which hides none in `text`.
pub fn fresh_name(wanted: &str, text: &str) -> String {
    let mut name = wanted.to_owned();
    let is_free = |name: &str| {
        let mut words = text.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
        words.all(|word| word.split('.').next() != Some(name))
    };
    while !is_free(&name) {
        name.push('_');
    }
    name
}
