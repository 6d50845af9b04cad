//! What is ours alone in rendering: structured lines, headings, and values at the limits.

use std::rc::Rc;

use planpad_core::address::{InstanceKey, Mode, ProviderInstance, ProviderSource, Resource, ResourceInstance};
use planpad_core::dialect::Dialect;
use planpad_core::limits::VALUE_DEPTH;
use planpad_core::plan::{Action, Change, OutputChange, Plan, Reason};
use planpad_core::render;
use planpad_core::schema::{Attribute, Block, Schema, Trust};
use planpad_core::value::{CauseId, Marks, PathStep, Type, Value};
use serde_json::json;

fn address(name: &str) -> ResourceInstance {
    let resource = Resource { mode: Mode::Managed, type_name: "toy_box".into(), name: name.into() };
    ResourceInstance { module: Default::default(), resource, key: InstanceKey::None }
}

/// Of an object whose one attribute, `input`, has the type `ty`.
fn change(action: Action, ty: Type, before: Value, after: Value) -> Change {
    let source = ProviderSource::implied("toy");
    let block = Block::new(vec![Attribute::new("input", ty)], Vec::new());
    Change {
        address: address("x"),
        moved_from: None,
        deposed: None,
        provider: ProviderInstance { module: Default::default(), source, alias: None, key: InstanceKey::None },
        schema: Rc::new(Schema { version: 0, block, trust: Trust::Checked }),
        action,
        reason: None,
        before: Value::object([("input", before)]),
        after: Value::object([("input", after)]),
        replace_paths: Vec::new(),
        importing: None,
        import_identity: None,
        generated_config: None,
        doubt: None,
    }
}

fn update_text(ty: Type, before: Value, after: Value) -> String {
    render::plan_text(&Plan { changes: vec![change(Action::Update, ty, before, after)], ..Plan::default() })
}

#[test]
fn each_part_of_a_line_has_its_kind() {
    let secret = Value::number(3i64).marked(&Marks::sensitive(CauseId::NONE));
    let before =
        Value::map(Type::Number, [("a", Value::number(1i64)), ("gone", secret), ("same", Value::number(2i64))]);
    let after = Value::map(Type::Number, [("a", Value::unknown(Type::Number)), ("same", Value::number(2i64))]);
    let mut change = change(Action::DeleteThenCreate, Type::map(Type::Number), before, after);
    change.replace_paths.push(vec![PathStep::Attribute("input".into())]);
    let expected = json!([
        { "depth": 0, "symbol": "~", "path": ".input", "parts": [["name", "input"], ["plain", " = { "], ["forces-replacement", "# forces replacement"]] },
        { "depth": 1, "symbol": "~", "path": ".input[\"a\"]", "parts": [["name", "\"a\""], ["plain", "    = "], ["number", "1"], ["arrow", " -> "], ["unknown", "(known after apply)"]] },
        { "depth": 1, "symbol": "-", "path": ".input[\"gone\"]", "parts": [["name", "\"gone\""], ["plain", " = "], ["sensitive", "(sensitive value)"], ["arrow", " -> "], ["keyword", "null"]] },
        { "depth": 1, "symbol": "", "parts": [["comment", "# (1 unchanged element hidden)"]] },
        { "depth": 0, "symbol": "", "parts": [["plain", "}"]] },
    ]);
    assert_eq!(json!(render::change_lines(&change, Dialect::OpenTofu)), expected);
}

#[test]
fn an_outputs_lines_start_with_its_name() {
    let (before, after) = (Value::null(Type::Dynamic), Value::string("a"));
    let output = OutputChange { name: "o".into(), action: Action::Create, before, after, sensitive: false };
    let expected =
        json!([{ "depth": 0, "symbol": "+", "parts": [["name", "o"], ["plain", " = "], ["string", "\"a\""]] }]);
    assert_eq!(json!(render::output_lines(&output, Dialect::OpenTofu)), expected);
}

#[test]
fn a_headline_follows_the_new_address() {
    let bare = |action| change(action, Type::Bool, Value::bool(true), Value::bool(true));
    let moved = Change { moved_from: Some(address("old")), ..bare(Action::NoOp) };
    assert_eq!(render::headline(&moved, false, Dialect::OpenTofu), ("has moved from toy_box.old".to_owned(), vec![]));
    let reason = Some(Reason::DeleteBecauseNoResourceConfig);
    let (words, remarks) = render::headline(
        &Change { deposed: Some("00000001".into()), reason, ..bare(Action::Delete) },
        false,
        Dialect::OpenTofu,
    );
    assert_eq!(words, "(deposed object 00000001) will be destroyed");
    assert_eq!(
        remarks,
        ["because toy_box.x is not in configuration", "left over from a partially-failed replacement of this instance"]
    );
    assert_eq!(render::headline(&bare(Action::Update), true, Dialect::OpenTofu).0, "has changed");
}

#[test]
fn long_collections_and_strings_show_only_their_changes() {
    let numbers =
        |first: i64, last: i64| [first].into_iter().chain(1..100_000).chain([last]).map(Value::number).collect();
    let list = update_text(Type::Dynamic, Value::tuple(numbers(0, 0)), Value::tuple(numbers(-1, -2)));
    assert!(list.contains("# (99997 unchanged elements hidden)"), "{list}");
    let [before, after] = [numbers(0, 0), numbers(-1, -2)].map(|items| Value::set(Type::Number, items));
    assert!(update_text(before.ty(), before, after).contains("# (99999 unchanged elements hidden)"));
    let lines =
        |end: &str| Value::string(format!("{end}\n{}{end}", (0..50_000).map(|n| format!("{n}\n")).collect::<String>()));
    let text = update_text(Type::String, lines("old"), lines("new"));
    assert_eq!(
        (text.matches(" - old\n").count(), text.matches(" + new\n").count(), text.matches(" 49999\n").count()),
        (2, 2, 1)
    );
}

#[test]
fn the_deepest_value_prints_and_deeper_json_stays_a_string() {
    let deep = |leaf: Value| (1..VALUE_DEPTH).fold(leaf, |inner, _| Value::object([("a", inner)]));
    assert!(
        update_text(Type::Dynamic, deep(Value::bool(true)), deep(Value::bool(false))).contains("a = true -> false")
    );
    let json = |levels: usize| Value::string("[".repeat(levels) + &"]".repeat(levels));
    assert!(update_text(Type::String, json(2), json(VALUE_DEPTH)).contains("~ input = jsonencode(\n"));
    assert!(update_text(Type::String, Value::string("a"), json(10_000)).contains("~ input = \"a\" -> \"[[[["));
}

#[test]
fn indenting_json_leaves_strings_and_empty_collections_alone() {
    let expected = "{\n  \"b\": [\n    \"[,:\\\"\\\\\",\n    {}\n  ],\n  \"a\": []\n}";
    assert_eq!(render::indented(r#"{"b":["[,:\"\\",{}],"a":[]}"#), expected);
}
