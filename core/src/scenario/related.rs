//! The minimiser's first guess: only the blocks that its goal names, and those that they name in turn.
//!
//! It goes by words and not by the graph, so it works on broken text and on all versions of a file at once. The
//! minimiser plays the guess, so a wrong one costs one try.

use planpad_language::source::FileKind;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::FileVersion;
use super::cuts::{self, Cut, Layer};

/// Every version of a scenario's files, and where its goal is.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Focus {
    pub files: Vec<FileVersion>,
    /// Of the change to keep. Empty for a diagnostic.
    pub address: String,
    /// The path and the line of the diagnostic to keep.
    pub place: Option<(String, usize)>,
}

/// The text of each file without the resources, data sources and outputs that nothing leads to from the goal.
pub fn only_related(Focus { files, address, place }: Focus) -> Vec<String> {
    let layers: Vec<Layer> = files.into_iter().map(|file| Layer { file, depth: 0 }).collect();
    let pieces: Vec<_> =
        layers.iter().map(|layer| if is_code(&layer.file) { cuts::ranges(layer) } else { Vec::new() }).collect();

    // The texts that are known to stay, and by name those that stay only if one of them names it.
    let (mut staying, mut waiting) = (vec![address.as_str()], FxHashMap::<Name, Vec<&str>>::default());
    let mut placed = Vec::new();
    for (Layer { file, .. }, pieces) in layers.iter().zip(&pieces) {
        let line = place.as_ref().filter(|(path, _)| *path == file.path).map(|(_, line)| line.saturating_sub(1));
        let spot = line.map(|line| file.text.split_inclusive('\n').take(line).map(str::len).sum::<usize>());
        for (key, range) in pieces {
            let text = &file.text[range.clone()];
            let Some(name) = declared(key) else {
                staying.push(text);
                continue;
            };
            waiting.entry(name).or_default().push(text);
            placed.extend(spot.filter(|spot| range.contains(spot)).map(|_| name));
        }
    }
    staying.extend(placed.iter().filter_map(|name| waiting.remove(name)).flatten());
    while let Some(text) = staying.pop() {
        staying.extend(named(text).filter_map(|name| waiting.remove(&name)).flatten());
    }

    let unrelated: FxHashSet<Name> = waiting.into_keys().collect();
    let keys_of = |pieces: &[(String, _)]| {
        let gone = pieces.iter().filter(|(key, _)| declared(key).is_some_and(|name| unrelated.contains(&name)));
        gone.map(|(key, _)| key.clone()).collect()
    };
    let keys: Vec<Vec<String>> = pieces.iter().map(|pieces| keys_of(pieces)).collect();
    let cut = |(layer, keys): (Layer, Vec<_>)| {
        if keys.is_empty() { layer.file.text } else { cuts::cut(&Cut { layer, keys }) }
    };
    layers.into_iter().zip(keys).map(cut).collect()
}

/// A resource's type and name, or an output's name after an empty word.
type Name<'t> = (&'t str, &'t str);

fn is_code(file: &FileVersion) -> bool {
    matches!(FileKind::of(&file.path), Some(FileKind::Configuration | FileKind::Test))
}

/// `key` holds the header of a top-level block.
fn declared(key: &str) -> Option<Name<'_>> {
    let mut words = key.strip_prefix('/')?.split([' ', '\t', '"', '#']).filter(|word| !word.is_empty());
    match words.next()? {
        "resource" | "data" | "ephemeral" => words.next().zip(words.next()),
        "output" => Some(("", words.next()?)),
        _ => None,
    }
}

/// What each dot of `text` could refer to.
fn named(text: &str) -> impl Iterator<Item = Name<'_>> {
    let ends_word = |character: char| !character.is_alphanumeric() && !matches!(character, '_' | '-');
    text.match_indices('.').flat_map(move |(dot, _)| {
        let before = text[..dot].rsplit(ends_word).next().unwrap_or_default();
        let after = text[dot + 1..].split(ends_word).next().unwrap_or_default();
        [(before, after), ("", after)]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const VARIABLE: &str = "variable \"v\" {}\n";
    const A: &str = "resource \"t\" \"a\" {\n  x = var.v\n}\n";
    const B: &str = "resource \"t\" \"b\" {\n  x = t.a[0].id\n}\n";
    const C: &str = "resource \"t\" \"c\" {}\n";
    const OUTPUT: &str = "output \"o\" {\n  value = t.c.id\n}\n";

    fn kept(address: &str, line: Option<usize>) -> String {
        let files = vec![FileVersion { path: "main.tf".into(), text: [VARIABLE, A, B, C, OUTPUT].concat() }];
        only_related(Focus { files, address: address.into(), place: line.map(|line| ("main.tf".into(), line)) })
            .remove(0)
    }

    #[test]
    fn a_change_keeps_its_block_and_what_that_names() {
        assert_eq!(kept("module.m.t.b[\"k\"]", None), [VARIABLE, A, B].concat());
        assert_eq!(kept("output.o", None), [VARIABLE, C, OUTPUT].concat());
    }

    #[test]
    fn a_diagnostic_keeps_the_block_at_its_line() {
        assert_eq!(kept("", Some(3)), [VARIABLE, A].concat());
    }
}
