//! Compares the state with what the plan found: drift of objects, and changes to the root's outputs.

use super::{Action, Change, OutputChange, Planner};
use crate::address::Mode;
use crate::graph::Kind;
use crate::state::{self, State};
use crate::value::{Type, Value};
use crate::walk::{Status, Walk};

impl Walk {
    /// Puts the root's outputs that have been worked out into `state`, and takes out those that are gone.
    pub fn save_outputs(&self, state: &mut State, is_targeted: bool) {
        self.save_outputs_as(state, is_targeted, self.stage == crate::walk::Stage::Apply);
    }

    /// With `is_final`, outputs that are not known are saved too.
    pub fn save_outputs_as(&self, state: &mut State, is_targeted: bool, is_final: bool) {
        let root = &self.program.config.modules[0].module;
        state.outputs.retain(|name, _| root.outputs.contains_key(name) || root.incomplete || is_targeted);
        for (at, (name, output)) in root.outputs.iter().enumerate() {
            let value = self.get(0, self.program.graph.node(0, Kind::Output, at));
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
    pub(super) fn drift(&self) -> Vec<Change> {
        let managed = self.previous.instances.iter().filter(|(address, _)| address.resource.mode == Mode::Managed);
        let drift = managed.filter_map(|(address, stored)| {
            let (old, origin) = (stored.current.as_ref()?, self.moves.origins.get(address));
            let new = self.plan.prior.instances.get(address).and_then(|now| now.current.as_ref());
            let action = match new {
                _ if origin.is_some_and(|origin| origin.resource.type_name != address.resource.type_name) => {
                    return None;
                }
                None => Action::Delete,
                Some(new) if !new.value.same(&old.value) => Action::Update,
                Some(_) => origin.filter(|_| self.only_refreshes()).map(|_| Action::NoOp)?,
            };
            let marked = |object: &state::Object| self.walk.with_schema_marks(None, &object.schema, &object.value);
            let (mut schema, mut before, mut after) =
                (old.schema.clone(), marked(old), new.map_or(Value::null(old.value.ty()), marked));
            if schema.trust == crate::schema::Trust::NoSchema && new.is_some() {
                (schema, before, after) = super::guessed::finish(&schema, before, after);
            }
            Some(Change {
                moved_from: origin.cloned(),
                ..Change::new(address, stored.provider.clone(), schema, action, before, after)
            })
        });
        drift.collect()
    }

    pub(super) fn root_outputs(&mut self) {
        let program = self.walk.program.clone();
        let (root, null) = (&program.config.modules[0].module, Value::null(Type::Dynamic));
        for (at, (name, output)) in root.outputs.iter().enumerate() {
            let id = program.graph.node(0, Kind::Output, at);
            let Some(after) =
                self.walk.get(0, id).filter(|_| self.walk.status[id] == Status::Done).map(Value::unmarked_deep)
            else {
                continue;
            };
            let stored = self.previous.outputs.get(name);
            let (before, was_sensitive) =
                stored.map_or((null.clone(), false), |stored| (stored.value.clone(), stored.sensitive));
            let same_notice = output.deprecated.as_deref() == self.previous.deprecation(name);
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
                sensitive: output.sensitive || was_sensitive,
            });
        }
        let is_targeted = self.is_targeted();
        for (name, stored) in self
            .previous
            .outputs
            .iter()
            .filter(|(name, _)| !root.outputs.contains_key(*name) && !root.incomplete && !is_targeted)
        {
            let before = stored.value.clone();
            self.plan.outputs.push(OutputChange {
                name: name.clone(),
                action: Action::Delete,
                before,
                after: null.clone(),
                sensitive: stored.sensitive,
            });
        }
        self.plan.outputs.sort_by(|a, b| a.name.cmp(&b.name));
        self.walk.save_outputs(&mut self.plan.prior, true);
    }
}
