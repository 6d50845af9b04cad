//! Holds every rule against the tables, and takes every type through its life.

use planpad_language::address::Mode;
use planpad_language::provider::{ApplyRequest, PlanRequest, Target, World};
use planpad_language::schema::{Block, edit_attributes};
use planpad_language::value::{Type, Value};

use super::kind::{Kind, Member, find};
use super::rules::{Rules, Word};
use super::shape::Shape;
use super::table::Table;
use super::{CLOUDS, Tables};

fn text(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tables/{name}.json", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// With its required strings and blocks.
fn minimal(block: &Block) -> Value {
    edit_attributes(&block.empty_value(), |name, _| match block.block(name) {
        Some(nested) if nested.min_items > 0 && !nested.nesting.is_single() => {
            Some(nested.absent().with_children(vec![minimal(&nested.block)]))
        }
        _ => {
            block.attribute(name).filter(|own| own.required && own.ty == Type::String).map(|_| Value::string("example"))
        }
    })
}

#[test]
fn a_table_is_asked_for_until_it_is_loaded() {
    let tables = Tables::default();
    assert!(tables.find("kubernetes").is_none() && tables.find("other").is_none());
    assert_eq!(tables.take_missing(), ["kubernetes"]);
    assert!(tables.load("kubernetes", "<html>").is_err());
    assert!(tables.load("aws", &text("kubernetes")).is_err());
    tables.load("kubernetes", &text("kubernetes")).unwrap();
    assert!(tables.find("kubernetes").is_some());
    assert!(tables.take_missing().is_empty());
}

#[test]
fn rules_name_only_what_exists() {
    fn has(members: &[Member], path: &str) -> bool {
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        find(members, name).is_some_and(|member| rest.is_empty() || has(&member.inner, rest))
    }
    let mut strays = Vec::new();
    for cloud in CLOUDS {
        let (table, rules) = (Table::open(text(cloud.name).into()).unwrap(), Rules::parse(cloud.rules).unwrap());
        for section in rules.0.iter().filter(|section| !section.types.iter().any(|name| name.contains('*'))) {
            let mut kinds = Vec::new();
            for name in section.types.iter().map(|name| name.trim_start_matches("data.")) {
                let entry = |mode| Some(Kind::new(mode, name, table.entry(mode, name).unwrap()?, &rules));
                let found: Vec<_> = [Mode::Managed, Mode::Data].into_iter().filter_map(entry).collect();
                strays.extend(found.is_empty().then(|| name.to_owned()));
                kinds.extend(found);
            }
            for word in section.lines.iter().flat_map(|line| &line.words) {
                if let Word::Shape(rule) = word {
                    strays.extend(Shape::new(rule).fits("").is_none().then(|| rule.to_string()));
                }
            }
            let paths = section.lines.iter().flat_map(|line| &line.paths).filter(|path| !path.contains('*'));
            let missing = paths.filter(|path| !kinds.iter().any(|kind| has(&kind.members, path)));
            strays.extend(missing.map(|path| format!("{} {path}", section.types[0])));
        }
    }
    assert_eq!(strays, [""; 0]);
}

#[test]
fn every_type_applies_and_then_plans_no_change() {
    let (tables, mut faults, mut refused) = (Tables::default(), Vec::new(), Vec::new());
    let mut world = World::new(Default::default(), 1, "2026-01-01T00:00:00Z".to_owned());
    for cloud in CLOUDS {
        tables.load(cloud.name, &text(cloud.name)).unwrap();
        let provider = tables.find(cloud.name).unwrap();
        let provider_config = &provider.config_schema().block.empty_value();
        for (mode, type_name) in [Mode::Managed, Mode::Data]
            .into_iter()
            .flat_map(|mode| provider.type_names(mode).into_iter().map(move |own| (mode, own)))
        {
            let (at, schema) = (Target { type_name, provider_config }, provider.schema(mode, type_name).unwrap());
            let (config, null) = (&minimal(&schema.block), &Value::null(schema.block.ty().clone()));
            let is_whole = |value: &Value| value.is_wholly_known() && value.ty().conforms_to(schema.block.ty());
            if mode == Mode::Data {
                let answer = provider.query(at, mode, &mut world, config).value;
                faults.extend(answer.filter(|own| !is_whole(own)).map(|_| format!("data.{type_name}")));
                continue;
            }
            let plan = |world: &World, prior| {
                let proposed = &schema.block.proposed(prior, config);
                provider.plan(at, PlanRequest { world, prior, config, proposed }).value
            };
            let Some(first) = plan(&world, null) else {
                refused.push(type_name.to_owned());
                continue;
            };
            let request = ApplyRequest { prior: null, config, planned: &first.value };
            let applied = provider.apply(at, &mut world, request).value.unwrap();
            let is_honest = first.legacy
                || schema.block.plan_problems(null, config, &first.value).is_empty()
                    && schema.block.result_problems(&first.value, &applied).is_empty();
            if !is_honest || !is_whole(&applied) || !plan(&world, &applied).unwrap().value.same(&applied) {
                faults.push(type_name.to_owned());
            }
        }
    }
    assert_eq!(faults, [""; 0]);
    // Their required arguments are not enough for the real providers either.
    assert_eq!(refused, ["aws_lambda_function", "google_compute_firewall"]);
}
