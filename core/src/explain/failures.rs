//! Why a declaration has no plan: its own error, or one that it waits for.

use planpad_language::diagnostic::{Code, Diagnostic, Label};
use planpad_planner::graph::{Kind, NodeId};
use planpad_planner::plan::{Change, Planner};
use planpad_planner::walk::Status;

use super::trace::{Chain, End, Quality, Spot, Step, Tracer};

/// Errors past this many keep the shorter labels that evaluation gave them.
const ANNOTATED: usize = 20;

/// Gives each error that objects to an unknown, a mark or a destroy its whole chain as labels.
pub fn annotate(planner: &Planner, diagnostics: &mut [Diagnostic]) {
    // One tracer, so that all the chains share one allowance of fuel.
    let mut tracer = None;
    for (&id, failure) in planner.walk.failures.iter().take(ANNOTATED).filter(|(_, failure)| !failure.fatal) {
        let is_same = |reported: &&mut Diagnostic| {
            reported.span == failure.span && reported.code == failure.code && reported.address == failure.address
        };
        let Some(diagnostic) = diagnostics.iter_mut().find(is_same) else { continue };
        let tracer = tracer.get_or_insert_with(|| Tracer::new(planner));
        let chain = tracer.chain("", &mut |chain| tracer.objection(chain, id).unwrap_or(Step::End(End::Lost)));
        if !matches!(chain.end, End::Lost | End::Error) {
            diagnostic.labels = chain
                .links
                .into_iter()
                .filter_map(|link| Some(Label { span: link.span?, message: link.message }))
                .collect();
        }
    }
}

impl<'p> Tracer<'p> {
    /// Whether `id` has an error, or waits for a declaration that has one.
    pub(super) fn has_failed(&self, id: NodeId) -> bool {
        matches!(self.walk.status[id], Status::Failed | Status::Blocked(_))
    }

    /// Says why `id` has no plan: it waits for a failure, lies in a cycle, or has an error of its own.
    pub(super) fn failure(&self, chain: &mut Chain, id: NodeId) -> Step<'p> {
        let (name, header) = (self.graph.name(self.config, id), self.graph.header(self.config, id));
        if let Status::Blocked(by) = self.walk.status[id] {
            chain.open_with("cannot be worked out because it ");
            self.tell_route(chain, &self.route(id, &|other| other == by, false).unwrap_or_default());
            return Step::Failure(by);
        }
        if self.graph.nodes[id].cycle.is_some() {
            chain.say(Some(header), format!("`{name}` is part of a cycle, so nothing in it can come first"));
            self.tell_route(chain, &self.route(id, &|other| other == id, false).unwrap_or_default());
            return Step::End(End::Error);
        }
        if self.refusal(id).is_some() {
            let message = format!("`{name}` sets `prevent_destroy`, which forbids what the plan would do");
            chain.say(Some(self.argument_in(header, "prevent_destroy")), message);
        }
        self.objection(chain, id).unwrap_or_else(|| {
            let error = self.walk.failures.get(&id).filter(|error| !error.is_follow_on());
            let code = error
                .map_or(" in its declaration".to_owned(), |error| format!(": {}", error.summary.trim_end_matches('.')));
            chain.say(
                error.and_then(|error| error.span).filter(|span| span.start < span.end).or(Some(header)),
                format!("`{name}` has an error{code}"),
            );
            Step::End(End::Error)
        })
    }

    /// A change to the resource `id` that its `prevent_destroy` forbids.
    fn refusal(&self, id: NodeId) -> Option<&'p Change> {
        self.planner.refused.iter().find(|change| self.node_of(&change.address) == Some(id))
    }

    /// The first step towards the origin of what the error of `id` objects to, if that has one.
    fn objection(&self, chain: &mut Chain, id: NodeId) -> Option<Step<'p>> {
        if let Some(change) = self.refusal(id) {
            return Some(Step::Action(change));
        }
        let (error, kind) = (self.walk.failures.get(&id)?, self.graph.nodes[id].kind);
        let is_repetition = matches!(kind, Kind::Resource | Kind::Call)
            && self.repetition(id).expression().is_some_and(|expr| Some(expr.span) == error.span);
        let wanted: &[(Quality, &str)] = match error.code {
            _ if is_repetition && error.from_unknown => &[(Quality::Unknown, "must be known during the plan, but it ")],
            // A list is refused whatever its marks, and then has no labels.
            _ if is_repetition && error.from_mark => &[
                (Quality::Sensitive, "must not be sensitive, but it "),
                (Quality::Ephemeral, "must not be ephemeral, but it "),
            ],
            Code::OutputRefersToSensitiveValues => {
                &[(Quality::Sensitive, "must not be sensitive without `sensitive = true`, but it ")]
            }
            Code::OutputDoesNotAllowEphemeralValue | Code::VariableDoesNotAllowEphemeralValue => {
                &[(Quality::Ephemeral, "must not be ephemeral without `ephemeral = true`, but it ")]
            }
            _ => return None,
        };
        self.walk.frames_for(id).into_iter().find_map(|frame| {
            let spot = Spot { is_repetition, ..Spot::new(frame, id) };
            let value = self.written_value(&spot)?;
            // The values of a map may be anything: only its keys make instances.
            let is_map = is_repetition && value.as_mapping().is_some();
            wanted.iter().find_map(|&(quality, opening)| {
                let (path, cause) =
                    quality.parts(&value, &[], 1).pop().filter(|(path, _)| !is_map || path.is_empty())?;
                chain.open_with(opening);
                Some(Step::Has(
                    Spot { path: if is_repetition { Vec::new() } else { path }, ..spot.clone() },
                    quality,
                    cause,
                ))
            })
        })
    }
}
