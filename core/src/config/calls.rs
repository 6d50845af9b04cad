//! Holds a call's arguments against the variables of the module that it calls.

use rustc_hash::FxHashSet;

use super::{Module, ModuleCall};
use crate::diagnostic::Diagnostic;
use crate::eval::Context;
use crate::syntax::Shape;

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
    for (at, (name, variable)) in called.variables.iter().enumerate() {
        if variable.default.is_none() && !variable.broken && !set.contains(&at) {
            diagnostics.push(
                Diagnostic::error(call.body.missing_item_span(), "Missing required argument")
                    .detail(format!("The module's variable `{name}` has no default, so this call must set it."))
                    .label(variable.header, "declared here"),
            );
        }
    }
}

fn refuse_others(cx: &Context, call: &ModuleCall, called: &Module, diagnostics: &mut Vec<Diagnostic>) {
    let names: Vec<&str> = called.variables.keys().map(|name| &**name).collect();
    let start = diagnostics.len();
    call.body.content(Shape { attributes: &names, ..Shape::default() }, diagnostics);
    for error in diagnostics[start..].iter_mut().filter(|error| error.summary == "Unsupported argument") {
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
