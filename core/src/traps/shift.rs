//! Items of a list that changed places under `count`, so that instances take over each other's values.

use std::collections::{BTreeMap, BTreeSet};

use planpad_language::address::{Address, InstanceKey, Mode, ModuleInstance, ResourceInstance};
use planpad_language::config::{Config, ModuleCall, ModuleId, Repetition, ResourceBlock};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::order::Inserted;
use planpad_language::source::Span;
use planpad_language::syntax::{Access, Body, Expr, ExprKind};
use planpad_language::value::{Path, Value, json};
use planpad_planner::graph::find_module;
use planpad_planner::plan::{Action, Change, Planner};

use super::likeness::each_difference;
use super::{Trials, current_changes, draft, keyed, moving};

/// A resource or a module call that has `count`.
#[derive(Clone)]
pub struct Counted<'c> {
    /// Within its module, without a key.
    pub address: Address,
    pub header: Span,
    pub count: &'c Expr,
    pub body: &'c Body,
}

/// The instances of one block in one instance of its module, and where their values went.
pub struct Shift<'c> {
    pub module: ModuleId,
    pub frame: ModuleInstance,
    pub block: Counted<'c>,
    /// The new index of the item at each old one. An item that left the list has none.
    pub places: BTreeMap<usize, usize>,
    replaced: usize,
    updated: usize,
}

/// What identifies a value within an instance: the rest of its resource's address, and its path.
type Slot = (String, Path);

/// Adds advice for each block whose instances shift. Blocks that share one fix share one piece of advice.
pub fn find(trials: &mut Trials, advice: &mut Vec<Diagnostic>) {
    let shifts = shifts(trials.planner);
    let mut told = BTreeSet::new();
    // Collecting keeps the last entry for a key, so reversing keeps each block's first shift.
    let in_source_order: BTreeMap<_, _> = shifts.iter().rev().map(|shift| (shift.block.header, shift)).inserted();
    for shift in in_source_order.into_values() {
        if !told.insert(shift.block.header) {
            continue;
        }
        let mut found = advise(shift);
        found = match keyed::rewrite(trials, shift, &shifts) {
            Some((family, edits)) => {
                for other in family.iter().filter(|other| told.insert(other.header)) {
                    found = found.label(other.count.span, format!("`{}` follows the same list", other.address));
                }
                found.fix("Use `for_each`, with `moved` blocks", edits)
            }
            None => found.hint("With `for_each`, an instance is known by its item and not by its place. Until then, add and remove items only at the end."),
        };
        advice.push(found);
    }
}

fn shifts(planner: &Planner) -> Vec<Shift<'_>> {
    let config = &planner.walk.program.config;
    let mut suspects = BTreeMap::new();
    for change in current_changes(planner).filter(|change| is_altered(change)) {
        for (depth, _) in indexes(&change.address) {
            suspects.entry(group_of(&change.address, depth)).or_insert_with(|| {
                let (module, block) = counted_at(config, &change.address, depth)?;
                picks_by_index(block.body)
                    .then(|| (module, ModuleInstance(change.address.module.0[..depth].into()), block, Vec::new()))
            });
        }
    }
    if suspects.values().all(Option::is_none) {
        return Vec::new();
    }
    for change in current_changes(planner) {
        for (depth, index) in indexes(&change.address) {
            if let Some(Some((.., changes))) = suspects.get_mut(&group_of(&change.address, depth)) {
                changes.push((index, rest_of(&change.address, depth), change));
            }
        }
    }
    let shift_of = |(module, frame, block, changes): (_, _, _, Vec<(usize, String, &Change)>)| {
        let places = places(&changes, false).or_else(|| places(&changes, true))?;
        let count = |wanted: fn(Action) -> bool| changes.iter().filter(|(.., change)| wanted(change.action)).count();
        Some(Shift {
            module,
            frame,
            block,
            places,
            replaced: count(Action::is_replace),
            updated: count(|action| action == Action::Update),
        })
    };
    suspects.into_values().flatten().filter_map(shift_of).collect()
}

/// The blocks of a module that have `count`, other than data sources.
pub fn counted_in(config: &Config, module: ModuleId) -> Vec<Counted<'_>> {
    let module = &config.modules[module].module;
    let resources = module.resources.values().filter_map(Counted::resource);
    resources.chain(module.calls.values().filter_map(Counted::call)).collect()
}

impl<'c> Counted<'c> {
    fn resource(block: &'c ResourceBlock) -> Option<Counted<'c>> {
        let (Repetition::Count(count), Mode::Managed) = (&block.repetition, block.address.mode) else { return None };
        Some(Counted { address: moving::resource(&block.address), header: block.header, count, body: &block.body })
    }

    fn call(call: &'c ModuleCall) -> Option<Counted<'c>> {
        let Repetition::Count(count) = &call.repetition else { return None };
        Some(Counted { address: moving::call(&call.name.name), header: call.header, count, body: &call.body })
    }
}

/// Whether the body takes an item of some collection by `count.index`.
pub fn picks_by_index(body: &Body) -> bool {
    fn picks(expr: &Expr) -> bool {
        let keys = match &expr.kind {
            ExprKind::Access(_, steps) => Access::keys(steps),
            ExprKind::Call(call) if &*call.name.name == "element" => call.arguments.iter().skip(1).collect(),
            _ => Vec::new(),
        };
        keys.into_iter().any(|key| draft::is_name(key, "count", "index")) || expr.parts().into_iter().any(picks)
    }
    let mut found = false;
    body.each_expression(&mut |attribute, _| found = found || picks(&attribute.value));
    found
}

fn is_altered(change: &Change) -> bool {
    change.action == Action::Update || change.action.is_replace()
}

/// Each index in an address, with the number of module steps before the block that it belongs to.
pub fn indexes(address: &ResourceInstance) -> impl Iterator<Item = (usize, usize)> {
    let keys = address.module.0.iter().map(|step| &step.1).chain([&address.key]).enumerate();
    keys.filter_map(|(depth, key)| if let InstanceKey::Index(index) = key { Some((depth, *index)) } else { None })
}

/// The address, without a key, of the block that comes after `depth` module steps of `address`.
pub fn group_of(address: &ResourceInstance, depth: usize) -> String {
    let above = ModuleInstance(address.module.0[..depth].into());
    match address.module.0.get(depth) {
        Some((name, _)) => above.qualify(format_args!("module.{name}")),
        None => above.qualify(&address.resource),
    }
}

/// What `address` names inside that block, if the block is a module call.
fn rest_of(address: &ResourceInstance, depth: usize) -> String {
    let below = address.module.0.get(depth + 1..);
    below
        .map(|steps| ResourceInstance { module: ModuleInstance(steps.into()), ..address.clone() }.to_string())
        .unwrap_or_default()
}

fn counted_at<'c>(config: &'c Config, address: &ResourceInstance, depth: usize) -> Option<(ModuleId, Counted<'c>)> {
    let module = find_module(config, &address.module.path().0[..depth]).ok()?;
    let declarations = &config.modules[module].module;
    let block = match address.module.0.get(depth) {
        Some((name, _)) => Counted::call(declarations.calls.get(name)?),
        None => Counted::resource(declarations.resources.get(&address.resource)?),
    };
    Some((module, block?))
}

/// Pairs old and new indexes by the values that passed from one instance to another. `None` if none did. A value
/// may hold the index beside the item, as `web-0` does, which `without_digits` looks past.
fn places(changes: &[(usize, String, &Change)], without_digits: bool) -> Option<BTreeMap<usize, usize>> {
    let mut slots: BTreeSet<Slot> = BTreeSet::new();
    for (_, rest, change) in changes.iter().filter(|(.., change)| is_altered(change)) {
        each_difference(&change.before, &change.after, &mut Vec::new(), &mut |path| {
            _ = slots.insert((rest.clone(), path.clone()))
        });
    }
    // For each index, the values in the slots that identify an item: before, and after.
    let mut marks: [BTreeMap<usize, String>; 2] = Default::default();
    for (rest, path) in slots.iter().take(64) {
        let within = || changes.iter().filter(|(_, other_rest, _)| other_rest == rest);
        let text = |value: &Value| {
            let mut text = value
                .at(path)
                .filter(|part| part.is_wholly_known())
                .map(|part| json::to_text(&part.unmarked_deep()))?;
            text.retain(|character| !without_digits || !character.is_ascii_digit());
            Some(text)
        };
        let sides: [BTreeMap<usize, String>; 2] =
            [|change: &Change| change.before.clone(), |change: &Change| change.after.clone()]
                .map(|side| within().filter_map(|(index, _, change)| Some((*index, text(&side(change))?))).collect());
        // A slot identifies an item only if some value left one index and arrived at another.
        let left: BTreeSet<_> =
            sides[0].iter().filter(|(index, old)| sides[1].get(index) != Some(old)).map(|(_, old)| old).collect();
        if sides[1].iter().any(|(index, new)| sides[0].get(index) != Some(new) && left.contains(new)) {
            for (marks, side) in marks.iter_mut().zip(&sides) {
                side.iter().for_each(|(index, text)| *marks.entry(*index).or_default() += &format!("{text}\n"));
            }
        }
    }
    // A mark that two instances share identifies neither.
    let [old, new] = marks.each_ref().map(|marks| {
        let mut by_mark = BTreeMap::new();
        marks.iter().for_each(|(index, mark)| {
            _ = by_mark.entry(mark).and_modify(|holder| *holder = None).or_insert(Some(*index))
        });
        by_mark
    });
    let place = |(index, mark): (&usize, &String)| match marks[1].get(index) == Some(mark) {
        true => Some((*index, *index)),
        false => old.get(mark).and_then(|holder| *holder).zip(*new.get(mark)?),
    };
    let places: BTreeMap<_, _> = marks[0].iter().filter_map(place).collect();
    places.iter().any(|(old, new)| old != new).then_some(places)
}

#[inline(never)]
fn advise(shift: &Shift) -> Diagnostic {
    let name = shift.frame.qualify(&shift.block.address);
    let (old, new) = shift.places.iter().find(|(old, new)| old != new).map_or((0, 0), |(old, new)| (*old, *new));
    let counts = [("replaces", shift.replaced), ("updates", shift.updated)];
    let effects = counts.into_iter().filter(|(_, count)| *count > 0);
    let effects: Vec<_> =
        effects.map(|(verb, count)| format!("{verb} {count} object{}", if count == 1 { "" } else { "s" })).collect();
    Diagnostic::advice(shift.block.count.span, Code::InstancesShiftToOtherIndexes).detail(format!(
        "`count` knows an instance only by its number, and items have changed places: `{name}[{new}]` takes over the values of `{name}[{old}]`. So the plan {} that could have stayed.",
        effects.join(" and ")
    ))
}
