//! How a run tells its registry which release of each provider to use, and what the configuration needs beyond it.

use std::rc::Rc;

use crate::address::{Mode, ProviderSource};
use crate::value::json::Json;

/// What a registry has for one source address.
#[derive(Clone)]
pub struct Offer {
    /// One for each major version, newest first. There is at least one.
    pub releases: Rc<[Release]>,
    /// The provider whose releases these are, if that is another one, as `google` is for `google-beta`.
    pub stand_in: Option<ProviderSource>,
    /// Its types are only data, so members can be added to them.
    pub can_widen: bool,
}

/// The one release that stands for a major version.
#[derive(Clone)]
pub struct Release {
    pub version: Rc<str>,
    /// Later releases of this major version added much of what the next one has.
    pub has_later: bool,
}

/// What to do where the configuration uses something that the chosen release lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leniency {
    /// Refuse it.
    None,
    /// Take it from the next major version, since a later release of this one may have it.
    Borrow,
    /// Take it as written, since the real provider is one that the registry lacks.
    AsWritten,
}

/// A use of a type or of a member that does not fit the chosen release's schema.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Misfit {
    /// `None` for the `provider` block.
    pub owner: Option<(Mode, Rc<str>)>,
    /// Names from the top of the type. Empty for the type itself.
    pub path: Vec<Rc<str>>,
    pub usage: Usage,
}

/// How the configuration uses a member.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    /// It is written as a block. For a type, it is declared.
    Block,
    Argument,
    /// An expression refers to it.
    Read,
    /// It is required, and left out.
    Omitted,
    /// It is given this constant, which the provider may or may not allow.
    Value(Rc<str>),
}

/// An object of the state, rewritten for the current schema of its type.
pub struct Converted {
    pub attributes: Json,
    /// False if it was stored under an earlier schema, and what the real provider makes of that is not known.
    pub is_upgraded: bool,
}

impl Release {
    /// The first number of its version.
    pub fn major(&self) -> &str {
        self.version.split('.').next().unwrap_or_default()
    }
}
