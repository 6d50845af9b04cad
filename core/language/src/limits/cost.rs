//! What work costs, in fuel. One unit is a little under 100 ns of wasm, and at most 16 bytes that stay allocated.
//!
//! A constant is the fuel for one thing, unless its name ends in `_PER_FUEL`: that says how many one unit pays for.
//!
//! Invariant: a cost is the same natively and in wasm, where `usize` has 32 bits. So a product of two sizes that the
//! input chooses must saturate. A wrapped one would look cheap, and a saturated one is far past [`super::WORK`].

// Expressions

/// Evaluating an expression or an operator, checking a name, or looking up a result that instances share.
pub const EXPRESSION: usize = 1;
/// Copying one element into a collection.
pub const ELEMENT: usize = 1;
/// Making a collection, a string or a key.
pub const ALLOCATION: usize = 5;
/// A round of a `for`, besides its expressions.
pub const ITERATION: usize = 1;
/// The same where it builds an object, which keeps a key, an entry and a group for each round.
pub const KEYED_ITERATION: usize = ITERATION + 3 * ALLOCATION;
/// A round of a `dynamic` block, besides its content.
pub const DYNAMIC_BLOCK: usize = 60;
/// Each argument that `...` stands for.
pub const SPREAD_ARGUMENT: usize = 3;
/// Fields of a schema, most of which a block leaves out.
pub const FIELDS_PER_FUEL: usize = 2;
/// Bytes of a loop's condition, to see whether it can be answered by hash.
pub const FILTER_BYTES_PER_FUEL: usize = 4;

// Values

/// For each node of a value that changes its type.
pub const CONVERTING: usize = 2;
/// For each node of a value that becomes a set.
pub const SORTING: usize = 10;
/// For each node of a value that a function hashes, compares with others or writes out.
pub const VISITING: usize = 6;
/// Nodes of two values whose types turn out to need no unifying.
pub const SAME_TYPE_NODES_PER_FUEL: usize = 16;
/// Nodes of the types on both sides of a conversion.
pub const TYPE_NODES_PER_FUEL: usize = 4;
/// Making and later printing a number that is not a small integer.
pub const BIG_NUMBER: usize = 300;
/// For each digit of such a number.
pub const DIGIT: usize = 2;
/// Bytes that are copied, hashed or compared without being decoded.
pub const BYTES_PER_FUEL: usize = 32;

// Diagnostics

/// Wording an error, which `try` may then throw away.
pub const ERROR: usize = 40;
/// Bytes in the detail of such an error.
pub const ERROR_BYTES_PER_FUEL: usize = 8;
/// A failed condition with the labels on its operands, besides one unit for each byte of its message.
pub const FAILED_CONDITION: usize = 4 * ERROR;
/// Holding a misspelt name against one that exists.
pub const SUGGESTING: usize = 12;

// Functions. A rate that only one function has stands beside that function.

/// A call, besides its arguments and result.
pub const CALL: usize = 16;
/// Setting up the scope of a template, and describing its failure.
pub const TEMPLATE: usize = 60;
/// Bytes of a template, in the search for names that its variables lack.
pub const TEMPLATE_BYTES_PER_FUEL: usize = 16;
/// Bytes of a string that is kept as a source file, so that an error can point into it.
pub const SOURCE_BYTES_PER_FUEL: usize = 8;

// Planning and applying

/// Asking a provider to refresh, read, plan or change an object, and keeping its answer.
pub const PROVIDER_CALL: usize = 100;
/// An argument of a resource instance, on its way through the provider and into the plan.
pub const ARGUMENT: usize = 16;
/// The place for one declaration's value in one instance of its module.
pub const SLOT: usize = 4;
/// Holding one `moved` block against another.
pub const COMPARING_MOVES: usize = 8;
/// Holding a `moved` block against an object, and moving that.
pub const MOVING: usize = 64;
/// Checking a `moved` block in one instance of its module.
pub const CHECKING_MOVE: usize = 30;
/// One object to import, or the error for having nowhere to put it.
pub const IMPORT: usize = 100;
/// For each dependency that an object has in the state.
pub const DEPENDENCY: usize = 3;
/// Writing one of them out.
pub const SAVING_DEPENDENCY: usize = 16;

// Loading

/// Scanning a token, and keeping its text.
pub const TOKEN: usize = 5;
/// A node of an expression's tree, or a value in a JSON file.
pub const OPERAND: usize = 14;
/// An argument or a block in a file's tree.
pub const ITEM: usize = 40;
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

/// Using again a result that took `fuel` to make. That takes no time, but OpenTofu does the work anew, so loops
/// that would keep it busy for hours are still refused.
pub fn of_reusing(fuel: u64) -> usize {
    1 + (fuel / 128) as usize
}

/// Looking for an element among this many nodes. Most differ at once.
pub fn of_searching(nodes: u32) -> usize {
    nodes as usize / 4
}
