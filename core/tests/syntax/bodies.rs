//! Holding a body against a shape.

use planpad_core::syntax::*;

use crate::{apply, json, native, outline, places};

const SHAPE: Shape =
    Shape { attributes: &["name", "tags"], required: &["name"], blocks: &[("rule", &[]), ("step", &["id"])] };

fn summary(content: &Content) -> Vec<String> {
    let attributes = content
        .attributes
        .iter()
        .map(|attribute| format!("{} = {}", attribute.name.name, outline::expr(&attribute.value)));
    attributes.chain(content.blocks.iter().map(outline::header)).collect()
}

#[test]
fn native_misfits_are_reported_with_their_fixes() {
    let text = "nmae = 1\ntags {\n}\nrule = {}\nstep {}\nrule x {}\n";
    let mut diagnostics = Vec::new();
    native(text).0.content(SHAPE, &mut diagnostics);
    let expected = [
        "5: Missing id for step",
        "6: Extraneous label for rule",
        "1: Missing required argument",
        "1: Unsupported argument",
        "2: Unsupported block type",
        "4: Unsupported argument",
    ];
    assert_eq!(places(text, &diagnostics), expected);
    let fixes = diagnostics.iter().rev().filter_map(|diagnostic| diagnostic.fix.as_ref());
    assert_eq!(fixes.fold(text.as_bytes().to_vec(), apply), b"name = 1\ntags = {\n}\nrule {}\nstep {}\nrule x {}\n");
}

#[test]
fn the_rest_holds_what_the_shape_did_not_take() {
    for body in [native("name = 1\nother = 2\nrule {}\n").0, json(r#"{"name": 1, "other": 2, "rule": {}}"#).0] {
        let mut diagnostics = Vec::new();
        let (content, rest) = body.partial_content(SHAPE, &mut diagnostics);
        assert_eq!(summary(&content), ["name = 1", "rule"]);
        assert_eq!(outline::arguments(&rest, outline::expr), ["other = 2"]);
        assert_eq!((rest.just_attributes(&mut diagnostics).len(), diagnostics), (1, vec![]));
    }
}

#[test]
fn json_nests_labels_and_repeats_blocks_in_arrays() {
    let text = r#"[{"//": 0, "name": 1, "step": {"a": [{}, {}], "b": null}}, {"step": [{"c": {}}], "rule": []}]"#;
    let mut diagnostics = Vec::new();
    assert_eq!(summary(&json(text).0.content(SHAPE, &mut diagnostics)), ["name = 1", "step a", "step a", "step c"]);
    assert_eq!(diagnostics, []);
}

#[test]
fn an_override_replaces_arguments_by_name_and_blocks_by_type() {
    let base = native("name = 1\ntags = 1\nrule {}\ndynamic step {}\nstep a {}\n").0;
    let body =
        base.overridden_by(&native("dynamic rule {}\n").0).overridden_by(&json(r#"{"tags": 2, "step": {"b": {}}}"#).0);
    let shape = Shape { blocks: &[("rule", &[]), ("step", &["id"]), ("dynamic", &["type"])], ..SHAPE };
    let mut diagnostics = Vec::new();
    assert_eq!(summary(&body.content(shape, &mut diagnostics)), ["name = 1", "tags = 2", "dynamic rule", "step b"]);
    assert_eq!(summary(&body.content(SHAPE, &mut diagnostics)), ["name = 1", "tags = 2", "step b"]);
    assert_eq!(diagnostics, []);
}

#[test]
fn joined_bodies_add_up_and_both_are_checked() {
    let text = "tags = 1\nrule {}\nx = 1\n_ {\n  name = 2\n  tags = 3\n  rule {}\n  y = 1\n}\n";
    let mut diagnostics = Vec::new();
    let (outer, rest) =
        native(text).0.partial_content(Shape { blocks: &[("_", &[])], ..Shape::default() }, &mut diagnostics);
    let content = rest.joined_with(&outer.blocks[0].body).content(SHAPE, &mut diagnostics);
    assert_eq!(summary(&content), ["tags = 1", "name = 2", "rule", "rule"]);
    assert_eq!(
        places(text, &diagnostics),
        ["6: Duplicate argument", "3: Unsupported argument", "8: Unsupported argument"]
    );
}

#[test]
fn a_body_with_no_schema_lists_what_is_written() {
    let body = native("a = 1\nb x {\n  c {\n    d = 2\n  }\n}\nb y {}\ndynamic e {}\n").0;
    assert_eq!(outline::arguments(&body, outline::expr), ["a = 1", "b x > c > d = 2"]);
    let kinds: Vec<_> =
        body.block_kinds().into_iter().map(|(kind, labels)| format!("{} {labels}", kind.name)).collect();
    assert_eq!(kinds, ["b 1", "dynamic 1"]);
    assert_eq!(["a", "b", "c", "e"].map(|kind| body.has_block(kind)), [false, true, false, true]);
}

#[test]
fn a_syntax_error_causes_no_misfits_in_the_editor() {
    for text in ["name: 1\n", "name = \n", "name \"x\"\n", "name = 1\nstep\"a\" \"b\"\n"] {
        let (body, mut diagnostics) = native(text);
        body.content(SHAPE, &mut diagnostics);
        assert_eq!(places(text, &diagnostics).len(), 1, "{text}: {diagnostics:?}");
    }
    let text = "{\n\"rule\": {\n\"a\": 1\n\"b\": 2},\n\"name\": 1}";
    let (body, mut diagnostics) = json(text);
    body.content(SHAPE, &mut diagnostics).blocks[0].body.just_attributes(&mut diagnostics);
    assert_eq!(places(text, &diagnostics), ["4: Missing attribute seperator comma"]);
}
