//! What OpenTofu remembers between runs, and the file that holds it.
//!
//! Invariant: reading a file and writing it back loses nothing that the reader did not report.

mod addresses;
mod attributes;
pub mod fields;
mod last;
mod outline;
mod place;
mod read;
mod size;
mod write;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use addresses::provider as provider_address;
pub use last::LastState;
pub use read::{Schemas, read};
pub use size::check_size;
pub use write::write;

use crate::address::{ConfigResource, ProviderInstance, ResourceInstance};
use crate::schema::Schema;
use crate::value::Value;
use crate::value::json::{self, Json};

/// Fields of a state file that we do not use, kept so that writing it back loses nothing.
pub type Extra = serde_json::Map<String, Json>;

/// The contents of a state file.
#[derive(Clone, Debug, Default)]
pub struct State {
    /// The tool that it is written and shown for.
    pub dialect: crate::dialect::Dialect,
    pub serial: u64,
    /// Empty for a state that has never been written.
    pub lineage: String,
    pub outputs: BTreeMap<Rc<str>, Output>,
    pub instances: BTreeMap<ResourceInstance, Instance>,
    pub checks: Vec<Check>,
    /// Under `outputs`, `resources` and `check_results` are those of each such entry, by its address.
    pub extra: Rc<Extra>,
    /// The attributes that the file had and their type lacks, by type.
    pub dropped: Rc<BTreeMap<Rc<str>, attributes::Dropped>>,
    /// The types with objects of an earlier schema that could not be upgraded.
    pub not_upgraded: Rc<[Rc<str>]>,
    /// The objects that reading the file rewrote for the current schema. Their copies in the cloud must follow.
    pub rewritten: Rc<[Rewritten]>,
}

/// What converting one stored object changed.
#[derive(Clone, Debug)]
pub struct Rewritten {
    pub type_name: Rc<str>,
    /// The `id` that it was stored with.
    pub id: String,
    /// The new value of each top-level attribute that changed.
    pub changes: Extra,
}

/// The stored value of an output of the root module.
#[derive(Clone, Debug)]
pub struct Output {
    /// Without marks.
    pub value: Value,
    pub sensitive: bool,
}

/// The objects that the state holds for one resource instance.
#[derive(Clone, Debug)]
pub struct Instance {
    pub provider: ProviderInstance,
    pub current: Option<Object>,
    /// Objects that were replaced and still wait to be destroyed, by their key.
    pub deposed: BTreeMap<Rc<str>, Object>,
}

/// One object as it was last seen, with what must be remembered to destroy it after its block is gone.
#[derive(Clone, Debug)]
pub struct Object {
    /// Its sensitive paths are marks.
    pub value: Value,
    pub schema: Rc<Schema>,
    pub tainted: bool,
    pub dependencies: Rc<[ConfigResource]>,
    pub create_before_destroy: bool,
    pub extra: Rc<Extra>,
}

impl Object {
    /// One with no history: not tainted, and with no dependencies.
    pub fn new(value: Value, schema: Rc<Schema>) -> Object {
        Object {
            value,
            schema,
            tainted: false,
            dependencies: Rc::default(),
            create_before_destroy: false,
            extra: Rc::default(),
        }
    }

    /// What Terraform keeps to tell the object apart, whatever its `id` is.
    pub fn identity(&self) -> Option<&Json> {
        self.extra.get("identity").filter(|identity| !identity.is_null())
    }

    /// The same object with `identity`, whose schema has this `version`.
    pub fn with_identity(mut self, version: u64, identity: &Value) -> Object {
        let extra = Rc::make_mut(&mut self.extra);
        extra.insert("identity_schema_version".to_owned(), version.into());
        extra.insert("identity".to_owned(), serde_json::from_str(&json::to_text(identity)).unwrap_or_default());
        self
    }
}

/// The outcome of all conditions of one block.
#[derive(Clone, Debug)]
pub struct Check {
    pub subject: CheckSubject,
    pub module: crate::address::ModulePath,
    pub status: CheckStatus,
    pub instances: Vec<CheckInstance>,
}

/// The declaration that a group of conditions belongs to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CheckSubject {
    Resource(crate::address::Resource),
    Output(Rc<str>),
    Check(Rc<str>),
    Variable(Rc<str>),
}

/// The result of the conditions of one instance of a checked declaration.
#[derive(Clone, Debug)]
pub struct CheckInstance {
    pub module: crate::address::ModuleInstance,
    pub key: crate::address::InstanceKey,
    pub status: CheckStatus,
    /// The `error_message` of each condition that failed.
    pub messages: Vec<String>,
}

/// Of several, the greatest stands for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CheckStatus {
    Pass,
    Unknown,
    Fail,
    Error,
}

impl State {
    /// Sets or clears the current object at `address`, or a deposed one. An instance with no object left goes.
    pub fn set_object(
        &mut self,
        address: &ResourceInstance,
        deposed: Option<&str>,
        provider: &ProviderInstance,
        object: Option<Object>,
    ) {
        if object.is_some() && !self.instances.contains_key(address) {
            self.instances.insert(
                address.clone(),
                Instance { provider: provider.clone(), current: None, deposed: BTreeMap::new() },
            );
        }
        let Some(instance) = self.instances.get_mut(address) else { return };
        match (deposed, object) {
            (None, object) => (instance.current, instance.provider) = (object, provider.clone()),
            (Some(key), Some(object)) => _ = instance.deposed.insert(key.into(), object),
            (Some(key), None) => _ = instance.deposed.remove(key),
        }
        if instance.current.is_none() && instance.deposed.is_empty() {
            self.instances.remove(address);
        }
    }

    /// Whether it has no outputs and no objects. Check results do not count.
    pub fn is_empty(&self) -> bool {
        self.outputs.is_empty() && self.instances.values().all(|instance| instance.objects().next().is_none())
    }

    /// Whether reading the file dropped this attribute, given as names joined by dots, from an object of this type.
    pub fn has_dropped(&self, type_name: &str, attribute: &str) -> bool {
        self.dropped.get(type_name).is_some_and(|names| names.contains(attribute))
    }

    /// The `deprecated` message of a root output.
    pub fn deprecation(&self, output: &str) -> Option<&str> {
        self.extra_of("outputs", output)?.get("deprecated")?.as_str()
    }

    /// Stores or clears the deprecation message of an output, which is kept among its extra fields.
    pub fn set_deprecation(&mut self, output: &str, message: Option<&str>) {
        if self.deprecation(output) == message {
            return;
        }
        let mut extra = self.extra_of("outputs", output).cloned().unwrap_or_default();
        extra.remove("deprecated");
        extra.extend(message.map(|message| ("deprecated".to_owned(), message.into())));
        self.set_extra_of("outputs", output, extra);
    }

    fn extra_of(&self, section: &str, address: &str) -> Option<&Extra> {
        self.extra.get(section)?.get(address)?.as_object()
    }

    fn set_extra_of(&mut self, section: &str, address: &str, extra: Extra) {
        if let Json::Object(entries) =
            Rc::make_mut(&mut self.extra).entry(section).or_insert_with(|| Extra::new().into())
        {
            entries.insert(address.to_owned(), extra.into());
        }
    }
}

impl Instance {
    /// The current object, then the deposed ones with their keys.
    pub fn objects(&self) -> impl Iterator<Item = (Option<&str>, &Object)> {
        let deposed = self.deposed.iter().map(|(key, object)| (Some(&**key), object));
        self.current.iter().map(|object| (None, object)).chain(deposed)
    }
}

impl Check {
    /// The address of the block, without instance keys.
    pub fn address(&self) -> String {
        self.module.qualify(&self.subject)
    }

    /// The full address of one of its instances, with module and key.
    pub fn address_of(&self, instance: &CheckInstance) -> String {
        instance.module.qualify(format_args!("{}{}", self.subject, instance.key))
    }
}

impl std::fmt::Display for CheckSubject {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            CheckSubject::Resource(resource) => resource.fmt(out),
            CheckSubject::Output(name) => write!(out, "output.{name}"),
            CheckSubject::Check(name) => write!(out, "check.{name}"),
            CheckSubject::Variable(name) => write!(out, "var.{name}"),
        }
    }
}

impl CheckStatus {
    /// The word for it in state files and JSON output.
    pub fn name(self) -> &'static str {
        match self {
            CheckStatus::Pass => "pass",
            CheckStatus::Unknown => "unknown",
            CheckStatus::Fail => "fail",
            CheckStatus::Error => "error",
        }
    }
}
