//! A loaded configuration: declarations with their expressions still unevaluated.
//!
//! Invariant: a block whose header could be read is declared, however broken its body is. It then has `broken`
//! set, its errors have been reported, and it is never planned. A missing brace must never plan a destroy.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Constraint, Requirement};
use crate::address::{Address, ConfigResource, InstanceKey, ModulePath, ProviderSource, Resource};
use crate::ids::IdVec;
use crate::source::Span;
use crate::syntax::{Attribute, Body, Expr, Ident, Traversal};
use crate::value::{Path, Type, Value};

/// Declarations by name, in source order. Other stages refer to them by position.
pub type Table<K, V> = IndexMap<K, V, FxBuildHasher>;

crate::id! {
    /// A position in [`Config::modules`].
    pub struct ModuleId;
}

impl ModuleId {
    /// The root module.
    pub const ROOT: ModuleId = ModuleId(0);
}

#[derive(Clone, Default)]
pub struct Config {
    /// One for each call, the root first and parents before their children.
    pub modules: IdVec<ModuleId, ModuleNode>,
    pub lock_file: Rc<super::LockFile>,
    /// What `init` would download next. The calls inside those modules are not known yet.
    pub missing_modules: Vec<super::MissingModule>,
    /// Those that are in use.
    pub stand_ins: super::StandIns,
    /// Where the root module's backend would keep the state, such as `s3://bucket/key`.
    pub state_location: Option<String>,
    /// For each provider that it names and the registry has.
    pub provider_choices: Rc<Table<ProviderSource, super::Choice>>,
    /// The dialect in which it was read.
    pub dialect: crate::dialect::Dialect,
}

#[derive(Clone)]
pub struct ModuleNode {
    pub path: ModulePath,
    /// The calling module, and the call's position in its `calls`.
    pub parent: Option<(ModuleId, usize)>,
    pub module: Rc<Module>,
    /// One for each of the module's `calls`.
    pub children: Vec<Child>,
    /// It, or a module above it, has a source that is not a local path.
    pub is_remote: bool,
    /// The version that is installed, where its own source is a registry's.
    pub version: Option<Rc<str>>,
    /// The `for_each` of each of the module's `providers`, where it has one that could be evaluated.
    pub provider_instances: Vec<Option<Vec<(InstanceKey, Value)>>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Child {
    Loaded(ModuleId),
    /// A valid remote source whose files the workspace lacks. Advice has said so, and its outputs are unknown.
    Absent,
    /// An error has said why it could not be loaded.
    Failed,
}

/// The files of one folder, merged.
#[derive(Clone, Default)]
pub struct Module {
    /// The value of `path.module`: `.` or a clean path from the root.
    pub folder: Rc<str>,
    pub variables: Table<Rc<str>, Variable>,
    pub locals: Table<Rc<str>, Local>,
    pub outputs: Table<Rc<str>, Output>,
    /// Of all modes, the data sources inside `check` blocks included.
    pub resources: Table<Resource, ResourceBlock>,
    pub calls: Table<Rc<str>, ModuleCall>,
    pub providers: Table<ProviderName, ProviderBlock>,
    /// By local name.
    pub required_providers: Table<Rc<str>, RequiredProvider>,
    pub checks: Table<Rc<str>, CheckBlock>,
    pub moved: Vec<Moved>,
    pub removed: Vec<Removed>,
    pub imports: Vec<Import>,
    /// By the provider's local name.
    pub provider_meta: Table<Rc<str>, (Span, Body)>,
    /// Each `required_version`.
    pub required_versions: Vec<super::Requirement>,
    /// An error may hide a declaration: a file, a block's header, or a `moved` or `removed` block is unreadable.
    pub incomplete: bool,
    pub memo: super::Memo,
}

#[derive(Clone)]
pub struct Variable {
    pub name: Ident,
    pub header: Span,
    pub constraint: Constraint,
    /// Already converted to the constraint.
    pub default: Option<Value>,
    pub description: Option<Rc<str>>,
    pub nullable: bool,
    pub sensitive: bool,
    pub ephemeral: bool,
    /// Its value must be known while the configuration is loading.
    pub constant: bool,
    pub deprecated: Option<Rc<str>>,
    /// Where `deprecated` is set, or else the header.
    pub deprecated_span: Span,
    pub validations: Vec<Condition>,
    /// A `-var` or `TF_VAR_` value is taken as a string, and not read as an expression.
    pub takes_plain_text: bool,
    pub broken: bool,
}

impl Variable {
    /// One that sets nothing.
    pub fn new(name: Ident, header: Span) -> Variable {
        Variable {
            name,
            header,
            constraint: Type::Dynamic.into(),
            default: None,
            description: None,
            nullable: true,
            sensitive: false,
            ephemeral: false,
            constant: false,
            deprecated: None,
            deprecated_span: header,
            validations: Vec::new(),
            takes_plain_text: true,
            broken: false,
        }
    }
}

#[derive(Clone)]
pub struct Local {
    pub attribute: Attribute,
    pub broken: bool,
}

#[derive(Clone)]
pub struct Output {
    pub name: Ident,
    pub header: Span,
    pub value: Rc<Expr>,
    /// Its `type`.
    pub constraint: Option<Constraint>,
    pub description: Option<Rc<str>>,
    pub sensitive: bool,
    pub ephemeral: bool,
    pub deprecated: Option<Rc<str>>,
    /// Where `deprecated` is set, or else the header.
    pub deprecated_span: Span,
    pub depends_on: Vec<Traversal>,
    pub preconditions: Vec<Condition>,
    pub broken: bool,
}

impl Output {
    /// One that sets nothing but its value.
    pub fn new(name: Ident, header: Span, value: Rc<Expr>) -> Output {
        Output {
            name,
            header,
            value,
            constraint: None,
            description: None,
            sensitive: false,
            ephemeral: false,
            deprecated: None,
            deprecated_span: header,
            depends_on: Vec::new(),
            preconditions: Vec::new(),
            broken: false,
        }
    }
}

/// A `validation`, `precondition`, `postcondition` or `assert` block.
#[derive(Clone)]
pub struct Condition {
    pub header: Span,
    pub condition: Rc<Expr>,
    pub error_message: Rc<Expr>,
}

#[derive(Clone, Default)]
pub enum Repetition {
    #[default]
    Single,
    Count(Rc<Expr>),
    ForEach(Rc<Expr>),
    Enabled(Rc<Expr>),
}

#[derive(Clone)]
pub struct ResourceBlock {
    pub address: Resource,
    pub header: Span,
    pub type_span: Span,
    /// What is left for the provider's schema, the `_` block's content included.
    pub body: Body,
    pub repetition: Repetition,
    /// From the `provider` argument, or else the first word of the type.
    pub provider: ProviderReference,
    pub source: ProviderSource,
    pub depends_on: Vec<Traversal>,
    pub preconditions: Vec<Condition>,
    pub postconditions: Vec<Condition>,
    /// `None` where it is not written.
    pub create_before_destroy: Option<bool>,
    pub prevent_destroy: bool,
    pub ignore_changes: IgnoreChanges,
    /// Each is a reference to a resource whose index may be `count.index` or `each.key`. JSON is already native.
    pub replace_triggered_by: Vec<Rc<Expr>>,
    pub action_triggers: Vec<ActionTrigger>,
    /// An `action` or `list` block has a `config` block, which is then its `body`.
    pub has_config: bool,
    /// The `limit` and `include_resource` of a `list` block.
    pub list_options: Vec<Attribute>,
    pub connection: Option<Connection>,
    pub provisioners: Vec<Provisioner>,
    /// The position in `checks` of the block that this data source stands in.
    pub check: Option<usize>,
    pub broken: bool,
}

/// An `action_trigger` block in a resource's `lifecycle`.
#[derive(Clone)]
pub struct ActionTrigger {
    pub header: Span,
    pub events: Vec<ActionEvent>,
    pub condition: Option<Rc<Expr>>,
    /// Each action, and the expression that names it. That may go on with a key. JSON is already native.
    pub actions: Vec<(Resource, Rc<Expr>)>,
}

/// When a trigger fires. A replacement counts as a create.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ActionEvent {
    BeforeCreate,
    BeforeUpdate,
    AfterCreate,
    AfterUpdate,
}

impl ActionEvent {
    /// Every event, in the order of the variants, with its keyword and its name in JSON.
    pub const ALL: [(ActionEvent, &str, &str); 4] = [
        (ActionEvent::BeforeCreate, "before_create", "BeforeCreate"),
        (ActionEvent::BeforeUpdate, "before_update", "BeforeUpdate"),
        (ActionEvent::AfterCreate, "after_create", "AfterCreate"),
        (ActionEvent::AfterUpdate, "after_update", "AfterUpdate"),
    ];

    /// As `events` has it.
    pub fn keyword(self) -> &'static str {
        ActionEvent::ALL[self as usize].1
    }

    /// As a plan's JSON has it.
    pub fn json_name(self) -> &'static str {
        ActionEvent::ALL[self as usize].2
    }

    /// Whether the change waits for the action, and not the action for the change.
    pub fn is_before(self) -> bool {
        matches!(self, ActionEvent::BeforeCreate | ActionEvent::BeforeUpdate)
    }

    /// Whether a create meets it, and not an update.
    pub fn is_create(self) -> bool {
        matches!(self, ActionEvent::BeforeCreate | ActionEvent::AfterCreate)
    }
}

impl ActionTrigger {
    /// Whether any of its events comes before the change.
    pub fn can_fire_before(&self) -> bool {
        self.events.iter().any(|event| event.is_before())
    }
}

#[derive(Clone)]
pub enum IgnoreChanges {
    /// Each as written, its root an attribute's name, and as a path.
    Paths(Vec<(Traversal, Path)>),
    All,
}

#[derive(Clone)]
pub struct Connection {
    pub header: Span,
    pub body: Body,
}

#[derive(Clone)]
pub struct Provisioner {
    pub kind: Ident,
    pub header: Span,
    pub body: Body,
    pub connection: Option<Connection>,
    pub on_destroy: bool,
}

#[derive(Clone)]
pub struct ModuleCall {
    pub name: Ident,
    pub header: Span,
    /// As evaluated, for display.
    pub source: Rc<str>,
    pub version: Option<Rc<str>>,
    /// The input variables. The loader has held them against those that the module declares.
    pub arguments: Vec<Attribute>,
    /// Of each of `arguments`, by name.
    pub(super) positions: Rc<FxHashMap<Rc<str>, usize>>,
    pub repetition: Repetition,
    pub depends_on: Vec<Traversal>,
    /// No use of a deprecated value warns in the called module, or in those below it.
    pub ignores_deprecations: bool,
    /// The name in the called module, and what the caller passes for it.
    pub providers: Vec<(ProviderName, ProviderReference)>,
    /// Where the name of each of `providers` is written.
    pub provider_spans: Vec<Span>,
    pub source_argument: Option<Attribute>,
    pub version_argument: Option<Attribute>,
    /// What `arguments` were taken from.
    pub body: Body,
    pub broken: bool,
}

/// `aws` or `aws.west`, within one module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProviderName {
    pub local_name: Rc<str>,
    pub alias: Option<Rc<str>>,
}

#[derive(Clone)]
pub struct ProviderReference {
    pub name: ProviderName,
    /// The `[each.key]` of `aws.by_region[each.key]`.
    pub key: Option<Rc<Expr>>,
    /// `None` where it is implied.
    pub span: Option<Span>,
}

#[derive(Clone)]
pub struct ProviderBlock {
    pub header: Span,
    pub body: Body,
    /// Evaluated while loading, like a module's source, so it is in [`Config::provider_instances`].
    pub for_each: Option<Rc<Expr>>,
    pub version: Option<Requirement>,
    pub broken: bool,
}

#[derive(Clone)]
pub struct RequiredProvider {
    pub span: Span,
    pub source: ProviderSource,
    pub configuration_aliases: Vec<ProviderName>,
    /// Its `version`.
    pub requirement: Option<Requirement>,
    /// `source` is a guess, so the blocks that use it are broken too.
    pub broken: bool,
}

#[derive(Clone)]
pub struct CheckBlock {
    pub name: Ident,
    pub header: Span,
    pub asserts: Vec<Condition>,
    pub broken: bool,
}

/// Both ends are relative to the module that holds the block, and are both modules or both resources.
#[derive(Clone)]
pub struct Moved {
    pub header: Span,
    pub from: Address,
    pub to: Address,
    pub from_span: Span,
    pub to_span: Span,
}

#[derive(Clone)]
pub struct Removed {
    pub header: Span,
    /// Has no instance keys.
    pub from: Address,
    pub destroy: bool,
    pub provisioners: Vec<Provisioner>,
}

#[derive(Clone)]
pub struct Import {
    pub header: Span,
    /// The expression of its `id`, or of its `identity`.
    pub id: Rc<Expr>,
    pub is_by_identity: bool,
    pub to: ImportTarget,
    pub for_each: Option<Rc<Expr>>,
    /// The `provider` argument, or else the first word of the type.
    pub provider: ProviderReference,
    pub broken: bool,
}

/// An address whose keys are still expressions.
#[derive(Clone)]
pub struct ImportTarget {
    pub span: Span,
    pub module: Vec<(Rc<str>, Option<Rc<Expr>>)>,
    pub resource: Resource,
    pub key: Option<Rc<Expr>>,
}

impl ImportTarget {
    /// The `resource` block that it names, without any keys.
    pub fn block(&self) -> ConfigResource {
        let module = ModulePath(self.module.iter().map(|(name, _)| name.clone()).collect());
        ConfigResource { module, resource: self.resource.clone() }
    }
}

impl Config {
    /// The declarations of the root module.
    pub fn root(&self) -> &Module {
        &self.modules[ModuleId::ROOT].module
    }

    /// The keys and values of a provider block's `for_each`. `None` if it has none, or if that has an error.
    pub fn provider_instances(&self, module: ModuleId, provider: usize) -> Option<&[(InstanceKey, Value)]> {
        self.modules[module].provider_instances.get(provider)?.as_deref()
    }
}

impl Module {
    /// The provider that `local_name` means here.
    pub fn provider_source(&self, local_name: &str) -> ProviderSource {
        self.required_providers
            .get(local_name)
            .map_or_else(|| ProviderSource::implied(local_name), |r| r.source.clone())
    }
}

impl ModuleCall {
    /// What the call gives the variable of this name.
    pub fn argument(&self, name: &str) -> Option<&Attribute> {
        self.arguments.get(*self.positions.get(name)?)
    }

    pub(super) fn set_arguments(&mut self, arguments: Vec<Attribute>) {
        self.positions =
            Rc::new(arguments.iter().enumerate().map(|(at, argument)| (argument.name.name.clone(), at)).collect());
        self.arguments = arguments;
    }
}

impl Repetition {
    /// That of `count`, `for_each` or `enabled`, if the block has one.
    pub fn expression(&self) -> Option<&Rc<Expr>> {
        match self {
            Repetition::Single => None,
            Repetition::Count(expr) | Repetition::ForEach(expr) | Repetition::Enabled(expr) => Some(expr),
        }
    }

    /// Its instances have keys.
    pub fn is_keyed(&self) -> bool {
        matches!(self, Repetition::Count(_) | Repetition::ForEach(_))
    }
}

impl std::fmt::Display for ProviderName {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.local_name)?;
        self.alias.iter().try_for_each(|alias| write!(out, ".{alias}"))
    }
}
