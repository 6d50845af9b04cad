//! Why a value is unknown or sensitive, why a resource changes as it does, and how it was planned.
//!
//! Everything here is worked out on request from a finished plan, so a keystroke pays for none of it.
//!
//! Invariants: each link of a chain is true by itself, and none shows a value that the plan hides.

mod actions;
mod changed;
mod cursor;
mod failures;
mod places;
mod question;
mod removals;
mod site;
mod stages;
mod target;
mod trace;
mod values;
mod waiting;
mod words;

use std::rc::Rc;

pub use cursor::{BlockNodes, block_at};
pub use failures::annotate;
use planpad_language::source::{Range, Sources};
use planpad_language::syntax::Expr;
use planpad_language::value::Value;
use planpad_planner::graph::NodeId;
use planpad_planner::plan::Planner;
use planpad_planner::walk::At;
use serde::Serialize;
pub use stages::{StagedInstance, Stages, instances};
pub use target::explain;
pub use trace::Chain;

use self::trace::Quality;
use crate::analysis::Latest;

/// One link of an explanation.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Cause", optional_fields))]
pub struct ShownLink {
    /// One sentence, with code between backticks.
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
}

/// From an effect back to its origin.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Chain"))]
pub struct ShownChain {
    pub links: Vec<ShownLink>,
    /// `limit` is what Planpad cannot know, and `lost` is a fault of Planpad's.
    end: trace::End,
}

/// Explains the entry at this position of the analysis, or the value at `path` in it. `None` if there is no such entry.
pub fn why(latest: &Latest, entry: usize, path: Option<&str>, is_prior: bool) -> Option<Vec<ShownChain>> {
    let (planner, subject) = latest.planned.planner.as_ref().zip(latest.subjects.get(entry))?;
    let chains = trace::Tracer::new(planner).about_entry(*subject, path, is_prior);
    Some(chains.into_iter().map(|chain| chain.show(&planner.walk.program.cx.sources)).collect())
}

/// How the resource instance at `address` was planned, stage by stage.
pub fn stages_of(planner: &Planner, address: &str) -> Option<Stages> {
    stages::of(&trace::Tracer::new(planner), address)
}

/// A chain for each of unknown, sensitive and ephemeral that `value` is at any depth. It must have been evaluated at
/// `at` from `whole` or a part of that. `owner` is the resource or module call that gives `at` its `each`, if any.
pub fn of_expression(
    planner: &Planner,
    at: At,
    owner: Option<NodeId>,
    whole: &Rc<Expr>,
    value: &Value,
) -> Vec<ShownChain> {
    let (tracer, site) = (trace::Tracer::new(planner), site::Site::of_expression(at, owner, whole));
    let chain = |quality: Quality| {
        Some(tracer.in_expression(&site, whole.span, quality, quality.parts(value, &[], 1).pop()?.1))
    };
    let chains = [Quality::Unknown, Quality::Sensitive, Quality::Ephemeral].into_iter().filter_map(chain);
    chains.map(|chain| chain.show(&tracer.cx.sources)).collect()
}

impl Chain {
    /// Turns spans into ranges, which the page and the commands can show.
    pub fn show(self, sources: &Sources) -> ShownChain {
        let show =
            |link: trace::Link| ShownLink { message: link.message, range: link.span.map(|span| sources.range(span)) };
        ShownChain { links: self.links.into_iter().map(show).collect(), end: self.end }
    }
}

/// The message and its place, as a command prints them.
impl std::fmt::Display for ShownLink {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.message)?;
        self.range.as_ref().map_or(Ok(()), |range| write!(out, " ({}:{})", range.filename, range.start.line))
    }
}
