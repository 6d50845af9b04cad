//! Reads a type expression, such as `map(object({ size = optional(number, 1) }))`.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Context;
use super::constraint::{AttributeDefaults, Constraint, Defaults};
use crate::diagnostic::{Code, Diagnostic, has_errors};
use crate::dialect::{Dialect, Switch};
use crate::order::Order;
use crate::source::Span;
use crate::syntax::{Call, Expr, ExprKind, Traversal};
use crate::value::{Type, Value, convert};

/// The types that are written as one word.
pub const KEYWORDS: [&str; 4] = ["string", "number", "bool", "any"];
const CONSTRUCTORS: [(&str, &str); 5] = [
    ("list", "list(string)"),
    ("set", "set(string)"),
    ("map", "map(string)"),
    ("object", "object({ name = string })"),
    ("tuple", "tuple([string, number])"),
];
/// Other languages' words for the same types.
const SYNONYMS: [(&[&str], &str); 5] = [
    (&["str", "text"], "string"),
    (&["int", "integer", "float", "double", "num"], "number"),
    (&["boolean"], "bool"),
    (&["array"], "list"),
    (&["dict", "hash"], "map"),
];

impl Constraint {
    /// Reads `expr` as a type, without evaluating it. `None` after an error.
    pub fn read(cx: &Context, expr: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Option<Constraint> {
        Reader { cx, diagnostics }.type_expression(expr)
    }
}

/// Whether `traversal` is a word such as `string`. Where `convert` exists, that is no reference, wherever it stands.
pub fn is_type_keyword(traversal: &Traversal, dialect: Dialect) -> bool {
    traversal.steps.is_empty() && KEYWORDS.contains(&&*traversal.root.name) && dialect.has(Switch::ConvertFunction)
}

struct Reader<'a> {
    cx: &'a Context,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    /// Reports `error`, unless the parser has given up on `expr`.
    fn refuse<T>(&mut self, expr: &Expr, error: Diagnostic) -> Option<T> {
        self.diagnostics.extend((!matches!(expr.kind, ExprKind::Broken)).then_some(error));
        None
    }

    fn constant(&mut self, expr: &Expr) -> Option<Value> {
        let start = self.diagnostics.len();
        let value = super::constant(self.cx, expr, self.diagnostics);
        (!has_errors(&self.diagnostics[start..]) && value.is_wholly_known()).then_some(value)
    }

    fn type_expression(&mut self, expr: &Expr) -> Option<Constraint> {
        if let Some(keyword) = expr.as_keyword() {
            let ty = match &*keyword {
                "string" => Type::String,
                "number" => Type::Number,
                "bool" => Type::Bool,
                "any" => Type::Dynamic,
                other => return self.refuse(expr, misused(other, expr.span, expr.span)),
            };
            return Some(ty.into());
        }
        let Some(call) = expr.as_call() else {
            let error = invalid(
                expr.span,
                "A type is `string`, `number`, `bool`, `any`, or one built from others, such as `list(string)`.",
            );
            let error = match (expr.as_map(), expr.as_list()) {
                (Some(_), _) => error.hint("For a value with these attributes, write `object({ … })`."),
                (_, Some(_)) => error.hint("For any number of elements, write `list(…)`."),
                _ if expr.is_quoted() => error.hint("Write it without quotes."),
                _ => error,
            };
            return self.refuse(expr, error);
        };
        let name = &*call.name.name;
        let collection: fn(Type) -> Type = match (name, &call.arguments[..]) {
            ("list", [_]) => Type::list,
            ("set", [_]) => Type::set,
            ("map", [_]) => Type::map,
            ("object", [attributes]) => return self.object_type(attributes),
            ("tuple", [elements]) => return self.tuple_type(elements),
            (_, arguments) => {
                let extra = arguments.get(1).map_or(call.parentheses, |second| second.span);
                let span =
                    if CONSTRUCTORS.iter().any(|(constructor, _)| *constructor == name) { extra } else { expr.span };
                return self.refuse(expr, misused(name, span, call.name.span));
            }
        };
        let element = self.type_expression(&call.arguments[0])?;
        Some(Constraint {
            ty: collection(element.ty),
            defaults: element.defaults.map(|each| Rc::new(Defaults::Elements(each))),
        })
    }

    fn tuple_type(&mut self, expr: &Expr) -> Option<Constraint> {
        let Some(items) = expr.as_list() else { return self.refuse(expr, misused("tuple", expr.span, expr.span)) };
        // All are read before the first failure counts, so that each mistake is reported.
        let elements: Vec<_> = items.iter().map(|item| self.type_expression(item)).collect();
        let (types, defaults): (Vec<_>, Vec<_>) = elements
            .into_iter()
            .map(|element| element.map(|element| (element.ty, element.defaults)))
            .collect::<Option<_>>()?;
        let defaults = defaults.iter().any(Option::is_some).then(|| Rc::new(Defaults::Tuple(defaults)));
        Some(Constraint { ty: Type::tuple(types), defaults })
    }

    fn object_type(&mut self, expr: &Expr) -> Option<Constraint> {
        let Some(items) = expr.as_map() else { return self.refuse(expr, misused("object", expr.span, expr.span)) };
        let (mut types, mut defaults, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        for item in items {
            let Some(name) = item.key.as_keyword() else {
                self.refuse::<()>(
                    &item.key,
                    invalid(item.key.span, "An attribute's name is written bare, without quotes."),
                );
                continue;
            };
            if !seen.insert(name.clone()) {
                self.diagnostics
                    .push(invalid(item.key.span, &format!("This object type already has an attribute `{name}`.")));
                continue;
            }
            let optional = item.value.as_call().filter(|call| &*call.name.name == "optional");
            let attribute = match &optional {
                Some(call) => self.optional_type(name.clone(), call),
                None => self.type_expression(&item.value).map(|Constraint { ty, defaults }| {
                    (ty, AttributeDefaults { name: name.clone(), value: None, inside: defaults })
                }),
            };
            let Some((ty, attribute_defaults)) = attribute else { continue };
            types.push((name, (ty, optional.is_some())));
            if attribute_defaults.value.is_some() || attribute_defaults.inside.is_some() {
                defaults.push(attribute_defaults);
            }
        }
        defaults.order_by(|a, b| a.name.cmp(&b.name));
        let defaults = (!defaults.is_empty()).then(|| Rc::new(Defaults::Object(defaults)));
        (types.len() == items.len()).then(|| Constraint { ty: Type::object_with_optional(types), defaults })
    }

    fn optional_type(&mut self, name: Rc<str>, call: &Call) -> Option<(Type, AttributeDefaults)> {
        if !matches!(call.arguments.len(), 1 | 2) {
            self.diagnostics.push(invalid(
                call.parentheses,
                "`optional` takes a type and, if you like, a default: `optional(number, 1)`.",
            ));
            return None;
        }
        let constraint = self.type_expression(&call.arguments[0]);
        let default = call.arguments.get(1).map(|expr| Some((self.constant(expr)?, expr.span)));
        let Constraint { ty, defaults: inside } = constraint?;
        let value = match default {
            None => None,
            Some(default) => {
                let (value, span) = default?;
                let misfit = |mismatch| {
                    Diagnostic::error(span, Code::InvalidDefaultValueForOptionalAttribute)
                        .detail(format!("The default for `{name}` does not fit its type: {mismatch}."))
                };
                Some(convert(&value, &ty).map_err(|mismatch| self.diagnostics.push(misfit(mismatch))).ok()?)
            }
        };
        Some((ty, AttributeDefaults { name, value, inside }))
    }
}

fn invalid(span: Span, detail: &str) -> Diagnostic {
    Diagnostic::error(span, Code::InvalidTypeSpecification).detail(detail)
}

/// `word`, which is written at `written`, does not make a type as it stands.
fn misused(word: &str, span: Span, written: Span) -> Diagnostic {
    if let Some((_, example)) = CONSTRUCTORS.iter().find(|(name, _)| *name == word) {
        return invalid(span, &format!("`{word}` takes one argument that says what it holds, as in `{example}`."));
    }
    if KEYWORDS.contains(&word) {
        return invalid(span, &format!("`{word}` is written alone, without parentheses."));
    }
    if word == "optional" {
        return invalid(span, "`optional` can wrap only the type of an attribute inside `object({ … })`.")
            .hint("To make a whole variable optional, give it a `default`, such as `null`.");
    }
    let error = invalid(span, &format!("There is no type called `{word}`."));
    match SYNONYMS.iter().find(|(words, _)| words.contains(&word)) {
        Some((_, keyword)) => error.hint(format!("Did you mean `{keyword}`?")),
        None => error.suggest(word, written, KEYWORDS.into_iter().chain(CONSTRUCTORS.map(|(name, _)| name))),
    }
}
