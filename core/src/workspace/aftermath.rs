//! Looks at the workspace that a command would leave behind, before anything is written.
//!
//! Invariant: what a command writes can be read, planned and destroyed within the limits, or it is not written.

use std::collections::BTreeMap;
use std::rc::Rc;

use planpad_language::cloud::CLOUD_FILE;
use planpad_language::config::Cache;
use planpad_language::diagnostic::{Diagnostic, Severity};
use planpad_language::limits;
use planpad_language::provider::Registry;
use planpad_language::source::{Bytes, Files};

use crate::commands::{self, Line, Request, Run};

/// A command that stays below all of these is too far from the limit on fuel for a rehearsal to be worth its time.
const LIGHT_WORK: u64 = limits::WORK / 8;
const LIGHT_BYTES: usize = 1 << 20;
const LIGHT_FILES: usize = 500;
/// An apply of everything has paid for each byte that it wrote, and for more than a later plan of those objects does.
const LIGHT_WHOLE_APPLY: u64 = limits::WORK / 4;

/// Turns the command into a refusal that writes nothing, if what it wrote would lock the workspace.
pub fn check(run: &mut Run) {
    // An answer that lacked a file is void anyway.
    if run.wrote.is_empty() || !run.request.files.gaps.needed().is_empty() {
        return;
    }
    let is_growing = run.written_states.iter().any(|path| {
        let after = run.wrote.get(path).and_then(Option::as_ref);
        after.map(|bytes| bytes.len()) > run.request.files.get(path).map(|bytes| bytes.len())
    });
    // An apply that ran out of fuel halfway leaves a state that the same fuel cannot plan.
    let was_cut_short = is_growing && run.diagnostics.iter().any(|diagnostic| diagnostic.fatal);
    if !was_cut_short {
        let Some(obstacle) = find_obstacle(run, is_growing) else { return };
        run.diagnostics.push(obstacle.hint("Nothing was changed. Try fewer or smaller objects."));
    }
    run.discard();
}

/// The refusal for a workspace that is too large to run any command on.
pub fn oversize(files: &Files) -> Option<Diagnostic> {
    let held = || files.iter().filter(|(_, bytes)| !files.gaps.is_stand_in(bytes));
    if held().count() > limits::FILES {
        return Some(Diagnostic::limit(None, &format!("{} files", limits::FILES)));
    }
    if held().map(|(_, bytes)| bytes.len()).sum::<usize>() <= limits::WORKSPACE_BYTES {
        return None;
    }
    let (largest, bytes) = held().max_by_key(|(_, bytes)| bytes.len())?;
    let refusal = Diagnostic::limit(None, &format!("workspaces of {} MB", limits::WORKSPACE_BYTES >> 20));
    Some(refusal.hint(format!("The largest file is `{largest}`, with {} MB.", bytes.len().div_ceil(1 << 20))))
}

fn find_obstacle(run: &mut Run, is_growing: bool) -> Option<Diagnostic> {
    let after = with_written(run.request, &run.wrote);
    if let Some(refusal) = oversize(&after.files) {
        return Some(explained(refusal, "The workspace would be too large for any later command."));
    }
    if let Some(refusal) = unreadable(run, &after) {
        return Some(explained(refusal, "The state or the cloud could not be read again."));
    }
    let written_bytes: usize = run.wrote.values().flatten().map(|bytes| bytes.len()).sum();
    let is_small = run.cx.spent() < LIGHT_WORK && written_bytes < LIGHT_BYTES;
    let is_paid_for = run.has_applied_all && run.cx.spent() < LIGHT_WHOLE_APPLY;
    let is_light = (is_small || is_paid_for) && run.wrote.len() < LIGHT_FILES;
    if is_light || !is_growing {
        return None;
    }
    ["plan", "destroy"].into_iter().find_map(|command| {
        let args = [vec![command.to_owned()], run.lasting_flags.clone()].concat();
        let refusal = rehearse(&after, &args, run.registry, run.cache)?;
        // A configuration that can only be run in parts, with `-target`, was not made so by this command.
        let is_new = rehearse(run.request, &args, run.registry, run.cache).is_none();
        is_new.then(|| explained(refusal, &format!("A later `{command}` would be refused.")))
    })
}

fn with_written(request: &Request, wrote: &BTreeMap<String, Option<Bytes>>) -> Request {
    let mut after = request.clone();
    for (path, content) in wrote {
        match content {
            Some(bytes) => after.files.insert(path.clone(), bytes.clone()),
            None => after.files.remove(path),
        };
    }
    after
}

/// The first error in reading back the states and the cloud that `run` wrote.
fn unreadable(run: &mut Run, after: &Request) -> Option<Diagnostic> {
    let mut later = Run::new(after, run.registry, run.cache);
    for path in &run.written_states {
        later.read_state_at(path);
    }
    if !run.written_states.is_empty() && run.wrote.contains_key(CLOUD_FILE) {
        let cloud = later.read_remote();
        later.diagnostics.extend(cloud.err());
    }
    later.diagnostics.into_iter().find(|diagnostic| diagnostic.severity == Severity::Error)
}

/// The limit that a command runs into. Any other error is the configuration's own, as it would be in OpenTofu.
fn rehearse(request: &Request, args: &[String], registry: &Rc<dyn Registry>, cache: &mut Cache) -> Option<Diagnostic> {
    let request = Request { args: args.to_vec(), ..request.clone() };
    let mut rehearsal = Run::new(&request, registry, cache);
    rehearsal.is_rehearsal = true;
    commands::execute(&mut rehearsal, &Line::read(args));
    rehearsal.diagnostics.into_iter().find(|diagnostic| diagnostic.fatal)
}

/// The place of `refusal` is dropped, since it lies in files that will not be written.
fn explained(refusal: Diagnostic, consequence: &str) -> Diagnostic {
    let detail = format!("{consequence} {}", refusal.detail);
    Diagnostic::limit(None, "").detail(detail)
}
