//! An expression as a plan's JSON describes it: its value if that is constant, and what it refers to.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::address::{InstanceKey, Reference, Subject};
use crate::diagnostic::has_errors;
use crate::eval::{self, Context, Name};
use crate::schema::{Block, Nesting};
use crate::state::fields::Fields;
use crate::syntax::{self, Attribute, Body, Content, Expr, ExprKind, Shape, StepKind, Traversal};
use crate::value::json::{write_array, write_object, write_value};
use crate::value::{Type, Value, convert, quote};

/// Each method gives the text of a JSON object.
#[derive(Clone, Copy)]
pub struct Expressions<'a>(pub &'a Context);

type Described = BTreeMap<Rc<str>, String>;

impl Expressions<'_> {
    pub fn one(self, expr: &Expr) -> String {
        let mut references = References::default();
        eval::each_name(expr, &mut |name| references.add(name));
        references.beside(self.constant(expr))
    }

    pub fn of_arguments(self, arguments: &[Attribute]) -> String {
        joined(self.described(arguments))
    }

    /// `dynamic` blocks are left out. With no schema, each kind of block counts as a list.
    pub fn of_body(self, body: &Body, schema: Option<&Block>) -> String {
        let content = content_of(body, schema);
        let mut described = self.described(&content.attributes);
        let mut by_kind: BTreeMap<&Rc<str>, Vec<&syntax::Block>> = BTreeMap::new();
        content.blocks.iter().for_each(|block| by_kind.entry(&block.kind.name).or_default().push(block));
        for (kind, blocks) in by_kind {
            let nested = schema.and_then(|schema| schema.block(kind));
            let of_block = |block: &syntax::Block| self.of_body(&block.body, nested.map(|nested| &nested.block));
            let mut text = String::new();
            match (schema.and_then(|schema| schema.attribute(kind)), nested.map(|nested| nested.nesting)) {
                (Some(attribute), _) => text = self.attribute_as_blocks(&blocks, &attribute.ty),
                (_, Some(Nesting::Single | Nesting::Group)) => text = of_block(blocks[0]),
                (_, Some(Nesting::Map)) => {
                    let labelled =
                        blocks.iter().filter_map(|own| Some((own.labels.first()?.name.clone(), of_block(own))));
                    text = joined(labelled.collect());
                }
                _ => write_array(blocks, &mut text, |block, out| out.push_str(&of_block(block))),
            }
            described.insert(kind.clone(), text);
        }
        joined(described)
    }

    fn described(self, arguments: &[Attribute]) -> Described {
        arguments.iter().map(|argument| (argument.name.name.clone(), self.one(&argument.value))).collect()
    }

    /// The legacy SDK lets a list or set of objects be written as blocks, which together count as one expression.
    fn attribute_as_blocks(self, blocks: &[&syntax::Block], ty: &Type) -> String {
        let mut references = References::default();
        blocks.iter().for_each(|block| eval::each_name_in_body(&block.body, &mut |name| references.add(name)));
        references.beside(self.constant_blocks(blocks, ty))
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
        if matches!(expr.kind, ExprKind::Reference(_) | ExprKind::Call(_)) {
            return None;
        }
        let mut diagnostics = Vec::new();
        let value = eval::constant(self.0, expr, &mut diagnostics);
        (!has_errors(&diagnostics) && value.is_wholly_known()).then_some(value)
    }
}

/// What each entry of a `depends_on` names.
pub fn subjects(traversals: &[Traversal]) -> Vec<String> {
    traversals.iter().filter_map(|traversal| prefixes(traversal).into_iter().next()).collect()
}

#[derive(Default)]
struct References {
    values: Vec<String>,
    functions: Vec<String>,
}

impl References {
    fn add(&mut self, name: Name) {
        match name {
            Name::Reference(traversal) => self.values.extend(prefixes(traversal)),
            Name::Function(name) => {
                self.functions.extend(name.name.starts_with("provider::").then(|| name.name.to_string()));
            }
        }
    }

    fn beside(mut self, constant: Option<Value>) -> String {
        let mut out = String::new();
        let mut fields = Fields::open(&mut out);
        if let Some(value) = constant {
            write_value(&value, fields.key("constant_value"));
        }
        self.values.append(&mut self.functions);
        fields.texts_if_any("references", &self.values);
        fields.close();
        out
    }
}

/// The whole reference, and then each shorter one down to the name of a declaration.
fn prefixes(traversal: &Traversal) -> Vec<String> {
    /// The text grows with the square of the number of steps.
    const MOST_STEPS: usize = 64;
    let Ok(reference) = Reference::parse(traversal) else { return Vec::new() };
    let mut text = match &reference.subject {
        Subject::Resource(resource) => resource.to_string(),
        Subject::Own => "self".to_owned(),
        _ => traversal.root.name.to_string() + &step_text(&traversal.steps[0].kind),
    };
    let mut found = vec![text.clone()];
    for step in reference.rest.iter().take(MOST_STEPS) {
        text += &step_text(&step.kind);
        found.push(text.clone());
    }
    found.reverse();
    // The output of a module instance leads back to that instance only, and not to its call.
    let is_keyed_module =
        matches!(reference.subject, Subject::Module(_)) && reference.split_key().0 != InstanceKey::None;
    if is_keyed_module && reference.output().is_some() {
        found.pop();
    }
    found
}

fn step_text(step: &StepKind) -> String {
    match step {
        StepKind::Attribute(name) => format!(".{name}"),
        StepKind::Index(key) => match (key.as_str(), key.as_number()) {
            (Some(text), _) => format!("[{}]", quote(text)),
            (_, Some(number)) => format!("[{}]", number.hash_text()),
            _ => "[...]".to_owned(),
        },
    }
}

fn content_of(body: &Body, schema: Option<&Block>) -> Content {
    let (names, kinds) = (body.attribute_names(), body.block_kinds());
    let mut attributes: Vec<&str> = names.iter().map(|name| &*name.name).collect();
    let mut blocks: Vec<(&str, &[&str])> = Vec::new();
    if let Some(schema) = schema {
        attributes.retain(|name| schema.attribute(name).is_some());
        let labels = |nesting| if nesting == Nesting::Map { &["key"][..] } else { &[] };
        blocks.extend(schema.blocks.iter().map(|own| (&*own.name, labels(own.nesting))));
    }
    let is_other = |kind: &&str| *kind != "dynamic" && schema.is_none_or(|schema| schema.attribute(kind).is_some());
    blocks.extend(kinds.iter().map(|(kind, _)| &*kind.name).filter(is_other).map(|kind| (kind, &[][..])));
    body.partial_content(Shape { attributes: &attributes, required: &[], blocks: &blocks }, &mut Vec::new()).0
}

fn joined(described: Described) -> String {
    let mut out = String::new();
    write_object(described, &mut out, |text, out| out.push_str(&text));
    out
}
