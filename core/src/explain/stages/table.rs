//! Lays the stages of one plan side by side, with a row for each place in the object.
//!
//! Invariant: a place that is sensitive or ephemeral in any column is hidden in all of them.

use planpad_language::order::Order;
use planpad_language::schema::{Attribute, Block, Nesting, Trust};
use planpad_language::value::{Data, Path, PathStep, Type, Value};
use planpad_planner::plan::Change;
use planpad_planner::render::{PartKind, for_print, path_text};
use serde::Serialize;

use crate::explain::words::{inline, list, noun};

const MOST_ROWS: usize = 2_000;
/// Pairing takes quadratic time, so a larger set is one row.
const LARGEST_SET: usize = 300;
/// Bytes in a cell.
const ROOM: usize = 400;

const PRIOR: usize = 0;
const CONFIG: usize = 1;
const PROPOSED: usize = 2;
const PLANNED: usize = 3;
/// The configuration after `ignore_changes`, which has no column.
const WANTED: usize = 4;

/// One place in each stage. `None` where a stage has nothing there.
type Sides = [Option<Value>; 5];

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Pass {
    summary: String,
    rows: Vec<StageRow>,
    cut: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct StageRow {
    depth: usize,
    label: String,
    /// Prior state, configuration, proposed new state and the provider's plan. Null where one has nothing.
    cells: Vec<Option<(PartKind, String)>>,
    /// The plan is not the prior value, or not the written one.
    differs: bool,
    forces: bool,
    /// What happened between the columns or, for an element of a set, how it was paired. May be empty.
    note: String,
}

/// The table for one pass of planning. `forcing` holds the paths that force replacement.
pub fn pass(change: &Change, summary: &str, sides: Sides, forcing: &[Path]) -> Pass {
    let mut table =
        Table { rows: Vec::new(), path: Path::new(), forcing, is_guessed: change.schema.trust == Trust::NoSchema };
    table.members(&sides, Some(&change.schema.block), 0);
    let caveat =
        if table.is_guessed { " With no schema nothing can be proposed, and the plan is Planpad's guess." } else { "" };
    Pass { summary: format!("{summary}{caveat}"), cut: table.rows.len() >= MOST_ROWS, rows: table.rows }
}

struct Table<'a> {
    rows: Vec<StageRow>,
    path: Path,
    forcing: &'a [Path],
    is_guessed: bool,
}

/// What the schema says of one place.
#[derive(Clone, Copy, Default)]
struct Shape<'s> {
    attribute: Option<&'s Attribute>,
    nested: Option<(Nesting, &'s Block)>,
}

impl Table<'_> {
    /// A row for each attribute, key or position that any side has.
    fn members(&mut self, sides: &Sides, schema: Option<&Block>, depth: usize) {
        self.members_shaped(sides, depth, &|step| match (schema, step) {
            (Some(schema), PathStep::Attribute(name)) => {
                Shape { attribute: schema.attribute(name), nested: schema.nested(name) }
            }
            _ => Shape::default(),
        });
    }

    fn members_shaped<'s>(&mut self, sides: &Sides, depth: usize, shape: &dyn Fn(&PathStep) -> Shape<'s>) {
        let mut steps: Vec<PathStep> = Vec::new();
        for side in sides.iter().flatten() {
            let mut is_listed = vec![false; side.children().len()];
            steps.iter().filter_map(|step| side.position_of(step)).for_each(|at| is_listed[at] = true);
            steps.extend((0..is_listed.len().min(MOST_ROWS)).filter(|&at| !is_listed[at]).map(|at| side.step_to(at)));
        }
        steps.order();
        for step in steps {
            let inner = sides.each_ref().map(|side| side.as_ref()?.at(std::slice::from_ref(&step)).cloned());
            let is_empty =
                |value: &Value| value.is_null() || value.as_sequence().is_some() && value.children().is_empty();
            let shape = shape(&step);
            if shape.attribute.is_none() && shape.nested.is_none()
                || !inner.iter().flatten().all(|side| side.is_null() || shape.attribute.is_none() && is_empty(side))
            {
                let label = path_text(std::slice::from_ref(&step)).trim_start_matches('.').to_owned();
                self.path.push(step);
                self.row(label, &inner, shape, depth, None);
                self.path.pop();
            }
        }
    }

    fn row(&mut self, label: String, sides: &Sides, shape: Shape, depth: usize, pairing: Option<String>) {
        if self.rows.len() >= MOST_ROWS {
            return;
        }
        let is_marked = |value: &Value| value.marks().is_sensitive() || value.marks().is_ephemeral();
        let is_hidden = sides.iter().flatten().any(is_marked)
            || shape.attribute.is_some_and(|attribute| attribute.sensitive || attribute.write_only);
        let differs = !agree(sides, PRIOR, PLANNED)
            || given(sides, CONFIG)
                .is_some_and(|written| written.children().is_empty() && !agree(sides, CONFIG, PLANNED));
        self.rows.push(StageRow {
            depth,
            label,
            cells: sides[..WANTED].iter().map(|side| Some(cell(side.as_ref()?, is_hidden))).collect(),
            differs,
            forces: self.forcing.contains(&self.path) && pairing.is_none(),
            note: pairing.unwrap_or_else(|| self.note(sides, shape).to_owned()),
        });
        let is_set = |value: &Value| value.as_sequence().is_some_and(|sequence| sequence.is_set());
        match shape.nested {
            _ if is_hidden => {}
            Some((nesting, block)) if nesting.is_single() => self.members(sides, Some(block), depth + 1),
            nested if sides.iter().flatten().any(is_set) => {
                self.elements(sides, nested.map(|(_, block)| block), depth + 1)
            }
            nested => {
                let element = Shape { attribute: None, nested: nested.map(|(_, block)| (Nesting::Single, block)) };
                self.members_shaped(sides, depth + 1, &|_| element);
            }
        }
    }

    /// A row for each element of the configuration's set, with its partners, and then for each that has none.
    fn elements(&mut self, sides: &Sides, schema: Option<&Block>, depth: usize) {
        let all = sides.each_ref().map(|side| side.as_ref().map_or(&[][..], Value::children));
        if all.iter().any(|elements| elements.len() > LARGEST_SET) {
            return;
        }
        let partners = match (schema, &sides[PRIOR], &sides[WANTED]) {
            (Some(schema), Some(prior), Some(wanted)) => schema.pair_elements(prior, wanted),
            _ => all[WANTED].iter().map(|wanted| all[PRIOR].iter().position(|prior| prior.same(wanted))).collect(),
        };
        let mut free = all.map(|elements| elements.iter().map(Some).collect::<Vec<_>>());
        let mut rows: Vec<Sides> = Vec::new();
        for (at, partner) in partners.into_iter().enumerate() {
            let (prior, wanted) = (partner.and_then(|at| free[PRIOR][at].take()).cloned(), &all[WANTED][at]);
            let proposed =
                schema.zip(prior.as_ref()).map_or(wanted.clone(), |(schema, prior)| schema.proposed(prior, wanted));
            let config = take(&mut free[CONFIG], wanted, true);
            rows.push([prior, config, take(&mut free[PROPOSED], &proposed, false), None, Some(wanted.clone())]);
        }
        rows.extend(free[CONFIG].iter().flatten().map(|&element| [None, Some(element.clone()), None, None, None]));
        rows.extend(free[PRIOR].iter().flatten().map(|&element| [Some(element.clone()), None, None, None, None]));
        // Nothing says which element of its plan a provider made from which, so equal ones go first, and then like ones.
        for (column, exactly) in [(PROPOSED, true), (PLANNED, true), (PLANNED, false)] {
            for row in rows.iter_mut().filter(|row| row[column].is_none()) {
                let model = row[PROPOSED].as_ref().or(row[WANTED].as_ref()).or(row[PRIOR].as_ref().filter(|_| exactly));
                row[column] = model.and_then(|model| take(&mut free[column], model, exactly));
            }
        }
        rows.extend(free[PLANNED].iter().flatten().map(|&element| [None, None, None, Some(element.clone()), None]));
        for (at, row) in rows.iter().enumerate() {
            let pairing = pairing(row, schema, &free[PRIOR]);
            // The schema's marks may be missing from a column, and a set keeps none on its elements.
            let row = row.each_ref().map(|side| {
                side.as_ref()
                    .map(|side_value| schema.map_or(side_value.clone(), |schema| for_print(schema, side_value)))
            });
            let shape = Shape { attribute: None, nested: schema.map(|block| (Nesting::Single, block)) };
            self.path.push(PathStep::Index(usize::MAX));
            self.row(format!("element {}", at + 1), &row, shape, depth, Some(pairing));
            self.path.pop();
        }
    }

    /// What happened between the columns, where they do not say it themselves.
    fn note(&self, sides: &Sides, shape: Shape) -> &'static str {
        let (set, same) = (|at| given(sides, at), |column, other| agree(sides, column, other));
        let is_leaf = sides.iter().flatten().all(|value| value.children().is_empty());
        match (set(WANTED), set(PROPOSED), set(PLANNED)) {
            _ if shape.attribute.is_some_and(|attribute| attribute.write_only) => {
                "write-only: the provider gets it, and nothing keeps it"
            }
            _ if is_leaf
                && !same(CONFIG, WANTED)
                && shape.attribute.is_none_or(|attribute| attribute.optional || attribute.required) =>
            {
                "`ignore_changes` puts the prior value in place of what is written"
            }
            _ if self.is_guessed || shape.attribute.is_none() || sides[PLANNED].is_none() => "",
            (None, _, Some(planned)) if !planned.is_known() => "the provider decides it during apply",
            (None, Some(_), _) if same(PROPOSED, PLANNED) => "computed and not set, so the prior value carries over",
            (None, _, Some(_)) if same(PRIOR, PLANNED) => "not set, and the provider keeps the prior value",
            (None, _, Some(_)) => "not set, so the provider fills it in",
            (Some(_), ..) if is_leaf && !same(PROPOSED, PLANNED) && same(PRIOR, PLANNED) => {
                "the provider takes what is written to mean the prior value"
            }
            (Some(_), ..) if is_leaf && !same(PROPOSED, PLANNED) => {
                "the provider plans another value than the one written"
            }
            _ => "",
        }
    }
}

/// Neither absent nor null.
fn given(sides: &Sides, at: usize) -> Option<&Value> {
    sides[at].as_ref().filter(|value| !value.is_null())
}

fn agree(sides: &Sides, a: usize, b: usize) -> bool {
    match (given(sides, a), given(sides, b)) {
        (Some(a), Some(b)) => a.same(b),
        (a, b) => a.is_none() && b.is_none(),
    }
}

/// How the elements of one row came together. `unpaired` holds the prior elements that nothing continues.
fn pairing(row: &Sides, schema: Option<&Block>, unpaired: &[Option<&Value>]) -> String {
    let words = match (&row[PRIOR], &row[WANTED], &row[PLANNED]) {
        (Some(prior), Some(wanted), _) if prior.same(wanted) => "paired with the prior element that equals it",
        (Some(_), Some(_), _) => {
            "paired with the first prior element that differs only in computed attributes, which carry over"
        }
        (None, Some(wanted), _) => {
            let hindrances = |prior: &&Value| {
                let is_free = |name: &str| {
                    wanted.get(name).is_some_and(|written| written.is_null() && !matches!(written.ty(), Type::Set(_)))
                        && schema.and_then(|block| block.attribute(name)).is_some_and(|attribute| attribute.computed)
                };
                let differing = prior
                    .as_mapping()?
                    .iter()
                    .filter(|(name, old)| !is_free(name) && wanted.get(name).is_none_or(|new| !new.same(old)));
                Some(differing.map(|(name, _)| format!("`{name}`")).collect::<Vec<_>>())
            };
            return match unpaired.iter().flatten().filter_map(hindrances).min_by_key(Vec::len) {
                Some(names) if !names.is_empty() => {
                    format!("paired with nothing: the nearest prior element differs in {}", list(&names))
                }
                _ => "new".to_owned(),
            };
        }
        (Some(_), None, Some(_)) => "paired with nothing in the configuration, and kept by the provider",
        (Some(_), None, None) => "paired with nothing in the configuration",
        (None, None, Some(_)) => "added by the provider",
        (None, None, None) => "left out by `ignore_changes`",
    };
    words.to_owned()
}

/// Takes the free element that equals `model` or, unless `exactly`, the one that has most in common with it.
fn take(free: &mut [Option<&Value>], model: &Value, exactly: bool) -> Option<Value> {
    let likeness = |candidate: &Value| match candidate.same(model) {
        true => Some(usize::MAX),
        false if exactly || candidate.children().is_empty() => None,
        false => Some(candidate.children().iter().zip(model.children()).filter(|(a, b)| a.same(b)).count()),
    };
    let best = free
        .iter_mut()
        .rev()
        .filter_map(|slot| Some((likeness((*slot)?)?, slot)))
        .max_by_key(|(likeness, _)| *likeness);
    best?.1.take().cloned()
}

/// A collection is only named, since its members have rows of their own.
fn cell(value: &Value, is_hidden: bool) -> (PartKind, String) {
    let shown = || inline(value, ROOM);
    match value.data() {
        Data::Unknown(..) => (PartKind::Unknown, "(known after apply)".to_owned()),
        Data::Null(_) => (PartKind::Keyword, "null".to_owned()),
        _ if is_hidden => (PartKind::Sensitive, "(sensitive value)".to_owned()),
        Data::String(text) => {
            let start = || planpad_language::value::quote(&text[..text.floor_char_boundary(ROOM)]) + "…";
            (PartKind::String, shown().unwrap_or_else(start))
        }
        Data::Bool(_) | Data::Number(_) => (PartKind::Number, shown().unwrap_or_else(|| "a long number".to_owned())),
        _ if noun(value) == "object" => (PartKind::Plain, "object".to_owned()),
        _ if value.children().is_empty() => (PartKind::Plain, format!("empty {}", noun(value))),
        _ => (PartKind::Plain, format!("{} of {}", noun(value), value.children().len())),
    }
}
