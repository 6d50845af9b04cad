//! What the word at a place stands for. Hover, definitions, references and renaming all start from here.

use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::config::Module;
use planpad_language::source::{FileKind, Span, clean_path};
use planpad_language::syntax::sketch::{Kind, Node};

use super::enclosing::{address_at, callee_of, module_at, typed_of};
use super::language::{self, Role};
use super::members::Member;
use super::place::{Level, Place, chain, ends_operand};
use super::project::Project;
use super::scope::{For, Scope, iterator_of};
use super::symbol::{About, Symbol, SymbolKind, mode_of};
use super::typed::Typed;

/// One word of the text, with its meaning.
pub struct Mention {
    /// Without quotes.
    pub span: Span,
    pub about: About,
    pub usage: Usage,
}

/// What the text does with the thing that it names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Declaration,
    /// The label of a `dynamic` block, which names its iterator but is also the type of the blocks.
    Label,
    /// It is given a value.
    Assignment,
    /// In an end of a `moved` block.
    Move,
    /// In what a `removed` block is about.
    Removal,
    Reference,
}

impl Usage {
    /// Whether this is where the name is introduced.
    pub fn declares(self) -> bool {
        matches!(self, Usage::Declaration | Usage::Label)
    }
}

type Meaning = Option<(About, Usage)>;

/// The meaning of the name or plain string at `place`. `None` in a comment, or if it stands for nothing known.
pub fn mention_at(project: &Project, place: &Place) -> Option<Mention> {
    if place.sketch().is_in_comment(place.offset) {
        return None;
    }
    if let Some(path) = place.is_in_text().then(|| file_at(project, place)).flatten() {
        let string = place.last().group;
        return Some(Mention { span: place.file.span(string.start, string.end), about: path, usage: Usage::Reference });
    }
    let string = place.at_string();
    let node = if string.is_some() { place.last().group } else { place.name()? };
    let place = string.as_ref().unwrap_or(place);
    let (word, start) = place.sketch().word(node)?;
    let mut span = place.file.span(start, start + word.len());
    let (about, usage) = match place.statement().at {
        _ if place.is_in_value() => in_value(project, place, word, &mut span)?,
        _ if place.levels.len() > place.bodies => return None,
        0 => statement_name(project, place, word)?,
        at => label(project, place, word, at - 1)?,
    };
    Some(Mention { span, about, usage })
}

/// The whole name of the function whose call has a name at this position, and the nodes of that name.
pub fn called_name<'f>(place: &Place<'f>, nodes: &'f [Node], at: usize) -> Option<(String, &'f [Node])> {
    let is_link =
        |at: Option<usize>| at.and_then(|at| nodes.get(at)).is_some_and(|node| node.kind == Kind::DoubleColon);
    let (mut first, mut last) = (at, at);
    while first >= 2 && is_link(Some(first - 1)) {
        first -= 2;
    }
    while is_link(last.checked_add(1)) {
        last += 2;
    }
    let (name, next) = (nodes.get(first..=last)?, nodes.get(last + 1)?);
    let is_call =
        next.kind == Kind::OpenParenthesis && name[0].kind == Kind::Name && ends_operand(place.sketch(), name);
    is_call.then(|| (name.iter().map(|node| place.sketch().text(node)).collect(), name))
}

fn statement_name(project: &Project, place: &Place, word: &str) -> Meaning {
    let body = Member::body_at(project, place);
    let symbol = |kind| About::Symbol(Symbol::new(&module_at(project, place), kind, word));
    match (body.section, body.member(word), &body.module) {
        ("locals", ..) => Some((symbol(SymbolKind::Local), Usage::Declaration)),
        ("requirements", ..) => Some((symbol(SymbolKind::Provider), Usage::Declaration)),
        (_, Some(member), _) => Some((member.about, Usage::Assignment)),
        (_, None, Some(module)) => {
            Some((About::Symbol(Symbol::new(module, SymbolKind::Variable, word)), Usage::Assignment))
        }
        _ => None,
    }
}

fn label(project: &Project, place: &Place, word: &str, position: usize) -> Meaning {
    let (body, block) = (Member::body_at(project, place), place.item(place.statement().nodes));
    let module = project.module(&place.file.folder);
    let kind = match (*body.member(block.name())?.entry()?.labels().get(position)?, block.name()) {
        ("type", keyword) => {
            let mode = if keyword == "mock_data" { Mode::Data } else { Mode::Managed };
            let mocked =
                || Typed::resource(project.registry, &module, mode, word, None).filter(|_| mode_of(keyword).is_none());
            return Some((About::Schema(typed_of(project, &module, block).or_else(mocked)?), Usage::Reference));
        }
        ("block", _) if block.argument("iterator").is_some() => {
            return Some((body.member(word)?.about, Usage::Reference));
        }
        ("block", _) => {
            let (_, start) = iterator_of(place.sketch(), block)?;
            return Some((About::Symbol(Scope::new(project, place).iterator(word, start)), Usage::Label));
        }
        ("provider", _) => SymbolKind::Provider,
        (_, "variable") => SymbolKind::Variable,
        (_, "output") => SymbolKind::Output,
        (_, "module") => SymbolKind::Call,
        (_, "check") => SymbolKind::Check,
        (_, "run") => SymbolKind::Run(place.file.source.path.clone()),
        (_, keyword) => SymbolKind::Resource(mode_of(keyword)?, block.label(0)?.into()),
    };
    Some((About::Symbol(Symbol::new(&module, kind, word)), Usage::Declaration))
}

fn in_value(project: &Project, place: &Place, word: &str, span: &mut Span) -> Meaning {
    let (level, expected, scope) = (place.last(), Member::value_at(project, place), Scope::new(project, place));
    let is_name = level.node()?.kind == Kind::Name;
    let is_key = place.levels.len() > place.bodies && level.is_at_key();
    let symbol = |kind, usage| Some((About::Symbol(Symbol::new(&scope.module, kind, word)), usage));
    let steps = chain(place.sketch(), &level.nodes[..=level.at]);
    match expected.role {
        Role::Alias => symbol(SymbolKind::Alias(place.blocks().first()?.label(0)?.into()), Usage::Declaration),
        Role::Iterator => Some((About::Symbol(scope.iterator(word, span.start as usize)), Usage::Declaration)),
        Role::ModuleSource if !is_name => {
            let callee = callee_of(project, place, place.blocks().pop()?)?;
            let mut files = project.configuration(&callee.folder);
            let main = files.iter().position(|path| path.ends_with("/main.tf")).unwrap_or(0);
            (main < files.len()).then(|| (About::File(files.swap_remove(main)), Usage::Reference))
        }
        Role::Provider | Role::Providers | Role::Aliases | Role::Dependencies if !is_name => {
            quoted_reference(&scope, &expected, is_key, word, span)
        }
        Role::Provider | Role::Providers | Role::Aliases => {
            let names: Vec<&str> = steps.iter().step_by(2).map(|node| place.sketch().text(node)).collect();
            provider_name(&scope, &expected, is_key, &names)
        }
        _ if is_key && level.is_plain_key() => {
            Some((expected.member(word).filter(|_| expected.role != Role::Type)?.about, Usage::Assignment))
        }
        Role::Type => Some((About::Language(language::entry("types", word)?), Usage::Reference)),
        Role::Keywords(_) => None,
        Role::Attributes => {
            let mut names = steps.iter().filter(|node| node.kind == Kind::Name);
            let typed =
                names.try_fold(expected.typed?, |typed, name| typed.members(Some(place.sketch().text(name))).pop());
            Some((About::Schema(typed?), Usage::Reference))
        }
        Role::Addresses | Role::Former | Role::Actions => {
            let usage = match place.blocks().pop()?.name() {
                "moved" => Usage::Move,
                "removed" => Usage::Removal,
                _ => Usage::Reference,
            };
            let (symbol, _) = address_at(project, place, steps).pop().filter(|(_, at)| at + 1 == steps.len())?;
            Some((About::Symbol(symbol), usage))
        }
        Role::Failures if steps.len() == 3 && place.sketch().is_name(&steps[0], "check") => {
            symbol(SymbolKind::Check, Usage::Reference)
        }
        _ if is_name => in_expression(&scope, level, word, span),
        _ => Some((scope.field(&scope.thing(indexed(place)?), word)?.about, Usage::Reference)),
    }
}

/// What is indexed, if the node at a place is all that stands in the brackets of an index.
pub fn indexed<'f>(place: &Place<'f>) -> Option<&'f [Node]> {
    let [.., outer, level] = place.levels[..] else { return None };
    let is_index = level.group.kind == Kind::OpenBracket && ends_operand(place.sketch(), outer.before());
    (is_index && level.nodes.len() == 1).then(|| chain(place.sketch(), outer.before()))
}

fn in_expression<'s>(scope: &Scope<'s>, level: Level<'s>, word: &str, span: &mut Span) -> Meaning {
    let (place, sketch) = (scope.place, scope.place.sketch());
    let reference = |about| Some((about, Usage::Reference));
    if let [before @ .., dot] = level.before()
        && dot.kind == Kind::Dot
    {
        return reference(scope.field(&scope.thing(chain(sketch, before)), word)?.about);
    }
    if level.group.is_for && For::read(sketch, level.nodes).names.iter().any(|name| name.start == span.start as usize) {
        return Some((About::Symbol(scope.iterator(word, span.start as usize)), Usage::Declaration));
    }
    if let Some((name, nodes)) = called_name(place, level.nodes, level.at) {
        if let [_, _, provider, _, alias, _, _] = nodes
            && alias.start == span.start as usize
        {
            return reference(About::Symbol(Symbol::new(
                &scope.module,
                SymbolKind::Alias(sketch.text(provider).into()),
                word,
            )));
        }
        *span = place.file.span(nodes[0].start, nodes[nodes.len() - 1].end);
        return reference(About::Function(name.into()));
    }
    if let Some(start) = scope.binding(word).and_then(|binding| binding.start) {
        return reference(About::Symbol(scope.iterator(word, start)));
    }
    let roots = if place.file.kind == FileKind::Mock { "formula" } else { "roots" };
    let keyword = [roots, "literals", "directives"].iter().find_map(|section| language::entry(section, word));
    let resource_type = || Some(scope.field(&scope.root("resource"), word)?.about);
    reference(keyword.map(About::Language).or_else(resource_type)?)
}

/// `names` are `NAME` or `NAME.ALIAS`. A key of `providers` is a name in the module that is called.
fn provider_name(scope: &Scope, expected: &Member, is_key: bool, names: &[&str]) -> Meaning {
    let current = scope.project.module(&scope.place.file.folder);
    let module: &Rc<Module> = expected.module.as_ref().filter(|_| is_key).unwrap_or(&current);
    let (kind, name) = match names {
        [name] => (SymbolKind::Provider, name),
        [provider, alias] => (SymbolKind::Alias((*provider).into()), alias),
        _ => return None,
    };
    let declares = expected.role == Role::Aliases && names.len() == 2;
    Some((About::Symbol(Symbol::new(module, kind, name)), if declares { Usage::Declaration } else { Usage::Reference }))
}

/// Terraform 0.11 wrote these references in quotes, and they still count. The last name is the one that is meant.
fn quoted_reference(scope: &Scope, expected: &Member, is_key: bool, text: &str, span: &mut Span) -> Meaning {
    let names: Vec<&str> = text.split('.').collect();
    let (last, before) = names.split_last()?;
    span.start = span.end - last.len() as u32;
    if expected.role != Role::Dependencies {
        return provider_name(scope, expected, is_key, &names);
    }
    let mut holder = scope.root(before.first()?);
    for name in &before[1..] {
        holder = scope.follow(&scope.field(&holder, name)?);
    }
    Some((scope.field(&holder, last)?.about, Usage::Reference))
}

/// The file that a string names as the first argument of `file`, `templatefile` or one of their kin.
fn file_at(project: &Project, place: &Place) -> Option<About> {
    let [.., outer, arguments, string] = place.levels[..] else { return None };
    let function = place.sketch().text(outer.before().last()?);
    let reads = function.starts_with("file") || function == "templatefile";
    if !reads
        || arguments.part > 0
        || arguments.group.kind != Kind::OpenParenthesis
        || place.file.kind == FileKind::Variables
    {
        return None;
    }
    let text = place.sketch().span_text(string.nodes).replace("${path.module}", &place.file.folder);
    let source = project.cx.sources.find(&clean_path(&text.replace("${path.root}", ".")))?;
    Some(About::File(source.path.clone()))
}
