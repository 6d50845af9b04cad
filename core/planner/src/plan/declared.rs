//! Holds addresses from the state and from `moved` blocks against the instances that the plan found.

use planpad_language::address::{Address, ConfigResource, ModuleInstance, ResourceInstance};
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::limits::cost;

use super::{Action, Planner};
use crate::graph::find_module;
use crate::moves::{self, Statement};

impl Planner {
    /// Whether the plan found this instance among those of its block.
    pub(super) fn has_instance(&self, address: &ResourceInstance) -> bool {
        let resource = Some((address.resource.clone(), address.key.clone()));
        self.is_declared(&Address { module: address.module.clone(), resource }, false)
    }

    /// Whether the configuration has `address`: as a block where `whole`, and else as one instance.
    fn is_declared(&self, address: &Address, whole: bool) -> bool {
        let (graph, config) = (&self.walk.program.graph, &self.walk.program.config);
        match (&address.resource, address.module.0.split_last()) {
            (Some((resource, key)), _) => {
                let id = graph.find_resource(
                    config,
                    &ConfigResource { module: address.module.path(), resource: resource.clone() },
                );
                let instances = id.zip(self.walk.find_frame(&address.module)).and_then(|at| self.expansions.get(&at));
                instances.is_some_and(|instances| whole || instances.binary_search_by(|each| each.key.cmp(key)).is_ok())
            }
            (None, Some(((name, _), above))) if whole => {
                let frame = self.walk.find_frame(&ModuleInstance(above.into()));
                frame
                    .is_some_and(|frame| config.modules[self.walk.frames[frame].module].module.calls.contains_key(name))
            }
            (None, _) => self.walk.find_frame(&address.module).is_some(),
        }
    }

    /// Reports moves that contradict the configuration or each other, and holds back the changes that rest on them.
    pub(super) fn check_moves(&mut self) {
        let frames = |statement: &Statement| {
            find_module(&self.walk.program.config, &statement.module.0)
                .map_or(&[][..], |module| self.walk.frames_of(module))
        };
        let instances = |statement: &Statement| {
            frames(statement).iter().map(|&frame| self.walk.frames[frame].address.clone()).collect()
        };
        let charge = |statement: &Statement| {
            self.walk.program.cx.charge(frames(statement).len() * cost::CHECKING_MOVE, statement.header)
        };
        let mut found = match self.moves.statements.iter().try_for_each(charge) {
            Ok(()) => {
                moves::validate(&self.moves.statements, instances, |address, whole| self.is_declared(address, whole))
            }
            Err(refusal) => vec![refusal],
        };
        // A contradiction says more exactly what is wrong than the cycle that it may have caused.
        if found.is_empty() {
            found.extend(self.moves.error.clone());
        }
        if has_errors(&found) {
            // With the moves in doubt, so is everything that looks as if it were no longer wanted.
            let doubtful =
                self.changes.extract_if(.., |_, change| change.action == Action::Delete || change.moved_from.is_some());
            self.held.extend(doubtful.map(|((address, _), _)| address));
        } else {
            found.extend(self.blocked_moves());
        }
        self.walk.diagnostics.extend(found);
    }

    /// The warning for moves onto addresses that are taken, if there are any.
    pub(super) fn blocked_moves(&self) -> Option<Diagnostic> {
        let stuck: Vec<_> =
            self.moves.blocked.iter().map(|(from, to)| format!("`{from}` cannot move to `{to}`")).collect();
        (!stuck.is_empty()).then(|| {
            Diagnostic::warning(None, Code::UnresolvedResourceInstanceAddressChanges)
                .detail(format!(
                    "The state already has an object at the new address: {}. What stays behind is destroyed.",
                    stuck.join("; ")
                ))
                .hint("Sort them out with `state mv` or `state rm`.")
        })
    }
}
