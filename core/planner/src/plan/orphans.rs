//! Finds objects in the state that the configuration no longer declares.
//!
//! Invariant: a block that failed to parse still counts as declared, and so does whatever an unreadable part of a
//! module may hold. A missing brace must never show up as a plan to destroy something.

use std::rc::Rc;

use planpad_language::address::{
    Address, ConfigResource, InstanceKey, Mode, ModuleInstance, ProviderInstance, ResourceInstance,
};
use planpad_language::cloud::Handle;
use planpad_language::config::{Child, Config, ModuleId, Removed, Repetition};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::dialect::Switch;
use planpad_language::order::Order;
use planpad_language::state::Object;
use planpad_language::value::Value;
use rustc_hash::FxHashMap;

use super::{Action, Change, Planner, Reason};
use crate::graph::{NodeId, find_module};
use crate::walk::Status;

/// For the address of each `removed` block as seen from the root, its module and its position there.
pub(super) struct RemovedBlocks(FxHashMap<Address, (ModuleId, usize)>);

impl RemovedBlocks {
    /// Indexes the `removed` blocks of every module.
    pub fn new(config: &Config) -> RemovedBlocks {
        let places = config.modules.entries().flat_map(|(id, module_node)| {
            let positions = 0..module_node.module.removed.len();
            positions.map(move |position| (id, position))
        });
        let addresses = all_removed(config).map(|(from, _)| from);
        let mut blocks: Vec<_> = addresses.zip(places).collect();
        // Of blocks with the same address, the map keeps the last.
        blocks.order_by_key(|(_, place)| precedence(config, *place));
        RemovedBlocks(blocks.into_iter().collect())
    }
}

/// Of the `removed` blocks that cover an object, the one for which this is greatest decides.
fn precedence(config: &Config, (module, at): (ModuleId, usize)) -> (bool, ModuleId, usize) {
    let forgets = !config.modules[module].module.removed[at].destroy;
    (forgets && config.dialect.has(Switch::TerraformRemovedBlocks), module, at)
}

/// Each with its address as seen from the root.
fn all_removed(config: &Config) -> impl Iterator<Item = (Address, &Removed)> {
    config.modules.iter().flat_map(|module_node| {
        module_node.module.removed.iter().map(|removed| {
            let above = module_node.path.0.iter().map(|name| (name.clone(), InstanceKey::None));
            let module = ModuleInstance(above.chain(removed.from.module.0.iter().cloned()).collect());
            (Address { module, resource: removed.from.resource.clone() }, removed)
        })
    })
}

impl Planner {
    /// The `removed` block that decides what becomes of `block`.
    pub fn removed_block(&self, block: &ConfigResource) -> Option<&Removed> {
        if self.removed.0.is_empty() {
            return None;
        }
        let calls: Vec<_> = block.module.0.iter().map(|name| (name.clone(), InstanceKey::None)).collect();
        let module = |length: usize| ModuleInstance(calls[..length].into());
        let exact =
            Address { module: module(calls.len()), resource: Some((block.resource.clone(), InstanceKey::None)) };
        // A `removed` block may name the resource itself, or any module call above it.
        let covering =
            (1..=calls.len()).map(|length| Address { module: module(length), resource: None }).chain([exact]);
        let config = &self.walk.program.config;
        let (_, module, at) =
            covering.filter_map(|address| Some(precedence(config, *self.removed.0.get(&address)?))).max()?;
        Some(&config.modules[module].module.removed[at])
    }

    /// Reports each `removed` block that names something still declared.
    pub(super) fn check_removed_blocks(&mut self) {
        let program = self.walk.program.clone();
        // OpenTofu makes this check only in a normal plan.
        for (from, removed) in all_removed(&program.config).filter(|_| self.options.mode == super::PlanMode::Normal) {
            let module = from.module.path();
            let (graph, config) = (&program.graph, &program.config);
            let (declaration, code) = match &from.resource {
                Some((resource, _)) => {
                    let block = ConfigResource { module, resource: resource.clone() };
                    (graph.find_resource(config, &block), Code::RemovedResourceBlockStillExists)
                }
                None => {
                    let call = find_module(config, &module.0).ok().and_then(|id| graph.call_of(config, id));
                    (call, Code::RemovedModuleBlockStillExists)
                }
            };
            let Some(declared) = declaration.map(|id| graph.header(config, id)) else { continue };
            self.walk.diagnostics.push(match program.cx.meets(Switch::TerraformRemovedBlocks, removed.header) {
                true => Diagnostic::error(declared, code)
                    .detail(format!("A `removed` block says that `{from}` is gone from the configuration."))
                    .label(removed.header, "removed here"),
                false => Diagnostic::error(removed.header, code).detail(format!(
                    "This says that `{from}` is gone from the configuration, and it is still declared."
                )),
            });
        }
    }

    /// Warns of the objects that the plan forgets: one by one, or all at once.
    pub(super) fn warn_of_forgetting(&mut self) {
        let forgotten = self.plan.changes.iter().filter(|change| change.action == Action::Forget);
        let addresses: Vec<_> = forgotten.map(|change| &change.address).collect();
        let Some(first) = addresses.first() else { return };
        let place = self.removed_block(&first.config_resource()).map(|removed| removed.header);
        let each_alone = self.walk.program.cx.meets(Switch::ForgettingIsCounted, place);
        for group in addresses.chunks(if each_alone { 1 } else { addresses.len() }) {
            let subject = match group.len() - 1 {
                0 => format!("`{}` still exists and is", group[0]),
                more => format!("`{}` and {more} more still exist and are", group[0]),
            };
            let detail =
                format!("After this plan is applied, {subject} no longer managed. Only an import brings it back.");
            self.walk
                .diagnostics
                .push(Diagnostic::warning(None, Code::ResourceGoingToBeRemovedFromState).detail(detail));
        }
    }

    /// The objects of the resource `id` that are not among its instances, and its deposed ones.
    pub(super) fn surplus(&mut self, id: NodeId) {
        let program = self.walk.program.clone();
        for address in self.stored.remove(&program.graph.config_resource(&program.config, id)).unwrap_or_default() {
            let is_wanted = self.has_instance(&address);
            let mut found = Vec::new();
            self.retire(Some(id), &address, is_wanted, &mut found);
            self.walk.report(id, found);
        }
    }

    /// The objects of blocks that were not planned: because they are gone, or because of an error or targeting.
    pub(super) fn leftovers(&mut self) {
        let program = self.walk.program.clone();
        for (block, addresses) in std::mem::take(&mut self.stored) {
            // It is still declared, and an error or targeting kept it from being planned.
            if program.graph.find_resource(&program.config, &block).is_some() {
                continue;
            }
            // The workspace lacks this module, which may well declare the block.
            if let Err((module, Some(call))) = find_module(&program.config, &block.module.0)
                && program.config.modules[module].children[call] == Child::Absent
            {
                self.held.extend(addresses);
                continue;
            }
            for address in addresses {
                let mut found = Vec::new();
                self.retire(None, &address, false, &mut found);
                self.walk.diagnostics.append(&mut found);
            }
        }
    }

    /// Whether an error on the way to `address` may hide a declaration or a `moved` block that concerns it.
    fn is_in_doubt(&self, address: &ResourceInstance) -> bool {
        let (config, path) = (&self.walk.program.config, address.module.path());
        (0..=path.0.len()).any(|depth| match find_module(config, &path.0[..depth]) {
            Ok(module) => config.modules[module].module.incomplete,
            // A call that is declared but could not be loaded may hold anything. One that is not declared is gone.
            Err((_, call)) => call.is_some(),
        })
    }

    /// Plans to remove the deposed objects at `address`, and the current one too unless it `is_wanted`.
    fn retire(
        &mut self,
        id: Option<NodeId>,
        address: &ResourceInstance,
        is_wanted: bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let Some(stored) =
            self.previous.instances.get(address).filter(|stored| !is_wanted || !stored.deposed.is_empty()).cloned()
        else {
            return;
        };
        if !self.is_selected(id, address) {
            return;
        }
        // A data source has nothing to destroy, so it just leaves the state.
        if address.resource.mode != Mode::Managed {
            return self.keep_current(address, &stored.provider, None);
        }
        let provider_node = self.walk.stored_provider_node(&stored.provider);
        // An error must never lead to a destroy, so an object that cannot be judged or refreshed is held back.
        if self.is_in_doubt(address)
            || provider_node.is_some_and(|node| matches!(self.walk.status[node], Status::Failed | Status::Blocked(_)))
        {
            return self.held.push(address.clone());
        }
        let Ok(provider_config) =
            self.walk.stored_provider(id, &stored.provider, address).map_err(|error| diagnostics.push(error))
        else {
            return self.held.push(address.clone());
        };
        let provider = self.walk.provider_of(id, &stored.provider, &address.resource);
        let forgetting = self.forgetting(id, address).filter(|_| !self.only_refreshes());
        let is_left_unread = forgetting
            .is_some_and(|removed| self.walk.program.cx.meets(Switch::ForgettingSkipsRefresh, removed.header));
        for (deposed, object) in stored.objects().filter(|(deposed, _)| deposed.is_some() || !is_wanted) {
            let handle = Handle {
                address,
                provider: provider.as_ref(),
                provider_config: &provider_config,
                schema: &object.schema,
            };
            let refreshed = if is_left_unread {
                Some(Some(object.clone()))
            } else {
                self.refreshed(handle, id, object, diagnostics)
            };
            let Some(refreshed) = refreshed else { continue };
            self.plan.prior.set_object(address, deposed, &stored.provider, refreshed.clone());
            // An object that refreshing found gone needs no delete.
            if let Some(object) = refreshed.filter(|_| !self.only_refreshes()) {
                let change = self.removal(id, address, &stored.provider, &object);
                self.decide_removal(id, Change { deposed: deposed.map(Rc::from), ..change }, diagnostics);
            }
        }
    }

    /// The `removed` block that has the objects at `address` forgotten. `id` is their block, if it is still declared.
    fn forgetting(&self, id: Option<NodeId>, address: &ResourceInstance) -> Option<&Removed> {
        if id.is_some() { None } else { self.removed_block(&address.config_resource()).filter(|block| !block.destroy) }
    }

    /// The change that deletes `object`, with no reason yet.
    pub(super) fn removal(
        &self,
        id: Option<NodeId>,
        address: &ResourceInstance,
        provider: &ProviderInstance,
        object: &Object,
    ) -> Change {
        let before = self.walk.with_schema_marks(id, &object.schema, &object.value);
        Change::new(
            address,
            provider.clone(),
            object.schema.clone(),
            Action::Delete,
            before,
            Value::null(object.value.ty()),
        )
    }

    /// Adds the delete `change` with its reason, unless `removed` makes it a forget or `prevent_destroy` refuses it.
    fn decide_removal(&mut self, id: Option<NodeId>, mut change: Change, diagnostics: &mut Vec<Diagnostic>) {
        let (program, address) = (self.walk.program.clone(), &change.address);
        let block = id.map(|id| program.graph.block(&program.config, id));
        // `removed` is about whole blocks, so it has no say over an instance that `count` or `for_each` has dropped.
        if self.forgetting(id, address).is_some() {
            change.action = Action::Forget;
        }
        // A deposed object has been replaced already. It needs no reason, and `prevent_destroy` does not protect it.
        if change.deposed.is_none() {
            change.reason = Some(match (block.map(|block| &block.repetition), &address.key) {
                (None, _) if self.moves.origins.contains_key(address) => Reason::DeleteBecauseNoMoveTarget,
                (None, _) => Reason::DeleteBecauseNoResourceConfig,
                _ if self.walk.find_frame(&address.module).is_none() => Reason::DeleteBecauseNoModule,
                (Some(Repetition::Enabled(_)), InstanceKey::None) => Reason::DeleteBecauseEnabledFalse,
                (Some(Repetition::Count(_)), InstanceKey::Index(_)) => Reason::DeleteBecauseCountIndex,
                (Some(Repetition::ForEach(_)), InstanceKey::Name(_)) => Reason::DeleteBecauseEachKey,
                _ => Reason::DeleteBecauseWrongRepetition,
            });
            if let Some(block) = block.filter(|block| block.prevent_destroy) {
                return diagnostics.push(self.refuse(change, block.header));
            }
        }
        self.add_change(id, change);
    }
}
