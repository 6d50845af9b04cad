//! An expression as a plan's JSON describes it: its value if that is constant, and what it refers to.

use planpad_language::address::{InstanceKey, Reference, Subject};
use planpad_language::diagnostic::has_errors;
use planpad_language::dialect::Switch;
use planpad_language::eval::{self, Context, Name};
use planpad_language::order::Order;
use planpad_language::schema::{Block, Nesting};
use planpad_language::state::fields::Fields;
use planpad_language::syntax::{
    self, Attribute, BinaryOperator, Body, Content, Expr, ExprKind, Shape, StepKind, TemplatePart, Traversal,
};
use planpad_language::value::json::{write_array, write_object, write_string, write_value};
use planpad_language::value::{Type, Value, convert, quote};

/// Describes expressions, using the context to evaluate those that are constant.
#[derive(Clone, Copy)]
pub struct Expressions<'a>(pub &'a Context);

/// What a body has under one name.
enum Member<'c> {
    Argument(&'c Expr),
    Blocks(&'c [&'c syntax::Block]),
}

impl Expressions<'_> {
    /// Appends the JSON object that describes `expr`.
    pub fn write(self, expr: &Expr, out: &mut String) {
        self.describe(self.constant(expr), &|visit| eval::each_name(expr, visit), out);
    }

    /// Adds the field `expressions`, unless it would be empty.
    pub fn add_arguments(self, arguments: &[Attribute], fields: &mut Fields) {
        if !arguments.is_empty() {
            self.write_members(arguments, &[], None, fields.key("expressions"));
        }
    }

    /// Likewise. `dynamic` blocks are left out. With no schema, each kind of block counts as a list.
    pub fn add_body(self, body: &Body, schema: Option<&Block>, fields: &mut Fields) {
        let content = content_of(body, schema);
        if !content.attributes.is_empty() || !content.blocks.is_empty() {
            self.write_members(&content.attributes, &content.blocks, schema, fields.key("expressions"));
        }
    }

    fn write_members(
        self,
        arguments: &[Attribute],
        blocks: &[syntax::Block],
        schema: Option<&Block>,
        out: &mut String,
    ) {
        let mut blocks: Vec<_> = blocks.iter().collect();
        blocks.order_by_key(|block| &block.kind.name);
        let kinds =
            blocks.chunk_by(|a, b| a.kind.name == b.kind.name).map(|run| (&*run[0].kind.name, Member::Blocks(run)));
        let arguments = arguments.iter().map(|argument| (&*argument.name.name, Member::Argument(&argument.value)));
        write_object(by_name(arguments.chain(kinds)), out, |member, out| match member {
            Member::Argument(expr) => self.write(expr, out),
            Member::Blocks(blocks) => self.write_blocks(blocks, schema, out),
        });
    }

    /// They are of one kind, and `schema` is that of the body around them.
    fn write_blocks(self, blocks: &[&syntax::Block], schema: Option<&Block>, out: &mut String) {
        let kind = &blocks[0].kind.name;
        let nested = schema.and_then(|schema| schema.block(kind));
        let write_block = |block: &syntax::Block, out: &mut String| {
            let schema = nested.map(|nested| &nested.block);
            let content = content_of(&block.body, schema);
            self.write_members(&content.attributes, &content.blocks, schema, out);
        };
        match (schema.and_then(|schema| schema.attribute(kind)), nested.map(|nested| nested.nesting)) {
            // The legacy SDK lets a list or set of objects be written as blocks, which together count as one expression.
            (Some(attribute), _) => self.describe(
                self.constant_blocks(blocks, &attribute.ty),
                &|visit| blocks.iter().for_each(|block| eval::each_name_in_body(&block.body, visit)),
                out,
            ),
            (_, Some(Nesting::Single | Nesting::Group)) => write_block(blocks[0], out),
            (_, Some(Nesting::Map)) => {
                let labelled = blocks.iter().filter_map(|&block| Some((&*block.labels.first()?.name, block)));
                write_object(by_name(labelled), out, write_block);
            }
            _ => write_array(blocks.iter().copied(), out, write_block),
        }
    }

    /// The values that it refers to come before the providers' functions.
    fn describe(self, constant: Option<Value>, each_name: &dyn Fn(Visitor), out: &mut String) {
        out.push('{');
        if let Some(value) = &constant {
            out.push_str("\"constant_value\":");
            write_value(value, out);
        }
        let mut separator = if constant.is_some() { ",\"references\":[" } else { "\"references\":[" };
        let mut add = |text: &str| {
            out.push_str(std::mem::replace(&mut separator, ","));
            write_string(text, out);
        };
        let (mut prefixes, mut functions) = (Prefixes::default(), Vec::new());
        each_name(&mut |name| match name {
            Name::Reference(traversal) => {
                prefixes.read(traversal);
                prefixes.iter().for_each(&mut add);
            }
            Name::Function(name) => functions.extend(name.name.starts_with("provider::").then(|| name.name.clone())),
        });
        if self.0.dialect.has(Switch::DetailedConfigurationJson) {
            functions.iter().for_each(|name| add(name));
        }
        out.push_str(if separator == "," { "]}" } else { "}" });
    }

    fn constant_blocks(self, blocks: &[&syntax::Block], ty: &Type) -> Option<Value> {
        let Some(Type::Object(object)) = ty.element() else { return None };
        let constant_block = |block: &&syntax::Block| {
            let content = content_of(&block.body, None);
            let members = object.iter().map(|(name, ty)| {
                let inner: Vec<_> = content.blocks_of(name).collect();
                match content.attribute(name) {
                    Some(argument) => self.constant(&argument.value),
                    None if inner.is_empty() => Some(Value::null(ty.clone())),
                    None => self.constant_blocks(&inner, ty),
                }
            });
            Some(Value::object_of(object.names.clone(), members.collect::<Option<_>>()?))
        };
        convert(&Value::tuple(blocks.iter().map(constant_block).collect::<Option<_>>()?), ty).ok()
    }

    fn constant(self, expr: &Expr) -> Option<Value> {
        if let ExprKind::Literal(value) = &expr.kind {
            return Some(value.clone());
        } else if needs_scope(expr) {
            return None;
        }
        let mut diagnostics = Vec::new();
        let value = eval::constant(self.0, expr, &mut diagnostics);
        (!has_errors(&diagnostics) && value.is_wholly_known()).then_some(value)
    }
}

/// What each entry of a `depends_on` names.
pub fn subjects(traversals: &[Traversal]) -> Vec<String> {
    let whole = |traversal| {
        let mut prefixes = Prefixes::default();
        prefixes.read(traversal);
        prefixes.iter().next().map(str::to_owned)
    };
    traversals.iter().filter_map(whole).collect()
}

/// Whether it is sure to come to a reference or a call, which spares evaluating it only to get an error.
fn needs_scope(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Reference(_) | ExprKind::Call(_) => true,
        ExprKind::Parentheses(inner)
        | ExprKind::Interpolation(inner)
        | ExprKind::Unary(_, inner)
        | ExprKind::Access(inner, _) => needs_scope(inner),
        ExprKind::Binary(first, rest) => {
            let mut operands = rest.iter().map(|(_, operand)| operand).chain([&**first]);
            // One side of `&&` or `||` can decide it alone.
            let is_logical =
                rest.iter().any(|(operator, _)| matches!(operator, BinaryOperator::And | BinaryOperator::Or));
            if is_logical { operands.all(needs_scope) } else { operands.any(needs_scope) }
        }
        ExprKind::Conditional(choice) => needs_scope(&choice.condition),
        ExprKind::For(each) => needs_scope(&each.collection),
        ExprKind::Tuple(items) => items.iter().any(needs_scope),
        ExprKind::Object(items) => items.iter().any(|item| needs_scope(&item.value)),
        ExprKind::Template(parts) => {
            parts.iter().any(|part| matches!(part, TemplatePart::Value(inner) if needs_scope(inner)))
        }
        ExprKind::Literal(_) | ExprKind::JsonString(_) | ExprKind::Broken => false,
    }
}

type Visitor<'v> = &'v mut dyn FnMut(Name);

/// The text of one reference, and where each of its prefixes ends.
#[derive(Default)]
struct Prefixes {
    text: String,
    ends: Vec<usize>,
}

impl Prefixes {
    /// Their text grows with the square of the number of steps.
    const MOST_STEPS: usize = 64;

    /// A reference that is not valid has none.
    fn read(&mut self, traversal: &Traversal) {
        let Prefixes { text, ends } = self;
        text.clear();
        ends.clear();
        let Ok(reference) = Reference::parse(traversal) else { return };
        let named = &traversal.steps[..traversal.steps.len() - reference.rest.len()];
        if &*traversal.root.name != "resource" {
            text.push_str(&traversal.root.name);
        }
        named.iter().for_each(|step| write_step(&step.kind, text));
        // The output of a module instance leads back to that instance only, and not to its call.
        let is_keyed_module =
            matches!(reference.subject, Subject::Module(_)) && reference.split_key().0 != InstanceKey::None;
        ends.extend((!is_keyed_module || reference.output().is_none()).then_some(text.len()));
        for step in reference.rest.iter().take(Prefixes::MOST_STEPS) {
            write_step(&step.kind, text);
            ends.push(text.len());
        }
    }

    /// The whole reference, and then each shorter one down to the name of a declaration.
    fn iter(&self) -> impl Iterator<Item = &str> {
        self.ends.iter().rev().map(|&end| &self.text[..end])
    }
}

fn write_step(step: &StepKind, out: &mut String) {
    match step {
        StepKind::Attribute(name) => out.extend([if out.is_empty() { "" } else { "." }, name]),
        StepKind::Index(key) => match (key.as_str(), key.as_number()) {
            (Some(text), _) => out.extend(["[", &quote(text), "]"]),
            (_, Some(number)) => out.extend(["[", &number.hash_text(), "]"]),
            _ => out.push_str("[...]"),
        },
    }
}

fn content_of(body: &Body, schema: Option<&Block>) -> Content {
    if let Some(arguments) = body.only_arguments() {
        let declared =
            arguments.filter(|argument| schema.is_none_or(|schema| schema.attribute(&argument.name.name).is_some()));
        return Content { attributes: declared.cloned().collect(), blocks: Vec::new() };
    }
    let (names, kinds) = (body.attribute_names(), body.block_kinds());
    let mut attributes: Vec<&str> = names.iter().map(|name| &*name.name).collect();
    let mut blocks: Vec<(&str, &[&str])> = Vec::new();
    if let Some(schema) = schema {
        attributes.retain(|name| schema.attribute(name).is_some());
        let labels = |nesting| if nesting == Nesting::Map { &["key"][..] } else { &[] };
        blocks.extend(schema.blocks.iter().map(|nested| (&*nested.name, labels(nested.nesting))));
    }
    let is_other = |kind: &&str| *kind != "dynamic" && schema.is_none_or(|schema| schema.attribute(kind).is_some());
    blocks.extend(kinds.iter().map(|(kind, _)| &*kind.name).filter(is_other).map(|kind| (kind, &[][..])));
    body.partial_content(Shape { attributes: &attributes, required: &[], blocks: &blocks }, &mut Vec::new()).0
}

/// Sorted. Of two with one name, the later stays.
fn by_name<'n, T>(entries: impl Iterator<Item = (&'n str, T)>) -> Vec<(&'n str, T)> {
    let mut entries: Vec<_> = entries.collect();
    entries.reverse();
    entries.order_by_key(|(name, _)| *name);
    entries.dedup_by_key(|(name, _)| *name);
    entries
}
