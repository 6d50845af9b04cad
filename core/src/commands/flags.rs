//! Splits a command's arguments into flags and the rest, as Go's `flag` package does.

use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::eval::Context;

use super::line::not_supported;
use super::table::{Command, EVERY_COMMAND, Flag, Operands, Support};

/// The arguments that follow a command's name.
#[derive(Default)]
pub struct Flags {
    /// Without those that have no effect in either dialect. A switch's value is `true` or `false`.
    given: Vec<(&'static Flag, String)>,
    /// What follows the flags.
    pub rest: Vec<String>,
}

impl Flags {
    /// Fails at the first mistake.
    pub fn parse(command: &Command, arguments: &[String]) -> Result<Flags, Diagnostic> {
        let (flags, problem) = Flags::read(command, arguments);
        problem.map_or(Ok(flags), Err)
    }

    /// Goes on past a mistake, since a later flag such as `-json` decides how the first one is reported.
    pub fn read(command: &Command, arguments: &[String]) -> (Flags, Option<Diagnostic>) {
        let (mut flags, mut problem) = (Flags::default(), None);
        let mut arguments = arguments.iter().peekable();
        if let Operands::Subject(_) = command.operands {
            flags.rest.extend(arguments.next_if(|argument| !argument.starts_with('-')).cloned());
        }
        let known = command.own_flags().chain(EVERY_COMMAND);
        while let Some(argument) = arguments.next_if(|argument| argument.starts_with('-') && argument.len() > 1) {
            if argument == "--" {
                break;
            }
            let bare = argument[1..].strip_prefix('-').unwrap_or(&argument[1..]);
            let (name, written) = bare.split_once('=').map_or((bare, None), |(name, value)| (name, Some(value)));
            let Some(flag) = known.clone().find(|flag| flag.name == name) else {
                if command.operands == Operands::Expression && arguments.peek().is_none() {
                    flags.rest.push(argument.clone());
                } else if problem.is_none() {
                    let names = known.clone().map(|flag| format!("-{}", flag.name));
                    let error = mistake(format!("This command has no flag `-{name}`."));
                    problem = Some(error.suggest(&format!("-{name}"), None, names));
                }
                continue;
            };
            match value_of(flag, written, &mut arguments) {
                Ok(_) if flag.support == Support::Ignored && flag.needs.is_none() => {}
                Ok(value) => flags.given.push((flag, value.to_owned())),
                Err(error) => problem = problem.or(Some(error)),
            }
        }
        flags.rest.extend(arguments.cloned());
        (flags, problem)
    }

    /// Each flag and its value, in order.
    pub fn given(&self) -> impl Iterator<Item = (&'static Flag, &str)> {
        self.given.iter().map(|(flag, value)| (*flag, value.as_str()))
    }

    /// Each flag's name and value, in order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.given.iter().map(|(flag, value)| (flag.name, value.as_str()))
    }

    /// Whether the output is a stream of JSON messages.
    pub fn starts_stream(&self) -> bool {
        self.given().filter(|(flag, _)| flag.starts_stream).last().is_some_and(|(_, value)| value == "true")
    }

    /// For a command that prints nothing but JSON, and must be told to.
    pub fn expect_json(&self, command: &str) -> Result<(), Diagnostic> {
        let error = || Diagnostic::error(None, Code::JsonFlagIsRequired.with(&[&command]));
        self.is_on("json").then_some(()).ok_or_else(|| error().detail("It has no other format."))
    }

    /// Every value of a flag that can be repeated, in order.
    pub fn all<'f>(&'f self, name: &'f str) -> impl Iterator<Item = &'f str> {
        self.iter().filter(move |(given, _)| *given == name).map(|(_, value)| value)
    }

    /// The value of a flag. If it is repeated, the last one wins.
    pub fn last<'f>(&'f self, name: &'f str) -> Option<&'f str> {
        self.all(name).last()
    }

    /// Whether a switch was given as true.
    pub fn is_on(&self, name: &str) -> bool {
        self.last(name) == Some("true")
    }

    /// Whether a switch was given as false. One that is absent is neither on nor off.
    pub fn is_off(&self, name: &str) -> bool {
        self.last(name) == Some("false")
    }

    /// What follows the flags, which must be just what `usage` names.
    pub fn operands<const N: usize>(&self, code: Code, usage: &str) -> Result<&[String; N], Diagnostic> {
        let refusal =
            |_| Diagnostic::error(None, code).detail(format!("Write `{usage}`, with any flags before the rest."));
        self.rest.as_slice().try_into().map_err(refusal)
    }

    /// Refuses a flag that only the other dialect has.
    pub fn expect_in_dialect(&self, cx: &Context) -> Result<(), Diagnostic> {
        match self.given().find(|(flag, _)| flag.needs.is_some_and(|switch| !cx.meets(switch, None))) {
            None => Ok(()),
            Some((flag, _)) => Err(mistake(format!(
                "{} has no flag `-{}`. Only {} has it.",
                cx.dialect,
                flag.name,
                cx.dialect.other()
            ))),
        }
    }

    /// Refuses anything that follows the flags.
    pub fn expect_no_more(&self) -> Result<(), Diagnostic> {
        match self.rest.first() {
            None => Ok(()),
            Some(extra) => Err(Diagnostic::error(None, Code::TooManyCommandLineArguments)
                .detail(format!("This command takes only flags, and `{extra}` is not one."))),
        }
    }
}

/// `written` is what follows the equals sign. Without one, an option takes the next argument.
fn value_of<'a>(
    flag: &Flag,
    written: Option<&'a str>,
    following: &mut impl Iterator<Item = &'a String>,
) -> Result<&'a str, Diagnostic> {
    let name = flag.name;
    if flag.support == Support::Missing {
        return Err(not_supported(&format!("-{name}"), flag.purpose));
    }
    if flag.value.is_some() {
        let value = written.or_else(|| following.next().map(String::as_str));
        return value.ok_or_else(|| mistake(format!("`-{name}` needs a value.")));
    }
    match written.unwrap_or("true").to_lowercase().as_str() {
        "true" | "t" | "1" => Ok("true"),
        "false" | "f" | "0" => Ok("false"),
        other => Err(mistake(format!("`-{name}` is `true` or `false`, not `{other}`."))),
    }
}

fn mistake(detail: String) -> Diagnostic {
    Diagnostic::error(None, Code::FailedToParseCommandLineFlags).detail(detail)
}
