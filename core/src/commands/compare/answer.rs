//! One dialect's plan, in the parts that are compared.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use planpad_language::config::Cache;
use planpad_language::diagnostic::Code;
use planpad_language::dialect::{Dialect, Switch, Switches};
use planpad_language::eval::Context;
use planpad_language::source::Range;
use planpad_planner::plan::{Action, Change, OutputChange, Plan, Planner};
use planpad_planner::render::{self, DiffLine, PartKind};

use super::{Citations, Verdict, text};
use crate::commands::diagnostic_json::is_error;
use crate::commands::{Request, Run, plan_without_advice};
use crate::view::{self, Shown};

/// The switches that change only how a diff is printed.
const LAYOUT: [Switch; 7] = [
    Switch::ListsByIndex,
    Switch::MultilineElementsPaired,
    Switch::EmptyStringsAsNull,
    Switch::WriteOnlyStaysUnchanged,
    Switch::SecretsHideTheirSet,
    Switch::TextAfterJson,
    Switch::UnknownBlocksApart,
];

/// What one tool would say to `plan`.
pub struct Answer {
    pub dialect: Dialect,
    /// Errors and warnings.
    pub diagnostics: Vec<Shown>,
    pub is_incomplete: bool,
    cx: Rc<Context>,
    /// `None` if there are errors.
    planner: Option<Planner>,
}

/// A file and a line. Diagnostics with no place have `None`.
pub type Line = Option<(Rc<str>, u32)>;

/// The change to one object or one output.
pub struct Part<'a> {
    /// Its declaration, if it still has one.
    pub range: Option<Range>,
    plan: &'a Plan,
    subject: Subject<'a>,
}

#[derive(Clone, Copy)]
enum Subject<'a> {
    Resource(&'a Change),
    Output(&'a OutputChange),
}

impl Answer {
    /// Plans the files of `run` as the real tool would, so an unmet `required_version` is an error.
    pub fn of(run: &Run, dialect: Dialect, arguments: &[String]) -> Answer {
        let request = Request { dialect, for_page: false, ..run.request.clone() };
        // A file that came from the cache would not say which rules it meets.
        let mut cache = Cache::default();
        let mut trial = Run::new(&request, run.registry, &mut cache);
        let planned = plan_without_advice(&mut trial, arguments).map_err(|error| trial.diagnostics.push(error));
        let planner = planned.ok().and_then(|planned| planned.planner).filter(|_| !trial.has_errors());
        trial.diagnostics.retain(|diagnostic| !diagnostic.is_echo);
        let is_incomplete = trial.diagnostics.iter().any(|diagnostic| diagnostic.is_gap);
        let (diagnostics, _) = view::show(&trial.cx.sources, trial.diagnostics);
        Answer { dialect, diagnostics, is_incomplete, cx: trial.cx, planner }
    }

    /// Whether the tool would show a plan.
    pub fn is_ok(&self) -> bool {
        self.planner.is_some()
    }

    /// Its first error of that kind.
    pub fn error(&self, code: Code) -> Option<&Shown> {
        self.diagnostics.iter().find(|shown| shown.code == code)
    }

    /// The lines that have errors, whatever their wording.
    pub fn errors(&self) -> BTreeSet<Line> {
        self.diagnostics.iter().filter(|shown| is_error(shown)).map(line_of).collect()
    }

    /// Its errors and warnings, grouped by the line that they start on.
    pub fn diagnostics_by_line(&self) -> BTreeMap<Line, Vec<&Shown>> {
        let mut lines: BTreeMap<_, Vec<_>> = BTreeMap::new();
        self.diagnostics.iter().for_each(|shown| lines.entry(line_of(shown)).or_default().push(shown));
        lines
    }

    /// Each change that the plan's text shows, by its address.
    pub fn parts(&self) -> BTreeMap<String, Part<'_>> {
        let Some(Planner { plan, walk, .. }) = &self.planner else { return BTreeMap::new() };
        let (graph, config) = (&walk.program.graph, &walk.program.config);
        let part =
            |span: Option<_>, subject| Part { range: span.map(|span| self.cx.sources.range(span)), plan, subject };
        let resources = plan.changes.iter().filter(|change| render::is_shown(change)).map(|change| {
            let id = graph.find_resource(config, &change.address.config_resource());
            (render::object_name(change), part(id.map(|id| graph.header(config, id)), Subject::Resource(change)))
        });
        let outputs = plan.outputs.iter().filter(|output| output.action != Action::NoOp).map(|output| {
            let header = config.root().outputs.get(&output.name).map(|declared| declared.header);
            (format!("output.{}", output.name), part(header, Subject::Output(output)))
        });
        resources.chain(outputs).collect()
    }

    /// Adds the rules that this plan has met.
    pub fn cite(&self, citations: &mut Citations) {
        for (switch, span) in self.cx.sources.encounters.list() {
            citations.entry(switch).or_default().extend(span.map(|span| self.cx.sources.range(span)));
        }
    }

    /// All that a terminal would show.
    pub fn text(&self) -> String {
        let plan = self
            .planner
            .iter()
            .map(|planner| render::cut(render::plan_text(&planner.plan)).trim_matches('\n').to_owned());
        plan.chain(self.diagnostics.iter().map(text::placed_diagnostic)).collect::<Vec<_>>().join("\n\n")
    }
}

impl Part<'_> {
    /// As the plan's text has it.
    pub fn text(&self) -> String {
        let text = match self.subject {
            Subject::Resource(change) => render::change_text(self.plan, change),
            Subject::Output(output) => render::output_text(self.plan, output),
        };
        text.trim_matches('\n').to_owned()
    }

    /// Whether the two would do the same to the same values.
    fn acts_like(&self, other: &Part) -> bool {
        let same_course = match (self.subject, other.subject) {
            (Subject::Resource(a), Subject::Resource(b)) => {
                (a.action, a.reason, &a.importing, &a.moved_from) == (b.action, b.reason, &b.importing, &b.moved_from)
            }
            (Subject::Output(a), Subject::Output(b)) => a.action == b.action,
            _ => false,
        };
        // Printed by the same rules, they differ only where their values do.
        let switches = self.plan.dialect.into();
        same_course && self.lines(switches) == other.lines(switches)
    }

    /// Its diff without the counts of hidden attributes, which differ for nearly every cloud resource.
    fn lines(&self, switches: Switches) -> Vec<DiffLine> {
        let mut lines = match self.subject {
            // The tools lay this out differently, and also warn of it differently, which says enough.
            Subject::Resource(change) if change.action == Action::Forget => Vec::new(),
            Subject::Resource(change) => render::change_lines(change, switches),
            Subject::Output(output) => render::output_lines(output, switches),
        };
        lines.retain(|line| line.parts.iter().any(|(kind, _)| *kind != PartKind::Comment));
        // A hidden attribute with a long name also moves the equals signs.
        let parts = lines.iter_mut().flat_map(|line| &mut line.parts);
        parts.filter(|(kind, _)| *kind == PartKind::Plain).for_each(|(_, text)| text.retain(|letter| letter != ' '));
        lines
    }
}

/// How the two dialects' parts for one address differ, if they do. Cites each rule of layout that shows in them.
pub fn contrast(parts: &[Option<Part>; 2], citations: &mut Citations) -> Option<Verdict> {
    let [Some(first), Some(second)] = parts else { return Some(Verdict::Different) };
    if !first.acts_like(second) {
        return Some(Verdict::Different);
    }
    let [own, others] = [first, second].map(|part| part.lines(part.plan.dialect.into()));
    if own == others {
        return None;
    }
    for switch in LAYOUT {
        let shows = |part: &Part, usual: &[DiffLine]| {
            part.lines(Switches { dialect: part.plan.dialect, flipped: Some(switch) }) != usual
        };
        // Lists that are compared index by index pair their strings anyway, so there this rule explains nothing.
        let is_hidden_by_index = switch == Switch::MultilineElementsPaired && !shows(second, &others);
        if (shows(first, &own) || shows(second, &others)) && !is_hidden_by_index {
            citations.entry(switch).or_default().extend(first.range.clone());
        }
    }
    Some(Verdict::PrintedDifferently)
}

fn line_of(shown: &Shown) -> Line {
    shown.range.as_ref().map(|range| (range.filename.clone(), range.start.line))
}
