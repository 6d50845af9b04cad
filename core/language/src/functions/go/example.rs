//! Makes up a text that a regular expression matches.

use regex_syntax::hir::{Class, Hir, HirKind};

use super::pattern;

/// No example is longer than about this many bytes, whatever the pattern repeats.
const LONGEST: usize = 2_000;
/// The characters to take from a class, the plainest first.
const PREFERRED: &str = "aA1b0-_.";

/// Each repetition is taken `stretch` times, or as near to that as it allows. `None` if the pattern is not valid.
pub fn matching(text: &str, stretch: u32) -> Option<String> {
    let mut out = String::new();
    write(&pattern::parse(text).ok()?.tree, stretch, &mut out, &mut (10 * LONGEST));
    Some(out)
}

fn write(tree: &Hir, stretch: u32, out: &mut String, steps: &mut usize) {
    if *steps == 0 || out.len() > LONGEST {
        return;
    }
    *steps -= 1;
    match tree.kind() {
        HirKind::Literal(literal) => out.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(Class::Unicode(class)) => {
            let holds = |c: &char| class.iter().any(|range| (range.start()..=range.end()).contains(c));
            out.extend(
                PREFERRED.chars().chain('!'..='~').find(holds).or(class.iter().next().map(|range| range.start())),
            );
        }
        HirKind::Repetition(repetition) => {
            let times = stretch.min(repetition.max.unwrap_or(u32::MAX)).max(repetition.min);
            (0..times).for_each(|_| write(&repetition.sub, stretch, out, steps));
        }
        HirKind::Capture(group) => write(&group.sub, stretch, out, steps),
        HirKind::Concat(parts) => parts.iter().for_each(|part| write(part, stretch, out, steps)),
        HirKind::Alternation(choices) => {
            let has_text = |choice: &&Hir| choice.properties().maximum_len() != Some(0);
            choices.iter().find(has_text).into_iter().for_each(|choice| write(choice, stretch, out, steps));
        }
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
    }
}
