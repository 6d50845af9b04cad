//! `workspace`: several states for one configuration, kept as the local backend keeps them.

use std::collections::BTreeSet;

use planpad_language::address::Mode;
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::value::quote;

use super::flags::Flags;
use super::{Request, Run};

/// Holds a folder for each workspace but the default one.
pub const FOLDER: &str = "terraform.tfstate.d";
/// Where `workspace select` keeps its choice.
pub const CHOICE_FILE: &str = ".terraform/environment";
const DEFAULT: &str = "default";
const ONE_NAME: Code = Code::ExpectedSingleArgumentName;

/// Prints every workspace, with `*` before the one in use.
pub fn list(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    flags.expect_no_more()?;
    let line = |name: String| format!("{} {name}\n", if *name == *run.cx.workspace { '*' } else { ' ' });
    run.text = names(run).into_iter().map(line).collect::<String>() + "\n";
    if overriding(run.request).is_some() {
        run.text += "`TF_WORKSPACE` decides which one is in use.\n";
    }
    Ok(())
}

/// Prints the name of the workspace in use.
pub fn show(run: &mut Run, _: &Flags) -> Result<(), Diagnostic> {
    run.text = format!("{}\n", run.cx.workspace);
    Ok(())
}

/// Creates a workspace and selects it. With `-state`, it starts from a copy of that state.
pub fn new(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    let [name] = flags.operands(ONE_NAME, "workspace new NAME")?;
    check_name(name)?;
    if overriding(run.request).is_some_and(|chosen| chosen != name) {
        return Err(overridden());
    }
    if names(run).contains(name) {
        return Err(Diagnostic::error(None, Code::WorkspaceAlreadyExists.with(&[&quote(name)]))
            .detail(format!("To use it, run `workspace select {name}`.")));
    }
    if flags.last("state").is_none() {
        create(run, name);
    } else if let Some(state) = run.existing_state(flags)? {
        create(run, name);
        run.write_state_at(&state_path(name), state);
    }
    Ok(())
}

/// Switches to a workspace, unless `TF_WORKSPACE` decides which one is in use.
pub fn select(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    let [name] = flags.operands(ONE_NAME, "workspace select NAME")?;
    if overriding(run.request).is_some() {
        return Err(overridden());
    }
    check_name(name)?;
    match names(run).contains(name) {
        _ if **name == *run.cx.workspace => {}
        true => {
            run.write(CHOICE_FILE, name);
            run.text = format!("Switched to workspace {}.\n", quote(name));
        }
        false if flags.is_on("or-create") => create(run, name),
        false => return Err(missing(run, name).hint("Make it with `workspace new`, or add `-or-create`.")),
    }
    Ok(())
}

/// Deletes a workspace other than `default` and the one in use. If it tracks objects, that takes `-force`.
pub fn delete(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    let [name] = flags.operands(ONE_NAME, "workspace delete NAME")?;
    if !names(run).contains(name) {
        return Err(missing(run, name));
    }
    if **name == *run.cx.workspace {
        return Err(Diagnostic::error(None, Code::WorkspaceIsYourActiveWorkspace.with(&[&quote(name)]))
            .detail("Select another one first."));
    }
    if name == DEFAULT {
        return Err(Diagnostic::error(None, Code::CannotDeleteDefaultState).detail("`default` always exists."));
    }
    let Some(state) = run.read_state_at(&state_path(name)) else { return Ok(()) };
    let mut tracked = state.instances.keys().filter(|address| address.resource.mode == Mode::Managed);
    let first = tracked.next();
    if let Some(first) = first.filter(|_| !flags.is_on("force")) {
        let others = match tracked.count() {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        return Err(Diagnostic::error(None, Code::WorkspaceIsNotEmpty)
            .detail(format!("Its state tracks `{first}`{others}, which nothing would manage any longer."))
            .hint("Select it and run `destroy` first, or add `-force`."));
    }
    run.wrote.extend(run.cx.sources.under(&format!("{FOLDER}/{name}")).iter().map(|path| (path.to_string(), None)));
    run.text = format!("Deleted workspace {}!\n", quote(name));
    if first.is_some() {
        run.text += &format!("WARNING: {} was non-empty.\nIts objects still exist, in no state.\n", quote(name));
    }
    Ok(())
}

/// The name of the workspace that a request's command runs in.
pub fn in_use(request: &Request) -> String {
    let selected = request.files.read(CHOICE_FILE).map(|bytes| String::from_utf8_lossy(bytes));
    let selected = selected.as_deref().map(str::trim).filter(|name| !name.is_empty());
    overriding(request).or(selected).unwrap_or(DEFAULT).to_owned()
}

/// Where the state of the workspace `name` is kept.
pub fn state_path(name: &str) -> String {
    if name == DEFAULT { "terraform.tfstate".to_owned() } else { format!("{FOLDER}/{name}/terraform.tfstate") }
}

/// `default`, and then the others in order.
fn names(run: &Run) -> Vec<String> {
    let paths = run.cx.sources.under(FOLDER);
    let folders: BTreeSet<_> =
        paths.iter().filter_map(|path| Some(path[FOLDER.len() + 1..].split_once('/')?.0)).collect();
    [DEFAULT].into_iter().chain(folders).map(str::to_owned).collect()
}

/// A folder exists only through its files, so a new workspace gets an empty one for its state.
fn create(run: &mut Run, name: &str) {
    run.write(state_path(name), "");
    run.write(CHOICE_FILE, name);
    run.text = format!("Created and switched to workspace {}!\n\nIt has a state of its own.\n", quote(name));
}

/// The name must be the same when it is escaped as one segment of a URL's path.
fn check_name(name: &str) -> Result<(), Diagnostic> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.~$&+=:@".contains(c);
    if name.chars().all(is_allowed) && !matches!(name, "" | "." | "..") {
        return Ok(());
    }
    Err(Diagnostic::error(None, Code::WorkspaceNameIsNotAllowed.with(&[&quote(name)]))
        .detail("It names a folder, and can hold letters, digits and any of `-_.~$&+=:@`."))
}

/// An empty `TF_WORKSPACE` counts as unset.
fn overriding(request: &Request) -> Option<&str> {
    request.env.iter().find(|(name, value)| name == "TF_WORKSPACE" && !value.is_empty()).map(|(_, value)| &**value)
}

fn overridden() -> Diagnostic {
    Diagnostic::error(None, Code::WorkspaceIsOverriddenByTfWorkspace)
        .detail("While that environment variable is set, no other workspace can be selected.")
}

fn missing(run: &Run, name: &str) -> Diagnostic {
    Diagnostic::error(None, Code::WorkspaceDoesNotExist.with(&[&quote(name)]))
        .detail("`workspace list` shows those that do.")
        .suggest(name, None, names(run))
}
