//! An analysis as plain data for the page.

mod cloud_edit;
mod diagnostics;
mod entries;
mod graph;
mod providers;
mod real_plan;
mod world;

pub use cloud_edit::{CloudEdit, EditedCloud, edit_cloud};
pub use diagnostics::{Shown, ShownEdit, gaps, show};
pub use entries::{PlanEntry, entries, lines};
pub use graph::{GraphView, graph};
use planpad_language::address::Mode;
use planpad_language::config::{MissingModule, Variable};
use planpad_language::source::Range;
use planpad_planner::plan::Change;
use planpad_planner::render::Totals;
use planpad_planner::walk::Program;
pub use providers::{ProviderInUse, providers};
pub use real_plan::{RealPlanReading, read_real_plan};
use serde::Serialize;
pub use world::{ApplyStep, World, steps, world};

/// A plan made as far as the text allows.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Analysis {
    /// No errors: OpenTofu would give this plan. Otherwise `entries` is the part that no error touches.
    pub ok: bool,
    /// Errors first, then by place.
    pub diagnostics: Vec<Shown>,
    pub advice: Vec<Shown>,
    /// The advice on what the plan had to leave out or cannot tell. With any, it does not show that nothing changes.
    pub incomplete: Vec<Shown>,
    /// Resources in OpenTofu's order, then root outputs. Without those that do not change.
    pub entries: Vec<PlanEntry>,
    pub totals: Totals,
    /// The address of each `resource` block, with no instance keys.
    pub resources: Vec<String>,
    pub inputs: Vec<Input>,
    pub providers: Vec<ProviderInUse>,
    /// The file that the state was read from, which need not exist. Null if the request was refused before that.
    pub state_path: Option<String>,
    /// The remote modules that `init` would download next.
    pub missing_modules: Vec<MissingModule>,
    /// Whether `stub` would write something.
    pub can_stub: bool,
    /// Those that are in use.
    pub stand_ins: Vec<StandInUse>,
}

/// A value, a file or a provider block that `stub` has supplied.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StandInUse {
    /// An address such as `var.region`, or a file's path.
    name: String,
    /// Its block in the stand-ins file.
    range: Range,
}

/// The stand-ins that the configuration uses.
pub fn stand_ins(program: &Program) -> Vec<StandInUse> {
    let in_use = program.config.stand_ins.list().into_iter();
    in_use.map(|(name, header)| StandInUse { name, range: program.cx.sources.range(header) }).collect()
}

/// A root variable with no default that no variables file sets. It takes a value from `TF_VAR_name` in `env`.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Input {
    name: String,
    #[serde(rename = "type")]
    ty: String,
    description: String,
    sensitive: bool,
    range: Range,
}

/// The address of each `resource` block.
pub fn resources(program: &Program) -> Vec<String> {
    let (graph, config) = (&program.graph, &program.config);
    let managed = graph.resources().filter(|&id| graph.block(config, id).address.mode == Mode::Managed);
    managed.map(|id| graph.name(config, id)).collect()
}

/// The root variables that have no default, and that no file gives a value.
pub fn inputs(program: &Program) -> Vec<Input> {
    let variables = program.config.root().variables.iter();
    let unset = variables.filter(|(name, variable)| {
        !variable.broken && variable.default.is_none() && program.given.get(*name).is_none_or(|given| !given.from_file)
    });
    let input = |(name, variable): (&std::rc::Rc<str>, &Variable)| Input {
        name: name.to_string(),
        ty: variable.constraint.ty.to_string(),
        description: variable.description.as_deref().unwrap_or_default().to_owned(),
        sensitive: variable.sensitive,
        range: program.cx.sources.range(variable.header),
    };
    unset.map(input).collect()
}

/// Whether both are instances of one resource in one module instance.
fn is_same_resource(a: &Change, b: &Change) -> bool {
    a.address.resource == b.address.resource && a.address.module == b.address.module
}
