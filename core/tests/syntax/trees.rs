//! The shape and spans of the tree, and what can be read from it without evaluating.

use planpad_core::syntax::*;

use crate::{json, outline, source};

fn parse(text: &str) -> Expr {
    let (expr, diagnostics) = parse_expression(&source("", text));
    assert_eq!(diagnostics, [], "{text}");
    expr
}

fn json_value(text: &str) -> (String, Expr) {
    let file = format!("{{\"a\": {text}}}");
    let value = json(&file).0.just_attributes(&mut Vec::new())[0].value.as_ref().clone();
    (file, value)
}

#[test]
fn expressions_lower_to_flat_chains() {
    for (text, tree) in [
        ("1 - 2 + 3 * 4 % 5", "(1 Subtract 2 Add (3 Multiply 4 Modulo 5))"),
        ("a * b + c < d || !e && -f", "((((a Multiply b) Add c) Less d) Or ((Not e) And (Negate f)))"),
        ("- -a[i]", "(Negate (Negate (access a [i])))"),
        ("a ? b ? c : d : e ? f : g", "(if a (if b c d) (if e f g))"),
        ("a.b[0][\"c\"].1[i].d", "(access a.b[0][\"c\"][1] [i] .d)"),
        ("a[*].b[0][*].c", "(access a (each .b [0] (each .c)))"),
        ("a.*.b.0[1].c", "(access a (each .b [0]) [1] .c)"),
        ("a[*].b.*.c[0]", "(access a (each .b (each .c) [0]))"),
        ("p :: q::f(1, [2]...).a", "(access p::q::f(1 [2]...) .a)"),
        ("{a = 1, null: 2, (b) = 3, c.d = 4, a = 5}", "{\"a\"=1 \"null\"=2 (group b)=3 c.d=4 \"a\"=5}"),
        ("{for k, v in m : k => v... if v}", "(for k v in m: k => v... if v)"),
        ("\"${a}\"", "(interpolation a)"),
        ("\"${a~} \"", "(template a)"),
        ("\"a%{ if b }${c}%{ endif }\"", "(template \"a\" (if b (template c) \"\"))"),
        ("\"%{ for x in l }$${x}%{ endfor }\"", "(template (for x in l: \"${x}\"))"),
    ] {
        assert_eq!(outline::expr(&parse(text)), tree, "{text}");
    }
}

#[test]
fn a_long_chain_has_the_shape_of_a_short_one() {
    let unit = "a * b + c == d && !e";
    let long = parse(&[unit; 100].join(" || "));
    assert_eq!(outline::expr(&long), format!("({})", vec![outline::expr(&parse(unit)); 100].join(" Or ")));
}

#[test]
fn spans_cover_exactly_what_was_written() {
    let items = ["-a.b[0]", "(1 +\n2) * 3", "f(x ...)[*].y", "a ? \"é${b}\" : [for x in y : x]", "{ a = 1 }.a"];
    let text = format!("[ {} ]", items.join(" /* */ , "));
    let tuple = parse(&text);
    let written = |expr: &Expr| &text[expr.span.start as usize..expr.span.end as usize];
    assert_eq!(tuple.as_list().unwrap().iter().map(written).collect::<Vec<_>>(), items);
}

#[test]
fn a_template_file_that_is_one_interpolation_passes_its_value_through() {
    let tree = |text| outline::expr(&parse_template(&source("", text)).0);
    assert_eq!(tree("${a}"), "(interpolation a)");
    assert_eq!(tree("${a}\n"), "(template a \"\\n\")");
    assert_eq!(tree("\"\\n\" $"), "\"\\\"\\\\n\\\" $\"");
    assert_eq!(tree(""), "\"\"");
}

#[test]
fn only_constant_steps_read_as_a_traversal() {
    let read = |expr: Expr| expr.as_traversal().map(|traversal| outline::traversal(&traversal));
    assert_eq!(read(parse("a.b[0]")).as_deref(), Some("a.b[0]"));
    assert_eq!(read(parse("null.west")).as_deref(), Some("null.west"));
    assert_eq!(read(json_value(r#""a.b[\"c\"]""#).1).as_deref(), Some("a.b[\"c\"]"));
    for text in ["a[b]", "(a)", "\"a\"", "a[*]", "\"${a}\"", "1"] {
        assert_eq!(read(parse(text)), None, "{text}");
    }
    for text in [r#""a.0""#, r#""${a}""#, r#""a[true]""#, r#""a b""#] {
        assert_eq!(read(json_value(text).1), None, "{text}");
    }
}

#[test]
fn a_bare_key_is_a_keyword_and_a_quoted_one_is_not() {
    let object = parse("{a = 1, \"b\" = 2, e\u{301}e\u{301} = 3, (c) = 4}");
    let read = |item: &ObjectItem| (item.key.as_keyword().is_some(), item.key.is_quoted());
    let keys: Vec<_> = object.as_map().unwrap().iter().map(read).collect();
    assert_eq!(keys, [(true, false), (false, true), (true, false), (false, false)]);
}

#[test]
fn spans_in_a_json_string_allow_for_its_escapes() {
    let (file, value) = json_value(r#""f(\"\\n\", name)""#);
    let span = value.as_call().unwrap().arguments[1].span;
    assert_eq!(&file[span.start as usize..span.end as usize], "name");
}

#[test]
fn json_strings_are_templates_and_decode_as_in_go() {
    let tree = outline::expr(&json_value(r#"{"${k}": ["${a", "\ud83d\ude00\ud83d\/", -1.5e1, null]}"#).1);
    assert_eq!(tree, "{(json (interpolation k))=[(json broken) (json \"😀\u{fffd}/\") -15 null]}");
}

#[test]
fn names_follow_unicode() {
    assert!(["a-b", "_", "é1", "゛a"].into_iter().all(is_identifier));
    assert!(!["", "1a", "-a", "a b", "a.b", "a\u{200d}b"].into_iter().any(is_identifier));
}
