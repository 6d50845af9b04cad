//! The messages of `-json` about Terraform's actions.

use planpad_language::address::ResourceInstance;
use planpad_language::state::fields::{Fields, write_key};
use planpad_planner::apply::{Operation, Outcome};
use planpad_planner::plan::Invocation;

use super::stream::{Stream, write_resource};

impl Stream {
    /// One invocation of a plan.
    pub(super) fn planned_invocation(&mut self, Invocation { change, trigger, .. }: &Invocation) {
        let text = format!("planned action invocation: {}", change.address);
        self.send("planned_action_invocation", &text, |fields| {
            let mut invocation = Fields::open(fields.key("invocation"));
            write_action(&change.address, invocation.key("action_addr"));
            match trigger {
                None => invocation.key("invoke_trigger").push_str("{}"),
                Some(firing) => {
                    let mut inner = Fields::open(invocation.key("lifecycle_trigger"));
                    write_resource(&firing.resource, inner.key("triggering_resource"));
                    inner.text("triggering_event", firing.event.json_name());
                    inner.number("action_trigger_block_index", firing.block as u64);
                    inner.number("actions_list_index", firing.item as u64);
                    inner.close();
                }
            }
            invocation.close();
        });
    }

    /// The start and the end of an action's run.
    pub(super) fn invocation(&mut self, Operation { address, trigger, outcome, .. }: &Operation) {
        let write_hook = |fields: &mut Fields| {
            let mut hook = Fields::open(fields.key("hook"));
            write_action(address, hook.key("action"));
            match trigger {
                None => hook.key("invoke").push_str("{}"),
                Some(firing) => {
                    let mut inner = Fields::open(hook.key("lifecycle"));
                    write_resource(&firing.resource, inner.key("resource"));
                    inner.number("trigger_index", firing.block as u64);
                    inner.number("actions_index", firing.item as u64);
                    inner.text("trigger_event", firing.event.json_name());
                    inner.close();
                }
            }
            hook.close();
        };
        self.send("action_start", &format!("Action started: {address}"), write_hook);
        let ending = if *outcome == Outcome::Done { "complete" } else { "errored" };
        self.send(&format!("action_{ending}"), &format!("Action {ending}: {address}"), write_hook);
    }
}

fn write_action(address: &ResourceInstance, out: &mut String) {
    let (action, mut fields) = (&address.resource, Fields::open(out));
    fields.text("addr", &address.to_string());
    fields.text("module", &address.module.to_string());
    fields.text("action", &format!("{action}{}", address.key));
    fields.text("implied_provider", action.type_name.split('_').next().unwrap_or_default());
    fields.text("action_type", &action.type_name);
    fields.text("action_name", &action.name);
    match address.key.to_value() {
        Some(_) => write_key(&address.key, fields.key("action_key")),
        None => fields.key("action_key").push_str("null"),
    }
    fields.close();
}
