//! What a plan holds.

use std::rc::Rc;

use planpad_language::address::{Mode, ModulePath, ProviderInstance, ProviderSource, ResourceInstance};
use planpad_language::dialect::Dialect;
use planpad_language::schema::Schema;
use planpad_language::state::{Check, State};
use planpad_language::value::{Path, Value};

/// What an apply would do, and the state that it would start from.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub dialect: Dialect,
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
    /// `-target` or `-exclude` has left parts of the configuration out.
    pub is_targeted: bool,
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
    /// The state holds objects of this type under an earlier schema, and their upgrade is not known.
    NotUpgraded(Rc<str>),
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
    /// Why the real provider may plan it otherwise, in whole sentences.
    pub doubt: Option<String>,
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

impl Plan {
    /// Whether applying it would do anything, as Terraform judges that.
    pub fn is_applyable(&self) -> bool {
        if self.mode == PlanMode::RefreshOnly {
            // The refreshed state holds the outputs that are declared and known, and no others.
            let is_saved = |output: &OutputChange| {
                matches!(output.action, Action::Create | Action::Update) && output.after.is_wholly_known()
            };
            return !self.drift.is_empty() || self.outputs.iter().any(is_saved);
        }
        let does_something = |change: &Change| {
            let acts = change.action != Action::NoOp && change.address.resource.mode != Mode::Ephemeral;
            acts || change.importing.is_some() || change.moved_from.is_some()
        };
        self.changes.iter().any(does_something) || self.changes_outputs()
    }

    /// Whether any root output is added, changed or removed.
    pub fn changes_outputs(&self) -> bool {
        self.outputs.iter().any(|output| output.action != Action::NoOp)
    }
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
            doubt: None,
        }
    }
}

impl Action {
    /// Whether the object is destroyed and made again, in either order.
    pub fn is_replace(self) -> bool {
        matches!(self, Action::CreateThenDelete | Action::DeleteThenCreate)
    }
}
