//! Plans, applies and reads an object of a declared type: the type's formulas, around the one planner.
//!
//! Invariant: nothing here repairs a declaration. One that breaks the provider contract gets OpenTofu's own error,
//! which is what a bug report wants to show.

use planpad_language::provider::Planned;
use planpad_language::schema::{Nesting, edit_attributes};
use planpad_language::value::{Type, Value};

use super::formula::{Change, Formulas};
use super::model::{Field, find};
use crate::object::{is_zero, present};
use crate::provider::Context;

/// A difference that `suppress_diff` passes is taken out of the configuration before the planner sees it.
pub fn plan(cx: Context, fields: &[Field], formulas: &Formulas, prior: &Value, config: &Value) -> Planned {
    let config = edit(fields, Some(prior), config, &|field, change| {
        let formula = field.suppress_diff.as_ref()?;
        let new = present(change.new).or(field.default.as_ref()).unwrap_or(change.new);
        let is_asked = new.is_wholly_known() && !change.old.is_null() && !new.same(change.old);
        (is_asked && formulas.test(formula, Change { new, ..change })?).then(|| change.old.clone())
    });
    crate::plan::plan(Context { formulas: Some(formulas), ..cx }, prior, &config)
}

/// `draft` with what `backend` gives wherever it has no value yet. Each top-level field sees those before it.
pub fn filled(fields: &[Field], formulas: &mut Formulas, prior: &Value, draft: &Value) -> Value {
    let mut object = draft.clone();
    for field in fields.iter().filter(|field| field.holds(|inner| inner.backend.is_some())) {
        object = edit(std::slice::from_ref(field), present(prior), &object, &|inner, change| {
            let formula = inner.backend.as_ref().filter(|_| change.new.is_null() || !change.new.is_known())?;
            let holder = if std::ptr::eq(inner, field) { &formulas.root } else { change.holder };
            formulas.value(formula, Change { holder, ..change }, &type_of(inner), false)
        });
        let filled = object.get(&field.name).cloned();
        formulas.root =
            filled.map_or(formulas.root.clone(), |filled| formulas.root.clone().with_attribute(&field.name, filled));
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
                    let mut trials =
                        old.children().iter().map(|candidate| (candidate, inside(Some(candidate), element)));
                    let found = trials.find(|(candidate, edited)| agrees(&field.inner, candidate, edited));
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
            field.default.as_ref().map_or(field.computed || old.is_null() || is_zero(old), |default| default.same(old))
        }
        (Some(old), Some(new)) => field.nesting.is_some() || !new.is_known() || old.same(new),
        _ => true,
    })
}

fn type_of(field: &Field) -> Type {
    field.attribute().ty
}
