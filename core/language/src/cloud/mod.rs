//! The pretend cloud: the objects that remote providers manage, as a file in the workspace.
//!
//! Invariant: without that file, or without `objects` in it, the cloud is taken to match the state. So a real
//! state file can be dropped in, and shows no drift.

mod attributes;
mod effects;
mod identity;
mod keys;
mod object;
mod remote;

use std::collections::{BTreeMap, BTreeSet};

pub use attributes::{Stray, place_in_file, read_sparse, strays};
pub use object::Object;
pub use remote::{Handle, Remote};
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::provider::{IDENTITIES, named_identity};
use crate::source::{Source, Span};
use crate::value::Value;
use crate::value::json::{self, Json};

/// How an `id` starts that Planpad made up for an object whose provider has no schema.
pub const INVENTED_ID: &str = "invented-";
pub const CLOUD_FILE: &str = ".planpad/cloud.json";
/// The summary of an error in an object's attributes.
pub const INVALID_OBJECT: Code = Code::InvalidObjectInCloud;
const VERSION: u64 = 1;
/// Safely below the 128 levels that serde_json reads.
const PARSER_DEPTH: usize = 100;

/// One object's attributes, as the cloud file holds them.
pub type Attributes = serde_json::Map<String, Json>;

/// The objects of one type, by key.
pub type OfType = BTreeMap<String, Object>;

/// `docs/state.md` gives the format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Cloud {
    version: u64,
    /// By type, then by key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub objects: Option<BTreeMap<String, OfType>>,
    /// What is only taken to exist, because something named it or looked it up. By type, then by key.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub invented: BTreeMap<String, OfType>,
    /// What services still know of deleted objects, such as a name or the last revision. By type, then by key.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub deleted: BTreeMap<String, OfType>,
    /// The types that had objects here and have none left. Nothing of such a type is taken to exist.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub emptied: BTreeSet<String>,
    /// What to answer in place of invented values, by the data source's address.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub data: BTreeMap<String, Object>,
    /// Each is used up by the operation that it fails.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<Failure>,
    /// The workspace path of each state that a backend keeps, by its location, such as `s3://bucket/key`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub states: BTreeMap<String, String>,
}

/// Fails the next such operation on a resource instance, once.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "CloudFailure"))]
pub struct Failure {
    pub address: String,
    pub action: Operation,
    /// A create that fails only after the object exists, which leaves it tainted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "CloudOperation"))]
pub enum Operation {
    Create,
    Update,
    Delete,
}

impl Default for Cloud {
    fn default() -> Cloud {
        Cloud {
            version: VERSION,
            objects: None,
            invented: BTreeMap::new(),
            deleted: BTreeMap::new(),
            emptied: BTreeSet::new(),
            data: BTreeMap::new(),
            failures: Vec::new(),
            states: BTreeMap::new(),
        }
    }
}

impl Cloud {
    /// Parses the cloud file. An error points into `source`.
    #[inline(never)]
    pub fn read(source: &Source) -> Result<Cloud, Diagnostic> {
        let error = |at: usize, detail: String| {
            Diagnostic::error(Span::new(source.id, at, at), Code::InvalidCloudFile)
                .detail(detail)
                .hint("Fix it, or delete it to make the cloud match the state.")
        };
        crate::state::check_size(source)?;
        let cloud: Cloud = serde_json::from_slice(&source.bytes).map_err(|problem| {
            let lines = source.bytes.split_inclusive(|&byte| byte == b'\n').take(problem.line().saturating_sub(1));
            let unreadable =
                error(lines.map(<[u8]>::len).sum(), format!("The pretend cloud cannot be read: {problem}."));
            crate::syntax::blame_encoding(unreadable, source)
        })?;
        match cloud.version {
            VERSION => Ok(cloud),
            other => Err(error(
                0,
                format!("This is version {other} of the format, and this Planpad reads version {VERSION}."),
            )),
        }
    }

    /// Whether [`Cloud::read`] is sure to accept `source`, which [`Cloud::write`] gave, and to give that cloud back.
    pub fn reads_back(source: &Source) -> bool {
        let Ok(text) = str::from_utf8(&source.bytes) else { return false };
        // Indented, a value takes more bytes than it counts towards the limit, and its line starts with its depth.
        let is_small = text.len() <= limits::JSON_VALUES || crate::state::check_size(source).is_ok();
        is_small && !text.contains(&"  ".repeat(PARSER_DEPTH))
    }

    /// The text of the cloud file: indented JSON with a final newline.
    pub fn write(&self) -> String {
        crate::serialize::indented(self).unwrap_or_default() + "\n"
    }

    /// One object.
    pub fn get(&self, type_name: &str, key: &str) -> Option<&Object> {
        self.objects.as_ref()?.get(type_name)?.get(key)
    }

    /// The objects of a type, to add one to.
    pub fn of_type_mut(&mut self, type_name: &str) -> &mut OfType {
        self.emptied.remove(type_name);
        self.objects.get_or_insert_default().entry(type_name.to_owned()).or_default()
    }

    /// Deletes an object. `objects` stays even when empty, or the cloud would follow the state again.
    pub fn remove(&mut self, type_name: &str, key: &str) {
        let objects = self.objects.get_or_insert_default();
        let Some(of_type) = objects.get_mut(type_name) else { return };
        of_type.remove(key);
        if of_type.is_empty() {
            objects.remove(type_name);
            self.emptied.insert(type_name.to_owned());
        }
    }

    /// Drops what is remembered of a deleted object.
    pub fn forget_deleted(&mut self, type_name: &str, key: &str) {
        self.deleted.get_mut(type_name).and_then(|of_type| of_type.remove(key));
        self.deleted.retain(|_, of_type| !of_type.is_empty());
    }

    /// Drops an invented object, and says whether there was one.
    pub fn forget(&mut self, type_name: &str, key: &str) -> bool {
        let was_there = self.invented.get_mut(type_name).and_then(|of_type| of_type.remove(key)).is_some();
        self.invented.retain(|_, of_type| !of_type.is_empty());
        was_there
    }
}

/// What the cloud knows an object by. One with none of these attributes cannot be told from its state.
pub fn identity(object: &Value) -> Option<&str> {
    named_identity(object).map(|(_, id)| id)
}

/// An object as the cloud's file holds it.
pub fn attributes_of(object: &Value) -> Attributes {
    if let Json::Object(attributes) = json::to_tree(object) { attributes } else { Attributes::new() }
}
