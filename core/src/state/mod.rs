//! What OpenTofu remembers between runs.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::address::{ConfigResource, ProviderInstance, ResourceInstance};
use crate::schema::Schema;
use crate::value::Value;
use crate::value::json::Json;

/// Fields of a state file that we do not use, kept so that writing it back loses nothing.
pub type Extra = serde_json::Map<String, Json>;

#[derive(Clone, Debug, Default)]
pub struct State {
    pub serial: u64,
    /// Empty for a state that has never been written.
    pub lineage: String,
    pub outputs: BTreeMap<Rc<str>, Output>,
    pub instances: BTreeMap<ResourceInstance, Instance>,
    pub checks: Vec<Check>,
    pub extra: Extra,
}

#[derive(Clone, Debug)]
pub struct Output {
    /// Without marks.
    pub value: Value,
    pub sensitive: bool,
}

#[derive(Clone, Debug)]
pub struct Instance {
    pub provider: ProviderInstance,
    pub current: Option<Object>,
    /// Objects that were replaced and still wait to be destroyed, by their key.
    pub deposed: BTreeMap<Rc<str>, Object>,
}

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

/// The outcome of all conditions of one block.
#[derive(Clone, Debug)]
pub struct Check {
    pub subject: CheckSubject,
    pub module: crate::address::ModulePath,
    pub status: CheckStatus,
    pub instances: Vec<CheckInstance>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CheckSubject {
    Resource(crate::address::Resource),
    Output(Rc<str>),
    Check(Rc<str>),
    Variable(Rc<str>),
}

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
