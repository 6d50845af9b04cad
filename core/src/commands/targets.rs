//! The addresses that planning flags give, directly or in a file.

use planpad_language::address::Address;
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::source::{Span, clean_path};
use planpad_language::value::quote;

use super::Run;
use super::flags::Flags;

/// Those of every `-FLAG`. An error calls each a `noun`.
pub fn addresses(run: &Run, flags: &Flags, flag: &str, noun: &str) -> Result<Vec<Address>, Diagnostic> {
    flags.all(flag).map(|text| parse(run, text, noun, None)).collect()
}

/// Those of every `-FLAG` and `-FLAG-file`, where the flag is `target` or `exclude`.
pub fn with_files(run: &Run, flags: &Flags, flag: &str) -> Result<Vec<Address>, Diagnostic> {
    let mut found = addresses(run, flags, flag, flag)?;
    for (_, path) in flags.iter().filter(|(name, _)| name.strip_suffix("-file") == Some(flag)) {
        let path = clean_path(path);
        let source = run.cx.sources.find(&path).ok_or_else(|| {
            Diagnostic::error(None, Code::NoFileOrDirectory.with(&[&path]))
                .detail(format!("`-{flag}-file` names a file of addresses, and the workspace has no such file."))
        })?;
        let mut start = 0;
        for line in source.bytes.split_inclusive(|byte| *byte == b'\n') {
            let span = Span::new(source.id, start, start + line.trim_ascii_end().len());
            start += line.len();
            run.cx.charge(line.len(), span)?;
            let text = String::from_utf8_lossy(line.trim_ascii());
            if text.is_empty() {
                return Err(Diagnostic::error(span, Code::VariableNameRequired)
                    .detail("OpenTofu takes each line for an address, even an empty one.")
                    .hint("Remove the line, or start it with `#`."));
            }
            if !text.starts_with('#') {
                found.push(parse(run, &text, flag, Some(span))?);
            }
        }
    }
    Ok(found)
}

/// The action that `-invoke` names, if it is given.
pub fn invoked(run: &Run, flags: &Flags) -> Result<Option<Address>, Diagnostic> {
    let parse = |text: &str| {
        Address::parse_action(&run.cx.sources.add("<address>", text.as_bytes().into())).map_err(|problem| {
            Diagnostic::error(None, Code::InvalidTargetFlag.with(&[&"target", &quote(text)]))
                .detail(problem.detail.clone())
        })
    };
    let mut actions = flags.all("invoke").map(parse).collect::<Result<Vec<_>, _>>()?;
    if actions.len() > 1 {
        return Err(Diagnostic::error(None, Code::InvalidArguments).detail("`-invoke` can be given only once."));
    }
    Ok(actions.pop())
}

fn parse(run: &Run, text: &str, noun: &str, span: Option<Span>) -> Result<Address, Diagnostic> {
    run.address(text).map_err(|problem| {
        Diagnostic::error(span, Code::InvalidTargetFlag.with(&[&noun, &quote(text)])).detail(problem.detail.clone())
    })
}
