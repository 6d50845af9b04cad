//! Gives objects in the state their new addresses: by `moved` blocks, and where `count` was added or removed.

mod statement;
mod validate;

use std::collections::{BTreeMap, BTreeSet};

pub use statement::Statement;
pub use validate::validate;

use crate::address::{Address, InstanceKey, ModuleInstance, ModulePath, ResourceInstance};
use crate::config::{Config, Repetition};
use crate::diagnostic::Diagnostic;
use crate::eval::Context;
use crate::graph::{components, find_module};
use crate::state::State;

#[derive(Default)]
pub struct Moves {
    pub statements: Vec<Statement>,
    /// Each object's first address, by its last.
    pub origins: BTreeMap<ResourceInstance, ResourceInstance>,
    /// Where an object stayed, and the occupied address that it should have gone to.
    pub blocked: Vec<(ResourceInstance, ResourceInstance)>,
    /// The statements go round in a circle or are too many, so nothing was moved.
    pub error: Option<Diagnostic>,
}

pub fn apply(cx: &Context, config: &Config, state: &mut State) -> Moves {
    let written = config.modules.iter().flat_map(|own| {
        own.module.moved.iter().map(|moved| Statement::new(own.path.clone(), &moved.from, &moved.to, moved.header))
    });
    let mut moves = Moves { statements: written.collect(), ..Moves::default() };
    moves.statements.extend(implied(config, state, &moves.statements));
    let statements = &moves.statements;
    let Some(first) = statements.first() else { return moves };
    if let Err(error) = cx.charge(statements.len() * (statements.len() + state.instances.len()) / 4, first.header) {
        return Moves { error: Some(error), ..moves };
    }
    let earlier = |at: usize| {
        (0..statements.len())
            .filter(|&other| other != at && statements[at].follows(&statements[other]))
            .collect::<Vec<_>>()
    };
    let needs: Vec<_> = (0..statements.len()).map(earlier).collect();
    let order = components(statements.len(), |at, n| needs[at].get(n).copied());
    if let Some(cycle) = order.iter().find(|members| members.len() > 1) {
        let error = Diagnostic::error(statements[cycle[0]].header, "Cyclic dependency in move statements")
            .detail("These moves go round in a circle, so an object would have nowhere to end up.");
        let labelled = cycle.iter().fold(error, |error, &at| {
            error.label(statements[at].header, format!("moves `{}` to `{}`", statements[at].from, statements[at].to))
        });
        return Moves { error: Some(labelled), ..moves };
    }
    for at in order.into_iter().flatten() {
        moves.run(at, state);
    }
    moves
}

impl Moves {
    fn run(&mut self, at: usize, state: &mut State) {
        let statement = &self.statements[at];
        let wanted: Vec<_> =
            state.instances.keys().filter_map(|from| Some((from.clone(), statement.destination(from)?))).collect();
        if wanted.is_empty() {
            return;
        }
        // A whole resource or module moves only to where nothing of it is, so instances never get mixed.
        let occupied: BTreeSet<_> = state.instances.keys().map(|address| statement.unit(address)).collect();
        for (from, to) in wanted {
            if occupied.contains(&statement.unit(&to)) {
                self.blocked.push((from, to));
            } else if let Some(instance) = state.instances.remove(&from) {
                state.instances.insert(to.clone(), instance);
                let origin = self.origins.remove(&from).unwrap_or(from);
                self.origins.insert(to, origin);
            }
        }
    }
}

/// Between no key and `[0]`, for each resource and module that no written statement mentions.
fn implied(config: &Config, state: &State, written: &[Statement]) -> Vec<Statement> {
    let other_key = |key: &InstanceKey, repetition: &Repetition| match (key, repetition) {
        (InstanceKey::None, Repetition::Count(_)) => Some(InstanceKey::Index(0)),
        (InstanceKey::Index(0), Repetition::Single | Repetition::Enabled(_)) => Some(InstanceKey::None),
        _ => None,
    };
    let exact = |from: Address, to: Address, header| Statement {
        whole: false,
        ..Statement::new(ModulePath::default(), &from, &to, header)
    };
    let mut found = Vec::new();
    let mut last_module = None;
    for address in state.instances.keys() {
        let Ok(module) = find_module(config, &address.module.path().0) else { continue };
        let own = &config.modules[module];
        if let (Some((parent, call)), Some(((name, key), above))) = (own.parent, address.module.0.split_last())
            && last_module.replace(&address.module) != Some(&address.module)
            && let call = &config.modules[parent].module.calls[call]
            && let Some(to) = other_key(key, &call.repetition).filter(|_| !call.broken)
            && !written.iter().any(|statement| statement.mentions(&address.module, None))
        {
            let to = Address { module: ModuleInstance(above.into()).child(name, to), resource: None };
            found.push(exact(Address { module: address.module.clone(), resource: None }, to, call.header));
        }
        if let Some(block) = own.module.resources.get(&address.resource).filter(|block| !block.broken)
            && let Some(to) = other_key(&address.key, &block.repetition)
            && !written.iter().any(|statement| statement.mentions(&address.module, Some(&address.resource)))
        {
            let at = |key| Address { module: address.module.clone(), resource: Some((address.resource.clone(), key)) };
            found.push(exact(at(address.key.clone()), at(to), block.header));
        }
    }
    found
}
