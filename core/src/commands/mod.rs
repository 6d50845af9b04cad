//! The commands, as typed after `tofu`. Each reads the workspace's files and fills in a [`Run`].

mod console;
mod flags;
mod fmt;
mod plan;
mod run;

pub use console::evaluate_line;
pub use plan::{Planned, plan_json, plan_only};
pub use run::{Event, Request, Run, TestResult};

use crate::diagnostic::Diagnostic;
use crate::state::TOFU_VERSION;

/// An `Err` ends the command, and joins its diagnostics.
type Command = fn(&mut Run, &[String]) -> Result<(), Diagnostic>;

const COMMANDS: &[(&str, Command)] = &[
    ("apply", plan::apply),
    ("console", console::console),
    ("destroy", plan::destroy),
    ("fmt", fmt::fmt),
    ("init", init),
    ("plan", plan::plan),
    ("validate", plan::validate),
    ("version", version),
];

pub fn execute(run: &mut Run) {
    let (name, arguments) = run.request.args.split_first().map_or(("", &[][..]), |(name, rest)| (name.as_str(), rest));
    let names = || COMMANDS.iter().map(|(name, _)| *name);
    let outcome = match COMMANDS.iter().find(|(known, _)| *known == name) {
        Some((_, command)) => command(run, arguments),
        None => Err(Diagnostic::error(None, format!("OpenTofu has no command named {}", crate::value::quote(name)))
            .detail(format!("Planpad's commands are `{}`.", names().collect::<Vec<_>>().join("`, `")))
            .suggest(name, None, names())),
    };
    run.diagnostics.extend(outcome.err());
}

fn init(run: &mut Run, _: &[String]) -> Result<(), Diagnostic> {
    run.text = "Nothing needs installing: Planpad's providers are built in, and modules are read from the workspace.\n"
        .to_owned();
    Ok(())
}

fn version(run: &mut Run, _: &[String]) -> Result<(), Diagnostic> {
    run.text = format!("Planpad {}, following OpenTofu v{TOFU_VERSION}\n", env!("CARGO_PKG_VERSION"));
    Ok(())
}
