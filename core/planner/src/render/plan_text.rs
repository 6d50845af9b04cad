//! A whole plan as `tofu plan -no-color` prints it.

use std::fmt::Write;

use super::attribute_name;
use super::change::{self, Body, IMPORT_WARNING, Totals, is_shown};
use super::diff::Edit;
use super::print::{Printer, Style};
use crate::plan::{Action, Change, Gap, Plan, PlanMode};

/// In the order of the legend.
const SYMBOLS: [(Action, &str, &str); 7] = [
    (Action::Create, "  +", "create"),
    (Action::Update, "  ~", "update in-place (current -> planned)"),
    (Action::Delete, "  -", "destroy"),
    (Action::DeleteThenCreate, "-/+", "destroy and then create replacement"),
    (Action::CreateThenDelete, "+/-", "create replacement and then destroy"),
    (Action::Read, " <=", "read (data resources)"),
    (Action::Forget, "  .", "forget"),
];

/// The text of an incomplete plan ends with its gaps, and never says that there are no changes.
pub fn plan_text(plan: &Plan) -> String {
    changes_text(plan) + &gaps_text(plan)
}

fn changes_text(plan: &Plan) -> String {
    let mut out = String::new();
    let changes: Vec<&Change> = plan.changes.iter().filter(|change| is_shown(change)).collect();
    let outputs = outputs_text(plan);
    let is_empty = changes.is_empty() && outputs.is_empty();
    if write_drift(plan, &mut out) {
        if is_empty && plan.mode == PlanMode::RefreshOnly {
            return out;
        }
        out.push('\n');
        out.push_str(&"─".repeat(77));
        out.push('\n');
    }
    if is_empty {
        if plan.gaps.is_empty() {
            out.push_str(no_changes(plan.mode));
        }
        return out;
    }
    let acts = changes.iter().any(|change| change.action != Action::NoOp);
    if acts {
        out.push_str("\nThe symbols in this plan:\n");
        for (_, symbol, meaning) in
            SYMBOLS.iter().filter(|(action, ..)| changes.iter().any(|change| change.action == *action))
        {
            out.extend([symbol, " ", meaning, "\n"]);
        }
    }
    if !changes.is_empty() {
        out.push_str("\nOpenTofu will perform the following actions:\n");
        changes.iter().for_each(|change| write_change(Body::of(change), plan, false, &mut out));
        out.push_str(&summary(change::totals(plan)));
    }
    if !outputs.is_empty() {
        out.extend(["\nChanges to Outputs:", &outputs, "\n"]);
        if !acts {
            out.push_str("\nApplying this plan saves these outputs in the state. It changes no object.\n");
        }
    }
    out
}

/// Says whether there was any to show.
fn write_drift(plan: &Plan, out: &mut String) -> bool {
    let drift = change::drift_bodies(plan);
    if drift.is_empty() {
        return false;
    }
    out.push_str("\nNote: Objects have changed outside of OpenTofu\n\n");
    out.push_str("These objects no longer match the state that the last apply saved:\n");
    drift.into_iter().for_each(|(_, body)| write_change(body, plan, true, out));
    out.push_str(match plan.mode {
        PlanMode::RefreshOnly => {
            "\nApplying this refresh-only plan saves these values in the state. It changes no object.\n"
        }
        _ => {
            "\nThe plan below starts from the objects as they are now, so it may undo these\n\
             changes. To keep one, write it into the configuration or into `ignore_changes`.\n"
        }
    });
    true
}

fn gaps_text(plan: &Plan) -> String {
    if plan.gaps.is_empty() {
        return String::new();
    }
    let line = |gap: &Gap| match gap {
        Gap::MissingModule(path) => format!("  - {path} is not available, so all that it holds is left out.\n"),
        Gap::NoSchema(source) => {
            format!("  - The provider {} has no schema here, so a change may go unseen.\n", source.short())
        }
    };
    format!("\nIncomplete plan. OpenTofu may have more to do:\n{}", plan.gaps.iter().map(line).collect::<String>())
}

fn write_change(body: Body, plan: &Plan, is_drift: bool, out: &mut String) {
    let body = if plan.shows_sensitive { body.revealed() } else { body };
    let change = body.change;
    let moved_from = change::moved_from(change).filter(|_| change.action == Action::NoOp);
    // Writing to a string cannot fail.
    let _ = match moved_from {
        Some(from) => write!(out, "\n  # {from} has moved to {}", change.address),
        None => write!(out, "\n  # {}", change.address),
    };
    if let Some(key) = &change.deposed {
        out.extend([" (deposed object ", key, ")"]);
    }
    if moved_from.is_none() {
        out.extend([" ", change::fate(change, is_drift)]);
    }
    for remark in change::remarks(change) {
        let (open, close) = if remark == IMPORT_WARNING { ("", "") } else { ("(", ")") };
        out.extend(["\n  # ", open, &remark, close]);
    }
    let symbol = SYMBOLS.iter().find(|(action, ..)| *action == change.action).map_or("   ", |(_, symbol, _)| symbol);
    let resource = &change.address.resource;
    out.extend([
        "\n",
        symbol,
        " ",
        resource.mode.keyword(),
        " \"",
        &resource.type_name,
        "\" \"",
        &resource.name,
        "\" ",
    ]);
    body.write(out);
    out.push('\n');
}

/// Each line follows a newline. Outputs that do not change are left out, yet count towards the alignment.
fn outputs_text(plan: &Plan) -> String {
    let mut out = String::new();
    let width = plan.outputs.iter().map(|output| attribute_name(&output.name).len()).max().unwrap_or(0);
    for output in &plan.outputs {
        let diff = change::output_diff(output, output.sensitive && !plan.shows_sensitive);
        if diff.edit != Edit::Keep {
            Printer::to_text(&mut out, true).assignment(&attribute_name(&output.name), width, &diff, Style::default());
        }
    }
    out
}

fn summary(Totals { import, add, change, destroy, forget }: Totals) -> String {
    let import = if import > 0 { format!("{import} to import, ") } else { String::new() };
    let forget = if forget > 0 { format!(", {forget} to forget") } else { String::new() };
    format!("\nPlan: {import}{add} to add, {change} to change, {destroy} to destroy{forget}.\n")
}

fn no_changes(mode: PlanMode) -> &'static str {
    match mode {
        PlanMode::Normal => {
            "\nNo changes. Your infrastructure matches the configuration.\n\n\
             Every object is already as the configuration asks, so there is nothing to apply.\n"
        }
        PlanMode::Destroy => {
            "\nNo changes. No objects need to be destroyed.\n\n\
             Nothing has been created yet, or all of it is already gone.\n"
        }
        PlanMode::RefreshOnly => {
            "\nNo changes. Your infrastructure still matches the configuration.\n\n\
             Every object is still as the state records it.\n"
        }
    }
}
