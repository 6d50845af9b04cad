//! `state mv`: gives objects in the state another address.
//!
//! Invariant: it moves all that the source names or nothing, and never onto an object that is there.

use std::collections::{BTreeMap, BTreeSet};

use planpad_language::address::{Address, InstanceKey, Mode, ModuleInstance, ResourceInstance};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::source::clean_path;
use planpad_language::state::State;
use planpad_language::value::quote;

use super::Run;
use super::flags::Flags;
use super::state::not_in_state;

/// What one line of the report says, and each instance's old and new address.
struct Move {
    from: String,
    to: String,
    instances: Vec<(ResourceInstance, ResourceInstance)>,
}

/// Moves an instance, a resource or a module, within the state or into the one that `-state-out` names.
pub fn state_move(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    let [from, to] = flags.operands(Code::ExactlyTwoArgumentsExpected, "state mv SOURCE DESTINATION")?;
    let Some(mut state) = run.existing_state(flags)? else { return Ok(()) };
    let out = flags.last("state-out").map(clean_path).filter(|out| *out != run.state_path(flags));
    let Some(mut other) = out.as_ref().map_or(Some(None), |out| run.read_state_at(out).map(Some)) else {
        return Ok(());
    };
    let (from, to) = (run.address(from)?, run.address(to)?);
    let destination = other.as_ref().unwrap_or(&state);
    let moves = match from.instance() {
        Some(from) => resource_move(&state, destination, from, &to)?.into_iter().collect(),
        None => module_moves(&state, destination, &from.module, &to)?,
    };
    if moves.is_empty() {
        return Err(not_in_state(Code::InvalidSourceAddress, &from.to_string(), &state));
    }
    let verb = if flags.is_on("dry-run") { "Would move" } else { "Move" };
    run.text =
        moves.iter().map(|report| format!("{verb} {} to {}\n", quote(&report.from), quote(&report.to))).collect();
    if flags.is_on("dry-run") {
        return Ok(());
    }

    let pairs = moves.iter().flat_map(|report| &report.instances);
    let moved: Vec<_> = pairs.filter_map(|(old, new)| Some((new.clone(), state.instances.remove(old)?))).collect();
    let destination = other.as_mut().unwrap_or(&mut state);
    destination.instances.extend(moved);
    // An object that depended on what has moved forgets all its dependencies. The next apply records them afresh.
    let current = destination.instances.values_mut().filter_map(|instance| instance.current.as_mut());
    for object in current.filter(|_| from.resource.is_some() || !from.has_keys()) {
        if object.dependencies.iter().any(|block| from.covers(block)) {
            object.dependencies = Default::default();
        }
    }
    if let Some((out, other)) = out.zip(other) {
        run.write_state_with_backup(&out, flags.last("backup-out"), other);
    }
    run.write_state_to(&run.state_path(flags), flags, state);
    run.text += &format!("Successfully moved {} object(s).\n", moves.len());
    Ok(())
}

/// One for the module instance, and one for each below it, as far as they have objects.
fn module_moves(
    state: &State,
    destination: &State,
    from: &ModuleInstance,
    to: &Address,
) -> Result<Vec<Move>, Diagnostic> {
    let mut modules: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for address in state.instances.keys().filter(|address| address.module.0.starts_with(&from.0)) {
        modules.entry(&address.module).or_default().push(address);
    }
    let taken: BTreeSet<_> = destination.instances.keys().map(|address| &address.module).collect();
    let one = |(old, inside): (&ModuleInstance, Vec<&ResourceInstance>)| {
        if to.resource.is_some() {
            return Err(bad_target(format!("`{old}` is a module, so it can move only to another module's address.")));
        }
        let new = ModuleInstance([&to.module.0[..], &old.0[from.0.len()..]].concat().into());
        if taken.contains(&new) {
            return Err(Diagnostic::error(None, Code::ErrorMovingStateDestinationModuleAlreadyExists)
                .detail(format!("The state already has objects in `{new}`.")));
        }
        let instances = inside
            .into_iter()
            .map(|address| (address.clone(), ResourceInstance { module: new.clone(), ..address.clone() }))
            .collect();
        Ok(Move { from: old.to_string(), to: new.to_string(), instances })
    };
    modules.into_iter().map(one).collect()
}

/// Without a key, `from` is the instance that has none, or else the whole resource.
fn resource_move(
    state: &State,
    destination: &State,
    from: ResourceInstance,
    to: &Address,
) -> Result<Option<Move>, Diagnostic> {
    let is_whole = from.key == InstanceKey::None && !state.instances.contains_key(&from);
    let within = |state: &State, named: &ResourceInstance| -> Vec<ResourceInstance> {
        let of_resource = state
            .instances
            .keys()
            .filter(|address| address.module == named.module && address.resource == named.resource);
        of_resource.filter(|address| is_whole || address.key == named.key).cloned().collect()
    };
    let sources = within(state, &from);
    if sources.is_empty() {
        return Ok(None);
    }
    let to = to.instance().filter(|to| !is_whole || to.key == InstanceKey::None).ok_or_else(|| {
        let kind = if is_whole { "a whole resource" } else { "an instance of a resource" };
        bad_target(format!("`{from}` is {kind}, and so its new address must be too."))
    })?;
    let (old, new) = (&from.resource, &to.resource);
    if old.mode != new.mode || old.mode == Mode::Ephemeral || old.type_name != new.type_name {
        return Err(Diagnostic::error(None, Code::InvalidStateMoveRequest)
            .detail(format!("`{from}` and `{to}` are not the same type of resource.")));
    }
    if !within(destination, &to).is_empty() {
        return Err(bad_target(format!("The state already has something at `{to}`.")));
    }
    let renamed = |address: ResourceInstance| {
        let key = if is_whole { address.key.clone() } else { to.key.clone() };
        (address, ResourceInstance { key, ..to.clone() })
    };
    Ok(Some(Move { from: from.to_string(), to: to.to_string(), instances: sources.into_iter().map(renamed).collect() }))
}

fn bad_target(detail: String) -> Diagnostic {
    Diagnostic::error(None, Code::InvalidTargetAddress).detail(detail)
}
