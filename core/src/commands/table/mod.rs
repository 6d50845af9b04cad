//! What [`COMMANDS`] is made of: the form of a row, and the flags that several commands share.

pub(super) mod flags;
pub(super) mod row;

pub use super::{COMMANDS, PLAN};
pub use flags::{EVERY_COMMAND, GLOBAL, VARIABLES};
pub use row::{Command, Flag, Handler, Operands, Support};

/// Other spellings of a word in a command's name.
pub const ALIASES: &[(&str, &str)] = &[
    ("-version", "version"),
    ("--version", "version"),
    ("-v", "version"),
    ("env", "workspace"),
    ("ls", "list"),
    ("move", "mv"),
    ("remove", "rm"),
];
