//! Evaluates a line of the console in a module instance, for the `console` command and for the page.

use planpad_language::address::Address;
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::eval::{Name, each_name};
use planpad_language::syntax::{self, Expr, ExprKind};
use planpad_planner::render;
use planpad_planner::walk::{FrameId, Kept, Walk};

/// The address of each module instance but the root.
pub fn module_instances(walk: &Walk) -> Vec<String> {
    let mut found = Vec::new();
    let mut pending = vec![FrameId::ROOT];
    while let Some(frame) = pending.pop() {
        found.extend((frame != FrameId::ROOT).then(|| walk.frames[frame].address.to_string()));
        pending.extend(walk.frames[frame].children.iter().flatten().rev());
    }
    found
}

/// The module instance at `address`, which is empty for the root.
pub fn find_scope(walk: &Walk, address: &str) -> Result<FrameId, Diagnostic> {
    if address.is_empty() {
        return Ok(FrameId::ROOT);
    }
    let parsed = Address::parse(&walk.program.cx.sources.add("<address>", address.as_bytes().into())).ok();
    let frame = parsed.filter(|parsed| parsed.resource.is_none()).and_then(|parsed| walk.find_frame(&parsed.module));
    frame.ok_or_else(|| {
        let all = module_instances(walk);
        let error = Diagnostic::error(None, Code::NoSuchModuleInstance)
            .detail(format!("`{address}` is not the address of a module instance here."));
        match all.len() {
            0 => error.hint("There is only the root module."),
            1..=8 => error.hint(format!("The instances are `{}`.", all.join("`, `"))),
            count => error.hint(format!("The instances are `{}` and {} more.", all[..6].join("`, `"), count - 6)),
        }
    })
}

/// `None` if the line has an error.
pub fn evaluate_in(walk: &Walk, frame: FrameId, line: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<String> {
    let cx = &walk.program.cx;
    let (expr, mut found) = syntax::parse_expression(&cx.sources.add("<console-input>", line.trim().as_bytes().into()));
    let typed = argument_of_type(&expr);
    each_name(typed.unwrap_or(&expr), &mut |name| match name {
        Name::Function(function) if matches!(&*function.name, "type" | "core::type") => found.push(
            Diagnostic::error(function.span, Code::InvalidUseOfTypeFunction)
                .detail("`type` takes one argument, and must stand around the whole expression."),
        ),
        _ => {}
    });
    cx.renew_work();
    let value =
        (!has_errors(&found)).then(|| walk.at(frame).for_console_line().value(typed.unwrap_or(&expr), &mut found));
    let value = value.filter(|value| walk.keep(Kept::Value(value), expr.span, &mut found).is_some());
    let value = value.filter(|_| !has_errors(&found));
    // OpenTofu's console shows warnings only beside an error.
    if value.is_none() {
        diagnostics.append(&mut found);
    }
    value.map(|value| if typed.is_some() { render::console_type(&value.ty()) } else { render::console(&value) })
}

/// The `x` of a line that is `type(x)`.
fn argument_of_type(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Parentheses(inner) | ExprKind::Interpolation(inner) => argument_of_type(inner),
        ExprKind::Call(call)
            if matches!(&*call.name.name, "type" | "core::type") && !call.expands && call.arguments.len() == 1 =>
        {
            call.arguments.first()
        }
        _ => None,
    }
}
