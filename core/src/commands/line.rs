//! Reads a command line against the table: which command it names, and whether it asks for help.

use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::value::quote;

use super::flags::Flags;
use super::table::{ALIASES, COMMANDS, Command, GLOBAL, Handler, Support};

/// A command line, as far as it was understood.
pub struct Line {
    /// `None` for an empty line or an unknown command.
    pub command: Option<&'static Command>,
    pub flags: Flags,
    pub wants_help: bool,
    /// The first thing wrong with it.
    pub problem: Option<Diagnostic>,
}

impl Line {
    /// `arguments` start with the command's name.
    pub fn read(arguments: &[String]) -> Line {
        let mut before_terminator = arguments.iter().take_while(|argument| *argument != "--");
        let wants_help =
            arguments.is_empty() || before_terminator.any(|argument| matches!(&**argument, "-help" | "--help" | "-h"));
        let Some(command) = find(arguments) else {
            let problem = (!wants_help).then(|| unknown(arguments));
            return Line { command: None, flags: Flags::default(), wants_help, problem };
        };
        let (flags, problem) = Flags::read(command, &arguments[command.name.split(' ').count()..]);
        let problem = match command.handler {
            Handler::Missing => Some(not_supported(command.name, command.purpose)),
            _ => problem.filter(|_| !wants_help),
        };
        Line { command: Some(command), flags, wants_help, problem }
    }
}

/// The command that `words` start with. `providers schema` wins over `providers`.
pub fn find(words: &[String]) -> Option<&'static Command> {
    let first = meaning(words.first()?);
    let is_named = |command: &&Command| {
        command.name.split(' ').enumerate().all(|(at, name)| words.get(at).is_some_and(|word| meaning(word) == name))
    };
    COMMANDS
        .iter()
        .filter(|command| command.name.starts_with(first))
        .filter(is_named)
        .max_by_key(|command| command.name.len())
}

/// The error for words that name no command.
pub fn unknown(words: &[String]) -> Diagnostic {
    let first = words.first().map_or("", |word| meaning(word));
    let flag_name = first.trim_start_matches('-').split('=').next();
    if let Some(flag) = GLOBAL.iter().find(|flag| first.starts_with('-') && Some(flag.name) == flag_name) {
        return only_on_command_line(&format!("-{}", flag.name));
    }
    let names =
        || COMMANDS.iter().filter(|command| !matches!(command.handler, Handler::Missing)).map(|command| command.name);
    let group: Vec<_> = names().filter(|name| name.split(' ').next() == Some(first)).collect();
    let given = words[..words.len().min(if group.is_empty() { 1 } else { 2 })].join(" ");
    let error = Diagnostic::error(None, Code::UnknownCommand.with(&[&quote(&given)]));
    let error = match group.is_empty() {
        true => error.detail("`help` lists the commands that Planpad has."),
        false => error.detail(format!("Planpad has `{}`.", group.join("`, `"))),
    };
    error.suggest(&given, None, names())
}

/// The error for the first of `flags` that the engine cannot act on.
pub fn refuse_command_line_flags(flags: &Flags) -> Result<(), Diagnostic> {
    let refused = flags.given().find(|(flag, value)| flag.support == Support::CommandLineOnly && *value != "false");
    refused.map_or(Ok(()), |(flag, _)| Err(only_on_command_line(&format!("-{}", flag.name))))
}

/// `what` is a command or a flag.
pub fn only_on_command_line(what: &str) -> Diagnostic {
    Diagnostic::error(None, Code::OnlyOnCommandLine)
        .detail(format!("`{what}` needs a disk or a terminal, so only the `planpad` program has it."))
}

/// `what` is a command or a flag that OpenTofu has.
pub fn not_supported(what: &str, reason: &str) -> Diagnostic {
    Diagnostic::error(None, Code::NotSupportedByPlanpad).detail(format!("Planpad does not have `{what}`. {reason}"))
}

fn meaning(word: &str) -> &str {
    ALIASES.iter().find(|(alias, _)| *alias == word).map_or(word, |(_, meant)| meant)
}
