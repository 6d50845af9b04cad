//! Gives a body its value under a provider's schema, `dynamic` blocks included.
//!
//! A body is matched against its schema once, and then evaluated for each instance.

mod layout;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use layout::iterator_of;
use layout::{Blocks, Dynamic, Field, Item};

use super::{Context, Evaluator, Name, Scope, each_name};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::cost;
use crate::schema::Nesting;
use crate::source::Span;
use crate::syntax::{Attribute, Expr, ExprKind};
use crate::value::{Marks, PathStep, Type, Value, convert};

/// A body matched against a schema.
pub struct Decoder {
    names: Rc<[Rc<str>]>,
    /// One for each name.
    fields: Vec<Field>,
    /// Reported on evaluation, because the content of a `dynamic` block with no elements is never checked.
    errors: Vec<Diagnostic>,
    missing_item_span: Span,
}

/// The value of one nested block, written or generated.
struct Nested {
    label: Option<Rc<str>>,
    value: Value,
    header: Span,
}

impl Decoder {
    /// The body as an object of its schema's type. Errors go to `diagnostics`.
    pub fn evaluate(&self, cx: &Context, scope: &dyn Scope, diagnostics: &mut Vec<Diagnostic>) -> Value {
        Evaluator::new(cx, Some(scope), diagnostics).body(self, &Marks::default())
    }

    /// The names that it takes from its scope, at any depth.
    pub fn each_name<'d>(&'d self, visit: &mut dyn FnMut(Name<'d>)) {
        for field in &self.fields {
            match field {
                Field::Absent(_) => {}
                Field::Attribute(attribute, ..) => each_name(&attribute.value, visit),
                Field::Blocks(blocks) => blocks.items.iter().for_each(|item| item.each_name(visit)),
            }
        }
    }

    /// The expression that holds `span`. For the header of a `dynamic` block, its `for_each`.
    pub fn expression_at(&self, span: Span) -> Option<Rc<Expr>> {
        self.fields.iter().find_map(|field| match field {
            Field::Absent(_) => None,
            Field::Attribute(attribute, ..) => attribute.value.span.contains(span).then(|| attribute.value.clone()),
            Field::Blocks(blocks) => blocks.items.iter().find_map(|item| item.expression_at(span)),
        })
    }

    /// The place that OpenTofu gives for a provider's problem at `path`: the value of the last attribute on the
    /// path if that is written, or else the opening of the body that it would be in.
    pub fn place_of(&self, path: &[PathStep]) -> Span {
        let (last, key) = match path {
            [.., PathStep::Attribute(name)] => (name, None),
            [.., PathStep::Attribute(name), key] => (name, Some(key)),
            _ => return self.missing_item_span,
        };
        let body = self.enclosing(path).0;
        let Some(Field::Attribute(attribute, ..)) = body.field(last) else { return body.missing_item_span };
        key.and_then(|key| part_of(&attribute.value, key)).unwrap_or(&attribute.value).span
    }

    /// The argument that `path` leads to or into.
    pub fn argument(&self, path: &[PathStep]) -> Option<&Attribute> {
        match self.enclosing(path) {
            (body, [PathStep::Attribute(name), ..]) => match body.field(name)? {
                Field::Attribute(attribute, ..) => Some(attribute),
                _ => None,
            },
            _ => None,
        }
    }

    fn field(&self, name: &str) -> Option<&Field> {
        self.names.binary_search_by(|field_name| (**field_name).cmp(name)).ok().map(|at| &self.fields[at])
    }

    /// The innermost written block on `path`, and the rest of the path.
    fn enclosing<'p>(&self, path: &'p [PathStep]) -> (&Decoder, &'p [PathStep]) {
        let (name, at, rest) = match path {
            [PathStep::Attribute(name), PathStep::Index(at), rest @ ..] if !rest.is_empty() => (name, *at, rest),
            [PathStep::Attribute(name), rest @ ..] if matches!(rest, [PathStep::Attribute(_), ..]) => (name, 0, rest),
            _ => return (self, path),
        };
        match self.field(name) {
            Some(Field::Blocks(blocks)) => match blocks.items.iter().filter(|item| item.dynamic.is_none()).nth(at) {
                Some(item) => item.body.enclosing(rest),
                None => (self, path),
            },
            _ => (self, path),
        }
    }
}

impl Item {
    fn expression_at(&self, span: Span) -> Option<Rc<Expr>> {
        match &self.dynamic {
            Some(Dynamic { for_each, .. }) if self.header == span || for_each.span.contains(span) => {
                Some(for_each.clone())
            }
            Some(Dynamic { label: Some(label), .. }) if label.span.contains(span) => Some(Rc::new(label.clone())),
            _ => self.body.expression_at(span),
        }
    }

    fn each_name<'d>(&'d self, visit: &mut dyn FnMut(Name<'d>)) {
        let Some(dynamic) = &self.dynamic else { return self.body.each_name(visit) };
        each_name(&dynamic.for_each, visit);
        let mut free = |name: Name<'d>| match name {
            Name::Reference(traversal) if traversal.root.name == dynamic.iterator => {}
            _ => visit(name),
        };
        dynamic.label.iter().for_each(|label| each_name(label, &mut free));
        self.body.each_name(&mut free);
    }
}

impl Evaluator<'_> {
    /// `marks` are those of the collection that a `dynamic` block made this body from. They go to each argument.
    pub(super) fn body(&mut self, decoder: &Decoder, marks: &Marks) -> Value {
        self.diagnostics.extend(decoder.errors.iter().cloned());
        self.charge(cost::ALLOCATION + decoder.fields.len() / cost::FIELDS_PER_FUEL, decoder.missing_item_span);
        let values = decoder.fields.iter().map(|field| match field {
            Field::Absent(value) => value.clone(),
            Field::Attribute(attribute, ty, is_secret) => self.argument(attribute, ty, *is_secret).marked(marks),
            Field::Blocks(blocks) => self.blocks(blocks, decoder.missing_item_span),
        });
        let value = Value::object_of(decoder.names.clone(), values.collect());
        if let Some(limit) = value.exceeded_limit() {
            self.stop(decoder.missing_item_span, &limit);
        }
        value
    }

    fn argument(&mut self, attribute: &Attribute, ty: &Type, is_secret: bool) -> Value {
        let seen = self.seen();
        let value = self.whole(&attribute.value);
        let value = self.cx.convert(&value, ty).unwrap_or_else(|problem| {
            let error = Diagnostic::error(attribute.value.span, Code::IncorrectAttributeValueType);
            self.fail_as(ty.clone(), error.detail(format!("For `{}`, {problem}.", attribute.name.name)))
        });
        if self.probe.is_some() {
            self.note_argument(attribute, &value, is_secret, seen);
        }
        value
    }

    fn blocks(&mut self, blocks: &Blocks, missing: Span) -> Value {
        let start = self.mark();
        let mut found = Vec::new();
        let mut unknown = None;
        for item in &blocks.items {
            match &item.dynamic {
                // One `dynamic` block over an unknown collection leaves all the blocks of that name unknown.
                Some(dynamic) => unknown = unknown.or(self.expand(item, dynamic, &mut found)),
                None => found.push(Nested {
                    label: item.label.clone(),
                    value: self.body(&item.body, &Marks::default()),
                    header: item.header,
                }),
            }
        }
        match unknown {
            // One block that may or may not be there reads as present, with nothing in it known.
            Some(unknown) if matches!(blocks.nesting, Nesting::Single | Nesting::Group) => {
                blocks.empty.map_children(|child| unknown.unknown_as(child.ty()))
            }
            Some(unknown) => unknown.unknown_as(blocks.ty.clone()),
            // An attribute that may be written as blocks is null when there are none, and not an empty list.
            None if blocks.is_attribute && found.is_empty() => Value::null(blocks.ty.clone()),
            None => {
                if !self.failed_since(start) {
                    self.diagnostics.extend(blocks.check_number(&found, missing));
                }
                blocks.gather(found)
            }
        }
    }

    /// Gives the collection if it is unknown, and so the blocks are.
    fn expand(&mut self, item: &Item, dynamic: &Dynamic, found: &mut Vec<Nested>) -> Option<Value> {
        let start = self.mark();
        let mut collection = self.whole(&dynamic.for_each);
        if collection.is_null() || collection.children().is_empty() && collection.ty().is_primitive() {
            collection = self.fail(
                Diagnostic::error(dynamic.for_each.span, Code::InvalidDynamicForEachValue)
                    .detail(format!("`for_each` needs a list, set or map, and this is {}.", collection.describe()))
                    .hint("For one block or none, write `condition ? [1] : []`."),
            );
        }
        let first = self.seen();
        let unknown = self.repeat(item, dynamic, &collection, start, found);
        if self.probe.is_some() {
            self.note_blocks(dynamic.span, dynamic.for_each.span, &collection, first);
        }
        unknown
    }

    /// `start` marks the diagnostics from before `collection` was evaluated.
    fn repeat(
        &mut self,
        item: &Item,
        dynamic: &Dynamic,
        collection: &Value,
        start: usize,
        found: &mut Vec<Nested>,
    ) -> Option<Value> {
        let iterator = |key, value| (dynamic.iterator.clone(), Value::object([("key", key), ("value", value)]));
        if self.failed_since(start) || !collection.is_known() {
            // The content is still checked for its shape. The real tools look at none of its arguments' references, and
            // widely used modules have mistakes there that show only once the collection has an element.
            let unknown = collection.unknown_as(Type::Dynamic);
            self.start_round_with(iterator(unknown.clone(), unknown.clone()), cost::ITERATION);
            let was_paused = self.pause(true);
            self.check_only(&item.body);
            self.pause(was_paused);
            self.end_round();
            return Some(unknown);
        }
        for (at, element) in collection.children().iter().enumerate() {
            self.start_round_with(iterator(collection.key_at(at), element.clone()), cost::DYNAMIC_BLOCK);
            let seen = self.seen();
            let label = dynamic.label.as_ref().and_then(|label| self.label(label));
            found.push(Nested { label, value: self.body(&item.body, collection.marks()), header: item.header });
            if self.probe.is_some() {
                self.note_block(item.header, seen);
            }
            self.end_round();
            if self.stopped || self.failed_since(start) {
                break;
            }
        }
        None
    }

    /// Reports what is wrong with the shape of a body, and evaluates only the `for_each` of its `dynamic` blocks.
    fn check_only(&mut self, decoder: &Decoder) {
        self.diagnostics.extend(decoder.errors.iter().cloned());
        for field in &decoder.fields {
            match field {
                Field::Absent(_) | Field::Attribute(..) => {}
                Field::Blocks(blocks) => {
                    for item in &blocks.items {
                        match &item.dynamic {
                            Some(dynamic) => self.expand_unevaluated(item, dynamic),
                            None => self.check_only(&item.body),
                        }
                    }
                }
            }
        }
    }

    fn expand_unevaluated(&mut self, item: &Item, dynamic: &Dynamic) {
        self.whole(&dynamic.for_each);
        self.start_round_with((dynamic.iterator.clone(), Value::unknown(Type::Dynamic)), cost::ITERATION);
        self.check_only(&item.body);
        self.end_round();
    }

    fn label(&mut self, expr: &Expr) -> Option<Rc<str>> {
        let value = convert(&self.whole(expr), &Type::String).ok().filter(|value| value.marks().is_empty());
        let label = value.as_ref().and_then(Value::as_shared_str).cloned();
        if label.is_none() {
            let error = Diagnostic::error(expr.span, Code::InvalidDynamicBlockLabel);
            self.diagnostics.push(error.detail("A label must be a string that is known and not sensitive."));
        }
        label
    }
}

impl Blocks {
    fn check_number(&self, found: &[Nested], missing: Span) -> Option<Diagnostic> {
        let name = &self.name;
        let duplicate = |first: &Nested, second: &Nested, detail: String| {
            Diagnostic::error(second.header, Code::DuplicateBlock.with(&[&name]))
                .detail(detail)
                .label(first.header, "the first is here")
        };
        match (self.nesting, found) {
            (Nesting::Single | Nesting::Group, [first, second, ..]) => {
                Some(duplicate(first, second, format!("There can be only one `{name}` block.")))
            }
            (Nesting::Single | Nesting::Group, []) if self.min_items == 1 => Some(
                Diagnostic::error(missing, Code::MissingBlock.with(&[&name]))
                    .detail(format!("This needs a `{name}` block.")),
            ),
            (Nesting::Single | Nesting::Group, _) => None,
            (Nesting::Map, _) => {
                let mut seen = BTreeMap::new();
                let (first, second) =
                    found.iter().find_map(|block| Some((seen.insert(&block.label, block)?, block)))?;
                Some(duplicate(first, second, format!("Each `{name}` block needs its own label.")))
            }
            _ if found.len() < self.min_items => {
                Some(Diagnostic::error(missing, Code::InsufficientBlocks.with(&[&name])).detail(format!(
                    "The least number of `{name}` blocks is {}, and there are {}.",
                    self.min_items,
                    found.len()
                )))
            }
            _ => found.get(self.max_items).filter(|_| self.max_items > 0).map(|surplus| {
                Diagnostic::error(surplus.header, Code::TooManyBlocks.with(&[&name]))
                    .detail(format!("The greatest number of `{name}` blocks is {}.", self.max_items))
            }),
        }
    }

    fn gather(&self, found: Vec<Nested>) -> Value {
        let element = self.empty.ty();
        let labels: Vec<Rc<str>> = found.iter().map(|block| block.label.clone().unwrap_or_default()).collect();
        let mut values: Vec<Value> = found.into_iter().map(|block| block.value).collect();
        match self.nesting {
            Nesting::Single if values.is_empty() => Value::null(element),
            Nesting::Group if values.is_empty() => self.empty.clone(),
            Nesting::Single | Nesting::Group => values.swap_remove(0),
            // Blocks with an attribute of any type may differ in type, which only a tuple or an object can hold.
            Nesting::List if self.ty.is_dynamic() => Value::tuple(values),
            Nesting::Map if self.ty.is_dynamic() => Value::object(labels.into_iter().zip(values)),
            Nesting::List => Value::list(element, values),
            Nesting::Set => {
                Value::set(Value::common_type(&values).filter(|_| !values.is_empty()).unwrap_or(element), values)
            }
            Nesting::Map => Value::map(element, labels.into_iter().zip(values)),
        }
    }
}

/// The element of a written list or map that `key` picks.
fn part_of<'e>(expr: &'e Expr, key: &PathStep) -> Option<&'e Expr> {
    match key {
        PathStep::Index(at) => expr.as_list()?.get(*at),
        PathStep::Key(name) | PathStep::Attribute(name) => {
            let is_named = |key: &Expr| matches!(&key.kind, ExprKind::Literal(key) if key.as_str() == Some(name));
            expr.as_map()?.iter().find(|item| is_named(&item.key)).map(|item| &item.value)
        }
    }
}
