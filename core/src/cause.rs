//! Why values are unknown or marked.
//!
//! Values carry only an index into this arena, which belongs to one run: state and caches hold no index.

use std::cell::RefCell;
use std::rc::Rc;

use crate::source::Span;
use crate::value::CauseId;

#[derive(Default)]
pub struct Causes(RefCell<Vec<Cause>>);

#[derive(Clone, Debug)]
pub enum Cause {
    Origin {
        kind: Origin,
        span: Option<Span>,
    },
    /// The value passed through the reference at `span`.
    Hop {
        from: CauseId,
        span: Span,
    },
}

/// Each `Rc<str>` is the address or name of the thing concerned.
#[derive(Clone, Debug)]
pub enum Origin {
    /// The provider decides an attribute of this resource during apply.
    Computed(Rc<str>),
    /// This data source is read during apply.
    DeferredRead(Rc<str>),
    /// We have no schema for this resource, so we know only what its block sets.
    NoSchema(Rc<str>),
    /// This module's source is not in the workspace.
    RemoteModule(Rc<str>),
    /// A function such as `timestamp` or `sensitive`.
    Function(Rc<str>),
    /// `sensitive = true` or `ephemeral = true` on a variable or output, or an `ephemeral` block.
    Declared(Rc<str>),
    /// The provider's schema calls an attribute of this resource sensitive.
    Schema(Rc<str>),
    /// The state records an attribute of this resource as sensitive.
    State(Rc<str>),
    /// Validation and the console stand an unknown in for what only a plan works out.
    NotPlanned,
    /// An expression failed.
    Error,
}

impl Causes {
    pub fn origin(&self, kind: Origin, span: impl Into<Option<Span>>) -> CauseId {
        self.add(Cause::Origin { kind, span: span.into() })
    }

    pub fn hop(&self, from: CauseId, span: Span) -> CauseId {
        self.add(Cause::Hop { from, span })
    }

    /// From the effect back to its origin, which is last. Empty for [`CauseId::NONE`].
    pub fn chain(&self, id: CauseId) -> Vec<Cause> {
        let causes = self.0.borrow();
        let earlier = |cause: &&Cause| match cause {
            Cause::Hop { from, .. } => causes.get(from.0 as usize),
            Cause::Origin { .. } => None,
        };
        std::iter::successors(causes.get(id.0 as usize), earlier).cloned().collect()
    }

    pub fn root(&self, id: CauseId) -> Option<(Origin, Option<Span>)> {
        match self.chain(id).pop()? {
            Cause::Origin { kind, span } => Some((kind, span)),
            Cause::Hop { .. } => None,
        }
    }

    fn add(&self, cause: Cause) -> CauseId {
        let mut causes = self.0.borrow_mut();
        causes.push(cause);
        CauseId(causes.len() as u32 - 1)
    }
}

impl Origin {
    /// One clause on why a value from here is unknown or marked.
    pub fn describe(&self) -> String {
        match self {
            Origin::Computed(address) => format!("`{address}` gets this value during apply"),
            Origin::DeferredRead(address) => format!("`{address}` is not read until apply"),
            Origin::NoSchema(address) => format!("Planpad has no schema for `{address}`, so it cannot know this value"),
            Origin::RemoteModule(address) => {
                format!("Planpad cannot download `{address}`, so it cannot know its outputs")
            }
            Origin::Function(name) if &**name == "sensitive" => "`sensitive` marks the value here".to_owned(),
            Origin::Function(name) => format!("`{name}` gives its result only during apply"),
            Origin::Declared(address) => format!("`{address}` is declared so here"),
            Origin::Schema(address) => format!("the provider calls this attribute of `{address}` sensitive"),
            Origin::State(address) => format!("the state records this attribute of `{address}` as sensitive"),
            Origin::NotPlanned => "only a plan works this value out".to_owned(),
            Origin::Error => "this expression has an error".to_owned(),
        }
    }
}
