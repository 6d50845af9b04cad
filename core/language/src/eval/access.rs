//! References, and the attributes, indices and splats that lead into a value.

use super::Evaluator;
use super::shared::Reads;
use super::step::{KEYS_SEARCHED, Miss, index, step_into};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::cost;
use crate::source::Span;
use crate::syntax::{Access, Expr, Step, Traversal};
use crate::value::{Data, SequenceKind, Type, Value};

impl Evaluator<'_> {
    /// The value that a reference leads to. A name bound by a loop or a template hides that of the scope.
    #[inline(never)]
    pub(super) fn reference(&mut self, traversal: &Traversal, span: Span) -> Value {
        // A scope may take several steps at once, as for `var.name`, and hands back those that are left.
        let (value, steps) = match (self.binding(&traversal.root.name), self.scope) {
            (Some(position), _) => {
                self.reads.add(self.loops.reading(position));
                (self.bindings[position].1.clone(), traversal.steps.as_slice())
            }
            (None, Some(scope)) => {
                // These differ between the instances of a block, so nothing that reads them can be shared.
                if matches!(&*traversal.root.name, "count" | "each" | "self") {
                    self.reads.add(Reads::INSTANCE);
                }
                scope.resolve(traversal, self.diagnostics)
            }
            (None, None) => {
                let error = Diagnostic::error(traversal.root.span, Code::VariablesNotAllowed)
                    .detail("This value must be a constant, so it cannot refer to anything.");
                return self.fail(match traversal.steps.is_empty() {
                    true => error.hint(format!("For text, write `\"{}\"`.", traversal.root.name)),
                    false => error,
                });
            }
        };
        let value = steps.iter().fold(value, |value, step| self.step(&value, step));
        self.passed_through(value, span)
    }

    /// The value of `source`, followed through attributes, computed indices and splats.
    #[inline(never)]
    pub(super) fn access(&mut self, source: &Expr, steps: &[Access]) -> Value {
        let start = self.mark();
        let value = self.value(source);
        self.follow(value, source.span, steps, start)
    }

    /// Notes the reference at `span` in the history of a value that is itself unknown or marked.
    fn passed_through(&self, mut value: Value, span: Span) -> Value {
        let causes = &self.cx.causes;
        if !value.marks().is_empty() {
            value = value.unmarked().marked(&value.marks().map_causes(|cause| causes.hop(cause, span)));
        }
        match value.cause() {
            Some(cause) => value.with_cause(causes.hop(cause, span)),
            None => value,
        }
    }

    /// `span` covers the text that gave `value`, and `start` marks the diagnostics from before it.
    fn follow(&mut self, mut value: Value, mut span: Span, steps: &[Access], start: usize) -> Value {
        for access in steps {
            let (next, end) = match access {
                Access::Step(step) => (self.step(&value, step), step.span),
                Access::Index(key, brackets) => {
                    let key = self.value_to_read(key);
                    (
                        index(&value, &key, *brackets, Some(&self.cx.sources)).unwrap_or_else(|error| self.miss(error)),
                        *brackets,
                    )
                }
                Access::Splat(_, marker) if self.failed_since(start) => (self.failed(Type::Dynamic, span), *marker),
                Access::Splat(each, marker) => (self.splat(&value, span, each, *marker), *marker),
            };
            (value, span) = (next, span.to(end));
        }
        value
    }

    fn step(&mut self, value: &Value, step: &Step) -> Value {
        step_into(value, step, Some(&self.cx.sources)).unwrap_or_else(|error| self.miss(error))
    }

    #[cold]
    fn miss(&mut self, miss: Miss) -> Value {
        // `try` and `can` show no hints.
        if self.attempts > 0 && self.probe.is_none() {
            return self.fail(miss.error);
        }
        self.cx.spend(miss.near.as_ref().map_or(0, |near| near.keys.len().min(KEYS_SEARCHED) * cost::SUGGESTING));
        self.fail(miss.with_suggestion())
    }

    fn splat(&mut self, source: &Value, span: Span, each: &[Access], marker: Span) -> Value {
        let kind = match source.data() {
            Data::Sequence(sequence) => Some(sequence.kind()),
            Data::Null(ty) => sequence_kind(ty),
            Data::Unknown(unknown, _) => sequence_kind(&unknown.ty),
            _ => None,
        };
        let start = self.mark();
        let result = match kind {
            // This is what makes `var.maybe[*]` a list of none or one. A null list is an error all the same.
            None if source.is_null() => Value::tuple(Vec::new()),
            Some(_) if source.is_null() => {
                return self.fail(Diagnostic::error(span, Code::SplatOfNullValue).detail(format!(
                    "This is {} whose value is null, so it has no elements.",
                    source.ty().describe()
                )));
            }
            _ if source.is_dynamic() => source.unmarked(),
            // A single value stands for a tuple of one, unless it turns out null and stands for an empty one.
            // Its marks go on both the element and the tuple.
            None => match self.follow(source.clone(), marker, each, start) {
                _ if source.could_be_null() => source.unknown_as(Type::Dynamic),
                _ if self.failed_since(start) => {
                    self.failed_splat(&Value::tuple(vec![source.unmarked()]), each, marker)
                }
                item => Value::tuple(vec![item]),
            },
            Some(_) if !source.is_known() => {
                // A splat keeps the length, so whatever is known of that carries over.
                let bounds = source.bounds();
                source.unknown_as(self.splat_type(source, each, marker)).refine(|refinements| {
                    (refinements.not_null, refinements.shortest) = (true, bounds.shortest);
                    refinements.longest = bounds.longest;
                })
            }
            Some(kind) => self.splat_known(source, kind, each, marker),
        };
        result.marked(source.marks())
    }

    fn splat_known(&mut self, source: &Value, kind: SequenceKind, each: &[Access], marker: Span) -> Value {
        let start = self.mark();
        let mut items = Vec::with_capacity(source.children().len());
        for item in source.children() {
            let of_item = self.mark();
            items.push(self.follow_element(item.clone(), each, marker));
            // Each way of failing is told once, however many elements fail in it.
            let (earlier, fresh) = self.diagnostics[start..].split_at(of_item - start);
            if fresh.iter().all(|error| earlier.iter().any(|told| told.code == error.code)) {
                self.discard(of_item..self.mark());
            }
            if self.stopped {
                break;
            }
        }
        if self.stopped || self.failed_since(start) {
            return self.failed_splat(source, each, marker);
        }
        // A tuple stays one. A list or a set gives a list, whose elements must share a type.
        match (kind, Value::common_type(if kind == SequenceKind::Tuple { &[] } else { &items })) {
            (SequenceKind::Tuple, _) => Value::tuple(items),
            _ if items.is_empty() => Value::list(self.splat_type(source, each, marker).members()[0].clone(), items),
            (_, Some(element)) => Value::list(element, items),
            (_, None) => self.fail(
                Diagnostic::error(marker, Code::InvalidNestedSplatExpressions)
                    .detail("The inner splat gives values of different types, which one list cannot hold.")
                    .hint("Use a `for` expression, which gives a tuple."),
            ),
        }
    }

    /// One round of a splat: takes the steps `each` into `element`.
    fn follow_element(&mut self, element: Value, each: &[Access], marker: Span) -> Value {
        let making = if element.is_known() { cost::ELEMENT } else { cost::ALLOCATION };
        self.charge(making + cost::EXPRESSION * each.len(), marker);
        if self.stopped { element.unknown_as(Type::Dynamic) } else { self.follow(element, marker, each, self.mark()) }
    }

    /// It has the type that it would have had, which can make an error of what is round it too.
    fn failed_splat(&mut self, source: &Value, each: &[Access], marker: Span) -> Value {
        let after = self.mark();
        let ty = if self.stopped { Type::Dynamic } else { self.splat_type(source, each, marker) };
        self.discard(after..self.mark());
        self.failed(ty, marker)
    }

    /// The type that a splat gives, from the source's type alone.
    fn splat_type(&mut self, source: &Value, each: &[Access], marker: Span) -> Type {
        let ty = source.ty();
        let through = |member: &Type| self.follow_element(source.unknown_as(member.clone()), each, marker).ty();
        let mut members: Vec<_> = ty.members().iter().map(through).collect();
        if let Type::Tuple(_) = ty { Type::tuple(members) } else { Type::list(members.swap_remove(0)) }
    }
}

fn sequence_kind(ty: &Type) -> Option<SequenceKind> {
    match ty {
        Type::List(_) => Some(SequenceKind::List),
        Type::Set(_) => Some(SequenceKind::Set),
        Type::Tuple(_) => Some(SequenceKind::Tuple),
        _ => None,
    }
}
