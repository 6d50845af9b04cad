//! `state list`, `state show`, `state pull`, `state rm`, `taint` and `untaint`. None of them needs the configuration.

use planpad_language::address::{InstanceKey, Mode, ResourceInstance};
use planpad_language::diagnostic::{Code, Diagnostic, Severity};
use planpad_language::state::{self, State};
use planpad_planner::render::{self, Secrets};

use super::Run;
use super::flags::Flags;

/// Prints the address of each instance, or of those under the given addresses.
pub fn list(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    let Some(state) = run.existing_state(flags)? else { return Ok(()) };
    let mut addresses: Vec<_> = state.instances.keys().filter(|_| flags.rest.is_empty()).cloned().collect();
    for text in &flags.rest {
        let found = matching(run, &state, text)?;
        if found.is_empty() {
            let code = match run.address(text)?.resource {
                None => Code::UnknownModule,
                Some((_, InstanceKey::None)) => Code::UnknownResource,
                Some(_) => Code::UnknownResourceInstance,
            };
            return Err(not_in_state(code, text, &state));
        }
        addresses.extend(found);
    }
    let id_of = |address| state.instances.get(address)?.current.as_ref()?.value.get("id")?.as_str();
    let wanted = flags.last("id").filter(|id| !id.is_empty());
    let shown = addresses.iter().filter(|address| wanted.is_none() || id_of(*address) == wanted);
    run.text = shown.map(|address| format!("{address}\n")).collect();
    Ok(())
}

/// Prints the current object of one instance.
pub fn show(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    let [text] = flags.operands(Code::ExactlyOneArgumentExpected, "state show ADDRESS")?;
    let address = run.instance(text)?;
    let Some(state) = run.existing_state(flags)? else { return Ok(()) };
    let instance = state.instances.get(&address).filter(|instance| instance.current.is_some());
    let instance = instance.ok_or_else(|| not_in_state(Code::NoInstanceFound, text, &state))?;
    run.text =
        render::instance_text(&address, instance, Secrets::shown_if(flags.is_on("show-sensitive")), run.cx.dialect);
    Ok(())
}

/// Prints the state as its file would hold it, and nothing if there is none.
pub fn pull(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    if run.has_state_at(&run.state_path(flags))
        && let Some(state) = run.read_state(flags)
    {
        run.text = state::write(&state) + "\n";
    }
    Ok(())
}

/// Forgets the instances under the given addresses. Their objects stay in the cloud.
pub fn remove(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    let Some(first) = flags.rest.first() else {
        return Err(Diagnostic::error(None, Code::AtLeastOneAddressIsRequired).detail("Write `state rm ADDRESS…`."));
    };
    let Some(mut state) = run.existing_state(flags)? else { return Ok(()) };
    let addresses = flags.rest.iter().map(|text| matching(run, &state, text)).collect::<Result<Vec<_>, _>>()?.concat();
    let lines = |verb: &str| addresses.iter().map(|address| format!("{verb} {address}\n")).collect::<String>();
    match (flags.is_on("dry-run"), addresses.len()) {
        (true, 0) => run.text = "Would have removed nothing.\n".to_owned(),
        (true, _) => run.text = lines("Would remove"),
        (false, 0) => return Err(not_in_state(Code::InvalidTargetAddress, first, &state)),
        (false, count) => {
            run.keep_cloud(&state)?;
            run.text = format!("{}Successfully removed {count} resource instance(s).\n", lines("Removed"));
            addresses.iter().for_each(|address| _ = state.instances.remove(address));
            run.write_state(flags, state);
        }
    }
    Ok(())
}

/// Marks an object so that the next plan replaces it.
pub fn taint(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    set_tainted(run, flags, true)
}

/// Removes the mark. It is an error if the object is not tainted.
pub fn untaint(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    set_tainted(run, flags, false)
}

/// The error for an address that the state lacks, with the nearest one that it has.
pub fn not_in_state(code: Code, text: &str, state: &State) -> Diagnostic {
    Diagnostic::error(None, code)
        .detail(format!("The state has nothing at `{text}`."))
        .suggest(text, None, state.instances.keys().map(ToString::to_string))
        .hint("`state list` shows what it has.")
}

fn set_tainted(run: &mut Run, flags: &Flags, tainted: bool) -> Result<(), Diagnostic> {
    let [text] = match tainted {
        true => flags.operands(Code::TaintCommandExpectsExactlyOneArgument, "taint ADDRESS")?,
        false => flags.operands(Code::UntaintCommandExpectsExactlyOneArgument, "untaint ADDRESS")?,
    };
    let address = run.instance(text)?;
    if tainted && address.resource.mode != Mode::Managed {
        return Err(Diagnostic::error(None, Code::ResourceInstanceCannotBeTainted.with(&[&address]))
            .detail("Tainting asks for a replacement, and only an instance of a `resource` block can be replaced."));
    }
    let Some(mut state) = run.read_state(flags) else { return Ok(()) };
    let Some(object) = state.instances.get_mut(&address).and_then(|instance| instance.current.as_mut()) else {
        let mut missing = not_in_state(Code::NoSuchResourceInstance, text, &state);
        if flags.is_on("allow-missing") && !state.instances.contains_key(&address) {
            missing.severity = Severity::Warning;
        }
        return Err(missing);
    };
    if !tainted && !object.tainted {
        return Err(Diagnostic::error(None, Code::ResourceInstanceIsNotTainted)
            .detail(format!("`{address}` has no taint to take away.")));
    }
    object.tainted = tainted;
    run.write_state(flags, state);
    let outcome = if tainted { "marked as tainted" } else { "successfully untainted" };
    run.text = format!("Resource instance {address} has been {outcome}.\n");
    Ok(())
}

fn matching(run: &Run, state: &State, text: &str) -> Result<Vec<ResourceInstance>, Diagnostic> {
    let pattern = run.address(text)?;
    Ok(state.instances.keys().filter(|address| pattern.contains(address)).cloned().collect())
}
