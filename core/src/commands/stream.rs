//! What `-json` prints for `plan`, `apply`, `test` and the like: OpenTofu's stream of messages, one on each line.
//!
//! Invariant: each diagnostic is sent once, and no message holds a sensitive output's value.

use planpad_language::address::ResourceInstance;
use planpad_language::diagnostic::Diagnostic;
use planpad_language::source::Sources;
use planpad_language::state::State;
use planpad_language::state::fields::{Fields, write_key};
use planpad_language::value::json::{write_object, write_string, write_type, write_value};
use planpad_planner::apply::{self, Outcome};
use planpad_planner::plan::{Action, Change, Plan, PlanMode, Reason};
use planpad_planner::render::{self, Totals};

use super::diagnostic_json::{Describer, is_error};
use crate::view::{self, Shown};

/// The messages so far. They get their timestamps in [`Stream::finish`].
#[derive(Default)]
pub struct Stream {
    messages: Vec<Message>,
    /// How many of the run's diagnostics have been sent.
    diagnostics_sent: usize,
    /// The test file and the run that the next messages are about.
    pub test_file: Option<String>,
    pub test_run: Option<String>,
}

struct Message {
    level: &'static str,
    /// A JSON object without its level and its time.
    object: String,
}

impl Stream {
    /// Adds a message of this type. `text` is for people, and `write` adds the fields for programs.
    pub fn send(&mut self, kind: &str, text: &str, write: impl FnOnce(&mut Fields)) {
        self.send_at("info", kind, text, write);
    }

    /// Sends the errors and warnings that have joined `diagnostics` since the last call.
    pub fn diagnostics(&mut self, sources: &Sources, diagnostics: &[Diagnostic]) {
        let fresh = diagnostics.get(self.diagnostics_sent..).unwrap_or_default();
        self.diagnostics_sent = diagnostics.len();
        self.shown(sources, &view::show(sources, fresh.to_vec()).0);
    }

    /// Sends an error that the command line found.
    pub fn outside_error(&mut self, summary: &str, detail: &str) {
        self.send_at("error", "diagnostic", &format!("Error: {summary}"), |fields| {
            let diagnostic = [("severity", "error"), ("summary", summary), ("detail", detail)];
            write_object(diagnostic, fields.key("diagnostic"), write_string);
        });
    }

    /// The drift, the changes, their totals and the changes to outputs.
    pub fn plan(&mut self, plan: &Plan) {
        let is_drift = |change: &&Change| change.action != Action::NoOp || plan.mode == PlanMode::RefreshOnly;
        for change in plan.drift.iter().filter(is_drift) {
            let text = format!("{}: Drift detected ({})", change.address, change_action(change));
            self.send("resource_drift", &text, |fields| write_change(change, fields.key("change")));
        }
        for change in plan.changes.iter().filter(|change| render::is_shown(change)) {
            let text = format!("{}: Plan to {}", change.address, change_action(change));
            self.send("planned_change", &text, |fields| write_change(change, fields.key("change")));
        }
        plan.invocations.iter().for_each(|invocation| self.planned_invocation(invocation));
        let totals = render::totals(plan).counted_in(plan.dialect);
        let imports = if totals.import > 0 { format!("{} to import, ", totals.import) } else { String::new() };
        let forgets = if totals.forget > 0 { format!(", {} to forget", totals.forget) } else { String::new() };
        let Totals { add, change, destroy, .. } = totals;
        let text = format!(
            "Plan: {imports}{add} to add, {change} to change, {destroy} to destroy{forgets}.{}",
            totals.actions_text("to invoke")
        );
        self.summary(&text, totals, "plan");
        if plan.outputs.is_empty() {
            return;
        }
        self.send("outputs", &format!("Outputs: {}", plan.outputs.len()), |fields| {
            let by_name = plan.outputs.iter().map(|output| (&output.name, output));
            write_object(by_name, fields.key("outputs"), |output, out| {
                let mut fields = Fields::open(out);
                fields.flag("sensitive", output.sensitive);
                fields.text("action", action_name(output.action));
                fields.close();
            });
        });
    }

    /// The start and the end of one operation of an apply.
    pub fn operation(&mut self, operation: &apply::Operation) {
        let (starting, finished) = match operation.action {
            _ if operation.outcome == Outcome::Skipped => return,
            Action::Invoke => return self.invocation(operation),
            Action::Create => ("Creating", "Creation"),
            Action::Update => ("Modifying", "Modifications"),
            Action::Delete => ("Destroying", "Destruction"),
            Action::Read => ("Refreshing", "Refresh"),
            _ => return,
        };
        let address = &operation.address;
        let write_hook = |fields: &mut Fields, has_ended: bool| {
            let mut hook = Fields::open(fields.key("hook"));
            write_resource(address, hook.key("resource"));
            hook.text("action", action_name(operation.action));
            if has_ended {
                hook.number("elapsed_seconds", 0);
            }
            hook.close();
        };
        self.send("apply_start", &format!("{address}: {starting}..."), |fields| write_hook(fields, false));
        let outcome = if operation.outcome == Outcome::Done { "complete" } else { "errored" };
        let text = format!("{address}: {finished} {outcome} after 0s");
        self.send(&format!("apply_{outcome}"), &text, |fields| write_hook(fields, true));
    }

    /// `operation` is `plan`, `apply` or `destroy`.
    pub fn summary(&mut self, text: &str, totals: Totals, operation: &str) {
        self.send("change_summary", text, |fields| {
            let mut changes = Fields::open(fields.key("changes"));
            let Totals { import, add, change, destroy, forget, invoke } = totals;
            for (name, count) in
                [("add", add), ("change", change), ("import", import), ("remove", destroy), ("forget", forget)]
            {
                changes.number(name, count as u64);
            }
            if invoke > 0 {
                changes.number("action_invocation", invoke as u64);
            }
            changes.text("operation", operation);
            changes.close();
        });
    }

    /// The values of the state's outputs.
    pub fn outputs(&mut self, state: &State) {
        self.send("outputs", &format!("Outputs: {}", state.outputs.len()), |fields| {
            write_object(&state.outputs, fields.key("outputs"), |output, out| {
                let mut fields = Fields::open(out);
                fields.flag("sensitive", output.sensitive);
                write_type(&output.value.ty(), fields.key("type"));
                if !output.sensitive {
                    write_value(&output.value, fields.key("value"));
                }
                fields.close();
            });
        });
    }

    /// The whole text: the version, the messages so far, and the diagnostics that are left.
    pub fn finish(&mut self, sources: &Sources, diagnostics: &[Diagnostic], now: &str) -> String {
        self.diagnostics(sources, diagnostics);
        // A program that reads the stream never sees advice, so what the answer had to leave out goes as warnings.
        self.shown(sources, &view::gaps(sources, diagnostics));
        let (planpad, dialect) = (env!("CARGO_PKG_VERSION"), sources.dialect);
        self.send("version", &format!("Planpad {planpad}, following {dialect} {}", dialect.version()), |fields| {
            fields.text(dialect.program(), dialect.version());
            fields.text("planpad", planpad);
            fields.text("ui", "1.2");
        });
        // The version was added last, and must come first.
        self.messages.rotate_right(1);
        let program = dialect.program();
        let mut timestamp = String::new();
        write_string(now, &mut timestamp);
        let line = |Message { level, object }: &Message| {
            format!(
                "{{\"@level\":\"{level}\",\"@module\":\"{program}.ui\",\"@timestamp\":{timestamp},{}\n",
                &object[1..]
            )
        };
        self.messages.iter().map(line).collect()
    }

    fn shown(&mut self, sources: &Sources, diagnostics: &[Shown]) {
        let mut describer = Describer::new(sources);
        for shown in diagnostics {
            let (level, word) = if is_error(shown) { ("error", "Error") } else { ("warn", "Warning") };
            let json = serde_json::to_string(&describer.entry(shown)).unwrap_or_default();
            let text = format!("{word}: {}", shown.summary);
            self.send_at(level, "diagnostic", &text, |fields| fields.key("diagnostic").push_str(&json));
        }
    }

    fn send_at(&mut self, level: &'static str, kind: &str, text: &str, write: impl FnOnce(&mut Fields)) {
        let mut object = String::new();
        let mut fields = Fields::open(&mut object);
        fields.text("@message", text);
        fields.text_if_any("@testfile", self.test_file.as_deref().unwrap_or_default());
        fields.text_if_any("@testrun", self.test_run.as_deref().unwrap_or_default());
        write(&mut fields);
        fields.text("type", kind);
        fields.close();
        self.messages.push(Message { level, object });
    }
}

fn write_change(change: &Change, out: &mut String) {
    let mut fields = Fields::open(out);
    write_resource(&change.address, fields.key("resource"));
    if let Some(previous) = moved_from(change) {
        write_resource(previous, fields.key("previous_resource"));
    }
    fields.text("action", change_action(change));
    fields.text_if_any("reason", change.reason.map_or("", reason_name));
    if let Some(identity) = &change.import_identity {
        write_object([("identity", identity)], fields.key("importing"), write_value);
    } else if let Some(id) = &change.importing {
        write_object([("id", &**id)], fields.key("importing"), write_string);
    }
    fields.text_if_any("generated_config", change.generated_config.as_deref().unwrap_or_default());
    fields.close();
}

pub(super) fn write_resource(address: &ResourceInstance, out: &mut String) {
    let in_module = ResourceInstance { module: Default::default(), ..address.clone() };
    let type_name = &address.resource.type_name;
    let mut fields = Fields::open(out);
    fields.text("addr", &address.to_string());
    fields.text("module", &address.module.to_string());
    fields.text("resource", &in_module.to_string());
    fields.text("implied_provider", type_name.split('_').next().unwrap_or_default());
    fields.text("resource_type", type_name);
    fields.text("resource_name", &address.resource.name);
    match address.key.to_value() {
        Some(_) => write_key(&address.key, fields.key("resource_key")),
        None => fields.key("resource_key").push_str("null"),
    }
    fields.close();
}

fn moved_from(change: &Change) -> Option<&ResourceInstance> {
    change.moved_from.as_ref().filter(|previous| **previous != change.address)
}

fn change_action(change: &Change) -> &'static str {
    match change.action {
        Action::NoOp if moved_from(change).is_some() => "move",
        Action::NoOp if change.importing.is_some() => "import",
        action => action_name(action),
    }
}

fn action_name(action: Action) -> &'static str {
    match action {
        Action::NoOp => "noop",
        Action::Read => "read",
        Action::Invoke => "invoke",
        Action::Create => "create",
        Action::Update => "update",
        Action::Forget => "remove",
        Action::CreateThenDelete | Action::DeleteThenCreate => "replace",
        Action::Delete => "delete",
    }
}

/// The stream has shorter names than a plan's JSON for the reasons to replace.
fn reason_name(reason: Reason) -> &'static str {
    match reason {
        Reason::ReplaceBecauseTainted => "tainted",
        Reason::ReplaceByRequest => "requested",
        Reason::ReplaceByTriggers => "replace_triggered_by",
        Reason::ReplaceBecauseCannotUpdate => "cannot_update",
        other => render::reason_name(other),
    }
}
