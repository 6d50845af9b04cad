//! Points out a registry's module that may be newer than the code which calls it, and offers an earlier version.
//!
//! No lock file records a module's version, so an open constraint gets whatever is newest today. Whether an earlier
//! one fits cannot be known without downloading it, so this only adds to an error and never takes one away.

use super::{Config, ModuleCall, ModuleNode, Requirement, version};
use crate::diagnostic::{Code, Diagnostic, Fix};
use crate::source::{Sources, Span};

/// `too_new` are the positions of the errors that a later version of a provider would not give.
pub(super) fn explain(config: &Config, sources: &Sources, diagnostics: &mut [Diagnostic], too_new: &[usize]) {
    for node in config.modules.iter() {
        let (Some(installed), Some((parent, at))) = (&node.version, node.parent) else { continue };
        let caller = &config.modules[parent];
        let call = &caller.module.calls[at];
        let mut errors =
            diagnostics.iter_mut().enumerate().filter(|(_, found)| found.is_error() && found.fix.is_none());
        let blamed = errors
            .find(|(at, error)| is_about_call(error, call) || (too_new.contains(at) && is_in(error, node, sources)));
        let Some((_, error)) = blamed.filter(|_| !caller.is_remote) else { continue };
        let Some(constraint) = earlier_constraint(call, installed) else { continue };
        error.hints.push(format!(
            "`{}` got version {installed}, and this code may have been written for an earlier one.",
            node.path
        ));
        let title = format!("Ask for version `{constraint}`");
        error.fix = edit(call, &constraint, sources).map(|edit| Fix { title, edits: vec![edit] });
    }
}

fn is_about_call(error: &Diagnostic, call: &ModuleCall) -> bool {
    match error.code {
        Code::UnsupportedArgument => call.body.attribute_names().iter().any(|name| Some(name.span) == error.span),
        Code::MissingRequiredArgument => error.span == Some(call.body.missing_item_span()),
        _ => false,
    }
}

fn is_in(error: &Diagnostic, node: &ModuleNode, sources: &Sources) -> bool {
    error.span.is_some_and(|span| sources.get(span.file).path.starts_with(&format!("{}/", node.module.folder)))
}

/// The version that the call's own constraint starts from, or else the major version before the installed one.
fn earlier_constraint(call: &ModuleCall, installed: &str) -> Option<String> {
    let [major, minor, _] = version::numbers(installed)?;
    let required = call.version.as_ref().and_then(|text| Requirement::parse(text, call.header, call.header).ok());
    let named = required.as_ref().and_then(|required| required.bounds().min());
    match named {
        Some([first, second, _]) if first < major && first > 0 => Some(format!("~> {first}.{second}")),
        Some([first, second, third]) if [first, second] < [major, minor] => {
            Some(format!("~> {first}.{second}.{third}"))
        }
        _ => (major > 1 && required.is_none_or(|required| required.allows_major(major - 1)))
            .then(|| format!("~> {}.0", major - 1)),
    }
}

fn edit(call: &ModuleCall, constraint: &str, sources: &Sources) -> Option<(Span, String)> {
    if let Some(argument) = &call.version_argument {
        return Some((argument.value.span, format!("\"{constraint}\"")));
    }
    let source = call.source_argument.as_ref()?.span;
    // A block on one line has room for only one argument.
    let has_own_line = sources.range(source).start.line != sources.range(call.header).start.line;
    let end = Span { start: source.end, ..source };
    (has_own_line && !call.body.is_json()).then(|| (end, format!("\n  version = \"{constraint}\"")))
}
