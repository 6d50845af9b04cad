//! `compare`: plans in both dialects, and lists where the answers differ and which rules are behind that.
//!
//! Invariant: the differences come from the two answers alone. The table of switches only explains them.

mod answer;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::dialect::{Dialect, Switch};
use planpad_language::source::Range;
use planpad_planner::render;
use serde::Serialize;

use self::answer::{Answer, Part};
use super::Run;
use super::flags::Flags;

/// A block with a thousand instances differs in each of them, and the first few say it all.
const DIFFERENCES_SHOWN: usize = 50;
const PLACES_SHOWN: usize = 8;

/// Both tools' answers to one plan.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Comparison {
    pub verdict: Verdict,
    /// The dialect that accepts the configuration, where the other one has errors of its own.
    pub meant_for: Option<Dialect>,
    /// The rules that the configuration meets. Empty if the answers are the same.
    pub rules: Vec<CitedRule>,
    /// The first of the differences, those in diagnostics first.
    pub differences: Vec<Difference>,
    /// How many more there are.
    pub omitted: usize,
    /// Each whole answer: the plan's text if there is a plan, and then the diagnostics.
    pub answers: Both,
}

/// How far the two answers agree. `incomplete` means that they agree, but that part of the plan had to be left out.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ComparisonVerdict"))]
pub enum Verdict {
    Same,
    Incomplete,
    PrintedDifferently,
    Different,
}

/// A text for each dialect.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "BothTexts"))]
pub struct Both {
    pub opentofu: String,
    pub terraform: String,
}

/// A row of the table of differences, and where the configuration meets it.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CitedRule {
    /// The name of its switch, such as `RemovedDestroys`.
    pub name: &'static str,
    /// Code stands between backticks here and in `says`.
    pub subject: &'static str,
    pub says: Both,
    pub ranges: Vec<Range>,
}

/// One diagnostic or one change that the answers do not share.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "DialectDifference"))]
pub struct Difference {
    /// An address, or the file and line of a diagnostic.
    pub subject: String,
    pub range: Option<Range>,
    /// Empty for a dialect that says nothing there.
    pub says: Both,
}

/// The places of each rule.
type Citations = BTreeMap<Switch, Vec<Range>>;

/// Succeeds whether or not the answers differ. The request's own dialect plays no part.
pub fn compare(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    flags.expect_no_more()?;
    let for_plan = flags.iter().filter(|(name, _)| *name != "json");
    let arguments: Vec<_> = for_plan.map(|(name, value)| format!("-{name}={value}")).collect();
    let answers = Dialect::ALL.map(|dialect| Answer::of(run, dialect, &arguments));
    if let [Some(error), Some(_)] = answers.each_ref().map(|answer| answer.error(Code::NoConfigurationFiles)) {
        let hints = error.hints.iter();
        return Err(hints.fold(Diagnostic::error(None, error.code).detail(&error.detail), Diagnostic::hint));
    }
    let comparison = Comparison::of(&answers);
    run.text = match flags.is_on("json") {
        true => render::indented(&serde_json::to_string(&comparison).unwrap_or_default()) + "\n",
        false => text::report(&comparison, &answers),
    };
    run.comparison = Some(comparison);
    Ok(())
}

impl Comparison {
    fn of(answers: &[Answer; 2]) -> Comparison {
        let mut citations = Citations::new();
        let mut differences = in_diagnostics(answers, &mut citations);
        let mut verdict = if differences.is_empty() { Verdict::Same } else { Verdict::Different };
        // A tool that reports an error shows no plan, so there are changes to compare only if neither does.
        if answers.iter().all(Answer::is_ok) {
            for (subject, parts) in paired(answers.each_ref().map(Answer::parts)) {
                let Some(how) = answer::contrast(&parts, &mut citations) else { continue };
                verdict = if verdict == Verdict::Different { verdict } else { how };
                let range = parts.iter().flatten().find_map(|part| part.range.clone());
                let says = Both::new(parts.each_ref().map(|part| part.as_ref().map(Part::text).unwrap_or_default()));
                differences.push(Difference { subject, range, says });
            }
        }
        if verdict == Verdict::Different {
            answers.iter().for_each(|answer| answer.cite(&mut citations));
        } else if verdict == Verdict::Same && answers.iter().any(|answer| answer.is_incomplete) {
            verdict = Verdict::Incomplete;
        }
        let omitted = differences.split_off(differences.len().min(DIFFERENCES_SHOWN)).len();
        let suits =
            |side: &Answer, other: &Answer| side.errors().is_subset(&other.errors()) && side.errors() != other.errors();
        let [first, second] = answers;
        Comparison {
            verdict,
            meant_for: [(first, second), (second, first)]
                .iter()
                .find(|(side, other)| suits(side, other))
                .map(|(side, _)| side.dialect),
            rules: citations.into_iter().map(CitedRule::new).collect(),
            differences,
            omitted,
            answers: Both::new(answers.each_ref().map(Answer::text)),
        }
    }
}

impl Both {
    /// In the order of [`Dialect::ALL`].
    fn new([opentofu, terraform]: [String; 2]) -> Both {
        Both { opentofu, terraform }
    }

    fn by_dialect(&self) -> impl Iterator<Item = (Dialect, &String)> {
        Dialect::ALL.into_iter().zip([&self.opentofu, &self.terraform])
    }
}

impl CitedRule {
    fn new((switch, mut ranges): (Switch, Vec<Range>)) -> CitedRule {
        let mut lines = BTreeSet::new();
        ranges.retain(|range| lines.len() < PLACES_SHOWN && lines.insert(place_of(Some(range))));
        let rule = switch.rule();
        let says = Both::new(Dialect::ALL.map(|dialect| rule.behaviour(dialect).to_owned()));
        CitedRule { name: rule.name, subject: rule.subject, says, ranges }
    }
}

/// A difference for each line at which the answers do not have the same errors and warnings.
fn in_diagnostics(answers: &[Answer; 2], citations: &mut Citations) -> Vec<Difference> {
    let mut differences = Vec::new();
    for (_, sides) in paired(answers.each_ref().map(Answer::diagnostics_by_line)) {
        let sides = sides.map(Option::unwrap_or_default);
        let [first, second] =
            sides.each_ref().map(|side| side.iter().map(|shown| text::headline(shown)).collect::<BTreeSet<_>>());
        if first == second {
            continue;
        }
        let range = sides.iter().flatten().find_map(|shown| shown.range.clone());
        let is_reworded = sides[0]
            .iter()
            .any(|first| sides[1].iter().any(|other| first.code == other.code && first.summary != other.summary));
        if is_reworded && range.is_some() {
            citations.entry(Switch::TerraformSummaries).or_default().extend(range.clone());
        }
        let says = sides.map(|side| side.into_iter().map(text::diagnostic).collect::<Vec<_>>().join("\n\n"));
        differences.push(Difference { subject: place_of(range.as_ref()), range, says: Both::new(says) });
    }
    differences
}

/// The values of both maps under each key of either.
fn paired<K: Ord, V>(maps: [BTreeMap<K, V>; 2]) -> BTreeMap<K, [Option<V>; 2]> {
    let mut pairs: BTreeMap<K, [Option<V>; 2]> = BTreeMap::new();
    for (side, map) in maps.into_iter().enumerate() {
        map.into_iter().for_each(|(key, value)| pairs.entry(key).or_default()[side] = Some(value));
    }
    pairs
}

fn place_of(range: Option<&Range>) -> String {
    range.map_or_else(|| "The run as a whole".to_owned(), |range| format!("{}:{}", range.filename, range.start.line))
}
