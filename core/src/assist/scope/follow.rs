//! Follows an expression through the text, to find what it gives even where the plan has no value for it.
//!
//! Invariant: each binding and each local value is followed at most once.

use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::config::Local;
use planpad_language::diagnostic::Diagnostic;
use planpad_language::eval::{self, Phase};
use planpad_language::syntax::sketch::{Kind, Node};
use planpad_language::syntax::{BinaryOperator, Step, StepKind, Traversal, parse_expression};
use planpad_language::value::{Type, Value};

use super::{Binding, BindingKind, For, Scope, unpaired_colon};
use crate::assist::enclosing::resource_at;
use crate::assist::language;
use crate::assist::place::{Place, chain};
use crate::assist::symbol::mode_of;
use crate::assist::things::{Origin, Thing};

/// Expressions that are followed one through the other.
const DEPTH: usize = 48;

impl<'s> Scope<'s> {
    /// What the expression in `nodes` gives. Past [`DEPTH`] nested lookups it is unknown.
    pub fn thing(&self, nodes: &'s [Node]) -> Thing {
        let depth = self.project.depth.replace(self.project.depth.get() + 1);
        let thing = if depth < DEPTH { self.expression(nodes) } else { Thing::unknown() };
        self.project.depth.set(depth);
        thing
    }

    /// What a bare name means.
    pub fn root(&self, name: &str) -> Thing {
        if let Some(binding) = self.binding(name) {
            return binding.thing.get_or_init(|| self.bound(binding)).clone();
        }
        let known = language::entry("roots", name).map(|entry| entry.name);
        Thing::unknown().with(match known.filter(|name| self.is_test() || !matches!(*name, "run" | "output")) {
            Some("each" | "count") => Origin::Plain,
            Some("self") => {
                let enclosing = resource_at(self.project, self.place).filter(|_| self.has_self());
                enclosing.map_or(Origin::Plain, Origin::Object)
            }
            Some("terraform" | "tofu") => Origin::Namespace("facts"),
            Some(name) => mode_of(name).map_or(Origin::Namespace(name), |mode| Origin::Resources(mode, None)),
            None => Origin::Resources(Mode::Managed, Some(name.into())),
        })
    }

    /// What the text of a local value gives.
    pub fn local(&self, local: &Local) -> Thing {
        let (project, span) = (self.project, local.attribute.name.span);
        if let Some(known) = project.locals.borrow().get(&span) {
            return known.clone();
        }
        let Some(file) = project.file(&project.cx.sources.get(span.file)) else { return Thing::unknown() };
        // A local value that needs itself then finds this.
        project.locals.borrow_mut().insert(span, Thing::unknown());
        let place = Place::new(&file, span.start as usize);
        let thing = Scope::new(project, &place).thing(place.item(place.statement().nodes).value().unwrap_or_default());
        project.locals.borrow_mut().insert(span, thing.clone());
        thing
    }

    fn bound(&self, binding: &Binding<'s>) -> Thing {
        let outer = Scope { bindings: self.bindings[..binding.outer].to_vec(), ..self.clone() };
        let element = || outer.thing(binding.collection).element();
        match binding.kind {
            BindingKind::Count => Thing::unknown().with(Origin::Namespace("count")),
            BindingKind::Key => Thing::unknown(),
            BindingKind::Value => element(),
            BindingKind::Pair => {
                let section = if binding.start.is_some() { "iterator" } else { "each" };
                Thing::unknown().with(Origin::Pair(section, Rc::new(element())))
            }
        }
    }

    fn expression(&self, nodes: &'s [Node]) -> Thing {
        if let Some(question) = nodes.iter().position(|node| node.kind == Kind::Question) {
            let arms = &nodes[question + 1..];
            let (first, rest) = arms.split_at(unpaired_colon(arms).unwrap_or(arms.len()));
            let arms =
                [first, rest.get(1..).unwrap_or_default()].into_iter().map(|arm| chain(self.place.sketch(), arm));
            return arms.map(|arm| self.operand(arm)).find(Thing::is_useful).unwrap_or_else(Thing::unknown);
        }
        if chain(self.place.sketch(), nodes).len() == nodes.len() { self.operand(nodes) } else { self.evaluate(nodes) }
    }

    /// `nodes` are one operand and its steps.
    fn operand(&self, nodes: &'s [Node]) -> Thing {
        let sketch = self.place.sketch();
        let name = nodes.iter().take_while(|node| matches!(node.kind, Kind::Name | Kind::DoubleColon)).count();
        let (mut thing, mut steps) = match (nodes, nodes.get(name)) {
            ([], _) => return Thing::unknown(),
            (_, Some(arguments)) if name > 0 && arguments.kind == Kind::OpenParenthesis => {
                (self.call(&nodes[..=name], arguments), &nodes[name + 1..])
            }
            ([first, steps @ ..], _) if first.is_for => (self.comprehension(first), steps),
            ([first, steps @ ..], _) if first.kind == Kind::OpenParenthesis => (self.thing(first.inside()), steps),
            ([first, steps @ ..], _) if name > 0 && language::entry("literals", sketch.text(first)).is_none() => {
                (self.root(sketch.text(first)), steps)
            }
            ([_, steps @ ..], _) => (self.evaluate(&nodes[..1]), steps),
        };
        let mut is_splat = false;
        while let [first, rest @ ..] = steps {
            let is_dot = first.kind == Kind::Dot;
            let key = if is_dot { rest.get(..1).unwrap_or_default() } else { first.inside() };
            steps = rest.get(usize::from(is_dot)..).unwrap_or_default();
            thing = match key {
                [star] if star.kind == Kind::Operator(BinaryOperator::Multiply) => {
                    is_splat = true;
                    // A single object is taken as a list of one.
                    if matches!(thing.origin, Origin::Many(_)) || thing.is_sequence() { thing.element() } else { thing }
                }
                [name] if is_dot && name.kind == Kind::Name => self.step(&thing, sketch.text(name)),
                [text] if text.kind == Kind::OpenQuote && !matches!(thing.origin, Origin::Many(_)) => {
                    let field = sketch.word(text).and_then(|(name, _)| self.field(&thing, name));
                    field.map_or_else(|| thing.element(), |field| self.follow(&field))
                }
                _ => thing.element(),
            };
        }
        if is_splat { Thing::unknown().with(Origin::Splat(Rc::new(thing))) } else { thing }
    }

    fn step(&self, thing: &Thing, name: &str) -> Thing {
        match self.field(thing, name) {
            Some(field) => self.follow(&field),
            None if matches!(thing.origin, Origin::Many(_)) || matches!(thing.value.ty(), Type::Map(_)) => {
                thing.element()
            }
            None => Thing::unknown(),
        }
    }

    fn call(&self, nodes: &'s [Node], arguments: &'s Node) -> Thing {
        let first = || self.thing(arguments.inside());
        let like = match self.place.sketch().text(&nodes[0]) {
            "try" | "coalesce" | "nonsensitive" => first(),
            "one" | "element" | "lookup" => first().element(),
            "toset" | "tolist" | "tomap" | "values" | "merge" | "concat" | "distinct" | "reverse" | "slice" => {
                Thing::many(first().element())
            }
            "flatten" => {
                let mut element = first().element();
                while matches!(element.origin, Origin::Many(_) | Origin::Splat(_)) || element.is_sequence() {
                    element = element.element();
                }
                Thing::many(element)
            }
            _ => return self.evaluate(nodes),
        };
        self.evaluate(nodes).or(like)
    }

    fn comprehension(&self, group: &'s Node) -> Thing {
        let (sketch, nodes) = (self.place.sketch(), group.inside());
        let result = nodes.get(For::read(sketch, nodes).colon + 1..).unwrap_or_default();
        let result = result.rsplit(|node| node.kind == Kind::Arrow).next().unwrap_or_default();
        let end = result.iter().position(|node| node.kind == Kind::Ellipsis || sketch.is_name(node, "if"));
        let mut inner = self.clone();
        inner.bind_for(nodes);
        let element = inner.thing(&result[..end.unwrap_or(result.len())]);
        let groups = end.is_some_and(|end| result[end].kind == Kind::Ellipsis);
        self.evaluate(std::slice::from_ref(group)).or(Thing::many(if groups { Thing::many(element) } else { element }))
    }

    fn evaluate(&self, nodes: &[Node]) -> Thing {
        let (cx, text) = (self.project.cx, self.place.sketch().span_text(nodes));
        if cx.charge(text.len(), self.place.file.span(0, 0)).is_err() {
            return Thing::unknown();
        }
        let source = cx.sources.add("<editor>", format!("{text}\n").as_bytes().into());
        Thing::plain(eval::evaluate(cx, self, &parse_expression(&source).0, &mut Vec::new()))
    }
}

impl eval::Scope for Scope<'_> {
    fn phase(&self) -> Phase {
        Phase::Plan
    }

    fn resolve<'t>(&self, traversal: &'t Traversal, _: &mut Vec<Diagnostic>) -> (Value, &'t [Step]) {
        let (mut thing, mut steps) = (self.root(&traversal.root.name), &traversal.steps[..]);
        while let [Step { kind: StepKind::Attribute(name), .. }, rest @ ..] = steps {
            (thing, steps) = (self.step(&thing, name), rest);
        }
        (thing.value, steps)
    }
}
