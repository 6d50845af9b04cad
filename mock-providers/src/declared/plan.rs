//! Plans, applies and reads an object of a declared type: the library's own rules, around the type's formulas.
//!
//! Invariant: nothing here repairs a declaration. One that breaks the provider contract gets OpenTofu's own error,
//! which is what a bug report wants to show.

use planpad_language::provider::Planned;
use planpad_language::schema::{Nesting, edit_attributes};
use planpad_language::value::{Path, PathStep, Type, Value};

use super::formula::{Change, Formulas};
use super::model::{Field, find};
use crate::cloud::plan::differs;
use crate::cloud::provider::Context;
use crate::cloud::{plan_framework, plan_sdk};
use crate::object::{is_zero, present};

pub fn plan(cx: Context, fields: &[Field], formulas: &Formulas, prior: &Value, config: &Value) -> Planned {
    let legacy = cx.kind.sdk;
    let draft = if legacy { plan_sdk::draft } else { plan_framework::draft };
    if prior.is_null() {
        return Planned { value: draft(cx, None, config).0, replace_paths: Vec::new(), legacy };
    }
    let config = edit(fields, Some(prior), config, &|field, change| {
        let formula = field.suppress_diff.as_ref()?;
        let new = present(change.new).or(field.default.as_ref()).unwrap_or(change.new);
        let is_asked = new.is_wholly_known() && !change.old.is_null() && !new.same(change.old);
        (is_asked && formulas.test(formula, Change { new, ..change })?).then(|| change.old.clone())
    });
    if !draft(cx, Some(prior), &config).1 {
        return Planned { value: prior.clone(), replace_paths: Vec::new(), legacy };
    }
    let config = edit(fields, None, &config, &|field, Change { new, .. }| {
        let is_stale = field.computed && !field.is_steady && field.default.is_none() && new.is_null();
        is_stale.then(|| Value::unknown(new.ty().without_optional()))
    });
    let value = draft(cx, Some(prior), &config).0;
    let mut search = Search { formulas, legacy, path: Vec::new(), found: Vec::new() };
    search.object(fields, Some(prior), Some(&value));
    Planned { value, replace_paths: search.found, legacy }
}

/// `draft` with what `backend` gives wherever it has no value yet. Each top-level field sees those before it.
pub fn filled(fields: &[Field], formulas: &mut Formulas, prior: &Value, draft: &Value) -> Value {
    let mut object = draft.clone();
    for field in fields.iter().filter(|field| field.holds(|own| own.backend.is_some())) {
        object = edit(std::slice::from_ref(field), present(prior), &object, &|own, change| {
            let formula = own.backend.as_ref().filter(|_| change.new.is_null() || !change.new.is_known())?;
            let holder = if std::ptr::eq(own, field) { &formulas.root } else { change.holder };
            formulas.value(formula, Change { holder, ..change }, &type_of(own), false)
        });
        let own = object.get(&field.name).cloned();
        formulas.root = own.map_or(formulas.root.clone(), |own| formulas.root.with_attribute(&field.name, own));
    }
    object
}

/// What the provider makes of `found`, which the backend holds.
pub fn read(fields: &[Field], formulas: &Formulas, prior: &Value, found: &Value) -> Value {
    edit(fields, Some(prior), found, &|field, change| match field.write_only {
        true => Some(Value::null(type_of(field))),
        false => formulas.value(field.read.as_ref()?, change, &type_of(field), true),
    })
}

/// A new value for a field, if it is to have one.
type Editor<'a> = &'a dyn Fn(&Field, Change) -> Option<Value>;

/// Walks `object` beside `prior`, outermost fields first.
pub fn edit(fields: &[Field], prior: Option<&Value>, object: &Value, editor: Editor) -> Value {
    edit_attributes(object, |name, new| {
        let (field, null) = (find(fields, name)?, Value::null(new.ty()));
        let old = prior.and_then(|prior| prior.get(name)).unwrap_or(&null);
        editor(field, Change { old, new, holder: object }).or_else(|| {
            let nesting = field.nesting.filter(|_| !new.children().is_empty())?;
            let inside = |old: Option<&Value>, new: &Value| edit(&field.inner, old, new, editor);
            let element = |(at, element): (usize, &Value)| match nesting {
                // An element of a set continues the one that it turns out to agree with.
                Nesting::Set => {
                    let mut trials = old.children().iter().map(|own| (own, inside(Some(own), element)));
                    let found = trials.find(|(own, edited)| agrees(&field.inner, own, edited));
                    found.map_or_else(|| inside(None, element), |(_, edited)| edited)
                }
                _ => inside(old.at(&[new.step_to(at)]), element),
            };
            Some(match nesting.is_single() {
                true => inside(present(old), new),
                false => new.with_children(new.children().iter().enumerate().map(element).collect()),
            })
        })
    })
}

fn agrees(fields: &[Field], old: &Value, new: &Value) -> bool {
    fields.iter().all(|field| match (old.get(&field.name), new.get(&field.name)) {
        (Some(old), Some(new)) if new.is_null() => {
            field.default.as_ref().map_or(field.computed || old.is_null() || is_zero(old), |own| own.same(old))
        }
        (Some(old), Some(new)) => field.nesting.is_some() || !new.is_known() || old.same(new),
        _ => true,
    })
}

fn type_of(field: &Field) -> Type {
    field.attribute().ty
}

/// For the paths whose change forces replacement.
struct Search<'a> {
    formulas: &'a Formulas<'a>,
    legacy: bool,
    path: Path,
    found: Vec<Path>,
}

impl Search<'_> {
    fn object(&mut self, fields: &[Field], before: Option<&Value>, after: Option<&Value>) {
        let null = Value::null(Type::Dynamic);
        for field in fields.iter().filter(|field| field.holds(|own| own.forces_replacement.is_some())) {
            let [old, new] = [before, after].map(|own| own.and_then(|own| own.get(&field.name)).unwrap_or(&null));
            if differs(self.legacy, Some(old), Some(new)) {
                self.path.push(PathStep::Attribute(field.name.clone()));
                self.field(field, Change { old, new, holder: after.or(before).unwrap_or(&null) });
                self.path.pop();
            }
        }
    }

    fn field(&mut self, field: &Field, change: Change) {
        let (Change { old, new, .. }, start) = (change, self.found.len());
        match field.nesting {
            None => {}
            Some(Nesting::Single | Nesting::Group) if new.is_null() => {}
            Some(Nesting::Single | Nesting::Group) => self.object(&field.inner, present(old), Some(new)),
            // To the SDK, an element of a set that changes at all is one that goes and one that comes.
            Some(Nesting::Set) if self.legacy => {
                let lacks = |set: &Value, element: &Value| {
                    !set.children().iter().any(|own| without_zeros(own).same(&without_zeros(element)))
                };
                for element in old.children().iter().filter(|own| lacks(new, own)) {
                    self.object(&field.inner, Some(element), None);
                }
                for element in new.children().iter().filter(|own| lacks(old, own)) {
                    self.object(&field.inner, None, Some(element));
                }
            }
            // The framework pairs even a set's elements by position, and never looks at one that has gone.
            Some(nesting) => {
                let gone = if self.legacy { old.children().len() } else { 0 };
                for at in 0..new.children().len().max(gone) {
                    let step = if at < new.children().len() { new } else { old }.step_to(at);
                    let before = if nesting == Nesting::Map { old.position_of(&step) } else { Some(at) };
                    self.path.push(step);
                    self.object(&field.inner, before.and_then(|at| old.children().get(at)), new.children().get(at));
                    self.path.pop();
                }
            }
        }
        // The protocol has no path into a set, so the set as a whole takes the blame.
        let blames_set = field.nesting == Some(Nesting::Set) && self.found.drain(start..).count() > 0;
        // On a list of blocks, the SDK's flag is about their number alone.
        let is_counted = self.legacy && field.nesting == Some(Nesting::List) && new.is_known();
        let formula = field.forces_replacement.as_ref();
        let formula = formula.filter(|_| !is_counted || old.children().len() != new.children().len());
        let forces = |formula| !new.is_wholly_known() || self.formulas.test(formula, change) == Some(true);
        if blames_set || formula.is_some_and(forces) {
            self.found.push(self.path.clone());
        }
    }
}

/// With nulls for what the SDK cannot tell from them.
fn without_zeros(object: &Value) -> Value {
    edit_attributes(object, |_, own| is_zero(own).then(|| Value::null(own.ty())))
}
