//! A comparison as a terminal shows it.

use planpad_language::dialect::Dialect;

use super::answer::Answer;
use super::{Comparison, Verdict, place_of};
use crate::commands::diagnostic_json::is_error;
use crate::view::Shown;

/// The rules, then each difference, then one line that sums them up.
pub fn report(comparison: &Comparison, answers: &[Answer; 2]) -> String {
    let mut out = String::new();
    for rule in &comparison.rules {
        out += &format!("Rule: {}\n", rule.subject);
        out.extend(rule.ranges.iter().map(|range| format!("  on {} line {}\n", range.filename, range.start.line)));
        out.extend(rule.says.by_dialect().map(|(dialect, text)| format!("  {:10} {text}.\n", format!("{dialect}:"))));
        out.push('\n');
    }
    for difference in &comparison.differences {
        out += &format!("{}\n", difference.subject);
        for (dialect, text) in difference.says.by_dialect() {
            out += &format!("  {dialect}:\n{}", indented(if text.is_empty() { "(nothing)" } else { text }));
        }
        out.push('\n');
    }
    if comparison.omitted > 0 {
        out += &format!("{} more differences are not shown.\n\n", comparison.omitted);
    }
    let both_fail = !answers.iter().any(Answer::is_ok);
    if both_fail && comparison.differences.is_empty() {
        out += &format!("{}\n\n", answers[0].text());
    }
    let [first, second] = Dialect::ALL.map(|dialect| format!("{dialect} {}", dialect.version()));
    let ending = match comparison.verdict {
        Verdict::Same if both_fail => "stop at the same errors, so there are no plans to compare.".to_owned(),
        Verdict::Same => "give the same answer.".to_owned(),
        Verdict::Incomplete => {
            "agree as far as Planpad can tell, but the plan is incomplete. `plan` says why.".to_owned()
        }
        Verdict::PrintedDifferently => "make the same plan, but print it differently.".to_owned(),
        Verdict::Different => match answers.each_ref().map(|answer| answer.is_ok().then_some(answer.dialect)) {
            [Some(only), None] | [None, Some(only)] => format!("answer differently. Only {only} can plan this."),
            _ => "answer differently.".to_owned(),
        },
    };
    out + &format!("{first} and {second} {ending}\n")
}

/// `Error: SUMMARY`
pub fn headline(shown: &Shown) -> String {
    format!("{}: {}", if is_error(shown) { "Error" } else { "Warning" }, shown.summary)
}

/// Its headline and its detail.
pub fn diagnostic(shown: &Shown) -> String {
    format!("{}\n{}", headline(shown), shown.detail).trim_end().to_owned()
}

/// As [`diagnostic`], with its place.
pub fn placed_diagnostic(shown: &Shown) -> String {
    match &shown.range {
        Some(range) => format!("{}\n  on {}\n{}", headline(shown), place_of(Some(range)), shown.detail),
        None => diagnostic(shown),
    }
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect()
}
