//! One move, and how it stands to addresses and to other moves.

use std::rc::Rc;

use planpad_language::address::{Address, InstanceKey, Mode, ModuleInstance, ModulePath, Resource, ResourceInstance};
use planpad_language::source::Span;
use planpad_language::state::State;

/// A `moved` block, or a move that a change of `count` implies.
pub struct Statement {
    /// It holds in every instance of this module, and its ends are relative to that.
    pub module: ModulePath,
    pub from: Address,
    pub to: Address,
    /// Neither end has a key on its last part, so all instances move and keep their keys.
    pub whole: bool,
    pub header: Span,
}

/// A module call or a resource in an address, with its key. A key of `None` matches any.
pub(super) type Part<'s> = (Name<'s>, Option<&'s InstanceKey>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Name<'s> {
    Call(&'s Rc<str>),
    Resource(&'s Resource),
}

/// A module call in an address. A key of `None` matches any.
type Call<'s> = (&'s Rc<str>, Option<&'s InstanceKey>);

/// One end of a statement, seen from the root.
struct End<'s> {
    calls: Vec<Call<'s>>,
    resource: Option<(&'s Resource, Option<&'s InstanceKey>)>,
}

impl Statement {
    /// The statement for a `moved` block in `module`.
    pub fn new(module: ModulePath, from: &Address, to: &Address, header: Span) -> Statement {
        let has_last_key = |end: &Address| {
            let of_resource = end.resource.as_ref().map(|(_, key)| key);
            let of_module = end.module.0.last().map(|(_, key)| key);
            of_resource.or(of_module) != Some(&InstanceKey::None)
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
        let (from, calls) = (self.end(&self.from), &address.module.0);
        let matched = from.calls.len();
        if !starts_with(&exact(&address.module), &from.calls) {
            return None;
        }
        // The object stays in its own instance of the module that has the `moved` block.
        let mut module: Vec<_> = calls[..self.module.0.len()].iter().chain(self.to.module.0.iter()).cloned().collect();
        let (resource, key) = match (from.resource, &self.to.resource) {
            (Some((resource, key)), Some((to, to_key))) => {
                let fits = calls.len() == matched
                    && *resource == address.resource
                    && key.is_none_or(|key| *key == address.key);
                fits.then(|| (to.clone(), if self.whole { &address.key } else { to_key }.clone()))?
            }
            _ => {
                if self.whole {
                    // A whole module call moves, and each of its instances keeps its key.
                    module.last_mut()?.1 = calls[matched - 1].1.clone();
                }
                // Whatever lies below the moved module goes along unchanged.
                module.extend(calls[matched..].iter().cloned());
                (address.resource.clone(), address.key.clone())
            }
        };
        Some(ResourceInstance { module: ModuleInstance(module.into()), resource, key })
    }

    /// Whether the state has something where this statement would put an object. A whole resource or module moves
    /// only to where nothing of it is, so instances never get mixed.
    pub(super) fn is_blocked(&self, to: &ResourceInstance, state: &State) -> bool {
        let resource = match &self.from.resource {
            Some(_) if !self.whole => return state.instances.contains_key(to),
            Some(_) => to.resource.clone(),
            // It sorts before every resource.
            None => Resource { mode: Mode::Data, type_name: "".into(), name: "".into() },
        };
        // The state is sorted, so anything at the destination is the first entry from this address on.
        let first = ResourceInstance { module: to.module.clone(), resource, key: InstanceKey::None };
        state.instances.range(first..).next().is_some_and(|(next, _)| {
            next.module == to.module && (self.from.resource.is_none() || next.resource == to.resource)
        })
    }

    /// Of `from` and `to`, seen from the root.
    pub(super) fn paths(&self) -> [Vec<Part<'_>>; 2] {
        [&self.from, &self.to].map(|address| self.end(address).path())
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
        let mut calls: Vec<Call> =
            self.module.0.iter().map(|name| (name, None)).chain(exact(&address.module)).collect();
        if let (true, None, Some(last)) = (self.whole, &address.resource, calls.last_mut()) {
            last.1 = None;
        }
        End {
            calls,
            resource: address.resource.as_ref().map(|(resource, key)| (resource, Some(key).filter(|_| !self.whole))),
        }
    }
}

impl<'s> End<'s> {
    fn path(&self) -> Vec<Part<'s>> {
        let names = self.calls.iter().map(|&(name, key)| (Name::Call(name), key));
        names.chain(self.resource.map(|(resource, key)| (Name::Resource(resource), key))).collect()
    }

    fn is_same(&self, other: &End) -> bool {
        self.resource == other.resource
            && self.calls.len() == other.calls.len()
            && starts_with(&self.calls, &other.calls)
    }

    fn is_within(&self, other: &End) -> bool {
        let is_deeper = self.calls.len() > other.calls.len();
        let fits = match (self.resource, other.resource) {
            (resource, None) => resource.is_some() || is_deeper,
            (Some((resource, Some(_))), Some((whole, None))) => resource == whole && !is_deeper,
            _ => false,
        };
        fits && starts_with(&self.calls, &other.calls)
    }
}

/// An address in the form that the index is searched by.
pub(super) fn path_of<'s>(
    module: &'s ModuleInstance,
    resource: Option<(&'s Resource, Option<&'s InstanceKey>)>,
) -> Vec<Part<'s>> {
    End { calls: exact(module), resource }.path()
}

fn exact(module: &ModuleInstance) -> Vec<Call<'_>> {
    module.0.iter().map(|(name, key)| (name, Some(key))).collect()
}

fn starts_with(calls: &[Call], prefix: &[Call]) -> bool {
    prefix.len() <= calls.len()
        && calls.iter().zip(prefix).all(|(a, b)| a.0 == b.0 && a.1.zip(b.1).is_none_or(|(a, b)| a == b))
}
