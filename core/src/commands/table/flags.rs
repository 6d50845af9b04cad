//! The flags that several commands share.

use planpad_language::dialect::Switch;

use super::row::{Flag, option, output, path, switch};

/// The command line takes these before the command, and only with an equals sign.
pub const GLOBAL: &[Flag] = &[
    path("chdir", "FOLDER", "Use the root module in this folder"),
    option("dialect", "NAME", "Answer as opentofu, which is the default, or as terraform").command_line_only(),
    option("seed", "NUMBER", "Give other ids and random values").command_line_only(),
    option("now", "TIME", "Set the clock, which is otherwise 2026-01-01T00:00:00Z").command_line_only(),
];

pub const EVERY_COMMAND: &[Flag] = &[
    switch("no-color", "Print without colour").command_line_first(),
    switch("input", "").ignored(),
    switch("lock", "").ignored(),
    option("lock-timeout", "DURATION", "").ignored(),
    option("parallelism", "N", "").ignored(),
    switch("compact-warnings", "").ignored(),
    switch("consolidate-warnings", "").only_with(Switch::TofuFlags).ignored(),
    switch("consolidate-errors", "").only_with(Switch::TofuFlags).ignored(),
    switch("concise", "").only_with(Switch::TofuFlags).ignored(),
];

pub const VARIABLES: &[Flag] = &[
    option("var", "NAME=VALUE", "Set a variable. Can be repeated"),
    path("var-file", "FILE", "Set variables from a file. Can be repeated"),
];

pub const PLAN_MODES: &[Flag] = &[
    switch("destroy", "Plan to destroy everything"),
    switch("refresh-only", "Plan only to record what changed outside"),
    switch("refresh", "Do not check what exists first").on_by_default(),
    option("replace", "ADDRESS", "Replace this instance. Can be repeated"),
    option("invoke", "ADDRESS", "Run only this action").only_with(Switch::Actions),
];

pub const TARGETS: &[Flag] = &[
    option("target", "ADDRESS", "Include only this, and what it depends on. Can be repeated"),
    path("target-file", "FILE", "Target each address in this file, one on each line").only_with(Switch::TofuFlags),
    option("exclude", "ADDRESS", "Skip this, and what depends on it. Can be repeated").only_with(Switch::TofuFlags),
    path("exclude-file", "FILE", "Exclude each address in this file, one on each line").only_with(Switch::TofuFlags),
];

/// For the commands that plan, and do not apply.
pub const PLANNING: &[Flag] = &[
    STATE,
    SHOW_SENSITIVE,
    DEPRECATION,
    output("generate-config-out", "Write resource blocks for imports to this new file"),
    output("out", "Save the plan, for show and apply").command_line_first(),
    switch("detailed-exitcode", "Exit with 2 if there are changes").command_line_first(),
    switch("auto-approve", "").ignored(),
    STATE_OUT.ignored(),
    BACKUP.ignored(),
];

pub const APPLY_IGNORED: &[Flag] = &[switch("auto-approve", "").ignored(), switch("detailed-exitcode", "").ignored()];

pub const STATE_WRITING: &[Flag] = &[STATE, STATE_OUT, BACKUP];

pub const INIT: &[Flag] = &[
    switch("upgrade", "Download the newest allowed versions, whatever is pinned"),
    switch("get", "Download nothing").on_by_default(),
    switch("backend", "Leave the backend's settings as they are").on_by_default(),
    option("backend-config", "SETTING", "Complete the backend block with NAME=VALUE, or from a file. Can be repeated"),
    switch("reconfigure", "Use the state that the new settings name, and put the present one aside"),
    switch("migrate-state", "Take the present state along to the new settings"),
    switch("force-copy", "As -migrate-state, and overwrite a state that is there"),
];

pub const INIT_UNUSED: &[Flag] = &[
    switch("cloud", "").ignored(),
    option("lockfile", "MODE", "").ignored(),
    option("plugin-dir", "FOLDER", "").ignored(),
    REMOTE_VERSION,
    TEST_DIRECTORY.ignored(),
    option("from-module", "SOURCE", "Copy the module's files into the folder instead.").missing(),
];

pub const STATE: Flag = path("state", "FILE", "Use this state file");
const STATE_OUT: Flag = output("state-out", "Write the new state to this file instead");
pub const BACKUP: Flag = output("backup", "Copy the state here before changing it");
pub const SHOW_SENSITIVE: Flag = switch("show-sensitive", "Show sensitive values").only_with(Switch::TofuFlags);
pub const JSON: Flag = switch("json", "Print JSON");
pub const REQUIRED_JSON: Flag = switch("json", "Print JSON. Required");
pub const SITE_ROOT: Flag =
    option("site-root", "FOLDER", "Where an address that starts with `/` leads. The default is here");
pub const STREAM: Flag = Flag { starts_stream: true, ..switch("json", "Print one JSON message on each line") };
pub const DEPRECATION: Flag = option(
    "deprecation",
    "module:WHICH",
    "Warn of deprecated variables and outputs in all, local or none of the modules",
)
.only_with(Switch::TofuFlags);
pub const TEST_DIRECTORY: Flag = path("test-directory", "FOLDER", "Look for test files here instead of in tests");
pub const DRY_RUN: Flag = switch("dry-run", "Only print what would change");
pub const ALLOW_MISSING: Flag = switch("allow-missing", "Succeed even if the instance is not in the state");
pub const REMOTE_VERSION: Flag = switch("ignore-remote-version", "").ignored();
