//! Deep, long and huge input parses or is refused, on a small stack.

use planpad_core::limits::{FILE_BYTES, OPERATOR_CHAIN, SYNTAX_DEPTH};
use planpad_core::syntax::{format, parse_template};

use crate::{json, native, source};

/// What comes before and after the innermost value, at each level.
const NESTINGS: [(&str, &str); 13] = [
    ("(", ")"),
    ("[", "]"),
    ("{a=", "}"),
    ("f(", ")"),
    ("a[", "]"),
    ("!", ""),
    ("a?b:", ""),
    ("a?", ":b"),
    ("1+1+(", ")"),
    ("\"${", "}\""),
    ("<<E\n${", "}\nE\n"),
    ("[for x in ", ":x]"),
    ("", "[*]"),
];

/// A browser gives wasm about this much.
fn on_small_stack(test: fn()) {
    let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(test);
    assert!(thread.is_ok_and(|thread| thread.join().is_ok()));
}

fn nest((open, close): (&str, &str), inner: &str, levels: usize) -> String {
    format!("{}{inner}{}", open.repeat(levels), close.repeat(levels))
}

fn is_refused(diagnostics: &[planpad_core::diagnostic::Diagnostic]) -> bool {
    matches!(diagnostics, [only] if only.fatal)
}

#[test]
fn nesting_parses_up_to_the_limit_and_is_refused_past_it() {
    on_small_stack(|| {
        for nesting in NESTINGS {
            let file = |levels| format!("a = {}\n", nest(nesting, "x", levels));
            assert!(format(&source("", file(SYNTAX_DEPTH))).is_ok(), "{nesting:?}");
            assert!(is_refused(&native(file(SYNTAX_DEPTH + 1)).1), "{nesting:?}");
            assert!(is_refused(&native(file(20_000)).1), "{nesting:?}");
        }
    });
}

#[test]
fn blocks_directives_and_json_have_the_same_limit() {
    on_small_stack(|| {
        let blocks = |levels| native(nest(("b {\n", "}\n"), "a = 1\n", levels)).1;
        let directives = |levels| parse_template(&source("", nest(("%{if a}", "%{endif}"), "", levels))).1;
        let objects = |levels| {
            let (body, mut diagnostics) = json(nest(("{\"a\":", "}"), "1", levels));
            body.just_attributes(&mut diagnostics);
            diagnostics
        };
        for parse in [&blocks as &dyn Fn(_) -> _, &directives, &objects] {
            assert_eq!(parse(SYNTAX_DEPTH), []);
            assert!(is_refused(&parse(SYNTAX_DEPTH + 1)) && is_refused(&parse(20_000)));
        }
    });
}

#[test]
fn chains_of_operators_and_of_steps_are_flat() {
    on_small_stack(|| {
        let chain = |link: &str, links| native(format!("a = x{}\n", link.repeat(links))).1;
        assert_eq!(chain(" + 1", OPERATOR_CHAIN), []);
        assert_eq!(chain(" * -1 || x", OPERATOR_CHAIN / 2), []);
        assert!(is_refused(&chain(" + 1", OPERATOR_CHAIN + 1)));
        assert_eq!(chain(".a[i].*.b[0]", 10_000), []);
    });
}

#[test]
fn a_map_of_a_megabyte_parses() {
    let items: String = (0..40_000).map(|index| format!("  key_{index} = [{index}, \"v\"]\n")).collect();
    let attributes = native(format!("a = {{\n{items}}}\n")).0.just_attributes(&mut Vec::new());
    assert_eq!(attributes[0].value.as_map().map(<[_]>::len), Some(40_000));
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    assert!(is_refused(&native(vec![b'\n'; FILE_BYTES + 1]).1));
}

#[test]
fn a_mistake_repeated_without_end_gets_a_bounded_answer() {
    on_small_stack(|| {
        for unit in [
            "1+1+(",
            "(x ! y",
            "a = [\n",
            "locals {\n",
            "a = <<E\n",
            "a = \"\n",
            "}\n",
            "/* ",
            "„",
            "a = 1\n",
            "a = x[0\n",
            "\"\\q\",",
            "a = 1, ",
            "\u{a0}",
            "{\"a\":1,},",
            "b { a = 1\n",
        ] {
            for start in ["", "a = [", "b {\n"] {
                let text = start.to_owned() + &unit.repeat(100_000 / unit.len());
                for diagnostics in [native(&text).1, json(&text).1] {
                    assert!((1..250).contains(&diagnostics.len()), "{start}{unit}: {}", diagnostics.len());
                }
            }
        }
    });
}
