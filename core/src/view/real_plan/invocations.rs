//! The actions that a real plan of Terraform's invokes.

use planpad_language::address::{Address, ResourceInstance};
use planpad_language::config::ActionEvent;
use planpad_language::dialect::Dialect;
use planpad_language::order::Order;
use planpad_language::value::json::Json;
use planpad_language::value::{Type, Value};
use planpad_planner::plan::{Action, Change};
use planpad_planner::render;

use super::{Reader, items, values};
use crate::view::PlanEntry;
use crate::view::entries::Runs;

/// One of `action_invocations`.
struct Run {
    change: Change,
    /// `None` for one that `-invoke` asks for.
    cause: Option<(ActionEvent, ResourceInstance)>,
    /// The position of its trigger, and its own in that trigger's `actions`.
    turn: [Option<u64>; 2],
}

impl Reader<'_> {
    /// By resource, and for each in the order in which they run. The JSON lists them by action.
    pub(super) fn invocations(&mut self, list: &Json, dialect: Dialect) -> Result<Vec<PlanEntry>, String> {
        let found = items(list).iter().filter_map(|item| self.run(item).transpose());
        let mut found = found.collect::<Result<Vec<_>, _>>()?;
        found.order_by_key(|run| {
            (run.cause.as_ref().map(|(event, resource)| (resource.clone(), !event.is_before())), run.turn)
        });
        let mut runs = Runs::default();
        let entry = |Run { change, cause, .. }: &Run| {
            let cause = cause.as_ref().map(|(event, resource)| (*event, resource));
            runs.entry(change, cause, dialect).with_lines(render::change_lines(change, dialect))
        };
        Ok(found.iter().map(entry).collect())
    }

    /// `None` for one whose event is of a later version.
    fn run(&mut self, item: &Json) -> Result<Option<Run>, String> {
        let source = self.sources.add("<address>", item["address"].as_str().unwrap_or_default().as_bytes().into());
        let address = Address::parse_action(&source).ok().and_then(|address| address.instance());
        let address = address.ok_or_else(|| format!("`{}` is not the address of an action", item["address"]))?;
        let trigger = &item["lifecycle_action_trigger"];
        let event = ActionEvent::ALL.iter().find(|(.., name)| trigger["action_trigger_event"] == *name);
        let cause = match event {
            _ if trigger.is_null() => None,
            Some(&(event, ..)) => Some((event, self.address(&trigger["triggering_resource_address"])?)),
            None => {
                let event = &trigger["action_trigger_event"];
                self.gaps.push(format!("`{address}` is invoked for the event `{event}`, which Planpad cannot show."));
                return Ok(None);
            }
        };
        let arguments = values::arguments(item).map_err(|problem| format!("`{address}` {problem}"))?;
        let change = self.plain_change(item, &address, Action::Invoke, [Value::null(Type::Dynamic), arguments], true);
        let turn = ["action_trigger_block_index", "actions_list_index"].map(|key| trigger[key].as_u64());
        Ok(Some(Run { change, cause, turn }))
    }
}
