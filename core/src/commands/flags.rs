//! Splits a command's arguments into flags and the rest, as Go's `flag` package does.

use planpad_language::diagnostic::{Code, Diagnostic};

/// The flags that one command takes, with spaces between their names.
pub struct Grammar {
    /// Written `-name`, `-name=true` or `-name=false`.
    pub switches: &'static str,
    /// Written `-name=value` or `-name value`.
    pub options: &'static str,
}

pub struct Flags {
    given: Vec<(String, String)>,
    /// What follows the flags.
    pub rest: Vec<String>,
}

/// These shape a terminal, locks or prompts, none of which exist here, so every command takes and ignores them.
const IGNORED: Grammar = Grammar {
    switches: "no-color input lock compact-warnings consolidate-warnings consolidate-errors concise",
    options: "lock-timeout parallelism",
};

impl Flags {
    pub fn parse(arguments: &[String], grammar: &Grammar) -> Result<Flags, Diagnostic> {
        let error = |detail: String| Diagnostic::error(None, Code::FailedToParseCommandLineFlags).detail(detail);
        let names =
            |pick: fn(&Grammar) -> &'static str| pick(grammar).split_whitespace().chain(pick(&IGNORED).split(' '));
        let mut given = Vec::new();
        let mut arguments = arguments.iter().peekable();
        while let Some(argument) = arguments.next_if(|argument| argument.starts_with('-') && argument.len() > 1) {
            let flag = argument[1..].strip_prefix('-').unwrap_or(&argument[1..]);
            let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
            let value = if name.is_empty() {
                break;
            } else if names(|own| own.switches).any(|known| known == name) {
                match value.unwrap_or("true").to_lowercase().as_str() {
                    "true" | "t" | "1" => "true",
                    "false" | "f" | "0" => "false",
                    other => return Err(error(format!("`-{name}` is `true` or `false`, not `{other}`."))),
                }
            } else if names(|own| own.options).any(|known| known == name) {
                value
                    .or_else(|| arguments.next().map(String::as_str))
                    .ok_or_else(|| error(format!("`-{name}` needs a value.")))?
            } else {
                let known = names(|own| own.switches).chain(names(|own| own.options)).map(|known| format!("-{known}"));
                return Err(error(format!("This command has no flag `-{name}`.")).suggest(
                    &format!("-{name}"),
                    None,
                    known,
                ));
            };
            given.push((name.to_owned(), value.to_owned()));
        }
        Ok(Flags { given, rest: arguments.cloned().collect() })
    }

    /// Each flag's name and value, in order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.given.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn all<'f>(&'f self, name: &'f str) -> impl Iterator<Item = &'f str> {
        self.iter().filter(move |(own, _)| *own == name).map(|(_, value)| value)
    }

    pub fn last<'f>(&'f self, name: &'f str) -> Option<&'f str> {
        self.all(name).last()
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.last(name) == Some("true")
    }

    pub fn is_off(&self, name: &str) -> bool {
        self.last(name) == Some("false")
    }

    /// What follows the flags, which must be just what `usage` names.
    pub fn operands<const N: usize>(&self, code: Code, usage: &str) -> Result<&[String; N], Diagnostic> {
        let refusal =
            |_| Diagnostic::error(None, code).detail(format!("Write `{usage}`, with any flags before the rest."));
        self.rest.as_slice().try_into().map_err(refusal)
    }

    pub fn expect_no_more(&self) -> Result<(), Diagnostic> {
        match self.rest.first() {
            None => Ok(()),
            Some(extra) => Err(Diagnostic::error(None, Code::TooManyCommandLineArguments)
                .detail(format!("This command takes only flags, and `{extra}` is not one."))),
        }
    }
}
