//! Keeps secrets, and files that nothing reads, out of a scenario that is about to be shared.
//!
//! `sites` finds the values that the user wrote. `survey` takes the steps, to see what is read and what is marked.
//! `redact` rewrites each step with the stand-ins of `secrets`, and `rehearsal` takes the steps again as rewritten.
//!
//! Invariant: a value is a secret because the engine marks it, and never because of its name.

mod files;
mod literals;
mod outcome;
mod redact;
mod rehearsal;
mod secrets;
mod sites;
mod stand_in;
mod stored;
mod story;
mod survey;

use std::collections::BTreeSet;
use std::rc::Rc;

use planpad_language::provider::Registry;
use serde::{Deserialize, Serialize};

use self::files::{Used, is_draft};
use self::outcome::Outcome;
use self::redact::Redactor;
use self::rehearsal::{Difference, rehearse};
use self::story::{Engine, Part, Step};
use self::survey::Survey;

/// A scenario that is about to be shared.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct ReviewQuestion {
    steps: Vec<Step>,
    seed: Option<f64>,
    /// The ids of the items that the user has put back.
    keep: BTreeSet<String>,
    /// Whether a configuration file that is not loaded goes in all the same. After an error, it always does.
    keeps_drafts: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ReviewAnswer"))]
pub struct Review {
    items: Vec<Item>,
    edits: Vec<StepEdit>,
    /// Where the edits change a result.
    differences: Vec<Difference>,
    stand_ins: Vec<String>,
}

/// Something that is replaced or left out, unless the user puts it back.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Item {
    /// A path, or an address such as `var.password`.
    id: Rc<str>,
    reason: Reason,
    /// Where its value stands, for a sentence. Code is between backticks. Empty for a file that is left out.
    places: BTreeSet<Rc<str>>,
    /// It was put back, or a value that it holds was put back under another id.
    kept: bool,
}

/// Of two that a variable has had, the earlier one counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
enum Reason {
    Sensitive,
    Ephemeral,
    /// A mistake hides whether it is marked, or whose value it is.
    Unparsed,
    /// It is not marked where it is given, but it is where it is used.
    Flows,
    /// Nothing uses it, and so nothing says whether it is a secret.
    Undeclared,
    /// It is written straight into an argument that is marked.
    Argument,
    /// It is marked in a state or in the cloud.
    Stored,
    Unread,
    /// Only the file's existence is used.
    OnlyNamed,
    /// A state or a cloud in which the marks cannot be found.
    Damaged,
}

/// New parts for the step at a position.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct StepEdit {
    step: usize,
    /// Null leaves the step out.
    parts: Option<Vec<Part>>,
}

/// Finds what should stay out of a scenario. `registry` holds the built-in providers.
pub fn review(question: &ReviewQuestion, registry: &Rc<dyn Registry>) -> Review {
    let ReviewQuestion { steps, seed, keep, keeps_drafts } = question;
    let mut engine = Engine::new(registry, seed.map_or(0, |seed| seed as i64 as u64));
    let sites = sites::find(&mut engine, steps);
    // Most scenarios are only configuration, and need no command to be run.
    if *keeps_drafts && sites.is_empty() && steps.iter().filter_map(Step::path).all(|path| is_draft(&path)) {
        return Review::default();
    }

    let survey = Survey::of(&mut engine, steps);
    // An error may be what keeps a module from being loaded.
    let has_failed = survey.outcomes.values().any(Outcome::has_failed);
    let paths = steps.iter().filter_map(Step::path).collect();
    let used = Used::by(&engine, *keeps_drafts || has_failed).with_course(&paths);
    let mut redactor = Redactor::new(steps, sites, &survey, &engine, &used, keep);
    if (0..steps.len()).all(|at| redactor.rewrite(at).is_some_and(|step| step.parts == steps[at].parts)) {
        return Review { items: redactor.items(), ..Review::default() };
    }

    let rehearsal = rehearse(&mut engine, steps, &survey, &mut redactor);
    let mut edits = Vec::new();
    for (at, rewritten) in rehearsal.steps.into_iter().enumerate() {
        let parts = rewritten.map(|step| step.parts);
        if parts.as_ref() != Some(&steps[at].parts) {
            edits.push(StepEdit { step: at, parts });
        }
    }
    Review {
        items: redactor.items(),
        edits,
        differences: rehearsal.differences,
        stand_ins: redactor.secrets.stand_ins(),
    }
}
