//! Every bound on input and work, in one place.
//!
//! Invariant: input past a bound gets a diagnostic that names it, which `try` and `can` do not catch.

pub mod allowance;
pub mod cost;

/// Bytes in one configuration, variables or template file.
pub const FILE_BYTES: usize = 4 << 20;
/// Bytes in all files together. `wasm/js/scenario/scenario.ts` repeats this and [`FILES`].
pub const WORKSPACE_BYTES: usize = 128 << 20;
/// Files in a workspace: one for each of [`INSTANCES`], and room for the configuration.
pub const FILES: usize = 30_000;
/// Bytes of module addresses in a state, counted for each instance.
pub const MODULE_ADDRESS_BYTES: usize = 16 << 20;
/// Bytes of a plan or a state as text, and of a formatted file.
pub const TEXT_BYTES: usize = 32 << 20;
/// Bytes in a string that a plan prints as the JSON that it holds. A longer one is printed as a string.
pub const JSON_STRING_BYTES: usize = 1 << 20;
/// Bytes of configuration that one run upgrades from Terraform 0.11.
pub const UPGRADE_BYTES: usize = 2 << 20;
/// Different arguments and kinds of block in a body whose provider has no mock.
pub const GUESSED_NAMES: usize = 1_000;
/// Errors and warnings in one result, and again advice.
pub const DIAGNOSTICS: usize = 50;
/// Bytes in a name or a label, and in an instance key of a `moved` block or a flag.
pub const NAME_BYTES: usize = 1_000;
/// Levels of brackets, blocks, templates, unary operators and conditional arms in one file.
pub const SYNTAX_DEPTH: usize = 160;
/// Bytes in a file that hcl-edit is given. Our own parser reads a longer one.
pub const PLAIN_DATA_BYTES: usize = 256 << 10;
/// Levels of blocks and lists in such a file.
pub const PLAIN_DATA_DEPTH: usize = 4;
/// Binary operators in one chain.
pub const OPERATOR_CHAIN: usize = 1_000;
/// Levels of evaluation in progress at once, counted across nested templates.
pub const EVALUATION_DEPTH: usize = 512;
/// Templates that call `templatefile`, one inside the other. OpenTofu allows 1,024.
pub const TEMPLATE_DEPTH: usize = 64;
/// Levels of collections in one value.
pub const VALUE_DEPTH: usize = 256;
/// Nodes in one value, counting a shared part each time it occurs.
pub const VALUE_NODES: usize = 2_000_000;
/// Bytes in one string.
pub const STRING_BYTES: usize = 16 << 20;
/// Digits when a number becomes text or an integer.
pub const NUMBER_DIGITS: usize = 10_000;
/// Resource and module instances in one plan.
pub const INSTANCES: usize = 20_000;
/// Levels of module calls.
pub const MODULE_DEPTH: usize = 64;
/// Module calls loaded.
pub const MODULE_CALLS: usize = 2_000;
/// Times that override files change one block.
pub const OVERRIDES: usize = 100;
/// Values in a state file or another JSON file of data. An object takes the room of eight.
pub const JSON_VALUES: usize = 7_000_000;
/// Fuel for parsing one text. It counts towards [`WORK`] too.
pub const PARSING: usize = 12_000_000;
/// Fuel for one run. Fuel is the unit of work, about one expression evaluated. Messages and the manual say "steps".
pub const WORK: u64 = 20_000_000;
