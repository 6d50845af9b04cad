//! A plan that is valid, but that the cloud is bound to refuse.

use planpad_language::diagnostic::{Code, Diagnostic, Severity};
use planpad_planner::apply::foresee;
use planpad_planner::plan::Planner;

/// Each error that the apply will meet, as advice.
pub fn find(planner: &Planner) -> impl Iterator<Item = Diagnostic> {
    foresee(planner).into_iter().map(|(address, mut advice)| {
        let headline = Code::ApplyWillFail.with(&[&advice.summary]);
        advice.retitle(headline);
        (advice.severity, advice.address) = (Severity::Advice, Some(address.to_string()));
        // The error of a delete has no place, but advice is read beside the text.
        advice.span = advice.span.or(advice.labels.first().map(|label| label.span));
        advice
    })
}
