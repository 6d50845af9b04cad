//! Holds a call's arguments against the variables of the module that it calls.

use rustc_hash::FxHashSet;

use super::merge::Folder;
use super::{Module, ModuleCall};
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::Context;
use crate::limits::cost;
use crate::syntax::Shape;

/// More missing arguments than this in one call are left for when these are fixed.
const MISSING: usize = 50;
/// Holding an unknown argument against one variable, to suggest it.
const FUEL_PER_NEAR_NAME: usize = 4;
/// Names compared for equality at the price of one.
const NAMES_PER_FUEL: usize = 8;
/// How many times more it costs to parse a module than to find the edges in it.
const PARSING_PER_EDGE_SEARCH: usize = 8;

/// The fuel for one call: its check, and the graph and the validation of all that is in the called module.
pub fn cost(call: &ModuleCall, called: &Folder) -> usize {
    let Module { variables, locals, outputs, resources, providers, required_providers, calls, checks, .. } =
        &*called.module;
    let Module { moved, removed, .. } = &*called.module;
    let unknown = call.arguments.iter().filter(|argument| !variables.contains_key(&argument.name.name)).count();
    let searches = if unknown == 0 { 0 } else { unknown * FUEL_PER_NEAR_NAME + call.arguments.len() / NAMES_PER_FUEL };
    let named = variables.len() + locals.len() + outputs.len() + calls.len() + checks.len();
    let others = providers.len() + required_providers.len() + moved.len() + removed.len();
    // Finding the edges goes over every expression, at a fraction of what parsing it took.
    let contents =
        (named + others) * cost::DECLARATION + resources.len() * cost::RESOURCE + called.fuel / PARSING_PER_EDGE_SEARCH;
    variables.len().saturating_mul(searches).saturating_add(contents)
}

/// Holds the arguments of `call` against the variables of the module that it calls.
pub fn check_arguments(cx: &Context, call: &ModuleCall, called: &Module, diagnostics: &mut Vec<Diagnostic>) {
    let mut set = FxHashSet::default();
    for argument in &call.arguments {
        if let Some((at, _, variable)) = called.variables.get_full(&argument.name.name) {
            set.insert(at);
            variable.constraint.warn_of_dropped(cx, &argument.value, diagnostics);
        }
    }
    let mut misfits = Vec::new();
    call.body.just_attributes(&mut misfits);
    if (set.len() < call.arguments.len() || !misfits.is_empty()) && !called.incomplete {
        refuse_others(cx, call, called, diagnostics);
    }
    if call.body.lost_items() {
        return;
    }
    let unset = called
        .variables
        .values()
        .enumerate()
        .filter(|(at, variable)| variable.default.is_none() && !variable.broken && !set.contains(at));
    diagnostics.extend(unset.take(MISSING).map(|(_, variable)| {
        Diagnostic::error(call.body.missing_item_span(), Code::MissingRequiredArgument)
            .detail(format!("The module's variable `{}` has no default, so this call must set it.", variable.name.name))
            .label(variable.header, "declared here")
            .naming(variable.name.name.clone())
    }));
}

fn refuse_others(cx: &Context, call: &ModuleCall, called: &Module, diagnostics: &mut Vec<Diagnostic>) {
    let names: Vec<&str> = called.variables.keys().map(|name| &**name).collect();
    let start = diagnostics.len();
    call.body.content(Shape { attributes: &names, ..Shape::default() }, diagnostics);
    for error in diagnostics[start..].iter_mut().filter(|error| error.code == Code::UnsupportedArgument) {
        let name = error.span.map(|span| cx.sources.text(span)).unwrap_or_default();
        error.detail = format!(
            "A call's arguments set the module's variables, and `{}` has no `variable \"{name}\"` block.",
            call.source
        );
        let hint = match &*name {
            "provider" => "A call chooses providers with a map: `providers = { aws = aws.west }`.",
            "enabled" => "To turn the call on and off, write `lifecycle { enabled = … }`.",
            _ if called.outputs.contains_key(&*name) => {
                "The module has an output of this name, which it gives and cannot be given."
            }
            _ if called.locals.contains_key(&*name) => {
                "The module has a local value of this name, which no caller can set."
            }
            _ => continue,
        };
        error.hints.push(hint.to_owned());
    }
}
