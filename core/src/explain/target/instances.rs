//! What `why` says of a resource block, of its instances, and of how many it has.

use planpad_language::address::{InstanceKey, Mode, Resource, ResourceInstance};
use planpad_language::diagnostic::Diagnostic;
use planpad_language::order::Order;
use planpad_language::syntax;
use planpad_language::value::PathStep;
use planpad_planner::graph::NodeId;
use planpad_planner::plan::{Action, Change, path_step};
use planpad_planner::render::for_print;
use planpad_planner::walk::Status;

use super::address::split_key;
use super::{Asker, MOST_INSTANCES};
use crate::explain::question::MOST_CHAINS;
use crate::explain::site::name_of;
use crate::explain::trace::{Spot, Step};
use crate::explain::words::{self, part};

impl Asker<'_, '_> {
    /// Answers for a resource. `steps` may hold an instance key, and then a path or a meta-argument.
    pub(super) fn about_resource(&mut self, resource: Resource, steps: &[PathStep]) -> Result<(), Diagnostic> {
        let (tracer, (key, path)) = (self.tracer, split_key(steps));
        let block = ResourceInstance { module: self.module.clone(), resource, key: InstanceKey::None };
        let (id, mut addresses) = (tracer.node_of(&block), self.stored(&block.resource));
        for (id, frame) in
            id.into_iter().flat_map(|id| tracer.walk.frames_for(id).into_iter().map(move |frame| (id, frame)))
        {
            let (module, instances) = (&tracer.walk.frames[frame].address, tracer.planner.expansions.get(&(id, frame)));
            let address = |each: &planpad_planner::walk::Each| ResourceInstance {
                module: module.clone(),
                key: each.key.clone(),
                ..block.clone()
            };
            addresses.extend(instances.into_iter().flatten().filter(|_| self.covers(module)).map(address));
        }
        addresses.order();
        addresses.dedup();
        let keys: Vec<_> = addresses.iter().take(8).map(|address| format!("`{address}`")).collect();
        addresses.retain(|address| key == InstanceKey::None || address.key == key);

        let meta = path
            .first()
            .and_then(name_of)
            .filter(|_| path.len() == 1 || path.first().and_then(name_of) == Some("lifecycle"));
        if let (Some(id), Some(name)) = (id, meta.and(path.last()).and_then(name_of))
            && tracer.graph.binding(id).schema.block.attribute(name).is_none()
            && self.about_meta(id, name)?
        {
            return Ok(());
        }
        let is_planned = |address: &ResourceInstance| {
            tracer.change(address).is_some() && tracer.planner.refused.iter().all(|refused| refused.address != *address)
        };
        if let Some(id) = id.filter(|&id| tracer.has_failed(id) && !addresses.iter().any(is_planned)) {
            self.answer.chains.push(tracer.chain("", &mut |_| Step::Failure(id)));
            return Ok(());
        }
        match id {
            Some(id) if addresses.is_empty() && keys.is_empty() => return self.about_no_instances(id),
            _ if addresses.is_empty() => {
                return Err(self.absent().hint(format!("The instances include {}.", words::list(&keys))));
            }
            _ => {}
        }
        // Those that change come first, as the likelier reason for asking.
        addresses.order_by_key(|address| tracer.change(address).is_none_or(|change| change.action == Action::NoOp));
        self.each_of(&addresses, path)?;
        let failed = id.filter(|&id| tracer.has_failed(id) && path.is_empty() && key == InstanceKey::None);
        self.answer.chains.extend(failed.map(|id| tracer.chain("", &mut |_| Step::Failure(id))));
        Ok(())
    }

    /// Answers for the first few of `addresses`, and says how many that leaves out.
    pub(super) fn each_of(&mut self, addresses: &[ResourceInstance], path: &[PathStep]) -> Result<(), Diagnostic> {
        for address in addresses.iter().take(MOST_INSTANCES) {
            self.about_instance(address, path)?;
        }
        let more = addresses.len().saturating_sub(MOST_INSTANCES);
        self.answer
            .remarks
            .extend((more > 0).then(|| format!("That leaves out {more} more. Name an instance to ask about it.")));
        Ok(())
    }

    fn about_instance(&mut self, address: &ResourceInstance, path: &[PathStep]) -> Result<(), Diagnostic> {
        let (tracer, plan) = (self.tracer, &self.tracer.planner.plan);
        let (change, spot) = (tracer.change(address), tracer.spot_of(address, path.to_vec()));
        if tracer.planner.held.contains(address) {
            self.answer.chains.push(tracer.about_held(address));
        } else if address.resource.mode == Mode::Action && path.is_empty() {
            self.about_action(address);
        } else if path.is_empty() {
            let is_deposed = |candidate: &&Change| candidate.address == *address && candidate.deposed.is_some();
            let changes = change.into_iter().chain(plan.changes.iter().filter(is_deposed));
            let chains: Vec<_> = changes.flat_map(|change| tracer.about_change(change)).collect();
            let reason = match change {
                Some(_) => "has no changes",
                None if tracer.planner.is_targeted() && !plan.prior.instances.contains_key(address)
                    || address.resource.mode == Mode::Managed =>
                {
                    "is left out of this plan"
                }
                None => "is read during the plan",
            };
            self.answer
                .remarks
                .extend(chains.is_empty().then(|| format!("There is nothing to explain: `{address}` {reason}.")));
            self.answer.chains.extend(chains);
        } else if let Some(change) = change.filter(|_| address.resource.mode != Mode::Ephemeral) {
            let after = spot.map_or(change.after.clone(), |spot| tracer.walk.exposed(spot.id, change.after.clone()));
            self.check_path(&[&after, &change.before], path)?;
            let (mut chains, is_gone) = (tracer.about_attribute(change, path, false), change.after.is_null());
            if chains.is_empty() && is_gone {
                chains = tracer.about_change(change);
            }
            self.add(
                chains,
                &words::attribute(address, path),
                Some(part(&for_print(&change.schema.block, &after), path)),
            );
        } else {
            let key = address.key.to_value().and_then(|key| {
                path_step(&syntax::Step { kind: syntax::StepKind::Index(key), span: tracer.place_of(address, &[])? })
            });
            let value = spot.as_ref().and_then(|spot| tracer.walk.get(spot.frame, spot.id)?.at(key.as_slice()));
            value.map(|value| self.check_path(&[value], path)).transpose()?;
            let chains = spot.zip(value).map(|(spot, value)| tracer.about_qualities(&spot, value)).unwrap_or_default();
            self.add(chains, &words::attribute(address, path), value.map(|value| part(value, path)));
        }
        Ok(())
    }

    /// False unless `name` is an argument that every resource has.
    fn about_meta(&mut self, id: NodeId, name: &str) -> Result<bool, Diagnostic> {
        if name != "create_before_destroy" {
            return self.about_repetition(id, name);
        }
        let tracer = self.tracer;
        let block = format!("`{}`", tracer.graph.name(tracer.config, id));
        if tracer.planner.creates_first[id] {
            self.answer.chains.push(tracer.chain("", &mut |chain| tracer.creates_first(chain, &block, id)));
        } else {
            self.answer.remarks.push(format!(
                "There is nothing to explain: {block} neither sets nor inherits `create_before_destroy`."
            ));
        }
        Ok(true)
    }

    /// False unless `name` is the `count`, `for_each` or `enabled` that the resource or module call `id` has.
    pub(super) fn about_repetition(&mut self, id: NodeId, name: &str) -> Result<bool, Diagnostic> {
        let (tracer, repetition) = (self.tracer, self.tracer.repetition(id));
        if name != words::keyword(repetition) || repetition.expression().is_none() {
            return Ok(false);
        } else if tracer.has_failed(id) {
            self.answer.chains.push(tracer.chain("", &mut |_| Step::Failure(id)));
        } else {
            for spot in self.frames(id)?.into_iter().take(MOST_CHAINS).map(|frame| Spot::repetition(frame, id)) {
                let value = tracer.written_value(&spot);
                let chains = value.as_ref().map(|value| tracer.about_qualities(&spot, value)).unwrap_or_default();
                self.add(chains, &tracer.name(&spot), value);
            }
        }
        Ok(true)
    }

    /// Says why the resource or module call `id` has no instances in this plan.
    pub(super) fn about_no_instances(&mut self, id: NodeId) -> Result<(), Diagnostic> {
        let tracer = self.tracer;
        if tracer.walk.status[id] == Status::Skipped || tracer.walk.status[id] == Status::Waiting {
            self.answer.remarks.push(format!("There is nothing to explain: `{}` is left out of this plan.", self.text));
            return Ok(());
        }
        for spot in self.frames(id)?.into_iter().take(1).map(|frame| Spot::repetition(frame, id)) {
            let repetition = tracer.repetition(id);
            self.answer.chains.push(tracer.chain("", &mut |chain| {
                let message = format!(
                    "`{}` has no instances because its `{}` gives none",
                    tracer.graph.name(tracer.config, id),
                    words::keyword(repetition)
                );
                chain.say(repetition.expression().map(|expr| expr.span), message);
                Step::Changed(spot.clone(), None)
            }));
        }
        Ok(())
    }
}
