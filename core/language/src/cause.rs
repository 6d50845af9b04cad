//! Why values are unknown or marked.
//!
//! Values carry only an index into this arena, which belongs to one run: no index is written out, or followed in a later run.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::source::{FileId, Span};
use crate::value::CauseId;

#[derive(Default)]
pub struct Causes {
    /// Each with the first of its ids.
    causes: RefCell<Vec<(CauseId, Cause)>>,
    next: Cell<u32>,
    /// The origin of each hop that [`Causes::root`] has passed, so that no chain is followed twice.
    roots: RefCell<FxHashMap<u32, CauseId>>,
    /// The file that [`Origin::State`] means.
    pub state_file: Cell<Option<FileId>>,
}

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

    /// How many ids have been given out.
    pub fn count(&self) -> u32 {
        self.next.get()
    }

    /// A further id for the cause that was added last. It takes no room, and tells one attribute from the next.
    pub fn again(&self) -> CauseId {
        CauseId(self.next.replace(self.next.get() + 1))
    }

    /// From the effect back to its origin, which is last. Empty for [`CauseId::NONE`].
    pub fn history(&self, id: CauseId) -> impl Iterator<Item = (CauseId, Cause)> {
        let earlier = |(_, cause): &(CauseId, Cause)| match cause {
            Cause::Hop { from, .. } => self.get(*from),
            Cause::Origin { .. } => None,
        };
        std::iter::successors(self.get(id), earlier)
    }

    /// [`Causes::history`] without the ids.
    pub fn chain(&self, id: CauseId) -> Vec<Cause> {
        self.history(id).map(|(_, cause)| cause).collect()
    }

    pub fn root(&self, id: CauseId) -> Option<(Origin, Option<Span>)> {
        let (mut roots, mut passed, mut at) = (self.roots.borrow_mut(), Vec::new(), id);
        let found = loop {
            match self.get(at) {
                Some((_, Cause::Hop { from, .. })) => {
                    passed.push(at.0);
                    at = roots.get(&at.0).copied().unwrap_or(from);
                }
                Some((_, Cause::Origin { kind, span })) => break Some((kind, span)),
                None => break None,
            }
        };
        roots.extend(passed.into_iter().map(|hop| (hop, at)));
        found
    }

    fn get(&self, id: CauseId) -> Option<(CauseId, Cause)> {
        let causes = self.causes.borrow();
        let at = causes.partition_point(|(first, _)| first.0 <= id.0).checked_sub(1)?;
        (id.0 < self.next.get()).then(|| (id, causes[at].1.clone()))
    }

    fn add(&self, cause: Cause) -> CauseId {
        let id = self.again();
        self.causes.borrow_mut().push((id, cause));
        id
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
                format!("`{address}` is not in the workspace, so Planpad cannot know its outputs")
            }
            Origin::Function(name) if &**name == "sensitive" => "`sensitive` marks the value here".to_owned(),
            Origin::Function(name) => format!("`{name}` gives its result only during apply"),
            Origin::Declared(address) => format!("it comes from `{address}`, as declared here"),
            Origin::Schema(address) => format!("the provider calls this attribute of `{address}` sensitive"),
            Origin::State(address) => format!("the state records this attribute of `{address}` as sensitive"),
            Origin::NotPlanned => "only a plan works this value out".to_owned(),
            Origin::Error => "this expression has an error".to_owned(),
        }
    }
}
