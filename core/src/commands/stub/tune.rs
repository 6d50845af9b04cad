//! Turns the knobs of made-up values until validations and providers accept them.

use std::collections::BTreeSet;

use planpad_language::config::{ModuleId, StandIns};
use planpad_language::diagnostic::{Code, Diagnostic, has_errors};
use planpad_language::source::Span;
use planpad_language::syntax::{BinaryOperator, Expr, ExprKind};
use planpad_planner::graph::Kind;
use planpad_planner::uses::{Knob, Settings};
use planpad_planner::walk::{At, FrameId, Walk};

use super::draft::sample;
use super::needs::Need;

/// Values that are tried for one variable against its validations.
const TRIES: usize = 400;
/// No other value would mend these, wherever they are.
const OF_THE_TEXT: [Code; 7] = [
    Code::UnsupportedArgument,
    Code::UnsupportedBlockType,
    Code::ReferenceToUndeclaredInputVariable,
    Code::ReferenceToUndeclaredLocalValue,
    Code::ReferenceToUndeclaredModule,
    Code::ReferenceToUndeclaredResource,
    Code::NoValueForRequiredVariable,
];

/// The settings so far, and what has been learnt of them.
#[derive(Default)]
pub struct Tuning {
    pub settings: Settings,
    /// What each knob that an error has turned was set to before.
    first: Settings,
    /// The knobs that no setting of helped.
    spent: BTreeSet<String>,
}

impl Tuning {
    /// If `need` is a variable, sets its knobs so that it meets its own validations. That takes no plan.
    pub fn validate(&mut self, walk: &Walk, need: &Need) {
        let (mut tries, Some((mut fewest, mut knobs))) = (0, self.unmet(walk, need)) else { return };
        let mut at = 0;
        while let Some(knob) = knobs.get(at).filter(|_| fewest > 0).cloned() {
            at += 1;
            // One condition on all elements is met only once all of them have changed.
            let alike = knobs.iter().filter(|other| without_indexes(&other.name) == without_indexes(&knob.name));
            let names: Vec<String> = alike.map(|other| other.name.clone()).collect();
            if names.first() != Some(&knob.name) {
                continue;
            }
            let mut best = self.settings.get(&knob.name).copied().unwrap_or(0);
            for setting in (0..knob.candidates).take(TRIES.saturating_sub(tries)) {
                tries += 1;
                self.settings.extend(names.iter().map(|name| (name.clone(), setting)));
                if let Some(better) = self.unmet(walk, need).filter(|(count, _)| *count < fewest) {
                    // Another knob may help now that did not before.
                    (best, (fewest, knobs), at) = (setting, better, 0);
                }
                if fewest == 0 {
                    break;
                }
            }
            self.settings.extend(names.into_iter().map(|name| (name, best)));
        }
    }

    /// Turns one knob for each error that one may have caused. False if there is none left to turn.
    pub fn blame(&mut self, walk: &Walk, needs: &[Need], knobs: &[Knob], errors: &[Diagnostic]) -> bool {
        let mut turned = BTreeSet::new();
        for error in errors.iter().filter(|error| error.is_error() && !OF_THE_TEXT.contains(&error.code)) {
            let mut suspects: Vec<&Knob> = knobs.iter().filter(|knob| is_suspect(knob, error)).collect();
            let is_of_length = error.code == Code::InvalidIndex;
            suspects.retain(|knob| !self.spent.contains(&knob.name));
            // Many of a provider's errors point at the whole block, and name the argument.
            let is_named = |knob: &Knob| knob.arguments.iter().any(|name| error.names.contains(name));
            let rank = |knob: &&&Knob| (knob.is_length != is_of_length, !is_named(knob));
            let Some(first) = suspects.iter().min_by_key(rank) else { continue };
            // The elements of a list go to the same argument, so they are refused together.
            for knob in suspects.iter().filter(|knob| without_indexes(&knob.name) == without_indexes(&first.name)) {
                if turned.insert(knob.name.clone()) {
                    self.advance(walk, needs, knob);
                }
            }
        }
        !turned.is_empty()
    }

    /// Sets back each knob that `errors` still blame, since its first value is the most natural.
    pub fn give_up(&mut self, knobs: &[Knob], errors: &[Diagnostic]) {
        let is_blamed = |knob: &&Knob| errors.iter().any(|error| error.is_error() && is_suspect(knob, error));
        for knob in knobs.iter().filter(is_blamed) {
            self.settings.extend(self.first.remove_entry(&knob.name));
        }
    }

    /// Takes the next setting that the variable's own validations like no less.
    fn advance(&mut self, walk: &Walk, needs: &[Need], knob: &Knob) {
        let name = knob.name.trim_start_matches("length(");
        let is_owner = |need: &&Need| {
            name.strip_prefix(&need.name())
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[', '(', ')']))
        };
        let owner = needs.iter().find(is_owner);
        let unmet = |tuning: &Tuning| owner.and_then(|need| tuning.unmet(walk, need)).map(|(count, _)| count);
        let (before, current) = (unmet(self), self.settings.get(&knob.name).copied().unwrap_or(0));
        let first = *self.first.entry(knob.name.clone()).or_insert(current);
        for setting in current + 1..knob.candidates {
            self.settings.insert(knob.name.clone(), setting);
            if unmet(self) <= before {
                return;
            }
        }
        self.settings.insert(knob.name.clone(), first);
        self.spent.insert(knob.name.clone());
    }

    /// How many parts of its validations a variable's sample fails, and its knobs. `None` if it has no validation.
    fn unmet(&self, walk: &Walk, need: &Need) -> Option<(usize, Vec<Knob>)> {
        let (program, name) = (&walk.program, need.name());
        let (index, _, variable) = program.config.root().variables.get_full(name.strip_prefix("var.")?)?;
        variable.validations.first()?;
        let (mut values, knobs) = sample(program, std::slice::from_ref(need), &self.settings, &StandIns::default());
        let value = variable.constraint.apply(&values.remove(&name)?).ok()?;
        let id = program.graph.node(ModuleId::ROOT, Kind::Variable, index);
        let at = At { variable: Some((id, &value)), ..walk.at(FrameId::ROOT) };
        let fails = |part: &&Expr| {
            let mut found = Vec::new();
            at.value(part, &mut found).as_bool() == Some(false) || has_errors(&found)
        };
        let failed = variable.validations.iter().map(|rule| &*rule.condition).filter(fails);
        Some((failed.map(|condition| 1 + conjuncts(condition).into_iter().filter(fails).count()).sum(), knobs))
    }
}

fn is_suspect(knob: &Knob, error: &Diagnostic) -> bool {
    let is_near = |span: Span| knob.places.iter().any(|place| place.contains(span) || span.contains(*place));
    error.span.is_some_and(is_near)
}

fn without_indexes(name: &str) -> String {
    name.split('[').map(|part| part.split_once(']').map_or(part, |(_, rest)| rest)).collect()
}

/// The conditions that `&&` joins.
fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    match &condition.kind {
        ExprKind::Parentheses(inner) => conjuncts(inner),
        ExprKind::Binary(_, rest) if rest.iter().all(|(operator, _)| *operator == BinaryOperator::And) => {
            condition.parts().into_iter().flat_map(conjuncts).collect()
        }
        _ => vec![condition],
    }
}
