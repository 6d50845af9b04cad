//! The proposed new state: the configuration, with the prior value wherever it leaves a computed attribute unset.
//!
//! Invariant: whatever the configuration sets is in the result unchanged.
//! OpenTofu: internal/plans/objchange/objchange.go

use super::{Attribute, Block, Nesting, edit_attributes, part};
use crate::value::{PathStep, Type, Value};

impl Block {
    /// What a provider is asked to plan from. `prior` is null for a create.
    pub fn proposed(&self, prior: &Value, config: &Value) -> Value {
        match (prior.is_null(), config.is_null()) {
            (true, true) => prior.clone(),
            // A create has no prior values, so its computed attributes stay null, for the provider to make unknown.
            (true, false) => self.proposed_object(&self.empty_value(), config),
            (false, _) => self.proposed_object(prior, config),
        }
    }

    /// The planned value of a data source that is read during apply: unset computed attributes are unknown.
    pub fn deferred_read(&self, config: &Value) -> Value {
        self.proposed_object(&Value::unknown(self.ty().clone()), config)
    }

    /// For each element of the set `config`, the position of the element of `prior` that it continues.
    ///
    /// Elements have no identity, so each takes the first free one that it could have led to. That is not always
    /// the best pairing, but it is the one whose computed values show up in a plan.
    pub fn pair_elements(&self, prior: &Value, config: &Value) -> Vec<Option<usize>> {
        let candidates = prior.children();
        let mut free: Vec<usize> = (0..candidates.len()).collect();
        let pair = |element| {
            let found = free.iter().position(|&at| self.could_lead_to(element, &candidates[at]))?;
            Some(free.remove(found))
        };
        config.children().iter().map(pair).collect()
    }

    fn proposed_object(&self, prior: &Value, config: &Value) -> Value {
        if config.as_mapping().is_none() { prior.clone() } else { self.merge(prior, config) }
    }

    fn merge(&self, prior: &Value, config: &Value) -> Value {
        if !self.holds().computed {
            return config.clone();
        }
        edit_attributes(config, |name, written| {
            // Nothing is written and nothing was there, as with most attributes of a create.
            if written.is_null() && prior.get(name).is_some_and(|before| before.same(written)) {
                return None;
            }
            let before = |ty: &Type| part(prior, &PathStep::Attribute(name.clone()), ty);
            let Some(attribute) = self.attribute(name) else {
                let nested = self.block(name).filter(|_| !written.children().is_empty())?;
                return nested.block.merge_nested(nested.nesting, &before(&nested.ty()), written, Block::proposed);
            };
            // Left to the provider, so it keeps what the provider gave it before.
            if attribute.computed && written.is_null() {
                let before = before(&attribute.ty);
                return (!before.same(written) && !attribute.was_written(&before)).then_some(before);
            }
            let (nesting, block) = attribute.nested.as_ref()?;
            block.merge_nested(*nesting, &before(&attribute.ty), written, Block::merge)
        })
    }

    /// `None` if the result is `config` itself.
    fn merge_nested(
        &self,
        nesting: Nesting,
        prior: &Value,
        config: &Value,
        merge: fn(&Block, &Value, &Value) -> Value,
    ) -> Option<Value> {
        if !self.holds().computed || config.children().is_empty() || prior.same(config) {
            return None;
        }
        if nesting.is_single() {
            return Some(merge(self, prior, config));
        }
        let partners = match nesting {
            Nesting::Set => self.pair_elements(prior, config),
            _ => (0..config.children().len()).map(|at| prior.position_of(&config.step_to(at))).collect(),
        };
        let elements = config.children().iter().zip(partners).map(|(element, partner)| match partner {
            Some(at) => merge(self, &prior.children()[at], element),
            // In a deferred read only a list's elements get unknowns. Those of a map or set keep their nulls.
            None if nesting == Nesting::List && !prior.is_known() => {
                merge(self, &prior.unknown_as(self.ty().clone()), element)
            }
            None => element.clone(),
        });
        Some(config.with_children(elements.collect()))
    }

    /// Whether `prior` is `config` with computed attributes filled in. Only what `prior` holds is looked at, so
    /// further nested blocks in `config` do not count against it.
    fn could_lead_to(&self, config: &Value, prior: &Value) -> bool {
        let Some(prior) = prior.as_mapping() else { return true };
        prior.iter().all(|(name, before)| {
            let Some(written) = config.get(name) else { return false };
            if written.same(before) {
                return true;
            }
            // No attempt is made to see into a set, even a computed one that is left unset.
            if written.as_mapping().is_none() && matches!(written.ty(), Type::Set(_)) {
                return false;
            }
            match self.nested(name) {
                None => written.is_null() && self.attribute(name).is_some_and(|attribute| attribute.computed),
                Some((nesting, block)) if nesting.is_single() => block.could_lead_to(written, before),
                Some((_, block)) => before.children().iter().enumerate().all(|(at, element)| {
                    written.at(&[before.step_to(at)]).is_some_and(|written| block.could_lead_to(written, element))
                }),
            }
        })
    }
}

impl Attribute {
    /// Whether `prior` must have come from a configuration, as it holds something that no provider computes.
    /// Unsetting the attribute then removes the value.
    fn was_written(&self, prior: &Value) -> bool {
        self.optional && self.holds_written(prior)
    }

    fn holds_written(&self, value: &Value) -> bool {
        let Some((nesting, block)) = &self.nested else { return false };
        let mut members = nesting.objects(value).iter().filter_map(Value::as_mapping).flat_map(|object| object.iter());
        members.any(|(name, member)| {
            !member.is_null()
                && block.attribute(name).is_some_and(|attribute| !attribute.computed || attribute.holds_written(member))
        })
    }
}
