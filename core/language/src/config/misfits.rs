//! Finds where a configuration uses types and members that one provider's schemas lack, from the text alone.
//!
//! Invariant: it reports nothing. What it finds either widens the schemas, or explains an error that comes later.

use std::rc::Rc;

use super::Module;
use crate::address::{Mode, ProviderSource, Resource};
use crate::provider::{Misfit, Provider, Usage};
use crate::schema::{Block, Trust};
use crate::source::Span;
use crate::syntax::{self, Access, Body, Expr, ExprKind, Shape, Step, StepKind, Traversal};
use crate::value::Type;

/// A misfit and its place.
#[derive(Clone)]
pub(super) struct Found {
    pub misfit: Misfit,
    pub span: Span,
}

/// Real configurations have a few dozen at most. Past this, the rest stay errors.
const MOST_MISFITS: usize = 1000;

/// With `has_values`, every constant argument is listed too, since only the provider knows which values it allows.
pub(super) fn find(
    modules: &[&Module],
    source: &ProviderSource,
    provider: &dyn Provider,
    has_values: bool,
) -> Vec<Found> {
    let mut finder = Finder { has_values, owner: None, path: Vec::new(), found: Vec::new() };
    for module in modules {
        for (name, block) in &module.providers {
            let schema = (module.provider_source(&name.local_name) == *source).then(|| provider.config_schema());
            if let Some(schema) = schema.filter(|schema| schema.trust != Trust::NoSchema) {
                finder.owner = None;
                finder.body(&block.body, Some(&schema.block));
            }
        }
        let mut is_used = false;
        for block in module.resources.values().filter(|block| block.source == *source) {
            let Resource { mode, type_name, .. } = &block.address;
            finder.owner = Some((*mode, type_name.clone()));
            match provider.schema(*mode, type_name) {
                Some(schema) => finder.body(&block.body, Some(&schema.block)),
                None => finder.note(None, Usage::Block, block.type_span),
            }
            is_used = true;
        }
        if is_used {
            each_expression(module, &mut |expr| finder.reads(expr, module, (source, provider)));
        }
    }
    finder.found
}

struct Finder {
    has_values: bool,
    owner: Option<(Mode, Rc<str>)>,
    /// Of the block that is being looked at.
    path: Vec<Rc<str>>,
    found: Vec<Found>,
}

impl Finder {
    /// `schema` is absent inside a block that is itself a misfit.
    fn body(&mut self, body: &Body, schema: Option<&Block>) {
        let arguments = body.attribute_names();
        let blocks = nested_blocks(body);
        for name in &arguments {
            let attribute = schema.and_then(|schema| schema.attribute(&name.name));
            let is_settable = attribute.is_some_and(|attribute| attribute.optional || attribute.required);
            // JSON writes a block as it does an argument.
            let is_json_block = body.is_json() && schema.is_some_and(|schema| schema.block(&name.name).is_some());
            if is_json_block || body.is_json() && &*name.name == "dynamic" || is_settable && !self.has_values {
                continue;
            }
            let shape = Shape { attributes: &[&name.name], ..Shape::default() };
            let Some(argument) = body.partial_content(shape, &mut Vec::new()).0.attributes.pop() else { continue };
            match &argument.value.kind {
                _ if !is_settable => self.note(Some(&name.name), Usage::Argument, argument.span),
                ExprKind::Literal(value) => {
                    let Some(text) = value.as_shared_str() else { continue };
                    self.note(Some(&name.name), Usage::Value(text.clone()), argument.value.span);
                }
                _ => {}
            }
        }
        for (name, header, content) in &blocks {
            let inner = schema.and_then(|schema| schema.block(name)).map(|nested| &nested.block);
            if inner.is_none() && schema.is_some_and(|schema| may_be_written_as_blocks(schema, name)) {
                continue;
            }
            if inner.is_none() {
                self.note(Some(name), Usage::Block, *header);
            }
            self.path.push(name.clone());
            content.iter().for_each(|content| self.body(content, inner));
            self.path.pop();
        }

        let Some(schema) = schema.filter(|_| !body.is_damaged()) else { return };
        let attributes = schema.attributes.iter().filter(|attribute| attribute.required).map(|found| &found.name);
        let required_blocks = schema.blocks.iter().filter(|nested| nested.min_items > 0).map(|found| &found.name);
        for name in attributes.chain(required_blocks) {
            if arguments.iter().all(|argument| argument.name != *name) && blocks.iter().all(|block| block.0 != *name) {
                self.note(Some(name), Usage::Omitted, body.missing_item_span());
            }
        }
    }

    /// Looks at each reference to one of the provider's resources, such as `aws_eip.a[count.index].vpc`.
    fn reads(&mut self, expr: &Expr, module: &Module, of: (&ProviderSource, &dyn Provider)) {
        match &expr.kind {
            ExprKind::Reference(traversal) => self.read(traversal, &[], module, of),
            ExprKind::Access(start, accesses) => {
                match &start.kind {
                    ExprKind::Reference(traversal) => self.read(traversal, accesses, module, of),
                    _ => self.reads(start, module, of),
                }
                Access::keys(accesses).into_iter().for_each(|key| self.reads(key, module, of));
            }
            _ => expr.parts().into_iter().for_each(|part| self.reads(part, module, of)),
        }
    }

    fn read(&mut self, start: &Traversal, rest: &[Access], module: &Module, of: (&ProviderSource, &dyn Provider)) {
        let mode = match &*start.root.name {
            "var" | "local" | "module" | "each" | "count" => return,
            "data" => Mode::Data,
            "ephemeral" => Mode::Ephemeral,
            _ => Mode::Managed,
        };
        let mut names: Vec<(&Rc<str>, Span)> = start.steps.iter().filter_map(named).collect();
        names_after(rest, &mut names);
        if mode == Mode::Managed {
            names.insert(0, (&start.root.name, start.root.span));
        }
        let [(type_name, _), (name, _), members @ ..] = &names[..] else { return };
        let address = Resource { mode, type_name: (*type_name).clone(), name: (*name).clone() };
        let is_ours = module.resources.get(&address).is_some_and(|block| block.source == *of.0);
        let Some(schema) = is_ours.then(|| of.1.schema(mode, type_name)).flatten() else { return };

        self.owner = Some((mode, address.type_name));
        let mut block = &schema.block;
        for (member, span) in members {
            let Some(nested) = block.block(member) else {
                if block.attribute(member).is_none() {
                    self.note(Some(member), Usage::Read, *span);
                }
                break;
            };
            self.path.push((*member).clone());
            block = &nested.block;
        }
        self.path.clear();
    }

    fn note(&mut self, name: Option<&Rc<str>>, usage: Usage, span: Span) {
        if self.has_values || self.found.len() < MOST_MISFITS {
            let path = self.path.iter().chain(name).cloned().collect();
            self.found.push(Found { misfit: Misfit { owner: self.owner.clone(), path, usage }, span });
        }
    }
}

/// The name, the header and the body of each block in `body`. Those of a `dynamic` block are of what it generates.
fn nested_blocks(body: &Body) -> Vec<(Rc<str>, Span, Option<Body>)> {
    let blocks_in = |body: &Body, blocks: &[(&str, &[&str])]| -> Vec<syntax::Block> {
        body.partial_content(Shape { blocks, ..Shape::default() }, &mut Vec::new()).0.blocks
    };
    let mut kinds = body.block_kinds();
    kinds.truncate(MOST_MISFITS);
    if kinds.is_empty() {
        return Vec::new();
    }
    let labels = |kind: &str| if kind == "dynamic" { ["type"].as_slice() } else { &[] };
    let shape: Vec<_> = kinds.iter().map(|(kind, _)| (&*kind.name, labels(&kind.name))).collect();
    let described = |block: syntax::Block| match block.labels.first() {
        Some(label) => {
            let content = blocks_in(&block.body, &[("content", &[])]).pop();
            (label.name.clone(), block.header, content.map(|content| content.body))
        }
        None => (block.kind.name, block.header, Some(block.body)),
    };
    blocks_in(body, &shape).into_iter().map(described).collect()
}

/// The legacy SDK lets a list or a set of objects be written as blocks.
fn may_be_written_as_blocks(schema: &Block, name: &str) -> bool {
    schema.attribute(name).is_some_and(|attribute| match &attribute.ty {
        Type::List(element) | Type::Set(element) => attribute.nested.is_none() && matches!(**element, Type::Object(_)),
        _ => false,
    })
}

fn named(step: &Step) -> Option<(&Rc<str>, Span)> {
    match &step.kind {
        StepKind::Attribute(name) => Some((name, step.span)),
        StepKind::Index(_) => None,
    }
}

fn names_after<'e>(accesses: &'e [Access], names: &mut Vec<(&'e Rc<str>, Span)>) {
    for access in accesses {
        match access {
            Access::Step(step) => names.extend(named(step)),
            Access::Splat(each, _) => names_after(each, names),
            Access::Index(..) => {}
        }
    }
}

/// The expressions that commonly read resources' attributes.
fn each_expression(module: &Module, visit: &mut dyn FnMut(&Expr)) {
    module.locals.values().for_each(|local| visit(&local.attribute.value));
    module.outputs.values().for_each(|output| visit(&output.value));
    module.calls.values().flat_map(|call| &call.arguments).for_each(|argument| visit(&argument.value));
    let resources = || module.resources.values();
    resources().filter_map(|block| block.repetition.expression()).for_each(|expr| visit(expr));
    for body in resources().map(|block| &block.body).chain(module.providers.values().map(|block| &block.body)) {
        body.each_expression(&mut |argument, _| visit(&argument.value));
    }
}
