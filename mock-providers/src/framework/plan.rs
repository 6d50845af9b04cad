//! Plans from a table: defaults first, then unknowns if anything changes, then what forces replacement.
//!
//! Invariant: nested blocks are paired with prior ones by position, even in a set, as the plugin framework does.

use planpad_language::provider::{PlanRequest, Planned};
use planpad_language::schema::{Block, Nesting, edit_attributes};
use planpad_language::value::{Path, PathStep, Value};

use super::Outcome;
use crate::object::unrefined;
use crate::table::{Replace, Rule, Table};

pub fn plan(table: &Table, request: PlanRequest) -> Outcome<Planned> {
    let PlanRequest { prior, config, proposed, .. } = request;
    let (block, rules) = (&table.schema.block, &table.rules);
    let mut value = fill_unset(block, rules, config, None, &unrefined(proposed), &|rule, _, _| rule.default.clone());
    let mut replace_paths = Vec::new();
    if !value.same(prior) {
        value = fill_unset(block, rules, config, Some(prior), &value, &|rule, block, before| {
            let attribute = block.attribute(&rule.name).filter(|own| own.computed && rule.default.is_none())?;
            Some(before.filter(|_| rule.keep).cloned().unwrap_or_else(|| Value::unknown(attribute.ty.clone())))
        });
        if !prior.is_null() {
            find_replacements(block, rules, Some(prior), &value, &mut Vec::new(), &mut replace_paths);
        }
    }
    Ok(Planned { value, replace_paths, legacy: false })
}

pub(super) fn with_defaults(table: &Table, config: &Value) -> Value {
    fill_unset(&table.schema.block, &table.rules, config, None, config, &|rule, _, _| rule.default.clone())
}

/// A value for an unset attribute, given its rule, its block and its prior value.
type Filler<'a> = &'a dyn Fn(&Rule, &Block, Option<&Value>) -> Option<Value>;

fn fill_unset(
    block: &Block,
    rules: &[Rule],
    config: &Value,
    prior: Option<&Value>,
    value: &Value,
    fill: Filler,
) -> Value {
    edit_attributes(value, |name, member| {
        let rule = &rules[rules.binary_search_by(|rule| rule.name.cmp(name)).ok()?];
        let (written, before) = (config.get(name)?, prior.and_then(|prior| prior.get(name)));
        let Some(nested) = block.block(name) else {
            return if written.is_null() { fill(rule, block, before) } else { None };
        };
        let mut written = nested.nesting.objects(written).iter();
        let mut before = before.map_or(&[][..], |before| nested.nesting.objects(before)).iter();
        Some(nested.nesting.map_objects(member, |object| {
            fill_unset(&nested.block, &rule.inner, written.next().unwrap_or(object), before.next(), object, fill)
        }))
    })
}

fn find_replacements(
    block: &Block,
    rules: &[Rule],
    prior: Option<&Value>,
    planned: &Value,
    path: &mut Path,
    found: &mut Vec<Path>,
) {
    for rule in rules {
        let Some(after) = planned.get(&rule.name) else { continue };
        let null = Value::null(after.ty());
        let before = prior.and_then(|prior| prior.get(&rule.name)).unwrap_or(&null);
        if before.same(after) {
            continue;
        }
        path.push(PathStep::Attribute(rule.name.clone()));
        let mut inner = Vec::new();
        let nested = block.block(&rule.name);
        if let Some(nested) = nested {
            for (at, object) in nested.nesting.objects(after).iter().enumerate() {
                let mut path = path.clone();
                path.extend((!nested.nesting.is_single()).then(|| after.step_to(at)));
                let before = nested.nesting.objects(before).get(at);
                find_replacements(&nested.block, &rule.inner, before, object, &mut path, &mut inner);
            }
        }
        // The protocol has no path into a set, so the set as a whole takes the blame.
        let blames_set =
            nested.is_some_and(|own| own.nesting == Nesting::Set) && !std::mem::take(&mut inner).is_empty();
        if blames_set || rule.replace.is_some_and(|replace| forces(replace, before, after)) {
            found.push(path.clone());
        }
        found.append(&mut inner);
        path.pop();
    }
}

/// The two values differ.
fn forces(replace: Replace, before: &Value, after: &Value) -> bool {
    match replace {
        Replace::Always => true,
        Replace::UnlessEmptied => after.is_known() && !(after.is_null() && before.as_str() == Some("")),
        Replace::IfPem => before.as_str().is_some_and(|text| {
            let last_line = text.strip_suffix('\n').unwrap_or(text).rsplit('\n').next().unwrap_or_default();
            text.starts_with("-----BEGIN ") && last_line.starts_with("-----END ") && last_line.ends_with("-----")
        }),
        // An unknown map counts as having no entries, so it replaces only where there were some.
        Replace::UnlessNullEntries => {
            let entries = |map: &'_ Value| map.as_mapping().map(|map| map.keys().clone()).unwrap_or_default();
            let is_new = |key: &str, value: &Value| before.get(key).map_or(!value.is_null(), |old| !old.same(value));
            entries(before).iter().any(|key| after.get(key).is_none())
                || entries(after).iter().zip(after.children()).any(|(key, value)| is_new(key, value))
        }
    }
}
