//! The value of any expression, for each instance and iteration.
//!
//! `locate` finds what is written at a place, and `sites` where the configuration evaluates it. `replay` evaluates it
//! there again under a probe, and `rows` words what the probe saw. `wasm/js/queries/inspect.ts` describes each query.
//!
//! Invariants: an analysis records nothing for this module. A value comes from the same evaluator, the same slots
//! and the same clock as the plan's did.

mod inline;
mod locate;
mod nodes;
mod print;
mod replay;
mod rows;
mod sites;

use planpad_language::eval::Target;
use planpad_language::source::{Range, Span};
use planpad_planner::graph::NodeId;
use planpad_planner::walk::Status;
pub use print::joined;
pub use rows::Row;
use serde::{Deserialize, Serialize};

use self::locate::{FileKind, Focus, Written};
use self::print::Printer;
use self::rows::Writer;
use self::sites::Site;
use crate::commands::{self, Planned};
use crate::explain::ShownLink as Note;
use crate::view::{self, Query, Reply};

/// Of the rows in one answer, this many get whole chains.
const TRACED: usize = 20;

/// Which of the values at a place to give.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wish {
    /// How many expressions to go outwards from the innermost.
    pub level: usize,
    pub reveal: bool,
    /// Keeps the rows whose instance or iteration has this text.
    pub filter: String,
    pub skip: usize,
    pub take: usize,
    /// Gives one row where all would say the same.
    pub merge: bool,
}

#[derive(Serialize)]
pub struct Inspection {
    pub range: Range,
    /// One for each `level`: whether a traversal goes on after that expression.
    pub steps: Vec<bool>,
    pub notes: Vec<Note>,
    pub total: usize,
    /// Of `total`, after the filter.
    pub matching: usize,
    /// There are more than `total`.
    pub capped: bool,
    pub merged: bool,
    pub rows: Vec<Row>,
}

#[derive(Deserialize)]
struct Question {
    path: String,
    /// In UTF-16 units.
    #[serde(default)]
    start: u32,
    #[serde(default)]
    end: u32,
    #[serde(default)]
    wish: Wish,
}

#[derive(Serialize)]
struct Evaluation {
    text: Option<String>,
    diagnostics: Vec<view::Shown>,
}

pub fn answer(query: &Query) -> Reply {
    let planned = query.latest.map(|latest| &latest.planned);
    let place = |Question { path, start, end, .. }: &Question| {
        let source = planned?.program.cx.sources.find(path)?;
        let start = source.byte_at(*start);
        Some((planned?, Span::new(source.id, start, source.byte_at(*end).max(start + 1))))
    };
    match query.name {
        "at" => query.reply(|own: Question| place(&own).and_then(|(planned, at)| inspect(planned, at, &own.wish))),
        "inline" => {
            query.reply(|own: Question| place(&own).map_or(Vec::new(), |(planned, at)| inline::hints(planned, at.file)))
        }
        "nodes" => query.reply(|own: Question| place(&own).map_or(Vec::new(), |(planned, at)| nodes::at(planned, at))),
        "instances" => {
            query.reply(|ids: Vec<String>| planned.map_or(Vec::new(), |planned| nodes::instances(planned, &ids)))
        }
        "scopes" => {
            query.reply(|(): ()| planned.map_or(Vec::new(), |planned| commands::module_instances(planned.walk())))
        }
        "evaluate" => {
            query.reply(|(module, line): (String, String)| planned.map(|planned| evaluate(planned, &module, &line)))
        }
        _ => query.unknown(),
    }
}

/// The values of the smallest expression that holds `at`. `None` if nothing there has a value.
pub fn inspect(planned: &Planned, at: Span, wish: &Wish) -> Option<Inspection> {
    let program = &planned.program;
    let source = program.cx.sources.get(at.file);
    let is_given = program.given.values().any(|given| given.span.is_some_and(|span| span.file == at.file));
    let kind = if is_given { FileKind::Variables } else { FileKind::of(&source.path) };
    let (sites, foci) = sites_and_foci(planned, locate::written_at(&source, kind, at), at)?;
    let focus = foci.get(wish.level).or(foci.last())?;

    planned.program.cx.renew_work();
    let mut found = Vec::new();
    sites.iter().for_each(|site| replay::replay(planned, site, &focus.target, &mut found));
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
    for site in &sites {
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
    foci.retain(|focus| written.kind == FileKind::Template || is_covered(focus));
    Some((sites, foci))
}

fn evaluate(planned: &Planned, module: &str, line: &str) -> Evaluation {
    let (walk, mut diagnostics) = (planned.walk(), Vec::new());
    let frame = commands::find_scope(walk, module).map_err(|error| diagnostics.push(error)).ok();
    let text = frame.and_then(|frame| commands::evaluate_in(walk, frame, line, &mut diagnostics));
    Evaluation { text, diagnostics: view::show(&walk.program.cx.sources, diagnostics).0 }
}
