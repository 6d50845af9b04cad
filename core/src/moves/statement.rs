//! One move, and how it stands to addresses and to other moves.

use std::rc::Rc;

use crate::address::{Address, InstanceKey, ModuleInstance, ModulePath, Resource, ResourceInstance};
use crate::source::Span;

pub struct Statement {
    /// It holds in every instance of this module, and its ends are relative to that.
    pub module: ModulePath,
    pub from: Address,
    pub to: Address,
    /// Neither end has a key on its last step, so all instances move and keep their keys.
    pub whole: bool,
    pub header: Span,
}

/// A step of a module's address. A key of `None` matches any.
type Step<'s> = (&'s Rc<str>, Option<&'s InstanceKey>);

/// One end of a statement, seen from the root.
struct End<'s> {
    steps: Vec<Step<'s>>,
    resource: Option<(&'s Resource, Option<&'s InstanceKey>)>,
}

impl Statement {
    pub fn new(module: ModulePath, from: &Address, to: &Address, header: Span) -> Statement {
        let has_last_key = |end: &Address| {
            end.resource.as_ref().map(|own| &own.1).or(end.module.0.last().map(|step| &step.1))
                != Some(&InstanceKey::None)
        };
        Statement {
            module,
            from: from.clone(),
            to: to.clone(),
            whole: !has_last_key(from) && !has_last_key(to),
            header,
        }
    }

    /// Where this statement puts the object at `address`, if it moves it.
    pub fn destination(&self, address: &ResourceInstance) -> Option<ResourceInstance> {
        let (from, steps) = (self.end(&self.from), &address.module.0);
        let matched = from.steps.len();
        if !starts_with(&exact(&address.module), &from.steps) {
            return None;
        }
        let mut module: Vec<_> = steps[..self.module.0.len()].iter().chain(self.to.module.0.iter()).cloned().collect();
        let (resource, key) = match (from.resource, &self.to.resource) {
            (Some((resource, key)), Some((to, to_key))) => {
                let fits = steps.len() == matched
                    && *resource == address.resource
                    && key.is_none_or(|key| *key == address.key);
                fits.then(|| (to.clone(), if self.whole { &address.key } else { to_key }.clone()))?
            }
            _ => {
                if self.whole {
                    module.last_mut()?.1 = steps[matched - 1].1.clone();
                }
                module.extend(steps[matched..].iter().cloned());
                (address.resource.clone(), address.key.clone())
            }
        };
        Some(ResourceInstance { module: ModuleInstance(module.into()), resource, key })
    }

    /// The part of an address that this statement moves as one.
    pub(super) fn unit(&self, address: &ResourceInstance) -> (ModuleInstance, Option<Resource>, Option<InstanceKey>) {
        let resource = self.from.resource.as_ref().map(|_| address.resource.clone());
        let key = resource.as_ref().filter(|_| !self.whole).map(|_| address.key.clone());
        (address.module.clone(), resource, key)
    }

    /// Whether an end is in `module` itself and, if one is given, names `resource`.
    pub(super) fn mentions(&self, module: &ModuleInstance, resource: Option<&Resource>) -> bool {
        [&self.from, &self.to].map(|end| self.end(end)).iter().any(|end| {
            end.steps.len() == module.0.len()
                && starts_with(&exact(module), &end.steps)
                && (resource.is_none() || end.resource.map(|own| own.0) == resource)
        })
    }

    /// Whether `other` must happen first: it moves things to where this one takes them from, or one is within the other.
    pub(super) fn follows(&self, other: &Statement) -> bool {
        let (from, to, other_from, other_to) =
            (self.end(&self.from), self.end(&self.to), other.end(&other.from), other.end(&other.to));
        if from.is_same(&other_to) {
            return true;
        }
        let is_nested = from.is_within(&other_to)
            || to.is_within(&other_to)
            || other_from.is_within(&from)
            || other_to.is_within(&from);
        // A module that only changes its key does not wait for the moves inside it, which wait for it.
        let only_changes_key =
            self.from.resource.is_none() && !self.whole && self.from.module.path() == self.to.module.path();
        is_nested && (self.module.0.len() >= other.module.0.len() || !only_changes_key)
    }

    fn end<'s>(&'s self, address: &'s Address) -> End<'s> {
        let mut steps: Vec<Step> =
            self.module.0.iter().map(|name| (name, None)).chain(exact(&address.module)).collect();
        if let (true, None, Some(last)) = (self.whole, &address.resource, steps.last_mut()) {
            last.1 = None;
        }
        End {
            steps,
            resource: address.resource.as_ref().map(|(resource, key)| (resource, Some(key).filter(|_| !self.whole))),
        }
    }
}

impl End<'_> {
    fn is_same(&self, other: &End) -> bool {
        self.resource == other.resource
            && self.steps.len() == other.steps.len()
            && starts_with(&self.steps, &other.steps)
    }

    fn is_within(&self, other: &End) -> bool {
        let is_deeper = self.steps.len() > other.steps.len();
        let fits = match (self.resource, other.resource) {
            (own, None) => own.is_some() || is_deeper,
            (Some((resource, Some(_))), Some((whole, None))) => resource == whole && !is_deeper,
            _ => false,
        };
        fits && starts_with(&self.steps, &other.steps)
    }
}

fn exact(module: &ModuleInstance) -> Vec<Step<'_>> {
    module.0.iter().map(|(name, key)| (name, Some(key))).collect()
}

fn starts_with(steps: &[Step], prefix: &[Step]) -> bool {
    prefix.len() <= steps.len()
        && steps.iter().zip(prefix).all(|(a, b)| a.0 == b.0 && a.1.zip(b.1).is_none_or(|(a, b)| a == b))
}
