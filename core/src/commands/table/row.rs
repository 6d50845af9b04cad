//! What a row of the table can say about a command or a flag.

use planpad_language::diagnostic::Diagnostic;
use planpad_language::dialect::Switch;

use crate::commands::Run;
use crate::commands::flags::Flags;

/// An `Err` ends the command, and joins its diagnostics.
type Body = fn(&mut Run, &Flags) -> Result<(), Diagnostic>;

/// One row of the table of commands.
#[derive(Clone, Copy)]
pub struct Command {
    /// One word, or two.
    pub name: &'static str,
    /// For a missing command, whole sentences on why, or on what to do instead.
    pub purpose: &'static str,
    pub handler: Handler,
    pub operands: Operands,
    flag_groups: &'static [&'static [Flag]],
    /// Advice about the configuration is worth printing beside its answer.
    pub gives_advice: bool,
    /// Its purpose is to rewrite the user's files, so the command line lets it past the pretend layer.
    pub edits_files: bool,
}

/// What runs a command.
#[derive(Clone, Copy)]
pub enum Handler {
    Engine(Body),
    /// It needs a disk or a terminal. `wasm/js/cli/main.ts` runs it.
    CommandLine,
    /// OpenTofu has it, and Planpad does not.
    Missing,
}

/// What follows the flags, with the way that a usage line writes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operands {
    Words(&'static str),
    /// The command line reads these from disk.
    Paths(&'static str),
    /// One word, which can also come before the flags.
    Subject(&'static str),
    /// One word, which can start with a dash as `-1` does.
    Expression,
}

/// One flag that a command accepts.
#[derive(Clone, Copy)]
pub struct Flag {
    pub name: &'static str,
    /// What stands for its value in a usage line. `None` for a switch.
    pub value: Option<&'static str>,
    /// For a missing flag, whole sentences on why, or on what to do instead.
    pub purpose: &'static str,
    pub support: Support,
    pub is_path: bool,
    /// Its path is of a file that the command writes.
    pub is_output: bool,
    pub is_on_by_default: bool,
    /// It turns the output into OpenTofu's stream of JSON messages.
    pub starts_stream: bool,
    /// What a dialect must have to accept it.
    pub needs: Option<Switch>,
}

/// Which parts of Planpad act on a flag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Support {
    Everywhere,
    /// It concerns locks, prompts, downloads or the like, none of which exist here.
    Ignored,
    /// The engine refuses it.
    CommandLineOnly,
    /// Only the command line acts on it, but the engine still runs the command.
    CommandLineFirst,
    /// OpenTofu has it, and Planpad does not.
    Missing,
}

/// A command that the engine runs.
pub const fn command(name: &'static str, purpose: &'static str, body: Body) -> Command {
    Command { handler: Handler::Engine(body), ..missing(name, purpose) }
}

/// A command that only the command line has.
pub const fn command_line_only(name: &'static str, purpose: &'static str) -> Command {
    Command { handler: Handler::CommandLine, ..missing(name, purpose) }
}

/// A command of OpenTofu's that Planpad lacks.
pub const fn missing(name: &'static str, reason: &'static str) -> Command {
    Command {
        name,
        purpose: reason,
        handler: Handler::Missing,
        operands: Operands::Words(""),
        flag_groups: &[],
        gives_advice: false,
        edits_files: false,
    }
}

/// Written `-name`, `-name=true` or `-name=false`.
pub const fn switch(name: &'static str, purpose: &'static str) -> Flag {
    let support = Support::Everywhere;
    Flag {
        name,
        value: None,
        purpose,
        support,
        is_path: false,
        is_output: false,
        is_on_by_default: false,
        starts_stream: false,
        needs: None,
    }
}

/// Written `-name=value` or `-name value`.
pub const fn option(name: &'static str, value: &'static str, purpose: &'static str) -> Flag {
    Flag { value: Some(value), ..switch(name, purpose) }
}

/// An option whose value is a path.
pub const fn path(name: &'static str, value: &'static str, purpose: &'static str) -> Flag {
    Flag { is_path: true, ..option(name, value, purpose) }
}

/// An option whose value is a file to write.
pub const fn output(name: &'static str, purpose: &'static str) -> Flag {
    Flag { is_output: true, ..path(name, "FILE", purpose) }
}

impl Command {
    /// Its flags, without those that every command takes.
    pub fn own_flags(&self) -> impl Iterator<Item = &'static Flag> + Clone + use<> {
        self.flag_groups.iter().copied().flatten()
    }

    /// What follows the flags in a usage line.
    pub fn operand_usage(&self) -> &'static str {
        match self.operands {
            Operands::Words(usage) | Operands::Paths(usage) | Operands::Subject(usage) => usage,
            Operands::Expression => "EXPRESSION",
        }
    }

    /// Sets its flags, in groups so that commands can share them.
    pub(in crate::commands) const fn flags(self, flag_groups: &'static [&'static [Flag]]) -> Command {
        Command { flag_groups, ..self }
    }

    /// Sets what follows the flags.
    pub(in crate::commands) const fn operands(self, operands: Operands) -> Command {
        Command { operands, ..self }
    }

    /// Has advice printed beside its answer.
    pub(in crate::commands) const fn advises(self) -> Command {
        Command { gives_advice: true, ..self }
    }

    /// Marks it as meant to rewrite the user's files.
    pub(in crate::commands) const fn edits(self) -> Command {
        Command { edits_files: true, ..self }
    }
}

impl Flag {
    /// As help shows it: `-out=FILE`, `-destroy` or `-refresh=false`.
    pub fn usage(&self) -> String {
        match self.value {
            Some(value) => format!("-{}={value}", self.name),
            None if self.is_on_by_default => format!("-{}=false", self.name),
            None => format!("-{}", self.name),
        }
    }

    /// Has help show it as `-name=false`.
    pub(in crate::commands) const fn on_by_default(self) -> Flag {
        Flag { is_on_by_default: true, ..self }
    }

    /// Refused by the dialect that lacks `switch`.
    pub(in crate::commands) const fn only_with(self, switch: Switch) -> Flag {
        Flag { needs: Some(switch), ..self }
    }

    /// Accepted, with no effect.
    pub(in crate::commands) const fn ignored(self) -> Flag {
        Flag { support: Support::Ignored, ..self }
    }

    /// Refused everywhere but on the command line.
    pub(in crate::commands) const fn command_line_only(self) -> Flag {
        Flag { support: Support::CommandLineOnly, ..self }
    }

    /// Acted on by the command line, and accepted elsewhere.
    pub(in crate::commands) const fn command_line_first(self) -> Flag {
        Flag { support: Support::CommandLineFirst, ..self }
    }

    /// Refused with its `purpose` as the reason.
    pub(in crate::commands) const fn missing(self) -> Flag {
        Flag { support: Support::Missing, ..self }
    }
}
