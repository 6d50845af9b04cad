//! One step into a value, by attribute or by index, and what to say where it leads nowhere.

use std::rc::Rc;

use super::mention;
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Switch;
use crate::source::Sources;
use crate::source::Span;
use crate::syntax::{Step, StepKind};
use crate::value::{Data, Type, Value, convert};

/// A big map is not searched to its end for a near name.
pub(super) const KEYS_SEARCHED: usize = 200;

/// A step that failed. Most are thrown away, so the search for a near name is left to whoever keeps one.
pub(super) struct Miss {
    pub error: Diagnostic,
    pub near: Option<Box<Near>>,
}

pub(super) struct Near {
    given: Rc<str>,
    span: Option<Span>,
    pub keys: Rc<[Rc<str>]>,
}

/// The attribute or element that `step` names. An error suggests a near name if there is one.
pub fn take_step(value: &Value, step: &Step) -> Result<Value, Diagnostic> {
    step_into(value, step, None).map_err(Miss::with_suggestion)
}

/// As [`take_step`], but the costly search for a near name is left to the caller.
pub(super) fn step_into(value: &Value, step: &Step, sources: Option<&Sources>) -> Result<Value, Miss> {
    match &step.kind {
        StepKind::Attribute(name) => attribute(value, name, step.span),
        StepKind::Index(key) => index(value, key, step.span, sources),
    }
}

impl Miss {
    /// The error, with a "did you mean" if some key is close.
    pub fn with_suggestion(self) -> Diagnostic {
        let Some(near) = self.near else { return self.error };
        self.error.suggest(&near.given, near.span, near.keys.iter().take(KEYS_SEARCHED))
    }
}

impl From<Diagnostic> for Miss {
    fn from(error: Diagnostic) -> Miss {
        Miss { error, near: None }
    }
}

/// An object's attribute or a map's element, known or not, with the marks of `value`.
fn member(value: &Value, name: &str) -> Option<Value> {
    let found = match value.data() {
        // An object of a provider with no schema is open: a name that it lacks is unknown, and no error.
        Data::Mapping(mapping) => mapping.get(name).cloned().or_else(|| mapping.unlisted())?,
        Data::Unknown(unknown, _) => match &unknown.ty {
            Type::Dynamic => value.unmarked(),
            // An unknown map may have any key, but an unknown object has just the attributes of its type.
            Type::Map(element) => value.unknown_as(Type::clone(element)),
            ty => value.unknown_as(ty.attribute(name)?.clone()),
        },
        _ => return None,
    };
    Some(found.marked(value.marks()))
}

fn attribute(value: &Value, name: &Rc<str>, span: Span) -> Result<Value, Miss> {
    if let Some(found) = member(value, name) {
        return Ok(found);
    }
    if value.is_null() {
        return Err(Diagnostic::error(span, Code::AttemptToGetAttributeFromNullValue)
            .detail(format!("The value before `.{name}` is null, so it has no attributes."))
            .hint("Test it with `== null` first, or give a fallback with `try`.")
            .into());
    }
    let name_span = Span { start: span.end.saturating_sub(name.len() as u32), ..span };
    let error = Diagnostic::error(span, Code::UnsupportedAttribute);
    Err(match value.ty() {
        Type::Object(_) => {
            with_keys(error, value, Some(name), Some(name_span), &format!("This object has no attribute `{name}`."))
        }
        Type::Map(_) => {
            let error = Diagnostic::error(span, Code::MissingMapElement);
            with_keys(error, value, Some(name), Some(name_span), &format!("This map has no key `{name}`."))
        }
        ty @ (Type::List(_) | Type::Set(_) | Type::Tuple(_)) => {
            let error = error.detail(format!("This is {}, which has elements and no attributes.", ty.describe()));
            error
                .hint(match ty {
                    _ if &**name == "length" => "Count the elements with `length(…)`.".to_owned(),
                    Type::Set(_) => format!("`[*].{name}` takes it from every element."),
                    _ => format!("`[0].{name}` takes it from one element, and `[*].{name}` from all."),
                })
                .into()
        }
        ty => error.detail(format!("This is {}, which has no attributes.", ty.describe())).into(),
    })
}

/// Lists the keys that there are, unless the value is secret.
fn with_keys(error: Diagnostic, value: &Value, given: Option<&Rc<str>>, span: Option<Span>, problem: &str) -> Miss {
    let keys = match (value.as_mapping(), value.as_unknown().map(|unknown| &unknown.ty)) {
        _ if value.marks().is_sensitive() || value.marks().is_ephemeral() => return error.detail(problem).into(),
        (Some(mapping), _) => mapping.keys(),
        (_, Some(Type::Object(object))) => &object.names,
        _ => return error.detail(problem).into(),
    };
    let listed = match keys.len() {
        0 => "It is empty.".to_owned(),
        1..=8 => format!("It has `{}`.", keys.join("`, `")),
        more => format!("It has `{}` and {} more.", keys[..6].join("`, `"), more - 6),
    };
    let near = given.map(|given| Box::new(Near { given: given.clone(), span, keys: keys.clone() }));
    Miss { error: error.detail(format!("{problem} {listed}")), near }
}

/// `value[key]`, where `span` covers the brackets. Without `sources`, it checks only what both dialects check.
pub(super) fn index(value: &Value, key: &Value, span: Span, sources: Option<&Sources>) -> Result<Value, Miss> {
    let invalid = |detail: String| Diagnostic::error(span, Code::InvalidIndex).detail(detail);
    if value.is_null() {
        return Err(Diagnostic::error(span, Code::AttemptToIndexNullValue)
            .detail("The value before the brackets is null, so it has no elements.")
            .hint("Test it with `== null` first, or give a fallback with `try`.")
            .into());
    }
    if key.is_null() {
        return Err(invalid("The index is null.".to_owned()).into());
    }
    // Nothing can be checked yet. The result takes its cause from whichever side has no type.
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
                .hint("Convert it with `tolist(…)` first, or go through it with a `for` expression.")
                .into());
            }
            ty => return Err(invalid(format!("This is {}, which has no elements.", ty.describe())).into()),
        },
    };
    // The collection decides the key's type, so `list["0"]` and `map[1]` both work.
    let key = convert(key, if is_named { &Type::String } else { &Type::Number })
        .map_err(|problem| invalid(format!("This cannot be an index into {}: {problem}.", value.describe())))?;
    let looks_inside =
        || key.is_known() && sources.is_some_and(|sources| sources.meets(Switch::KeysOfUnknownObjects, span));
    if !value.is_known() && matches!(value.ty(), Type::Object(_)) && !looks_inside() {
        return Ok(value.unknown_as(Type::Dynamic).marked(value.marks()));
    }
    if !key.is_known() {
        return Ok(key.unknown_as(value.ty().element().cloned().unwrap_or(Type::Dynamic)).marked(value.marks()));
    }
    let Some(name) = key.as_shared_str() else { return Ok(element(value, &key).map_err(invalid)?) };
    let Some(found) = member(value, name) else {
        // A "did you mean" would tell what a secret key is close to.
        let given = key.marks().is_empty().then_some(name);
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
        // An unknown list may be of any length, but the type of an unknown tuple gives its length.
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
            // The length of a secret list is secret too.
            _ if !value.marks().is_empty() => "there are not that many elements".to_owned(),
            _ if length == 0 => "there are no elements".to_owned(),
            _ => format!("the elements are numbered from 0 to {}", length - 1),
        };
        format!("The index is {}, but {reason}.", mention(key))
    })
}
