//! The version of each cloud provider that a plan uses, and the edits that select another.
//!
//! Invariant: a switch only edits the configuration, its lock file and its stand-in, so the real tool would then choose alike.

use planpad_language::address::ProviderSource;
use planpad_language::config::{Choice, Config, Module, Reason, Requirement, major};
use planpad_language::source::{Range, Sources, Span};
use planpad_planner::walk::Program;
use serde::Serialize;

use super::diagnostics::{ShownEdit, ShownFix};

/// A provider that the configuration uses.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ProviderInUse {
    /// Such as `aws`.
    name: String,
    /// The version that the plan follows.
    version: String,
    /// The constraint or the line of the lock file that selects it. Null if it is simply the newest.
    selected_at: Option<Range>,
    /// One for each major version that Planpad has, newest first.
    versions: Vec<ProviderVersion>,
}

/// A version that could be used.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ProviderVersion {
    version: String,
    /// Null for the one in use, and for one that a remote module rules out or that no edit can select.
    switch: Option<ShownFix>,
}

/// Those with objects in a cloud, in the order in which the configuration names them.
pub fn providers(program: &Program) -> Vec<ProviderInUse> {
    let (config, sources) = (&program.config, &program.cx.sources);
    let in_use = |(source, choice): (&ProviderSource, &Choice)| {
        let offered = choice.offer.releases.iter().enumerate().map(|(position, release)| {
            let edits = (position != choice.position).then(|| switch(config, sources, source, choice, position));
            let edit = |(span, text)| ShownEdit { range: sources.range(span), text };
            let switch = edits.flatten().map(|edits| ShownFix {
                title: format!("Use {} {}", source.name, release.major()),
                edits: edits.into_iter().map(edit).collect(),
            });
            ProviderVersion { version: release.version.to_string(), switch }
        });
        ProviderInUse {
            name: source.name.to_string(),
            version: choice.release().version.to_string(),
            selected_at: match choice.reason {
                Reason::Newest => None,
                Reason::Locked(span) | Reason::Constrained(span) | Reason::Assumed(span) | Reason::Conflict(span) => {
                    Some(sources.range(span))
                }
            },
            versions: offered.collect(),
        }
    };
    config.provider_choices.iter().filter(|(_, choice)| choice.offer.can_widen).map(in_use).collect()
}

/// The edits after which the release at `position` is chosen.
fn switch(
    config: &Config,
    sources: &Sources,
    source: &ProviderSource,
    choice: &Choice,
    position: usize,
) -> Option<Vec<(Span, String)>> {
    let wanted = major(&choice.offer.releases[position].version);
    let constraint = format!("\"~> {wanted}.0\"");
    let mut edits = Vec::from_iter(config.lock_file.get(source).map(|locked| (locked.block, String::new())));
    let mut replace = |required: &Requirement| {
        if edits.iter().all(|(span, _)| *span != required.value) {
            edits.push((required.value, constraint.clone()));
        }
    };
    let of_source = |(other, _): &(ProviderSource, &Requirement)| other == source;
    for node in &config.modules {
        for (_, required) in node.module.provider_requirements().filter(of_source) {
            match required.allows_major(wanted) {
                true => {}
                false if node.is_remote => return None,
                false => replace(required),
            }
        }
    }
    if let Some((_, assumed)) = config.stand_ins.versions.get(&*source.short()) {
        replace(assumed);
    }
    // Only a constraint can rule out the newest.
    match config.root().provider_requirements().find(of_source) {
        _ if position == 0 => {}
        Some((_, required)) => replace(required),
        None => edits.push(new_constraint(config.root(), sources, source, &constraint)?),
    }
    Some(edits)
}

/// Adds a constraint to the provider's entry, or an entry to `required_providers`, or that block to the module.
fn new_constraint(
    root: &Module,
    sources: &Sources,
    source: &ProviderSource,
    constraint: &str,
) -> Option<(Span, String)> {
    let at = |span: Span, offset: u32| Span { start: offset, end: offset, ..span };
    let rest_of_line = |place: Span| {
        let file = sources.get(place.file);
        let rest = file.bytes.get(place.start as usize..).filter(|_| !file.is_json())?;
        Some(rest.split(|&byte| byte == b'\n').next()?.trim_ascii().to_vec())
    };
    let ends_line = |place: Span| rest_of_line(place).map(|rest| matches!(rest.first(), None | Some(b'#' | b'/')));

    if let Some(entry) = root.required_providers.values().find(|entry| entry.source == *source) {
        let inside = at(entry.span, entry.span.start + 1);
        let text = match ends_line(inside).filter(|_| !entry.broken)? {
            true => format!("\n      version = {constraint}"),
            false => format!(" version = {constraint},"),
        };
        return Some((inside, text));
    }
    if root.required_providers.contains_key(&source.name) {
        return None;
    }
    let entry =
        format!("{} = {{\n      source  = \"{}\"\n      version = {constraint}\n    }}", source.name, source.short());
    if let Some(last) = root.required_providers.values().last() {
        let after = at(last.span, last.span.end);
        return ends_line(after)?.then(|| (after, format!("\n    {entry}")));
    }
    let resources = root.resources.values().map(|block| block.header);
    let others = root.providers.values().map(|block| block.header).chain(root.calls.values().map(|call| call.header));
    let file = others.chain(resources).find(|header| !sources.get(header.file).is_json())?;
    let mark = if sources.get(file.file).bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    Some((at(file, mark), format!("terraform {{\n  required_providers {{\n    {entry}\n  }}\n}}\n\n")))
}
