//! The pieces of a file, and what is left without them.

use planpad_core::scenario::cuts::{Cut, Layer, cut, pieces};

use crate::file;

/// What is left without each piece at this depth, in turn.
fn without_each(path: &str, text: &str, depth: usize) -> Vec<String> {
    let layer = || Layer { file: file(path, text), depth };
    pieces(&layer()).into_iter().map(|key| cut(&Cut { layer: layer(), keys: vec![key] })).collect()
}

#[test]
fn blocks_and_comments_go_with_their_lines() {
    let left = without_each("a.tf", "# é\na {\n  b = 1\n}\n\nc {}\n", 0);
    assert_eq!(left, ["a {\n  b = 1\n}\n\nc {}\n", "# é\n\nc {}\n", "# é\na {\n  b = 1\n}\n"]);
    assert_eq!(without_each("a.tf", "a {}\r\n\r\nc {}\r\n", 0), ["c {}\r\n", "a {}\r\n"]);
}

#[test]
fn elements_go_with_their_commas() {
    assert_eq!(without_each("a.tf", "a = f(1, [2], 3)", 1), ["a = f([2], 3)", "a = f(1, 3)", "a = f(1, [2])"]);
    assert_eq!(without_each("a.tf", "a = [\n  1,\n  2,\n]", 1), ["a = [\n  2,\n]", "a = [\n  1,\n]"]);
}

#[test]
fn brackets_in_strings_heredocs_and_comments_do_not_count() {
    let texts =
        ["a = \"${f(\"}\", \"//\")}\"\n", "a = <<-É\n  } [ \"\n  É\n", "a = /* { \n */ 1\n", "a = \"${f(\n1)}\"\n"];
    for first in texts {
        assert_eq!(without_each("a.tf", &format!("{first}b = 1\n"), 0), ["b = 1\n", first]);
    }
}

#[test]
fn blocks_after_a_mistake_can_still_be_cut() {
    for broken in ["a {\n  b = 1\n", "a = [1,\n", "a = \"x\n", "}\n"] {
        let left = without_each("a.tf", &format!("{broken}c \"d\" {{\n}}\n"), 0);
        assert_eq!(left, ["c \"d\" {\n}\n", broken]);
    }
}

#[test]
fn a_block_that_is_never_closed_keeps_no_blank_lines() {
    assert_eq!(without_each("a.tf", "a {\n\nb {\n}\n", 0), ["b {\n}\n", "a {\n"]);
}

#[test]
fn a_piece_keeps_its_key_through_edits() {
    let keys = |text| pieces(&Layer { file: file("a.tf", text), depth: 1 });
    assert_eq!(keys("a \"x\" {\n  b = 1\n}\n"), keys("z = 1\n\na \"x\" {\n  b   = \"two\" # why\n}\n"));
}

#[test]
fn json_stays_json_whichever_piece_is_cut() {
    let value = serde_json::json!({ "a": [1, { "b": "${f(\"x, ]\")} ${" }, 3], "c": { "d": null, "e": [] } });
    for text in [format!("{value}"), format!("{value:#}")] {
        let left: Vec<_> = (1..5).flat_map(|depth| without_each("a.tf.json", &text, depth)).collect();
        assert_eq!(left.len(), 8);
        for smaller in left {
            assert!(serde_json::from_str::<serde_json::Value>(&smaller).is_ok_and(|read| read != value), "{smaller}");
        }
    }
}

#[test]
fn other_text_is_cut_by_lines() {
    assert_eq!(without_each("a.yaml", "it's: 1\nb: \"2\n", 0), ["b: \"2\n", "it's: 1\n"]);
}

#[test]
fn every_cut_of_half_typed_text_shortens_it() {
    let whole = "\u{feff}é \"a\" {\r\n b = [for k, v in f(1, \"${[2]}\") : { k = <<E\n${x}\nE\n}] # c\n /* d */ e = {f: 1,},\n}\n";
    let ends = whole.char_indices().map(|(at, _)| at);
    for text in ends.flat_map(|at| [&whole[..at], &whole[at..]]) {
        for smaller in (0..4).flat_map(|depth| without_each("a.tf", text, depth)) {
            assert!(smaller.len() < text.len(), "{text:?}");
        }
    }
}
