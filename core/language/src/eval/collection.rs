//! Tuple and object constructors, and `for` expressions.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::fuel::cost_of_round;
use super::{Evaluator, mention};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::cost;
use crate::source::Span;
use crate::syntax::{Expr, ExprKind, For, ObjectItem};
use crate::value::{Marks, Type, Value, convert};

/// What a constructor has learnt from its keys and conditions.
#[derive(Default)]
struct Outline {
    marks: Marks,
    /// The first key or condition that was unknown or failed, which leaves the whole result unknown.
    unknown: Option<Value>,
}

#[derive(Default)]
struct Collected {
    outline: Outline,
    items: Vec<Value>,
    entries: BTreeMap<Rc<str>, Vec<Value>>,
}

impl Evaluator<'_> {
    /// `[a, b]`.
    #[inline(never)]
    pub(super) fn tuple(&mut self, items: &[Expr]) -> Value {
        Value::tuple(items.iter().map(|item| self.value(item)).collect())
    }

    /// `{ key = value }`. One unknown key makes the whole object unknown, since its type depends on its keys.
    #[inline(never)]
    pub(super) fn object(&mut self, items: &[ObjectItem]) -> Value {
        let mut outline = Outline::default();
        let mut entries = Vec::with_capacity(items.len());
        for item in items {
            let key = self.object_key(item, &mut outline);
            // It is evaluated even if the key is unknown or wrong, so that its own errors are found.
            let value = self.value(&item.value);
            entries.extend(key.map(|key| (key, value)));
        }
        self.finish_object(items, entries, outline)
    }

    /// A `for` expression, or the rounds of a `%{ for }` in a template.
    #[inline(never)]
    pub(super) fn for_each(&mut self, each: &For) -> Value {
        let collection = self.value(&each.collection);
        let mut collected = Collected::default();
        let early = self.before_loop(each, &collection);
        let (outer, first) = (self.bindings.len(), self.seen());
        // `None` means every element. A result that is settled already needs no round at all.
        let chosen = if early.is_none() { self.worth_trying(each, &collection) } else { Some(Vec::new()) };
        let rounds = chosen.as_ref().map_or(collection.children().len(), Vec::len);
        let fuel = cost_of_round(each);
        for round in 0..rounds {
            let position = chosen.as_ref().map_or(round, |positions| positions[round]);
            self.start_iteration(each, &collection, position, fuel);
            let seen = self.seen();
            let stop = self.iterate(each, &mut collected);
            if self.probe.is_some() {
                self.note_round(each, outer, seen, stop);
            }
            self.end_round();
            if self.stopped {
                break;
            }
        }
        if self.probe.is_some() {
            self.note_loop(each, &collection, &collected.outline.marks, first);
        }
        early.unwrap_or_else(|| collected.finish(each).marked(collection.marks()))
    }

    /// Starts the round for the element at `position`, which costs `fuel` besides its expressions.
    #[inline(never)]
    pub(super) fn start_iteration(&mut self, each: &For, collection: &Value, position: usize, fuel: usize) {
        self.start_round(fuel);
        self.bindings.extend(each.key_name.iter().map(|name| (name.name.clone(), collection.key_at(position))));
        self.bindings.push((each.value_name.name.clone(), collection.children()[position].clone()));
    }

    #[inline(never)]
    fn object_key(&mut self, item: &ObjectItem, outline: &mut Outline) -> Option<Rc<str>> {
        let (start, span) = (self.mark(), item.key.span);
        let is_json = matches!(item.key.kind, ExprKind::JsonString(_));
        let code = |native| if is_json { Code::InvalidObjectKeyExpression } else { native };
        let key = match &item.key.kind {
            ExprKind::Reference(traversal) if !traversal.steps.is_empty() => {
                let text = self.cx.sources.text(span);
                self.fail(
                    Diagnostic::error(span, Code::AmbiguousAttributeKey)
                        .detail("This could be a reference, or a key with dots in it.")
                        .hint(format!(
                            "Write `({text})` for the reference's value, or put quotes round it for the text."
                        )),
                )
            }
            _ => self.value_to_read(&item.key),
        };
        let key = match self.cx.convert(&key, &Type::String) {
            _ if self.failed_since(start) => self.failed(Type::String, span),
            _ if key.is_null() => self.fail(
                Diagnostic::error(if is_json { span } else { item.value.span }, code(Code::NullValueAsKey))
                    .detail("A key must be a string.")
                    .label(span, "this is null"),
            ),
            Ok(key) => key,
            Err(problem) => self
                .fail(Diagnostic::error(span, code(Code::IncorrectKeyType)).detail(format!("For a key, {problem}."))),
        };
        outline.known(&key)?.as_shared_str().cloned()
    }

    #[inline(never)]
    fn finish_object(&mut self, items: &[ObjectItem], entries: Vec<(Rc<str>, Value)>, outline: Outline) -> Value {
        if let Some(unknown) = outline.unknown {
            return unknown.unknown_as(Type::Dynamic);
        }
        // A repeated key wins in native syntax, and is an error in JSON.
        if items.first().is_some_and(|item| matches!(item.key.kind, ExprKind::JsonString(_))) {
            let mut seen = BTreeMap::new();
            for (item, (key, _)) in items.iter().zip(&entries) {
                if let Some(first) = seen.insert(key, item.key.span) {
                    let error = Diagnostic::error(item.key.span, Code::DuplicateObjectAttribute);
                    self.diagnostics
                        .push(error.detail("An object has each key once.").label(first, "first given here"));
                }
            }
        }
        Value::object(entries).marked(&outline.marks)
    }

    /// The result, if it is settled without going through any element.
    #[inline(never)]
    fn before_loop(&mut self, each: &For, collection: &Value) -> Option<Value> {
        let span = each.collection.span;
        if collection.is_null() {
            return Some(
                self.fail(
                    Diagnostic::error(span, Code::IterationOverNullValue)
                        .detail("This is null, so it has no elements to go through.")
                        .hint("Give a fallback, as in `coalesce(x, [])`."),
                ),
            );
        }
        // Not even its type is known, so neither is the type of any element.
        if collection.is_dynamic() {
            return Some(collection.unmarked());
        }
        if collection.children().is_empty() && collection.ty().is_primitive() {
            let error = Diagnostic::error(span, Code::IterationOverNonIterableValue);
            return Some(self.fail(
                error.detail(format!("`for` needs a list, set, map, tuple or object, not {}.", collection.describe())),
            ));
        }
        let mut marks = collection.marks().clone();
        // The condition is tried once on unknowns, so that a bad one fails even where there are no elements.
        if let Some(condition) = &each.condition {
            let start = self.mark();
            // This also pays for taking the condition apart in `worth_trying`.
            self.start_round((condition.span.end - condition.span.start) as usize / cost::FILTER_BYTES_PER_FUEL);
            let names = each.key_name.iter().chain([&each.value_name]);
            self.bindings.extend(names.map(|name| (name.name.clone(), Value::unknown(Type::Dynamic))));
            let was_paused = self.pause(true);
            let trial = self.value(condition);
            self.pause(was_paused);
            self.end_round();
            marks.add(self.as_condition(&trial, condition.span, Code::ConditionIsNull).marks());
            if self.failed_since(start) {
                return Some(self.failed(Type::Dynamic, condition.span));
            }
        }
        (!collection.is_known()).then(|| collection.unknown_as(Type::Dynamic).marked(&marks))
    }

    /// Gives the condition or the key, if that ends the iteration early.
    fn iterate(&mut self, each: &For, collected: &mut Collected) -> Option<Value> {
        if let Some(condition) = &each.condition {
            let value = self.value(condition);
            // Only a loop that makes an object looks at the type of an unknown condition.
            let value = if value.is_known() || each.key.is_some() {
                self.unless_unknown(collected, |evaluator| {
                    evaluator.as_condition(&value, condition.span, Code::InvalidForCondition)
                })
            } else {
                value
            };
            // An unknown condition skips the element too, after `known` has noted that the whole result is unknown.
            if collected.outline.known(&value).and_then(Value::as_bool) != Some(true) {
                return Some(value);
            }
        }
        let Some(key_expr) = &each.key else {
            collected.items.push(self.result_of_round(&each.value));
            return None;
        };
        let key = self.value_to_read(key_expr);
        let key = self.unless_unknown(collected, |evaluator| evaluator.as_key(key, key_expr.span));
        let Some(name) = collected.outline.known(&key).and_then(Value::as_shared_str) else { return Some(key) };
        let value = self.result_of_round(&each.value);
        let group = collected.entries.entry(name.clone()).or_default();
        if each.groups || group.is_empty() {
            group.push(value);
        } else {
            self.report_duplicate(&key, key_expr.span);
        }
        None
    }

    /// Once an element has made the result unknown, a bad condition or key of a later one goes unreported.
    /// HCL: hclsyntax/expression.go
    fn unless_unknown(&mut self, collected: &Collected, check: impl FnOnce(&mut Self) -> Value) -> Value {
        let start = self.mark();
        let value = check(self);
        if collected.outline.unknown.is_some() {
            self.discard(start..self.mark());
        }
        value
    }

    #[inline(never)]
    fn as_condition(&mut self, value: &Value, span: Span, null_summary: Code) -> Value {
        match convert(value, &Type::Bool) {
            _ if value.is_null() => self.fail(
                Diagnostic::error(span, null_summary).detail("The condition is null, and must be true or false."),
            ),
            Ok(value) => value,
            Err(problem) => self
                .fail(Diagnostic::error(span, Code::InvalidForCondition).detail(format!("For a condition, {problem}.")))
                .marked(value.marks()),
        }
    }

    #[inline(never)]
    fn as_key(&mut self, key: Value, span: Span) -> Value {
        let problem = match self.cx.convert(&key, &Type::String) {
            _ if !key.is_known() => return key,
            _ if key.is_null() => "a string is needed, not null".to_owned(),
            Ok(key) => return key,
            Err(problem) => problem.to_string(),
        };
        let failed =
            self.fail(Diagnostic::error(span, Code::InvalidObjectKey).detail(format!("For a key, {problem}.")));
        if key.is_null() { failed } else { failed.marked(key.marks()) }
    }

    #[inline(never)]
    fn report_duplicate(&mut self, key: &Value, span: Span) {
        // One error is enough for a loop, however many of its elements clash.
        if self.diagnostics.last().is_none_or(|last| last.span != Some(span)) {
            self.diagnostics.push(
                Diagnostic::error(span, Code::DuplicateObjectKey)
                    .detail(format!("Two elements give the key {}.", mention(key)))
                    .hint("Make the keys unique, or put `...` after the value to gather each key's values in a list."),
            );
        }
    }
}

impl Outline {
    fn known<'v>(&mut self, value: &'v Value) -> Option<&'v Value> {
        self.marks.add(value.marks());
        if !value.is_known() {
            self.unknown.get_or_insert_with(|| value.clone());
        }
        value.is_known().then_some(value)
    }
}

impl Collected {
    #[inline(never)]
    fn finish(self, each: &For) -> Value {
        let value_of = |mut group: Vec<Value>| if each.groups { Value::tuple(group) } else { group.swap_remove(0) };
        let result = match (self.outline.unknown, &each.key) {
            (Some(unknown), _) => unknown.unknown_as(Type::Dynamic),
            (None, None) => Value::tuple(self.items),
            (None, Some(_)) => Value::object(self.entries.into_iter().map(|(key, group)| (key, value_of(group)))),
        };
        result.marked(&self.outline.marks)
    }
}
