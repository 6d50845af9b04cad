//! An analysis as plain data for the page. `wasm/js/view-types.ts` describes each field.

mod cloud_edit;
mod diagnostics;
mod entries;
mod graph;
mod query;
mod world;

pub use cloud_edit::answer as cloud_answer;
pub use diagnostics::{Shown, gaps, show};
pub use entries::{PlanEntry, Subject, entries, lines};
pub use graph::{GraphView, graph};
use planpad_language::address::Mode;
use planpad_language::config::Variable;
use planpad_language::source::Range;
use planpad_planner::plan::Change;
use planpad_planner::render::Totals;
use planpad_planner::walk::Program;
pub use query::{Latest, Query, Reply};
use serde::Serialize;
pub use world::{StepView, WorldView, steps, world};

#[derive(Serialize)]
pub struct Analysis {
    pub ok: bool,
    pub diagnostics: Vec<Shown>,
    pub advice: Vec<Shown>,
    pub incomplete: Vec<Shown>,
    pub entries: Vec<PlanEntry>,
    pub totals: Totals,
    pub resources: Vec<String>,
    pub inputs: Vec<Input>,
}

#[derive(Serialize)]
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
    let unset = variables.filter(|(name, own)| {
        !own.broken && own.default.is_none() && program.given.get(*name).is_none_or(|given| !given.from_file)
    });
    let input = |(name, own): (&std::rc::Rc<str>, &Variable)| Input {
        name: name.to_string(),
        ty: own.constraint.ty.to_string(),
        description: own.description.as_deref().unwrap_or_default().to_owned(),
        sensitive: own.sensitive,
        range: program.cx.sources.range(own.header),
    };
    unset.map(input).collect()
}

/// Whether both are instances of one resource in one module instance.
fn is_same_resource(a: &Change, b: &Change) -> bool {
    a.address.resource == b.address.resource && a.address.module == b.address.module
}
