//! What the blocks around a place stand for: its module, its resource, and the module that it calls.

use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::config::Module;
use planpad_language::source::FileKind;
use planpad_language::syntax::sketch::{Kind, Node};

use super::place::{Item, Place};
use super::project::Project;
use super::symbol::{Symbol, SymbolKind, mode_of};
use super::typed::Typed;

/// The module whose names count at a place. In a test's run, that is the one which the run tests.
pub fn module_at(project: &Project, place: &Place) -> Rc<Module> {
    let run = place.blocks().into_iter().next().filter(|_| place.file.kind == FileKind::Test);
    run.and_then(|run| subject_of(project, place, run)).unwrap_or_else(|| project.module(&place.file.folder))
}

/// The module that a run names in place of the root.
pub fn subject_of(project: &Project, place: &Place, run: Item) -> Option<Rc<Module>> {
    let source = run.items().find(|item| item.name() == "module")?.argument_word("source")?;
    project.module_at(&place.file.folder, source)
}

/// The schema of the resource that a place is in.
pub fn resource_at(project: &Project, place: &Place) -> Option<Typed> {
    let block = place.blocks().into_iter().find(|block| mode_of(block.name()).is_some())?;
    typed_of(project, &module_at(project, place), block)
}

/// The schema of the resource that `block` declares.
pub fn typed_of(project: &Project, module: &Module, block: Item) -> Option<Typed> {
    Typed::resource(project.registry, module, mode_of(block.name())?, block.label(0)?, block.argument_word("provider"))
}

/// The module that a call or a run leads to.
///
/// The text is asked first, because the analysis may have lost the `source` of a block that is being typed.
pub fn callee_of(project: &Project, place: &Place, block: Item) -> Option<Rc<Module>> {
    let folder = &place.file.folder;
    let written = block.argument_word("source").and_then(|source| project.module_at(folder, source));
    written.or_else(|| project.callee(&project.module(folder), block.label(0).filter(|_| block.name() == "module")?))
}

/// The module calls and the resource that an address names, each with the position of its name.
pub fn address_at(project: &Project, place: &Place, nodes: &[Node]) -> Vec<(Symbol, usize)> {
    let names = nodes.iter().enumerate().filter(|(_, node)| node.kind == Kind::Name);
    let names: Vec<(&str, usize)> = names.map(|(at, node)| (place.sketch().text(node), at)).collect();
    let (mut names, mut module, mut found) = (&names[..], module_at(project, place), Vec::new());
    while let [("module", _), (name, at), rest @ ..] = names {
        found.push((Symbol::new(&module, SymbolKind::Call, name), *at));
        let Some(callee) = project.callee(&module, name) else { return found };
        (names, module) = (rest, callee);
    }
    let mode = names.first().and_then(|(first, _)| mode_of(first));
    if let Some([(type_name, _), (name, at), ..]) = names.get(usize::from(mode.is_some())..) {
        let kind = SymbolKind::Resource(mode.unwrap_or(Mode::Managed), (*type_name).into());
        found.push((Symbol::new(&module, kind, name), *at));
    }
    found
}
