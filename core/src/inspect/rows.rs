//! Puts what a probe saw into words.
//!
//! Invariant: unless secrets are asked for, no row depends on one: not its value, its label, its notes, or the
//! number of rows.

use std::rc::Rc;

use planpad_language::cause::Origin;
use planpad_language::config::Repetition;
use planpad_language::eval::{Arm, Keeper, Outcome, Sighting};
use planpad_language::source::Span;
use planpad_language::value::{CauseId, Marks, Value, quote};
use planpad_planner::graph::{Kind, NodeId};
use planpad_planner::walk::Status;
use serde::Serialize;

use super::print::{Parts, Printer, is_secret, joined, outline, placeholder};
use super::replay::{Absence, Seen, Setting};
use crate::analysis::Planned;
use crate::explain::{self, ShownLink as Note};

/// Bytes of one value, and of one that a loop binds.
const VALUE_BYTES: usize = 20_000;
const LABEL_BYTES: usize = 40;

/// One instance and iteration.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Row {
    /// Empty in the root module, outside any resource or call.
    pub instance: Rc<str>,
    /// What the loops around it bind, outermost first.
    pub iteration: String,
    /// Null where the notes say why there is none.
    pub value: Option<Parts>,
    #[serde(rename = "type")]
    pub ty: Option<String>,
    pub notes: Vec<Note>,
    /// Each is a chain from an unknown or a secret in the value back to its origin.
    pub origins: Vec<Vec<Note>>,
    /// Asking for secrets would show more.
    pub hides: bool,
}

/// Makes the rows and notes of one inspection.
pub struct Writer<'p> {
    pub planned: &'p Planned,
    pub printer: Printer<'p>,
}

impl Writer<'_> {
    /// Whether `later` adds nothing to the row for `earlier`.
    pub fn repeats(&self, earlier: &Seen, later: &Seen) -> bool {
        let (Some(a), Some(b)) = (&earlier.sighting, &later.sighting) else { return false };
        let is_same_round = || a.rounds.iter().map(Rc::as_ptr).eq(b.rounds.iter().map(Rc::as_ptr));
        earlier.instance == later.instance
            && (self.hides(&a.secret) && self.hides(&b.secret) || is_same_round() && is_same_value(a, b))
    }

    /// Whether two rows would differ in nothing but their labels.
    pub fn agree(&self, first: &Seen, other: &Seen) -> bool {
        let plain = |seen: &'_ Seen| {
            let is_plain = |candidate: &&Sighting| {
                !is_secret(&candidate.secret)
                    && candidate.arms.iter().all(|arm| arm.is_taken && !is_secret(arm.value.marks()))
            };
            seen.absence.is_none() && seen.secret == first.secret && seen.sighting.as_ref().filter(is_plain).is_some()
        };
        let is_settled = |candidate: &Sighting| match &candidate.outcome {
            Outcome::Value(value) => value.is_wholly_known() && !value.has_marks(),
            _ => false,
        };
        let pair = first.sighting.as_ref().zip(other.sighting.as_ref());
        plain(first) && plain(other) && pair.is_some_and(|(a, b)| is_settled(a) && is_settled(b) && is_same_value(a, b))
    }

    /// The label of an iteration, such as `key = "a", value = 1`. Secret values are left out.
    pub fn iteration(&self, seen: &Seen) -> String {
        let Some(sighting) = seen.sighting.as_ref().filter(|sighting| !self.hides(&sighting.secret)) else {
            return String::new();
        };
        let is_hidden = seen.secret.is_some() || sighting.keeper.is_some();
        let names = sighting.rounds.iter().rev().flat_map(|round| round.iter());
        let binding = |(name, value): &(Rc<str>, Value)| match is_hidden && !self.printer.reveals {
            true => format!("{name} = …"),
            false => format!("{name} = {}", joined(&self.printer.line(value, LABEL_BYTES))),
        };
        names.map(binding).collect::<Vec<_>>().join(", ")
    }

    /// Without `traces`, a chain is only its origin, which costs far less.
    pub fn row(&self, seen: &Seen, traces: bool) -> Row {
        let setting = seen.setting.as_deref().filter(|_| traces);
        let mut row = Row { instance: seen.instance.clone(), iteration: self.iteration(seen), ..Row::default() };
        row.notes.extend(seen.absence.map(|absence| self.absence(absence)));
        let Some(sighting) = &seen.sighting else { return row };
        if self.hides(&sighting.secret) {
            row.notes
                .push(self.note("It is worked out from something secret, such as the collection of its loop.", None));
            self.trace(&Value::bool(true).marked(&sighting.secret), setting, &mut row);
            return Row { value: Some(placeholder(sighting.secret.is_sensitive())), hides: true, ..row };
        }
        row.hides = sighting.arms.iter().any(|arm| self.hides(arm.value.marks()));
        // An arm that is surely not taken says more than one that may not be.
        let passed = sighting.arms.iter().filter(|arm| !arm.is_taken && !self.hides(arm.value.marks()));
        row.notes
            .extend(passed.min_by_key(|arm| arm.truth.is_none()).map(|arm| self.note(passed_over(arm), arm.condition)));
        row.hides |=
            sighting.rounds.iter().flat_map(|round| round.iter()).any(|(_, bound)| self.hides(&bound.deep_marks()));
        let taker = self.taker(seen, sighting);
        row.hides |= taker.is_some() && !self.printer.reveals;
        match &sighting.outcome {
            Outcome::Value(value) => match taker.filter(|_| !self.printer.reveals) {
                Some((is_sensitive, note)) => {
                    (row.value, row.ty) = (Some(placeholder(is_sensitive)), Some(outline(&value.ty())));
                    row.origins.push(vec![note]);
                }
                None => self.value(value, setting, &mut row),
            },
            Outcome::Failed { error, is_caught, met_marks } => {
                let is_hidden = (*met_marks || taker.is_some()) && !self.printer.reveals;
                let start = if *is_caught { "This fails, and `try` or `can` catches it" } else { "This fails" };
                let detail = if is_hidden { "" } else { &error.detail };
                row.notes.push(self.note(format!("{start}: {}. {detail}", error.summary).trim_end(), error.span));
                row.hides |= is_hidden;
            }
            Outcome::NoRounds(collection) if collection.is_known() => {
                let is_empty = !collection.is_null() && !collection.ty().is_primitive();
                let problem = if is_empty { "is empty" } else { "is no list, set or map" };
                row.notes.push(self.note(format!("Not evaluated: the collection of its loop {problem}."), None));
            }
            Outcome::NoRounds(collection) => self.unknown("the collection of its loop", collection, setting, &mut row),
            Outcome::Dropped(stop) if stop.is_known() => {
                row.notes.push(self.note("Not evaluated: the `if` leaves this element out.", None))
            }
            Outcome::Dropped(stop) => {
                self.unknown("the condition or the key for this element", stop, setting, &mut row)
            }
            Outcome::NotTried => {
                row.notes.push(self.note("Not evaluated: an earlier argument of `try` succeeds.", None))
            }
            Outcome::NotReached => {
                row.notes.push(self.note("Not evaluated: the expression around it stops before it comes here.", None))
            }
        }
        row
    }

    /// Why the plan did not finish the declaration `node`, if it did not.
    pub fn status(&self, node: NodeId) -> Option<Note> {
        let name = self.name(node);
        let (message, place) = match self.planned.walk().status[node] {
            _ if self.planned.planner.is_none() => ("There is no plan, so only validation has run.".to_owned(), node),
            Status::Done => return None,
            Status::Failed => (format!("`{name}` has an error."), node),
            Status::Blocked(by) => (format!("`{name}` waits for `{}`, which has an error.", self.name(by)), by),
            Status::Skipped => (format!("`-target` or `-exclude` leaves `{name}` out of this plan."), node),
            Status::Waiting => (format!("This plan has no need of `{name}`."), node),
        };
        Some(self.note(message, self.header(place)))
    }

    /// A note whose place, if it has one, the page can jump to.
    pub fn note(&self, message: impl Into<String>, span: impl Into<Option<Span>>) -> Note {
        Note { message: message.into(), range: span.into().map(|span| self.planned.program.cx.sources.range(span)) }
    }

    fn hides(&self, marks: &Marks) -> bool {
        !self.printer.reveals && is_secret(marks)
    }

    fn value(&self, value: &Value, setting: Option<&Setting>, row: &mut Row) {
        let marks = value.deep_marks();
        (row.value, row.ty) = (Some(self.printer.lines(value, VALUE_BYTES)), Some(self.printer.type_of(value)));
        row.hides |= self.hides(&marks);
        if let Some(unknown) = value.as_unknown().filter(|_| !self.hides(&marks)) {
            let prefix = unknown.refinements.prefix.as_ref().filter(|prefix| !prefix.is_empty());
            row.notes.extend(prefix.map(|prefix| self.note(format!("It starts with `{}`.", quote(prefix)), None)));
        }
        self.trace(value, setting, row);
    }

    fn unknown(&self, what: &str, value: &Value, setting: Option<&Setting>, row: &mut Row) {
        let state = if self.printer.is_unplanned(value) { "has no value" } else { "is not known until apply" };
        row.notes.push(self.note(format!("Not evaluated: {what} {state}."), None));
        self.trace(value, setting, row);
    }

    /// What makes a secret of the value once it has it: whether that is sensitive, and a sentence on it.
    fn taker(&self, seen: &Seen, sighting: &Sighting) -> Option<(bool, Note)> {
        let Some(node) = seen.secret else {
            let message = match sighting.keeper? {
                Keeper::Provider => "It goes into an argument that the provider keeps secret.",
                Keeper::Function => "It goes into a call of `sensitive`.",
            };
            return Some((true, self.note(message, None)));
        };
        let is_sensitive = super::sites::secrecy(&self.planned.program, node).0;
        let message =
            format!("`{}` is declared {}.", self.name(node), if is_sensitive { "sensitive" } else { "ephemeral" });
        Some((is_sensitive, self.note(message, self.header(node))))
    }

    /// Adds a chain for each of unknown, sensitive and ephemeral that `value` is.
    fn trace(&self, value: &Value, setting: Option<&Setting>, row: &mut Row) {
        let is_planned = !self.printer.is_unplanned(value);
        if let (Some(planner), Some(setting), true) = (&self.planned.planner, setting, is_planned) {
            let at = planner.walk.at(setting.frame).with_each(&setting.each);
            let chains = explain::of_expression(planner, at, setting.owner, &setting.whole, value);
            return row.origins.extend(chains.into_iter().map(|chain| chain.links));
        }
        let marks = value.deep_marks();
        let causes = [value.unknown_cause(), marks.sensitive_cause().or(marks.ephemeral_cause())];
        let mark = if marks.is_sensitive() { "sensitive" } else { "ephemeral" };
        row.origins.extend(causes.into_iter().filter_map(|cause| Some(vec![self.origin(cause?, mark)?])));
    }

    /// The end of a chain alone. `mark` names what a declaration there gives.
    fn origin(&self, cause: CauseId, mark: &str) -> Option<Note> {
        let program = &self.planned.program;
        match program.cx.causes.root(cause)? {
            (Origin::NotPlanned, span) => super::sites::declared_at(program, span?).find_map(|node| self.status(node)),
            (Origin::Declared(name), span) => Some(self.note(format!("`{name}` is declared {mark}."), span)),
            (kind, span) => {
                let mut clause = kind.describe();
                clause.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
                Some(self.note(clause + ".", span))
            }
        }
    }

    fn absence(&self, absence: Absence) -> Note {
        let (Absence::None(node) | Absence::Unknown(node)) = absence;
        let Some(node) = node else {
            let state = if matches!(absence, Absence::None(_)) { "is empty" } else { "has no usable value" };
            return self.note(format!("The `for_each` of this block {state}, so the plan does not use this."), None);
        };
        let (program, name) = (&self.planned.program, self.name(node));
        let (declaration, module) =
            (&program.graph.nodes[node], &program.config.modules[program.graph.nodes[node].module].module);
        let repetition = match declaration.kind {
            Kind::Resource => &module.resources[declaration.index].repetition,
            Kind::Call => &module.calls[declaration.index].repetition,
            _ => &Repetition::Single,
        };
        let (argument, state) = match repetition {
            Repetition::Count(_) => ("count", "0"),
            Repetition::Enabled(_) => ("enabled", "false"),
            _ => ("for_each", "empty"),
        };
        let place = repetition.expression().map_or(self.header(node), |expr| expr.span);
        match (absence, self.status(node)) {
            (Absence::None(_), _) => self.note(
                format!("`{name}` has no instances, because its `{argument}` is {state}. The plan does not use this."),
                place,
            ),
            (_, Some(status)) => Note { message: format!("The instances are not known. {}", status.message), ..status },
            _ => self.note(format!("The instances of `{name}` are not known."), place),
        }
    }

    fn name(&self, node: NodeId) -> String {
        self.planned.program.graph.name(&self.planned.program.config, node)
    }

    fn header(&self, node: NodeId) -> Span {
        self.planned.program.graph.header(&self.planned.program.config, node)
    }
}

fn is_same_value(a: &Sighting, b: &Sighting) -> bool {
    matches!((&a.outcome, &b.outcome), (Outcome::Value(a), Outcome::Value(b)) if a.same(b))
}

fn passed_over(arm: &Arm) -> String {
    match arm.truth {
        Some(truth) => format!("This arm is not taken: the condition is {truth}."),
        None if arm.value.is_known() => "Neither arm is taken: the condition is not true or false.".to_owned(),
        None => "This arm may not be taken: the condition is not known.".to_owned(),
    }
}
