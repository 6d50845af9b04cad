//! The commands, as typed after `tofu`. Each reads the workspace's files and fills in a [`Run`].
//! Parsing, `-help`, the reference page and the notation's command words all come from [`COMMANDS`].
//!
//! Invariants: no command changes its request, and what it would write is listed in [`Run::wrote`]. Whatever either
//! tool has is listed, even if Planpad cannot do it, so that nothing real is called unknown.

mod action_stream;
mod apply;
mod backend;
pub(crate) mod chdir;
mod compare;
mod console;
mod deprecation;
mod diagnostic_json;
mod dispatch;
mod flags;
mod fmt;
mod graph;
mod help;
mod import;
mod inspect;
mod install;
mod leads;
mod line;
mod metadata;
mod plan;
mod providers;
pub mod queries;
mod reach;
pub(crate) mod roots;
mod run;
mod show;
mod state;
mod state_file;
mod state_move;
mod stream;
mod stub;
pub mod table;
mod targets;
mod test;
mod test_stream;
mod upgrade;
mod validate;
mod why;
mod workspace;

pub use compare::Comparison;
pub use dispatch::{execute, present};
pub use line::Line;
pub(crate) use plan::plan_without_advice;
pub use plan::{KeptPlan, plan_json, plan_only};
use planpad_language::dialect::Switch;
pub(crate) use run::LEFT_OUT_FILE;
pub use run::{Event, Request, Run, TestResult};
pub use stub::can_stub;
pub use test::values_in_test;
pub(crate) use workspace::CHOICE_FILE;

use self::table::flags::*;
use self::table::row::{Command, Operands, command, command_line_only, missing, option, output, path, switch};

const NO_DOWNLOADS: &str = "Planpad's providers are built-in mocks, so there are no packages to download.";
const NO_HOSTS: &str = "Planpad downloads only what is public, so it keeps no credentials.";

/// In the order of `help`.
#[rustfmt::skip]
pub static COMMANDS: &[Command] = &[
    command("validate", "Check the configuration and its test files", validate::validate).advises().flags(&[
        VARIABLES,
        &[switch("json", "Print the result as JSON"), switch("no-tests", "Skip the test files"), TEST_DIRECTORY, DEPRECATION],
        &[switch("query", "Check the query files too").only_with(Switch::QueryFiles)],
    ]),
    PLAN,
    command("apply", "Make those changes", apply::apply).advises().operands(Operands::Paths("[PLAN-FILE]"))
        .flags(&[PLAN_MODES, TARGETS, VARIABLES, STATE_WRITING, &[SHOW_SENSITIVE, DEPRECATION, STREAM], APPLY_IGNORED]),
    command("destroy", "Destroy everything in the state", apply::destroy).advises()
        .flags(&[PLAN_MODES, TARGETS, VARIABLES, STATE_WRITING, &[SHOW_SENSITIVE, DEPRECATION, STREAM], APPLY_IGNORED]),
    command("test", "Run the test files", test::test).advises().flags(&[
        VARIABLES,
        &[
            option("filter", "FILE", "Run only this test file. Can be repeated"),
            switch("verbose", "Print the plan or the state of each run"),
            TEST_DIRECTORY, DEPRECATION, STREAM,
        ],
    ]),
    command("console", "Evaluate an expression", console::console).operands(Operands::Expression).flags(&[
        VARIABLES,
        &[STATE, option("module", "ADDRESS", "Evaluate in this module instance")],
    ]),
    command("why", "Trace an unknown value, a sensitive one or a change back to its origin", why::why).advises()
        .operands(Operands::Subject("ADDRESS[.ATTRIBUTE]")).flags(&[PLAN_MODES, TARGETS, VARIABLES, PLANNING]),
    command("compare", "Plan as OpenTofu and as Terraform, and show where the answers differ", compare::compare)
        .flags(&[PLAN_MODES, TARGETS, VARIABLES, PLANNING, &[JSON]]),
    command("inspect", "Print the value of the expression at a place", inspect::inspect)
        .operands(Operands::Subject("FILE:LINE:COLUMN")).flags(&[PLAN_MODES, TARGETS, VARIABLES, PLANNING]),
    command("0.12upgrade", "Rewrite the syntax of Terraform 0.11", upgrade::upgrade).edits().advises()
        .operands(Operands::Paths("[FOLDER]"))
        .flags(&[&[switch("force", "Upgrade a module that is partly in today's syntax"), switch("yes", "").ignored()]]),
    command("fmt", "Rewrite files in the canonical style", fmt::fmt).edits().operands(Operands::Paths("[PATH...]")).flags(&[&[
        switch("check", "Write nothing, and fail if a file is not formatted"),
        switch("list", "Do not list the files that change").on_by_default(),
        switch("write", "Do not write the files").on_by_default(),
        switch("recursive", "Also format subfolders"),
        switch("diff", "Print the changes").command_line_only(),
    ]]),
    command("graph", "Print the dependency graph for Graphviz", graph::graph).flags(&[
        VARIABLES,
        &[
            option("type", "TYPE", "Draw this graph: plan or plan-refresh-only"),
            switch("draw-cycles", "").ignored(), switch("verbose", "").ignored(), option("module-depth", "N", "").ignored(),
            option("plan", "FILE", "Planpad draws the graph of the configuration only.").missing(),
        ],
    ]),
    command("output", "Print the outputs in the state", show::output).operands(Operands::Words("[NAME]")).flags(&[
        VARIABLES,
        &[STATE, SHOW_SENSITIVE, JSON, switch("raw", "Print one string, number or bool without quotes"), DEPRECATION.ignored()],
    ]),
    command("show", "Print the state, or a saved plan", show::show).operands(Operands::Paths("[FILE]")).flags(&[
        VARIABLES,
        &[
            switch("state", "Print the current state. This is the default"),
            path("plan", "FILE", "Print this saved plan").command_line_first(),
            SHOW_SENSITIVE, JSON, DEPRECATION.ignored(),
            switch("config", "The JSON of a plan has the same content under `configuration`.").missing(),
            option("module", "FOLDER", "The JSON of a plan describes each module under `configuration`.").missing(),
        ],
    ]),
    command("refresh", "Update the state to match what exists", import::refresh).advises()
        .flags(&[TARGETS, VARIABLES, STATE_WRITING, &[DEPRECATION, STREAM]]),
    command("import", "Add an existing object to the state", import::import).advises().operands(Operands::Words("ADDRESS ID"))
        .flags(&[VARIABLES, STATE_WRITING, &[path("config", "FOLDER", "Read the configuration from this folder"), REMOTE_VERSION]]),
    command("taint", "Mark an instance for replacement", state::taint).operands(Operands::Words("ADDRESS"))
        .flags(&[VARIABLES, STATE_WRITING, &[ALLOW_MISSING, REMOTE_VERSION]]),
    command("untaint", "Remove that mark", state::untaint).operands(Operands::Words("ADDRESS"))
        .flags(&[VARIABLES, STATE_WRITING, &[ALLOW_MISSING, REMOTE_VERSION]]),
    command("state list", "List the instances in the state", state::list).operands(Operands::Words("[ADDRESS...]"))
        .flags(&[VARIABLES, &[STATE, option("id", "ID", "List only the instances with this id")]]),
    command("state show", "Print one instance in the state", state::show).operands(Operands::Words("ADDRESS"))
        .flags(&[VARIABLES, &[STATE, SHOW_SENSITIVE]]),
    command("state pull", "Print the state file", state::pull).flags(&[VARIABLES]),
    command("state mv", "Give objects another address", state_move::state_move).operands(Operands::Words("SOURCE DESTINATION")).flags(&[
        VARIABLES,
        &[
            DRY_RUN, STATE, BACKUP, REMOTE_VERSION,
            output("state-out", "Move the objects into this state file"),
            output("backup-out", "Copy that file here before changing it"),
        ],
    ]),
    command("state rm", "Forget objects without destroying them", state::remove).operands(Operands::Words("ADDRESS..."))
        .flags(&[VARIABLES, &[DRY_RUN, STATE, BACKUP, REMOTE_VERSION]]),
    command("workspace list", "List the workspaces, each of which has its own state", workspace::list).flags(&[VARIABLES]),
    command("workspace show", "Print the name of the current workspace", workspace::show).flags(&[VARIABLES]),
    command("workspace new", "Create a workspace and switch to it", workspace::new).operands(Operands::Words("NAME"))
        .flags(&[VARIABLES, &[path("state", "FILE", "Start from a copy of this state")]]),
    command("workspace select", "Switch to another workspace", workspace::select).operands(Operands::Words("NAME"))
        .flags(&[VARIABLES, &[switch("or-create", "Create it if it does not exist")]]),
    command("workspace delete", "Delete a workspace", workspace::delete).operands(Operands::Words("NAME"))
        .flags(&[VARIABLES, &[switch("force", "Delete it even if its state tracks objects")]]),
    command("providers", "List the providers that the configuration and the state require", providers::tree)
        .flags(&[VARIABLES, &[TEST_DIRECTORY]]),
    command("providers schema", "Print the schemas of those providers", providers::schema).flags(&[VARIABLES, &[REQUIRED_JSON]]),
    command("metadata functions", "Print the signatures of the built-in functions", metadata::functions).flags(&[&[REQUIRED_JSON]]),
    command("init", "Download the remote modules that are missing", install::init).flags(&[VARIABLES, INIT, &[STREAM], INIT_UNUSED]),
    command("get", "Download those modules, and list all that the configuration calls", install::get)
        .flags(&[VARIABLES, &[TEST_DIRECTORY, STREAM, switch("update", "Download the newest allowed versions, whatever is pinned")]]),
    command("stub", "Write stand-ins for whatever is missing, so that a plan can be made", stub::stub).flags(&[VARIABLES, &[STATE]]),
    command("version", "Print the version of OpenTofu or Terraform that Planpad follows", metadata::version).flags(&[&[JSON]]),
    command("help", "List the commands, or describe one", help::help).operands(Operands::Words("[COMMAND]")),

    command_line_only("reset", "Drop the pretend layer: the states, cloud objects and files in .planpad"),
    command_line_only("share", "Print a link that opens this folder in the playground").flags(&[
        &[
            option("site", "URL", "Link to the playground at this address"),
            option("keep", "NAME", "Include this secret or file as it is. Can be repeated"),
        ],
        PLAN_MODES, TARGETS, VARIABLES, PLANNING,
    ]),
    command_line_only("check", "Run the examples in Markdown files, and prove courses").operands(Operands::Words("PATH...")).flags(&[&[SITE_ROOT]]),
    command_line_only("render", "Write the answer of each `<plan-pad>` into its page").operands(Operands::Words("PATH...")).flags(&[&[SITE_ROOT]]),
    command_line_only("diff", "Plan the folder NEW on the state that the folder OLD would leave").operands(Operands::Words("OLD NEW")).flags(&[
        VARIABLES,
        &[
            switch("init", "Download the remote modules that are missing, for this command only"),
            switch("stub", "Fill in what is missing, for this command only"),
            SHOW_SENSITIVE, switch("json", "Print the plan as JSON"),
        ],
    ]),

    missing("force-unlock", "Planpad never locks a state, so there is no lock to release."),
    missing("login", NO_HOSTS),
    missing("logout", NO_HOSTS),
    missing("modules", "`get` lists the modules that the configuration calls."),
    missing("providers lock", NO_DOWNLOADS),
    missing("providers mirror", NO_DOWNLOADS),
    missing("state push", "Replace the state file itself, or name another one with `-state`."),
    missing("state replace-provider", "Edit `provider` in the state file instead."),
];

/// It has a name because the page's live plan takes the same flags.
pub const PLAN: Command = command("plan", "Show what must change", plan::plan).advises().flags(&[
    PLAN_MODES,
    TARGETS,
    VARIABLES,
    PLANNING,
    &[STREAM],
]);
