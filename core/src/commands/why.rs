//! `why ADDRESS[.ATTRIBUTE]`: plans, and then explains one thing in the plan.

use planpad_language::diagnostic::{Code, Diagnostic};

use super::Run;
use super::plan::plan_without_advice;
use crate::explain;

pub fn why(run: &mut Run, arguments: &[String]) -> Result<(), Diagnostic> {
    run.causes = Some(Vec::new());
    // The address may stand before the flags or after them.
    let (address, flags) = match arguments {
        [address, flags @ ..] if !address.starts_with('-') => (address, flags),
        [flags @ .., address] if !address.starts_with('-') => (address, flags),
        _ => {
            return Err(Diagnostic::error(None, Code::NoAddress).detail(
                "Name what to explain, as in `why random_pet.name`, `why random_pet.name.id` or `why output.url`.",
            ));
        }
    };
    let planned = plan_without_advice(run, flags)?;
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
