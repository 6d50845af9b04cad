//! Notices Terraform 0.11 in a workspace that is being planned, and offers the upgrade as a fix.
//!
//! This runs on every keystroke, so a file is read in full only after a cheap sign of its age.

use std::collections::{BTreeMap, BTreeSet};

use planpad_language::diagnostic::{Code, Diagnostic, Severity, edit_between};
use planpad_language::limits::UPGRADE_BYTES;
use planpad_language::order::Inserted;
use planpad_language::source::Source;
use planpad_planner::walk::Program;

use super::{TODO, Upgrader, hcl1};

/// `diagnostics` are those of the plan.
pub fn offer(program: &Program, diagnostics: &[Diagnostic]) -> Option<Diagnostic> {
    // What was too much to plan is too much to read again.
    if diagnostics.iter().any(|diagnostic| diagnostic.fatal) {
        return None;
    }
    let upgrader = Upgrader { sources: &program.cx.sources, registry: &*program.registry, is_lenient: true };
    let local_modules = program.config.modules.iter().filter(|node| !node.is_remote);
    let folders: BTreeSet<_> = local_modules.map(|node| &*node.module.folder).inserted();
    let is_suspect = |source: &Source| {
        let is_here = |found: &Diagnostic| {
            found.severity < Severity::Advice && found.span.is_some_and(|span| span.file == source.id)
        };
        std::str::from_utf8(&source.bytes).is_ok_and(|text| may_be_old(text, diagnostics.iter().any(is_here)))
    };
    // Upgrading any folder reads the root as well.
    let size = |folder| upgrader.native_files(folder).iter().map(|source| source.bytes.len()).sum::<usize>();
    let mut room = UPGRADE_BYTES;
    let suspects = folders.into_iter().filter(|folder| {
        let is_wanted = size(folder) <= room && upgrader.native_files(folder).iter().any(|source| is_suspect(source));
        if is_wanted {
            room = room.saturating_sub(size(folder) + size("."));
        }
        is_wanted
    });
    let (mut place, mut edits, mut leaves_notes) = (None, Vec::new(), false);
    for file in suspects.flat_map(|folder| upgrader.folder(folder)) {
        let Some((evidence, text)) = file.evidence.zip(file.rewritten()) else { continue };
        place = place.or(Some(evidence));
        leaves_notes |= text.matches(TODO).count() > String::from_utf8_lossy(&file.source.bytes).matches(TODO).count();
        edits.push(edit_between(&file.source, text));
    }
    let advice = Diagnostic::advice(place?, Code::ThisLooksLikeTerraform011)
        .detail("The language changed with version 0.12, in 2019. Planpad can rewrite the old syntax, and keeps your comments.")
        .fix("Upgrade to today's syntax", edits);
    Some(match leaves_notes {
        false => advice,
        true => advice.hint(format!("Where it cannot decide, it leaves a `{TODO}` comment.")),
    })
}

fn may_be_old(text: &str, has_problems: bool) -> bool {
    let is_wrapped = |(at, _): (usize, &str)| {
        let Some(rest) = text[at..].strip_prefix("${").filter(|_| text[..at].ends_with('"')) else { return false };
        let (inside, after) = rest.split_at(rest.find(['}', '\n']).unwrap_or(rest.len()));
        after.strip_prefix('}').is_none_or(|after| after.starts_with('"') || inside.contains("${"))
    };
    let has_wrapping = text.match_indices('$').any(is_wrapped);
    let has_quoted_type = || {
        text.lines().any(|line| {
            line.split_once('=').is_some_and(|(name, value)| {
                name.trim_end().ends_with("type")
                    && ["\"string\"", "\"list\"", "\"map\""].iter().any(|quoted| value.trim_start().starts_with(quoted))
            })
        })
    };
    // Today's syntax stops this parser at its first bare reference.
    let is_old_throughout =
        || hcl1::parse(&text.trim_start_matches('\u{feff}').replace("\r\n", "\n"), &BTreeMap::new()).is_ok();
    let is_wholly_old = (has_wrapping || has_problems) && is_old_throughout();
    is_wholly_old || (has_problems && (has_wrapping || has_quoted_type()))
}
