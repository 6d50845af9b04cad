//! What a plan holds.

use std::rc::Rc;

use planpad_language::address::{ModulePath, ProviderInstance, ProviderSource, ResourceInstance};
use planpad_language::schema::Schema;
use planpad_language::state::{Check, State};
use planpad_language::value::{Path, Value};

/// What an apply would do, and the state that it would start from.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub mode: PlanMode,
    /// Sorted by address, a current object before deposed ones. Includes those that do not change.
    pub changes: Vec<Change>,
    /// What refreshing found: an update or a delete. In refresh-only mode, also a `NoOp` for each move.
    pub drift: Vec<Change>,
    /// Of the root module, by name.
    pub outputs: Vec<OutputChange>,
    pub checks: Vec<Check>,
    /// The attributes that planned changes depend on. A normal plan prints only drift that touches these.
    pub relevant: Vec<(ResourceInstance, Path)>,
    /// The root variables as given or defaulted, before conversion, without ephemeral ones.
    pub variables: Vec<(Rc<str>, Value)>,
    /// The state after moves, imports and refreshing, with the data sources that were read.
    pub prior: State,
    /// RFC 3339.
    pub timestamp: String,
    /// What it had to leave out or cannot tell. With any, it must never claim that nothing changes.
    pub gaps: Vec<Gap>,
    /// Its text shows sensitive values, as `-show-sensitive` asks.
    pub shows_sensitive: bool,
}

/// A reason why a plan is incomplete.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gap {
    /// The workspace lacks the remote module that is called at this path.
    MissingModule(ModulePath),
    /// Nothing seems to change, but this provider has no schema to tell by.
    NoSchema(ProviderSource),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PlanMode {
    #[default]
    Normal,
    Destroy,
    RefreshOnly,
}

/// What happens to one object.
#[derive(Clone, Debug)]
pub struct Change {
    pub address: ResourceInstance,
    /// Where the object was in the state, if it has moved.
    pub moved_from: Option<ResourceInstance>,
    pub deposed: Option<Rc<str>>,
    pub provider: ProviderInstance,
    pub schema: Rc<Schema>,
    pub action: Action,
    pub reason: Option<Reason>,
    /// Null where there is no object. Sensitive parts are marked, those that the schema calls so included.
    pub before: Value,
    pub after: Value,
    pub replace_paths: Vec<Path>,
    /// The id that it is imported by.
    pub importing: Option<Rc<str>>,
    /// From `-generate-config-out`: its whole block.
    pub generated_config: Option<String>,
}

#[derive(Clone, Debug)]
pub struct OutputChange {
    pub name: Rc<str>,
    pub action: Action,
    /// Without marks.
    pub before: Value,
    pub after: Value,
    /// Now or before.
    pub sensitive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Action {
    NoOp,
    Read,
    Create,
    Update,
    Forget,
    CreateThenDelete,
    DeleteThenCreate,
    Delete,
}

/// Why an action was chosen, where that needs saying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    ReplaceBecauseTainted,
    ReplaceByRequest,
    ReplaceByTriggers,
    ReplaceBecauseCannotUpdate,
    DeleteBecauseNoResourceConfig,
    DeleteBecauseWrongRepetition,
    DeleteBecauseCountIndex,
    DeleteBecauseEachKey,
    DeleteBecauseEnabledFalse,
    DeleteBecauseNoModule,
    DeleteBecauseNoMoveTarget,
    ReadBecauseConfigUnknown,
    ReadBecauseDependencyPending,
    ReadBecauseCheckNested,
}

impl Change {
    /// A change with no reason, move, import or deposed key.
    pub(super) fn new(
        address: &ResourceInstance,
        provider: ProviderInstance,
        schema: Rc<Schema>,
        action: Action,
        before: Value,
        after: Value,
    ) -> Change {
        let address = address.clone();
        Change {
            address,
            moved_from: None,
            deposed: None,
            provider,
            schema,
            action,
            reason: None,
            before,
            after,
            replace_paths: Vec::new(),
            importing: None,
            generated_config: None,
        }
    }
}

impl Action {
    /// Whether the object is destroyed and made again, in either order.
    pub fn is_replace(self) -> bool {
        matches!(self, Action::CreateThenDelete | Action::DeleteThenCreate)
    }
}
