//! `why ADDRESS[.ATTRIBUTE]`: plans, and then explains one thing in the plan.

use planpad_language::diagnostic::{Code, Diagnostic};

use super::Run;
use super::flags::Flags;
use super::plan::make_plan;
use crate::explain;

/// Prints each chain as a numbered list, and also gives its links as data.
pub fn why(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    let [address] = &flags.rest[..] else {
        return Err(Diagnostic::error(None, Code::NoAddress).detail(
            "Name what to explain, as in `why random_pet.name`, `why random_pet.name.id` or `why output.url`.",
        ));
    };
    let planned = make_plan(run, flags, flags.is_on("destroy"))?;
    // Asking changes nothing, even where planning would write a file.
    run.wrote.clear();
    let Some(planner) = &planned.planner else { return Ok(()) };
    let answer = explain::explain(planner, address)?;
    let (mut paragraphs, mut causes) = (Vec::new(), Vec::new());
    for chain in answer.chains {
        let links = chain.show(&run.cx.sources).links;
        let lines = links.iter().enumerate().map(|(at, link)| format!("{}. {link}\n", at + 1));
        paragraphs.push(lines.collect::<String>());
        causes.extend(links);
    }
    paragraphs.extend((!answer.remarks.is_empty()).then(|| answer.remarks.join("\n") + "\n"));
    (run.text, run.causes) = (paragraphs.join("\n"), Some(causes));
    // An error in the plan is often the very thing that is asked about, so it does not fail the question.
    run.verdict = Some(true);
    Ok(())
}
