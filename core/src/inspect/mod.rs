//! The value of any expression, for each instance and iteration.
//!
//! `locate` finds what is written at a place, and `sites` where the configuration evaluates it. `replay` evaluates it
//! there again under a probe, and `rows` words what the probe saw.
//!
//! Invariants: an analysis records nothing for this module. A value comes from the same evaluator, the same slots
//! and the same clock as the plan's did.

mod console;
mod inline;
mod locate;
mod nodes;
mod print;
mod replay;
mod rows;
mod sites;
mod watch;

pub use console::{evaluate_in, find_scope, module_instances};
pub use inline::Hint;
pub use nodes::{Instance, instances};
use planpad_language::eval::Target;
use planpad_language::source::{Range, Sources, Span};
use planpad_planner::graph::NodeId;
use planpad_planner::walk::Status;
pub use print::joined;
pub use rows::Row;
use serde::{Deserialize, Serialize};
pub use watch::Watch;

use self::locate::{Focus, Reading, Written};
use self::print::Printer;
use self::replay::Seen;
use self::rows::Writer;
use self::sites::Site;
use crate::analysis::Planned;
use crate::explain::ShownLink as Note;
use crate::view;

/// Of the rows in one answer, this many get whole chains.
const TRACED: usize = 20;

/// Which of the values at a place to give.
#[derive(Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Wish {
    /// How many expressions to go outwards from the innermost.
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub level: usize,
    /// Shows sensitive and ephemeral values.
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub reveal: bool,
    /// Keeps the rows whose instance or iteration has this text.
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub filter: String,
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub skip: usize,
    pub take: usize,
    /// Gives one row where all would say the same.
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub merge: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Inspection {
    pub range: Range,
    /// One for each `level`: whether a traversal goes on after that expression.
    pub steps: Vec<bool>,
    /// What holds for all rows.
    pub notes: Vec<Note>,
    pub total: usize,
    /// Of `total`, after the filter.
    pub matching: usize,
    /// There are more than `total`.
    pub capped: bool,
    /// The one row stands for all.
    pub merged: bool,
    pub rows: Vec<Row>,
}

/// The text from `start` to `end`, or the character at `start`. Both count UTF-16 units of the file's exact text.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Selection {
    path: String,
    start: Option<u32>,
    end: Option<u32>,
}

/// A selection, and which of its values to give.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct ValueQuestion {
    pub path: String,
    start: u32,
    end: Option<u32>,
    #[serde(default)]
    wish: Wish,
}

/// What a line of the console gives.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Evaluation {
    /// Null if the line has an error.
    text: Option<String>,
    diagnostics: Vec<view::Shown>,
}

impl Selection {
    fn span(&self, sources: &Sources) -> Option<Span> {
        let source = sources.find_from_top(&self.path)?;
        let [start, end] = [self.start, self.end].map(|offset| source.byte_at(offset.unwrap_or_default()));
        Some(Span::new(source.id, start, end.max(start + 1)))
    }
}

/// As [`inspect`], for a place as the editor counts.
pub fn values_at(planned: &Planned, ValueQuestion { path, start, end, wish }: ValueQuestion) -> Option<Inspection> {
    inspect(planned, Selection { path, start: Some(start), end }.span(&planned.program.cx.sources)?, &wish)
}

/// The values to show beside the locals and outputs of the selection's file.
pub fn inline_hints(planned: &Planned, selection: &Selection) -> Vec<Hint> {
    selection.span(&planned.program.cx.sources).map_or(Vec::new(), |span| inline::hints(planned, span.file))
}

/// The ids of the graph's nodes and modules whose declaration holds the selection.
pub fn nodes_at(planned: &Planned, selection: &Selection) -> Vec<String> {
    selection.span(&planned.program.cx.sources).map_or(Vec::new(), |span| nodes::at(planned, span))
}

/// The values of the smallest expression that holds `at`. `None` if nothing there has a value.
pub fn inspect(planned: &Planned, at: Span, wish: &Wish) -> Option<Inspection> {
    let program = &planned.program;
    let source = program.cx.sources.get(at.file);
    let is_given = program.given.values().any(|given| given.span.is_some_and(|span| span.file == at.file));
    let kind = if is_given { Reading::Variables } else { Reading::of(&source.path) };
    let (sites, foci) = sites_and_foci(planned, locate::written_at(&source, kind, at), at)?;
    let level = wish.level.min(foci.len().checked_sub(1)?);

    planned.program.cx.renew_work();
    let mut found = Vec::new();
    sites.iter().for_each(|site| replay::replay(planned, site, &foci[level].target, &mut found));
    inspection(planned, (&foci, level), found, &sites, wish)
}

/// Words what was `found` for the focus at `level`.
fn inspection(
    planned: &Planned,
    (foci, level): (&[Focus], usize),
    mut found: Vec<Seen>,
    sites: &[Site],
    wish: &Wish,
) -> Option<Inspection> {
    let (program, focus) = (&planned.program, &foci[level]);
    let printer = Printer { causes: &program.cx.causes, reveals: wish.reveal };
    let writer = Writer { planned, printer };
    found.dedup_by(|later, earlier| writer.repeats(earlier, later));
    let (first, total) = (found.first()?, found.len());
    let merged = wish.merge && total > 1 && found.iter().all(|other| writer.agree(first, other));
    if merged {
        found.truncate(1);
    } else if !wish.filter.is_empty() {
        found.retain(|seen| seen.instance.contains(&wish.filter) || writer.iteration(seen).contains(&wish.filter));
    }

    let mut notes: Vec<Note> = Vec::new();
    for site in sites {
        let is_left_out = |node: &NodeId| !matches!(planned.walk().status[*node], Status::Failed);
        let status = site.node.filter(is_left_out).and_then(|node| writer.status(node));
        for note in site.remark.map(|remark| writer.note(remark, None)).into_iter().chain(status) {
            if notes.len() < 3 && notes.iter().all(|other| other.message != note.message) {
                notes.push(note);
            }
        }
    }
    Some(Inspection {
        range: program.cx.sources.range(focus.span),
        steps: foci.iter().map(|focus| focus.is_step).collect(),
        notes,
        total,
        matching: found.len(),
        capped: total >= replay::MOST_VALUES,
        merged,
        rows: found
            .iter()
            .skip(wish.skip)
            .take(wish.take)
            .enumerate()
            .map(|(at, seen)| writer.row(seen, at < TRACED))
            .collect(),
    })
}

fn sites_and_foci(planned: &Planned, written: Written, at: Span) -> Option<(Vec<Site<'_>>, Vec<Focus>)> {
    let named = written.block.as_ref().map(|block| (block, sites::of_name(&planned.program, block, at)));
    if let Some((block, sites)) = named.filter(|(_, sites)| !sites.is_empty()) {
        let span = block.labels.last()?.span;
        return Some((sites, vec![Focus::new(span, Target::Expression(span))]));
    }
    let sites = sites::sites(&planned.program, &written, written.foci.first()?.target.span());
    let mut foci = written.foci;
    // In JSON, the blocks around an expression are objects too.
    let is_covered = |focus: &Focus| sites.iter().any(|site| site.covers(focus.target.span()));
    foci.retain(|focus| written.kind == Reading::Template || is_covered(focus));
    Some((sites, foci))
}

/// Evaluates a line of the console against the plan, in the module instance at the address `module`.
pub fn evaluate(planned: &Planned, module: &str, line: &str) -> Evaluation {
    let (walk, mut diagnostics) = (planned.walk(), Vec::new());
    let frame = find_scope(walk, module).map_err(|error| diagnostics.push(error)).ok();
    let text = frame.and_then(|frame| evaluate_in(walk, frame, line, &mut diagnostics));
    Evaluation { text, diagnostics: view::show(&walk.program.cx.sources, diagnostics).0 }
}
