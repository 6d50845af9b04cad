//! What the engine asks of a provider.
//!
//! Invariants: a provider keeps no state between calls, and is given values without marks. The engine owns the
//! proposed state, `ignore_changes`, marks, causes and the choice of action.

mod inventory;
mod releases;
mod world;

use std::rc::Rc;

pub use inventory::{
    Culprit, Effect, Filed, IDENTITIES, Inventory, PLACEHOLDER, differing_texts, merged, named_identity, texts,
};
pub use releases::{Converted, Leniency, Misfit, Offer, Release, Usage};
pub use world::World;

use crate::address::{Mode, ProviderSource};
use crate::diagnostic::{Diagnostic, Headline, Severity};
use crate::dialect::Dialect;
use crate::functions::Function;
use crate::schema::Schema;
use crate::source::{FileKind, Files, Sources};
use crate::value::json::Json;
use crate::value::{Path, PathStep, Value};

/// Where the engine finds providers. It knows none by name.
pub trait Registry {
    fn find(&self, source: &ProviderSource) -> Option<Rc<dyn Provider>>;
    /// Every provider that [`Registry::find`] knows, with its functions. Listing them loads no table.
    fn sources(&self) -> Vec<(ProviderSource, &'static [Function])> {
        Vec::new()
    }
    /// Whether this run has looked for a table that is not loaded. Its answer will then be thrown away.
    fn has_missed(&self) -> bool {
        false
    }

    /// Whether finding this provider would have a table loaded first.
    fn would_load(&self, _source: &ProviderSource) -> bool {
        false
    }
    /// The releases that there are of a provider. Listing them loads no table.
    fn offer(&self, _source: &ProviderSource) -> Option<Offer> {
        None
    }
    /// From now on, [`Registry::find`] gives the release at this position of each provider's offer.
    fn choose(&self, _choices: &[(&ProviderSource, usize, Leniency)]) {}
    /// Undoes [`Registry::choose`] and [`Registry::widen`], for a command that goes on to load another configuration.
    fn forget_choices(&self) {}
    /// False while the registry of a run waits for [`Registry::choose`], which loading a configuration calls.
    fn has_chosen(&self) -> bool {
        true
    }
    /// Adds what it can of `misfits` to the chosen release, as far as its leniency allows.
    fn widen(&self, _source: &ProviderSource, _misfits: Vec<Misfit>) {}
    /// The major versions, oldest first, in which a type has a feature. `None` if they do not differ in it.
    /// `docs/internals/cloud-tables.md` says how a feature is spelt.
    fn majors_with(
        &self,
        _source: &ProviderSource,
        _owner: Option<&(Mode, Rc<str>)>,
        _feature: &str,
    ) -> Option<Vec<String>> {
        None
    }
    /// The registry of one run, which can choose releases and has the providers that the workspace's own files declare.
    /// `None` if this one will do.
    fn for_run(self: Rc<Self>, _files: &Files, _now: &str) -> Option<Rc<dyn Registry>> {
        None
    }
    /// What is wrong with those files.
    fn problems(&self, _sources: &Sources) -> Vec<Diagnostic> {
        Vec::new()
    }
}

/// Whether the file declares a provider of the user's own.
pub fn is_mock_file(path: &str) -> bool {
    FileKind::Mock.matches(path) && !path.rsplit('/').next().is_some_and(|name| name.starts_with('.'))
}

/// A source of resource types: their schemas, and how their objects are validated, planned, applied and read.
pub trait Provider {
    /// The version of the real provider that this one follows. Empty if it follows none.
    fn version(&self) -> &str;
    fn type_names(&self, mode: Mode) -> Vec<&str>;
    fn schema(&self, mode: Mode, type_name: &str) -> Option<Rc<Schema>>;
    /// The schema of its `provider` block.
    fn config_schema(&self) -> Rc<Schema>;
    /// Rewrites a stored object that has another schema version, or does not fit. `None` leaves it as it is.
    fn convert(&self, _type_name: &str, _version: u64, _stored: &Json) -> Option<Converted> {
        None
    }
    /// Checks the values of a block that fits the schema. They may be unknown.
    fn validate(&self, mode: Mode, type_name: &str, config: &Value) -> Vec<Problem>;
    /// Plans a create, where `prior` is null, or an update.
    fn plan(&self, at: Target, request: PlanRequest) -> Reply<Planned>;
    /// Why the real provider may not give `planned`, which [`Provider::plan`] gave, in whole sentences.
    fn doubt(&self, _type_name: &str, _prior: &Value, _config: &Value, _planned: &Value) -> Option<String> {
        None
    }
    /// The object as it now is, or null if it is gone.
    fn read(&self, at: Target, world: &World, prior: &Value) -> Reply<Value>;
    /// Enough of the object with this id for [`Provider::read`] to find it.
    fn import(&self, at: Target, world: &World, id: &str) -> Reply<Value>;
    /// The attributes that tell the objects of a resource type apart, if the type has an identity.
    fn identity_schema(&self, _type_name: &str) -> Option<Rc<Schema>> {
        None
    }
    /// The identity of `object`, if its type has one and every part of it can be told.
    fn identity(&self, _at: Target, _object: &Value) -> Option<Value> {
        None
    }
    /// The paths of the deprecated parts of `object`. An empty path says that the whole type is deprecated.
    fn deprecated_parts(&self, _mode: Mode, _type_name: &str, _object: &Value) -> Vec<Path> {
        Vec::new()
    }
    /// Reads a data source, opens an ephemeral resource or invokes an action. Some data sources write files.
    fn query(&self, at: Target, mode: Mode, world: &mut World, config: &Value) -> Reply<Value>;
    /// Creates, updates or, where `planned` is null, deletes. A failure can leave an object as well as errors.
    fn apply(&self, at: Target, world: &mut World, request: ApplyRequest) -> Reply<Value>;
    /// What the cloud would say to a planned change, and the object as far as it is known. See `apply::foresight`.
    fn foresee(&self, _at: Target, _world: &mut World, request: ApplyRequest) -> Reply<Value> {
        Reply::ok(request.planned.clone())
    }
    /// The ids other than its own by which an import can name an object of the cloud.
    fn import_ids(&self, _at: Target, _object: &Value) -> Vec<String> {
        Vec::new()
    }
    /// The fuel that it takes to apply, query or refresh `object`, where that is more than its size shows.
    fn fuel(&self, _at: Target, _mode: Mode, _world: &World, _object: &Value) -> usize {
        0
    }
    /// Whether its objects live in the pretend cloud. The engine then reads and imports them from there, through
    /// [`Provider::reconcile`], and stores what [`Provider::apply`] gives.
    fn is_remote(&self) -> bool {
        false
    }
    /// What the cloud holds for an object to import, which may have been written by hand.
    fn complete_imported(&self, _at: Target, _world: &World, sparse: Sparse) -> Value {
        sparse.found.unknown_as_null()
    }
    /// The same for an object that the state knows as `prior`. `found` is as in [`Sparse`].
    fn complete_refreshed(&self, _at: Target, _prior: &Value, found: &Value) -> Value {
        found.unknown_as_null()
    }
    /// What a refresh reports when the cloud holds `found`. On import, `prior` has nothing set.
    fn reconcile(&self, _at: Target, _prior: &Value, found: Value) -> Reply<Value> {
        Reply::ok(found)
    }
    /// Whether [`Provider::query`] makes up its answer for this type. The user can then replace parts of it.
    fn invents(&self, _mode: Mode, _type_name: &str) -> bool {
        false
    }
    /// Brings the rest of an answer into line with the parts that the user has replaced.
    fn amend(&self, _at: Target, _invented: &Value, edited: Value) -> Value {
        edited
    }
    /// Arguments of its `provider` block that the real provider would find in its environment, and what stands in.
    fn assumptions(&self) -> Vec<(&str, &str)> {
        Vec::new()
    }
    /// The real provider's page on this type.
    fn docs_url(&self, _dialect: Dialect, _mode: Mode, _type_name: &str) -> Option<String> {
        None
    }
    /// Takes over an object of another resource type, for a `moved` block.
    fn adopt(&self, at: Target, from_provider: &ProviderSource, from_type: &str, object: &Value) -> Reply<Value>;
    /// What `provider::NAME::` holds, by bare names.
    fn functions(&self) -> &[Function] {
        &[]
    }
    /// If not, a call of any other function gives an unknown and no error.
    fn knows_its_functions(&self) -> bool {
        true
    }
    /// What the editor can say about a member. `path` is names from the top of the type, with no indexes.
    fn remarks(&self, _mode: Mode, _type_name: &str, _path: &[&str]) -> Remarks {
        Remarks::default()
    }
}

/// What a provider knows about an attribute or a nested block that its schema does not hold.
#[derive(Default)]
pub struct Remarks {
    pub default: Option<Value>,
    /// Empty where any value will do. For a list or a set, they are for each element.
    pub allowed: Vec<Value>,
    /// A string that it accepts, where a plain word would not do.
    pub example: Option<Rc<str>>,
    pub replaces: Replaces,
    /// The provider wants such a block, whatever its schema says.
    pub is_required: bool,
    /// The state can hold another value than the plan had, which is then no change.
    pub is_rewritten: bool,
}

/// Whether a change forces replacement.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Replaces {
    #[default]
    NotKnown,
    Never,
    Sometimes,
    Always,
}

/// The type that a request is about, and how its provider is configured.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub type_name: &'a str,
    /// The evaluated `provider` block.
    pub provider_config: &'a Value,
}

/// What a provider plans from. `proposed` is `config` with computed values filled in from `prior`.
#[derive(Clone, Copy)]
pub struct PlanRequest<'a> {
    pub world: &'a World,
    pub prior: &'a Value,
    pub config: &'a Value,
    pub proposed: &'a Value,
}

/// A provider's plan for one object.
pub struct Planned {
    pub value: Value,
    /// A change at one of these paths forces replacement.
    pub replace_paths: Vec<Path>,
    /// Built on the legacy SDK, whose inconsistencies OpenTofu tolerates.
    pub legacy: bool,
}

/// What a provider applies: the object before, its configuration, and what was planned for it.
#[derive(Clone, Copy)]
pub struct ApplyRequest<'a> {
    pub prior: &'a Value,
    pub config: &'a Value,
    pub planned: &'a Value,
}

/// An object of the pretend cloud that is being imported.
#[derive(Clone, Copy)]
pub struct Sparse<'a> {
    /// With an unknown for each attribute that it leaves out, at any depth.
    pub found: &'a Value,
    /// The arguments of the block that takes it, if there is one yet.
    pub config: Option<&'a Value>,
}

/// `value` is absent only beside an error.
pub struct Reply<T> {
    pub value: Option<T>,
    pub problems: Vec<Problem>,
}

/// The engine turns this into a diagnostic at the argument that `path` leads to.
#[derive(Clone, Debug)]
pub struct Problem {
    pub severity: Severity,
    pub headline: Headline,
    pub detail: String,
    /// `None` for a problem that OpenTofu reports with no attribute.
    pub path: Option<Path>,
    /// The arguments that it is about, besides any that `path` names.
    pub names: Vec<Rc<str>>,
    /// See [`Report::missing_file`](crate::diagnostic::Report::missing_file).
    pub missing_file: Option<Rc<str>>,
    /// The other object of the cloud that it is about.
    pub culprit: Option<Rc<Culprit>>,
}

impl<T> Reply<T> {
    /// A reply with a value and no problems.
    pub fn ok(value: T) -> Reply<T> {
        Reply { value: Some(value), problems: Vec::new() }
    }

    /// A reply with no value.
    pub fn failed(problem: Problem) -> Reply<T> {
        Reply { value: None, problems: vec![problem] }
    }

    /// Adds problems, and keeps the value.
    pub fn with(mut self, problems: impl IntoIterator<Item = Problem>) -> Reply<T> {
        self.problems.extend(problems);
        self
    }

    /// Whether any problem is an error. A reply can have both errors and a value.
    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(Problem::is_error)
    }
}

impl<T> From<Result<T, Problem>> for Reply<T> {
    fn from(result: Result<T, Problem>) -> Reply<T> {
        result.map_or_else(Reply::failed, Reply::ok)
    }
}

impl Problem {
    /// An error about the block as a whole. `at` narrows it to an attribute.
    #[cold]
    pub fn error(headline: impl Into<Headline>, detail: impl Into<String>) -> Problem {
        Problem {
            severity: Severity::Error,
            headline: headline.into(),
            detail: detail.into(),
            path: None,
            names: Vec::new(),
            missing_file: None,
            culprit: None,
        }
    }

    /// A warning about the block as a whole. `at` narrows it to an attribute.
    #[cold]
    pub fn warning(headline: impl Into<Headline>, detail: impl Into<String>) -> Problem {
        Problem { severity: Severity::Warning, ..Problem::error(headline, detail) }
    }

    /// A note that the real provider would not give.
    #[cold]
    pub fn advice(headline: impl Into<Headline>, detail: impl Into<String>) -> Problem {
        Problem { severity: Severity::Advice, ..Problem::error(headline, detail) }
    }

    /// Blames the attribute at `path`.
    pub fn at(self, path: Path) -> Problem {
        Problem { path: Some(path), ..self }
    }

    /// Takes `path` away, and keeps the arguments along it in `names`.
    pub fn take_path(&mut self) -> Option<Path> {
        let path = self.path.take()?;
        let name = |step: &PathStep| if let PathStep::Attribute(name) = step { Some(name.clone()) } else { None };
        self.names.extend(path.iter().filter_map(name));
        Some(path)
    }

    /// Blames another object of the cloud.
    pub fn about(self, culprit: Culprit) -> Problem {
        Problem { culprit: Some(Rc::new(culprit)), ..self }
    }

    /// At a top-level attribute.
    pub fn at_attribute(self, name: &str) -> Problem {
        self.at(vec![PathStep::Attribute(name.into())])
    }

    /// Whether this fails the request.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
