//! Remembers which `==` and `!=` have only ever met operands of types that cannot be equal.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::source::Span;
use crate::value::{Type, Value};

/// What each comparison has met so far, by the places of its operands.
#[derive(Default)]
pub struct Comparisons(RefCell<FxHashMap<[Span; 2], Met>>);

pub struct Mismatched {
    pub spans: [Span; 2],
    /// The first operands that it met.
    pub values: [Value; 2],
    /// The types follow from declarations, whatever values the variables are given.
    pub is_declared: bool,
    /// At another time, an operand was null.
    pub met_null: bool,
}

#[derive(Default)]
struct Met {
    mismatch: Option<([Value; 2], bool)>,
    matched: bool,
    null: bool,
}

impl Comparisons {
    /// Records one evaluation of a comparison. With `is_declared` there is no plan yet, so the types come from
    /// declarations. True if the types have ever clashed here.
    pub(super) fn note(&self, spans: [Span; 2], [a, b]: [&Value; 2], is_declared: bool) -> bool {
        let is_untyped = |value: &Value| value.as_unknown().is_some_and(|unknown| unknown.ty.is_dynamic());
        if is_untyped(a) || is_untyped(b) {
            return false;
        }
        let mut all = self.0.borrow_mut();
        let met = all.entry(spans).or_default();
        if a.is_null() || b.is_null() {
            met.null = true;
        } else if met.matched || !clash(&a.ty(), &b.ty(), a.is_wholly_known(), b.is_wholly_known(), 3) {
            // Validation knows types only in part, so what it lets pass may yet turn out to clash.
            met.matched |= !is_declared;
        } else if met.mismatch.is_none() {
            met.mismatch = Some(([a.clone(), b.clone()], is_declared));
        }
        met.mismatch.is_some()
    }

    /// In source order.
    pub fn mismatched(&self) -> Vec<Mismatched> {
        let mut found: Vec<Mismatched> = Vec::new();
        for (&spans, met) in self.0.borrow().iter().filter(|(_, met)| !met.matched) {
            if let Some((values, is_declared)) = met.mismatch.clone() {
                let at = found.partition_point(|other| other.spans < spans);
                found.insert(at, Mismatched { spans, values, is_declared, met_null: met.null });
            }
        }
        found
    }
}

/// Tuples of two lengths, and objects with other attributes, differ as values do, so they are no clash.
fn clash(a: &Type, b: &Type, a_known: bool, b_known: bool, depth: usize) -> bool {
    let members = || {
        let mut pairs = a.members().iter().zip(b.members());
        depth > 0 && pairs.any(|(a, b)| clash(a, b, a_known, b_known, depth - 1))
    };
    match (a, b) {
        (Type::Dynamic, _) | (_, Type::Dynamic) => false,
        (Type::List(x), Type::List(y)) | (Type::Set(x), Type::Set(y)) | (Type::Map(x), Type::Map(y)) => {
            // `tolist([])` is known and has no element type, which sets it apart from every list that has one.
            x.is_dynamic() != y.is_dynamic() && if x.is_dynamic() { a_known } else { b_known } || members()
        }
        (Type::Tuple(x), Type::Tuple(y)) => x.elements.len() == y.elements.len() && members(),
        (Type::Object(x), Type::Object(y)) => x.names == y.names && members(),
        _ => std::mem::discriminant(a) != std::mem::discriminant(b),
    }
}
