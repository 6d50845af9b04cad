//! References, and the attributes, indices and splats that lead into a value.

use super::{Evaluator, mention};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::{Access, Expr, Step, StepKind, Traversal};
use crate::value::{Data, SequenceKind, Type, Value, convert};

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn reference(&mut self, traversal: &Traversal, span: Span) -> Value {
        let (value, steps) = match (self.binding(&traversal.root.name), self.scope) {
            (Some(value), _) => (value.clone(), traversal.steps.as_slice()),
            (None, Some(scope)) => scope.resolve(traversal, self.diagnostics),
            (None, None) => {
                let error = Diagnostic::error(traversal.root.span, "Variables not allowed")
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
        match value.as_unknown().map(|unknown| unknown.cause) {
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
                    let key = self.value(key);
                    (index(&value, &key, *brackets).unwrap_or_else(|error| self.fail(error)), *brackets)
                }
                Access::Splat(_, marker) if self.failed_since(start) => (self.failed(Type::Dynamic, span), *marker),
                Access::Splat(each, marker) => (self.splat(&value, span, each, *marker), *marker),
            };
            (value, span) = (next, span.to(end));
        }
        value
    }

    fn step(&mut self, value: &Value, step: &Step) -> Value {
        take_step(value, step).unwrap_or_else(|error| self.fail(error))
    }

    fn splat(&mut self, source: &Value, span: Span, each: &[Access], marker: Span) -> Value {
        let kind = match source.data() {
            Data::Sequence(sequence) => Some(sequence.kind()),
            Data::Null(ty) => sequence_kind(ty),
            Data::Unknown(unknown) => sequence_kind(&unknown.ty),
            _ => None,
        };
        let start = self.mark();
        let result = match kind {
            None if source.is_null() => Value::tuple(Vec::new()),
            Some(_) if source.is_null() => {
                return self.fail(Diagnostic::error(span, "Splat of null value").detail(format!(
                    "This is {} whose value is null, so it has no elements.",
                    source.ty().describe()
                )));
            }
            _ if source.is_dynamic() => source.unmarked(),
            // A single value stands for a tuple of one, unless it turns out null and stands for an empty one.
            None => match self.follow(source.unmarked(), marker, each, start) {
                _ if source.could_be_null() => source.unknown_as(Type::Dynamic),
                item if self.failed_since(start) => self.failed(Type::tuple(vec![item.ty()]), marker),
                item => Value::tuple(vec![item]),
            },
            Some(_) if !source.is_known() => {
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
        self.charge(source.children().len(), marker);
        let mut items = Vec::with_capacity(source.children().len());
        for item in source.children() {
            let own = self.mark();
            items.push(self.follow(item.clone(), marker, each, own));
            // Each way of failing is told once, however many elements fail in it.
            let (earlier, fresh) = self.diagnostics[start..].split_at(own - start);
            if fresh.iter().all(|error| earlier.iter().any(|told| told.summary == error.summary)) {
                self.discard(own..self.mark());
            }
            if self.stopped {
                break;
            }
        }
        if self.stopped || self.failed_since(start) {
            let after = self.mark();
            let ty = self.splat_type(source, each, marker);
            self.discard(after..self.mark());
            return self.failed(ty, marker);
        }
        match (kind, Value::common_type(if kind == SequenceKind::Tuple { &[] } else { &items })) {
            (SequenceKind::Tuple, _) => Value::tuple(items),
            _ if items.is_empty() => Value::list(self.splat_type(source, each, marker).members()[0].clone(), items),
            (_, Some(element)) => Value::list(element, items),
            (_, None) => self.fail(
                Diagnostic::error(marker, "Invalid nested splat expressions")
                    .detail("The inner splat gives values of different types, which one list cannot hold.")
                    .hint("Use a `for` expression, which gives a tuple."),
            ),
        }
    }

    /// The type that a splat gives, from the source's type alone.
    fn splat_type(&mut self, source: &Value, each: &[Access], marker: Span) -> Type {
        let ty = source.ty();
        let through = |member: &Type| self.follow(source.unknown_as(member.clone()), marker, each, self.mark()).ty();
        let mut members: Vec<_> = ty.members().iter().map(through).collect();
        if let Type::Tuple(_) = ty { Type::tuple(members) } else { Type::list(members.swap_remove(0)) }
    }
}

pub fn take_step(value: &Value, step: &Step) -> Result<Value, Diagnostic> {
    match &step.kind {
        StepKind::Attribute(name) => attribute(value, name, step.span),
        StepKind::Index(key) => index(value, key, step.span),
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

/// An object's attribute or a map's element, known or not, with the marks of `value`.
fn member(value: &Value, name: &str) -> Option<Value> {
    let found = match value.data() {
        Data::Mapping(mapping) => mapping.get(name).cloned().or_else(|| mapping.unlisted())?,
        Data::Unknown(unknown) => match &unknown.ty {
            Type::Dynamic => value.unmarked(),
            Type::Map(element) => value.unknown_as(Type::clone(element)),
            ty => value.unknown_as(ty.attribute(name)?.clone()),
        },
        _ => return None,
    };
    Some(found.marked(value.marks()))
}

fn attribute(value: &Value, name: &str, span: Span) -> Result<Value, Diagnostic> {
    if let Some(found) = member(value, name) {
        return Ok(found);
    }
    if value.is_null() {
        return Err(Diagnostic::error(span, "Attempt to get attribute from null value")
            .detail(format!("The value before `.{name}` is null, so it has no attributes."))
            .hint("Test it with `== null` first, or give a fallback with `try`."));
    }
    let name_span = Span { start: span.end.saturating_sub(name.len() as u32), ..span };
    let error = Diagnostic::error(span, "Unsupported attribute");
    Err(match value.ty() {
        Type::Object(_) => {
            with_keys(error, value, name, Some(name_span), &format!("This object has no attribute `{name}`."))
        }
        Type::Map(_) => {
            let error = Diagnostic::error(span, "Missing map element");
            with_keys(error, value, name, Some(name_span), &format!("This map has no key `{name}`."))
        }
        ty @ (Type::List(_) | Type::Set(_) | Type::Tuple(_)) => {
            let error = error.detail(format!("This is {}, which has elements and no attributes.", ty.describe()));
            error.hint(match ty {
                _ if name == "length" => "Count the elements with `length(…)`.".to_owned(),
                Type::Set(_) => format!("`[*].{name}` takes it from every element."),
                _ => format!("`[0].{name}` takes it from one element, and `[*].{name}` from all."),
            })
        }
        ty => error.detail(format!("This is {}, which has no attributes.", ty.describe())),
    })
}

/// Lists the keys that there are, unless the value is secret.
fn with_keys(error: Diagnostic, value: &Value, given: &str, span: Option<Span>, problem: &str) -> Diagnostic {
    let keys = match (value.as_mapping(), value.as_unknown().map(|unknown| &unknown.ty)) {
        _ if value.marks().is_sensitive() || value.marks().is_ephemeral() => return error.detail(problem),
        (Some(mapping), _) => mapping.keys(),
        (_, Some(Type::Object(object))) => &object.names,
        _ => return error.detail(problem),
    };
    let listed = match keys.len() {
        0 => "It is empty.".to_owned(),
        1..=8 => format!("It has `{}`.", keys.join("`, `")),
        more => format!("It has `{}` and {} more.", keys[..6].join("`, `"), more - 6),
    };
    // `try` throws most of these away, so a big map is not searched for near names.
    error.detail(format!("{problem} {listed}")).suggest(given, span, keys.iter().take(200))
}

fn index(value: &Value, key: &Value, span: Span) -> Result<Value, Diagnostic> {
    let invalid = |detail: String| Diagnostic::error(span, "Invalid index").detail(detail);
    if value.is_null() {
        return Err(Diagnostic::error(span, "Attempt to index null value")
            .detail("The value before the brackets is null, so it has no elements.")
            .hint("Test it with `== null` first, or give a fallback with `try`."));
    }
    if key.is_null() {
        return Err(invalid("The index is null.".to_owned()));
    }
    if value.is_dynamic() || key.is_dynamic() {
        return Ok(if key.is_dynamic() { key } else { value }.unknown_as(Type::Dynamic).marked(value.marks()));
    }
    let is_named = match value.data() {
        Data::Mapping(_) => true,
        Data::Sequence(sequence) if !sequence.is_set() => false,
        _ => match value.ty() {
            Type::Map(_) | Type::Object(_) => true,
            Type::List(_) | Type::Tuple(_) => false,
            Type::Set(_) => {
                return Err(invalid(
                    "A set has no order and no keys, so its elements cannot be picked by index.".to_owned(),
                )
                .hint("Convert it with `tolist(…)` first, or go through it with a `for` expression."));
            }
            ty => return Err(invalid(format!("This is {}, which has no elements.", ty.describe()))),
        },
    };
    let key = convert(key, if is_named { &Type::String } else { &Type::Number })
        .map_err(|problem| invalid(format!("This cannot be an index into {}: {problem}.", value.describe())))?;
    // HCL does not look into an unknown object by key, as it does by attribute.
    if !value.is_known() && matches!(value.ty(), Type::Object(_)) {
        return Ok(value.unknown_as(Type::Dynamic).marked(value.marks()));
    }
    if !key.is_known() {
        return Ok(key.unknown_as(value.ty().element().cloned().unwrap_or(Type::Dynamic)).marked(value.marks()));
    }
    let Some(name) = key.as_str() else { return element(value, &key).map_err(invalid) };
    let Some(found) = member(value, name) else {
        let given = if key.marks().is_empty() { name } else { "" };
        return Err(with_keys(
            invalid(String::new()),
            value,
            given,
            None,
            &format!("There is no key {}.", mention(&key)),
        ));
    };
    // HCL drops the marks of the key where it picks from an object, though not from a map.
    Ok(if value.as_mapping().is_some_and(|mapping| mapping.is_map()) { found.marked(key.marks()) } else { found })
}

/// Of a list or tuple, by a known number.
fn element(value: &Value, key: &Value) -> Result<Value, String> {
    let position = key.as_number().and_then(|number| number.as_i64()).and_then(|at| usize::try_from(at).ok());
    let (found, length) = match value.as_unknown().map(|unknown| &unknown.ty) {
        Some(Type::List(element)) => return Ok(value.unknown_as(Type::clone(element)).marked(value.marks())),
        Some(ty) => {
            (position.and_then(|at| ty.members().get(at)).map(|ty| value.unknown_as(ty.clone())), ty.members().len())
        }
        None => (position.and_then(|at| value.children().get(at)).cloned(), value.children().len()),
    };
    found.map(|found| found.marked(value.marks()).marked(key.marks())).ok_or_else(|| {
        let reason = match key.as_number() {
            Some(number) if !number.is_integer() => "an index must be a whole number".to_owned(),
            Some(number) if number.is_negative() => "an index cannot be negative".to_owned(),
            _ if !value.marks().is_empty() => "there are not that many elements".to_owned(),
            _ if length == 0 => "there are no elements".to_owned(),
            _ => format!("the elements are numbered from 0 to {}", length - 1),
        };
        format!("The index is {}, but {reason}.", mention(key))
    })
}
