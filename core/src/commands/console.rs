//! `console EXPRESSION`: evaluates one expression in the root module, with resources as the state has them.

use super::Run;
use super::flags::{Flags, Grammar};
use crate::diagnostic::{Diagnostic, has_errors};
use crate::eval::{Name, each_name};
use crate::render;
use crate::syntax::{self, Expr, ExprKind};
use crate::walk::{Stage, Walk};

pub fn console(run: &mut Run, arguments: &[String]) -> Result<(), Diagnostic> {
    // The expression is always last, so that one such as `-1` is not taken for a flag.
    let Some((line, arguments)) = arguments.split_last() else {
        return Err(Diagnostic::error(None, "No expression")
            .detail("Give the expression as the last argument, as in `console \"1 + 2\"`."));
    };
    let flags = Flags::parse(arguments, &Grammar { switches: "", options: "var var-file state" })?;
    flags.expect_no_more()?;
    let loaded = run.load(&flags);
    run.diagnostics.extend(loaded.input_diagnostics);
    let Some(state) = run.read_state(&flags).filter(|_| !run.has_errors()) else { return Ok(()) };

    let mut walk = Walk::new(loaded.program, Stage::Console);
    walk.run_on_state(&state, |_| true);
    run.diagnostics.append(&mut walk.diagnostics);
    if run.has_errors() {
        let warning =
            Diagnostic::warning(None, "Due to the problems above, some expressions may produce unexpected results.");
        run.diagnostics.push(warning.detail("Whatever has an error reads as unknown."));
    }
    let text = evaluate_line(&walk, line, &mut run.diagnostics);
    run.verdict = Some(text.is_some());
    run.text = text.map(|text| text + "\n").unwrap_or_default();
    Ok(())
}

/// `None` if the line has an error.
pub fn evaluate_line(walk: &Walk, line: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<String> {
    let cx = &walk.program.cx;
    let (expr, mut found) = syntax::parse_expression(&cx.sources.add("<console-input>", line.trim().as_bytes().into()));
    let typed = argument_of_type(&expr);
    each_name(typed.unwrap_or(&expr), &mut |name| match name {
        Name::Function(function) if matches!(&*function.name, "type" | "core::type") => found.push(
            Diagnostic::error(function.span, "Invalid use of type function")
                .detail("`type` takes one argument, and must stand around the whole expression."),
        ),
        _ => {}
    });
    cx.renew_work();
    cx.is_console.set(walk.stage == Stage::Console);
    let value = (!has_errors(&found)).then(|| walk.at(0).unchecked().value(typed.unwrap_or(&expr), &mut found));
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
