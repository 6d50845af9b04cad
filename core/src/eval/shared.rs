//! Works out once what is the same in every instance of a block.
//!
//! `element(a[*].id, count.index)` would otherwise go through all of `a` for each instance. Invariant: this changes
//! no value and no diagnostic, since whatever read `count`, `each`, `self` or chance, or had a fault, is never kept.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Evaluator;
use crate::syntax::{Expr, ExprKind};
use crate::value::Value;

/// Anything quicker is not worth keeping.
const LEAST_STEPS: u64 = 100;

/// By module instance and the address of the expression, so it must not outlive the configuration.
#[derive(Default)]
pub struct Shared(RefCell<FxHashMap<(usize, *const Expr), Value>>);

#[derive(Clone, Copy)]
pub struct Share<'s> {
    pub values: &'s Shared,
    /// Tells the instances of a module apart.
    pub frame: usize,
}

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn shared(&mut self, share: Share, expr: &Expr) -> Value {
        let is_leaf = matches!(expr.kind, ExprKind::Literal(_) | ExprKind::Reference(_));
        if is_leaf || self.stopped || !self.bindings.is_empty() || self.cx.template_depth.get() > 0 {
            return self.compute(expr);
        }
        let key = (share.frame, std::ptr::from_ref(expr));
        if let Some(value) = share.values.0.borrow().get(&key) {
            return value.clone();
        }
        let (varied, start, spent) = (std::mem::take(&mut self.varies), self.mark(), self.cx.spent());
        let value = self.compute(expr);
        if !self.varies && self.mark() == start && self.cx.spent() >= spent + LEAST_STEPS {
            share.values.0.borrow_mut().insert(key, value.clone());
        }
        self.varies |= varied;
        value
    }
}
