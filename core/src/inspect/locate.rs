//! Finds what is written at a place: the declaration, the argument, and each expression around it.
//!
//! Invariant: this reads syntax alone, so it works in a file that is broken elsewhere, or not loaded at all.

use std::rc::Rc;

use planpad_language::eval::Target;
use planpad_language::source::{FileKind, Source, Span};
use planpad_language::syntax::{
    self, Access, Attribute, Block, Body, Expr, ExprKind, For, ObjectItem, TemplatePart, Traversal,
};

/// Something that has a value.
pub struct Focus {
    /// The text that stands for it.
    pub span: Span,
    pub target: Target,
    /// A traversal goes on after it.
    pub is_step: bool,
}

/// How a file's text is to be parsed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Configuration,
    Variables,
    /// Any other file may be one.
    Template,
}

/// What the text has at one place.
pub struct Written {
    pub kind: Reading,
    /// The block at the top of the file.
    pub block: Option<Block>,
    /// In JSON, only one that stands directly in a `variable` or `locals` block, or in a variables file.
    pub argument: Option<Attribute>,
    /// Innermost first.
    pub foci: Vec<Focus>,
}

/// The first names of references that are no values by themselves, and how many steps they take to become one.
const PREFIXES: [(&str, usize); 4] = [("self", 0), ("data", 2), ("ephemeral", 2), ("resource", 2)];

impl Focus {
    /// A focus that no traversal goes on from.
    pub fn new(span: Span, target: Target) -> Focus {
        Focus { span, target, is_step: false }
    }
}

impl Reading {
    /// Decides by the file's ending.
    pub fn of(path: &str) -> Reading {
        match FileKind::of(path) {
            Some(FileKind::Configuration) => Reading::Configuration,
            Some(FileKind::Variables) => Reading::Variables,
            _ => Reading::Template,
        }
    }
}

/// Parses `source` again, and collects the block, the argument and the expressions that hold `at`.
pub fn written_at(source: &Source, kind: Reading, at: Span) -> Written {
    let mut finder = Finder { at, foci: Vec::new(), bound: Vec::new(), is_constant: kind == Reading::Variables };
    let mut written = Written { kind, block: None, argument: None, foci: Vec::new() };
    if kind == Reading::Template {
        // A template's names are all given to it, so each is a value by itself.
        let template = syntax::parse_template(source).0;
        planpad_language::eval::each_name(&template, &mut |name| {
            if let planpad_language::eval::Name::Reference(traversal) = name {
                finder.bound.push(traversal.root.name.clone());
            }
        });
        finder.expression(&template);
    } else {
        let body = syntax::parse_file(source).0;
        let blocks = planpad_language::config::declarations(&body);
        written.block = blocks.into_iter().find(|block| kind == Reading::Configuration && holds(block, at));
        let block_kind = written.block.as_ref().map_or("", |block| &block.kind.name);
        let is_flat = matches!(block_kind, "variable" | "locals");
        let inside = written.block.as_ref().filter(|_| is_flat).map_or(&body, |block| &block.body);
        written.argument = finder.body(inside, block_kind == "variable");
        written.argument.take_if(|_| body.is_json() && kind == Reading::Configuration && !is_flat);
    }
    written.foci = finder.foci;
    written.foci.reverse();
    written.foci.dedup_by_key(|focus| focus.span);
    written
}

/// In JSON, a block's name stands before its span.
fn holds(block: &Block, at: Span) -> bool {
    block.span.contains(at) || block.labels.last().is_some_and(|name| name.span.contains(at))
}

struct Finder {
    at: Span,
    /// Outermost first.
    foci: Vec<Focus>,
    /// The names that loops bring in.
    bound: Vec<Rc<str>>,
    /// A string in JSON is only text.
    is_constant: bool,
}

impl Finder {
    fn body(&mut self, body: &Body, is_variable: bool) -> Option<Attribute> {
        let mut found = None;
        body.each_expression(&mut |attribute, blocks| {
            let dynamic = blocks.iter().filter(|block| &*block.kind.name == "dynamic");
            let is_iterator = &*attribute.name.name == "iterator" && attribute.span.contains(self.at);
            let named = dynamic.clone().rev().find(|block| is_iterator || block.header.contains(self.at));
            if let Some(block) = named {
                self.foci = vec![Focus::new(block.header, Target::Binding(block.header))];
            } else if attribute.span.contains(self.at) {
                self.bound.extend(dynamic.filter_map(|block| planpad_language::eval::iterator_of(block)));
                self.is_constant |= is_variable && &*attribute.name.name == "default";
                self.named(attribute.name.span, &attribute.value);
                found = Some(attribute.clone());
            }
        });
        found
    }

    /// A name stands for the value that it is given.
    fn named(&mut self, name: Span, value: &Expr) {
        if value.span.contains(self.at) {
            return self.expression(value);
        }
        self.add(name, Target::Argument(value.span), false);
    }

    fn expression(&mut self, expr: &Expr) {
        if !expr.span.contains(self.at) || matches!(expr.kind, ExprKind::Broken) {
            return;
        }
        self.add(expr.span, Target::Expression(expr.span), false);
        match &expr.kind {
            ExprKind::Literal(_) | ExprKind::Broken => {}
            ExprKind::Reference(traversal) => self.reference(traversal, expr.span),
            ExprKind::Access(source, steps) => self.access(source, steps, expr.span),
            ExprKind::Parentheses(inner) | ExprKind::Interpolation(inner) | ExprKind::Unary(_, inner) => {
                self.expression(inner)
            }
            ExprKind::Binary(first, rest) => {
                // An operator stands for the chain as far as its right operand.
                let length = rest.iter().take_while(|(_, operand)| operand.span.end < self.at.end).count() + 1;
                if let Some(kept) = rest.get(..length).filter(|_| length < rest.len()) {
                    let span = first.span.to(kept[length - 1].1.span);
                    self.part(expr.span, span, ExprKind::Binary(first.clone(), kept.to_vec()), false);
                }
                self.expression(first);
                rest.iter().for_each(|(_, operand)| self.expression(operand));
            }
            ExprKind::Conditional(choice) => [&choice.condition, &choice.if_true, &choice.if_false]
                .into_iter()
                .for_each(|part| self.expression(part)),
            ExprKind::Call(call) => call.arguments.iter().for_each(|argument| self.expression(argument)),
            ExprKind::Tuple(items) => items.iter().for_each(|item| self.expression(item)),
            ExprKind::Object(items) => items.iter().for_each(|item| self.item(item)),
            ExprKind::For(each) => self.for_each(each),
            ExprKind::Template(parts) => parts.iter().for_each(|part| self.template_part(part, expr.span)),
            // After an escape such as `\u00e9`, the parts of a JSON string all have the place of the whole.
            ExprKind::JsonString(string) => match &string.template {
                Ok(template) if !self.is_constant && template.span != expr.span && !is_text(template) => {
                    self.expression(template)
                }
                _ => {}
            },
        }
    }

    fn item(&mut self, ObjectItem { key, value }: &ObjectItem) {
        match &key.kind {
            ExprKind::JsonString(string) if string.template.as_ref().is_ok_and(is_text) => {}
            _ if is_text(key) => {}
            _ => return [key, value].into_iter().for_each(|part| self.expression(part)),
        }
        if key.span.to(value.span).contains(self.at) {
            self.named(key.span, value);
        }
    }

    fn template_part(&mut self, part: &TemplatePart, whole: Span) {
        match part {
            TemplatePart::Value(value) => self.expression(value),
            TemplatePart::For(each, span) if span.contains(self.at) => {
                self.part(whole, *span, ExprKind::Template(vec![part.clone()]), false);
                self.for_each(each);
            }
            _ => {}
        }
    }

    fn for_each(&mut self, each: &For) {
        self.expression(&each.collection);
        for name in each.key_name.iter().chain([&each.value_name]) {
            self.bound.push(name.name.clone());
            if name.span.contains(self.at) {
                self.add(name.span, Target::Binding(name.span), false);
            }
        }
        each.key.iter().chain([&each.value]).chain(&each.condition).for_each(|part| self.expression(part));
    }

    /// A step stands for the reference as far as itself. `var` and the like stand for the whole.
    fn reference(&mut self, traversal: &Traversal, whole: Span) {
        let Traversal { root, steps } = traversal;
        let length = steps.iter().take_while(|step| step.span.start < self.at.end).count();
        if (self.shortest(traversal)..steps.len()).contains(&length) {
            let kept = Traversal { root: root.clone(), steps: steps[..length].to_vec() };
            self.part(whole, kept.span(), ExprKind::Reference(kept), true);
        }
    }

    fn shortest(&self, traversal: &Traversal) -> usize {
        let root = &traversal.root.name;
        let prefix = PREFIXES.iter().find(|(name, _)| **name == **root);
        if self.bound.contains(root) { 0 } else { prefix.map_or(1, |(_, steps)| *steps) }
    }

    fn access(&mut self, source: &Expr, steps: &[Access], whole: Span) {
        if !source.span.contains(self.at) {
            let mut span = source.span;
            let kept = self.steps_so_far(steps, &mut span);
            if span != whole {
                self.part(whole, span, ExprKind::Access(Box::new(source.clone()), kept), true);
            }
            return Access::keys(steps).into_iter().for_each(|key| self.expression(key));
        }
        if let ExprKind::Reference(traversal) = &source.kind
            && traversal.steps.iter().take_while(|step| step.span.start < self.at.end).count()
                < self.shortest(traversal)
        {
            return;
        }
        let outer = self.foci.len();
        self.expression(source);
        self.foci.iter_mut().skip(outer).take(1).for_each(|focus| focus.is_step = true);
    }

    /// Those that start before the place ends. `span` grows to cover them.
    fn steps_so_far(&self, steps: &[Access], span: &mut Span) -> Vec<Access> {
        let mut kept = Vec::new();
        for step in steps {
            let step_span = step.span();
            if step_span.start >= self.at.end {
                break;
            }
            *span = span.to(step_span);
            kept.push(match step {
                Access::Splat(each, marker) => Access::Splat(self.steps_so_far(each, span), *marker),
                _ => step.clone(),
            });
        }
        kept
    }

    fn part(&mut self, whole: Span, span: Span, kind: ExprKind, is_step: bool) {
        self.add(span, Target::Part(whole, Rc::new(Expr { kind, span })), is_step);
    }

    fn add(&mut self, span: Span, target: Target, is_step: bool) {
        self.foci.push(Focus { span, target, is_step });
    }
}

fn is_text(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Literal(_))
}
