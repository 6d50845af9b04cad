//! The actions that a plan invokes, in its text and in its JSON.

use planpad_language::order::Order;
use planpad_language::state::fields::Fields;
use planpad_language::value::json::write_array;

use super::change::Body;
use super::json;
use super::marks::for_print;
use crate::plan::{Change, Invocation, Plan};

/// The actions around `change`, which follow its diff.
pub(super) fn write_triggered(plan: &Plan, change: &Change, out: &mut String) {
    let all = if change.deposed.is_none() { plan.triggered_by(&change.address) } else { &[] };
    let is_before =
        |invocation: &Invocation| invocation.trigger.as_ref().is_some_and(|firing| firing.event.is_before());
    for group in all.chunk_by(|a, b| is_before(a) == is_before(b)) {
        let when = if is_before(&group[0]) { "before" } else { "after" };
        out.extend(["\n    # Actions to be invoked ", when, " this change in order:\n"]);
        group.iter().for_each(|invocation| write_block(plan, &invocation.change, out));
        out.push('\n');
    }
}

/// The actions that `-invoke` asks for. Empty if there are none.
pub(super) fn requested_text(plan: &Plan) -> String {
    let mut out = String::new();
    for Invocation { change, .. } in plan.invocations.iter().filter(|invocation| invocation.trigger.is_none()) {
        if out.is_empty() {
            out.extend(["\n", plan.dialect.product(), " will invoke the following action(s):\n"]);
        }
        out.extend(["\n  # ", &change.address.to_string(), " will be invoked\n"]);
        write_block(plan, change, &mut out);
    }
    out
}

fn write_block(plan: &Plan, change: &Change, out: &mut String) {
    let action = &change.address.resource;
    out.extend(["    action \"", &action.type_name, "\" \"", &action.name, "\" {\n"]);
    let mut config = super::Styled::from("config ".to_owned());
    Body::of(change, plan.dialect.into()).write(&mut config);
    config.lines().for_each(|line| out.extend([if line.is_empty() { "" } else { "        " }, line, "\n"]));
    out.push_str("    }\n");
}

/// The value of `action_invocations`.
pub(super) fn write_json(plan: &Plan, out: &mut String) {
    let mut by_action: Vec<_> = plan.invocations.iter().collect();
    by_action.order_by_key(|invocation| &invocation.change.address);
    write_array(by_action, out, |Invocation { change, trigger, .. }, out| {
        let mut fields = Fields::open(out);
        fields.text("address", &change.address.to_string());
        fields.text("type", &change.address.resource.type_name);
        fields.text("name", &change.address.resource.name);
        let config = for_print(&change.schema.block, &change.after);
        json::write_known(&config, fields.key("config_values"));
        json::write_sensitivity(&config, fields.key("config_sensitive"));
        json::write_unknowns(&config, fields.key("config_unknown"));
        fields.text("provider_name", &change.provider.source.spelled_in(plan.dialect).to_string());
        match trigger {
            None => fields.key("invoke_action_trigger").push_str("{}"),
            Some(firing) => {
                let mut inner = Fields::open(fields.key("lifecycle_action_trigger"));
                inner.text("triggering_resource_address", &firing.resource.to_string());
                inner.text("action_trigger_event", firing.event.json_name());
                inner.number("action_trigger_block_index", firing.block as u64);
                inner.number("actions_list_index", firing.item as u64);
                inner.close();
            }
        }
        fields.close();
    });
}
