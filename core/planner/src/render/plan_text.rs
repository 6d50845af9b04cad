//! A whole plan as `tofu plan -no-color` prints it.

use planpad_language::dialect::Switch;

use super::change::{self, Body, Layout, Totals, is_shown};
use super::diff::Edit;
use super::print::{Printer, Style};
use super::{Styled, Tone, attribute_name, invocations};
use crate::plan::{Action, Change, Gap, OutputChange, Plan, PlanMode};

/// In the order of the legend.
const SYMBOLS: [(Action, &str, &str); 7] = [
    (Action::Create, "  +", "create"),
    (Action::Update, "  ~", "update in-place"),
    (Action::Delete, "  -", "destroy"),
    (Action::DeleteThenCreate, "-/+", "destroy and then create replacement"),
    (Action::CreateThenDelete, "+/-", "create replacement and then destroy"),
    (Action::Read, " <=", "read (data resources)"),
    (Action::Forget, "  .", "forget"),
];

/// The text of an incomplete plan ends with its gaps, and never says that there are no changes.
pub fn plan_text(plan: &Plan) -> String {
    styled_plan(plan).text
}

/// [`plan_text`], with the parts that a terminal colours.
pub fn styled_plan(plan: &Plan) -> Styled {
    let mut out = changes_text(plan);
    out.push_str(&gaps_text(plan));
    out
}

fn changes_text(plan: &Plan) -> Styled {
    let mut out = Styled::default();
    let changes: Vec<&Change> = plan.changes.iter().filter(|change| is_shown(change)).collect();
    let outputs = outputs_text(plan);
    let is_empty = changes.is_empty() && outputs.is_empty() && plan.invocations.is_empty();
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
            out.push('\n');
            out.toned(Tone::Good, "No changes.");
            out.push_str(why_no_changes(plan.mode));
        }
        return out;
    }
    let acts = changes.iter().any(|change| change.action != Action::NoOp);
    if acts {
        out.push_str("\nThe symbols in this plan:\n");
        let is_used = |action: Action| changes.iter().any(|change| change.action == action);
        for (action, symbol, meaning) in
            SYMBOLS.iter().filter(|(action, ..)| is_used(*action) && !stands_out(*action, plan))
        {
            let says_order = *action == Action::Update && !plan.dialect.has(Switch::TerraformSummaries);
            out.symbol(symbol);
            out.extend([" ", meaning, if says_order { " (current -> planned)\n" } else { "\n" }]);
        }
    }
    if !changes.is_empty() || !plan.invocations.is_empty() {
        out.extend(["\n", plan.dialect.product(), " will perform the following actions:\n"]);
        changes.iter().for_each(|change| write_change(Body::of(change, plan.dialect.into()), plan, false, &mut out));
        out.push('\n');
        out.toned(Tone::Heading, "Plan:");
        out.push_str(&summary(change::totals(plan).counted_in(plan.dialect)));
        out.push_str(&invocations::requested_text(plan));
    }
    if !outputs.is_empty() {
        out.push_str("\nChanges to Outputs:");
        out.append(outputs);
        out.push('\n');
        if !acts {
            out.push_str("\nApplying this plan saves these outputs in the state. It changes no object.\n");
        }
    }
    out
}

/// One change as the plan's text has it, from its heading to its closing brace.
pub fn change_text(plan: &Plan, change: &Change) -> String {
    let mut out = Styled::default();
    write_change(Body::of(change, plan.dialect.into()), plan, false, &mut out);
    out.text
}

/// One output's change as the plan's text has it, without alignment.
pub fn output_text(plan: &Plan, output: &OutputChange) -> String {
    let (mut out, switches) = (Styled::default(), plan.dialect.into());
    let diff = change::output_diff(output, output.sensitive, switches);
    Printer::to_text(&mut out, true, switches).assignment(&attribute_name(&output.name), 0, &diff, Style::default());
    out.text
}

/// Says whether there was any to show.
fn write_drift(plan: &Plan, out: &mut Styled) -> bool {
    let drift = change::drift_bodies(plan);
    if drift.is_empty() {
        return false;
    }
    out.extend(["\nNote: Objects have changed outside of ", plan.dialect.product(), "\n\n"]);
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
        Gap::NotUpgraded(name) => format!("  - The state holds {name} in an earlier schema that was not upgraded.\n"),
        Gap::NoSchema(source) => {
            format!("  - The provider {} has no schema here, so a change may go unseen.\n", source.short())
        }
    };
    format!(
        "\nIncomplete plan. {} may have more to do:\n{}",
        plan.dialect,
        plan.gaps.iter().map(line).collect::<String>()
    )
}

/// Whether changes with this action are left out of the legend, and printed one column to the left of the others.
fn stands_out(action: Action, plan: &Plan) -> bool {
    action == Action::Forget && !plan.dialect.has(Switch::ForgettingIsCounted)
}

fn write_change(body: Body, plan: &Plan, is_drift: bool, out: &mut Styled) {
    let body = if plan.shows_sensitive { body.revealed() } else { body };
    let change = body.change;
    let moved_from = change::moved_from(change).filter(|_| change.action == Action::NoOp);
    let indent = if stands_out(change.action, plan) { " " } else { "  " };
    out.extend(["\n", indent]);
    out.toned(Tone::Heading, &["# ", &moved_from.unwrap_or(&change.address).text()].concat());
    if moved_from.is_some() {
        out.extend([" has moved to ", &change.address.to_string()]);
    }
    if let Some(key) = &change.deposed {
        out.extend([" (deposed object ", key, ")"]);
    }
    if moved_from.is_none() {
        out.extend([" ", change::fate(change, is_drift, plan.dialect)]);
    }
    for (layout, remark) in change::remarks(change, plan.dialect) {
        out.extend(match layout {
            Layout::Parenthesised => ["\n  # (", &remark, ")"],
            Layout::Outdented => ["\n # (", &remark, ")"],
            Layout::Bare => ["\n  # ", &remark, ""],
        });
    }
    let symbol = SYMBOLS.iter().find(|(action, ..)| *action == change.action).map_or("   ", |(_, symbol, _)| symbol);
    let symbol = if stands_out(change.action, plan) { &symbol[1..] } else { symbol };
    let resource = &change.address.resource;
    out.push('\n');
    out.symbol(symbol);
    out.extend([" ", resource.mode.keyword(), " \"", &resource.type_name, "\" \"", &resource.name, "\" "]);
    body.write(out);
    out.push('\n');
    if !is_drift {
        invocations::write_triggered(plan, change, out);
    }
}

/// Each line follows a newline. Outputs that do not change are left out, yet count towards the alignment.
fn outputs_text(plan: &Plan) -> Styled {
    let mut out = Styled::default();
    let width = plan.outputs.iter().map(|output| attribute_name(&output.name).len()).max().unwrap_or(0);
    for output in &plan.outputs {
        let diff = change::output_diff(output, output.sensitive && !plan.shows_sensitive, plan.dialect.into());
        if diff.edit != Edit::Keep {
            Printer::to_text(&mut out, true, plan.dialect.into()).assignment(
                &attribute_name(&output.name),
                width,
                &diff,
                Style::default(),
            );
        }
    }
    out
}

fn summary(totals: Totals) -> String {
    let Totals { import, add, change, destroy, forget, .. } = totals;
    let import = if import > 0 { format!("{import} to import, ") } else { String::new() };
    let forget = if forget > 0 { format!(", {forget} to forget") } else { String::new() };
    format!(
        " {import}{add} to add, {change} to change, {destroy} to destroy{forget}.{}\n",
        totals.actions_text("to invoke")
    )
}

fn why_no_changes(mode: PlanMode) -> &'static str {
    match mode {
        PlanMode::Normal => {
            " Your infrastructure matches the configuration.\n\n\
             Every object is already as the configuration asks, so there is nothing to apply.\n"
        }
        PlanMode::Destroy => {
            " No objects need to be destroyed.\n\n\
             Nothing has been created yet, or all of it is already gone.\n"
        }
        PlanMode::RefreshOnly => {
            " Your infrastructure still matches the configuration.\n\n\
             Every object is still as the state records it.\n"
        }
    }
}
