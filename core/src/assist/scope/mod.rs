//! The names that blocks and `for` expressions bring in around a place.
//!
//! `follow` finds what an expression gives in a scope, and `fields` the names that can come after it. They call each
//! other, as an expression and its steps nest.

mod fields;
mod follow;

use std::cell::OnceCell;
use std::rc::Rc;

use planpad_language::config::Module;
use planpad_language::source::FileKind;
use planpad_language::syntax::sketch::{Kind, Node, Sketch};

use super::enclosing::module_at;
use super::place::{Item, Place};
use super::project::Project;
use super::symbol::{Symbol, SymbolKind, mode_of};
use super::things::Thing;

/// What names mean at one place.
#[derive(Clone)]
pub struct Scope<'s> {
    pub project: &'s Project<'s>,
    pub place: &'s Place<'s>,
    pub module: Rc<Module>,
    /// Innermost last.
    pub bindings: Vec<Rc<Binding<'s>>>,
}

/// A name that a `for`, a `dynamic` block, `count` or `for_each` brings into scope.
pub struct Binding<'s> {
    pub name: &'s str,
    pub kind: BindingKind,
    /// Where the name is declared. The language declares `each` and `count`.
    pub start: Option<usize>,
    pub collection: &'s [Node],
    /// How many bindings are in scope where the collection is written.
    pub outer: usize,
    pub thing: OnceCell<Thing>,
}

/// Which part of a collection's element a binding stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BindingKind {
    Key,
    Value,
    /// An object of `key` and `value`.
    Pair,
    Count,
}

/// The nodes of a `for`, by what they are for. Those that are not written yet are empty.
pub struct For<'s> {
    pub names: Vec<&'s Node>,
    pub collection: &'s [Node],
    /// The position of the `in`, or the length.
    pub header: usize,
    /// The position of the `:` that ends the collection, or the length.
    pub colon: usize,
}

impl<'s> Scope<'s> {
    /// Collects the bindings of the blocks, `for` expressions and template directives around `place`.
    pub fn new(project: &'s Project<'s>, place: &'s Place<'s>) -> Scope<'s> {
        let mut scope = Scope { project, place, module: module_at(project, place), bindings: Vec::new() };
        for (depth, block) in place.blocks().into_iter().enumerate() {
            scope.bind_block(block, place.item(place.levels[depth + 1].nodes).name(), depth == 0);
        }
        for level in &place.levels[place.bodies..] {
            if level.group.is_for && level.at > For::read(place.sketch(), level.nodes).colon {
                scope.bind_for(level.nodes);
            }
            if matches!(level.group.kind, Kind::OpenQuote | Kind::OpenHeredoc) {
                open_directives(place.sketch(), level.before()).into_iter().for_each(|nodes| scope.bind_for(nodes));
            }
        }
        scope
    }

    /// The innermost binding of `name`, which hides any others.
    pub fn binding(&self, name: &str) -> Option<&Binding<'s>> {
        self.bindings.iter().rev().find(|binding| binding.name == name).map(|binding| &**binding)
    }

    /// The iterator that is declared at `start`.
    pub fn iterator(&self, name: &str, start: usize) -> Symbol {
        Symbol::new(&self.module, SymbolKind::Iterator(self.place.file.span(start, start + name.len())), name)
    }

    /// Whether the place is in a test file.
    pub fn is_test(&self) -> bool {
        self.place.file.kind == FileKind::Test
    }

    /// A test's `variables` and `provider` blocks can read only variables and earlier runs.
    pub fn sees_module(&self) -> bool {
        !self.is_test() || self.place.blocks().last().is_some_and(|block| block.name() == "assert")
    }

    /// Whether `self` exists here: in a resource's postcondition, provisioner or connection.
    pub fn has_self(&self) -> bool {
        let blocks = self.place.blocks();
        blocks.iter().any(|block| mode_of(block.name()).is_some())
            && blocks.iter().any(|block| matches!(block.name(), "postcondition" | "provisioner" | "connection"))
    }

    /// Brings in the names of the `for` in `nodes`. Of two names, the first is the key.
    pub fn bind_for(&mut self, nodes: &'s [Node]) {
        let For { names, collection, .. } = For::read(self.place.sketch(), nodes);
        let outer = self.bindings.len();
        for (at, name) in names.iter().enumerate() {
            let kind = if at + 1 == names.len() { BindingKind::Value } else { BindingKind::Key };
            self.bind(self.place.sketch().text(name), kind, Some(name.start), collection, outer);
        }
    }

    /// `statement` is the name of the block's own statement that the place is in.
    fn bind_block(&mut self, block: Item<'s>, statement: &str, is_top: bool) {
        if matches!(statement, "for_each" | "count" | "iterator") || matches!(block.name(), "locals" | "variables") {
            return;
        }
        let (collection, outer) = (block.argument("for_each"), self.bindings.len());
        if is_top {
            if let Some(collection) = collection {
                self.bind("each", BindingKind::Pair, None, collection, outer);
            }
            if block.argument("count").is_some() {
                self.bind("count", BindingKind::Count, None, &[], outer);
            }
        } else if block.name() == "dynamic"
            && let Some((name, start)) = iterator_of(self.place.sketch(), block)
        {
            self.bind(name, BindingKind::Pair, Some(start), collection.unwrap_or_default(), outer);
        }
    }

    fn bind(&mut self, name: &'s str, kind: BindingKind, start: Option<usize>, collection: &'s [Node], outer: usize) {
        self.bindings.push(Rc::new(Binding { name, kind, start, collection, outer, thing: OnceCell::new() }));
    }
}

impl<'s> For<'s> {
    /// Splits `nodes`, which start with the word `for` and may stop at any point.
    pub fn read(sketch: &Sketch, nodes: &'s [Node]) -> For<'s> {
        let header = nodes.iter().skip(2).position(|node| sketch.is_name(node, "in")).map_or(nodes.len(), |at| at + 2);
        let colon = unpaired_colon(&nodes[header..]).map_or(nodes.len(), |at| header + at);
        For {
            names: nodes[..header].iter().skip(1).filter(|node| node.kind == Kind::Name).take(2).collect(),
            collection: nodes.get(header + 1..colon).unwrap_or_default(),
            header,
            colon,
        }
    }
}

/// The name of a `dynamic` block's element, and where that is written.
pub fn iterator_of<'s>(sketch: &'s Sketch, block: Item<'s>) -> Option<(&'s str, usize)> {
    sketch.word(block.argument("iterator").and_then(<[Node]>::first).or(block.nodes.get(1))?)
}

/// The position of the first `:` that belongs to no `?`.
pub fn unpaired_colon(nodes: &[Node]) -> Option<usize> {
    let mut open = 0;
    nodes.iter().position(|node| {
        open += i32::from(node.kind == Kind::Question) - i32::from(node.kind == Kind::Colon);
        open < 0
    })
}

/// The `%{ for }` directives among a template's nodes that no `%{ endfor }` has closed.
fn open_directives<'s>(sketch: &Sketch, nodes: &'s [Node]) -> Vec<&'s [Node]> {
    let mut open = Vec::new();
    for directive in nodes.iter().filter(|node| node.kind == Kind::OpenDirective) {
        match directive.inside() {
            nodes if directive.is_for && open.len() < planpad_language::limits::SYNTAX_DEPTH => open.push(nodes),
            [word] if sketch.is_name(word, "endfor") => drop(open.pop()),
            _ => {}
        }
    }
    open
}
