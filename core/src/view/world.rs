//! The state and the pretend cloud as the page lists them, and the steps of an apply.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::address::{Mode, ProviderInstance};
use crate::apply::{Outcome, Step};
use crate::cloud::{self, Attributes, Cloud};
use crate::plan::{Action, Planner};
use crate::render;
use crate::state::{Instance, Output, State};
use crate::walk::Program;

#[derive(Default, Serialize)]
pub struct WorldView {
    serial: u64,
    objects: Vec<ObjectView>,
    outputs: Vec<OutputView>,
    cloud: Option<Cloud>,
    invented: BTreeMap<String, Attributes>,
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
    cloud_id: Option<String>,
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
    for (address, instance) in &state.instances {
        let is_remote =
            address.resource.mode == Mode::Managed && find(&instance.provider).is_none_or(|own| own.is_remote());
        for (deposed, object) in instance.objects() {
            let alone = Instance {
                provider: instance.provider.clone(),
                current: Some(object.clone()),
                deposed: BTreeMap::new(),
            };
            view.objects.push(ObjectView {
                address: address.to_string(),
                mode: address.resource.mode.name(),
                type_name: address.resource.type_name.to_string(),
                deposed: deposed.map(str::to_owned),
                tainted: object.tainted,
                cloud_id: cloud::identity(&object.value).filter(|_| is_remote).map(str::to_owned),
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
        let mut remote = planner.remote.clone();
        remote.assume(state, &*program.registry);
        view.cloud = Some(remote.cloud);
        let read = planner.plan.prior.instances.iter().filter(|(address, own)| {
            address.resource.mode == Mode::Data
                && find(&own.provider).is_some_and(|own| own.invents(Mode::Data, &address.resource.type_name))
        });
        view.invented = read
            .filter_map(|(address, own)| {
                Some((address.to_string(), cloud::attributes_of(&own.current.as_ref()?.value)))
            })
            .collect();
    }
    view
}

pub fn steps(steps: Vec<Step>) -> Vec<StepView> {
    let view = |Step { address, action, outcome, waits_for }| StepView {
        address: address.to_string(),
        action,
        outcome,
        node: address.config_resource().to_string(),
        waits_for,
    };
    steps.into_iter().map(view).collect()
}
