//! Warns of the attributes that a variable's type is sure to drop from what is written for it.

use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Switch;
use crate::eval::{self, Constraint, Context};
use crate::syntax::{Expr, ExprKind};
use crate::value::{Type, convert};

impl Constraint {
    /// Warns of each attribute written in `expr` that conversion is sure to drop.
    pub(super) fn warn_of_dropped(&self, cx: &Context, expr: &Expr, diagnostics: &mut Vec<Diagnostic>) {
        if !self.ty.members().is_empty() || matches!(self.ty, Type::Object(_)) {
            // OpenTofu looks only at native syntax.
            if !cx.sources.get(expr.span.file).is_json() {
                let start = diagnostics.len();
                dropped(cx, expr, &self.ty, diagnostics);
                for warning in &mut diagnostics[start..] {
                    if !cx.meets(Switch::DroppedAttributeWarning, warning.span) && !warning.is_error() {
                        warning.severity = crate::diagnostic::Severity::Advice;
                    }
                }
            }
        }
    }
}

fn dropped(cx: &Context, expr: &Expr, ty: &Type, diagnostics: &mut Vec<Diagnostic>) {
    let name = |key: &Expr| {
        let mut errors = Vec::new();
        let name = convert(&eval::constant(cx, key, &mut errors), &Type::String).ok()?;
        name.as_shared_str().filter(|_| errors.is_empty()).cloned()
    };
    match (&expr.kind, ty) {
        (ExprKind::Object(items), Type::Object(object)) => {
            for (item, name) in items.iter().filter_map(|item| Some((item, name(&item.key)?))) {
                let suggests = super::is_brief(diagnostics);
                match object.get(&name) {
                    Some(ty) => dropped(cx, &item.value, ty, diagnostics),
                    None => diagnostics.push(
                        Diagnostic::warning(item.key.span, Code::ObjectAttributeIsIgnored)
                            .detail(format!(
                                "The variable's type has no attribute `{name}` here, so this value is dropped."
                            ))
                            .suggest(&name, item.key.span, object.names.iter().take_while(|_| suggests)),
                    ),
                }
            }
        }
        (ExprKind::Object(items), Type::Map(element)) if !element.is_primitive() => {
            let named = items.iter().filter(|item| name(&item.key).is_some());
            named.for_each(|item| dropped(cx, &item.value, element, diagnostics));
        }
        (ExprKind::Tuple(items), Type::List(element) | Type::Set(element)) => {
            items.iter().for_each(|item| dropped(cx, item, element, diagnostics));
        }
        (ExprKind::Tuple(items), Type::Tuple(tuple)) if items.len() == tuple.elements.len() => {
            items.iter().zip(&tuple.elements).for_each(|(item, ty)| dropped(cx, item, ty, diagnostics));
        }
        (ExprKind::For(each), Type::Map(element) | Type::List(element) | Type::Set(element))
            if each.key.is_some() == matches!(ty, Type::Map(_)) =>
        {
            dropped(cx, &each.value, element, diagnostics);
        }
        _ => {}
    }
}
