//! The root module's outputs: how they change, and what the state keeps of them.

use planpad_language::config::ModuleId;
use planpad_language::order::Order;
use planpad_language::state::{self, State};
use planpad_language::value::{Type, Value};

use super::{Action, OutputChange, Planner};
use crate::graph::Kind;
use crate::walk::{FrameId, Stage, Status, Walk};

impl Walk {
    /// Puts the root's outputs that have been worked out into `state`, and takes out those that are gone.
    pub fn save_outputs(&self, state: &mut State, is_targeted: bool) {
        self.save_outputs_as(state, is_targeted, self.stage == Stage::Apply);
    }

    /// With `is_final`, outputs that are not known are saved too.
    pub fn save_outputs_as(&self, state: &mut State, is_targeted: bool, is_final: bool) {
        let root = self.program.config.root();
        state.outputs.retain(|name, _| root.outputs.contains_key(name) || root.incomplete || is_targeted);
        for (at, (name, output)) in root.outputs.iter().enumerate() {
            let value = self.get(FrameId::ROOT, self.program.graph.node(ModuleId::ROOT, Kind::Output, at));
            let Some(value) = value.filter(|value| value.is_wholly_known() || is_final) else { continue };
            // A null is left out, but what is still unknown is kept as a null.
            let is_null = value.is_null();
            let value = value.unknown_as_null().unmarked_deep().narrowed();
            state.set_deprecation(name, output.deprecated.as_deref().filter(|_| !is_null));
            match is_null {
                true => state.outputs.remove(name),
                false => state.outputs.insert(name.clone(), state::Output { value, sensitive: output.sensitive }),
            };
        }
    }
}

impl Planner {
    /// Compares the root module's outputs with those of the state, and adds their changes to the plan.
    pub(super) fn root_outputs(&mut self) {
        let program = self.walk.program.clone();
        let (root, null) = (program.config.root(), Value::null(Type::Dynamic));
        for (at, (name, output)) in root.outputs.iter().enumerate() {
            let id = program.graph.node(ModuleId::ROOT, Kind::Output, at);
            let Some(after) = self
                .walk
                .get(FrameId::ROOT, id)
                .filter(|_| self.walk.status[id] == Status::Done)
                .map(Value::unmarked_deep)
            else {
                continue;
            };
            let stored = self.previous.outputs.get(name);
            let (before, was_sensitive) =
                stored.map_or((null.clone(), false), |stored| (stored.value.clone(), stored.sensitive));
            let same_notice = output.deprecated.as_deref() == self.previous.deprecation(name);
            // A null output is not stored, so null and absent are the same here.
            let action = match stored {
                _ if after.is_null() && before.is_null() && same_notice => Action::NoOp,
                None => Action::Create,
                Some(_)
                    if after.is_equal(&before) == Some(true) && output.sensitive == was_sensitive && same_notice =>
                {
                    Action::NoOp
                }
                Some(_) => Action::Update,
            };
            // It is compared at full precision and stored narrowed, so OpenTofu can see a change on every plan.
            let after = after.narrowed();
            self.plan.outputs.push(OutputChange {
                name: name.clone(),
                action,
                before,
                after,
                // The diff shows the old value too, so it stays hidden when `sensitive` has just been taken away.
                sensitive: output.sensitive || was_sensitive,
            });
        }
        // An unreadable part of the module may declare the output, and targeting removes none.
        let may_remove = !root.incomplete && !self.is_targeted();
        let undeclared = self.previous.outputs.iter().filter(|(name, _)| !root.outputs.contains_key(*name));
        for (name, stored) in undeclared.filter(|_| may_remove) {
            let before = stored.value.clone();
            self.plan.outputs.push(OutputChange {
                name: name.clone(),
                action: Action::Delete,
                before,
                after: null.clone(),
                sensitive: stored.sensitive,
            });
        }
        self.plan.outputs.order_by(|a, b| a.name.cmp(&b.name));
        self.walk.save_outputs(&mut self.plan.prior, true);
    }
}
