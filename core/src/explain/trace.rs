//! The loop that builds a chain: each round adds a link, and names what to account for next.
//!
//! Invariant: nothing recurses from one declaration to the next, so a chain may be as long as a configuration.

use std::cell::OnceCell;

use planpad_language::address::{InstanceKey, ResourceInstance};
use planpad_language::config::Config;
use planpad_language::eval::Context;
use planpad_language::source::Span;
use planpad_language::value::{CauseId, Path, PathStep, Value};
use planpad_planner::graph::{Graph, NodeId};
use planpad_planner::plan::{Change, Planner};
use planpad_planner::walk::{FrameId, Walk};
use serde::Serialize;

/// A longer chain keeps its two ends.
const MOST_LINKS: usize = 24;

/// From an effect back to its origin.
#[derive(Default)]
pub struct Chain {
    pub(super) links: Vec<Link>,
    pub(super) end: End,
    /// Words for after the subject of the next sentence, such as "is unknown because it ".
    opening: &'static str,
    /// It has met a hidden value, which the values that lead to it could give away.
    pub(super) is_secret: bool,
    /// It has split into several possible causes once, and does not do so again.
    pub(super) has_split: bool,
    /// It has gone on to an input that may be as it was.
    pub(super) is_unsure: bool,
}

/// One sentence of a chain, and the text that it points at.
pub(super) struct Link {
    pub message: String,
    pub span: Option<Span>,
    /// Where in `message` the words start that say only that a value becomes unknown.
    pub unknown_from: Option<usize>,
}

/// The kind of origin that a chain ends at.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ChainEnd"))]
pub(super) enum End {
    /// The trail was lost.
    #[default]
    Lost,
    /// Something that the configuration or a variable's value says.
    Written,
    Function,
    Schema,
    /// The object is new.
    Creation,
    State,
    Drift,
    /// A flag of the plan.
    Option,
    /// Planpad cannot know what OpenTofu would.
    Limit,
    /// The cloud will refuse the change.
    Refusal,
    Error,
}

/// A part of the value of one instance of a declaration.
#[derive(Clone, PartialEq)]
pub(super) struct Spot {
    pub frame: FrameId,
    pub id: NodeId,
    pub key: InstanceKey,
    pub path: Path,
    /// It means the block's `count`, `for_each` or `enabled`, and not its value.
    pub is_repetition: bool,
}

/// A property of a value that has a recorded cause.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quality {
    Unknown,
    Sensitive,
    Ephemeral,
}

/// What a chain has to account for next.
pub(super) enum Step<'p> {
    Has(Spot, Quality, CauseId),
    /// Its known value is not what it was. That is given where the state tells.
    Changed(Spot, Option<Value>),
    Action(&'p Change),
    Failure(NodeId),
    Each(Vec<Step<'p>>),
    End(End),
}

/// Builds chains from a finished plan. Each kind of question adds its methods in a file of its own.
pub(super) struct Tracer<'p> {
    pub planner: &'p Planner,
    pub walk: &'p Walk,
    pub graph: &'p Graph,
    pub config: &'p Config,
    pub cx: &'p Context,
    /// Today's configuration over the state as it was last written.
    pub earlier: OnceCell<Walk>,
}

impl<'p> Tracer<'p> {
    /// Renews the fuel, so that what the plan spent does not cut an explanation short.
    pub fn new(planner: &'p Planner) -> Tracer<'p> {
        let (walk, program) = (&planner.walk, &*planner.walk.program);
        let (graph, config, cx) = (&program.graph, &program.config, &*program.cx);
        walk.program.cx.renew_work();
        Tracer { planner, walk, graph, config, cx, earlier: OnceCell::new() }
    }

    /// `opening` is as in [`Chain::tell`].
    pub fn chain(&self, opening: &'static str, first: &mut dyn FnMut(&mut Chain) -> Step<'p>) -> Chain {
        let mut chain = Chain { opening, ..Chain::default() };
        let mut waiting = vec![first(&mut chain)];
        // A chain goes only to what a node needs, so this bound is met only if that ever stops being so.
        for _ in 0..4 * self.graph.nodes.len() + 64 {
            match waiting.pop() {
                None => break,
                Some(Step::Has(spot, quality, cause)) => waiting.push(self.has(&mut chain, spot, quality, cause)),
                Some(Step::Changed(spot, old)) => waiting.push(self.changed(&mut chain, spot, old)),
                Some(Step::Action(change)) => waiting.push(self.action(&mut chain, change)),
                Some(Step::Failure(id)) => waiting.push(self.failure(&mut chain, id)),
                // The list is a stack, so reversing has the first one followed first.
                Some(Step::Each(steps)) => waiting.extend(steps.into_iter().rev()),
                Some(Step::End(end)) => chain.end = end,
            }
        }
        if chain.links.len() > MOST_LINKS {
            let skipped = MOST_LINKS / 2..chain.links.len() - MOST_LINKS / 2 + 1;
            let span = chain.links[skipped.start].span;
            let message = format!("From here it passes through {} more steps.", skipped.len());
            chain.links.splice(skipped, [Link { message, span, unknown_from: None }]);
        }
        chain
    }

    /// The change of the current object, be it planned or refused by `prevent_destroy`.
    pub fn change(&self, address: &ResourceInstance) -> Option<&'p Change> {
        let changes = &self.planner.plan.changes;
        let planned = changes.get(changes.partition_point(|change| change.address < *address));
        planned
            .into_iter()
            .chain(&self.planner.refused)
            .find(|change| change.address == *address && change.deposed.is_none())
    }

    /// `None` where the configuration no longer has its block, or the instance of its module.
    pub fn spot_of(&self, address: &ResourceInstance, path: Path) -> Option<Spot> {
        let (id, frame) = (self.node_of(address)?, self.walk.find_frame(&address.module)?);
        Some(Spot { key: address.key.clone(), path, ..Spot::new(frame, id) })
    }

    /// The node of the instance's block, unless the configuration no longer has it.
    pub fn node_of(&self, address: &ResourceInstance) -> Option<NodeId> {
        self.graph.find_resource(self.config, &address.config_resource())
    }

    /// For a resource.
    pub fn address_of(&self, spot: &Spot) -> ResourceInstance {
        ResourceInstance {
            module: self.walk.frames[spot.frame].address.clone(),
            resource: self.graph.block(self.config, spot.id).address.clone(),
            key: spot.key.clone(),
        }
    }
}

impl Spot {
    /// The whole value of `id`, with no instance key.
    pub fn new(frame: FrameId, id: NodeId) -> Spot {
        Spot { frame, id, key: InstanceKey::None, path: Path::new(), is_repetition: false }
    }

    /// The `count`, `for_each` or `enabled` of `id`.
    pub fn repetition(frame: FrameId, id: NodeId) -> Spot {
        Spot { is_repetition: true, ..Spot::new(frame, id) }
    }
}

impl Chain {
    /// Adds a sentence, which is given without its capital and its full stop.
    pub(super) fn say(&mut self, span: Option<Span>, mut message: String) {
        message.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        self.links.push(Link { message: message + ".", span, unknown_from: None });
        self.opening = "";
    }

    /// As [`Chain::say`]. The first sentence of a chain has its opening between the two parts.
    pub(super) fn tell(&mut self, span: Option<Span>, subject: &str, predicate: &str) {
        self.say(span, format!("{subject} {}{predicate}", self.opening));
    }

    /// Sets the words that [`Chain::tell`] puts after the subject of the next sentence.
    pub(super) fn open_with(&mut self, opening: &'static str) {
        self.opening = opening;
    }
}

impl Quality {
    /// Of the value itself, not of its elements.
    pub fn of(self, value: &Value) -> Option<CauseId> {
        match self {
            Quality::Unknown => value.cause(),
            Quality::Sensitive => value.marks().sensitive_cause(),
            Quality::Ephemeral => value.marks().ephemeral_cause(),
        }
    }

    /// Visits each part that has it on the way along `path`, or inside what that leads to, until `visit` says stop.
    pub fn search(self, value: &Value, path: &[PathStep], visit: &mut dyn FnMut(&Path, CauseId) -> bool) {
        self.search_from(value, path, &mut Path::new(), visit);
    }

    /// The first few such parts.
    pub fn parts(self, value: &Value, path: &[PathStep], most: usize) -> Vec<(Path, CauseId)> {
        let mut found = Vec::new();
        self.search(value, path, &mut |path, cause| {
            found.push((path.clone(), cause));
            found.len() < most
        });
        found
    }

    /// The words that follow the subject in the first sentence of a chain about this quality.
    pub fn opening(self) -> &'static str {
        match self {
            Quality::Unknown => "is not known until apply because it ",
            Quality::Sensitive => "is sensitive because it ",
            Quality::Ephemeral => "is ephemeral because it ",
        }
    }

    fn search_from(
        self,
        value: &Value,
        ahead: &[PathStep],
        behind: &mut Path,
        visit: &mut dyn FnMut(&Path, CauseId) -> bool,
    ) -> bool {
        if self.of(value).is_some_and(|cause| !visit(behind, cause)) {
            return false;
        }
        let mut enter = |step, child: &Value| {
            behind.push(step);
            let goes_on = self.search_from(child, ahead.get(1..).unwrap_or_default(), behind, visit);
            behind.pop();
            goes_on
        };
        let may_hold =
            |child: &Value| if self == Quality::Unknown { !child.is_wholly_known() } else { child.has_marks() };
        match ahead.first().map(|step| (step, value.position_of(step))) {
            Some((_, Some(at))) => enter(value.step_to(at), &value.children()[at]),
            Some((step, None)) => value
                .as_mapping()
                .and_then(|mapping| mapping.unlisted())
                .is_none_or(|unlisted| enter(step.clone(), &unlisted)),
            None => value
                .children()
                .iter()
                .enumerate()
                .all(|(at, child)| !may_hold(child) || enter(value.step_to(at), child)),
        }
    }
}
