//! Takes a scenario's steps as they are, to see what they read, what they mark and what they come to.

use std::collections::BTreeMap;

use planpad_language::source::{Bytes, FileKind};
use planpad_language::value::{CauseId, Marks, Path, PathStep, Value, show_path};
use planpad_planner::graph;
use planpad_planner::plan::Planner;
use rustc_hash::{FxHashMap, FxHashSet};

use super::outcome::Outcome;
use super::stored::{Role, Stored};
use super::story::{Engine, Kind, Stage, Step};
use crate::testing;

/// What taking the sender's own steps has shown.
#[derive(Default)]
pub struct Survey {
    /// Of each command, by its step. That of the live plan comes after the last step.
    pub outcomes: BTreeMap<usize, Outcome>,
    /// The files that each command wrote.
    pub written: BTreeMap<usize, Vec<Bytes>>,
    /// Each marked text that a command stored, with the first step that did.
    pub generated: FxHashMap<String, usize>,
    /// Every text that was seen under a mark, without spaces around it.
    pub marked: FxHashSet<String>,
    /// The marked values that a plan leaves as they are, by their places: before the first command, and at the end.
    pub settled: BTreeMap<usize, FxHashMap<String, String>>,
}

impl Survey {
    /// `engine` notes the files that are used on the way.
    pub fn of(engine: &mut Engine, steps: &[Step]) -> Survey {
        let (mut survey, mut stage) = (Survey::default(), Stage::new());
        let mut has_unplanned_edits = false;
        for (at, step) in steps.iter().enumerate() {
            // The receiver can visit each step, and sees a plan there. One that applies has made that plan anyway.
            let is_first_command = step.kind == Kind::Run && survey.outcomes.is_empty();
            let applies = step.runs("apply");
            let brings_state = is_first_command && stage.files.keys().any(|path| FileKind::State.matches(path));
            if brings_state || (has_unplanned_edits && step.kind == Kind::Run && !applies) {
                survey.plan(engine, &stage, at, brings_state);
            }
            has_unplanned_edits = step.kind != Kind::Run;
            stage.take(step);
            if step.kind == Kind::Run {
                survey.run(engine, &mut stage, at, step);
            }
        }
        stage.end_with(steps.last());
        let outcome = survey.plan(engine, &stage, steps.len(), true);
        survey.outcomes.insert(steps.len(), outcome);
        // The receiver may want to run the tests, though the sender has not.
        engine.with_run(&stage, stage.options().to_vec(), |run| {
            let inputs = run.inputs_among(&[]);
            testing::Suite::load(&run.cx, &**run.registry, &inputs, testing::DEFAULT_FOLDER, &mut Vec::new());
            for path in testing::variables_files(&run.cx.sources, testing::DEFAULT_FOLDER) {
                run.cx.sources.find(&path);
            }
        });
        survey
    }

    fn run(&mut self, engine: &mut Engine, stage: &mut Stage, at: usize, step: &Step) {
        let (outcome, written) = engine.run(stage, step);
        let registry = engine.registry(stage);
        for mut state in written.iter().filter_map(|content| Stored::state(content)) {
            state.read(&*registry, |leaf| {
                if leaf.is_marked() {
                    self.generated.entry(leaf.text.to_owned()).or_insert(at);
                }
                if leaf.role == Role::Marked {
                    self.marked.insert(leaf.text.trim().to_owned());
                }
            });
        }
        self.outcomes.insert(at, outcome);
        self.written.insert(at, written);
    }

    fn plan(&mut self, engine: &mut Engine, stage: &Stage, at: usize, keeps_settled: bool) -> Outcome {
        let (outcome, planner) = engine.plan(stage);
        let Some(planner) = planner else { return outcome };
        for value in marked_values(&planner) {
            each_marked_text(&value, &mut |_, text| _ = self.marked.insert(text.trim().to_owned()));
        }
        if keeps_settled {
            let unchanged = transitions(&planner).into_iter().filter(|(_, (before, after))| before == after);
            self.settled.insert(at, unchanged.map(|(place, (before, _))| (place, before)).collect());
        }
        outcome
    }
}

/// Each marked text of the state with the one that the plan has in its place, by a name for that place.
pub fn transitions(planner: &Planner) -> BTreeMap<String, (String, String)> {
    let marks = Marks::sensitive(CauseId::NONE);
    let changes =
        planner.plan.changes.iter().map(|change| (change.address.to_string(), change.before.clone(), &change.after));
    let outputs = planner.plan.outputs.iter().filter(|output| output.sensitive);
    let outputs =
        outputs.map(|output| (format!("output.{}", output.name), output.before.clone().marked(&marks), &output.after));
    let mut found = BTreeMap::new();
    for (address, before, after) in changes.chain(outputs) {
        each_marked_text(&before, &mut |path, text| {
            if let Some(planned) = after.at(path).and_then(text_of) {
                found.insert(format!("{address}{}", show_path(path)), (text, planned));
            }
        });
    }
    found
}

/// The values of a plan that can carry a mark.
fn marked_values(planner: &Planner) -> Vec<Value> {
    let (plan, walk, marks) = (&planner.plan, &planner.walk, Marks::sensitive(CauseId::NONE));
    let mut values: Vec<Value> = plan.changes.iter().map(|change| change.after.clone()).collect();
    let objects = plan.prior.instances.values().filter_map(|instance| instance.current.as_ref());
    values.extend(objects.map(|object| object.schema.block.mark_sensitive(&object.value, &marks)));
    let outputs = plan.outputs.iter().filter(|output| output.sensitive && output.after.as_str().is_some());
    values.extend(outputs.map(|output| output.after.clone().marked(&marks)));
    for (id, node) in walk.program.graph.nodes.entries() {
        if matches!(node.kind, graph::Kind::Variable | graph::Kind::Local) {
            values.extend(walk.frames_of(node.module).iter().filter_map(|frame| walk.get(*frame, id).cloned()));
        }
    }
    values
}

fn each_marked_text(value: &Value, visit: &mut dyn FnMut(&[PathStep], String)) {
    for (mut path, marks) in value.marked_paths() {
        if let Some(marked) = value.at(&path).filter(|_| marks.is_sensitive() || marks.is_ephemeral()) {
            each_text(marked, &mut path, visit);
        }
    }
}

fn each_text(value: &Value, path: &mut Path, visit: &mut dyn FnMut(&[PathStep], String)) {
    if let Some(text) = text_of(value) {
        return visit(path, text);
    }
    for (at, child) in value.children().iter().enumerate() {
        path.push(value.step_to(at));
        each_text(child, path, visit);
        path.pop();
    }
}

fn text_of(value: &Value) -> Option<String> {
    let number = value.as_number().filter(|number| number.is_printable());
    value.as_str().map(str::to_owned).or_else(|| number.map(ToString::to_string))
}
