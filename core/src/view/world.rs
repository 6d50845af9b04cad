//! The state and the pretend cloud as the page lists them, and the operations of an apply.

use std::collections::{BTreeMap, BTreeSet};

use planpad_language::address::{Mode, ProviderInstance, ResourceInstance};
use planpad_language::cloud::{self, Attributes, Failure, Remote};
use planpad_language::state::{Object, Output, State};
use planpad_planner::apply::{Operation, Outcome};
use planpad_planner::plan::{Action, Planner};
use planpad_planner::render;
use planpad_planner::walk::Program;
use serde::{Deserialize, Serialize};

/// The state and the pretend cloud.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct World {
    serial: u64,
    objects: Vec<StateObject>,
    outputs: Vec<StateOutput>,
    /// The addresses that `import` blocks aim at.
    import_targets: Vec<String>,
    /// The instances that the plan would create. An import could take the place of one.
    creations: Vec<Creation>,
    /// Without instance keys, the address of each resource that is declared, stored or imported to.
    used_resources: BTreeSet<String>,
    /// The types of the `resource` blocks.
    declared_types: BTreeSet<String>,
    /// Spelled out even where no file holds it. Null if its file is damaged, or there is no configuration.
    cloud: Option<CloudView>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Creation {
    address: String,
    #[serde(rename = "type")]
    type_name: String,
}

/// What `.planpad/cloud.json` holds. Attributes are JSON text, since JavaScript would round their numbers.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Cloud"))]
struct CloudView {
    objects: Vec<CloudObject>,
    /// What is only taken to exist, because something named it or looked it up.
    invented: Vec<CloudObject>,
    /// What services still know of deleted objects.
    deleted: Vec<CloudObject>,
    data: Vec<InventedData>,
    failures: Vec<Failure>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CloudObject {
    #[serde(rename = "type")]
    pub type_name: String,
    /// Its id, with `#` and a number after it if another object of its type has the same.
    pub key: String,
    pub attributes: String,
}

/// A data source whose answer is invented, with the user's edits in it.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct InventedData {
    address: String,
    attributes: String,
    edited: bool,
    /// It was answered by objects of the cloud, with nothing made up.
    found: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
struct StateObject {
    address: String,
    #[cfg_attr(feature = "typescript", ts(type = r#""managed" | "data""#))]
    mode: &'static str,
    #[serde(rename = "type")]
    type_name: String,
    /// The key of an object that was replaced and still waits to be destroyed.
    #[serde(skip_serializing_if = "Option::is_none")]
    deposed: Option<String>,
    tainted: bool,
    /// Its key in the cloud. Absent where its provider keeps nothing there, as `random` and `local` do not.
    #[serde(skip_serializing_if = "Option::is_none")]
    cloud_key: Option<String>,
    dependencies: Vec<String>,
    /// Its block as `state show` prints it, without the comment above.
    text: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct StateOutput {
    name: String,
    /// The value as the console prints it, also where it is sensitive.
    text: String,
    sensitive: bool,
}

/// One operation of an apply. A replacement is two.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ApplyStep {
    address: String,
    action: Action,
    outcome: Outcome,
    /// The `id` of its node in the graph, which has none if the configuration no longer has its block.
    node: String,
    /// The positions of the nearest earlier steps that it had to wait for.
    waits_for: Vec<usize>,
}

/// `state` is as its file has it.
pub fn world(program: &Program, state: &State, planner: Option<&Planner>) -> World {
    let find = |provider: &ProviderInstance| program.registry.find(&provider.source);
    let mut view = World { serial: state.serial, ..World::default() };
    let remote = planner.map(|planner| spelled_out(planner, state));
    for (address, instance) in &state.instances {
        let is_remote = address.resource.mode == Mode::Managed
            && find(&instance.provider).is_none_or(|provider| provider.is_remote());
        for (deposed, object) in instance.objects() {
            let cloud_key = match &remote {
                Some(remote) => remote.key_of(address, &object.value),
                None => cloud::identity(&object.value).map(str::to_owned),
            };
            view.objects.push(StateObject {
                address: address.to_string(),
                mode: address.resource.mode.name(),
                type_name: address.resource.type_name.to_string(),
                deposed: deposed.map(str::to_owned),
                tainted: object.tainted,
                cloud_key: cloud_key.filter(|_| is_remote),
                dependencies: object.dependencies.iter().map(ToString::to_string).collect(),
                text: render::object_text(address, object, render::Secrets::Hidden, state.dialect),
            });
        }
    }
    let output = |(name, stored): (&std::rc::Rc<str>, &Output)| StateOutput {
        name: name.to_string(),
        text: render::console(&stored.value),
        sensitive: stored.sensitive,
    };
    view.outputs = state.outputs.iter().map(output).collect();
    view.add_resources(program, state);
    if let Some(planner) = planner {
        view.add_creations(planner);
        let blocks = program.config.root().imports.iter().filter(|import| import.to.key.is_none());
        let instances = planner.plan.changes.iter().filter(|change| change.importing.is_some());
        view.import_targets.extend(blocks.map(|import| import.to.block().to_string()));
        view.import_targets.extend(instances.map(|change| change.address.to_string()));
    }
    view.cloud = planner.zip(remote).map(|(planner, remote)| cloud_view(planner, remote));
    view
}

impl World {
    fn add_resources(&mut self, Program { graph, config, .. }: &Program, state: &State) {
        for id in graph.resources() {
            let resource = &graph.block(config, id).address;
            if resource.mode == Mode::Managed {
                self.declared_types.insert(resource.type_name.to_string());
                self.used_resources.insert(graph.name(config, id));
            }
        }
        self.used_resources.extend(state.instances.keys().map(|address| address.config_resource().to_string()));
        self.used_resources.extend(config.root().imports.iter().map(|import| import.to.block().to_string()));
    }

    fn add_creations(&mut self, planner: &Planner) {
        let created = planner.plan.changes.iter().filter(|change| change.action == Action::Create);
        self.creations.extend(created.map(|change| Creation {
            address: change.address.to_string(),
            type_name: change.address.resource.type_name.to_string(),
        }));
    }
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
    let text = |attributes: &Attributes| planpad_language::serialize::indented(attributes).unwrap_or_default();
    let listed = |types: BTreeMap<String, cloud::OfType>| {
        let mut objects = Vec::new();
        for (type_name, of_type) in types {
            for (key, attributes) in of_type {
                objects.push(CloudObject { type_name: type_name.clone(), key, attributes: text(&attributes) });
            }
        }
        objects
    };
    let (objects, invented) = (listed(cloud.objects.unwrap_or_default()), listed(cloud.invented));
    let mut answers: BTreeMap<String, Attributes> = invented_data(planner)
        .map(|(address, object)| (address.to_string(), cloud::attributes_of(&object.value)))
        .collect();
    for (address, edits) in &cloud.data {
        answers.entry(address.clone()).or_default().extend(Attributes::clone(edits));
    }
    let data = answers.into_iter().map(|(address, attributes)| InventedData {
        edited: cloud.data.contains_key(&address),
        found: planner.remote.has_found(&address),
        attributes: text(&attributes),
        address,
    });
    CloudView { objects, invented, deleted: listed(cloud.deleted), data: data.collect(), failures: cloud.failures }
}

/// The operations of an apply, in the form that the page steps through.
pub fn steps(operations: Vec<Operation>) -> Vec<ApplyStep> {
    let view = |Operation { address, action, outcome, waits_for, .. }| ApplyStep {
        address: address.to_string(),
        action,
        outcome,
        node: address.config_resource().to_string(),
        waits_for,
    };
    operations.into_iter().map(view).collect()
}
