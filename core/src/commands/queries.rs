//! What the command line asks the engine besides running a command, so that it parses no flags and no HCL itself.

use planpad_language::source::{Files, Sources};
use serde::Serialize;

use super::diagnostic_json::Quotable;
pub use super::diagnostic_json::Snippet;
pub use super::leads::Leads;
use super::line::Line;
pub use super::reach::{Reach, reach};
pub use super::roots::{Root, find as roots};
use super::stream::Stream;
use super::table::{GLOBAL, Operands};

/// A command line that names a command and has no mistake.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CommandLine {
    /// As the table spells it, such as `state mv` for `state move`.
    name: &'static str,
    /// Without those that have no effect.
    flags: Vec<GivenFlag>,
    operands: Vec<String>,
    operands_are_paths: bool,
    /// It prints a stream of JSON messages, which holds its diagnostics.
    is_stream: bool,
    /// Advice about the configuration is worth printing beside its answer.
    gives_advice: bool,
    /// Its purpose is to rewrite the user's files.
    edits_files: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GivenFlag {
    name: &'static str,
    /// `true` or `false` for a switch.
    value: String,
    is_switch: bool,
    is_path: bool,
    /// Its path is of a file that the command writes.
    is_output: bool,
}

/// What can be told of any command line.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LineReading {
    /// The flags before the command, each with what follows its equals sign.
    globals: Vec<(&'static str, String)>,
    /// How many words the command's name has. 0 if it is unknown.
    name_length: usize,
    /// Null if running the line would only print help or a mistake.
    command: Option<CommandLine>,
    /// It has `-no-color`.
    is_plain: bool,
    /// It asks for a stream of JSON messages, which then holds a mistake too.
    is_stream: bool,
}

/// `arguments` are all that follow the program's name.
pub fn read_line(arguments: &[String]) -> LineReading {
    let global = |argument: &String| {
        let bare = argument.strip_prefix("--").or(argument.strip_prefix('-'))?;
        let (name, value) = bare.split_once('=').unwrap_or((bare, ""));
        Some((GLOBAL.iter().find(|flag| flag.name == name)?.name, value.to_owned()))
    };
    let globals: Vec<_> = arguments.iter().map_while(global).collect();
    let Line { command, flags, wants_help, problem } = Line::read(&arguments[globals.len()..]);
    let is_stream = flags.starts_stream() && !wants_help;
    let given = flags.given().map(|(flag, value)| GivenFlag {
        name: flag.name,
        value: value.to_owned(),
        is_switch: flag.value.is_none(),
        is_path: flag.is_path,
        is_output: flag.is_output,
    });
    LineReading {
        globals,
        name_length: command.map_or(0, |command| command.name.split(' ').count()),
        is_plain: flags.is_on("no-color"),
        is_stream,
        command: command.filter(|_| !wants_help && problem.is_none()).map(|command| CommandLine {
            name: command.name,
            flags: given.collect(),
            operands: flags.rest.clone(),
            operands_are_paths: matches!(command.operands, Operands::Paths(_)),
            is_stream,
            gives_advice: command.gives_advice,
            edits_files: command.edits_files,
        }),
    }
}

/// The stream that reports these errors, each a summary and a detail, at the time `now`.
pub fn stream_of_errors(errors: Vec<(String, String)>, now: Option<String>) -> String {
    let mut stream = Stream::default();
    errors.iter().for_each(|(summary, detail)| stream.outside_error(summary, detail));
    stream.finish(&Sources::new(&Files::new()), &[], &now.unwrap_or_else(|| super::Request::default().now))
}

/// A snippet for each range of bytes in the file.
pub fn snippets(path: &str, text: &str, ranges: &[(usize, usize)]) -> Vec<Option<Snippet>> {
    let file = Quotable::new(path, text);
    ranges.iter().map(|(start, end)| file.snippet(*start, *end)).collect()
}

/// `files` are paths with their texts.
pub fn leads(files: &[(String, String)]) -> Leads {
    let mut leads = Leads::default();
    files.iter().for_each(|(path, text)| leads.add_file(path, text));
    leads
}
