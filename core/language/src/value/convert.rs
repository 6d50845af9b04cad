//! Converts a value to a type constraint.
//!
//! Types are checked first and content second, so a null or an unknown is refused wherever a known value of its
//! type would always be. Marks and causes stay on the parts that had them.

use std::fmt;
use std::rc::Rc;

use super::{Data, Number, ObjectType, Path, PathStep, Type, Value, show_path, unify, unify_values};
use crate::limits::cost;

/// Why a value does not fit. It never quotes the value, which may be sensitive.
#[derive(Clone, Debug)]
pub struct Mismatch {
    pub path: Path,
    pub problem: String,
}

/// Converts `value` to fit the constraint `to`. The types are checked first, and then the value itself.
pub fn convert(value: &Value, to: &Type) -> Result<Value, Mismatch> {
    if matches!((value.data(), to), (_, Type::Dynamic) | (Data::String(_), Type::String) | (Data::Bool(_), Type::Bool))
    {
        return Ok(value.clone());
    }
    let from = value.ty();
    if from == *to {
        return Ok(value.clone());
    }
    check(&from, to)?;
    cast(value, to)
}

/// The fuel that [`convert`] takes.
pub fn conversion_cost(value: &Value, to: &Type) -> usize {
    match value.data() {
        _ if to.is_dynamic() => 0,
        Data::Bool(_) => 0,
        Data::String(_) if *to == Type::String => 0,
        Data::String(text) => cost::of_text(text),
        Data::Number(_) if *to == Type::Number => 0,
        Data::Number(number) => cost::ALLOCATION + number.cost(),
        _ if value.ty() == *to => 0,
        _ => {
            let (nodes, of_types) =
                (value.summary().nodes as usize, value.summary().type_nodes as usize / cost::TYPE_NODES_PER_FUEL);
            match value.children().len() > 1 && to.measure().has_set {
                true => nodes * cost::SORTING + of_types,
                false => nodes * cost::CONVERTING + of_types + to.nodes() / cost::TYPE_NODES_PER_FUEL,
            }
        }
    }
}

/// Whether some value of the type `from` can be converted.
pub fn is_convertible(from: &Type, to: &Type) -> bool {
    check(from, to).is_ok()
}

/// Words that go on from a colon: "at `.ports[0]`, a number is needed, not a bool".
impl fmt::Display for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if !self.path.is_empty() {
            write!(out, "at `{}`, ", show_path(&self.path))?;
        }
        out.write_str(&self.problem)
    }
}

impl Mismatch {
    /// A mismatch of the value as a whole.
    pub fn new(problem: impl Into<String>) -> Mismatch {
        Mismatch { path: Vec::new(), problem: problem.into() }
    }

    /// The same mismatch, seen from one level further out.
    pub fn inside(mut self, step: PathStep) -> Mismatch {
        self.path.insert(0, step);
        self
    }

    fn missing(name: &str) -> Mismatch {
        Mismatch::new(format!("the attribute `{name}` is missing"))
    }

    fn mixed() -> Mismatch {
        Mismatch::new("all elements must have one type, and these cannot be converted to one")
    }
}

/// Fails if no value of the type `from` could be converted.
fn check(from: &Type, to: &Type) -> Result<(), Mismatch> {
    match (from, to) {
        (Type::Dynamic, _) | (_, Type::Dynamic) => Ok(()),
        _ if from == to => Ok(()),
        // Whether a string holds a number or a bool is for `cast` to find. A number and a bool never convert to each
        // other.
        (Type::Number | Type::Bool, Type::String) | (Type::String, Type::Number | Type::Bool) => Ok(()),
        (Type::List(from) | Type::Set(from), Type::List(to) | Type::Set(to)) | (Type::Map(from), Type::Map(to)) => {
            check(from, to)
        }
        (Type::Tuple(tuple), Type::List(_) | Type::Set(_)) => {
            let element = element_for(from, to)?;
            let mut members = tuple.elements.iter().enumerate();
            members
                .try_for_each(|(at, ty)| check(ty, &element).map_err(|mismatch| mismatch.inside(PathStep::Index(at))))
        }
        (Type::Object(object), Type::Map(_)) => {
            let element = element_for(from, to)?;
            object.iter().try_for_each(|(key, ty)| {
                check(ty, &element).map_err(|mismatch| mismatch.inside(PathStep::Key(key.clone())))
            })
        }
        (Type::Tuple(given), Type::Tuple(wanted)) if !from.has_shape_of(to) => Err(Mismatch::new(format!(
            "a tuple of {} elements is needed, not of {}",
            wanted.elements.len(),
            given.elements.len()
        ))),
        (Type::Tuple(given), Type::Tuple(wanted)) => {
            let mut pairs = given.elements.iter().zip(&wanted.elements).enumerate();
            pairs.try_for_each(|(at, (from, to))| {
                check(from, to).map_err(|mismatch| mismatch.inside(PathStep::Index(at)))
            })
        }
        (Type::Object(_) | Type::Map(_), Type::Object(wanted)) => check_attributes(from, wanted),
        _ => Err(Mismatch::new(format!("{} is needed, not {}", to.describe(), from.describe()))),
    }
}

/// Only the wanted attributes are looked at. Any others are dropped in converting, with no error.
fn check_attributes(from: &Type, wanted: &ObjectType) -> Result<(), Mismatch> {
    for (at, (name, to)) in wanted.iter().enumerate() {
        let given = match from {
            // A map may lack the key, so only its content can tell.
            Type::Map(_) if wanted.is_optional(at) => continue,
            Type::Map(element) => element,
            _ => match from.attribute(name) {
                Some(given) => given,
                None if wanted.is_optional(at) => continue,
                None => return Err(Mismatch::missing(name)),
            },
        };
        check(given, to).map_err(|mismatch| mismatch.inside(PathStep::Attribute(name.clone())))?;
    }
    Ok(())
}

/// The type that each member of a tuple or object is converted to, on its way into the collection `to`.
fn element_for(from: &Type, to: &Type) -> Result<Type, Mismatch> {
    let (members, element) = (from.members(), &to.members()[0]);
    if !element.is_dynamic() || members.is_empty() {
        return Ok(element.clone());
    }
    let unified = unify(members).ok_or_else(Mismatch::mixed)?;
    // A map goes on and is judged by its content; a list or set is refused here.
    let is_hopeless = unified.is_dynamic() && !matches!(to, Type::Map(_)) && !members.iter().all(Type::is_dynamic);
    if is_hopeless { Err(Mismatch::mixed()) } else { Ok(unified) }
}

/// The types have passed [`check`].
fn cast(value: &Value, to: &Type) -> Result<Value, Mismatch> {
    let from = value.ty();
    let converted = match (value.data(), to) {
        _ if to.is_dynamic() || from == *to => return Ok(value.clone()),
        (Data::Null(_), _) => Value::null(filled_in(&from, to)),
        (Data::Unknown(..), _) => cast_unknown(value, &from, to),
        (Data::Number(number), _) => Value::string(number.to_string()),
        (Data::Bool(flag), _) => Value::string(flag.to_string()),
        (Data::String(text), Type::Bool) => match &**text {
            "true" | "1" => Value::bool(true),
            "false" | "0" => Value::bool(false),
            _ => return Err(Mismatch::new("a bool is needed, and the string is not `\"true\"` or `\"false\"`")),
        },
        (Data::String(text), _) => Value::number(
            Number::parse(text).ok_or_else(|| Mismatch::new("a number is needed, and the string does not hold one"))?,
        ),
        (_, Type::Tuple(wanted)) => Value::tuple(cast_children(value, |at| &wanted.elements[at])?),
        (_, Type::Object(wanted)) => cast_to_object(value, wanted)?,
        // cty keeps the set's element type here, whatever was asked for.
        (_, Type::List(_)) if !value.has_known_length() => value.unknown_as(Type::list(from.members()[0].clone())),
        _ => cast_to_collection(value, &from, to)?,
    };
    Ok(converted.marked(value.marks()))
}

fn cast_children<'t>(value: &Value, to: impl Fn(usize) -> &'t Type) -> Result<Vec<Value>, Mismatch> {
    let children = value.children().iter().enumerate();
    children.map(|(at, child)| cast(child, to(at)).map_err(|mismatch| mismatch.inside(value.step_to(at)))).collect()
}

fn cast_to_object(value: &Value, wanted: &ObjectType) -> Result<Value, Mismatch> {
    let is_map = value.as_mapping().is_some_and(|mapping| mapping.is_map());
    let attributes = wanted.iter().enumerate().map(|(at, (name, to))| {
        let converted = match value.get(name) {
            // `check` has passed over a map's optional attributes, so their types are checked only now.
            Some(given) if is_map => convert(given, to),
            Some(given) => cast(given, to),
            None if wanted.is_optional(at) => Ok(Value::null(to.clone())),
            None => return Err(Mismatch::missing(name)),
        };
        converted.map(bare_if_null).map_err(|mismatch| mismatch.inside(PathStep::Attribute(name.clone())))
    });
    Ok(Value::object_of(wanted.names.clone(), attributes.collect::<Result<_, _>>()?))
}

fn cast_to_collection(value: &Value, from: &Type, to: &Type) -> Result<Value, Mismatch> {
    let wanted = if from.is_collection() { to.members()[0].clone() } else { element_for(from, to)? };
    let mut items = cast_children(value, |_| &wanted)?;
    if matches!((from, to), (Type::List(_) | Type::Set(_), _) | (_, Type::Set(_))) {
        items = items.into_iter().map(bare_if_null).collect();
    }
    let element = match Value::common_type(&items) {
        _ if items.is_empty() => from.element().filter(|_| wanted.is_dynamic()).unwrap_or(&wanted).without_optional(),
        Some(element) => element,
        // An `any` further in lets the elements come out different. Only these conversions try to fix that.
        None => {
            let can_unify = match to {
                Type::List(_) => !from.is_collection(),
                Type::Map(_) => wanted.is_collection() || matches!(wanted, Type::Object(_)),
                _ => false,
            };
            items = unify_values(&items).filter(|_| can_unify).ok_or_else(Mismatch::mixed)?.1;
            Value::common_type(&items).ok_or_else(Mismatch::mixed)?
        }
    };
    Ok(match (to, value.as_mapping()) {
        (Type::Map(_), mapping) => {
            Value::map_of(element, mapping.map_or_else(Rc::default, |mapping| mapping.keys().clone()), items)
        }
        (Type::Set(_), _) => Value::set(element, items),
        _ => Value::list(element, items),
    })
}

/// cty rebuilds a null attribute or element as it converts, which drops its marks.
fn bare_if_null(value: Value) -> Value {
    if value.is_null() { value.unmarked() } else { value }
}

fn cast_unknown(value: &Value, from: &Type, to: &Type) -> Value {
    let bounds = value.bounds();
    let (shortest, longest) = match from {
        Type::Tuple(_) | Type::Object(_) => (from.members().len(), Some(from.members().len())),
        _ => (bounds.shortest, bounds.longest),
    };
    value.unknown_as(filled_in(from, to)).refine(|refinements| {
        refinements.not_null = bounds.not_null;
        if to.is_collection() {
            // Equal elements merge in a set, so several may become one.
            refinements.shortest = if let Type::Set(_) = to { shortest.min(1) } else { shortest };
            refinements.longest = longest;
        }
    })
}

/// The constraint `to`, with what `from` says in place of each `any`.
fn filled_in(from: &Type, to: &Type) -> Type {
    if to.is_dynamic() {
        return from.clone();
    }
    if from.is_dynamic() || !to.has_dynamic() {
        return to.without_optional();
    }
    let given = |at: usize| match to {
        Type::Object(wanted) => from.element().or(from.attribute(&wanted.names[at])).cloned(),
        Type::Tuple(_) => from.members().get(at).cloned(),
        _ => unify(from.members()),
    };
    let members = to.members().iter().enumerate();
    to.with_members(members.map(|(at, to)| filled_in(&given(at).unwrap_or(Type::Dynamic), to)).collect())
}
