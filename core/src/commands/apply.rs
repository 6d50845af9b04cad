//! `apply` and `destroy`: plan, carry the plan out, and write the state even if an operation failed.

use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::dialect::Switch;
use planpad_language::state::State;
use planpad_planner::apply::{self, Outcome};
use planpad_planner::plan::{Action, PlanMode, Planner};
use planpad_planner::render::{self, Secrets, Styled, Tone};

use super::flags::Flags;
use super::plan::make_plan;
use super::{Event, Run};

/// The same as `apply -destroy`.
pub fn destroy(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    plan_and_apply(run, flags, !flags.is_off("destroy"))
}

/// Plans and applies without asking. A plan with errors is not applied.
pub fn apply(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    plan_and_apply(run, flags, flags.is_on("destroy"))
}

#[inline(never)]
fn plan_and_apply(run: &mut Run, flags: &Flags, is_destroy: bool) -> Result<(), Diagnostic> {
    flags.expect_no_more()?;
    run.events = Some(Vec::new());
    let planned = make_plan(run, flags, is_destroy)?;
    let Some(planner) = planned.planner.filter(|_| !run.has_errors()) else { return Ok(()) };
    let plan = &planner.plan;
    if plan.changes_outputs() && !plan.is_applyable() && run.cx.meets(Switch::ApplyablePlans, None) {
        return Err(Diagnostic::error(None, Code::CannotApplyNonApplyablePlan)
            .detail("This plan only removes outputs, or makes them unknown, and a refresh saves neither change.")
            .hint("Apply without `-refresh-only`."));
    }
    // Checks are about to be made again with everything known, so what the plan said of them would only mislead.
    run.diagnostics
        .retain(|diagnostic| !diagnostic.code.is_about_assertion() || planner.plan.mode == PlanMode::RefreshOnly);
    let applied = apply::apply(&planner, &*planner.schedule()?);
    run.diagnostics.extend(applied.walk.diagnostics);
    if run.is_rehearsal {
        return Ok(());
    }
    run.keep_remote(&applied.remote);
    run.has_applied_all = !run.has_errors() && !plan.is_targeted && plan.mode == PlanMode::Normal;
    run.conclusion = (!run.has_errors()).then(|| conclusion(&planner, &applied.operations));
    if flags.starts_stream() {
        send(run, &planner, &applied.operations, &applied.state);
    } else {
        run.print(|out| {
            *out = render::styled_plan(&planner.plan);
            applied.operations.iter().for_each(|operation| write_progress(operation, out));
        });
        if let Some(conclusion) = run.conclusion.take() {
            run.text.push('\n');
            run.conclude(Tone::Good, conclusion);
            run.text += &outputs_text(&planner, &applied.state);
        }
    }
    run.write_state(flags, applied.state);
    let was_started =
        |operation: &&apply::Operation| operation.outcome != Outcome::Skipped && operation.action != Action::Forget;
    let event =
        |operation: &apply::Operation| Event { action: operation.action, address: operation.address.to_string() };
    run.events = Some(applied.operations.iter().filter(was_started).map(event).collect());
    run.operations = applied.operations;
    Ok(())
}

fn write_progress(operation: &apply::Operation, out: &mut Styled) {
    let (starting, finished) = match operation.action {
        _ if operation.outcome == Outcome::Skipped => return,
        Action::Invoke => return out.push_str(&invocation_progress(operation)),
        Action::Create => ("Creating", "Creation"),
        Action::Update => ("Modifying", "Modifications"),
        Action::Read => ("Reading", "Read"),
        Action::Delete => ("Destroying", "Destruction"),
        _ => return,
    };
    let address = &operation.address;
    out.toned(Tone::Heading, &format!("{address}: {starting}..."));
    out.push('\n');
    if operation.outcome == Outcome::Done {
        out.push_str(&format!("{address}: {finished} complete\n"));
    }
}

fn invocation_progress(operation: &apply::Operation) -> String {
    let cause = operation.trigger.as_ref().map_or("CLI".to_owned(), |firing| firing.resource.to_string());
    let subject = format!("{} (triggered by {cause})", operation.address);
    match operation.outcome {
        Outcome::Done => format!("Action started: {subject}\nAction complete: {subject}\n"),
        Outcome::Failed => format!("Action started: {subject}\nAction failed: {subject}\n"),
        Outcome::Skipped => String::new(),
    }
}

fn send(run: &mut Run, planner: &Planner, operations: &[apply::Operation], state: &State) {
    run.stream.plan(&planner.plan);
    operations.iter().for_each(|operation| run.stream.operation(operation));
    run.stream.diagnostics(&run.cx.sources, &run.diagnostics);
    let Some(conclusion) = &run.conclusion else { return };
    let is_destroy = planner.plan.mode == PlanMode::Destroy;
    run.stream.summary(conclusion, totals_done(planner, operations), if is_destroy { "destroy" } else { "apply" });
    if !is_destroy {
        run.stream.outputs(state);
    }
}

fn totals_done(planner: &Planner, operations: &[apply::Operation]) -> render::Totals {
    let done = |action| {
        operations.iter().filter(|operation| operation.action == action && operation.outcome == Outcome::Done).count()
    };
    render::Totals {
        add: done(Action::Create),
        change: done(Action::Update),
        destroy: done(Action::Delete),
        forget: done(Action::Forget),
        invoke: done(Action::Invoke),
        ..render::totals(&planner.plan)
    }
    .counted_in(planner.plan.dialect)
}

fn conclusion(planner: &Planner, operations: &[apply::Operation]) -> String {
    let totals = totals_done(planner, operations);
    let render::Totals { import, add, change, destroy, forget, .. } = totals;
    if planner.plan.mode == PlanMode::Destroy {
        return format!("Destroy complete! Resources: {destroy} destroyed.");
    }
    let imported = if import > 0 { format!("{import} imported, ") } else { String::new() };
    let forgotten = if forget > 0 { format!(", {forget} forgotten") } else { String::new() };
    format!(
        "Apply complete! Resources: {imported}{add} added, {change} changed, {destroy} destroyed{forgotten}.{}",
        totals.actions_text("invoked")
    )
}

fn outputs_text(planner: &Planner, state: &State) -> String {
    if planner.plan.mode == PlanMode::Destroy || state.outputs.is_empty() {
        return String::new();
    }
    format!("\nOutputs:\n\n{}", render::outputs_text(state, Secrets::shown_if(planner.plan.shows_sensitive)))
}
