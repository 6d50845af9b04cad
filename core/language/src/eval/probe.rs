//! Watches one part of an expression while the whole is evaluated again.
//!
//! The part is recorded as it is reached, and each construct around it adds what it knows on the way out.
//!
//! Invariant: a probe changes no value. Without one, each hook here costs a test of one pointer.

use std::rc::Rc;

use super::{Context, Decoder, Evaluator, Scope};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::{Attribute, Conditional, Expr, ExprKind, For};
use crate::value::{Marks, Type, Value, convert};

pub struct Probe {
    target: Target,
    /// In order of evaluation.
    pub sightings: Vec<Sighting>,
    /// No more than this many are kept.
    room: usize,
    is_paused: bool,
    /// How many values with marks have been met.
    marked: usize,
}

#[derive(Clone)]
pub enum Target {
    Expression(Span),
    /// What `part` gives in the place of the expression at the span: a traversal or a chain of operators cut short.
    Part(Span, Rc<Expr>),
    /// The expression at the span, converted as the schema of its argument asks.
    Argument(Span),
    /// The name that a `for` binds at the span, or the iterator of the `dynamic` block with this header.
    Binding(Span),
}

/// One time that evaluation came to the target, or went past it.
pub struct Sighting {
    pub outcome: Outcome,
    /// The iterations that it is in, innermost first.
    pub rounds: Vec<Rc<Round>>,
    /// The marks of whatever decided those iterations. Elements do not carry their collection's marks, so even the
    /// number of sightings is as secret as this.
    pub secret: Marks,
    /// The arms of conditionals that it is in, innermost first.
    pub arms: Vec<Arm>,
    pub keeper: Option<Keeper>,
}

pub struct Arm {
    pub condition: Span,
    pub value: Value,
    /// `None` if the condition is not true or false.
    pub truth: Option<bool>,
    pub is_taken: bool,
}

/// What makes a secret of the expression that the target is in.
#[derive(Clone, Copy)]
pub enum Keeper {
    /// Its schema calls the argument sensitive or write-only.
    Provider,
    /// A call of `sensitive`.
    Function,
}

pub enum Outcome {
    Value(Value),
    Failed {
        error: Diagnostic,
        /// By `try` or `can`.
        is_caught: bool,
        /// The error may quote a marked value.
        met_marks: bool,
    },
    /// The collection of a `for` or a `dynamic` block is empty, unknown or no collection.
    NoRounds(Value),
    /// The `if` or the key of a `for` had this value, which ends the iteration.
    Dropped(Value),
    /// An earlier argument of `try` succeeded.
    NotTried,
    /// Evaluation gave up before it came this far.
    NotReached,
}

/// One iteration: each name that it binds, with its value.
pub type Round = Vec<(Rc<str>, Value)>;

impl Probe {
    /// A probe that keeps at most `room` sightings of `target`.
    pub fn new(target: Target, room: usize) -> Probe {
        Probe { target, sightings: Vec::new(), room, is_paused: false, marked: 0 }
    }

    /// With no scope, `expr` is a constant.
    pub fn watch(&mut self, cx: &Context, scope: Option<&dyn Scope>, expr: &Expr) {
        Evaluator { probe: Some(self), ..Evaluator::new(cx, scope, &mut Vec::new()) }.value(expr);
    }

    /// Evaluates a body for its sightings alone, and drops the diagnostics.
    pub fn watch_body(&mut self, cx: &Context, scope: &dyn Scope, decoder: &Decoder) {
        Evaluator { probe: Some(self), ..Evaluator::new(cx, Some(scope), &mut Vec::new()) }
            .body(decoder, &Marks::default());
    }

    fn add(&mut self, outcome: Outcome) {
        if self.sightings.len() < self.room {
            self.sightings.push(outcome.into());
        }
    }
}

impl Target {
    /// Where the target is written.
    pub fn span(&self) -> Span {
        let (Target::Expression(span) | Target::Part(span, _) | Target::Argument(span) | Target::Binding(span)) = self;
        *span
    }
}

impl From<Outcome> for Sighting {
    fn from(outcome: Outcome) -> Sighting {
        Sighting { outcome, rounds: Vec::new(), secret: Marks::default(), arms: Vec::new(), keeper: None }
    }
}

impl Evaluator<'_> {
    /// A place in the sightings, for the hooks below.
    pub(super) fn seen(&self) -> usize {
        self.probe.as_ref().map_or(0, |probe| probe.sightings.len())
    }

    /// Gives the earlier setting.
    pub(super) fn pause(&mut self, is_paused: bool) -> bool {
        self.probe.as_mut().is_some_and(|probe| std::mem::replace(&mut probe.is_paused, is_paused))
    }

    /// Evaluates `expr` under the probe, and records its value if it is the target.
    #[cold]
    #[inline(never)]
    pub(super) fn watched(&mut self, expr: &Expr) -> Value {
        if self.active().is_some_and(|probe| probe.target.span() == expr.span) {
            return self.record(expr);
        }
        let seen = self.seen();
        let value = self.compute(expr);
        self.note_enclosing(expr, &value, seen);
        value
    }

    /// `seen` has the places before each arm.
    #[cold]
    pub(super) fn note_arms(&mut self, choice: &Conditional, condition: &Value, seen: [usize; 2]) {
        let Some(probe) = self.active() else { return };
        let truth = convert(condition, &Type::Bool).ok().and_then(|truth| truth.as_bool());
        for (at, sighting) in probe.sightings.iter_mut().enumerate().skip(seen[0]) {
            let is_taken = truth == Some(at < seen[1]);
            sighting.arms.push(Arm { condition: choice.condition.span, value: condition.clone(), truth, is_taken });
        }
    }

    /// Ends an iteration, whose names are the bindings from `outer` on. `stop` is the value that cut it short.
    #[cold]
    pub(super) fn note_round(&mut self, each: &For, outer: usize, seen: usize, stop: Option<Value>) {
        let round = self.bindings[outer..].to_vec();
        let Some(probe) = self.active() else { return };
        let target = probe.target.span();
        let names = each.key_name.iter().chain([&each.value_name]);
        match (names.zip(&round).find(|(name, _)| name.span == target), stop) {
            (Some((_, (_, value))), _) => probe.add(Outcome::Value(value.clone())),
            (_, Some(stop)) if probe.sightings.len() == seen && repeats(each, target) => {
                probe.add(Outcome::Dropped(stop));
            }
            _ => {}
        }
        self.close_round(round, seen);
    }

    /// `decided` has the marks of its conditions and keys.
    #[cold]
    pub(super) fn note_loop(&mut self, each: &For, collection: &Value, decided: &Marks, seen: usize) {
        let Some(target) = self.active().map(|probe| probe.target.span()) else { return };
        let is_before_filter = each.condition.as_ref().is_some_and(|condition| condition.span.contains(target));
        let marks = if is_before_filter { collection.clone() } else { collection.clone().marked(decided) };
        self.close_loop(repeats(each, target), &marks, seen);
    }

    /// Ends an iteration of a `dynamic` block, whose iterator is the last binding.
    #[cold]
    pub(super) fn note_block(&mut self, header: Span, seen: usize) {
        let Some((name, iterator)) = self.bindings.last().cloned() else { return };
        let Some(probe) = self.active() else { return };
        if probe.target.span() == header {
            probe.add(Outcome::Value(iterator.clone()));
        }
        let key = iterator.get("key").map(|key| (format!("{name}.key").into(), key.clone()));
        self.close_round(key.into_iter().collect(), seen);
    }

    /// Ends the rounds of a `dynamic` block, for a target inside it but outside its `for_each`.
    #[cold]
    pub(super) fn note_blocks(&mut self, block: Span, for_each: Span, collection: &Value, seen: usize) {
        let Some(target) = self.active().map(|probe| probe.target.span()) else { return };
        self.close_loop(block.contains(target) && !for_each.contains(target), collection, seen);
    }

    /// Tells the sightings since `seen` whether the provider keeps this argument secret. If the argument itself is the
    /// target, they get its value in the schema's type.
    #[cold]
    pub(super) fn note_argument(&mut self, attribute: &Attribute, converted: &Value, is_secret: bool, seen: usize) {
        let Some(probe) = self.active() else { return };
        let is_named = matches!(probe.target, Target::Argument(span) if span == attribute.value.span);
        for sighting in &mut probe.sightings[seen..] {
            sighting.keeper = sighting.keeper.or(is_secret.then_some(Keeper::Provider));
            if let (Outcome::Value(value), true) = (&mut sighting.outcome, is_named)
                && (converted.is_known() || !value.is_known())
            {
                *value = converted.clone();
            }
        }
    }

    /// A function's arguments lose their marks on the way into a template.
    #[cold]
    pub(super) fn note_secret(&mut self, marks: &Marks, seen: usize) {
        let sightings = self.active().into_iter().flat_map(|probe| &mut probe.sightings[seen..]);
        sightings.for_each(|sighting| sighting.secret.add(marks));
    }

    fn active(&mut self) -> Option<&mut Probe> {
        self.probe.as_deref_mut().filter(|probe| !probe.is_paused)
    }

    #[inline(never)]
    fn record(&mut self, expr: &Expr) -> Value {
        let (part, marked) = match self.active() {
            Some(Probe { target: Target::Part(_, part), marked, .. }) => (Some(part.clone()), *marked),
            probe => (None, probe.map_or(0, |probe| probe.marked)),
        };
        let start = self.mark();
        self.pause(true);
        let mut value = self.value(part.as_deref().unwrap_or(expr));
        let error = self.diagnostics[start..].iter().find(|diagnostic| diagnostic.is_error()).cloned();
        if let Some(probe) = self.probe.as_deref_mut() {
            let met_marks = probe.marked > marked;
            probe.add(match error {
                Some(error) => Outcome::Failed { error, is_caught: false, met_marks },
                None => Outcome::Value(value.clone()),
            });
        }
        if part.is_some() {
            self.diagnostics.truncate(start);
            value = self.compute(expr);
        }
        self.pause(false);
        value
    }

    #[inline(never)]
    fn note_enclosing(&mut self, expr: &Expr, value: &Value, seen: usize) {
        let Some(probe) = self.probe.as_deref_mut() else { return };
        probe.marked += usize::from(value.has_marks());
        if probe.is_paused {
            return;
        }
        let function =
            if let ExprKind::Call(call) = &expr.kind { call.name.name.trim_start_matches("core::") } else { "" };
        let is_attempt = matches!(function, "try" | "can");
        if probe.sightings.len() == seen && expr.span.contains(probe.target.span()) {
            probe.add(if is_attempt && !self.stopped { Outcome::NotTried } else { Outcome::NotReached });
        }
        for sighting in &mut probe.sightings[seen..] {
            match &mut sighting.outcome {
                Outcome::Failed { error, is_caught, .. } if is_attempt => *is_caught = !error.fatal,
                _ if function == "sensitive" => sighting.keeper = Some(Keeper::Function),
                _ => {}
            }
        }
    }

    fn close_round(&mut self, round: Round, seen: usize) {
        let round = Rc::new(round);
        let sightings = self.active().into_iter().flat_map(|probe| &mut probe.sightings[seen..]);
        sightings.for_each(|sighting| sighting.rounds.push(round.clone()));
    }

    fn close_loop(&mut self, holds_target: bool, collection: &Value, seen: usize) {
        if let Some(probe) = self.active().filter(|probe| holds_target && probe.sightings.len() == seen) {
            probe.add(Outcome::NoRounds(collection.clone()));
        }
        self.note_secret(collection.marks(), seen);
    }
}

/// Whether `target` has a value in each iteration.
fn repeats(each: &For, target: Span) -> bool {
    let names = each.key_name.iter().chain([&each.value_name]).map(|name| name.span);
    let parts = each.key.iter().chain([&each.value]).chain(&each.condition).map(|part| part.span);
    names.chain(parts).any(|span| span.contains(target))
}
