//! `apply` and `destroy`: plan, carry the plan out, and write the state even if a operation failed.

use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::state::State;
use planpad_planner::apply::{self, Outcome, Schedule};
use planpad_planner::plan::{Action, PlanMode, Planner};
use planpad_planner::render::{self, Secrets};

use super::flags::Flags;
use super::plan::{PLAN, plan_without_advice};
use super::{Event, Run};

pub fn destroy(run: &mut Run, arguments: &[String]) -> Result<(), Diagnostic> {
    apply(run, &[&["-destroy".to_owned()], arguments].concat())
}

pub fn apply(run: &mut Run, arguments: &[String]) -> Result<(), Diagnostic> {
    let flags = Flags::parse(arguments, &PLAN)?;
    if flags.last("generate-config-out").is_some() {
        return Err(Diagnostic::error(None, Code::FailedToParseCommandLineFlags)
            .detail("Only `plan` takes `-generate-config-out`."));
    }
    run.events = Some(Vec::new());
    let planned = plan_without_advice(run, arguments)?;
    let Some(planner) = planned.planner.filter(|_| !run.has_errors()) else { return Ok(()) };
    // Checks are about to be made again with everything known, so what the plan said of them would only mislead.
    run.diagnostics
        .retain(|diagnostic| !diagnostic.code.is_about_assertion() || planner.plan.mode == PlanMode::RefreshOnly);
    let applied = apply::apply(&planner, &Schedule::new(&planner)?);
    run.diagnostics.extend(applied.walk.diagnostics);
    run.keep_files(&applied.remote);
    run.text = render::plan_text(&planner.plan) + &progress(&applied.operations);
    if !run.has_errors() {
        run.text += &closing_lines(&planner, &applied.operations, &applied.state);
    }
    run.write_state(&flags, applied.state);
    let started = applied
        .operations
        .iter()
        .filter(|operation| operation.outcome != Outcome::Skipped && operation.action != Action::Forget);
    run.events = Some(
        started.map(|operation| Event { action: operation.action, address: operation.address.to_string() }).collect(),
    );
    run.operations = applied.operations;
    Ok(())
}

fn progress(operations: &[apply::Operation]) -> String {
    let line = |operation: &apply::Operation| {
        let (starting, finished) = match operation.action {
            Action::Create => ("Creating", "Creation"),
            Action::Update => ("Modifying", "Modifications"),
            Action::Read => ("Reading", "Read"),
            Action::Delete => ("Destroying", "Destruction"),
            _ => return String::new(),
        };
        let address = &operation.address;
        match operation.outcome {
            Outcome::Done => format!("{address}: {starting}...\n{address}: {finished} complete\n"),
            Outcome::Failed => format!("{address}: {starting}...\n"),
            Outcome::Skipped => String::new(),
        }
    };
    operations.iter().map(line).collect()
}

fn closing_lines(planner: &Planner, operations: &[apply::Operation], state: &State) -> String {
    let done = |action| {
        operations.iter().filter(|operation| operation.action == action && operation.outcome == Outcome::Done).count()
    };
    let totals = render::Totals {
        add: done(Action::Create),
        change: done(Action::Update),
        destroy: done(Action::Delete),
        forget: done(Action::Forget),
        ..render::totals(&planner.plan)
    };
    if planner.plan.mode == PlanMode::Destroy {
        return format!("\nDestroy complete! Resources: {} destroyed.\n", totals.destroy);
    }
    let imported = if totals.import > 0 { format!("{} imported, ", totals.import) } else { String::new() };
    let forgotten = if totals.forget > 0 { format!(", {} forgotten", totals.forget) } else { String::new() };
    let secrets = Secrets::shown_if(planner.plan.shows_sensitive);
    let outputs = if state.outputs.is_empty() {
        String::new()
    } else {
        format!("\nOutputs:\n\n{}", render::outputs_text(state, secrets))
    };
    format!(
        "\nApply complete! Resources: {imported}{} added, {} changed, {} destroyed{forgotten}.\n{outputs}",
        totals.add, totals.change, totals.destroy
    )
}
