//! The points at which a hook can take part in the life of an object.

use planpad_language::address::Mode;
use planpad_language::diagnostic::Code;
use planpad_language::provider::{ApplyRequest, PlanRequest, Planned, Problem, Reply, World};
use planpad_language::value::Value;

use crate::model::Kind;
use crate::provider::Context;
use crate::{plan, validate};

/// What a hook returns: a value, or the problem that the provider reports.
pub type Outcome<T = Value> = Result<T, Problem>;

/// What a type does whose objects are invented, beyond its table and its rules.
#[derive(Clone, Copy)]
pub struct CloudHooks {
    /// What this one type does to a planned object. `prior` is null for a create.
    pub adjust: fn(Context, prior: &Value, planned: Value) -> Value,
    /// What the provider then does for every type: it sets the attributes that follow from others, such as `tags_all`.
    pub derive: fn(Context, prior: &Value, planned: Value) -> Value,
    /// Sets the planned values that the provider reads from the workspace's files.
    pub from_files: fn(Context, &World, config: &Value, planned: Value) -> Outcome,
    /// What the provider's own code refuses in a planned object.
    pub refuse: fn(config: &Value, planned: &Value) -> Option<Problem>,
    /// As `derive`, for an object that is being stored or was edited in the cloud, where nothing may stay unknown.
    pub settle: fn(Context, Value) -> Value,
    /// Reads a data source that needs no API.
    pub compute: Option<fn(Context, config: &Value) -> Outcome>,
    /// Sets what an invented answer must have in order to fit its question.
    pub suggest: fn(Context, Value) -> Value,
    /// Gives the answer of a lookup its last form, where the service does more than list what matches.
    pub arrange: fn(Value) -> Value,
    /// Further names for the templates of the rules.
    pub word: fn(Context, object: &Value, name: &str) -> Option<String>,
    /// The name of its page in the provider's documentation, given the type's name without its prefix.
    pub docs_page: fn(Mode, &str) -> &str,
}

impl CloudHooks {
    /// A type that does nothing but follow its table and its rules.
    pub const PLAIN: CloudHooks = CloudHooks {
        adjust: |_, _, planned| planned,
        derive: |_, _, planned| planned,
        from_files: |_, _, _, planned| Ok(planned),
        refuse: |_, _| None,
        settle: |_, object| object,
        compute: None,
        suggest: |_, object| object,
        arrange: |answer| answer,
        word: |_, _, _| None,
        docs_page: |_, name| name,
    };
}

/// What a type does whose objects are made here and not in the pretend cloud.
/// Each object passed in has all the attributes of the schema.
#[derive(Clone, Copy)]
pub struct LocalHooks {
    pub validate: fn(&Kind, &Value) -> Vec<Problem>,
    pub plan: fn(Context, PlanRequest) -> Outcome<Planned>,
    /// Fills in a planned object or, for a data source or ephemeral resource, a configuration with its defaults.
    pub create: fn(&mut World, &Value) -> Outcome,
    /// What `create` costs, and what `read` does. See `Provider::fuel`.
    pub create_fuel: fn(&World, &Value) -> usize,
    pub read_fuel: fn(&World, &Value) -> usize,
    /// Warnings and advice about what `create` is given.
    pub remarks: fn(&Value) -> Vec<Problem>,
    pub update: fn(&mut World, ApplyRequest) -> Outcome,
    pub delete: fn(&mut World, &Value),
    /// `None` if the object is gone.
    pub read: fn(&World, &Value) -> Outcome<Option<Value>>,
    /// Fills in an object of defaults from an id.
    pub import: fn(&World, &Value, &str) -> Outcome,
    /// Fills in an empty object from one of the named type.
    pub adopt: fn(&Value, &str, &Value) -> Outcome,
    /// For a type whose answer the user sets: given the stand-in answer and the edited one, the answer.
    pub amend: Option<fn(&Value, Value) -> Value>,
}

impl LocalHooks {
    /// A type that does nothing but follow its rules.
    pub const PLAIN: LocalHooks = LocalHooks {
        validate: validate::problems,
        plan: |cx, request| Ok(plan::plan(cx, request.prior, request.config)),
        create: |_, planned| Ok(planned.unknown_as_null()),
        create_fuel: |_, _| 0,
        read_fuel: |_, _| 0,
        remarks: |_| Vec::new(),
        update: |_, request| Ok(request.planned.clone()),
        delete: |_, _| {},
        read: |_, prior| Ok(Some(prior.clone())),
        import: |_, _, _| {
            Err(Problem::error(Code::ResourceImportNotImplemented, "Objects of this type cannot be imported."))
        },
        adopt: |_, from_type, _| {
            let detail = format!("This type cannot take over a `{from_type}`.");
            Err(Problem::error(Code::UnableToMoveResourceState, detail))
        },
        amend: None,
    };

    /// The hooks for a type that only has to fill in its unknowns.
    pub fn creating(create: fn(&mut World, &Value) -> Outcome) -> LocalHooks {
        LocalHooks { create, ..LocalHooks::PLAIN }
    }

    /// For a type whose real provider takes every change to force replacement, and so has no update. A change
    /// that its rules miss ends, there as here, in a result that differs from the plan.
    pub fn without_update(self) -> LocalHooks {
        LocalHooks { update: |_, request| Ok(request.prior.clone()), ..self }
    }

    /// Creates or reads an object, with the remarks on it.
    pub fn make(&self, world: &mut World, object: &Value) -> Reply<Value> {
        Reply::from((self.create)(world, object)).with((self.remarks)(object))
    }
}
