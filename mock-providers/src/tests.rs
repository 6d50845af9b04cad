//! Holds every rule against the tables, and takes every type through its life.

use planpad_language::address::{Mode, ProviderSource};
use planpad_language::diagnostic::Code;
use planpad_language::provider::{ApplyRequest, PlanRequest, Registry, Target, World};
use planpad_language::schema::{Block, edit_attributes};
use planpad_language::value::{Type, Value};

use crate::folders::{Folders, repository};
use crate::model::shape::Shape;
use crate::model::{Kind, Member, find};
use crate::plan::Replace;
use crate::plan::formula::{Frame, Sides};
use crate::rules::{Rules, Word, checks};
use crate::table::Table;

/// With its required strings and blocks.
fn minimal(block: &Block) -> Value {
    edit_attributes(&block.empty_value(), |name, _| match block.block(name) {
        Some(nested) if nested.min_items > 0 && !nested.nesting.is_single() => {
            Some(nested.absent().with_children(vec![minimal(&nested.block)]))
        }
        _ => block
            .attribute(name)
            .filter(|attribute| attribute.required && attribute.ty == Type::String)
            .map(|_| Value::string(if &**name == "availability_zone" { "us-east-1a" } else { "example" })),
    })
}

#[test]
fn a_table_is_asked_for_until_it_is_loaded() {
    let (mocks, kubernetes) = (repository(), ProviderSource::implied("kubernetes"));
    assert!(mocks.find(&kubernetes).is_none() && mocks.find(&ProviderSource::implied("other")).is_none());
    assert_eq!(mocks.take_missing(), ["kubernetes"]);
    let text = Folders::of_repository().packed("kubernetes").unwrap();
    assert!(mocks.load("kubernetes", "<html>").is_err());
    assert!(mocks.load("aws", &text).is_err());
    mocks.load("kubernetes", &text).unwrap();
    assert!(mocks.find(&kubernetes).is_some());
    assert!(mocks.take_missing().is_empty());
}

#[test]
fn rules_name_only_what_exists() {
    fn has(members: &[Member], path: &str) -> bool {
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        find(members, name).is_some_and(|member| rest.is_empty() || has(&member.inner, rest))
    }
    let mut strays = Vec::new();
    let folders = Folders::of_repository();
    let open = |name| (name, Table::open(folders.packed(name).unwrap().into()).unwrap());
    let tables: Vec<_> = folders.table_names().map(open).collect();
    for (name, table) in &tables {
        // An older major version shares the newest one's rules, and lacks some of what they name.
        if *name != table.name() {
            continue;
        }
        // A rule can also be about a type that only an older major version has, or only the provider's twin.
        let entry_of = |mode, type_name: &str| {
            let mut versions = tables.iter().map(|(_, other)| other).filter(|other| other.name() == *name);
            let elsewhere = || versions.find_map(|other| other.entry(mode, type_name).unwrap());
            table
                .entry(mode, type_name)
                .unwrap()
                .or_else(|| table.twin_entry(mode, type_name).unwrap())
                .or_else(elsewhere)
        };
        let rules = Rules::parse(&table.rules().unwrap()).unwrap();
        let names_no_type = |name: &String| name.contains('*') || name == crate::validate::measured::SECTION;
        for section in rules.0.iter().filter(|section| !section.types.iter().any(names_no_type)) {
            let mut kinds = Vec::new();
            for name in section.types.iter().map(|name| name.rsplit('.').next().unwrap()) {
                let entry = |mode| Some(Kind::new(mode, name, entry_of(mode, name)?, &rules));
                let found: Vec<_> =
                    [Mode::Managed, Mode::Data, Mode::Ephemeral, Mode::Action].into_iter().filter_map(entry).collect();
                strays.extend(found.is_empty().then(|| name.to_owned()));
                kinds.extend(found);
            }
            for word in section.lines.iter().flat_map(|line| &line.words) {
                if let Word::Check(checks::Word::Shape(rule)) = word {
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
    let (mocks, mut faults, mut refused) = (repository(), Vec::new(), Vec::new());
    let mut world = World::new(Default::default(), 1, "2026-01-01T00:00:00Z".to_owned());
    let folders = Folders::of_repository();
    folders.table_names().for_each(|name| folders.load(&mocks, name).unwrap());
    let providers = mocks.sources().into_iter().map(|(source, _)| mocks.find(&source).unwrap());
    for provider in providers.filter(|provider| provider.is_remote()) {
        let provider_config = &provider.config_schema().block.empty_value();
        for (mode, type_name) in [Mode::Managed, Mode::Data]
            .into_iter()
            .flat_map(|mode| provider.type_names(mode).into_iter().map(move |name| (mode, name)))
        {
            let (at, schema) = (Target { type_name, provider_config }, provider.schema(mode, type_name).unwrap());
            let (config, null) = (&minimal(&schema.block), &Value::null(schema.block.ty().clone()));
            let is_whole = |value: &Value| value.is_wholly_known() && value.ty().conforms_to(schema.block.ty());
            if mode == Mode::Data {
                let answer = provider.query(at, mode, &mut world, config).value;
                faults.extend(answer.filter(|answer| !is_whole(answer)).map(|_| format!("data.{type_name}")));
                continue;
            }
            let plan = |world: &World, prior| {
                let proposed = &schema.block.proposed(prior, config);
                provider.plan(at, PlanRequest { world, prior, config, proposed })
            };
            let reply = plan(&world, null);
            let Some(first) = reply.value else {
                // What the rules refuse is held against recordings of the real providers.
                let by_rule = [Code::ProviderRefusesThePlan, Code::ProviderMessage];
                let is_by_rule = reply.problems.iter().all(|problem| by_rule.contains(&problem.headline.code));
                refused.extend((!is_by_rule).then(|| type_name.to_owned()));
                continue;
            };
            let request = ApplyRequest { prior: null, config, planned: &first.value };
            let applied = provider.apply(at, &mut world, request).value.unwrap();
            let is_honest = first.legacy
                || schema.block.plan_problems(null, config, &first.value).is_empty()
                    && schema.block.result_problems(&first.value, &applied).is_empty();
            if !is_honest || !is_whole(&applied) || !plan(&world, &applied).value.unwrap().value.same(&applied) {
                faults.push(type_name.to_owned());
            }
        }
    }
    assert_eq!(faults, [""; 0]);
    // Their required arguments are not enough for the real providers either.
    assert_eq!(refused, ["aws_lambda_function", "google_compute_firewall"]);
}

#[test]
fn formulas_parse_and_name_only_what_exists() {
    fn faults(frame: &Frame, members: &[Member], found: &mut Vec<String>) {
        for member in members {
            let rules = &member.plan_rules;
            let when = if let Replace::When(formula) = &member.replace { Some(formula) } else { None };
            let lists = [&rules.same_if, &rules.entry_same_if, &rules.unknown_if, &rules.becomes].into_iter().flatten();
            let formulas = lists.chain(&rules.stays_if).chain(&rules.stored_as).chain(when).map(|formula| &**formula);
            for formula in formulas
                .chain(rules.refusals.iter().flat_map(|refusal| refusal.summary.iter().chain([&refusal.condition])))
            {
                found.extend(formula.faults(frame).into_iter().map(|fault| format!("{}: {fault}", member.name)));
            }
            faults(&frame.inner(member, Sides::default()), &member.inner, found);
        }
    }
    let (folders, mut all) = (Folders::of_repository(), Vec::new());
    for name in ["aws", "azurerm", "google", "kubernetes"] {
        let table = Table::open(folders.packed(name).unwrap().into()).unwrap();
        let rules = Rules::parse(&table.rules().unwrap()).unwrap();
        let is_named = |name: &&str| rules.0.iter().any(|section| section.types.iter().any(|other| other == name));
        for name in table.type_names(Mode::Managed).into_iter().filter(is_named) {
            let kind = Kind::new(Mode::Managed, name, table.entry(Mode::Managed, name).unwrap().unwrap(), &rules);
            let mut found = Vec::new();
            faults(&Frame::top(&kind.members, Sides::default()), &kind.members, &mut found);
            all.extend(found.into_iter().map(|fault| format!("{name} {fault}")));
        }
    }
    assert_eq!(all, [""; 0]);
}
