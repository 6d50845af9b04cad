//! The edits of the Cloud tab. Each gives the new text of the cloud's file, or the reason that it is refused.
//!
//! Invariant: attributes come and go as text, so no number is rounded on its way through JavaScript.

use std::rc::Rc;

use planpad_language::address::Mode;
use planpad_language::cloud::{self, Attributes, CLOUD_FILE, Cloud, Failure};
use planpad_language::diagnostic::closest;
use planpad_language::schema::Schema;
use planpad_language::syntax::is_identifier;
use planpad_language::value::json::Json;
use planpad_planner::plan::{Planner, provider_of_type};
use serde::{Deserialize, Serialize};

use super::world::{CloudObject, invented_data, spelled_out};
use crate::analysis::Planned;
use crate::snippets::managed_instance;

/// Of the attributes in `changeData`, those that differ from the data source's answer replace it from now on.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum CloudEdit {
    AddObject(CloudObject),
    ChangeObject(CloudObject),
    DeleteObject {
        #[serde(rename = "type")]
        type_name: String,
        key: String,
    },
    ChangeInvented(CloudObject),
    ForgetInvented {
        #[serde(rename = "type")]
        type_name: String,
        key: String,
    },
    ForgetDeleted {
        #[serde(rename = "type")]
        type_name: String,
        key: String,
    },
    ChangeData {
        address: String,
        attributes: String,
    },
    ResetData {
        address: String,
    },
    AddFailure(Failure),
    RemoveFailure(Failure),
}

/// The new text of `.planpad/cloud.json`, or a sentence on why the edit is refused.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum EditedCloud {
    File(String),
    Refusal(String),
}

/// Makes one edit to the cloud that `planned` was made with.
pub fn edit_cloud(planned: Option<&Planned>, edit: CloudEdit) -> EditedCloud {
    match edited(planned, edit) {
        Ok(cloud) => EditedCloud::File(cloud.write()),
        Err(refusal) => EditedCloud::Refusal(refusal),
    }
}

fn edited(planned: Option<&Planned>, edit: CloudEdit) -> Result<Cloud, String> {
    let unreadable = || "The cloud could not be read, so it was left as it is.".to_owned();
    let (planner, state) =
        planned.and_then(|planned| planned.planner.as_ref().zip(planned.state.as_ref())).ok_or_else(unreadable)?;
    let file = planner.walk.program.cx.sources.find(CLOUD_FILE);
    let mut cloud = file.map_or(Ok(Cloud::default()), |file| Cloud::read(&file)).map_err(|_| unreadable())?;
    // A cloud that follows the state goes on doing so until its objects are edited.
    if let CloudEdit::AddObject(_) | CloudEdit::ChangeObject(_) | CloudEdit::DeleteObject { .. } = edit {
        cloud.objects = spelled_out(planner, state).cloud.objects;
    }
    match edit {
        CloudEdit::AddObject(object) if !is_identifier(&object.type_name) => {
            return Err("Give a resource type, such as `aws_vpc`.".to_owned());
        }
        CloudEdit::AddObject(object) if cloud.get(&object.type_name, &object.key).is_some() => {
            return Err("The cloud has that object already.".to_owned());
        }
        CloudEdit::AddObject(object) | CloudEdit::ChangeObject(object) => {
            let attributes = parse(&object.attributes)?;
            if let Some(schema) = schema_of(planner, &object.type_name)? {
                check(&attributes, &object.type_name, &schema)?;
            }
            cloud.of_type_mut(&object.type_name).insert(object.key, attributes.into());
        }
        CloudEdit::DeleteObject { type_name, key } => cloud.remove(&type_name, &key),
        CloudEdit::ChangeInvented(object) => {
            let attributes = parse(&object.attributes)?;
            if let Some(schema) = schema_of(planner, &object.type_name)? {
                // A lookup may have stated what only data sources have, such as `default`.
                let old = planner.remote.cloud.invented.get(&object.type_name).and_then(|all| all.get(&object.key));
                let is_new = |(name, json): &(String, Json)| old.is_none_or(|old| old.get(name) != Some(json));
                check(&attributes.clone().into_iter().filter(is_new).collect(), &object.type_name, &schema)?;
            }
            cloud.invented.entry(object.type_name).or_default().insert(object.key, attributes.into());
        }
        CloudEdit::ForgetInvented { type_name, key } => _ = cloud.forget(&type_name, &key),
        CloudEdit::ForgetDeleted { type_name, key } => cloud.forget_deleted(&type_name, &key),
        CloudEdit::ChangeData { address, attributes } => {
            change_data(planner, &mut cloud, address, parse(&attributes)?)?
        }
        CloudEdit::ResetData { address } => _ = cloud.data.remove(&address),
        CloudEdit::AddFailure(failure) => {
            let instance = managed_instance(&failure.address)
                .ok_or("Give the address of an instance, such as `aws_subnet.a[0]`.")?;
            // An apply finds the failure by the address as it prints it.
            cloud.failures.push(Failure { address: instance.to_string(), ..failure });
        }
        CloudEdit::RemoveFailure(failure) => {
            if let Some(at) = cloud.failures.iter().position(|other| *other == failure) {
                cloud.failures.remove(at);
            }
        }
    }
    Ok(cloud)
}

/// Keeps the attributes that were overridden already, or that differ from what the data source has answered.
fn change_data(
    planner: &Planner,
    cloud: &mut Cloud,
    address: String,
    mut attributes: Attributes,
) -> Result<(), String> {
    let overridden = cloud.data.remove(&address).unwrap_or_default();
    if let Some((found, object)) = invented_data(planner).find(|(found, _)| found.to_string() == address) {
        check(&attributes, &found.resource.type_name, &object.schema)?;
        let answered = cloud::attributes_of(&object.value);
        attributes
            .retain(|name, json| overridden.contains_key(name) || answered.get(name).unwrap_or(&Json::Null) != json);
    }
    if !attributes.is_empty() {
        cloud.data.insert(address, attributes.into());
    }
    Ok(())
}

fn parse(text: &str) -> Result<Attributes, String> {
    match serde_json::from_str(text).map_err(|problem| format!("This is not JSON: {problem}."))? {
        Json::Object(attributes) => Ok(attributes),
        _ => Err("Give an object, such as `{ \"size\": 1 }`.".to_owned()),
    }
}

/// `None` where the provider has no mock, so that any attribute will do.
fn schema_of(planner: &Planner, type_name: &str) -> Result<Option<Rc<Schema>>, String> {
    let Some(provider) = provider_of_type(&planner.walk.program, &planner.previous, type_name) else { return Ok(None) };
    let Some(schema) = provider.schema(Mode::Managed, type_name) else {
        let nearest = closest(type_name, provider.type_names(Mode::Managed));
        let hint = nearest.map(|near| format!(" Did you mean `{near}`?")).unwrap_or_default();
        return Err(format!("There is no resource type `{type_name}`.{hint}"));
    };
    if !provider.is_remote() {
        return Err(format!("A `{type_name}` does not live in the cloud, so its provider would never look here."));
    }
    Ok(Some(schema))
}

fn check(attributes: &Attributes, type_name: &str, schema: &Schema) -> Result<(), String> {
    if let Some(stray) = cloud::strays(attributes, schema.block.ty()).first() {
        return Err(stray.complaint(type_name));
    }
    let read = cloud::read_sparse(attributes, schema.block.ty());
    read.map(drop).map_err(|mismatch| format!("This does not fit `{type_name}`: {mismatch}."))
}
