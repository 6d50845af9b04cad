//! Every bound on input and work, in one place.
//!
//! Invariant: input past a bound gets a diagnostic that names it, which `try` and `can` do not catch.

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
/// Steps of work in parsing one text. They count towards [`WORK`] too.
pub const PARSING: usize = 12_000_000;
/// Steps of work in one run: a step is about one expression evaluated.
pub const WORK: u64 = 20_000_000;

/// What things cost in steps. A step is a little under 100 ns of wasm, and at most 16 bytes that stay allocated.
pub mod cost {
    /// A round of a `for`, besides its expressions.
    pub const ITERATION: usize = 1;
    /// Making a collection, a string or a key.
    pub const ALLOCATION: usize = 5;
    /// A round of a `dynamic` block, besides its content.
    pub const DYNAMIC_BLOCK: usize = 60;
    /// A call, besides its arguments and result.
    pub const CALL: usize = 16;
    /// Wording an error, which `try` may then throw away.
    pub const ERROR: usize = 40;
    /// For each node of a value that changes its type.
    pub const CONVERTING: usize = 2;
    /// For each node of a value that becomes a set.
    pub const SORTING: usize = 10;
    /// For each node of a value that a function hashes, compares with others or writes out.
    pub const VISITING: usize = 6;
    /// Holding a misspelt name against one that exists.
    pub const SUGGESTING: usize = 12;
    /// Asking a provider to refresh, read, plan or change an object, and keeping its answer.
    pub const PROVIDER_CALL: usize = 100;
    /// An argument of a resource instance, on its way through the provider and into the plan.
    pub const ARGUMENT: usize = 16;
    /// Checking a `moved` block in one instance of its module.
    pub const CHECKING_MOVE: usize = 30;
    /// One object to import, or the error for having nowhere to put it.
    pub const IMPORT: usize = 100;
    /// For each dependency that an object has in the state.
    pub const DEPENDENCY: usize = 3;
    /// Writing one of them out.
    pub const SAVING_DEPENDENCY: usize = 16;

    /// Scanning a token, and keeping its text.
    pub const TOKEN: usize = 5;
    /// A leaf or a bracket in an expression's tree, or a value in a JSON file.
    pub const OPERAND: usize = 14;
    /// An argument or a block in a file's tree.
    pub const ITEM: usize = 40;
    /// For each operator and operand that hcl-edit has to put in order.
    pub const GRAMMAR: usize = 24;
    /// Reading a top-level block into a declaration.
    pub const DECODING: usize = 100;
    /// A declaration in one call of its module: its node in the graph, and its validation.
    pub const DECLARATION: usize = 40;
    /// The same for a resource, which also needs a decoder for its schema.
    pub const RESOURCE: usize = 300;

    /// Going over text once. Outside ASCII, that means normalising it and finding where its characters end.
    pub fn of_text(text: &str) -> usize {
        text.len() / if text.is_ascii() { 12 } else { 1 }
    }

    /// Parsing a template or a variables file of this many bytes, and keeping its tree. The densest text sets the rate.
    pub fn of_parsing(bytes: usize) -> usize {
        4 * bytes
    }

    /// Comparing two values of this many nodes, and their types.
    pub fn of_comparing(nodes: u32) -> usize {
        3 * (nodes as usize).saturating_sub(1)
    }

    /// Using again a result that took `steps` to make. That takes no time, but OpenTofu does the work anew, so loops
    /// that would keep it busy for hours are still refused.
    pub fn of_reusing(steps: u64) -> usize {
        1 + (steps / 128) as usize
    }

    /// Looking for an element among this many nodes. Most differ at once.
    pub fn of_searching(nodes: u32) -> usize {
        nodes as usize / 4
    }
}
