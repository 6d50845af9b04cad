//! Gives objects in the state their new addresses: by `moved` blocks, and where `count` was added or removed.
//!
//! Invariant: a statement meets only the objects and the other statements that share an address with it, so thousands
//! of moves take no more than their share of time.

mod index;
mod statement;
mod validate;

use std::collections::{BTreeMap, BTreeSet};

pub use statement::Statement;
pub use validate::validate;

use planpad_language::address::{Address, InstanceKey, ModuleInstance, ModulePath, ResourceInstance};
use planpad_language::config::{Config, Repetition};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::dialect::Switch;
use planpad_language::eval::Context;
use planpad_language::limits::cost;
use planpad_language::order::Order;
use planpad_language::state::State;

use self::index::Index;
use crate::graph::{components, find_module};

/// What moving did to a state.
#[derive(Default)]
pub struct Moves {
    pub statements: Vec<Statement>,
    /// Each object's first address, by its last.
    pub origins: BTreeMap<ResourceInstance, ResourceInstance>,
    /// Where an object stayed, and the occupied address that it should have gone to.
    pub blocked: Vec<(ResourceInstance, ResourceInstance)>,
    /// The statements go round in a circle, so nothing was moved, or they have used up the run's work.
    pub error: Option<Diagnostic>,
}

/// Moves the objects of `state`, by the written statements and by those that a change of `count` implies.
pub fn apply(cx: &Context, config: &Config, state: &mut State) -> Moves {
    let written = config.modules.iter().flat_map(|module_node| {
        module_node
            .module
            .moved
            .iter()
            .map(|moved| Statement::new(module_node.path.clone(), &moved.from, &moved.to, moved.header))
    });
    let mut statements: Vec<_> = written.collect();
    statements.extend(implied(cx, config, state, &Index::new(&statements)));
    let mut moves = Moves::default();
    if !statements.is_empty() {
        moves.error = moves.run(cx, &statements, state).err();
    }
    Moves { statements, ..moves }
}

/// For each statement, those of `addresses` that it would move.
pub fn matches<'a>(
    statements: &[Statement],
    addresses: &mut dyn Iterator<Item = &'a ResourceInstance>,
) -> Vec<Vec<&'a ResourceInstance>> {
    let index = Index::new(statements);
    let mut matches = vec![Vec::new(); statements.len()];
    for address in addresses {
        for at in index.around_instance(address).0 {
            if matches[at].last() != Some(&address) && statements[at].destination(address).is_some() {
                matches[at].push(address);
            }
        }
    }
    matches
}

impl Moves {
    fn run(&mut self, cx: &Context, statements: &[Statement], state: &mut State) -> Result<(), Diagnostic> {
        let index = Index::new(statements);
        let order = order(cx, statements, &index)?;
        // For each statement, the addresses within its reach that have held an object.
        let mut reached = vec![BTreeSet::new(); statements.len()];
        let arrive = |reached: &mut [BTreeSet<ResourceInstance>], address: &ResourceInstance| {
            let (found, fuel) = index.around_instance(address);
            found.iter().for_each(|&at| _ = reached[at].insert(address.clone()));
            cx.charge(fuel + found.len() * cost::MOVING, statements[0].header)
        };
        state.instances.keys().try_for_each(|address| arrive(&mut reached, address))?;
        for at in order {
            let statement = &statements[at];
            // Judge every object before moving any. Otherwise the first instance of a resource to arrive would block
            // the rest.
            let mut free = Vec::new();
            for from in std::mem::take(&mut reached[at]).into_iter().filter(|from| state.instances.contains_key(from)) {
                let Some(to) = statement.destination(&from) else { continue };
                if statement.is_blocked(&to, state) {
                    self.blocked.push((from, to));
                } else {
                    free.push((from, to));
                }
            }
            for (from, to) in free {
                // A later statement may move it on from there.
                arrive(&mut reached, &to)?;
                let Some(instance) = state.instances.remove(&from) else { continue };
                state.instances.insert(to.clone(), instance);
                // After a chain of moves, the plan still says where the object started.
                let origin = self.origins.remove(&from).unwrap_or(from);
                self.origins.insert(to, origin);
            }
        }
        Ok(())
    }
}

/// The positions of the statements, each after those that it follows.
fn order(cx: &Context, statements: &[Statement], index: &Index) -> Result<Vec<usize>, Diagnostic> {
    let mut needs = vec![Vec::new(); statements.len()];
    for (at, statement) in statements.iter().enumerate() {
        for path in statement.paths() {
            let (found, fuel) = index.around(&path);
            cx.charge(fuel + found.len() * cost::COMPARING_MOVES, statement.header)?;
            // Only the inner of two ends finds the other, and either statement may be the one that waits.
            for (later, earlier) in found.into_iter().flat_map(|other| [(at, other), (other, at)]) {
                if later != earlier && statements[later].follows(&statements[earlier]) {
                    needs[later].push(earlier);
                }
            }
        }
    }
    needs.iter_mut().for_each(|earlier| earlier.order());
    let found = components(statements.len(), |at, n| needs[at].get(n).copied());
    let Some(cycle) = found.cycles().next() else { return Ok(found.order) };
    let error = Diagnostic::error(statements[cycle[0]].header, Code::CyclicDependencyInMoveStatements)
        .detail("These moves go round in a circle, so an object would have nowhere to end up.");
    Err(cycle.iter().fold(error, |error, &at| {
        error.label(statements[at].header, format!("moves `{}` to `{}`", statements[at].from, statements[at].to))
    }))
}

/// Between no key and `[0]`, for each resource and module that no written statement mentions.
fn implied(cx: &Context, config: &Config, state: &State, written: &Index) -> Vec<Statement> {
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
        let module_node = &config.modules[module];
        if let (Some((parent, call)), Some(((name, key), above))) = (module_node.parent, address.module.0.split_last())
            // The state is in order of address, so this looks at each module instance once.
            && last_module.replace(&address.module) != Some(&address.module)
            && let call = &config.modules[parent].module.calls[call]
            && let Some(to) = other_key(key, &call.repetition).filter(|_| !call.broken)
            && !written.mentions(&address.module, None)
            && cx.meets(Switch::ImpliedModuleMoves, call.header)
        {
            let to = Address { module: ModuleInstance(above.into()).child(name, to), resource: None };
            found.push(exact(Address { module: address.module.clone(), resource: None }, to, call.header));
        }
        if let Some(block) = module_node.module.resources.get(&address.resource).filter(|block| !block.broken)
            && let Some(to) = other_key(&address.key, &block.repetition)
            && !written.mentions(&address.module, Some(&address.resource))
        {
            let at = |key| Address { module: address.module.clone(), resource: Some((address.resource.clone(), key)) };
            found.push(exact(at(address.key.clone()), at(to), block.header));
        }
    }
    found
}
