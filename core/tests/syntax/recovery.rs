//! What is kept of broken text, how often each mistake is reported, and what its fix does.

use planpad_core::diagnostic::has_errors;
use planpad_core::syntax::Shape;

use crate::{apply, json, native, outline, places};

/// The errors, the arguments kept, and whether a top-level item may be missing.
fn recovered(text: &str) -> (Vec<String>, Vec<String>, bool) {
    let (body, diagnostics) = native(text);
    assert!(body.is_damaged(), "{text}");
    (places(text, &diagnostics), outline::arguments(&body, outline::expr), body.lost_items())
}

#[test]
fn a_broken_argument_keeps_its_name_and_spares_its_neighbours() {
    for value in [
        "",
        "1 +",
        "var.",
        "\"abc",
        "\"${x\"",
        "\"${x",
        "[1, 2",
        "f(1, g(2)",
        "[1)",
        "x ? 1",
        "x[0",
        "a & b",
        "'x'",
        "\"\\q\"",
        "1.2.3",
        "[\n    1\n    2\n  ]",
        "{\n    a = 1 +\n    b = 2\n  }",
        "\"one\ntwo\"",
        "1 +\n    2",
        "<<E\n${a:-b}\nc = 1\nE",
        "\"%{ if x }\"",
        "{\n    a = 1\n    b {\n    }\n  }",
    ] {
        let (errors, kept, lost) =
            recovered(&format!("locals {{\n  a = {value}\n  b = 2\n}}\nlocals {{\n  c = 3\n}}\n"));
        assert_eq!(kept, ["locals > a = broken", "locals > b = 2", "locals > c = 3"], "{value}");
        assert_eq!((errors.len(), lost), (1, false), "{value}: {errors:?}");
    }
}

#[test]
fn a_header_in_column_one_ends_an_unclosed_block() {
    let (errors, kept, lost) =
        recovered("data a b {\n  x {\n    y = 1\n}\n\nlocals {\n  c = 3\n\noutput o {\n  value = \n}\n");
    assert_eq!(
        errors,
        ["1: Unclosed configuration block", "6: Unclosed configuration block", "10: Invalid expression"]
    );
    assert_eq!(kept, ["data a b > x > y = 1", "locals > c = 3", "output o > value = broken"]);
    assert!(!lost);
}

#[test]
fn an_object_that_took_the_brace_of_its_block_is_broken() {
    let (errors, kept, _) = recovered("locals {\n  a = {\n    x = 1\n  b = 2\n}\nlocals {\n  c = 3\n}\n");
    assert_eq!(errors, ["1: Unclosed configuration block"]);
    assert_eq!(kept, ["locals > a = broken", "locals > c = 3"]);
}

#[test]
fn a_header_in_column_one_is_nested_where_the_braces_say_so() {
    let (errors, kept, _) = recovered("a = \ncheck c {\ndata a b {\nx = 1\n}\n}\n");
    assert_eq!((errors.len(), &*kept[1]), (1, "check c > data a b > x = 1"));
}

#[test]
fn a_heredoc_that_never_ends_spares_the_blocks_after_it() {
    let (errors, kept, _) = recovered("locals {\n  a = <<E\n  b = 1\n}\nlocals {\n  c = 3\n}\n");
    assert_eq!(errors, ["8: Unterminated template string"]);
    assert_eq!(kept, ["locals > a = broken", "locals > c = 3"]);
}

#[test]
fn a_file_says_when_a_block_may_be_missing() {
    for text in [
        "resource \"a\" \"b {\n  x = 1\n}\n",
        "resource.a.b {\n}\n",
        "locals {\n  resource \"a\" \"b\" {\n  }\n",
        "resource \"a\" \"b\"\n  x = 1\n}\n",
    ] {
        let (errors, _, lost) = recovered(text);
        assert_eq!((errors.len(), lost), (1, true), "{text}: {errors:?}");
    }
}

#[test]
fn a_brace_too_many_damages_the_block_that_it_closed_early() {
    let text = "locals {\n  a = 1\n  }\n  b = 2\n}\n";
    let (body, mut diagnostics) = native(text);
    let content = body.content(Shape { blocks: &[("locals", &[])], ..Shape::default() }, &mut diagnostics);
    assert_eq!(places(text, &diagnostics), ["5: Argument or block definition required"]);
    assert!(content.blocks[0].body.lost_items());
}

#[test]
fn damage_stays_in_its_own_block() {
    let shape = Shape { blocks: &[("a", &[])], ..Shape::default() };
    let body = native("a {\n  x = 1\n}\na {\n  b {\n    x = \n  }\n}\na {\n  ...\n}\na {\n}\n").0;
    let blocks = body.content(shape, &mut Vec::new()).blocks;
    let flags: Vec<_> = blocks.iter().map(|block| (block.body.is_damaged(), block.body.lost_items())).collect();
    assert_eq!(flags, [(false, false), (true, false), (true, true), (false, false)]);
}

#[test]
fn one_fix_mends_each_slip() {
    for (broken, fixed) in [
        ("b “x” {\n  a = [“y”, ‘z’]\n}\n", "b \"x\" {\n  a = [\"y\", \"z\"]\n}\n"),
        ("a = \"x”\n", "a = \"x\"\n"),
        ("a = 'say \"hi\"'\nb = 'c'\n", "a = \"say \\\"hi\\\"\"\nb = \"c\"\n"),
        ("b {\n\u{a0}\u{a0}na\u{200b}me\u{a0}= \"\u{a0}\"\n}\n", "b {\n  name = \"\u{a0}\"\n}\n"),
        ("```hcl\na = 1\n```\n", "a = 1\n"),
        ("b {\r  a = 1\r}\r", "b {\n  a = 1\n}\n"),
        ("# c\ra = 1\r", "# c\na = 1\n"),
        ("a = 1;\nb = 2; # c\n", "a = 1\nb = 2 # c\n"),
        ("a = \"x\nb = 2\n", "a = \"x\"\nb = 2\n"),
        ("a = \"${x\"\n", "a = \"${x}\"\n"),
        ("a = \"C:\\new\\dir\"\n", "a = \"C:\\\\new\\\\dir\"\n"),
        ("a = \"\\d+\\n\\.\"\n", "a = \"\\\\d+\\n\\\\.\"\n"),
        ("a = \"${aws:username}\"\n", "a = \"$${aws:username}\"\n"),
        ("a = << \"E\"\nx y\nE\n", "a = <<E\nx y\nE\n"),
        ("a = <<E\nx\nE", "a = <<E\nx\nE\n"),
        ("a = [\n  1\n  2\n]\n", "a = [\n  1,\n  2\n]\n"),
        ("b {\n  a = [1\n}\n", "b {\n  a = [1]\n}\n"),
        ("a = x.0.1\n", "a = x[0][1]\n"),
        ("a = x & y\n", "a = x && y\n"),
        ("a: 1\n", "a = 1\n"),
        ("\"a\" = 1\n", "a = 1\n"),
        ("b {\n  a \"x\"\n}\n", "b {\n  a = \"x\"\n}\n"),
        ("a = 1,\n", "a = 1\n"),
        ("b {\r\n  a = 1, c = 2\r\n}\r\n", "b {\r\n  a = 1\r\n  c = 2\r\n}\r\n"),
        ("b x\n{\n}\n", "b x {\n}\n"),
        ("b x = {\n}\n", "b x {\n}\n"),
        ("b x\n  a = 1\n}\n", "b x {\n  a = 1\n}\n"),
        ("b {\n}\n}\n", "b {\n}\n\n"),
        ("locals {\n  a = 1\n\nlocals {\n}\n", "locals {\n  a = 1\n}\n\nlocals {\n}\n"),
        ("b {\n  c {\n    a = 1\n  d = 2\n}\n", "b {\n  c {\n    a = 1\n  }\n  d = 2\n}\n"),
        ("b {\n  a = {\n    c = 1\n}\n", "b {\n  a = {\n    c = 1\n  }\n}\n"),
    ] {
        let diagnostics = native(broken).1;
        let [diagnostic] = &diagnostics[..] else { panic!("{broken:?}: {diagnostics:?}") };
        let fix = diagnostic.fix.as_ref().unwrap_or_else(|| panic!("no fix for {broken:?}"));
        assert_eq!(String::from_utf8_lossy(&apply(broken, fix)), fixed);
        assert_eq!(native(fixed).1, []);
    }
}

#[test]
fn one_fix_mends_each_slip_in_json() {
    let fenced = "```json\r\n{\"a\": 1}\r\n```\r\n";
    for broken in [fenced, "{\"a\": 1,}", "\u{feff}{\"a\": 1}", "{\"a\"= 1}", "{\"a\": 1 \"b\": 2}", "{\"a\": True}"] {
        let diagnostics = json(broken).1;
        assert_eq!(json(apply(broken, diagnostics[0].fix.as_ref().unwrap())).1, [], "{broken}");
    }
}

#[test]
fn bytes_that_are_not_utf8_pass_only_in_comments_and_json_strings() {
    assert!(!has_errors(&native(b"# caf\xe9\na = 1 /* \xff */\n").1));
    assert!(!has_errors(&json(b"{\"a\": \"caf\xe9\"}").1));
    for text in [&b"a = \"caf\xe9 \xe9\"\n"[..], b"caf\xe9 = 1\n", b"\xff\xfea\0=\x001\0"] {
        assert_eq!(places(text, &native(text).1), ["1: Invalid character encoding"]);
    }
}
