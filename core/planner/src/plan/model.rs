//! What a plan holds.

use std::cmp::Ordering;
use std::rc::Rc;

use planpad_language::address::{Mode, ModulePath, ProviderInstance, ProviderSource, ResourceInstance};
use planpad_language::config::ActionEvent;
use planpad_language::dialect::Dialect;
use planpad_language::schema::Schema;
use planpad_language::source::Span;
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
    /// Refreshing also found objects gone that `drift` leaves out.
    pub has_unlisted_drift: bool,
    /// Sorted by the resource that triggers them, and then in the order in which they run.
    pub invocations: Vec<Invocation>,
    /// Of the root module, by name.
    pub outputs: Vec<OutputChange>,
    pub checks: Vec<Check>,
    /// The attributes that planned changes depend on. A normal plan prints only drift that touches these, so a plan
    /// with no drift may leave them out.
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
    /// The identity that it is imported by. `importing` then only stands for it in messages.
    pub import_identity: Option<Value>,
    /// From `-generate-config-out`: its whole block.
    pub generated_config: Option<String>,
    /// Why the real provider may plan it otherwise, in whole sentences.
    pub doubt: Option<String>,
}

/// One run of one instance of an action.
#[derive(Clone, Debug)]
pub struct Invocation {
    /// Its action is `Invoke`, and `after` holds the action's arguments.
    pub change: Change,
    /// `None` for one that `-invoke` asks for.
    pub trigger: Option<Firing>,
    pub provider_config: Value,
}

/// Why an action runs: the change, and the item of a trigger's `actions`.
#[derive(Clone, Debug)]
pub struct Firing {
    pub resource: ResourceInstance,
    pub event: ActionEvent,
    /// The position of the `action_trigger` block in its resource.
    pub block: usize,
    /// The position in its `actions`.
    pub item: usize,
    /// Of that item.
    pub span: Span,
}

impl Firing {
    /// Orders the invocations for one resource. Those with the same turn can run side by side.
    pub fn turn(&self) -> (bool, usize, usize) {
        (!self.event.is_before(), self.block, self.item)
    }
}

impl Plan {
    /// The invocations that the change at `resource` triggers, in order.
    pub fn triggered_by(&self, resource: &ResourceInstance) -> &[Invocation] {
        let order = |invocation: &Invocation| invocation.trigger.as_ref().map(|firing| firing.resource.cmp(resource));
        let start = self.invocations.partition_point(|invocation| order(invocation).is_none_or(Ordering::is_lt));
        let length = self.invocations[start..].partition_point(|invocation| order(invocation) == Some(Ordering::Equal));
        &self.invocations[start..start + length]
    }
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
    /// Runs one of Terraform's actions.
    Invoke,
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
            let has_drifted = self.has_unlisted_drift || self.drift.iter().any(|drift| drift.action != Action::NoOp);
            return has_drifted || !self.invocations.is_empty() || self.outputs.iter().any(is_saved);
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
    pub fn new(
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
            import_identity: None,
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
