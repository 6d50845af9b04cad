//! What `init` does with `-backend-config`: records it, and changes to the states that it names.
//!
//! Invariant: no state is lost without `-force-copy`. Those of other settings are put aside, and come back with those settings.

use planpad_language::cloud::CLOUD_FILE;
use planpad_language::config::{BACKEND_FILE, BackendRecord, BackendSettings, read_backend_settings};
use planpad_language::diagnostic::{Code, Diagnostic};

use super::flags::Flags;
use super::{Run, workspace};

/// Has a folder for each of the record's earlier settings.
const ASIDE: &str = ".planpad/states";

/// `backend` is the type of the root's block, if it has one.
pub fn configure(run: &mut Run, flags: &Flags, backend: Option<&str>) -> Result<(), Diagnostic> {
    let given: Vec<&str> = flags.all("backend-config").collect();
    let (reconfigures, migrates) =
        (flags.is_on("reconfigure"), flags.is_on("migrate-state") || flags.is_on("force-copy"));
    if reconfigures && migrates {
        return Err(Diagnostic::error(None, Code::InvalidInitOptions).detail(
            "`-reconfigure` leaves the present state behind and `-migrate-state` takes it along. Choose one.",
        ));
    }
    if flags.is_off("backend") || (given.is_empty() && !reconfigures) {
        return Ok(());
    }
    let backend = match backend {
        None | Some("cloud") if given.is_empty() => return Ok(()),
        Some("cloud") => {
            return Err(Diagnostic::error(None, Code::InvalidCommandLineOption)
                .detail("`-backend-config` completes a `backend` block, and does not work with a `cloud` block."));
        }
        Some(backend) => backend,
        None => {
            let warning = Diagnostic::warning(None, Code::MissingBackendConfiguration)
                .detail("`-backend-config` completes a `backend` block, and the root module has none.");
            run.diagnostics.push(warning);
            return Ok(());
        }
    };
    let settings = read_backend_settings(&run.cx, backend, &given, &mut run.diagnostics);
    let record = match BackendRecord::read(&run.cx, backend)? {
        _ if run.has_errors() => return Ok(()),
        None if settings.is_empty() => return Ok(()),
        None => BackendRecord::new(backend, settings),
        Some(record) if record.settings == settings => return Ok(()),
        Some(_) if !reconfigures && !migrates => {
            return Err(Diagnostic::error(None, Code::BackendConfigurationChanged)
                .detail("These settings name another state than those of the last `init`.")
                .hint("Add `-reconfigure` to use that state, or `-migrate-state` to copy the present one there."));
        }
        Some(record) => change(run, record, settings, (migrates, flags.is_on("force-copy")))?,
    };
    run.write(BACKEND_FILE, record.write());
    Ok(())
}

/// Puts the present states aside, and unless they migrate, replaces them by those of `settings`.
fn change(
    run: &mut Run,
    mut record: BackendRecord,
    settings: BackendSettings,
    (migrates, overwrites): (bool, bool),
) -> Result<BackendRecord, Diagnostic> {
    let old = std::mem::replace(&mut record.settings, settings.clone());
    // On a real disk, a local backend's states are at the very paths that its settings name.
    if record.backend == "local" && run.request.disk.is_some() {
        let refusal = Diagnostic::error(None, Code::NotSupportedByPlanpad)
            .detail("On the command line, Planpad does not copy a local backend's state to another path.")
            .hint("Use `-reconfigure`, with `state pull` before it and `state push` after it.");
        return if migrates { Err(refusal) } else { Ok(record) };
    }
    let (old_folder, new_folder) = (folder_for(&mut record, old), folder_for(&mut record, settings));
    let (files, sources) = (&run.request.files, &run.cx.sources);
    let mut present: Vec<String> = sources.under(workspace::FOLDER).iter().map(ToString::to_string).collect();
    present.push(workspace::state_path("default"));
    present.retain(|path| files.read(path).is_some());
    let mut moves: Vec<_> = present.iter().map(|path| (path.clone(), format!("{old_folder}/{path}"))).collect();
    let mut overwritten = Vec::new();
    for aside in sources.under(&new_folder) {
        let path = aside[new_folder.len() + 1..].to_owned();
        if !migrates || !present.contains(&path) {
            moves.push((aside.to_string(), path));
        } else if overwrites {
            overwritten.push((aside.to_string(), None));
        } else {
            return Err(Diagnostic::error(None, Code::BackendConfigurationChanged)
                .detail(format!("The new settings have a `{path}` already, which this would overwrite."))
                .hint("Use `-force-copy` to overwrite it, or `-reconfigure` to work with it."));
        }
    }
    run.wrote.extend(overwritten);

    let stays = |path: &String| migrates && present.contains(path);
    run.wrote.extend(moves.iter().filter(|(from, _)| !stays(from)).map(|(from, _)| (from.clone(), None)));
    run.wrote.extend(moves.iter().map(|(from, to)| (to.clone(), files.read(from).cloned())));
    follow_in_cloud(run, &moves)?;
    Ok(record)
}

fn folder_for(record: &mut BackendRecord, settings: BackendSettings) -> String {
    let position = record.earlier.iter().position(|earlier| *earlier == settings).unwrap_or_else(|| {
        record.earlier.push(settings);
        record.earlier.len() - 1
    });
    format!("{ASIDE}/{position}")
}

/// Other root modules go on finding each state under its own location.
fn follow_in_cloud(run: &mut Run, moves: &[(String, String)]) -> Result<(), Diagnostic> {
    let (mut cloud, root) = (run.read_remote()?.cloud, &run.request.files.root);
    let mut has_changed = false;
    for path in cloud.states.values_mut() {
        if let Some((_, to)) = moves.iter().find(|(from, _)| root.outward(from) == *path) {
            (*path, has_changed) = (root.outward(to), true);
        }
    }
    if has_changed {
        run.write(CLOUD_FILE, cloud.write());
    }
    Ok(())
}
