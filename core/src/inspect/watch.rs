//! The values of an expression in a test file. They exist only while its runs are played, so the runner shows them.

use planpad_language::cause::Origin;
use planpad_language::eval::{Context, Probe, Scope};
use planpad_language::syntax::Expr;
use planpad_language::value::Marks;

use super::locate::{self, Focus, Reading};
use super::replay::{MOST_VALUES, Seen};
use super::{Inspection, Selection, ValueQuestion, Wish, inspection};
use crate::analysis::Planned;

/// One place, and the values that it has had so far.
pub struct Watch {
    foci: Vec<Focus>,
    /// In `foci`.
    level: usize,
    wish: Wish,
    found: Vec<Seen>,
}

impl Watch {
    /// `None` if no expression is written at the place.
    pub fn new(cx: &Context, ValueQuestion { path, start, end, wish }: ValueQuestion) -> Option<Watch> {
        let at = Selection { path, start: Some(start), end }.span(&cx.sources)?;
        let foci = locate::written_at(&cx.sources.get(at.file), Reading::Configuration, at).foci;
        let level = wish.level.min(foci.len().checked_sub(1)?);
        Some(Watch { foci, level, wish, found: Vec::new() })
    }

    /// Evaluates `expr` for the run called `run`, if it holds the place. With `hides`, its values are secret.
    pub fn look(&mut self, cx: &Context, run: &str, scope: &dyn Scope, expr: &Expr, hides: bool) {
        let target = &self.foci[self.level].target;
        if !expr.span.contains(target.span()) {
            return;
        }
        let mut probe = Probe::new(target.clone(), MOST_VALUES.saturating_sub(self.found.len()));
        probe.watch(cx, Some(scope), expr);
        for mut sighting in probe.sightings {
            if hides {
                sighting.secret =
                    Marks::sensitive(cx.causes.origin(Origin::Declared("a value here".into()), expr.span));
            }
            let instance = format!("run.{run}").into();
            self.found.push(Seen { instance, sighting: Some(sighting), absence: None, secret: None, setting: None });
        }
    }

    /// `None` if no run came to the place. `planned` must have the context that the runs had.
    pub fn finish(self, planned: &Planned) -> Option<Inspection> {
        inspection(planned, (&self.foci, self.level), self.found, &[], &self.wish)
    }
}
