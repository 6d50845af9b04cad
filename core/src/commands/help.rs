//! `help` and `-help`: the table of commands as plain text.

use planpad_language::diagnostic::Diagnostic;
use planpad_language::dialect::Dialect;

use super::flags::Flags;
use super::table::{COMMANDS, Command, EVERY_COMMAND, Flag, GLOBAL, Handler, Support};
use super::{Run, line};

const COMMAND_LINE_ONLY: &str = " (command line only)";
const CLOSING: &str = "
Commands take the real tool's flags, and never prompt. Providers are mocks: no cloud is ever called.
What they apply is kept in .planpad, and your real state and files stay as they are.
";

/// `help [COMMAND]`.
pub fn help(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    let command = line::find(&flags.rest);
    if let Some(command) = command.filter(|command| matches!(command.handler, Handler::Missing)) {
        return Err(line::not_supported(command.name, command.purpose));
    }
    print(run, command, flags.rest.first());
    Ok(())
}

/// Describes `command`. Without one, lists the commands that start with `first_word`, or else all.
pub fn print(run: &mut Run, command: Option<&Command>, first_word: Option<&String>) {
    let reader = if run.request.disk.is_some() { Reader::CommandLine } else { Reader::Other };
    run.text = match command {
        Some(command) => reader.description(command, run.cx.dialect),
        None => reader.overview(first_word.map_or("", |word| word)),
    };
}

/// Whoever is not on the command line is told what only that has.
#[derive(Clone, Copy, PartialEq)]
enum Reader {
    CommandLine,
    Other,
}

impl Reader {
    fn overview(self, first_word: &str) -> String {
        let mut commands: Vec<_> =
            COMMANDS.iter().filter(|command| !matches!(command.handler, Handler::Missing)).collect();
        let is_in_group = |command: &&Command| command.name.split(' ').next() == Some(first_word);
        if commands.iter().any(is_in_group) {
            commands.retain(is_in_group);
        }
        let rows = commands.iter().map(|command| {
            (command.name.to_owned(), self.noted(command.purpose, matches!(command.handler, Handler::CommandLine)))
        });
        let mut text = format!("{}COMMAND [FLAGS] [ARGUMENTS]\n\n{}", self.usage_start(), columns(rows));
        text += "\nFor the flags of one command, add -help to it.\n";
        if self == Reader::CommandLine {
            text += &format!("\nGlobal flags, before the command:\n{}{CLOSING}", self.flag_columns(GLOBAL.iter()));
        }
        text
    }

    fn description(self, command: &Command, dialect: Dialect) -> String {
        let usage = format!("{}{} [FLAGS] {}", self.usage_start(), command.name, command.operand_usage());
        let purpose = self.noted(command.purpose, matches!(command.handler, Handler::CommandLine));
        let flags =
            command.own_flags().chain(EVERY_COMMAND).filter(|flag| flag.needs.is_none_or(|switch| dialect.has(switch)));
        let working = flags.clone().filter(|flag| !matches!(flag.support, Support::Ignored | Support::Missing));
        let mut text = format!("{}\n\n{purpose}.\n\nFlags:\n{}", usage.trim_end(), self.flag_columns(working));
        for (support, title) in [(Support::Ignored, "Accepted, with no effect"), (Support::Missing, "Not in Planpad")] {
            let names: Vec<_> =
                flags.clone().filter(|flag| flag.support == support).map(|flag| format!("-{}", flag.name)).collect();
            if !names.is_empty() {
                text += &format!("\n{title}:\n");
                text.extend(names.chunks(4).map(|row| format!("  {}\n", row.join(" "))));
            }
        }
        text
    }

    fn flag_columns<'f>(self, flags: impl Iterator<Item = &'f Flag>) -> String {
        columns(flags.map(|flag| (flag.usage(), self.noted(flag.purpose, flag.support != Support::Everywhere))))
    }

    fn usage_start(self) -> &'static str {
        if self == Reader::CommandLine { "Usage: planpad [GLOBAL FLAGS] " } else { "Usage: " }
    }

    fn noted(self, purpose: &str, needs_command_line: bool) -> String {
        let note = if needs_command_line && self == Reader::Other { COMMAND_LINE_ONLY } else { "" };
        format!("{purpose}{note}")
    }
}

fn columns(rows: impl Iterator<Item = (String, String)>) -> String {
    let rows: Vec<_> = rows.collect();
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or_default();
    rows.iter().map(|(name, purpose)| format!("  {name:width$}  {purpose}\n")).collect()
}
