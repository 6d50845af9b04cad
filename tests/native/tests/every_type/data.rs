//! Every data source of every table gives a believable answer to its required arguments alone.

use std::collections::BTreeSet;
use std::rc::Rc;

use planpad_core::address::Mode;
use planpad_core::diagnostic::Code;
use planpad_core::provider::{Provider, Registry, Target, World};
use planpad_core::schema::Block;
use planpad_core::value::json::read_typed;
use planpad_core::value::{Type, Value};
use planpad_mock_providers::folders::{Folders, repository};
use planpad_mock_providers::table::Table;
use serde_json::json;

use crate::minimal;

/// Attributes that a real data source always sets, if it computes them.
const ALWAYS_SET: &[&str] = &[
    "id",
    "arn",
    "name",
    "ids",
    "arns",
    "names",
    "self_link",
    "project",
    "project_id",
    "account_id",
    "owner_id",
    "location",
    "region",
    "subscription_id",
    "tenant_id",
];

#[test]
fn every_data_source_is_believable() {
    let folders = Folders::of_repository();
    let faults: Vec<String> = folders.table_names().flat_map(|name| faults_of_table(&folders, name)).collect();
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

fn faults_of_table(folders: &Folders, table_name: &str) -> Vec<String> {
    let (mocks, text) = (Rc::new(repository()), folders.packed(table_name).unwrap());
    mocks.load(table_name, &text).unwrap();
    let table = Table::open(text.into()).unwrap();
    let (source, _) = mocks.sources().into_iter().find(|(source, _)| &*source.name == table.name()).unwrap();
    let provider = mocks.find_version(&source, table.version()).unwrap();
    if !provider.is_remote() {
        return Vec::new();
    }
    let settings = provider.config_schema().block.empty_value();
    let mut faults = Vec::new();
    // The others compute their answers, which the conformance cases hold against the real provider.
    for type_name in table.type_names(Mode::Data).into_iter().filter(|name| provider.invents(Mode::Data, name)) {
        let entry = table.entry(Mode::Data, type_name).unwrap().unwrap();
        let block = &entry.schema.block;
        let body = minimal::body(&*provider, Mode::Data, type_name, &entry);
        let config = block.with_absent_blocks(&read_typed(&body, block.ty()).unwrap());
        let mut world = World::new(Default::default(), 1, "2026-01-01T00:00:00Z".to_owned());
        let reply = provider.query(Target { type_name, provider_config: &settings }, Mode::Data, &mut world, &config);
        let found = match &reply.value {
            Some(answer) => faults_of_answer(&*provider, type_name, block, &config, answer),
            // With no arguments it matches all of the account's default subnets or namespaces, as the real one does.
            None if reply.problems.iter().all(|problem| problem.headline.code == Code::SeveralMatchingObjects) => {
                continue;
            }
            None => reply.problems.iter().map(|problem| problem.detail.clone()).collect(),
        };
        faults.extend(found.into_iter().map(|fault| format!("{table_name}: data.{type_name}: {fault}")));
    }
    faults
}

fn faults_of_answer(
    provider: &dyn Provider,
    type_name: &str,
    block: &Block,
    config: &Value,
    answer: &Value,
) -> Vec<String> {
    let mut faults = Vec::from_iter((!answer.is_wholly_known()).then(|| "something stays unknown".to_owned()));
    let is_invented = |name: &str| config.get(name).is_some_and(Value::is_null);
    for attribute in block.attributes.iter().filter(|attribute| attribute.computed && is_invented(&attribute.name)) {
        let value = answer.get(&attribute.name).unwrap();
        let is_empty = value.as_str() == Some("") || attribute.ty.is_collection() && value.children().is_empty();
        if ALWAYS_SET.contains(&&*attribute.name) && (value.is_null() || is_empty) {
            faults.push(format!("`{}` is empty", attribute.name));
        }
        if value
            .as_str()
            .is_some_and(|text| text.starts_with("arn:") && (text.ends_with(['/', ':']) || text.contains('<')))
        {
            faults.push(format!("`{}` is cut short: {:?}", attribute.name, value.as_str()));
        }
    }
    // A value is most often passed to the argument of its own name, in the resource type of the same name.
    let Some(schema) = provider.schema(Mode::Managed, type_name) else { return faults };
    let empty = schema.block.with_absent_blocks(&read_typed(&json!({}), schema.block.ty()).unwrap());
    let errors = |object: &Value| -> BTreeSet<String> {
        let problems = provider.validate(Mode::Managed, type_name, object).into_iter();
        problems.filter(|problem| problem.is_error()).map(|problem| problem.headline.summary.into_owned()).collect()
    };
    let arguments = schema.block.attributes.iter().filter(|argument| argument.required || argument.optional);
    for argument in arguments.filter(|argument| argument.ty == Type::String && is_invented(&argument.name)) {
        let Some(value) =
            answer.get(&argument.name).filter(|value| value.as_str().is_some_and(|text| !text.is_empty()))
        else {
            continue;
        };
        // What is wrong with any value there, such as a missing partner, is no fault of this one.
        let anyway = errors(&empty.clone().with_attribute(&argument.name, Value::unknown(Type::String)));
        let text = value.as_str().unwrap();
        let own = errors(&empty.clone().with_attribute(&argument.name, value.clone()));
        let about_value = own.difference(&anyway).filter(|summary| !is_about_partners(summary));
        faults.extend(about_value.map(|summary| format!("`{}` = {text:?}: {summary}", argument.name)));
    }
    faults
}

fn is_about_partners(summary: &str) -> bool {
    ["Conflicting configuration", "Missing required argument", "Invalid combination", "Invalid Attribute Combination"]
        .iter()
        .any(|start| summary.starts_with(start))
}
