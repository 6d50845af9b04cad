//! The commands, as typed after `tofu`. Each reads the workspace's files and fills in a [`Run`].
//!
//! Invariant: no command changes its request. What it would write is listed in [`Run::wrote`].

mod apply;
mod console;
mod flags;
mod fmt;
mod graph;
mod import;
mod inspect;
mod plan;
mod run;
mod show;
mod state;
mod state_file;
mod state_move;
mod test;
mod upgrade;
mod validate;
mod why;
mod workspace;

pub(crate) use plan::plan_without_advice;
pub use plan::{plan_json, plan_only};
pub use run::{Event, Request, Run, TestResult};

use planpad_language::OPENTOFU_VERSION;
use planpad_language::diagnostic::{Code, Diagnostic};

use self::flags::{Flags, Grammar};

/// An `Err` ends the command, and joins its diagnostics.
type Command = fn(&mut Run, &[String]) -> Result<(), Diagnostic>;

/// The words that name each, and what `help` says of it.
const COMMANDS: &[(&str, Command, &str)] = &[
    ("validate", validate::validate, "Check the configuration and its test files"),
    ("plan", plan::plan, "Show what must change"),
    ("apply", apply::apply, "Make those changes"),
    ("destroy", apply::destroy, "Destroy everything in the state"),
    ("test", test::test, "Run the test files"),
    ("console", console::console, "Evaluate an expression"),
    ("why", why::why, "Trace an unknown value, a sensitive one or a change back to its origin"),
    ("inspect", inspect::inspect, "Print the value of the expression at a place"),
    ("0.12upgrade", upgrade::upgrade, "Rewrite the syntax of Terraform 0.11"),
    ("fmt", fmt::fmt, "Rewrite files in the canonical style"),
    ("graph", graph::graph, "Print the dependency graph for Graphviz"),
    ("output", show::output, "Print the outputs in the state"),
    ("show", show::show, "Print the state"),
    ("refresh", import::refresh, "Update the state to match what exists"),
    ("import", import::import, "Add an existing object to the state"),
    ("taint", state::taint, "Mark an instance for replacement"),
    ("untaint", state::untaint, "Take that mark away"),
    ("state list", state::list, "List the instances in the state"),
    ("state show", state::show, "Print one of them"),
    ("state mv", state_move::state_move, "Give objects another address"),
    ("state rm", state::remove, "Forget objects without destroying them"),
    ("workspace list", workspace::list, "List the workspaces, each of which has its own state"),
    ("workspace show", workspace::show, "Name the one in use"),
    ("workspace new", workspace::new, "Make one and use it"),
    ("workspace select", workspace::select, "Use another"),
    ("workspace delete", workspace::delete, "Delete one"),
    ("init", init, "Nothing: there is nothing to install"),
    ("version", version, "Name the version of OpenTofu that Planpad follows"),
    ("help", help, "List the commands"),
];

/// Other spellings of a command's last word.
const ALIASES: &[(&str, &str)] = &[
    ("-version", "version"),
    ("--version", "version"),
    ("-v", "version"),
    ("ls", "list"),
    ("move", "mv"),
    ("remove", "rm"),
];

pub fn execute(run: &mut Run) {
    let outcome = dispatch(run, &run.request.args);
    run.diagnostics.extend(outcome.err());
}

fn dispatch(run: &mut Run, arguments: &[String]) -> Result<(), Diagnostic> {
    let word = |at: usize| {
        let word = arguments.get(at)?.as_str();
        Some(ALIASES.iter().find(|(alias, _)| *alias == word).map_or(word, |(_, meant)| meant))
    };
    // The console's last argument is an expression, which `-h` can be.
    let flags = &arguments[..arguments.len() - usize::from(word(0) == Some("console"))];
    if arguments.is_empty() || flags.iter().any(|own| matches!(own.as_str(), "-help" | "--help" | "-h")) {
        return help(run, &[]);
    }
    let is_named = |name: &str| name.split(' ').enumerate().all(|(at, own)| word(at) == Some(own));
    if let Some((name, command, _)) = COMMANDS.iter().find(|(name, ..)| is_named(name)) {
        return command(run, &arguments[name.split(' ').count()..]);
    }
    let names = || COMMANDS.iter().map(|(name, ..)| *name);
    let group: Vec<_> = names().filter(|name| name.split(' ').next() == word(0)).collect();
    let given = arguments[..arguments.len().min(if group.is_empty() { 1 } else { 2 })].join(" ");
    let error = Diagnostic::error(None, Code::UnknownCommand.with(&[&planpad_language::value::quote(&given)]));
    let error = match group.is_empty() {
        true => error.detail("`help` lists the commands that Planpad has."),
        false => error.detail(format!("Planpad has `{}`.", group.join("`, `"))),
    };
    Err(error.suggest(&given, None, names()))
}

fn help(run: &mut Run, _: &[String]) -> Result<(), Diagnostic> {
    let lines = COMMANDS.iter().map(|(name, _, purpose)| format!("  {name:18}{purpose}\n"));
    run.text = format!("Usage: COMMAND [FLAGS] [ARGUMENTS]\n\n{}", lines.collect::<String>());
    Ok(())
}

fn init(run: &mut Run, _: &[String]) -> Result<(), Diagnostic> {
    run.text = "Nothing needs installing: Planpad's providers are built in, and modules are read from the workspace.\n"
        .to_owned();
    Ok(())
}

fn version(run: &mut Run, arguments: &[String]) -> Result<(), Diagnostic> {
    let own = env!("CARGO_PKG_VERSION");
    let flags = Flags::parse(arguments, &Grammar { switches: "json", options: "" })?;
    if !flags.is_on("json") {
        run.text = format!("Planpad {own}, following OpenTofu v{OPENTOFU_VERSION}\n");
        return Ok(());
    }
    let program = run.load(&flags).program;
    // As OpenTofu's does, this answers whatever is wrong with the configuration.
    run.diagnostics.clear();
    let sources = program.config.modules.iter().flat_map(|node| {
        let module = &node.module;
        let named = module.providers.keys().map(|name| &name.local_name).chain(module.required_providers.keys());
        named.map(|name| module.provider_source(name)).chain(module.resources.values().map(|own| own.source.clone()))
    });
    let selections: std::collections::BTreeMap<_, _> = sources
        .filter(|source| &*source.namespace != "builtin")
        .filter_map(|source| Some((source.to_string(), run.registry.find(&source)?.version().to_owned())))
        .filter(|(_, version)| !version.is_empty())
        .collect();
    let json = format!(
        r#"{{"terraform_version":"{OPENTOFU_VERSION}","planpad_version":"{own}","platform":"js_wasm","provider_selections":{}}}"#,
        serde_json::to_string(&selections).unwrap_or_default()
    );
    run.text = planpad_planner::render::indented(&json) + "\n";
    Ok(())
}
