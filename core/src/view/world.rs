//! The state and the pretend cloud as the page lists them, and the steps of an apply.

use std::collections::BTreeMap;

use planpad_language::address::{Mode, ProviderInstance, ResourceInstance};
use planpad_language::cloud::{self, Attributes, Failure, Remote};
use planpad_language::state::{Instance, Object, Output, State};
use planpad_planner::apply::{Operation, Outcome};
use planpad_planner::plan::{Action, Planner};
use planpad_planner::render;
use planpad_planner::walk::Program;
use serde::Serialize;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WorldView {
    serial: u64,
    objects: Vec<ObjectView>,
    outputs: Vec<OutputView>,
    import_targets: Vec<String>,
    cloud: Option<CloudView>,
}

/// Attributes are text, since JavaScript would round their numbers.
#[derive(Serialize)]
struct CloudView {
    objects: Vec<CloudObjectView>,
    data: Vec<DataView>,
    failures: Vec<Failure>,
}

#[derive(Serialize)]
struct CloudObjectView {
    #[serde(rename = "type")]
    type_name: String,
    key: String,
    attributes: String,
}

#[derive(Serialize)]
struct DataView {
    address: String,
    attributes: String,
    edited: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ObjectView {
    address: String,
    mode: &'static str,
    #[serde(rename = "type")]
    type_name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    deposed: Option<String>,
    tainted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    cloud_key: Option<String>,
    dependencies: Vec<String>,
    text: String,
}

#[derive(Serialize)]
struct OutputView {
    name: String,
    text: String,
    sensitive: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StepView {
    address: String,
    action: Action,
    outcome: Outcome,
    node: String,
    waits_for: Vec<usize>,
}

/// `state` is as its file has it.
pub fn world(program: &Program, state: &State, planner: Option<&Planner>) -> WorldView {
    let find = |provider: &ProviderInstance| program.registry.find(&provider.source);
    let mut view = WorldView { serial: state.serial, ..WorldView::default() };
    let remote = planner.map(|planner| spelled_out(planner, state));
    for (address, instance) in &state.instances {
        let is_remote =
            address.resource.mode == Mode::Managed && find(&instance.provider).is_none_or(|own| own.is_remote());
        for (deposed, object) in instance.objects() {
            let alone = Instance {
                provider: instance.provider.clone(),
                current: Some(object.clone()),
                deposed: BTreeMap::new(),
            };
            let cloud_key = match &remote {
                Some(remote) => remote.key_of(address, &object.value),
                None => cloud::identity(&object.value).map(str::to_owned),
            };
            view.objects.push(ObjectView {
                address: address.to_string(),
                mode: address.resource.mode.name(),
                type_name: address.resource.type_name.to_string(),
                deposed: deposed.map(str::to_owned),
                tainted: object.tainted,
                cloud_key: cloud_key.filter(|_| is_remote),
                dependencies: object.dependencies.iter().map(ToString::to_string).collect(),
                text: render::instance_text(address, &alone, render::Secrets::Hidden),
            });
        }
    }
    let output = |(name, own): (&std::rc::Rc<str>, &Output)| OutputView {
        name: name.to_string(),
        text: render::console(&own.value),
        sensitive: own.sensitive,
    };
    view.outputs = state.outputs.iter().map(output).collect();
    if let Some(planner) = planner {
        let blocks = program.config.root().imports.iter().filter(|import| import.to.key.is_none());
        let instances = planner.plan.changes.iter().filter(|change| change.importing.is_some());
        view.import_targets.extend(blocks.map(|import| import.to.block().to_string()));
        view.import_targets.extend(instances.map(|change| change.address.to_string()));
    }
    view.cloud = planner.zip(remote).map(|(planner, remote)| cloud_view(planner, remote));
    view
}

/// The cloud with its objects, also where it is only taken to match `state`.
pub(super) fn spelled_out(planner: &Planner, state: &State) -> Remote {
    let (mut remote, registry) = (planner.remote.clone(), &*planner.walk.program.registry);
    remote.assume(state, registry);
    remote.pair_with(state, registry);
    remote
}

/// The data sources that the plan has read and whose answers are made up.
pub(super) fn invented_data(planner: &Planner) -> impl Iterator<Item = (&ResourceInstance, &Object)> {
    let data = planner.plan.prior.instances.iter().filter(|(address, _)| address.resource.mode == Mode::Data);
    data.filter_map(|(address, instance)| {
        let provider = planner.walk.program.registry.find(&instance.provider.source)?;
        let object = instance.current.as_ref()?;
        provider.invents(Mode::Data, &address.resource.type_name).then_some((address, object))
    })
}

fn cloud_view(planner: &Planner, Remote { cloud, .. }: Remote) -> CloudView {
    let text = |attributes: &Attributes| serde_json::to_string_pretty(attributes).unwrap_or_default();
    let mut objects = Vec::new();
    for (type_name, of_type) in cloud.objects.unwrap_or_default() {
        for (key, attributes) in of_type {
            objects.push(CloudObjectView { type_name: type_name.clone(), key, attributes: text(&attributes) });
        }
    }
    let mut answers: BTreeMap<String, Attributes> = invented_data(planner)
        .map(|(address, object)| (address.to_string(), cloud::attributes_of(&object.value)))
        .collect();
    for (address, edits) in &cloud.data {
        answers.entry(address.clone()).or_default().extend(Attributes::clone(edits));
    }
    let data = answers.into_iter().map(|(address, attributes)| DataView {
        edited: cloud.data.contains_key(&address),
        attributes: text(&attributes),
        address,
    });
    CloudView { objects, data: data.collect(), failures: cloud.failures }
}

pub fn steps(operations: Vec<Operation>) -> Vec<StepView> {
    let view = |Operation { address, action, outcome, waits_for }| StepView {
        address: address.to_string(),
        action,
        outcome,
        node: address.config_resource().to_string(),
        waits_for,
    };
    operations.into_iter().map(view).collect()
}
