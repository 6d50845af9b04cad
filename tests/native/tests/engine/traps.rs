//! Advice on traps: when each fires, when it must not, and what the plan is after its fix.

use serde_json::{Value, json};

use crate::support::story::{self, changed_files, link, or_nothing};
use crate::support::{Folder, errors, items, number, text};

#[test]
fn keys_comparisons_and_addresses() {
    story::check("traps.txt", probe);
}

#[test]
fn shifts_and_renames() {
    story::check("traps-moves.txt", probe);
}

/// The probes for advice and for what a plan does.
pub fn probe(name: &str, argument: &str, folder: &mut Folder) -> Option<Vec<String>> {
    let flags: Vec<&str> = argument.split_whitespace().collect();
    Some(or_nothing(match name {
        "traps" => traps(folder, &flags).iter().flat_map(|trap| described(folder, trap)).collect(),
        "changes" => changes(&folder.run(&["plan"])),
        // Applies the fix of the only trap, and shows the edited files and what their plan does.
        "fix" => {
            let (summary, fixed) = fix(folder);
            let (before, after) = (folder.run(&["plan"]), fixed.run(&["plan"]));
            let changes = or_nothing(changes(&after)).into_iter().map(|change| format!("Plans: {change}"));
            let mut shown = [vec![summary], changed_files(folder, &fixed)].concat();
            shown.extend(changes.chain(compared_outputs(&before, &after)));
            *folder = fixed;
            shown
        }
        _ => return None,
    }))
}

/// The advice of a plan, without the notes on mocks and files.
pub fn traps(folder: &Folder, flags: &[&str]) -> Vec<Value> {
    let mut advice = items(&folder.run(&[&["plan"], flags].concat())["advice"]).to_vec();
    advice.retain(|given| {
        let summary = text(&given["summary"]);
        summary.starts_with("This ") || summary.starts_with("Instances shift") || summary.contains(" address ")
    });
    advice
}

/// The summary of the only trap, and the files after its fix, in which there must be none.
pub fn fix(folder: &Folder) -> (String, Folder) {
    let found = traps(folder, &[]);
    let [trap] = &found[..] else { panic!("expected one trap: {:#}", json!(found)) };
    assert!(!trap["fix"].is_null(), "it has no fix: {trap:#}");
    let fixed = folder.with_edits(&trap["fix"]["edits"]);
    assert_eq!(json!(traps(&fixed, &[])), json!([]), "after the fix");
    (text(&trap["summary"]).to_owned(), fixed)
}

fn described(folder: &Folder, trap: &Value) -> Vec<String> {
    let mut shown = vec![link(folder, &json!({ "message": trap["summary"], "range": trap["range"] }))];
    shown.extend(items(&trap["labels"]).iter().map(|label| link(folder, label)));
    shown.extend(items(&trap["hints"]).iter().map(|hint| format!("Hint: {}", text(hint))));
    shown.push(trap["fix"]["title"].as_str().map_or("No fix".to_owned(), |title| format!("Fix: {title}")));
    shown
}

/// What a plan that must succeed does to resources, moves aside.
fn changes(result: &Value) -> Vec<String> {
    assert!(errors(result).is_empty(), "{:#}", result["diagnostics"]);
    let line = |resource: &Value| {
        let actions: Vec<&str> = items(&resource["change"]["actions"]).iter().map(text).collect();
        (actions != ["no-op"]).then(|| format!("{} {}", actions.join("+"), text(&resource["address"])))
    };
    items(&result["plan"]["resource_changes"]).iter().filter_map(line).collect()
}

fn compared_outputs(before: &Value, after: &Value) -> Vec<String> {
    let line = |(name, change): (&String, &Value)| {
        let (old, new) = (&before["plan"]["output_changes"][name]["after"], &change["after"]);
        if old == new { format!("Output {name} stays {new}") } else { format!("Output {name} was {old}, is {new}") }
    };
    after["plan"]["output_changes"].as_object().into_iter().flatten().map(line).collect()
}

#[test]
fn advice_on_moved_blocks_that_lead_nowhere_stops_at_what_is_shown() {
    let moved = |at| format!("moved {{\n  from = terraform_data.a{at}\n  to   = terraform_data.b{at}\n}}\n");
    let result = Folder::main(&(0..500).map(moved).collect::<String>()).run(&["plan"]);
    let lines: Vec<usize> =
        items(&result["advice"]).iter().map(|trap| number(&trap["range"]["start"]["line"])).collect();
    assert_eq!(lines, (0..50).map(|at| 4 * at + 3).collect::<Vec<_>>());
}
