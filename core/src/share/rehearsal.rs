//! Takes the rewritten steps as the receiver will, to bring derived secrets into line and to see what still differs.
//!
//! A state may hold `sha256(var.password)`, or an address with the password in it. A stand-in of its own would plan a
//! change, so it gets whatever the configuration makes of the password's stand-in. That tells the receiver nothing,
//! since it was worked out from what they get anyway.

use planpad_language::provider::Registry;
use planpad_language::source::Bytes;
use planpad_planner::plan::Planner;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::outcome::Outcome;
use super::redact::Redactor;
use super::secrets::DISTINCTIVE;
use super::stored::{Role, Stored};
use super::story::{Engine, Kind, Stage, Step};
use super::survey::{Survey, transitions};

/// Each round settles one more link of a chain of derived secrets.
const ROUNDS: usize = 4;

/// The steps as they will be shared, and the results that sharing changes.
pub struct Rehearsal {
    /// One for each step of the scenario. `None` for one that is left out.
    pub steps: Vec<Option<Step>>,
    pub differences: Vec<Difference>,
}

/// A result that the receiver gets otherwise than the sender.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Difference {
    /// The position of the command among the steps. Null for the live plan.
    step: Option<usize>,
    /// The end of a sentence, such as "updates `a.b`".
    what: String,
}

/// Rewrites and takes all the steps, as often as that still settles a derived secret.
pub fn rehearse(engine: &mut Engine, steps: &[Step], survey: &Survey, redactor: &mut Redactor) -> Rehearsal {
    let mut round = 1;
    loop {
        let mut player = Player { engine, survey, redactor, may_derive: round < ROUNDS, has_derived: false };
        let rehearsal = player.play(steps.len());
        if !player.has_derived {
            return rehearsal;
        }
        round += 1;
    }
}

struct Player<'p, 'r, 's> {
    engine: &'p mut Engine<'r>,
    survey: &'p Survey,
    redactor: &'p mut Redactor<'s>,
    may_derive: bool,
    /// A stand-in has changed since steps were rewritten with it.
    has_derived: bool,
}

impl Player<'_, '_, '_> {
    fn play(&mut self, count: usize) -> Rehearsal {
        let mut rehearsal = Rehearsal { steps: Vec::new(), differences: Vec::new() };
        let mut stage = Stage::new();
        for at in 0..count {
            if self.survey.settled.contains_key(&at) {
                self.plan(&stage, at);
            }
            let step = self.redactor.rewrite(at);
            match &step {
                Some(step) if step.kind == Kind::Run => {
                    let (outcome, written) = self.engine.run(&mut stage, step);
                    rehearsal
                        .differences
                        .extend(self.difference(at, &outcome).map(|what| Difference { step: Some(at), what }));
                    if self.redactor.stores_after(at) {
                        self.follow_command(at, &written, &*self.engine.registry(&stage));
                    }
                }
                Some(step) => stage.take(step),
                None => {}
            }
            rehearsal.steps.push(step);
        }
        stage.end_with(rehearsal.steps.last().and_then(Option::as_ref));
        let outcome = self.plan(&stage, count);
        rehearsal.differences.extend(self.difference(count, &outcome).map(|what| Difference { step: None, what }));
        rehearsal
    }

    fn difference(&self, at: usize, outcome: &Outcome) -> Option<String> {
        self.survey.outcomes.get(&at)?.difference(outcome)
    }

    fn plan(&mut self, stage: &Stage, at: usize) -> Outcome {
        let (outcome, planner) = self.engine.plan(stage);
        if let Some((planner, settled)) = planner.zip(self.survey.settled.get(&at)).filter(|_| self.may_derive) {
            self.follow_plan(&planner, settled);
        }
        outcome
    }

    /// Where the sender's plan leaves a stored secret alone and this one changes it, the state gets the planned text.
    fn follow_plan(&mut self, planner: &Planner, settled: &FxHashMap<String, String>) {
        let secrets = &mut self.redactor.secrets;
        for (place, (before, after)) in transitions(planner) {
            let Some(secret) = settled.get(&place).filter(|_| before != after) else { continue };
            if secrets.stand_in_of_stored(secret) == Some(&before) {
                secrets.derive(secret, Some(&after));
                self.has_derived = true;
            }
        }
    }

    /// A later edit of the state or the cloud repeats what this command stored, so it must repeat the receiver's.
    fn follow_command(&mut self, at: usize, written: &[Bytes], registry: &dyn Registry) {
        let mut by_path = FxHashMap::default();
        let mut texts = FxHashSet::default();
        for mut state in written.iter().filter_map(|content| Stored::state(content)) {
            state.read(registry, |leaf| {
                texts.insert(leaf.text.to_owned());
                by_path.extend((leaf.role != Role::Name).then(|| (leaf.path.to_owned(), leaf.text.to_owned())));
            });
        }
        let Redactor { secrets, homes, .. } = &mut *self.redactor;
        let originals = self.survey.written.get(&at).into_iter().flatten();
        for mut state in originals.filter_map(|content| Stored::state(content)) {
            state.read(registry, |leaf| {
                let is_short = leaf.text.len() < DISTINCTIVE;
                homes.extend((leaf.is_marked() && is_short).then(|| leaf.home()));
                if leaf.role == Role::Name || texts.contains(leaf.text) || secrets.is_given_or_stored(leaf.text) {
                    return;
                }
                let counterpart = by_path.get(leaf.path);
                if leaf.is_marked() || (counterpart.is_some() && !is_short) {
                    secrets.derive(leaf.text, counterpart.map(String::as_str));
                }
            });
        }
    }
}
