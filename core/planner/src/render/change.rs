//! What a plan says about each change: whether it is shown, its heading and its diff.

use planpad_language::address::{InstanceKey, Mode, ResourceInstance};
use planpad_language::dialect::{Dialect, Switch, Switches};
use planpad_language::value::{PathStep, Type, Value};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::attribute_name;
use super::diff::{self, Diff, Edit, Pair};
use super::json::write_key;
use super::marks::for_plan;
use super::print::{DiffLine, Lines, Printer, Style};
use crate::plan::{Action, Change, OutputChange, Plan, PlanMode, Reason};

/// As in a plan's last line, where a replacement is one add and one destroy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Totals {
    pub import: usize,
    pub add: usize,
    pub change: usize,
    pub destroy: usize,
    pub forget: usize,
    /// Runs of Terraform's actions.
    pub invoke: usize,
}

impl Totals {
    /// What a summary line ends with if actions run. `verb` is `to invoke` or `invoked`.
    pub fn actions_text(&self, verb: &str) -> String {
        if self.invoke == 0 { String::new() } else { format!(" Actions: {} {verb}.", self.invoke) }
    }

    /// As the summary line of `dialect` has them, which may not count what is forgotten.
    pub fn counted_in(self, dialect: Dialect) -> Totals {
        Totals { forget: if dialect.has(Switch::ForgettingIsCounted) { self.forget } else { 0 }, ..self }
    }
}

/// How a remark under a heading is printed.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    Parenthesised,
    /// In parentheses, and one column to the left, like the forgotten object that it is about.
    Outdented,
    Bare,
}

/// The counts in a plan's summary line. A replacement counts as both an add and a destroy.
pub fn totals(plan: &Plan) -> Totals {
    let mut totals = Totals { invoke: plan.invocations.len(), ..Totals::default() };
    for change in plan.changes.iter().filter(|change| is_shown(change)) {
        totals.import += usize::from(change.importing.is_some());
        totals.add += usize::from(change.action == Action::Create || change.action.is_replace());
        totals.change += usize::from(change.action == Action::Update);
        totals.destroy += usize::from(change.action == Action::Delete || change.action.is_replace());
        totals.forget += usize::from(change.action == Action::Forget);
    }
    totals
}

/// Whether the plan's text has an entry for it.
pub fn is_shown(change: &Change) -> bool {
    match (change.address.resource.mode, change.action) {
        (Mode::Ephemeral, _) | (Mode::Data, Action::Delete) => false,
        (_, Action::NoOp) => moved_from(change).is_some() || change.importing.is_some(),
        _ => true,
    }
}

/// The positions of the drift that the plan's text has entries for.
pub fn shown_drift(plan: &Plan) -> Vec<usize> {
    drift_bodies(plan).into_iter().map(|(at, _)| at).collect()
}

/// The object's address, and its key if it is deposed.
pub fn object_name(Change { address, deposed, .. }: &Change) -> String {
    deposed.as_ref().map_or_else(|| address.text(), |key| format!("{address} (deposed object {key})"))
}

/// The words that follow the address, and the remarks under them without their parentheses.
pub fn headline(change: &Change, is_drift: bool, dialect: Dialect) -> (String, Vec<String>) {
    let words = match moved_from(change).filter(|_| change.action == Action::NoOp) {
        Some(from) => format!("has moved from {from}"),
        None => fate(change, is_drift, dialect).to_owned(),
    };
    let words = match &change.deposed {
        Some(key) => format!("(deposed object {key}) {words}"),
        None => words,
    };
    (words, remarks(change, dialect).into_iter().map(|(_, text)| text).collect())
}

/// The body of a resource's diff.
pub fn change_lines(change: &Change, switches: impl Into<Switches>) -> Vec<DiffLine> {
    Body::of(change, switches.into()).lines()
}

/// The body of the diff of one of `plan`'s drifted objects, as its text shows it.
pub fn drift_lines(plan: &Plan, change: &Change) -> Vec<DiffLine> {
    let paths = plan.relevant.iter().filter(|(address, _)| *address == change.address);
    Body::of_drift(plan, change, paths.map(|(_, path)| path.as_slice()).collect()).lines()
}

/// The `name = value` lines of an output's change.
pub fn output_lines(change: &OutputChange, switches: impl Into<Switches>) -> Vec<DiffLine> {
    let (mut out, switches) = (Lines::default(), switches.into());
    let diff = output_diff(change, change.sensitive, switches);
    Printer::to_lines(&mut out, true, switches).assignment(&attribute_name(&change.name), 0, &diff, Style::default());
    out.lines
}

/// The two sides of a change, ready to be compared.
pub(super) struct Body<'a> {
    pub change: &'a Change,
    switches: Switches,
    before: Value,
    after: Value,
    /// The paths whose changes are shown. An empty path stands for all.
    relevant: Vec<&'a [PathStep]>,
}

impl<'a> Body<'a> {
    /// The body of `change`, with every attribute relevant.
    pub fn of(change: &'a Change, switches: Switches) -> Body<'a> {
        // Where forgetting is no kind of removal, the object is shown as it stays.
        let stays = change.action == Action::Forget && !switches.has(Switch::ForgettingIsCounted);
        let after = if stays { &change.before } else { &change.after };
        let [before, after] = [&change.before, after].map(|side| for_plan(&change.schema.block, side, switches));
        Body { change, switches, before, after, relevant: vec![&[]] }
    }

    /// The same body, with sensitive values shown.
    pub fn revealed(self) -> Body<'a> {
        Body { before: self.change.before.unmarked_deep(), after: self.change.after.unmarked_deep(), ..self }
    }

    /// From its opening brace to its closing one.
    pub fn write(&self, out: &mut super::Styled) {
        self.print(Printer::to_text(out, self.has_symbols(), self.switches));
    }

    fn has_symbols(&self) -> bool {
        !self.is_bare() && self.change.action != Action::Invoke
    }

    fn of_drift(plan: &Plan, change: &'a Change, relevant: Vec<&'a [PathStep]>) -> Body<'a> {
        let whole = Body::of(change, plan.dialect.into());
        if plan.mode == PlanMode::RefreshOnly { whole } else { Body { relevant, ..whole } }
    }

    /// Whether it is printed as a removal without any symbols or arrows.
    fn is_bare(&self) -> bool {
        self.change.action == Action::Forget && self.switches.has(Switch::ForgettingIsCounted)
    }

    fn lines(&self) -> Vec<DiffLine> {
        let mut out = Lines::default();
        self.print(Printer::to_lines(&mut out, self.has_symbols(), self.switches));
        let mut lines = out.lines;
        lines.pop();
        lines.iter_mut().for_each(|line| line.depth = line.depth.saturating_sub(1));
        lines
    }

    fn print(&self, mut printer: Printer) {
        let style = Style::default().bare(self.is_bare());
        printer.diff(&self.diff(), style.showing_unchanged(self.change.importing.is_some()));
    }

    fn differs(&self) -> bool {
        self.diff().edit != Edit::Keep
    }

    fn diff(&self) -> Diff<'_> {
        let pair = Pair::of_values(&self.before, &self.after, self.switches).replaced_at(&self.change.replace_paths);
        diff::block(&pair.only_at(self.relevant.clone()), &self.change.schema.block)
    }
}

pub(super) fn output_diff(change: &OutputChange, is_hidden: bool, switches: Switches) -> Diff<'_> {
    let pair = Pair::of_values(&change.before, &change.after, switches).sensitive_if(is_hidden);
    diff::of_type(&pair.keeping_empty_strings(true), &Type::Dynamic)
}

/// A refresh-only plan shows all drift. Any other shows what its changes may follow from, and none if it is empty.
pub(super) fn drift_bodies(plan: &Plan) -> Vec<(usize, Body<'_>)> {
    let shows_all = plan.mode == PlanMode::RefreshOnly;
    if plan.drift.is_empty() || !shows_all && is_empty(plan) {
        return Vec::new();
    }
    let mut relevant: FxHashMap<&ResourceInstance, Vec<&[PathStep]>> = FxHashMap::default();
    for (address, path) in &plan.relevant {
        relevant.entry(address).or_default().push(path);
    }
    let shown = plan.drift.iter().enumerate().filter(|(_, change)| is_shown(change)).filter_map(|(at, change)| {
        let paths = relevant.get(&change.address).cloned().or(shows_all.then(Vec::new))?;
        Some((at, Body::of_drift(plan, change, paths))).filter(|(_, body)| shows_all || body.differs())
    });
    shown.collect()
}

pub(super) fn moved_from(change: &Change) -> Option<&ResourceInstance> {
    change.moved_from.as_ref().filter(|from| **from != change.address)
}

pub(super) fn fate(change: &Change, is_drift: bool, dialect: Dialect) -> &'static str {
    match (change.action, change.reason) {
        (Action::NoOp, _) if change.importing.is_some() => "will be imported",
        (Action::NoOp, _) => "will not change",
        (Action::Create, _) => "will be created",
        (Action::Invoke, _) => "will be invoked",
        (Action::Read, _) => "will be read during apply",
        (Action::Update, _) if is_drift => "has changed",
        (Action::Update, _) => "will be updated in-place",
        (Action::Delete, _) if is_drift => "has been deleted",
        (Action::Delete, _) => "will be destroyed",
        (Action::Forget, _) if dialect.has(Switch::ForgettingIsCounted) => {
            "will be removed from the OpenTofu state but will not be destroyed"
        }
        (Action::Forget, _) => "will no longer be managed by Terraform, but will not be destroyed",
        (_, Some(Reason::ReplaceBecauseTainted)) if dialect.has(Switch::TerraformSummaries) => {
            "is tainted, so must be replaced"
        }
        (_, Some(Reason::ReplaceBecauseTainted)) => "is tainted, so it must be replaced",
        (_, Some(Reason::ReplaceByRequest)) => "will be replaced, as requested",
        (_, Some(Reason::ReplaceByTriggers)) => "will be replaced due to changes in replace_triggered_by",
        (Action::CreateThenDelete | Action::DeleteThenCreate, _) => "must be replaced",
    }
}

pub(super) fn remarks(change: &Change, dialect: Dialect) -> Vec<(Layout, String)> {
    let usual = |text: String| (Layout::Parenthesised, text);
    let mut remarks = Vec::from_iter(reason_remark(change).map(usual));
    if change.action == Action::Forget && !dialect.has(Switch::ForgettingIsCounted) {
        remarks.push((Layout::Outdented, "destroy = false is set in the configuration".to_owned()));
    }
    if change.deposed.is_some() && matches!(change.action, Action::Delete | Action::Forget) {
        remarks.push(usual("left over from a partially-failed replacement of this instance".to_owned()));
    }
    let from = moved_from(change);
    if change.action == Action::NoOp && from.is_none() {
        remarks.extend(change.generated_config.as_ref().map(|_| usual("config will be generated".to_owned())));
        return remarks;
    }
    remarks.extend(from.filter(|_| change.action != Action::NoOp).map(|from| usual(format!("moved from {from}"))));
    if let Some(id) = &change.importing {
        remarks.push(usual(match change.import_identity {
            Some(_) => "will be imported first".to_owned(),
            None => format!("imported from \"{id}\""),
        }));
        if change.action.is_replace() {
            remarks.push((Layout::Bare, "Warning: this will destroy the imported resource".to_owned()));
        }
    }
    remarks
}

fn reason_remark(change: &Change) -> Option<String> {
    let ResourceInstance { module, resource, key } = &change.address;
    let key_json = || {
        let mut text = String::new();
        write_key(key, &mut text);
        text
    };
    let remark = match (change.action, change.reason?) {
        (Action::Read, Reason::ReadBecauseConfigUnknown) => "config refers to values not yet known",
        (Action::Read, Reason::ReadBecauseDependencyPending) => {
            "depends on a resource or a module with changes pending"
        }
        (Action::Read, Reason::ReadBecauseCheckNested) => "config will be reloaded to verify a check block",
        (Action::Delete, Reason::DeleteBecauseNoResourceConfig) => {
            &format!("because {resource} is not in configuration")
        }
        (Action::Delete, Reason::DeleteBecauseNoModule) => &format!("because {module} is not in configuration"),
        (Action::Delete, Reason::DeleteBecauseNoMoveTarget) => {
            let from = moved_from(change).map(ToString::to_string).unwrap_or_default();
            &format!("because {from} was moved to {}, which is not in configuration", change.address)
        }
        (Action::Delete, Reason::DeleteBecauseWrongRepetition) => match key {
            InstanceKey::None => "because resource uses count or for_each",
            InstanceKey::Index(_) => "because resource does not use count",
            InstanceKey::Name(_) => "because resource does not use for_each",
        },
        (Action::Delete, Reason::DeleteBecauseCountIndex) => {
            &format!("because index [{}] is out of range for count", key_json())
        }
        (Action::Delete, Reason::DeleteBecauseEachKey) => {
            &format!("because key [{}] is not in for_each map", key_json())
        }
        (Action::Delete, Reason::DeleteBecauseEnabledFalse) => "because enabled is false",
        _ => return None,
    };
    Some(remark.to_owned())
}

/// Judged by what can be seen: a replacement that changes no attribute does not count.
fn is_empty(plan: &Plan) -> bool {
    let is_seen = |change: &Change| {
        is_shown(change) && (moved_from(change).is_some() || Body::of(change, plan.dialect.into()).differs())
    };
    !plan.changes.iter().any(is_seen)
        && plan
            .outputs
            .iter()
            .all(|output| output_diff(output, output.sensitive, plan.dialect.into()).edit == Edit::Keep)
}
